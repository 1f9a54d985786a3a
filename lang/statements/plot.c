#include "lang/statements/plot.h"

#include "lang/statements/plot_range.h"
#include "report/plot.h"
#include "report/report.h"

static const xo_goal VARIABLE_GOAL = {.grid = {XO_DIGITS, 12}};
static const xo_goal POINT_GOAL = {.grid = {XO_DIGITS, 6}};

typedef struct {
    const xo_node *loop;
    xo_frame frame;
    xo_samples samples;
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
    xo_samples_clear(&job->samples);
    return xo_plot_samples(&job->samples, job->loop, &job->frame);
}

static bool attempt_point(void *data, xo_context *ctx) {
    plot_job *job = data;
    xo_number y;
    xo_number_init(&y);
    const bool ok =
        xo_plot_evaluate(&y, job->loop, job->series, &job->samples.items[job->row], &job->frame) &&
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
    bool ok =
        series->count <= XO_MOST_PLOT_SERIES ||
        xo_fail(ctx, XO_LIMIT, "this plot is past the limit of %d series", XO_MOST_PLOT_SERIES) ||
        xo_at(ctx, series->span);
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

bool xo_run_plot(xo_report *report, const xo_statement *statement, xo_evaluator *evaluator) {
    xo_context *ctx = evaluator->ctx;
    plot_job job = {.loop = statement->formula.root};
    struct xo_trace *trace = ctx->trace;
    ctx->trace = NULL; /* a certificate states no points */
    xo_frame_init(&job.frame, evaluator, &statement->formula);
    bool ok = xo_settle(attempt_samples, &job, &VARIABLE_GOAL, ctx) &&
              start_table(&job, statement->text, ctx);
    for (; ok && job.series < job.loop->children[0]->count; job.series++) {
        ok = fill_series(&job, ctx);
    }
    xo_frame_clear(&job.frame);
    xo_samples_clear(&job.samples);
    ctx->trace = trace;
    if (ok) {
        job.plot.bars = xo_plot_is_of_masses(job.loop, evaluator->sheet);
        xo_plot_lay_out(&job.plot);
        *XO_PUSH(report->plots) = job.plot;
    } else {
        xo_plot_clear(&job.plot);
    }
    if (ok && job.doubt.status != XO_OK) {
        *XO_PUSH(report->problems) = job.doubt;
    }
    return ok || xo_report_add(report, statement->text, &(xo_result){0}, false, ctx);
}
