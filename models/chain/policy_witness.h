/* The witness that a policy is the best, when its values are only known within bounds. */
#ifndef XO_MODELS_CHAIN_POLICY_WITNESS_H
#define XO_MODELS_CHAIN_POLICY_WITNESS_H

#include "models/chain/policy.h"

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
