/* What a formula needs of its unknowns, beyond what is assumed. */
#ifndef XO_PROOFS_FORMULAS_CONDITIONS_H
#define XO_PROOFS_FORMULAS_CONDITIONS_H

#include "symbolic/signs.h"

typedef struct {
    xo_nf *form;
    xo_relation relation; /* to 0 */
} xo_condition;

typedef XO_ARRAY(xo_condition) xo_conditions;

/* Makes it a fact that x has one of these signs, without the factors whose sign is known. */
void xo_conditions_add(xo_conditions *conditions, xo_algebra *a, xo_nf *x, xo_signs signs);

/* Drops from each what follows from the others. */
void xo_conditions_prune(xo_conditions *conditions, xo_algebra *a);

/* Writes that one as in "p < 1", or with the next as in "0 < p < 1". Gives how many it wrote. */
size_t xo_conditions_write(xo_text *text, const xo_conditions *conditions, size_t first,
                           xo_algebra *a);

/* xo_nf_signs, but a search that grows too large only finds nothing. */
xo_signs xo_try_signs(xo_algebra *a, xo_nf *x);

#endif
