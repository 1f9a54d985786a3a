#include "models/series/partial.h"

#include "exact/splitting.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* Up to here a rising factorial is multiplied out, at any precision. */
enum { SHORT_PRODUCT = 64 };

static const xo_method EXACT_SPLITTING = {"binary splitting in whole numbers",
                                          "every term is added exactly",
                                          "docs/methods/series-bounds.md"};

static void set_balls(arb_poly_t out, const xo_polynomial *p, slong precision) {
    arb_poly_init2(out, (slong)p->count);
    for (size_t i = 0; i < p->count; i++) {
        xo_number_ball(out->coeffs + i, &p->items[i], precision);
    }
    _arb_poly_set_length(out, (slong)p->count);
}

static int by_midpoint(const void *a, const void *b) {
    return arf_cmp(arb_midref((arb_srcptr)a), arb_midref((arb_srcptr)b));
}

/* By the multiplication formula, (o)_(s n) is s^(s n) times the product of ((o + j) / s)_n for
 * j < s. This lists those offsets for the gamma factors whose power has that sign, and takes the
 * powers of s into the base. */
static arb_ptr list_offsets(slong *count, xo_ball_term *t, slong sign) {
    XO_ARRAY(arb_struct) list = {0};
    for (size_t i = 0; i < t->term->gammas.count; i++) {
        const xo_gamma_factor *gamma = &t->term->gammas.items[i];
        for (slong j = 0; j < sign * gamma->power * gamma->slope; j++) {
            arb_ptr offset = XO_PUSH(list);
            xo_number_ball(offset, &gamma->offset, t->precision);
            if (gamma->slope > 1) {
                arb_add_si(offset, offset, j % gamma->slope, t->precision);
                arb_div_si(offset, offset, gamma->slope, t->precision);
                (sign > 0 ? arb_mul_si : arb_div_si)(t->base, t->base, gamma->slope, t->precision);
            }
        }
    }
    if (list.count > 1) {
        qsort(list.items, list.count, sizeof(arb_struct), by_midpoint);
    }
    *count = (slong)list.count;
    return list.items;
}

void xo_ball_term_init(xo_ball_term *out, const xo_series_term *term, slong precision) {
    *out = (xo_ball_term){
        .term = term, .precision = precision, .power_count = (slong)term->powers.count};
    xo_number_ball(out->scale, &term->scale, precision);
    xo_number_ball(out->base, &term->base, precision);
    out->ups = list_offsets(&out->up_count, out, 1);
    out->downs = list_offsets(&out->down_count, out, -1);
    set_balls(out->top, &term->top, precision);
    set_balls(out->bottom, &term->bottom, precision);
    out->offsets = XO_NEW(arb_struct, term->powers.count);
    out->exponents = XO_NEW(arb_struct, term->powers.count);
    for (size_t i = 0; i < term->powers.count; i++) {
        xo_number_ball(out->offsets + i, &term->powers.items[i].offset, precision);
        xo_number_ball(out->exponents + i, &term->powers.items[i].exponent, precision);
    }
}

void xo_ball_term_clear(xo_ball_term *t) {
    arb_clear(t->scale);
    arb_clear(t->base);
    _arb_vec_clear(t->ups, t->up_count);
    _arb_vec_clear(t->downs, t->down_count);
    arb_poly_clear(t->top);
    arb_poly_clear(t->bottom);
    _arb_vec_clear(t->offsets, t->power_count);
    _arb_vec_clear(t->exponents, t->power_count);
}

/* (a)_n = (-1)^n (1 - a - n)_n, and the second form keeps negative factors off gamma's poles. */
static void rising(arb_t out, const arb_t a, const fmpz_t n, slong precision) {
    if (fmpz_cmp_si(n, FLINT_MAX(SHORT_PRODUCT, precision)) <= 0) {
        arb_rising_ui(out, a, fmpz_get_ui(n), precision);
        return;
    }
    arb_t start;
    arb_init(start);
    arb_add_fmpz(out, a, n, precision);
    arb_sub_ui(start, out, 1, precision);
    const bool reflect = arb_is_negative(start);
    if (reflect) {
        arb_neg(start, start);
        arb_add_fmpz(out, start, n, precision);
    } else {
        arb_set(start, a);
    }
    arb_gamma(out, out, precision);
    arb_rgamma(start, start, precision);
    arb_mul(out, out, start, precision);
    if (reflect && fmpz_is_odd(n)) {
        arb_neg(out, out);
    }
    arb_clear(start);
}

/* Multiplies by part(offset, n) for each up, and divides by it for each down. */
static void apply_offsets(arb_t out, void (*part)(arb_t, const arb_t, const fmpz_t, slong),
                          const xo_ball_term *t, const fmpz_t n) {
    arb_t factor;
    arb_init(factor);
    for (slong i = 0; i < t->up_count; i++) {
        part(factor, t->ups + i, n, t->precision);
        arb_mul(out, out, factor, t->precision);
    }
    for (slong i = 0; i < t->down_count; i++) {
        part(factor, t->downs + i, n, t->precision);
        arb_div(out, out, factor, t->precision);
    }
    arb_clear(factor);
}

void xo_core_value(arb_t out, const xo_ball_term *t, const fmpz_t n) {
    arb_pow_fmpz(out, t->base, n, t->precision);
    apply_offsets(out, rising, t, n);
}

void xo_core_ratio(arb_t out, const xo_ball_term *t, const fmpz_t n) {
    arb_set(out, t->base);
    apply_offsets(out, arb_add_fmpz, t, n);
}

void xo_core_weight(arb_t out, const xo_ball_term *t, const fmpz_t n) {
    arb_t at, factor;
    arb_init(at);
    arb_init(factor);
    arb_set_fmpz(at, n);
    arb_poly_evaluate(out, t->top, at, t->precision);
    arb_poly_evaluate(factor, t->bottom, at, t->precision);
    arb_div(out, out, factor, t->precision);
    for (slong i = 0; i < t->power_count; i++) {
        arb_add(factor, at, t->offsets + i, t->precision);
        arb_pow(factor, factor, t->exponents + i, t->precision);
        arb_mul(out, out, factor, t->precision);
    }
    arb_clear(at);
    arb_clear(factor);
}

void xo_ball_term_value(arb_t out, const xo_ball_term *t, const fmpz_t n) {
    arb_t weight;
    arb_init(weight);
    xo_core_value(out, t, n);
    xo_core_weight(weight, t, n);
    arb_mul(out, out, weight, t->precision);
    arb_mul(out, out, t->scale, t->precision);
    arb_clear(weight);
}

void xo_mul_binomial_series(arb_poly_t out, const arb_t offset, const arb_t exponent, slong length,
                            slong precision) {
    arb_poly_t factor;
    arb_poly_init(factor);
    arb_poly_one(factor);
    arb_poly_set_coeff_arb(factor, 1, offset);
    arb_poly_pow_arb_series(factor, factor, exponent, length, precision);
    arb_poly_mullow(out, out, factor, length, precision);
    arb_poly_clear(factor);
}

static xo_doubt polynomial_doubt(const xo_polynomial *p) {
    xo_doubt doubt = 0;
    for (size_t i = 0; i < p->count; i++) {
        doubt |= p->items[i].doubt;
    }
    return doubt;
}

xo_doubt xo_term_doubt(const xo_series_term *term) {
    xo_doubt doubt =
        term->base.doubt | polynomial_doubt(&term->top) | polynomial_doubt(&term->bottom);
    for (size_t i = 0; i < term->gammas.count; i++) {
        doubt |= term->gammas.items[i].offset.doubt;
    }
    for (size_t i = 0; i < term->powers.count; i++) {
        const xo_power_factor *power = &term->powers.items[i];
        doubt |= XO_IRRATIONAL | power->offset.doubt | power->exponent.doubt;
    }
    return doubt;
}

bool xo_exact_ratio(fmpq_poly_t up, fmpq_poly_t down, const xo_series_term *term) {
    if (!xo_polynomial_is_exact(&term->bottom)) {
        return false;
    }
    fmpq_poly_t factor;
    fmpq_poly_init(factor);
    xo_polynomial_get_fmpq_poly(up, &term->bottom);
    fmpq_poly_make_monic(up, up);
    fmpq_poly_set_str(factor, "2  1 1");
    fmpq_poly_compose(down, up, factor);
    bool exact = true;
    for (size_t i = 0; exact && i < term->gammas.count; i++) {
        const xo_gamma_factor *gamma = &term->gammas.items[i];
        assert(gamma->slope == 1);
        fmpq_poly_struct *side = gamma->power > 0 ? up : down;
        exact = xo_number_is_exact(&gamma->offset);
        fmpq_poly_set_coeff_fmpq(factor, 0, gamma->offset.fraction);
        for (slong j = 0; j < FLINT_ABS(gamma->power); j++) {
            fmpq_poly_mul(side, side, factor);
        }
    }
    fmpq_poly_gcd(factor, up, down);
    fmpq_poly_div(up, up, factor);
    fmpq_poly_div(down, down, factor);
    fmpq_poly_clear(factor);
    return exact;
}

/* t(first + n) is h(first) / divisor times term n of the ratio. A zeroed one is ready to set. */
typedef struct {
    xo_weighted_ratio ratio;
    fmpq_t divisor;
} whole_form;

static void whole_form_clear(whole_form *form) {
    fmpz_poly_clear(form->ratio.top);
    fmpz_poly_clear(form->ratio.bottom);
    fmpz_poly_clear(form->ratio.weight);
    fmpq_clear(form->divisor);
}

static void shifted_numerator(fmpz_poly_t out, const fmpq_poly_t p, const fmpz_t first) {
    fmpq_poly_get_numerator(out, p);
    fmpz_poly_taylor_shift(out, out, first);
}

static void whole_form_set(whole_form *form, const xo_series_term *term, const fmpz_t first) {
    assert(!xo_term_doubt(term));
    fmpq_poly_t up, down;
    fmpq_t constant;
    fmpq_poly_init(up);
    fmpq_poly_init(down);
    fmpq_init(constant);
    xo_exact_ratio(up, down, term);
    fmpq_mul_fmpz(constant, term->base.fraction, fmpq_poly_denref(down));
    fmpq_div_fmpz(constant, constant, fmpq_poly_denref(up));
    shifted_numerator(form->ratio.top, up, first);
    shifted_numerator(form->ratio.bottom, down, first);
    fmpz_poly_scalar_mul_fmpz(form->ratio.top, form->ratio.top, fmpq_numref(constant));
    fmpz_poly_scalar_mul_fmpz(form->ratio.bottom, form->ratio.bottom, fmpq_denref(constant));
    xo_polynomial_get_fmpq_poly(up, &term->top);
    xo_polynomial_get_fmpq_poly(down, &term->bottom);
    shifted_numerator(form->ratio.weight, up, first);
    fmpq_poly_evaluate_fmpz(form->divisor, down, first);
    fmpq_mul_fmpz(form->divisor, form->divisor, fmpq_poly_denref(up));
    fmpq_poly_clear(up);
    fmpq_poly_clear(down);
    fmpq_clear(constant);
}

bool xo_partial_sum_exactly(xo_number *out, bool *done, const xo_series_term *term,
                            const fmpz_t last, xo_context *ctx) {
    *done = false;
    if (xo_term_doubt(term) || fmpz_cmp_si(last, XO_MOST_SERIES_TERMS) >= 0) {
        return true;
    }
    whole_form form = {0};
    const fmpz_t zero = {0};
    whole_form_set(&form, term, zero);
    const double terms = fmpz_get_d(last) + 1;
    const double bits = terms * xo_split_bits_per_term(&form.ratio, terms);
    *done = xo_exact_is_cheap(ctx, bits,
                              log2(terms + 1) * xo_multiplication_work(bits) + xo_gcd_work(bits));
    bool ok = true;
    if (*done) {
        xo_number_set_si(out, 0);
        ok = xo_split_exactly(out->fraction, &form.ratio, fmpz_get_ui(last) + 1, ctx);
        fmpq_div(out->fraction, out->fraction, form.divisor);
        xo_method_note(&ctx->methods, &EXACT_SPLITTING);
    }
    whole_form_clear(&form);
    return ok;
}

static bool add_by_splitting(arb_t out, const xo_ball_term *t, const fmpz_t first, ulong length,
                             xo_context *ctx) {
    whole_form form = {0};
    whole_form_set(&form, t->term, first);
    const bool ok = xo_split_to_ball(out, &form.ratio, length, t->precision, ctx);
    arb_mul_fmpz(out, out, fmpq_denref(form.divisor), t->precision);
    arb_div_fmpz(out, out, fmpq_numref(form.divisor), t->precision);
    whole_form_clear(&form);
    return ok;
}

/* Horner's rule, from the last term back. */
static bool add_by_recurrence(arb_t out, const xo_ball_term *t, const fmpz_t first, ulong length,
                              xo_context *ctx) {
    arb_t factor;
    fmpz_t n;
    arb_init(factor);
    fmpz_init(n);
    fmpz_add_ui(n, first, length - 1);
    xo_core_weight(out, t, n);
    bool ok = true;
    for (ulong done = 1; ok && done < length; done++) {
        fmpz_sub_ui(n, n, 1);
        xo_core_ratio(factor, t, n);
        arb_mul(out, out, factor, t->precision);
        xo_core_weight(factor, t, n);
        arb_add(out, out, factor, t->precision);
        ctx->progress = (xo_progress){ctx->progress.task, done, .total = length};
        ok = xo_work(ctx, (uint64_t)(4 + t->up_count + t->down_count));
    }
    arb_clear(factor);
    fmpz_clear(n);
    return ok;
}

bool xo_partial_sum(arb_t out, const xo_ball_term *t, const fmpz_t first, ulong length,
                    xo_context *ctx) {
    assert(length > 0);
    const xo_progress outer = ctx->progress;
    ctx->progress = (xo_progress){.task = "adding terms"};
    const bool ok = xo_term_doubt(t->term) ? add_by_recurrence(out, t, first, length, ctx)
                                           : add_by_splitting(out, t, first, length, ctx);
    ctx->progress = outer;
    arb_t start;
    arb_init(start);
    xo_core_value(start, t, first);
    arb_mul(out, out, start, t->precision);
    arb_clear(start);
    return ok;
}
