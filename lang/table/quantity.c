#include "lang/table/quantity.h"

#include "lang/figure/amount.h"
#include "lang/figure/word.h"
#include "lang/text/scan.h"

#include <math.h>
#include <utf8proc.h>

enum { WORD_DIGITS = 18 };

static const char *const MINUS_SIGNS[] = {"-", "–", NULL};
static const char *const FRACTION_MARKS[] = {"/", "⁄", "in", "out of", NULL};

typedef struct {
    xo_quantity *quantity;
    const char *text;
    const char *at;
    int32_t decimal_mark;
    slong power; /* of ten, that the value still lacks */
    xo_context *ctx;
    bool trial; /* only whether it reads is asked, so no message is needed */
} reader;

static bool refuse(const reader *in) {
    if (in->trial) {
        return false;
    }
    return xo_fail(in->ctx, XO_INVALID, "'%.60s' is not a number", in->text) ||
           xo_cure(in->ctx, "write it as in 2.5, $1,234.50, 50k, 30%% or 1/319.7");
}

static void take_currency(reader *in) {
    const char *start = in->at;
    if (xo_take_currency(&in->at)) {
        in->quantity->unit = (xo_slice){start, in->at};
        in->quantity->money = true;
        in->at = xo_after_spaces(in->at);
    }
}

/* -1, 1, or 0 for no sign. */
static int take_sign(reader *in) {
    const int sign = xo_take_any(&in->at, MINUS_SIGNS) ? -1 : xo_take(&in->at, "+");
    in->at = xo_after_spaces(in->at);
    return sign;
}

/* Steps over a mark that a digit follows, and gives it; else 0. */
static int32_t take_mark(reader *in) {
    const xo_character mark = xo_plain_character_at(in->at);
    const int32_t code = mark.code == U'’' ? '\'' : mark.code;
    if (code <= 0 || code > '_' || !strchr(",. '_", code) ||
        !xo_is_digit(xo_peek(in->at + mark.length))) {
        return 0;
    }
    in->at += mark.length;
    in->quantity->has_mark = in->quantity->has_mark || code == ',' || code == '.';
    return code;
}

/* Copies the digits without their grouping, and with a point for the decimal mark. */
static bool take_mantissa(xo_text *plain, reader *in) {
    const bool leading_zero = xo_peek(in->at) == '0';
    const slong leading = xo_take_digits(plain, &in->at);
    const int32_t group_mark = take_mark(in);
    int32_t mark = group_mark;
    for (; mark && mark != in->decimal_mark; mark = take_mark(in)) {
        if (mark != group_mark || leading == 0 || leading > XO_GROUP_DIGITS || leading_zero ||
            xo_take_digits(plain, &in->at) != XO_GROUP_DIGITS) {
            return false;
        }
    }
    if (mark) {
        xo_text_add(plain, ".");
        xo_take_digits(plain, &in->at);
    }
    return plain->length > 0 && !take_mark(in);
}

/* The amount is whole * 10^power. */
static bool take_amount(fmpz_t whole, slong *power, reader *in) {
    xo_text plain = {0};
    bool ok = take_mantissa(&plain, in) || refuse(in);
    if (ok && !*in->at) {
        xo_numeral numeral;
        ok = xo_numeral_scan(&numeral, whole, plain.bytes, in->ctx);
        *power = numeral.last_place;
    } else if (ok) {
        const size_t mantissa = plain.length;
        xo_text_add(&plain, in->at);
        xo_amount amount;
        ok = xo_amount_read(&amount, whole, plain.bytes, true, in->ctx);
        in->at = xo_after_spaces(in->at + (amount.text.end - (plain.bytes + mantissa)));
        in->quantity->scaled = xo_amount_is_scaled(&amount);
        in->quantity->lone_letter =
            in->quantity->scaled &&
            xo_word_at(xo_after_spaces(amount.terms[0].words.start), false).kind != XO_WORD_SCALE;
        *power = amount.last_place;
    }
    xo_text_clear(&plain);
    return ok;
}

static bool take_denominator(fmpq_t value, reader *in) {
    const char *next = in->at;
    if (!*next || !xo_take_any(&next, FRACTION_MARKS) ||
        !xo_starts_numeral(xo_after_spaces(next))) {
        return true;
    }
    in->at = xo_after_spaces(next);
    in->quantity->fraction = true;
    fmpz_t below;
    fmpz_init(below);
    slong power = 0;
    const bool ok =
        take_amount(below, &power, in) &&
        (!fmpz_is_zero(below) || xo_fail(in->ctx, XO_INVALID, "this fraction divides by zero") ||
         xo_cure(in->ctx, "put a number above 0 after the slash"));
    if (ok) {
        fmpq_div_fmpz(value, value, below);
        in->power -= power;
    }
    fmpz_clear(below);
    return ok;
}

static bool is_letter(int32_t code) {
    const utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_MC;
}

static void take_unit(reader *in) {
    xo_quantity *quantity = in->quantity;
    const char *start = in->at;
    while (is_letter(xo_peek(in->at)) || xo_is_currency(xo_peek(in->at))) {
        quantity->money = quantity->money || xo_is_currency(xo_peek(in->at));
        in->at += xo_character_at(in->at).length;
    }
    if (in->at > start) {
        quantity->unit = (xo_slice){start, in->at};
        quantity->money = quantity->money || xo_peek(start) == U'円';
    }
    xo_take(&in->at, ".");
}

/* Most cells of a long table are a few bare digits, which need no search for signs and words. */
static bool take_bare_digits(fmpq_t value, reader *in) {
    const size_t digits = strspn(in->at, "0123456789");
    if (digits == 0 || digits > WORD_DIGITS || in->at[digits] != '\0') {
        return false;
    }
    slong whole = 0;
    for (; *in->at; in->at++) {
        whole = 10 * whole + (*in->at - '0');
    }
    fmpq_set_si(value, whole, 1);
    return true;
}

/* Leaves in->power for the caller to apply. */
static bool take_quantity(fmpq_t value, reader *in) {
    *in->quantity = (xo_quantity){0};
    if (take_bare_digits(value, in)) {
        return true;
    }
    if (strlen(in->text) > XO_MOST_NUMBER_BYTES) {
        return xo_fail(in->ctx, XO_LIMIT, "this number is past the limit of %d bytes",
                       XO_MOST_NUMBER_BYTES);
    }
    int sign = 0;
    if (!xo_is_digit(*in->at)) {
        sign = take_sign(in);
        take_currency(in);
        sign = sign ? sign : take_sign(in);
    }
    fmpq_zero(value);
    if (!take_amount(fmpq_numref(value), &in->power, in) || !take_denominator(value, in)) {
        return false;
    }
    if (sign < 0) {
        fmpq_neg(value, value);
    }
    if (!*in->at) {
        return true;
    }
    const slong proportion = xo_take_proportion(&in->at);
    in->power += proportion;
    in->quantity->percent = proportion != 0;
    if (proportion == 0) {
        take_unit(in);
    }
    return !*in->at || refuse(in);
}

bool xo_quantity_read(xo_quantity *quantity, fmpq_t value, const char *text, xo_marks mark,
                      xo_context *ctx) {
    reader in = {quantity, text, text, mark == XO_COMMA ? ',' : '.', 0, ctx, false};
    return take_quantity(value, &in) && xo_numeral_scale(value, in.power, ctx);
}

bool xo_amount_check(const fmpq_t amount, xo_context *ctx) {
    return fmpq_height_bits(amount) <= XO_MOST_AMOUNT_BITS ||
           xo_fail(ctx, XO_LIMIT, "an amount is past the limit of %d bits, about %d digits",
                   XO_MOST_AMOUNT_BITS, (int)(XO_MOST_AMOUNT_BITS * log10(2)));
}

static bool is_quantity(xo_quantity *quantity, const char *text, int32_t decimal_mark) {
    xo_context trial;
    xo_context_init(&trial);
    fmpq_t value;
    fmpq_init(value);
    const bool ok =
        take_quantity(value, &(reader){quantity, text, text, decimal_mark, 0, &trial, true});
    fmpq_clear(value);
    return ok;
}

bool xo_quantity_is_percent(const char *text) {
    xo_quantity quantity;
    return (is_quantity(&quantity, text, '.') || is_quantity(&quantity, text, ',')) &&
           quantity.percent;
}

xo_marks xo_quantity_marks(const char *text) {
    xo_quantity quantity;
    xo_marks marks = 0;
    if (is_quantity(&quantity, text, '.')) {
        marks = quantity.has_mark ? XO_POINT : XO_EITHER_MARK;
    }
    if (quantity.has_mark && is_quantity(&quantity, text, ',')) {
        marks |= XO_COMMA;
    }
    return marks;
}

/* 20,000 is twenty thousand and 1.125 has decimals, but 1.500 and $2.063 could be either, and
 * 20,00 could be a slip. */
static bool has_ambiguous_mark(const xo_quantity *quantity, const char *text, xo_marks marks) {
    const char *point = strchr(text, '.');
    if (marks == XO_COMMA) {
        return !point;
    }
    return marks == XO_EITHER_MARK && quantity->has_mark && point && !quantity->scaled &&
           !quantity->percent && !quantity->fraction &&
           (quantity->money || (strlen(point) > XO_GROUP_DIGITS && point[XO_GROUP_DIGITS] == '0'));
}

bool xo_quantity_read_typed(xo_quantity *quantity, fmpq_t value, const char *text,
                            xo_context *ctx) {
    const xo_marks marks = xo_quantity_marks(text);
    if (!xo_quantity_read(quantity, value, text, marks, ctx)) {
        return false;
    }
    if (quantity->unit.start && !quantity->money) {
        return refuse(&(reader){.text = text, .ctx = ctx});
    }
    return !has_ambiguous_mark(quantity, text, marks) ||
           xo_fail(ctx, XO_INVALID, "'%.60s' is ambiguous: its %s may not mark decimals", text,
                   marks == XO_COMMA ? "comma" : "point") ||
           xo_cure(ctx, "write thousands as in 1500 and decimals as in 1.5, and part the items of "
                        "a list in one way throughout");
}
