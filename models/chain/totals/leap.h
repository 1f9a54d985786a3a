/* Far totals of a small ordered walk, from the recurrence that its generating function gives. */
#ifndef XO_MODELS_CHAIN_TOTALS_LEAP_H
#define XO_MODELS_CHAIN_TOTALS_LEAP_H

#include "models/chain/totals/walk.h"

typedef struct xo_leap xo_leap;

/* A leap is made only if it should end within this. */
#define XO_MOST_LEAP_WORK 2e10

/* The walk outlives it, and `finite` is the chance that its total is finite. */
xo_leap *xo_leap_new(const xo_walk *walk, const xo_number *finite);
void xo_leap_free(xo_leap *leap);

/* A guess at the work for a total of so many bits; infinite for too large a walk. */
double xo_leap_work(const xo_leap *leap, slong bits, const xo_context *ctx);

bool xo_leap_pmf(xo_number *out, xo_leap *leap, const fmpz_t total, xo_context *ctx);

/* The chance of a total that is at most this one, or with `tail` above it. */
bool xo_leap_cdf(xo_number *out, xo_leap *leap, const fmpz_t total, bool tail, xo_context *ctx);

/* For q below the chance of a finite total; `bits` is a guess at the answer's. */
bool xo_leap_quantile(fmpz_t out, xo_leap *leap, const xo_number *q, slong bits, xo_context *ctx);

#endif
