/* Policy iteration on one component of a chain with choices. */
#ifndef XO_MODELS_CHAIN_OPTIMUM_ITERATION_H
#define XO_MODELS_CHAIN_OPTIMUM_ITERATION_H

#include "models/chain/linear.h"
#include "models/chain/optimum/subgame.h"

typedef struct {
    const xo_subgame *game;
    uint32_t count; /* of states */
    xo_predecessors predecessors;
    uint32_t *selection;
    xo_number *values;
    xo_system *system; /* of the selection; NULL once that has changed */
    xo_solution *solution;
    uint32_t *peer;      /* for each state, the one to which the selection takes it for nothing */
    bool *best;          /* for each choice: it is proved as good as the selected one */
    bool *near;          /* for each choice: it is not proved worse */
    const bool *allowed; /* the choices to try, or NULL for all */
    xo_doubt *doubts;    /* for each state, of bounds that could not rank a choice */
} xo_iteration;

/* It works in the selection, values and doubts of `out`, which it initialises. */
void xo_iteration_init(xo_iteration *it, const xo_subgame *game, xo_optimum *out);
void xo_iteration_clear(xo_iteration *it);

/* Each goes on until no choice is proved better: from nothing, or from a selection that stops. */
bool xo_iteration_run(xo_iteration *it, xo_context *ctx);
bool xo_iteration_resume(xo_iteration *it, xo_context *ctx);

/* Changes a choice only for one that is proved strictly better, and says whether it did. */
bool xo_iteration_improve_state(xo_iteration *it, uint32_t state, xo_context *ctx);

/* How much better than its state's value a choice is. */
void xo_iteration_advantage(arb_t out, const xo_iteration *it, uint32_t state, uint32_t choice,
                            xo_context *ctx);

/* After a run, takes the first of the best choices, as far as play still stops. */
void xo_iteration_select_first(xo_iteration *it);

/* The two ways in which there is no best choice to give at a state. Both are false. */
bool xo_fail_unbounded(const xo_chain *chain, uint32_t state, xo_sense sense, xo_context *ctx);
bool xo_fail_too_close(const xo_chain *chain, uint32_t state, xo_doubt doubt, xo_context *ctx);

#endif
