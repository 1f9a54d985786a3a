/* Hypergeometric terms as normal forms: powers, factorials and binomials. Each result holds
 * wherever the algebra's facts do. */
#ifndef XO_SYMBOLIC_HYPERGEOMETRIC_H
#define XO_SYMBOLIC_HYPERGEOMETRIC_H

#include "symbolic/algebra.h"

/* n! is written as n (n - 1)! down to n minus this, however large n is known to be. */
enum { XO_MOST_UNROLLED = 12 };

typedef enum {
    XO_BY_FACTORIALS, /* where 0 <= k <= n is shown, and else by Pascal's rule */
    XO_BY_PASCAL,
    XO_BY_RATIOS, /* so that neighbours are rational multiples of one form, also where they are 0 */
} xo_binomial_form;

/* The exponent, the argument of a factorial and the count are whole. */
xo_nf *xo_nf_pow(xo_algebra *a, xo_nf *base, xo_nf *exponent);
xo_nf *xo_nf_exp(xo_algebra *a, xo_nf *x);
xo_nf *xo_nf_factorial(xo_algebra *a, xo_nf *x);
xo_nf *xo_nf_binomial(xo_algebra *a, xo_nf *x, xo_nf *count, xo_binomial_form form);

/* (x + 1) (x + 2) ... (x + count) */
xo_nf *xo_nf_rising(xo_algebra *a, xo_nf *x, slong count);

/* 1 / x!, which is 0 where x is negative. */
xo_nf *xo_nf_inverse_factorial(xo_algebra *a, xo_nf *x);

/* With each inverse factorial written by the highest that has been met at a constant distance. */
xo_nf *xo_nf_aligned(xo_algebra *a, xo_nf *x);

#endif
