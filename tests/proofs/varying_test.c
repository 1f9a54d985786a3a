/* Certificates of rounded inputs, derivatives, formulas and games of all sizes. */
#include "tests/support/certificate.h"

#include <stdlib.h>

#define RUSH "state rush { r -> rush, hits += 1; else -> stop }\n"

TEST(ranges_through_each_engine_are_verified) {
    static const char *const SHEETS[] = {
        "x = between(0, 1)\nshow range(x^2 * (1 - x) * exp(-x) + log(1 + x, 2) / 9 - abs(x - 1/3) "
        "/ 7)",
        "x = between(0.1, 0.9)\nshow range(binom_pmf(4, 10, x)), range(poisson_sf(2, x) + "
        "nbinom_cdf(2, 3, x)), range(geom_sf(3, x) * binomial(x, 2))",
        "r = rounded(0.8)\n" RUSH "show range(variance(rush, hits) - mean(rush, hits))",
        "p = rounded(0.4)\nstate s(n) { if n == 0 or n == 5 { stop }; p -> s(n + 1); else -> s(n - "
        "1) }\n"
        "show range(reach(s(2), s(5))), range(mean(s(2), steps, given = s(5)))",
        "p = rounded(0.4)\nstate a { p -> b, w += 1; else -> a }\nstate b { 1/2 -> a; else -> b "
        "}\nshow range(rate(a, w))",
        "show range(icm([rounded(50.0), rounded(30), 20], [50, 30, 20])[0]), "
        "range(icm_places([rounded(5.0), 3, 2])[0][1])",
    };
    for (size_t i = 0; i < XO_COUNT(SHEETS); i++) {
        assert_certified(SHEETS[i], "extreme");
    }
}

static const char PARABOLA[] = "exactodds-certificate 2\n"
                               "1 allowed 0 \"x\" 0 1 1/2 ~ 48\n"
                               "2 sub 1 $1 ~ 48\n"
                               "3 mul $1 $2 ~ 48\n"
                               "4 extreme greatest 1/4 $3 $1 1/2 = 1/4\n"
                               "end 4\n";

TEST(a_false_extreme_is_refused) {
    assert_valid(PARABOLA);
    assert_tampered(PARABOLA, "1/4 $3 $1 1/2 = 1/4", "2/9 $3 $1 1/3 = 2/9", 1, "pass the bound");
    assert_tampered(PARABOLA, "greatest", "least", 1, "pass the bound");
    assert_tampered(PARABOLA, "$1 1/2 = 1/4", "$1 2 = 1/4", 1, "outside the box");
    assert_tampered(PARABOLA, "0 1 1/2 ~", "0 1 3/2 ~", 1, "outside its range");
    assert_tampered(PARABOLA, "$3 $1 1/2 =", "$3 $1 1/2 $1 1/2 =", 1, "twice");
    assert_tampered(PARABOLA, "1/4 $3", "1/4 _", 3, "could not state");
}

TEST(a_verdict_holds_its_inputs_or_its_bound) {
    char *certificate = CERTIFY_SHEET(
        "x = rounded(2.5)\nclaim x^2 ~ 6.49\nclaim x^2 ~ 6.6\nclaim x > 2.54\nclaim x > 2.6");
    assert_valid(certificate);
    assert_has(verify(certificate).out, "2 consistent, 2 wrong");
    assert_tampered(certificate, "\"6.49\" consistent", "\"6.49\" holds", 1, "verdict");
    assert_tampered(certificate, "plain 33/5 1/10", "plain 13/2 1/10", 1, "");
    free(certificate);
}

TEST(a_derivative_is_found_again) {
    char *certificate = CERTIFY_SHEET("r = 80%\n" RUSH "show derivative(mean(rush, hits), r)");
    assert_valid(certificate);
    assert_tampered(certificate, "= 25\n", "= 24\n", 1, "slope");
    free(certificate);
    assert_certified("r = 80%\nshow derivative(exp(r^2) * binom_sf(3, 9, r), r)", "slope");
}

TEST(formulas_are_verified) {
    static const char *const QUESTIONS[] = {"variance(rush, hits)",
                                            "derivative(variance(rush, hits), r)",
                                            "reach(g(3), g(6))",
                                            "mean(g(3), steps, given = g(6))",
                                            "sum(k^2 * r^k for k in 1..inf)",
                                            "icm([r, 1, 2], [5, 3])",
                                            "solve(x * r == 1 - x for x in 0..1)",
                                            "sum(binom_pmf(k, 4, r) for k in 0..4)"};
    for (size_t i = 0; i < XO_COUNT(QUESTIONS); i++) {
        xo_text sheet = {0};
        xo_text_format(
            &sheet,
            "unknown r\nassume 0 < r < 1\n" RUSH
            "state g(i) { if i == 0 or i == 6 { stop }; r -> g(i + 1); else -> g(i - 1) }\nshow %s",
            QUESTIONS[i]);
        assert_certified(sheet.bytes, "identity");
        xo_text_clear(&sheet);
    }
    char *certificate = CERTIFY_SHEET("unknown x\nshow abs(x)");
    assert_has(verify(certificate).out, "not proved");
    free(certificate);
}

/* f(k) = k / r is the mean time to count down from k. */
static const char COUNTDOWN[] =
    "exactodds-certificate 2\n"
    "1 identity\n unknown \"r\" 0\n variable \"k\" 0\n defined \"f\" 1\n"
    " define @2 @1 / @1 @0\n"
    " solves if == @1 0 0 + + 1 * @0 @2 - @1 1 * - 1 @0 @2 @1\n"
    " for @1 0 inf\n rank @1\n"
    " assume > @0 0\n assume < @0 1\n lemma > * @0 @0 0\n"
    " left @2 3\n right / 3 @0\n"
    "end 1\n";

TEST(each_condition_of_a_game_is_needed) {
    assert_valid(COUNTDOWN);
    assert_tampered(COUNTDOWN, "+ + 1 *", "+ + 2 *", 3, "not shown to be equal");
    assert_tampered(COUNTDOWN, "rank @1", "rank - 0 @1", 3, "not shown to be equal");
    assert_tampered(COUNTDOWN, "rank @1", "rank * 2 @1", 3, "sum of parameters");
    assert_tampered(COUNTDOWN, " assume < @0 1\n", "", 3, "not shown to be equal");
    assert_tampered(COUNTDOWN, "for @1 0 inf", "for @1 1 inf", 3, "one of its game's");
    assert_tampered(COUNTDOWN, "left @2 3\n right / 3", "left @2 -3\n right / -3", 3,
                    "one of its game's");
    assert_tampered(COUNTDOWN, "left @2 3\n right / 3", "left @2 1/2\n right / 1/2", 3, "whole");
    assert_tampered(COUNTDOWN, "lemma >", "lemma <", 3, "lemma");
    assert_tampered(COUNTDOWN, "right / 3", "right / 4", 1, "refutes");
    /* Each of these equations is solved by f, and by others too. */
    const char *equation = "+ + 1 * @0 @2 - @1 1 * - 1 @0 @2 @1";
    assert_tampered(COUNTDOWN, equation, "* 1 @2 @1", 3, "not shown to be equal");
    assert_tampered(COUNTDOWN, equation, "@2 @1", 3, "not linear");
    assert_tampered(COUNTDOWN, equation, "+ * 1/2 @2 - @1 1 * 1/2 @2 + @1 1", 3,
                    "not shown to be equal");
    assert_tampered(COUNTDOWN, equation, "+ * 0 @2 - @1 1 * 1 @2 @1", 3, "not shown to be equal");
    assert_tampered(COUNTDOWN, equation, "+ + / 1 @0 * 2 @2 - @1 1 * -1 @2 - @1 1", 3,
                    "not shown to be equal");
    assert_tampered(COUNTDOWN, equation, "+ + - / 2 @0 / @1 @0 * 1 @2 - @1 1 * 1 @2 - @1 1", 3,
                    "not shown to be equal");
}

TEST(proofs_for_all_sizes_are_verified) {
    assert_certified("unknown p(i)\nassume 0 < p(i) <= 1\n"
                     "state s(m, top) { if m == top { stop }; p(m) -> s(m + 1, top); else -> "
                     "s(max(0, m - 1), top) }\n"
                     "prove mean(s(n, n + 1), steps) == sum(1 / p(i) * product((1 - p(j)) / p(j) "
                     "for j in i + 1..n) for i in 0..n) for n in 0..inf",
                     "identity");
    assert_certified(
        "state s(m, top) { if m == top { stop }; 1/2 -> s(m + 1, top); else -> s(0, top) }\n"
        "prove mean(s(0, n), steps) == 2^(n + 1) - 1 for n in 0..inf",
        "counterexample");
}
