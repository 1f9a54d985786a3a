/* Policy iteration on one component of a chain with choices. */
#ifndef XO_MODELS_CHAIN_OPTIMUM_ITERATION_H
#define XO_MODELS_CHAIN_OPTIMUM_ITERATION_H

#include "models/chain/optimum.h"
#include "models/chain/routes.h"

/* The component as a game of its own, in which some policy is certain to stop. */
typedef struct {
    const xo_chain *whole;
    const xo_objective *objective;
    const uint32_t *states;    /* of the whole, for each of its own */
    xo_ids choices;            /* likewise */
    xo_chain chain;            /* borrows the whole's numbers; arrows that leave go to XO_STOP */
    XO_ARRAY(xo_number) gains; /* of each choice: its step, and the values where it leaves */
} xo_subgame;

/* Gives the selection, the values and the doubts, by the subgame's own numbers. */
bool xo_subgame_solve(xo_optimum *out, const xo_subgame *game, xo_context *ctx);

/* Changes the selection where a few sweeps in doubles, starting from these values, suggest a better
 * choice. Nothing is proved, not even that play still stops. */
void xo_subgame_guess(uint32_t *selection, const xo_number *values, const xo_subgame *game);

/* The two ways in which there is no best choice to give at a state. Both are false. */
bool xo_fail_unbounded(const xo_chain *chain, uint32_t state, xo_sense sense, xo_context *ctx);
bool xo_fail_too_close(const xo_chain *chain, uint32_t state, xo_doubt doubt, xo_context *ctx);

#endif
