/* Bounds must hold the true value. Those that do can never tell it from itself, so a comparison
 * stays open, where bounds that are too narrow would decide it. */
#include "tests/support/certificate.h"

enum { UNCHECKED = 3 };

/* The step is found with few bits and with more. Two values that are `algebraic` are shown to be
 * equal. */
static void assert_overlaps(const char *before, const char *step, bool algebraic) {
    xo_text steps = {0};
    xo_text_format(&steps, "%s\n97 %s ~ 1\n98 %s ~ 64", before, step, step);
    assert_valid(steps.bytes);
    xo_text_add(&steps, "\n99 compare $97 == $98 = true");
    if (algebraic) {
        assert_valid(steps.bytes);
    } else {
        assert_quickly_rejected(steps.bytes, UNCHECKED, "step 9");
    }
    xo_text_clear(&steps);
}

/* Some value within the bounds of the last step is `value`. */
static void assert_may_be(const char *steps, const char *value) {
    xo_text text = {0};
    xo_text_format(&text, "%s ~ 1\n99 compare $9 == %s = true", steps, value);
    assert_quickly_rejected(text.bytes, UNCHECKED, "step 99");
    xo_text_clear(&text);
}

TEST(each_operation_rounds_outward) {
    /* Bounds of no width, so that only the operation's own rounding is left. */
    const char *points = "1 add 0 18446744073709551613 ~ 1\n2 add 0 1/1024 ~ 1";
    static const char *const DYADIC[] = {"add $1 $2", "sub $2 $1", "mul $1 $1", "mul $1 -$1",
                                         "pow -$1 3"};
    static const char *const ALGEBRAIC[] = {"div 1 3", "div -1 3", "div 1 $1", "pow 2 1/2"};
    static const char *const OTHERS[] = {"exp 1", "log 3", "pi", "factorial 2000",
                                         "binomial 1/2 999"};
    for (size_t i = 0; i < XO_COUNT(DYADIC); i++) {
        assert_overlaps(points, DYADIC[i], true);
    }
    for (size_t i = 0; i < XO_COUNT(ALGEBRAIC); i++) {
        assert_overlaps(points, ALGEBRAIC[i], true);
    }
    for (size_t i = 0; i < XO_COUNT(OTHERS); i++) {
        assert_overlaps(points, OTHERS[i], false);
    }
}

TEST(wide_operands_keep_all_their_values) {
    static const char *const CASES[][3] = {
        {"pow $1 3", "-8", "27"},   {"pow -$1 3", "-27", "8"},   {"pow $1 2", "0", "9"},
        {"abs -$1", "0", "3"},      {"mul $1 $1", "-6", "9"},    {"round $1 0", "-2", "3"},
        {"round -$1 0", "-3", "2"}, {"floor $1", "-2", "3"},     {"min $1 1", "-2", "1"},
        {"max $1 1", "1", "3"},     {"mod $1 5/2", "0", "12/5"}, {"binomial $1 2", "-1/8", "3"},
        {"sin $1", "-1", "1"},      {"cos $1", "-98/100", "1"},
    };
    for (size_t i = 0; i < 2 * XO_COUNT(CASES); i++) {
        xo_text steps = {0};
        xo_text_format(&steps, "1 between -2 3 ~ 1\n9 %s", CASES[i / 2][0]);
        assert_may_be(steps.bytes, CASES[i / 2][1 + i % 2]);
        xo_text_clear(&steps);
    }
}

/* I_x(a, b) is x^a at b = 1, and x^a (1 + a (1 - x)) at b = 2. Gamma is least in between. */
TEST(a_wide_shape_keeps_all_its_values) {
    assert_may_be("1 between 1 2 ~ 1\n9 beta_cdf 1/4 1/2 $1", "1/2");
    assert_may_be("1 between 1 2 ~ 1\n9 beta_cdf 1/4 1/2 $1", "11/16");
    assert_may_be(
        "1 between 73/50 147/100 ~ 1\n2 beta_cdf 1/4 1/2 293/200 ~ 1\n9 beta_cdf 1/4 1/2 $1", "$2");
}

TEST(distributions_and_series_overlap_their_sharper_selves) {
    static const char *const STEPS[] = {
        "binom_cdf 300 1000 1/3",
        "poisson_sf 9 3",
        "poisson_sf 1000000000000 1000000000000",
        "beta_cdf 9/10 85/2 3/10",
        "hypergeom_cdf 700 9000 3000 2500",
        "series inf term 1 9/10 [ 1 ] [ 1 1 ] ratio 0 9/10",
        "series inf term 1 1 [ 1 ] [ 1 2 1 ] expansion",
        "series 99999 term 1 1 [ 1 ] [ 1 1 ] expansion",
        "series_product inf term 1 1 [ 2 2 1 ] [ 1 2 1 ] expansion",
        "series_product inf term 1 1 [ 1 ] [ 1 ] term 1 1/2 [ 1 ] [ 1 ] ratio 0 3/4 settling",
    };
    for (size_t i = 0; i < XO_COUNT(STEPS); i++) {
        assert_overlaps("", STEPS[i], false);
    }
}

/* The sizes of 3 (-1/2)^n / 10 add up to 3/5, and exp(3/5) is above 1.82. */
TEST(an_envelope_keeps_all_its_values) {
    assert_may_be("9 rest_of_sum term -3/10 -1/2 [ 1 ] [ 1 ] ratio 0 3/4", "3/5");
    assert_may_be("9 rest_of_product term -3/10 -1/2 [ 1 ] [ 1 ] ratio 0 3/4", "182/100");
    assert_valid("1 rest_of_sum term -3/10 -1/2 [ 1 ] [ 1 ] ratio 0 3/4 ~ 9\n"
                 "2 compare $1 < 601/1000 = true\n3 rest_of_limit term 5 1 [ 1 ] [ 1 1 ] = 0");
    assert_rejected("1 rest_of_sum term 1 1 [ 1 ] [ 1 2 1 ] ~ 9", UNCHECKED, "fall geometrically");
    assert_rejected("1 rest_of_limit term 1 1 [ 1 ] [ 1 ] = 0", UNCHECKED, "tend to 0");
}

/* 1 / (4 * 2^n - 1) - 1 / (4 * 2^n) adds up to 0.10669..., by the Erdős-Borwein constant less 3/2.
 * Its envelope is twice the sum of 1 / (16 * 4^n), or 1/6. */
#define QUOTIENT(first) "exactly over ( term " first " 2 [ 1 ] [ 1 ] ) ( term -1 1 [ 1 ] [ 1 ] )"
#define POWER(d, r, y) "exactly power ( term 1 1 " d " ) ( term 1 1 " r " ) ( term 1 1 " y " )"

TEST(an_envelope_is_derived_from_its_formula) {
    assert_may_be("9 rest_of_sum " QUOTIENT("9/2"), "8/100");
    assert_may_be("9 rest_of_sum " QUOTIENT("401/100"), "1066/10000");
    assert_valid("1 rest_of_sum " QUOTIENT("401/100") " ~ 9\n2 compare $1 < 1/6 = true");
    assert_rejected("1 rest_of_sum " QUOTIENT("3") " ~ 9", 1, "above half");
    assert_rejected("1 rest_of_sum exactly over ( ) ( term 1 1 [ 1 ] [ 1 ] ) ~ 9", 1, "one term");
    assert_may_be("9 rest_of_sum exactly + * ( term 2 1/2 [ 1 ] [ 1 ] ) ( term 3 1/3 [ 1 ] [ 1 ] )"
                  " ( term 1 1/2 [ 1 ] [ 1 ] )",
                  "46/5");
    assert_valid(
        "1 rest_of_limit " POWER("[ 1 ] [ 1 1 ]", "[ 1 ] [ 1 1 ]", "[ 0 1 ] [ 1 ]") " = 0");
    assert_rejected(
        "1 rest_of_limit " POWER("[ 1 ] [ 1 1 ]", "[ 1 ] [ 1 1 ]", "[ 0 0 1 ] [ 1 ]") " = 0",
        UNCHECKED, "tend to 0");
    assert_rejected(
        "1 rest_of_limit " POWER("[ 1 ] [ 1 ]", "[ 1 ] [ 1 1 ]", "[ 1 ] [ 1 1 ]") " = 0", UNCHECKED,
        "tend to 0");
    assert_rejected("1 rest_of_sum " POWER("[ 1 ] [ 1 1 ]", "[ 1 ] [ 1 1 ]", "[ 1 ] [ 1 ]") " ~ 9",
                    1, "only for a limit");
}

/* Each pair is as near as such numbers can be without being equal: p^2 - 2 q^2 = 1 for the first,
 * and (1 + sqrt(2))^200 is a whole number less (sqrt(2) - 1)^200. */
TEST(only_equal_roots_are_taken_as_equal) {
    assert_valid("1 pow 2 1/2 ~ 9\n2 mul $1 $1 = 2\n3 pow 8 1/2 ~ 9\n4 div $3 2 ~ 9\n5 compare $4 "
                 "== $1 = true\n"
                 "6 log 3 ~ 9\n7 exp $6 = 3\n8 pow $1 -2 = 1/2");
    assert_rejected("1 pow 2 1/2 ~ 1\n2 compare $1 == "
                    "1572584048032918633353217/1111984844349868137938112 = true",
                    1, "opposite");
    char *sum = CERTIFY("eval", "(1 + sqrt(2))^200 + (1 - sqrt(2))^200", "--exact");
    xo_text steps = {0};
    assert_valid(sum);
    const char *whole = strstr(strstr(sum, "~"), " = ") + 3;
    xo_text_format(&steps, "1 pow 2 1/2 ~ 300\n2 add 1 $1 ~ 300\n3 pow $2 200 = %.*s",
                   (int)strcspn(whole, "\n"), whole);
    assert_rejected(steps.bytes, 1, "less than it states");
    assert_rejected("1 pow 2 1/2 ~ 300\n2 add 1 $1 ~ 300\n3 pow $2 200 ~ 300\n4 sub $1 1 ~ 300\n"
                    "5 pow $4 200 ~ 300\n6 add $3 $5 ~ 300\n7 compare $6 == $3 = true",
                    1, "opposite");
    assert_rejected("1 div 1 3 ~ 1\n2 pow 1/2 300 ~ 1\n3 add $1 $2 ~ 1\n4 compare $3 == $1 = true",
                    1, "opposite");
    assert_quickly_rejected("1 log 3 ~ 9\n2 exp -$1 = 1/3", UNCHECKED, "do not rule out");
    xo_text_clear(&steps);
    xo_free(sum);
}

/* A play stops with a chance from 1/3 to 1/2, and each turn earns from 1 to 2. */
#define WIDE_GAME                                                                                  \
    "1 between 1/3 1/2 ~ 1\n2 between 1 2 ~ 1\n3 chain 1 1 [ 0 1 $1 $2 ] 0 ( stop 2 3 0 _ 3 )\n"

TEST(a_chain_of_wide_numbers_keeps_all_its_values) {
    assert_valid(WIDE_GAME "4 solution $3 total 0 between 8 0 1 6 0");
    assert_quickly_rejected(WIDE_GAME "4 solution $3 total 0 between 8 0 1 4 0", UNCHECKED,
                            "step 4");
    assert_quickly_rejected(WIDE_GAME "4 solution $3 total 0 between 8 0 5 9 -1", UNCHECKED,
                            "step 4");
    assert_may_be(WIDE_GAME "4 total $3 0 0 _\n9 cdf $4 2 _", "1/3");
    assert_may_be(WIDE_GAME "4 total $3 0 0 _\n9 cdf $4 2 _", "3/4");
    assert_may_be(WIDE_GAME "4 total $3 0 0 _\n9 cdf $4 2 1/2", "1/3");
    assert_may_be(WIDE_GAME "4 total $3 0 0 _\n9 cdf $4 2 1/2", "3/4");
    assert_may_be(WIDE_GAME "4 total $3 0 0 _\n9 quantile $4 1/4 _", "1");
    assert_may_be(WIDE_GAME "4 total $3 0 0 _\n9 quantile $4 1/4 _", "2");
    assert_may_be(WIDE_GAME "4 total $3 0 0 _\n9 quantile $4 3/5 1/2", "2");
    assert_may_be(WIDE_GAME "4 total $3 0 0 _\n9 quantile $4 3/5 1/2", "6");
}

TEST(a_field_of_wide_stacks_keeps_all_its_values) {
    assert_may_be("1 between 1 2 ~ 1\n2 tournament [ $1 2 ] [ 1 ]\n9 equity $2 0", "1/3");
    assert_may_be("1 between 1 2 ~ 1\n2 tournament [ $1 2 ] [ 1 ]\n9 equity $2 0", "1/2");
    assert_may_be("1 add 1 0 ~ 1\n2 finishes [ $1 2 3 ] 3\n9 finish $2 0 2", "1/4");
    assert_may_be("1 add 1 0 ~ 1\n2 finishes [ $1 2 ] 1\n9 finish $2 1 1", "2/3");
}
