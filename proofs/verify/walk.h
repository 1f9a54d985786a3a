/* A chain cut down to one reward (docs/reference/certificates/totals.md). No amount is negative,
 * and a move that earns nothing leads to a higher state. */
#ifndef VF_WALK_H
#define VF_WALK_H

#include "proofs/verify/chain.h"

typedef struct {
    mpq_t total;
    long state;
    vf_number chance;
} vf_move;

/* A list, or a heap that is least by total and then by state. A zeroed one is empty. */
typedef struct {
    vf_move **items;
    size_t count;
    size_t room;
} vf_moves;

typedef struct {
    const vf_chain *chain;
    long start;
    long reward;
    long horizon;
} vf_total;

typedef struct {
    long end;         /* the last state, which has no moves */
    vf_moves *rows;   /* the moves of each state */
    vf_moves pending; /* a heap of where play is; at first, the start with a total of at most 0 */
} vf_walk;

/* Amounts stand at their upper or lower ends. Unless `grid` is NULL, they are counted in that unit
 * and rounded the same way. Clear the walk after a failure too; a zeroed one is clear. */
bool vf_walk_init(vf_walk *walk, const vf_total *total, mpq_srcptr grid, bool up, bool exact);
void vf_walk_clear(vf_walk *walk);

/* Takes the least from a heap, together with all that have the same total and state. */
vf_move *vf_take(vf_moves *heap);
void vf_move_free(vf_move *move);

/* Puts on the heap where the moves of `from`'s state lead. */
bool vf_follow(vf_moves *heap, const vf_move *from, const vf_walk *walk);

/* Bounds the cdf from below if `up`, and else from above, at each multiple of the grid. `out` is
 * that bound at the last multiple up to x, or for a `quantile` the first at which it reaches x. */
bool vf_on_grid(vf_number *out, const vf_total *total, mpq_srcptr grid, bool up, const vf_number *x,
                bool quantile);

/* An end of x; unless `grid` is NULL, in that unit and rounded up or down to a whole number. */
bool vf_end_of(mpq_t out, const vf_number *x, bool upper, mpq_srcptr grid, bool up);

/* Counts an operation that gave x against the limit of work, which starts again for each step. */
bool vf_spend(const vf_number *x);
void vf_reset_work(void);

/* How many steps from the start the chain holds; LONG_MAX for "_", which is all of them. */
bool vf_read_horizon(long *out);

#endif
