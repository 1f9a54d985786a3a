/* What the tails of all distributions share. */
#ifndef XO_MODELS_DISTRIBUTION_TAIL_H
#define XO_MODELS_DISTRIBUTION_TAIL_H

#include "numeric/number.h"

typedef enum { XO_LOWER_TAIL, XO_UPPER_TAIL } xo_tail;

static inline xo_tail xo_tail_other(xo_tail tail) {
    return tail == XO_LOWER_TAIL ? XO_UPPER_TAIL : XO_LOWER_TAIL;
}

/* Refuses a positive parameter past 10^250. */
bool xo_tail_check_size(const xo_number *size, xo_context *ctx);

/* count = floor(k), or -1 for any negative k. It is inexact when k is long or its bounds are wide,
 * and its bounds may then reach below 0. */
bool xo_tail_count(xo_number *count, const xo_number *k, xo_context *ctx);

/* The same, and whether k is one of 0, 1, 2, ...; the count is exact if so. */
bool xo_mass_count(xo_number *count, bool *possible, const xo_number *k, xo_context *ctx);

/* One end of the bounds of x, as a number whose ball has no radius. */
void xo_tail_corner(xo_number *out, const xo_number *x, bool upper);

/* x = 1 - x. */
void xo_tail_complement(arb_t x, slong precision);

/* Widens `out`, a value of `tail`, to hold `other` too, which it may change. */
void xo_tail_join(arb_t out, xo_tail tail, arb_t other, xo_tail other_tail, slong precision);

/* The wanted tail from the one that was found, with the 1 kept apart if they differ. */
bool xo_tail_set(xo_number *out, xo_tail wanted, const arb_t value, xo_tail found, xo_doubt doubt,
                 xo_context *ctx);

#endif
