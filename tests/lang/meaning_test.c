/* Input that a hurried user could mean in two ways. */
#include "tests/support/sheet.h"

TEST(a_number_is_not_taken_for_a_die) {
    assert_refused("show repeat(3, 6)", XO_INVALID, "as a die");
    assert_refused("show repeat(die(6), 3)", XO_INVALID, "as a die");
    assert_refused("show highest(3, 4, 6)", XO_INVALID, "as a die");
    assert_holds("each = 6\nclaim mean(repeat(die(3), each)) == 12");
}

TEST(a_confidence_level_is_not_taken_for_alpha) {
    assert_refused("show clopper_pearson(3, 10, 95%)", XO_INVALID, "confidence level");
    assert_refused("show poisson_interval(3, 0.9)", XO_INVALID, "confidence level");
    assert_holds("claim clopper_pearson(0, 1, alpha = 95%)[1] == 52.5%");
}
