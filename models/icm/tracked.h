/* ICM for stacks or prizes that a tracker follows: the sum over finishing orders, gathered by the
 * set of players who hold the top places. */
#ifndef XO_MODELS_ICM_TRACKED_H
#define XO_MODELS_ICM_TRACKED_H

#include "models/icm/field.h"

/* Infinite where the method does not apply. */
double xo_icm_tracked_operations(const xo_field *field);
bool xo_icm_tracked(xo_number *equities, const xo_field *field, xo_context *ctx);

#endif
