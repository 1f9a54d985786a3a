#include "models/series/boundary.h"

#include "models/series/rational.h"

#include <math.h>

enum {
    MOST_ORDER = 8000,
    LEAST_GAIN = 2, /* bits for each order: the cut-off is 2^gain times the radius */
    MOST_GAIN = 7,
    CUT_OFF_PER_ORDER = 1 << MOST_GAIN,
    SPARE_BITS = 48,
};

/* Between this and -1, a base leaves too many terms that matter. */
static const double NEARLY_MINUS_ONE = -0.999;

static const xo_method ASYMPTOTIC = {"an asymptotic antidifference of the terms",
                                     "Schwarz's lemma bounds what fails to telescope",
                                     "docs/methods/series-bounds.md"};

void xo_asymptotic_tail_clear(xo_asymptotic_tail *tail) {
    arb_poly_clear(tail->multiplier);
    mag_clear(tail->remainder);
}

/* For complex |n| >= radius the ratio r(n) is analytic, and |log(r(n) / base)| <= 2 drift / |n|. */
typedef struct {
    mag_t drift;
    ulong radius;
    slong order;
    slong gain;
} plan;

static void widen(mag_t reach, const arb_t offset) {
    mag_t size;
    mag_init(size);
    arb_get_mag(size, offset);
    mag_max(reach, reach, size);
    mag_clear(size);
}

/* Sets the drift, and gives a bound on every offset and root. */
static double measure(mag_t drift, const xo_ball_term *t) {
    arb_t gap;
    mag_t reach, size;
    arb_init(gap);
    mag_init(reach);
    mag_init(size);
    const arb_poly_struct *parts[] = {t->top, t->bottom};
    for (int i = 0; i < 2; i++) {
        if (parts[i]->length > 1) {
            _arb_poly_root_bound_fujiwara(size, parts[i]->coeffs, parts[i]->length);
            mag_max(reach, reach, size);
        }
    }
    mag_set_ui(drift, (ulong)(arb_poly_degree(t->top) + arb_poly_degree(t->bottom)));
    for (slong i = 0; i < t->up_count; i++) {
        widen(reach, t->ups + i);
        widen(reach, t->downs + i);
        arb_sub(gap, t->ups + i, t->downs + i, t->precision);
        arb_get_mag(size, gap);
        mag_add(drift, drift, size);
    }
    for (slong i = 0; i < t->power_count; i++) {
        widen(reach, t->offsets + i);
        arb_get_mag(size, t->exponents + i);
        mag_add(drift, drift, size);
    }
    const double bound = mag_get_d(reach);
    arb_clear(gap);
    mag_clear(reach);
    mag_clear(size);
    return bound;
}

static bool choose_plan(plan *p, const xo_ball_term *t, slong accuracy) {
    const double least_radius = 2 * (ceil(measure(p->drift, t)) + 1);
    const double least_order = 3 * ceil(mag_get_d(p->drift)) + 2;
    for (p->gain = MOST_GAIN; p->gain >= LEAST_GAIN; p->gain--) {
        const double order = fmax(least_order, (double)(accuracy + SPARE_BITS) / (double)p->gain);
        const double radius = fmax(least_radius, order);
        const double cut_off = ldexp(radius, (int)p->gain);
        if (order <= MOST_ORDER && cut_off <= XO_MOST_SERIES_TERMS &&
            (cut_off <= CUT_OFF_PER_ORDER * order * order || p->gain == LEAST_GAIN)) {
            p->order = (slong)order;
            p->radius = (ulong)radius;
            return true;
        }
    }
    return false;
}

/* Series in x = 1 / n. out *= (1 + offset x)^exponent. */
static void times_power(arb_poly_t out, const arb_t offset, const arb_t exponent, slong length,
                        slong precision) {
    arb_poly_t factor;
    arb_poly_init(factor);
    arb_poly_one(factor);
    arb_poly_set_coeff_arb(factor, 1, offset);
    arb_poly_pow_arb_series(factor, factor, exponent, length, precision);
    arb_poly_mullow(out, out, factor, length, precision);
    arb_poly_clear(factor);
}

/* out *= x^degree p(n + shift). */
static void times_reversed(arb_poly_t out, const arb_poly_t p, slong shift, slong precision) {
    arb_t by;
    arb_poly_t moved;
    arb_init(by);
    arb_poly_init(moved);
    arb_set_si(by, shift);
    arb_poly_taylor_shift(moved, p, by, precision);
    _arb_poly_reverse(moved->coeffs, moved->coeffs, moved->length, moved->length);
    _arb_poly_normalise(moved);
    arb_poly_mul(out, out, moved, precision);
    arb_clear(by);
    arb_poly_clear(moved);
}

/* r(n) (1 + x)^lead, to `length` coefficients. */
static void expand_ratio(arb_poly_t out, const xo_ball_term *t, slong lead, slong length) {
    const slong precision = t->precision;
    arb_t one, x;
    arb_poly_t below;
    arb_init(one);
    arb_init(x);
    arb_poly_init(below);
    arb_one(one);
    arb_poly_one(below);
    arb_poly_set_arb(out, t->base);
    times_reversed(out, t->top, 1, precision);
    times_reversed(out, t->bottom, 0, precision);
    times_reversed(below, t->top, 0, precision);
    times_reversed(below, t->bottom, 1, precision);
    arb_set_si(x, lead);
    times_power(out, one, x, length, precision);
    for (slong i = 0; i < t->up_count; i++) {
        times_power(out, t->ups + i, one, length, precision);
        times_power(below, t->downs + i, one, length, precision);
    }
    for (slong i = 0; i < t->power_count; i++) {
        arb_add(x, t->offsets + i, one, precision);
        times_power(out, x, t->exponents + i, length, precision);
        times_power(below, t->offsets + i, t->exponents + i, length, precision);
    }
    arb_poly_div_series(out, out, below, length, precision);
    arb_clear(one);
    arb_clear(x);
    arb_poly_clear(below);
}

/* With S_k = r(n) (1 + x)^(lead - k), chooses each c_k to cancel the lowest power that is left of
 * x^lead - sum of c_k x^k (1 - S_k). Where none can, c_k is not finite. */
static bool solve(xo_asymptotic_tail *tail, const xo_ball_term *t, slong order, xo_context *ctx) {
    const slong lead = tail->lead;
    const slong length = order + lead;
    arb_poly_t series;
    arb_t pivot;
    arb_poly_init(series);
    arb_init(pivot);
    expand_ratio(series, t, lead, length);
    arb_poly_fit_length(series, length);
    _arb_poly_set_length(series, length);
    arb_poly_fit_length(tail->multiplier, order);
    _arb_poly_set_length(tail->multiplier, order);
    arb_ptr s = series->coeffs;
    arb_ptr c = tail->multiplier->coeffs; /* past k, what is left at the power k + lead */
    arb_one(c);
    bool ok = true;
    for (slong k = 0; ok && k < order; k++) {
        arb_sub_si(pivot, s + lead, 1 - lead, t->precision);
        arb_neg(pivot, pivot);
        arb_div(c + k, c + k, pivot, t->precision);
        _arb_vec_scalar_addmul(c + k + 1, s + lead + 1, order - k - 1, c + k, t->precision);
        for (slong j = 1; j < length - k; j++) {
            arb_sub(s + j, s + j, s + j - 1, t->precision);
        }
        ok = xo_work(ctx, (uint64_t)(order - k));
    }
    arb_poly_clear(series);
    arb_clear(pivot);
    return ok;
}

/* M 2^(-gain order) (cut-off + 1), with M = 1 + (1 + exp(2 drift / R)) (R + 1)^lead times the sum
 * of |c_k| (R - 1)^-k. It still lacks the factor |t(cut-off)|. */
static void bound_remainder(xo_asymptotic_tail *tail, const plan *p) {
    mag_t x;
    mag_init(x);
    mag_ptr out = tail->remainder;
    for (slong k = p->order - 1; k >= 0; k--) {
        arb_get_mag(x, tail->multiplier->coeffs + k);
        mag_div_ui(out, out, p->radius - 1);
        mag_add(out, out, x);
    }
    mag_mul_ui(out, out, tail->lead ? p->radius + 1 : 1);
    mag_mul_2exp_si(x, p->drift, 1);
    mag_div_ui(x, x, p->radius);
    mag_exp(x, x);
    mag_add_ui(x, x, 1);
    mag_mul(out, out, x);
    mag_add_ui(out, out, 1);
    mag_mul_ui(out, out, tail->cut_off + 1);
    mag_mul_2exp_si(out, out, -p->gain * p->order);
    mag_clear(x);
}

/* T(n) and t(n). */
static void evaluate(arb_t out, arb_t term, const xo_asymptotic_tail *tail, const xo_ball_term *t,
                     const fmpz_t n) {
    xo_core_value(term, t, n);
    xo_core_weight(out, t, n);
    arb_mul(term, term, out, t->precision);
    arb_set_fmpz(out, n);
    arb_inv(out, out, t->precision);
    arb_poly_evaluate(out, tail->multiplier, out, t->precision);
    arb_mul(out, out, term, t->precision);
    if (tail->lead) {
        arb_mul_fmpz(out, out, n, t->precision);
    }
}

static bool add_parts(arb_t out, xo_asymptotic_tail *tail, const xo_ball_term *t, const fmpz *last,
                      xo_context *ctx) {
    fmpz_t n;
    arb_t end, term;
    mag_t size;
    fmpz_init(n);
    arb_init(end);
    arb_init(term);
    mag_init(size);
    const bool ok = xo_partial_sum(out, t, n, tail->cut_off, ctx);
    fmpz_set_ui(n, tail->cut_off);
    evaluate(end, term, tail, t, n);
    arb_add(out, out, end, t->precision);
    arb_get_mag(size, term);
    mag_mul(tail->remainder, tail->remainder, size);
    arb_add_error_mag(out, tail->remainder);
    if (last) {
        fmpz_add_ui(n, last, 1);
        evaluate(end, term, tail, t, n);
        arb_sub(out, out, end, t->precision);
    }
    xo_method_note(&ctx->methods, &ASYMPTOTIC);
    fmpz_clear(n);
    arb_clear(end);
    arb_clear(term);
    mag_clear(size);
    return ok;
}

static bool is_near_minus_one(const xo_ball_term *t) {
    arb_t gap;
    arb_init(gap);
    arb_add_ui(gap, t->base, 1, t->precision);
    const bool near =
        arb_is_nonnegative(gap) && arf_get_d(arb_midref(t->base), ARF_RND_NEAR) < NEARLY_MINUS_ONE;
    arb_clear(gap);
    return near;
}

bool xo_boundary_sum(arb_t out, bool *done, xo_asymptotic_tail *tail, const xo_series_term *term,
                     const fmpz *last, xo_context *ctx) {
    xo_ball_term t;
    plan p = {0};
    xo_ball_term_init(&t, term,
                      last ? xo_series_precision((slong)fmpz_bits(last), last, ctx)
                           : ctx->effort.precision);
    tail->lead = xo_number_is_one(&term->base);
    const bool of_kind = t.up_count == t.down_count && (tail->lead || is_near_minus_one(&t));
    *done = of_kind && choose_plan(&p, &t, ctx->effort.accuracy);
    tail->cut_off = p.radius << p.gain;
    *done = *done && (!last || fmpz_cmp_ui(last, tail->cut_off) > 0);
    bool ok = !*done || solve(tail, &t, p.order, ctx);
    if (ok && *done) {
        bound_remainder(tail, &p);
        *done = !last || !mag_is_inf(tail->remainder);
        ok = !*done || add_parts(out, tail, &t, last, ctx);
    }
    xo_ball_term_clear(&t);
    mag_clear(p.drift);
    return ok;
}
