/* Where all-ins meet cards: the showdowns of given hands, the hands that should call, and the
 * payoffs of push or fold.
 *
 * Ranges are those of the shovers and then of the callers, in the order of the hand. */
#ifndef XO_MODELS_BOUNTY_DECISIONS_H
#define XO_MODELS_BOUNTY_DECISIONS_H

#include "models/bounty/allin.h"
#include "models/cards/pushfold.h"
#include "models/cards/showdown.h"

/* Appends each order that can happen, with its chance. */
void xo_showdowns_of_cards(xo_showdowns *showdowns, const xo_hand *hand,
                           const xo_order_counts *counts, xo_context *ctx);

/* The counts are by the class of the last caller. `calls` has a zero for each measure and class,
 * which becomes 1 where calling is
 * worth more than folding, for the measures up to `last`. It records no steps. */
bool xo_calling_ranges(xo_number *calls, xo_measure last, const xo_allin *allin,
                       const xo_order_counts *counts, xo_context *ctx);

/* Sets xo_payoff_count of them. The hand's table is in the order of play, and nobody has acted. */
bool xo_pushfold_payoffs(xo_number *payoffs, const xo_allin *allin, xo_measure measure,
                         xo_context *ctx);

#endif
