/* Chains, and the answers about them, as steps of a certificate (docs/reference/certificates/).
 * States, choices, arrows and rewards keep their numbers. The engines find the witnesses, and these
 * functions only print them.
 *
 * A chain is written once: `kept` points to its step, which is 0 at first. */
#ifndef XO_PROOFS_WITNESS_CHAIN_H
#define XO_PROOFS_WITNESS_CHAIN_H

#include "models/chain/backward_induction.h"
#include "models/chain/horizon.h"
#include "models/chain/optimum.h"
#include "models/chain/solver.h"
#include "models/chain/totals.h"
#include "numeric/trace.h"

/* Keeps the solutions that are in the trace, so that many starts share one. */
typedef struct xo_answers xo_answers;

/* The chain and `kept` outlive it. */
xo_answers *xo_answers_new(const xo_chain *chain, xo_step *kept);
void xo_answers_free(xo_answers *answers);

/* Asks the chain's solver, and records the answer with its witness if steps are being recorded. */
bool xo_answers_ask(xo_number *out, xo_answers *answers, xo_solver *solver,
                    const xo_chain_question *question, xo_context *ctx);

/* This and the next two need ctx->trace. The step also stands for the chain that xo_chain_induce
 * makes of the states that the selection reaches from the start. */
bool xo_witness_policy(xo_step *out, const xo_policy_question *question, const xo_optimum *optimum,
                       xo_step *kept, xo_context *ctx);

/* These record the step that gives `out`: a solved state's value, or its selected choice. */
void xo_witness_optimum(xo_number *out, xo_step policy, uint32_t state, const xo_context *ctx);
void xo_witness_choice(xo_number *out, xo_step policy, uint32_t state, const xo_context *ctx);

#define XO_NOT_CUT UINT32_MAX

typedef struct {
    const xo_chain *chain;
    xo_step *kept;
    uint32_t state;
    uint32_t steps; /* from that state which the chain holds in full, or XO_NOT_CUT */
} xo_witness_start;

typedef enum { XO_ASK_PMF, XO_ASK_CDF, XO_ASK_SF, XO_ASK_QUANTILE } xo_total_question;

/* These two answer as the engines do, and leave a step when a certificate is wanted. `out` is not
 * x. */
bool xo_witness_total(xo_number *out, xo_total_question question, xo_totals *totals,
                      xo_witness_start start, uint32_t reward, const xo_number *x, xo_context *ctx);

typedef enum { XO_ASK_WITHIN, XO_ASK_AFTER } xo_steps_question;

/* `count` is whole, and from 0 to 10^18. */
bool xo_witness_steps(xo_number *out, xo_steps_question question, xo_horizon *horizon,
                      xo_witness_start start, xo_targets targets, const xo_number *count,
                      xo_context *ctx);

/* Answers as xo_backward_induction does, and leaves a step for each value when a certificate is
 * wanted. */
bool xo_witness_backward_induction(xo_number *out, const xo_finite_horizon *problem,
                                   xo_id_range wanted, xo_step *kept, xo_context *ctx);

#endif
