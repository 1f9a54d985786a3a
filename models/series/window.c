#include "models/series/window.h"

#include <assert.h>

#include <math.h>

/* Bounds on the tails. Write |t(n)| <= |h(n)| w(n) / m, where h is the core, w bounds the top times
 * the power factors, and m is the least |bottom(n)|. */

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

/* Bounds |top| times the power factors for n between a and b. */
static void weight_bound(mag_t out, const xo_ball_term *t, const fmpz_t a, const fmpz_t b) {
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

/* out *= exp(g / n). For k >= n, w(k + 1) / w(k) <= (1 + 1/k)^g <= exp(g / n), where g is the
 * degree of the top plus the exponents that may be positive. */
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

/* If each step from n to the end multiplies |h| w by at most q < 1, those terms add up to at most
 * |h(n)| w(n) / (m (1 - q)). Adds that if so; `core` bounds |h(n)| / m. */
static bool close_tail(mag_t total, const xo_tail_range *s, const mag_t core, const fmpz_t n) {
    mag_t ratio, weight;
    mag_init(ratio);
    mag_init(weight);
    bound_ratio(ratio, s->t, s->way, n, s->end);
    if (s->way > 0) {
        allow_for_weight(ratio, s->t, n);
    }
    const bool falls = mag_cmp_2exp_si(ratio, 0) < 0;
    if (falls) {
        weight_bound(weight, s->t, n, s->way > 0 ? n : s->end);
        mag_geom_series(ratio, ratio, 0);
        mag_mul(weight, weight, ratio);
        mag_addmul(total, weight, core);
    }
    mag_clear(ratio);
    mag_clear(weight);
    return falls;
}

/* If each of the L steps from n to `next` multiplies |h| by at most r, the terms before `next` add
 * up to at most L max(1, r^L) max(w) |h(n)| / m. Adds that, and multiplies `core` by r^L. */
static void cross_piece(mag_t total, mag_t core, const xo_tail_range *s, const fmpz_t n,
                        const fmpz_t next) {
    fmpz_t x;
    mag_t change, most, weight;
    fmpz_init(x);
    mag_init(change);
    mag_init(most);
    mag_init(weight);
    fmpz_sub_si(x, next, s->way);
    bound_ratio(change, s->t, s->way, n, x);
    weight_bound(weight, s->t, n, x);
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

static bool reaches_end(const xo_tail_range *s, const fmpz_t n) {
    return s->end && s->way * fmpz_cmp(n, s->end) >= 0;
}

void xo_tail_range_bound(mag_t total, const xo_tail_range *s, const fmpz_t edge) {
    assert(s->way == 1 || (s->way == -1 && s->end));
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
    for (int pieces = 0; !reaches_end(s, n) && !close_tail(total, s, core, n); pieces++) {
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
        weight_bound(least, s->t, n, n);
        mag_addmul(total, least, core);
    }
    fmpz_clear(n);
    fmpz_clear(next);
    fmpz_clear(step);
    arb_clear(value);
    mag_clear(core);
    mag_clear(least);
}

/* Refuses, as past the limit, a sum in which too many terms matter. It is false. */
static bool refuse_many_terms(xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT,
                   "the terms of this sum change too slowly: more of them matter than the limit "
                   "of %d",
                   XO_MOST_SERIES_TERMS);
}

static void try_edge(fmpz_t edge, mag_t rest, const xo_tail_range *s, const fmpz_t peak,
                     slong distance) {
    fmpz_add_si(edge, peak, s->way * distance);
    if (reaches_end(s, edge)) {
        fmpz_set(edge, s->end);
        mag_zero(rest);
    } else {
        xo_tail_range_bound(rest, s, edge);
    }
}

/* Finds an edge, out from the peak, beyond which the tail is at most a negligible `rest`. It
 * doubles the distance until it is, and then bisects. */
static bool find_edge(fmpz_t edge, mag_t rest, const xo_tail_range *s, const fmpz_t peak,
                      const mag_t negligible, xo_context *ctx) {
    slong short_of = 0;
    slong enough = 0;
    while (enough == 0 || enough - short_of > 4 + enough / EDGE_SLACK) {
        if (short_of > XO_MOST_SERIES_TERMS) {
            return refuse_many_terms(ctx);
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

/* A guess at the largest value of a term. It decides only how much is added and how precisely, and
 * never a bound. */

enum { GUESS_BITS = 64, MOST_PEAK_BITS = 4096, MOST_CANCELLED_BITS = 1 << 22 };

/* A zeroed one is ready to fill. */
typedef struct {
    fmpz_t at;
    mag_t size;
    slong cancelled; /* bits that terms of both signs around it may lose, or one past the most */
} peak_guess;

static int ratio_sign_if_rising(const xo_ball_term *t, const fmpz_t n) {
    arb_t ratio;
    arb_init(ratio);
    xo_core_ratio(ratio, t, n);
    const int sign = arf_cmpabs_2exp_si(arb_midref(ratio), 0) > 0 ? arf_sgn(arb_midref(ratio)) : 0;
    arb_clear(ratio);
    return sign;
}

static void consider(peak_guess *best, const xo_ball_term *t, const fmpz_t n, bool alternates) {
    fmpz_t next;
    arb_t core, bottom;
    mag_t size, factor;
    fmpz_init(next);
    arb_init(core);
    arb_init(bottom);
    mag_init(size);
    mag_init(factor);
    xo_core_value(core, t, n);
    arb_get_mag(factor, core);
    /* As in the series of exp(-x), the sum may be as far below 1 as the peak is above it. */
    const double cancelled = alternates ? 2 * mag_get_d_log2_approx(factor) : 0;
    fmpz_add_ui(next, n, 1);
    weight_bound(size, t, next, next);
    arb_set_fmpz(bottom, n);
    arb_poly_evaluate(bottom, t->bottom, bottom, t->precision);
    arb_get_mag(factor, bottom);
    mag_div(size, size, factor);
    arf_get_mag(factor, arb_midref(core));
    mag_mul(size, size, factor);
    if (!mag_is_inf(size) && mag_cmp(size, best->size) > 0) {
        fmpz_set(best->at, n);
        mag_set(best->size, size);
        best->cancelled = (slong)fmax(0, fmin(cancelled, MOST_CANCELLED_BITS + 1));
    }
    fmpz_clear(next);
    arb_clear(core);
    arb_clear(bottom);
    mag_clear(size);
    mag_clear(factor);
}

/* The core rises at `low` and not at `high`; both move to where it turns. */
static void bisect(fmpz_t low, fmpz_t high, const xo_ball_term *t) {
    fmpz_t middle;
    fmpz_init(middle);
    for (;;) {
        fmpz_add(middle, low, high);
        fmpz_fdiv_q_2exp(middle, middle, 1);
        if (fmpz_equal(middle, low)) {
            break;
        }
        fmpz_set(ratio_sign_if_rising(t, middle) ? low : high, middle);
    }
    fmpz_clear(middle);
}

/* Past 2^bits each factor n + offset is close to n. */
static slong offset_bits(const xo_series_term *term) {
    slong bits = 0;
    arb_t offset;
    arb_init(offset);
    for (size_t i = 0; i < term->gammas.count; i++) {
        xo_number_ball(offset, &term->gammas.items[i].offset, GUESS_BITS);
        bits = FLINT_MAX(bits, arf_abs_bound_lt_2exp_si(arb_midref(offset)));
    }
    arb_clear(offset);
    return FLINT_MIN(bits, MOST_PEAK_BITS) + 2;
}

/* Looks at n = 0, 1, 3, 7, ... for turns.
 * `last` is the last n, or NULL. Gives the bits of the largest n or offset that matters. */
static slong peak_find(peak_guess *best, const xo_series_term *term, const fmpz *last) {
    const slong settled = offset_bits(term);
    fmpz_t low, high, n;
    fmpz_init(low);
    fmpz_init(high);
    fmpz_init(n);
    int rose = 0;
    slong bits = 0;
    for (bool more = true; more; bits++) {
        xo_ball_term t;
        xo_ball_term_init(&t, term, GUESS_BITS + 2 * FLINT_MAX(bits, settled));
        const bool at_end = last && fmpz_cmp(n, last) >= 0;
        fmpz_set(high, at_end ? last : n);
        const int rises = at_end ? 0 : ratio_sign_if_rising(&t, n);
        if (rose && !rises) {
            bisect(low, high, &t);
        }
        if (bits == 0 || (rose && !rises)) {
            consider(best, &t, high, rose < 0 && !(last && fmpz_equal(high, last)));
        }
        more = !at_end && bits < MOST_PEAK_BITS && (rises || bits < settled || last);
        rose = rises;
        fmpz_set(low, n);
        fmpz_mul_2exp(n, n, 1);
        fmpz_add_ui(n, n, 1);
        xo_ball_term_clear(&t);
    }
    fmpz_clear(low);
    fmpz_clear(high);
    fmpz_clear(n);
    return FLINT_MAX((slong)fmpz_bits(best->at), settled);
}

/* The sum over a window around the peak. */

enum {
    BOUND_BITS = 128,
    SPARE_BITS = 24, /* by which what is left out lies below the accuracy */
};

static const xo_method WINDOW = {
    "the sum of the terms that matter",
    "a proven bound on the ratio of successive terms bounds all the others",
    "docs/methods/series-bounds.md"};

void xo_window_clear(xo_window *window) {
    fmpz_clear(window->first);
    fmpz_clear(window->last);
    mag_clear(window->below);
    mag_clear(window->above);
}

static bool find_window(xo_window *window, const xo_ball_term *t, peak_guess *top, const fmpz *last,
                        xo_context *ctx) {
    if (top->cancelled > MOST_CANCELLED_BITS) {
        return xo_fail(ctx, XO_LIMIT, "the terms of this sum cancel past the limit of %d bits",
                       MOST_CANCELLED_BITS);
    }
    const fmpz_t zero = {0};
    const xo_tail_range below = {.t = t, .way = -1, .end = zero};
    const xo_tail_range above = {.t = t, .way = 1, .end = last};
    mag_mul_2exp_si(top->size, top->size, -(ctx->effort.accuracy + SPARE_BITS + top->cancelled));
    return find_edge(window->last, window->above, &above, top->at, top->size, ctx) &&
           find_edge(window->first, window->below, &below, top->at, top->size, ctx);
}

bool xo_window_sum(arb_t out, xo_window *window, const xo_series_term *term, const fmpz *last,
                   xo_context *ctx) {
    peak_guess top = {0};
    const slong index_bits = 2 * peak_find(&top, term, last);
    xo_ball_term t;
    fmpz_t span;
    fmpz_init(span);
    /* The bounds too get finer with the effort, in case a factor is nearly zero. */
    const slong extra = ctx->effort.accuracy - ctx->effort.first_accuracy;
    xo_ball_term_init(&t, term, BOUND_BITS + index_bits + extra);
    bool ok = find_window(window, &t, &top, last, ctx);
    xo_ball_term_clear(&t);
    fmpz_sub(span, window->last, window->first);
    ok = ok && (fmpz_cmp_si(span, XO_MOST_SERIES_TERMS) < 0 || refuse_many_terms(ctx));
    if (ok) {
        xo_ball_term_init(&t, term, ctx->effort.precision + top.cancelled + index_bits);
        ok = xo_partial_sum(out, &t, window->first, fmpz_get_ui(span) + 1, ctx);
        arb_add_error_mag(out, window->below);
        arb_add_error_mag(out, window->above);
        xo_ball_term_clear(&t);
        xo_method_note(&ctx->methods, &WINDOW);
    }
    fmpz_clear(span);
    fmpz_clear(top.at);
    mag_clear(top.size);
    return ok;
}

/* Bounds on the sum of the sizes of all of a sequence's terms, which may be envelopes. */

/* Bounds need few bits, but more with each effort, in case a factor is nearly zero. */
enum { SIZE_BITS = 256 };

static slong size_precision(const xo_context *ctx) {
    return SIZE_BITS + ctx->effort.accuracy - ctx->effort.first_accuracy;
}

void xo_add_tail_size(mag_t total, const xo_ball_term *t, slong first) {
    mag_t tail, scale;
    mag_init(tail);
    mag_init(scale);
    xo_tail_range_bound(tail, &(xo_tail_range){.t = t, .way = 1}, (const fmpz_t){first - 1});
    arb_get_mag(scale, t->scale);
    mag_addmul(total, tail, scale);
    mag_clear(tail);
    mag_clear(scale);
}

bool xo_sizes_bound(mag_t out, const xo_sequence *sequence, xo_context *ctx) {
    xo_sequence normal = {0};
    mag_zero(out);
    const bool ok = xo_sequence_combine(&normal, sequence, ctx);
    for (size_t i = 0; ok && i < normal.count; i++) {
        xo_ball_term t;
        xo_ball_term_init(&t, &normal.items[i], size_precision(ctx));
        xo_add_tail_size(out, &t, 0);
        xo_ball_term_clear(&t);
    }
    xo_sequence_clear(&normal);
    return ok;
}

bool xo_sizes_fade(fmpz_t from, const xo_sequence *sequence, slong bits, xo_context *ctx) {
    xo_sequence normal = {0};
    mag_t negligible, rest;
    fmpz_t edge;
    mag_init(negligible);
    mag_init(rest);
    fmpz_init(edge);
    fmpz_one(from);
    bool ok = xo_sequence_combine(&normal, sequence, ctx);
    for (size_t i = 0; ok && i < normal.count; i++) {
        xo_ball_term t;
        xo_ball_term_init(&t, &normal.items[i], size_precision(ctx));
        arb_get_mag(negligible, t.scale);
        mag_inv_lower(negligible, negligible);
        mag_mul_2exp_si(negligible, negligible, -bits);
        ok = find_edge(edge, rest, &(xo_tail_range){.t = &t, .way = 1}, (const fmpz_t){0},
                       negligible, ctx);
        if (fmpz_cmp(edge, from) >= 0) {
            fmpz_add_ui(from, edge, 1);
        }
        xo_ball_term_clear(&t);
    }
    mag_clear(negligible);
    mag_clear(rest);
    fmpz_clear(edge);
    xo_sequence_clear(&normal);
    return ok;
}
