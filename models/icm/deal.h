/* Deals: sharing out the prizes instead of playing for them. */
#ifndef XO_MODELS_ICM_DEAL_H
#define XO_MODELS_ICM_DEAL_H

#include "models/icm/icm.h"

enum { XO_CENT_PLACES = 2, XO_MOST_DEAL_PLACES = 1000 };

typedef struct {
    const xo_number *held; /* back from first prize, for the winner; NULL for nothing */
    slong places;          /* each is paid a whole number of 10^-places */
} xo_deal_terms;

/* Each gives one payment for each player. With the money held back, they add up to the pool
 * exactly: the odd cents go to the largest remainders, then to the larger stack, and then to the
 * player listed first. */
bool xo_icm_deal(xo_number *payments, const xo_tournament *tournament, xo_deal_terms terms,
                 xo_context *ctx);

/* Each player gets the next prize to be paid, and a chip share of the rest. */
bool xo_chip_chop(xo_number *payments, const xo_tournament *tournament, xo_deal_terms terms,
                  xo_context *ctx);

#endif
