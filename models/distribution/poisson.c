#include "models/distribution/poisson.h"

#include "models/distribution/gamma.h"
#include "numeric/require.h"

/* More than k events has the chance P(k + 1, mean): the gamma distribution's other tail. */
static bool poisson_tail(xo_number *out, xo_tail tail, const xo_number *k, const xo_number *mean,
                         xo_context *ctx) {
    xo_number a;
    xo_number_init(&a);
    bool ok = xo_require_nonnegative(mean, "the mean", ctx) && xo_tail_count(&a, k, ctx);
    xo_number_add(&a, &a, &XO_NUMBER_ONE, ctx);
    if (xo_number_is_zero(&a)) {
        xo_number_set_si(out, tail == XO_UPPER_TAIL);
    } else {
        ok = ok && xo_gamma_tail(out, xo_tail_other(tail), mean, &a, ctx);
    }
    xo_number_clear(&a);
    return ok;
}

bool xo_poisson_cdf(xo_number *out, const xo_number *k, const xo_number *mean, xo_context *ctx) {
    return poisson_tail(out, XO_LOWER_TAIL, k, mean, ctx);
}

bool xo_poisson_sf(xo_number *out, const xo_number *k, const xo_number *mean, xo_context *ctx) {
    return poisson_tail(out, XO_UPPER_TAIL, k, mean, ctx);
}

bool xo_poisson_pmf(xo_number *out, const xo_number *k, const xo_number *mean, xo_context *ctx) {
    xo_number events;
    xo_number_init(&events);
    bool possible = false;
    bool ok =
        xo_require_nonnegative(mean, "the mean", ctx) && xo_mass_count(&events, &possible, k, ctx);
    if (ok && possible && xo_number_is_zero(&events)) {
        ok = xo_poisson_cdf(out, &events, mean, ctx);
    } else if (ok && possible && !xo_number_is_zero(mean)) {
        xo_number_add(&events, &events, &XO_NUMBER_ONE, ctx);
        ok = xo_gamma_density(out, mean, &events, ctx);
    } else {
        xo_number_set_si(out, 0);
    }
    xo_number_clear(&events);
    return ok;
}
