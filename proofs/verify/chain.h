/* A `chain` step, once it is checked: every index is in range, and the chances of each choice
 * are positive and add up to 1. Play ends at a state with no choices. `stop` is one more such
 * state, numbered `states`, so an array with `states + 1` entries covers every target. */
#ifndef VF_CHAIN_H
#define VF_CHAIN_H

#include "proofs/verify/step.h"

enum { VF_STEPS = -1 }; /* the reward that is 1 on every arrow */
enum { VF_ZERO, VF_ONE };

typedef struct {
    long states;
    long rewards;       /* that are stored; any later one earns nothing */
    long *first_choice; /* of each state and of stop, and one past the last */
    long *first_arrow;  /* of each choice, and one past the last */
    long *target;       /* of each arrow */
    long *chance;       /* of each arrow, as a place in `numbers` */
    long *amounts;      /* the same for each arrow and reward; see vf_chain_amount */
    vf_number *numbers; /* VF_ZERO and VF_ONE come first */
    size_t number_count;
    bool has_choices; /* some state has more than one */
} vf_chain;

/* These read "$n", "steps" or a reward's number, and "[ 3 7 stop ]". NULL is a failure. The marks
 * are for each state and stop, and for free(). */
const vf_chain *vf_read_chain(void);
bool vf_read_reward(long *out);
bool *vf_read_targets(const vf_chain *chain);

/* A state's arrows, those of all its choices, run from here to those of state + 1. */
static inline long vf_chain_arrows(const vf_chain *chain, long state) {
    return chain->first_arrow[chain->first_choice[state]];
}

/* A place in `numbers`. */
static inline long vf_chain_amount(const vf_chain *chain, long reward, long arrow) {
    if (reward == VF_STEPS) {
        return VF_ONE;
    }
    return reward < chain->rewards ? chain->amounts[arrow * chain->rewards + reward] : VF_ZERO;
}

typedef enum { VF_REACH, VF_TOTAL, VF_SQUARE, VF_ROUND, VF_RATE } vf_quantity;

/* The graph settles some values, and the witness lists others. */
typedef enum { VF_ABSENT, VF_SETTLED, VF_LISTED } vf_role;

/* A `solution` step, once it is checked. */
typedef struct vf_solution {
    const vf_step *step;
    vf_quantity quantity;
    const vf_chain *chain;
    long reward;                     /* not of a reach */
    const struct vf_solution *given; /* the chance of the plays that count; NULL for all */
    const struct vf_solution *plain; /* with that, the same quantity over all plays */
    const struct vf_solution *total; /* of a square */
    const struct vf_solution *earned, *length; /* the rounds of a rate */
    long *homes;                               /* of a rate: that of each settled state, from 1 */
    size_t count;                              /* of states and stop */
    vf_role *roles;                            /* for each of those */
    vf_number *values;                         /* the same, each times the scale */
    vf_number scale;
    vf_number per_given; /* the scale over that of `given`, or the scale itself */
    vf_number per_total; /* twice the scale over that of `total` */
} vf_solution;

/* What an arrow earns in the solution's equations, as a place in the chain's numbers. */
long vf_solution_amount(const vf_solution *x, long arrow);

/* Adds to the marks, which are for each state and stop, the states that lead to a marked one. */
void vf_mark_ancestors(bool *marks, const vf_chain *chain);

/* Frees the arrays of indices, but not the numbers. */
void vf_chain_free_arrows(vf_chain *chain);

/* Reads how many steps from the start the chain holds; LONG_MAX for "_", which is all of them. */
bool vf_read_horizon(long *out);

/* The rules that follow play step by step share a limit of work, which starts again for each step.
 * An operation is charged by the number that it gave, or by that number's limbs (0 for a zero). */
void vf_reset_work(void);
bool vf_spend(const vf_number *x);
bool vf_spend_limbs(size_t limbs);

#endif
