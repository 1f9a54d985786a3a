/* Tries with unequal chances: the Poisson binomial and the multinomial distribution. Each function
 * checks its arguments. */
#ifndef XO_MODELS_DISTRIBUTION_UNEQUAL_H
#define XO_MODELS_DISTRIBUTION_UNEQUAL_H

#include "models/distribution/tracked.h"

/* The chance of exactly k, at most k or more than k successes. */
bool xo_poisson_binomial_chance(xo_number *out, xo_tracked_side side, const xo_number *k,
                                const xo_number *chances, size_t count, xo_context *ctx);

/* It is made of operations that a trace records and a tracker follows. */
bool xo_multinomial_pmf(xo_number *out, const xo_number *counts, const xo_number *n,
                        const xo_number *chances, size_t count, xo_context *ctx);

#endif
