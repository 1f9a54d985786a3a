/* Questions about the first so many steps of a chain in which no state has more than one choice. */
#ifndef XO_MODELS_CHAIN_HORIZON_H
#define XO_MODELS_CHAIN_HORIZON_H

#include "models/chain/chain.h"

/* Keeps how far play has been followed, so that a run of questions costs about one. */
typedef struct xo_horizon xo_horizon;

/* The chain outlives the horizon. */
xo_horizon *xo_horizon_new(const xo_chain *chain);
void xo_horizon_free(xo_horizon *horizon);

typedef enum {
    XO_ASK_WITHIN, /* the chance of being at the goal at some time in the steps, or at the start */
    XO_ASK_AFTER,  /* of being there after the last; play that has ended stays where it is */
} xo_horizon_ask;

typedef struct {
    xo_horizon_ask ask;
    uint32_t start;
    xo_targets goal;
    uint64_t steps; /* up to XO_MOST_STEPS */
} xo_horizon_question;

/* It leaves no step in a trace. The question is its own witness. */
bool xo_horizon_answer(xo_number *out, xo_horizon *horizon, const xo_horizon_question *question,
                       xo_context *ctx);

#endif
