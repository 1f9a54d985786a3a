/* Bounds on the smaller tail of the beta distribution. */
#ifndef XO_MODELS_DISTRIBUTION_BETA_BOUNDS_H
#define XO_MODELS_DISTRIBUTION_BETA_BOUNDS_H

#include "models/distribution/tail.h"

/* `out` holds the tail that `tail` then names. It is infinite when the bounds of x reach past 0 or
 * 1, or those of a reach 0. */
bool xo_beta_smaller_tail(arb_t out, xo_tail *tail, const xo_number *x, const xo_number *a,
                          const xo_number *b, xo_context *ctx);

#endif
