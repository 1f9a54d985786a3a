#include "models/distribution/binomial.h"

#include "models/distribution/beta.h"
#include "numeric/counting.h"
#include "numeric/powers.h"
#include "numeric/require.h"

#include <math.h>

static const xo_method PRODUCT = {"the binomial term, factor by factor",
                                  "each factor is an exact fraction or a ball",
                                  "docs/methods/tails.md"};

/* A whole number of successes, and the tries that are left to fail. */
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

static bool check(const xo_number *n, const xo_number *p, xo_context *ctx) {
    return xo_require_nonnegative(n, "the number of tries", ctx) &&
           xo_require_probability(p, "the chance of success", ctx);
}

/* More than k successes has the chance I_p(k + 1, n - k): the beta distribution's other tail. */
static bool tail_of(xo_number *out, xo_tail tail, const outcome *o, const xo_number *p,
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

/* With p below 1 a tail has no jump where n passes k, so bounds on n may hold k. */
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
    const bool ok = check(n, p, ctx) && xo_tail_count(&o.successes, k, ctx) &&
                    count_failures_of_tail(&o, n, p, ctx) && tail_of(out, tail, &o, p, ctx);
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

/* The same term is the density of beta(k + 1, n - k + 1) at p, over n + 1. */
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

static bool mass_of(xo_number *out, outcome *o, const xo_number *n, const xo_number *p,
                    xo_context *ctx) {
    if (xo_number_is_zero(&o->successes)) {
        return tail_of(out, XO_LOWER_TAIL, o, p, ctx);
    }
    if (o->failures_sign <= 0) {
        /* ceil(n) takes all that is left, and nothing is left after it. */
        xo_number_sub(&o->successes, &o->successes, &XO_NUMBER_ONE, ctx);
        return count_failures(o, n, ctx) && tail_of(out, XO_UPPER_TAIL, o, p, ctx);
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
    bool ok = check(n, p, ctx) && xo_mass_count(&o.successes, &possible, k, ctx);
    if (ok && possible) {
        ok = count_failures(&o, n, ctx) && mass_of(out, &o, n, p, ctx);
    } else if (ok) {
        xo_number_set_si(out, 0);
    }
    outcome_clear(&o);
    return ok;
}
