/* Quantiles of the distributions on the whole numbers, by one search that serves every family. */
#ifndef XO_MODELS_DISTRIBUTION_QUANTILE_H
#define XO_MODELS_DISTRIBUTION_QUANTILE_H

#include "models/distribution/tail.h"

/* In the order that the family's own functions take them. */
typedef struct {
    const xo_number *first, *second, *third;
} xo_parameters;

/* The support and the first two moments. With a variance of 0 the ends mean nothing, and the one
 * value is the mean, rounded up. */
typedef struct {
    xo_number least, greatest;
    bool unbounded; /* there is no greatest */
    xo_number mean, variance;
} xo_family_summary;

typedef struct {
    /* The chance of at most k, or of more. It checks the parameters. */
    bool (*tail)(xo_number *out, xo_tail tail, const xo_number *k, xo_parameters parameters,
                 xo_context *ctx);
    /* Needs parameters that `tail` has accepted, and an `out` of zeros. */
    bool (*summary)(xo_family_summary *out, xo_parameters parameters, xo_context *ctx);
} xo_family;

extern const xo_family xo_binom_family;
extern const xo_family xo_nbinom_family;
extern const xo_family xo_geom_family;
extern const xo_family xo_poisson_family;
extern const xo_family xo_hypergeom_family;

/* The least k of the support whose lower tail is at least q, or whose upper tail is at most q.
 * It checks its arguments, and is imprecise while a tail cannot be told from q. */
bool xo_quantile(xo_number *out, xo_tail tail, const xo_number *q, const xo_family *family,
                 xo_parameters parameters, xo_context *ctx);

#endif
