/* Sums, products and limits of any function with an expansion, over its whole variable 0.
 *
 * Each is XO_INVALID with the word "diverges" when that is proved. Where no method reaches the
 * accuracy, a sum may give a bracket, and the context then has the reason. */
#ifndef XO_MODELS_ANALYSIS_SERIES_H
#define XO_MODELS_ANALYSIS_SERIES_H

#include "models/analysis/expansion.h"

typedef struct {
    xo_fn *term;
    bool product;
    const fmpz *first; /* at least 0 */
    const fmpz *end;   /* past the last; NULL for none */
    /* The sum or product of so many terms, from `first` plus `skipped` on. NULL to find them from
     * the function. */
    bool (*head)(xo_number *out, slong skipped, slong count, void *data);
    void *data;
} xo_general_series;

bool xo_general_total(xo_number *out, xo_analysis *a, const xo_general_series *series);
bool xo_general_limit(xo_number *out, xo_analysis *a, xo_fn *f);

#endif
