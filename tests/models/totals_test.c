#define SUITE "models/totals"
#include "models/chain/fourier_series.h"
#include "models/chain/totals.h"
#include "tests/support/chains.h"
#include "tests/support/test.h"

#include <flint/fmpq_mat.h>

enum { MOST_STATES = 5, LAST = 60 };

/* Every state can stop but the last, which earns for ever; half of the other arrows are free. */
static void random_chain(xo_chain *chain, slong most_amount, bool trap) {
    const slong count = random_between(1, MOST_STATES);
    start_chain(chain);
    for (slong state = 0; state < count; state++) {
        add_playing_state(chain);
        const slong weights[] = {1, random_between(1, 6), random_between(1, 6), 3};
        for (size_t i = 0; i < XO_COUNT(weights); i++) {
            const uint32_t target = i == 0 ? XO_STOP : (uint32_t)random_between(0, count - !trap);
            add_weighted_arrow(chain, target, weights[i], 4 + weights[1] + weights[2],
                               random_between(0, 1) * random_between(1, most_amount));
        }
    }
    add_playing_state(chain);
    add_weighted_arrow(chain, (uint32_t)count, 1, 1, 1);
}

static slong amount_of(const xo_chain *chain, uint32_t arrow) {
    return fmpz_get_si(
        fmpq_numref(xo_chain_number(chain, xo_chain_amount(chain, 0, arrow))->fraction));
}

/* Row t + 1 is the cdf at t from each state, by a dense solution of F(t) = Z F(t) + the rest. */
static void dense_cdf(fmpq_mat_t cdf, const xo_chain *chain) {
    const slong count = xo_chain_state_count(chain);
    fmpq_mat_t system, side, solution;
    fmpq_mat_init(cdf, LAST + 2, count);
    fmpq_mat_init(system, count, count);
    fmpq_mat_init(side, count, 1);
    fmpq_mat_init(solution, count, 1);
    for (slong t = 0; t <= LAST; t++) {
        fmpq_mat_one(system);
        fmpq_mat_zero(side);
        for (uint32_t state = 0; state < count; state++) {
            const xo_id_range arrows = xo_chain_arrows(chain, NULL, state);
            fmpq *sum = fmpq_mat_entry(side, state, 0);
            for (uint32_t i = arrows.first; i < arrows.end; i++) {
                const xo_arrow arrow = chain->arrows.items[i];
                const fmpq *chance = xo_chain_number(chain, arrow.chance)->fraction;
                const slong left = t - amount_of(chain, i);
                if (left >= 0 && arrow.target == XO_STOP) {
                    fmpq_add(sum, sum, chance);
                } else if (left == t) {
                    fmpq *entry = fmpq_mat_entry(system, state, arrow.target);
                    fmpq_sub(entry, entry, chance);
                } else if (left >= 0) {
                    fmpq_addmul(sum, chance, fmpq_mat_entry(cdf, left + 1, arrow.target));
                }
            }
        }
        ck_assert(fmpq_mat_solve(solution, system, side));
        for (slong state = 0; state < count; state++) {
            fmpq_set(fmpq_mat_entry(cdf, t + 1, state), fmpq_mat_entry(solution, state, 0));
        }
    }
    fmpq_mat_clear(system);
    fmpq_mat_clear(side);
    fmpq_mat_clear(solution);
}

/* One total of a random chain, with its exact cdf, sf and pmf. */
typedef struct {
    xo_totals *totals;
    total_methods *methods;
    slong total;
    fmpz on_lattice;
    xo_number cdf;
    xo_number sf;
    xo_number pmf;
    xo_number midway; /* between the cdf before the total and at it */
    xo_number got;
} sample;

static void check_total(sample *s, const fmpq_mat_t cdf, void (*check)(sample *)) {
    fmpq_t place;
    fmpq_init(place);
    fmpq_set_si(place, s->total, 1);
    fmpq_sub(place, place, s->methods->lattice.origin);
    fmpq_div(place, place, s->methods->lattice.span);
    if (fmpz_is_one(fmpq_denref(place)) && fmpq_sgn(place) >= 0) {
        s->on_lattice = fmpz_get_si(fmpq_numref(place));
        fmpq_set(s->cdf.fraction, fmpq_mat_entry(cdf, s->total + 1, 0));
        fmpq_sub(s->pmf.fraction, s->cdf.fraction, fmpq_mat_entry(cdf, s->total, 0));
        fmpq_sub(s->sf.fraction, XO_NUMBER_ONE.fraction, s->cdf.fraction);
        fmpq_div_2exp(place, s->pmf.fraction, 1);
        fmpq_sub(s->midway.fraction, s->cdf.fraction, place);
        check(s);
    }
    fmpq_clear(place);
}

static void for_random_totals(int usual, slong most_amount, void (*check)(sample *)) {
    for (int round = 0; round < rounds(usual); round++) {
        xo_chain chain;
        fmpq_mat_t cdf;
        random_chain(&chain, most_amount, round % 3 == 0);
        dense_cdf(cdf, &chain);
        sample s = {.totals = xo_totals_new(&chain, false), .methods = total_methods_new(&chain)};
        xo_number *numbers[] = {&s.cdf, &s.sf, &s.pmf, &s.midway, &s.got};
        ck_assert_ptr_nonnull(s.methods);
        for (size_t i = 0; i < XO_COUNT(numbers); i++) {
            xo_number_init(numbers[i]);
        }
        for (int i = 0; i < 12; i++) {
            s.total = random_between(0, LAST);
            check_total(&s, cdf, check);
        }
        for (size_t i = 0; i < XO_COUNT(numbers); i++) {
            xo_number_clear(numbers[i]);
        }
        total_methods_free(s.methods);
        xo_totals_free(s.totals);
        fmpq_mat_clear(cdf);
        xo_chain_clear(&chain);
    }
}

static void assert_near(const xo_number *got, const xo_number *exact, slong bits) {
    ck_assert(number_contains(got, exact->fraction));
    ck_assert(mag_cmp_2exp_si(arb_radref(got->ball), -bits) < 0);
}

static void check_exact(sample *s) {
    const xo_number x = {.fraction = {{s->total, 1}}};
    assert_ok(ask_total(&s->got, s->totals, XO_ASK_CDF, 0, &x));
    ck_assert(xo_number_identical(&s->got, &s->cdf));
    assert_ok(ask_total(&s->got, s->totals, XO_ASK_SF, 0, &x));
    ck_assert(xo_number_identical(&s->got, &s->sf));
    assert_ok(ask_total(&s->got, s->totals, XO_ASK_PMF, 0, &x));
    ck_assert(xo_number_identical(&s->got, &s->pmf));
    if (!xo_number_is_zero(&s->pmf)) {
        assert_ok(ask_total(&s->got, s->totals, XO_ASK_QUANTILE, 0, &s->cdf));
        ck_assert(xo_number_identical(&s->got, &x));
        assert_ok(ask_total(&s->got, s->totals, XO_ASK_QUANTILE, 0, &s->midway));
        ck_assert(xo_number_identical(&s->got, &x));
    }
}

TEST(fractions_match_a_dense_solution_and_ties_are_decided) {
    for_random_totals(120, 9, check_exact);
}

static void check_rounded(sample *s) {
    const xo_number x = {.fraction = {{s->total, 1}}};
    assert_ok(ask_total(&s->got, s->totals, XO_ASK_CDF, 0, &x));
    assert_near(&s->got, &s->cdf, 80);
    assert_ok(ask_total(&s->got, s->totals, XO_ASK_SF, 0, &x));
    assert_near(&s->got, &s->sf, 80);
    ck_assert(xo_number_is_exact(&s->got) || arb_rel_accuracy_bits(s->got.ball) > 80);
    assert_ok(ask_total(&s->got, s->totals, XO_ASK_PMF, 0, &x));
    assert_near(&s->got, &s->pmf, 80);
    ck_assert(xo_number_is_exact(&s->got) || arb_rel_accuracy_bits(s->got.ball) > 80);
}

TEST(balls_keep_their_relative_accuracy) {
    forbid_fractions();
    for_random_totals(60, 9, check_rounded);
}

static void check_recurrence(sample *s) {
    assert_ok(xo_recurrence_cdf(&s->got, s->methods->recurrence, &s->on_lattice, true, ctx));
    assert_near(&s->got, &s->sf, 80);
    assert_ok(xo_recurrence_cdf(&s->got, s->methods->recurrence, &s->on_lattice, false, ctx));
    assert_near(&s->got, &s->cdf, 80);
    assert_ok(xo_recurrence_pmf(&s->got, s->methods->recurrence, &s->on_lattice, ctx));
    assert_near(&s->got, &s->pmf, 80);
    if (fmpq_get_d(s->pmf.fraction) > 1e-20) {
        fmpz total = 0;
        assert_ok(xo_recurrence_quantile(&total, s->methods->recurrence, &s->midway, 1, ctx));
        ck_assert_int_eq(total, s->on_lattice);
    }
}

TEST(the_recurrence_matches_a_dense_solution) {
    for_random_totals(60, 4, check_recurrence);
}

/* On the exact lattice only roundings part the bounds, and no double is the fraction itself. */
static void check_bracket(sample *s) {
    const xo_walk *walk = &s->methods->lattice.walk;
    const bool coarse = ctx->effort.accuracy < 10;
    assert_ok(xo_bracket_cdf(&s->got, &s->methods->bracket, walk, &s->on_lattice, ctx));
    assert_near(&s->got, &s->cdf, coarse ? 0 : 38);
    ck_assert(!s->got.doubt || s->got.doubt == (coarse ? XO_ROUNDED : XO_BRACKETED));
    assert_ok(xo_bracket_cdf(&s->got, &s->methods->tail_bracket, walk, &s->on_lattice, ctx));
    assert_near(&s->got, &s->sf, coarse ? 0 : 38);
    ck_assert(coarse || xo_number_is_zero(&s->sf) || !s->got.doubt ||
              arb_rel_accuracy_bits(s->got.ball) > 36);
    if (fmpq_get_d(s->pmf.fraction) > 1e-9) {
        fmpz low = 0;
        fmpz high = 0;
        assert_ok(xo_bracket_quantile(&low, &high, &s->methods->bracket, walk, &s->midway,
                                      (const fmpz[]){1}, ctx));
        ck_assert_int_le(low, s->on_lattice);
        ck_assert_int_ge(high, s->on_lattice);
        ck_assert(coarse || low == high);
    }
}

TEST(doubles_on_the_exact_lattice_allow_for_their_roundings) {
    for_random_totals(100, 9, check_bracket);
}

TEST(coarse_grids_hold_the_value) {
    for (slong accuracy = 1; accuracy <= 5; accuracy++) {
        ctx->effort.accuracy = accuracy;
        for_random_totals(40, 25, check_bracket);
    }
}

/* These chances are doubles, and the run stalls thousands of roundings short of the true value. */
TEST(the_rounding_bound_grows_with_the_total) {
    enum { SIDES = 1 << 12, TOTAL = 150000 };
    xo_chain chain;
    start_chain(&chain);
    add_playing_state(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, SIDES, 1);
    add_weighted_arrow(&chain, 0, SIDES - 1, SIDES, 1);
    total_methods *methods = total_methods_new(&chain);
    xo_number got, tail, exact;
    xo_number_init(&tail);
    xo_number_init(&got);
    xo_number_init(&exact);
    for (fmpz total = TOTAL; total > 0; total -= TOTAL / 2) {
        assert_ok(xo_bracket_cdf(&got, &methods->bracket, &methods->lattice.walk, &total, ctx));
        fmpq_set_si(exact.fraction, SIDES - 1, SIDES);
        fmpq_pow_si(exact.fraction, exact.fraction, total);
        assert_ok(
            xo_bracket_cdf(&tail, &methods->tail_bracket, &methods->lattice.walk, &total, ctx));
        assert_near(&tail, &exact, 55);
        fmpq_neg(exact.fraction, exact.fraction);
        fmpq_add_si(exact.fraction, exact.fraction, 1);
        assert_near(&got, &exact, 30);
    }
    xo_number_clear(&got);
    xo_number_clear(&tail);
    xo_number_clear(&exact);
    total_methods_free(methods);
    xo_chain_clear(&chain);
}

typedef struct {
    xo_total_ask ask;
    xo_number argument;
    xo_number alone;
    fmpq grid;
} question;

static void ask(xo_number *out, fmpq_t grid, const question *q, xo_totals *totals) {
    assert_ok(ask_total(out, totals, q->ask, 0, &q->argument));
    if (q->ask != XO_ASK_PMF) {
        xo_totals_grid(grid, totals);
    }
}

/* Even the radius of each ball, and the hint for a certificate, must be as they are alone. */
static void check_orders(const xo_chain *chain, slong least, slong most, bool with_pmf) {
    enum { COUNT = 8 };
    question questions[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        question *q = &questions[i];
        *q = (question){i % 2 ? XO_ASK_SF : XO_ASK_CDF, XO_NUMBER_ZERO, XO_NUMBER_ZERO, {0, 1}};
        xo_number_set_si(&q->argument,
                         least + (random_between(0, most - least) >> (COUNT - 1 - i)));
        if (i == 2) {
            q->ask = XO_ASK_QUANTILE;
            fmpq_set_si(q->argument.fraction, random_between(1, 10), 101);
        } else if (i == 4 && with_pmf) {
            q->ask = XO_ASK_PMF;
        }
        xo_totals *totals = xo_totals_new(chain, false);
        ask(&q->alone, &q->grid, q, totals);
        xo_totals_free(totals);
    }
    xo_totals *totals = xo_totals_new(chain, false);
    xo_number got;
    xo_number_init(&got);
    for (int turn = 0; turn < 3 * COUNT; turn++) {
        const question *q = &questions[random_between(0, COUNT - 1)];
        fmpq grid = {0, 1};
        ask(&got, &grid, q, totals);
        ck_assert(xo_number_identical(&got, &q->alone));
        ck_assert(fmpq_equal(&grid, &q->grid));
        fmpq_clear(&grid);
    }
    xo_number_clear(&got);
    xo_totals_free(totals);
    for (size_t i = 0; i < COUNT; i++) {
        xo_number_clear(&questions[i].argument);
        xo_number_clear(&questions[i].alone);
        fmpq_clear(&questions[i].grid);
    }
}

/* Play goes round the states, earning up to that much a move, and stops once in `sides` moves. */
static void check_ring(uint32_t states, slong sides, slong most_amount, slong least, slong most,
                       bool with_pmf) {
    xo_chain chain;
    start_chain(&chain);
    for (uint32_t state = 0; state < states; state++) {
        add_playing_state(&chain);
        add_weighted_arrow(&chain, XO_STOP, 2, 2 * sides, 1);
        for (uint32_t ahead = 1; ahead <= 2; ahead++) {
            add_weighted_arrow(&chain, (state + ahead) % states, sides - 1, 2 * sides,
                               random_between(1, most_amount));
        }
    }
    check_orders(&chain, least, most, with_pmf);
    xo_chain_clear(&chain);
}

TEST(the_order_of_questions_changes_nothing) {
    for (int round = 0; round < rounds(1); round++) {
        ctx->effort = xo_effort_first(44);
        ctx->effort.exact_bits = 200;
        check_ring(5, 30, 9, 1, 500, true);        /* the sweep, in fractions and then in balls */
        check_ring(3, 100000, 3, 1, 600000, true); /* the sweep or the recurrence */
        check_ring(601, 30, 2, 1100, 1120, true);  /* a grid first, but the sweep for the pmf */
        ctx->effort.accuracy = 12;
        check_ring(40, 30, 100000, 1, 5000000, false); /* the sweep or a grid */
    }
}

/* With a period far shorter than the frequencies, both sides equal the step at every total, and
 * only rounding and aliases are left. A long period tries the minorant and the majorant. */
TEST(fourier_series_hold_the_cdf) {
    for (int round = 0; round < rounds(60); round++) {
        xo_chain chain;
        random_chain(&chain, 9, round % 2);
        fmpq_mat_t cdf;
        dense_cdf(cdf, &chain);
        total_methods *methods = total_methods_new(&chain);
        const xo_lattice *lattice = &methods->lattice;
        xo_transform transform = {0};
        assert_ok(lattice->walk.count == 0 || xo_transform_init(&transform, &lattice->walk, ctx));
        const bool sharp = round % 3 == 0;
        const fmpz high = LAST, low = sharp ? high : 0;
        /* Blocks of several frequencies turn across a wide window, which tries Taylor's bound. */
        const bool turning = round >= rounds(30) && !sharp;
        const fmpz period = sharp || turning ? 1 << 11 : random_between(2 * (slong)LAST, 20000);
        const xo_fourier_plan plan = {&transform,
                                      &low,
                                      &high,
                                      &period,
                                      sharp || turning ? 40 : (ulong)random_between(4, 20),
                                      XO_BLOCK_BITS + (sharp || turning ? round % 4 : 0),
                                      turning ? (size_t)random_between(1, XO_MOST_MOMENTS) : 1,
                                      round % 4 == 0};
        xo_fourier_series *series = NULL;
        assert_ok(transform.steps.count == 0 || xo_fourier_series_new(&series, &plan, ctx));
        arb_t bounds[2], exact;
        fmpq_t total;
        arb_init(bounds[0]);
        arb_init(bounds[1]);
        arb_init(exact);
        fmpq_init(total);
        for (fmpz k = low; series && k <= high; k += 4) {
            xo_fourier_series_bound(arb_midref(bounds[0]), series, &k, false);
            xo_fourier_series_bound(arb_midref(bounds[1]), series, &k, true);
            fmpq_mul_si(total, lattice->span, k);
            fmpq_add(total, total, lattice->origin);
            const slong whole = fmpz_get_si(fmpq_numref(total));
            if (whole >= 0 && whole <= LAST) {
                arb_set_fmpq(exact, fmpq_mat_entry(cdf, whole + 1, 0), 200);
                ck_assert(arb_le(bounds[0], exact) && arb_le(exact, bounds[1]));
            }
            arb_sub(exact, bounds[1], bounds[0], 200);
            ck_assert(!sharp || arf_cmpabs_2exp_si(arb_midref(exact), -30) < 0);
        }
        arb_clear(bounds[0]);
        arb_clear(bounds[1]);
        arb_clear(exact);
        fmpq_clear(total);
        xo_fourier_series_free(series);
        xo_transform_clear(&transform);
        total_methods_free(methods);
        fmpq_mat_clear(cdf);
        xo_chain_clear(&chain);
    }
}
