#define SUITE "lang/totals"
#include "tests/support/sheet.h"

#define ROLL "state roll { 1/6 -> stop; else -> roll }\n"

/* Each try costs a little over 10^6, so k of them are enough with chance 1 - (39/40)^k. */
#define UNEQUAL                                                                                    \
    "state buy {\n 1/40 -> stop, cost += 1000000.001\n"                                            \
    " 13/40 -> buy, cost += 1000000.000001\n 13/40 -> buy, cost += 1000000.00003\n"                \
    " 1/40 -> buy, cost += 1000000.0000001\n 1/40 -> buy, cost += 1000000.000000007\n"             \
    " else -> buy, cost += 1000000.000777\n}\n"

TEST(quantiles_are_decided_at_ties_and_ends) {
    assert_gives("state toss(n) { if n == 25 { stop }\n 1/2 -> toss(n + 1), heads += 1\n"
                 " else -> toss(n + 1) }\n"
                 "show [quantile(toss(0), heads, q) for q in [0, 1/2, 1/2 + 1e-90, 1]]",
                 "[0, 12, 13, 25]");
    assert_gives(ROLL "show quantile(roll, steps, 0)", "1");
    assert_refused(ROLL "show quantile(roll, steps, 1)", XO_INVALID, "return to roll");
    assert_refused(ROLL "show quantile(roll, steps, 2)", XO_INVALID, "the chance");
}

TEST(fractional_and_sparse_rewards_are_exact) {
    assert_holds("state s { 1/2 -> stop, r += 1/3; 1/4 -> s, r += 10^30; else -> s }\n"
                 "claim pmf(s, r, 1/3) == 2/3\nclaim pmf(s, r, 1/2) == 0\n"
                 "claim pmf(s, r, 2e30 + 1/3) == 2/27\nclaim cdf(s, r, 2e30) == 8/9\n"
                 "claim cdf(s, r, -1) == 0\nclaim quantile(s, r, 8/9) == 10^30 + 1/3");
}

TEST(endless_play_is_infinite_only_if_it_earns) {
#define FORK                                                                                       \
    "state s { 1/2 -> stop, r += 1; 1/4 -> rest, r += 2; else -> trap }\n"                         \
    "state rest { 1 -> rest }\nstate trap { 1 -> trap, r += 1 }\n"
    assert_gives(FORK "show cdf(s, r, 10^50), quantile(s, r, 3/4), cdf(s, steps, 99), "
                      "cdf(trap, r, 5), pmf(trap, r, 0), pmf(rest, r, 0)",
                 "3/4; 2; 1/2; 0; 0; 1");
    assert_refused(FORK "show quantile(s, r, 76%)", XO_INVALID, "never ends from trap");
}

TEST(losses_count_unless_they_repeat_in_play_that_may_earn_for_ever) {
    assert_holds("state bet(n) { if n == 10 { stop }\n 18/37 -> bet(n + 1), net += 1\n"
                 " else -> bet(n + 1), net += -1 }\n"
                 "claim cdf(bet(0), net, -2) == binom_cdf(4, 10, 18/37)\n"
                 "claim pmf(bet(0), net, 1) == 0\nclaim quantile(bet(0), net, 0) == -10\n"
                 "state purse(n) { if n == 0 or n == 10 { stop }\n 1/2 -> purse(n + 1), net += 1\n"
                 " else -> purse(n - 1), net += -1 }\n"
                 "claim pmf(purse(3), net, 7) == 3/10\nclaim quantile(purse(3), net, 7/10) == -3");
    assert_gives("state s { 1/2 -> stop; else -> s, r += -1 }\nshow cdf(s, r, 0), cdf(s, r, -3)",
                 "1; ~0.125000000000");
    assert_refused(
        "state s { 1/4 -> stop; 1/4 -> t; else -> s, r += -1 }\nstate t { 1 -> t, r += 1 }\n"
        "show cdf(s, r, 0)",
        XO_INVALID, "negative in s");
    assert_refused("state s { 1 -> s, r += -1 }\nshow cdf(s, r, 0)", XO_INVALID, "negative in s");
}

TEST(irrational_chances_rewards_and_budgets_are_bounded) {
    assert_holds("state s { 1/pi -> stop; else -> s }\n"
                 "claim abs(pmf(s, steps, 900) / ((1 - 1/pi)^899 / pi) - 1) < 1e-25\n"
                 "state t { 1/2 -> stop, r += 1; else -> t, r += sqrt(2) }\n"
                 "claim cdf(t, r, 4) == 7/8\nclaim cdf(t, steps, pi) == 7/8\n"
                 "claim abs(quantile(t, r, 80%) - 1 - sqrt(8)) < 1e-25");
}

TEST(steps_need_only_the_states_within_reach) {
    assert_holds("state try(n) { 1 / (n + 1) -> stop; else -> try(n + 1) }\n"
                 "claim cdf(try(1), steps, 15) == 15/16\nclaim cdf(try(1), steps, 16) == 16/17\n"
                 "claim pmf(try(1), steps, 32) == 1 / (32 * 33)\n"
                 "claim quantile(try(1), steps, 99%) == 99");
}

TEST(near_and_far_totals_agree_with_a_closed_form) {
    assert_holds(
        "p = 1e-9\nstate s { p -> stop; else -> s }\n"
        "claim max(abs(cdf(s, steps, 10^k) / (1 - (1 - p)^(10^k)) - 1) for k in 0..12) < 1e-20\n"
        "claim abs(pmf(s, steps, 10^13 + 1) / (p * (1 - p)^(10^13)) - 1) < 1e-20\n"
        "claim quantile(s, steps, 90%) == ceil(log(1/10) / log(1 - p))");
}

TEST(a_coarse_bracket_settles_a_few_digits) {
    check_gives(UNEQUAL "show cdf(buy, cost, 100500000), quantile(buy, cost, 90%) / 10^6",
                &(xo_run_options){.goal = {.grid = {.unit = XO_DIGITS, .count = 3}}},
                "~0.920; ~91.0");
}

TEST(the_finest_bracket_names_its_cause_and_a_cure) {
    xo_result result = {0};
    xo_number x = {.fraction = {{0, 1}}, .doubt = XO_BRACKETED};
    arb_set_str(x.ball, "0.75261 +/- 0.00002", 64);
    xo_goal goal = {.grid = {.unit = XO_DIGITS, .count = 12}};
    assert_fails(xo_result_set_number(&result, &x, &goal, ctx), XO_IMPRECISE, "limit of work");
    assert_has(ctx->failure.cure, "--digits 4");
    goal.grid.count = 4;
    assert_ok(xo_result_set_number(&result, &x, &goal, ctx));
    arb_set_str(x.ball, "0.4 +/- 0.2", 64);
    assert_fails(xo_result_set_number(&result, &x, &goal, ctx), XO_IMPRECISE, "limit of work");
    assert_has(ctx->failure.cure, "round the rewards");
    goal.exact = true;
    assert_fails(xo_result_set_number(&result, &x, &goal, ctx), XO_LIMIT, "no fraction");
    xo_result_clear(&result);
    xo_number_clear(&x);
}

typedef struct {
    xo_goal goal;
    xo_result result;
    int attempts;
} mixture;

/* A bracket of radius 2^-60, and a ball that has lost 2000 bits. */
static bool attempt_mixture(void *data, xo_context *context) {
    mixture *m = data;
    xo_number x = {.fraction = {{0, 1}}, .doubt = XO_BRACKETED | XO_IRRATIONAL};
    arb_one(x.ball);
    arb_add_error_2exp_si(x.ball, -60);
    arb_add_error_2exp_si(x.ball, 2000 - context->effort.precision);
    m->attempts++;
    const bool ok = xo_result_set_number(&m->result, &x, &m->goal, context);
    xo_number_clear(&x);
    return ok;
}

TEST(effort_rises_for_as_long_as_it_narrows_a_value_with_a_bracket) {
    mixture m = {.goal.grid = {XO_DIGITS, 12}};
    assert_ok(xo_settle(attempt_mixture, &m, &m.goal, ctx));
    const int needed = m.attempts;
    m.attempts = 0;
    m.goal.grid.count = 20;
    assert_fails(xo_settle(attempt_mixture, &m, &m.goal, ctx), XO_UNDECIDED, "bracketed");
    ck_assert_int_le(m.attempts, needed + 1);
    xo_result_clear(&m.result);
}

/* The values are coefficients of a product of polynomials, found in Python's whole numbers. */
TEST(a_sweep_that_starts_steeply_is_not_given_up) {
    const xo_run_options options = {.goal = {.grid = {.unit = XO_DIGITS, .count = 20}}};
    check_gives("state s(want, since, sure) { if want == 0 { stop }\n"
                " top = min(1, 0.6% + 6% * max(0, since - 72))\n"
                " wanted = if sure then 1 else 50%\n top * wanted -> s(want - 1, 0, false)\n"
                " top * (1 - wanted) -> s(want, 0, true); else -> s(want, since + 1, sure) }\n"
                "you = s(7, 0, false)\nshow cdf(you, steps, 700), pmf(you, steps, 700)",
                &options, "~0.65612614870273630463; ~0.0032965434083734581673");
    assert_holds(
        "state s(i) { if i > 600 { stop }; i/601 -> s(i + 1), hits += 1; else -> s(i + 1) }\n"
        "claim cdf(s(1), hits, 310) ~ 0.85300255831502457684\n"
        "claim sf(s(1), hits, 560) ~ 5.7395212357201246209e-175");
}

TEST(sf_counts_infinite_totals_and_needs_only_the_states_within_reach) {
    assert_gives(FORK "show sf(s, r, -1), sf(s, r, 1), sf(s, r, 10^50), sf(trap, r, 5), "
                      "sf(rest, r, 0)",
                 "1; 1/2; 1/4; 1; 0");
    assert_gives("state try(n) { 1 / (n + 1) -> stop; else -> try(n + 1) }\n"
                 "state t { 1/2 -> stop, r += 1; else -> t, r += sqrt(2) }\n"
                 "show sf(try(1), steps, 15), sf(try(1), steps, 16), sf(t, r, 4), sf(t, steps, pi)",
                 "1/16; 1/17; 1/8; 1/8");
}

TEST(sf_keeps_its_digits_in_far_tails) {
    assert_holds(
        "state s { 1/pi -> stop; else -> s }\n"
        "claim max(abs(sf(s, steps, 10^k) / (1 - 1/pi)^(10^k) - 1) for k in 0..9) < 1e-20");
}

/* Only fractions prove the claim, and the first effort does not pay for them. */
TEST(a_fraction_from_more_effort_does_not_reach_a_later_question) {
#define SLOW "state s { 1/7 -> stop; else -> s }\n"
    assert_gives(SLOW "show after(s, 6000, s)", "~2.08574982742e-402");
    assert_gives(SLOW "show after(s, 6000, s) == (6/7)^6000, after(s, 6000, s)",
                 "true; ~2.08574982742e-402");
}

TEST(a_small_game_is_exact_after_a_large_one_that_holds_it) {
    assert_gives("state s(n) { if n == 0 { stop }; 1/3 -> stop; else -> s(n - 1) }\n"
                 "show mean(s(101000), steps) > 2, mean(s(3), steps), sf(s(3), steps, 2)",
                 "true; 19/9; 4/9");
}

TEST(a_long_ladder_has_the_quantile_of_its_negative_binomial) {
    assert_holds("state up(n) { if n == 150 { stop }\n 2% -> up(n + 1); else -> up(n) }\n"
                 "x = quantile(up(0), steps, 90%)\n"
                 "claim binom_cdf(149, x, 2%) <= 10% and binom_cdf(149, x - 1, 2%) > 10%");
}

TEST(a_loss_that_repeats_is_found_early_and_only_when_it_is_proved) {
    const uint64_t before = ctx->operations;
    assert_refused("state s(n) { if n == 0 or n == 3000 { stop }\n"
                   " 1/2 -> s(n + 1), net += 1; else -> s(n - 1), net -= sqrt(5) }\n"
                   "show cdf(s(5), net, 10)",
                   XO_INVALID, "repeat such a loss");
    ck_assert_uint_lt(ctx->operations - before, 100 * UINT64_C(3000));
#define ROUND_TRIP "state a { net += sqrt(2); 1/2 -> b; else -> stop }\nshow cdf(a, net, 2)\n"
    assert_refused(ROUND_TRIP "state b { net -= sqrt(3); 1 -> a }", XO_INVALID, "negative in b");
    assert_refused(ROUND_TRIP "state b { net -= sqrt(2); 1 -> a }", XO_UNDECIDED, "from a loss");
}

/* By symmetry, play leaves the square as often by one side as by the other. */
TEST(a_square_of_free_moves_is_eliminated) {
    assert_holds("state s(x, y) { if x == 12 or y == 12 { stop }\n"
                 " 1/4 -> s(x + 1, y), east += if x == 11 then 1 else 0; 1/4 -> s(x, y + 1)\n"
                 " 1/4 -> s(max(0, x - 1), y); else -> s(x, max(0, y - 1)) }\n"
                 "claim pmf(s(0, 0), east, 1) == 1/2");
}

TEST(free_moves_with_long_fractions_match_the_gamblers_ruin) {
    assert_holds("state s(n) { if n == 0 or n == 2000 { stop }\n"
                 " 49% -> s(n + 1), net += 1; else -> s(n - 1), net -= 1 }\nr = 51/49\n"
                 "claim abs(pmf(s(1990), net, 10) - (r^1990 - 1) / (r^2000 - 1)) < 1e-20");
}
