/* Proves, long before they are built, that the states of a game pass their limit.
 * docs/states.md gives the argument. */
#ifndef XO_LANG_STATES_RUNAWAY_H
#define XO_LANG_STATES_RUNAWAY_H

#include "lang/states/space.h"

/* A path leads from one to the other, and can be taken again more times than the limit, with the
 * same change of arguments each time. */
typedef struct {
    uint32_t from;
    uint32_t to;
} xo_runaway;

/* The space is built, breadth first, as far as `depth` steps. False when no proof is found. */
bool xo_runaway_find(xo_runaway *out, const xo_space *space, xo_extent extent, uint32_t depth,
                     xo_evaluator *evaluator);

#endif
