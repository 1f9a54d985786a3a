/* What a step earns, and what becomes of a total when play never ends. */
#ifndef XO_MODELS_CHAIN_ENDLESS_H
#define XO_MODELS_CHAIN_ENDLESS_H

#include "models/chain/linear.h"

typedef struct {
    const xo_chain *chain;
    const uint32_t *selection;
    uint32_t reward;
} xo_earnings;

/* The xo_right_side of a mean total: the mean reward of one step. Its data is an xo_earnings. */
bool xo_step_earnings(xo_number *out, void *data, uint32_t state, xo_context *ctx);

/* For each component of a graph on all states, whether it leads to a closed class in which the
 * reward is earned. Release with xo_free. */
bool *xo_endless_find(const xo_graph *graph, uint32_t reward);

/* Fails, saying whether the mean total is infinite or undefined, for play that may come to any of
 * these components. */
bool xo_endless_fail(const xo_graph *graph, const xo_ids *components, uint32_t reward,
                     xo_context *ctx);

/* The state of a closed class at which its rounds begin and end: the one built first. */
uint32_t xo_class_home(const xo_graph *graph, uint32_t component);

/* A system on the closed classes whose solutions are totals until play is next at home. */
xo_system *xo_homeward_system(const xo_graph *graph);

/* The mean total of one round; `homeward` solves that system for the same earnings. */
bool xo_round_total(xo_number *out, xo_earnings *earnings, xo_solution *homeward, uint32_t home,
                    xo_context *ctx);

#endif
