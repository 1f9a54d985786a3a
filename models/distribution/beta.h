/* The regularised incomplete beta function I_x(a, b), which gives the tails of the binomial and
 * negative binomial distributions. Its callers need the last two functions; the rest are
 * declared so that each method can be tested against the others. */
#ifndef XO_MODELS_DISTRIBUTION_BETA_H
#define XO_MODELS_DISTRIBUTION_BETA_H

#include "models/distribution/tail.h"
#include "numeric/number.h"

/* The arguments as balls: x = u / w and y = 1 - x = v / w, each to full relative precision. For
 * a short fraction u, v and w are whole, which keeps the coefficients of every recurrence short.
 * A zeroed point is initialised. */
typedef struct {
    arb_t a, b;
    arb_t u, v, w;
    arb_t gap; /* a v - b u, which is positive when x is below the mean */
} xo_beta_point;

/* Keeps enough extra bits that the kernel and the gap, which both cancel, have that precision. */
void xo_beta_point_set(xo_beta_point *out, const xo_number *x, const xo_number *a,
                       const xo_number *b, slong precision);
void xo_beta_point_clear(xo_beta_point *point);

/* Exchanges a with b and x with y, and so the two tails. */
void xo_beta_point_mirror(xo_beta_point *point);

/* Lowers x by span / w. */
void xo_beta_point_lower(xo_beta_point *point, const arb_t span, slong precision);

/* The kernel x^a y^b / B(a, b). */
void xo_beta_kernel(arb_t out, const xo_beta_point *point, slong precision);

/* I_x(a, b), from so many steps of its continued fraction or of its power series. */
bool xo_beta_by_fraction(arb_t out, const xo_beta_point *point, slong steps, slong precision,
                         xo_context *ctx);
bool xo_beta_by_series(arb_t out, const xo_beta_point *point, slong steps, slong precision,
                       xo_context *ctx);

/* I_x(a, b) - I_(x-h)(a, b), where h = span / w, by the Taylor series of the density. */
bool xo_beta_by_taylor(arb_t out, const xo_beta_point *point, const arb_t span, slong steps,
                       slong precision, xo_context *ctx);

typedef enum {
    XO_BETA_SUM,       /* of b terms */
    XO_BETA_OTHER_SUM, /* 1 minus the other tail's sum of a terms */
    XO_BETA_FRACTION,
    XO_BETA_SERIES, /* 1 minus the series of the other tail */
    XO_BETA_TAYLOR, /* the continued fraction at x - h, and a Taylor step from there to x */
} xo_beta_method;

typedef struct {
    xo_beta_method method;
    slong steps; /* of a sum, the continued fraction or the series */
    slong precision;
    slong taylor_terms;
    double taylor_step; /* h / (x y) */
} xo_beta_choice;

/* The cheapest method for a point at or below the mean, with a and b at most 10^250. */
xo_beta_choice xo_beta_choose(const xo_beta_point *point, slong accuracy);

/* I_x(a, b) as the lower tail, or 1 minus it as the upper, for positive a and b and an x from 0
 * to 1. Both the result and its distance from 1 have the effort's relative accuracy. When x < 1
 * the bounds of b may reach below 0, where the function counts as 0. Outputs may alias inputs. */
bool xo_beta_tail(xo_number *out, xo_tail tail, const xo_number *x, const xo_number *a,
                  const xo_number *b, xo_context *ctx);

/* x^(a-1) (1-x)^(b-1) / B(a, b) as a ball, for an x that is neither 0 nor 1. */
bool xo_beta_density(xo_number *out, const xo_number *x, const xo_number *a, const xo_number *b,
                     xo_context *ctx);

#endif
