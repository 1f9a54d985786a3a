/* A chain as one question about a number of steps sees it. */
#ifndef XO_MODELS_CHAIN_HORIZON_ROUTE_H
#define XO_MODELS_CHAIN_HORIZON_ROUTE_H

#include "models/chain/graph.h"
#include "models/chain/solver.h"

typedef enum { XO_EVER_THERE, XO_THERE_AT_THE_END } xo_route_kind;

/* Play is in a slot: a state, or the slot `outside` after the last of them. That holds the play
 * that has arrived for XO_EVER_THERE, and otherwise the play that took an arrow to XO_STOP. */
typedef struct {
    const xo_chain *chain;
    xo_route_kind kind;
    uint32_t start;
    uint32_t outside;
    bool *states; /* the targets */
    bool stop;
    bool *rests;      /* for each slot: play never leaves it */
    xo_ids reached;   /* the slots that play can be in */
    uint64_t arrows;  /* that those have; one for a slot that rests */
    uint64_t longest; /* play rests after this many steps at most; UINT64_MAX if it may not */
} xo_route;

void xo_route_init(xo_route *route, const xo_chain *chain, uint32_t start, xo_targets targets,
                   xo_route_kind kind);
void xo_route_clear(xo_route *route);
bool xo_route_aims_at(const xo_route *route, xo_targets targets);

static inline xo_targets xo_route_targets(const xo_route *route) {
    return (xo_targets){route->states, route->stop};
}

/* The slot of play that comes to a state or XO_STOP; XO_ABSENT when it no longer matters. */
static inline uint32_t xo_route_slot(const xo_route *route, uint32_t state) {
    if (route->kind == XO_THERE_AT_THE_END) {
        return state == XO_STOP ? route->outside : state;
    }
    if (state == XO_STOP ? route->stop : route->states[state]) {
        return route->outside;
    }
    return state == XO_STOP || route->rests[state] ? XO_ABSENT : state;
}

/* Whether play in a slot is part of the answer. */
static inline bool xo_route_counts(const xo_route *route, xo_targets targets, uint32_t slot) {
    return slot == route->outside ? route->kind == XO_EVER_THERE || targets.stop
                                  : targets.states[slot];
}

#endif
