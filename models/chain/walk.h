/* A Markov additive process on the whole numbers: a walk on nodes, in which each move adds its
 * amount to a total. A move whose amount is 0 is called free. */
#ifndef XO_MODELS_CHAIN_WALK_H
#define XO_MODELS_CHAIN_WALK_H

#include "models/chain/chain.h"

/* Targets that are no node: nothing more is earned, or the total is sure to be infinite. */
#define XO_SETTLED UINT32_MAX
#define XO_UNENDING (UINT32_MAX - 1)

typedef struct {
    uint32_t target;
    xo_number_id chance;
    fmpz amount;
} xo_walk_move;

/* A chain cut down to one reward, with whole amounts. Only rows, and ordering with a
 * unit of 1, take negative ones. A zeroed one is empty. XO_SETTLED can be reached from every node.
 */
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

/* Starts a chain that is the graph of the moves between nodes whose amounts are smaller than that
 * in size. */
void xo_walk_shape(xo_chain *out, const xo_walk *walk, const fmpz_t bound);

/* Makes an empty walk into one with the same totals as `from`, once its amounts are divided by
 * `unit` and rounded. In it every move that earns nothing leads to a lower node, or to none. */
bool xo_walk_order(xo_walk *out, const xo_walk *from, const fmpz_t unit, bool round_up,
                   xo_context *ctx);

#endif
