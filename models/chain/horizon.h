/* Questions about the first so many steps of a chain in which no state has more than one choice. */
#ifndef XO_MODELS_CHAIN_HORIZON_H
#define XO_MODELS_CHAIN_HORIZON_H

#include "models/chain/chain.h"

/* Keeps how far play has been followed, so that a run of questions costs about one. */
typedef struct xo_horizon xo_horizon;

/* The chain outlives the horizon. */
xo_horizon *xo_horizon_new(const xo_chain *chain);
void xo_horizon_free(xo_horizon *horizon);

/* The chance of being at a target at some time in the first `steps` steps, the start included. */
bool xo_chain_within(xo_number *out, xo_horizon *horizon, uint32_t start, xo_targets targets,
                     uint64_t steps, xo_context *ctx);

/* The chance of being at a target after exactly that many. Play that has ended stays where it is.
 */
bool xo_chain_after(xo_number *out, xo_horizon *horizon, uint32_t start, xo_targets targets,
                    uint64_t steps, xo_context *ctx);

#endif
