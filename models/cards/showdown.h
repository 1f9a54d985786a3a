/* The exact chance of each order in which hands or ranges can finish.
 *
 * A deal gives each player a hand, with no card twice, and its weight is the product of theirs. */
#ifndef XO_MODELS_CARDS_SHOWDOWN_H
#define XO_MODELS_CARDS_SHOWDOWN_H

#include "exact/limits.h"
#include "models/cards/cards.h"
#include "numeric/number.h"

typedef struct {
    const xo_hand_range *ranges;
    size_t players;
    xo_cards board;
    xo_cards dead;
    size_t by_class; /* so many of the last players, up to 2, are counted class by class */
} xo_deals;

/* For each player, the number of hands that beat theirs. */
typedef struct {
    uint8_t places[XO_MOST_SHOWN];
} xo_order;

__extension__ typedef unsigned __int128 xo_count;

/* A zeroed one is safe to clear. */
typedef struct {
    size_t players;
    XO_ARRAY(xo_order) orders; /* all that there are */
    /* The weight of the deals times their runouts: a row for each class, or pair of classes, or
     * just one, with a column for each order. */
    xo_count *counts;
    xo_step step; /* that states the deals in the trace; 0 by class */
} xo_order_counts;

/* Checks its input, and refuses at once what would take too long. With two players by class and
 * one range for both, only the rows whose first class has the higher ranks, or the same, are set.
 */
bool xo_count_orders(xo_order_counts *out, const xo_deals *deals, xo_context *ctx);
void xo_order_counts_clear(xo_order_counts *counts);

/* Whether any deal has that row. */
bool xo_row_is_dealt(const xo_order_counts *counts, size_t row);

/* Given the row, which is dealt. */
void xo_order_chance(xo_number *out, const xo_order_counts *counts, size_t row, size_t order,
                     xo_context *ctx);

typedef enum { XO_POT_SHARE, XO_POT_WON, XO_POT_TIED } xo_pot_result;

/* The player's mean share of the pot, or the chance of winning it alone, or of sharing it. */
void xo_pot_chance(xo_number *out, const xo_order_counts *counts, size_t row, size_t player,
                   xo_pot_result result, xo_context *ctx);

#endif
