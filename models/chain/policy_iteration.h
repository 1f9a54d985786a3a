/* Policy iteration on one component of a chain with choices, as a game of its own. */
#ifndef XO_MODELS_CHAIN_POLICY_ITERATION_H
#define XO_MODELS_CHAIN_POLICY_ITERATION_H

#include "models/chain/graph.h"
#include "models/chain/policy.h"

/* Some policy is certain to stop in it. */
typedef struct {
    const xo_chain *whole;
    xo_sense sense;
    uint32_t reward;           /* of the whole */
    const uint32_t *states;    /* of the whole, for each of its own */
    xo_ids choices;            /* likewise */
    xo_chain chain;            /* borrows the whole's numbers; arrows that leave go to XO_STOP */
    XO_ARRAY(xo_number) gains; /* of each choice: its step, and the values where it leaves */
} xo_subgame;

/* Gives the selection, the values and the doubts, by the subgame's own numbers. */
bool xo_subgame_solve(xo_optimum *out, const xo_subgame *game, xo_context *ctx);

#endif
