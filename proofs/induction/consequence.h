/* Showing the sign of a form from the signs of others, as a step of an induction does. */
#ifndef XO_PROOFS_INDUCTION_CONSEQUENCE_H
#define XO_PROOFS_INDUCTION_CONSEQUENCE_H

#include "symbolic/signs.h"

typedef struct {
    xo_nf *form;
    xo_signs signs; /* it has one of these */
} xo_premise;

/* Whether x is shown to have one of the wanted signs. The premises are used in their order. */
bool xo_follows(xo_algebra *a, xo_nf *x, xo_signs wanted, const xo_premise *given, size_t count);

#endif
