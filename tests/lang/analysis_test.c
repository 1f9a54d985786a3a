/* Series, limits and integrals with no closed form in the solver, against those of the textbooks.
 */
#include "tests/support/program.h"
#include "tests/support/sheet.h"

#define FIBONACCI "f(n) = if n < 2 then n else f(n - 1) + f(n - 2)\nphi = (1 + sqrt(5)) / 2\n"

static void assert_agree(const char *prelude, const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "%seuler = -digamma(1)\nclaim abs(%s - (%s)) < 1e-25", prelude,
                       cases[i][0], cases[i][1]);
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
}

TEST(series_with_logarithms_sines_and_special_functions) {
    static const char *const CASES[][2] = {
        {"sum((-1)^n * log(n) / n for n in 1..inf)", "euler * log(2) - log(2)^2 / 2"},
        {"sum(1/n - log(1 + 1/n) for n in 1..inf)", "euler"},
        {"sum(sin(n)^2 / n^2 for n in 1..inf)", "(pi - 1) / 2"},
        {"sum(cos(2 * n) / n for n in 1..inf)", "-log(2 * sin(1))"},
        {"sum(atan(2 / n^2) for n in 1..inf)", "3 * pi / 4"},
        {"sum(harmonic(n) / n^3 for n in 1..inf)", "pi^4 / 72"},
        {"sum(zeta(n) - 1 for n in 2..inf)", "1"},
        {"sum(n^(n - 1) * exp(-n) / factorial(n) for n in 1..inf)", "1"},
        {"sum(gamma(n + 1/2) / (n * gamma(n + 1)) for n in 1..inf)", "sqrt(pi) * log(4)"},
        {"sum(poisson_sf(n, 7/2) for n in 0..inf)", "7/2"},
        {"sum(binom_cdf(2, n, 1/5) for n in 0..inf)", "15"},
        {"sum(mod(n, 2) / n^2 for n in 1..inf)", "pi^2 / 8"},
        {"sum(1 / (n^2 + 1) for n in -inf..inf)", "pi / tanh(pi)"},
        {"sum(exp(-pi * n^2) for n in -inf..inf)", "pi^(1/4) / gamma(3/4)"},
        {"sum(1 / n^n for n in 1..inf)", "integral(t^-t for t in 0..1)"},
        {"sum(log(k) for k in 1..10^9)", "loggamma(10^9 + 1)"},
        {"product(cos(1 / 2^n) for n in 1..inf)", "sin(1)"},
        {"product((1 + 1/n) * exp(-1/n) for n in 1..inf)", "exp(-euler)"},
        {"product(1 - 1 / k^3 for k in -inf..-2)", "cosh(pi * sqrt(3) / 2) / (2 * pi)"},
    };
    assert_agree("", CASES, XO_COUNT(CASES));
}

TEST(inner_sums_and_limits) {
    static const char *const CASES[][2] = {
        {"sum(1 / (a + b)^3 for a in 1..inf, b in 1..inf)", "zeta(2) - zeta(3)"},
        {"sum(1 / (a^2 * b) for a in 1..inf, b in 1..a)", "2 * zeta(3)"},
        {"sum(integral(exp(-t) for t in 0..1) * log(1 + 1/n^2) for n in 1..inf)",
         "(1 - exp(-1)) * log(sinh(pi) / pi)"},
        {"limit(sum(1/k for k in 1..n) - log(n) for n in 1..inf)", "euler"},
        {"limit(sum(1/k for k in n..2 * n) for n in 1..inf)", "log(2)"},
        {"limit(sum(log(k) / k for k in 1..n) / log(n)^2 for n in 2..inf)", "1/2"},
        {"limit(factorial(n) * exp(n) / n^(n + 1/2) for n in 1..inf)", "sqrt(2 * pi)"},
        {"limit(n * ((1 + 1/n)^n - exp(1)) for n in 1..inf)", "-exp(1) / 2"},
        {"limit(1 + sin(n^2) / n for n in 1..inf)", "1"},
    };
    assert_agree("", CASES, XO_COUNT(CASES));
}

/* Each limit is that of a Riemann sum, or of the ends of an alternating one. */
TEST(inner_sums_with_closed_forms) {
    static const char *const CASES[][2] = {
        {"limit((sum(k^2 * log(n) for k in 1..n) / log(n) - n^3 / 3) / n^2 for n in 2..inf)",
         "1/2"},
        {"limit(sum((k + n * exp(1/n))^3 for k in 1..n) / n^4 for n in 1..inf)", "15/4"},
        {"limit(n * sum((-1)^k / (k + n) for k in 1..2 * n) for n in 1..inf)", "-1/3"},
        {"limit(n^2 * sum((-1)^k / (3 * n - k)^2 for k in 1..2 * n) for n in 1..inf)", "4/9"},
        {"limit(sum(exp(k - n) * exp(k/2 - n/2) for k in 1..n) * n * sin(1/n) for n in 1..inf)",
         "1 / (1 - exp(-3/2))"},
        {"limit(sum((-1)^k * exp(-k) for k in 0..n) * cos(1/n) for n in 1..inf)",
         "1 / (1 + exp(-1))"},
        {"limit(sum(log(k^2 * n / (k + 1)) for k in 1..n) / n - 2 * log(n) for n in 1..inf)", "-1"},
        {"limit(sum(sqrt(k + n)^-3 for k in 1..n) * sqrt(n) for n in 1..inf)", "2 - sqrt(2)"},
    };
    assert_agree("", CASES, XO_COUNT(CASES));
}

/* Each falls like 2^-n or faster. */
TEST(terms_of_every_kind_sum_as_their_first_values_do) {
    static const char *const TERMS[] = {
        "sum(sin(k^2) for k in 1..n) / 3^n",
        "product(1 + sin(k^2) / 2 for k in 1..n) / 4^n",
        "log(n) * binomial(n, 3) / 3^n",
        "log(n) * binomial(5 - n, n) / 20^n",
        "floor(3 + 1 / log(n + 1)) / 2^n",
        "round(log(n + 1)) / 2^n",
        "((-1)^n)^3 * log(n) / 3^n",
        "1 / (2^n + 1) + 1 / (3^n + 1)",
        "(1/2 + 1 / (2 * n))^3000 / 2^n",
        "geom_sf(n, 1/2) * log(n) + binom_pmf(2, n, 2/3) * log(n)",
        "a(n) / 5^n",
    };
    for (size_t i = 0; i < XO_COUNT(TERMS); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet,
                       "a(n) = if n < 2 then 1 else a(n - 1) / 2 + a(n - 2) * 3 + n + 2^n\n"
                       "claim abs(sum(%s for n in 1..inf) - sum(%s for n in 1..100)) < 1e-25",
                       TERMS[i], TERMS[i]);
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
}

TEST(limits_of_binomials_steps_and_special_functions) {
    static const char *const CASES[][2] = {
        {"limit(binomial(2 * n, n) * sqrt(n) / 4^n * cos(1/n) for n in 1..inf)", "1 / sqrt(pi)"},
        {"limit(binomial(1/2, n) * (-1)^n * n^(3/2) * cos(1/n) for n in 1..inf)",
         "-1 / (2 * sqrt(pi))"},
        {"limit(binomial(-pi, n) * (-1)^n * n^(1 - pi) for n in 1..inf)", "1 / gamma(pi)"},
        {"limit(binomial(-3, n) * (-1)^n * sin(1/n)^2 for n in 1..inf)", "1/2"},
        {"limit(sqrt(n^(3/2) * 4^n) / 2^n / n^(3/4) for n in 2..inf)", "1"},
        {"limit(min(n * sin(1/n), 1/2) + max(log(n), 3) / log(n) for n in 2..inf)", "3/2"},
        {"limit(floor(3 - 1 / log(n + 1)) for n in 1..inf)", "2"},
        {"limit(floor(3 + sin(1/n)) for n in 1..inf)", "3"},
        {"limit(n * (tanh(1 + 1/n) - tanh(1)) for n in 1..inf)", "1 / cosh(1)^2"},
        {"limit(n * (zeta(3 + 1/n) - zeta(3)) for n in 1..inf)",
         "-sum(log(n) / n^3 for n in 1..inf)"},
    };
    assert_agree("", CASES, XO_COUNT(CASES));
}

TEST(integrals_over_each_kind_of_range) {
    static const char *const CASES[][2] = {
        {"integral(sin(t) for t in pi..0)", "-2"},
        {"integral(abs(sin(t)) for t in 0..2 * pi)", "4"},
        {"integral(1 / sqrt(1 - t^2) for t in -1..1)", "pi"},
        {"integral(log(t) * log(1 - t) for t in 0..1)", "2 - pi^2 / 6"},
        {"integral(1 / sqrt(abs(t - 1)) for t in 0..5)", "6"},
        {"integral(log(t) * exp(-t) for t in 0..inf)", "-euler"},
        {"integral(cos(t) / (1 + t^2) for t in -inf..inf)", "pi / exp(1)"},
        {"integral(sin(t^2) for t in 0..inf)", "sqrt(pi / 8)"},
        {"integral(1 / (t * log(t)^2) for t in 2..inf)", "1 / log(2)"},
        {"integral(t_pdf(t, 5/2) for t in -inf..1)", "t_cdf(1, 5/2)"},
        {"integral(beta_cdf(t, 5/2, 3/2) for t in 0..1)", "3/8"},
        {"integral(1 / sqrt(abs(t^2 - 2)) for t in 0..2)", "pi / 2 + log(1 + sqrt(2))"},
        {"integral(floor(t) for t in 0..300)", "299 * 300 / 2"},
        {"integral(round(t) * exp(-t) for t in 0..2)", "exp(-1/2) + exp(-3/2) - 2 * exp(-2)"},
    };
    assert_agree("", CASES, XO_COUNT(CASES));
    assert_gives("show integral(t^3 * (1 - t)^7 for t in 0..1), integral(t^3 for t in -1..1),\n"
                 " integral(t for t in 2..1/2)",
                 "1/1320; 0; -15/8");
}

TEST(sequences_given_by_recurrences) {
    static const char *const CASES[][2] = {
        {"limit(f(n + 1) / f(n) for n in 1..inf)", "phi"},
        {"sum(atan(1 / f(2 * n + 1)) for n in 1..inf)", "pi / 4"},
        {"sum(f(n) / factorial(n) for n in 0..inf)", "(exp(phi) - exp(1 - phi)) / sqrt(5)"},
        {"limit(d(n) / factorial(n) for n in 0..inf)", "exp(-1)"},
        {"limit(u(n) for n in 0..inf)", "2/7"},
    };
    assert_agree(
        FIBONACCI
        "d(n) = if n == 0 then 1 else n * d(n - 1) + (-1)^n\n"
        "u(n) = if n < 0 then 0 else if n == 0 then 1 else sum(u(n - k) for k in 1..6) / 6\n",
        CASES, XO_COUNT(CASES));
}

/* No root is above 7 in size, so 200 terms leave less than 10^-25. */
TEST(a_random_recurrence_sums_as_its_first_terms_do) {
    for (int round = 0; round < rounds(25); round++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "a(n) = if n < 3 then n^2 + %ld else %ld * n * (-2)^n",
                       random_between(-3, 3), random_between(0, 1));
        for (slong back = random_between(1, 3); back > 0; back--) {
            xo_text_format(&sheet, " + %ld * a(n - %ld)", random_between(-3, 3), back);
        }
        xo_text_add(&sheet, "\nclaim abs(sum(a(n) / 20^n for n in 0..inf)"
                            " - sum(a(n) / 20^n for n in 0..200)) < 1e-25");
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
}

TEST(divergence_is_proved) {
    static const char *const CASES[][2] = {
        {"show sum(1 / (n * log(n)) for n in 2..inf)", "rises"},
        {"show sum(sin(n)^2 / n for n in 1..inf)", "rises"},
        {"show sum((-1)^n / (sqrt(n) + (-1)^n) for n in 2..inf)", "falls"},
        {"show sum(sin(n) for n in 1..inf)", "swings"},
        {"show product(1 + sin(1/n) for n in 1..inf)", "rises"},
        {"show limit(cos(n) for n in 1..inf)", "swings"},
        {"show limit(log(log(n)) for n in 2..inf)", "rises"},
        {"show integral(1/t for t in -1..1)", "diverges at 0"},
        {"show integral(tan(t) for t in 0..2)", "diverges at about 1.57"},
        {"show integral(cos(t) for t in 0..inf)", "swings"},
        {FIBONACCI "show sum(f(n) / 1.6^n for n in 0..inf)", "rises"},
        {"show sum(log(n) / (n - 5000)^2 for n in 1..inf)", "division by zero"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        assert_refused(CASES[i][0], XO_INVALID, CASES[i][1]);
    }
}

/* The sums of the exponents up to n are about n/2 (-1)^n less c n, or they are -n and a bounded
 * rest. */
TEST(swinging_factors_give_zero_only_if_every_partial_product_falls) {
    assert_refused("show product(2^(n * (1 - 2 * mod(n, 2))) for n in 0..inf)", XO_INVALID,
                   "swings");
    assert_refused("show product(2^((-1)^n * n - 1/4) for n in 0..inf)", XO_INVALID, "swings");
    assert_gives("show product(2^((-1)^n * n - 2) for n in 0..inf)", "0");
    assert_gives("show product(exp(2 * sin(n) - 1) for n in 1..inf)", "0");
    assert_refused("show integral(2 * sin(t) - 1 for t in 0..inf)", XO_INVALID, "falls");
}

TEST(ranges_of_integrals_may_be_very_long_or_short) {
    static const char *const CASES[][2] = {
        {"integral(1 / sqrt(t) for t in 1..10^20) / 10^10", "2 - 2 / 10^10"},
        {"integral(1 / t for t in 10^-30..1)", "30 * log(10)"},
        {"integral(1 / sqrt(t - 1) for t in 1..1 + 10^-100) * 10^50", "2"},
    };
    assert_agree("", CASES, XO_COUNT(CASES));
}

/* Written out, each of these would overflow the length of an integer in FLINT. */
TEST(huge_exponents_are_never_written_out) {
    assert_refused("show integral(1 / sqrt(t) for t in 0..2^-2^40)", XO_LIMIT, "an end");
    assert_refused("show integral(1 / t^2 for t in 2^2^40..inf)", XO_LIMIT, "an end");
    assert_refused("show chi2_quantile(95%, 2^-2^40)", XO_LIMIT, "a shape");
    assert_gives("show limit(1 + exp(-2^2^40 * (n^2 + n * sin(n^2))) / n for n in 1..inf)", "1");
    assert_refused("show limit(exp(-2^-2^40 * (n^2 + n * sin(n^2))) for n in 1..inf)", XO_UNDECIDED,
                   "sin(n^2)");
    assert_refused("show f_quantile(95%, 10^-30, 9)", XO_LIMIT, "this quantile");
    assert_has(RUN_SHEET("show quantile(x * pi * 2^-2^40 for x in die(3), 1/2)").err, "memory");
}

TEST(what_is_undecided_names_its_cause) {
    static const char *const CASES[][2] = {
        {"show product(exp(n * sin(n) - 5) for n in 1..inf)", "may or may not fall"},
        {"show limit(sin(n - sqrt(n))^30 for n in 1..inf)",
         "the part sin(n - n^(0.5)) is the cause"},
        {"show sum(tan(n^(3/2)) / n^2 for n in 1..inf)", "n^(1.5)"},
        {"show sum(1 / (a^2 + b^2)^2 for a in 1..inf, b in 1..inf)", "an inner sum is the cause"},
        {"a(n) = if n < 2 then 1 else a(n - 1)^2 / 9\nshow sum(a(n) / 5^n for n in 0..inf)",
         "not by a linear recurrence"},
        {"a(n) = if n < 2 then 1 else a(floor(n / 2)) + 1\nshow sum(a(n) / 5^n for n in 0..inf)",
         "not by a linear recurrence"},
        {"a(n) = if n < 2 then 1 else a(n - 1) + a(n - 2) / n\nshow sum(a(n) / 5^n for n in "
         "0..inf)",
         "not by a linear recurrence"},
        {"show sum([1, 2][mod(n, 2)] / 2^n for n in 0..inf)", "an index is the cause"},
        {"show integral(integral(x^y for y in 0..1) for x in 0..1)", "an inner integral"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        assert_refused(CASES[i][0], XO_UNDECIDED, CASES[i][1]);
    }
    assert_refused("show integral(t for t in 0..1 step 2)", XO_INVALID, "no step");
    assert_refused("show integral(exp(t) for t in 0..-inf)", XO_INVALID, "exchange the ends");
    assert_refused("show integral(sqrt(t) for t in -1..1)", XO_INVALID, "negative");
    assert_refused("show sum(2^n for n in -inf..0 step 2)", XO_INVALID, "no first value");
}

TEST(a_term_that_is_only_bounded_gives_a_bracket) {
    assert_holds("claim abs(sum(sin(n^2) / n^2 for n in 1..inf)"
                 " - sum(sin(n^2) / n^2 for n in 1..1000)) < 1/1000");
}

TEST(algebraic_and_elementary_numbers_are_equal_or_not) {
    assert_holds("claim sqrt(2)^2 == 2\nclaim floor(exp(log(3))) == 3\n"
                 "claim sqrt(5 + 2 * sqrt(6)) == sqrt(2) + sqrt(3)\n"
                 "claim 4 * atan(1/5) - atan(1/239) == pi / 4\n"
                 "claim log(6) == log(2) + log(3)\nclaim sin(1)^2 + cos(1)^2 == 1\n"
                 "claim zeta(4) == pi^4 / 90\nclaim sqrt(2)^2 + 10^-500 != 2\n"
                 "claim exp(pi * sqrt(163)) != 640320^3 + 744\n"
                 "claim sinh(log(2)) == 3/4 and cosh(log(2)) == 5/4 and tanh(log(2)) == 3/5\n"
                 "claim digamma(4) - digamma(1) == 11/6 and log(sqrt(8), sqrt(2)) == 3\n"
                 "claim min(sqrt(2), sqrt(3))^2 == 2 and max(sqrt(2), sqrt(3))^2 == 3\n"
                 "claim floor(sqrt(10^200 - 1)) == 10^100 - 1");
    assert_gives("claim " HIDDEN_ZERO " == 0", "undecided");
    assert_gives("claim sum(log(k) for k in 1..60) == log(factorial(60))", "undecided"); /* parts */
    assert_gives("z = " HIDDEN_ZERO "\nclaim z == 0\nclaim z == 0", "undecided; undecided");
}
