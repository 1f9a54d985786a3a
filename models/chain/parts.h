/* The total of a game as a sum of independent parts (docs/methods/totals.md).
 *
 * All play passes through a cut state, and never comes back to a state before it. By the strong
 * Markov property, what is earned before it and after it are independent. */
#ifndef XO_MODELS_CHAIN_PARTS_H
#define XO_MODELS_CHAIN_PARTS_H

#include "models/chain/lattice.h"

/* Play starts at state 0 and is sure to end. It earns reward 0, and the states have no names. */
typedef struct {
    xo_chain chain;
    slong count; /* of the parts that are like it */
} xo_part;

typedef XO_ARRAY(xo_part) xo_parts;

/* The parts from one cut state to the next, or without `cut` the whole as one part. They borrow
 * nothing. The total is sure to be finite, and `settled` is that of its lattice. */
xo_parts xo_total_parts(xo_total total, const bool *settled, bool cut);

void xo_parts_clear(xo_parts *parts);

#endif
