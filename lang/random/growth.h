/* How large an expression of random variables can be, read from its tree. This bounds what the
 * cases that a table lacks can add to a mean (docs/methods/random.md). */
#ifndef XO_LANG_RANDOM_GROWTH_H
#define XO_LANG_RANDOM_GROWTH_H

#include "lang/machine/machine.h"

/* Sets the size and the length of `out` for the body of the loop, over all values of its variables
 * and whatever its tests say. What cannot be derived is infinite. Fails only when stopped. */
bool xo_bound_body(xo_variate *out, const xo_node *loop, xo_frame *frame);

#endif
