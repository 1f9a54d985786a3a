/* Long sums and products, combined in a balanced tree: fractions then meet others of their own
 * size, which keeps the work near linear. */
#ifndef XO_NUMERIC_ACCUMULATOR_H
#define XO_NUMERIC_ACCUMULATOR_H

#include "numeric/number.h"

/* Set `product` and leave the rest zeroed. */
typedef struct {
    bool product;
    fmpz_t integers; /* of a sum: the terms that are short integers, which need no tree */
    uint64_t count;
    XO_ARRAY(xo_number) parts; /* one for each set bit of the count, the largest first */
} xo_accumulator;

void xo_accumulator_push(xo_accumulator *total, const xo_number *x, const xo_context *ctx);

/* Gives the sum or product, and releases the accumulator. */
void xo_accumulator_finish(xo_number *out, xo_accumulator *total, const xo_context *ctx);

#endif
