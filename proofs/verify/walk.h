/* A chain cut down to one reward, in a form with the same totals in which every transition leads to
 * a later pair of total and state. */
#ifndef VF_WALK_H
#define VF_WALK_H

#include "proofs/verify/chain.h"

/* An arrow with its amount, or a pair of total and state with its chance. */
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

/* The data of a `total` step begins with this. */
typedef struct {
    const vf_chain *chain;
    long start;
    long reward;
    long horizon;
    bool exact_amounts;
} vf_total;

/* A transition that earns nothing leads to a higher state. */
typedef struct {
    long end;         /* the last state, which has no transitions */
    vf_moves *rows;   /* those of each state */
    vf_moves pending; /* a heap of where play is; at first, only the start */
} vf_walk;

/* An end of x; unless `grid` is NULL, in that unit and rounded up or down to a whole number. */
bool vf_end_of(mpq_t out, const vf_number *x, bool upper, mpq_srcptr grid, bool up);

/* Marks each state, and stop, from which nothing more is earned. For free(). */
bool *vf_settled_states(const vf_total *total);

typedef struct {
    bool up;         /* amounts stand at their upper ends, and else at their lower */
    bool exact;      /* chances stay fractions */
    mpq_srcptr grid; /* NULL, or amounts are counted in this unit, and rounded toward those ends */
    mpq_ptr origin;  /* NULL, or amounts first become their excesses, and this is what that took */
    bool any_sign;   /* negative amounts stay, so that transitions may lead to earlier pairs */
} vf_walk_form;

/* Clear the walk after a failure too; a zeroed one is clear. */
bool vf_walk_init(vf_walk *walk, const vf_total *total, vf_walk_form form);
void vf_walk_clear(vf_walk *walk);

/* Takes the least from a heap, together with all that have the same total and state. */
vf_move *vf_take_least(vf_moves *heap);
void vf_move_free(vf_move *move);
void vf_moves_clear(vf_moves *moves);

/* Puts on the heap where the moves of `from`'s state lead. */
bool vf_follow(vf_moves *heap, const vf_move *from, const vf_walk *walk);

/* Replaces the gain x of each state by the mean sum of the gains at the states that play visits
 * from there. Play is sure to stop, and x has a last entry of 0 for that. */
bool vf_sum_over_play(vf_number *x, const vf_chain *chain, bool exact);

#endif
