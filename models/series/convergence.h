/* Whether the sum over all n converges, for terms in the normal form of similar.h. */
#ifndef XO_MODELS_SERIES_CONVERGENCE_H
#define XO_MODELS_SERIES_CONVERGENCE_H

#include "models/series/series.h"

/* Succeeds when each term converges, leaving aside the powerlike ones, which may cancel among
 * themselves. */
bool xo_require_convergence(const xo_sequence *sequence, xo_context *ctx);

#endif
