/* Sums and limits of normal forms that have a closed form. Each result holds wherever the algebra's
 * facts do. */
#ifndef XO_SYMBOLIC_SUMMATION_H
#define XO_SYMBOLIC_SUMMATION_H

#include "symbolic/algebra.h"

/* The sum of a term c k^d q^k, where k is the index and last >= first - 1. NULL if the term is of
 * another kind, or q may or may not be 1. */
xo_nf *xo_nf_geometric_sum(xo_algebra *a, xo_nf *term, int index, xo_nf *first, xo_nf *last);

/* The sum of x over 0..last by the binomial theorem, for last >= 0, or NULL. `choices` is the form
 * of binomial(last, k). */
xo_nf *xo_nf_binomial_sum(xo_algebra *a, xo_nf *x, xo_nf *choices, int index, xo_nf *last);

/* The endless sum of a term c k^d q^k, and the limit of a quotient of sums of such terms. Each
 * gives up unless the value is shown to exist. */
xo_nf *xo_nf_geometric_series(xo_algebra *a, xo_nf *term, int index, xo_nf *first);
xo_nf *xo_nf_geometric_limit(xo_algebra *a, xo_nf *x, int index);

/* The endless sum of terms c k^d q^k times 1 / i! or (i + s)! / i!, where i is k plus something:
 * the exponential series and the negative binomial one. NULL for another kind. */
xo_nf *xo_nf_factorial_series(xo_algebra *a, xo_nf *x, int index, xo_nf *first);

#endif
