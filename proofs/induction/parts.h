/* Taking forms apart, and putting one form for an atom of another. */
#ifndef XO_PROOFS_INDUCTION_PARTS_H
#define XO_PROOFS_INDUCTION_PARTS_H

#include "proofs/induction/form.h"

xo_nf *xo_nf_top(xo_algebra *a, xo_nf *x);
xo_nf *xo_nf_bottom(xo_algebra *a, xo_nf *x);

/* These look at the top alone. */
slong xo_nf_length(const xo_algebra *a, const xo_nf *x);
xo_nf *xo_nf_term(xo_algebra *a, const xo_nf *x, slong i);
xo_nf *xo_nf_term_coefficient(xo_algebra *a, const xo_nf *x, slong i);
slong xo_nf_degree(const xo_algebra *a, const xo_nf *x, int atom);
xo_nf *xo_nf_coefficient(xo_algebra *a, const xo_nf *x, int atom, slong degree);

/* The last atom of the top that comes before `end`, or -1. */
int xo_nf_atom_before(const xo_algebra *a, const xo_nf *x, int end);
int xo_nf_last_atom(const xo_algebra *a, const xo_nf *x);

/* The constant term of the top, rounded down, and within XO_SMALL_BITS. */
slong xo_nf_offset(xo_algebra *a, const xo_nf *x);

/* Those of the bottom have negative exponents. A very long polynomial counts as one factor. */
xo_nf_factors xo_nf_factorize(xo_algebra *a, xo_nf *x);

/* Only where the atom stands by itself, not inside others. */
xo_nf *xo_nf_substitute(xo_algebra *a, xo_nf *x, int atom, xo_nf *value);

/* Inside atoms too. The new variable does not occur in the form. */
xo_nf *xo_nf_rename(xo_algebra *a, xo_nf *x, int from, int to);

/* x (x - 1) ... (x - count + 1) / count! */
xo_nf *xo_nf_choose(xo_algebra *a, xo_nf *x, slong count);

/* A product of binomials of the variables that has the leading monomial of x. A polynomial takes
 * only whole values exactly when it is a sum of whole multiples of these. */
xo_nf *xo_nf_whole_leader(xo_algebra *a, const xo_nf *x, xo_nf **multiple);

bool xo_nf_is_whole(xo_algebra *a, xo_nf *x);

#endif
