/* The total of a reward in a game, as a random value (docs/methods/totals.md). */
#ifndef XO_MODELS_RANDOM_TOTAL_H
#define XO_MODELS_RANDOM_TOTAL_H

#include "models/chain/totals.h"
#include "models/random/random.h"

/* It borrows nothing from the chain, which has no choice left to make. A total that may be infinite
 * is refused. It records no step, but takes the caller's. */
xo_random *xo_random_total(const xo_chain *chain, uint32_t start, uint32_t reward, xo_step step,
                           xo_context *ctx);

/* Keeps what has been worked out about the totals of one chain, which outlives it. An answer
 * depends on the question and the effort alone. */
typedef struct xo_game_totals xo_game_totals;

xo_game_totals *xo_game_totals_new(const xo_chain *chain);
void xo_game_totals_free(xo_game_totals *game);

/* As xo_totals_answer, or from the random value when that is quicker and the chain is `whole`: it
 * is not cut short after so many steps. */
bool xo_game_totals_answer(xo_number *out, xo_game_totals *game, const xo_total_question *question,
                           bool whole, xo_context *ctx);

/* What holds the witness of the latest answer, or NULL if a verifier needs the random value. */
const xo_totals *xo_game_totals_witness(const xo_game_totals *game);

#endif
