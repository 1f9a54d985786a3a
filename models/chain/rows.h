/* Lower bounds on the chances of all the totals of a walk, from a dense row of fixed-point numbers
 * for each node. Whatever is too small for the last place is dropped, and so the work ends. */
#ifndef XO_MODELS_CHAIN_ROWS_H
#define XO_MODELS_CHAIN_ROWS_H

#include "models/chain/walk.h"

/* The total first + i has a chance of at least weights[i] / 2^(limbs FLINT_BITS). */
typedef struct {
    bool found; /* else the rows were too long, or took more than the work allowed */
    double work;
    slong first;
    slong count;
    fmpz *weights;
} xo_rows;

/* The walk is ordered, and has no move to XO_UNENDING. Clear the result after a failure too. */
bool xo_rows_init(xo_rows *out, const xo_walk *walk, slong limbs, double most_work,
                  xo_context *ctx);
void xo_rows_clear(xo_rows *rows);

#endif
