#include "lang/statements/statements.h"

#include "lang/code/dependence.h"
#include "lang/machine/machine.h"
#include "numeric/rounding.h"
#include "numeric/trace.h"
#include "report/plot.h"

#include <stdlib.h>

enum { ENOUGH_WHOLE = 20, EVEN_STEPS = 200, WHOLE_STEPS = 1000, DIGITS = 12, CALLS_FOLLOWED = 3 };

/* Whether it is of a distribution */

/* The plot's variable as one formula sees it. */
typedef struct {
    const xo_sheet *sheet;
    const xo_node *clause;
    uint32_t slot; /* or XO_ABSENT */
    int calls;
} variable;

static bool moves(const xo_node *node, variable x) {
    xo_node local = *x.clause;
    local.index = x.slot;
    return xo_rests_on_variable(node, &local, x.sheet);
}

static xo_chance_kind builtin_shape(const xo_node *call, variable x) {
    const xo_builtin *builtin = call->builtin;
    return builtin->chance && moves(call->children[builtin->outcome], x) ? builtin->chance
                                                                         : XO_CHANCE_NONE;
}

static xo_chance_kind shape_of(const xo_node *node, variable x);

static xo_chance_kind shape_of_body(const xo_node *call, uint32_t slot, variable x) {
    return x.calls < CALLS_FOLLOWED ? shape_of(x.sheet->definitions.items[call->index].body.root,
                                               (variable){x.sheet, x.clause, slot, x.calls + 1})
                                    : XO_CHANCE_NONE;
}

static xo_chance_kind shape_of(const xo_node *node, variable x) {
    if (!node) {
        return XO_CHANCE_NONE;
    }
    const bool defined = node->kind == XO_NODE_DEFINED;
    xo_chance_kind found = node->kind == XO_NODE_BUILTIN   ? builtin_shape(node, x)
                           : defined && x.clause->replaces ? shape_of_body(node, XO_ABSENT, x)
                                                           : XO_CHANCE_NONE;
    for (uint32_t i = 0; found == XO_CHANCE_NONE && i < node->count; i++) {
        found = shape_of(node->children[i], x);
        if (found == XO_CHANCE_NONE && defined && moves(node->children[i], x)) {
            found = shape_of_body(node, i, x);
        }
    }
    return found;
}

static xo_chance_kind shape_of_series(const xo_node *series, const xo_node *loop,
                                      const xo_sheet *sheet) {
    return shape_of(series, (variable){sheet, loop->children[1], loop->children[1]->index, 0});
}

/* Whether each series is the chance of exactly the variable's value. */
static bool is_of_masses(const xo_node *loop, const xo_sheet *sheet) {
    const xo_node *series = loop->children[0];
    bool all = true;
    for (size_t i = 0; all && i < series->count; i++) {
        all = shape_of_series(series->children[i], loop, sheet) == XO_CHANCE_MASS;
    }
    return all;
}

static bool evaluate_at(xo_number *out, const xo_node *loop, size_t series, const xo_number *x,
                        xo_frame *frame) {
    const xo_node *clause = loop->children[1];
    xo_value *slot = &frame->slots[clause->index];
    xo_value_clear(slot);
    xo_number_set(xo_value_make_number(slot), x);
    xo_frame_replace(frame, clause);
    const bool ok = xo_work(frame->ctx, 1) &&
                    xo_evaluate_number(out, loop->children[0]->children[series], frame);
    frame->evaluator->variant = frame->variant;
    if (!ok) {
        xo_failure_within_loop(frame->ctx, clause->name, slot);
    }
    return ok;
}

/* Where the plot is evaluated */

/* Exact numbers. A zeroed one is empty. */
typedef XO_ARRAY(xo_number) sample_list;

static void samples_clear(sample_list *samples) {
    for (size_t i = 0; i < samples->count; i++) {
        xo_number_clear(&samples->items[i]);
    }
    xo_free(samples->items);
    *samples = (sample_list){0};
}

static fmpq *add_sample(sample_list *samples) {
    xo_number *x = XO_PUSH(*samples);
    xo_number_init(x);
    return x->fraction;
}

/* A value such as pi gives way to a decimal, so that each point is the value at the place shown. */
static bool add_number(sample_list *samples, const xo_number *x, xo_context *ctx) {
    if (samples->count == XO_MOST_PLOT_POINTS) {
        return xo_fail(ctx, XO_LIMIT, "this plot is past the limit of %d points",
                       XO_MOST_PLOT_POINTS) ||
               xo_cure(ctx, "take a longer step, or leave the step out");
    }
    fmpq *out = add_sample(samples);
    if (xo_number_is_exact(x)) {
        fmpq_set(out, x->fraction);
        return true;
    }
    xo_rounded rounded = {0};
    const fmpz_t most = {XO_MOST_EXPONENT};
    const bool ok =
        xo_number_round(&rounded, x, (xo_grid){XO_DIGITS, DIGITS}, ctx) &&
        (rounded.settled || xo_imprecise(ctx, x->doubt, "the range of the plot is not settled")) &&
        (fmpz_cmpabs(rounded.nearest.exponent, most) <= 0 ||
         xo_fail(ctx, XO_LIMIT, "this range is past the limit on exponents"));
    if (ok) {
        fmpq_set_fmpz(out, rounded.nearest.mantissa);
        xo_scale_by_ten(out, out, fmpz_get_si(rounded.nearest.exponent));
    }
    xo_rounded_clear(&rounded);
    return ok;
}

static bool add_item(xo_value *item, void *data, xo_frame *frame) {
    return xo_require_kind(item, XO_VALUE_NUMBER, frame->ctx) &&
           add_number(data, &item->number, frame->ctx);
}

static void spread(sample_list *samples, const fmpq_t first, const fmpq_t last, slong steps,
                   bool whole) {
    fmpq_t step = {{0, 1}};
    const fmpz_t parts = {FLINT_MAX(steps, 1)};
    fmpq_sub(step, last, first);
    fmpq_div_fmpz(step, step, parts);
    for (slong i = 0; i <= steps; i++) {
        fmpq *x = add_sample(samples);
        fmpq_mul_si(x, step, i);
        fmpq_add(x, x, first);
        if (whole) {
            fmpz_fdiv_q(fmpq_numref(x), fmpq_numref(x), fmpq_denref(x));
            fmpz_one(fmpq_denref(x));
        }
    }
    fmpq_clear(step);
}

/* Whether some series has no value halfway between any two of the whole numbers. A recursion that
 * misses its base case runs into a limit, and is not tried again. */
static bool needs_whole(const xo_node *loop, const fmpq_t first, slong steps, xo_frame *frame) {
    xo_number *x = xo_numbers_new(2);
    bool needs = false;
    for (size_t series = 0; !needs && series < loop->children[0]->count; series++) {
        needs = steps > 1;
        for (slong i = 0; needs && i < steps; i++) {
            fmpq_set_si(x->fraction, 2 * i + 1, 2);
            fmpq_add(x->fraction, x->fraction, first);
            needs = !evaluate_at(x + 1, loop, series, x, frame) &&
                    frame->ctx->failure.status != XO_IMPRECISE;
            if (needs && frame->ctx->failure.status != XO_INVALID) {
                break;
            }
        }
    }
    xo_numbers_free(x, 2);
    return needs;
}

static void sample_between(sample_list *samples, const fmpq_t low, const fmpq_t high,
                           const xo_node *loop, xo_frame *frame) {
    fmpq_t first = {{0, 1}};
    fmpq_t last = {{0, 1}};
    fmpz_t length = {0};
    fmpz_cdiv_q(fmpq_numref(first), fmpq_numref(low), fmpq_denref(low));
    fmpz_fdiv_q(fmpq_numref(last), fmpq_numref(high), fmpq_denref(high));
    fmpz_sub(length, fmpq_numref(last), fmpq_numref(first));
    const slong steps = fmpz_cmp_si(length, WHOLE_STEPS) > 0 ? WHOLE_STEPS : fmpz_get_si(length);
    const xo_chance_kind drawn = shape_of_series(loop->children[0], loop, frame->evaluator->sheet);
    if (steps >= ENOUGH_WHOLE || (steps >= 0 && drawn != XO_CHANCE_NONE) ||
        needs_whole(loop, first, steps, frame)) {
        spread(samples, first, last, steps, true);
    } else {
        spread(samples, low, high, fmpq_equal(low, high) ? 0 : EVEN_STEPS, false);
    }
    fmpq_clear(first);
    fmpq_clear(last);
    fmpz_clear(length);
}

static bool sample_plain(sample_list *samples, const xo_node *range, const xo_node *loop,
                         xo_frame *frame) {
    sample_list ends = {0};
    xo_number *end = xo_numbers_new(1);
    bool ok = true;
    for (size_t i = 0; ok && i < 2; i++) {
        ok = xo_evaluate_number(end, range->children[i], frame) &&
             add_number(&ends, end, frame->ctx);
    }
    if (ok && fmpq_cmp(ends.items[0].fraction, ends.items[1].fraction) <= 0) {
        sample_between(samples, ends.items[0].fraction, ends.items[1].fraction, loop, frame);
    }
    xo_numbers_free(end, 1);
    samples_clear(&ends);
    return ok;
}

static int compare_samples(const void *a, const void *b) {
    return fmpq_cmp(((const xo_number *)a)->fraction, ((const xo_number *)b)->fraction);
}

static bool filter_samples(sample_list *samples, const xo_node *clause, xo_frame *frame) {
    xo_value *slot = &frame->slots[clause->index];
    size_t kept = 0;
    bool ok = true;
    for (size_t i = 0; i < samples->count; i++) {
        bool passes = false;
        if (ok) {
            xo_value_clear(slot);
            xo_number_set(xo_value_make_number(slot), &samples->items[i]);
            xo_frame_replace(frame, clause);
            ok = xo_clause_passes(&passes, clause, frame);
            frame->evaluator->variant = frame->variant;
        }
        if (ok && passes) {
            samples->items[kept++] = samples->items[i];
        } else {
            xo_number_clear(&samples->items[i]);
        }
    }
    samples->count = kept;
    if (!ok) {
        xo_failure_within_loop(frame->ctx, clause->name, slot);
    }
    return ok &&
           (kept > 0 ||
            xo_fail_at(frame->ctx, xo_clause_test(clause)->span,
                       "no point of the plot passes this test") ||
            xo_cure(frame->ctx, "to try every value of the range, put it in brackets: [a..b]"));
}

static bool choose_samples(sample_list *samples, const xo_node *loop, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    const xo_node *range = loop->children[1]->children[0];
    if (range->kind == XO_NODE_RANGE && range->children[1]->kind == XO_NODE_INFINITY) {
        return xo_fail_at(ctx, range->span, "the range of a plot must end") ||
               xo_cure(ctx, "write a number in place of inf");
    }
    const bool plain = range->kind == XO_NODE_RANGE && range->count == 2 && !range->bracketed;
    if (!(plain ? sample_plain(samples, range, loop, frame)
                : xo_each_item(range, &(xo_visitor){.visit = add_item, .data = samples}, frame))) {
        return xo_at(ctx, range->span);
    }
    if (samples->count == 0) {
        return xo_fail_at(ctx, range->span, "this range is empty, so there is nothing to plot") ||
               xo_cure(ctx, "write the lower end first");
    }
    qsort(samples->items, samples->count, sizeof(xo_number), compare_samples);
    return !xo_clause_test(loop->children[1]) || filter_samples(samples, loop->children[1], frame);
}

/* Its points */

static const xo_goal VARIABLE_GOAL = {.grid = {XO_DIGITS, 12}};
static const xo_goal POINT_GOAL = {.grid = {XO_DIGITS, 6}};

typedef struct {
    const xo_node *loop;
    xo_frame frame;
    sample_list samples;
    xo_plot plot;
    size_t row;
    size_t series;
    xo_failure doubt; /* why a point was left undecided; XO_OK when none was */
} plot_job;

static xo_result *cell_of(plot_job *job) {
    const xo_table *points = &job->plot.points;
    return &points->cells.items[job->row * points->columns.count + job->series + 1];
}

static bool attempt_samples(void *data, xo_context *ctx) {
    (void)ctx;
    plot_job *job = data;
    samples_clear(&job->samples);
    return choose_samples(&job->samples, job->loop, &job->frame);
}

static bool attempt_point(void *data, xo_context *ctx) {
    plot_job *job = data;
    xo_number y;
    xo_number_init(&y);
    const bool ok =
        evaluate_at(&y, job->loop, job->series, &job->samples.items[job->row], &job->frame) &&
        (xo_result_set_number(cell_of(job), &y, &POINT_GOAL, ctx) ||
         xo_at(ctx, job->loop->children[0]->children[job->series]->span));
    xo_number_clear(&y);
    return ok;
}

static bool start_table(plot_job *job, const char *title, xo_context *ctx) {
    xo_table *points = &job->plot.points;
    const xo_node *series = job->loop->children[0];
    xo_table_start(points, title);
    xo_table_add_column(points, job->loop->children[1]->name);
    for (size_t i = 0; i < series->count; i++) {
        xo_table_add_column(points, series->children[i]->label);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < job->samples.count; i++) {
        ok = xo_table_add_number(points, &job->samples.items[i], VARIABLE_GOAL.grid, ctx);
        xo_table_end_row(points);
    }
    return ok;
}

/* A series with no value anywhere fails as its last point did. */
static bool fill_series(plot_job *job, xo_context *ctx) {
    bool any = false;
    for (job->row = 0; job->row < job->samples.count; job->row++) {
        ctx->progress = (xo_progress){"plotting", job->row, .total = job->samples.count};
        if (xo_settle(attempt_point, job, &POINT_GOAL, ctx)) {
            any = true;
            continue;
        }
        xo_result_clear(cell_of(job));
        if (ctx->failure.status == XO_UNDECIDED) {
            xo_failure_set_cure(ctx, "the plot has a gap there; simplify the expression");
            job->doubt = ctx->failure;
        } else if (ctx->failure.status != XO_INVALID) {
            return false;
        }
    }
    return any;
}

static bool plot_over_range(xo_report *report, const xo_statement *statement,
                            xo_evaluator *evaluator) {
    xo_context *ctx = evaluator->ctx;
    plot_job job = {.loop = statement->formula.root};
    xo_frame_init(&job.frame, evaluator, &statement->formula);
    bool ok = xo_settle(attempt_samples, &job, &VARIABLE_GOAL, ctx) &&
              start_table(&job, statement->text, ctx);
    for (; ok && job.series < job.loop->children[0]->count; job.series++) {
        ok = fill_series(&job, ctx);
    }
    xo_frame_clear(&job.frame);
    samples_clear(&job.samples);
    if (ok) {
        job.plot.bars = is_of_masses(job.loop, evaluator->sheet);
        xo_plot_lay_out(&job.plot);
        *XO_PUSH(report->plots) = job.plot;
    } else {
        xo_plot_clear(&job.plot);
    }
    if (ok && job.doubt.status != XO_OK) {
        *XO_PUSH(report->problems) = job.doubt;
    }
    return ok;
}

bool xo_run_plot(xo_report *report, const xo_statement *statement, xo_evaluator *evaluator) {
    xo_context *ctx = evaluator->ctx;
    const xo_node *root = statement->formula.root;
    const bool ranged = root->kind == XO_NODE_LOOP;
    const xo_node *series = ranged ? root->children[0] : root;
    struct xo_trace *trace = ctx->trace;
    ctx->trace = trace && trace->for_lean ? NULL : trace; /* Lean is spared the points */
    const bool ok =
        (series->count <= XO_MOST_PLOT_SERIES ||
         xo_fail(ctx, XO_LIMIT, "this plot is past the limit of %d series", XO_MOST_PLOT_SERIES) ||
         xo_at(ctx, series->span)) &&
        (ranged ? plot_over_range : xo_plot_distributions)(report, statement, evaluator);
    ctx->trace = trace;
    return ok || xo_report_add(report, statement->text, &(xo_result){0}, false, ctx);
}
