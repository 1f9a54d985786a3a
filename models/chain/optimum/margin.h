/* The optimum of a subgame, with a margin for the choices that bounds cannot rank. */
#ifndef XO_MODELS_CHAIN_OPTIMUM_MARGIN_H
#define XO_MODELS_CHAIN_OPTIMUM_MARGIN_H

#include "models/chain/optimum/subgame.h"

/* Gives the selection, the values and the doubts, by the subgame's own numbers. */
bool xo_subgame_solve(xo_optimum *out, const xo_subgame *game, xo_context *ctx);

#endif
