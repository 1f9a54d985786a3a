/* A hypergeometric outcome as a table of two rows and two columns, and the terms that follow it.
 * docs/methods/quantiles.md derives the bounds. */
#ifndef XO_MODELS_DISTRIBUTION_FOURFOLD_H
#define XO_MODELS_DISTRIBUTION_FOURFOLD_H

#include "exact/context.h"

#include <arb.h>
#include <arb_poly.h>

/* A step into the tail takes 1 from each falling cell and adds 1 to each rising cell. In each pair
 * the smaller comes first, and no cell is negative. A zeroed table is valid. */
typedef struct {
    fmpz falling[2];
    fmpz rising[2];
} xo_fourfold;

/* The chance of the table. */
void xo_fourfold_mass(arb_t out, const xo_fourfold *table, slong precision);

/* out -= the log of the product of the cells' factorials after steps + t steps, as a series in t.
 */
void xo_fourfold_divide_by_cells(arb_poly_t out, const xo_fourfold *table, const fmpz_t steps,
                                 slong length, slong precision);

/* The precision that such logarithms need for a term of that precision. */
slong xo_fourfold_log_precision(const xo_fourfold *table, slong precision);

/* The term after `steps` steps, times top / bottom, is the next one. */
void xo_fourfold_ratio(fmpz_t top, fmpz_t bottom, const xo_fourfold *table, const fmpz_t steps);

/* Widens the sum by the terms after `last`, the one after `steps` steps. */
void xo_fourfold_allow_for_rest(arb_t sum, const arb_t last, const xo_fourfold *table,
                                const fmpz_t steps);

/* The tail over its first term. Too few terms only make the bounds wide or infinite. */
bool xo_fourfold_by_terms(arb_t out, const xo_fourfold *table, slong terms, slong precision,
                          xo_context *ctx);

#endif
