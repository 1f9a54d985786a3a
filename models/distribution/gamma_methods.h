/* Two ways to enclose the incomplete gamma function, derived in docs/methods/tails.md. Each gives
 * true bounds for any number of steps and any precision; too few only make them wide or infinite.
 */
#ifndef XO_MODELS_DISTRIBUTION_GAMMA_METHODS_H
#define XO_MODELS_DISTRIBUTION_GAMMA_METHODS_H

#include "models/distribution/tail.h"

/* x = u / w, where u and w are whole for a short fraction. a is whole. A zeroed point is valid. */
typedef struct {
    arb_t a, u, w;
    arb_t gap; /* a w - u, which is positive when x is below the mean */
} xo_gamma_point;

/* Fine enough for a kernel and a gap of that precision, although both cancel. */
void xo_gamma_point_set(xo_gamma_point *out, const xo_number *x, const fmpz_t a, slong precision);
void xo_gamma_point_clear(xo_gamma_point *point);

/* Lowers x by span / w, which may be negative. */
void xo_gamma_point_lower(xo_gamma_point *point, const arb_t span, slong precision);

/* The kernel x^a e^-x / (a - 1)!. */
void xo_gamma_kernel(arb_t out, const xo_gamma_point *point, slong precision);

/* It is infinite unless x < a for the lower tail, and x > a - 1 for the upper. */
bool xo_gamma_by_fraction(arb_t out, xo_tail tail, const xo_gamma_point *point, slong steps,
                          slong precision, xo_context *ctx);

/* P(a, x) - P(a, x - span / w), by the Taylor series of the density. */
bool xo_gamma_bridge(arb_t out, const xo_gamma_point *point, const arb_t span, slong steps,
                     slong precision, xo_context *ctx);

#endif
