/* Narrowing a sign change. docs/methods/solve.md gives the method. */
#ifndef XO_NUMERIC_ROOT_H
#define XO_NUMERIC_ROOT_H

#include "numeric/number.h"

/* It is called with exact arguments only. */
typedef bool (*xo_function)(xo_number *out, const xo_number *x, void *data, xo_context *ctx);

typedef struct {
    xo_number x; /* exact */
    xo_number value;
    int sign; /* of the value, proven */
} xo_sample;

/* The ends have opposite signs, or both are the same point, at which the value is exactly zero. */
typedef struct {
    xo_sample low;
    xo_sample high;
    xo_doubt doubt; /* of the values whose sign was left open */
} xo_sign_change;

void xo_sign_change_init(xo_sign_change *change);
void xo_sign_change_clear(xo_sign_change *change);

/* Evaluates the function at sample->x. It is imprecise when the sign is left open. */
bool xo_sample_take(xo_sample *sample, xo_function f, void *data, xo_context *ctx);

/* Takes ends with low < high and signs that differ. Narrows them to the effort's relative accuracy,
 * or as far as the function's bounds allow, and gives a number that holds both. */
bool xo_sign_change_narrow(xo_number *out, xo_sign_change *change, xo_function f, void *data,
                           xo_context *ctx);

#endif
