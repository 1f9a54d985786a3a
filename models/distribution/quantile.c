#include "models/distribution/quantile.h"

#include "numeric/require.h"
#include "numeric/steps.h"

#include <math.h>

enum {
    MOST_QUANTILE_BITS = 3322, /* 10^1000 */
    PROBE_BITS = 48,
    PROBE_EXACT_WORK = 100000,
    GALLOP = 4,
};

static const xo_method BY_SEARCH = {"a search for a quantile",
                                    "proven tails at k - 1 and at k lie on either side of q",
                                    "docs/methods/quantiles.md"};

/* Only `short_of` and `enough` carry the proof. The rest chooses where to look. */
typedef struct {
    const xo_family *family;
    xo_parameters parameters;
    xo_tail tail;     /* the side on which the target is at most about 1/2 */
    xo_number target; /* for that tail */
    fmpz_t short_of;  /* the answer is above this */
    fmpz_t enough;    /* and at most this, unless `endless` */
    bool endless;
    arb_t target_odds;
    fmpz_t origin, deviation; /* the first guess, and the standard deviation rounded up */
    fmpz tried[2];            /* the latest first */
    arb_struct miss[2];       /* their log odds less the target's */
    fmpz strides[2];          /* that led to them */
    slong probes;
} search;

static void search_clear(search *s) {
    xo_number_clear(&s->target);
    fmpz_clear(s->short_of);
    fmpz_clear(s->enough);
    arb_clear(s->target_odds);
    fmpz_clear(s->origin);
    fmpz_clear(s->deviation);
    for (int i = 0; i < 2; i++) {
        fmpz_clear(&s->tried[i]);
        arb_clear(&s->miss[i]);
        fmpz_clear(&s->strides[i]);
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
    arf_get_fmpz(out, arb_midref(x), ARF_RND_CEIL);
    return true;
}

static bool refuse_size(xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT, "this distribution reaches past the limit of 10^1000") ||
           xo_cure(ctx, "use a larger chance or a smaller size");
}

static void keep_inside(fmpz_t k, const search *s) {
    if (fmpz_cmp(k, s->short_of) <= 0) {
        fmpz_add_ui(k, s->short_of, 1);
    } else if (!s->endless && fmpz_cmp(k, s->enough) >= 0) {
        fmpz_sub_ui(k, s->enough, 1);
    }
}

/* The normal curve's quantile lies about w / sqrt(2.5 + |w| / 2) deviations out, for log odds w. */
static bool guess(search *s, const xo_outline *outline, xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    arb_t deviation, x;
    arb_init(deviation);
    arb_init(x);
    xo_number_ball(deviation, &outline->variance, precision);
    arb_sqrtpos(deviation, deviation, precision);
    bool ok = round_up(s->deviation, deviation);
    arb_abs(x, s->target_odds);
    arb_add_ui(x, x, 5, precision);
    arb_mul_2exp_si(x, x, -1);
    arb_rsqrt(x, x, precision);
    arb_mul(x, x, s->target_odds, precision);
    arb_mul(deviation, deviation, x, precision);
    xo_number_ball(x, &outline->mean, precision);
    (s->tail == XO_LOWER_TAIL ? arb_add : arb_sub)(x, x, deviation, precision);
    if (!round_up(s->origin, x)) {
        ok = ok && arb_is_negative(x);
    }
    const xo_doubt doubt = s->target.doubt | outline->mean.doubt;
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

/* Neighbours differ by about 1 / deviation, and balls of that accuracy decide all but a near tie.
 */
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
        fmpz_set(enough ? s->enough : s->short_of, k);
        s->endless = s->endless && !enough;
        fmpz_swap(&s->strides[1], &s->strides[0]);
        fmpz_sub(&s->strides[0], k, &s->tried[0]);
        fmpz_swap(&s->tried[1], &s->tried[0]);
        fmpz_set(&s->tried[0], k);
        arb_swap(&s->miss[1], &s->miss[0]);
        log_odds(&s->miss[0], &chance, ctx);
        arb_sub(&s->miss[0], &s->miss[0], s->target_odds, ctx->effort.precision);
        s->probes++;
    }
    xo_number_clear(&chance);
    return ok && xo_work(ctx, 1);
}

/* Where the line through the last two probes meets the target. It is trusted while it stays in the
 * bracket and its strides halve every second probe. */
static bool follow_secant(fmpz_t k, const search *s, slong precision) {
    arb_t x;
    fmpz_t stride;
    arb_init(x);
    fmpz_init(stride);
    arb_sub(x, &s->miss[1], &s->miss[0], precision);
    arb_div(x, &s->miss[0], x, precision);
    arb_mul_fmpz(x, x, &s->strides[0], precision);
    bool trusted = s->probes >= 2 && round_up(stride, x);
    fmpz_add(k, &s->tried[0], stride);
    trusted =
        trusted && fmpz_cmp(k, s->short_of) >= 0 && (s->endless || fmpz_cmp(k, s->enough) <= 0);
    keep_inside(k, s);
    fmpz_sub(stride, k, &s->tried[0]);
    fmpz_mul_2exp(stride, stride, 1);
    trusted = trusted && (s->probes <= 3 || fmpz_cmpabs(stride, &s->strides[1]) <= 0);
    arb_clear(x);
    fmpz_clear(stride);
    return trusted;
}

/* The bracket lies to one side of the first guess. This goes a few times as far from the guess as
 * the bracket's near end, or to its middle if that is nearer. */
static void divide_bracket(fmpz_t k, const search *s) {
    const bool above = fmpz_cmp(s->short_of, s->origin) >= 0;
    fmpz_t middle;
    fmpz_init(middle);
    fmpz_add(middle, s->short_of, s->enough);
    fmpz_fdiv_q_2exp(middle, middle, 1);
    fmpz_sub(k, above ? s->short_of : s->enough, s->origin);
    fmpz_mul_ui(k, k, GALLOP);
    (above ? fmpz_add : fmpz_sub)(k, k, s->deviation);
    fmpz_add(k, k, s->origin);
    if (!s->endless && (fmpz_cmp(k, middle) > 0) == above) {
        fmpz_swap(k, middle);
    }
    keep_inside(k, s);
    fmpz_clear(middle);
}

static bool is_found(const search *s) {
    fmpz_t width;
    fmpz_init(width);
    fmpz_sub(width, s->enough, s->short_of);
    const bool found = !s->endless && fmpz_is_one(width);
    fmpz_clear(width);
    return found;
}

static bool narrow(xo_number *out, search *s, const xo_outline *outline, xo_context *ctx) {
    if (!xo_require_whole(s->short_of, &outline->least, "the least value", ctx) ||
        !xo_require_whole(s->enough, &outline->greatest, "the greatest value", ctx)) {
        return false;
    }
    fmpz_sub_ui(s->short_of, s->short_of, 1);
    s->endless = outline->endless;
    log_odds(s->target_odds, &s->target, ctx);
    fmpz_t k;
    fmpz_init(k);
    bool ok = guess(s, outline, ctx) && probe(s, s->origin, ctx);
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
static void aim(search *s, xo_tail tail, const xo_number *q, const xo_context *ctx) {
    log_odds(s->target_odds, q, ctx);
    if (xo_number_is_one(q) || arb_is_positive(s->target_odds)) {
        xo_number_complement(&s->target, q, ctx);
        s->tail = xo_tail_other(tail);
    } else {
        xo_number_set(&s->target, q);
        s->tail = tail;
    }
}

static bool locate(xo_number *out, search *s, const xo_outline *outline, xo_context *ctx) {
    int spread = 0;
    int target_sign = 0;
    if (!xo_number_sign(&spread, &outline->variance, ctx)) {
        return false;
    }
    if (spread == 0) {
        return xo_number_ceil(out, &outline->mean, ctx);
    }
    if (!xo_number_sign(&target_sign, &s->target, ctx)) {
        return false;
    }
    if (target_sign > 0) {
        return narrow(out, s, outline, ctx);
    }
    xo_number_set(out, s->tail == XO_LOWER_TAIL ? &outline->least : &outline->greatest);
    return s->tail == XO_LOWER_TAIL || !outline->endless ||
           xo_fail(ctx, XO_INVALID,
                   "this quantile is infinite: no number of the distribution is "
                   "the greatest") ||
           xo_cure(ctx, "give a q strictly between 0 and 1");
}

bool xo_quantile(xo_number *out, xo_tail tail, const xo_number *q, const xo_family *family,
                 xo_parameters parameters, xo_context *ctx) {
    search s = {.family = family, .parameters = parameters};
    xo_outline outline = {0};
    xo_number *const numbers[] = {&outline.least, &outline.greatest, &outline.mean,
                                  &outline.variance};
    for (size_t i = 0; i < XO_COUNT(numbers); i++) {
        xo_number_init(numbers[i]);
    }
    xo_number_init(&s.target);
    const xo_number below_all = {.fraction = {{-1, 1}}};
    bool ok = xo_require_probability(q, "q", ctx) &&
              family->tail(&s.target, tail, &below_all, parameters, ctx) &&
              family->outline(&outline, parameters, ctx);
    if (ok) {
        aim(&s, tail, q, ctx);
        ok = locate(out, &s, &outline, ctx);
    }
    for (size_t i = 0; i < XO_COUNT(numbers); i++) {
        xo_number_clear(numbers[i]);
    }
    search_clear(&s);
    return ok;
}
