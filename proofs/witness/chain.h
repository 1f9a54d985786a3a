/* Chains, and the answers about them, as steps of a certificate (docs/reference/certificates/).
 * States, choices, arrows and rewards keep their numbers.
 *
 * Each function follows the call of an engine, and prints that engine's witness as the step that
 * gave `answer`. It does nothing unless steps are being recorded. */
#ifndef XO_PROOFS_WITNESS_CHAIN_H
#define XO_PROOFS_WITNESS_CHAIN_H

#include "models/chain/backward_induction.h"
#include "models/chain/horizon.h"
#include "models/chain/policy.h"
#include "models/chain/solver.h"
#include "models/chain/totals.h"
#include "numeric/trace.h"

/* A chain is written once, when a step first names it: `step` points to 0 until then. */
typedef struct {
    const xo_chain *chain;
    xo_step *step;
    uint32_t depth; /* the steps from the start that the chain holds in full, or XO_NOT_CUT */
} xo_chain_source;

#define XO_NOT_CUT UINT32_MAX

/* Remembers the witnesses of a chain that are in the trace, so that many starts share one. The
 * chain and its step outlive it. */
typedef struct xo_solution_writer xo_solution_writer;
xo_solution_writer *xo_solution_writer_new(const xo_chain *chain, xo_step *chain_step);
void xo_solution_writer_free(xo_solution_writer *writer);

bool xo_record_solution(xo_number *answer, xo_solution_writer *writer, const xo_solver *solver,
                        const xo_chain_question *question, xo_context *ctx);

/* The step of the total as a random value, or 0. */
xo_step xo_record_random_total(xo_chain_source source, uint32_t start, uint32_t reward,
                               const xo_context *ctx);

/* `totals` is NULL for an answer that came from the random value. */
void xo_record_total(xo_number *answer, xo_chain_source source, const xo_totals *totals,
                     const xo_total_question *question, const xo_context *ctx);

/* `steps` is the number that gave the question's steps. */
void xo_record_horizon(xo_number *answer, xo_chain_source source,
                       const xo_horizon_question *question, const xo_number *steps,
                       const xo_context *ctx);

/* There is an answer for each wanted state. */
void xo_record_backward_induction(xo_number *answers, xo_step *chain_step,
                                  const xo_finite_horizon *problem, xo_id_range wanted,
                                  const xo_context *ctx);

/* The policy's step also stands for the chain that xo_chain_induce makes of the states that the
 * selection reaches from the start. */
bool xo_record_policy(xo_step *policy, xo_step *chain_step, const xo_policy_question *question,
                      const xo_optimum *optimum, xo_context *ctx);

/* A solved state's value under a recorded policy, and its selected choice. */
void xo_record_optimum(xo_number *answer, xo_step policy, uint32_t state, const xo_context *ctx);
void xo_record_choice(xo_number *answer, xo_step policy, uint32_t state, const xo_context *ctx);

#endif
