#include "models/analysis/analysis.h"

#include "models/analysis/follow.h"
#include "models/analysis/inner.h"
#include "models/analysis/integral.h"
#include "models/analysis/series.h"
#include "numeric/functions.h"
#include "numeric/provenance.h"

enum { MOST_DEPTH = 8 };

typedef struct {
    xo_number *out;
    xo_series_kind kind;
    const xo_indexed *series;
    const xo_number *ends[2]; /* of an integral */
    xo_context *ctx;
    struct xo_provenance *outer;
    uint64_t outer_name;
} request;

/* The terms of the head need no proofs of equality, unless the caller is looking for those. */
static bool take_terms(xo_number *out, slong skipped, slong count, void *data) {
    const request *job = data;
    xo_context *ctx = job->ctx;
    struct xo_provenance *own = ctx->provenance;
    const uint64_t name = ctx->effort.provenance;
    ctx->provenance = job->outer;
    ctx->effort.provenance = job->outer_name;
    const bool ok = job->series->terms(out, skipped, count, job->series->data);
    ctx->provenance = own;
    ctx->effort.provenance = name;
    return ok;
}

static xo_fn *index_of(xo_fn_pool *p, xo_fn *first, xo_fn *step, xo_fn *position,
                       const char *name) {
    xo_fn *index = xo_fn_add(p, first, xo_fn_mul(p, step, position));
    if (index && index->variables) {
        index->name = name;
    }
    return index;
}

/* The variable starts at first / step where it can, so that the index is a multiple of it. */
static bool run_series(void *data, xo_context *ctx) {
    request *job = data;
    const xo_indexed *series = job->series;
    xo_analysis a;
    xo_analysis_init(&a, ctx);
    xo_fn_pool *p = &a.pool;
    xo_number start = XO_NUMBER_ZERO;
    fmpz_t end;
    fmpz_init(end);
    if (!series->first->doubt && !series->step->doubt &&
        fmpq_sgn(series->first->fraction) == fmpq_sgn(series->step->fraction)) {
        fmpq_div(start.fraction, series->first->fraction, series->step->fraction);
        xo_number_floor(&start, &start, ctx);
    }
    const fmpz *first = fmpq_numref(start.fraction);
    fmpz_add(end, first, fmpq_numref((series->count ? series->count : &start)->fraction));
    xo_fn *step = xo_fn_constant(p, series->step);
    xo_fn *offset = xo_fn_sub(p, xo_fn_constant(p, series->first),
                              xo_fn_mul(p, step, xo_fn_constant(p, &start)));
    xo_fn *term = xo_follow(&a, index_of(p, offset, step, xo_fn_variable(p, 0, true), series->name),
                            series->term, series->data, job->kind == XO_SERIES_LIMIT);
    const bool ok =
        term &&
        (job->kind == XO_SERIES_LIMIT
             ? xo_general_limit(job->out, &a, term)
             : xo_general_total(job->out, &a,
                                &(xo_general_series){term, job->kind == XO_SERIES_PRODUCT, first,
                                                     series->count ? end : NULL, take_terms, job}));
    job->out->doubt |= job->out->doubt && p->varied ? XO_VARIED : 0;
    fmpz_clear(end);
    xo_number_clear(&start);
    xo_analysis_clear(&a);
    return ok;
}

/* The integrand's own error says more than that it has no bounds. It is sought at the simplest
 * points near the trouble, on the side of the upper end. */
static void explain_trouble(const request *job, const xo_number *point, const xo_number *upper,
                            xo_context *ctx) {
    enum { VALUE, AT, REACH, COUNT };
    xo_failure *before = XO_NEW(xo_failure, 1);
    *before = ctx->failure;
    xo_number *v = xo_numbers_new(COUNT);
    xo_number_ball(v[AT].ball, upper ? upper : point, FLINT_BITS);
    xo_float_fraction(v[REACH].fraction, arb_midref(v[AT].ball));
    arb_zero(v[AT].ball);
    fmpq_add_si(v[REACH].fraction, v[REACH].fraction, !upper);
    fmpq_sub(v[REACH].fraction, v[REACH].fraction, point->fraction);
    bool found = false;
    for (int i = 0; !found && i < MOST_DEPTH; i++) {
        fmpq_div_2exp(v[REACH].fraction, v[REACH].fraction, 2);
        fmpq_add(v[AT].fraction, point->fraction, v[REACH].fraction);
        fmpq_simplest_between(v[AT].fraction, point->fraction, v[AT].fraction);
        found = !job->series->term(&v[VALUE], &v[AT], job->series->data, ctx) &&
                ctx->failure.status == XO_INVALID;
    }
    if (!found) {
        ctx->failure = *before;
    }
    xo_numbers_free(v, COUNT);
    xo_free(before);
}

static bool run_integral(void *data, xo_context *ctx) {
    const request *job = data;
    xo_analysis a;
    xo_analysis_init(&a, ctx);
    xo_fn *variable = xo_fn_variable(&a.pool, 0, false);
    variable->name = job->series->name;
    xo_number trouble = XO_NUMBER_ZERO;
    int order = -1;
    xo_fn *f =
        !job->ends[0] || !job->ends[1] || xo_number_compare(&order, job->ends[0], job->ends[1], ctx)
            ? xo_follow(&a, variable, job->series->term, job->series->data, false)
            : NULL;
    xo_number_set_si(job->out, 0);
    bool troubled = false;
    const bool ok = f && (order == 0 || xo_integrate(job->out, &troubled, &trouble, &a, f,
                                                     job->ends[order > 0], job->ends[order < 0]));
    if (order > 0) {
        xo_number_neg(job->out, job->out);
    }
    if (!ok && troubled) {
        explain_trouble(job, &trouble, job->ends[order < 0], ctx);
    }
    xo_number_clear(&trouble);
    xo_analysis_clear(&a);
    return ok;
}

static bool run(const char *kind, bool (*work)(void *, xo_context *), request *job) {
    xo_context *ctx = job->ctx;
    if (xo_is_analysing(ctx)) {
        return xo_fail(ctx, XO_UNDECIDED,
                       "an inner %s is the cause: it has no known form in the outer variable",
                       kind) ||
               xo_cure(ctx, "write its closed form in its place");
    }
    if (ctx->tracker && ctx->tracker->strict) {
        return xo_fail(ctx, XO_UNDECIDED, "this %s cannot be followed as a function of what varies",
                       kind) ||
               xo_cure(ctx, "give that a value, or make a table over it");
    }
    job->outer = ctx->provenance;
    job->outer_name = ctx->effort.provenance;
    xo_text name = {0};
    xo_text_format(&name, "general_%s", kind);
    xo_recording recording = xo_record_begin(ctx, name.bytes, NULL);
    xo_text_clear(&name);
    const bool ok = xo_with_provenance(NULL, work, job, ctx);
    job->out->step = job->outer && !recording.active ? job->out->step : 0;
    if (!ok && ctx->failure.status == XO_UNDECIDED && !ctx->failure.cure[0]) {
        xo_failure_set_cure(ctx, "see docs/guide/series.md for what can be proved");
    }
    return xo_record_end(&recording, ok, job->out, ctx);
}

bool xo_analyse_series(xo_number *out, xo_series_kind kind, const xo_indexed *series,
                       xo_context *ctx) {
    static const char *const KINDS[] = {
        [XO_SERIES_SUM] = "sum", [XO_SERIES_PRODUCT] = "product", [XO_SERIES_LIMIT] = "limit"};
    return run(KINDS[kind], run_series, &(request){out, kind, series, .ctx = ctx});
}

bool xo_analyse_integral(xo_number *out, const char *name, xo_function f, void *data,
                         const xo_number *from, const xo_number *to, xo_context *ctx) {
    return run(
        "integral", run_integral,
        &(request){out, .series = &(xo_indexed){name, .term = f, .data = data}, {from, to}, ctx});
}

bool xo_is_analysing(const xo_context *ctx) {
    return xo_following_now(ctx).analysis != NULL;
}

bool xo_analyse_inner(xo_number *out, bool product, const xo_indexed *series, xo_context *ctx) {
    const xo_following now = xo_following_now(ctx);
    xo_fn_pool *p = &now.analysis->pool;
    if (now.depth == MOST_DEPTH) {
        return xo_fail(ctx, XO_LIMIT, "these sums are past the limit of %d inside each other",
                       MOST_DEPTH);
    }
    xo_fn *count = series->count ? xo_fn_of_number(series->count, ctx) : NULL;
    xo_fn *index =
        index_of(p, xo_fn_of_number(series->first, ctx), xo_fn_of_number(series->step, ctx),
                 xo_fn_variable(p, now.depth, true), series->name);
    xo_fn *body = !series->count || count
                      ? xo_follow(now.analysis, index, series->term, series->data, false)
                      : NULL;
    return body &&
           xo_number_of_fn(
               out, xo_inner_total(now.analysis, body, now.depth, count, product, now.for_limit),
               ctx);
}
