/* Showing that a formula has a value wherever the facts hold: no divisor is 0, and every recursion
 * and every endless sum comes to an end. These give up when they cannot. */
#ifndef XO_PROOFS_INDUCTION_DEFINED_H
#define XO_PROOFS_INDUCTION_DEFINED_H

#include "proofs/induction/normal.h"

/* With `wants_signs`, each recursion is also shown positive if it can be, so that it may divide. */
void xo_need_defined(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope,
                     bool wants_signs);

/* Only the terms of a sum, a product or a limit. */
void xo_need_defined_terms(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope);

#endif
