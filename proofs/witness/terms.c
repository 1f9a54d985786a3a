#include "proofs/witness/terms.h"

#include "models/series/gosper.h"
#include "models/series/partial.h"
#include "models/series/rational.h"
#include "models/series/similar.h"
#include "numeric/functions.h"

enum { MOST_CUT_OFF = 1 << 22, MOST_FACTORS = 200, MOST_TELESCOPED = 400 };

static const xo_number ONE = {.fraction = {{1, 1}}};

static void write_polynomial(xo_text *line, const fmpz_poly_t p) {
    xo_text_add(line, " [");
    for (slong i = 0; i < fmpz_poly_length(p); i++) {
        xo_text_add(line, " ");
        xo_text_add_fmpz(line, p->coeffs + i);
    }
    xo_text_add(line, " ]");
}

static void times_exact(fmpq_poly_t out, const xo_polynomial *factor) {
    fmpq_poly_t p;
    fmpq_poly_init(p);
    xo_polynomial_get_fmpq_poly(p, factor);
    fmpq_poly_mul(out, out, p);
    fmpq_poly_clear(p);
}

/* Gosper's T(n) / t(n) does not depend on the form of t, so it carries over from the normal one. */
static void write_antidifference(xo_text *line, const xo_antidifference *w,
                                 const xo_series_term *normal, const xo_series_term *term) {
    fmpq_poly_t p, q;
    fmpz_poly_q_t quotient;
    fmpq_poly_init(p);
    fmpq_poly_init(q);
    fmpz_poly_q_init(quotient);
    fmpq_poly_set_str(q, "2  -1 1");
    fmpq_poly_compose(p, w->down, q);
    times_exact(p, &w->multiplier);
    times_exact(p, &term->top);
    fmpq_poly_set(q, w->shift);
    times_exact(q, &normal->top);
    times_exact(q, &term->bottom);
    xo_rational_set(quotient, p, q);
    xo_text_add(line, " antidifference");
    write_polynomial(line, quotient->num);
    write_polynomial(line, quotient->den);
    fmpq_poly_clear(p);
    fmpq_poly_clear(q);
    fmpz_poly_q_clear(quotient);
}

bool xo_witness_antidifference(xo_text *line, const xo_series_term *term, xo_context *ctx) {
    xo_series_term borrowed = *term;
    borrowed.scale = ONE;
    xo_sequence normal = {0};
    xo_antidifference w;
    xo_number sum;
    xo_antidifference_init(&w);
    xo_number_init(&sum);
    bool done = false;
    const bool found =
        !xo_term_doubt(term) &&
        xo_sequence_combine(&normal, &(xo_sequence){.items = &borrowed, .count = 1}, ctx) &&
        normal.count == 1 && !xo_term_doubt(normal.items) &&
        xo_gosper_sum(&sum, &done, &w, normal.items, NULL, ctx) && done && w.rest.count == 0 &&
        xo_polynomial_is_exact(&w.multiplier);
    if (found) {
        write_antidifference(line, &w, normal.items, term);
    }
    xo_sequence_clear(&normal);
    xo_antidifference_clear(&w);
    xo_number_clear(&sum);
    return found;
}

/* t(n + 1) / t(n) = above / below, leaving out the power factors. */
static bool term_ratio(xo_polynomial *above, xo_polynomial *below, const xo_series_term *term,
                       const xo_context *ctx) {
    xo_polynomial factor = {0};
    xo_number slope, offset;
    xo_number_init(&slope);
    xo_number_init(&offset);
    xo_polynomial_shift(above, &term->top, &ONE, ctx);
    xo_polynomial_mul(above, above, &term->bottom, ctx);
    xo_polynomial_scale(above, above, &term->base, ctx);
    xo_polynomial_shift(below, &term->bottom, &ONE, ctx);
    xo_polynomial_mul(below, below, &term->top, ctx);
    slong factors = 0;
    for (size_t i = 0; i < term->gammas.count; i++) {
        const xo_gamma_factor *gamma = &term->gammas.items[i];
        xo_polynomial *side = gamma->power > 0 ? above : below;
        xo_number_set_si(&slope, gamma->slope);
        xo_number_set(&offset, &gamma->offset);
        factors += gamma->slope * FLINT_ABS(gamma->power);
        for (slong j = 0; factors <= MOST_FACTORS && j < gamma->slope; j++) {
            xo_polynomial_set_linear(&factor, &slope, &offset);
            xo_polynomial_pow(&factor, &factor, (ulong)FLINT_ABS(gamma->power), ctx);
            xo_polynomial_mul(side, side, &factor, ctx);
            xo_number_add(&offset, &offset, &ONE, ctx);
        }
    }
    xo_polynomial_clear(&factor);
    xo_number_clear(&slope);
    xo_number_clear(&offset);
    return factors <= MOST_FACTORS;
}

/* A fraction about half way from the size of the ratio's limit to 1, if that is below 1. */
static bool choose_ratio(xo_number *out, const xo_polynomial *above, const xo_polynomial *below,
                         xo_context *ctx) {
    if (above->count > below->count ||
        (above->count == below->count && !xo_number_div(out, &above->items[above->count - 1],
                                                        &below->items[below->count - 1], ctx))) {
        return false;
    }
    arb_t limit;
    mag_t size;
    arb_init(limit);
    mag_init(size);
    xo_number_ball(limit, out, ctx->effort.precision);
    arb_get_mag(size, limit);
    const double half_way = (1 + mag_get_d(size)) / 2;
    xo_number_set_si(out, 0);
    if (half_way < 1) {
        arf_set_d(arb_midref(limit), half_way);
        arf_get_fmpq(out->fraction, arb_midref(limit));
    }
    arb_clear(limit);
    mag_clear(size);
    return half_way < 1;
}

/* Whether each coefficient of `below` from the cut-off on, times the ratio, has the sign of the
 * first and outweighs that of `above` times the most that the power factors rise by. */
static bool ratio_holds(const xo_polynomial *above, const xo_polynomial *below,
                        const xo_series_term *term, const xo_number *cut_off,
                        const xo_number *ratio, xo_context *ctx) {
    xo_polynomial small = {0};
    xo_polynomial large = {0};
    xo_number x;
    xo_number_init(&x);
    xo_polynomial_shift(&small, above, cut_off, ctx);
    xo_polynomial_shift(&large, below, cut_off, ctx);
    int sign = 0;
    bool ok = xo_number_div(&x, ratio, large.items, ctx);
    xo_polynomial_scale(&large, &large, &x, ctx);
    ok = ok && xo_number_div(&x, &x, ratio, ctx);
    xo_polynomial_scale(&small, &small, &x, ctx);
    for (size_t i = 0; ok && i < term->powers.count; i++) {
        const xo_power_factor *power = &term->powers.items[i];
        xo_number_add(&x, cut_off, &power->offset, ctx);
        ok = xo_number_div(&x, &ONE, &x, ctx) && xo_number_sign(&sign, &power->exponent, ctx);
        xo_number_add(&x, &x, &ONE, ctx);
        if (ok && sign > 0) {
            ok = xo_number_pow(&x, &x, &power->exponent, ctx);
            xo_polynomial_scale(&small, &small, &x, ctx);
        }
    }
    for (size_t i = 0; ok && i < 2 * large.count; i++) {
        xo_number_set(&x, &large.items[i / 2]);
        if (i / 2 < small.count) {
            (i % 2 ? xo_number_add : xo_number_sub)(&x, &x, &small.items[i / 2], ctx);
        }
        ok = xo_number_sign(&sign, &x, ctx) && sign > 0;
    }
    xo_polynomial_clear(&small);
    xo_polynomial_clear(&large);
    xo_number_clear(&x);
    return ok;
}

bool xo_witness_ratio(xo_text *line, const xo_series_term *term, xo_context *ctx) {
    xo_polynomial above = {0};
    xo_polynomial below = {0};
    xo_number ratio, cut_off;
    xo_number_init(&ratio);
    xo_number_init(&cut_off);
    const bool falls =
        term_ratio(&above, &below, term, ctx) && choose_ratio(&ratio, &above, &below, ctx);
    bool found = false;
    for (slong n = 0; falls && !found && n <= MOST_CUT_OFF; n += 1 + n / 2) {
        xo_number_set_si(&cut_off, n);
        found = ratio_holds(&above, &below, term, &cut_off, &ratio, ctx);
    }
    if (found) {
        xo_text_add(line, " ratio");
        xo_trace_operand(line, &cut_off, ctx);
        xo_trace_operand(line, &ratio, ctx);
    }
    xo_polynomial_clear(&above);
    xo_polynomial_clear(&below);
    xo_number_clear(&ratio);
    xo_number_clear(&cut_off);
    return found;
}

/* Where g(n) divides a and g(n - distance) divides b, their quotient is S(n + 1) / S(n) for the
 * product S of g(n - 1) to g(n - distance). This takes g out of both, and puts S into `ends`. */
static bool cancel_at(fmpz_poly_t ends, fmpz_poly_t a, fmpz_poly_t b, slong distance) {
    const fmpz back = -1;
    fmpz_poly_t g;
    fmpz_poly_init(g);
    fmpz_poly_taylor_shift(g, b, &(fmpz){distance});
    fmpz_poly_gcd(g, g, a);
    fmpz_poly_div(a, a, g);
    const bool brief = fmpz_poly_degree(ends) + distance * fmpz_poly_degree(g) <= MOST_TELESCOPED;
    for (slong i = 0; brief && i < distance && fmpz_poly_degree(g) > 0; i++) {
        fmpz_poly_taylor_shift(g, g, &back);
        fmpz_poly_mul(ends, ends, g);
    }
    fmpz_poly_div(b, b, g);
    fmpz_poly_clear(g);
    return brief;
}

bool xo_witness_telescoping(xo_text *line, const xo_series_term *term) {
    fmpz_poly_t sides[2], ends[2];
    fmpq_poly_t side;
    fmpq_poly_init(side);
    for (int i = 0; i < 2; i++) {
        fmpz_poly_init(sides[i]);
        fmpz_poly_init(ends[i]);
        fmpz_poly_one(ends[i]);
        xo_polynomial_get_fmpq_poly(side, i ? &term->bottom : &term->top);
        fmpq_poly_get_numerator(sides[i], side);
    }
    bool brief = fmpz_poly_degree(sides[0]) == fmpz_poly_degree(sides[1]);
    for (slong distance = 0; brief && distance <= MOST_TELESCOPED && fmpz_poly_degree(sides[0]) > 0;
         distance++) {
        brief = cancel_at(ends[0], sides[0], sides[1], distance) &&
                cancel_at(ends[1], sides[1], sides[0], distance);
    }
    const bool found = brief && fmpz_poly_degree(sides[0]) == 0;
    xo_text_add(line, found ? "\n telescoping" : "");
    for (int i = 0; i < 2; i++) {
        if (found) {
            write_polynomial(line, ends[i]);
        }
        fmpz_poly_clear(sides[i]);
        fmpz_poly_clear(ends[i]);
    }
    fmpq_poly_clear(side);
    return found;
}
