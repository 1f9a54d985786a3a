/* Transient analysis: follows play one step at a time, in the states where it can be. */
#ifndef XO_MODELS_CHAIN_STEPPER_H
#define XO_MODELS_CHAIN_STEPPER_H

#include "models/chain/graph.h"

typedef enum { XO_EVER_THERE, XO_THERE_AT_THE_END } xo_transient_kind;

/* A chain as one question about a number of steps sees it.
 *
 * Play is in a slot: a state, or the slot `outside` after the last of them. That holds the play
 * that has arrived for XO_EVER_THERE, and otherwise the play that took an arrow to XO_STOP. */
typedef struct {
    const xo_chain *chain;
    xo_transient_kind kind;
    uint32_t start;
    uint32_t outside;
    xo_targets goal;
    bool *marks;      /* of the goal */
    bool *rests;      /* for each slot: play never leaves it */
    xo_ids reached;   /* the slots that play can be in */
    uint64_t arrows;  /* that those have; one for a slot that rests */
    uint64_t longest; /* play rests after this many steps at most; UINT64_MAX if it may not */
} xo_transient;

void xo_transient_init(xo_transient *problem, const xo_chain *chain, uint32_t start,
                       xo_targets targets, xo_transient_kind kind);
void xo_transient_clear(xo_transient *problem);

/* The slot of play that comes to a state or XO_STOP; XO_ABSENT when it no longer matters. */
static inline uint32_t xo_transient_slot(const xo_transient *problem, uint32_t state) {
    if (problem->kind == XO_THERE_AT_THE_END) {
        return state == XO_STOP ? problem->outside : state;
    }
    if (state == XO_STOP ? problem->goal.stop : problem->goal.states[state]) {
        return problem->outside;
    }
    return state == XO_STOP || problem->rests[state] ? XO_ABSENT : state;
}

/* Whether play in a slot is part of the answer. */
static inline bool xo_transient_counts(const xo_transient *problem, xo_targets targets,
                                       uint32_t slot) {
    return slot == problem->outside ? problem->kind == XO_EVER_THERE || targets.stop
                                    : targets.states[slot];
}

typedef struct xo_stepper xo_stepper;

/* In fractions for precision 0, and otherwise in floats. The problem outlives the stepper. */
xo_stepper *xo_stepper_new(const xo_transient *problem, slong precision);
void xo_stepper_free(xo_stepper *stepper);

/* The problem's answer. Fractions are imprecise when they are not cheap. */
bool xo_stepper_value(xo_number *out, xo_stepper *stepper, uint64_t steps, xo_context *ctx);

/* The most products of floats that xo_stepper_value would take. */
double xo_stepper_most_work(const xo_stepper *stepper, uint64_t steps);

/* Whether play is now as it is after that many steps, and the chance that it is at a target. */
bool xo_stepper_stands_at(const xo_stepper *stepper, uint64_t steps);
bool xo_stepper_present(xo_number *out, xo_stepper *stepper, xo_targets targets, xo_context *ctx);

#endif
