#define SUITE "proofs/policy"
#include "tests/support/certificate.h"

enum { INVALID = 1, UNREADABLE, UNCHECKED };

/* Buy for 10, or draw for 2 with chance 1/4, which costs 8 on average. */
#define SHOP "1 chain 1 1 [ 0 1 10 1/4 3/4 2 ]\n 0 ( stop 1 2 ) ( stop 3 5 0 4 5 )\n"
#define LEAST "2 policy $1 0 least mean 0\n"

/* Wait for nothing, or pay 10 and stop. */
#define WAIT "1 chain 1 1 [ 0 1 10 ]\n 0 ( 0 1 0 ) ( stop 1 2 )\n"

/* Wait, or toss a coin between state 1 and stopping. */
#define COIN "1 chain 2 0 [ 0 1 1/2 ]\n 0 ( 0 1 ) ( 1 2 stop 2 )\n 1\n"
#define SEEK COIN "2 policy $1 0 greatest chance [ 1 ]\n"
#define SHUN COIN "2 policy $1 0 least chance [ 1 ]\n"

/* Pay 10 and stop, or go free to state 1, whose choices follow. */
#define DETOUR "1 chain 3 1 [ 0 1 10 1/2 ]\n 0 ( stop 1 2 ) ( 1 1 0 )\n 1 "
#define NO_DETOUR "\n 2 ( 2 1 0 )\n" LEAST " 0 0 10 0\n 1 0 _\n 2 0 _"

TEST(the_best_policy_is_valid_and_no_other_is) {
    assert_valid(SHOP LEAST " 0 1 8 0\n3 optimum $2 0 = 8\n4 choice $2 0 = 1");
    assert_valid(SHOP "2 policy $1 0 greatest mean 0\n 0 0 10 0");
    assert_rejected(SHOP LEAST " 0 0 10 0", INVALID, "not the best");
    assert_rejected(SHOP "2 policy $1 0 greatest mean 0\n 0 1 8 0", INVALID, "not the best");
    assert_rejected(SHOP LEAST " 0 1 7 0", INVALID, "does not give the value");
    assert_rejected(SHOP LEAST " 0 1 9 0", INVALID, "does not give the value");
    assert_rejected(SHOP LEAST " 0 1 8 0\n3 optimum $2 0 = 7", INVALID, "more than it states");
    assert_rejected(SHOP LEAST " 0 1 8 0\n3 choice $2 0 = 0", INVALID, "more than it states");
}

TEST(indices_and_references_are_checked) {
    assert_rejected(SHOP LEAST " 0 2 8 0", INVALID, "not from 0 to 1");
    assert_rejected(SHOP LEAST " 1 1 8 0", INVALID, "not from 0 to 0");
    assert_rejected(SHOP "2 policy $1 1 least mean 0\n 0 1 8 0", INVALID, "not from 0 to 0");
    assert_rejected(SHOP "2 policy $1 0 best mean 0\n 0 1 8 0", UNREADABLE, "least");
    assert_rejected(SHOP LEAST " 0 1 _", INVALID, "the start has no value");
    assert_rejected(SHOP LEAST " 0 1 8 0\n3 optimum $2 1 = 0", INVALID, "not from 0 to 0");
    assert_rejected(SHOP "2 optimum $1 0 = 8", INVALID, "not of the kind policy");
    assert_rejected("1 add 1 1 = 2\n" LEAST " 0 1 8 0", INVALID, "not a chain");
}

TEST(a_mean_needs_play_that_ends) {
    assert_valid(WAIT LEAST " 0 1 10 0");
    assert_rejected(WAIT LEAST " 0 0 3 0", INVALID, "never ends");
    assert_rejected("1 chain 1 0 [ 0 1 ]\n 0\n" LEAST " 0 0 5 0", INVALID, "has ended");
}

TEST(only_hopeless_choices_may_be_passed_over) {
    assert_valid(DETOUR "( stop 3 0 2 3 0 )" NO_DETOUR);
    assert_rejected(DETOUR "( stop 3 0 1 3 0 )" NO_DETOUR, INVALID, "could end play");
    assert_rejected(DETOUR "( 2 1 0 )" NO_DETOUR "\n3 optimum $2 1 = 0", INVALID, "no value");
    assert_rejected(DETOUR "( stop 1 2 )\n 2\n" LEAST " 0 1 0 0\n 1 0 _\n 2 0 _", INVALID,
                    "a selected choice leads");
}

/* Each state may lead to the next and the last is a trap, so a round of the search drops one. */
TEST(the_search_for_hopeless_states_has_a_limit) {
    enum { LAST = 7000 };
    xo_text steps = {0};
    xo_text_format(&steps, "1 chain %d 0 [ 0 1 1/2 ]\n 0", LAST + 1);
    for (int state = 1; state < LAST; state++) {
        xo_text_format(&steps, "\n %d ( stop 2 %d 2 )", state, state + 1);
    }
    xo_text_format(&steps, "\n %d ( %d 1 )\n" LEAST " 0 0 0 0", LAST, LAST);
    for (int state = 1; state <= LAST; state++) {
        xo_text_format(&steps, "\n %d 0 _", state);
    }
    assert_rejected(steps.bytes, UNCHECKED, "limit");
    xo_text_clear(&steps);
}

TEST(a_chance_is_the_least_fixed_point) {
    assert_valid(SEEK " 0 1 1/2 0\n 1 0 1 0");
    assert_valid(SHUN " 0 0 0 0\n 1 0 1 0");
    assert_rejected(SEEK " 0 0 1 0\n 1 0 1 0", INVALID, "keeps from the goal");
    assert_rejected(SHUN " 0 1 1/2 0\n 1 0 1 0", INVALID, "keeps from the goal");
    assert_rejected(SEEK " 0 1 1/4 0\n 1 0 1/2 0", INVALID, "arrived");
    assert_rejected(SEEK " 0 0 0 0\n 1 0 1 0", INVALID, "not the best");
    assert_rejected(SEEK " 0 0 0 0\n 1 0 _", INVALID, "not the best");
}

TEST(radii_must_cover_the_error) {
    assert_valid(SHOP LEAST " 0 1 81/10 1/10");
    assert_rejected(SHOP LEAST " 0 1 81/10 99/1000", INVALID, "does not give the value");
    assert_rejected(SHOP LEAST " 0 1 8 3", UNCHECKED, "do not rank");
    assert_rejected(SHOP LEAST " 0 1 8 _", UNCHECKED, "no bounds");
}

#define STATES(chance)                                                                             \
    "state shop(n) {\n if n == 0 { stop }\n choice buy { yen += 1000; 1 -> shop(n - 1) }\n"        \
    " choice draw { yen += 300; draws += 1; " chance " -> shop(n - 1); else -> shop(3) }\n}\n"     \
    "best = minimize(shop(3), yen)\n"

TEST(questions_about_the_best_play_rest_on_the_policy) {
    char *certificate = CERTIFY_SHEET(
        STATES("n/5") "show mean(best, draws), variance(best, yen), cdf(best, yen, 2600)");
    assert_valid(certificate);
    assert_tampered(certificate, "least", "greatest", INVALID, "not the best");
    const char *chain = strstr(certificate, " chain ");
    ck_assert_ptr_null(strstr(chain + 1, " chain "));
    xo_free(certificate);
    assert_certified(STATES("n/5") "show policy(best)", "optimum");
}

TEST(inexact_optima_are_certified) {
    assert_certified("show refine_cost(0, 200, 1/sqrt(11), \"reset\", 2)", "policy");
    assert_certified("state a { choice c { yen += 3; 1/pi -> stop; else -> stop } }\n"
                     "claim mean(minimize(a, yen), yen) == 3",
                     "policy");
    assert_certified(STATES("sqrt(n)/2") "show mean(best, yen), mean(best, draws)", "policy");
    assert_certified("state purse(n) {\n if n == 0 or n >= 4 { stop }\n choice bet(b) for b in "
                     "1..min(n, 4 - n) { 1/sqrt(6) -> purse(n + b); else -> purse(n - b) }\n}\n"
                     "show policy(maximize(purse(1), goal = purse(4)))",
                     "policy");
}

/* State 0 can stop, and the last is a trap. Free and idle choices make ties and endless play. */
static void write_random_game(xo_text *sheet) {
    const slong states = random_between(2, 6);
    xo_text_format(sheet, "state s%ld { 1 -> s%ld }\n", states, states);
    for (slong state = 0; state < states; state++) {
        xo_text_format(sheet, "state s%ld {\n", state);
        for (slong choice = random_between(1, 3); choice > 0; choice--) {
            xo_text_format(sheet, " choice c%ld { cost += %ld; %ld/3 -> s%ld; else -> s%ld }\n",
                           choice, random_between(0, 2), random_between(1, 3),
                           random_between(0, states - 1), random_between(0, states));
        }
        if (state == 0 || random_between(0, 1)) {
            xo_text_format(sheet, " choice out { cost += %ld; 1 -> stop }\n", random_between(0, 9));
        }
        xo_text_add(sheet, "}\n");
    }
}

TEST(random_games_are_certified) {
    for (int round = 0; round < rounds(30); round++) {
        xo_text sheet = {0};
        write_random_game(&sheet);
        xo_text_add(&sheet, "best = minimize(s0, cost)\nshow policy(best), mean(best, steps)\n"
                            "show [reach(minimize(s0, goal = g), g) for g in [s1, s2, stop]]\n"
                            "show [reach(maximize(s0, goal = g), g) for g in [s1, s2, stop]]\n"
                            "show reach(maximize(s0, goal = s1), s2)\n");
        assert_certified(sheet.bytes, "policy");
        xo_text_clear(&sheet);
    }
}

TEST(ladders_are_certified_as_games) {
    const char *const calls[] = {"refine_tries(1, 3, [1/2, 1/2, 1/3], \"reset\")",
                                 "refine_cost(2, 2, 50%, \"down\", 3)",
                                 "refine_variance(1, 6, 1/sqrt(3), \"down\", pi)",
                                 "refine_best_cost(1, 3, [[1/2, \"down\", 1], [[0, 1, 1], 2, 5]])",
                                 "refine_best_plan(0, 3, [[[1], 0, 1], [1, \"stay\", 5]])",
                                 "refine_best_uses(0, 3, [[50%, \"reset\", 1], [1, \"stay\", 5]])"};
    for (size_t i = 0; i < XO_COUNT(calls); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "show %s\n", calls[i]);
        assert_certified(sheet.bytes, "policy");
        xo_text_clear(&sheet);
    }
}

TEST(the_refine_report_is_certified) {
    char *certificate = certificate_of((program_call){
        .arguments = WORDS("refine", "ladder.csv", "--from", "2", "--budget", "20"),
        .files = WORDS("ladder.csv", "method,level,success,failure,cost\nplain,1-4,50%,reset,1\n"
                                     "safe,3-4,100%,stay,5\n")});
    assert_valid(certificate);
    assert_has(certificate, "99th percentile\" $");
    assert_has(certificate, "mean uses\" $");
    assert_has(certificate, "mean cost to next\" $");
    assert_tampered(certificate, "least mean 0", "greatest mean 0", INVALID, "not the best");
    xo_free(certificate);
}

TEST(values_too_long_for_fractions_are_left_without_bounds) {
    char *certificate =
        CERTIFY_SHEET("state s { choice a { yen += exp(10^12); 1/2 -> s; else -> stop }\n"
                      " choice b { yen += exp(10^13); 1 -> stop } }\n"
                      "show mean(minimize(s, yen), yen)");
    assert_rejected(certificate, 3, "no bounds");
    xo_free(certificate);
}
