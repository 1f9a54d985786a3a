/* Going through the cases of draws: `for x in X`, and any operation on random values that has no
 * quicker way. */
#ifndef XO_LANG_RANDOM_CASES_H
#define XO_LANG_RANDOM_CASES_H

#include "lang/machine/machine.h"

/* The value of a loop whose first clause gave the random value `first`. */
bool xo_draw_loop(xo_value *out, const xo_node *loop, const xo_value *first, xo_frame *frame);

/* A child of a node that has been evaluated. */
typedef struct {
    const xo_value *value; /* NULL to leave the child as it is written */
    bool drawn;            /* the node is to get a plain value in each case */
} xo_operand;

/* The node's value, with an operand for each child. Those that are drawn must be independent of
 * each other, and of what the node gives in each case. */
bool xo_by_cases(xo_value *out, const xo_node *node, const xo_operand *operands, xo_frame *frame);

#endif
