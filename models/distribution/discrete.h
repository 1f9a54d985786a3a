/* The binomial, negative binomial, geometric and Poisson distributions. A pmf is the chance of
 * exactly k, a cdf of at most k, and an sf of more than k. Every function checks its arguments. */
#ifndef XO_MODELS_DISTRIBUTION_DISCRETE_H
#define XO_MODELS_DISTRIBUTION_DISCRETE_H

#include "numeric/number.h"

/* k successes in n tries of chance p. A fractional n gives a distribution on 0 to ceil(n). */
bool xo_binom_pmf(xo_number *out, const xo_number *k, const xo_number *n, const xo_number *p,
                  xo_context *ctx);
bool xo_binom_cdf(xo_number *out, const xo_number *k, const xo_number *n, const xo_number *p,
                  xo_context *ctx);
bool xo_binom_sf(xo_number *out, const xo_number *k, const xo_number *n, const xo_number *p,
                 xo_context *ctx);

/* The mean of min(successes, cap). The cap and n may be fractional. */
bool xo_binom_capped_mean(xo_number *out, const xo_number *cap, const xo_number *n,
                          const xo_number *p, xo_context *ctx);

/* k failures before success number r, which may be fractional or 0. With p = 0 and r > 0, every
 * cdf is 0. */
bool xo_nbinom_pmf(xo_number *out, const xo_number *k, const xo_number *r, const xo_number *p,
                   xo_context *ctx);
bool xo_nbinom_cdf(xo_number *out, const xo_number *k, const xo_number *r, const xo_number *p,
                   xo_context *ctx);
bool xo_nbinom_sf(xo_number *out, const xo_number *k, const xo_number *r, const xo_number *p,
                  xo_context *ctx);

/* The first success comes on try k. With p = 0, every cdf is 0. */
bool xo_geom_pmf(xo_number *out, const xo_number *k, const xo_number *p, xo_context *ctx);
bool xo_geom_cdf(xo_number *out, const xo_number *k, const xo_number *p, xo_context *ctx);
bool xo_geom_sf(xo_number *out, const xo_number *k, const xo_number *p, xo_context *ctx);

/* k events, where `mean` are expected. */
bool xo_poisson_pmf(xo_number *out, const xo_number *k, const xo_number *mean, xo_context *ctx);
bool xo_poisson_cdf(xo_number *out, const xo_number *k, const xo_number *mean, xo_context *ctx);
bool xo_poisson_sf(xo_number *out, const xo_number *k, const xo_number *mean, xo_context *ctx);

#endif
