/* The regularised incomplete gamma function P(a, x), which gives the tails of the
 * Poisson, gamma and chi-squared distributions. Its callers need the last two functions; the rest
 * are declared so that each method can be tested alone. */
#ifndef XO_MODELS_DISTRIBUTION_GAMMA_H
#define XO_MODELS_DISTRIBUTION_GAMMA_H

#include "models/distribution/tail.h"

/* The arguments as balls: x = u / w, where u and w are whole for a short fraction. A zeroed
 * point is initialised. */
typedef struct {
    arb_t a, u, w;
    arb_t gap; /* a w - u, which is positive when x is below the mean */
} xo_gamma_point;

/* Keeps enough extra bits that the kernel and the gap, which both cancel, have that precision. */
void xo_gamma_point_set(xo_gamma_point *out, const xo_number *x, const xo_number *a,
                        slong precision);
void xo_gamma_point_clear(xo_gamma_point *point);

/* Lowers x by span / w, which may be negative. */
void xo_gamma_point_lower(xo_gamma_point *point, const arb_t span, slong precision);

/* A tail from so many steps of its continued fraction. The bounds are infinite unless x < a for
 * the lower tail, and x > a - 1 for the upper. */
bool xo_gamma_by_fraction(arb_t out, xo_tail tail, const xo_gamma_point *point, slong steps,
                          slong precision, xo_context *ctx);

/* P(a, x) - P(a, x - span / w), by the Taylor series of the density. */
bool xo_gamma_by_taylor(arb_t out, const xo_gamma_point *point, const arb_t span, slong steps,
                        slong precision, xo_context *ctx);

typedef struct {
    xo_tail tail; /* the one away from the mean, which is below 2/3 */
    slong steps;  /* of the continued fraction */
    slong precision;
    slong taylor_terms; /* 0 when the fraction is taken at x itself */
    double taylor_step; /* h / x, where the fraction is taken at x - h */
} xo_gamma_choice;

/* The cheapest method for a positive x, with a and x at most 10^250. */
xo_gamma_choice xo_gamma_choose(const xo_gamma_point *point, slong accuracy);

/* P(a, x) as the lower tail, or 1 minus it as the upper, for an x >= 0 and an a above 0. Both the
 * result and its distance from 1 have the effort's relative accuracy. Outputs may alias inputs. */
bool xo_gamma_tail(xo_number *out, xo_tail tail, const xo_number *x, const xo_number *a,
                   xo_context *ctx);

/* x^(a-1) e^-x / Gamma(a) as a ball, for an x that is not 0. */
bool xo_gamma_density(xo_number *out, const xo_number *x, const xo_number *a, xo_context *ctx);

#endif
