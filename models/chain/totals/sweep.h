/* The totals of an ordered walk in rising order. Only those that occur cost anything. */
#ifndef XO_MODELS_CHAIN_TOTALS_SWEEP_H
#define XO_MODELS_CHAIN_TOTALS_SWEEP_H

#include "models/chain/totals/walk.h"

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

typedef struct {
    double work;
    double total;
} xo_milestone;

/* A zeroed one is safe to clear. */
typedef struct {
    const xo_walk *walk;
    XO_ARRAY(xo_pending) pending; /* a heap; every total below its first is among the atoms */
    XO_ARRAY(xo_atom) atoms;
    xo_number *rounded; /* the walk's chances as balls; NULL while fractions are cheap */
    double work;
    xo_milestone earlier; /* at between a quarter and half of the work */
    xo_milestone later;
} xo_sweep;

void xo_sweep_init(xo_sweep *sweep, const xo_walk *walk);
void xo_sweep_clear(xo_sweep *sweep);

/* Follows the moves from the first pending node and total. */
bool xo_sweep_advance(xo_sweep *sweep, xo_context *ctx);

/* A guess at the work left before the sweep passes that total; infinite when it has no room. */
double xo_sweep_work_left(const xo_sweep *sweep, double total, const xo_context *ctx);

/* The last atom so far that is at most the total, or NULL. */
const xo_atom *xo_sweep_find(const xo_sweep *sweep, const fmpz_t total);

/* The first total whose cdf is at least q; the last atom's is. */
bool xo_sweep_quantile(fmpz_t out, const xo_sweep *sweep, const xo_number *q, xo_context *ctx);

#endif
