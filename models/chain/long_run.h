/* What play does in the long run, once it is in a closed class: a component that no arrow leaves.
 *
 * Play there regenerates whenever it comes back to one chosen state, the class's home. A round is
 * the play from one such visit to the next. The graphs here are on all states of a chain with no
 * choice to make. */
#ifndef XO_MODELS_CHAIN_LONG_RUN_H
#define XO_MODELS_CHAIN_LONG_RUN_H

#include "models/chain/linear.h"

#define XO_SEVERAL (XO_ABSENT - 1)

/* Where play goes from a component. */
typedef struct {
    uint32_t ending; /* a state at which it can end, or XO_ABSENT */
    uint32_t home; /* of the one closed class that it comes to, or XO_SEVERAL; unless it can end */
} xo_destination;

/* One for each component. Release with xo_free. */
xo_destination *xo_destinations(const xo_graph *graph);

/* Fails, saying whether the mean total is infinite or undefined, for play that may come to any of
 * these closed classes. The reward is earned in at least one. */
bool xo_fail_endless(const xo_graph *graph, const xo_ids *classes, uint32_t reward,
                     xo_context *ctx);

/* Long-run means for each step, kept from question to question. The system is on the states outside
 * the closed classes. It and the graph outlive the rates. */
typedef struct xo_rates xo_rates;
xo_rates *xo_rates_new(const xo_graph *graph, xo_system *transient);
void xo_rates_free(xo_rates *rates);

/* XO_INVALID, naming a state, if play can end. */
bool xo_rates_value(xo_number *out, xo_rates *rates, uint32_t start, uint32_t reward,
                    xo_context *ctx);

#endif
