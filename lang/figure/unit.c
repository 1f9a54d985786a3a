#include "lang/figure/unit.h"

#include <utf8proc.h>

static const char *const ROUGH_AFTER[] = {"程度",  "くらい", "ぐらい",        "前後", "ほど",
                                          "or so", "approx", "approximately", NULL};
static const char *const BOUNDS[] = {"<",        ">",         "≤",         "≥",       "≦",
                                     "≧",        "以上",      "以下",      "未満",    "以内",
                                     "at least", "at most",   "or more",   "or less", "or fewer",
                                     "up to",    "more than", "less than", NULL};
static const char *const BOUNDS_AT_END[] = {"+", "~", "〜", "超", "超え", "弱", "強", NULL};

bool xo_take_plus_minus(const char **at) {
    static const char *const marks[] = {"±", "+/-", "+-", NULL};
    return xo_take_any(at, marks);
}

bool xo_refuse_bound(const char *at, xo_context *ctx) {
    if (xo_take_any(&at, BOUNDS) || (xo_take_any(&at, BOUNDS_AT_END) && *at == '\0')) {
        return xo_fail(ctx, XO_INVALID, "this is a bound, which has no last digit to check") ||
               xo_cure(ctx, "write a comparison in place of the ~, as in claim p >= 80%%");
    }
    return true;
}

bool xo_refuse_expression(xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "a figure is a printed number, not an expression") ||
           xo_cure(ctx, "write == in place of the ~ to compare with an expression, and a "
                        "power of ten as 1e-5");
}

/* Steps over the "/100" of "bb/100". The same unit on both sides, as in 1回/319回, makes a ratio
 * instead, which is left for the caller to refuse. */
static bool take_rate(const char **at, const char *unit) {
    const char *next = xo_after_spaces(*at);
    if (*at == unit || !(xo_take(&next, "/") || xo_take_word(&next, "per"))) {
        return false;
    }
    next = xo_after_spaces(next);
    if (!xo_is_digit(xo_peek(next))) {
        return false;
    }
    while (xo_is_digit(xo_peek(next)) || xo_peek(next) == ',') {
        next += xo_character_at(next).length;
    }
    if (strncmp(xo_after_spaces(next), unit, (size_t)(*at - unit)) == 0) {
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

bool xo_take_unit(const char **at, struct xo_figure *figure, xo_context *ctx) {
    *at = xo_after_spaces(*at);
    const char *unit = *at;
    for (const char *ahead = *at; **at && !xo_take_plus_minus(&ahead); ahead = *at) {
        if (take_rate(at, unit)) {
            continue;
        }
        if (!xo_refuse_bound(*at, ctx)) {
            return false;
        }
        if (is_arithmetic(*at, *at == unit)) {
            return xo_refuse_expression(ctx);
        }
        if (xo_is_digit(xo_peek(*at))) {
            return xo_fail(ctx, XO_INVALID, "this figure has a second number") ||
                   xo_cure(ctx, "give each number a claim of its own, and put remarks after a #");
        }
        if (figure->proportion == 0 && (xo_peek(*at) == '%' || xo_peek(*at) == U'‰')) {
            return xo_fail(ctx, XO_INVALID,
                           "it is not clear that this sign belongs to the number") ||
                   xo_cure(ctx, "put it right after the digits, as in 46.8%%, or leave it out");
        }
        figure->rough = xo_take_any(&ahead, ROUGH_AFTER) || figure->rough;
        *at = xo_peek(*at) == ' ' ? xo_after_spaces(*at) : *at + xo_character_at(*at).length;
    }
    return true;
}
