/* The normal, t, chi-squared, F, beta and gamma distributions. They are made of operations that a
 * trace records and a tracker follows, and each function checks its arguments. */
#ifndef XO_MODELS_DISTRIBUTION_CONTINUOUS_H
#define XO_MODELS_DISTRIBUTION_CONTINUOUS_H

#include "models/distribution/tail.h"
#include "numeric/root.h"

typedef enum { XO_NORMAL, XO_STUDENT, XO_CHI2, XO_GAMMA, XO_FISHER, XO_BETA } xo_continuous_family;

static inline size_t xo_shape_count(xo_continuous_family family) {
    return family == XO_NORMAL ? 0 : family >= XO_FISHER ? 2 : 1;
}

/* The value is loc + scale Z, where Z has the family's standard form. Both may be NULL. */
typedef struct {
    xo_continuous_family family;
    const xo_number *shapes[2];
    const xo_number *loc;
    const xo_number *scale;
} xo_continuous;

bool xo_continuous_density(xo_number *out, const xo_number *x, xo_continuous law, xo_context *ctx);
bool xo_continuous_tail(xo_number *out, xo_tail tail, const xo_number *x, xo_continuous law,
                        xo_context *ctx);

/* Gives a root its step in the trace. */
typedef bool (*xo_root_recorder)(xo_number *root, const xo_sign_change *, xo_function, void *data,
                                 xo_context *);

/* The x at which that tail is q. */
bool xo_continuous_quantile(xo_number *out, xo_tail tail, const xo_number *q, xo_continuous law,
                            xo_root_recorder record, xo_context *ctx);

/* The regularised incomplete gamma function if `b` is NULL, and else the beta function's lower
 * tail, as one step. The arguments are in their domain. */
bool xo_incomplete(xo_number *out, xo_tail tail, const xo_number *x, const xo_number *a,
                   const xo_number *b, xo_context *ctx);

#endif
