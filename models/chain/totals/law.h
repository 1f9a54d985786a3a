/* The distribution of one total on its lattice, each question by the method that suits it. */
#ifndef XO_MODELS_CHAIN_TOTALS_LAW_H
#define XO_MODELS_CHAIN_TOTALS_LAW_H

#include "models/chain/solver.h"
#include "models/chain/totals/bracket.h"
#include "models/chain/totals/lattice.h"
#include "models/chain/totals/leap.h"
#include "models/chain/totals/sweep.h"

/* It serves one effort. What it keeps saves work, and changes no answer. */
typedef struct {
    xo_total total;
    xo_effort effort;
    xo_solver *solver; /* its own, since the values of a shared one vary with its past */
    xo_lattice lattice;
    xo_number finite; /* the chance that the total is */
    xo_walk ordered;
    xo_sweep sweep;
    xo_leap *leap;
    xo_bracket bracket;
    xo_bracket tail_bracket;
    fmpz_t grid; /* as xo_totals_grid gives it, in steps of the lattice */
} xo_law;

/* NULL after a failure. */
xo_law *xo_law_new(xo_total total, xo_context *ctx);
void xo_law_free(xo_law *law);

/* These take a total of the lattice's walk. */
bool xo_law_pmf(xo_number *out, xo_law *law, const fmpz_t total, xo_context *ctx);
/* With `tail` this is 1 - cdf. */
bool xo_law_cdf(xo_number *out, xo_law *law, const fmpz_t total, bool tail, xo_context *ctx);

/* Bounds on that total, and the doubt that there is if they differ. */
bool xo_law_quantile(fmpz_t low, fmpz_t high, xo_doubt *doubt, xo_law *law, const xo_number *q,
                     xo_context *ctx);

#endif
