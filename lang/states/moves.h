/* Running the body of one state, to learn where play can go from it. */
#ifndef XO_LANG_STATES_MOVES_H
#define XO_LANG_STATES_MOVES_H

#include "lang/machine/evaluator.h"

typedef struct {
    uint32_t reward;
    xo_number amount;
} xo_earning;

typedef XO_ARRAY(xo_earning) xo_earning_list;

/* Each `..._end` is where the item's own run ends; it starts where that of the one before ends. */
typedef struct {
    xo_number chance;            /* above zero */
    const xo_definition *target; /* NULL for stop */
    size_t first_code;           /* of the target's arguments */
    size_t first_large;
    size_t earnings_end;
} xo_move;

typedef struct {
    const xo_node *node; /* NULL for the arrows of a state that has no choices */
    xo_value arguments;  /* a list, or empty */
    size_t arrows_end;
    size_t earnings_end;
} xo_offer;

/* A zeroed one is empty, and one may be filled again and again. Play ends where it has no option.
 */
typedef struct {
    XO_ARRAY(xo_offer) options; /* each has arrows, whose chances add up to 1 */
    XO_ARRAY(xo_move) arrows;
    XO_ARRAY(uint32_t) codes; /* small ones, or XO_LARGE_CODE for the next of `large` */
    XO_ARRAY(xo_value) large;
    xo_earning_list of_state;
    xo_earning_list of_options;
    xo_earning_list of_arrows;
} xo_moves;

void xo_moves_clear(xo_moves *moves);

/* The frame holds the state's arguments. */
bool xo_moves_find(xo_moves *moves, const xo_definition *state, xo_frame *frame);

#endif
