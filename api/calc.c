#include "api/calc.h"

#include "exact/guard.h"
#include "lang/run.h"

#include <fenv.h>
#include <time.h>

const char *xo_calc_version(void) {
    return XO_VERSION;
}

xo_calc *xo_calc_new(void) {
    xo_calc *calc = XO_NEW(xo_calc, 1);
    xo_context_init(&calc->ctx);
    calc->goal.grid = (xo_grid){XO_DIGITS, XO_DEFAULT_DIGITS};
    return calc;
}

void xo_calc_free(xo_calc *calc) {
    if (calc) {
        xo_findings_clear(&calc->findings);
        xo_answer_clear(&calc->diagnostic);
        xo_free(calc);
    }
}

xo_calc_status xo_calc_conclude(xo_calc *calc, bool ok) {
    xo_answer_clear(&calc->diagnostic);
    if (ok) {
        return XO_CALC_OK;
    }
    xo_answer_set_problem(&calc->diagnostic, &calc->ctx.failure);
    switch (calc->ctx.failure.status) {
    case XO_INVALID:
        return XO_CALC_INVALID;
    case XO_LIMIT:
        return XO_CALC_LIMIT;
    case XO_STOPPED:
        return XO_CALC_STOPPED;
    default:
        return XO_CALC_UNDECIDED;
    }
}

static bool check_range(int value, const char *what, int least, int most, xo_context *ctx) {
    if (value < least) {
        return xo_fail(ctx, XO_INVALID, "%s must be at least %d, not %d", what, least, value);
    }
    return value <= most ||
           xo_fail(ctx, XO_LIMIT, "%d %s is past the limit of %d", value, what, most);
}

static xo_calc_status set_grid(xo_calc *calc, xo_unit unit, int count, const char *what,
                               int least) {
    const bool ok = check_range(count, what, least, XO_MOST_DIGITS, &calc->ctx);
    if (ok) {
        calc->goal.grid = (xo_grid){unit, count};
    }
    return xo_calc_conclude(calc, ok);
}

xo_calc_status xo_calc_set_digits(xo_calc *calc, int digits) {
    return set_grid(calc, XO_DIGITS, digits, "digits", 1);
}

xo_calc_status xo_calc_set_places(xo_calc *calc, int places) {
    return set_grid(calc, XO_PLACES, places, "places", 0);
}

void xo_calc_set_exact(xo_calc *calc, bool exact) {
    calc->goal.exact = exact;
}

xo_calc_status xo_calc_set_threads(xo_calc *calc, int threads) {
    const bool ok = check_range(threads, "threads", 1, XO_MOST_THREADS, &calc->ctx);
    if (ok) {
        calc->ctx.threads = threads;
    }
    return xo_calc_conclude(calc, ok);
}

xo_calc_status xo_calc_set_time_limit(xo_calc *calc, double seconds) {
    const bool ok =
        seconds >= 0 || xo_fail(&calc->ctx, XO_INVALID, "a time limit must be 0 or more seconds");
    if (ok) {
        calc->time_limit = seconds;
    }
    return xo_calc_conclude(calc, ok);
}

void xo_calc_set_progress(xo_calc *calc, xo_calc_progress progress, void *data) {
    calc->progress = progress;
    calc->progress_data = data;
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static const char *watch(void *data, const xo_progress *progress) {
    const xo_calc *calc = data;
    if (calc->time_limit > 0 && seconds_now() > calc->deadline) {
        return "the time limit was reached";
    }
    const char *task = progress->task ? progress->task : "";
    const bool go_on = !calc->progress ||
                       calc->progress(calc->progress_data, task, progress->done, progress->total);
    fesetenv(FE_DFL_ENV); /* the host's function ran on our thread, and may have changed it */
    return go_on ? NULL : "the work was cancelled";
}

typedef enum { EXPRESSION, SHEET, SHEET_FILE, WRITTEN_SHEET } input_kind;

typedef struct {
    xo_calc *calc;
    input_kind kind;
    const char *input;
    const char *const *settings;
    xo_report *report;
} computation;

static bool run_input(void *data, xo_context *ctx) {
    const computation *job = data;
    xo_report *report = job->report;
    xo_run_options options = {.goal = job->calc->goal, .settings = job->settings};
    while (job->settings && job->settings[options.setting_count]) {
        options.setting_count++;
    }
    const bool expression = job->kind == EXPRESSION;
    xo_source source = {0};
    const bool loaded = job->kind == SHEET_FILE
                            ? xo_source_from_file(&source, job->input, NULL, ctx)
                            : xo_source_from_text(&source, expression ? "expression" : "sheet",
                                                  job->input, strlen(job->input), ctx);
    const bool ok = loaded && (expression ? xo_run_expression(report, &source, &options, ctx)
                                          : xo_run_sheet(report, &source, &options, ctx));
    xo_source_clear(&source);
    return ok;
}

static void forget_places(xo_report *report, xo_context *ctx) {
    ctx->failure.place.line = 0;
    for (size_t i = 0; i < report->results.count; i++) {
        xo_result *result = &report->results.items[i];
        if (result->problem) {
            result->problem->place.line = 0;
        }
        xo_free(result->name);
        result->name = NULL;
    }
}

static bool find(void *data, xo_context *ctx) {
    computation *job = data;
    xo_findings *findings = &job->calc->findings;
    xo_report report = {0};
    job->report = &report;
    bool ok = xo_catch(run_input, job, ctx);
    if (job->kind == WRITTEN_SHEET) {
        forget_places(&report, ctx);
    }
    xo_findings_fill(findings, &report);
    xo_report_clear(&report);
    if (ok && findings->first_problem.status != XO_OK) {
        ctx->failure = findings->first_problem;
        ok = false;
    }
    return ok;
}

/* All arithmetic is on threads that end with the call, so FLINT leaves no cache on the caller's. */
static xo_calc_status compute(xo_calc *calc, input_kind kind, const char *input,
                              const char *const *settings) {
    const int threads = calc->ctx.threads;
    const size_t stack_bytes = calc->ctx.stack_bytes;
    const double memory_limit = calc->ctx.memory_limit;
    xo_context_init(&calc->ctx);
    calc->ctx.threads = threads;
    calc->ctx.stack_bytes = stack_bytes;
    calc->ctx.memory_limit = memory_limit;
    calc->ctx.watcher = watch;
    calc->ctx.watcher_data = calc;
    calc->deadline = seconds_now() + calc->time_limit;
    xo_findings earlier = calc->findings; /* the input may be one of its strings */
    calc->findings = (xo_findings){0};
    const bool ok =
        xo_on_large_stack(find, &(computation){calc, kind, input, settings, NULL}, &calc->ctx);
    if (calc->ctx.abandoned) {
        calc->findings = (xo_findings){0};
    }
    xo_findings_clear(&earlier);
    return xo_calc_conclude(calc, ok);
}

xo_calc_status xo_calc_eval(xo_calc *calc, const char *expression, const char *const *settings) {
    return compute(calc, EXPRESSION, expression, settings);
}

xo_calc_status xo_calc_run(xo_calc *calc, const char *sheet, const char *const *settings) {
    return compute(calc, SHEET, sheet, settings);
}

xo_calc_status xo_calc_run_file(xo_calc *calc, const char *path, const char *const *settings) {
    return compute(calc, SHEET_FILE, path, settings);
}

xo_calc_status xo_calc_run_written(xo_calc *calc, xo_text *sheet, bool written) {
    xo_findings_clear(&calc->findings);
    const xo_calc_status status = written
                                      ? compute(calc, WRITTEN_SHEET, xo_text_string(sheet), NULL)
                                      : xo_calc_conclude(calc, false);
    xo_text_clear(sheet);
    return status;
}

const xo_answer *xo_calc_results(const xo_calc *calc) {
    return &calc->findings.results;
}

const xo_answer *xo_calc_claims(const xo_calc *calc) {
    return &calc->findings.claims;
}

const xo_answer *xo_calc_proofs(const xo_calc *calc) {
    return &calc->findings.proofs;
}

const xo_answer *xo_calc_tables(const xo_calc *calc) {
    return &calc->findings.tables;
}

const xo_answer *xo_calc_result(const xo_calc *calc) {
    return xo_answer_item(&calc->findings.results, 0);
}

const xo_answer *xo_calc_diagnostic(const xo_calc *calc) {
    return calc->diagnostic.fields[XO_ANSWER_PROBLEM] ? &calc->diagnostic : NULL;
}
