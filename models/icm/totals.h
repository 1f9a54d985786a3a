/* Equities as fractions, from sums over chip totals. */
#ifndef XO_MODELS_ICM_TOTALS_H
#define XO_MODELS_ICM_TOTALS_H

#include "models/icm/field.h"

xo_icm_cost xo_icm_totals_cost(const xo_field *field);
bool xo_icm_totals(xo_number *equities, const xo_field *field, xo_context *ctx);

#endif
