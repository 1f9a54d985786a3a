/* Chains whose numbers a tracker follows. Only the arithmetic of numeric/number.h is used, so that
 * each answer gets its slopes or its formula. */
#ifndef XO_MODELS_CHAIN_TRACKED_H
#define XO_MODELS_CHAIN_TRACKED_H

#include "models/chain/graph.h"
#include "models/chain/policy.h"
#include "numeric/tracker.h"

/* A chance that varies may be 0 for some values. The graph decides the same things without such
 * arrows if play can end from every state by the others, so this demands a positive chance of just
 * enough of them. */
bool xo_chain_demand_support(const xo_chain *chain, xo_context *ctx);

/* x = b + P x on the states of a graph, which outlives it. */
typedef struct xo_tracked_solution xo_tracked_solution;

xo_tracked_solution *xo_tracked_solution_new(const xo_graph *graph, xo_right_side side, void *data);
void xo_tracked_solution_free(xo_tracked_solution *solution);

/* `done` is false where that is past the tracker's room, and plain bounds will do. */
bool xo_tracked_value(bool *done, xo_number *out, xo_tracked_solution *solution, uint32_t state,
                      xo_context *ctx);

/* Whether to follow so many steps of the chain term by term. It fails if a formula needs that, and
 * it is past the tracker's room. */
bool xo_tracks_steps(bool *tracks, const xo_chain *chain, uint64_t steps, xo_context *ctx);

/* Backward induction, in which XO_STOP is worth `stop`. */
bool xo_tracked_horizon(xo_number *out, const xo_finite_horizon *problem, const xo_number *stop,
                        xo_id_range wanted, xo_context *ctx);

#endif
