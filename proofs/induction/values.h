/* Values on trial for the unknowns. A function has one value at all arguments but those in a short
 * table. */
#ifndef XO_PROOFS_INDUCTION_VALUES_H
#define XO_PROOFS_INDUCTION_VALUES_H

#include "proofs/induction/form.h"

enum { XO_MOST_POINTS = 16, XO_MOST_POINT_ARGUMENTS = 4 };

typedef struct {
    uint32_t symbol;
    slong arguments[XO_MOST_POINT_ARGUMENTS];
    const fmpq *value;
} xo_point;

typedef struct xo_trial {
    const xo_problem *problem;
    XO_ARRAY(fmpq) choices; /* the simplest first */
    const fmpq **usual;     /* by symbol; NULL until it is chosen */
    bool *used;             /* by symbol: the statement asked for it */
    xo_point points[XO_MOST_POINTS];
    size_t point_count;
    bool noting;   /* what is asked for is added to the table */
    bool overflow; /* the table had no room for some of it */
    bool varied;   /* the table holds other values than the usual ones */
    bool unchosen; /* an unknown with no value yet was asked for */
    slong work;    /* that is left */
} xo_trial;

void xo_trial_empty_table(xo_trial *trial);

xo_nf *xo_trial_value(xo_algebra *a, uint32_t symbol, xo_nf *const *arguments);

#endif
