/* Elimination within one component, without a subtraction: a pivot is the sum of the chances of
 * leaving a state, never 1 minus the chance of staying (Grassmann, Taksar and Heyman). */
#ifndef XO_MODELS_CHAIN_LINEAR_FACTORS_H
#define XO_MODELS_CHAIN_LINEAR_FACTORS_H

#include "models/chain/linear/arithmetic.h"
#include "models/chain/linear/plan.h"

/* A cell for each entry of the plan; NULL after a failure. The component is not closed. */
xo_cell *xo_factors_new(xo_arithmetic *a, const xo_graph *graph, uint32_t component,
                        const xo_plan *plan, xo_context *ctx);
void xo_factors_free(xo_cell_kind kind, xo_cell *factors, const xo_plan *plan);

/* Turns a right-hand side, one cell for each row, into the solution. With fractions, `only` may be
 * the one row that is wanted, and the others are then unspecified; otherwise it is XO_ABSENT. */
bool xo_factors_solve(xo_arithmetic *a, xo_cell *x, uint32_t only, const xo_cell *factors,
                      const xo_plan *plan, xo_context *ctx);

/* The two together put a solution in floats off by at most this many roundings, beyond those made
 * in adding up the rows. */
uint64_t xo_factors_roundings(const xo_plan *plan);

#endif
