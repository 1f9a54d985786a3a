#include "models/distribution/negative_binomial.h"

#include "models/distribution/beta.h"
#include "models/distribution/binomial.h"
#include "numeric/require.h"

static bool check(const xo_number *r, const xo_number *p, xo_context *ctx) {
    const char *what = "the number of successes";
    return xo_require_nonnegative(r, what, ctx) &&
           (xo_number_is_zero(r) || xo_require_positive(r, what, ctx)) &&
           xo_require_probability(p, "the chance of success", ctx);
}

/* At most k failures has the chance I_p(r, k + 1). */
static bool nbinom_tail(xo_number *out, xo_tail tail, const xo_number *k, const xo_number *r,
                        const xo_number *p, xo_context *ctx) {
    xo_number b;
    xo_number_init(&b);
    bool ok = check(r, p, ctx) && xo_tail_count(&b, k, ctx);
    xo_number_add(&b, &b, &XO_NUMBER_ONE, ctx);
    if (xo_number_is_zero(&b) || xo_number_is_zero(r)) {
        xo_number_set_si(out, xo_number_is_zero(&b) == (tail == XO_UPPER_TAIL));
    } else {
        ok = ok && xo_beta_tail(out, tail, p, r, &b, ctx);
    }
    xo_number_clear(&b);
    return ok;
}

bool xo_nbinom_cdf(xo_number *out, const xo_number *k, const xo_number *r, const xo_number *p,
                   xo_context *ctx) {
    return nbinom_tail(out, XO_LOWER_TAIL, k, r, p, ctx);
}

bool xo_nbinom_sf(xo_number *out, const xo_number *k, const xo_number *r, const xo_number *p,
                  xo_context *ctx) {
    return nbinom_tail(out, XO_UPPER_TAIL, k, r, p, ctx);
}

/* Of the orders of k failures and r successes, the share r / (k + r) ends with a success. */
static bool mass_of(xo_number *out, const xo_number *k, const xo_number *r, const xo_number *p,
                    xo_context *ctx) {
    xo_number tries, mass;
    xo_number_init(&tries);
    xo_number_init(&mass);
    xo_number_add(&tries, k, r, ctx);
    xo_number_complement(&mass, p, ctx);
    bool ok = xo_binom_pmf(&mass, k, &tries, &mass, ctx);
    xo_number_mul(&mass, &mass, r, ctx);
    ok = ok && xo_number_div(out, &mass, &tries, ctx);
    xo_number_clear(&tries);
    xo_number_clear(&mass);
    return ok;
}

bool xo_nbinom_pmf(xo_number *out, const xo_number *k, const xo_number *r, const xo_number *p,
                   xo_context *ctx) {
    xo_number failures;
    xo_number_init(&failures);
    bool possible = false;
    bool ok = check(r, p, ctx) && xo_mass_count(&failures, &possible, k, ctx);
    if (ok && possible) {
        ok = (xo_number_is_zero(&failures) ? xo_nbinom_cdf : mass_of)(out, &failures, r, p, ctx);
    } else {
        xo_number_set_si(out, 0);
    }
    xo_number_clear(&failures);
    return ok;
}
