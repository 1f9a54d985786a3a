/* Chances in a game with too many states to build, from a widening cut-off.
 * docs/methods/chains.md derives the bound. */
#ifndef XO_LANG_STATES_CUTOFF_H
#define XO_LANG_STATES_CUTOFF_H

#include "lang/states/games.h"

/* The chance of some event of play. */
typedef struct {
    /* Gives it on the chain that is at hand, with its step in a certificate. */
    bool (*answer)(xo_number *out, const xo_position *start, const void *data, xo_context *ctx);
    const void *data;
    xo_extent extent;
    const xo_number *steps; /* NULL, or a whole number of steps after which nothing matters */
    bool only_rises;        /* a play that is cut off never counts for the event */
    bool alone;             /* as in xo_games_play_alone */
} xo_chance_question;

/* Answers on the whole extent, unless that is large and a small part of it settles the chance. */
bool xo_games_chance(xo_number *out, const xo_state *start, const xo_chance_question *question,
                     xo_evaluator *evaluator);

#endif
