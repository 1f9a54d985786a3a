/* Policies for a chain with choices: what one is to achieve, its values, and the chain that it
 * induces. */
#ifndef XO_MODELS_CHAIN_POLICY_H
#define XO_MODELS_CHAIN_POLICY_H

#include "models/chain/chain.h"

/* The sign of a change for the better. */
typedef enum { XO_MINIMIZE = -1, XO_MAXIMIZE = 1 } xo_sense;

/* With no step to go, a state is worth its end value. With one more it is worth the best mean, over
 * its choices, of the amount and the worth of where it leads; XO_STOP is worth 0. A state keeps its
 * worth if it is held or has no choices. Each array is NULL, or has an entry for each state. */
typedef struct {
    const xo_chain *chain;
    xo_sense sense;
    uint32_t reward;       /* or XO_NO_REWARD */
    uint64_t steps;        /* up to XO_MOST_STEPS */
    const bool *targets;   /* their end value is 1, and that of the others 0 */
    const xo_number *ends; /* end values in place of those */
    const bool *held;      /* the targets too, for the chance of reaching one within the steps */
} xo_finite_horizon;

/* A reward that no arrow earns. */
#define XO_NO_REWARD (XO_STEPS - 1)

/* With a goal, the aim is the chance of ever being there, over all policies, endless ones too.
 * Otherwise it is the mean total of the reward, over the policies under which play surely ends. */
typedef struct {
    const xo_chain *game;
    uint32_t start;
    xo_sense sense;
    uint32_t reward; /* XO_NO_REWARD with a goal */
    xo_targets goal; /* its states are NULL for none */
} xo_policy_question;

/* The values and the selection are each other's witness: at a solved state, the selected choice
 * gives the value, and none that leads only to solved states does better. A zeroed one is safe to
 * clear. */
typedef struct {
    uint32_t count;      /* of states */
    bool *solved;        /* some policy that counts comes here from the start */
    xo_number *values;   /* proven at each solved state, and exact if that is cheap */
    uint32_t *selection; /* see xo_chain_arrows; of equal choices, the first that ends play */
    xo_doubt *doubts;    /* not empty where the bounds did not show which choice is the best */
} xo_optimum;

void xo_optimum_init(xo_optimum *optimum, uint32_t count);
void xo_optimum_clear(xo_optimum *optimum);

/* Marks the states that the selection reaches from the start without going on from one in `ends`,
 * which may be NULL. It is imprecise if a choice on the way is in doubt. Release with xo_free. */
bool xo_optimum_reached(bool **out, const xo_optimum *optimum, const xo_chain *chain,
                        uint32_t start, const bool *ends, xo_context *ctx);

/* Makes the chain in which the states marked `kept` take their selected choice, or keep them all
 * if the selection is NULL, and the others have none. Its states have the same numbers and names.
 */
void xo_chain_induce(xo_chain *out, const xo_chain *chain, const uint32_t *selection,
                     const bool *kept);

/* The two ways in which there is no best choice to give at a state. Both are false. */
bool xo_fail_unbounded(const xo_chain *chain, uint32_t state, xo_sense sense, xo_context *ctx);
bool xo_fail_too_close(const xo_chain *chain, uint32_t state, xo_doubt doubt, xo_context *ctx);

#endif
