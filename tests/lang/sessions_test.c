/* Totals of games as random values, long sums, ruin, and the questions that bound the steps. */
#define SUITE "lang/sessions"
#include "tests/support/sheet.h"

#define WALK "state w(x) { 1/3 -> w(x + 1), up += 1; else -> w(x - 1) }\n"
#define RING "state c(k) { 1/2 -> c(mod(k + 1, 3)), pay += k; else -> c(0) }\n"
#define ROLL "state roll { 1/6 -> stop; else -> roll }\n"

TEST(a_goal_may_test_the_arguments) {
    assert_holds(
        WALK "claim reach(w(0), w(x) if x >= 3, within = 10) == reach(w(0), w(3), within = 10)\n"
             "claim after(w(0), 10, w(x) if x > 0) == binom_sf(5, 10, 1/3)\n"
             "claim reach(w(0), [w(x) if x == 2, w(y) if y < -1]) == 1\n"
             "above(k) = w(x) if x + 1 > k\n"
             "claim all(after(w(0), 6, above(2 * k)) == binom_sf(k + 2, 6, 1/3) for k in 0..2)\n"
             "claim sum(after(w(0), 2, w(x) if x > 0) / 2^k for k in 1..inf) == 1/9");
    assert_holds(
        "state purse(n) { if n == 0 or n >= 4 { stop }\n"
        " choice bet(b) for b in 1..n { 2/5 -> purse(n + b); else -> purse(n - b) } }\n"
        "rich = purse(n) if n >= 4\nclaim reach(maximize(purse(1), goal = rich), rich) == 4/25");
    assert_refused(WALK "x = 1\nshow reach(w(0), w(x) if x > 0)", XO_INVALID,
                   "already has a value");
    assert_refused(WALK "show reach(w(0), w(3) if true)", XO_INVALID, "new name");
    assert_refused(WALK "show mean(w(x) if x > 0, steps)", XO_INVALID, "only as a goal");
    assert_refused(WALK "show after(w(0), 2, w(x) if 1/x > 0)", XO_INVALID, "zero");
    assert_refused("f(x) = x\nshow [f(x) if x > 0]", XO_INVALID, "only a state");
}

TEST(within_bounds_the_steps_of_a_total) {
    assert_holds(WALK ROLL
                 "claim mean(w(0), up, within = 30) == 10\n"
                 "claim variance(w(0), up, within = 30) == 20/3\n"
                 "claim cdf(w(0), up, 10, within = 30) == binom_cdf(10, 30, 1/3)\n"
                 "claim pmf(w(0), up, 4, within = 9) == binom_pmf(4, 9, 1/3)\n"
                 "claim sf(w(0), up, 0, within = 0) == 0\n"
                 "claim quantile(w(0), up, 90%, within = 30) == binom_quantile(90%, 30, 1/3)\n"
                 "claim mean(roll, steps, within = 3) == 1 + 5/6 + 25/36\n"
                 "claim pmf(total(roll, steps, within = 3), 3) == 25/36");
    assert_refused(ROLL "show mean(roll, steps, given = stop, within = 3)", XO_INVALID, "both");
}

/* The balance equations give the shares 4/7, 2/7 and 1/7. */
TEST(play_that_never_ends_has_a_share_of_time_in_each_state) {
    assert_gives(RING "show [long_run(c(2), c(k)) for k in 0..2], long_run(c(0), c(k) if k > 0)",
                 "[4/7, 2/7, 1/7]; 3/7");
    assert_gives("state s { 1/4 -> a; else -> b }\nstate a { 1 -> a }\nstate b { 1 -> d }\n"
                 "state d { 1 -> b }\nshow long_run(s, a), long_run(s, b), long_run(s, s)",
                 "1/4; 3/8; 0");
    assert_refused(ROLL "show long_run(roll, roll)", XO_INVALID, "play can end");
}

TEST(totals_are_random_values) {
    assert_holds(ROLL "T = total(roll, steps)\n"
                      "claim cdf(repeat(3, T), 20) == nbinom_cdf(17, 3, 1/6)\n"
                      "claim variance(T + total(roll, steps)) == 60\n"
                      "claim chance(T > geom(1/6)) ~ 0.454545454545\n"
                      "claim mean(t^2 for t in T) ~ 66.0000000000");
    assert_refused(RING "show total(c(0), pay)", XO_INVALID, "may be infinite");
}

/* A round of three arrows, played n times as states, against the sum of n draws. */
TEST(a_game_of_rounds_is_the_sum_of_its_rounds) {
    for (int round = 0; round < rounds(10); round++) {
        xo_text sheet = {0};
        xo_text_format(&sheet,
                       "n = %ld; a = %ld; b = %ld; x = %ld\n"
                       "state s(left) { if left == 0 { stop }; net -= 7/3\n"
                       " 1/5 -> bonus(left), net += a; else -> s(left - 1) }\n"
                       "state bonus(left) { 1/3 -> bonus(left), net += b; else -> s(left - 1) }\n"
                       "X = (if die(5) == 1 then a + b * nbinom(1, 2/3) else 0) - 7/3\n"
                       "claim abs(cdf(s(n), net, x) - cdf(repeat(n, X), x)) < 10^-25\n"
                       "claim variance(total(s(n), net)) == n * variance(X)",
                       random_between(1, 400), random_between(-5, 12), random_between(-9, 9),
                       random_between(-200, 200));
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
}

TEST(ruin_agrees_with_a_walk_of_states) {
    for (int round = 0; round < rounds(60); round++) {
        xo_text sheet = {0};
        xo_text_format(
            &sheet,
            "n = %ld; budget = %ld/2; gains = [%ld/3, %ld, %ld, %ld]\n"
            "state s(x) { if x <= 0 { stop }; 1/4 -> s(x + g) for g in gains }\n"
            "claim ruin(n, die(gains), budget) == reach(s(budget), s(x) if x <= 0, within = n)",
            random_between(0, 25), random_between(1, 30), random_between(-9, 1),
            random_between(-2, 0), random_between(-1, 3), random_between(0, 9));
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
    /* By reflection, a fair walk is ruined with the chance of ending at -b, and twice that below.
     */
    assert_holds("claim abs(ruin(3000, die([-1, 1]), 50) - binom_cdf(1475, 3000, 1/2) - "
                 "binom_cdf(1474, 3000, 1/2)) < 10^-15");
    assert_holds("claim ruin(2, 2 - geom(1/2), 1) ~ 0.375000000000");
    assert_refused("show ruin(5, die(6), 0)", XO_INVALID, "budget");
    assert_refused("show ruin(10^9, die([-1, 1]), 100)", XO_LIMIT, "limit of work");
}

TEST(a_day_of_pachinko_has_the_mean_of_its_surplus) {
    assert_holds("spin = spin_yen(1/200, die([1000, 5000]), 20, exchange = 3.5, held = 60%)\n"
                 "claim mean(repeat(2000, spin)) == surplus_yen(1/200, 3000, 20, 2000, 3.5, 60%)\n"
                 "claim chance(repeat(100, spin_yen(1/200, 3000, 20)) > 0) == 1 - (199/200)^100\n"
                 "claim ruin(100, spin_yen(1/200, 3000, 20), 1000) == (199/200)^20");
    assert_refused("show spin_yen(1/200, die([-5, 5]), 20)", XO_INVALID, "negative");
}

/* Each sum is also a family, whose tails share no code with the inversion. */
TEST(long_sums_agree_with_the_tails_of_families) {
    static const char *const PAIRS[][2] = {
        {"cdf(repeat(n, binom(1, p)), k)", "binom_cdf(k, n, p)"},
        {"sf(repeat(n, 3 * binom(1, p) - 1), 3 * k - n)", "binom_sf(k, n, p)"},
        {"pmf(repeat(n, binom(1, p)), k)", "binom_pmf(k, n, p)"},
        {"cdf(repeat(n/2, binom(1, p)) - repeat(n/2, binom(1, 1 - p)), k - n/2)",
         "binom_cdf(k, n, p)"},
        {"sf(repeat(n, poisson(p)), min(k, n * p + 20 * floor(sqrt(n))))",
         "poisson_sf(min(k, n * p + 20 * floor(sqrt(n))), n * p)"},
        {"quantile(repeat(n, binom(1, p)), k/n)", "binom_quantile(k/n, n, p)"},
    };
    for (int round = 0; round < rounds(60); round++) {
        const char *const *pair = PAIRS[round % (int)XO_COUNT(PAIRS)];
        xo_text sheet = {0};
        xo_text_format(&sheet,
                       "n = 10^%ld; p = %ld/10; k = n * p + floor(%ld * sqrt(n) / %d)\n"
                       "claim abs(%s / %s - 1) < 10^-30",
                       random_between(6, 12), random_between(1, 9), random_between(-90, 90),
                       round % 5 ? 30 : 1, pair[0], pair[1]);
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
}

TEST(far_tails_of_endless_values_keep_their_digits) {
    assert_holds(
        "claim abs(sf(geom(1/3) + geom(1/3), 3000) / nbinom_sf(2998, 2, 1/3) - 1) < 10^-12\n"
        "claim abs(sf(repeat(500, geom(1/2)), 3000) / nbinom_sf(2500, 500, 1/2) - 1) < 10^-12");
}
