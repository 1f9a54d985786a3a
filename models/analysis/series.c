#include "models/analysis/series.h"

#include "models/analysis/tail.h"
#include "models/analysis/values.h"
#include "numeric/functions.h"

enum {
    FIRST_TERMS = 8,
    QUICK_TERMS_PER_BIT = 2, /* so few are taken one by one, though they fall like a power */
    QUICK_FAST_TERMS = 30000,
    BRACKET_TERMS = 1 << 17,
    MOST_HEAD = 1 << 22,
    MOST_PERIOD = 12,
    SPARE_BITS = 4,
};

static const xo_method DIRECT = {"the terms one by one, up to a cut-off",
                                 "an asymptotic bound on the terms bounds the rest",
                                 "docs/methods/analysis.md"};
static const xo_method LIMIT = {"an asymptotic expansion in powers, logarithms and exponentials",
                                "all but its constant term, and its remainder, tend to 0",
                                "docs/methods/analysis.md"};

/* ---- Residue classes ---- */

static xo_fn *at_residue(xo_fn_pool *p, xo_fn *f, slong period, slong residue) {
    xo_fn *index = xo_fn_mul(p, xo_fn_ratio(p, period, 1), xo_fn_variable(p, 0, true));
    return period == 1 ? f : xo_fn_substitute(p, f, 0, xo_fn_add_si(p, index, residue));
}

typedef bool (*period_method)(void *job, slong period);

/* A function that swings with a short period may be smooth on each residue class. The failure that
 * stands is that of the function as it is. */
static bool try_periods(period_method method, void *job, const xo_fn *f, xo_context *ctx) {
    if (method(job, 1)) {
        return true;
    }
    xo_failure *first = XO_NEW(xo_failure, 1);
    *first = ctx->failure;
    bool ok = false;
    for (slong period = 2; !ok && f->periodic && period <= MOST_PERIOD && xo_lacks_method(ctx);
         period++) {
        ok = method(job, period);
    }
    if (!ok && xo_lacks_method(ctx)) {
        ctx->failure = *first;
    }
    xo_free(first);
    return ok;
}

static bool find_trend(xo_trend *trend, xo_waves *waves, xo_analysis *a, xo_fn *f, bool of_sum) {
    xo_free(waves->items);
    *waves = (xo_waves){0};
    return xo_waves_of(waves, a, f, true) &&
           (of_sum ? xo_waves_total_trend : xo_waves_trend)(trend, a, waves);
}

static bool refuse_divergence(const char *what, xo_trend trend, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "this %s diverges: it %s", what,
                   trend == XO_RISES   ? "rises without bound"
                   : trend == XO_FALLS ? "falls without bound"
                                       : "swings for ever, and settles on no value");
}

/* ---- Limits ---- */

typedef struct {
    xo_analysis *a;
    xo_fn *f;
    xo_number *out;
} limit_job;

/* The constant term of the steady amplitude, which is the limit if the rest tends to 0. */
static bool find_constant(xo_number *out, xo_trend *trend, xo_analysis *a, xo_fn *f) {
    xo_monomial *one = a->germs.monomials.one;
    xo_waves waves = {0};
    xo_fn *steady = xo_waves_of(&waves, a, f, true) ? xo_waves_steady(a, &waves) : NULL;
    const xo_germ *g = steady ? xo_expand_eventually(a, steady, one) : NULL;
    const bool known = g && xo_germ_top(g) == one && g->order != one;
    xo_number_set(out, known ? &g->terms.items[0].coefficient : &XO_NUMBER_ZERO);
    for (size_t i = 0; known && i < waves.count; i++) {
        if (xo_fn_is_zero(waves.items[i].half_turns)) {
            waves.items[i].amplitudes[0] = xo_fn_ratio(&a->pool, 0, 1);
        }
    }
    const bool unbounded = g && xo_germ_top(g) && xo_germ_top(g)->rank > one->rank;
    bool ok = g && xo_waves_trend(trend, a, &waves);
    if (ok && !unbounded && (*trend == XO_RISES || *trend == XO_FALLS)) {
        /* It only stays on one side of 0. A complex region names the part that swings. */
        ok = xo_expand(a, steady, NULL, true, a->germs.length) &&
             xo_germ_refuse(&a->germs, XO_LACKS_NOTHING, "it stays bounded, but may have no limit");
    }
    xo_free(waves.items);
    return ok;
}

static bool limit_by_period(void *data, slong period) {
    const limit_job *job = data;
    xo_context *ctx = job->a->pool.ctx;
    xo_number other = XO_NUMBER_ZERO;
    xo_trend trends[2] = {XO_SETTLES, XO_SETTLES};
    int order = 0;
    bool ok = true;
    for (slong residue = 0; ok && residue < period && trends[0] != XO_SWINGS; residue++) {
        ok = find_constant(residue ? &other : job->out, &trends[residue > 0], job->a,
                           at_residue(&job->a->pool, job->f, period, residue)) &&
             (residue == 0 || xo_number_compare(&order, &other, job->out, ctx));
        if (ok && residue > 0 && (order != 0 || trends[0] != trends[1])) {
            trends[0] = XO_SWINGS;
        }
    }
    xo_number_clear(&other);
    return ok && (trends[0] == XO_SETTLES || refuse_divergence("sequence", trends[0], ctx));
}

bool xo_general_limit(xo_number *out, xo_analysis *a, xo_fn *f) {
    xo_method_note(&a->pool.ctx->methods, &LIMIT);
    return try_periods(limit_by_period, &(limit_job){a, f, out}, f, a->pool.ctx);
}

/* ---- The head of a sum or product ---- */

typedef struct {
    xo_analysis *a;
    xo_context *ctx;
    const xo_general_series *series;
    xo_fn *summand; /* the term, or for a product its logarithm */
    fmpz_t next;
    fmpz_t most; /* that `next` may become */
    xo_number head;
    arb_t rest; /* the sum of the summands from `next` on */
    xo_trend trend;
} summation;

static bool head_by_function(xo_number *out, const summation *job, slong count) {
    const slong precision = job->ctx->effort.precision;
    const bool product = job->series->product;
    arb_t x, total;
    arb_init(x);
    arb_init(total);
    arb_set_ui(total, product);
    bool ok = true;
    for (slong i = 0; ok && i < count; i++) {
        arb_set_fmpz(x, job->next);
        arb_add_si(x, x, i, ARF_PREC_EXACT);
        xo_fn_real_value(x, &job->a->pool, job->series->term, x, precision);
        (product ? arb_mul : arb_add)(total, total, x, precision);
        ok = xo_work(job->ctx, 1);
    }
    ok = ok && xo_number_set_ball(out, total, XO_IRRATIONAL, job->ctx);
    arb_clear(x);
    arb_clear(total);
    return ok;
}

/* Takes the terms before `end`, which is within the limit. */
static bool take_head(summation *job, const fmpz_t end) {
    const xo_general_series *series = job->series;
    end = series->end && fmpz_cmp(end, series->end) > 0 ? series->end : end;
    fmpz_t count, skipped;
    fmpz_init(count);
    fmpz_init(skipped);
    fmpz_sub(count, end, job->next);
    fmpz_sub(skipped, job->next, series->first);
    xo_number part = XO_NUMBER_ZERO;
    bool ok = true;
    if (fmpz_sgn(count) > 0) {
        ok = series->head
                 ? series->head(&part, fmpz_get_si(skipped), fmpz_get_si(count), series->data)
                 : head_by_function(&part, job, fmpz_get_si(count));
        (series->product ? xo_number_mul : xo_number_add)(&job->head, &job->head, &part, job->ctx);
        fmpz_set(job->next, end);
    }
    xo_number_clear(&part);
    fmpz_clear(count);
    fmpz_clear(skipped);
    return ok;
}

/* A germ of f that holds from the last term of the head on. The head grows to where there is one.
 */
static const xo_germ *expand_past_head(summation *job, xo_fn *f, slong most_terms) {
    arb_t from, most;
    fmpz_t end;
    arb_init(from);
    arb_init(most);
    fmpz_init(end);
    fmpz_sub_ui(end, job->next, 1);
    arb_set_fmpz(from, end);
    fmpz_add_si(end, job->series->first, most_terms);
    arb_set_fmpz(most, end);
    arb_mul_2exp_si(most, most, -1);
    const xo_germ *g =
        xo_expand_somewhere(job->a, f, from, most, false, job->a->germs.monomials.one);
    xo_float_whole(end, arb_midref(from), ARF_RND_CEIL);
    fmpz_add_ui(end, end, 1);
    g = g && take_head(job, end) ? g : NULL;
    arb_clear(from);
    arb_clear(most);
    fmpz_clear(end);
    return g;
}

/* ---- Term by term ---- */

/* Bounds the summands from `end` on, which are at most size |m|. */
static void bound_rest(mag_t out, const summation *job, const fmpz_t end, xo_monomial *m,
                       const mag_t size) {
    xo_monomials *all = &job->a->germs.monomials;
    arb_t from;
    arb_init(from);
    arb_set_fmpz(from, end);
    arb_sub_ui(from, from, 1, ARF_PREC_EXACT);
    xo_monomials_set_region(all, from, false);
    m ? xo_monomial_tail(out, all, m) : mag_zero(out);
    mag_mul(out, out, size);
    arb_clear(from);
}

/* A head that is 0 so far gives no measure, and the first bound on the rest serves. */
static bool is_negligible(const mag_t rest, mag_t scale, const summation *job) {
    if (mag_is_zero(scale) && mag_is_finite(rest)) {
        mag_mul_2exp_si(scale, rest, -job->ctx->effort.accuracy);
    }
    mag_t allowed;
    mag_init(allowed);
    mag_mul_2exp_si(allowed, scale, -job->ctx->effort.accuracy - SPARE_BITS);
    const bool negligible = mag_cmp(rest, allowed) <= 0;
    mag_clear(allowed);
    return negligible;
}

/* Sets `done` if so many terms are enough. If they are not, it takes `otherwise` terms, if any. */
static bool add_directly(bool *done, summation *job, slong most_powers, slong most_fast,
                         slong otherwise) {
    const xo_germ *g = expand_past_head(job, job->summand, most_fast);
    if (!g) {
        return false;
    }
    xo_monomial *m = xo_germ_top(g);
    mag_t size, scale;
    fmpz_t end;
    mag_init(size);
    mag_init(scale);
    fmpz_init(end);
    xo_germ_bound(size, &job->a->germs, g, m);
    xo_number_ball(job->rest, job->series->product ? &XO_NUMBER_ONE : &job->head, MAG_BITS);
    arb_get_mag(scale, job->rest);
    arb_zero(job->rest);
    const slong most = m && xo_monomial_is_log_power(m) ? most_powers : most_fast;
    for (slong more = 0; !*done && more <= most; more += 1 + more / 4) {
        fmpz_add_si(end, job->next, more);
        bound_rest(arb_radref(job->rest), job, end, m, size);
        *done = is_negligible(arb_radref(job->rest), scale, job);
    }
    if (!*done) {
        fmpz_add_si(end, job->next, otherwise);
        bound_rest(arb_radref(job->rest), job, end, m, size);
    }
    const bool ok = !arb_is_finite(job->rest) || take_head(job, end);
    if (*done || otherwise > 0) {
        xo_method_note(&job->ctx->methods, &DIRECT);
    }
    mag_clear(size);
    mag_clear(scale);
    fmpz_clear(end);
    return ok;
}

/* ---- By the Euler-Maclaurin formula ---- */

/* The sum of `period` successive terms, from the residue `first` on. */
static xo_fn *block_of(const summation *job, slong period, slong first) {
    xo_fn_pool *p = &job->a->pool;
    xo_fn *block = xo_fn_ratio(p, 0, 1);
    for (slong residue = first; block && residue < first + period; residue++) {
        block = xo_fn_add(p, block, at_residue(p, job->summand, period, residue));
    }
    return block;
}

static bool may_fall(xo_trend trend) {
    return trend == XO_FALLS || trend == XO_DIVERGES;
}

/* For terms that do not tend to 0. The partial sums that end before each residue have a trend of
 * their own: in 0 - 1 + 2 - 3 + ..., half of them fall and half rise. */
static bool classify_by_cuts(summation *job, xo_waves *waves, slong period) {
    for (slong first = 0; first < period; first++) {
        xo_trend trend = XO_SETTLES;
        if (!find_trend(&trend, waves, job->a, block_of(job, period, first), true)) {
            if (!xo_lacks_method(job->ctx)) {
                return false;
            }
            trend = XO_DIVERGES;
        }
        job->trend = (first == 0 || trend == job->trend) && trend != XO_SETTLES ? trend
                     : may_fall(trend) && may_fall(job->trend)                  ? XO_DIVERGES
                                                                                : XO_SWINGS;
    }
    return true;
}

/* If the terms tend to 0, their series is that of the blocks. */
static bool classify_by_period(void *data, slong period) {
    summation *job = data;
    xo_waves waves = {0};
    xo_trend terms = XO_SETTLES;
    bool ok = true;
    for (slong residue = 0; ok && period > 1 && residue < period && terms == XO_SETTLES;
         residue++) {
        ok = find_trend(&terms, &waves, job->a,
                        at_residue(&job->a->pool, job->summand, period, residue), false);
    }
    ok = ok && (terms == XO_SETTLES
                    ? find_trend(&job->trend, &waves, job->a, block_of(job, period, 0), true)
                    : classify_by_cuts(job, &waves, period));
    xo_free(waves.items);
    return ok && (!job->series->product || job->trend != XO_DIVERGES ||
                  xo_fail(job->ctx, XO_UNDECIDED,
                          "the factors swing, and their product may or may not fall to 0"));
}

static bool maclaurin_by_period(void *data, slong period) {
    summation *job = data;
    const xo_general_series *series = job->series;
    xo_waves waves = {0};
    xo_trend trend = XO_SETTLES;
    fmpz_t start, most;
    fmpz_init(start);
    fmpz_init(most);
    fmpz_cdiv_q_si(start, job->next, period);
    fmpz_fdiv_q_si(most, job->most, period);
    xo_fn *block = block_of(job, period, 0);
    const bool ok =
        block &&
        (period == 1 || !series->end || xo_fail(job->ctx, XO_UNDECIDED, "the range has an end")) &&
        (series->end ? xo_waves_of(&waves, job->a, block, true)
                     : find_trend(&trend, &waves, job->a, block, true)) &&
        (trend == XO_SETTLES || refuse_divergence("series", trend, job->ctx)) &&
        xo_waves_tail(job->rest, start, job->a, &waves, true, most, series->end);
    fmpz_mul_si(start, start, period);
    const bool taken = ok && take_head(job, start);
    xo_free(waves.items);
    fmpz_clear(start);
    fmpz_clear(most);
    return taken;
}

/* The quick ways come first. What is left is a long head, or else a bracket. */
static bool add_rest(bool *bracketed, summation *job) {
    xo_context *ctx = job->ctx;
    bool done = false;
    const bool tried =
        add_directly(&done, job, QUICK_TERMS_PER_BIT * ctx->effort.accuracy, QUICK_FAST_TERMS, 0);
    if ((tried && done) || (!tried && !xo_lacks_method(ctx))) {
        return tried;
    }
    const bool found = try_periods(maclaurin_by_period, job, job->summand, ctx);
    if (found || !xo_lacks_method(ctx)) {
        return found;
    }
    xo_failure *why = XO_NEW(xo_failure, 1);
    *why = ctx->failure;
    const bool ok = why->status != XO_IMPRECISE && !job->series->end &&
                    add_directly(&done, job, MOST_HEAD, XO_MOST_SERIES_TERMS, BRACKET_TERMS) &&
                    arb_is_finite(job->rest);
    *bracketed = !done;
    if (!ok && xo_lacks_method(ctx)) {
        ctx->failure = *why;
    }
    memcpy(ctx->bracket_cause, why->message, sizeof why->message);
    xo_free(why);
    return ok;
}

/* ---- Sums and products ---- */

/* The logarithm of the size of a factor. `*negative` says that the factors are, in the end. */
static xo_fn *logarithm_of(bool *negative, xo_analysis *a, xo_fn *f) {
    const xo_germ *g = xo_expand_eventually(a, f, NULL);
    int sign = 0;
    mag_t bound;
    mag_init(bound);
    *negative = xo_germ_relative(&sign, bound, &a->germs, g) && sign < 0;
    mag_clear(bound);
    return xo_fn_apply(&a->pool, XO_OP_LOG, *negative ? xo_fn_neg(&a->pool, f) : f);
}

/* No factor after the head is 0, and the head tells whether one before is. */
static bool conclude_product(xo_number *out, summation *job, bool negative) {
    int sign = 0;
    xo_number_set_si(out, 0);
    return expand_past_head(job, job->summand, MOST_HEAD) &&
           (job->trend == XO_FALLS || (xo_number_sign(&sign, &job->head, job->ctx) && sign == 0) ||
            (sign != 0 && refuse_divergence("product",
                                            negative || job->trend == XO_SWINGS ? XO_SWINGS
                                            : sign > 0                          ? XO_RISES
                                                                                : XO_FALLS,
                                            job->ctx)));
}

static bool conclude(xo_number *out, summation *job) {
    xo_context *ctx = job->ctx;
    bool bracketed = false;
    if (!add_rest(&bracketed, job)) {
        return false;
    }
    const xo_doubt doubt =
        (bracketed ? XO_BRACKETED : XO_IRRATIONAL) | (job->a->pool.varied ? XO_VARIED : 0);
    if (job->series->product) {
        arb_exp(job->rest, job->rest, ctx->effort.precision);
    }
    const bool ok = xo_number_set_ball(out, job->rest, doubt, ctx);
    (job->series->product ? xo_number_mul : xo_number_add)(out, out, &job->head, ctx);
    return ok;
}

bool xo_general_total(xo_number *out, xo_analysis *a, const xo_general_series *series) {
    xo_context *ctx = a->pool.ctx;
    summation job = {a, ctx, series, series->term, .head = XO_NUMBER_ZERO};
    bool negative = false;
    fmpz_t end;
    fmpz_init(end);
    fmpz_set(job.next, series->first);
    fmpz_add_ui(job.most, series->first, MOST_HEAD);
    fmpz_add_ui(end, series->first, FIRST_TERMS);
    xo_number_set_si(&job.head, series->product);
    job.summand = series->product ? logarithm_of(&negative, a, series->term) : series->term;
    bool ok = job.summand && take_head(&job, end);
    if (ok && series->product && xo_number_is_zero(&job.head)) {
        xo_number_set_si(out, 0);
    } else if (ok && series->end) {
        ok = (!negative || xo_fail(ctx, XO_UNDECIDED, "the factors are negative")) &&
             conclude(out, &job);
    } else if (ok) {
        ok = try_periods(classify_by_period, &job, job.summand, ctx) &&
             (job.trend == XO_SETTLES && !negative ? conclude(out, &job)
              : series->product                    ? conclude_product(out, &job, negative)
                                                   : refuse_divergence("series", job.trend, ctx));
    }
    fmpz_clear(end);
    fmpz_clear(job.next);
    fmpz_clear(job.most);
    xo_number_clear(&job.head);
    arb_clear(job.rest);
    return ok;
}
