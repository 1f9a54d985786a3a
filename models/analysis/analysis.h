/* The door to this folder: sums, products, limits and integrals of any computation on one number.
 * Each leaves one step in a trace, for which the verifier has no rule. */
#ifndef XO_MODELS_ANALYSIS_ANALYSIS_H
#define XO_MODELS_ANALYSIS_ANALYSIS_H

#include "models/series/series.h"
#include "numeric/root.h"

/* The index takes the values first, first + step, and so on. */
typedef struct {
    const char *name;
    const xo_number *first;
    const xo_number *step;
    const xo_number *count; /* NULL for no end */
    xo_function term;
    /* The sum or product of `count` terms, after the first `skipped`. */
    bool (*terms)(xo_number *out, slong skipped, slong count, void *data);
    void *data;
} xo_indexed;

bool xo_analyse_series(xo_number *out, xo_series_kind kind, const xo_indexed *series,
                       xo_context *ctx);

/* An end is NULL for -inf or inf. The ends may come in either order. */
bool xo_analyse_integral(xo_number *out, const char *name, xo_function f, void *data,
                         const xo_number *from, const xo_number *to, xo_context *ctx);

/* Whether one of those is now following its computation. A sum or product in it that rests on the
 * variable must then go to xo_analyse_inner, whose count may rest on it too. */
bool xo_is_analysing(const xo_context *ctx);
bool xo_analyse_inner(xo_number *out, bool product, const xo_indexed *series, xo_context *ctx);

#endif
