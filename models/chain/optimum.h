/* The best way to play a chain with choices. docs/methods/policies.md gives the method and its
 * proof. */
#ifndef XO_MODELS_CHAIN_OPTIMUM_H
#define XO_MODELS_CHAIN_OPTIMUM_H

#include "models/chain/policy.h"

/* XO_INVALID, naming a state, when no policy counts or the optimum is infinite. */
bool xo_optimize(xo_optimum *out, const xo_chain *chain, uint32_t start,
                 const xo_objective *objective, xo_context *ctx);

/* The best chance of ever being at a target, over all policies, endless ones too. */
bool xo_optimize_reach(xo_optimum *out, const xo_chain *chain, uint32_t start, xo_sense sense,
                       xo_targets targets, xo_context *ctx);

/* What xo_optimize was asked, with no fixed or excluded states, or else xo_optimize_reach. */
typedef struct {
    const xo_chain *game;
    uint32_t start;
    xo_sense sense;
    uint32_t reward;
    const xo_targets *goal; /* NULL when the aim is the reward */
} xo_policy_question;

/* An optimum in fractions: the true value of each solved state under the selection is within its
 * radius of its centre. docs/reference/certificates/policies.md says how that is checked. */
typedef struct {
    const xo_policy_question *question;
    const xo_optimum *optimum;
    xo_number *centres;
    xo_number *radii;
    bool bounded; /* false if no radii were found that hold */
} xo_policy_witness;

/* The question and the optimum outlive it. Clear it after a failure too. */
bool xo_policy_witness_init(xo_policy_witness *witness, const xo_policy_question *question,
                            const xo_optimum *optimum, xo_context *ctx);
void xo_policy_witness_clear(xo_policy_witness *witness);

#endif
