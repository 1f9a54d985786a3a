/* Zeilberger's creative telescoping: multiples of some hypergeometric terms whose sum over a range
 * has a closed form. docs/methods/induction.md has the derivation. */
#ifndef XO_SYMBOLIC_TELESCOPING_H
#define XO_SYMBOLIC_TELESCOPING_H

#include "symbolic/algebra.h"

enum { XO_MOST_TELESCOPED = 8 };

/* The terms, each times its weight, add up to the total over the range. No weight has the index or
 * a divisor. */
typedef struct {
    xo_nf *weights[XO_MOST_TELESCOPED];
    xo_nf *total;
} xo_telescoped;

/* The index is open from `first` to `last`, and first <= last is known. The terms have their
 * binomials written XO_BY_RATIOS. Gives the number of relations found, which is at most `count`. */
size_t xo_telescope(xo_telescoped *out, xo_algebra *a, xo_nf *const *terms, size_t count, int index,
                    xo_nf *first, xo_nf *last);

#endif
