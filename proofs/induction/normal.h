/* From a formula to its normal form, which has the same value wherever the facts hold and the
 * formula has a value. With numbers for all variables and unknowns, this is exact evaluation.
 *
 * Ranges, definitions, powers and factorials are all unrolled as far as the facts allow, so that
 * those at n and at n + 1 end in the same atoms. */
#ifndef XO_PROOFS_INDUCTION_NORMAL_H
#define XO_PROOFS_INDUCTION_NORMAL_H

#include "proofs/induction/sign.h"

typedef struct xo_nf_scope {
    uint32_t variable;
    xo_nf *value;
    const struct xo_nf_scope *next;
} xo_nf_scope;

const xo_nf_scope *xo_bind(xo_algebra *a, uint32_t variable, xo_nf *value, const xo_nf_scope *next);
const xo_nf_scope *xo_bind_parameters(xo_algebra *a, uint32_t definition, xo_nf *const *arguments);

xo_nf *xo_normal(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope);

/* The left side of a comparison less its right. */
xo_nf *xo_normal_gap(xo_algebra *a, const xo_expr *comparison, const xo_nf_scope *scope);

/* Gives x, after giving up unless it is shown to be whole. `what` names it. */
xo_nf *xo_need_whole(xo_algebra *a, xo_nf *x, const char *what);

/* Counts one more level of nesting; `a->depth--` ends it. */
bool xo_descend(xo_algebra *a);

#endif
