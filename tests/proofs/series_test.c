#include "exact/containers.h"
#include "tests/support/certificate.h"
#include "tests/support/test.h"

enum { INVALID = 1, UNCHECKED = 3 };

#define HALVES "1 series inf term 1 1/2 [ 0 1 ] [ 1 ] "
#define EULER "1 series inf term 1 1 [ 1 ] [ 1 ] gamma 1 1 -1 "
#define SQUARES "1 series inf term 1 1 [ 1 ] [ 1 2 1 ] "

static void assert_formula(const char *formula, const char *kind) {
    xo_text sheet = {0};
    xo_text_format(&sheet, "p = 1/3\nshow %s\n", formula);
    assert_certified(xo_text_string(&sheet), kind);
    xo_text_clear(&sheet);
}

/* The step's value is between the two, and the verifier does not accept that it is outside. */
static void assert_between(const char *step, const char *low, const char *high) {
    xo_text text = {0};
    xo_text_format(&text, "%s ~ 48\n2 compare $1 > %s = true\n3 compare $1 < %s = true\n", step,
                   low, high);
    assert_valid(xo_text_string(&text));
    xo_text_clear(&text);
}

/* A true statement that bounds which are too narrow would refute. */
static void assert_holds_exactly(const char *step, const char *value) {
    xo_text text = {0};
    xo_text_format(&text, "%s ~ 8\n2 compare $1 == %s = true\n", step, value);
    assert_rejected(xo_text_string(&text), UNCHECKED, "step 2 (compare)");
    xo_text_clear(&text);
}

TEST(sums_of_each_kind_are_certified) {
    static const char *const SUMS[] = {
        "sum(n * p^n for n in 1..inf)",
        "sum(n / ((n + 2) * (n + 4) * (n + 8)) for n in 1..inf)",
        "sum(n / factorial(n + 1) for n in 1..inf)",
        "sum(n^2 for n in 1..10^12)",
        "sum(1 / sqrt(n) for n in 1..2500)",
        "sum(0 for n in 1..inf)",
        "sum((-30)^n / factorial(n) for n in 0..inf)",
        "sum(sqrt(n) * exp(-n) for n in 1..inf)",
        "sum((-1)^n / (2*n + 1) for n in 0..inf)",
        "sum(1 / n^1.5 for n in 1..10^9)",
        "sum(1 / n + sqrt(n) + n^2 / (n + p) for n in 1..10^12)",
        "sum(1 / (n^2 + 1) + (-1)^n / (n + 8)^pi for n in 10^10..inf)",
        "sum(1 / ((n + 5) * (n + 9)) for n in 0..5 * 10^9)",
        "sum(binomial(2 * n, n) / 4^n / (n + 1)^2 for n in 0..inf)",
        "sum(binomial(2 * n, n) / (-4)^n for n in 0..inf)",
        "sum(binomial(2 * n, n) / 4^n * (1 + 1 / (n + 3)) for n in 0..10^9)",
    };
    for (size_t i = 0; i < XO_COUNT(SUMS); i++) {
        assert_formula(SUMS[i], "series");
    }
}

TEST(random_sums_are_certified) {
    for (int i = 0; i < rounds(8); i++) {
        xo_text sum = {0};
        xo_text_format(&sum, "sum((n - %lu)^%lu * (%ld/11)^n / (n + 1/%lu)^%lu for n in 0..inf)",
                       n_randint(rng, 9), 1 + n_randint(rng, 3), 2 * (slong)n_randint(rng, 10) - 9,
                       1 + n_randint(rng, 4), n_randint(rng, 3));
        assert_formula(xo_text_string(&sum), "series");
        xo_text_clear(&sum);
    }
}

TEST(limits_are_certified) {
    assert_formula("limit((2*n + 1) / (n + 5) + n * p^n for n in 0..inf)", "limit");
    assert_formula("limit(binomial(3 * n, n) * sqrt(n) * (4/27)^n for n in 1..inf)", "limit");
}

TEST(envelopes_are_certified) {
    assert_formula("sum(1 / (2^n + 1) for n in 0..inf)", "rest_of_sum");
    assert_formula("product(1 + 1 / (2^n + 3^n) for n in 0..inf)", "rest_of_product");
    assert_formula("limit((1 + 1/4/n)^(3 * n + 4) for n in 1..inf)", "rest_of_limit");
}

TEST(constants_in_a_term_keep_their_steps) {
    assert_formula("sum(1 / (n + limit(2 + p^k for k in 0..inf))^2 for n in 0..inf)", "limit\n");
    assert_formula("sum(n * exp(-n) for n in 0..inf)", "exp -1");
}

TEST(a_term_must_be_well_formed) {
    assert_rejected("1 series 1/2 term 1 1 [ 1 ] [ 1 ] direct = 1\n", INVALID, "count");
    assert_rejected("1 series 0 term 1 1 [ 1 ] [ 1 ] direct = 0\n", INVALID, "count");
    assert_rejected("1 series 1 term 1 1 [ ] [ 1 ] direct = 0\n", INVALID, "empty");
    assert_rejected("1 limit term 1 1/2 [ 1 ] [ 1 ] powers [ 1 ] [ ] = 0\n", INVALID, "pair up");
    assert_rejected("1 limit term 1 1/2 [ 1 ] [ 1 ] powers [ -1 ] [ 1/2 ] = 0\n", INVALID,
                    "offset");
    assert_rejected("1 limit term 1 1 [ 1 ] [ 1 ] gamma 999 1 -1 = 0\n", UNCHECKED, "factorials");
    assert_rejected(HALVES "direct = 2\n", INVALID, "without end");
    assert_rejected(HALVES "_ = 2\n", UNCHECKED, "no witness");
}

TEST(an_antidifference_is_checked) {
    assert_valid(HALVES "antidifference [ -2 -2 ] [ 1 ] = 2\n");
    assert_rejected(HALVES "antidifference [ -3 -2 ] [ 1 ] = 3\n", INVALID, "differences");
    assert_rejected(HALVES "powers [ 1 ] [ 1/2 ] antidifference [ -2 -2 ] [ 1 ] = 2\n", INVALID,
                    "with powers");
    assert_rejected(HALVES "antidifference [ 0 ] [ 0 ] = 0\n", UNCHECKED, "divisor");
    assert_rejected("1 series inf term 1 2 [ 1 ] [ 1 ] antidifference [ 1 ] [ 1 ] = -1\n",
                    UNCHECKED, "no limit");
    /* 1 1! + 2 2! + 3 3! */
    assert_between("1 series 3 term 1 1 [ 1 1 ] [ 1 ] gamma 1 1 1 gamma 1 2 1 gamma 1 1 -1"
                   " antidifference [ 1 ] [ 1 ]",
                   "22999/1000", "23001/1000");
    assert_rejected(
        "1 series 3 term 1 1 [ -3/2 1 ] [ 1 ] gamma 1 -1/2 1 antidifference [ 1 ] [ 1 ] ~ 9",
        UNCHECKED, "gamma function");
}

TEST(a_pole_cannot_be_telescoped_over) {
    assert_rejected(
        "1 series inf term 1 1 [ 1 ] [ 6 -5 1 ] antidifference [ -1 ] [ -3 1 ] = -1/3\n", UNCHECKED,
        "step 1");
}

TEST(a_ratio_bound_is_checked) {
    assert_between(EULER "ratio 2 1/2", "2718281828/1000000000", "2718281829/1000000000");
    assert_rejected(EULER "ratio 0 1/2 ~ 48\n", INVALID, "not shown");
    assert_rejected(EULER "ratio 2 1 ~ 48\n", INVALID, "below 1");
    assert_rejected(EULER "ratio 2 -1/2 ~ 48\n", INVALID, "above 0");
    assert_rejected("1 series inf term 1 -2 [ 1 ] [ 1 ] ratio 0 1/2 ~ 48\n", INVALID, "not shown");
    assert_rejected("1 series inf term 1 1/3 [ 1 ] [ 1 ] powers [ 1 ] [ 3/2 ] ratio 0 1/2 ~ 48\n",
                    INVALID, "not shown");
}

TEST(the_bounds_on_tails_hold_the_sum) {
    assert_holds_exactly("1 series inf term 1 1/2 [ 1 ] [ 1 ] ratio 0 3/4", "2");
    assert_holds_exactly("1 series inf term 1 1 [ 1 ] [ 2 3 1 ] expansion", "1");
    assert_holds_exactly("1 series inf term 1 -1 [ 3 2 ] [ 2 3 1 ] expansion", "1");
    assert_holds_exactly("1 series 9999 term 1 -1 [ 3 2 ] [ 2 3 1 ] expansion", "10001/10000");
    /* Both telescope, to multiples of binomial(2n, n) / 4^n. */
    assert_holds_exactly("1 series inf term 1 1 [ 1 ] [ 1 1 ] gamma 1 1/2 1 gamma 1 1 -1 expansion",
                         "2");
    assert_holds_exactly(
        "1 series inf term 1 -1 [ 3 4 ] [ 2 2 ] gamma 1 1/2 1 gamma 1 1 -1 expansion", "1");
}

/* The last try has 576 bits and a radius of 288. A singular point 10^-15 inside it makes the bound
 * on what the expansion leaves out far larger than the rounding, which is near 2^-570. */
TEST(an_expansion_counts_what_it_leaves_out) {
    assert_rejected("1 series inf term 1 1 [ 1 ] [ 1 ]\n"
                    " powers [ 1/2 287999999999999999/1000000000000000 ] [ 0 -2 ] expansion ~ 8\n"
                    "2 sub $1 $1 ~ 8\n3 pow 2 -520 ~ 8\n4 compare $2 < $3 = true\n",
                    UNCHECKED, "step 4");
}

TEST(an_expansion_is_checked) {
    assert_between(SQUARES "expansion", "1644934066/1000000000", "1644934067/1000000000");
    assert_rejected(SQUARES "gamma 1 1 1 expansion ~ 48\n", UNCHECKED, "power of n");
    assert_rejected("1 series inf term 1 2 [ 1 ] [ 1 2 1 ] expansion ~ 48\n", UNCHECKED,
                    "power of n");
    assert_rejected("1 series inf term 1 1 [ 1 ] [ 1 1 ] expansion ~ 48\n", UNCHECKED,
                    "power of n");
    assert_rejected("1 series inf term 1 -1 [ 1 ] [ -99999999 1 ] expansion ~ 48\n", UNCHECKED,
                    "expansion");
}

TEST(a_limit_is_checked) {
    assert_valid(
        "1 limit term 3 1 [ 1 2 ] [ 5 4 ] term 1 1 [ 1 ] [ 1 ] gamma 1 1/2 1 gamma 1 1 -1 = 3/2\n");
    assert_holds_exactly("1 limit term 1 1/4 [ 1 ] [ 1 ] gamma 2 3 1 gamma 1 3/2 -1 gamma 1 2 -1",
                         "1");
    static const char *const WITHOUT[] = {
        "1 limit term 1 -1 [ 1 ] [ 1 ] = 1\n",
        "1 limit term 1 1 [ 0 1 ] [ 1 ] = 1\n",
        "1 limit term 1 2 [ 1 ] [ 1 1 ] = 0\n",
        "1 limit term 1 1/2 [ 1 ] [ 0 ] = 0\n",
        "1 limit term 1 1/2 [ 1 ] [ 1 ] gamma 1 1 1 = 0\n",
        "1 limit term 1 1 [ 1 ] [ 1 ] gamma 1 -3 -1 = 0\n",
        "1 limit term 1 1 [ 1 ] [ 1 1 ] gamma 1 3 1 gamma 1 1 -1 = 0\n",
    };
    for (size_t i = 0; i < XO_COUNT(WITHOUT); i++) {
        assert_rejected(WITHOUT[i], UNCHECKED, "no limit");
    }
}
