#include "lang/poker/field.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <unistd.h>

typedef enum { STACKS, PAYOUTS, NAMES, BOUNTIES, ENVELOPES } subject;

typedef struct {
    const char *text; /* of a file when it has a line break */
    const char *expected;
} example;

static void add_numbers(xo_text *out, const xo_number *numbers, size_t count) {
    for (size_t i = 0; numbers && i < count; i++) {
        xo_text_add_fmpq(out, numbers[i].fraction);
        xo_text_add(out, " ");
    }
}

/* Names and bounties are read for two players, Ann and Bob. */
static bool read_subject(xo_poker_field *field, xo_text *out, subject what,
                         const xo_poker_input *input, const char *structure) {
    if (what == ENVELOPES) {
        xo_poker_envelopes envelopes;
        const bool ok = xo_poker_read_envelopes(&envelopes, input, ctx);
        add_numbers(out, envelopes.counts, envelopes.kinds);
        add_numbers(out, envelopes.values, envelopes.kinds);
        xo_poker_envelopes_clear(&envelopes);
        return ok;
    }
    if (what == PAYOUTS) {
        return xo_poker_read_payouts(field, input, structure, ctx);
    }
    const xo_poker_input pair = {.option = "stacks", .text = "Ann=2,Bob=1"};
    return xo_poker_read_stacks(field, what == STACKS ? input : &pair, NULL, ctx) &&
           (what == STACKS ||
            (what == NAMES ? xo_poker_read_names : xo_poker_read_bounties)(field, input, ctx));
}

/* All that was read, or "!" and the message. For xo_free. */
static char *describe(subject what, const char *text, const char *structure) {
    char path[] = P_tmpdir "/exactodds-XXXXXX";
    const int file = mkstemp(path);
    ck_assert_int_eq(write(file, text, strlen(text)), (ssize_t)strlen(text));
    close(file);
    const xo_poker_input input = {.option = "it", .text = strchr(text, '\n') ? path : text};
    xo_poker_field field;
    xo_poker_field_init(&field);
    xo_text out = {0};
    if (read_subject(&field, &out, what, &input, structure)) {
        for (size_t i = 0; field.names && i < field.players; i++) {
            xo_text_format(&out, "%s|", field.names[i]);
        }
        add_numbers(&out, field.stacks, field.players);
        add_numbers(&out, field.bounties, field.players);
        add_numbers(&out, field.prizes, field.places);
        xo_text_add(&out, field.in_percent ? "% " : "");
        if (field.bounty_type == XO_STRUCTURE_PROGRESSIVE) {
            add_numbers(&out, &field.total_chips, 1);
            add_numbers(&out, &field.progressive_fraction, 1);
        }
        out.bytes[--out.length] = '\0';
    } else {
        xo_text_format(&out, "!%s", ctx->failure.message);
    }
    xo_poker_field_clear(&field);
    unlink(path);
    return xo_text_take(&out);
}

static void check(subject what, example one, const char *structure) {
    char *found = describe(what, one.text, structure);
    const bool ok = *one.expected == '!' ? *found == '!' && strstr(found, one.expected + 1)
                                         : strcmp(found, one.expected) == 0;
    ck_assert_msg(ok, "%.300s\ngave %.300s, not %s", one.text, found, one.expected);
    xo_free(found);
}

#define CHECK(what, ...)                                                                           \
    for (const example *one = (const example[]){__VA_ARGS__, {0}}; one->text; one++) {             \
        check(what, *one, NULL);                                                                   \
    }

TEST(lists) {
    CHECK(STACKS, {"5000,3000,0", "5000 3000 0"}, {"50k 1.2M", "50000 1200000"},
          {"5,000 3,000", "5000 3000"}, {"5,000, 3,000", "5000 3000"}, {"5 000; 30", "5000 30"},
          {"0.0005,0.0003", "1/2000 3/10000"}, {"500,300,200", "500 300 200"},
          {"4,3,2,1", "4 3 2 1"}, {"5000,80,300", "5000 80 300"}, {"[7, 8]", "7 8"},
          {"５万、３万", "50000 30000"}, {"2x70,5", "70 70 5"},
          {"Ann Lee=5,000,Bob=3k", "Ann Lee|Bob|5000 3000"},
          {"Ann = 5,000 Bob = 3", "Ann|Bob|5000 3"});
}

TEST(doubtful_lists_are_refused) {
    CHECK(STACKS, {"5,000,3,000", "!ambiguous"}, {"1,500,2,500", "!ambiguous"},
          {"125,000,300", "!ambiguous"}, {"$125,500,$110,200", "!ambiguous"},
          {"5 000 3 000", "!ambiguous"}, {"1 500 2 500", "!ambiguous"},
          {"5.000 3.000", "!ambiguous"}, {"50,30, 20", "!ambiguous"}, {"5,-1", "!negative"},
          {"5,,3", "!lacks"}, {"", "!lacks"}, {"Ann=5,7,Bob=3", "!"}, {"5x,3", "!"},
          {"$5,€3", "!same unit"}, {"stakcs.txt", "!missing"}, {"2024-stacks.csv", "!missing"},
          {"stacks", "!missing"}, {"100001x5.0", "!limit"}, {"100000x1e5000", "!limit"},
          {"1e-5000,1", "!limit"}, {"Ann,1e5000\nBob,3\n", "!limit"});
}

TEST(tables_of_stacks) {
    static const char *const both = "Ann|Bob|5000 3000";
    CHECK(STACKS, {"5,000\n3,000\n", "5000 3000"}, {"5000,3000\n", "5000 3000"},
          {"Ann,5000\nBob,3000\n", both}, {"1. Ann 5,000\n2. Bob 3,000\n", both},
          {"3\tAnn\t5000\n7\tBob\t3000\n", both}, {"5000;Ann\n3000;Bob\n", both},
          {"Chip counts\nAnn 5000\nBob 3000\n", both}, {"Who,Chips\nAnn,5k\nBob,3k\n", both},
          {"順位,名前,チップ\n1,Ann,5000\n2,Bob,3000\n", both},
          {"Rank,Seat,Player,Chips\n1,4,Ann,5000\n2,2,Bob,3000\n", both},
          {"1 5000\n2 3000\n", "5000 3000"}, {"Ann Lee 50\nBob 30\n", "Ann Lee|Bob|50 30"},
          {"Ann,5000,$2.50\nBob,3000,$5\n", "Ann|Bob|5000 3000 5/2 5"},
          {"name,bounty,stack\nAnn,,5\nBob,2,3\n", "Ann|Bob|5 3 0 2"},
          {"Ann,12,500\nBob,3,250\n", "!ambiguous"}, {"5000,50\n3000,25\n", "!ambiguous"},
          {"3\t5000\n7\t3000\n", "!no header"}, {"Ann\t$50\t900\nBob\t$20\t800\n", "!no header"},
          {"Ann,5\nBob,-3\n", "!negative"}, {"Ann - 5000\nBob - 3000\n", both},
          {"1.5k,2k\n", "1500 2000"}, {"Ann 5,000 chips\nBob 3,000 chips\n", "!ambiguous"},
          {"name,stack,bounty\nAnn,5,000\n", "!ambiguous"},
          {"name,stack,bounty\nAnn,5,1e5000\n", "!limit"},
          {"name,stack\nAnn,1e5000\nBob,many\n", "!limit"},
          {"Ann\t5000\t50 BB\nBob\t300\t3 BB\n", "!no header"});
}

TEST(a_total_must_be_the_total) {
    CHECK(STACKS, {"Ann,50\nBob,30\nTotal,80\nAverage,40\n", "Ann|Bob|50 30"},
          {"Ann,50\nBob,30\nTotal,20\n", "!not the total"},
          {"Ann,50\nBob,30\nAverage,20\n", "!not the average"},
          {"50\n30\nTotal chips: 90\n", "!not the total"},
          {"1 Ann 50\n2 Bob 30\nTotal 90\n", "!not the total"},
          {"Sum41,50\nSummer,30\n", "Sum41|Summer|50 30"});
    CHECK(PAYOUTS, {"1\t$50\n2-3\t$20\nTotal\t$90\n", "50 20 20"},
          {"1\t$50\n2-3\t$20\nTotal\t$70\n", "!not the total"});
}

TEST(payouts) {
    CHECK(PAYOUTS, {"50%,30%,20%", "50 30 20 %"}, {"60%,50%", "!more than 100%"},
          {"50%,30", "!same unit"}, {"50%\n30\n", "!not a percentage"}, {"2-3=5,1=9", "9 5 5"},
          {"Place,%\n1,50.125\n2,30\n", "401/8 30 %"},
          {"Place,Payout,%\n1,70,70%\n2,30,30%\n", "70 30"},
          {"1st $2,062.96\n2nd-3rd $7\n", "51574/25 7 7"}, {"$4.089.787\n$5.000\n", "4089787 5000"},
          {"Sija;Prize\n1;9\n2-3;5\n", "9 5 5"}, {"Payouts\n1st place\t9\n2nd place\t5\n", "9 5"},
          {"1\t9\n3\t5\n", "!gap"}, {"1,500\n2,300\n4,200\n", "!ambiguous"},
          {"1,50\n", "!ambiguous"}, {"1st place: $9\n2 - 3 - $5\n", "9 5 5"},
          {"From,To,Prize\n1,1,9\n2,3,5\n", "9 5 5"}, {"1-2\t9\n2-3\t5\n", "!overlap"},
          {"1\t9\n2-100001\t5\n", "!limit"});
}

TEST(a_name_keeps_its_number_and_drops_its_colon) {
    static const char *const both = "Ann|Bob|5000 3000";
    static const char *const numbered = "Player 1|Player 2|5000 3000";
    CHECK(STACKS, {"Player 1 5000\nPlayer 2 3000\n", numbered},
          {"Player 1,5000\nPlayer 2,3000\n", numbered},
          {"Player 1: 5,000\nPlayer 2: 3,000\n", numbered},
          {"Player 1,50\nPlayer 2,30\n", "Player 1|Player 2|50 30"},
          {"Agent 47 5000\nAgent 99 3000\nAnn 40\n", "Agent 47|Agent 99|Ann|5000 3000 40"},
          {"Player 1,500\nPlayer 2,300\n", "!ambiguous"}, {"Ann: 5000\nBob: 3000\n", both},
          {"Ann:5,000\nBob:3,000\n", both}, {"Ann=5000\nBob=3000\n", both},
          {"Ann — 5000\nBob — 3000\n", both});
}

TEST(no_row_or_column_of_stacks_is_taken_for_another) {
    CHECK(STACKS, {"Ann,5000\nBo,3000\nName,Chips\nCy,2000\n", "!above the header"},
          {"Ann,50\nBo,30\nChips in play,80\n", "!not a player"},
          {"Ann Lee\t\nBo\t30\n", "!no amount"}, {"Level 12\nAnn 50\n", "!not a player"},
          {"Ann,50\nBo,30\nCy,20\nYhteensä,100\n", "!may be a total"},
          {"Ann,30\nBo,20\nCy,50\n", "Ann|Bo|Cy|30 20 50"}, {"10\n20\n30\n60\n", "10 20 30 60"},
          {"1\n5000\n2\n3000\n", "!every other line"},
          {"Player,Stack,Chips\nAnn,50,5000\n", "!both"},
          {"Player,Chips,KO\nAnn,5000,2\nBo,3000,0\n", "!count knockouts"},
          {"Player,Chips,KO\nAnn,5000,50\nBo,3000,25\n", "Ann|Bo|5000 3000 50 25"},
          {"Player,Chips,KO ($)\nAnn,5000,2\nBo,3000,1\n", "Ann|Bo|5000 3000 2 1"},
          {"Player,Chips,KO,Bounties\nAnn,5000,2,7\nBo,3000,0,5\n", "Ann|Bo|5000 3000 7 5"},
          {"Ann\t94,600\t59\nBo\t83,600\t52\n", "!no header"},
          {"Ann\t5000\t0\nBo\t3000\t2\n", "!no header"},
          {"Ann\t5000\t25\nBo\t3000\t50\n", "Ann|Bo|5000 3000 25 50"});
    CHECK(BOUNTIES, {"Player,KO\nAnn,2\nBob,1\n", "!count knockouts"});
    CHECK(ENVELOPES, {"Value,Count,Left\n900,3,1\n50,80,3\n", "1 3 900 50"},
          {"Value,Count,Drawn\n900,3,1\n", "!drawn"}, {"Value,Drawn,Left\n900,2,1\n", "1 900"});
}

TEST(counts_of_prizes_are_not_places) {
    CHECK(PAYOUTS, {"Winners,Prize\n1,9\n2,5\nTotal,19\n", "9 5 5"},
          {"Count,Prize\n1,9\n,5\n", "!whole"}, {"Place,Players,Prize\n1,1,9\n2-3,2,5\n", "9 5 5"},
          {"Place,Players,Prize\n1,1,9\n2,2,5\n", "!this count"},
          {"Anzahl,Prize\n1,9\n2,5\n", "!count of them"},
          {"Place,Bis,Prize\n1,1,9\n2,4,5\n", "!count of them"},
          {"From,To,Prize\n1,,9\n2,3,5\nTotal,,19\n", "9 5 5"},
          {"From,To,Prize\n1,1,9\n2,1,5\n", "!does not end"},
          {"Place,Prize (total)\n1,9\n2-3,10\n", "!whole range"},
          {"1\n$9\n2\n$5\n", "!every other line"}, {"9\n5\n14\n", "!larger"},
          {"0\n9\n5\n", "0 9 5"}, {"1st — $0.5k\n2) $0.3k\n", "500 300"},
          {"215x3", "!may be the count"}, {"3x215", "215 215 215"}, {"3x2.0", "2 2 2"},
          {"3x$2", "2 2 2"}, {"1x9,3x2", "9 2 2 2"});
}

TEST(structure_files) {
    CHECK(PAYOUTS,
          {"{\"structures\":[{\"chips\":9e5,\"bountyType\":\"PKO\",\"progressiveFactor\":0.1,"
           "\"prizes\":{\"3\":0.10000000000000000001,\"1\":1182}}]}\n",
           "1182 1182 10000000000000000001/100000000000000000000 900000 9/10"},
          {"{\"prizes\":{\"1\":99999999999999999999999}}\n", "!limit"},
          {"{\"prizes\":{\"1\":5,\"99999999999999999999\":1}}\n", "!limit"},
          {"{\"prizes\":{\"1\":1e5000}}\n", "!limit"}, {"{\"prizes\":{\"1\":-5}}\n", "!negative"},
          {"{\"prizes\":{\"2\":5}}\n", "!place"},
          {"{\"prizes\":{\"1\":5,\"2-3\":1}}\n", "!not a place"}, {"{\"prizes\":\n", "!JSON"});
    const char *two = "{\"structures\":[{\"name\":\"a\",\"prizes\":{\"1\":5}}],\"folders\":"
                      "[{\"structures\":[{\"name\":\"b\",\"prizes\":{\"1\":7}}]}]}\n";
    check(PAYOUTS, (example){two, "!2 structures"}, NULL);
    check(PAYOUTS, (example){two, "7"}, "b");
    check(PAYOUTS, (example){two, "5"}, "1");
    check(PAYOUTS, (example){two, "!0 structures"}, "3");
}

TEST(a_structure_loses_no_key_and_no_digit) {
    CHECK(PAYOUTS, {"{\"prizes\":{\"1\":50,\"2\":30,\"2\":20}}\n", "!\"2\" is given twice"},
          {"{\"prizes\":{\"1\":50,\"\\u0031\" :20}}\n", "!\"1\" is given twice"},
          {"{\"prizes\":{\"1\":5},\"x\":[{}],\"prizes\":{\"1\":9}}\n", "!twice"},
          {"{\"name\":\"name\",\"x\":\"\\\"}:\",\"prizes\":{\"1\":5},\"1\":0}\n", "5"},
          {"{\"prizes\":{\"1\":999999999999999999}}\n", "999999999999999999"},
          {"{\"prizes\":{\"1\":18446744073709551616}}\n", "!limit of 18 digits"},
          {"{\"prizes\":{\"1\":\"18446744073709551616\"}}\n", "18446744073709551616"},
          {"{\"prizes\":{\"1\":5}}\n{\"prizes\":{\"1\":7}}\n", "!JSON"},
          {"{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{\n", "!JSON"}, {"{\"priz\n", "!JSON"},
          {"{\"bountyType\":\"PKO\",\"prizes\":{\"1\":5}}\n", "!no progressiveFactor"},
          {"// Sunday\n{\"prizes\":{\"1\":5}}\n", "!JSON"},
          {"{\"prizes\":{\"1\":null}}\n", "!not a plain number"});
}

TEST(names_bounties_and_envelopes) {
    CHECK(NAMES, {"Cy Li, Di", "Cy Li|Di|2 1"}, {"Name\nCy\nDi\n", "Cy|Di|2 1"}, {"Cy", "!1 for 2"},
          {"names.txt", "!missing"});
    CHECK(BOUNTIES, {"50", "Ann|Bob|2 1 50 50"}, {"Bob=7", "Ann|Bob|2 1 0 7"},
          {"Bob,7\nAnn,9\n", "Ann|Bob|2 1 9 7"}, {"Cy=7", "!no player"},
          {"Bob=7,Bob=8", "!two bounties"}, {"1,2,3", "!3 for 2"});
    CHECK(ENVELOPES, {"1x100000,10x5000", "1 10 100000 5000"},
          {"Value\tLeft\n$100,000\t1\n$5,000\t10\nTotal\t11\n", "1 10 100000 5000"},
          {"count,value\n1.5,7\n", "!whole"}, {"0x5", "!at least one"});
}

TEST(a_long_file_is_refused) {
    xo_text text = {0};
    for (int i = 0; i <= XO_MOST_PLAYERS; i++) {
        xo_text_add(&text, "5\n");
    }
    check(STACKS, (example){text.bytes, "!limit"}, NULL);
    xo_text_clear(&text);
}

TEST(a_pool_turns_percentages_into_money) {
    xo_poker_field field;
    xo_poker_field_init(&field);
    const xo_poker_input input = {.option = "payouts", .text = "62.5%,30%"};
    const fmpq_t pool = {{200, 1}};
    assert_ok(xo_poker_read_payouts(&field, &input, NULL, ctx));
    assert_ok(xo_poker_share_pool(&field, pool, ctx));
    assert_fraction(field.prizes, "125");
    assert_fails(xo_poker_share_pool(&field, pool, ctx), XO_INVALID, "not percentages");
    xo_poker_field_clear(&field);
}
