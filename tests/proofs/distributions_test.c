#include "tests/support/certificate.h"
#include "tests/support/test.h"

enum { INVALID = 1, UNCHECKED = 3, LINE = 400 };

static void assert_call_certified(const char *kind, const char *arguments) {
    char sheet[LINE];
    snprintf(sheet, sizeof sheet, "show %s(%s)\n", kind, arguments);
    assert_certified(sheet, kind);
}

TEST(each_family_is_certified_at_random_points) {
    static const char *const FAMILIES[][2] = {
        {"binom", "40, 1/3"}, {"binom", "35.07, 1/pi"}, {"nbinom", "5/2, 1/4"},
        {"geom", "1/7"},      {"poisson", "sqrt(200)"}, {"hypergeom", "100, 40, 30"},
    };
    static const char *const FUNCTIONS[] = {"pmf", "cdf", "sf", "quantile", "isf"};
    for (size_t f = 0; f < XO_COUNT(FAMILIES); f++) {
        for (size_t i = 0; i < XO_COUNT(FUNCTIONS); i++) {
            char kind[LINE], arguments[LINE];
            snprintf(kind, sizeof kind, "%s_%s", FAMILIES[f][0], FUNCTIONS[i]);
            snprintf(arguments, sizeof arguments, "%lu%s, %s", 1 + n_randint(rng, 30),
                     i < 3 ? "" : "/31", FAMILIES[f][1]);
            assert_call_certified(kind, arguments);
        }
    }
}

TEST(far_tails_and_edges_are_certified) {
    static const char *const CALLS[][2] = {
        {"binom_cdf", "10, 10^30, 1e-28"},
        {"binom_sf", "9000, 10000.5, 1/3"},
        {"binom_cdf", "10^17 + 10^8, 10^18, 0.1"},
        {"binom_sf", "floor(10^30 / pi) + 10^16, 10^30, 1 / pi"},
        {"binom_quantile", "0.9, 10^18, 1/3"},
        {"poisson_cdf", "10^12, 10^12"},
        {"poisson_cdf", "10^20 - 10^11, 10^20"},
        {"beta_cdf", "0.25, 10^14 + 1/2, 3 * 10^14 + 1/3"},
        {"binom_pmf", "3, 5/2, 3/4"},
        {"binom_pmf", "5/2, 5, 3/4"},
        {"binom_quantile", "1/2, 25, 1/2"},
        {"binom_quantile", "0, 25, 1/3"},
        {"binom_isf", "0, 25, 1/3"},
        {"nbinom_sf", "10^10, 5/2, 1e-9"},
        {"nbinom_pmf", "0, 0, 0"},
        {"geom_cdf", "10^6, 1e-20"},
        {"poisson_sf", "3, 0"},
        {"hypergeom_cdf", "10^12, 4 * 10^12 + 2, 2 * 10^12 + 1, 2 * 10^12 + 1"},
        {"hypergeom_cdf", "76, 523360, 256574, 31200"},
        {"hypergeom_pmf", "3, 10^20, 5, 10^19"},
        {"beta_cdf", "1/2, 1e8, 1e8"},
        {"beta_cdf", "0.9, 42.4, 0.3"},
        {"binom_capped_mean", "4, 357.07, 1/350"},
        {"binom_capped_mean", "12, 3000, 0.9"},
        {"binom_capped_mean", "9, 5/2, 3/4"},
    };
    for (size_t i = 0; i < XO_COUNT(CALLS); i++) {
        assert_call_certified(CALLS[i][0], CALLS[i][1]);
    }
}

TEST(confidence_intervals_are_certified) {
    assert_certified("show clopper_pearson(10, 100000, 1e-11)\n", "clopper_pearson_high");
    assert_certified("show clopper_pearson(1, 2, 7/8)\n", "clopper_pearson_low");
    assert_certified("show clopper_pearson(0, 9, 1/pi)\n", "clopper_pearson_high");
}

TEST(exact_values_are_recomputed) {
    assert_valid("1 binom_cdf 2 5/2 3/4 = 203/256\n2 hypergeom_sf 0 52 4 2 = 33/221\n");
    assert_rejected("1 binom_cdf 2 5/2 3/4 = 205/256\n", INVALID, "step 1");
}

/* I_x(1, 1/2) = 1 - sqrt(1 - x), and the sum is cut short: only its remainder lets this be open. */
TEST(the_remainder_of_a_sum_is_kept) {
    assert_rejected("1 beta_cdf 9/25 1 1/2 ~ 48\n2 compare $1 < 1/5 = true\n", UNCHECKED, "step 2");
}

TEST(a_quantile_is_checked_on_both_sides) {
    assert_valid("1 binom_quantile 1/2 25 1/2 = 12\n2 geom_isf 1/8 1/2 = 3\n");
    assert_rejected("1 binom_quantile 1/2 25 1/2 = 11\n", INVALID, "too small");
    assert_rejected("1 binom_quantile 1/2 25 1/2 = 13\n", INVALID, "too large");
    assert_rejected("1 geom_isf 1/8 1/2 = 2\n", INVALID, "too small");
    assert_rejected("1 geom_isf 1/8 1/2 = 4\n", INVALID, "too large");
    assert_rejected("1 geom_quantile 0 1/2 = 0\n", INVALID, "too small");
    assert_rejected("1 geom_quantile 0 1/2 = 2\n", INVALID, "too large");
    assert_rejected("1 geom_isf 1/8 1/2 = 7/2\n", INVALID, "whole number");
    assert_rejected("1 poisson_isf 9/10 1 ~ 48\n", INVALID, "whole number");
}

TEST(an_interval_end_is_checked_at_both_bounds) {
    assert_valid("1 clopper_pearson_low 2 1 7/8 1/5 1/3 ~ 2\n");
    assert_rejected("1 clopper_pearson_low 2 1 7/8 3/10 1/3 ~ 2\n", INVALID, "too high");
    assert_rejected("1 clopper_pearson_low 2 1 7/8 1/6 1/5 ~ 2\n", INVALID, "too low");
    assert_rejected("1 clopper_pearson_high 2 1 7/8 4/5 5/6 ~ 2\n", INVALID, "too high");
    assert_rejected("1 clopper_pearson_high 2 1 7/8 1/2 2/3 ~ 2\n", INVALID, "too low");
    assert_rejected("1 clopper_pearson_low 2 1 0 -1 -1 = -1\n", INVALID, "too small");
}

TEST(arguments_are_in_their_domains) {
    assert_rejected("1 poisson_cdf 1 -1 ~ 48\n", INVALID, "too small");
    assert_rejected("1 beta_cdf 1/2 0 1 ~ 48\n", INVALID, "too small");
    assert_rejected("1 binom_cdf 1 3 3/2 ~ 48\n", INVALID, "above 1");
    assert_rejected("1 hypergeom_cdf 1 9 5/2 3 ~ 48\n", INVALID, "not whole");
    assert_rejected("1 hypergeom_cdf 1 9 10 3 ~ 48\n", INVALID, "above the total");
    assert_rejected("1 pi ~ 48\n2 hypergeom_cdf 1 9 $1 3 ~ 48\n", UNCHECKED, "known exactly");
}

#define NEAR_TWO "1 pow 2 1/2 ~ 48\n2 mul $1 $1 ~ 48\n"

TEST(a_count_that_bounds_leave_open_is_unchecked) {
    assert_rejected(NEAR_TWO "3 binom_cdf $2 5 1/3 ~ 48\n", UNCHECKED, "cannot be rounded");
    assert_rejected(NEAR_TWO "3 binom_cdf 2 $2 1/3 ~ 48\n", UNCHECKED, "from its bound");
    assert_rejected(NEAR_TWO "3 binom_pmf 2 $2 1/3 ~ 48\n", UNCHECKED, "told from n");
    assert_rejected(NEAR_TWO "3 max $2 2 ~ 48\n4 binom_pmf $3 5 1/3 ~ 48\n", UNCHECKED,
                    "told from a whole");
}

TEST(work_past_the_limits_is_unchecked) {
    assert_rejected("1 poisson_cdf 1 1 ~ 20000\n", UNCHECKED, "limit for a distribution");
    assert_rejected("1 hypergeom_cdf 1000000000000000000 8000000000000000000 4000000000000000000"
                    " 2000000000000000000 ~ 48",
                    UNCHECKED, "work limit");
}
