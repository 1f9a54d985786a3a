/* An argument that is only known by its bounds gives what its true value gives, or nothing. */
#include "tests/support/sheet.h"

static const char GAMES[] =
    "state roll { 1/6 -> stop; else -> roll }\n"
    "state walk(n) { if n == 3 { stop }; 1/2 -> walk(n + 1); else -> walk(n - 1) }\n";

/* Each is x, as a ball of no width, as that less a fraction, and as a very wide ball. */
static const char *const DISGUISES[] = {
    "x * (2^100000 / 2^100000)",
    "(x + 1) * (2^100000 / 2^100000) - 1",
    "3^20000 + x - 3^20000",
};

static const struct {
    const char *formula;
    const char *x;
} CASES[] = {
    {"0^x + sqrt(x) + factorial(x) + binomial(x, 0)", "0"},
    {"floor(x) + ceil(x) + round(pi, x) + mod(7, x) + log(9, x) + (-2)^x", "3"},
    {"[4, 5, 6][x] + len(0..x) + sum(1..9 step x) + sort([3, x, 1])[1]", "2"},
    {"sum(n^x / 2^n for n in x..inf)", "2"},
    {"binom_pmf(x, 4, 1/2) + binom_cdf(1, x, 1) + binom_capped_mean(x, x, 1/2)", "2"},
    {"nbinom_pmf(0, x, 1/2) + nbinom_quantile(1, x, 1/2) + poisson_quantile(1, x)", "0"},
    {"geom_pmf(x, x) + geom_quantile(x, x) + beta_cdf(x, x, x) + binom_isf(x, 3, 1/2)", "1"},
    {"hypergeom_cdf(x, 52, 4, x) + clopper_pearson(x, 5, 5%)[0]", "2"},
    {"continuation_rate(1, x) + net_balls(7, 14, x)", "0"},
    {"refine_tries(1, 2, [x, 1], \"reset\")", "0"},
    {"refine_best_cost(1, 2, [[[0, x], \"reset\", 1], [[0, 1/2], \"stay\", 5]])", "1"},
    {"bubble_factor([5, x, 3, 5], [5, 3, 1], 0, 3) + icm([5, x, 3], [5, 3, 1])[1]", "0"},
    {"allin_needed([5, x, 3], [5, 3, 1], 0, 1)[1] + icm_deal([5, x, 3], [x, 3, 1])[1]", "5"},
    {"cdf(walk(0), steps, x) + pmf(walk(0), steps, x) + after(walk(0), x, walk(x - 4))", "5"},
    {"reach(roll, stop, x) + quantile(roll, steps, 1/x)", "2"},
    {"solve(y^2 == x for y in x - 4..x)", "4"},
};

TEST(long_fractions_that_cancel_change_no_result) {
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "%sf(x) = %s\nx = %s\n", GAMES, CASES[i].formula, CASES[i].x);
        for (size_t j = 0; j < XO_COUNT(DISGUISES); j++) {
            xo_text_format(&sheet, "claim abs(f(%s) - f(x)) < 1e-9\n", DISGUISES[j]);
        }
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
}

TEST(a_ball_and_a_fraction_that_cancel_leave_an_exact_zero) {
    assert_gives("show 2^100000 / 2^100000 - 1", "0");
}

TEST(an_irrational_bound_on_steps_cuts_an_endless_game) {
    assert_gives("state walk(n) { if n == 3 { stop }; 1/2 -> walk(n + 1); else -> walk(n - 1) }\n"
                 "show cdf(walk(0), steps, pi)",
                 "1/8");
}

TEST(what_may_be_zero_or_one_is_not_taken_to_be_neither) {
    assert_refused("show limit(1/n for n in 1..inf step abs" HIDDEN_ZERO ")", XO_UNDECIDED, "zero");
    assert_refused("show refine_best_cost(1, 2, [[[0, 1 - abs" HIDDEN_ZERO "], \"reset\", 1],"
                   " [[0, 1/2], \"stay\", 5]])",
                   XO_UNDECIDED, "from 1");
}

TEST(bounds_across_a_jump_prove_no_root) {
    static const char *const EQUATIONS[] = {
        "binom_capped_mean(5, x, 1) == 2.5 for x in 1..4",
        "(if at(x) == at(1/3) then 1 else -1) == 0 for x in 0..1/3",
        "reach(go([x]), at([1/3])) == 1/4 for x in 0..1/3",
        "after(go(x), 1, at(1/3)) == 1/4 for x in 0..1/3",
        "reach(maximize(go(x), goal = at(1/3)), at(1/3)) == 1/4 for x in 0..1/3",
    };
    for (size_t i = 0; i < XO_COUNT(EQUATIONS); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet,
                       "state at(x) { stop }\nstate go(x) { 1/2 -> at(x); else -> stop }\n"
                       "show solve(%s)",
                       EQUATIONS[i]);
        assert_refused(sheet.bytes, XO_INVALID, "jump");
        xo_text_clear(&sheet);
    }
}

TEST(states_that_bounds_tell_apart_leave_a_root_proved) {
    assert_gives("state at(x) { stop }\nstate go(p) { p^2 -> at(p); else -> at(2) }\n"
                 "show solve(reach(go(p), at(p)) == 1/2 for p in 0..1)\n"
                 "show solve(reach(go(p), at(2)) == 1/2 for p in 0..1)\n"
                 "show solve(binom_capped_mean(5, n, 1) * n^2 == 6 for n in 1.5..1.9)",
                 "~0.707106781187; ~0.707106781187; ~1.73205080757");
}
