/* A tracker that carries a derivative beside each value. Both are numbers of whatever surrounds it,
 * so they may be fractions, balls, formulas, or have slopes and derivatives of their own. */
#ifndef XO_NUMERIC_DUAL_H
#define XO_NUMERIC_DUAL_H

#include "numeric/root.h"

/* f'(x). If x is an unknown, each reading of it counts as the variable too. */
bool xo_differentiate(xo_number *out, xo_function f, void *data, const xo_number *x,
                      xo_context *ctx);

/* A narrow ball that has x inside it, and not on its edge. */
void xo_neighbourhood(arb_t out, const xo_number *x, const xo_context *ctx);

#endif
