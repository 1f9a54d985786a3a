#include "models/series/sum.h"

#include "models/series/growth.h"
#include "models/series/rational.h"
#include "models/series/window.h"
#include "models/series/zeta.h"
#include "numeric/functions.h"
#include "numeric/tracker.h"

#include <math.h>

/* Closed forms for the sum of one term, by Gosper's algorithm. */

/* Past these, closed forms are not sought. */
enum { MOST_RATIO_DEGREE = 100, MOST_SHIFT_DEGREE = 300, MOST_MISSING_TERMS = 64 };

static const xo_method TELESCOPING = {"Gosper's algorithm", "the sum telescopes exactly",
                                      "docs/methods/series-bounds.md"};
static const xo_method KNOWN_SERIES = {"reduction to the binomial or exponential series",
                                       "the rest telescopes exactly",
                                       "docs/methods/series-bounds.md"};

void xo_antidifference_init(xo_antidifference *witness) {
    *witness = (xo_antidifference){0};
    fmpq_poly_init(witness->up);
    fmpq_poly_init(witness->down);
    fmpq_poly_init(witness->shift);
}

void xo_antidifference_clear(xo_antidifference *witness) {
    fmpq_poly_clear(witness->up);
    fmpq_poly_clear(witness->down);
    fmpq_poly_clear(witness->shift);
    xo_polynomial_clear(&witness->multiplier);
    xo_polynomial_clear(&witness->rest);
}

/* The j from 1 to `most` / degree for which f(n) = g(n + j), or else 0. Also 0 when one of g(n) to
 * g(n + j - 1) has a zero in the range, where H would have a pole. */
static slong find_gap(const fmpz_poly_t f, const fmpz_poly_t g, slong most, const fmpz *last) {
    const slong degree = fmpz_poly_degree(f);
    fmpz_t gap, root;
    fmpz_init(gap);
    fmpz_init(root);
    bool found =
        xo_find_shift(gap, g, f) && fmpz_sgn(gap) > 0 && fmpz_cmp_si(gap, most / degree) <= 0;
    if (found && degree == 1 && fmpz_is_one(g->coeffs + 1) && fmpz_sgn(g->coeffs) <= 0) {
        fmpz_neg(root, f->coeffs);
        found = last && fmpz_cmp(root, last) >= 0;
    }
    const slong j = found ? fmpz_get_si(gap) : 0;
    fmpz_clear(gap);
    fmpz_clear(root);
    return j;
}

/* Moves what up(n) shares with shifts of down(n) into the shift. */
static void find_shift(xo_antidifference *w, const fmpz *last) {
    fmpz_poly_factor_t ups, downs;
    xo_factor_exact(ups, w->up);
    xo_factor_exact(downs, w->down);
    fmpq_poly_one(w->shift);
    for (slong i = 0; i < ups->num; i++) {
        for (slong j = 0; j < downs->num; j++) {
            const slong room = MOST_SHIFT_DEGREE - fmpq_poly_degree(w->shift);
            const slong gap = find_gap(ups->p + i, downs->p + j, room, last);
            if (gap > 0) {
                xo_cancel_shifted(w->shift, w->up, w->down, gap, WORD_MAX);
            }
        }
    }
    fmpz_poly_factor_clear(ups);
    fmpz_poly_factor_clear(downs);
}

static void value_at(xo_number *out, const fmpq_poly_t p, const fmpz_t n) {
    xo_number_set_si(out, 0);
    fmpq_poly_evaluate_fmpz(out->fraction, p, n);
}

/* out *= H(n), unless it is zero. */
static bool times_core(xo_number *out, const xo_antidifference *w, const xo_series_term *term,
                       const fmpz_t n, xo_context *ctx) {
    if (xo_number_is_zero(out)) {
        return true;
    }
    xo_series_term core;
    xo_number x;
    xo_series_term_init(&core);
    xo_number_init(&x);
    xo_series_term_set(&core, term);
    xo_polynomial_set_si(&core.top, 1);
    value_at(&x, w->shift, n);
    bool ok = xo_number_div(&core.scale, out, &x, ctx);
    ok = ok && xo_series_term_value(out, &core, n, ctx);
    xo_series_term_clear(&core);
    xo_number_clear(&x);
    return ok;
}

/* Whether H(n) / H(0) is the tail from its m-th term of the binomial or exponential series, where
 * down(n) = n + m + 1. Sets m and up(-m). */
static bool is_known_series(slong *m, xo_number *a, const xo_antidifference *w,
                            const xo_series_term *term) {
    const slong up = fmpq_poly_degree(w->up);
    if (w->rest.count != 1 || up > 1 || fmpq_poly_degree(w->down) != 1 ||
        !fmpz_is_one(fmpq_poly_denref(w->down)) || fmpz_sgn(w->down->coeffs) <= 0 ||
        fmpz_cmp_si(w->down->coeffs, MOST_MISSING_TERMS) > 0 ||
        (up == 1 && xo_number_is_one(&term->base))) {
        return false;
    }
    *m = fmpz_get_si(w->down->coeffs) - 1;
    const fmpz_t start = {-*m};
    value_at(a, w->up, start);
    return up == 0 || !xo_number_is_whole(a) || fmpq_sgn(a->fraction) > 0;
}

/* The sum of H(n) / H(0). The whole series has the ratio base up(j - m) / (j + 1), and the sum
 * (1 - base)^-a or exp(base); each step takes off a first term and divides by the next. */
static bool known_sum(xo_number *out, const xo_antidifference *w, const xo_number *base, slong m,
                      xo_number *a, xo_context *ctx) {
    xo_number_complement(out, base, ctx);
    xo_number_neg(a, a);
    bool ok = fmpq_poly_degree(w->up) == 0 ? xo_number_exp(out, base, ctx)
                                           : xo_number_pow(out, out, a, ctx);
    for (slong j = 0; ok && j < m; j++) {
        const fmpz_t n = {j - m};
        value_at(a, w->up, n);
        fmpq_div_fmpz(a->fraction, a->fraction, (const fmpz_t){-(j + 1)});
        xo_number_mul(a, a, base, ctx);
        xo_number_complement(out, out, ctx);
        ok = xo_number_div(out, out, a, ctx);
    }
    return ok;
}

/* out = out H(0) - T(0) + T(last + 1), where the last is base up(last) multiplier(last + 1)
 * H(last). */
static bool add_ends(xo_number *out, const xo_antidifference *w, const xo_series_term *term,
                     const fmpz *last, xo_context *ctx) {
    xo_number end, x;
    xo_number_init(&end);
    xo_number_init(&x);
    xo_polynomial_evaluate(&end, &w->multiplier, &x, ctx);
    value_at(&x, w->down, (const fmpz_t){-1});
    xo_number_mul(&end, &end, &x, ctx);
    xo_number_sub(out, out, &end, ctx);
    bool ok = times_core(out, w, term, (const fmpz_t){0}, ctx);
    if (ok && last) {
        xo_number_set_fmpz(&x, last);
        fmpq_add_si(x.fraction, x.fraction, 1);
        xo_polynomial_evaluate(&end, &w->multiplier, &x, ctx);
        value_at(&x, w->up, last);
        xo_number_mul(&end, &end, &x, ctx);
        xo_number_mul(&end, &end, &term->base, ctx);
        ok = times_core(&end, w, term, last, ctx);
        xo_number_add(out, out, &end, ctx);
    }
    xo_number_clear(&end);
    xo_number_clear(&x);
    return ok;
}

bool xo_gosper_sum(xo_number *out, bool *done, xo_antidifference *witness,
                   const xo_series_term *term, const fmpz *last, xo_context *ctx) {
    *done = false;
    if (term->powers.count > 0 || !xo_exact_ratio(witness->up, witness->down, term) ||
        fmpq_poly_degree(witness->up) + fmpq_poly_degree(witness->down) > MOST_RATIO_DEGREE) {
        return true;
    }
    find_shift(witness, last);
    xo_polynomial_set_fmpq_poly(&witness->rest, witness->shift);
    xo_polynomial_mul(&witness->rest, &witness->rest, &term->top, ctx);
    if (!xo_polynomial_reduce(&witness->multiplier, &witness->rest, &term->base, witness->up,
                              witness->down, ctx)) {
        /* A base that may be 1 spoils only this method. */
        return ctx->failure.status == XO_IMPRECISE;
    }
    slong m;
    xo_number a;
    xo_number_init(&a);
    xo_number_set_si(out, 0);
    const bool known = !last && is_known_series(&m, &a, witness, term);
    bool ok = !known || known_sum(out, witness, &term->base, m, &a, ctx);
    if (known) {
        xo_number_mul(out, out, &witness->rest.items[0], ctx);
    }
    *done = known || witness->rest.count == 0;
    if (ok && *done) {
        ok = add_ends(out, witness, term, last, ctx);
        xo_method_note(&ctx->methods, known ? &KNOWN_SERIES : &TELESCOPING);
    }
    xo_number_clear(&a);
    return ok;
}

/* Sums of one term whose ratio tends to 1, or to -1 or nearly, by an approximate antidifference. */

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

/* out *= x^degree p(n + shift), where x = 1 / n. */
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
    xo_mul_binomial_series(out, one, x, length, precision);
    for (slong i = 0; i < t->up_count; i++) {
        xo_mul_binomial_series(out, t->ups + i, one, length, precision);
        xo_mul_binomial_series(below, t->downs + i, one, length, precision);
    }
    for (slong i = 0; i < t->power_count; i++) {
        arb_add(x, t->offsets + i, one, precision);
        xo_mul_binomial_series(out, x, t->exponents + i, length, precision);
        xo_mul_binomial_series(below, t->offsets + i, t->exponents + i, length, precision);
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

/* Chooses the method for each term of a sum. */

static bool sum_to_ball(xo_number *out, const xo_series_term *term, const fmpz *last,
                        xo_doubt doubt, xo_context *ctx) {
    arb_t sum;
    xo_asymptotic_tail tail = {0};
    xo_window window = {0};
    arb_init(sum);
    bool done;
    const bool ok = xo_boundary_sum(sum, &done, &tail, term, last, ctx) &&
                    (done || xo_window_sum(sum, &window, term, last, ctx)) &&
                    xo_number_set_ball(out, sum, doubt, ctx);
    arb_clear(sum);
    xo_asymptotic_tail_clear(&tail);
    xo_window_clear(&window);
    return ok;
}

static bool sum_term(xo_number *out, const xo_series_term *term, const fmpz *last,
                     xo_context *ctx) {
    xo_antidifference witness;
    xo_antidifference_init(&witness);
    bool done = false;
    bool ok = (!last || xo_partial_sum_exactly(out, &done, term, last, ctx)) &&
              (done || xo_gosper_sum(out, &done, &witness, term, last, ctx));
    xo_tracker *tracker = xo_tracks(out->doubt, ctx) ? ctx->tracker : NULL;
    if (ok && done && tracker && tracker->rules->summed) {
        const bool plain = !last && term->gammas.count == 0 && term->bottom.count == 1 &&
                           xo_number_is_one(term->bottom.items);
        tracker->rules->summed(tracker, out, &term->base, term->top.items,
                               plain ? term->top.count : 0, ctx);
    }
    if (ok && !done) {
        xo_doubt doubt = xo_term_doubt(term) | (last ? 0 : XO_IRRATIONAL);
        /* Longer fractions might show that the sum telescopes after all. */
        for (size_t i = 0; i < witness.rest.count; i++) {
            doubt |= witness.rest.items[i].doubt;
        }
        ok = xo_require_plain(doubt, "this series", ctx) &&
             sum_to_ball(out, term, last, doubt ? doubt : XO_ROUNDED, ctx);
    }
    xo_antidifference_clear(&witness);
    return ok;
}

bool xo_series_sum(xo_number *out, const xo_sequence *sequence, const fmpz *count,
                   xo_context *ctx) {
    xo_sequence terms = {0};
    xo_sequence zeta = {0};
    xo_number part;
    fmpz_t last;
    xo_number_init(&part);
    fmpz_init(last);
    if (count) {
        fmpz_sub_ui(last, count, 1);
    }
    bool ok = xo_sequence_combine(&terms, sequence, ctx);
    for (size_t i = 0; ok && i < terms.count; i++) {
        if (xo_term_is_powerlike(&terms.items[i])) {
            xo_sequence_add_term(&zeta, &terms.items[i], ctx);
            ok = xo_require_plain(xo_term_doubt(&terms.items[i]), "this series", ctx);
        }
    }
    xo_number_set_si(out, 0);
    ok = ok && (count || xo_require_convergence(&terms, ctx)) &&
         (zeta.count == 0 || xo_zeta_sum(out, &zeta, count, ctx));
    for (size_t i = 0; ok && i < terms.count; i++) {
        const xo_series_term *term = &terms.items[i];
        if (!xo_term_is_powerlike(term)) {
            ok = sum_term(&part, term, count ? last : NULL, ctx);
            xo_number_addmul(out, &part, &term->scale, ctx);
        }
    }
    xo_sequence_clear(&terms);
    xo_sequence_clear(&zeta);
    xo_number_clear(&part);
    fmpz_clear(last);
    return ok;
}
