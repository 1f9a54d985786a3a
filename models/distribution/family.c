#include "models/distribution/family.h"

#include "models/distribution/binomial.h"
#include "models/distribution/geometric.h"
#include "models/distribution/hypergeometric.h"
#include "models/distribution/negative_binomial.h"
#include "models/distribution/poisson.h"
#include "numeric/steps.h"

static bool binom_tail(xo_number *out, xo_tail tail, const xo_number *k, xo_parameters given,
                       xo_context *ctx) {
    return (tail == XO_LOWER_TAIL ? xo_binom_cdf : xo_binom_sf)(out, k, given.first, given.second,
                                                                ctx);
}

static bool binom_outline(xo_outline *out, xo_parameters given, xo_context *ctx) {
    xo_number_mul(&out->mean, given.first, given.second, ctx);
    xo_number_complement(&out->variance, given.second, ctx);
    xo_number_mul(&out->variance, &out->variance, &out->mean, ctx);
    return xo_tail_check_size(given.first, ctx) && xo_number_ceil(&out->greatest, given.first, ctx);
}

static bool nbinom_tail(xo_number *out, xo_tail tail, const xo_number *k, xo_parameters given,
                        xo_context *ctx) {
    return (tail == XO_LOWER_TAIL ? xo_nbinom_cdf : xo_nbinom_sf)(out, k, given.first, given.second,
                                                                  ctx);
}

static bool nbinom_outline(xo_outline *out, xo_parameters given, xo_context *ctx) {
    if (xo_number_is_zero(given.second) && !xo_number_is_zero(given.first)) {
        return xo_fail(ctx, XO_INVALID, "with a chance of 0 the wait never ends") ||
               xo_cure(ctx, "give a chance above 0");
    }
    out->endless = true;
    xo_number_complement(&out->mean, given.second, ctx);
    xo_number_mul(&out->mean, &out->mean, given.first, ctx);
    return xo_number_is_zero(&out->mean) ||
           (xo_number_div(&out->mean, &out->mean, given.second, ctx) &&
            xo_number_div(&out->variance, &out->mean, given.second, ctx));
}

static bool geom_tail(xo_number *out, xo_tail tail, const xo_number *k, xo_parameters given,
                      xo_context *ctx) {
    return (tail == XO_LOWER_TAIL ? xo_geom_cdf : xo_geom_sf)(out, k, given.first, ctx);
}

static bool geom_outline(xo_outline *out, xo_parameters given, xo_context *ctx) {
    const bool ok =
        nbinom_outline(out, (xo_parameters){.first = &XO_NUMBER_ONE, .second = given.first}, ctx);
    xo_number_set(&out->least, &XO_NUMBER_ONE);
    xo_number_add(&out->mean, &out->mean, &XO_NUMBER_ONE, ctx);
    return ok;
}

static bool poisson_tail(xo_number *out, xo_tail tail, const xo_number *k, xo_parameters given,
                         xo_context *ctx) {
    return (tail == XO_LOWER_TAIL ? xo_poisson_cdf : xo_poisson_sf)(out, k, given.first, ctx);
}

static bool poisson_outline(xo_outline *out, xo_parameters given, xo_context *ctx) {
    (void)ctx;
    out->endless = true;
    xo_number_set(&out->mean, given.first);
    xo_number_set(&out->variance, given.first);
    return true;
}

static bool hypergeom_tail(xo_number *out, xo_tail tail, const xo_number *k, xo_parameters given,
                           xo_context *ctx) {
    const xo_urn urn = {given.first, given.second, given.third};
    return (tail == XO_LOWER_TAIL ? xo_hypergeom_cdf : xo_hypergeom_sf)(out, k, urn, ctx);
}

/* The variance is the mean times (N - K) / N times (N - n) / (N - 1). */
static bool hypergeom_outline(xo_outline *out, xo_parameters given, xo_context *ctx) {
    const xo_number *population = given.first;
    if (xo_number_is_zero(population)) {
        return true;
    }
    xo_number part;
    xo_number_init(&part);
    xo_number_mul(&out->mean, given.second, given.third, ctx);
    bool ok = xo_number_div(&out->mean, &out->mean, population, ctx);
    xo_number_sub(&part, population, given.second, ctx);
    xo_number_sub(&out->least, given.third, &part, ctx);
    xo_number_mul(&out->variance, &out->mean, &part, ctx);
    xo_number_sub(&part, population, given.third, ctx);
    xo_number_mul(&out->variance, &out->variance, &part, ctx);
    xo_number_sub(&part, population, &XO_NUMBER_ONE, ctx);
    xo_number_mul(&part, &part, population, ctx);
    ok = ok &&
         (xo_number_is_zero(&part) || xo_number_div(&out->variance, &out->variance, &part, ctx)) &&
         xo_number_max(&out->least, &out->least, &XO_NUMBER_ZERO, ctx) &&
         xo_number_min(&out->greatest, given.second, given.third, ctx);
    xo_number_clear(&part);
    return ok;
}

const xo_family xo_binom_family = {binom_tail, binom_outline};
const xo_family xo_nbinom_family = {nbinom_tail, nbinom_outline};
const xo_family xo_geom_family = {geom_tail, geom_outline};
const xo_family xo_poisson_family = {poisson_tail, poisson_outline};
const xo_family xo_hypergeom_family = {hypergeom_tail, hypergeom_outline};
