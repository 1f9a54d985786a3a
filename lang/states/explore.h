/* Building a space, breadth first from its start. */
#ifndef XO_LANG_STATES_EXPLORE_H
#define XO_LANG_STATES_EXPLORE_H

#include "lang/states/space.h"

/* Builds at least that extent of what the start reaches; it is state 0. NULL on failure. */
xo_space *xo_space_build(const xo_state *start, xo_extent extent, xo_evaluator *evaluator);

#endif
