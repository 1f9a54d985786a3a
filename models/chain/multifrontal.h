/* Guesses the solution of x = b + Q x by elimination in doubles, on dense blocks: Duff and Reid's
 * multifrontal method, in the order of approximate minimum degree. Pivots are sums, as in
 * elimination.h, so the factors are accurate with no exchange of rows. */
#ifndef XO_MODELS_CHAIN_MULTIFRONTAL_H
#define XO_MODELS_CHAIN_MULTIFRONTAL_H

#include "models/chain/sparse.h"

typedef struct xo_fronts xo_fronts;

/* Of the factors, and of making them. */
typedef struct {
    double entries;
    double products;
} xo_fill;

/* Chooses the order. The matrix outlives the result. */
xo_fronts *xo_fronts_new(const xo_sparse *matrix);
void xo_fronts_free(xo_fronts *fronts);
xo_fill xo_fronts_fill(const xo_fronts *fronts);

/* Turns b, by rows, into x. The first call makes the factors. */
bool xo_fronts_solve(double *x, xo_fronts *fronts, xo_context *ctx);

#endif
