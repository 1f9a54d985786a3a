/* The best chance of a goal within very many steps, from the best chance of ever being there.
 * docs/methods/policies.md derives the bound. */
#ifndef XO_MODELS_CHAIN_LONG_HORIZON_H
#define XO_MODELS_CHAIN_LONG_HORIZON_H

#include "models/chain/policy.h"

/* The question has a goal, which XO_STOP is not part of. Imprecise unless play is so likely to be
 * decided within the steps that the two chances agree to the accuracy of the effort. */
bool xo_long_horizon_chance(xo_number *out, const xo_policy_question *question, uint64_t steps,
                            xo_context *ctx);

#endif
