#include "models/series/window.h"

#include "models/series/peak.h"
#include "models/series/side.h"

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

static bool find_window(xo_window *window, const xo_ball_term *t, xo_peak *top, const fmpz *last,
                        xo_context *ctx) {
    if (top->cancelled > XO_MOST_CANCELLED_BITS) {
        return xo_fail(ctx, XO_LIMIT, "the terms of this sum cancel past the limit of %d bits",
                       XO_MOST_CANCELLED_BITS);
    }
    const fmpz_t zero = {0};
    const xo_side below = {.t = t, .way = -1, .end = zero};
    const xo_side above = {.t = t, .way = 1, .end = last};
    mag_mul_2exp_si(top->size, top->size, -(ctx->effort.accuracy + SPARE_BITS + top->cancelled));
    return xo_side_find_edge(window->last, window->above, &above, top->at, top->size, ctx) &&
           xo_side_find_edge(window->first, window->below, &below, top->at, top->size, ctx);
}

bool xo_window_sum(arb_t out, xo_window *window, const xo_series_term *term, const fmpz *last,
                   xo_context *ctx) {
    xo_peak top = {0};
    const slong index_bits = 2 * xo_peak_find(&top, term, last);
    xo_ball_term t;
    fmpz_t span;
    fmpz_init(span);
    /* The bounds too get finer with the effort, in case a factor is nearly zero. */
    const slong extra = ctx->effort.accuracy - ctx->effort.first_accuracy;
    xo_ball_term_init(&t, term, BOUND_BITS + index_bits + extra);
    bool ok = find_window(window, &t, &top, last, ctx);
    xo_ball_term_clear(&t);
    fmpz_sub(span, window->last, window->first);
    ok = ok && (fmpz_cmp_si(span, XO_MOST_SERIES_TERMS) < 0 || xo_refuse_many_terms(ctx));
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
