/* Steps for the mean, variance, reach and rate of a chain with no choices
 * (docs/reference/certificates/chains.md). */
#ifndef XO_PROOFS_WITNESS_ANSWERS_H
#define XO_PROOFS_WITNESS_ANSWERS_H

#include "proofs/witness/chain.h"

typedef enum { XO_ASK_REACH, XO_ASK_MEAN, XO_ASK_VARIANCE, XO_ASK_RATE } xo_chain_ask;

typedef struct {
    xo_chain_ask ask;
    uint32_t start;
    uint32_t reward; /* not of a reach */
    xo_targets goal; /* of a reach, or what is given; its states are NULL for none */
} xo_chain_question;

/* Keeps the solutions that are in the trace, so that many starts share one. */
typedef struct xo_answers xo_answers;

/* The chain and `chain_step` (see xo_witness_chain) outlive it. */
xo_answers *xo_answers_new(const xo_chain *chain, xo_step *chain_step);
void xo_answers_free(xo_answers *answers);

/* Asks the chain's solver, and records the answer with its witness if steps are being recorded. */
bool xo_answers_ask(xo_number *out, xo_answers *answers, xo_solver *solver,
                    const xo_chain_question *question, xo_context *ctx);

#endif
