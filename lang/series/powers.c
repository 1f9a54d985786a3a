#include "lang/series/powers.h"

#include "lang/series/compound.h"
#include "lang/series/quotients.h"
#include "lang/series/signs.h"
#include "numeric/functions.h"

#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>

enum { MOST_EXPONENT_BITS = 64 };

static const char NOT_LINEAR[] = "the exponent is not linear in the index";

static bool split_polynomial(xo_linear_factors *factors, xo_reader *reader, const xo_polynomial *p,
                             slong power) {
    if (p->count == 1) {
        return true;
    }
    if (p->count == 2) {
        xo_number *offset = xo_reader_number(reader, 0);
        *XO_PUSH(*factors) = (xo_linear_factor){offset, power};
        return xo_number_div(offset, &p->items[0], &p->items[1], reader->ctx);
    }
    bool linear = xo_polynomial_is_exact(p);
    if (linear) {
        fmpq_poly_t exact;
        fmpz_poly_t whole;
        fmpz_poly_factor_t found;
        fmpq_poly_init(exact);
        fmpz_poly_init(whole);
        fmpz_poly_factor_init(found);
        xo_polynomial_get_fmpq_poly(exact, p);
        fmpq_poly_get_numerator(whole, exact);
        fmpz_poly_factor(found, whole);
        for (slong i = 0; i < found->num; i++) {
            xo_number *offset = xo_reader_number(reader, 0);
            linear &= found->p[i].length == 2;
            if (linear) {
                fmpq_set_fmpz_frac(offset->fraction, found->p[i].coeffs, found->p[i].coeffs + 1);
                *XO_PUSH(*factors) = (xo_linear_factor){offset, power * found->exp[i]};
            }
        }
        fmpz_poly_factor_clear(found);
        fmpz_poly_clear(whole);
        fmpq_poly_clear(exact);
    }
    return linear || xo_reader_refuse(reader, "it needs a polynomial split into linear factors");
}

bool xo_term_split(xo_number *lead, xo_linear_factors *factors, xo_reader *reader,
                   const xo_series_term *term) {
    xo_number_mul(lead, &term->scale, &term->top.items[term->top.count - 1], reader->ctx);
    return xo_number_div(lead, lead, &term->bottom.items[term->bottom.count - 1], reader->ctx) &&
           split_polynomial(factors, reader, &term->top, 1) &&
           split_polynomial(factors, reader, &term->bottom, -1);
}

static const xo_sequence *whole_power(xo_reader *reader, const xo_sequence *base,
                                      const fmpz_t exponent) {
    if (fmpz_bits(exponent) > MOST_EXPONENT_BITS) {
        return xo_reader_past_limit(reader, "its degree", XO_MOST_SERIES_DEGREE);
    }
    fmpz *size = fmpq_numref(xo_reader_number(reader, 0)->fraction);
    fmpz_abs(size, exponent);
    base = fmpz_sgn(exponent) < 0 ? xo_form_invert(reader, base) : base;
    const xo_sequence *power = xo_form_whole(reader, 1);
    for (ulong bit = fmpz_bits(size); bit-- > 0;) {
        power = xo_form_mul(reader, power, power);
        power = fmpz_tstbit(size, bit) ? xo_form_mul(reader, power, base) : power;
    }
    return power;
}

/* form (m + offset)^(times exponent) */
static const xo_sequence *times_power(xo_reader *reader, const xo_sequence *form,
                                      const xo_number *offset, const xo_number *times,
                                      const xo_number *exponent) {
    const xo_line line = {xo_reader_number(reader, 1), offset};
    int sign = 0;
    if (!form || !xo_form_sign(&sign, reader, xo_form_line(reader, line))) {
        return NULL;
    }
    if (sign <= 0) {
        return xo_reader_refuse(reader, "the base of the power falls");
    }
    const xo_sequence *factor = NULL;
    xo_series_term *term = xo_reader_term(reader, &factor);
    xo_power_factor *power = XO_PUSH(term->powers);
    xo_number_init(&power->offset);
    xo_number_init(&power->exponent);
    xo_number_set(&power->offset, offset);
    xo_number_mul(&power->exponent, times, exponent, reader->ctx);
    if (xo_exponent_is_large(&power->exponent)) {
        return xo_reader_past_limit(reader, "its degree", XO_MOST_SERIES_DEGREE);
    }
    if (xo_number_is_whole(&power->exponent)) {
        factor =
            whole_power(reader, xo_form_line(reader, line), fmpq_numref(power->exponent.fraction));
    }
    return xo_form_mul(reader, form, factor);
}

static const xo_sequence *fractional_power(xo_reader *reader, const xo_sequence *base,
                                           const xo_number *exponent) {
    if (!xo_form_is_single(base) || base->items->gammas.count > 0) {
        return xo_reader_refuse(reader, "it is a fractional power of factorials or unlike terms");
    }
    int sign = 0;
    if (!xo_form_sign(&sign, reader, base)) {
        return NULL;
    }
    if (sign <= 0) {
        return xo_reader_skip_turn(reader);
    }
    const xo_series_term *given = base->items;
    xo_number *lead = xo_reader_number(reader, 0);
    xo_linear_factors factors = {0};
    const xo_sequence *form =
        xo_term_split(lead, &factors, reader, given) ? xo_form_whole(reader, 1) : NULL;
    for (size_t i = 0; i < factors.count; i++) {
        form = times_power(reader, form, factors.items[i].offset,
                           xo_reader_number(reader, factors.items[i].power), exponent);
    }
    xo_free(factors.items);
    for (size_t i = 0; i < given->powers.count; i++) {
        const xo_power_factor *power = &given->powers.items[i];
        form = times_power(reader, form, &power->offset, &power->exponent, exponent);
    }
    const xo_sequence *rest = NULL;
    xo_series_term *term = xo_reader_term(reader, &rest);
    return form && xo_number_pow(&term->scale, lead, exponent, reader->ctx) &&
                   xo_number_pow(&term->base, &given->base, exponent, reader->ctx)
               ? xo_form_mul(reader, form, rest)
               : NULL;
}

/* The term's base is c^(p/q) for the named c, which is the p-th power of the constant c^(1/q). */
static void name_base(xo_series_term *term, xo_reader *reader, uint32_t name,
                      const xo_number *slope) {
    const fmpz *p = fmpq_numref(slope->fraction);
    if (name == 0 || !term->base.doubt || slope->doubt || fmpz_bits(p) >= 32) {
        return;
    }
    xo_text text = {0};
    xo_text_format(&text, "root %u ", name);
    xo_text_add_fmpz(&text, fmpq_denref(slope->fraction));
    const uint32_t root = xo_reader_name(reader, &text);
    for (size_t i = 0; i < XO_MOST_NAMED_CONSTANTS; i++) {
        if (reader->constants[i] == root || reader->constants[i] == 0) {
            reader->constants[i] = root;
            term->base_formula.exponents[i] = (int32_t)fmpz_get_si(p);
            return;
        }
    }
}

static const xo_sequence *power_of_constant(xo_reader *reader, const xo_number *base, uint32_t name,
                                            const xo_sequence *exponent) {
    int sign = 0;
    if (xo_number_is_one(base)) {
        return xo_form_whole(reader, 1);
    }
    if (xo_number_is_zero(base)) {
        if (!xo_form_sign(&sign, reader, exponent)) {
            return NULL;
        }
        return sign >= 0 ? xo_form_whole(reader, sign == 0) : xo_reader_skip_turn(reader);
    }
    xo_line line;
    const xo_sequence *form = NULL;
    xo_series_term *term = xo_reader_term(reader, &form);
    if (!xo_form_as_line(&line, reader, exponent, NOT_LINEAR) ||
        !xo_number_sign(&sign, base, reader->ctx) ||
        !xo_number_pow(&term->scale, base, line.offset, reader->ctx) ||
        !xo_number_pow(&term->base, base, line.slope, reader->ctx)) {
        return NULL;
    }
    name_base(term, reader, name, line.slope);
    return form;
}

const xo_sequence *xo_form_pow(xo_reader *reader, const xo_sequence *base, uint32_t name,
                               const xo_sequence *exponent) {
    if (!base || !exponent) {
        return NULL;
    }
    const bool fixed_base = xo_form_is_constant(base);
    if (!fixed_base && !xo_form_is_constant(exponent)) {
        return xo_form_compound(reader, base, exponent);
    }
    xo_line fixed;
    if (!xo_form_as_line(&fixed, reader, fixed_base ? base : exponent, NOT_LINEAR)) {
        return NULL;
    }
    if (fixed_base) {
        return power_of_constant(reader, fixed.offset, name, exponent);
    }
    return xo_number_is_whole(fixed.offset)
               ? whole_power(reader, base, fmpq_numref(fixed.offset->fraction))
               : fractional_power(reader, base, fixed.offset);
}

const xo_sequence *xo_form_exp(xo_reader *reader, const xo_sequence *exponent) {
    xo_line line;
    const xo_sequence *form = NULL;
    xo_series_term *term = xo_reader_term(reader, &form);
    if (!xo_form_as_line(&line, reader, exponent, NOT_LINEAR) ||
        !xo_number_exp(&term->scale, line.offset, reader->ctx) ||
        !xo_number_exp(&term->base, line.slope, reader->ctx)) {
        return NULL;
    }
    xo_text name = {0};
    xo_text_add(&name, "e");
    name_base(term, reader, xo_reader_name(reader, &name), line.slope);
    return form;
}
