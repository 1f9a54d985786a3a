#include "lang/figure/word.h"
#include "tests/support/test.h"

static void assert_word(const char *text, bool money, xo_word_kind kind, slong power) {
    const xo_unit_word word = xo_word_at(text, money);
    ck_assert_msg(word.kind == kind && word.power == power && *word.text.end == '\0',
                  "%s: kind %d, power %ld, rest '%s'", text, word.kind, word.power, word.text.end);
}

TEST(scales_and_ratios_have_their_powers) {
    static const struct {
        const char *text;
        slong power;
    } rows[] = {
        {"k", 3},
        {"Thousands", 3},
        {"lakh", 5},
        {"mn", 6},
        {"crore", 7},
        {"bil", 9},
        {"hundred thousand", 5},
        {"百万", 6},
        {"萬", 4},
        {"％", -2},
        {"in a hundred", -2},
        {"out of ten", -1},
        {"per thousand", -3},
        {"per mil", -3},
        {"‱", -4},
        {"basis points", -4},
        {"in a hundred thousand", -5},
        {"PPM", -6},
        {"parts per billion", -9},
        {"割", -1},
        {"percentage points", -2},
        {"thousandths", -3},
    };
    for (size_t i = 0; i < XO_COUNT(rows); i++) {
        assert_word(rows[i].text, false, rows[i].power > 0 ? XO_WORD_SCALE : XO_WORD_RATIO,
                    rows[i].power);
    }
    assert_word("m", true, XO_WORD_SCALE, 6);
}

TEST(a_unit_is_a_word_that_cannot_count) {
    static const char *const units[] = {
        "yen", "Spins", "widgets", "miles",  "months",   "deaths", "USD",         "€",        "rpk",
        "BB",  "円",    "回転",    "ゲーム", "連チャン", "回成功", "\"million\"", "“per 100”"};
    static const char *const doubtful[] = {"m",      "T",     "dozen", "dozens", "bps",
                                           "halves", "grand", "厘",    "ダース", "半"};
    static const char *const unknown[] = {"zork",   "millones", "milions", "gazillions",
                                          "fifths", "млн",      "만",      "kEUR",
                                          "minus",  "less",     "½",       "7"};
    for (size_t i = 0; i < XO_COUNT(units); i++) {
        assert_word(units[i], false, XO_WORD_UNIT, 0);
    }
    for (size_t i = 0; i < XO_COUNT(doubtful); i++) {
        assert_word(doubtful[i], false, XO_WORD_AMBIGUOUS, 0);
    }
    for (size_t i = 0; i < XO_COUNT(unknown); i++) {
        assert_word(unknown[i], false, XO_WORD_UNKNOWN, 0);
    }
}
