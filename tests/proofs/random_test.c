#define SUITE "proofs/random"
#include "tests/support/certificate.h"

#define ROLL "state roll { 1/6 -> stop; else -> roll }\n"
#define LOSS                                                                                       \
    "state r(x) { if x == 0 or x == 4 { stop }; 0.4 -> r(x + 1), g += 1; else -> r(x - 1), g -= "  \
    "1.5 }\n"

static const char *const CASES[][2] = {
    {"show variance(max(die(20), die(20)) * min(die(4), 2))", "random_product"},
    {"show quantile(highest(3, 4, die(6)) - lowest(1, 2, die(4)), 90%)", "random_lowest"},
    {"show mean(explode(die(6))), sf(repeat(die(3), explode(die(4))), 12)", "random_explode"},
    {"show chance(poisson(2) > geom(1/3)), cdf(binom(9, 1/pi) + nbinom(2, 1/2), 5)",
     "random_nbinom"},
    {"show pmf(hypergeom(52, 4, 13) + outcomes([[30%, 1], [70%, -1]]), 0)", "random_outcomes"},
    {"show variance(2 * die(6) - poisson(3) + 1), cdf(5 - 2 * binom(9, 1/3), -2)", "random_affine"},
    {"show cdf(die(4) * (die(3) - 2), pi), quantile(repeat(die(2), die(3)), 1)", "random_repeat"},
    {"show mean(a for a in die(6), b in die(6) if a + b >= 10)", "random_cases all"},
    {"show mean(x^2 + die(x) for x in geom(1/2) if x > 1)", "norm"},
    {"show chance(x > y for x in poisson(3), y in poisson(2))", "indicator"},
    {"show chance(a == b for [a, b] in draw(2, [1, 1, 2, 2, 2, 3]))", "( draw 2"},
    {"show mean(sqrt(r[1]) for r in roll(2, die(3)))", "( roll 2"},
    {"show (if x == 1 then \"none\" else die(x) for x in die(3))", "random_cases"},
    {"show sf(repeat(200, die(6)), 1190), sf(repeat(300, geom(1/2)), 1500)", "random_chance"},
    {"show repeat(2, die(3)), die(500)", "random_chance"},
    {"show ruin(30, die([-1, -1, 3]), 4), ruin(200, geom(1/2) - 2.5, 40)", "random_ruin"},
    {ROLL "T = total(roll, steps)\nshow cdf(repeat(2, T), 9), mean(t^2 for t in T), variance(T)",
     "random_total"},
    {"state s(n) { if n == 3 { stop }; 1/(n + 2) -> s(n + 1), g += 1; else -> s(n), g += 2 }\n"
     "show cdf(repeat(2, total(s(0), g)), 12)",
     "random_total"},
    {"show chance(outcomes([[1/pi, 2], [1 - 1/pi, 1]]) + die(2) > 3)", "random_outcomes"},
    {LOSS "show cdf(r(2), g, 0), mean(abs(total(r(2), g)))", "chances"},
    {"state s(n) { if n == 0 { stop }; 1/3 -> s(n - 1), g += 50; 1/3 -> s(n - 1), g += 1; else -> "
     "s(n - 1) }\n"
     "show sf(s(3000), g, 51000)",
     "random_total"},
    {ROLL "show mean(roll, steps, within = 5), variance(roll, steps, within = 5)", "bounded"},
    {"state c(k) { 1/2 -> c(mod(k + 1, 3)); else -> c(0) }\nshow long_run(c(0), c(k) if k > 0)",
     "rate"},
};

TEST(every_kind_of_random_value_is_verified) {
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        char *certificate = CERTIFY_SHEET(CASES[i][0]);
        assert_has(certificate, CASES[i][1]);
        assert_valid(certificate);
        xo_free(certificate);
    }
}

TEST(a_changed_problem_no_longer_gives_the_stated_value) {
    static const char *const CHANGES[][3] = {
        {"show mean(highest(3, 4, die(6)))", "random_die 6", "random_die 7"},
        {"show sf(explode(die(6)) + poisson(2), 20)", "random_poisson 2", "random_poisson 201/100"},
        {"show quantile(repeat(3, die(6)), 90%)", "9/10", "19/20"},
        {"show mean(a * a for a in die(3))", " 1 4 9 )", " 1 4 8 )"},
        {"show mean(a * a for a in die(3))", "[ 1 2 3 ] 1 4 9", "[ 1 2 ] 1 4"},
        {"show ruin(30, die([-1, -1, 3]), 4)", " 30 4", " 30 5"},
        {ROLL "show cdf(repeat(2, total(roll, steps)), 9)", "1/6 5/6", "1/5 4/5"},
        {LOSS "show cdf(r(2), g, 0)", "-3/2", "-1/2"},
    };
    for (size_t i = 0; i < XO_COUNT(CHANGES); i++) {
        char *certificate = CERTIFY_SHEET(CHANGES[i][0]);
        assert_tampered(certificate, CHANGES[i][1], CHANGES[i][2], 1, "");
        xo_free(certificate);
    }
}

TEST(a_total_that_may_be_infinite_is_no_random_value) {
    assert_rejected("1 chain 1 0 [ 0 1 ] 0 ( 0 1 )\n2 total $1 0 steps _\n3 random_total $2\n", 1,
                    "may be infinite");
}

/* The mean of the longer of two waits is 96/11. No cut of their tables gives that fraction, and the
 * bound on what a cut leaves out must keep it open. */
TEST(the_rest_of_an_endless_total_is_bounded_in_a_mean) {
    assert_quickly_rejected("1 chain 1 0 [ 0 1 1/6 5/6 ] 0 ( stop 2 0 3 )\n2 total $1 0 steps _\n"
                            "3 random_total $2\n4 random_max $3 $3\n5 random_mean $4 = 96/11\n",
                            3, "");
}
