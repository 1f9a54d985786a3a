/* A hypergeometric tail from every h-th term, by the Euler-Maclaurin formula. */
#ifndef XO_MODELS_DISTRIBUTION_FOURFOLD_STRIDES_H
#define XO_MODELS_DISTRIBUTION_FOURFOLD_STRIDES_H

#include "models/distribution/fourfold.h"

enum { XO_LOG_GAMMA_WORK = 50 }; /* in multiplications, at a low precision */

typedef struct {
    fmpz_t stride;
    slong strides;
    slong corrections; /* at least 1 */
    slong log_length;  /* coefficients of log f to compute, at least 2; the rest are bounded */
} xo_stride_plan;

/* The tail over its first term. A poor plan only makes the bounds wide or infinite. */
bool xo_fourfold_by_strides(arb_t out, const xo_fourfold *table, const xo_stride_plan *plan,
                            slong precision, xo_context *ctx);

#endif
