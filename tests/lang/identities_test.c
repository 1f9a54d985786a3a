/* Binomial identities, endless sums with unknowns and inequalities, and their false neighbours. */
#include "tests/support/sheet.h"

#define PRELUDE "unknown x, y, q, a(i), b(i)\nassume -1 < q < 1\nC(n, k) = binomial(n, k)\nprove "

static const char *const IDENTITIES[] = {
    "sum(C(x, k) * C(y, n - k) for k in 0..n) == C(x + y, n) for n in 0..inf",
    "sum(C(n, k)^2 for k in 0..n) == C(2*n, n) for n in 0..inf",
    "sum((-1)^k * C(2*n, k)^3 for k in 0..2*n) == (-1)^n * C(3*n, n) * C(2*n, n) for n in 0..inf",
    "sum(C(n, 2*k) for k in 0..n) == 2^(n - 1) for n in 1..inf",
    "sum(C(2*k, k) * C(2*n - 2*k, n - k) for k in 0..n) == 4^n for n in 0..inf",
    "sum(C(n, k) / (k + 1) for k in 0..n) == (2^(n + 1) - 1) / (n + 1) for n in 0..inf",
    "sum((-1)^(k + 1) * C(n, k) / k for k in 1..n) == sum(1/k for k in 1..n) for n in 1..inf",
    "sum(C(2*n + 1, k) for k in 0..n) == 4^n for n in 0..inf",
    "sum(a(k) * b(n - k) for k in 0..n) == sum(a(n - k) * b(k) for k in 0..n) for n in 0..inf",
    "sum(k^2 * x^k / factorial(k) for k in 0..inf) == (x + x^2) * exp(x)",
    "sum(C(k + n, k) * q^k for k in 1..inf) == 1 / (1 - q)^(n + 1) - 1 for n in 0..inf",
};

static void check(const char *statement, const char *verdict) {
    xo_text sheet = {0};
    xo_text_format(&sheet, PRELUDE "%s", statement);
    assert_gives(sheet.bytes, verdict);
    xo_text_clear(&sheet);
}

TEST(identities_are_proved) {
    for (size_t i = 0; i < XO_COUNT(IDENTITIES); i++) {
        check(IDENTITIES[i], "proved");
    }
}

TEST(inequalities_are_proved_or_refuted) {
    static const char *const CASES[][2] = {
        {"factorial(n) > 2^n for n in 4..inf", "proved"},
        {"factorial(n) > 2^n for n in 3..inf", "refuted"},
        {"2^n > n^3 for n in 10..inf", "proved"},
        {"2^n > n^3 for n in 1..inf", "refuted"},
        {"sum(1/k^2 for k in 1..n) <= 2 - 1/n for n in 1..inf", "proved"},
        {"sum(1/k^2 for k in 1..n) < 2 - 1/n for n in 1..inf", "refuted"},
        {"(1 + q)^n >= 1 + n * q for n in 0..inf", "proved"},
        {"(1 + x)^n >= 1 + n * x for n in 0..inf", "refuted"},
        {"C(2*n, n) >= 4^n / (2*n + 1) for n in 0..inf", "proved"},
        {"x^2 + y^2 >= 2 * x * y", "proved"},
        {"x^2 + y^2 > 2 * x * y", "refuted"},
        {"exp(x) >= 1 + x", "proved"},
        {"3^n - 2^n != 0 for n in 1..inf", "proved"},
        {"1001^n < 1000^(n + 1) for n in 0..inf", "undecided"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        check(CASES[i][0], CASES[i][1]);
    }
}

/* No counterexample is found if the change shows only far out, so the prover itself must balk. */
TEST(an_identity_that_fails_only_far_out_is_never_proved) {
    for (size_t i = 0; i < XO_COUNT(IDENTITIES) - 2; i += 2) {
        const char *ranges = strrchr(IDENTITIES[i], 'f') - strlen("for n in 0..in");
        xo_text statement = {0};
        xo_text_format(&statement, "%.*s + C(n, 7 * 9 * 11 * 13) %s", (int)(ranges - IDENTITIES[i]),
                       IDENTITIES[i], ranges);
        xo_text sheet = {0};
        xo_text_format(&sheet, PRELUDE "%s", statement.bytes);
        xo_report report = {0};
        assert_ok(run_sheet(&report, sheet.bytes, NULL));
        ck_assert_msg(report.theorems.items[0].proof.verdict != XO_PROVED, "%s", statement.bytes);
        xo_report_clear(&report);
        xo_text_clear(&statement);
        xo_text_clear(&sheet);
    }
}

/* A mutant may still be true. One that is proved must then hold at numbers too. */
TEST(a_mutated_identity_is_proved_only_if_it_is_true) {
    int refuted = 0;
    for (int round = 0; round < rounds(40); round++) {
        const char *identity = IDENTITIES[random_between(0, 7)];
        const char *ranges = strrchr(identity, 'f') - strlen("for n in 0..in");
        const char *at = identity;
        while (!(*at >= '0' && *at <= '9') &&
               !(strchr("nk", *at) && strchr("(* ", at[-1]) && at[-2] != 'r')) {
            at = identity + random_between(4, ranges - identity - 1);
        }
        xo_text sides = {0};
        xo_text_format(&sides, "%.*s(%c + 1)%.*s", (int)(at - identity), identity, *at,
                       (int)(ranges - at - 1), at + 1);
        xo_text sheet = {0};
        xo_text_format(&sheet, PRELUDE "%s%s", sides.bytes, ranges);
        xo_report report = {0};
        assert_ok(run_sheet(&report, sheet.bytes, NULL));
        refuted += report.theorems.items[0].proof.verdict == XO_REFUTED;
        if (report.theorems.items[0].proof.verdict == XO_PROVED) {
            xo_text_clear(&sheet);
            xo_text_format(&sheet,
                           "x = 7/3\ny = -2/5\nC(n, k) = binomial(n, k)\n"
                           "claim all(%s for n in %c..20)",
                           sides.bytes, ranges[strlen("for n in ")]);
            assert_holds(sheet.bytes);
        }
        xo_report_clear(&report);
        xo_text_clear(&sides);
        xo_text_clear(&sheet);
    }
    ck_assert_int_gt(refuted, 0);
}
