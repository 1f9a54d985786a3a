/* Intervals by their two ends. A ball cannot hold a range such as 0..0.3 without reaching past 0,
 * which would leave every sign at the edge of a range open. Outputs may alias inputs. */
#ifndef XO_NUMERIC_INTERVAL_H
#define XO_NUMERIC_INTERVAL_H

#include "numeric/number.h"

/* Both ends are finite. A zeroed one is 0..0. */
typedef struct {
    arf_t low;
    arf_t high;
} xo_interval;

void xo_interval_clear(xo_interval *x);
void xo_interval_set(xo_interval *out, const xo_interval *x);
void xo_interval_set_si(xo_interval *out, slong low, slong high);
void xo_interval_set_number(xo_interval *out, const xo_number *x, slong precision);

/* A ball that holds the interval, and keeps an end that is 0 or 1. */
void xo_interval_ball(arb_t out, const xo_interval *x);

xo_signs xo_interval_signs(const xo_interval *x);

static inline bool xo_interval_is_zero(const xo_interval *x) {
    return arf_is_zero(x->low) && arf_is_zero(x->high);
}

/* The greatest |value|. */
void xo_interval_size(mag_t out, const xo_interval *x);

void xo_interval_neg(xo_interval *out, const xo_interval *x);
void xo_interval_abs(xo_interval *out, const xo_interval *x);
void xo_interval_add(xo_interval *out, const xo_interval *a, const xo_interval *b, slong precision);
void xo_interval_mul(xo_interval *out, const xo_interval *a, const xo_interval *b, slong precision);
void xo_interval_addmul(xo_interval *out, const xo_interval *a, const xo_interval *b,
                        slong precision);

/* x does not hold 0. */
void xo_interval_invert(xo_interval *out, const xo_interval *x, slong precision);

/* x does not hold 0 if the exponent is negative. */
void xo_interval_pow(xo_interval *out, const xo_interval *x, slong exponent, slong precision);

/* The least interval that holds both, and the values that both hold, of which there are some. */
void xo_interval_join(xo_interval *out, const xo_interval *a, const xo_interval *b);
void xo_interval_meet(xo_interval *out, const xo_interval *a, const xo_interval *b);

/* Of a function that never falls. False if it has no finite bounds at an end. */
bool xo_interval_rising(xo_interval *out, void (*f)(arb_t, const arb_t, slong),
                        const xo_interval *x, slong precision);

#endif
