#include "tests/support/certificate.h"

enum { INVALID = 1, UNCHECKED = 3 };

#define SQUARE(ends)                                                                               \
    "1 between " ends " ~ 48\n2 mul $1 $1 ~ 48\n3 sub $2 2 ~ 48\n4 root $1 $3 ~ 48\n"

TEST(equations_of_each_kind_are_certified) {
    assert_certified("f(x) = x^2 - 1/3\n"
                     "show solve(f(x) == 0 for x in 0..1), solve(0 == f(x) for x in 0..1),\n"
                     " solve(log(x, 2) == -x for x in 0.1..1), solve(log(x) == 1 for x in 1..5),\n"
                     " solve(x^x == 2 for x in 1..5), solve(2^x == 3 for x in 1..5),\n"
                     " solve(round(x) + x^2 == 3 for x in 1..1.45),\n"
                     " solve(binom_cdf(0, 20, p) == 0.3 for p in 0..1)",
                     "root $");
    assert_certified("show solve(x^2 == 1 for x in 0..3)", "exact_root");
}

TEST(a_root_is_enclosed) {
    assert_valid(SQUARE("7/5 3/2") "5 result \"x\" $4 digits 1.41421 _ _ _");
    assert_quickly_rejected(SQUARE("7/5 3/2") "5 mul $4 $4 ~ 48\n6 compare $5 != 2 = true",
                            UNCHECKED, "step 6");
    assert_rejected(SQUARE("2 3"), INVALID, "same sign");
    assert_rejected("1 between 1 2 ~ 48\n2 sub $1 $1 ~ 48\n3 root $1 $2 ~ 48", UNCHECKED,
                    "sign at an end");
    assert_rejected("1 pi ~ 48\n2 between 1 2 ~ 48\n3 root $2 $1 ~ 48", INVALID, "follows");
    assert_rejected("1 exact_root 2 1 = 2\n", INVALID, "above the right");
    assert_rejected("1 exact_root 2 -1 = 2\n", INVALID, "below the right");
}

TEST(the_steps_of_an_equation_still_hold_for_its_whole_interval) {
    assert_quickly_rejected(SQUARE("7/5 3/2") "5 compare $2 < 21/10 = true", UNCHECKED, "step 5");
}

/* Each changes sign without a zero. */
TEST(a_jump_is_not_a_root) {
    static const char *const CASES[][2] = {
        {"2 div 1 $1 ~ 9\n3 min $2 1 ~ 9", "has a value"},
        {"2 floor $1 ~ 9\n3 add $2 1/2 ~ 9", "through floor"},
        {"2 sorted [ $1 ]\n3 item $2 0 ~ 9", "through sorted"},
        {"2 max $1 0 ~ 9\n3 pow 0 $2 ~ 9\n4 sub $3 1/2 ~ 9", "continuous"},
        {"2 max $1 0 ~ 9\n3 pow $2 $2 ~ 9\n4 sub $3 1/2 ~ 9", "continuous"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        xo_text steps = {0};
        xo_text_format(&steps, "1 between -1 2 ~ 9\n%s\n9 root $1 $%c ~ 9", CASES[i][0],
                       strrchr(CASES[i][0], '\n')[1]);
        assert_rejected(steps.bytes, UNCHECKED, CASES[i][1]);
        xo_text_clear(&steps);
    }
}
