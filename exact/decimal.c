#include "exact/decimal.h"

#include <assert.h>
#include <math.h>

/* A decimal with more zeros than this after the point is written with an exponent. */
enum { MOST_LEADING_ZEROS = 5 };

enum { WORD_DIGITS = 18 };

void xo_power_of_ten(fmpz_t out, ulong exponent) {
    if (exponent <= WORD_DIGITS) {
        fmpz_set_ui(out, n_pow(10, exponent));
        return;
    }
    fmpz_set_ui(out, 5);
    fmpz_pow_ui(out, out, exponent);
    fmpz_mul_2exp(out, out, exponent);
}

void xo_decimal_clear(xo_decimal *x) {
    fmpz_zero(x->mantissa);
    fmpz_zero(x->exponent);
}

bool xo_decimal_equal(const xo_decimal *a, const xo_decimal *b) {
    return fmpz_equal(a->mantissa, b->mantissa) && fmpz_equal(a->exponent, b->exponent);
}

/* Sets the mantissa to the whole part of |numerator| * 10^places / denominator. */
static void cut_at_places(xo_cut *cut, const fmpz_t numerator, const fmpz_t denominator,
                          slong places) {
    fmpz_t top, bottom, rest;
    fmpz_init(top);
    fmpz_init_set(bottom, denominator);
    fmpz_init(rest);
    fmpz_abs(top, numerator);
    xo_power_of_ten(rest, (ulong)FLINT_ABS(places));
    fmpz *scaled = places < 0 ? bottom : top;
    fmpz_mul(scaled, scaled, rest);
    /* Balls have dyadic ends; a shift saves a long division on each. */
    const flint_bitcnt_t twos = fmpz_val2(bottom);
    if (twos + 1 == fmpz_bits(bottom)) {
        fmpz_fdiv_q_2exp(cut->kept.mantissa, top, twos);
        fmpz_fdiv_r_2exp(rest, top, twos);
    } else {
        fmpz_fdiv_qr(cut->kept.mantissa, rest, top, bottom);
    }
    fmpz_mul_2exp(rest, rest, 1);
    cut->rest = fmpz_is_zero(rest)           ? XO_NO_REST
                : fmpz_cmp(rest, bottom) < 0 ? XO_UNDER_HALF
                                             : XO_HALF_OR_MORE;
    fmpz_set_si(cut->kept.exponent, -places);
    fmpz_clear(top);
    fmpz_clear(bottom);
    fmpz_clear(rest);
}

static void cut_at_digits(xo_cut *cut, const fmpz_t numerator, const fmpz_t denominator,
                          slong digits) {
    /* |x| > 2^binary, so |x| >= 10^decade; the 0.01 outweighs the rounding of the product.
     * The first cut therefore keeps at least `digits` digits, and the loop drops the rest. */
    const slong binary = (slong)fmpz_bits(numerator) - (slong)fmpz_bits(denominator) - 1;
    const slong decade = (slong)floor((double)binary * log10(2) - 0.01);
    cut_at_places(cut, numerator, denominator, digits - 1 - decade);
    fmpz_t bound;
    fmpz_init(bound);
    xo_power_of_ten(bound, (ulong)digits);
    fmpz *mantissa = cut->kept.mantissa;
    while (fmpz_cmp(mantissa, bound) >= 0) {
        const ulong dropped = fmpz_fdiv_ui(mantissa, 10);
        fmpz_fdiv_q_ui(mantissa, mantissa, 10);
        fmpz_add_ui(cut->kept.exponent, cut->kept.exponent, 1);
        cut->rest = dropped >= 5                              ? XO_HALF_OR_MORE
                    : dropped == 0 && cut->rest == XO_NO_REST ? XO_NO_REST
                                                              : XO_UNDER_HALF;
    }
    fmpz_sub_ui(bound, bound, 1);
    cut->carries = fmpz_equal(mantissa, bound);
    fmpz_clear(bound);
}

void xo_decimal_cut(xo_cut *cut, const fmpz_t numerator, const fmpz_t denominator, xo_grid grid) {
    assert(fmpz_sgn(denominator) > 0);
    assert(grid.unit == XO_PLACES || grid.count > 0);
    cut->sign = fmpz_sgn(numerator);
    cut->carries = false;
    if (grid.unit == XO_PLACES) {
        cut_at_places(cut, numerator, denominator, grid.count);
    } else if (cut->sign == 0) {
        cut_at_places(cut, numerator, denominator, 0);
    } else {
        cut_at_digits(cut, numerator, denominator, grid.count);
    }
    if (cut->sign < 0) {
        fmpz_neg(cut->kept.mantissa, cut->kept.mantissa);
    }
}

void xo_decimal_round(xo_decimal *out, const xo_cut *cut, xo_direction direction) {
    const bool away = direction == XO_NEAREST ? cut->rest == XO_HALF_OR_MORE
                                              : cut->rest != XO_NO_REST &&
                                                    direction == (cut->sign < 0 ? XO_DOWN : XO_UP);
    fmpz_add_si(out->mantissa, cut->kept.mantissa, away ? cut->sign : 0);
    fmpz_set(out->exponent, cut->kept.exponent);
    if (away && cut->carries) {
        fmpz_divexact_ui(out->mantissa, out->mantissa, 10);
        fmpz_add_ui(out->exponent, out->exponent, 1);
    }
}

void xo_decimal_round_fmpq(xo_decimal *out, const fmpq_t x, xo_grid grid, xo_direction direction) {
    xo_cut cut = {0};
    xo_decimal_cut(&cut, fmpq_numref(x), fmpq_denref(x), grid);
    xo_decimal_round(out, &cut, direction);
    xo_decimal_clear(&cut.kept);
}

void xo_decimal_trim(xo_decimal *x) {
    if (fmpz_is_zero(x->mantissa)) {
        fmpz_zero(x->exponent);
        return;
    }
    const bool whole_in_full = fmpz_sgn(x->exponent) <= 0;
    fmpz_t factor;
    fmpz_init_set_ui(factor, 10);
    fmpz_add_si(x->exponent, x->exponent, fmpz_remove(x->mantissa, x->mantissa, factor));
    if (whole_in_full && fmpz_sgn(x->exponent) > 0) {
        xo_power_of_ten(factor, fmpz_get_ui(x->exponent));
        fmpz_mul(x->mantissa, x->mantissa, factor);
        fmpz_zero(x->exponent);
    }
    fmpz_clear(factor);
}

static void add_zeros(xo_text *text, slong count) {
    for (slong i = 0; i < count; i++) {
        xo_text_add(text, "0");
    }
}

/* Writes the digits with the point after the first `before` of them. */
static void write_with_point(xo_text *text, const char *digits, slong length, slong before) {
    if (before <= 0) {
        xo_text_add(text, "0.");
        add_zeros(text, -before);
        xo_text_add(text, digits);
    } else if (before >= length) {
        xo_text_add(text, digits);
        add_zeros(text, *digits == '0' ? 0 : before - length);
    } else {
        xo_text_append(text, digits, (size_t)before);
        xo_text_add(text, ".");
        xo_text_add(text, digits + before);
    }
}

/* The digits of |x|, which end where the room does. */
static const char *write_word(char *room_end, slong x) {
    char *digit = room_end - 1;
    *digit = '\0';
    for (ulong rest = (ulong)FLINT_ABS(x); rest > 0 || !*digit; rest /= 10) {
        *--digit = (char)('0' + rest % 10);
    }
    return digit;
}

void xo_decimal_write(xo_text *text, const xo_decimal *x, xo_unit unit) {
    char room[WORD_DIGITS + 2];
    char *signed_digits = COEFF_IS_MPZ(*x->mantissa) ? fmpz_get_str(NULL, 10, x->mantissa) : NULL;
    const bool negative = fmpz_sgn(x->mantissa) < 0;
    const char *digits =
        signed_digits ? signed_digits + negative : write_word(room + sizeof room, *x->mantissa);
    const slong length = (slong)strlen(digits);
    fmpz_t before;
    fmpz_init(before);
    fmpz_add_si(before, x->exponent, length);
    xo_text_add(text, negative ? "-" : "");
    if (unit == XO_PLACES ||
        (fmpz_sgn(x->exponent) <= 0 && fmpz_cmp_si(before, -MOST_LEADING_ZEROS) >= 0)) {
        write_with_point(text, digits, length, fmpz_get_si(before));
    } else {
        write_with_point(text, digits, length, 1);
        fmpz_sub_ui(before, before, 1);
        xo_text_add(text, "e");
        xo_text_add_fmpz(text, before);
    }
    fmpz_clear(before);
    flint_free(signed_digits);
}

void xo_scale_by_ten(fmpq_t out, const fmpq_t x, slong exponent) {
    fmpz_t power;
    fmpz_init(power);
    xo_power_of_ten(power, (ulong)FLINT_ABS(exponent));
    if (exponent < 0) {
        fmpq_div_fmpz(out, x, power);
    } else {
        fmpq_mul_fmpz(out, x, power);
    }
    fmpz_clear(power);
}

slong xo_decimal_places(const fmpq_t x) {
    fmpz_t rest;
    fmpz_init(rest);
    const slong twos = fmpz_remove(rest, fmpq_denref(x), &(fmpz){2});
    const slong fives = fmpz_remove(rest, rest, &(fmpz){5});
    const slong places = fmpz_is_one(rest) ? FLINT_MAX(twos, fives) : -1;
    fmpz_clear(rest);
    return places;
}
