/* Linear relations between the sums that XO_STYLE_TELESCOPED has listed. */
#ifndef XO_PROOFS_INDUCTION_RECURRENCES_H
#define XO_PROOFS_INDUCTION_RECURRENCES_H

#include "proofs/induction/normal.h"
#include "symbolic/telescoping.h"

/* Each relation has a weight for each sum in the order of the list, and their total. Gives the
 * number of relations. */
size_t xo_relate_sums(xo_telescoped out[XO_MOST_TELESCOPED], xo_algebra *a);

/* The form that the relation says is 0. */
xo_nf *xo_relation_gap(xo_algebra *a, const xo_telescoped *relation);

/* Such as "(n + 1) * S(n + 1) - 2 * S(n) = 0", with a name for each sum. */
char *xo_relation_text(xo_algebra *a, const xo_telescoped *relation, const char *const *names);

#endif
