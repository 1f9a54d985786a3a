/* Exact solution of a component that fills in, by Dixon's p-adic lifting. */
#ifndef XO_MODELS_CHAIN_LIFTING_H
#define XO_MODELS_CHAIN_LIFTING_H

#include "models/chain/arithmetic.h"
#include "models/chain/elimination.h"

/* Whether the fill is high enough for lifting to be considered. */
bool xo_pattern_fills_in(const xo_pattern *pattern);

typedef struct {
    double bits; /* of the fractions in a solution */
    double work;
    bool lift; /* lifting is less work than elimination */
} xo_exact_cost;

/* For lifting this is the least that it can cost, and the rest is counted as the digits come. */
xo_exact_cost xo_lifting_cost(const xo_graph *graph, uint32_t component, const xo_pattern *pattern);

/* No pattern with more than this can be solved in fractions for that work, in either way. Both are
 * 0 if the component's arrows already rule it out. */
typedef struct {
    double entries;
    double products;
} xo_exact_room;
xo_exact_room xo_room_for_fractions(const xo_graph *graph, uint32_t component, double work);

/* Turns a right-hand side of fractions, one for each row, into the solution. The component is not
 * closed. */
bool xo_lifting_solve(xo_arithmetic *a, xo_scalar *x, const xo_graph *graph, uint32_t component,
                      const xo_pattern *pattern, xo_context *ctx);

#endif
