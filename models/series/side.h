/* Bounds on the sizes of a term's values to one side of a point. docs/methods/series-bounds.md
 * derives them. The term is in the normal form of similar.h, and its scale is left out. */
#ifndef XO_MODELS_SERIES_SIDE_H
#define XO_MODELS_SERIES_SIDE_H

#include "models/series/partial.h"

/* The values of n past some edge, by steps of `way`, which is 1 or -1, up to and with `end`. */
typedef struct {
    const xo_ball_term *t;
    int way;
    const fmpz *end; /* NULL for infinity */
} xo_side;

/* Bounds |top| times the power factors for n between a and b. */
void xo_weight_bound(mag_t out, const xo_ball_term *t, const fmpz_t a, const fmpz_t b);

/* Bounds the sum of |t(n)| beyond `edge`, which is short of the end. It may be infinite. */
void xo_side_bound(mag_t total, const xo_side *s, const fmpz_t edge);

/* Finds an edge, out from the peak, beyond which that bound is a negligible `rest`. */
bool xo_side_find_edge(fmpz_t edge, mag_t rest, const xo_side *s, const fmpz_t peak,
                       const mag_t negligible, xo_context *ctx);

/* Refuses, as past the limit, a sum in which too many terms matter. It is false. */
bool xo_refuse_many_terms(xo_context *ctx);

#endif
