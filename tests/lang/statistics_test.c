/* Special functions, continuous families and exact tests, against other ways to the same value. */
#include "tests/support/certificate.h"
#include "tests/support/sheet.h"

#define NEAR "near(a, b) = abs(a - b) <= 1e-25 * abs(b)\n"

TEST(special_functions_agree_with_their_series) {
    assert_holds(
        NEAR "s(x) = sum((-1)^n * x^(2*n + 1) / factorial(2*n + 1) for n in 0..inf)\n"
             "claim near(sin(3/7), s(3/7)) and near(cos(3/7), sqrt(1 - s(3/7)^2))\n"
             "claim near(tan(2) * cos(2), s(2)) and near(asin(s(1/3)), 1/3)\n"
             "claim near(acos(s(1/3)), pi/2 - 1/3)\n"
             "claim near(atan(1/3), sum((-1)^n / (3^(2*n + 1) * (2*n + 1)) for n in 0..inf))\n"
             "claim near(cosh(2) + sinh(2), exp(2)) and near(tanh(1), 1 - 2 / (exp(2) + 1))\n"
             "claim near(gamma(-1/2), -2 * sqrt(pi)) and near(loggamma(30), log(factorial(29)))\n"
             "claim near(zeta(7/2), sum(n^(-7/2) for n in 1..inf))\n"
             "claim near(digamma(1/2) - digamma(1), -log(4)) and near(harmonic(1/2), 2 - log(4))\n"
             "claim near(erf(1) * sqrt(pi) / 2,"
             " sum((-1)^n / (factorial(n) * (2*n + 1)) for n in 0..inf))\n"
             "claim harmonic(100) == sum(1/k for k in 1..100) and zeta(-3) == 1/120");
    assert_refused("show gamma(-2)", XO_INVALID, "gamma");
    assert_refused("show zeta(1)", XO_INVALID, "zeta");
    assert_refused("show asin(2)", XO_INVALID, "asin");
    assert_refused("show tan(pi/2)", XO_UNDECIDED, "pole");
}

static const char *const FAMILIES[][2] = {{"norm", ""},    {"t", ", a"},       {"chi2", ", a"},
                                          {"f", ", a, b"}, {"beta", ", a, b"}, {"gamma", ", a"}};

static void add_family(xo_text *sheet, size_t family) {
    xo_text_format(sheet, "a = %ld/4\nb = %ld/3\nq = %ld/100\n", random_between(2, 60),
                   random_between(2, 40), random_between(1, 99));
    static const char *const ENDINGS[] = {"pdf", "cdf", "sf", "quantile", "isf"};
    for (size_t i = 0; i < XO_COUNT(ENDINGS); i++) {
        xo_text_format(sheet, "its_%s(x) = %s_%s(x%s, loc = 1/3, scale = 2)\n", ENDINGS[i],
                       FAMILIES[family][0], ENDINGS[i], FAMILIES[family][1]);
    }
}

TEST(a_tail_is_the_integral_of_the_density_and_a_quantile_its_inverse) {
    for (int round = 0; round < rounds(36); round++) {
        xo_text sheet = {0};
        add_family(&sheet, (size_t)round % XO_COUNT(FAMILIES));
        xo_text_add(&sheet, NEAR
                    "claim near(its_cdf(2) - its_cdf(1), integral(its_pdf(t) for t in 1..2))\n"
                    "claim near(its_cdf(1) + its_sf(1), 1)\n"
                    "claim near(its_cdf(its_quantile(q)), q) and near(its_sf(its_isf(q^5)), q^5)");
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
}

TEST(far_tails_keep_their_digits) {
    assert_holds(NEAR "claim near(norm_sf(100), integral(norm_pdf(t) for t in 100..inf))\n"
                      "claim near(t_sf(10^40, 1), atan(10^-40) / pi)\n"
                      "claim near(chi2_sf(5000, 2), exp(-2500))\n"
                      "claim near(gamma_sf(900, 1/2), erfc(30))\n"
                      "claim near(gamma_isf(10^-1000, 1), 1000 * log(10))\n"
                      "claim near(beta_quantile(10^-90, 3, 1), 10^-30)");
    assert_gives("show chi2_cdf(-1, 3), beta_sf(2, 1/2, 1/2), t_quantile(1/2, 7)", "0; 0; 0");
    assert_refused("show norm_quantile(1)", XO_INVALID, "");
    assert_refused("show t_cdf(1, 0)", XO_INVALID, "degrees of freedom");
    assert_refused("show norm_cdf(1, 0, -1)", XO_INVALID, "scale");
    assert_refused("show gamma_cdf(1, 2, 3)", XO_INVALID, "scale");
}

/* Small counts and simple chances give many ties. */
TEST(an_exact_test_adds_the_outcomes_that_are_no_likelier) {
    for (int round = 0; round < rounds(150); round++) {
        const slong n = random_between(1, round % 2 ? 9 : 120);
        xo_text sheet = {0};
        xo_text_format(&sheet, "n = %ld\nk = %ld\np = %ld/6\n", n, random_between(0, n),
                       random_between(0, 6));
        for (int cell = 'a'; cell <= 'd'; cell++) {
            xo_text_format(&sheet, "%c = %ld\n", cell, random_between(0, n));
        }
        xo_text_add(&sheet, "m(j) = binomial(n, j) * p^j * (1 - p)^(n - j)\n"
                            "claim binomtest(k, n, p) == sum(m(j) for j in 0..n if m(j) <= m(k))\n"
                            "h(j) = binomial(a + b, j) * binomial(c + d, a + c - j)\n"
                            "claim fisher_exact([[a, b], [c, d]]) * binomial(a + b + c + d, a + c)"
                            " == sum(h(j) for j in 0..a + c if h(j) <= h(a))");
        assert_holds(sheet.bytes);
        if (round % 10 == 0) {
            assert_certified(sheet.bytes, "fisher_exact");
        }
        xo_text_clear(&sheet);
    }
}

/* The two outcomes above the one seen are likelier, by less than one part in 10^6. */
TEST(only_a_true_tie_counts) {
    assert_holds(NEAR "n = 21000000\nm(k) = binom_pmf(k, n, 0.48)\n"
                      "claim m(10080000) > m(10079999) > m(10080001)\n"
                      "claim near(binomtest(10079999, n, 0.48), 1 - m(10080000))\n"
                      "claim near(binomtest(5 * 10^15 - 10^8, 10^16),"
                      " 2 * binom_cdf(5 * 10^15 - 10^8, 10^16, 1/2))");
    assert_refused("show binomtest(5, 4)", XO_INVALID, "");
    assert_refused("show fisher_exact([[1, 2, 3], [4, 5, 6]])", XO_INVALID, "two rows");
}

TEST(unequal_chances_agree_with_enumeration) {
    assert_holds(
        NEAR
        "ps = [1/3, 1/7, 9/10, 1, 0]\n"
        "x = sum(binom(1, p) for p in ps)\n"
        "claim all(poisson_binom_pmf(k, ps) == chance(x == k) for k in -1..6)\n"
        "claim all(poisson_binom_cdf(k, ps) == chance(x <= k) for k in -1..6 step 1/2)\n"
        "claim all(poisson_binom_sf(k, ps) == chance(x > k) for k in -1..6)\n"
        "claim near(poisson_binom_sf(900, [1/pi for i in 1..1000]), binom_sf(900, 1000, 1/pi))\n"
        "claim multinomial_pmf([2, 0, 3], 5, [1/2, 1/3, 1/6]) == 10 / (4 * 216)\n"
        "claim near(poisson_cdf(7, poisson_interval(7, 5%)[1]), 2.5%)\n"
        "claim near(poisson_sf(6, poisson_interval(7, 5%)[0]), 2.5%)\n"
        "claim poisson_interval(0, 5%)[0] == 0");
    assert_refused("show multinomial_pmf([1, 1], 2, [1/2, 1/3])", XO_INVALID, "add up");
    assert_refused("show poisson_binom_pmf(1, [1/2, 2])", XO_INVALID, "chance");
}

TEST(a_reported_p_value_is_a_figure_or_a_bound) {
    assert_gives("claim 0.034 ~ p = .03\nclaim 0.05 ~ p < .05\nclaim 0.05 ~ P ≤ .05\n"
                 "claim 0.051 ~ > 5%\nclaim 0.049 ~ p>=.05",
                 "holds; wrong; holds; holds; wrong");
    assert_gives("claim between(0.04, 0.07) ~ p < .05\nclaim between(0.05, 0.07) ~ p < .05\n"
                 "claim between(0.05, 0.07) ~ p <= .05",
                 "consistent; wrong; consistent");
    assert_refused("claim 0.3 ~ n.s.", XO_INVALID, "no level");
    assert_refused("claim 0.3 ~ < about 5%", XO_INVALID, "rough");
}

TEST(statistics_are_certified) {
    assert_certified(
        "show sin(1), cos(10^30), tan(2), asin(1/3), acos(-1/3), atan(pi), sinh(1),\n"
        " cosh(-2), tanh(1/9), gamma(-7/3), gamma(3/2), loggamma(1/3), digamma(-1/3),\n"
        " zeta(-7/2), zeta(1/2), erf(-1), erfc(9), harmonic(7/2), harmonic(9), gamma(6)",
        "digamma");
    assert_certified("show norm_sf(9), t_cdf(2, 7/2), chi2_sf(3, 5), chi2_sf(9000, 3),\n"
                     " gamma_cdf(pi, 1/3), f_isf(1%, 3, 7), poisson_interval(4, 5%),\n"
                     " poisson_binom_sf(1, [1/3, 1/pi, 1/2]), poisson_binom_pmf(1, [1/3, 1/2])\n"
                     "claim 2 * t_sf(rounded(2.0), 60) ~ p < .05\n"
                     "claim chi2_sf(rounded(3.1), 1) ~ p < .05",
                     "gamma_sf");
}

/* For small a and x, Q(a, x) is about a (-log x - Euler's constant). */
TEST(a_tiny_shape_at_a_tiny_point_keeps_its_precision) {
    assert_holds("claim abs(gamma_sf(2^-2^14, 1e-30) * 1e30 - 2^14 * log(2) - digamma(1)) < 1e-12");
}

/* For one degree of freedom, t is Cauchy's distribution and chi-squared the square of a normal. */
TEST(a_rounded_statistic_may_straddle_zero) {
    assert_holds("t = range(t_cdf(between(-1, 2), 1))\n"
                 "claim abs(t[0] - 1/4) + abs(t[1] - 1/2 - atan(2) / pi) < 1e-9\n"
                 "claim abs(range(chi2_sf(rounded(0.00), 1))[0] - erfc(0.05)) < 1e-9\n"
                 "claim range(beta_cdf(between(-1, 2), 2, 3)) == [0, 1]");
    assert_gives("claim f_sf(rounded(0.00), 1, 20) ~ p = .85", "wrong");
}

TEST(the_verifier_refuses_false_statistics) {
    enum { INVALID = 1, UNCHECKED = 3 };
    assert_valid("1 binomtest 1 10 1/2 9 = 11/512");
    assert_rejected("1 binomtest 1 10 1/2 10 = 3/256", INVALID, "other tail");
    assert_rejected("1 binomtest 1 10 1/2 8 = 67/1024", INVALID, "other tail");
    assert_rejected("1 binomtest 1 10 1/2 1 = 1", INVALID, "other tail");
    assert_rejected("1 fisher_exact 3 1 1 3 0 = 9/35", INVALID, "other tail");
    assert_rejected("1 poisson_binom_cdf 1 [ 1/2 1/3 ] = 1/2", INVALID, "step 1");
    assert_rejected("1 gamma 5 = 120", INVALID, "step 1");
    assert_rejected("1 sin 1 ~ 48\n2 result \"x\" $1 digits 0.84148 _ _ _", INVALID, "step 2");
    char *certificate = CERTIFY_SHEET("claim 0.05 ~ p <= .05");
    assert_tampered(certificate, " _ <= ", " _ < ", INVALID, "verdict");
    xo_free(certificate);
    certificate = CERTIFY_SHEET("show sum(log(n) / n^2 for n in 1..inf)");
    assert_rejected(certificate, UNCHECKED, "cannot check");
    xo_free(certificate);
}
