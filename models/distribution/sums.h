/* Sums of terms that follow a recurrence, with bounds on the rest. See docs/methods/tails.md. */
#ifndef XO_MODELS_DISTRIBUTION_SUMS_H
#define XO_MODELS_DISTRIBUTION_SUMS_H

#include "numeric/recurrence.h"

/* Runs a recurrence on latest terms and, in the last row, the sum of the terms so far. The first
 * term is 1. The state has a second column for the common denominator, which is divided out. */
bool xo_run_sum(arb_mat_t state, const xo_recurrence *recurrence, slong steps, slong precision,
                xo_context *ctx);

/* Widens `sum` by first * (ratio + ratio^2 + ...), which is infinite from a ratio of 1. */
void xo_add_geometric_rest(arb_t sum, const mag_t first, const mag_t ratio);

/* The sum of c_j t^j, where c_0 = 1, the scale is positive, square and bend are not negative, and
 * scale j c_j = (slope + j skew) c_(j-1) + (j square - bend) c_(j-2). A zeroed one is valid. */
typedef struct {
    arb_t scale, slope, skew, square, bend;
} xo_bridge;

void xo_bridge_clear(xo_bridge *bridge);

/* Its integral over t from 0 to 1. */
bool xo_bridge_integrate(arb_t out, const xo_bridge *bridge, slong steps, slong precision,
                         xo_context *ctx);

#endif
