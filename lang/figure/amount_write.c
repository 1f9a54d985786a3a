#include "lang/figure/amount.h"

static void add_digit(xo_text *text, const xo_amount *style, char digit) {
    static const char *const wide[] = {"０", "１", "２", "３", "４", "５", "６", "７", "８", "９"};
    if (style->full_width) {
        xo_text_add(text, wide[digit - '0']);
    } else {
        xo_text_append(text, &digit, 1);
    }
}

static void add_mark(xo_text *text, xo_slice printed, const char *usual) {
    xo_text_add_slice(text, printed);
    xo_text_add(text, printed.start ? "" : usual);
}

/* Writes mantissa * 10^exponent, which is not negative, with no exponent. */
static void add_numeral(xo_text *text, const xo_amount *style, const fmpz_t mantissa,
                        slong exponent) {
    const xo_decimal x = {{*mantissa}, {exponent}};
    xo_text plain = {0};
    xo_decimal_write(&plain, &x, XO_PLACES);
    const char *at = xo_text_string(&plain);
    at += style->bare_point && strncmp(at, "0.", 2) == 0;
    for (size_t left = strcspn(at, "."); left > 0; left--) {
        add_digit(text, style, *at++);
        if (left > 1 && left % 3 == 1) {
            xo_text_add_slice(text, style->separator);
        }
    }
    if (*at == '.') {
        add_mark(text, style->point, ".");
        while (*++at) {
            add_digit(text, style, *at);
        }
    }
    xo_text_clear(&plain);
}

static void add_with_exponent(xo_text *text, const xo_amount *style, const fmpz_t mantissa,
                              const fmpz_t last_place) {
    add_numeral(text, style, mantissa, -style->places);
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
            add_digit(text, style, *at);
        }
    }
    xo_text_add_slice(text, style->terms[0].words);
    xo_text_clear(&plain);
    fmpz_clear(exponent);
}

/* Deals mantissa * 10^exponent out among the terms, and leaves out those that get nothing. */
static void add_terms(xo_text *text, const xo_amount *style, const fmpz_t mantissa,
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
            add_numeral(text, style, count, place - term->power);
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
        add_with_exponent(text, style, size, x->exponent);
    } else {
        add_terms(text, style, size, fmpz_get_si(x->exponent));
    }
    fmpz_clear(size);
}
