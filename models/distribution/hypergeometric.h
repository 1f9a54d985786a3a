/* The hypergeometric distribution: k successes in draws without replacement. Its callers need
 * xo_urn and the last three functions; the rest are declared so that each method can be tested
 * against the other. */
#ifndef XO_MODELS_DISTRIBUTION_HYPERGEOMETRIC_H
#define XO_MODELS_DISTRIBUTION_HYPERGEOMETRIC_H

#include "numeric/number.h"

/* A 2 x 2 contingency table. A step into the tail takes 1 from each falling cell and adds 1 to
 * each rising cell. In each pair the smaller comes first. A zeroed table is initialised. */
typedef struct {
    fmpz falling[2];
    fmpz rising[2];
} xo_contingency;

/* The chance of the table. */
void xo_contingency_mass(arb_t out, const xo_contingency *table, slong precision);

/* The tail over its first term, by adding so many terms. */
bool xo_contingency_by_terms(arb_t out, const xo_contingency *table, slong terms, slong precision,
                             xo_context *ctx);

/* The sum of the terms from 0 to L = spacing * intervals, from every spacing-th of them. */
typedef struct {
    fmpz_t spacing; /* h */
    slong intervals;
    slong corrections; /* M, the number of Bernoulli terms */
    slong log_length;  /* coefficients of a term's logarithm to compute; the rest are bounded */
} xo_euler_maclaurin;

/* The tail over its first term, by the Euler-Maclaurin formula. */
bool xo_contingency_by_euler_maclaurin(arb_t out, const xo_contingency *table,
                                       const xo_euler_maclaurin *rule, slong precision,
                                       xo_context *ctx);

/* The chance of a table at or past the mode and of all after it, by the cheaper method. */
bool xo_contingency_tail(arb_t out, const xo_contingency *table, xo_context *ctx);

typedef struct {
    const xo_number *population;
    const xo_number *successes;
    const xo_number *draws;
} xo_urn;

/* Exactly k, at most k, and more than k. Each checks its arguments. */
bool xo_hypergeom_pmf(xo_number *out, const xo_number *k, xo_urn urn, xo_context *ctx);
bool xo_hypergeom_cdf(xo_number *out, const xo_number *k, xo_urn urn, xo_context *ctx);
bool xo_hypergeom_sf(xo_number *out, const xo_number *k, xo_urn urn, xo_context *ctx);

#endif
