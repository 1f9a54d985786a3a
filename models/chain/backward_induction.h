/* Values over a bounded number of steps, by backward induction, for chains with or without
 * choices. docs/methods/policies.md gives the method. */
#ifndef XO_MODELS_CHAIN_BACKWARD_INDUCTION_H
#define XO_MODELS_CHAIN_BACKWARD_INDUCTION_H

#include "models/chain/policy.h"

/* `out` has a number for each of the wanted states. They are exact if that is cheap. */
bool xo_backward_induction(xo_number *out, const xo_finite_horizon *problem, xo_id_range wanted,
                           xo_context *ctx);

#endif
