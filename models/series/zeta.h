/* Sums of terms that grow or fall like powers of n. docs/methods/zeta-sums.md derives the bounds.
 */
#ifndef XO_MODELS_SERIES_ZETA_H
#define XO_MODELS_SERIES_ZETA_H

#include "models/series/series.h"

/* As xo_series_sum, when every term has a base of exactly 1 or -1 and no gamma factor. */
bool xo_zeta_sum(xo_number *out, const xo_sequence *sequence, const fmpz *count, xo_context *ctx);

#endif
