#include "models/distribution/hypergeometric.h"
#include "tests/support/sheet.h"

enum { K, POPULATION, SUCCESSES, DRAWS, RESULT, SLOTS, FINE = 400 };

static void add_ways(fmpz_t out, slong k, slong population, slong successes, slong draws) {
    if (k < 0 || k > draws) {
        return;
    }
    fmpz_t hits, misses;
    fmpz_init(hits);
    fmpz_init(misses);
    fmpz_bin_uiui(hits, (ulong)successes, (ulong)k);
    fmpz_bin_uiui(misses, (ulong)(population - successes), (ulong)(draws - k));
    fmpz_addmul(out, hits, misses);
    fmpz_clear(hits);
    fmpz_clear(misses);
}

static void check_accurate(const xo_number *x) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, FINE);
    ck_assert_int_ge(arb_rel_accuracy_bits(ball), ctx->effort.accuracy);
    arb_clear(ball);
}

TEST(fractions_and_balls_agree_with_counting) {
    bool (*const functions[])(xo_number *, const xo_number *, xo_urn,
                              xo_context *) = {xo_hypergeom_cdf, xo_hypergeom_pmf, xo_hypergeom_sf};
    xo_number *v = xo_numbers_new(SLOTS);
    const xo_urn urn = {&v[POPULATION], &v[SUCCESSES], &v[DRAWS]};
    const double exact_work = ctx->effort.exact_work;
    fmpq_t expected;
    fmpq_init(expected);
    for (int round = 0; round < rounds(1500); round++) {
        const slong population = random_between(0, round % 4 ? 12 : 600);
        const slong successes = random_between(0, population);
        const slong draws = random_between(0, population);
        const slong k = random_between(-2, draws + 1);
        const slong ends[][2] = {{0, k}, {k, k}, {k + 1, draws}};
        const slong which = random_between(0, 2);
        xo_number_set_si(&v[K], k);
        xo_number_set_si(&v[POPULATION], population);
        xo_number_set_si(&v[SUCCESSES], successes);
        xo_number_set_si(&v[DRAWS], draws);
        fmpq_zero(expected);
        for (slong j = ends[which][0]; j <= ends[which][1]; j++) {
            add_ways(fmpq_numref(expected), j, population, successes, draws);
        }
        fmpz_bin_uiui(fmpq_denref(expected), (ulong)population, (ulong)draws);
        fmpq_canonicalise(expected);
        for (int exact = 0; exact < 2; exact++) {
            ctx->effort.exact_work = exact * exact_work;
            assert_ok(functions[which](&v[RESULT], &v[K], urn, ctx));
            ck_assert(number_contains(&v[RESULT], expected));
            ck_assert(!exact || xo_number_is_exact(&v[RESULT]));
            check_accurate(&v[RESULT]);
        }
    }
    fmpq_clear(expected);
    xo_numbers_free(v, SLOTS);
}

/* Its cells are short enough to need no clearing. */
static xo_contingency random_table(slong size) {
    const slong cell = random_between(size, 2 * size);
    const slong ratio = random_between(1, 5);
    const slong shift = random_between(0, (slong)n_sqrt((ulong)size) << random_between(0, 4));
    return (xo_contingency){{cell - shift, ratio * cell}, {cell + shift, ratio * cell}};
}

/* Poor plans make each of the remainder, the bounded coefficients and the rest the largest error in
 * turn. */
TEST(any_parameters_give_true_bounds) {
    arb_t truth, value;
    arb_init(truth);
    arb_init(value);
    for (int round = 0; round < rounds(150); round++) {
        const xo_contingency table = random_table(20000);
        const xo_euler_maclaurin rule = {{random_between(2, 150)},
                                         random_between(1, 20),
                                         random_between(1, 12),
                                         random_between(2, 12)};
        assert_ok(xo_contingency_by_terms(truth, &table, 2000, FINE, ctx));
        assert_ok(xo_contingency_by_euler_maclaurin(value, &table, &rule, FINE, ctx));
        ck_assert(arb_is_finite(value) && arb_overlaps(value, truth));
        assert_ok(xo_contingency_by_terms(value, &table, random_between(1, 500), FINE, ctx));
        ck_assert(arb_overlaps(value, truth));
    }
    arb_clear(truth);
    arb_clear(value);
}

TEST(a_method_outside_its_conditions_gives_no_bounds) {
    const xo_contingency before_mode = {{200, 200}, {100, 100}};
    const xo_contingency past_mode = {{100, 100}, {200, 200}};
    const xo_euler_maclaurin too_long = {{6}, 10, 4, 8};
    arb_t value;
    arb_init(value);
    assert_ok(xo_contingency_by_terms(value, &before_mode, 5, FINE, ctx));
    ck_assert(!arb_is_finite(value));
    assert_ok(xo_contingency_by_euler_maclaurin(value, &past_mode, &too_long, FINE, ctx));
    ck_assert(!arb_is_finite(value));
    arb_clear(value);
}

TEST(too_many_digits_of_a_wide_tail_are_refused) {
    const xo_contingency table = {{WORD(1) << 59, WORD(1) << 59}, {WORD(1) << 59, WORD(1) << 59}};
    arb_t value;
    arb_init(value);
    ctx->effort = xo_effort_first(100000);
    assert_fails(xo_contingency_tail(value, &table, ctx), XO_LIMIT, "limit");
    arb_clear(value);
}

TEST(both_sides_of_the_threshold_agree_with_the_plain_sum) {
    arb_t truth, value;
    arb_init(truth);
    arb_init(value);
    for (int round = 0; round < rounds(32); round++) {
        const slong size = WORD(1) << (26 - round % 16);
        const xo_contingency table = random_table(size);
        const slong terms = 12 * (slong)n_sqrt((ulong)size);
        assert_ok(xo_contingency_by_terms(truth, &table, terms, FINE / 3, ctx));
        xo_contingency_mass(value, &table, FINE);
        arb_mul(truth, truth, value, FINE);
        assert_ok(xo_contingency_tail(value, &table, ctx));
        ck_assert(arb_overlaps(value, truth));
        ck_assert_int_ge(arb_rel_accuracy_bits(value), ctx->effort.accuracy);
    }
    arb_clear(truth);
    arb_clear(value);
}

TEST(huge_urns_keep_their_identities) {
    assert_holds(
        "N = 10^30\n"
        "claim hypergeom_cdf(10^29, N, 2*10^29 + 1, N/2) == 1/2\n"
        "claim hypergeom_pmf(N/10, N, N, N/10) == 1\n"
        "claim hypergeom_sf(0, N, 1, N/5) == 1/5\n"
        /* A symmetric distribution has half of what its middle term leaves on each side. */
        "claim abs(2 * hypergeom_sf(N/10, N, N/5, N/2) + hypergeom_pmf(N/10, N, N/5, N/2)"
        " - 1) < 1e-60\n"
        /* Few draws from a vast population are nearly independent. */
        "claim abs(hypergeom_cdf(N/3 - 10^15, N^3, N^3/4, 4*N/3 - 1/3) /"
        " binom_cdf(N/3 - 10^15, 4*N/3 - 1/3, 1/4) - 1) < 1e-50\n"
        "claim abs(log(hypergeom_sf(N/20, N, N/5, N/2)) / hypergeom_cdf(N/20, N, N/5, N/2)"
        " + 1) < 1e-30\n");
}

TEST(bad_urns_are_refused) {
    assert_refused("show hypergeom_cdf(1, 10, 11, 2)", XO_INVALID, "more than the population");
    assert_refused("show hypergeom_pmf(1, 10, 2, 11)", XO_INVALID, "draws");
    assert_refused("show hypergeom_sf(1, 10.5, 2, 2)", XO_INVALID, "whole");
    assert_refused("show hypergeom_sf(1, 10, -2, 2)", XO_INVALID, "successes");
    assert_refused("show hypergeom_sf(1, 10^251, 2, 2)", XO_LIMIT, "limit");
}
