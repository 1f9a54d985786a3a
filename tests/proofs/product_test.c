#include "tests/support/certificate.h"

enum { INVALID = 1, UNCHECKED = 3 };

#define ENDLESS "1 series_product inf term "
#define SQUARES ENDLESS "1 1 [ 3 4 1 ] [ 4 4 1 ] "

TEST(products_of_each_kind_are_certified) {
    static const char *const CASES[][2] = {
        {"1 - 1/n^2 for n in 2..inf", "telescoping"},
        {"(n^3 - 1) / (n^3 + 1) for n in 2..10^12", "telescoping"},
        {"1 + pi/n^2 for n in 1..inf", "expansion"},
        {"1 - 1/(4 * n^2) for n in 10^10..inf", "expansion"},
        {"-2 * n / (n + 1/2) for n in 1..10^9 + 1", "expansion"},
        {"1 - n/10^12 for n in 1..10^6", "expansion"},
        {"1 - 1/n for n in 2..inf", "vanishing"},
        {"1 - 9/n^2 for n in 1..inf", "vanishing"},
        {"1 + 0.3^n for n in 1..inf", "settling"},
        {"1 - 1/factorial(n) for n in 2..10^9", "settling"},
        {"1/2 + 0.3^n for n in 1..inf", "settling"},
        {"1 + pi/n^2 for n in 1..2500", "direct"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "show product(%s)", CASES[i][0]);
        assert_certified(sheet.bytes, CASES[i][1]);
        xo_text_clear(&sheet);
    }
}

TEST(a_product_with_no_witness_is_unchecked) {
    char *certificate = CERTIFY("eval", "product(1 + 1/n^1.5 for n in 1..inf)");
    assert_rejected(certificate, UNCHECKED, "no witness");
    xo_free(certificate);
}

TEST(telescoping_is_checked) {
    const char *step = SQUARES "telescoping [ 2 1 ] [ 1 1 ] = 1/2";
    assert_valid(step);
    assert_tampered(step, "[ 2 1 ]", "[ 3 1 ]", INVALID, "do not telescope");
    assert_tampered(step, "term 1 1", "term 2 1", UNCHECKED, "tend to 1");
    assert_tampered(step, "term 1 1", "term 1 2", INVALID, "one rational term");
    assert_rejected(ENDLESS "1 1 [ 2 1 ] [ 1 1 ] telescoping [ 1 1 ] [ 1 ] = 1", UNCHECKED,
                    "no limit");
    assert_rejected("1 series_product 9 term 1 1 [ -2 1 ] [ -3 1 ] telescoping [ -3 1 ] [ 1 ] = -2",
                    UNCHECKED, "has a value");
}

TEST(only_what_vanishes_is_zero) {
    assert_rejected(SQUARES "vanishing = 0", UNCHECKED, "tend to 0");
    assert_rejected(ENDLESS "1 1 [ 2 1 ] [ 1 1 ] vanishing = 0", UNCHECKED, "no limit");
    assert_rejected(ENDLESS "1 1 [ -1 1 ] [ -9 2 ] vanishing = 1", INVALID, "less than it states");
    assert_rejected(ENDLESS "1 1 [ -1 1 ] [ -8 2 ] vanishing = 0", UNCHECKED, "has a value");
    assert_rejected("1 series_product 9 term 1 1 [ 1 ] [ 2 ] vanishing = 0", INVALID, "no factor");
    assert_rejected(ENDLESS "-1 1 [ 1 ] [ 1 ] settling = 0", UNCHECKED, "tend to 1");
}

TEST(a_witness_must_suit_the_factors) {
    assert_rejected(SQUARES "direct = 1/2", INVALID, "without end");
    assert_rejected(SQUARES "settling = 3/4", INVALID, "no ratio bound");
    assert_rejected(ENDLESS "1 1 [ 2 1 ] [ 1 1 ] expansion ~ 9", UNCHECKED, "O(1 / n^2)");
    assert_rejected(ENDLESS "2 1 [ 1 1 ] [ 1 1 ] expansion ~ 9", UNCHECKED, "O(1 / n^2)");
}

/* Bounds that are too narrow would refute these true statements. */
TEST(the_bounds_on_tails_hold_the_product) {
    static const char *const CASES[] = {
        SQUARES "expansion ~ 8\n2 compare $1 == 1/2 = true",
        "1 series_product 9999 term 1 1 [ 2 1 ] [ 1 1 ] expansion ~ 8\n2 compare $1 == 10000 = "
        "true",
        "1 series_product 9999 term 1 1 [ 10000 -1 ] [ 10001 -1 ] expansion ~ 8\n"
        "2 compare $1 == 2/10001 = true",
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        assert_rejected(CASES[i], UNCHECKED, "step 2 (compare)");
    }
    /* The product of 1 + 2^-(n + 600) is above 1 by twice its first term. */
    assert_rejected("1 pow 2 -600 ~ 8\n2 series_product inf term 1 1 [ 1 ] [ 1 ]\n"
                    " term $1 1/2 [ 1 ] [ 1 ] ratio 0 3/4 settling ~ 8\n3 compare $2 <= 1 = true",
                    UNCHECKED, "step 3");
}
