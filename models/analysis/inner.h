/* A sum or product inside a term, as a function of the outer variables. */
#ifndef XO_MODELS_ANALYSIS_INNER_H
#define XO_MODELS_ANALYSIS_INNER_H

#include "models/analysis/expansion.h"

/* Over the values 0 to count - 1 of that whole variable, or all of them if `count` is NULL. What
 * has no closed form is only bounded, or with `for_limit` given up to what tends to 0. */
xo_fn *xo_inner_total(xo_analysis *a, xo_fn *body, int variable, xo_fn *count, bool product,
                      bool for_limit);

#endif
