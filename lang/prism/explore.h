/* The reachable states of a PRISM model, as a chain. */
#ifndef XO_LANG_PRISM_EXPLORE_H
#define XO_LANG_PRISM_EXPLORE_H

#include "lang/prism/model.h"
#include "models/chain/chain.h"

typedef struct xo_pm_space xo_pm_space;

typedef struct {
    const bool *rewards; /* for each structure, whether it is wanted */
    const xo_node *halt; /* NULL, or where play is not followed further: a state with no choice */
    xo_evaluator *evaluator; /* NULL unless the model has unknowns */
} xo_pm_extent;

/* In the chain, reward i is structure i, with a state's amount on each arrow from it. A deadlock
 * has a loop of chance 1, and a dtmc's state has one choice that weighs its commands equally. The
 * initial states come first. NULL on failure. */
xo_pm_space *xo_pm_explore(const xo_pm_model *model, xo_pm_extent extent, xo_context *ctx);
void xo_pm_space_free(xo_pm_space *space);

const xo_chain *xo_pm_chain(const xo_pm_space *space);
uint32_t xo_pm_initial_count(const xo_pm_space *space);
/* Of those that were given a loop. */
uint32_t xo_pm_deadlock_count(const xo_pm_space *space);

/* Whether state a comes before b by the values of the variables, in the order declared. */
bool xo_pm_precedes(const xo_pm_space *space, uint32_t a, uint32_t b);

/* These take an expression with no query and no filter in it. */
bool xo_pm_mark(bool *marks, xo_pm_space *space, const xo_node *condition, xo_context *ctx);
bool xo_pm_value_at(xo_number *out, xo_pm_space *space, const xo_node *node, uint32_t state,
                    xo_context *ctx);

#endif
