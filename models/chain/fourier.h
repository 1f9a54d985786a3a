/* Narrows bounds on a walk's cdf and quantiles with Fourier series: which series to sum, within the
 * effort. The width does not grow with the number of steps played, as that of a grid does. */
#ifndef XO_MODELS_CHAIN_FOURIER_H
#define XO_MODELS_CHAIN_FOURIER_H

#include "models/chain/transform.h"

/* Whether more effort would sum no more frequencies. */
bool xo_fourier_is_finest(const xo_transform *transform, const xo_context *ctx);

/* These leave the bounds as they are when the transform has no steps, or no series would help. */
bool xo_fourier_narrow_cdf(arf_t low, arf_t high, const xo_transform *transform, const fmpz_t total,
                           xo_context *ctx);
bool xo_fourier_narrow_quantile(fmpz_t low, fmpz_t high, const xo_transform *transform,
                                const xo_number *q, xo_context *ctx);

/* Looks for first bounds on a quantile, from a guess at it. */
bool xo_fourier_scout(bool *found, fmpz_t low, fmpz_t high, const xo_transform *transform,
                      const xo_number *q, const fmpz_t guess, xo_context *ctx);

#endif
