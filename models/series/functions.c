#include "models/series/functions.h"

#include "numeric/functions.h"
#include "numeric/tracker.h"

#include <assert.h>

/* (m + offset)^power */
typedef struct {
    const xo_number *offset;
    slong power;
} linear_factor;

typedef XO_ARRAY(linear_factor) linear_factors;

/* Powers such as (1 + 1/n)^n, whose base and exponent both move. */

static const xo_sequence *refuse_compound(xo_stretch *stretch) {
    return xo_stretch_refuse(stretch, "the index is in both the base and the exponent");
}

/* Whether it is a quotient of polynomials whose top has at most the degree of its bottom. */
static bool is_bounded_ratio(const xo_sequence *form) {
    const xo_series_term *term = form->items;
    return xo_form_is_single(form) && xo_term_is_quotient(term) &&
           term->top.count <= term->bottom.count;
}

/* Gives such a quotient less its limit. The leading coefficients cancel even when inexact. */
static const xo_sequence *take_limit_out(xo_number *limit, xo_stretch *stretch,
                                         const xo_sequence *form) {
    const xo_series_term *given = form->items;
    const size_t degree = given->bottom.count - 1;
    if (given->top.count <= degree) {
        return form;
    }
    xo_context *ctx = stretch->ctx;
    if (!xo_number_div(limit, &given->top.items[degree], &given->bottom.items[degree], ctx)) {
        return NULL;
    }
    xo_sequence *rest = xo_stretch_copy(stretch, form);
    xo_polynomial *top = &rest->items->top;
    xo_number_neg(limit, limit);
    for (size_t i = 0; i < degree; i++) {
        xo_number_addmul(&top->items[i], limit, &given->bottom.items[i], ctx);
    }
    xo_number_set_si(&top->items[degree], 0);
    xo_polynomial_set(top, top);
    xo_number_neg(limit, limit);
    xo_number_mul(limit, limit, &given->scale, ctx);
    return top->count > 0 ? rest : xo_form_whole(stretch, 0);
}

/* Cuts the stretch to where |form| < most, or to where it is not and then refuses. */
static bool require_below(xo_stretch *stretch, const xo_sequence *form, const xo_number *most) {
    int sign = 1;
    for (slong side = -1; sign > 0 && side <= 1; side += 2) {
        const xo_sequence *room = xo_form_add(stretch, xo_form_constant(stretch, most), side, form);
        if (!xo_form_sign(&sign, stretch, room)) {
            return false;
        }
    }
    return sign > 0 || refuse_compound(stretch);
}

/* Adds a bound on |form| to `total`, and cuts the stretch to where it holds. */
static bool add_size(xo_number *total, xo_stretch *stretch, const xo_sequence *form) {
    xo_context *ctx = stretch->ctx;
    xo_number *most = xo_stretch_number(stretch, 0);
    if (!form || !xo_sequence_value(most, form, (const fmpz_t){0}, ctx) ||
        !xo_number_abs(most, most, ctx)) {
        return false;
    }
    xo_number_add(most, most, &XO_NUMBER_HALF, ctx);
    xo_number_add(total, total, most, ctx);
    return require_below(stretch, form, most);
}

/* Let the base be 1 + d, and d times the exponent y be L + r. While |d| < 1/2, log(1 + d) is within
 * d^2 of d, so the power is exp(L + x) with |x| <= |r| + |y d^2|. While that is at most B, exp(x)
 * is within exp(B) |x| of 1.
 * Its envelopes fall only like powers of n, so it is refused except for a limit. */
static const xo_sequence *form_compound(xo_stretch *stretch, const xo_sequence *base,
                                        const xo_sequence *exponent) {
    if (!stretch->for_limit) {
        return refuse_compound(stretch);
    }
    const xo_sequence *one = xo_form_whole(stretch, 1);
    const xo_sequence *d = xo_form_add(stretch, base, -1, one);
    const xo_sequence *rate = xo_form_mul(stretch, d, exponent);
    if (!rate || !is_bounded_ratio(rate)) {
        return rate ? refuse_compound(stretch) : NULL;
    }
    xo_number *limit = xo_stretch_number(stretch, 0);
    xo_number *most = xo_stretch_number(stretch, 0);
    const xo_sequence *r = take_limit_out(limit, stretch, rate);
    const xo_sequence *curve = xo_form_mul(stretch, rate, d);
    if (!require_below(stretch, d, &XO_NUMBER_HALF) || !add_size(most, stretch, r) ||
        !add_size(most, stretch, curve) || !xo_number_exp(limit, limit, stretch->ctx) ||
        !xo_number_exp(most, most, stretch->ctx)) {
        return NULL;
    }
    const xo_sequence *x =
        xo_form_add(stretch, xo_form_envelope(stretch, r), 1, xo_form_envelope(stretch, curve));
    const xo_sequence *change = xo_form_mul(stretch, x, xo_form_constant(stretch, most));
    xo_stretch_derive(stretch, (xo_derivation){change, XO_DERIVED_POWER, {d, r, exponent}});
    return xo_form_mul(stretch, xo_form_constant(stretch, limit),
                       xo_form_add(stretch, one, 1, change));
}

/* Powers of closed forms. */

enum { MOST_EXPONENT_BITS = 64 };

static const uint32_t NAME_OF_E = UINT32_MAX; /* above any value number */

static const char EXPONENT_NOT_LINEAR[] = "the exponent is not linear in the index";

static bool split_polynomial(linear_factors *factors, xo_stretch *stretch, const xo_polynomial *p,
                             slong power) {
    if (p->count == 1) {
        return true;
    }
    if (p->count == 2) {
        xo_number *offset = xo_stretch_number(stretch, 0);
        *XO_PUSH(*factors) = (linear_factor){offset, power};
        return xo_number_div(offset, &p->items[0], &p->items[1], stretch->ctx);
    }
    bool linear = xo_polynomial_is_exact(p);
    if (linear) {
        fmpq_poly_t exact;
        fmpz_poly_factor_t found;
        fmpq_poly_init(exact);
        xo_polynomial_get_fmpq_poly(exact, p);
        xo_factor_exact(found, exact);
        for (slong i = 0; i < found->num; i++) {
            xo_number *offset = xo_stretch_number(stretch, 0);
            linear &= found->p[i].length == 2;
            if (linear) {
                fmpq_set_fmpz_frac(offset->fraction, found->p[i].coeffs, found->p[i].coeffs + 1);
                *XO_PUSH(*factors) = (linear_factor){offset, power * found->exp[i]};
            }
        }
        fmpz_poly_factor_clear(found);
        fmpq_poly_clear(exact);
    }
    return linear || xo_stretch_refuse(stretch, "it needs a polynomial split into linear factors");
}

/* Writes scale top / bottom as `lead` times the factors. The caller frees their array. */
static bool term_split(xo_number *lead, linear_factors *factors, xo_stretch *stretch,
                       const xo_series_term *term) {
    xo_number_mul(lead, &term->scale, &term->top.items[term->top.count - 1], stretch->ctx);
    return xo_number_div(lead, lead, &term->bottom.items[term->bottom.count - 1], stretch->ctx) &&
           split_polynomial(factors, stretch, &term->top, 1) &&
           split_polynomial(factors, stretch, &term->bottom, -1);
}

static const xo_sequence *whole_power(xo_stretch *stretch, const xo_sequence *base,
                                      const fmpz_t exponent) {
    if (fmpz_bits(exponent) > MOST_EXPONENT_BITS) {
        return xo_stretch_past_limit(stretch, "its degree", XO_MOST_SERIES_DEGREE);
    }
    fmpz *size = fmpq_numref(xo_stretch_number(stretch, 0)->fraction);
    fmpz_abs(size, exponent);
    base = fmpz_sgn(exponent) < 0 ? xo_form_invert(stretch, base) : base;
    const xo_sequence *power = xo_form_whole(stretch, 1);
    for (ulong bit = fmpz_bits(size); bit-- > 0;) {
        power = xo_form_mul(stretch, power, power);
        power = fmpz_tstbit(size, bit) ? xo_form_mul(stretch, power, base) : power;
    }
    return power;
}

/* form (m + offset)^(times exponent) */
static const xo_sequence *times_power(xo_stretch *stretch, const xo_sequence *form,
                                      const xo_number *offset, const xo_number *times,
                                      const xo_number *exponent) {
    const xo_line line = {xo_stretch_number(stretch, 1), offset};
    int sign = 0;
    if (!form || !xo_form_sign(&sign, stretch, xo_form_line(stretch, line))) {
        return NULL;
    }
    if (sign <= 0) {
        return xo_stretch_refuse(stretch, "the base of the power falls");
    }
    const xo_sequence *factor = NULL;
    xo_series_term *term = xo_stretch_term(stretch, &factor);
    xo_power_factor *power = XO_PUSH(term->powers);
    xo_number_init(&power->offset);
    xo_number_init(&power->exponent);
    xo_number_set(&power->offset, offset);
    xo_number_mul(&power->exponent, times, exponent, stretch->ctx);
    if (xo_exponent_is_large(&power->exponent)) {
        return xo_stretch_past_limit(stretch, "its degree", XO_MOST_SERIES_DEGREE);
    }
    if (xo_number_is_whole(&power->exponent)) {
        factor = whole_power(stretch, xo_form_line(stretch, line),
                             fmpq_numref(power->exponent.fraction));
    }
    return xo_form_mul(stretch, form, factor);
}

static const xo_sequence *fractional_power(xo_stretch *stretch, const xo_sequence *base,
                                           const xo_number *exponent) {
    if (!xo_form_is_single(base) || base->items->gammas.count > 0) {
        return xo_stretch_refuse(stretch, "it is a fractional power of factorials or unlike terms");
    }
    int sign = 0;
    if (!xo_form_sign(&sign, stretch, base)) {
        return NULL;
    }
    if (sign <= 0) {
        return xo_stretch_skip_turn(stretch);
    }
    const xo_series_term *given = base->items;
    xo_number *lead = xo_stretch_number(stretch, 0);
    linear_factors factors = {0};
    const xo_sequence *form =
        term_split(lead, &factors, stretch, given) ? xo_form_whole(stretch, 1) : NULL;
    for (size_t i = 0; i < factors.count; i++) {
        form = times_power(stretch, form, factors.items[i].offset,
                           xo_stretch_number(stretch, factors.items[i].power), exponent);
    }
    xo_free(factors.items);
    for (size_t i = 0; i < given->powers.count; i++) {
        const xo_power_factor *power = &given->powers.items[i];
        form = times_power(stretch, form, &power->offset, &power->exponent, exponent);
    }
    const xo_sequence *rest = NULL;
    xo_series_term *term = xo_stretch_term(stretch, &rest);
    return form && xo_number_pow(&term->scale, lead, exponent, stretch->ctx) &&
                   xo_number_pow(&term->base, &given->base, exponent, stretch->ctx)
               ? xo_form_mul(stretch, form, rest)
               : NULL;
}

/* The term's base is c^(p/q) for the named c, which is the p-th power of the constant c^(1/q). */
static void name_base(xo_series_term *term, xo_stretch *stretch, uint32_t name,
                      const xo_number *slope) {
    const fmpz *p = fmpq_numref(slope->fraction);
    if (name == 0 || !term->base.doubt || slope->doubt || fmpz_bits(p) >= 32) {
        return;
    }
    const fmpz *q = fmpq_denref(slope->fraction);
    for (size_t i = 0; i < XO_MOST_NAMED_CONSTANTS; i++) {
        xo_named_root *root = &stretch->constants[i];
        if (root->name == 0 || (root->name == name && fmpz_equal(root->degree, q))) {
            root->name = name;
            fmpz_set(root->degree, q);
            term->base_formula.exponents[i] = (int32_t)fmpz_get_si(p);
            return;
        }
    }
}

static const xo_sequence *power_of_constant(xo_stretch *stretch, const xo_number *base,
                                            uint32_t name, const xo_sequence *exponent) {
    int sign = 0;
    if (xo_number_is_one(base)) {
        return xo_form_whole(stretch, 1);
    }
    if (xo_number_is_zero(base)) {
        if (!xo_form_sign(&sign, stretch, exponent)) {
            return NULL;
        }
        return sign >= 0 ? xo_form_whole(stretch, sign == 0) : xo_stretch_skip_turn(stretch);
    }
    /* A formula for other bases holds at 0 too, wherever it does not divide by the base. */
    const bool formal = xo_tracks(base->doubt, stretch->ctx) && stretch->ctx->tracker->formal;
    xo_line line;
    const xo_sequence *form = NULL;
    xo_series_term *term = xo_stretch_term(stretch, &form);
    if (!xo_form_as_line(&line, stretch, exponent, EXPONENT_NOT_LINEAR) ||
        !(formal || xo_number_sign(&sign, base, stretch->ctx)) ||
        !xo_number_pow(&term->scale, base, line.offset, stretch->ctx) ||
        !xo_number_pow(&term->base, base, line.slope, stretch->ctx)) {
        return NULL;
    }
    name_base(term, stretch, name, line.slope);
    return form;
}

const xo_sequence *xo_form_pow(xo_stretch *stretch, const xo_sequence *base, uint32_t name,
                               const xo_sequence *exponent) {
    if (!base || !exponent) {
        return NULL;
    }
    const bool fixed_base = xo_form_is_constant(base);
    if (!fixed_base && !xo_form_is_constant(exponent)) {
        return form_compound(stretch, base, exponent);
    }
    xo_line fixed;
    if (!xo_form_as_line(&fixed, stretch, fixed_base ? base : exponent, EXPONENT_NOT_LINEAR)) {
        return NULL;
    }
    if (fixed_base) {
        return power_of_constant(stretch, fixed.offset, name, exponent);
    }
    return xo_number_is_whole(fixed.offset)
               ? whole_power(stretch, base, fmpq_numref(fixed.offset->fraction))
               : fractional_power(stretch, base, fixed.offset);
}

const xo_sequence *xo_form_exp(xo_stretch *stretch, const xo_sequence *exponent) {
    xo_line line;
    const xo_sequence *form = NULL;
    xo_series_term *term = xo_stretch_term(stretch, &form);
    if (!xo_form_as_line(&line, stretch, exponent, EXPONENT_NOT_LINEAR) ||
        !xo_number_exp(&term->scale, line.offset, stretch->ctx) ||
        !xo_number_exp(&term->base, line.slope, stretch->ctx)) {
        return NULL;
    }
    name_base(term, stretch, NAME_OF_E, line.slope);
    return form;
}

/* Factorials, binomial coefficients and distributions as closed forms. */

enum { MOST_MULTIPLIED_OUT = 64 };

static const char COUNT_NOT_LINEAR[] = "a count in it is not linear in the index";

/* Whether x is 0, -1, -2 and so on. */
static bool is_gamma_pole(bool *pole, xo_stretch *stretch, const xo_number *x) {
    xo_number *nearest = xo_stretch_number(stretch, 0);
    const xo_number *zero = xo_stretch_number(stretch, 0);
    return xo_number_relate(pole, x, XO_AT_MOST, zero, stretch->ctx) &&
           (!*pole || (xo_number_floor(nearest, x, stretch->ctx) &&
                       xo_number_relate(pole, x, XO_EQUAL, nearest, stretch->ctx)));
}

/* form (Gamma(line) / Gamma(its offset))^power */
static const xo_sequence *form_times_gamma(xo_stretch *stretch, const xo_sequence *form,
                                           xo_line line, slong power) {
    slong slope = 0;
    if (!form || !xo_line_whole_slope(&slope, stretch, line)) {
        return NULL;
    }
    if (slope == 0) {
        return form;
    }
    const xo_sequence *factor = NULL;
    xo_series_term *term = xo_stretch_term(stretch, &factor);
    xo_gamma_factor *gamma = XO_PUSH(term->gammas);
    *gamma = (xo_gamma_factor){.slope = FLINT_ABS(slope), .power = slope > 0 ? power : -power};
    xo_number_init(&gamma->offset);
    xo_number_set(&gamma->offset, line.offset);
    if (slope < 0) {
        /* Gamma(c - k) / Gamma(c) = (-1)^k Gamma(1 - c) / Gamma(1 - c + k) */
        xo_number_complement(&gamma->offset, line.offset, stretch->ctx);
        xo_number_set_si(&term->base, slope * power % 2 ? -1 : 1);
    }
    bool pole = false;
    if (!is_gamma_pole(&pole, stretch, &gamma->offset)) {
        return NULL;
    }
    return pole ? xo_stretch_refuse(stretch, "a count in it falls towards zero")
                : xo_form_mul(stretch, form, factor);
}

static const xo_sequence *plus(xo_stretch *stretch, const xo_sequence *form, slong constant) {
    return xo_form_add(stretch, form, 1, xo_form_whole(stretch, constant));
}

static const xo_sequence *times_gamma_of(xo_stretch *stretch, const xo_sequence *form,
                                         const xo_sequence *argument, slong power) {
    xo_line line;
    return form && xo_form_as_line(&line, stretch, argument, COUNT_NOT_LINEAR)
               ? form_times_gamma(stretch, form, line, power)
               : NULL;
}

/* Whether a line is below zero; the stretch is cut to where that stays so. */
static bool is_negative(bool *negative, xo_stretch *stretch, const xo_sequence *form) {
    xo_line line;
    if (!xo_form_as_line(&line, stretch, form, COUNT_NOT_LINEAR)) {
        return false;
    }
    if (xo_number_is_zero(line.offset) && xo_number_is_whole(line.slope) &&
        fmpq_sgn(line.slope->fraction) > 0) {
        *negative = false;
        return true;
    }
    int sign = 0;
    const bool ok = xo_form_sign(&sign, stretch, form);
    *negative = sign < 0;
    return ok;
}

const xo_sequence *xo_form_factorial(xo_stretch *stretch, const xo_sequence *n) {
    xo_line line;
    bool negative = false;
    xo_number *first = xo_stretch_number(stretch, 0);
    return xo_form_as_line(&line, stretch, n, COUNT_NOT_LINEAR) &&
                   xo_number_factorial(first, line.offset, stretch->ctx) &&
                   is_negative(&negative, stretch, n)
               ? times_gamma_of(stretch, xo_form_constant(stretch, first), plus(stretch, n, 1), 1)
               : NULL;
}

/* The value of a constant that is small and whole, or else -1. */
static slong small_count(xo_stretch *stretch, const xo_sequence *form) {
    xo_line line;
    return form && xo_form_is_constant(form) &&
                   xo_form_as_line(&line, stretch, form, COUNT_NOT_LINEAR) &&
                   xo_number_is_whole(line.offset) && fmpq_sgn(line.offset->fraction) >= 0 &&
                   fmpq_cmp_si(line.offset->fraction, MOST_MULTIPLIED_OUT) <= 0
               ? fmpz_get_si(fmpq_numref(line.offset->fraction))
               : -1;
}

static const xo_sequence *multiply_out(xo_stretch *stretch, const xo_sequence *n, slong k) {
    xo_number *share = xo_stretch_number(stretch, 1);
    fmpz_fac_ui(fmpq_denref(share->fraction), (ulong)k);
    const xo_sequence *form = xo_form_constant(stretch, share);
    for (slong i = 0; form && i < k; i++) {
        form = xo_form_mul(stretch, form, plus(stretch, n, -i));
    }
    return form;
}

const xo_sequence *xo_form_binomial(xo_stretch *stretch, const xo_sequence *n,
                                    const xo_sequence *k) {
    if (!n || !k) {
        return NULL;
    }
    if (small_count(stretch, k) >= 0) {
        return multiply_out(stretch, n, small_count(stretch, k));
    }
    xo_line top, chosen;
    slong slope = 0;
    bool zero = false;
    xo_number *first = xo_stretch_number(stretch, 0);
    if (!xo_form_as_line(&top, stretch, n, COUNT_NOT_LINEAR) ||
        !xo_form_as_line(&chosen, stretch, k, COUNT_NOT_LINEAR) ||
        !xo_number_binomial(first, top.offset, chosen.offset, stretch->ctx) ||
        !xo_line_whole_slope(&slope, stretch, chosen) ||
        !xo_line_whole_slope(&slope, stretch, top) || !is_negative(&zero, stretch, k)) {
        return NULL;
    }
    const xo_sequence *left = xo_form_add(stretch, n, -1, k);
    if (!zero && xo_number_is_whole(top.offset)) {
        bool negative = false;
        if (!is_negative(&negative, stretch, n) ||
            (!negative && !is_negative(&zero, stretch, left))) {
            return NULL;
        }
        if (negative) {
            const xo_sequence *mirror = xo_form_add(stretch, xo_form_whole(stretch, -1), -1, left);
            const xo_sequence *size = xo_form_binomial(stretch, mirror, k);
            return size ? xo_form_mul(stretch, size,
                                      xo_form_pow(stretch, xo_form_whole(stretch, -1), 0, k))
                        : NULL;
        }
        if (small_count(stretch, left) >= 0) {
            return multiply_out(stretch, n, small_count(stretch, left));
        }
    }
    if (zero) {
        return xo_form_whole(stretch, 0);
    }
    const xo_sequence *form = xo_form_constant(stretch, first);
    form = times_gamma_of(stretch, form, plus(stretch, n, 1), 1);
    form = times_gamma_of(stretch, form, plus(stretch, k, 1), -1);
    return times_gamma_of(stretch, form, plus(stretch, left, 1), -1);
}

/* The stretch is cut to where the count and the count plus 1 keep their signs. */
static const xo_sequence *read_count(bool *outside, xo_stretch *stretch,
                                     const xo_count_factors *count,
                                     const xo_sequence *const *arguments) {
    const xo_sequence *form = xo_form_whole(stretch, count->constant);
    for (size_t i = 0; i < XO_MOST_DISTRIBUTION_ARGUMENTS; i++) {
        form =
            count->weights[i] ? xo_form_add(stretch, form, count->weights[i], arguments[i]) : form;
    }
    xo_line line;
    slong slope = 0;
    int sign = 0;
    if (!xo_form_as_line(&line, stretch, form, COUNT_NOT_LINEAR) ||
        !xo_line_whole_slope(&slope, stretch, line) || !xo_form_sign(&sign, stretch, form)) {
        return NULL;
    }
    *outside |= sign < 0;
    return sign >= 0 || xo_form_sign(&sign, stretch, plus(stretch, form, 1)) ? form : NULL;
}

/* form base^(count - its value at m = 0) */
static const xo_sequence *times_growth(xo_stretch *stretch, const xo_sequence *form,
                                       const xo_sequence *base, const xo_sequence *count) {
    xo_line line;
    if (!form || !xo_form_as_line(&line, stretch, count, COUNT_NOT_LINEAR)) {
        return NULL;
    }
    line.offset = xo_stretch_number(stretch, 0);
    return xo_form_mul(stretch, form, xo_form_pow(stretch, base, 0, xo_form_line(stretch, line)));
}

const xo_sequence *
xo_form_distribution(xo_stretch *stretch, const xo_gamma_product *formula,
                     const xo_sequence *const arguments[XO_MOST_DISTRIBUTION_ARGUMENTS],
                     const xo_number *first) {
    const xo_sequence *one = xo_form_whole(stretch, 1);
    const xo_sequence *parameter = formula->parameter ? arguments[formula->parameter] : one;
    xo_line outcome;
    if (!xo_form_as_line(&outcome, stretch, arguments[0], COUNT_NOT_LINEAR)) {
        return NULL;
    }
    if (!xo_form_is_constant(parameter) || !xo_number_is_whole(outcome.offset)) {
        return xo_stretch_refuse(stretch, "its chance or mean moves, or its outcome is not whole");
    }
    const xo_sequence *counts[XO_MOST_DISTRIBUTION_COUNTS] = {0};
    bool outside = false;
    for (size_t i = 0; i < formula->count; i++) {
        counts[i] = read_count(&outside, stretch, &formula->counts[i], arguments);
        if (!counts[i]) {
            return NULL;
        }
    }
    const xo_sequence *form = xo_form_constant(stretch, first);
    if (outside) {
        return xo_number_is_whole(first) ? form : xo_stretch_skip_turn(stretch);
    }
    const xo_sequence *complement = xo_form_add(stretch, one, -1, parameter);
    form = formula->complement ? xo_form_add(stretch, one, -1, form) : form;
    for (size_t i = 0; form && form->count > 0 && i < formula->count; i++) {
        const xo_count_factors *count = &formula->counts[i];
        if (count->power != 0) {
            form =
                times_gamma_of(stretch, form, plus(stretch, counts[i], count->shift), count->power);
        }
        if (count->base != XO_BASE_ONE) {
            form =
                times_growth(stretch, form,
                             count->base == XO_BASE_PARAMETER ? parameter : complement, counts[i]);
        }
    }
    return formula->complement ? xo_form_add(stretch, one, -1, form) : form;
}

/* Running sums and products: those of the first `rate` m values of a closed form. */

/* Solves r q(i + 1) - q(i) = p(i), which always has a solution. */
static bool antidifference(xo_polynomial *q, xo_stretch *stretch, const xo_polynomial *p,
                           const xo_number *r) {
    fmpq_poly_t one;
    xo_polynomial rest = {0};
    fmpq_poly_init(one);
    fmpq_poly_one(one);
    xo_polynomial_set(&rest, p);
    xo_polynomial_clear(q);
    const bool ok = xo_stretch_spend(stretch, p->count * p->count) &&
                    xo_polynomial_reduce(q, &rest, r, one, one, stretch->ctx);
    assert(!ok || rest.count == 0);
    xo_polynomial_clear(&rest);
    fmpq_poly_clear(one);
    return ok;
}

/* The first M values of r^i p(i) add up to r^M q(M) - q(0). */
static const xo_sequence *running_sum(xo_stretch *stretch, const xo_series_term *given,
                                      slong rate) {
    if (given->is_envelope || given->gammas.count > 0 || given->powers.count > 0 ||
        given->bottom.count > 1) {
        return xo_stretch_refuse(stretch, "a sum that grows with the index must be of polynomials "
                                          "times geometric terms");
    }
    xo_context *ctx = stretch->ctx;
    const xo_number *by = xo_stretch_number(stretch, rate);
    const xo_sequence *form = NULL;
    xo_series_term *term = xo_stretch_term(stretch, &form);
    if (!antidifference(&term->top, stretch, &given->top, &given->base) ||
        !xo_number_div(&term->scale, &given->scale, given->bottom.items, ctx) ||
        !xo_number_pow(&term->base, &given->base, by, ctx)) {
        return NULL;
    }
    xo_number *factor = xo_stretch_number(stretch, 1);
    for (size_t j = 1; j < term->top.count; j++) {
        xo_number_mul(factor, factor, by, ctx);
        xo_number_mul(&term->top.items[j], &term->top.items[j], factor, ctx);
    }
    xo_number_mul(factor, &term->scale, term->top.items, ctx);
    return xo_form_add(stretch, form, -1, xo_form_constant(stretch, factor));
}

const xo_sequence *xo_form_running_sum(xo_stretch *stretch, const xo_sequence *form, slong rate) {
    assert(rate > 0);
    const xo_sequence *sum = xo_form_whole(stretch, 0);
    for (size_t i = 0; sum && i < form->count; i++) {
        sum = xo_form_add(stretch, sum, 1, running_sum(stretch, &form->items[i], rate));
    }
    return sum;
}

/* The first M values of i + c multiply to Gamma(M + c) / Gamma(c). */
const xo_sequence *xo_form_running_product(xo_stretch *stretch, const xo_sequence *form,
                                           slong rate) {
    assert(rate > 0);
    const xo_series_term *given = form->items;
    if (!xo_form_is_single(form) || !xo_term_is_quotient(given)) {
        return xo_stretch_refuse(stretch, "a product that grows with the index must be of linear "
                                          "factors");
    }
    const xo_number *by = xo_stretch_number(stretch, rate);
    const xo_sequence *product = NULL;
    xo_number *base = &xo_stretch_term(stretch, &product)->base;
    linear_factors factors = {0};
    int sign = 0;
    if (!term_split(base, &factors, stretch, given) || !xo_number_sign(&sign, base, stretch->ctx) ||
        !xo_number_pow(base, base, by, stretch->ctx)) {
        product = NULL;
    }
    for (size_t i = 0; i < factors.count; i++) {
        const linear_factor *factor = &factors.items[i];
        product = form_times_gamma(stretch, product, (xo_line){by, factor->offset}, factor->power);
    }
    xo_free(factors.items);
    return product;
}
