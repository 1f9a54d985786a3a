/* One all-in hand: what is posted and bet, and where the chips and knockouts go. */
#ifndef XO_MODELS_BOUNTY_HAND_H
#define XO_MODELS_BOUNTY_HAND_H

#include "numeric/number.h"

/* Players, each as a position among the stacks. */
typedef XO_ARRAY(size_t) xo_players;

typedef struct {
    size_t player;
    const xo_number *amount;
    const xo_number *ante; /* paid for the whole table, after the blind; may be NULL */
} xo_blind;

/* Callers match the largest shove, and everyone else folds. The last caller is the one whose
 * choice is priced. */
typedef struct {
    const xo_number *stacks; /* of the whole field, before anything is posted */
    size_t players;
    char *const *names;    /* for messages; NULL to go by position */
    xo_players table;      /* empty when it is the whole field */
    const xo_number *ante; /* from each player at the table, before the blinds; may be NULL */
    XO_ARRAY(xo_blind) blinds;
    xo_players shovers;
    xo_players callers;
} xo_hand;

typedef struct {
    size_t player;
    size_t rank; /* lower for a better hand; equal hands have the same */
} xo_placing;

typedef XO_ARRAY(xo_placing) xo_ranking;

typedef struct {
    size_t loser;
    size_t winner;
    size_t winners; /* who split this bounty; each has a record */
} xo_knockout;

/* The stacks and knockouts after a hand. A zeroed one is safe to clear. */
typedef struct {
    xo_number *stacks;
    size_t players;
    XO_ARRAY(xo_knockout) knockouts;
} xo_aftermath;

void xo_hand_clear(xo_hand *hand);
void xo_aftermath_clear(xo_aftermath *after);

bool xo_players_hold(const xo_players *seats, size_t player);

/* Appends players whose hands are equal. */
void xo_ranking_add(xo_ranking *order, const xo_players *tied, size_t rank);

static inline size_t xo_hand_caller(const xo_hand *hand) {
    return hand->callers.items[hand->callers.count - 1];
}

/* The shovers, and then the callers. */
static inline size_t xo_hand_contender(const xo_hand *hand, size_t i) {
    return i < hand->shovers.count ? hand->shovers.items[i]
                                   : hand->callers.items[i - hand->shovers.count];
}

/* These refuse what users may get wrong. Every position in the hand or the order must be below
 * hand->players. */
bool xo_hand_check(const xo_hand *hand, xo_context *ctx);
bool xo_ranking_check(const xo_ranking *order, const xo_hand *hand, xo_context *ctx);

/* Plays a checked hand to a checked order. When the last caller folds, the rest show down in the
 * same order. */
bool xo_hand_play(xo_aftermath *after, const xo_hand *hand, const xo_ranking *order,
                  bool caller_folds, xo_context *ctx);

#endif
