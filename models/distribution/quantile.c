#include "models/distribution/quantile.h"

#include "models/distribution/discrete.h"
#include "models/distribution/hypergeometric.h"
#include "numeric/functions.h"

#include <math.h>

/* ---- The families ---------------------------------------------------------------------------- */

static bool binom_tail(xo_number *out, xo_tail tail, const xo_number *k, xo_parameters given,
                       xo_context *ctx) {
    return (tail == XO_LOWER_TAIL ? xo_binom_cdf : xo_binom_sf)(out, k, given.first, given.second,
                                                                ctx);
}

static bool binom_summary(xo_family_summary *out, xo_parameters given, xo_context *ctx) {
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

static bool nbinom_summary(xo_family_summary *out, xo_parameters given, xo_context *ctx) {
    if (xo_number_is_zero(given.second) && !xo_number_is_zero(given.first)) {
        return xo_fail(ctx, XO_INVALID, "with a chance of 0 the wait never ends") ||
               xo_cure(ctx, "give a chance above 0");
    }
    out->unbounded = true;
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

static bool geom_summary(xo_family_summary *out, xo_parameters given, xo_context *ctx) {
    const bool ok =
        nbinom_summary(out, (xo_parameters){.first = &XO_NUMBER_ONE, .second = given.first}, ctx);
    xo_number_set(&out->least, &XO_NUMBER_ONE);
    xo_number_add(&out->mean, &out->mean, &XO_NUMBER_ONE, ctx);
    return ok;
}

static bool poisson_tail(xo_number *out, xo_tail tail, const xo_number *k, xo_parameters given,
                         xo_context *ctx) {
    return (tail == XO_LOWER_TAIL ? xo_poisson_cdf : xo_poisson_sf)(out, k, given.first, ctx);
}

static bool poisson_summary(xo_family_summary *out, xo_parameters given, xo_context *ctx) {
    (void)ctx;
    out->unbounded = true;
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
static bool hypergeom_summary(xo_family_summary *out, xo_parameters given, xo_context *ctx) {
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

const xo_family xo_binom_family = {binom_tail, binom_summary};
const xo_family xo_nbinom_family = {nbinom_tail, nbinom_summary};
const xo_family xo_geom_family = {geom_tail, geom_summary};
const xo_family xo_poisson_family = {poisson_tail, poisson_summary};
const xo_family xo_hypergeom_family = {hypergeom_tail, hypergeom_summary};

/* ---- The search ------------------------------------------------------------------------------ */

enum {
    MOST_QUANTILE_BITS = 3322, /* 10^1000 */
    PROBE_BITS = 48,
    PROBE_EXACT_WORK = 100000,
    GALLOP = 4,
};

static const xo_method BY_SEARCH = {"a search for a quantile",
                                    "proven tails at k - 1 and at k lie on either side of q",
                                    "docs/methods/quantiles.md"};

/* The answer is proved to lie in the bracket (too_small, enough], and the search ends when that
 * holds one number. The other fields only choose where to look next. */
typedef struct {
    const xo_family *family;
    xo_parameters parameters;
    xo_tail tail;     /* the side on which the target is at most about 1/2 */
    xo_number target; /* for that tail */
    fmpz_t too_small; /* the answer is above this */
    fmpz_t enough;    /* and at most this, unless `endless` */
    bool unbounded;
    arb_t target_odds;
    fmpz_t origin, deviation; /* the first guess, and the standard deviation rounded up */
    fmpz tried[2];            /* the latest first */
    arb_struct residual[2];   /* their log odds less the target's */
    fmpz steps[2];            /* the moves that led to them */
    slong probes;
} search;

static void search_clear(search *s) {
    xo_number_clear(&s->target);
    fmpz_clear(s->too_small);
    fmpz_clear(s->enough);
    arb_clear(s->target_odds);
    fmpz_clear(s->origin);
    fmpz_clear(s->deviation);
    for (int i = 0; i < 2; i++) {
        fmpz_clear(&s->tried[i]);
        arb_clear(&s->residual[i]);
        fmpz_clear(&s->steps[i]);
    }
}

/* log(x / (1 - x)), which is smooth and unbounded in both tails. */
static void log_odds(arb_t out, const xo_number *x, const xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    xo_number rest;
    arb_t against;
    xo_number_init(&rest);
    arb_init(against);
    xo_number_complement(&rest, x, ctx);
    xo_number_ball(against, &rest, precision);
    xo_number_ball(out, x, precision);
    arb_div(out, out, against, precision);
    arb_log(out, out, precision);
    xo_number_clear(&rest);
    arb_clear(against);
}

/* False when x is not finite or is past the limit. */
static bool round_up(fmpz_t out, const arb_t x) {
    if (!arb_is_finite(x) || arf_cmpabs_2exp_si(arb_midref(x), MOST_QUANTILE_BITS) >= 0) {
        return false;
    }
    xo_float_whole(out, arb_midref(x), ARF_RND_CEIL);
    return true;
}

static bool refuse_size(xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT, "this distribution reaches past the limit of 10^1000") ||
           xo_cure(ctx, "use a larger chance or a smaller size");
}

static void keep_inside(fmpz_t k, const search *s) {
    if (fmpz_cmp(k, s->too_small) <= 0) {
        fmpz_add_ui(k, s->too_small, 1);
    } else if (!s->unbounded && fmpz_cmp(k, s->enough) >= 0) {
        fmpz_sub_ui(k, s->enough, 1);
    }
}

/* The normal curve's quantile lies about w / sqrt(2.5 + |w| / 2) deviations out, for log odds w. */
static bool first_guess(search *s, const xo_family_summary *summary, xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    arb_t deviation, x;
    arb_init(deviation);
    arb_init(x);
    xo_number_ball(deviation, &summary->variance, precision);
    arb_sqrtpos(deviation, deviation, precision);
    bool ok = round_up(s->deviation, deviation);
    arb_abs(x, s->target_odds);
    arb_add_ui(x, x, 5, precision);
    arb_mul_2exp_si(x, x, -1);
    arb_rsqrt(x, x, precision);
    arb_mul(x, x, s->target_odds, precision);
    arb_mul(deviation, deviation, x, precision);
    xo_number_ball(x, &summary->mean, precision);
    (s->tail == XO_LOWER_TAIL ? arb_add : arb_sub)(x, x, deviation, precision);
    if (!round_up(s->origin, x)) {
        ok = ok && arb_is_negative(x);
    }
    const xo_doubt doubt = s->target.doubt | summary->mean.doubt;
    const bool vague = doubt && arb_rel_accuracy_bits(x) < 1;
    keep_inside(s->origin, s);
    arb_clear(deviation);
    arb_clear(x);
    return ok || (vague ? xo_imprecise(ctx, doubt, "the distribution is not known well enough")
                        : refuse_size(ctx));
}

static bool compare_at(bool *enough, xo_number *chance, const search *s, const fmpz_t k,
                       xo_context *ctx) {
    xo_number_set_fmpz(chance, k);
    const xo_relation relation = s->tail == XO_LOWER_TAIL ? XO_AT_LEAST : XO_AT_MOST;
    return s->family->tail(chance, s->tail, chance, s->parameters, ctx) &&
           (xo_number_relate(enough, chance, relation, &s->target, ctx) ||
            xo_imprecise(ctx, ctx->failure.doubt,
                         "a tail of the distribution cannot be told from q"));
}

/* The tails of neighbouring k differ by about 1 / deviation of their size, so this lower
 * accuracy decides every probe but a near tie. */
static xo_effort light_effort(const search *s, xo_effort effort) {
    const slong spare = effort.accuracy - (slong)fmpz_bits(s->deviation) - PROBE_BITS;
    effort.accuracy -= FLINT_MAX(spare, 0);
    effort.precision -= FLINT_MAX(spare, 0);
    effort.exact_work = fmin(effort.exact_work, PROBE_EXACT_WORK);
    return effort;
}

static bool probe(search *s, const fmpz_t k, xo_context *ctx) {
    xo_number chance;
    xo_number_init(&chance);
    bool enough = false;
    const xo_effort full = ctx->effort;
    ctx->effort = light_effort(s, full);
    bool ok = compare_at(&enough, &chance, s, k, ctx);
    ctx->effort = full;
    if (!ok && ctx->failure.status == XO_IMPRECISE) {
        ok = compare_at(&enough, &chance, s, k, ctx);
    }
    if (ok) {
        fmpz_set(enough ? s->enough : s->too_small, k);
        s->unbounded = s->unbounded && !enough;
        fmpz_swap(&s->steps[1], &s->steps[0]);
        fmpz_sub(&s->steps[0], k, &s->tried[0]);
        fmpz_swap(&s->tried[1], &s->tried[0]);
        fmpz_set(&s->tried[0], k);
        arb_swap(&s->residual[1], &s->residual[0]);
        log_odds(&s->residual[0], &chance, ctx);
        arb_sub(&s->residual[0], &s->residual[0], s->target_odds, ctx->effort.precision);
        s->probes++;
    }
    xo_number_clear(&chance);
    return ok && xo_work(ctx, 1);
}

/* k = where the line through the last two probes meets the target. As in Brent's method, false
 * unless k stays in the bracket and the steps halve with every second probe. */
static bool follow_secant(fmpz_t k, const search *s, slong precision) {
    arb_t x;
    fmpz_t step;
    arb_init(x);
    fmpz_init(step);
    arb_sub(x, &s->residual[1], &s->residual[0], precision);
    arb_div(x, &s->residual[0], x, precision);
    arb_mul_fmpz(x, x, &s->steps[0], precision);
    bool trusted = s->probes >= 2 && round_up(step, x);
    fmpz_add(k, &s->tried[0], step);
    trusted =
        trusted && fmpz_cmp(k, s->too_small) >= 0 && (s->unbounded || fmpz_cmp(k, s->enough) <= 0);
    keep_inside(k, s);
    fmpz_sub(step, k, &s->tried[0]);
    fmpz_mul_2exp(step, step, 1);
    trusted = trusted && (s->probes <= 3 || fmpz_cmpabs(step, &s->steps[1]) <= 0);
    arb_clear(x);
    fmpz_clear(step);
    return trusted;
}

/* The fallback from the secant. The bracket lies to one side of the first guess, and k goes
 * GALLOP times as far from the guess as the bracket's near end, or to its middle if that is
 * nearer. */
static void divide_bracket(fmpz_t k, const search *s) {
    const bool above = fmpz_cmp(s->too_small, s->origin) >= 0;
    fmpz_t middle;
    fmpz_init(middle);
    fmpz_add(middle, s->too_small, s->enough);
    fmpz_fdiv_q_2exp(middle, middle, 1);
    fmpz_sub(k, above ? s->too_small : s->enough, s->origin);
    fmpz_mul_ui(k, k, GALLOP);
    (above ? fmpz_add : fmpz_sub)(k, k, s->deviation);
    fmpz_add(k, k, s->origin);
    if (!s->unbounded && (fmpz_cmp(k, middle) > 0) == above) {
        fmpz_swap(k, middle);
    }
    keep_inside(k, s);
    fmpz_clear(middle);
}

static bool is_found(const search *s) {
    fmpz_t width;
    fmpz_init(width);
    fmpz_sub(width, s->enough, s->too_small);
    const bool found = !s->unbounded && fmpz_is_one(width);
    fmpz_clear(width);
    return found;
}

static bool narrow(xo_number *out, search *s, const xo_family_summary *summary, xo_context *ctx) {
    if (!xo_require_whole(s->too_small, &summary->least, "the least value", ctx) ||
        !xo_require_whole(s->enough, &summary->greatest, "the greatest value", ctx)) {
        return false;
    }
    fmpz_sub_ui(s->too_small, s->too_small, 1);
    s->unbounded = summary->unbounded;
    log_odds(s->target_odds, &s->target, ctx);
    fmpz_t k;
    fmpz_init(k);
    bool ok = first_guess(s, summary, ctx) && probe(s, s->origin, ctx);
    while (ok && !is_found(s)) {
        if (!follow_secant(k, s, ctx->effort.precision)) {
            divide_bracket(k, s);
        }
        ok = (fmpz_bits(k) <= MOST_QUANTILE_BITS || refuse_size(ctx)) && probe(s, k, ctx);
    }
    if (ok) {
        xo_number_set_fmpz(out, s->enough);
        xo_method_note(&ctx->methods, &BY_SEARCH);
    }
    fmpz_clear(k);
    return ok;
}

/* cdf >= q is sf <= 1 - q. The smaller of q and 1 - q keeps its relative accuracy. */
static void set_target(search *s, xo_tail tail, const xo_number *q, const xo_context *ctx) {
    log_odds(s->target_odds, q, ctx);
    if (xo_number_is_one(q) || arb_is_positive(s->target_odds)) {
        xo_number_complement(&s->target, q, ctx);
        s->tail = xo_tail_other(tail);
    } else {
        xo_number_set(&s->target, q);
        s->tail = tail;
    }
}

static bool locate(xo_number *out, search *s, const xo_family_summary *summary, xo_context *ctx) {
    int spread = 0;
    int target_sign = 0;
    if (!xo_number_sign(&spread, &summary->variance, ctx)) {
        return false;
    }
    if (spread == 0) {
        return xo_number_ceil(out, &summary->mean, ctx);
    }
    if (!xo_number_sign(&target_sign, &s->target, ctx)) {
        return false;
    }
    if (target_sign > 0) {
        return narrow(out, s, summary, ctx);
    }
    xo_number_set(out, s->tail == XO_LOWER_TAIL ? &summary->least : &summary->greatest);
    return s->tail == XO_LOWER_TAIL || !summary->unbounded ||
           xo_fail(ctx, XO_INVALID,
                   "this quantile is infinite: no number of the distribution is "
                   "the greatest") ||
           xo_cure(ctx, "give a q strictly between 0 and 1");
}

bool xo_quantile(xo_number *out, xo_tail tail, const xo_number *q, const xo_family *family,
                 xo_parameters parameters, xo_context *ctx) {
    search s = {.family = family, .parameters = parameters};
    xo_family_summary summary = {0};
    xo_number *const numbers[] = {&summary.least, &summary.greatest, &summary.mean,
                                  &summary.variance};
    for (size_t i = 0; i < XO_COUNT(numbers); i++) {
        xo_number_init(numbers[i]);
    }
    xo_number_init(&s.target);
    const xo_number below_all = {.fraction = {{-1, 1}}};
    bool ok = xo_require_probability(q, "q", ctx) &&
              family->tail(&s.target, tail, &below_all, parameters, ctx) &&
              family->summary(&summary, parameters, ctx);
    if (ok) {
        set_target(&s, tail, q, ctx);
        ok = locate(out, &s, &summary, ctx);
    }
    for (size_t i = 0; i < XO_COUNT(numbers); i++) {
        xo_number_clear(numbers[i]);
    }
    search_clear(&s);
    return ok;
}
