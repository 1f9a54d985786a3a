/* The sum, product or limit of a closed form that may hold envelopes. */
#ifndef XO_LANG_SERIES_OUTCOME_H
#define XO_LANG_SERIES_OUTCOME_H

#include "models/series/series.h"

/* As the functions of models/series/series.h, with their steps recorded. */
bool xo_form_sum(xo_number *out, const xo_sequence *form, const fmpz *count, xo_context *ctx);
bool xo_form_product(xo_number *out, const xo_sequence *form, const fmpz *count, xo_context *ctx);
bool xo_form_limit(xo_number *out, const xo_sequence *form, xo_context *ctx);

#endif
