#include "models/series/rational.h"

#include "models/series/polynomial.h"

#include <arb_fmpz_poly.h>

enum {
    GUARD_BITS = 32,
    MOST_LOST_BITS = 1024,
    FOLD_GCDS = 4, /* all levels of a fold cost about this many of its last gcd */
};

bool xo_term_is_powerlike(const xo_series_term *term) {
    return term->gammas.count == 0 && xo_number_is_exact(&term->base) &&
           fmpq_is_pm1(term->base.fraction);
}

bool xo_term_is_rational(const xo_series_term *term) {
    return xo_term_is_powerlike(term) && term->powers.count == 0 &&
           xo_polynomial_is_exact(&term->top) && xo_polynomial_is_exact(&term->bottom);
}

bool xo_term_alternates(const xo_series_term *term) {
    return fmpq_sgn(term->base.fraction) < 0;
}

void xo_rational_set(fmpz_poly_q_t out, const fmpq_poly_t top, const fmpq_poly_t bottom) {
    fmpq_poly_get_numerator(out->num, top);
    fmpq_poly_get_numerator(out->den, bottom);
    fmpz_poly_scalar_mul_fmpz(out->num, out->num, fmpq_poly_denref(bottom));
    fmpz_poly_scalar_mul_fmpz(out->den, out->den, fmpq_poly_denref(top));
    fmpz_poly_q_canonicalise(out);
}

void xo_rational_set_term(fmpz_poly_q_t out, const xo_series_term *term) {
    fmpq_poly_t top, bottom;
    fmpq_poly_init(top);
    fmpq_poly_init(bottom);
    xo_polynomial_get_fmpq_poly(top, &term->top);
    xo_polynomial_get_fmpq_poly(bottom, &term->bottom);
    xo_rational_set(out, top, bottom);
    fmpq_poly_clear(top);
    fmpq_poly_clear(bottom);
}

void xo_rational_add_term(fmpz_poly_q_t sum, const xo_series_term *term) {
    fmpz_poly_q_t f;
    fmpz_poly_q_init(f);
    xo_rational_set_term(f, term);
    fmpz_poly_scalar_mul_fmpz(f->num, f->num, fmpq_numref(term->scale.fraction));
    fmpz_poly_scalar_mul_fmpz(f->den, f->den, fmpq_denref(term->scale.fraction));
    fmpz_poly_q_canonicalise(f);
    fmpz_poly_q_add(sum, sum, f);
    fmpz_poly_q_clear(f);
}

void xo_rational_every_other(fmpz_poly_q_t out, const fmpz_poly_q_t f, slong parity) {
    fmpz_poly_t index;
    fmpz_poly_init(index);
    fmpz_poly_set_coeff_si(index, 1, 2);
    fmpz_poly_set_coeff_si(index, 0, parity);
    fmpz_poly_compose(out->num, f->num, index);
    fmpz_poly_compose(out->den, f->den, index);
    fmpz_poly_q_canonicalise(out);
    fmpz_poly_clear(index);
}

slong xo_rational_degree(const fmpz_poly_q_t f) {
    return fmpz_poly_degree(f->num) - fmpz_poly_degree(f->den);
}

bool xo_roots_are_few(const fmpz_poly_t p) {
    fmpz_poly_t repeated;
    fmpz_poly_init(repeated);
    fmpz_poly_derivative(repeated, p);
    fmpz_poly_gcd(repeated, repeated, p);
    const slong roots = fmpz_poly_degree(p) - fmpz_poly_degree(repeated);
    fmpz_poly_clear(repeated);
    return roots <= XO_MOST_SERIES_ROOTS;
}

static slong coefficient_bits(const fmpz_poly_q_t f) {
    return FLINT_ABS(fmpz_poly_max_bits(f->num)) + FLINT_ABS(fmpz_poly_max_bits(f->den));
}

slong xo_series_precision(slong lost, const fmpz *count, const xo_context *ctx) {
    lost += count ? (slong)fmpz_bits(count) : 0;
    return ctx->effort.precision + GUARD_BITS +
           FLINT_MIN(lost, MOST_LOST_BITS + 2 * ctx->effort.accuracy);
}

void xo_roots_init(xo_roots *roots, const fmpz_poly_q_t f, const fmpz_poly_factor_t factors,
                   const fmpz *count, const xo_context *ctx) {
    *roots = (xo_roots){.precision = xo_series_precision(coefficient_bits(f), count, ctx)};
    for (slong i = 0; i < factors->num; i++) {
        roots->count += fmpz_poly_degree(factors->p + i);
    }
    roots->values = XO_NEW(acb_struct, (size_t)roots->count);
    roots->powers = XO_NEW(slong, (size_t)roots->count);
    for (slong i = 0, next = 0; i < factors->num; i++) {
        arb_fmpz_poly_complex_roots(roots->values + next, factors->p + i, 0, roots->precision);
        for (slong j = 0; j < fmpz_poly_degree(factors->p + i); j++) {
            roots->powers[next++] = factors->exp[i];
        }
    }
}

void xo_roots_clear(xo_roots *roots) {
    _acb_vec_clear(roots->values, roots->count);
    xo_free(roots->powers);
}

bool xo_root_is_past_middle(const acb_t root, const fmpz_t count) {
    arf_t middle;
    arf_init(middle);
    arf_set_fmpz(middle, count);
    arf_mul_2exp_si(middle, middle, -1);
    const bool past = arf_cmp(arb_midref(acb_realref(root)), middle) > 0;
    arf_clear(middle);
    return past;
}

void xo_rational_value(fmpq_t out, const fmpz_poly_q_t f, const fmpz_t n) {
    fmpz_poly_evaluate_fmpz(fmpq_numref(out), f->num, n);
    fmpz_poly_evaluate_fmpz(fmpq_denref(out), f->den, n);
    fmpq_canonicalise(out);
}

/* Takes the `length` values before *n, and leaves *n at the first of them. */
static void fold_halves(fmpq_t out, const fmpz_poly_q_t f, xo_fold fold, fmpz_t n, slong length) {
    if (length == 0) {
        fmpq_set_si(out, fold == XO_FOLD_PRODUCT, 1);
    } else if (length == 1) {
        fmpz_sub_ui(n, n, 1);
        xo_rational_value(out, f, n);
    } else {
        fmpq_t rest;
        fmpq_init(rest);
        fold_halves(out, f, fold, n, length / 2);
        fold_halves(rest, f, fold, n, length - length / 2);
        (fold == XO_FOLD_SUM ? fmpq_add : fmpq_mul)(out, out, rest);
        fmpq_clear(rest);
    }
}

bool xo_rational_fold(fmpq_t out, const fmpz_poly_q_t f, xo_fold fold, const fmpz_t end,
                      const fmpz_t length, const xo_context *ctx) {
    if (fmpz_cmp_si(length, XO_MOST_EXACT_BITS) > 0) {
        return false;
    }
    const slong degrees = fmpz_poly_degree(f->num) + fmpz_poly_degree(f->den);
    const slong index_bits = (slong)FLINT_MAX(fmpz_bits(end), fmpz_bits(length));
    const double bits = fmpz_get_d(length) * (double)(degrees * index_bits + coefficient_bits(f));
    if (!fmpz_is_zero(length) && !xo_exact_is_cheap(ctx, bits, FOLD_GCDS * xo_gcd_work(bits))) {
        return false;
    }
    fmpz_t n;
    fmpz_init_set(n, end);
    fold_halves(out, f, fold, n, fmpz_get_si(length));
    fmpz_clear(n);
    return true;
}

/* Whether b(n) = a(n + distance). The second coefficients leave only one distance to try. */
static bool find_shift(fmpz_t distance, const fmpz_poly_t a, const fmpz_poly_t b) {
    const slong degree = fmpz_poly_degree(a);
    if (degree != fmpz_poly_degree(b)) {
        return false;
    }
    fmpz_poly_t shifted;
    fmpz_poly_init(shifted);
    fmpz_sub(distance, b->coeffs + degree - 1, a->coeffs + degree - 1);
    fmpz_tdiv_q(distance, distance, a->coeffs + degree);
    fmpz_tdiv_q_si(distance, distance, degree);
    fmpz_poly_taylor_shift(shifted, a, distance);
    const bool found = fmpz_poly_equal(shifted, b);
    fmpz_poly_clear(shifted);
    return found;
}

xo_shift *xo_shifts_new(const fmpz_poly_factor_t factors) {
    xo_shift *shifts = XO_NEW(xo_shift, (size_t)factors->num);
    fmpz_t distance;
    fmpz_init(distance);
    for (slong i = 0; i < factors->num; i++) {
        shifts[i].leader = i;
        for (slong j = 0; j < factors->num; j++) {
            if (find_shift(distance, factors->p + j, factors->p + i) &&
                fmpz_cmp(distance, shifts[i].distance) > 0) {
                shifts[i].leader = j;
                fmpz_set(shifts[i].distance, distance);
            }
        }
    }
    fmpz_clear(distance);
    return shifts;
}

void xo_shifts_free(xo_shift *shifts, slong count) {
    for (slong i = 0; i < count; i++) {
        fmpz_clear(shifts[i].distance);
    }
    xo_free(shifts);
}
