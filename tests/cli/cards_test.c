/* The commands for cards, and the files of poker sites. */
#include "tests/support/certificate.h"

#define JSON "--format", "json"
#define PASTE(text, ...)                                                                           \
    run_program((program_call){.arguments = WORDS(__VA_ARGS__), .input = (text)})

static void assert_error(program_run run, const char *words) {
    assert_exit(run, 2);
    assert_has(run.err, words);
}

/* Of 44 rivers, two deuces and four sevens give the sixes the higher straight. */
TEST(equity_gives_wins_and_ties_apart) {
    program_run run = RUN("equity", "As2s", "6d6c", "--board", "3s4s5h9d", "--exact", JSON);
    assert_json(run, "/results/0/items/1/exact", "3/22");
    run = RUN("equity", "AsKs", "2%");
    assert_has(run.out, "2%   JJ+\n");
    assert_has(RUN("equity", "AsKs", "AdKd").out, "50.00%  7.16%  85.69%");
    assert_error(RUN("equity", "AA", "KK", "--dead", "Xx"), "Xx");
}

/* The published chart has the small blind shove K2o up to 11.6 big blinds, and T4s up to 10.5. The
 * big blind calls with Q2o up to 5.6. */
TEST(heads_up_agrees_with_the_published_chart) {
    static const char *const CASES[][3] = {
        {"11.5;20", "/tables/0/rows/12/1/text", "K2o"},
        {"20;11.8", "/tables/0/rows/12/1/text", "."},
        {"10.4;10.4", "/tables/0/rows/4/10/text", "T4s"},
        {"10.7;10.7", "/tables/0/rows/4/10/text", "."},
        {"5.5;9", "/tables/1/rows/12/2/text", "Q2o"},
        {"5.8;9", "/tables/1/rows/12/2/text", "."},
        {"10;10", "/tables/0/title", "player 1 shoves: 58.3% of hands"},
        {"10;10", "/tables/1/title", "player 2 calls player 1: 37.4% of hands"},
    };
    for (size_t i = 0; i < (size_t)FLINT_MIN(rounds(8), 8); i++) {
        const program_run run = RUN("pushfold", "--stacks", CASES[i][0], "--blinds", "0.5/1", JSON);
        assert_json(run, CASES[i][1], CASES[i][2]);
        assert_json(run, "/results/2/decimal", "0");
    }
}

TEST(pushfold_needs_a_table_in_order) {
    assert_error(RUN("pushfold", "--stacks", "10,10"), "no blinds");
    assert_error(RUN("pushfold", "--stacks", "12x100", "--blinds", "1/2"), "--table");
    assert_error(RUN("pushfold", "--stacks", "10,10,10", "--blinds", "1/2", "--sb", "1"),
                 "one after the other");
    assert_error(RUN("pushfold", "--stacks", "10,2", "--blinds", "1/2"), "all in from posting");
    char *certificate = CERTIFY("pushfold", "--stacks", "5,5,5", "--blinds", "1/2", "--grid", "1");
    assert_rejected(certificate, 3, "pushfold");
    xo_free(certificate);
}

/* One hand, in which Ann opens to 250, Cy (2) shoves 2,000, and Bo is to call from the big blind.
 */
static const char *const HISTORIES[] = {
    "PokerStars Hand #7: Tournament #1, $5+$1 USD Hold'em No Limit - Level V (50/100) - "
    "2024/01/02\n"
    "Table '1 1' 9-max Seat #2 is the button\n"
    "Seat 2: Ann (5000 in chips) is sitting out\nSeat 5: Cy (2) (2000 in chips)\nSeat 7: Bo (3000 "
    "in chips)\n"
    "Ann: posts the ante 10\nCy (2): posts the ante 10\nBo: posts the ante 10\n"
    "Cy (2): posts small blind 50\nBo: posts big blind 100\n*** HOLE CARDS ***\n"
    "Dealt to Bo [Kh 9d]\nAnn: raises 150 to 250\nAnn said, \"Hand #9\"\n"
    "Cy (2): raises 1740 to 1990 and is all-in\nBo: folds\nAnn: folds\n*** SUMMARY ***\n"
    "Seat 2: Ann (button) folded\nSeat 5: Cy (2) (small blind) collected (630)\n",

    "Poker\u00a0Hand #TM7: Tournament #1, Daily $6 Hold’em No Limit - Level5(50/100) - 2024/01/02\n"
    "Table '1' 8-max Seat #2 is the button\n"
    "Seat 2: Ann (5,000 in chips)\nSeat 5: Cy (2) (2,000 in chips)\nSeat 7: Bo (3,000 in chips)\n"
    "Bo: posts the ante 10\nAnn: posts the ante 10\nCy (2): posts the ante 10\n"
    "Cy (2): posts small blind 50\nBo: posts big blind 100\n*** HOLE CARDS ***\n"
    "Dealt to Ann \nDealt to Bo [Kh 9d]\nAnn: raises 150 to 250\n"
    "Cy (2): raises 1,740 to 1,990 and is all-in\n",

    "Winamax Poker - Tournament \"Soir\" buyIn: 5€ + 1€ level: 5 - HandId: #1-7-3 - Holdem no "
    "limit (10/50/100)\n"
    "Table: 'Soir(1)#0' 6-max (real money) Seat #2 is the button\n"
    "Seat 2: Ann (5000)\nSeat 5: Cy (2) (2000)\nSeat 6: Bo (3000)\n*** ANTE/BLINDS ***\n"
    "Ann posts ante 10\nCy (2) posts ante 10\nBo posts ante 10\nCy (2) posts small blind 50\n"
    "Bo posts big blind 100\nDealt to Bo [Kh 9d]\n*** PRE-FLOP ***\nAnn raises 150 to 250\n"
    "Cy (2) raises 1740 to 1990 and is all-in\nBo calls 1890\n*** FLOP *** [2c 3c 4c]\nBo folds\n",

    "#Game No : 7\n***** Hand History for Game 7 *****\n"
    "NL Texas Hold'em $6 USD Buy-in Trny:1 Level:4  Blinds-Antes(25/50 -5) - Monday\n"
    "Table Turbo #1 (Real Money)\nSeat 2 is the button\nTotal number of players : 3/9\n\n"
    "Seat 7: Bo ( 3,000 )\n\nSeat 2: Ann ( 5,000 )\n\nSeat 5: Cy (2) ( 2,000 )\nTrny:1 Level:5\n"
    "Blinds-Antes(50/100 -10)\nAnn posts ante [10]\nCy (2) posts ante [10]\nBo posts ante [10]\n"
    "** Dealing down cards **\nDealt to Bo [  Kh 9d ]\nAnn raises [250]\nCy (2) is all-In  "
    "[1,940]\n"
    "Bo folds.\n",

    "***** Hand History For Game 7abc *****\n50/100 Tourney Texas Holdem Game Table (NL) (MTT "
    "Tournament #1)\n"
    "Table (1) Table #1 (Real Money) -- Seat 2 is the button\n"
    "Seat 2: Ann (5000)\nSeat 5: Cy (2) (2000)\nSeat 7: Bo (3000)\n"
    "Ann posts ante (10)\nCy (2) posts ante (10)\nBo posts ante (10)\nCy (2) posts small blind "
    "(50)\n"
    "Bo posts big blind (100)\nDealt to Bo [ Kh, 9d ]\nAnn raises 250 to 250\n"
    "Cy (2) raises 1939 to 1989\nCy (2) is all-In.\nBo calls (1890)\n",

    "***** 888poker Hand History for Game 7 *****\n50 $/100 $ Blinds No Limit Holdem - ***\n"
    "Tournament #1 5 $ + 1 $ - Table #1 9 Max (Real Money)\nSeat 2 is the button\n"
    "Seat 2: Ann ( 5.000 $ )\nSeat 5: Cy (2) ( 2\u00a0000 $ )\nSeat 7: Bo ( $3,000 )\n"
    "Ann posts ante [10 $]\nCy (2) posts ante [10 $]\nBo posts ante [10 $]\n"
    "Cy (2) posts small blind [50 $]\nBo posts big blind [100 $]\n** Dealing down cards **\n"
    "Dealt to Bo [ Kh, 9d ]\nAnn raises [250 $]\nCy (2) raises [1.940 $]\nBo folds\n",
};

TEST(each_site_gives_the_hand_that_can_be_typed) {
    program_run run =
        RUN("allin", "--stacks", "Ann=5000,Cy=2000,Bo=3000", "--payouts", "65,35", "--blinds",
            "50/100", "--sb", "Cy", "--bb", "Bo", "--ante", "10", "--in", "Ann=250", "--shove",
            "Cy", "--call", "Bo", "--range", "QQ", "--cards", "Bo=Kh9d", JSON);
    assert_json(run, "/results/0/exact", "63/142");
    char *gain = xo_string_copy(json_at(run, "/results/4/exact"));
    for (size_t i = 0; i < XO_COUNT(HISTORIES); i++) {
        run = PASTE(HISTORIES[i], "allin", "--stacks", "-", "--payouts", "65,35", "--range", "QQ",
                    JSON);
        assert_json(run, "/results/0/text",
                    "Cy (2) shoves, Bo decides with Kh9d; Ann leaves 250 in the pot");
        assert_json(run, "/results/5/name", "gain from calling");
        assert_json(run, "/results/5/exact", gain);
    }
    xo_free(gain);
}

#define HEADER(number) "PokerStars Hand #" number ": Tournament #1, Hold'em No Limit (50/100)\n"
#define SEATS "Seat 1: A (900 in chips, $7.50 bounty)\nSeat 2: B (300 in chips, $5 bounty)\n"

TEST(one_of_several_hands_is_chosen) {
    const char *two = HEADER("501") SEATS
        "\n" HEADER("502") "Seat 1: A (600 in chips)\nSeat 2: B (600 in chips)\n";
    assert_error(PASTE(two, "icm", "--stacks", "-", "--payouts", "1"), "has 2 hands");
    assert_error(PASTE(two, "icm", "--stacks", "-", "--payouts", "1", "--hand", "3"), "as in 502");
    static const char *const CHOICES[][2] = {
        {"1", "3/4"}, {"#501", "3/4"}, {"502", "1/2"}, {"last", "1/2"}};
    for (size_t i = 0; i < XO_COUNT(CHOICES); i++) {
        assert_json(
            PASTE(two, "icm", "--stacks", "-", "--payouts", "1", "--hand", CHOICES[i][0], JSON),
            "/results/0/items/0/exact", CHOICES[i][1]);
    }
}

TEST(what_a_history_leaves_open_gets_a_message) {
    const char *hand = HEADER("1") SEATS
        "A: posts small blind 50\nB: posts big blind 100\nDealt to B [2c 2d]\nA: folds\n";
    assert_error(PASTE(hand, "pushfold", "--stacks", "-", "--payouts", "9"), "--progressive");
    assert_error(PASTE(hand, "allin", "--stacks", "-"), "B faces no all-in");
    assert_error(PASTE(hand, "icm", "--stacks", "-", "--payouts", "9", "--others", "500"),
                 "has bounties");
    assert_has(PASTE(hand, "icm", "--stacks", "-", "--payouts", "9").out, "--others");
    assert_json(PASTE(hand, "icm", "--stacks", "-", "--payouts", "9", "--others", "600",
                      "--bounties", "0", JSON),
                "/results/0/items/0/exact", "9/2");
    assert_error(PASTE(hand, "icm", "--stacks", "1,2", "--payouts", "-"), "has no prizes");
    assert_error(PASTE(HEADER("1") SEATS, "allin", "--stacks", "-", "--shove", "A", "--call", "B"),
                 "not clear");
    assert_error(PASTE("PokerStars Hand #1: Hold'em No Limit ($1/$2)\n" SEATS, "icm", "--stacks",
                       "-", "--payouts", "1"),
                 "cash game");
    assert_error(PASTE("PokerStars Hand #1: Tournament #1, 6+ Hold'em (5/10)\n" SEATS
                       "B: posts big blind 10\n",
                       "pushfold", "--stacks", "-"),
                 "full deck");
    assert_error(
        PASTE(SEATS "Seat 3: C will play later\n", "icm", "--stacks", "-", "--payouts", "1"),
        "no stack");
}

/* A must put in all 80, and not just the 60 that B could post, so C loses 30 more by calling. */
TEST(a_short_big_blind_does_not_lower_the_price) {
    const program_run run = PASTE(
        HEADER("1") "Seat 1: A (80 in chips)\nSeat 2: C (900 in chips)\nSeat 3: B (60 in chips)\n"
                    "C: posts small blind 50\nB: posts big blind 60 and is all-in\n",
        "allin", "--stacks", "-", "--shove", "B", "--call", "A,C", "--orders", "A>B>C:1", JSON);
    assert_json(run, "/results/0/exact", "-30");
}

#define SUMMARY(number, places)                                                                    \
    "PokerStars Tournament #" number ", No Limit Hold'em\nBuy-In: $500/$20 USD\n3 players\n"       \
    "Tournament started 2024/01/02\n" places "\nYou finished in 2nd place.\n"
#define PAID                                                                                       \
    "  1: a, 5 (Korea, Republic of), $1,000.50 (66.7%)\n  2: b (Peru), $499.50 (33.3%)\n  3: c "   \
    "(Chad), \n"

TEST(a_summary_gives_its_prizes_or_says_what_it_lacks) {
#define PRIZES(text, ...) PASTE(text, "icm", "--stacks", "2,1,0", "--payouts", "-", ##__VA_ARGS__)
    assert_json(PRIZES(SUMMARY("8", PAID), JSON), "/results/0/items/0/exact", "1667/2");
    const char *two = SUMMARY("8", PAID)
        SUMMARY("9", "1: a (Peru),  (qualified for the target tournament)\n2: b (Peru),\n");
    assert_error(PRIZES(two), "2 tournaments");
    assert_json(PRIZES(two, "--structure", "9", JSON), "/results/0/items/0/exact", "2/3");
    assert_error(PRIZES(SUMMARY("8", "1: a (Peru), still playing\n")), "before the end");
    assert_error(PRIZES(SUMMARY("8", "1: a (Peru), $9\n")), "cut off");
    assert_error(PRIZES(SUMMARY("8", "2: a (Peru), $9\n3: b (Peru),\n")), "missing");
    assert_error(PRIZES(SUMMARY("8", "1: a (Peru), a ticket\n2: b (Peru), $9\n3: c (Peru),")),
                 "tickets and money");
    assert_error(PRIZES("Winamax Poker - Tournament summary : Soir(1)\nYou won 5€\n"),
                 "all places");
}

TEST(a_settings_file_gives_the_whole_spot) {
    program_run run =
        RUN("allin", "--stacks", "50;20;30;100", "--table", "1-3", "--payouts", "65,35", "--blinds",
            "1/2", "--sb", "2", "--bb", "3", "--bb-ante", "2", "--bounties", "8,12,4,6",
            "--progressive", "25%", "--shove", "2", "--call", "3", JSON);
    char *needed = xo_string_copy(json_at(run, "/results/2/exact"));
    run = run_program((program_call){
        .arguments = WORDS("allin", "--stacks", "s.json", "--payouts", "s.json", "--shove", "SB",
                           "--call", "BB", JSON),
        .files =
            WORDS("s.json",
                  "{\"handdata\": {\"stacks\": [5000, 2000, 3000], \"blinds\": [200, 100, 200],"
                  " \"bounties\": [8, 12.0, 4], \"anteType\": \"BB_ANTE_ANTE_FIRST\"},"
                  " \"eqmodel\": {\"otherstacks\": [100.0], \"otheravgbounty\": 6, \"structure\":"
                  " {\"bountyType\": \"PKO\", \"progressiveFactor\": 0.75, \"prizes\": {\"1\": 65, "
                  "\"2\": 35}}}}")});
    assert_json(run, "/results/2/name", "needed with the bounty");
    assert_json(run, "/results/2/exact", needed);
    xo_free(needed);
    assert_error(PASTE("{\"prizes\": {\"1\": 5}}", "icm", "--stacks", "-", "--payouts", "1"),
                 "handdata");
}
