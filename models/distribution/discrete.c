#include "models/distribution/discrete.h"

#include "models/distribution/beta.h"
#include "models/distribution/gamma.h"
#include "models/distribution/tail.h"
#include "numeric/functions.h"

#include <math.h>

/* ---- Binomial -------------------------------------------------------------------------------- */

static const xo_method PRODUCT = {"the binomial term, factor by factor",
                                  "each factor is an exact fraction or a ball",
                                  "docs/methods/tails.md"};

/* A whole number k of successes, and the n - k failures, which may be fractional or negative. */
typedef struct {
    xo_number successes;
    xo_number failures;
    int failures_sign;
} outcome;

static void outcome_init(outcome *o) {
    xo_number_init(&o->successes);
    xo_number_init(&o->failures);
    o->failures_sign = 0;
}

static void outcome_clear(outcome *o) {
    xo_number_clear(&o->successes);
    xo_number_clear(&o->failures);
}

static bool count_failures(outcome *o, const xo_number *n, xo_context *ctx) {
    xo_number_sub(&o->failures, n, &o->successes, ctx);
    return xo_number_sign(&o->failures_sign, &o->failures, ctx) ||
           xo_imprecise(ctx, o->failures.doubt,
                        "the number of tries cannot be told from the number of successes");
}

static bool check_binomial(const xo_number *n, const xo_number *p, xo_context *ctx) {
    return xo_require_nonnegative(n, "the number of tries", ctx) &&
           xo_require_probability(p, "the chance of success", ctx);
}

/* More than k successes has the chance I_p(k + 1, n - k): the beta distribution's other tail. */
static bool outcome_tail(xo_number *out, xo_tail tail, const outcome *o, const xo_number *p,
                         xo_context *ctx) {
    const bool below = fmpq_sgn(o->successes.fraction) < 0;
    if (below || o->failures_sign <= 0) {
        xo_number_set_si(out, below == (tail == XO_UPPER_TAIL));
        return true;
    }
    xo_number a;
    xo_number_init(&a);
    xo_number_add(&a, &o->successes, &XO_NUMBER_ONE, ctx);
    const bool ok = xo_beta_tail(out, xo_tail_other(tail), p, &a, &o->failures, ctx);
    xo_number_clear(&a);
    return ok;
}

/* As count_failures, but the bounds of n may hold k if p < 1, since a tail is then continuous in
 * n. */
static bool count_failures_of_tail(outcome *o, const xo_number *n, const xo_number *p,
                                   xo_context *ctx) {
    bool smooth = false;
    if (count_failures(o, n, ctx)) {
        return true;
    }
    o->failures_sign = 1;
    return xo_number_relate(&smooth, p, XO_LESS, &XO_NUMBER_ONE, ctx) && smooth;
}

static bool binom_tail(xo_number *out, xo_tail tail, const xo_number *k, const xo_number *n,
                       const xo_number *p, xo_context *ctx) {
    outcome o;
    outcome_init(&o);
    const bool ok = check_binomial(n, p, ctx) && xo_tail_count(&o.successes, k, ctx) &&
                    count_failures_of_tail(&o, n, p, ctx) && outcome_tail(out, tail, &o, p, ctx);
    outcome_clear(&o);
    return ok;
}

bool xo_binom_cdf(xo_number *out, const xo_number *k, const xo_number *n, const xo_number *p,
                  xo_context *ctx) {
    return binom_tail(out, XO_LOWER_TAIL, k, n, p, ctx);
}

bool xo_binom_sf(xo_number *out, const xo_number *k, const xo_number *n, const xo_number *p,
                 xo_context *ctx) {
    return binom_tail(out, XO_UPPER_TAIL, k, n, p, ctx);
}

static bool product_is_cheap(const xo_number *n, const xo_number *p, const xo_context *ctx) {
    if (n->doubt || p->doubt) {
        return false;
    }
    const double bits = fmpq_get_d(n->fraction) * (double)xo_number_bits(p);
    return xo_exact_is_cheap(ctx, bits, xo_gcd_work(bits));
}

/* C(n, k) p^k (1 - p)^(n - k), factor by factor. */
static bool term_by_product(xo_number *out, const outcome *o, const xo_number *n,
                            const xo_number *p, xo_context *ctx) {
    xo_method_note(&ctx->methods, &PRODUCT);
    xo_number term, hits, misses;
    xo_number_init(&term);
    xo_number_init(&hits);
    xo_number_init(&misses);
    xo_number_complement(&misses, p, ctx);
    const bool ok = xo_number_binomial(&term, n, &o->successes, ctx) &&
                    xo_number_pow(&hits, p, &o->successes, ctx) &&
                    xo_number_pow(&misses, &misses, &o->failures, ctx);
    xo_number_mul(&term, &term, &hits, ctx);
    xo_number_mul(out, &term, &misses, ctx);
    xo_number_clear(&term);
    xo_number_clear(&hits);
    xo_number_clear(&misses);
    return ok;
}

/* C(n, k) p^k (1 - p)^(n - k) is the density of beta(k + 1, n - k + 1) at p, over n + 1. */
static bool term_by_density(xo_number *out, const outcome *o, const xo_number *n,
                            const xo_number *p, xo_context *ctx) {
    xo_number a, b;
    xo_number_init(&a);
    xo_number_init(&b);
    xo_number_add(&a, &o->successes, &XO_NUMBER_ONE, ctx);
    xo_number_add(&b, &o->failures, &XO_NUMBER_ONE, ctx);
    bool ok = xo_beta_density(&a, p, &a, &b, ctx);
    xo_number_add(&b, n, &XO_NUMBER_ONE, ctx);
    ok = ok && xo_number_div(out, &a, &b, ctx);
    xo_number_clear(&a);
    xo_number_clear(&b);
    return ok;
}

static bool outcome_mass(xo_number *out, outcome *o, const xo_number *n, const xo_number *p,
                         xo_context *ctx) {
    if (xo_number_is_zero(&o->successes)) {
        return outcome_tail(out, XO_LOWER_TAIL, o, p, ctx);
    }
    if (o->failures_sign <= 0) {
        /* For k >= n the mass is sf(k - 1): all that remains at k = ceil(n), and 0 above. */
        xo_number_sub(&o->successes, &o->successes, &XO_NUMBER_ONE, ctx);
        return count_failures(o, n, ctx) && outcome_tail(out, XO_UPPER_TAIL, o, p, ctx);
    }
    if (xo_number_is_zero(p) || xo_number_is_one(p)) {
        xo_number_set_si(out, 0);
        return true;
    }
    return (product_is_cheap(n, p, ctx) ? term_by_product : term_by_density)(out, o, n, p, ctx);
}

bool xo_binom_pmf(xo_number *out, const xo_number *k, const xo_number *n, const xo_number *p,
                  xo_context *ctx) {
    outcome o;
    outcome_init(&o);
    bool possible = false;
    bool ok = check_binomial(n, p, ctx) && xo_mass_count(&o.successes, &possible, k, ctx);
    if (ok && possible) {
        ok = count_failures(&o, n, ctx) && outcome_mass(out, &o, n, p, ctx);
    } else if (ok) {
        xo_number_set_si(out, 0);
    }
    outcome_clear(&o);
    return ok;
}

/* ---- The mean of a capped binomial count ----------------------------------------------------- */

static const xo_method TWO_TAILS = {"the capped mean as a sum of two binomial tails",
                                    "the identity is exact", "docs/methods/tails.md"};

/* As k C(n, k) = n C(n - 1, k - 1), the mean is n p cdf(c - 1, n - 1) + cap sf(c, n), where the
 * cap is at most ceil(n) and c = ceil(cap) - 1. */
static bool by_two_tails(xo_number *out, const xo_number *cap, const xo_number *n,
                         const xo_number *p, xo_context *ctx) {
    xo_number c, below, above;
    xo_number_init(&c);
    xo_number_init(&below);
    xo_number_init(&above);
    xo_method_note(&ctx->methods, &TWO_TAILS);
    bool ok = xo_number_ceil(&c, cap, ctx);
    xo_number_sub(&c, &c, &XO_NUMBER_ONE, ctx);
    ok = ok && xo_binom_sf(&above, &c, n, p, ctx);
    xo_number_sub(&c, &c, &XO_NUMBER_ONE, ctx);
    if (ok && fmpq_sgn(c.fraction) >= 0) {
        xo_number_sub(&below, n, &XO_NUMBER_ONE, ctx);
        ok = xo_binom_cdf(&below, &c, &below, p, ctx);
        xo_number_mul(&below, &below, n, ctx);
        xo_number_mul(&below, &below, p, ctx);
    }
    xo_number_addmul(&below, cap, &above, ctx);
    xo_number_swap(out, &below);
    xo_number_clear(&c);
    xo_number_clear(&below);
    xo_number_clear(&above);
    return ok;
}

static bool mean_at(xo_number *out, const xo_number *cap, const xo_number *n, const xo_number *p,
                    xo_context *ctx) {
    xo_number most;
    xo_number_init(&most);
    bool binds = false;
    bool ok = xo_number_ceil(&most, n, ctx) && xo_number_relate(&binds, cap, XO_LESS, &most, ctx);
    if (ok && !binds && xo_number_is_whole(n)) {
        xo_number_mul(out, n, p, ctx);
    } else {
        ok = ok && by_two_tails(out, binds ? cap : &most, n, p, ctx);
    }
    xo_number_clear(&most);
    return ok;
}

/* One end of the bounds of x, rounded outwards to the working precision, so that comparing it
 * with a whole number is always decided. */
static bool set_short_end(xo_number *out, const xo_number *x, bool upper, xo_context *ctx) {
    xo_number_set(out, x);
    if (!x->doubt) {
        return true;
    }
    arb_t least, most;
    arb_init(least);
    arb_init(most);
    xo_number_bounds(arb_midref(least), arb_midref(most), x, ctx->effort.precision);
    const bool ok = xo_number_set_ball(out, upper ? most : least, x->doubt, ctx);
    arb_clear(least);
    arb_clear(most);
    return ok;
}

static bool mean_at_corner(arb_t out, xo_doubt *doubt, bool highest, const xo_number *cap,
                           const xo_number *n, const xo_number *p, xo_context *ctx) {
    xo_number *ends = xo_numbers_new(3);
    xo_tail_corner(&ends[2], p, highest);
    const bool ok = set_short_end(&ends[0], cap, highest, ctx) &&
                    set_short_end(&ends[1], n, highest, ctx) &&
                    mean_at(&ends[0], &ends[0], &ends[1], &ends[2], ctx);
    xo_number_ball(out, &ends[0], ctx->effort.precision);
    *doubt |= ends[0].doubt;
    xo_numbers_free(ends, 3);
    return ok;
}

/* The mean rises with each argument, so two corners bound it, also across a whole cap or n. */
static bool mean_of_balls(xo_number *out, const xo_number *cap, const xo_number *n,
                          const xo_number *p, xo_context *ctx) {
    xo_doubt doubt = cap->doubt | n->doubt | p->doubt;
    arb_t least, most;
    arb_init(least);
    arb_init(most);
    bool ok = mean_at_corner(least, &doubt, false, cap, n, p, ctx) &&
              mean_at_corner(most, &doubt, true, cap, n, p, ctx);
    arb_union(least, least, most, ctx->effort.precision);
    ok = ok && xo_number_set_ball(out, least, doubt, ctx);
    arb_clear(least);
    arb_clear(most);
    return ok;
}

/* With a chance of 1 the mean jumps where n passes a whole number. */
static bool require_no_jump(const xo_number *n, const xo_number *p, xo_context *ctx) {
    bool smooth = false;
    xo_number most;
    xo_number_init(&most);
    const bool ok = (xo_number_relate(&smooth, p, XO_LESS, &XO_NUMBER_ONE, ctx) && smooth) ||
                    xo_number_ceil(&most, n, ctx);
    xo_number_clear(&most);
    return ok;
}

bool xo_binom_capped_mean(xo_number *out, const xo_number *cap, const xo_number *n,
                          const xo_number *p, xo_context *ctx) {
    return xo_require_nonnegative(cap, "the cap", ctx) && check_binomial(n, p, ctx) &&
           (!ctx->effort.continuous || require_no_jump(n, p, ctx)) &&
           (cap->doubt || n->doubt ? mean_of_balls : mean_at)(out, cap, n, p, ctx);
}

/* ---- Negative binomial ----------------------------------------------------------------------- */

static bool check_nbinom(const xo_number *r, const xo_number *p, xo_context *ctx) {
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
    bool ok = check_nbinom(r, p, ctx) && xo_tail_count(&b, k, ctx);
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
static bool nbinom_mass(xo_number *out, const xo_number *k, const xo_number *r, const xo_number *p,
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
    bool ok = check_nbinom(r, p, ctx) && xo_mass_count(&failures, &possible, k, ctx);
    if (ok && possible) {
        ok =
            (xo_number_is_zero(&failures) ? xo_nbinom_cdf : nbinom_mass)(out, &failures, r, p, ctx);
    } else {
        xo_number_set_si(out, 0);
    }
    xo_number_clear(&failures);
    return ok;
}

/* ---- Geometric ------------------------------------------------------------------------------- */

static const xo_method POWER = {"a power of the chance of failure",
                                "it is an exact fraction, or ball arithmetic bounds every rounding",
                                "docs/methods/tails.md"};

/* (1 - p)^k, the chance that the first k tries all fail. */
bool xo_geom_sf(xo_number *out, const xo_number *k, const xo_number *p, xo_context *ctx) {
    xo_number tries, miss;
    xo_number_init(&tries);
    xo_number_init(&miss);
    xo_number_complement(&miss, p, ctx);
    bool ok =
        xo_require_probability(p, "the chance of success", ctx) && xo_tail_count(&tries, k, ctx);
    if (fmpq_sgn(tries.fraction) < 0) {
        xo_number_set_si(&tries, 0);
    }
    xo_method_note(&ctx->methods, &POWER);
    ok = ok && xo_number_pow(out, &miss, &tries, ctx);
    xo_number_clear(&tries);
    xo_number_clear(&miss);
    return ok;
}

bool xo_geom_cdf(xo_number *out, const xo_number *k, const xo_number *p, xo_context *ctx) {
    const bool ok = xo_geom_sf(out, k, p, ctx);
    xo_number_complement(out, out, ctx);
    return ok;
}

bool xo_geom_pmf(xo_number *out, const xo_number *k, const xo_number *p, xo_context *ctx) {
    xo_number before;
    xo_number_init(&before);
    bool possible = false;
    bool ok = xo_require_probability(p, "the chance of success", ctx) &&
              xo_mass_count(&before, &possible, k, ctx);
    if (ok && possible && !xo_number_is_zero(&before)) {
        xo_number_sub(&before, &before, &XO_NUMBER_ONE, ctx);
        ok = xo_geom_sf(&before, &before, p, ctx);
        xo_number_mul(out, &before, p, ctx);
    } else {
        xo_number_set_si(out, 0);
    }
    xo_number_clear(&before);
    return ok;
}

/* ---- Poisson --------------------------------------------------------------------------------- */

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
        ok = ok && xo_tail_check_size(&a, ctx) &&
             (!a.doubt ||
              xo_imprecise(ctx, a.doubt, "the count is not known to be a whole number")) &&
             xo_gamma_tail(out, xo_tail_other(tail), mean, &a, ctx);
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
