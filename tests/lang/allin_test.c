#include "tests/support/sheet.h"

TEST(the_last_winner_takes_their_own_bounty_too) {
    assert_gives("show allin_values([60, 40], [70, 30], 1, 0, 1, bounties = [10, 20], "
                 "progressive = 50%)[0][2]",
                 "100");
}

TEST(of_those_who_go_out_together_the_larger_stack_places_higher) {
    assert_holds("after(stacks) = allin_values(stacks, [50, 30, 20], 0, [1, 2], [[[0, 2, 1], 1]])\n"
                 "claim after([9, 5, 4])[1][1] == 30\n"
                 "claim after([9, 5, 4])[2][1] == 20\n"
                 "claim after([9, 4, 4])[2][1] == 25");
}

TEST(a_bounty_goes_to_the_pot_with_the_last_chips) {
    /* 2 wins the main pot, and 0 the side pot that holds the last chips of 1. */
    assert_holds("v = allin_values([9, 5, 2], [0], 0, [1, 2], [[[2, 0, 1], 1]], "
                 "bounties = [0, 8, 0])\n"
                 "claim v[0][2] == 8\nclaim v[2][2] == 0\nclaim v[2][0] == 6");
    assert_holds("v = allin_values([9, 5, 2], [0], 0, [1, 2], [[[[0, 1], 2], 1]], "
                 "bounties = [0, 0, 8])\n"
                 "claim v[0][2] == 4\nclaim v[1][2] == 4");
}

TEST(only_the_table_pays_the_ante) {
    assert_gives("show allin_needed([10, 10, 10, 10], [1], 0, 1, ante = [1, [0, 1, 2]])[0]", "3/7");
}

TEST(arguments_of_the_wrong_shape_are_refused) {
    assert_refused("show allin_needed([5, 3], [1], 0, 2)", XO_INVALID, "position");
    assert_refused("show allin_needed([5, 3], [1], 0, 1, blinds = [1, 2])", XO_INVALID,
                   "a blind is");
    assert_refused("show allin_needed([5, 3], [1], 0, 1, bounties = [1])", XO_INVALID, "each of");
    assert_refused("show allin_needed([5, 3, 2], [1], 0, [1, 2])", XO_INVALID, "3 players");
    assert_refused("show allin_needed([5, 3], [1, 1], 0, 1)", XO_INVALID, "worth the same");
    assert_refused("show allin_values([5, 3], [1], 0, 1, [])", XO_INVALID, "chances is");
    assert_refused("show allin_values([5, 3], [1], 0, 1, [[[0], 1]])", XO_INVALID, "leaves out");
    assert_refused("show mystery_bounty([5], [0])", XO_INVALID, "no envelopes");
}

TEST(a_table_has_a_limit) {
    assert_refused("show allin_needed([9 for i in 1..200], [1], 0, 1, "
                   "ante = [1, [i for i in 0..100]])",
                   XO_LIMIT, "limit");
    /* The caller risks 8 more for a pot of 9 + 9 + 98. */
    assert_gives("show allin_needed([9 for i in 1..200], [1], 0, 1, "
                 "ante = [1, [i for i in 0..99]])[0]",
                 "2/29");
}
