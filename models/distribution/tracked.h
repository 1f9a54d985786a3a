/* The discrete families at a chance or mean that a tracker follows. A mass is its formula. A tail
 * is monotone and has a mass for its derivative, or as a formula is the sum of its masses. */
#ifndef XO_MODELS_DISTRIBUTION_TRACKED_H
#define XO_MODELS_DISTRIBUTION_TRACKED_H

#include "numeric/number.h"

typedef enum { XO_TRACK_BINOM, XO_TRACK_NBINOM, XO_TRACK_GEOM, XO_TRACK_POISSON } xo_tracked_family;

typedef enum { XO_TRACK_PMF, XO_TRACK_CDF, XO_TRACK_SF } xo_tracked_side;

typedef struct {
    xo_tracked_family family;
    xo_tracked_side side;
} xo_tracked_function;

/* With the arguments of discrete.h; `n` is NULL in a family that has none. */
typedef struct {
    xo_tracked_family family;
    xo_tracked_side side;
    const xo_number *k;
    const xo_number *n;
    const xo_number *p;
} xo_tracked_chance;

/* `done` is false where there is no rule, and the plain function is to be called. */
bool xo_track_chance(bool *done, xo_number *out, xo_tracked_chance chance, xo_context *ctx);

#endif
