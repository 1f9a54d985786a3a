#include "lang/figure/figure.h"

#include "lang/figure/word.h"
#include "lang/text/scan.h"

#include <assert.h>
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

static bool take_plus_minus(const char **at) {
    static const char *const marks[] = {"±", "+/-", "+-", NULL};
    return xo_take_any(at, marks);
}

static bool refuse_as_bound(xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "this is a bound, which has no last digit to check") ||
           xo_cure(ctx, "write a comparison in place of the ~, as in claim p >= 80%%");
}

/* Fails if a word or sign for "at least" or "at most" stands there. */
static bool refuse_bound(const char *at, xo_context *ctx) {
    const bool bound = xo_take_any(&at, BOUNDS) || (xo_take_any(&at, BOUNDS_AT_END) && *at == '\0');
    return !bound || refuse_as_bound(ctx);
}

/* Always fails. */
static bool refuse_expression(xo_context *ctx) {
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
    const xo_unit_word scale = xo_word_at(xo_after_spaces(next), false);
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

static bool refuse_word(xo_unit_word word, xo_context *ctx) {
    const int length = (int)FLINT_MIN(word.text.end - word.text.start, SHOWN_BYTES);
    const char *text = word.text.start;
    if (word.kind == XO_WORD_SCALE || word.kind == XO_WORD_RATIO) {
        return xo_fail(ctx, XO_INVALID, "it is not clear that '%.*s' belongs to the number", length,
                       text) ||
               xo_cure(ctx, "put it right after the digits, as in 46.8%% or 5 million yen; if it "
                            "is a mere unit, put it in double quotes");
    }
    return xo_fail(ctx, XO_INVALID,
                   word.kind == XO_WORD_AMBIGUOUS
                       ? "'%.*s' may change the value of this figure"
                       : "'%.*s' is not a known unit, and may change the value of this figure",
                   length, text) ||
           xo_cure(ctx,
                   "if it is a mere unit, write it in quotes, as in 5 \"%.*s\"; otherwise write "
                   "the value, as in 5 million, 5%% or 5e-6",
                   length, text);
}

/* Bounds and rough words are sought at each character, as Japanese does not part its words. */
static bool take_unit_word(const char **at, xo_figure *figure, xo_context *ctx) {
    const char *rough = *at;
    if (xo_take_any(&rough, ROUGH_AFTER)) {
        figure->rough = true;
        *at = rough;
        return true;
    }
    const xo_unit_word word = xo_word_at(*at, figure->money);
    /* "46.8% (percent)" says it twice, and means it once. */
    if (word.kind != XO_WORD_UNIT &&
        (word.kind != XO_WORD_RATIO || word.power != figure->proportion)) {
        return refuse_word(word, ctx);
    }
    const bool whole = xo_peek(*at) == '"' || xo_is_letter(xo_peek(*at));
    for (*at = whole ? word.text.end : *at; *at < word.text.end;
         *at += xo_character_at(*at).length) {
        if (!refuse_bound(*at, ctx)) {
            return false;
        }
        rough = *at;
        figure->rough = xo_take_any(&rough, ROUGH_AFTER) || figure->rough;
    }
    return true;
}

/* Steps over a unit, up to a ± or the end, and marks the figure rough if a word in it says so.
 * Fails, with *at on the cause, on what would change the figure's meaning if it were only shown. */
static bool take_unit(const char **at, xo_figure *figure, xo_context *ctx) {
    *at = xo_after_spaces(*at);
    const char *unit = *at;
    if (figure->proportion != 0 && xo_peek(unit) == U'台') {
        return refuse_as_bound(ctx); /* 80%台 is anything in the eighties */
    }
    for (const char *ahead = *at; **at && !take_plus_minus(&ahead); ahead = *at) {
        if (take_rate(at, unit)) {
            continue;
        }
        if (xo_peek(*at) == ' ') {
            *at = xo_after_spaces(*at);
            continue;
        }
        if (!refuse_bound(*at, ctx)) {
            return false;
        }
        if (is_arithmetic(*at, *at == unit)) {
            return refuse_expression(ctx);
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

static const char *const ROUGH_BEFORE[] = {
    "約",      "およそ", "おおよそ", "だいたい", "大体", "ほぼ", "about", "around", "approximately",
    "approx.", "approx", "roughly",  "circa",    "ca.",  "~",    "〜",    "∼",      "≈",
    "≒",       NULL};
static const char *const MINUS_SIGNS[] = {"-", "–", "▲", "マイナス", "minus", NULL};
static const char *const PLUS_SIGNS[] = {"+", "プラス", NULL};
static const char *const ODDS_WORDS[] = {"⁄", "in", "chance in", "out of", NULL};

typedef struct {
    xo_figure *figure;
    const char *at; /* after a failure, where its cause starts */
    bool fraction;  /* odds written as 1/N or N分の1 */
    xo_context *ctx;
} reader;

static bool take_currency(reader *in) {
    const bool found = xo_take_currency(&in->at);
    in->at = found ? xo_after_spaces(in->at) : in->at;
    return found;
}

static bool take_sign(reader *in) {
    xo_figure *figure = in->figure;
    const char *start = in->at;
    figure->negative = xo_take_any(&in->at, MINUS_SIGNS);
    if (!figure->negative && !xo_take_any(&in->at, PLUS_SIGNS)) {
        return false;
    }
    in->at = xo_after_spaces(in->at);
    figure->sign = (xo_slice){start, in->at};
    return true;
}

/* A rough marker, a sign and a currency, each at most once and in any order. */
static void take_prefix(reader *in) {
    static const char *const times[] = {"*", "x", NULL};
    xo_figure *figure = in->figure;
    figure->sign = (xo_slice){in->at, in->at};
    bool has_sign = false;
    for (bool more = true; more;) {
        if (!figure->rough && xo_take_any(&in->at, ROUGH_BEFORE)) {
            figure->rough = true;
            in->at = xo_after_spaces(in->at);
            figure->sign = has_sign ? figure->sign : (xo_slice){in->at, in->at};
        } else if (!has_sign && take_sign(in)) {
            has_sign = true;
        } else {
            more = !in->figure->money && take_currency(in);
            in->figure->money = in->figure->money || more;
        }
    }
    xo_take_any(&in->at, times);
}

static bool refuse_words(const reader *in) {
    const char *at = in->at;
    if (xo_take_any(&at, (const char *const[]){"n.s.", "ns", NULL}) && !*at) {
        return xo_fail(in->ctx, XO_INVALID,
                       "'not significant' names no level, so it must be a bound such as > .05");
    }
    return xo_fail(in->ctx, XO_INVALID, "a number in digits should stand here") ||
           xo_cure(in->ctx, "write the figure as in 2,454玉, 約80%%, -$5.3M or 1/319.7; to "
                            "compare with an expression, write == in place of the ~");
}

static bool take_amount(xo_amount *amount, fmpq_t value, reader *in) {
    in->at = xo_after_spaces(in->at);
    if (!xo_starts_numeral(in->at)) {
        return refuse_bound(in->at, in->ctx) && refuse_words(in);
    }
    fmpq_zero(value);
    if (!xo_amount_read(amount, fmpq_numref(value), in->at, in->figure->money, in->ctx) ||
        !xo_numeral_scale(value, amount->last_place, in->ctx)) {
        return false;
    }
    in->at = amount->text.end;
    return true;
}

static slong take_proportion(xo_slice *words, reader *in) {
    words->start = in->at;
    const slong power = xo_take_proportion(&in->at);
    words->end = in->at;
    return power;
}

static bool take_odds_mark(const char **at) {
    const char *next = xo_after_spaces(*at);
    if (!(xo_take(&next, "/") || xo_take_any(&next, ODDS_WORDS)) ||
        !xo_starts_numeral(xo_after_spaces(next))) {
        return false;
    }
    *at = next;
    return true;
}

/* After the first amount: turns 1/319.7, 1 in 319.7 and 319.7分の1 into odds of size 319.7. */
static bool take_odds(reader *in) {
    xo_figure *figure = in->figure;
    const char *start = figure->amount.text.start;
    fmpq_t numerator;
    fmpq_init(numerator);
    bool ok = true;
    const int32_t mark = xo_peek(xo_after_spaces(in->at));
    in->fraction = mark == '/' || mark == U'⁄' || mark == U'分';
    if (take_odds_mark(&in->at)) {
        figure->odds = true;
        fmpq_swap(numerator, figure->size);
        ok = take_amount(&figure->amount, figure->size, in);
    } else if (xo_take(&in->at, "分の") || xo_take(&in->at, "回に")) {
        xo_amount above;
        figure->odds = true;
        ok = take_amount(&above, numerator, in);
    }
    if (ok && !figure->odds && fmpq_is_one(figure->size) && xo_peek(in->at) == '/') {
        ok = refuse_expression(in->ctx);
    }
    const char *next = xo_after_spaces(in->at);
    if (ok && !figure->odds && fmpq_is_one(figure->size) &&
        xo_word_at(next, false).kind != XO_WORD_RATIO && xo_take_any(&next, ODDS_WORDS)) {
        in->at = xo_after_spaces(next);
        ok = refuse_words(in);
    }
    if (ok && figure->odds && !fmpq_is_one(numerator)) {
        in->at = start;
        ok =
            xo_fail(in->ctx, XO_INVALID,
                    "this fraction may be exact or rounded: only odds of 1 in N are a figure") ||
            xo_cure(in->ctx, "write == in place of the ~ for an exact fraction, or give a decimal");
    }
    fmpq_clear(numerator);
    return ok;
}

/* 5.3M ± 0.2 and 4.3 ± 0.2e-5 may or may not have one scale for both numbers. */
static bool has_ambiguous_scale(const xo_amount *amount, const xo_amount *margin) {
    const bool one_exponent = !amount->exponent_mark.start != !margin->exponent_mark.start;
    const bool scaled = amount->terms[amount->term_count - 1].power != 0;
    return scaled != (margin->terms[margin->term_count - 1].power != 0) ||
           (one_exponent && margin->places > 0 && margin->places == amount->places);
}

/* 46.8 ± 0.3% is a percentage with its margin, as both end at the same place. 770.8 ± 2% and
 * 1000 ± 5% more likely have a margin relative to the figure. */
static bool shares_proportion(const xo_figure *figure, const xo_amount *margin) {
    return figure->amount.last_place == margin->last_place &&
           (margin->places > 0 || fmpq_cmp_ui(figure->size, 100) <= 0);
}

static bool take_margin(reader *in) {
    xo_figure *figure = in->figure;
    const char *start = in->at;
    if (!take_plus_minus(&in->at)) {
        return true;
    }
    in->at = xo_after_spaces(in->at);
    take_currency(in);
    xo_amount margin;
    if (!take_amount(&margin, figure->margin, in)) {
        return false;
    }
    figure->margin_end = in->at;
    xo_slice words;
    const slong proportion = take_proportion(&words, in);
    if (figure->proportion == 0 && shares_proportion(figure, &margin)) {
        figure->proportion_words = words;
        figure->proportion = proportion;
    }
    if ((proportion != 0 && proportion != figure->proportion) ||
        has_ambiguous_scale(&figure->amount, &margin)) {
        in->at = start;
        return xo_fail(in->ctx, XO_INVALID, "it is not clear in what units this margin is") ||
               xo_cure(in->ctx, "give both numbers the same units, as in 46.8%% ± 0.25%%, "
                                "5.3M ± 0.2M or 770.8 ± 15.4");
    }
    if (!take_unit(&in->at, figure, in->ctx)) {
        return false;
    }
    return *in->at == '\0' || xo_fail(in->ctx, XO_INVALID, "this figure has a second margin") ||
           xo_cure(in->ctx, "add the margins up into one");
}

static bool check_odds(reader *in) {
    const xo_figure *figure = in->figure;
    in->at = figure->amount.text.start;
    if (figure->odds && figure->proportion != 0) {
        return xo_fail(in->ctx, XO_INVALID, "odds cannot also be a percentage") ||
               xo_cure(in->ctx, "write either 1/319.7 or 0.313%%");
    }
    if (figure->odds && fmpq_cmp(figure->size, figure->margin) <= 0) {
        return xo_fail(in->ctx, XO_INVALID, "these odds allow a division by zero") ||
               xo_cure(in->ctx, "the N of 1/N must be above zero and above its margin");
    }
    return true;
}

/* Half a unit of a lone digit can be half the figure: "about 100%" would hold for 55%, and 1/2 for
 * 2/3. Such a figure gets one more digit, and a margin of size / parts. */
static void narrow(xo_figure *figure, ulong parts) {
    figure->last_place--;
    fmpq_set_ui(figure->margin, 1, parts);
    fmpq_mul(figure->margin, figure->margin, figure->size);
}

static void work_out_precision(xo_figure *figure, bool fraction) {
    enum { LOOSE = 10, TIGHT = 20 };
    figure->last_place = figure->amount.last_place;
    if (figure->margin_end || figure->amount.places > 0 || fmpq_is_zero(figure->size)) {
        return;
    }
    fmpq_t digits;
    fmpq_init(digits);
    xo_scale_by_ten(digits, figure->size, -figure->last_place);
    if (figure->rough) {
        figure->last_place += fmpz_remove(fmpq_numref(digits), fmpq_numref(digits), &(fmpz){10});
    }
    const ulong parts = fraction && !figure->rough ? TIGHT : LOOSE;
    if (fmpq_is_one(digits) && figure->last_place > figure->amount.last_place) {
        const bool all = figure->proportion != 0 && figure->last_place == -figure->proportion;
        narrow(figure, all ? TIGHT : LOOSE);
    } else if (figure->odds && figure->last_place == 0 && !figure->amount.exponent_mark.start &&
               fmpq_cmp_ui(digits, parts / 2) < 0) {
        narrow(figure, parts);
    }
    fmpq_clear(digits);
}

static void work_out_meaning(xo_figure *figure, bool fraction) {
    /* A right figure of .5 would run into a word such as "approx". */
    figure->amount.bare_point = figure->amount.bare_point && !figure->rough;
    work_out_precision(figure, fraction);
    xo_scale_by_ten(figure->value, figure->size, figure->proportion);
    if (figure->odds) {
        fmpq_inv(figure->value, figure->value);
    }
    if (figure->negative) {
        fmpq_neg(figure->value, figure->value);
    }
}

static bool take_figure(reader *in) {
    xo_figure *figure = in->figure;
    take_prefix(in);
    if (!take_amount(&figure->amount, figure->size, in) || !take_odds(in)) {
        return false;
    }
    const char *words = xo_after_spaces(in->at);
    figure->proportion = take_proportion(&figure->proportion_words, in);
    const xo_term *first = figure->amount.terms;
    /* $5 per thousand is a price, and 3割2分 is a proportion already. */
    if (figure->proportion != 0 && (in->figure->money || first->power < 0)) {
        in->at = words;
        return xo_fail(in->ctx, XO_INVALID, "this amount cannot also be a proportion") ||
               xo_cure(in->ctx, "if these words are a mere unit, put them in double quotes");
    }
    return take_unit(&in->at, figure, in->ctx) && take_margin(in) && check_odds(in);
}

static void take_relation(reader *in) {
    static const struct {
        const char *signs[4];
        xo_relation relation;
    } RELATIONS[] = {{{"<=", "≤", "≦"}, XO_AT_MOST},
                     {{">=", "≥", "≧"}, XO_AT_LEAST},
                     {{"<"}, XO_LESS},
                     {{">"}, XO_GREATER},
                     {{"="}, XO_EQUAL}};
    const char *at = in->at;
    const bool named = xo_peek(at) == 'p' || xo_peek(at) == 'P';
    const char *sign = at = named ? xo_after_spaces(at + xo_character_at(at).length) : at;
    for (size_t i = 0; at == sign && i < XO_COUNT(RELATIONS) - !named; i++) {
        if (xo_take_any(&at, RELATIONS[i].signs)) {
            in->figure->relation = RELATIONS[i].relation;
            in->figure->relation_sign = (xo_slice){sign, at};
            in->at = xo_after_spaces(at);
        }
    }
}

static bool check_bound(reader *in) {
    const xo_figure *figure = in->figure;
    in->at = figure->text;
    return figure->relation == XO_EQUAL || !(figure->odds || figure->rough || figure->margin_end) ||
           xo_fail(in->ctx, XO_INVALID, "a bound cannot be rough, or odds, or have a margin") ||
           xo_cure(in->ctx, "write a comparison in place of the ~, as in claim p < 1/300");
}

static xo_figure *read_figure(xo_span span, bool claimed, xo_context *ctx) {
    assert(span.length > 0);
    xo_figure *figure = XO_NEW(xo_figure, 1);
    figure->text = xo_string_slice(span.source->text + span.offset, span.length);
    fmpq_init(figure->size);
    fmpq_init(figure->margin);
    fmpq_init(figure->value);
    reader in = {.figure = figure, .at = figure->text, .ctx = ctx};
    figure->relation = XO_EQUAL;
    if (claimed) {
        take_relation(&in);
    }
    if (span.length > XO_MOST_NUMBER_BYTES) {
        xo_failure_set(ctx, XO_LIMIT, 0, "this figure is past the limit of %d bytes",
                       XO_MOST_NUMBER_BYTES);
    } else if (take_figure(&in) && check_bound(&in)) {
        work_out_meaning(figure, in.fraction);
        return figure;
    }
    const uint32_t read = (uint32_t)(in.at - figure->text);
    xo_failure_locate(ctx, (xo_span){span.source, span.offset + read, span.length - read});
    xo_figure_free(figure);
    return NULL;
}

xo_figure *xo_figure_read(xo_span span, xo_context *ctx) {
    return read_figure(span, false, ctx);
}

xo_figure *xo_figure_read_claimed(xo_span span, xo_context *ctx) {
    return read_figure(span, true, ctx);
}

void xo_figure_free(xo_figure *figure) {
    if (figure) {
        fmpq_clear(figure->size);
        fmpq_clear(figure->margin);
        fmpq_clear(figure->value);
        xo_free(figure->text);
        xo_free(figure);
    }
}

const fmpq *xo_figure_value(const xo_figure *figure) {
    return figure->value;
}

bool xo_figure_write_in_unit(xo_text *text, const xo_figure *figure, const char *proportion,
                             slong power, xo_context *ctx) {
    const bool bare = figure->proportion == 0;
    xo_text exponent = {0};
    if (power != 0 && bare && !xo_amount_is_scaled(&figure->amount)) {
        if (figure->odds || figure->amount.exponent_mark.start) {
            return xo_fail(ctx, XO_INVALID, "this figure cannot take the scale of its heading") ||
                   xo_cure(ctx, "take the scale out of the heading");
        }
        xo_text_format(&exponent, "e%ld", power);
    }
    const char *end = figure->amount.text.end;
    xo_text_add_slice(text, (xo_slice){figure->text, end});
    xo_text_format(text, "%s%s", xo_text_string(&exponent),
                   bare && !figure->odds ? proportion : "");
    if (figure->margin_end) {
        xo_text_add_slice(text, (xo_slice){end, figure->margin_end});
        xo_text_add(text, xo_text_string(&exponent));
        end = figure->margin_end;
    }
    xo_text_add(text, end);
    xo_text_clear(&exponent);
    return true;
}
