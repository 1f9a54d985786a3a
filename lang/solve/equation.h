/* An equation in one unknown, as a function whose zero is wanted. */
#ifndef XO_LANG_SOLVE_EQUATION_H
#define XO_LANG_SOLVE_EQUATION_H

#include "lang/machine/evaluator.h"

typedef struct {
    const xo_node *body;   /* LEFT == RIGHT, or an expression that is to be zero */
    const xo_node *clause; /* names the unknown */
    xo_frame *frame;
} xo_equation;

bool xo_equation_init(xo_equation *equation, const xo_node *loop, xo_frame *frame);

/* The left side minus the right at x: an xo_function whose data is the equation. */
bool xo_equation_value(xo_number *out, const xo_number *x, void *equation, xo_context *ctx);

#endif
