/* Sums of one term over the values of n that matter, with proven bounds on the values to either
 * side (docs/methods/series-bounds.md). The scale of a term given alone is left out. */
#ifndef XO_MODELS_SERIES_WINDOW_H
#define XO_MODELS_SERIES_WINDOW_H

#include "models/series/partial.h"

/* The values of n past some edge, by steps of `way`, which is 1 or -1, up to and with `end`. */
typedef struct {
    const xo_ball_term *t;
    int way;
    const fmpz *end; /* NULL for infinity */
} xo_tail_range;

/* Bounds the sum of |t(n)| beyond `edge`, which is short of the end. It may be infinite. */
void xo_tail_range_bound(mag_t total, const xo_tail_range *s, const fmpz_t edge);

/* A zeroed one is ready to fill. */
typedef struct {
    fmpz_t first, last; /* of the terms that were added */
    mag_t below, above; /* bounds on the sums of |t(n)| on either side of them */
} xo_window;

void xo_window_clear(xo_window *window);

/* The term is in the normal form of xo_sequence_combine. `last` is the last n, or NULL when there
 * is none and the sum converges. */
bool xo_window_sum(arb_t out, xo_window *window, const xo_series_term *term, const fmpz *last,
                   xo_context *ctx);

/* Adds a bound on the sum of |t(n)|, with its scale, from n = first on. It may be infinite. */
void xo_add_tail_size(mag_t total, const xo_ball_term *t, slong first);

/* Over all n. It is infinite unless the terms fall geometrically or faster. */
bool xo_sizes_bound(mag_t out, const xo_sequence *sequence, xo_context *ctx);

/* An n, above 0, from which the sizes of each term add up to at most 2^-bits. */
bool xo_sizes_fade(fmpz_t from, const xo_sequence *sequence, slong bits, xo_context *ctx);

#endif
