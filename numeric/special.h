/* The trigonometric, hyperbolic and special functions of one number. Outputs may alias inputs. */
#ifndef XO_NUMERIC_SPECIAL_H
#define XO_NUMERIC_SPECIAL_H

#include "numeric/tracker.h"

#include <acb.h>
#include <arb_poly.h>

/* One function, from XO_OP_SIN to XO_OP_ERFC, in each arithmetic. */
typedef struct {
    xo_arithmetic_rule rule;
    void (*real)(arb_t, const arb_t, slong);
    void (*complex)(acb_t, const acb_t, slong); /* not finite on a ball that meets a cut or pole */
    void (*series)(arb_poly_t, const arb_poly_t, slong length, slong);
} xo_special;

const xo_special *xo_special_of(xo_operator kind);

/* It is exact at the simple points where the value is a fraction, such as sin 0 and gamma(5). */
bool xo_number_special(xo_number *out, xo_operator kind, const xo_number *x, xo_context *ctx);

/* 1 + 1/2 + ... + 1/n, and digamma(n + 1) - digamma(1) for any n above -1. */
bool xo_number_harmonic(xo_number *out, const xo_number *n, xo_context *ctx);

#endif
