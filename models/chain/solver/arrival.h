/* Which states arrive at a goal surely, never or perhaps, and with what chance. */
#ifndef XO_MODELS_CHAIN_SOLVER_ARRIVAL_H
#define XO_MODELS_CHAIN_SOLVER_ARRIVAL_H

#include "models/chain/linear.h"
#include "models/chain/solver.h"

/* What may become of play from a state: a set of these. */
typedef uint8_t xo_fate;
enum { XO_ARRIVES = 1, XO_MISSES = 2 };

typedef struct {
    const xo_chain *chain;
    bool *states;
    bool stop;
    xo_fate *fates;    /* of each state */
    xo_system *system; /* on the states that have both fates */
    xo_solution *solution;
} xo_arrival;

xo_arrival *xo_arrival_new(const xo_chain *chain, xo_targets targets);
void xo_arrival_free(xo_arrival *arrival);

/* In these two, the state may be XO_STOP. */
xo_fate xo_arrival_fate(const xo_arrival *arrival, uint32_t state);
bool xo_arrival_chance(xo_number *out, const xo_arrival *arrival, uint32_t state, xo_context *ctx);

#endif
