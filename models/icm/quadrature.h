/* Equities as balls, from an integral in floating point. */
#ifndef XO_MODELS_ICM_QUADRATURE_H
#define XO_MODELS_ICM_QUADRATURE_H

#include "models/icm/field.h"

/* Applies only up to the accuracy that pairs of doubles reach: 84 bits at 10,000 players. */
xo_icm_cost xo_icm_quadrature_cost(const xo_field *field, const xo_context *ctx);
bool xo_icm_quadrature(xo_number *equities, const xo_field *field, xo_context *ctx);

#endif
