/* Sets of cards, the 169 classes of hold'em hands, and weighted ranges. */
#ifndef XO_MODELS_CARDS_CARDS_H
#define XO_MODELS_CARDS_CARDS_H

#include "exact/context.h"

enum {
    XO_RANKS = 13,
    XO_SUITS = 4,
    XO_BOARD_CARDS = 5,
    XO_HOLDEM_CARDS = 2,
    XO_OMAHA_CARDS = 4,
    XO_CLASSES = XO_RANKS * XO_RANKS,
    XO_COMBOS = 1326,
    XO_MOST_CLASS_COMBOS = 12,
};

#define XO_RANK_LETTERS "23456789TJQKA"
#define XO_SUIT_LETTERS "cdhs"

/* A card is bit 4 rank + suit, where a deuce has rank 0. */
typedef uint64_t xo_cards;

/* Four bits for each rank count its cards, so that a sum is a union. */
typedef uint64_t xo_ranks;

#define XO_EACH_RANK UINT64_C(0x1111111111111)

static inline xo_cards xo_card(int rank, int suit) {
    return UINT64_C(1) << (XO_SUITS * rank + suit);
}

static inline int xo_card_count(xo_cards cards) {
    return __builtin_popcountll(cards);
}

static inline xo_ranks xo_ranks_of(xo_cards cards) {
    return (cards & XO_EACH_RANK) + (cards >> 1 & XO_EACH_RANK) + (cards >> 2 & XO_EACH_RANK) +
           (cards >> 3 & XO_EACH_RANK);
}

static inline int xo_rank_count(xo_ranks ranks, int rank) {
    return (int)(ranks >> XO_SUITS * rank) & ((1 << XO_SUITS) - 1);
}

/* A bit for each rank that the cards have in that suit. */
unsigned xo_suit_of(xo_cards cards, int suit);

/* Appends them as in AsKh, the highest first. */
void xo_cards_write(xo_text *text, xo_cards cards);

/* Refuses any card that is used twice, by its name. */
bool xo_require_unused(xo_cards twice, xo_context *ctx);

/* A class is its place in the usual grid, row by row from the aces, with suited hands above the
 * diagonal. */
static inline int xo_class(int high, int low, bool suited) {
    return XO_CLASSES - 1 - (suited ? high * XO_RANKS + low : low * XO_RANKS + high);
}

int xo_class_of(xo_cards hand);

typedef struct {
    char text[sizeof "AKs"];
} xo_class_text;

xo_class_text xo_class_name(int kind);

/* Gives their number: 4, 6 or 12. */
int xo_class_combos(xo_cards out[XO_MOST_CLASS_COMBOS], int kind);

static inline int xo_class_size(int kind) {
    return kind / XO_RANKS == kind % XO_RANKS ? 6 : kind / XO_RANKS < kind % XO_RANKS ? 4 : 12;
}

typedef struct {
    xo_cards cards;
    uint64_t weight; /* above 0 */
} xo_holding;

/* Different hands of one size. Release with xo_free(range.hands.items). */
typedef struct {
    XO_ARRAY(xo_holding) hands;
    uint64_t unit; /* the weight of a hand that is always played */
} xo_hand_range;

/* `weights` has one for each class, or is NULL for all hands. */
xo_hand_range xo_range_of_classes(const uint64_t *weights, uint64_t unit);

#endif
