/* Merges the states of a chain that behave alike: its quotient by a bisimulation.
 * docs/methods/policies.md gives the method. */
#ifndef XO_MODELS_CHAIN_QUOTIENT_H
#define XO_MODELS_CHAIN_QUOTIENT_H

#include "models/chain/policy.h"

/* A state of `chain` is a block of states of the whole. They agree on the goal, and have the same
 * choices as the block: the same amounts, and the same chances of entering each block. So they have
 * its best chance and its best mean, over any number of steps. It does not move once it is made,
 * and a zeroed one is safe to clear. */
typedef struct {
    const xo_chain *whole;
    xo_chain chain;
    bool *goal;       /* for each block */
    uint32_t *block;  /* of each state of the whole; NULL when no quotient was found */
    uint32_t *choice; /* for each choice of the whole, the one of `chain` that it equals */
    xo_ids members;   /* the first state of each block */
} xo_quotient;

/* Looks for a quotient that is several times smaller, at the cost of some dozens of passes over the
 * arrows. It keeps the one reward, which may be XO_NO_REWARD. `guess` is NULL, or
 * gives the blocks to check in place of that search, each numbered below the count of states. False
 * only if the work is stopped. */
bool xo_quotient_find(xo_quotient *out, const xo_chain *whole, uint32_t reward, const bool *goal,
                      const uint32_t *guess, xo_context *ctx);
void xo_quotient_clear(xo_quotient *quotient);

/* Initialises `out` as the optimum of the whole that an optimum of the quotient stands for. */
void xo_quotient_lift(xo_optimum *out, const xo_quotient *quotient, const xo_optimum *optimum);

#endif
