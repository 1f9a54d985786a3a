/* The long-run mean of a reward for each step, in play that never ends. */
#ifndef XO_MODELS_CHAIN_SOLVER_RATES_H
#define XO_MODELS_CHAIN_SOLVER_RATES_H

#include "models/chain/linear.h"

typedef struct xo_rates xo_rates;

/* The graph is on all states, and the system on those outside its closed classes. Both outlive the
 * rates. */
xo_rates *xo_rates_new(const xo_graph *graph, xo_system *transient);
void xo_rates_free(xo_rates *rates);

bool xo_rates_value(xo_number *out, xo_rates *rates, uint32_t start, uint32_t reward,
                    xo_context *ctx);

#endif
