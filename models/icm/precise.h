/* The ICM integral to any number of digits, for just the classes that are wanted. */
#ifndef XO_MODELS_ICM_PRECISE_H
#define XO_MODELS_ICM_PRECISE_H

#include "models/icm/plan.h"

bool xo_icm_precise(xo_number *equities, const xo_icm_integrand *question, xo_context *ctx);

/* The same into results[class][0], or into a row of chances for each class. */
bool xo_icm_precise_rows(xo_number *const *results, const xo_icm_integrand *question,
                         xo_context *ctx);

#endif
