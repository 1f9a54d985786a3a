/* Sums of one term over the values of n that matter, with a proven bound on all the others. The
 * term is in the normal form of similar.h, and its scale is left out. */
#ifndef XO_MODELS_SERIES_WINDOW_H
#define XO_MODELS_SERIES_WINDOW_H

#include "models/series/partial.h"

/* The witness. A zeroed one is ready to fill. */
typedef struct {
    fmpz_t first, last; /* of the terms that were added */
    mag_t below, above; /* bounds on the sums of |t(n)| on either side of them */
} xo_window;

void xo_window_clear(xo_window *window);

/* `last` is the last n, or NULL when there is none and the sum converges. */
bool xo_window_sum(arb_t out, xo_window *window, const xo_series_term *term, const fmpz *last,
                   xo_context *ctx);

#endif
