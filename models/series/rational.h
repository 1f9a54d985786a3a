/* Sums and products of rational functions of n with exact coefficients. */
#ifndef XO_MODELS_SERIES_RATIONAL_H
#define XO_MODELS_SERIES_RATIONAL_H

#include "symbolic/sequence.h"

/* Whether there are so few distinct roots that finding them all is quick. */
bool xo_roots_are_few(const fmpz_poly_t p);

/* The bits to work with when as many as `lost` and those of `count`, which may be NULL, may cancel.
 * Few of a great many ever do, so it allows for more only as the effort rises. */
slong xo_series_precision(slong lost, const fmpz *count, const xo_context *ctx);

/* These run over `count` values from 0, or all if it is NULL, and then they converge. There is no
 * pole in range, nor a zero for a product, and the roots are few. */
bool xo_rational_sum(xo_number *out, const fmpz_poly_q_t f, const fmpz *count, xo_context *ctx);
bool xo_rational_product(xo_number *out, const fmpz_poly_q_t f, const fmpz *count, xo_context *ctx);

#endif
