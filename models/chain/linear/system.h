/* What the solutions of a system use of it: one component solved at a time, in one arithmetic. */
#ifndef XO_MODELS_CHAIN_LINEAR_SYSTEM_H
#define XO_MODELS_CHAIN_LINEAR_SYSTEM_H

#include "models/chain/linear.h"
#include "models/chain/linear/arithmetic.h"
#include "models/chain/linear/plan.h"

typedef struct {
    xo_arithmetic arithmetic;
    xo_cell **factors; /* of each component; NULL until needed */
} xo_tier;

struct xo_system {
    xo_graph graph;
    xo_plan **plans; /* of each component; NULL until needed, and for a single state */
    xo_tier exact;
    xo_tier rounded; /* at the highest precision so far */
};

/* The tier of floats, made anew if it has less than this precision. */
xo_tier *xo_system_rounded(xo_system *system, slong precision);

/* Settles the places of a component's states. It comes before any use of them. */
bool xo_system_plan(xo_system *system, uint32_t component, xo_context *ctx);

/* Plans the components, and is imprecise if fractions are foreseen not to be cheap for them. */
bool xo_system_afford(xo_system *system, const xo_ids *components, xo_context *ctx);

/* Whether fractions for one state of a planned component cost less than those for all. */
bool xo_system_one_is_cheaper(const xo_system *system, uint32_t component);

/* `x` has a cell for each place. Those of the component go from b to the solution, given the
 * solution in the components that it leads to. With fractions, `only` may be the one state of it
 * that is wanted, and the others are then unspecified; otherwise it is XO_ABSENT. */
bool xo_system_solve(xo_system *system, xo_tier *tier, xo_cell *x, uint32_t component,
                     uint32_t only, xo_context *ctx);

/* The roundings by which xo_system_solve puts floats off, beyond those in what it is given. */
uint64_t xo_system_roundings(const xo_system *system, uint32_t component);

#endif
