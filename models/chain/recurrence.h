/* Far totals of a small ordered walk, from the recurrence that its generating function gives. */
#ifndef XO_MODELS_CHAIN_RECURRENCE_H
#define XO_MODELS_CHAIN_RECURRENCE_H

#include "models/chain/walk.h"

typedef struct xo_recurrence xo_recurrence;

/* Most work that the recurrence may cost; above this, another method is used. */
#define XO_MOST_RECURRENCE_WORK 2e10

/* The walk outlives it, and `finite` is the chance that its total is finite. */
xo_recurrence *xo_recurrence_new(const xo_walk *walk, const xo_number *finite);
void xo_recurrence_free(xo_recurrence *recurrence);

/* A guess at the work for a total of so many bits; infinite for too large a walk. */
double xo_recurrence_work(const xo_recurrence *recurrence, slong bits, const xo_context *ctx);

bool xo_recurrence_pmf(xo_number *out, xo_recurrence *recurrence, const fmpz_t total,
                       xo_context *ctx);

/* The chance of a total that is at most this one, or with `tail` above it. */
bool xo_recurrence_cdf(xo_number *out, xo_recurrence *recurrence, const fmpz_t total, bool tail,
                       xo_context *ctx);

/* For q below the chance of a finite total; `bits` is a guess at the answer's. */
bool xo_recurrence_quantile(fmpz_t out, xo_recurrence *recurrence, const xo_number *q, slong bits,
                            xo_context *ctx);

#endif
