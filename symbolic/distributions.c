#include "symbolic/distributions.h"

/* (k, n, p): p^k / k! * (1 - p)^(n - k) / (n - k)! * n! */
const xo_gamma_product xo_binom_pmf_formula = {.parameter = 2,
                                               .count = 3,
                                               .counts = {{{1, 0}, 0, 1, -1, XO_BASE_PARAMETER},
                                                          {{-1, 1}, 0, 1, -1, XO_BASE_COMPLEMENT},
                                                          {{0, 1}, 0, 1, 1, XO_BASE_ONE}}};

/* (k, r, p): (1 - p)^k / k! * p^r / Gamma(r) * Gamma(k + r) */
const xo_gamma_product xo_nbinom_pmf_formula = {.parameter = 2,
                                                .count = 3,
                                                .counts = {{{1, 0}, 0, 1, -1, XO_BASE_COMPLEMENT},
                                                           {{0, 1}, 0, 0, -1, XO_BASE_PARAMETER},
                                                           {{1, 1}, 0, 0, 1, XO_BASE_ONE}}};

/* (k, mean): exp(-mean) mean^k / k! */
const xo_gamma_product xo_poisson_pmf_formula = {
    .parameter = 1, .count = 1, .counts = {{{1}, 0, 1, -1, XO_BASE_PARAMETER}}};

/* (k, p): p (1 - p)^(k - 1) */
const xo_gamma_product xo_geom_pmf_formula = {
    .parameter = 1, .count = 1, .counts = {{{1}, -1, 0, 0, XO_BASE_COMPLEMENT}}};

/* (k, p): (1 - p)^k */
const xo_gamma_product xo_geom_sf_formula = {
    .parameter = 1, .count = 1, .counts = {{{1}, 0, 0, 0, XO_BASE_COMPLEMENT}}};

/* (k, p): 1 - (1 - p)^k */
const xo_gamma_product xo_geom_cdf_formula = {
    .parameter = 1, .complement = true, .count = 1, .counts = {{{1}, 0, 0, 0, XO_BASE_COMPLEMENT}}};

/* (k, N, K, n): K! n! (N - K)! (N - n)! / (k! (K - k)! (n - k)! (N - K - n + k)! N!) */
const xo_gamma_product xo_hypergeom_pmf_formula = {
    .count = 9,
    .counts = {{{1, 0, 0, 0}, 0, 1, -1, XO_BASE_ONE},
               {{-1, 0, 1, 0}, 0, 1, -1, XO_BASE_ONE},
               {{-1, 0, 0, 1}, 0, 1, -1, XO_BASE_ONE},
               {{1, 1, -1, -1}, 0, 1, -1, XO_BASE_ONE},
               {{0, 1, 0, 0}, 0, 1, -1, XO_BASE_ONE},
               {{0, 0, 1, 0}, 0, 1, 1, XO_BASE_ONE},
               {{0, 0, 0, 1}, 0, 1, 1, XO_BASE_ONE},
               {{0, 1, -1, 0}, 0, 1, 1, XO_BASE_ONE},
               {{0, 1, 0, -1}, 0, 1, 1, XO_BASE_ONE}}};
