/* Products of sequences in closed form. */
#ifndef XO_MODELS_SERIES_PRODUCT_H
#define XO_MODELS_SERIES_PRODUCT_H

#include "symbolic/sequence.h"

/* The product, as xo_series_evaluate, for a sequence with no envelope. */
bool xo_series_product(xo_number *out, const xo_sequence *sequence, const fmpz *count,
                       xo_context *ctx);

#endif
