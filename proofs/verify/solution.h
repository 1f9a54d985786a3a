/* The solution of x(s) = the mean over the arrows of s of gain + x(target), on some states of a
 * chain with no choices (docs/reference/certificates/chains.md). chain_questions.c says what the
 * equations are, and solution.c checks a witness against them. */
#ifndef VF_SOLUTION_H
#define VF_SOLUTION_H

#include "proofs/verify/chain.h"

typedef enum { VF_REACH, VF_TOTAL, VF_SQUARE, VF_ROUND, VF_RATE } vf_quantity;

/* The graph settles some values, and the witness lists others. */
typedef enum { VF_ABSENT, VF_SETTLED, VF_LISTED } vf_role;

typedef struct vf_solution {
    vf_quantity quantity;
    const vf_chain *chain;
    long reward;                     /* not of a reach */
    const struct vf_solution *given; /* the chance of the plays that count; NULL for all */
    const struct vf_solution *total; /* of a square */
    size_t count;                    /* of states and stop */
    vf_role *roles;                  /* for each of those */
    vf_number *values;               /* the same, each times the scale */
    vf_number scale;
    vf_number per_given; /* the scale over that of `given`, or the scale itself */
    vf_number per_total; /* twice the scale over that of `total` */
} vf_solution;

enum { VF_NO_LABEL, VF_SEVERAL_LABELS = -1 };

/* Passes labels backward along arrows, into the states marked `open` (all for NULL). Each of those
 * ends with the one label that it leads to, or with VF_SEVERAL_LABELS. */
void vf_spread(long *labels, const vf_chain *chain, const bool *open);

/* Reads the scale, which the settled values need. It may raise the precision. */
bool vf_solution_begin(vf_solution *x, bool *exact);

/* Reads the other values and proves them. */
bool vf_solution_check(vf_solution *x, bool exact);

/* Whether the state's equation has all the values that it needs, and then its right side. */
bool vf_solution_covers(const vf_solution *x, long state);
void vf_solution_step(vf_number *out, const vf_solution *x, long state);

#endif
