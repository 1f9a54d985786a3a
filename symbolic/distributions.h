/* Distribution functions that are products of gamma functions and powers. */
#ifndef XO_SYMBOLIC_DISTRIBUTIONS_H
#define XO_SYMBOLIC_DISTRIBUTIONS_H

#include "exact/containers.h"

#include <stdbool.h>

enum { XO_MOST_DISTRIBUTION_ARGUMENTS = 4, XO_MOST_DISTRIBUTION_COUNTS = 9 };

/* 1, p or 1 - p, for the parameter p. */
typedef enum { XO_BASE_ONE, XO_BASE_PARAMETER, XO_BASE_COMPLEMENT } xo_count_base;

/* The count c = constant + the sum of weights[i] times argument i. It gives the factors
 * Gamma(c + shift)^power and base^c, and the function is constant wherever c <= -1. */
typedef struct {
    slong weights[XO_MOST_DISTRIBUTION_ARGUMENTS];
    slong constant;
    slong shift;
    slong power;
    xo_count_base base;
} xo_count_factors;

/* The function is the product of these factors and of one that depends on the parameter alone. Its
 * first argument is the outcome. */
typedef struct xo_gamma_product {
    size_t parameter; /* the argument that is not a count, or 0 for none */
    bool complement;  /* the product is 1 minus the function */
    size_t count;
    xo_count_factors counts[XO_MOST_DISTRIBUTION_COUNTS];
} xo_gamma_product;

extern const xo_gamma_product xo_binom_pmf_formula, xo_nbinom_pmf_formula, xo_poisson_pmf_formula,
    xo_geom_pmf_formula, xo_geom_sf_formula, xo_geom_cdf_formula, xo_hypergeom_pmf_formula;

#endif
