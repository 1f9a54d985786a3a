#include "tests/support/sheet.h"

#include <stdio.h>

enum { SHEET_BYTES = 1024 };

/* The claims hold for random k, c, n and p, where `near` means within 1 part in 10^25. */
static void assert_always(const char *claims) {
    for (int round = 0; round < rounds(60); round++) {
        char sheet[SHEET_BYTES];
        (void)snprintf(sheet, sizeof sheet,
                       "k = %ld\nc = %ld/3\nn = %ld/%ld\np = %ld/23\n"
                       "near(x, y) = abs(x - y) <= y / 10^25\n%s",
                       random_between(0, 20), random_between(1, 40), random_between(1, 30),
                       random_between(1, 3), random_between(1, 22), claims);
        assert_holds(sheet);
    }
}

TEST(negative_binomial_tails_are_sums_of_its_terms) {
    assert_always("term(j) = binomial(j + n - 1, j) * p^n * (1 - p)^j\n"
                  "below = sum(term(j) for j in 0..k)\n"
                  "claim near(nbinom_pmf(k, n, p), term(k))\n"
                  "claim near(nbinom_cdf(k + 1/2, n, p), below)\n"
                  "claim near(nbinom_sf(k, n, p), 1 - below)");
}

TEST(the_geometric_counts_one_more_than_the_negative_binomial) {
    assert_always("claim geom_pmf(k, p) == nbinom_pmf(k - 1, 1, p)\n"
                  "claim geom_cdf(c, p) == nbinom_cdf(c - 1, 1, p)\n"
                  "claim geom_sf(k, p) == nbinom_sf(k - 1, 1, p)");
}

TEST(poisson_tails_are_sums_of_its_terms) {
    assert_always("term(j) = exp(-n) * n^j / factorial(j)\n"
                  "below = sum(term(j) for j in 0..k)\n"
                  "claim near(poisson_pmf(k, n), term(k))\n"
                  "claim near(poisson_cdf(k + 1/2, n), below)\n"
                  "claim near(poisson_sf(k, n), 1 - below)");
}

TEST(the_capped_mean_is_a_sum_over_outcomes) {
    assert_always("plain(cap, m) = sum(min(j, cap) * binom_pmf(j, m, p) for j in 0..ceil(m))\n"
                  "claim near(binom_capped_mean(c, n, p), plain(c, n))\n"
                  "claim near(binom_capped_mean(sqrt(c)^2, n * pi, p), plain(c, n * pi))");
}

TEST(the_ends_are_exact) {
    assert_gives("show nbinom_pmf(0, 3, 1), nbinom_pmf(2, 3, 1), nbinom_cdf(9, 3, 0), "
                 "nbinom_pmf(2, 3, 0), nbinom_pmf(0, 0, 0), nbinom_pmf(1, 0, 1/2), "
                 "nbinom_sf(-1, 3, 1/2), nbinom_pmf(1/2, 3, 1/2)",
                 "1; 0; 0; 0; 1; 0; 1; 0");
    assert_gives("show geom_pmf(1, 1), geom_pmf(2, 1), geom_cdf(0, 1), geom_cdf(5, 0), "
                 "geom_pmf(0, 1/2), geom_pmf(3/2, 1/2), geom_sf(-3, 1/2)",
                 "1; 0; 0; 0; 0; 0; 1");
    assert_gives("show poisson_pmf(0, 0), poisson_pmf(1, 0), poisson_sf(0, 0), "
                 "poisson_cdf(-1/2, 3), poisson_pmf(pi, 3)",
                 "1; 0; 0; 0; 0");
    assert_gives("show beta_cdf(-1, 2, 3), beta_cdf(2, 2, 3), binom_capped_mean(0, 1/2, 1/3), "
                 "binom_capped_mean(3, 0, 1/3), binom_capped_mean(9, 5/2, 1), "
                 "binom_cdf(-pi * 10^1000, 5, 1/2)",
                 "0; 1; 0; 0; 3; 0");
}

TEST(bounds_may_hold_a_whole_number_where_there_is_no_jump) {
    assert_holds("two = 2 + " HIDDEN_ZERO "\n"
                 "claim binom_cdf(2, two, 1/3) ~ 1.00000000000000000000\n"
                 "claim binom_capped_mean(two, two, 1/4) ~ 0.50000000000000000000");
    assert_refused("show binom_cdf(2, 2 + " HIDDEN_ZERO ", 1)", XO_UNDECIDED, "number of tries");
}

TEST(ties_are_exact_at_any_size) {
    assert_gives("show nbinom_cdf(10^30 - 1, 10^30, 1/2), beta_cdf(1/2, 10^300, 10^300), "
                 "binom_capped_mean(10^40, 10^30, 7 / 10^30)",
                 "1/2; 1/2; 7");
}

/* Each figure is the first term of an expansion in the tiny argument. */
TEST(values_next_to_0_and_1_keep_their_digits) {
    assert_holds("t = 1e-1000000\n"
                 "claim log(poisson_pmf(0, t)) / t ~ -1.00000000000000000000\n"
                 "claim log(poisson_cdf(1, t)) / t^2 ~ -0.50000000000000000000\n"
                 "claim log(geom_sf(10^30, t)) / t / 10^30 ~ -1.00000000000000000000\n"
                 "claim geom_cdf(3, t) / t ~ 3.00000000000000000000\n"
                 "claim log(nbinom_sf(1, 2, t)) / t^2 ~ -3.00000000000000000000\n"
                 "claim log(nbinom_pmf(0, 5/2, 1 - t)) / t ~ -2.50000000000000000000\n"
                 "claim binom_capped_mean(2, 7/2, t) / t ~ 3.50000000000000000000");
}

/* Ramanujan: the cdf at a whole mean n is 1/2 + (2/3 - 4 / (135 n) + ...) times the pmf there. */
TEST(the_poisson_cdf_at_a_huge_mean_follows_its_expansion) {
    assert_holds("n = 10^30\n"
                 "share = (poisson_cdf(n, n) - 1/2) / poisson_pmf(n, n)\n"
                 "claim (2/3 - share) * n * 135 ~ 4.00000000000000000000");
}

TEST(bad_arguments_are_named) {
    assert_refused("show poisson_cdf(1, -1)", XO_INVALID, "the mean");
    assert_refused("show nbinom_pmf(1, -1, 1/2)", XO_INVALID, "number of successes");
    assert_refused("show geom_cdf(1, 30)", XO_INVALID, "probability");
    assert_refused("show beta_cdf(1/2, 0, 1)", XO_INVALID, "shape a");
    assert_refused("show binom_capped_mean(-1, 3, 1/2)", XO_INVALID, "the cap");
    assert_refused("show poisson_sf(3, 10^251)", XO_LIMIT, "limit");
    assert_refused("show nbinom_sf(10^251, 3, 1/3)", XO_LIMIT, "limit");
}
