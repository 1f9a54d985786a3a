/* Value iteration in doubles, which only suggests the policies that are then tried in earnest. */
#ifndef XO_MODELS_CHAIN_OPTIMUM_GUESS_H
#define XO_MODELS_CHAIN_OPTIMUM_GUESS_H

#include "models/chain/optimum/subgame.h"

/* Changes the selection where a few sweeps in doubles, starting from these values, suggest a better
 * choice. Nothing is proved, not even that play still stops. */
void xo_subgame_guess(uint32_t *selection, const xo_number *values, const xo_subgame *game);

/* The same from values of 0, with these gains for the choices, of which more is better. */
void xo_subgame_guess_from(uint32_t *selection, const double *advantages, const xo_subgame *game);

#endif
