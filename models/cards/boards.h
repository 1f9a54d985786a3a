/* Counting the boards on which given hands finish in each order, by ranks first and then by the
 * one suit that can make a flush. docs/methods/cards.md has the derivation. */
#ifndef XO_MODELS_CARDS_BOARDS_H
#define XO_MODELS_CARDS_BOARDS_H

#include "exact/limits.h"
#include "models/cards/strength.h"

enum { XO_TALLY_COPIES = 4, XO_FLUSH_ON_BOARD = 3 };

/* The runouts with one number of cards in the flush suit: a row for each set of their ranks, and a
 * column for each multiset of the other cards' ranks. */
typedef struct {
    XO_ARRAY(uint16_t) sets; /* none if no flush can need so few */
    size_t columns;
    size_t stride;
    size_t start;    /* in a table of strengths */
    uint16_t *plain; /* for each cell, its column among the runouts with no card in the suit */
} xo_runout_block;

typedef struct {
    xo_cards board;
    size_t players;
    bool omaha;
    int to_come;
    xo_ranks *multisets; /* of all the cards to come */
    xo_runout_block blocks[XO_BOARD_CARDS + 1];
    size_t cells;
    xo_strength flushes[1 << XO_RANKS];
} xo_runouts;

xo_runouts *xo_runouts_new(xo_cards board, size_t players, bool omaha);
void xo_runouts_free(xo_runouts *runouts);

/* The plain strength of those hole cards in each cell, for xo_free. */
xo_strength *xo_runout_strengths(const xo_runouts *runouts, xo_ranks hole);

/* A deal, as far as one suit and the ranks tell. */
typedef struct {
    const xo_strength *strengths[XO_MOST_SHOWN];
    xo_ranks gone;                  /* the hands, the board and the dead cards */
    unsigned suited[XO_MOST_SHOWN]; /* what each hand has of the suit */
    unsigned on_board;              /* and the board */
    unsigned dead;
} xo_deal_view;

/* An order's code is the sum of n^p times the number of hands that beat hand p, among n. A tally
 * has XO_TALLY_COPIES counts for each code, which are to be added up. */

/* Adds each runout to the order that it would give if there were no flushes. */
void xo_tally_by_ranks(int32_t *tally, const xo_runouts *runouts, const xo_deal_view *deal);

/* Moves each runout with a flush in the suit to its true order. */
void xo_tally_flushes(int32_t *tally, const xo_runouts *runouts, const xo_deal_view *deal);

#endif
