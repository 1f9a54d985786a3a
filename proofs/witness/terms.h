/* Searches for the witnesses of a term of a sequence (docs/reference/certificates/series.md). Each
 * appends its witness if it finds one, and may leave a failure in the context if it does not. */
#ifndef XO_PROOFS_WITNESS_TERMS_H
#define XO_PROOFS_WITNESS_TERMS_H

#include "models/series/series.h"
#include "numeric/trace.h"

bool xo_witness_antidifference(xo_text *line, const xo_series_term *term, xo_context *ctx);
bool xo_witness_ratio(xo_text *line, const xo_series_term *term, xo_context *ctx);

/* For the product of an exact rational term. */
bool xo_witness_telescoping(xo_text *line, const xo_series_term *term);

#endif
