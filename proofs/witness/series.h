/* Sums, products and limits of sequences as steps (docs/reference/certificates/series.md). */
#ifndef XO_PROOFS_WITNESS_SERIES_H
#define XO_PROOFS_WITNESS_SERIES_H

#include "models/series/remainder.h"
#include "models/series/series.h"

/* Records the steps that gave `out`. A witness that was not filled leaves none. */
void xo_record_series(xo_number *out, const xo_series_witness *witness,
                      const xo_remainder *remainder, const xo_context *ctx);

#endif
