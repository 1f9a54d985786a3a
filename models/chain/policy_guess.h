/* Guesses the best policy of a game in doubles. Nothing here is proved: policy_iteration.h does
 * that. */
#ifndef XO_MODELS_CHAIN_POLICY_GUESS_H
#define XO_MODELS_CHAIN_POLICY_GUESS_H

#include "models/chain/graph.h"

/* Changes the selection to one under which play surely stops, and which seems to gain the most.
 * Some policy is certain to stop in the chain of the predecessors, and each of its states has a
 * choice. `gains` has a double for each choice. False only if the work is stopped. */
bool xo_guess_policy(uint32_t *selection, const xo_predecessors *predecessors, const double *gains,
                     xo_context *ctx);

#endif
