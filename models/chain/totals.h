/* The distribution of the total of a reward, in a chain with no choice left to make.
 *
 * Endless play that earns nothing adds nothing, and endless play that goes on earning has an
 * infinite total. A reward may be negative, unless play can repeat a loss without bound. Where the
 * exact lattice of totals is too long, a value is a bracket (docs/methods/totals.md). */
#ifndef XO_MODELS_CHAIN_TOTALS_H
#define XO_MODELS_CHAIN_TOTALS_H

#include "models/chain/chain.h"

/* Keeps what has been worked out for one chain from question to question. An answer depends on
 * the question and the effort alone. */
typedef struct xo_totals xo_totals;

/* The chain outlives it. A `hasty` one, for figures that no one asked for by name,
 * turns to brackets after a small part of the usual work. */
xo_totals *xo_totals_new(const xo_chain *chain, bool hasty);
void xo_totals_free(xo_totals *totals);

/* The chance that the total is x, that it is at most x, and that it is above x. */
bool xo_chain_pmf(xo_number *out, xo_totals *totals, uint32_t start, uint32_t reward,
                  const xo_number *x, xo_context *ctx);
bool xo_chain_cdf(xo_number *out, xo_totals *totals, uint32_t start, uint32_t reward,
                  const xo_number *x, xo_context *ctx);
bool xo_chain_sf(xo_number *out, xo_totals *totals, uint32_t start, uint32_t reward,
                 const xo_number *x, xo_context *ctx);

/* The least possible total whose cdf is at least q. An infinite one is XO_INVALID. */
bool xo_chain_quantile(xo_number *out, xo_totals *totals, uint32_t start, uint32_t reward,
                       const xo_number *q, xo_context *ctx);

/* The unit of a grid of totals on which the latest cdf, sf or quantile can be found again, or 0
 * when the totals below it are few or far apart. */
void xo_totals_grid(fmpq_t out, const xo_totals *totals);

#endif
