/* The root of an equation on an interval. docs/methods/solve.md says what is proved. */
#ifndef XO_LANG_SOLVE_SOLVE_H
#define XO_LANG_SOLVE_SOLVE_H

#include "lang/machine/evaluator.h"

/* The loop has one clause. */
bool xo_solve(xo_number *out, const xo_node *loop, xo_frame *frame);

#endif
