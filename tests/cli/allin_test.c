#include "tests/support/program.h"

#define THREE(...)                                                                                 \
    RUN("allin", "--stacks", "A=5000,B=3000,C=2000", "--payouts", "50,30,20", __VA_ARGS__)
#define B_CALLS_C(...) THREE("--shove", "C", "--call", "B", __VA_ARGS__)
#define JSON "--format", "json"

static void assert_rejected(program_run run, const char *words) {
    assert_exit(run, 2);
    assert_has(run.err, words);
}

/* AsKs beats QdQc on 787,966 boards of 1,712,304, and ties on 6,732. */
TEST(cards_give_what_their_chances_do) {
    program_run run =
        B_CALLS_C("--bounties", "10", "--win", "787966/1712304", "--tie", "6732/1712304", JSON);
    char *gain = xo_string_copy(json_at(run, "/results/7/exact"));
    assert_json(run, "/results/7/name", "gain from calling");
    run = B_CALLS_C("--bounties", "10", "--range", "QdQc", "--cards", "B=AsKs", JSON);
    assert_json(run, "/results/7/exact", "197833/428076");
    assert_json(run, "/results/8/exact", gain);
    xo_free(gain);
    assert_rejected(B_CALLS_C("--range", "AA", "--win", "50%"), "so are the cards");
    assert_rejected(B_CALLS_C("--cards", "B=AA"), "C has no cards");
    assert_rejected(B_CALLS_C("--cards", "A=AA"), "not in the showdown");
    assert_rejected(B_CALLS_C("--cards", "AA"), "one player and a value");
}

/* Against kings, only aces have an equity above a half, and kings have just that. */
TEST(a_calling_range_has_the_hands_that_gain) {
    const program_run run =
        RUN("allin", "--stacks", "10,10", "--shove", "1", "--call", "2", "--range", "KK", JSON);
    assert_json(run, "/results/1/text", "AA");
    assert_json(run, "/tables/1/rows/0/0/text", "AA");
    assert_json(run, "/tables/1/rows/1/1/text", ".");
    assert_has(B_CALLS_C("--range", "QQ+", "--format", "html").out, "class=\"played\">AA<");
}

/* B risks 1500 more to win 2000 from C, the 500 put in, and A's 300. */
TEST(chips_that_are_in_lower_the_price) {
    assert_json(B_CALLS_C("--in", "B=500", "--in", "A=300", JSON), "/results/0/exact", "15/43");
    assert_rejected(B_CALLS_C("--in", "B=500", "--in", "B=400"), "in already");
}

/* With no prizes to speak of, B's 9 of the pool become 20 or 3. */
TEST(bubble_factors_count_bounties) {
    const program_run run = RUN("icm", "--stacks", "A=5000,B=3000,C=2000", "--payouts", "0",
                                "--bounties", "10", "--bubble", JSON);
    assert_json(run, "/tables/3/rows/1/4/decimal", "0.55");
}

TEST(the_coin_flip_needs_more_than_half) {
    program_run run = THREE("--shove", "2", "--call", "3", JSON);
    assert_json(run, "/results/0/exact", "1/2");
    assert_json(run, "/results/1/exact", "279/518");
    run = B_CALLS_C(JSON);
    assert_json(run, "/results/1/exact", "97/184");
}

/* B has 97/3 against 32.75; A gains 355/9 - 1075/28. */
TEST(the_bystander_gains_from_a_flip) {
    const program_run run = B_CALLS_C("--win", "50%");
    assert_exit(run, 0);
    assert_has(run.out, "B should fold");
    assert_has(run.out, "-0.42");
    assert_has(run.out, " 1.05");
}

/* With 30 in the bounty pool, B has 32.75 + 9 after a fold and 74/3 + 3 after a loss. A win gives
 * 40, the cash, and half of the pool that is left: 60, 57.5 and 55 in these three. */
TEST(each_kind_of_bounty_lowers_the_equity_needed) {
    program_run run = B_CALLS_C("--bounties", "10", JSON);
    assert_json(run, "/results/2/exact", "169/388");
    run = B_CALLS_C("--envelopes", "1x20,2x5", JSON);
    assert_json(run, "/results/2/exact", "169/388");
    run = B_CALLS_C("--bounties", "10", "--progressive", "50%", JSON);
    assert_json(run, "/results/2/exact", "169/358");
    run = B_CALLS_C("--envelopes", "2x15", "--phase", "2", JSON);
    assert_json(run, "/results/2/exact", "169/328");
}

TEST(the_buyback_is_put_in_words) {
    program_run run = B_CALLS_C("--bounties", "10");
    assert_has(run.out, "buys back 9.16 points: the whole ICM cost, and 6.44 more");
    run = THREE("--shove", "B", "--call", "C", "--bounties", "10");
    assert_has(run.out, "C does not cover B");
}

/* B puts in 1870 for a pot of 4030; with the big-blind ante, 1900 for 4100. */
TEST(posted_chips_count_once) {
    program_run run =
        B_CALLS_C("--blinds", "50/100", "--sb", "C", "--bb", "B", "--ante", "30", JSON);
    assert_json(run, "/results/0/exact", "187/403");
    run = B_CALLS_C("--blinds", "50/100", "--sb", "C", "--bb", "B", "--bb-ante", "100", JSON);
    assert_json(run, "/results/0/exact", "19/41");
}

TEST(the_quick_form_needs_no_stacks) {
    program_run run = RUN("allin", "--call", "9", "--pot", "22", "--bounty", "8", "--places", "0");
    assert_has(run.out, "from 41% to 30%");
    run = RUN("allin", "--bounty", "$50", "--chips", "40k", "--worth", "100", JSON);
    assert_json(run, "/results/0/exact", "20000");
}

/* A knocks out both, or C alone when B folds: B gets 30 instead of 30 + 20 * 3/10. */
TEST(a_multiway_call_is_set_against_the_showdown_without_the_caller) {
    const program_run run = THREE("--shove", "A", "--call", "C,B", "--orders", "A>B=C:100%", JSON);
    assert_json(run, "/results/0/exact", "-6");
}

TEST(equal_prizes_need_no_equity) {
    const program_run run =
        RUN("allin", "--stacks", "5,3,2", "--payouts", "9,9,9", "--shove", "1", "--call", "2");
    assert_exit(run, 0);
    assert_has(run.out, "winning and losing are worth the same");
}

TEST(misuse_is_named) {
    assert_rejected(RUN("allin"), "needs --stacks");
    assert_rejected(RUN("allin", "--call", "9", "--pot", "5"), "cannot hold a call");
    assert_rejected(RUN("allin", "--call", "9", "--pot", "22", "--win", "1"),
                    "--win needs --stacks");
    assert_rejected(THREE("--shove", "A"), "needs --call");
    assert_rejected(THREE("--shove", "A", "--call", "A"), "named twice");
    assert_rejected(THREE("--shove", "A", "--call", "B,C"), "needs --orders");
    assert_rejected(B_CALLS_C("--orders", "B>C:40%,C>B:50%"), "add up to 0.9");
    assert_rejected(B_CALLS_C("--orders", "B>A:100%"), "not in the showdown");
    assert_rejected(B_CALLS_C("--orders", "B"), "not a showdown order");
    assert_rejected(B_CALLS_C("--win", "90%", "--tie", "20%"), "more than 1");
    assert_rejected(B_CALLS_C("--blinds", "50/100", "--bb", "B"), "--sb");
    assert_rejected(B_CALLS_C("--blinds", "0/5000", "--bb", "A"), "A is all in from posting");
    assert_rejected(B_CALLS_C("--table", "A,B"), "not at the table");
    assert_rejected(B_CALLS_C("--envelopes", "2x15"), "too few");
    assert_rejected(B_CALLS_C("--progressive", "50%"), "none are given");
}

/* 30% and 100% of the big blind are the antes of posted_chips_count_once. */
TEST(an_ante_in_percent_is_of_the_big_blind) {
    program_run run =
        B_CALLS_C("--blinds", "50/100", "--sb", "C", "--bb", "B", "--ante", "30%", JSON);
    assert_json(run, "/results/0/exact", "187/403");
    run = B_CALLS_C("--blinds", "50/100", "--sb", "C", "--bb", "B", "--bb-ante", "100%", JSON);
    assert_json(run, "/results/0/exact", "19/41");
    assert_rejected(B_CALLS_C("--ante", "10%"), "needs a big blind");
}

/* B adds 1000 for a pot of 4000. */
TEST(a_scale_on_one_blind_is_read_only_when_it_cannot_be_of_both) {
    const program_run run = B_CALLS_C("--blinds", "500/1k", "--sb", "C", "--bb", "B", JSON);
    assert_json(run, "/results/0/exact", "1/4");
    assert_rejected(B_CALLS_C("--blinds", "1/2k", "--sb", "C", "--bb", "B"), "1k/2k");
    assert_rejected(B_CALLS_C("--blinds", "0.5/1万", "--sb", "C", "--bb", "B"), "1k/2k");
}

TEST(no_amount_is_taken_for_another) {
    assert_rejected(B_CALLS_C("--blinds", "50%/100%", "--sb", "C", "--bb", "B"), "share");
    assert_rejected(B_CALLS_C("--ante", "1/8"), "share");
    assert_rejected(B_CALLS_C("--tie", "1"), "1%");
    assert_rejected(B_CALLS_C("--bounties", "5", "--bounties", "6"), "twice");
    assert_rejected(RUN("allin", "--call", "9", "--pot", "22", "--bounty", "50%"),
                    "--bounty takes");
    assert_rejected(RUN("allin", "--call", "50%", "--pot", "22"), "--call takes");
    assert_rejected(RUN("allin", "--call", "9", "--call", "8", "--pot", "22"), "twice");
    assert_rejected(RUN("allin", "--call", "9", "--pot", "22", "--bounty", "$8"), "mix cash");
    assert_rejected(RUN("allin", "--bounty", "5", "--chips", "$100", "--worth", "40k"),
                    "takes chips");
    assert_json(RUN("allin", "--call", "$9", "--pot", "$22", "--bounty", "$8", JSON),
                "/results/1/exact", "3/10");
}

TEST(the_report_says_that_bounties_are_whole) {
    assert_has(B_CALLS_C("--bounties", "10", "--progressive", "50%").out, "taken whole, not");
    assert_has(B_CALLS_C("--bounties", "10").out, "pays all of one");
}

/* B, the small blind, adds 50 and not 10. C can win 180, and B takes the side pot of 80 either way,
 * so B has 2950 after a fold, 2980 after a loss and 3160 after a win. */
TEST(a_short_shove_is_called_for_the_big_blind) {
    const program_run run =
        RUN("allin", "--stacks", "A=5000,B=3000,C=60", "--payouts", "50,30,20", "--shove", "C",
            "--call", "B", "--blinds", "50/100", "--sb", "B", "--bb", "A");
    assert_has(run.out, "= -1/6");
    assert_has(run.out, "A could check");
}

/* B has 32.75 after a fold or a tie, 40 after a win and 74/3 after a loss. With ties of 10%,
 * 40 w + 3.275 + (0.9 - w) 74/3 = 32.75 at w = 873/1840, and the equity is 5% more. */
TEST(ties_move_the_equity_needed) {
    assert_json(B_CALLS_C("--tie", "10%", JSON), "/results/1/exact", "193/368");
}
