/* A chain with no choice left to make, and what its questions keep from one to the next. */
#ifndef XO_LANG_STATES_PLAY_H
#define XO_LANG_STATES_PLAY_H

#include "models/chain/horizon.h"
#include "models/chain/solver.h"
#include "models/chain/totals.h"
#include "proofs/witness/chain.h"

/* A zeroed one is safe to clear. */
typedef struct {
    const xo_chain *chain;
    xo_solver *solver;
    xo_totals *totals;
    xo_horizon *horizon;
    xo_step step; /* of the chain in a certificate, or 0 */
    xo_answers *answers;
} xo_play;

void xo_play_init(xo_play *play, const xo_chain *chain);
void xo_play_clear(xo_play *play);

#endif
