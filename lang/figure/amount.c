#include "lang/figure/amount.h"

#include "lang/figure/word.h"
#include "lang/text/scan.h"

#include <assert.h>
#include <flint/fmpz_vec.h>

static bool take_before_digit(xo_slice *taken, const char **at, const char *mark) {
    const char *next = *at;
    if (!xo_take(&next, mark) || !xo_is_digit(xo_peek(next))) {
        return false;
    }
    *taken = (xo_slice){*at, next};
    *at = next;
    return true;
}

static bool take_separator(xo_amount *amount, const char **at) {
    return take_before_digit(&amount->separator, at, ",") ||
           take_before_digit(&amount->separator, at, "_");
}

static bool take_mantissa(xo_amount *amount, xo_text *plain, const char **at, xo_context *ctx) {
    const bool leading_zero = xo_peek(*at) == '0';
    const slong leading = xo_take_digits(plain, at);
    bool regular = true;
    while (take_separator(amount, at)) {
        regular = xo_take_digits(plain, at) == XO_GROUP_DIGITS && regular &&
                  leading <= XO_GROUP_DIGITS && !leading_zero;
    }
    amount->bare_point = leading == 0;
    amount->places = 0;
    if (take_before_digit(&amount->point, at, ".")) {
        xo_text_add(plain, ".");
        amount->places = xo_take_digits(plain, at);
    }
    if (!regular || take_separator(amount, at) || take_before_digit(&amount->point, at, ".")) {
        return xo_fail(ctx, XO_INVALID, "the commas and points in this number are ambiguous") ||
               xo_cure(ctx, "put commas between groups of three digits and one point before the "
                            "decimals, as in 1,234.5");
    }
    return true;
}

static bool take_exponent_mark(const char **at, bool *raised) {
    static const char *const times[] = {"*", "x", "X", "·", "⋅", NULL};
    if (xo_take(at, "e") || xo_take(at, "E")) {
        return true;
    }
    *at = xo_after_spaces(*at);
    if (!xo_take_any(at, times)) {
        return false;
    }
    *at = xo_after_spaces(*at);
    if (!xo_take(at, "10")) {
        return false;
    }
    *raised = !xo_take(at, "^") && !xo_take(at, "**");
    return true;
}

static void take_exponent(xo_amount *amount, xo_text *plain, const char **at) {
    const char *next = *at;
    bool raised = false;
    if (!take_exponent_mark(&next, &raised)) {
        return;
    }
    const xo_slice mark = {*at, next};
    const bool bracketed = xo_take(&next, "(");
    const bool negative = raised ? xo_take(&next, "⁻") : xo_take(&next, "-") || xo_take(&next, "–");
    if (!negative) {
        xo_take(&next, raised ? "⁺" : "+");
    }
    xo_text exponent = {0};
    if ((raised ? xo_take_raised_digits : xo_take_digits)(&exponent, &next) > 0 &&
        (!bracketed || xo_take(&next, ")"))) {
        xo_text_format(plain, "e%s%s", negative ? "-" : "", exponent.bytes);
        amount->exponent_mark = mark;
        amount->raised_exponent = raised;
        *at = next;
    }
    xo_text_clear(&exponent);
}

/* Reads one numeral; last_place becomes that of the numeral alone. */
static bool take_numeral(xo_amount *amount, fmpz_t whole, const char **at, xo_context *ctx) {
    xo_text plain = {0};
    xo_numeral numeral = {0};
    bool ok = take_mantissa(amount, &plain, at, ctx);
    if (ok) {
        take_exponent(amount, &plain, at);
        ok = xo_numeral_scan(&numeral, whole, xo_text_string(&plain), ctx);
    }
    amount->last_place = numeral.last_place;
    xo_text_clear(&plain);
    return ok;
}

/* The parts of 3割2分5厘. 割 alone is a proportion like %, and 分 alone is minutes. */
static slong take_decimal_kanji(const xo_amount *amount, const char **at) {
    const char *next = *at;
    if (amount->term_count == 1) {
        const bool found = xo_take(&next, "割") && xo_is_digit(xo_peek(next));
        *at = found ? next : *at;
        return found ? -1 : 0;
    }
    return amount->terms[0].power >= 0 ? 0
           : xo_take(at, "分")         ? -2
           : xo_take(at, "厘")         ? -3
           : xo_take(at, "毛")         ? -4
                                       : 0;
}

/* Takes the scale words of a new term, and says whether another term follows. */
static bool take_term(xo_amount *amount, const char **at, bool money) {
    xo_term *term = &amount->terms[amount->term_count++];
    term->words.start = *at;
    const slong small = xo_take_small_kanji(at);
    const slong large = xo_take_large_kanji(at);
    term->power = small + large;
    term->closes_group = large > 0;
    for (xo_term *earlier = term; earlier > amount->terms && !earlier[-1].closes_group; earlier--) {
        earlier[-1].power += large;
    }
    const slong decimal = term->power == 0 ? take_decimal_kanji(amount, at) : 0;
    term->power += decimal;
    if (term->power == 0 && amount->term_count == 1) {
        term->power = xo_take_western_scale(at, money);
    }
    term->words.end = *at;
    return small + large + decimal != 0 && xo_is_digit(xo_peek(*at));
}

/* Adds up the terms from the last, and says whether each is less than a unit of the one before. */
static bool add_terms(fmpz_t whole, const xo_amount *amount, const fmpz *numerals) {
    bool descending = true;
    fmpz_t unit;
    fmpz_init(unit);
    fmpz_set(whole, numerals + amount->term_count - 1);
    for (size_t i = amount->term_count - 1; descending && i-- > 0;) {
        descending = amount->terms[i].power > amount->terms[i + 1].power;
        if (descending) {
            xo_power_of_ten(unit, (ulong)(amount->terms[i].power - amount->last_place));
            descending = fmpz_cmp(whole, unit) < 0;
            fmpz_addmul(whole, numerals + i, unit);
        }
    }
    fmpz_clear(unit);
    return descending;
}

bool xo_amount_read(xo_amount *amount, fmpz_t whole, const char *text, bool money,
                    xo_context *ctx) {
    assert(xo_starts_numeral(text));
    *amount = (xo_amount){.full_width = xo_character_at(text).length > 1};
    fmpz *numerals = _fmpz_vec_init(XO_MOST_TERMS);
    const char *at = text;
    bool ok = true;
    bool more = true;
    while (ok && more && amount->places == 0 && amount->term_count < XO_MOST_TERMS) {
        ok = take_numeral(amount, numerals + amount->term_count, &at, ctx);
        more = take_term(amount, &at, money);
    }
    amount->text = (xo_slice){text, at};
    amount->last_place += amount->terms[amount->term_count - 1].power;
    const char *rest = at;
    const bool stray = xo_take_kanji_scale(&rest) > 0 || xo_take_western_scale(&rest, money) > 0 ||
                       (amount->term_count > 1 && amount->exponent_mark.start);
    if (ok && (more || stray || !add_terms(whole, amount, numerals))) {
        ok = xo_fail(ctx, XO_INVALID, "the parts of this number do not fit together") ||
             xo_cure(ctx, "go from the largest part to the smallest, as in 1億2345万6789 or 1.5万");
    }
    _fmpz_vec_clear(numerals, XO_MOST_TERMS);
    return ok;
}

bool xo_amount_is_scaled(const xo_amount *amount) {
    return amount->terms[0].power != 0;
}

static void write_digit(xo_text *text, const xo_amount *style, char digit) {
    static const char *const wide[] = {"０", "１", "２", "３", "４", "５", "６", "７", "８", "９"};
    if (style->full_width) {
        xo_text_add(text, wide[digit - '0']);
    } else {
        xo_text_append(text, &digit, 1);
    }
}

static void write_mark(xo_text *text, xo_slice printed, const char *usual) {
    xo_text_add_slice(text, printed);
    xo_text_add(text, printed.start ? "" : usual);
}

/* Writes mantissa * 10^exponent, which is not negative, with no exponent. */
static void write_numeral(xo_text *text, const xo_amount *style, const fmpz_t mantissa,
                          slong exponent) {
    const xo_decimal x = {{*mantissa}, {exponent}};
    xo_text plain = {0};
    xo_decimal_write(&plain, &x, XO_PLACES);
    const char *at = xo_text_string(&plain);
    at += style->bare_point && strncmp(at, "0.", 2) == 0;
    for (size_t left = strcspn(at, "."); left > 0; left--) {
        write_digit(text, style, *at++);
        if (left > 1 && left % 3 == 1) {
            xo_text_add_slice(text, style->separator);
        }
    }
    if (*at == '.') {
        write_mark(text, style->point, ".");
        while (*++at) {
            write_digit(text, style, *at);
        }
    }
    xo_text_clear(&plain);
}

static void write_with_exponent(xo_text *text, const xo_amount *style, const fmpz_t mantissa,
                                const fmpz_t last_place) {
    write_numeral(text, style, mantissa, -style->places);
    xo_text_add_slice(text, style->exponent_mark);
    fmpz_t exponent;
    fmpz_init(exponent);
    fmpz_add_si(exponent, last_place, style->places - style->terms[0].power);
    xo_text plain = {0};
    xo_text_add_fmpz(&plain, exponent);
    for (const char *at = xo_text_string(&plain); *at; at++) {
        if (*at == '-') {
            xo_text_add(text, style->raised_exponent ? "⁻" : "-");
        } else if (style->raised_exponent) {
            xo_text_add(text, XO_RAISED_DIGITS[*at - '0']);
        } else {
            write_digit(text, style, *at);
        }
    }
    xo_text_add_slice(text, style->terms[0].words);
    xo_text_clear(&plain);
    fmpz_clear(exponent);
}

/* Splits mantissa * 10^exponent among the terms, as in 10万8900, and omits those that are 0. */
static void write_terms(xo_text *text, const xo_amount *style, const fmpz_t mantissa,
                        slong exponent) {
    const size_t start = text->length;
    const slong last_place = FLINT_MIN(exponent, style->terms[style->term_count - 1].power);
    fmpz_t rest, unit, count;
    fmpz_init(rest);
    fmpz_init(unit);
    fmpz_init(count);
    xo_power_of_ten(unit, (ulong)(exponent - last_place));
    fmpz_mul(rest, mantissa, unit);
    bool group_open = false;
    for (size_t i = 0; i < style->term_count; i++) {
        const xo_term *term = &style->terms[i];
        const bool last = i + 1 == style->term_count;
        const slong place = last ? last_place : term->power;
        xo_power_of_ten(unit, (ulong)(place - last_place));
        fmpz_fdiv_qr(count, rest, rest, unit);
        if (!fmpz_is_zero(count) || term->power < 0 || (group_open && term->closes_group) ||
            (last && text->length == start)) {
            write_numeral(text, style, count, place - term->power);
            xo_text_add_slice(text, term->words);
            group_open = !term->closes_group;
        }
    }
    fmpz_clear(rest);
    fmpz_clear(unit);
    fmpz_clear(count);
}

void xo_amount_write(xo_text *text, const xo_amount *style, const xo_decimal *x) {
    fmpz_t size;
    fmpz_init(size);
    fmpz_abs(size, x->mantissa);
    if (style->exponent_mark.start) {
        write_with_exponent(text, style, size, x->exponent);
    } else {
        write_terms(text, style, size, fmpz_get_si(x->exponent));
    }
    fmpz_clear(size);
}
