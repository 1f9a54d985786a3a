/* Chooses a method for a hypergeometric tail, in doubles. No bound rests on the choice. */
#ifndef XO_MODELS_DISTRIBUTION_FOURFOLD_TAIL_H
#define XO_MODELS_DISTRIBUTION_FOURFOLD_TAIL_H

#include "models/distribution/fourfold.h"

/* The chance of a table at or past the mode, and of all after it. */
bool xo_fourfold_tail(arb_t out, const xo_fourfold *table, xo_context *ctx);

#endif
