/* A best policy as a step of a certificate (docs/reference/certificates/policies.md). All of this
 * needs ctx->trace. */
#ifndef XO_PROOFS_WITNESS_POLICY_H
#define XO_PROOFS_WITNESS_POLICY_H

#include "models/chain/optimum.h"
#include "numeric/trace.h"

/* What xo_optimize was asked, with no fixed or excluded states, or else xo_optimize_reach. */
typedef struct {
    const xo_chain *game;
    xo_step *game_step; /* as for xo_witness_chain */
    uint32_t start;
    xo_sense sense;
    uint32_t reward;
    const xo_targets *goal; /* NULL when the aim is the reward */
} xo_policy_question;

/* The step also stands for the chain that xo_chain_induce makes of the states that the selection
 * reaches from the start. */
bool xo_witness_policy(xo_step *out, const xo_policy_question *question, const xo_optimum *optimum,
                       xo_context *ctx);

/* These record the step that gives `out`: a solved state's value, or its selected choice. */
void xo_witness_optimum(xo_number *out, xo_step policy, uint32_t state, const xo_context *ctx);
void xo_witness_choice(xo_number *out, xo_step policy, uint32_t state, const xo_context *ctx);

#endif
