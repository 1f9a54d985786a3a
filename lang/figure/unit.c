#include "lang/figure/unit.h"

#include <utf8proc.h>

enum { SHOWN_BYTES = 60 };

static const char *const ROUGH_AFTER[] = {"程度",  "くらい", "ぐらい",        "前後",    "ほど",
                                          "or so", "approx", "approximately", "roughly", NULL};
static const char *const BOUNDS[] = {
    "<",       ">",        "≤",     "≥",         "≦",         "≧",          "以上",
    "以下",    "未満",     "以内",  "以降",      "足らず",    "余り",       "あまり",
    "最大",    "最低",     "最高",  "最小",      "at least",  "at most",    "or more",
    "or less", "or fewer", "up to", "more than", "less than", "fewer than", "over",
    "under",   "above",    "below", "max",       "maximum",   "minimum",    NULL};
static const char *const BOUNDS_AT_END[] = {"+",  "~",  "〜",   "超え", "超",   "弱",
                                            "強", "余", "まで", "から", "plus", NULL};

bool xo_take_plus_minus(const char **at) {
    static const char *const marks[] = {"±", "+/-", "+-", NULL};
    return xo_take_any(at, marks);
}

static bool refuse_as_bound(xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "this is a bound, which has no last digit to check") ||
           xo_cure(ctx, "write a comparison in place of the ~, as in claim p >= 80%%");
}

bool xo_refuse_bound(const char *at, xo_context *ctx) {
    const bool bound = xo_take_any(&at, BOUNDS) || (xo_take_any(&at, BOUNDS_AT_END) && *at == '\0');
    return !bound || refuse_as_bound(ctx);
}

bool xo_refuse_expression(xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "a figure is a printed number, not an expression") ||
           xo_cure(ctx, "write == in place of the ~ to compare with an expression, and a "
                        "power of ten as 1e-5");
}

/* Steps over the "/100" of "bb/100", the "/千" of "回転/千円" and the "per 100" of "bb per 100
 * hands": the amount is part of a rate's unit. Left for the caller to refuse are ratios, which have
 * the same unit on both sides, as 1回/319回 has, or none below, as "5 wins per 100" has. */
static bool take_rate(const char **at, const char *unit) {
    const char *next = xo_after_spaces(*at);
    const bool slash = xo_take(&next, "/");
    if (*at == unit || !(slash || xo_take_word(&next, "per"))) {
        return false;
    }
    const char *amount = next = xo_after_spaces(next);
    while (xo_is_digit(xo_peek(next)) || (next > amount && xo_peek(next) == ',')) {
        next += xo_character_at(next).length;
    }
    const xo_word scale = xo_word_at(xo_after_spaces(next), false);
    next = scale.kind == XO_WORD_SCALE ? scale.text.end : next;
    const char *below = xo_after_spaces(next);
    const char *above = unit;
    if (next == amount || (!slash && !*below && !xo_take_word(&above, "bb")) ||
        strncmp(below, unit, (size_t)(*at - unit)) == 0) {
        return false;
    }
    *at = next;
    return true;
}

static bool is_arithmetic(const char *at, bool first) {
    const xo_character character = xo_plain_character_at(at);
    const int32_t code = character.code;
    if (code == '*') {
        return at[character.length] != '\0'; /* a last × is "times" */
    }
    return code == '+' || code == '^' || code == '=' || code == U'√' ||
           (first && (code == '-' || code == '!' || code == U'π' || code == U'⁻' ||
                      utf8proc_category(code) == UTF8PROC_CATEGORY_NO || xo_take_word(&at, "pi")));
}

static bool refuse_second_number(xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "this figure has a second number") ||
           xo_cure(ctx, "give each number a claim of its own, and put remarks after a #; write a "
                        "range as 10 <= x <= 20, and odds of 3 to 1 against as 1 in 4");
}

static bool refuse_word(xo_word word, xo_context *ctx) {
    const int length = (int)FLINT_MIN(word.text.end - word.text.start, SHOWN_BYTES);
    const char *text = word.text.start;
    if (word.kind == XO_WORD_SCALE || word.kind == XO_WORD_RATIO) {
        return xo_fail(ctx, XO_INVALID, "it is not clear that '%.*s' belongs to the number", length,
                       text) ||
               xo_cure(ctx, "put it right after the digits, as in 46.8%% or 5 million yen; if it "
                            "is a mere unit, put it in double quotes");
    }
    return xo_fail(ctx, XO_INVALID,
                   word.kind == XO_WORD_DOUBTFUL
                       ? "'%.*s' may change the value of this figure"
                       : "'%.*s' is not a known unit, and may change the value of this figure",
                   length, text) ||
           xo_cure(ctx,
                   "if it is a mere unit, write it in quotes, as in 5 \"%.*s\"; otherwise write "
                   "the value, as in 5 million, 5%% or 5e-6",
                   length, text);
}

/* Bounds and rough words are sought at each character, as Japanese does not part its words. */
static bool take_unit_word(const char **at, struct xo_figure *figure, xo_context *ctx) {
    const char *rough = *at;
    if (xo_take_any(&rough, ROUGH_AFTER)) {
        figure->rough = true;
        *at = rough;
        return true;
    }
    const xo_word word = xo_word_at(*at, figure->money);
    /* "46.8% (percent)" says it twice, and means it once. */
    if (word.kind != XO_WORD_UNIT &&
        (word.kind != XO_WORD_RATIO || word.power != figure->proportion)) {
        return refuse_word(word, ctx);
    }
    const bool whole = xo_peek(*at) == '"' || xo_is_letter(xo_peek(*at));
    for (*at = whole ? word.text.end : *at; *at < word.text.end;
         *at += xo_character_at(*at).length) {
        if (!xo_refuse_bound(*at, ctx)) {
            return false;
        }
        rough = *at;
        figure->rough = xo_take_any(&rough, ROUGH_AFTER) || figure->rough;
    }
    return true;
}

bool xo_take_unit(const char **at, struct xo_figure *figure, xo_context *ctx) {
    *at = xo_after_spaces(*at);
    const char *unit = *at;
    if (figure->proportion != 0 && xo_peek(unit) == U'台') {
        return refuse_as_bound(ctx); /* 80%台 is anything in the eighties */
    }
    for (const char *ahead = *at; **at && !xo_take_plus_minus(&ahead); ahead = *at) {
        if (take_rate(at, unit)) {
            continue;
        }
        if (xo_peek(*at) == ' ') {
            *at = xo_after_spaces(*at);
            continue;
        }
        if (!xo_refuse_bound(*at, ctx)) {
            return false;
        }
        if (is_arithmetic(*at, *at == unit)) {
            return xo_refuse_expression(ctx);
        }
        const char *next = *at;
        if (xo_take_any(&next, (const char *const[]){"~", "〜", "–", "—", NULL}) &&
            xo_starts_numeral(xo_after_spaces(next))) {
            *at = xo_after_spaces(next);
        }
        if (xo_is_digit(xo_peek(*at))) {
            return refuse_second_number(ctx);
        }
        if (!take_unit_word(at, figure, ctx)) {
            return false;
        }
    }
    return true;
}
