/* The far part of a sum or an integral. */
#ifndef XO_MODELS_ANALYSIS_TAIL_H
#define XO_MODELS_ANALYSIS_TAIL_H

#include "models/analysis/waves.h"

/* Adds the integral of f from `from` to infinity, to the effort's accuracy beside the total or the
 * scale. After a failure the total still holds the sum, but its bounds may be wide or infinite. */
bool xo_integrate_to_infinity(arb_t total, xo_analysis *a, xo_fn *f, const arb_t from,
                              const mag_t scale);

/* The sum or the integral of the waves from `start` up to but not `end`, which is NULL for no end.
 * It raises `start` as far as it must, up to `most`. With no end, each amplitude tends to 0, and
 * an integral leaves out the steady one. */
bool xo_waves_tail(arb_t out, fmpz_t start, xo_analysis *a, const xo_waves *waves, bool sums,
                   const fmpz_t most, const fmpz *end);

#endif
