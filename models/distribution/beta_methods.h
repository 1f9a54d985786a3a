/* Ways to enclose I_x(a, b), derived in docs/methods/tails.md. Each gives true bounds for any
 * number of steps and any precision; too few of either only makes them wide or infinite. */
#ifndef XO_MODELS_DISTRIBUTION_BETA_METHODS_H
#define XO_MODELS_DISTRIBUTION_BETA_METHODS_H

#include "models/distribution/beta_point.h"

/* For a small whole b, which is its number of steps. */
void xo_beta_by_sum(arb_t out, const xo_beta_point *point, slong precision);

bool xo_beta_by_fraction(arb_t out, const xo_beta_point *point, slong steps, slong precision,
                         xo_context *ctx);
bool xo_beta_by_series(arb_t out, const xo_beta_point *point, slong steps, slong precision,
                       xo_context *ctx);

/* I_x(a, b) - I_(x-h)(a, b), where h = span / w, by the Taylor series of the density. */
bool xo_beta_bridge(arb_t out, const xo_beta_point *point, const arb_t span, slong steps,
                    slong precision, xo_context *ctx);

#endif
