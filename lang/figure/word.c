#include "lang/figure/word.h"

#include "exact/context.h"

#include <utf8proc.h>

enum { SHORTEST_PLURAL = 4, LONGEST_WORD = 24 };

typedef struct {
    const char *word; /* NULL ends a list */
    slong power;
} scale;

static const scale WORDS[] = {
    {"hundred", 2},    {"hundreds", 2}, {"thousand", 3},     {"thousands", 3},    {"thou", 3},
    {"lakh", 5},       {"lakhs", 5},    {"million", 6},      {"millions", 6},     {"mil", 6},
    {"mln", 6},        {"mn", 6},       {"mio", 6},          {"crore", 7},        {"crores", 7},
    {"billion", 9},    {"billions", 9}, {"bil", 9},          {"bn", 9},           {"bln", 9},
    {"milliard", 9},   {"mrd", 9},      {"trillion", 12},    {"tril", 12},        {"trn", 12},
    {"trillions", 12}, {"tn", 12},      {"quadrillion", 15}, {"quintillion", 18}, {NULL, 0},
};
static const scale LETTERS[] = {{"k", 3}, {"K", 3}, {"M", 6}, {"B", 9}, {NULL, 0}};
static const scale MONEY_LETTERS[] = {{"m", 6},  {"mm", 6}, {"b", 9},
                                      {"t", 12}, {"T", 12}, {NULL, 0}};
static const scale SMALL_KANJI[] = {{"十", 1}, {"百", 2}, {"千", 3}, {NULL, 0}};
static const scale LARGE_KANJI[] = {{"万", 4},  {"萬", 4},  {"億", 8}, {"亿", 8},
                                    {"兆", 12}, {"京", 16}, {NULL, 0}};

/* A phrase stands before any that it starts with. */
static const scale RATIOS[] = {
    {"割", -1},
    {"tenths", -1},
    {"%", -2},
    {"﹪", -2},
    {"٪", -2},
    {"㌫", -2},
    {"percentage points", -2},
    {"percentage point", -2},
    {"percent", -2},
    {"per cent", -2},
    {"per-cent", -2},
    {"pct", -2},
    {"パーセント", -2},
    {"hundredths", -2},
    {"‰", -3},
    {"permille", -3},
    {"per mille", -3},
    {"per mil", -3},
    {"パーミル", -3},
    {"thousandths", -3},
    {"‱", -4},
    {"basis points", -4},
    {"basis point", -4},
    {"ベーシスポイント", -4},
    {"ppm", -6},
    {"㏙", -6},
    {"millionths", -6},
    {"ppb", -9},
    {"billionths", -9},
    {NULL, 0},
};

/* Each list of words has a space before and after every word. A plural in -s counts as its word. */
static const char AMBIGUOUS[] =
    " m b t bp pp ppt pc pcm cr lac grand gross score myriad mill bill kilo mega giga tera milli"
    " micro nano dozen doz pair couple brace half halve third quarter zero one two three four"
    " five six sixe seven eight nine ten eleven twelve twenty twenties fifty fifties odd sigma"
    " decibel percentage percentile squared cubed ";
static const char UNITS[] =
    /* Money and stakes */
    " yen dollar euro pound cent pence penny pennies won yuan rupee peso franc buck quid usd eur"
    " gbp jpy bb sb ptbb evbb blind ante chip coin gold silver zeny meso mana cash money profit"
    " net ev equity roi rtp ko bounty bonus jackpot pot bet fee"
    /* Play */
    " g r rpk rpm pt xp exp hp mp sp dmg damage dp spin roll pull draw hand game round turn win"
    " loss hit miss pass toss guess success try run die dice card ball gem orb key box set way"
    " row leg lap rep copy level lv star step move point time x fold people person men women"
    " children player head unit item piece pcs each ea ticket attempt trial flip stone wish"
    " summon match seat place token credit medal pack session tournament buy entry shot throw"
    " kill drop proc crown decision permutation milestone cycle"
    /* Measures */
    " s ms ns sec second min minute h hr hour d day wk week mo month y yr year mm cm km inch ft"
    " foot feet yd mile meter metre mg kg lb oz ton l ml mph kph hz bit byte nat deg degree rad"
    " decade century centuries decimal deck"
    /* Words that join or describe these */
    " a an the per of on in at for to with big small free total average avg mean expected chance"
    " probability rate long high wide old ";
static const char *const CURRENCY_WORDS[] = {"円",   "yen",    "dollars", "dollar", "euros",
                                             "euro", "pounds", "ドル",    NULL};

/* How number words start in English and its neighbours, however they are spelt after that. */
static const char *const NUMBER_STEMS[] = {
    "mil", "bil", "tril", "quadr", "quint", "thous", "hundr", "cent", "dec", "dez",
    "diz", "doz", "douz", "docen", "perc",  "perm",  "proc",  "lak",  "cro", NULL};

/* Japanese and Chinese have few signs and words that count, so all others are units. */
static const char *const COUNTING_JAPANESE[] = {
    "〇",       "零",         "一",         "二",           "三",     "四",     "五",
    "六",       "七",         "八",         "九",           "壱",     "弐",     "拾",
    "佰",       "仟",         "阡",         "垓",           "厘",     "毛",     "糸",
    "半",       "乗",         "折",         "打",           "分の",   "分之",   "ミリオン",
    "ビリオン", "トリリオン", "サウザンド", "ハンドレッド", "ダース", "グロス", "パー",
    "ベーシス", "メガ",       "ギガ",       "マン",         "まん",   "せん",   "おく",
    "ちょう",   "ひゃく",     "びゃく",     "ぴゃく",       "わり",   "ぱー",   "マイナス",
    NULL};
static const char *const PLAIN_JAPANESE[] = {"打席", "打数",   "打点",     "半荘", "一回", "一人",
                                             "一日", "パーツ", "パーティ", "成功", "成立", NULL};
static const char *const PLAIN_SIGNS[] = {" ", "(", ")", "[", "]",  ".",  ",",  ":",  "!",  "?",
                                          "/", "-", "*", "'", "’",  "\"", "\\", "°",  "℃",  "²",
                                          "³", "…", "★", "☆", "、", "。", "・", "「", "」", NULL};

static slong take_scale(const char **at, const scale *scales) {
    const char *next = xo_after_spaces(*at);
    while (scales->word && !xo_take_word(&next, scales->word)) {
        scales++;
    }
    *at = scales->word ? next : *at;
    return scales->power;
}

slong xo_take_small_kanji(const char **at) {
    return take_scale(at, SMALL_KANJI);
}

slong xo_take_large_kanji(const char **at) {
    return take_scale(at, LARGE_KANJI);
}

slong xo_take_kanji_scale(const char **at) {
    const slong small = xo_take_small_kanji(at);
    return small + xo_take_large_kanji(at);
}

static slong take_scale_words(const char **at) {
    slong power = 0;
    for (slong more = 1; more > 0 && power < XO_MOST_EXPONENT; power += more) {
        more = take_scale(at, WORDS);
    }
    return power;
}

static bool starts_currency(const char *at) {
    at = xo_after_spaces(at);
    return xo_take_currency(&at) || xo_take_any(&at, CURRENCY_WORDS);
}

slong xo_take_western_scale(const char **at, bool money) {
    const char *next = *at;
    slong power = take_scale(&next, MONEY_LETTERS);
    if (power > 0 && (money || starts_currency(next))) {
        *at = next;
        return power;
    }
    power = take_scale(at, LETTERS);
    return power + take_scale_words(at);
}

/* "in a hundred", "per thousand", "parts per million" and "out of ten thousand". */
static slong take_share_of_scale(const char **at) {
    static const char *const links[] = {"parts per", "part per", "per", "in", "out of", NULL};
    static const char *const articles[] = {"a", "one", "every", NULL};
    const char *next = xo_after_spaces(*at);
    if (!xo_take_any(&next, links)) {
        return 0;
    }
    next = xo_after_spaces(next);
    const bool counted = xo_take_any(&next, articles);
    next = xo_after_spaces(next);
    const bool ten = xo_take_word(&next, "ten");
    const slong power = ten + take_scale_words(&next);
    /* "5 in millions" names a scale instead. */
    if (power == 0 || (!counted && (next[-1] == 's' || next[-1] == 'S'))) {
        return 0;
    }
    *at = next;
    return -power;
}

slong xo_take_proportion(const char **at) {
    if (!**at) {
        return 0;
    }
    const slong power = take_scale(at, RATIOS);
    return power ? power : take_share_of_scale(at);
}

static bool is_japanese(int32_t character) {
    const uint32_t code = (uint32_t)character;
    return code == U'々' || (code >= U'ぁ' && code <= U'ヿ' && code != U'・') ||
           (code >= U'一' && code <= U'鿿');
}

static bool is_spelling(int32_t code) {
    const utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME &&
           !is_japanese(code);
}

static bool is_listed(const char *list, const char *word, size_t length) {
    char spaced[LONGEST_WORD + sizeof "  "];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)length, word);
    return strstr(list, spaced) != NULL;
}

static bool ends_with(const char *word, const char *end) {
    return strlen(word) >= strlen(end) && strcmp(word + strlen(word) - strlen(end), end) == 0;
}

/* The number words of English are few, so any other plural names things that are counted. */
static xo_word_kind english_kind(const char *word) {
    const size_t length = strlen(word);
    const size_t singular = length - (length > 2 && ends_with(word, "s"));
    if (is_listed(AMBIGUOUS, word, singular)) {
        return XO_WORD_AMBIGUOUS;
    }
    if (is_listed(UNITS, word, length) || is_listed(UNITS, word, singular)) {
        return XO_WORD_UNIT;
    }
    char stripped[LONGEST_WORD + 1];
    snprintf(stripped, sizeof stripped, "%.*s", (int)singular, word);
    const char *at = stripped;
    bool numeric = take_scale(&at, WORDS) || take_scale(&at, RATIOS) ||
                   strstr(word, "illi") != NULL ||
                   (ends_with(word, "ths") &&
                    !is_listed(" deaths births paths lengths widths ", word, length));
    for (const char *const *stem = NUMBER_STEMS; *stem; stem++) {
        numeric = numeric || strncmp(word, *stem, strlen(*stem)) == 0;
    }
    const bool plural = length >= SHORTEST_PLURAL && singular < length && !ends_with(word, "ss") &&
                        !ends_with(word, "us") &&
                        !is_listed(" upwards onwards tops ", word, length);
    return plural && !numeric ? XO_WORD_UNIT : XO_WORD_UNKNOWN;
}

static xo_word_kind take_spelt(const char **at, bool money) {
    const char *start = *at;
    char word[LONGEST_WORD + 1] = "";
    size_t length = 0;
    bool english = true;
    for (; is_spelling(xo_peek(*at)); *at += xo_character_at(*at).length) {
        english = english && xo_is_letter(xo_peek(*at)) && length < LONGEST_WORD;
        if (english) {
            word[length++] = (char)utf8proc_tolower(xo_peek(*at));
        }
    }
    /* 5MM is five million in finance, and $5G five grand. */
    if ((strcmp(word, "mm") == 0 && xo_peek(start) == 'M') || (money && strcmp(word, "g") == 0)) {
        return XO_WORD_AMBIGUOUS;
    }
    const int32_t next = xo_peek(*at);
    const bool metres = strcmp(word, "m") == 0 && (next == U'²' || next == U'³');
    return !english ? XO_WORD_UNKNOWN : metres ? XO_WORD_UNIT : english_kind(word);
}

static bool counts_in_japanese(const char *at) {
    return xo_take_kanji_scale(&at) || take_scale(&at, RATIOS) ||
           xo_take_any(&at, COUNTING_JAPANESE) || xo_take(&at, "成");
}

/* Japanese has no spaces, so a unit runs up to the next sign that counts. */
static xo_word_kind take_japanese(const char **at) {
    const char *start = *at;
    while (is_japanese(xo_peek(*at))) {
        if (xo_take_any(at, PLAIN_JAPANESE)) {
            continue;
        }
        if (counts_in_japanese(*at)) {
            break;
        }
        *at += xo_character_at(*at).length;
    }
    if (*at > start) {
        return XO_WORD_UNIT;
    }
    if (!xo_take_any(at, COUNTING_JAPANESE)) {
        *at += xo_character_at(*at).length;
    }
    return XO_WORD_AMBIGUOUS;
}

static bool take_quoted(const char **at) {
    const char *next = *at;
    if (!xo_take(&next, "\"")) {
        return false;
    }
    while (*next && xo_peek(next) != '"') {
        next += xo_character_at(next).length;
    }
    const bool closed = xo_take(&next, "\"");
    *at = closed ? next : *at;
    return closed;
}

/* A currency code must not be the start of a longer word. */
static bool take_whole_currency(const char **at) {
    const char *next = *at;
    const bool found = xo_take_currency(&next) && !(xo_is_letter(next[-1]) && xo_is_letter(*next));
    *at = found ? next : *at;
    return found;
}

static xo_word_kind take_word(slong *power, const char **at, bool money) {
    if (!**at || take_quoted(at) || xo_take_any(at, PLAIN_SIGNS) || take_whole_currency(at)) {
        return XO_WORD_UNIT;
    }
    *power = xo_take_proportion(at);
    if (*power != 0) {
        return XO_WORD_RATIO;
    }
    *power = xo_take_kanji_scale(at);
    *power = *power ? *power : xo_take_western_scale(at, money);
    if (*power != 0) {
        return XO_WORD_SCALE;
    }
    if (is_japanese(xo_peek(*at))) {
        return take_japanese(at);
    }
    if (is_spelling(xo_peek(*at))) {
        return take_spelt(at, money);
    }
    *at += xo_character_at(*at).length;
    return XO_WORD_UNKNOWN;
}

xo_unit_word xo_word_at(const char *text, bool money) {
    xo_unit_word word = {.text = {text, text}};
    word.kind = take_word(&word.power, &word.text.end, money);
    return word;
}
