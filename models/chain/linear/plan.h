/* The order in which the states of a component are eliminated, and the entries that this fills. */
#ifndef XO_MODELS_CHAIN_LINEAR_PLAN_H
#define XO_MODELS_CHAIN_LINEAR_PLAN_H

#include "models/chain/graph.h"

/* Rows and columns are places within the component; column `size` is all that leaves it. */
typedef struct {
    uint32_t size;
    uint32_t *first;    /* entry of each row, and one past the last */
    uint32_t *diagonal; /* entry of each row */
    uint32_t *columns;  /* of each entry, rising within a row */
    uint64_t products;  /* that the elimination takes */
} xo_plan;

/* Also puts the component's states in that order, in the graph. NULL after a failure. */
xo_plan *xo_plan_new(xo_graph *graph, uint32_t component, size_t most_entries, xo_context *ctx);
void xo_plan_free(xo_plan *plan);

#endif
