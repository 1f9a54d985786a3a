/* Solves x = b + P x on some states of a chain, with x = 0 on the others. Every question about a
 * chain comes down to this; known values elsewhere belong in b. */
#ifndef XO_MODELS_CHAIN_LINEAR_H
#define XO_MODELS_CHAIN_LINEAR_H

#include "models/chain/graph.h"

/* P, with its components, orders and factors, which all right-hand sides share. */
typedef struct xo_system xo_system;

/* The chain and the selection (see xo_chain_arrows) outlive the system; `unknown` need not, and is
 * NULL for all states. A value is XO_INVALID if play from its state may stay among the unknown
 * states for ever. */
xo_system *xo_system_new(const xo_chain *chain, const uint32_t *selection, const bool *unknown);
void xo_system_free(xo_system *system);

/* Lets it guess with the factors in doubles of a system on the same states, wherever their
 * components agree. The lender, which may be NULL, outlives it, and its own answers are unchanged.
 */
void xo_system_borrow(xo_system *system, const xo_system *lender);

/* x for one b. Values are worked out when they are first needed, and kept. */
typedef struct xo_solution xo_solution;

/* The system and the data outlive the solution. */
xo_solution *xo_solution_new(xo_system *system, xo_right_side side, void *data);
void xo_solution_free(xo_solution *solution);

/* Solves all that the state reaches and no more, so that asking for every state in turn costs one
 * solution. The value is exact if that is cheap. */
bool xo_solution_value(xo_number *out, xo_solution *solution, uint32_t state, xo_context *ctx);

/* The same for all states, and a b that is needed only once. */
bool xo_system_solve(xo_number *out, xo_system *system, xo_right_side side, void *data,
                     xo_context *ctx);

/* One reward of a chain under a selection (see xo_chain_arrows). */
typedef struct {
    const xo_chain *chain;
    const uint32_t *selection;
    uint32_t reward;
} xo_earnings;

/* The xo_right_side of a mean total: the mean reward of one step. Its data is an xo_earnings, and
 * it never fails. */
bool xo_step_earnings(xo_number *out, void *data, uint32_t state, xo_context *ctx);

#endif
