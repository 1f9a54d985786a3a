/* Ranges as they are written, and equities against the verifier's plain enumeration. */
#include "lang/poker/ranges.h"
#include "tests/support/certificate.h"

#include "tests/support/sheet.h"
#include <stdlib.h>

static void add_cards(xo_text *text, xo_cards *used, slong count) {
    while (count > 0) {
        /* Few ranks and suits make for flushes, full houses and ties. */
        const int most = random_between(0, 3) ? 1 : 2;
        const xo_cards card =
            xo_card((int)random_between(12 - 6 * most, 12), (int)random_between(0, 2 * most - 1));
        if (!(card & *used)) {
            *used |= card;
            xo_cards_write(text, card);
            count--;
        }
    }
}

static void check_random_showdown(slong players, slong on_board, slong size, slong most_hands) {
    xo_text call = {0};
    xo_cards used = 0;
    xo_text_add(&call, "(board = \"");
    add_cards(&call, &used, on_board);
    xo_text_add(&call, "\", dead = \"");
    add_cards(&call, &used, random_between(0, 1) * random_between(1, 3));
    xo_text_add(&call, "\", hands = [");
    for (slong p = 0; p < players; p++) {
        xo_text_add(&call, p > 0 ? ", \"" : "\"");
        const xo_cards before = used;
        add_cards(&call, &used, size);
        xo_cards own = used & ~before;
        for (slong more = random_between(1, most_hands); --more > 0;) {
            xo_text_add(&call, ",");
            add_cards(&call, &own, size);
            xo_text_format(&call, ":%ld/7", random_between(1, 7));
        }
        xo_text_add(&call, "\"");
    }
    xo_text sheet = {0};
    xo_text_format(&sheet, "show equity%s]), equity_wins%s]), equity_ties%s])", call.bytes,
                   call.bytes, call.bytes);
    assert_certified(sheet.bytes, "pot_tied");
    xo_text_clear(&sheet);
    xo_text_clear(&call);
}

TEST(random_showdowns_agree_with_plain_enumeration) {
    for (int round = 0; round < rounds(120); round++) {
        const slong players = random_between(2, round % 2 ? 3 : 6);
        check_random_showdown(players, random_between(2, 5), round % 4 ? 2 : 4,
                              players > 3 ? 2 : 5);
    }
    for (int round = 0; round < rounds(8); round++) {
        check_random_showdown(2 + round % 3, round % 2, 2, 2);
    }
}

TEST(ranges_and_side_pots_agree_with_plain_enumeration) {
    assert_certified(
        "show equity([\"TT+,AQs+,KQs:1/2\", \"22+,A2s+,KTo+\"], \"Qh7h2c\")\n"
        "show equity([\"AA\", \"KQs\", \"76s\"], \"Js 8s\")\n"
        "show allin_gains([50, 30, 20], [5, 3], [1, 2], 0, [\"AsKs\", \"QdQc\", \"7h6h\"])",
        "order_chance");
}

TEST(the_verifier_refuses_false_showdowns) {
    enum { INVALID = 1, UNCHECKED = 3 };
#define RIVER(first, second) "1 showdown 9d5h4s3s _ [ " first " ] [ " second " ]\n"
    assert_valid(
        RIVER("As2s 1", "6d6c 1") "2 pot_share $1 1 = 3/22\n3 order_chance $1 [ 1 0 ] = 3/22");
    assert_rejected(RIVER("As2s 1", "6d6c 1") "2 pot_won $1 0 = 3/22", INVALID, "step 2");
    assert_rejected(RIVER("As2s 1", "As6c 1") "2 pot_won $1 0 = 0", INVALID, "dealt");
    assert_rejected(RIVER("As2s 1 2sAs 1", "6d6c 1"), INVALID, "twice");
    assert_rejected(RIVER("AsAs 1", "6d6c 1"), INVALID, "different cards");
    assert_rejected(RIVER("As2s 1", "6d6c7c8c 1"), INVALID, "all of four");
    assert_rejected(RIVER("As2s 1", ""), INVALID, "empty");
    assert_rejected("1 showdown As As [ 2s3s 1 ] [ 4s5s 1 ]", INVALID, "no board");
    assert_quickly_rejected("1 showdown _ _ [ AsKsQsJs 1 ] [ 2c3c4d5h 1 ]", UNCHECKED, "limit");
}

static int by_cards(const void *a, const void *b) {
    return memcmp(a, b, sizeof(xo_cards));
}

static void assert_same_range(const char *text, const char *plain) {
    xo_hand_range ranges[2];
    for (size_t i = 0; i < 2; i++) {
        assert_ok(xo_hand_range_read(&ranges[i], NULL, i ? plain : text, ctx));
        qsort(ranges[i].hands.items, ranges[i].hands.count, sizeof(xo_holding), by_cards);
    }
    ck_assert_msg(ranges[0].hands.count == ranges[1].hands.count &&
                      ranges[0].unit == ranges[1].unit &&
                      memcmp(ranges[0].hands.items, ranges[1].hands.items,
                             ranges[0].hands.count * sizeof(xo_holding)) == 0,
                  "%s is not %s", text, plain);
    xo_free(ranges[0].hands.items);
    xo_free(ranges[1].hands.items);
}

TEST(ranges_read_as_players_write_them) {
    static const char *const CASES[][2] = {
        {"QQ+", "QQ,KK,AA"},
        {"77-99", "99 88 77"},
        {"ak", "AKs;AKo"},
        {"KA", "AK"},
        {"A5s - A3s", "A3s,A4s,A5s"},
        {"KTo+", "KTo,KJo,KQo"},
        {"AKs+", "AKs"},
        {"T9s–76s", "T9s,98s,87s,76s"},
        {"J9-86", "J9,T8,97,86"},
        {"A10s", "ATs"},
        {"A♠ K♠", "AsKs"},
        {"[10h 9h]", "Th9h"},
        {"A♥️K♦️", "AhKd"},
        {"ＡＫｓ、２２", "AKs,22"},
        {"As Ah Ks Kh", "KhKsAhAs"},
        {"AKs", "AsKs,AhKh,AdKd,AcKc"},
        {"AA,QQ+,\n", "QQ+"},
        {"AKs: 50%,22:0", "AKs:1/2"},
        {"any two", "22+,A2+,K2+,Q2+,J2+,T2+,92+,82+,72+,62+,52+,42+,32"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        assert_same_range(CASES[i][0], CASES[i][1]);
    }
}

TEST(a_range_that_is_written_reads_back) {
    for (int round = 0; round < rounds(50); round++) {
        xo_class_marks marks;
        xo_text plain = {0};
        for (int kind = 0; kind < XO_CLASSES; kind++) {
            const slong draw = kind == 0 ? 3 : random_between(0, 2 + round % 9);
            marks[kind] = draw == 0 ? NULL : draw == 1 ? ":0.5" : "";
            if (marks[kind]) {
                xo_text_format(&plain, "%s%s,", xo_class_name(kind).text, marks[kind]);
            }
        }
        xo_text brief = {0};
        xo_classes_write(&brief, marks);
        assert_same_range(brief.bytes, plain.bytes);
        xo_text_clear(&brief);
        xo_text_clear(&plain);
    }
}

TEST(a_fault_in_the_cards_is_named) {
    static const char *const CASES[][2] = {
        {"[\"AsKs\", \"AsQd\"]", "As is used twice"},
        {"[\"AsKs\", \"QQ\"], \"2c 3c Ks\"", "Ks is used twice"},
        {"[\"AsAs\", \"QQ\"]", "As is used twice"},
        {"[\"AKx\", \"QQ\"]", "'AKx'"},
        {"[\"AAs\", \"QQ\"]", "'AAs'"},
        {"[\"A5s-K3s\", \"QQ\"]", "'A5s-K3s'"},
        {"[\"87s+\", \"QQ\"]", "connectors"},
        {"[\"AsKs QdQc\", \"22\"]", "two hands, or one of Omaha"},
        {"[\"AK,AKs:0.5\", \"QQ\"]", "second weight"},
        {"[\"AK:50\", \"QQ\"]", "not from 0 to 1"},
        {"[\"As\", \"QQ\"]", "two or four"},
        {"[\"AsKsQsJs\", \"22\"]", "cannot meet"},
        {"[\"AA\", \"AA\", \"AA\"]", "one deck"},
        {"[\"AA\", \"KK\"], \"AsAhAd\"", "range 1"},
        {"[\"AA\", \"KK\"], \"Q72\"", "list of cards"},
        {"[\"AA\", \"KK\"], \"2c3c4c5c6c7c\"", "at most 5"},
        {"[\"AA\", \"\"]", "no hands"},
        {"[\"AA\", 99]", "quotes"},
        {"[\"AA\"]", "2 to 6"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "show equity(%s)", CASES[i][0]);
        assert_refused(sheet.bytes, XO_INVALID, CASES[i][1]);
        xo_text_clear(&sheet);
    }
    assert_refused("show equity([\"AA\", \"random\", \"random\", \"random\"])", XO_LIMIT,
                   "narrow the ranges");
}
