#include "models/distribution/discrete.h"
#include "numeric/functions.h"
#include "tests/support/test.h"

enum { K, N, P, RESULT, OTHER, SLOTS, FINE = 1000 };

typedef bool (*binom_function)(xo_number *, const xo_number *, const xo_number *, const xo_number *,
                               xo_context *);

static bool call(xo_number *v, binom_function function) {
    return function(&v[RESULT], &v[K], &v[N], &v[P], ctx);
}

static bool call_with(xo_number *v, binom_function function, const char *k, const char *n,
                      const char *p) {
    set_fraction(&v[K], k);
    set_fraction(&v[N], n);
    set_fraction(&v[P], p);
    return call(v, function);
}

static void set_power_of_ten(xo_number *x, slong exponent) {
    const xo_number ten = {.fraction = {{10, 1}}};
    xo_number_set_si(x, exponent);
    assert_ok(xo_number_pow(x, &ten, x, ctx));
}

/* x has the effort's accuracy and meets the ball that the text gives. */
static void check_near(const xo_number *x, const char *text) {
    arb_t value, expected;
    arb_init(value);
    arb_init(expected);
    xo_number_ball(value, x, FINE);
    ck_assert_int_eq(arb_set_str(expected, text, FINE), 0);
    ck_assert_msg(arb_overlaps(value, expected), "not near %s", text);
    ck_assert_int_ge(arb_rel_accuracy_bits(value), ctx->effort.accuracy);
    arb_clear(value);
    arb_clear(expected);
}

TEST(edges_are_exact) {
    static const char *const rows[][6] = {
        /* k, n, p, then the pmf, cdf and sf */
        {"-1", "10", "1/2", "0", "0", "1"},
        {"-1/2", "10", "0", "0", "0", "1"},
        {"11", "10", "1/2", "0", "1", "0"},
        {"10", "10", "1/2", "1/1024", "1", "0"},
        {"0", "0", "1/3", "1", "1", "0"},
        {"1", "0", "1", "0", "1", "0"},
        {"0", "10", "0", "1", "1", "0"},
        {"3", "10", "0", "0", "1", "0"},
        {"0", "10", "1", "0", "0", "1"},
        {"9", "10", "1", "0", "0", "1"},
        {"10", "10", "1", "1", "1", "0"},
        {"3/2", "3", "1/2", "0", "1/2", "1/2"},
        /* The terms for n = 5/2 are 1/32, 15/64 and 135/256, and 3 takes the rest. */
        {"1", "5/2", "3/4", "15/64", "17/64", "47/64"},
        {"2", "5/2", "3/4", "135/256", "203/256", "53/256"},
        {"3", "5/2", "3/4", "53/256", "1", "0"},
        {"4", "5/2", "3/4", "0", "1", "0"},
    };
    const binom_function functions[] = {xo_binom_pmf, xo_binom_cdf, xo_binom_sf};
    xo_number *v = xo_numbers_new(SLOTS);
    for (size_t i = 0; i < XO_COUNT(rows); i++) {
        for (size_t j = 0; j < XO_COUNT(functions); j++) {
            assert_ok(call_with(v, functions[j], rows[i][0], rows[i][1], rows[i][2]));
            assert_fraction(&v[RESULT], rows[i][3 + j]);
        }
    }
    assert_ok(call_with(v, xo_binom_cdf, "500000000000000000000", "1000000000000000000001", "1/2"));
    assert_fraction(&v[RESULT], "1/2");
    xo_numbers_free(v, SLOTS);
}

TEST(bad_arguments_are_refused) {
    xo_number *v = xo_numbers_new(SLOTS);
    assert_fails(call_with(v, xo_binom_cdf, "3", "10", "3/2"), XO_INVALID, "probability");
    assert_fails(call_with(v, xo_binom_pmf, "-3", "10", "-1/2"), XO_INVALID, "probability");
    assert_fails(call_with(v, xo_binom_sf, "3", "-1", "1/2"), XO_INVALID, "negative");
    set_power_of_ten(&v[N], 251);
    assert_fails(call(v, xo_binom_cdf), XO_LIMIT, "limit");
    assert_fails(call(v, xo_binom_pmf), XO_LIMIT, "limit");
    xo_numbers_free(v, SLOTS);
}

/* Exactly when the effort pays for it, and then as a ball. */
static void check_both_ways(xo_number *v, binom_function function, const fmpq_t expected) {
    ctx->effort = xo_effort_first(random_between(10, 200));
    assert_ok(call(v, function));
    ck_assert(xo_number_is_exact(&v[RESULT]) && fmpq_equal(v[RESULT].fraction, expected));
    ctx->effort.exact_work = 0;
    assert_ok(call(v, function));
    ck_assert(number_contains(&v[RESULT], expected));
    check_near(&v[RESULT], "[0.5 +/- 0.5]");
}

TEST(values_agree_with_the_definition) {
    xo_number *v = xo_numbers_new(SLOTS);
    fmpq_t term, sum;
    fmpq_init(term);
    fmpq_init(sum);
    for (int round = 0; round < rounds(300); round++) {
        const slong n = random_between(1, 400);
        const slong k = random_between(0, n);
        const slong ways = random_between(2, 400);
        const slong hits = random_between(1, ways - 1);
        fmpq_set_si(term, ways - hits, (ulong)ways);
        fmpq_pow_si(term, term, n);
        fmpq_set(sum, term);
        for (slong j = 1; j <= k; j++) {
            fmpq_set_si(v[OTHER].fraction, (n - j + 1) * hits, (ulong)(j * (ways - hits)));
            fmpq_mul(term, term, v[OTHER].fraction);
            fmpq_add(sum, sum, term);
        }
        xo_number_set_si(&v[K], k);
        xo_number_set_si(&v[N], n);
        fmpq_set_si(v[P].fraction, hits, (ulong)ways);
        check_both_ways(v, xo_binom_pmf, term);
        check_both_ways(v, xo_binom_cdf, sum);
        fmpq_sub_si(sum, sum, 1);
        fmpq_neg(sum, sum);
        check_both_ways(v, xo_binom_sf, sum);
    }
    fmpq_clear(term);
    fmpq_clear(sum);
    xo_numbers_free(v, SLOTS);
}

/* By symmetry, twice the cdf at n / 2 is 1 plus the middle term, about sqrt(2 / (pi n)). */
TEST(the_middle_of_a_huge_fair_game_is_just_above_a_half) {
    xo_number *v = xo_numbers_new(SLOTS);
    ctx->effort = xo_effort_first(300);
    assert_ok(call_with(v, xo_binom_cdf, "500000000000000000000000000000",
                        "1000000000000000000000000000000", "1/2"));
    xo_number_add(&v[OTHER], &v[RESULT], &v[RESULT], ctx);
    xo_number_complement(&v[OTHER], &v[OTHER], ctx);
    assert_ok(call(v, xo_binom_pmf));
    check_near(&v[RESULT], "[7.97884560802865355879892e-16 +/- 1e-39]");
    xo_number_add(&v[OTHER], &v[OTHER], &v[RESULT], ctx);
    ck_assert(arb_contains_zero(v[OTHER].ball) && fmpq_is_zero(v[OTHER].fraction));
    ck_assert_int_lt(mag_cmp_2exp_si(arb_radref(v[OTHER].ball), -300), 0);
    xo_numbers_free(v, SLOTS);
}

/* Two successes in 1000 tries have the chance C(1000, 2) p^2, to a million digits. */
TEST(a_chance_next_to_0_or_1_loses_nothing) {
    static const char expected[] = "[4.995e-1999995 +/- 1e-2000100]";
    xo_number *v = xo_numbers_new(SLOTS);
    xo_number_set_si(&v[K], 1);
    xo_number_set_si(&v[N], 1000);
    set_power_of_ten(&v[P], -1000000);
    assert_ok(call(v, xo_binom_sf));
    check_near(&v[RESULT], expected);
    assert_ok(call(v, xo_binom_cdf));
    xo_number_complement(&v[RESULT], &v[RESULT], ctx);
    check_near(&v[RESULT], expected);

    xo_number_set_si(&v[K], 998);
    xo_number_complement(&v[P], &v[P], ctx);
    assert_ok(call(v, xo_binom_cdf));
    check_near(&v[RESULT], expected);
    assert_ok(call(v, xo_binom_pmf));
    check_near(&v[RESULT], expected);
    xo_numbers_free(v, SLOTS);
}

/* With n = sqrt 2 and p = 1/2 the first two terms are 2^-n and n 2^-n. */
TEST(the_number_of_tries_may_be_irrational) {
    xo_number *v = xo_numbers_new(SLOTS);
    xo_number_set_si(&v[K], 1);
    xo_number_set_si(&v[N], 2);
    set_fraction(&v[P], "1/2");
    assert_ok(xo_number_sqrt(&v[N], &v[N], ctx));
    assert_ok(call(v, xo_binom_pmf));
    check_near(&v[RESULT], "[0.530633048967315011539 +/- 1e-20]");
    assert_ok(call(v, xo_binom_cdf));
    check_near(&v[RESULT], "[0.905847276213796785212 +/- 1e-20]");
    xo_numbers_free(v, SLOTS);
}

static const char *stop_at_once(void *data, const xo_progress *progress) {
    (void)data;
    (void)progress;
    return "stopped";
}

TEST(long_work_can_be_stopped) {
    xo_number *v = xo_numbers_new(SLOTS);
    ctx->effort = xo_effort_first(3000);
    ctx->watcher = stop_at_once;
    assert_fails(call_with(v, xo_binom_cdf, "500000000", "1000000000", "1/2"), XO_STOPPED,
                 "stopped");
    xo_numbers_free(v, SLOTS);
}
