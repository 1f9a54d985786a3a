/* Bounds on a function of one variable over a complex ball, on its Taylor coefficients, and on its
 * integral over a finite interval. */
#ifndef XO_MODELS_ANALYSIS_VALUES_H
#define XO_MODELS_ANALYSIS_VALUES_H

#include "models/analysis/function.h"

/* The bounds are not finite where f may have no value. With `analytic` they are also not finite
 * unless f is analytic on the ball, and it is false if the cause may be a cut or a branch, rather
 * than a pole. */
bool xo_fn_value(acb_t out, xo_fn_pool *pool, xo_fn *f, const acb_t z, bool analytic,
                 slong precision);

/* The same at a real point. */
void xo_fn_real_value(arb_t out, xo_fn_pool *pool, xo_fn *f, const arb_t x, slong precision);

/* A disc about a real point. From its real diameter f goes on analytically, within the bound. */
typedef struct {
    const arb_struct *centre;
    const arb_struct *radius;
    const mag_struct *bound;
} xo_disc;

/* Coefficient j has an error of about 2^-precision bound (4 / radius)^j. */
bool xo_fn_taylor(arb_ptr out, slong count, xo_fn_pool *pool, xo_fn *f, xo_disc disc,
                  slong precision);

/* From the real line f goes on analytically to Re z >= from, |Im z| <= Re z / 4, and is at most
 * bound |z|^degree there. */
typedef struct {
    const arb_struct *from;
    const mag_struct *bound;
    slong degree;
} xo_sector;

/* Adds the integral to `total`, with an error of 2^-accuracy of itself or of `scale`, which may be
 * 0. It is XO_UNDECIDED if that takes too much work. A sector, which may be NULL, helps where balls
 * lose much, as in a quotient of gamma functions. */
bool xo_fn_quadrature(arb_t total, xo_fn_pool *pool, xo_fn *f, const arb_t from, const arb_t to,
                      const mag_t scale, const xo_sector *sector);

#endif
