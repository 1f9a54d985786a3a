/* Guesses the solution of x = b + Q x by iteration: van der Vorst's BiCGSTAB, preconditioned by
 * symmetric Gauss-Seidel. It suits chains that mix fast, however much their elimination fills in.
 */
#ifndef XO_MODELS_CHAIN_BICGSTAB_H
#define XO_MODELS_CHAIN_BICGSTAB_H

#include "models/chain/sparse.h"

typedef struct {
    double tolerance; /* for the residual, as a share of the first */
    uint32_t most_steps;
    uint32_t steps; /* taken so far */
    bool converged;
} xo_iteration;

/* Turns b, by rows, into x if the iteration converges, and otherwise leaves it. */
bool xo_bicgstab(double *x, const xo_sparse *matrix, xo_iteration *iteration, xo_context *ctx);

#endif
