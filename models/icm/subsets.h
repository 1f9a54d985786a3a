/* ICM by sums over the sets of players who can hold the top places: in fractions, or as balls.
 * Both suit small fields, few prizes or few different stacks. */
#ifndef XO_MODELS_ICM_SUBSETS_H
#define XO_MODELS_ICM_SUBSETS_H

#include "models/icm/field.h"

/* The value for field->podiums. */
double xo_field_podiums(const xo_field *field);

xo_icm_cost xo_icm_subset_sum_cost(const xo_field *field);
bool xo_icm_subset_sum(xo_number *equities, const xo_field *field, xo_context *ctx);

xo_icm_cost xo_icm_walk_cost(const xo_field *field, const xo_context *ctx);
bool xo_icm_walk(xo_number *equities, const xo_field *field, xo_context *ctx);

#endif
