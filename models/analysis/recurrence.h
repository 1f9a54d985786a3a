/* Sequences given by a linear recurrence, as functions of their index. */
#ifndef XO_MODELS_ANALYSIS_RECURRENCE_H
#define XO_MODELS_ANALYSIS_RECURRENCE_H

#include "numeric/root.h"

enum { XO_MOST_RECURRENCE_ORDER = 24 };

typedef struct {
    const char *name;
    xo_function term; /* its calls of itself at a varied index go to xo_recurrence_earlier */
    void *data;
    struct xo_fn *index; /* while the term is being followed */
} xo_recurrence;

/* Both are for use while something is being followed, and `at` varies with it. */
bool xo_recurrence_solve(xo_number *out, xo_recurrence *sequence, const xo_number *at,
                         xo_context *ctx);
bool xo_recurrence_earlier(xo_number *out, const xo_recurrence *sequence, const xo_number *at,
                           xo_context *ctx);

#endif
