/* The totals of an ordered walk in rising order. Only those that occur cost anything. */
#ifndef XO_MODELS_CHAIN_SWEEP_H
#define XO_MODELS_CHAIN_SWEEP_H

#include "models/chain/walk.h"

/* The chance of arriving at a node with a total, by one move. */
typedef struct {
    fmpz total;
    uint32_t node;
    xo_number chance;
} xo_pending;

typedef struct {
    fmpz total;
    xo_number pmf;
    xo_number cdf;
} xo_atom;

/* The sweep as it stood at one of its pauses. These fall at fixed amounts of work, so an answer
 * that is read from a stage is the same however far other questions have taken the sweep. */
typedef struct {
    fmpz next;    /* the least pending total; every total below it is among the atoms */
    size_t atoms; /* found so far */
    double work;
    double move_work; /* of the next move */
    bool ended;       /* nothing is pending */
    bool full;        /* there is no room to go on */
    bool rounded;
    xo_number beyond; /* the chance of all but those atoms; set only if their cdf is a ball */
    xo_number *tails; /* the chance of a total above each atom new to this stage, or NULL */
} xo_stage;

/* A zeroed one is safe to clear. */
typedef struct {
    const xo_walk *walk;
    XO_ARRAY(xo_pending) pending; /* a heap */
    XO_ARRAY(xo_atom) atoms;
    xo_number *rounded; /* the walk's chances as balls; NULL while fractions are cheap */
    double work;
    xo_number unending; /* the chance of the moves to XO_UNENDING so far */
    XO_ARRAY(xo_stage) stages;
} xo_sweep;

void xo_sweep_init(xo_sweep *sweep, const xo_walk *walk);
void xo_sweep_clear(xo_sweep *sweep);

/* Sweeps until that stage exists; the one before it has not ended. */
bool xo_sweep_reach(xo_sweep *sweep, size_t stage, xo_context *ctx);

/* A guess at the work from that stage to a total; infinite when there is no room. */
double xo_sweep_work_left(const xo_sweep *sweep, size_t stage, const fmpz_t total,
                          const xo_context *ctx);

/* The last atom so far that is at most the total, or NULL. */
const xo_atom *xo_sweep_find(const xo_sweep *sweep, const fmpz_t total);

/* The chance of a total above the atom's, infinite ones included. */
void xo_sweep_tail(xo_number *out, xo_sweep *sweep, const xo_atom *atom, const xo_context *ctx);

/* The first total whose cdf is at least q; that of the stage's last atom is. */
bool xo_sweep_quantile(fmpz_t out, const xo_sweep *sweep, size_t stage, const xo_number *q,
                       xo_context *ctx);

#endif
