#include "models/series/side.h"

enum {
    MOST_PIECES = 256, /* of one bound, each up to twice as long as the one before */
    EDGE_SLACK = 512,  /* an edge may be too far out by one part in this many */
};

/* out *= the largest |(n + up) / (n + down)| for n from `near` to `far`, or to infinity for NULL.
 * A NULL offset stands for a factor of 1. Without a pole the quotient is monotonic. */
static void bound_quotient(mag_t out, arb_srcptr up, arb_srcptr down, const fmpz_t near,
                           const fmpz *far, slong precision) {
    arb_t x;
    mag_t most, top, bottom;
    arb_init(x);
    mag_init(most);
    mag_init(top);
    mag_init(bottom);
    const fmpz *ends[] = {near, far};
    int positive = far ? 0 : 1;
    mag_set_ui(most, !far && up);
    for (int i = 0; i < (far ? 2 : 1); i++) {
        mag_one(top);
        mag_one(bottom);
        if (up) {
            arb_add_fmpz(x, up, ends[i], precision);
            arb_get_mag(top, x);
        }
        if (down) {
            arb_add_fmpz(x, down, ends[i], precision);
            arb_get_mag_lower(bottom, x);
            positive += arb_is_positive(x);
        }
        mag_div(top, top, bottom);
        mag_max(most, most, top);
    }
    if (positive == 1) {
        mag_inf(out);
    } else {
        mag_mul(out, out, most);
    }
    arb_clear(x);
    mag_clear(most);
    mag_clear(top);
    mag_clear(bottom);
}

/* Bounds |h(n + way) / h(n)| for n from `near` to `far`; way is 1 or -1. */
static void bound_ratio(mag_t out, const xo_ball_term *t, int way, const fmpz_t near,
                        const fmpz *far) {
    fmpz_t from, to;
    fmpz_init(from);
    fmpz_init(to);
    fmpz_sub_ui(from, near, way < 0);
    fmpz_sub_ui(to, far ? far : near, way < 0);
    if (way > 0) {
        arb_get_mag(out, t->base);
    } else {
        arb_get_mag_lower(out, t->base);
        mag_inv(out, out);
    }
    for (slong i = 0; i < FLINT_MAX(t->up_count, t->down_count); i++) {
        arb_srcptr up = i < t->up_count ? t->ups + i : NULL;
        arb_srcptr down = i < t->down_count ? t->downs + i : NULL;
        bound_quotient(out, way > 0 ? up : down, way > 0 ? down : up, from, far ? to : NULL,
                       t->precision);
    }
    fmpz_clear(from);
    fmpz_clear(to);
}

void xo_weight_bound(mag_t out, const xo_ball_term *t, const fmpz_t a, const fmpz_t b) {
    arb_t x;
    mag_t size, other;
    arb_init(x);
    mag_init(size);
    mag_init(other);
    mag_set_fmpz(size, fmpz_cmp(a, b) > 0 ? a : b);
    mag_zero(out);
    for (slong i = t->top->length - 1; i >= 0; i--) {
        arb_get_mag(other, t->top->coeffs + i);
        mag_mul(out, out, size);
        mag_add(out, out, other);
    }
    for (slong i = 0; i < t->power_count; i++) {
        mag_zero(size);
        for (int end = 0; end < 2; end++) {
            arb_add_fmpz(x, t->offsets + i, end ? a : b, t->precision);
            arb_pow(x, x, t->exponents + i, t->precision);
            arb_get_mag(other, x);
            mag_max(size, size, other);
        }
        mag_mul(out, out, size);
    }
    arb_clear(x);
    mag_clear(size);
    mag_clear(other);
}

/* out *= exp(g / n), which bounds each step of xo_weight_bound from n on: g is the degree of the
 * top plus the exponents that may be positive. */
static void allow_for_weight(mag_t out, const xo_ball_term *t, const fmpz_t n) {
    mag_t growth, x;
    mag_init(growth);
    mag_init(x);
    mag_set_ui(growth, (ulong)arb_poly_degree(t->top));
    for (slong i = 0; i < t->power_count; i++) {
        if (!arb_is_negative(t->exponents + i)) {
            arb_get_mag(x, t->exponents + i);
            mag_add(growth, growth, x);
        }
    }
    mag_set_fmpz_lower(x, n);
    mag_div(growth, growth, x);
    mag_exp(growth, growth);
    mag_mul(out, out, growth);
    mag_clear(growth);
    mag_clear(x);
}

/* A lower bound on |bottom(n)| from `from` on. It only grows once its Taylor coefficients have one
 * sign; and an exact one is a whole number other than zero over its common denominator. */
static void least_bottom(mag_t out, const xo_ball_term *t, const fmpz_t from) {
    arb_t at;
    arb_poly_t shifted;
    fmpq_poly_t exact;
    arb_init(at);
    arb_poly_init(shifted);
    fmpq_poly_init(exact);
    arb_set_fmpz(at, from);
    arb_poly_taylor_shift(shifted, t->bottom, at, t->precision);
    bool rises = true;
    bool falls = true;
    for (slong i = 0; i < shifted->length; i++) {
        rises = rises && arb_is_nonnegative(shifted->coeffs + i);
        falls = falls && arb_is_nonpositive(shifted->coeffs + i);
    }
    mag_zero(out);
    if (rises || falls) {
        arb_get_mag_lower(out, shifted->coeffs);
    } else if (xo_polynomial_is_exact(&t->term->bottom)) {
        xo_polynomial_get_fmpq_poly(exact, &t->term->bottom);
        mag_set_fmpz(out, fmpq_poly_denref(exact));
        mag_inv_lower(out, out);
    }
    arb_clear(at);
    arb_poly_clear(shifted);
    fmpq_poly_clear(exact);
}

/* Adds a geometric series for all terms from n to the end, if the ratio allows it. */
static bool close_side(mag_t total, const xo_side *s, const mag_t core, const fmpz_t n) {
    mag_t ratio, weight;
    mag_init(ratio);
    mag_init(weight);
    bound_ratio(ratio, s->t, s->way, n, s->end);
    if (s->way > 0) {
        allow_for_weight(ratio, s->t, n);
    }
    const bool falls = mag_cmp_2exp_si(ratio, 0) < 0;
    if (falls) {
        xo_weight_bound(weight, s->t, n, s->way > 0 ? n : s->end);
        mag_geom_series(ratio, ratio, 0);
        mag_mul(weight, weight, ratio);
        mag_addmul(total, weight, core);
    }
    mag_clear(ratio);
    mag_clear(weight);
    return falls;
}

/* Adds a bound for the terms from n up to but not including `next`, and moves the core there. */
static void cross_piece(mag_t total, mag_t core, const xo_side *s, const fmpz_t n,
                        const fmpz_t next) {
    fmpz_t x;
    mag_t change, most, weight;
    fmpz_init(x);
    mag_init(change);
    mag_init(most);
    mag_init(weight);
    fmpz_sub_si(x, next, s->way);
    bound_ratio(change, s->t, s->way, n, x);
    xo_weight_bound(weight, s->t, n, x);
    fmpz_sub(x, next, n);
    fmpz_abs(x, x);
    mag_pow_fmpz(change, change, x);
    mag_one(most);
    mag_max(most, most, change);
    mag_mul_fmpz(most, most, x);
    mag_mul(most, most, weight);
    mag_addmul(total, most, core);
    mag_mul(core, core, change);
    fmpz_clear(x);
    mag_clear(change);
    mag_clear(most);
    mag_clear(weight);
}

static bool reaches_end(const xo_side *s, const fmpz_t n) {
    return s->end && s->way * fmpz_cmp(n, s->end) >= 0;
}

void xo_side_bound(mag_t total, const xo_side *s, const fmpz_t edge) {
    fmpz_t n, next, step;
    arb_t value;
    mag_t core, least;
    fmpz_init(n);
    fmpz_init(next);
    fmpz_init_set_si(step, s->way);
    arb_init(value);
    mag_init(core);
    mag_init(least);
    fmpz_add(n, edge, step);
    least_bottom(least, s->t, s->way > 0 ? n : s->end);
    xo_core_value(value, s->t, n);
    arb_get_mag(core, value);
    mag_div(core, core, least);
    mag_zero(total);
    for (int pieces = 0; !reaches_end(s, n) && !close_side(total, s, core, n); pieces++) {
        if (pieces == MOST_PIECES || mag_is_inf(total)) {
            mag_inf(total);
            break;
        }
        fmpz_add(next, n, step);
        if (reaches_end(s, next)) {
            /* Halving the rest keeps a ratio that varies fast at the end to short pieces. */
            fmpz_add(next, n, s->end);
            (s->way > 0 ? fmpz_cdiv_q_2exp : fmpz_fdiv_q_2exp)(next, next, 1);
        }
        cross_piece(total, core, s, n, next);
        fmpz_swap(n, next);
        fmpz_mul_2exp(step, step, 1);
    }
    if (reaches_end(s, n)) {
        xo_weight_bound(least, s->t, n, n);
        mag_addmul(total, least, core);
    }
    fmpz_clear(n);
    fmpz_clear(next);
    fmpz_clear(step);
    arb_clear(value);
    mag_clear(core);
    mag_clear(least);
}

bool xo_refuse_many_terms(xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT,
                   "the terms of this sum change too slowly: more of them matter than the limit "
                   "of %d",
                   XO_MOST_SERIES_TERMS);
}

static void try_edge(fmpz_t edge, mag_t rest, const xo_side *s, const fmpz_t peak, slong distance) {
    fmpz_add_si(edge, peak, s->way * distance);
    if (reaches_end(s, edge)) {
        fmpz_set(edge, s->end);
        mag_zero(rest);
    } else {
        xo_side_bound(rest, s, edge);
    }
}

/* Doubles the distance until the rest is negligible, and then bisects. */
bool xo_side_find_edge(fmpz_t edge, mag_t rest, const xo_side *s, const fmpz_t peak,
                       const mag_t negligible, xo_context *ctx) {
    slong short_of = 0;
    slong enough = 0;
    while (enough == 0 || enough - short_of > 4 + enough / EDGE_SLACK) {
        if (short_of > XO_MOST_SERIES_TERMS) {
            return xo_refuse_many_terms(ctx);
        }
        const slong distance = enough ? (short_of + enough) / 2 : 2 * short_of + 16;
        try_edge(edge, rest, s, peak, distance);
        *(mag_cmp(rest, negligible) <= 0 ? &enough : &short_of) = distance;
        if (!xo_work(ctx, (uint64_t)(1 + s->t->up_count + s->t->down_count))) {
            return false;
        }
    }
    try_edge(edge, rest, s, peak, enough);
    return true;
}
