#define SUITE "lang/policy"
#include "tests/support/sheet.h"

#define SHOP                                                                                       \
    "state shop(n) {\n if n == 0 { stop }\n choice buy { cost += 10; 1 -> shop(n - 1) }\n"         \
    " choice draw(n) { cost += 2 * n; 1/4 -> shop(n - 1); else -> shop(n) }\n}\n"

/* The way out is from the hall, and the door between the rooms costs `toll` each way. */
#define ROOMS(toll, back, chance)                                                                  \
    "state porch {\n choice wait { 1 -> porch }\n choice enter { cost += " toll                    \
    "; 1 -> hall }\n}\n"                                                                           \
    "state hall {\n choice back { cost += " back "; 1 -> porch }\n"                                \
    " choice leave { cost += 1; " chance " -> stop; else -> porch }\n}\n"

TEST(every_question_is_about_the_best_play) {
    assert_gives(SHOP "b = minimize(shop(2), cost)\nshow mean(b, cost), mean(b, steps), "
                      "mean(maximize(shop(2), cost), cost), reach(b, shop(1))",
                 "18; 5; 26; 1");
}

TEST(a_start_keeps_its_aim) {
    assert_gives(SHOP "show minimize(shop(2), cost), maximize(shop(1), goal = [shop, stop])",
                 "minimize(shop(2), cost); maximize(shop(1), goal = [shop, stop])");
    assert_gives(SHOP "b = minimize(shop(2), cost)\nshow mean(b, cost)\n"
                      "show sum(mean(minimize(shop(n), steps), steps) for n in 3..80)\n"
                      "show mean(b, cost)",
                 "18; 3237; 18");
}

TEST(a_policy_lists_what_the_best_play_reaches) {
    assert_gives(SHOP "show policy(minimize(shop(2), cost))",
                 "[[shop(2), buy, 18], [shop(1), draw(1), 8]]");
    assert_gives("state a { choice out { 1 -> stop }; choice on { 1 -> b } }\n"
                 "state b { choice out { 1 -> stop } }\nshow policy(minimize(a, steps))",
                 "[[a, out, 1]]");
}

TEST(a_tie_goes_to_the_first_choice_that_ends_play) {
    assert_gives("state a { choice x { c += 1; 1/2 -> stop; else -> a }\n"
                 "choice y { c += 2; 1 -> stop } }\n"
                 "show mean(minimize(a, c), steps), mean(maximize(a, c), steps)",
                 "2; 2");
    assert_gives(ROOMS("0", "0", "1/2") "show policy(minimize(porch, cost))",
                 "[[porch, enter, 2], [hall, leave, 2]]");
}

TEST(a_free_cycle_is_decided_with_irrational_chances) {
    assert_holds(ROOMS("0", "0", "1/sqrt(2)") "claim abs(mean(minimize(porch, cost), cost) - "
                                              "sqrt(2)) < 1e-40");
}

TEST(a_cycle_of_both_signs_goes_by_its_total) {
    assert_gives(ROOMS("-3", "3", "1") "show mean(minimize(porch, cost), cost)", "-2");
    assert_gives(ROOMS("-3", "4", "1") "show mean(minimize(porch, cost), cost)", "-2");
    assert_refused(ROOMS("-3", "2", "1") "show mean(minimize(porch, cost), cost)", XO_INVALID,
                   "infinite: play can keep coming back to porch");
    assert_refused(ROOMS("0", "0", "1") "show policy(maximize(porch, steps))", XO_INVALID,
                   "rises without bound");
}

TEST(a_choice_that_may_never_end_does_not_count) {
    assert_gives("state pit { c -= 1; 1 -> pit }\n"
                 "state a { choice risk { 1/2 -> stop; else -> pit }\n"
                 "choice pay { c += 5; 1 -> stop } }\nshow mean(minimize(a, c), c)",
                 "5");
    assert_refused("state pit { 1 -> pit }\n"
                   "state a { choice risk { 1/2 -> stop; else -> pit }; choice wait { 1 -> a } }\n"
                   "show mean(minimize(a, steps), steps)",
                   XO_INVALID, "once it is in pit");
}

TEST(a_gap_too_fine_for_doubles_decides) {
    assert_gives("state a { choice x { c += 1; 1/2 -> stop; else -> b }\n"
                 "choice y { c += 1 - 1e-300; y += 1; 1/2 -> stop; else -> b } }\n"
                 "state b { 1 -> a }\nshow mean(minimize(a, c), y), mean(maximize(a, c), y)",
                 "2; 0");
}

TEST(an_irrational_tie_is_undecided) {
    assert_refused("state a { choice x { c += sqrt(8) + " HIDDEN_ZERO "; 1 -> stop }\n"
                   "choice y { c += sqrt(2); 1/2 -> stop; else -> a } }\n"
                   "show mean(minimize(a, c), steps)",
                   XO_UNDECIDED, "two choices in a");
}

TEST(the_optimum_is_known_despite_a_tie) {
    assert_holds("state a { choice x { c += sqrt(8) + " HIDDEN_ZERO "; 1 -> stop }\n"
                 "choice y { c += sqrt(2); 1/2 -> stop; else -> b } }\nstate b { 1 -> a }\n"
                 "claim abs(mean(minimize(a, c), c) - sqrt(8)) < 1e-40\n"
                 "state top { choice on { 1 -> a }; choice out { c += 1; 1 -> stop } }\n"
                 "claim mean(minimize(top, c), steps) == 1");
}

/* Bold play is best in an unfair game, and timid play, with the gambler's ruin formula, worst. */
TEST(the_aim_may_be_a_chance) {
    assert_holds("state purse(n) {\n if n == 0 or n == 8 { stop }\n"
                 " choice bet(b) for b in 1..min(n, 8 - n) {\n"
                 "  2/5 -> purse(n + b); else -> purse(n - b) }\n}\n"
                 "claim reach(maximize(purse(1), goal = purse(8)), purse(8)) == (2/5)^3\n"
                 "claim policy(minimize(purse(1), goal = purse(8)))[0][2] == 0.5 / (1.5^8 - 1)");
}

TEST(a_muddled_aim_is_refused) {
    assert_refused(SHOP "show minimize(shop(1))", XO_INVALID, "a reward or a goal");
    assert_refused(SHOP "show minimize(shop(1), cost, stop)", XO_INVALID, "not both");
    assert_refused(SHOP "show minimize(minimize(shop(1), cost), steps)", XO_INVALID, "already");
    assert_refused(SHOP "show policy(shop(1))", XO_INVALID, "aims for");
    assert_refused(SHOP "state a { 1 -> minimize(shop(1), cost) }\nshow mean(a, cost)", XO_INVALID,
                   "an arrow cannot lead");
}

TEST(more_aims_than_are_kept_each_get_their_own_policy) {
    assert_holds("state s { choice to(k) for k in 1..10 { 1 / k -> t(k); else -> stop } }\n"
                 "state t(k) { stop }\nbest(k) = reach(maximize(s, goal = t(k)), t(k))\n"
                 "claim [best(k) for k in 1..10] == [1 / k for k in 1..10]\n"
                 "claim mean(maximize(s, goal = t(1)), steps, given = t(1)) == 1");
}
