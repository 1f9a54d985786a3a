/* Tails of sums of powers, by the Euler-Maclaurin formula. docs/methods/zeta-sums.md has the
 * remainder. */
#ifndef XO_MODELS_SERIES_MACLAURIN_H
#define XO_MODELS_SERIES_MACLAURIN_H

#include "exact/context.h"

#include <arb_poly.h>

/* The finite part of the sum of y^exponent series(1/y) over y = x + k, times (-1)^k if
 * `alternating`. The difference of two is always the sum between them. x is above 0. */
bool xo_maclaurin_tail(arb_t out, const arb_poly_t series, const arb_t exponent, bool alternating,
                       const fmpz_t x, slong precision, xo_context *ctx);

#endif
