/* Reading a computation as a function, by following its operations with a tracker. */
#ifndef XO_MODELS_ANALYSIS_FOLLOW_H
#define XO_MODELS_ANALYSIS_FOLLOW_H

#include "models/analysis/expansion.h"
#include "numeric/root.h"

/* The function that `f` computes from `argument`. It runs `f` once for each way through its
 * comparisons. `for_limit` says that only a limit is wanted of it. */
xo_fn *xo_follow(xo_analysis *a, xo_fn *argument, xo_function f, void *data, bool for_limit);

/* What is being followed now. */
typedef struct {
    xo_analysis *analysis; /* NULL if nothing is */
    bool for_limit;
    int depth; /* the number of variables in use */
} xo_following;

xo_following xo_following_now(const xo_context *ctx);

/* While something is followed: the function that a number stands for, and the other way round. */
xo_fn *xo_fn_of_number(const xo_number *x, xo_context *ctx);
bool xo_number_of_fn(xo_number *out, xo_fn *f, xo_context *ctx);

#endif
