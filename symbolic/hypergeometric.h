/* Hypergeometric terms as normal forms: powers, factorials and binomials, and those of their sums
 * and limits that have a closed form. Each result holds wherever the algebra's facts do. */
#ifndef XO_SYMBOLIC_HYPERGEOMETRIC_H
#define XO_SYMBOLIC_HYPERGEOMETRIC_H

#include "symbolic/algebra.h"

/* n! is written as n (n - 1)! down to n minus this, however large n is known to be. */
enum { XO_MOST_UNROLLED = 12 };

/* The exponent, the argument of a factorial and the count are whole. With `pascal`, a binomial is
 * written by Pascal's rule even where factorials would do. */
xo_nf *xo_nf_pow(xo_algebra *a, xo_nf *base, xo_nf *exponent);
xo_nf *xo_nf_factorial(xo_algebra *a, xo_nf *x);
xo_nf *xo_nf_binomial(xo_algebra *a, xo_nf *x, xo_nf *count, bool pascal);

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

#endif
