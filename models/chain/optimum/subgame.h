/* One component of a chain with choices, as a game of its own. */
#ifndef XO_MODELS_CHAIN_OPTIMUM_SUBGAME_H
#define XO_MODELS_CHAIN_OPTIMUM_SUBGAME_H

#include "models/chain/graph.h"
#include "models/chain/optimum.h"

/* Some policy is certain to stop in it. */
typedef struct {
    const xo_chain *whole;
    const xo_objective *objective;
    const uint32_t *states;    /* of the whole, for each of its own */
    xo_ids choices;            /* likewise */
    xo_chain chain;            /* borrows the whole's numbers; arrows that leave go to XO_STOP */
    XO_ARRAY(xo_number) gains; /* of each choice: its step, and the values where it leaves */
} xo_subgame;

#endif
