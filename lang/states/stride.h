/* One step from a whole line of states at once. */
#ifndef XO_LANG_STATES_STRIDE_H
#define XO_LANG_STATES_STRIDE_H

#include "lang/states/slide.h"

/* `line` holds the arguments of the state. Says whether, for every u, play goes on from there by
 * one arrow that leads to `target` at u = 0, and gives that arrow's arguments to `next`. Like
 * those of slide.h, a false only means that this could not be shown. */
bool xo_stride(xo_slide *next, const xo_state *target, xo_slide *line, const xo_definition *state);

#endif
