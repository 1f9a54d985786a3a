/* The best way to play a chain with choices. docs/methods/policies.md gives the method and its
 * proof. */
#ifndef XO_MODELS_CHAIN_OPTIMUM_H
#define XO_MODELS_CHAIN_OPTIMUM_H

#include "models/chain/policy.h"

/* Initialises `out`, also after a failure, and leaves no step in a trace. XO_INVALID, naming a
 * state, when no policy counts or the optimum is infinite. */
bool xo_optimize(xo_optimum *out, const xo_policy_question *question, xo_context *ctx);

#endif
