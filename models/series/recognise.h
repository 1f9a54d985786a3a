/* Recognising the closed form of a symbolic expression. */
#ifndef XO_MODELS_SERIES_RECOGNISE_H
#define XO_MODELS_SERIES_RECOGNISE_H

#include "models/series/form.h"
#include "symbolic/expr.h"

/* The body of an aggregate while its index follows the line; what the aggregate runs over is not
 * read. A truth counts as 0 or 1, so the caller has the machine check the kinds of values at m = 0.
 */
const xo_sequence *xo_form_of_terms(xo_stretch *stretch, const xo_expr *aggregate, xo_line index,
                                    xo_oracle *oracle);

#endif
