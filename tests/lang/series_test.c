#define SUITE "lang/series"
#include "tests/support/certificate.h"
#include "tests/support/sheet.h"

TEST(heads_and_changes_of_formula_are_summed_wherever_they_lie) {
    assert_gives("show sum(binomial(n, 20) / 2^n for n in 0..inf)", "2");
    assert_gives("show sum(binomial(20, n) for n in -5..inf)", "1048576");
    assert_gives("show sum(binomial(-3, n) / 2^n for n in 0..inf)", "8/27");
    assert_gives("show sum(0^n + abs(n - 2) / 2^n for n in 0..inf)", "4");
    assert_gives("show sum(if n <= 10^9 then n else 0 for n in 1..inf)", "500000000500000000");
    assert_holds("claim sum(if n < 3 then log(n) else 2^-n for n in 1..inf) ~ 0.943147");
}

TEST(a_divisor_has_only_the_degree_that_is_proved) {
    assert_gives("show limit(1 / ((pi + 1e-60 - pi) * n + 1) for n in 1..inf)", "0");
    assert_refused("show limit(1 / (max(0, " HIDDEN_ZERO ") * n + 1) for n in 1..inf)",
                   XO_UNDECIDED, "highest power");
    assert_refused("show sum(1 / (" HIDDEN_ZERO " * n^2 + n) for n in 1..inf)", XO_UNDECIDED,
                   "highest power");
}

TEST(an_irrational_base_cancels_against_itself) {
    assert_holds("claim limit(pi^n / (pi^n + 1) for n in 1..inf) ~ 1.00000000000\n"
                 "claim limit(exp(2*n) / (exp(n) + 1)^2 for n in 1..inf) ~ 1.00000000000\n"
                 "claim limit((2*pi^(n/2) + 3) / (5 - pi^(n/2)) for n in 1..inf) ~ -2.0000000000\n"
                 "claim limit(abs((-2)^n * pi^n) / (2*pi)^0 / 2^n / pi^n for n in 0..inf) == 1\n"
                 "claim sum(sqrt(2)^n / sqrt(2)^n / n^2 for n in 1..inf) ~ 1.6449340668\n"
                 "phi = (1 + sqrt(5)) / 2\n"
                 "binet(x, n) = x^n - (1 - x)^n\n"
                 "claim limit(binet(phi, n + 1) / binet(phi, n) for n in 1..inf) ~ 1.6180339887\n"
                 "ratio(x) = limit(x^n / (x^n + 1) for n in 1..inf)\n"
                 "claim ratio(sqrt(3)) ~ 1.00000000000");
}

TEST(the_faster_of_two_terms_with_one_irrational_base_shows_divergence) {
    assert_refused("show sum(pi^n - pi^n * sqrt(n) for n in 1..inf)", XO_INVALID, "diverges");
}

/* The ratio of successive terms has more factors than a sum allows. The factors after the loop's
 * are within 10^-70 of 1. */
TEST(a_product_takes_factorials_of_any_step) {
    assert_holds("f(n) = 1 + 10^18 * binom_pmf(1000*n, 2000*n, 0.4)\n"
                 "claim abs(product(f(n) for n in 1..inf) - product(f(n) for n in 1..5)) < 1e-60");
}

/* At the first effort these bases have the same bounds. */
TEST(a_base_that_only_looks_the_same_does_not_cancel) {
    assert_gives("show limit(pi^n / ((pi + 1e-90)^n + 1) for n in 1..inf)", "0");
    assert_gives("f(x, n) = x^n\nshow limit(f(pi, n) / f(pi + 1e-90, n) for n in 1..inf)", "0");
    assert_gives("g(x, y) = limit(x^n / y^n for n in 1..inf)\nshow g(pi, pi + 1e-90)", "0");
    assert_gives("xs = [pi, pi + 1e-90]\n"
                 "show limit(product(xs[i]^((1 - 2*i) * n) for i in 0..1) for n in 1..inf)",
                 "0");
}

TEST(ranges_start_anywhere_and_take_any_step) {
    assert_gives("show sum(2^n for n in 3..inf step -1)", "16");
    assert_gives("show sum(4^-n for n in 1/2..inf step 1/2)", "1");
    assert_gives("show sum(k for k in 1..2*10^20 step 2) / 10^40", "1");
    assert_gives("show product(k for k in 10^20..1)", "1");
}

TEST(distributions_have_their_known_moments) {
    assert_gives("show sum(k * geom_pmf(k, 1/6) for k in 0..inf)", "6");
    assert_gives("show sum(geom_sf(k, 1/6) for k in 0..inf)", "6");
    assert_gives("show sum(1 - geom_cdf(k, 1/6) for k in 0..inf)", "6");
    assert_gives("show sum(k * nbinom_pmf(k, 3, 1/4) for k in 0..inf)", "9");
    assert_gives("show sum(k * binom_pmf(k, 30, 1/3) for k in 0..inf)", "10");
    assert_gives("show sum(binom_pmf(4, n, 1/5) for n in 0..inf)", "5");
    assert_gives("show sum(k * hypergeom_pmf(k, 52, 13, 8) for k in 0..inf)", "2");
    assert_holds("claim sum(k^2 * poisson_pmf(k, 3) for k in 0..inf) ~ 12.0000000000");
}

TEST(terms_may_call_functions_and_hold_loops) {
    assert_holds("p(n) = min(1, 0.6% + 6% * max(0, n - 73))\n"
                 "term(n) = n * p(n) * product(1 - p(j) for j in 1..n - 1)\n"
                 "claim sum(term(n) for n in 1..inf) == sum([term(n) for n in 1..90])");
    assert_gives("show sum(sum(j for j in 1..n) / 2^n for n in 1..inf)", "4");
    assert_gives("show sum(a^-n for n in 1..inf, a in [2, 3])", "3/2");
    assert_holds("claim sum(1/(a*b)^2 for a in 1..3, b in 1..inf) / pi^2 * 216 ~ 49.0000000000");
}

TEST(products_and_limits) {
    assert_holds("claim product(1 - 1/n^2 for n in 2..inf) ~ 0.500000000000");
    assert_gives("show product(n - 7 for n in 1..inf)", "0");
    assert_gives("show limit(min(n, 10^9) + n / 2^n for n in 0..inf)", "1000000000");
    assert_refused("show limit(n for n in 1..5)", XO_INVALID, "inf");
}

TEST(products_without_a_closed_form_are_judged_by_their_factors) {
    assert_gives("show product(1/2 + 1/2^n + 1/n for n in 1..inf)", "0");
    assert_gives("show product(1 - 1/sqrt(n) for n in 2..inf)", "0");
    assert_refused("show product(2 + 1/2^n for n in 1..inf)", XO_INVALID, "tend to 1");
    assert_refused("show product(1 + factorial(n) for n in 1..inf)", XO_INVALID, "tend to 1");
    /* The factor at n = 20 is 0. */
    assert_gives("show product(2 - 2^21/2^n for n in 1..inf)", "0");
    assert_holds("claim abs(product(1 + 1/n^2 for n in 1..2^1001) - sinh(pi) / pi) < 1e-60");
}

/* The first is Ramanujan's sum, and the others telescope. */
TEST(a_divisor_may_be_unlike_terms_of_which_one_outgrows_the_rest) {
    assert_holds("claim abs(sum(n^5 / (exp(2*pi*n) - 1) for n in 1..inf) - 1/504) < 1e-60");
    assert_holds("t(n) = 2^n / ((2^n + 1) * (2^(n + 1) + 1))\n"
                 "claim abs(sum(t(n) for n in 0..inf) - 1/2) < 1e-60\n"
                 "claim abs(sum(t(n) for n in 0..10^20) - 1/2) < 1e-60");
    assert_holds("claim abs(product((2^n + 2) / (2^n + 1) for n in 1..inf) - 2) < 1e-60");
    assert_gives("show limit((2^n + 1) / (3 * 2^n + n) for n in 0..inf)", "1/3");
    assert_refused("show sum(1/(2^n - 2^300) for n in 1..inf)", XO_INVALID, "n = 300");
    assert_refused("show sum(2^n/(2^n + 1) for n in 1..inf)", XO_INVALID, "diverges");
    assert_refused("show sum(4^n/(2^n + 1) - 2^n for n in 1..inf)", XO_INVALID, "diverges");
    assert_gives("show limit(4^n/(2^n + 1) - 2^n for n in 1..inf)", "-1");
}

/* t(n) is about -4^-n, and at first all of it is in the envelope. */
TEST(what_a_divisor_leaves_out_is_counted) {
    assert_holds("t(n) = 1/(2^n + 1) - 2^-n\n"
                 "claim sum(t(n) for n in 200..inf) * 4^200 ~ -1.33333333333");
    assert_holds("t(n) = 1 + 1/(2^n + 1) - 2^-n\n"
                 "claim (product(t(n) for n in 200..inf) - 1) * 4^200 ~ -1.33333333333");
}

TEST(a_limit_may_have_the_index_in_a_base_and_its_exponent) {
    assert_holds("claim abs(limit((1 + 1/n)^n for n in 1..inf) - exp(1)) < 1e-60");
    assert_holds("claim abs(limit((1 - pi/n)^(2*n + 3) for n in 1..inf) - exp(-2*pi)) < 1e-60");
    assert_holds("chance(n) = binomial(n, 2) * (3/n)^2 * (1 - 3/n)^(n - 2)\n"
                 "claim abs(limit(chance(n) for n in 4..inf) - poisson_pmf(2, 3)) < 1e-60");
    assert_gives("show limit((1 + 1/n^2)^n for n in 1..inf)", "1");
    assert_holds("claim abs(limit(n * ((1 + 1/n)^n - exp(1)) for n in 1..inf) + exp(1)/2) < 1e-60");
    assert_refused("show limit((1 + 1/n)^(n^2) for n in 1..inf)", XO_INVALID, "without bound");
    assert_gives("show limit((2 + 1/n)^(1/n) for n in 1..inf)", "1");
}

TEST(long_finite_sums_agree_with_the_loop) {
    static const char *const TERMS[] = {"k^3 - k",     "abs(k - 2200)",        "1/(k*(k + 2))",
                                        "(-1)^k * k",  "1/(2*k - 4801)",       "mod(k, 7)",
                                        "1/(k^2 + 1)", "min(k^2, 5000000) / 3"};
    for (int i = 0; i < rounds(16); i++) {
        const char *term = TERMS[(size_t)i % XO_COUNT(TERMS)];
        const slong first = random_between(1, 50);
        const slong last = random_between(2100, 5000);
        xo_text sheet = {0};
        xo_text_format(&sheet, "claim sum(%s for k in %ld..%ld) == sum([%s for k in %ld..%ld])",
                       term, first, last, term, first, last);
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
    assert_holds("n = 10^30\nclaim sum(k^2 for k in 1..n) == n * (n + 1) * (2*n + 1) / 6");
    assert_holds("claim sum(1/k for k in 1..10^12) - log(10^12) ~ 0.57721566490");
}

TEST(a_pole_is_an_error_however_far_out_and_even_if_it_cancels) {
    assert_refused("show sum(1/(n - 10^9)^2 for n in 1..inf)", XO_INVALID, "n = 1000000000");
    assert_refused("show sum((n - 5)/(n - 5)/2^n for n in 1..inf)", XO_INVALID, "by zero");
    assert_refused("show limit(0/(n^2 - 10^12) for n in 1..inf)", XO_INVALID, "n = 1000000");
    assert_refused("show sum(1/factorial(9 - n) for n in 0..inf)", XO_INVALID, "n = 10");
    assert_refused("show sum(1/factorial(n/2) for n in 0..inf)", XO_INVALID, "whole");
    assert_refused("show sum((n > 1) / 2^n for n in 2..inf)", XO_INVALID, "expected a number");
}
