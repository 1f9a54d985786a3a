/* Cases in which the truth lies at the very edge of what one bound allows for. */
#include "models/chain/arithmetic.h"
#include "models/chain/backward_induction.h"
#include "models/chain/horizon.h"
#include "models/chain/optimum.h"
#include "models/chain/stepper.h"
#include "models/chain/totals.h"
#include "tests/support/chains.h"
#include "tests/support/test.h"

static xo_chain chain;
static xo_solver *solver;
static xo_number found, exact;

static void begin(void) {
    start_chain(&chain);
    solver = xo_solver_new(&chain);
    xo_number_init(&found);
    xo_number_init(&exact);
}

static void end(void) {
    xo_number_clear(&found);
    xo_number_clear(&exact);
    xo_solver_free(solver);
    xo_chain_clear(&chain);
}

static bool holds(const xo_number *x, const char *fraction) {
    set_fraction(&exact, fraction);
    return number_contains(x, exact.fraction);
}

/* A number known only to lie within 1/8 of so many eighths. */
static xo_number_id share_eighths(slong eighths) {
    arb_t ball;
    arb_init(ball);
    arb_set_si(ball, eighths);
    mag_one(arb_radref(ball));
    arb_mul_2exp_si(ball, ball, -3);
    assert_ok(xo_number_set_ball(&found, ball, XO_IRRATIONAL, ctx));
    arb_clear(ball);
    return xo_chain_share(&chain, &found);
}

/* The amount of the last arrow becomes whole + 2^-a + sign 2^-b. */
static void set_fine_amount(slong whole, ulong a, slong sign, ulong b) {
    fmpq_set_si(exact.fraction, sign, 1);
    fmpq_div_2exp(exact.fraction, exact.fraction, b - a);
    fmpq_add_si(exact.fraction, exact.fraction, 1);
    fmpq_div_2exp(exact.fraction, exact.fraction, a);
    fmpq_add_si(exact.fraction, exact.fraction, whole);
    xo_chain_set_amount(&chain, 0, xo_chain_share(&chain, &exact));
}

/* The second choice looks worse than the first, 17/16, but may be as good as 9/8. */
TEST(the_better_of_two_unranked_choices_is_enclosed) {
    begin();
    add_playing_state(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, 16, 2);
    add_weighted_arrow(&chain, XO_STOP, 15, 16, 1);
    xo_chain_add_choice(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, 1, 0);
    xo_chain_set_amount(&chain, 0, share_eighths(8));
    assert_ok(xo_backward_induction(&found, &(xo_finite_horizon){&chain, XO_MAXIMIZE, .steps = 1},
                                    (xo_id_range){0, 1}, ctx));
    ck_assert(holds(&found, "17/16") && holds(&found, "9/8"));
    xo_optimum optimum;
    assert_ok(xo_optimize(&optimum, &(xo_policy_question){&chain, .sense = XO_MAXIMIZE}, ctx));
    ck_assert(holds(optimum.values, "17/16") && holds(optimum.values, "9/8"));
    ck_assert(optimum.doubts[0] == XO_IRRATIONAL);
    xo_optimum_clear(&optimum);
    end();
}

/* Going to state 1 is proved to lose 2^-90, but there 2^60 rounds each gain an unseen 2^-140. */
TEST(a_worse_choice_may_lead_to_an_unseen_advantage) {
    const slong many = WORD(1) << 60;
    begin();
    add_playing_state(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, 1, 1);
    xo_chain_add_choice(&chain);
    add_weighted_arrow(&chain, 1, 1, 1, 0);
    set_fine_amount(-1, 0, -1, 90);
    add_playing_state(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, 1, 1);
    xo_chain_add_choice(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, many, 0);
    set_fine_amount(0, 60, 1, 140);
    add_weighted_arrow(&chain, 2, many - 1, many, 0);
    set_fine_amount(0, 60, 1, 140);
    xo_chain_add_choice(&chain);
    add_weighted_arrow(&chain, 0, 1, 1, -1);
    add_playing_state(&chain);
    add_weighted_arrow(&chain, 1, 1, 1, 0);
    const xo_policy_question question = {&chain, .sense = XO_MAXIMIZE};
    xo_optimum optimum;
    forbid_fractions();
    assert_fails(xo_optimize(&optimum, &question, ctx), XO_IMPRECISE, "too close");
    xo_optimum_clear(&optimum);
    allow_fractions();
    assert_ok(xo_optimize(&optimum, &question, ctx));
    set_fine_amount(1, 80, -1, 90);
    ck_assert(xo_number_identical(optimum.values, &exact));
    xo_optimum_clear(&optimum);
    end();
}

TEST(a_total_allows_for_each_end_of_an_amount_or_a_budget) {
    begin();
    add_playing_state(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, 1, 0);
    xo_chain_set_amount(&chain, 0, share_eighths(8));
    const xo_number *about_one = xo_chain_number(&chain, share_eighths(8));
    const xo_number *one = xo_chain_number(&chain, XO_ONE_ID);
    xo_totals *totals = xo_totals_new(&chain, false);
    assert_ok(ask_total(&found, totals, XO_ASK_CDF, 0, one));
    ck_assert(holds(&found, "0") && holds(&found, "1"));
    assert_ok(ask_total(&found, totals, XO_ASK_CDF, XO_STEPS, about_one));
    ck_assert(holds(&found, "0") && holds(&found, "1"));
    assert_ok(ask_total(&found, totals, XO_ASK_SF, 0, one));
    ck_assert(holds(&found, "0") && holds(&found, "1"));
    assert_ok(ask_total(&found, totals, XO_ASK_SF, XO_STEPS, about_one));
    ck_assert(holds(&found, "0") && holds(&found, "1"));
    assert_ok(ask_total(&found, totals, XO_ASK_QUANTILE, 0, one));
    ck_assert(holds(&found, "7/8") && holds(&found, "9/8"));
    assert_fails(ask_total(&found, totals, XO_ASK_PMF, 0, one), XO_IMPRECISE, "not a fraction");
    assert_fails(ask_total(&found, totals, XO_ASK_PMF, XO_STEPS, about_one), XO_IMPRECISE,
                 "not known exactly");
    ctx->effort.continuous = true;
    assert_fails(ask_total(&found, totals, XO_ASK_CDF, 0, one), XO_IMPRECISE, "may jump");
    xo_totals_free(totals);
    end();
}

static void bracket_at(fmpz total, bool tail) {
    total_methods *methods = total_methods_new(&chain);
    assert_ok(xo_bracket_cdf(&found, tail ? &methods->tail_bracket : &methods->bracket,
                             &methods->lattice.walk, &total, ctx));
    total_methods_free(methods);
}

static void bracket_cdf_at(fmpz total) {
    bracket_at(total, false);
}

TEST(a_grid_and_a_sweep_allow_for_each_end_of_a_chance) {
    begin();
    add_playing_state(&chain);
    xo_chain_add_arrow(&chain, XO_STOP, share_eighths(4));
    xo_chain_add_arrow(&chain, 0, share_eighths(4));
    xo_chain_set_amount(&chain, 0, XO_ONE_ID);
    bracket_cdf_at(0);
    ck_assert(holds(&found, "3/8") && holds(&found, "5/8"));
    bracket_at(1, true);
    ck_assert(holds(&found, "9/64") && holds(&found, "25/64"));
    xo_totals *totals = xo_totals_new(&chain, false);
    assert_ok(ask_total(&found, totals, XO_ASK_SF, 0, &XO_NUMBER_ONE));
    ck_assert(holds(&found, "9/64") && holds(&found, "25/64"));
    xo_totals_free(totals);
    xo_horizon *horizon = xo_horizon_new(&chain);
    assert_ok(xo_horizon_answer(
        &found, horizon,
        &(xo_horizon_question){XO_ASK_AFTER, 0, (xo_targets){(bool[]){true}, false}, 2}, ctx));
    ck_assert(holds(&found, "9/64") && holds(&found, "25/64"));
    xo_horizon_free(horizon);
    end();
}

/* Each state goes on for nothing, or else stops at a cost. `exact` is the chance of no cost. */
static void check_free_corridor(uint32_t length, slong weight, slong total) {
    begin();
    for (uint32_t state = 0; state < length; state++) {
        add_playing_state(&chain);
        add_weighted_arrow(&chain, state + 1 < length ? state + 1 : XO_STOP, weight, total, 0);
        add_weighted_arrow(&chain, XO_STOP, total - weight, total, 1);
    }
    fmpq_set_si(exact.fraction, weight, (ulong)total);
    fmpq_pow_si(exact.fraction, exact.fraction, length);
    bracket_cdf_at(0);
    ck_assert(number_contains(&found, exact.fraction));
    end();
}

TEST(a_grid_counts_the_roundings_along_free_moves) {
    const slong total = WORD(1) << 53;
    for (slong miss = 1; miss <= 9; miss += 4) {
        check_free_corridor(3000, total - (miss << 33) - 1, total);
    }
}

TEST(a_grid_holds_a_chance_too_small_for_doubles) {
    check_free_corridor(1200, 1, 2);
}

/* One arrow of chance 2^-first_bits and many of 2^-bits lead to state 1, where reward 1 is earned;
 * `exact` is their sum. The rest leads to state 2 and earns reward 0. */
static void begin_trickle(ulong bits, ulong first_bits) {
    enum { ARROWS = 3000 };
    begin();
    add_playing_state(&chain);
    for (uint32_t arrow = 0; arrow <= ARROWS; arrow++) {
        fmpq_one(found.fraction);
        fmpq_div_2exp(found.fraction, found.fraction, arrow ? bits : first_bits);
        fmpq_add(exact.fraction, exact.fraction, found.fraction);
        xo_chain_add_arrow(&chain, 1, xo_chain_share(&chain, &found));
    }
    fmpq_neg(found.fraction, exact.fraction);
    fmpq_add_si(found.fraction, found.fraction, 1);
    xo_chain_add_arrow(&chain, 2, xo_chain_share(&chain, &found));
    xo_chain_set_amount(&chain, 0, XO_ONE_ID);
    add_playing_state(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, 1, 0);
    xo_chain_set_amount(&chain, 1, XO_ONE_ID);
    xo_chain_add_state(&chain);
}

TEST(each_arrow_of_a_row_counts_as_a_rounding) {
    begin_trickle(129, 1);
    forbid_fractions();
    ctx->effort.precision = XO_WIDE_BITS;
    assert_ok(ask_mean(&found, solver, 0, 1));
    ck_assert(found.doubt && number_contains(&found, exact.fraction));
    xo_transient problem;
    xo_transient_init(&problem, &chain, 0, (xo_targets){(bool[]){false, true, false}, false},
                      XO_THERE_AT_THE_END);
    xo_stepper *stepper = xo_stepper_new(&problem, XO_WIDE_BITS);
    assert_ok(xo_stepper_value(&found, stepper, 1, ctx));
    ck_assert(found.doubt && number_contains(&found, exact.fraction));
    xo_stepper_free(stepper);
    xo_transient_clear(&problem);
    end();
}

TEST(a_grid_allows_for_chances_that_doubles_lose) {
    static const ulong bits[][2] = {{55, 1}, {901, 901}};
    for (size_t i = 0; i < XO_COUNT(bits); i++) {
        begin_trickle(bits[i][0], bits[i][1]);
        bracket_cdf_at(0);
        ck_assert(number_contains(&found, exact.fraction));
        end();
    }
}

TEST(the_errors_of_wide_chances_compound) {
    enum { LENGTH = 40 };
    begin();
    for (uint32_t state = 0; state < LENGTH; state++) {
        add_playing_state(&chain);
        xo_chain_add_arrow(&chain, state + 1, share_eighths(4));
        xo_chain_add_arrow(&chain, XO_STOP, share_eighths(4));
    }
    xo_chain_add_state(&chain);
    const bool last[LENGTH + 1] = {[LENGTH] = true};
    assert_ok(ask_reach(&found, solver, 0, (xo_targets){last, false}));
    fmpq_set_si(exact.fraction, 5, 8);
    fmpq_pow_si(exact.fraction, exact.fraction, LENGTH);
    ck_assert(number_contains(&found, exact.fraction));
    end();
}

TEST(the_unit_covers_one_rounding_of_either_kind_of_float) {
    begin();
    arb_t ball;
    arb_init(ball);
    for (slong divisor = 3; divisor < 100; divisor++) {
        xo_arithmetic floats;
        xo_arithmetic_init(&floats, &chain, divisor % 3 ? XO_WIDE_BITS : 200);
        xo_scalar *x = xo_scalars_new(floats.kind, 1);
        arb_set_si(ball, divisor);
        assert_ok(xo_scalar_set_float(&floats, x, arb_midref(ball), ctx));
        xo_scalar_invert(&floats, x);
        xo_scalar_enclose(ball, &floats, x, 1);
        fmpq_set_si(exact.fraction, 1, (ulong)divisor);
        ck_assert(arb_contains_fmpq(ball, exact.fraction));
        xo_scalars_free(floats.kind, x, 1);
        xo_arithmetic_clear(&floats);
    }
    arb_clear(ball);
    end();
}

/* The cdf at k is 1 - (7/8)^k, which passes 3/8 at 4 and 5/8 at 8. */
TEST(a_grid_allows_for_each_end_of_the_chance_asked_for) {
    begin();
    add_playing_state(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, 8, 1);
    add_weighted_arrow(&chain, 0, 7, 8, 1);
    const xo_number *about_half = xo_chain_number(&chain, share_eighths(4));
    total_methods *methods = total_methods_new(&chain);
    fmpz low = 0;
    fmpz high = 0;
    assert_ok(xo_bracket_quantile(&low, &high, &methods->bracket, &methods->lattice.walk,
                                  about_half, (const fmpz[]){8}, ctx));
    ck_assert_int_eq(low, 4);
    ck_assert_int_eq(high, 8);
    total_methods_free(methods);
    end();
}
