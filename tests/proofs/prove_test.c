#define SUITE "proofs/prove"
#include "tests/support/sheet.h"

#define FIB "fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)\n"
#define RATE "unknown r\n"
#define CHANCE "unknown r\nassume 0 < r < 1\n"
#define TERMS "unknown a(i), b(i)\n"
#define ALL " for n in 0..inf"
#define POSITIVE " for n in 1..inf"

typedef struct {
    const char *setting;
    const char *left;
    const char *right;
    const char *ranges;
} identity;

static const identity textbook[] = {
    {"", "sum(binomial(n, k) for k in 0..n)", "2^n", ALL},
    {"", "sum((-1)^k * binomial(n, k) for k in 0..n)", "0", POSITIVE},
    {"", "sum(k * binomial(n, k) for k in 0..n)", "n * 2^(n - 1)", ALL},
    {"unknown x, y\n", "sum(binomial(n, k) * x^k * y^(n - k) for k in 0..n)", "(x + y)^n", ALL},
    {RATE, "sum(k * binomial(n, k) * r^k * (1 - r)^(n - k) for k in 0..n)", "n * r", ALL},
    {CHANCE, "sum((k - n * r)^2 * binomial(n, k) * r^k * (1 - r)^(n - k) for k in 0..n)",
     "n * r * (1 - r)", ALL},
    {"t(n) = if n == 0 then 1 else t(n - 1) / (1 + t(n - 1))\n", "t(n)", "1 / (n + 1)", ALL},
    {"t(n) = if n == 0 then 1 else n * t(n - 1)\n", "t(n + 1) / t(n)", "n + 1", ALL},
    {"twice(x) = 2 * x\nt(n) = twice(if n == 0 then 1 else t(n - 1))\n", "t(n)", "2^(n + 1)", ALL},

    {"", "sum(k for k in 1..n)", "n * (n + 1) / 2", ALL},
    {"", "sum(k^2 for k in 1..n)", "n * (n + 1) * (2 * n + 1) / 6", ALL},
    {"", "sum(k^3 for k in 1..n)", "sum(k for k in 1..n)^2", ALL},
    {"", "sum(k * factorial(k) for k in 0..n)", "factorial(n + 1) - 1", ALL},
    {"", "sum(1 / (k * (k + 1)) for k in 1..n)", "n / (n + 1)", ALL},
    {"", "sum(1 / (4 * k^2 - 1) for k in 1..n)", "n / (2 * n + 1)", ALL},
    {"", "sum(k / factorial(k + 1) for k in 1..n)", "1 - 1 / factorial(n + 1)", ALL},
    {"", "sum(binomial(k, m) for k in m..n)", "binomial(n + 1, m + 1)",
     " for m in 0..inf, n in m..inf"},
    {"", "sum(binomial(k, m) for k in 0..n)", "binomial(n + 1, m + 1)",
     " for m in 0..inf, n in 0..inf"},
    {"", "sum(binomial(m + k, k) for k in 0..n)", "binomial(m + n + 1, n)",
     " for m in 0..inf, n in 0..inf"},
    {"", "binomial(n + 1, k + 1)", "binomial(n, k) + binomial(n, k + 1)",
     " for n in 0..inf, k in 0..n"},
    {"", "k * binomial(n, k)", "n * binomial(n - 1, k - 1)", " for n in 1..inf, k in 1..n"},
    {"", "sum((-1)^k * k^2 for k in 1..n)", "(-1)^n * n * (n + 1) / 2", ALL},
    {"", "sum((n - k)^2 for k in 0..n)", "sum(k^2 for k in 0..n)", ALL},
    {"", "sum(2^(n - k) * k for k in 0..n)", "2^(n + 1) - n - 2", ALL},
    {"", "product(1 - 1 / k^2 for k in 2..n)", "(n + 1) / (2 * n)", POSITIVE},
    {"", "product(2 * k - 1 for k in 1..n)", "factorial(2 * n) / (2^n * factorial(n))", ALL},
    {"", "product(2^k for k in 1..n)", "2^(n * (n + 1) / 2)", ALL},
    {"", "sum(binomial(2 * k, k) / 4^k for k in 0..n)", "(2 * n + 1) * binomial(2 * n, n) / 4^n",
     ALL},
    {"", "sum(sum(i * j for j in 1..i) for i in 1..n)", "n * (n + 1) * (n + 2) * (3 * n + 1) / 24",
     ALL},
    {"", "sum(1 / k for k in n + 1..2 * n)", "sum((-1)^(k + 1) / k for k in 1..2 * n)", ALL},
    {"", "sum(1 / n for k in 1..n)", "1", POSITIVE},
    {"", "product(n - k for k in 0..40)", "0", " for n in 0..40"},
    {"h(n) = sum(1 / k for k in 1..n)\n", "sum(h(k) for k in 1..n)", "(n + 1) * h(n) - n", ALL},
    {FIB, "sum(fib(k) for k in 0..n)", "fib(n + 2) - 1", ALL},
    {FIB, "sum(fib(k)^2 for k in 0..n)", "fib(n) * fib(n + 1)", ALL},
    {FIB, "sum(fib(2 * k - 1) for k in 1..n)", "fib(2 * n)", ALL},
    {FIB, "fib(n + 1) * fib(n - 1) - fib(n)^2", "(-1)^n", POSITIVE},
    {FIB, "fib(m + n + 1)", "fib(m + 1) * fib(n + 1) + fib(m) * fib(n)",
     " for m in 0..inf, n in 0..inf"},
    {"fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)\nunknown x\nassume x^2 == x + 1\n",
     "x^(n + 1)", "fib(n + 1) * x + fib(n)", ALL},
    {"t(n) = if n == 0 then 2 else if n == 1 then 5 else 5 * t(n - 1) - 6 * t(n - 2)\n", "t(n)",
     "2^n + 3^n", ALL},
    {"t(n) = if n == 1 then 1 else 2 * t(n - 1) + 1\n", "t(n)", "2^n - 1", POSITIVE},
    {"t(n) = if n == 0 then 1 else n * t(n - 1)\n", "t(n)", "factorial(n)", ALL},
    {"t(n) = 1 + sum(t(k) for k in 0..n - 1)\n", "t(n)", "2^n", ALL},
    {"d(n) = if n == 0 then 1 else if n == 1 then 0 else (n - 1) * (d(n - 1) + d(n - 2))\n", "d(n)",
     "factorial(n) * sum((-1)^k / factorial(k) for k in 0..n)", ALL},
    {RATE, "(1 - r) * sum(r^k for k in 0..n)", "1 - r^(n + 1)", ALL},
    {"unknown r\nassume r != 1\n", "sum(r^k for k in m..n)", "(r^m - r^(n + 1)) / (1 - r)",
     " for m in 0..inf, n in m..inf"},
    {CHANCE, "sum(r^(2 * k + 1) for k in 0..n - 1)", "r * (1 - r^(2 * n)) / (1 - r^2)", ALL},
    {CHANCE, "sum(k^2 * r^k for k in 0..inf)", "r * (1 + r) / (1 - r)^3", ""},
    {CHANCE, "sum(k * r * (1 - r)^(k - 1) for k in 1..inf)", "1 / r", ""},
    {CHANCE, "sum(r^k for k in n..inf)", "r^n / (1 - r)", ALL},
    {CHANCE, "limit((1 - r^n) / (1 - r) for n in 0..inf)", "1 / (1 - r)", ""},
    {CHANCE, "sum((1 - r) * r^k / (1 - r^n) for k in 0..n - 1)", "1", POSITIVE},
    {"unknown r\nassume -1 < r < 1\n", "sum(k * r^(k - 1) for k in 1..inf)", "1 / (1 - r)^2", ""},
    {"", "sum(k / 2^k for k in 0..inf)", "2", ""},
    {"", "limit(sum(1 / 2^k for k in 0..n) for n in 0..inf)", "2", ""},
    {"unknown x, y\n", "(x - y) * sum(x^k * y^(n - k) for k in 0..n)", "x^(n + 1) - y^(n + 1)",
     ALL},
    {"unknown x, y\n", "(x + y)^2", "x^2 + 2 * x * y + y^2", ""},
    {TERMS, "sum(a(k + 1) - a(k) for k in 0..n)", "a(n + 1) - a(0)", ALL},
    {TERMS, "sum(sum(a(i) * b(j) for j in 0..n) for i in 0..n)",
     "sum(a(i) for i in 0..n) * sum(b(i) for i in 0..n)", ALL},
    {TERMS, "sum(sum(a(i) * b(j) for j in 0..i) for i in 0..n)",
     "sum(sum(a(i) * b(j) for i in j..n) for j in 0..n)", ALL},
    {TERMS, "sum(a(i) * product(1 - a(j) for j in 0..i - 1) for i in 0..n)",
     "1 - product(1 - a(j) for j in 0..n)", ALL},
};

/* The lines and the counterexample of the sheet's one proof have the words. */
static void assert_proof(const char *sheet, xo_proof_verdict verdict, const char *words) {
    xo_report report = {0};
    ck_assert_msg(run_sheet(&report, sheet, NULL), "%s: %s", sheet, ctx->failure.message);
    const xo_proof *proof = &report.theorems.items[0].proof;
    xo_text text = {0};
    for (size_t i = 0; i < proof->lines.count; i++) {
        xo_text_format(&text, "%s\n", proof->lines.items[i].text);
    }
    for (size_t i = 0; i < proof->counterexample.count; i++) {
        xo_text_format(&text, "%s = ", proof->counterexample.items[i].name);
        xo_text_add_fmpq(&text, proof->counterexample.items[i].value);
        xo_text_add(&text, "; ");
    }
    ck_assert_msg(proof->verdict == verdict, "%s\n%.2000s", sheet, xo_text_string(&text));
    assert_has(xo_text_string(&text), words);
    xo_text_clear(&text);
    xo_report_clear(&report);
}

static void assert_variant(const identity *it, const char *added, xo_proof_verdict verdict) {
    xo_text sheet = {0};
    xo_text_format(&sheet, "%sprove %s == %s%s%s", it->setting, it->left, it->right, added,
                   it->ranges);
    assert_proof(xo_text_string(&sheet), verdict, "");
    xo_text_clear(&sheet);
}

TEST(textbook_identities_are_proved) {
    for (int i = 0; i < rounds(XO_COUNT(textbook)); i++) {
        assert_variant(&textbook[(size_t)i % XO_COUNT(textbook)], "", XO_PROVED);
    }
}

TEST(near_misses_are_refuted) {
    for (int i = 0; i < rounds(XO_COUNT(textbook)); i++) {
        const identity *it = &textbook[(size_t)i % XO_COUNT(textbook)];
        /* No fraction meets x^2 == x + 1. */
        if (strstr(it->setting, "x^2") == NULL) {
            assert_variant(it, " + 1 / 1000", XO_REFUTED);
        }
    }
}

TEST(a_late_failure_is_never_proved) {
    assert_proof("prove product(n - k for k in 0..40) == 0" ALL, XO_REFUTED, "n = 41;");
    assert_proof("prove sum(1 for k in 1..n - 30) == 0" ALL, XO_REFUTED, "n = 31; left = 1;");
    assert_proof("prove sum(1 for k in n..30) == 31 - n" ALL, XO_REFUTED, "n = 32; left = 0;");
    assert_proof("prove (if n == 10^12 then 1 else 0) == 0" ALL, XO_UNPROVED, "");
}

TEST(a_divisor_leaves_an_empty_sum_only_if_it_is_not_zero) {
    assert_proof("prove (n - 20) * sum(1 / (n - 20) for k in 21..n) == n - 20 for n in 20..inf",
                 XO_PROVED, "");
    assert_proof("prove sum(1 / (10^12 - n) for k in n + 1..10^12) == 1 for n in 0..10^12",
                 XO_UNPROVED, "");
}

TEST(what_may_be_undefined_is_not_proved) {
    assert_proof("prove n / n == 1" ALL, XO_UNPROVED, "divides by zero where n = 0");
    assert_proof("prove (n - 10^12) / (n - 10^12) == 1" ALL, XO_UNPROVED, "may be 0");
    assert_proof("unknown p(i)\nassume 0 < p(i) <= 1\nprove (1 - p(n)) / (1 - p(n)) == 1" ALL,
                 XO_UNPROVED, "p(0) = 1");
    assert_proof(RATE "prove r^(n - 1) * r == r^n" ALL, XO_UNPROVED, "r = 0");
    assert_proof(RATE "prove sum(r^k for k in 0..inf) == 1 / (1 - r)", XO_UNPROVED, "-1 < r < 1");
    assert_proof("t(n) = t(n + 1)\nprove t(n) == t(n)" ALL, XO_UNPROVED, "not shown to end");
}

TEST(joined_conditions_guard_a_divisor_only_where_they_hold) {
    assert_proof("f(n) = if n > 0 and n != 9 then 1 / (n * (n - 9)) else 0\n"
                 "prove f(n) + f(n) == 2 * f(n)" ALL,
                 XO_PROVED, "");
    assert_proof("f(n) = if n < 1 or not n < 99 then 0 else 1 / (n * (n - 99))\n"
                 "prove f(n) * n * (n - 99) == 1 for n in 1..98",
                 XO_PROVED, "");
    assert_proof("f(n) = if n > 0 or n != 10^12 then 1 / (n - 10^12) else 0\n"
                 "prove f(n) == f(n)" ALL,
                 XO_UNPROVED, "may be 0");
}

TEST(a_limit_of_the_prover_is_named) {
    assert_proof(RATE "prove (10^10000 * r + 1)^400 == (1 + 10^10000 * r)^400", XO_UNPROVED,
                 "limit of 65536");
    assert_proof(RATE "prove r^401 == r^400 * r", XO_UNPROVED, "limit of 400");
    assert_proof("prove 2^(10^12 * n) == 4^(5 * 10^11 * n)" ALL, XO_UNPROVED, "limit of 30");
    xo_text sheet = {0};
    for (int i = 0; i < 2500; i++) {
        xo_text_format(&sheet, "f%d(n) = f%d(n)\n", i, i + 1);
    }
    xo_text_add(&sheet, "f2500(n) = n\nprove f0(n) == n" ALL);
    assert_proof(sheet.bytes, XO_UNPROVED, "limit of 2000");
    xo_text_clear(&sheet);
}

static const char *stop_at_third_call(void *data, const xo_progress *progress) {
    (void)progress;
    int *calls = data;
    return ++*calls >= 3 ? "time is up" : NULL;
}

TEST(the_watcher_can_stop_the_search_for_a_counterexample) {
    int calls = 0;
    ctx->watcher = stop_at_third_call;
    ctx->watcher_data = &calls;
    xo_report report = {0};
    ck_assert(!run_sheet(
        &report, "prove sum(binomial(n, k)^2 for k in 0..n) == binomial(2 * n, n)" ALL, NULL));
    ck_assert_int_eq(ctx->failure.status, XO_STOPPED);
    ck_assert_int_eq(calls, 3);
    xo_report_clear(&report);
}

TEST(a_counterexample_meets_the_assumptions) {
    assert_proof(RATE "assume 0.31 < r < 0.33\nprove r^n == r" POSITIVE, XO_REFUTED,
                 "n = 2; r = 8/25; left = 64/625; right = 8/25;");
    assert_proof(TERMS "prove a(n) == a(0)" ALL, XO_REFUTED, "n = 1;");
    assert_proof(TERMS "assume a(i) == a(i + 1)\nprove a(n) == a(0)" ALL, XO_PROVED, "");
}

TEST(a_proof_shows_its_base_case_and_its_step) {
    assert_proof("prove sum(k^2 for k in 1..n) == n * (n + 1) * (2 * n + 1) / 6" ALL, XO_PROVED,
                 "n = 0: both sides are 0\nlet n >= 0, with the sides equal at n\n"
                 "left(n + 1) = left(n) + (n + 1)^2\nright(n + 1) = right(n) + (n + 1)^2\n");
}

#define SIZES "unknown w, x, y, z\nassume w > 0\nassume x > 0\nassume y > 0\nassume z > 0\n"
#define FIRST "(w * x * y + y * z + 1)"
#define SECOND "(w * x * z + w * y * z + 2)"
#define THIRD "(w * x * y * z + x + 3)"
#define HIGH "(w^20 + x^20 + y^20 + z^20)"

TEST(a_product_of_high_degree_in_every_unknown_is_factored) {
    assert_proof(SIZES "prove (" FIRST " * " SECOND " * " THIRD ")^n == " FIRST "^n * " SECOND
                       "^n * " THIRD "^n" ALL,
                 XO_PROVED, "(2 + w * x * z + w * y * z)^n");
    assert_proof(SIZES "prove (x * " HIGH "^2)^n == x^n * " HIGH "^(2 * n)" ALL, XO_PROVED,
                 "(x^20 + w^20 + y^20 + z^20)^(2 * n)");
}
