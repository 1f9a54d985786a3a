/* The total of one reward as a walk on whole numbers, and which totals are possible. */
#ifndef XO_MODELS_CHAIN_LATTICE_H
#define XO_MODELS_CHAIN_LATTICE_H

#include "models/chain/walk.h"

/* The total of a reward from a start. */
typedef struct {
    const xo_chain *chain;
    uint32_t start;
    uint32_t reward;
    bool upper;   /* an inexact amount stands at its upper bound, and else at its lower */
    bool negated; /* the total of the amounts with their signs changed */
} xo_total;

/* A finite total is origin + k span, where k is the total of the walk. No wider span would do. */
typedef struct {
    xo_walk walk; /* has no nodes when the total is sure to be infinite */
    fmpq_t span;
    fmpq_t origin;
    bool shifted;    /* the walk has the excesses of the amounts, and not the amounts themselves */
    fmpz_t least;    /* k */
    fmpz_t greatest; /* finite k, unless there is a `repeating` state */
    /* A state on a cycle that loses and can be left, or XO_ABSENT. With one, k has no least, the
     * walk has negative amounts, and `least`, `greatest` and `repeating` mean nothing. */
    uint32_t losing;
    uint32_t repeating; /* a state on a cycle that earns and can be left, or XO_ABSENT */
    uint32_t unending;  /* a state from which the total is infinite, or XO_ABSENT */
    bool *settled;      /* for each state of the chain: nothing more is earned from it */
    xo_doubt doubt;     /* of the amounts */
} xo_lattice;

/* The number itself if it is exact, and else one of its bounds. */
bool xo_total_bound(fmpq_t out, const xo_number *x, bool upper, xo_context *ctx);

/* Fails with the message for a loss in that state which play can repeat. */
bool xo_total_refuse_loss(const xo_chain *chain, uint32_t state, xo_context *ctx);

/* Clear it after a failure too. */
bool xo_lattice_init(xo_lattice *lattice, xo_total total, xo_context *ctx);
void xo_lattice_clear(xo_lattice *lattice);

#endif
