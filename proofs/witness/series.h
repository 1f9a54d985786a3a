/* Sums, products and limits of sequences as steps (docs/reference/certificates/series.md). */
#ifndef XO_PROOFS_WITNESS_SERIES_H
#define XO_PROOFS_WITNESS_SERIES_H

#include "models/series/series.h"
#include "numeric/trace.h"

/* As the functions of models/series/series.h, and each leaves one step when tracing. */
bool xo_recorded_series_sum(xo_number *out, const xo_sequence *sequence, const fmpz *count,
                            xo_context *ctx);
bool xo_recorded_series_product(xo_number *out, const xo_sequence *sequence, const fmpz *count,
                                xo_context *ctx);
bool xo_recorded_series_limit(xo_number *out, const xo_sequence *sequence, xo_context *ctx);

/* Appends the terms of a `rest_of_` step; those that are `summed` get their ratio bounds. */
void xo_witness_envelopes(xo_recording *step, const xo_sequence *envelopes, bool summed,
                          xo_context *ctx);

#endif
