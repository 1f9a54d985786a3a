/* Equities as balls, from a walk over podiums. */
#ifndef XO_MODELS_ICM_WALK_H
#define XO_MODELS_ICM_WALK_H

#include "models/icm/field.h"

xo_icm_cost xo_icm_walk_cost(const xo_field *field, const xo_context *ctx);
bool xo_icm_walk(xo_number *equities, const xo_field *field, xo_context *ctx);

#endif
