/* The mean and the variance of a total, over all plays or over those that arrive at a goal. */
#ifndef XO_MODELS_CHAIN_SOLVER_MOMENTS_H
#define XO_MODELS_CHAIN_SOLVER_MOMENTS_H

#include "models/chain/solver/arrival.h"

typedef struct xo_moments xo_moments;

/* The graph is on all states, and the system on those outside its closed classes. What these two
 * are given outlives what they make. */
xo_moments *xo_moments_new(xo_graph *graph, xo_system *transient, uint32_t reward);
xo_moments *xo_moments_given(const xo_moments *plain, const xo_arrival *given);
void xo_moments_free(xo_moments *moments);

bool xo_moments_mean(xo_number *out, const xo_moments *moments, uint32_t start, xo_context *ctx);
bool xo_moments_variance(xo_number *out, const xo_moments *moments, uint32_t start,
                         xo_context *ctx);

#endif
