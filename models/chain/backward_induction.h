/* Values over a bounded number of steps, by backward induction, for chains with or without
 * choices. docs/methods/policies.md gives the method. */
#ifndef XO_MODELS_CHAIN_BACKWARD_INDUCTION_H
#define XO_MODELS_CHAIN_BACKWARD_INDUCTION_H

#include "models/chain/policy.h"

/* With no step to go, a state is worth its end value. With one more it is worth the best mean, over
 * its choices, of the amount and the worth of where it leads; XO_STOP is worth 0. A state keeps its
 * worth if it is held or has no choices. Each array is NULL, or has an entry for each state. */
typedef struct {
    const xo_chain *chain;
    xo_sense sense;
    uint32_t reward;       /* or XO_NO_REWARD */
    uint64_t steps;        /* up to XO_MOST_STEPS */
    const bool *targets;   /* their end value is 1, and that of the others 0 */
    const xo_number *ends; /* end values in place of those */
    const bool *held;      /* the targets too, for the chance of reaching one within the steps */
} xo_finite_horizon;

/* `out` has a number for each of the wanted states. They are exact if that is cheap. */
bool xo_backward_induction(xo_number *out, const xo_finite_horizon *problem, xo_id_range wanted,
                           xo_context *ctx);

#endif
