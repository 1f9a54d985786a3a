/* The Clopper-Pearson interval for a chance, from k successes in n tries. */
#ifndef XO_MODELS_DISTRIBUTION_CLOPPER_PEARSON_H
#define XO_MODELS_DISTRIBUTION_CLOPPER_PEARSON_H

#include "numeric/number.h"

/* One end: the chance at which k or more, or for the upper end k or fewer, has the probability
 * alpha / 2. It checks its arguments. */
bool xo_clopper_pearson(xo_number *out, bool upper, const xo_number *k, const xo_number *n,
                        const xo_number *alpha, xo_context *ctx);

#endif
