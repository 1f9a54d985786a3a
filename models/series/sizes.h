/* Bounds on the sum of the sizes of all of a sequence's terms, which may be envelopes. */
#ifndef XO_MODELS_SERIES_SIZES_H
#define XO_MODELS_SERIES_SIZES_H

#include "models/series/series.h"

/* Over all n. It is infinite unless the terms fall geometrically or faster. */
bool xo_sizes_bound(mag_t out, const xo_sequence *sequence, xo_context *ctx);

/* An n, above 0, from which the sizes of each term add up to at most 2^-bits. */
bool xo_sizes_fade(fmpz_t from, const xo_sequence *sequence, slong bits, xo_context *ctx);

#endif
