/* An `outlook` step (docs/reference/certificates/totals.md). */
#ifndef VF_BOUNDED_H
#define VF_BOUNDED_H

#include "proofs/verify/chain.h"

/* With the value of each state for as many steps as an earlier step needed. */
typedef struct {
    const vf_chain *chain;
    bool *goal;
    bool *held;      /* may be NULL */
    vf_number *ends; /* NULL, or the first value of each state */
    size_t end_count;
    bool within;
    void (*best)(vf_number *, const vf_number *, const vf_number *);
    bool earns;
    long reward;
    long horizon;
    size_t size; /* the states and stop */
    vf_number *values;
    long steps;
    bool exact;
    mpfr_prec_t precision; /* 0 when it must start again */
} vf_outlook;

static inline bool vf_moves_on(const vf_outlook *o, long state) {
    return !(o->within && o->goal[state]) && !(o->held && o->held[state]) &&
           o->chain->first_choice[state] < o->chain->first_choice[state + 1];
}

/* Takes that many more steps in whole numbers. The values and the chain's numbers are fractions. */
bool vf_step_whole(vf_outlook *o, long steps);

#endif
