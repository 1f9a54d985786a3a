/* Questions about a chain in which no state has more than one choice. */
#ifndef XO_MODELS_CHAIN_SOLVER_H
#define XO_MODELS_CHAIN_SOLVER_H

#include "models/chain/graph.h"

/* Keeps the analysis, the factors and the solutions of one chain from question to question. */
typedef struct xo_solver xo_solver;

/* The chain outlives the solver. */
xo_solver *xo_solver_new(const xo_chain *chain);
void xo_solver_free(xo_solver *solver);

/* The mean total of a reward. One that is infinite or undefined is XO_INVALID, and the message
 * says which, with a state from which play never ends. Endless play that earns nothing adds
 * nothing. */
bool xo_chain_mean(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward,
                   xo_context *ctx);

/* The variance of that total. It fails where the mean does. */
bool xo_chain_variance(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward,
                       xo_context *ctx);

/* The same two, over the plays that are at a target at some time. The total still runs until play
 * ends. Targets of chance 0 are XO_INVALID. */
bool xo_chain_mean_given(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward,
                         xo_targets given, xo_context *ctx);
bool xo_chain_variance_given(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward,
                             xo_targets given, xo_context *ctx);

/* The long-run mean of a reward for each step. XO_INVALID, with a state, if play can end. */
bool xo_chain_rate(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward,
                   xo_context *ctx);

/* The chance of ever being at a target, the start included. */
bool xo_chain_reach(xo_number *out, xo_solver *solver, uint32_t start, xo_targets targets,
                    xo_context *ctx);

typedef enum { XO_ASK_REACH, XO_ASK_MEAN, XO_ASK_VARIANCE, XO_ASK_RATE } xo_chain_ask;

/* Any of the questions above. */
typedef struct {
    xo_chain_ask ask;
    uint32_t start;
    uint32_t reward; /* not of a reach */
    xo_targets goal; /* of a reach, or what is given; its states are NULL for none */
} xo_chain_question;

bool xo_chain_answer(xo_number *out, xo_solver *solver, const xo_chain_question *question,
                     xo_context *ctx);

/* One reward of a chain under a selection (see xo_chain_arrows). */
typedef struct {
    const xo_chain *chain;
    const uint32_t *selection;
    uint32_t reward;
} xo_earnings;

/* The xo_right_side of a mean total: the mean reward of one step. Its data is an xo_earnings. */
bool xo_step_earnings(xo_number *out, void *data, uint32_t state, xo_context *ctx);

/* The state of a closed class at which its rounds begin and end: the one built first. */
uint32_t xo_class_home(const xo_graph *graph, uint32_t component);

#endif
