/* Where to look at random values in a table or a plot. The choice decides no result: each row is
 * then asked as a question of its own. */
#ifndef XO_MODELS_RANDOM_BINS_H
#define XO_MODELS_RANDOM_BINS_H

#include "models/random/random.h"

/* A zeroed one is safe to clear. */
typedef struct {
    XO_ARRAY(fmpq) points; /* rising */
    fmpq width; /* 0 when the points are values; else each is the lower end of a bin this wide */
} xo_bins;

/* Every value if there are at most `most`, or else those that are not very rare, or else about
 * `bins` bins that hold those. */
bool xo_bins_choose(xo_bins *out, xo_random *const *values, size_t count, size_t most, size_t bins,
                    xo_context *ctx);
void xo_bins_clear(xo_bins *bins);

#endif
