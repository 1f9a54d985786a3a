/* Questions about a chain in which no state has more than one choice. */
#ifndef XO_MODELS_CHAIN_SOLVER_H
#define XO_MODELS_CHAIN_SOLVER_H

#include "models/chain/linear.h"

/* Keeps the analysis, the factors and the solutions of one chain from question to question. */
typedef struct xo_solver xo_solver;

/* The chain outlives the solver. */
xo_solver *xo_solver_new(const xo_chain *chain);
void xo_solver_free(xo_solver *solver);

typedef enum {
    /* The chance of ever being at the goal, the start included. */
    XO_ASK_REACH,
    /* The mean total of the reward until play ends; with a goal, over the plays that reach it.
     * Endless play that earns nothing adds nothing. XO_INVALID if the goal has chance 0, or if the
     * mean is infinite or undefined: the message says which, and names a state. */
    XO_ASK_MEAN,
    /* The variance of that total. It fails where the mean does. */
    XO_ASK_VARIANCE,
    /* The long-run mean of the reward for each step. XO_INVALID, with a state, if play can end. */
    XO_ASK_RATE,
} xo_chain_ask;

typedef struct {
    xo_chain_ask ask;
    uint32_t start;
    uint32_t reward; /* not of a reach */
    xo_targets goal; /* its states are NULL for none */
} xo_chain_question;

/* It leaves no step in a trace. models/chain/witness.h gives the witness of an answer. */
bool xo_chain_answer(xo_number *out, xo_solver *solver, const xo_chain_question *question,
                     xo_context *ctx);

/* The system that has been used for questions with this goal, or NULL. It lasts until the next. */
const xo_system *xo_solver_system(const xo_solver *solver, xo_targets targets);

#endif
