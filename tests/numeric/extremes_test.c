#include "tests/support/sheet.h"

/* Each figure is the first term of an expansion in t. */
TEST(a_tiny_argument_with_a_long_exponent_keeps_its_digits) {
    assert_holds("t = exp(-1e300)\n"
                 "claim (exp(t) - 1) / t ~ 1.00000000000000000000\n"
                 "claim (sqrt(1 - t) - 1) / t ~ -0.50000000000000000000\n"
                 "claim binomial(t, 5) / t ~ 0.20000000000000000000\n"
                 "claim binomial(t, 10^6) / t * 10^6 ~ -1.00000000000000000000\n");
}

/* The next term is t^2 / 2, which the first bounds must allow for. */
TEST(what_a_first_term_leaves_out_is_within_its_bounds) {
    assert_holds("t = 2^-200\nclaim (exp(t) - 1 - t) / t^2 ~ 0.50000000000000000000");
}

TEST(few_of_very_many_are_chosen_quickly) {
    assert_holds("n = 10^(10^9)\n"
                 "claim binomial(n, 10^9) * factorial(10^9) / n^(10^9) ~ 1.00000000000000000000\n"
                 "claim binomial(-n, 1001) * factorial(1001) / n^1001 ~ -1.00000000000000000000\n");
}

TEST(a_tower_of_powers_stops_at_the_limit) {
    assert_refused("show 9^9^9^9", XO_LIMIT, "limit");
    assert_refused("f(n) = if n == 0 then 3 else f(n - 1)^(2^63)\nshow log(log(f(100)))", XO_LIMIT,
                   "limit");
}

TEST(round_takes_as_many_bits_as_its_places_need) {
    assert_holds("claim abs(round(sqrt(2), 100000)^2 - 2) < 1.5e-100000");
}
