/* The total of one reward as a walk on whole numbers, and which totals are possible. */
#ifndef XO_MODELS_CHAIN_LATTICE_H
#define XO_MODELS_CHAIN_LATTICE_H

#include "models/chain/graph.h"

/* Targets that are no node: nothing more is earned, or the total is sure to be infinite. */
#define XO_SETTLED UINT32_MAX
#define XO_UNENDING (UINT32_MAX - 1)

typedef struct {
    uint32_t target;
    xo_number_id chance;
    fmpz amount;
} xo_walk_move;

/* A chain cut down to one reward, with whole amounts that are never negative. A zeroed one is
 * empty. XO_SETTLED can be reached from every node. */
typedef struct {
    uint32_t count; /* of nodes */
    uint32_t start;
    xo_ids first; /* move of each node, and one past the last */
    XO_ARRAY(xo_walk_move) moves;
    XO_ARRAY(xo_number) chances;
} xo_walk;

void xo_walk_clear(xo_walk *walk);

static inline xo_id_range xo_walk_moves(const xo_walk *walk, uint32_t node) {
    return (xo_id_range){walk->first.items[node], walk->first.items[node + 1]};
}

/* Makes an empty walk into one with the same totals as `from`, once its amounts are divided by
 * `unit` and rounded. In it every move that earns nothing leads to a lower node, or to none. */
bool xo_walk_order(xo_walk *out, const xo_walk *from, const fmpz_t unit, bool round_up,
                   xo_context *ctx);

typedef struct {
    const xo_chain *chain;
    uint32_t start;
    uint32_t reward;
    bool upper; /* an inexact amount stands at its upper bound, and else at its lower */
    bool hasty;
} xo_total;

/* A finite total is (origin + k) step, where k is the total of the walk. */
typedef struct {
    xo_walk walk; /* has no nodes when the total is sure to be infinite */
    fmpq_t step;
    fmpz_t origin;
    fmpz_t least;       /* k */
    fmpz_t greatest;    /* finite k, unless there is a `repeating` state */
    fmpz_t period;      /* divides every k - least; positive */
    uint32_t repeating; /* a state on a cycle that earns and can be left, or XO_ABSENT */
    uint32_t unending;  /* a state from which the total is infinite, or XO_ABSENT */
    bool *settled;      /* for each state of the chain: nothing more is earned from it */
    xo_doubt doubt;     /* of the amounts */
} xo_lattice;

/* The number itself if it is exact, and else one of its bounds. */
bool xo_total_bound(fmpq_t out, const xo_number *x, bool upper, xo_context *ctx);

/* Clear it after a failure too. */
bool xo_lattice_init(xo_lattice *lattice, xo_total total, xo_context *ctx);
void xo_lattice_clear(xo_lattice *lattice);

#endif
