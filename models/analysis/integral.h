/* Integrals of a function of variable 0, also over endless ranges and up to singular points. */
#ifndef XO_MODELS_ANALYSIS_INTEGRAL_H
#define XO_MODELS_ANALYSIS_INTEGRAL_H

#include "models/analysis/expansion.h"

/* `from` is below `to`, and each is NULL for no end. It diverges and gives brackets as a sum does.
 * Where it is undecided since the function may have no value, it sets `troubled` and such a point.
 */
bool xo_integrate(xo_number *out, bool *troubled, xo_number *trouble, xo_analysis *a, xo_fn *f,
                  const xo_number *from, const xo_number *to);

#endif
