/* The strength of the best five cards: a better hand has a greater one, and an equal hand the same.
 * That of any cards is the greatest of their plain strength and their flush strength in each suit.
 */
#ifndef XO_MODELS_CARDS_STRENGTH_H
#define XO_MODELS_CARDS_STRENGTH_H

#include "models/cards/cards.h"

typedef enum {
    XO_HIGH_CARD,
    XO_ONE_PAIR,
    XO_TWO_PAIR,
    XO_TRIPS,
    XO_STRAIGHT,
    XO_FLUSH,
    XO_FULL_HOUSE,
    XO_QUADS,
    XO_STRAIGHT_FLUSH,
} xo_category;

/* Its category times XO_CATEGORY_STEP, plus its place in that category. */
typedef int16_t xo_strength;
enum { XO_CATEGORY_STEP = 3800 };

/* Of five to seven cards, with no regard to suits. */
xo_strength xo_plain_strength(xo_ranks ranks);

/* Of the ranks in one suit, as xo_suit_of gives them; 0 for fewer than five. */
xo_strength xo_flush_strength(unsigned suit);

/* The same two in Omaha, where a hand has just two of the hole cards and three of the board. */
xo_strength xo_omaha_plain_strength(xo_ranks hole, xo_ranks board);
xo_strength xo_omaha_flush_strength(unsigned hole, unsigned board);

#endif
