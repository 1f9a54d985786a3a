#include "tests/soundness/trial.h"

#include "lang/machine/machine.h"
#include "lang/run.h"
#include "numeric/trace.h"
#include "report/certify.h"
#include "tests/soundness/agree.h"
#include "tests/soundness/grammar.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_BYTES = 32 << 20, MOST_WATCHES = 2000, VERIFIER_CANNOT = 3 };
static const xo_grid USUAL = {XO_DIGITS, 12};
static const xo_grid FINE = {XO_DIGITS, 200};

typedef struct {
    trial_outcome *outcome;
    const char *sheet;
    uint64_t *seed;
    xo_report usual;
    xo_report fine;
    xo_context ctx;
    int watches;
} trial;

/* Counted, not timed, so that a run is the same on every machine. */
static const char *stop_long_work(void *data, const xo_progress *progress) {
    (void)progress;
    trial *self = data;
    return ++self->watches > MOST_WATCHES ? "too long for the audit" : NULL;
}

static bool run(trial *self, xo_report *report, xo_run_options options, int threads,
                xo_trace *trace) {
    xo_context *ctx = &self->ctx;
    xo_context_init(ctx);
    ctx->stack_bytes = STACK_BYTES;
    ctx->threads = threads;
    ctx->trace = trace;
    ctx->watcher = stop_long_work;
    ctx->watcher_data = self;
    self->watches = 0;
    /* The second method is often the slower, and is needed only once. */
    options.settings = (const char *const[]){"other = 0"};
    options.setting_count = report != &self->fine && strstr(self->sheet, "other =");
    xo_source source;
    const bool ok = xo_source_from_text(&source, "case", self->sheet, strlen(self->sheet), ctx) &&
                    xo_run_sheet(report, &source, &options, ctx);
    xo_source_clear(&source);
    return ok;
}

static void note_gap(trial *self, const char *where, const char *why) {
    snprintf(self->outcome->gap, sizeof self->outcome->gap, "%s: %.500s", where, why);
}

static void judge(trial *self, check_kind check, const char *where, const char *fault) {
    self->outcome->passed[check] = !fault;
    if (fault) {
        snprintf(self->outcome->fault, sizeof self->outcome->fault, "%s: %.500s", where, fault);
    }
}

/* A sheet that has a value in one run is not an error in another. */
static void judge_failure(trial *self, check_kind check, const char *where) {
    if (self->ctx.failure.status == XO_INVALID) {
        judge(self, check, where, self->ctx.failure.message);
    } else {
        note_gap(self, where, self->ctx.failure.message);
    }
}

static bool is_second_method(const xo_result *result) {
    return result->name && strcmp(result->name, "other") == 0;
}

/* With a grid, `a` is the rounding of `b`. Without, they are the same. */
static const char *fault_in_results(const xo_result *a, const xo_result *b, size_t count,
                                    const xo_grid *grid) {
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < count; i++) {
        if (!is_second_method(&a[i])) {
            fault = grid ? fault_in_rounding(&a[i], *grid, &b[i]) : fault_in_sameness(&a[i], &b[i]);
        }
    }
    return fault;
}

static const char *fault_in_report(const xo_report *a, const xo_report *b, const xo_grid *grid) {
    const char *fault =
        fault_in_results(a->results.items, b->results.items, a->results.count, grid);
    for (size_t i = 0; !fault && i < a->tables.count; i++) {
        const xo_table *table = &a->tables.items[i];
        const size_t width = table->columns.count;
        for (size_t cell = table->variables; !fault && cell < table->cells.count; cell += width) {
            fault =
                fault_in_results(&table->cells.items[cell], &b->tables.items[i].cells.items[cell],
                                 width - table->variables, grid);
        }
    }
    for (size_t i = 0; !fault && i < a->claims.count; i++) {
        fault = a->claims.items[i].verdict == b->claims.items[i].verdict ? NULL : "verdicts differ";
    }
    return fault;
}

static void check_digits(trial *self) {
    const char *fault = fault_in_report(&self->usual, &self->fine, &USUAL);
    judge(self, CHECK_DIGITS, "12 digits", fault);
    const bool places = seeded_between(self->seed, 0, 1);
    const xo_grid grid = {places ? XO_PLACES : XO_DIGITS, seeded_between(self->seed, !places, 30)};
    char where[40];
    snprintf(where, sizeof where, "%ld %s", grid.count, places ? "places" : "digits");
    xo_report report = {0};
    if (!run(self, &report, (xo_run_options){.goal.grid = grid}, 1, NULL)) {
        judge_failure(self, CHECK_DIGITS, where);
    } else if (!fault) {
        judge(self, CHECK_DIGITS, where, fault_in_report(&report, &self->fine, &grid));
    }
    xo_report_clear(&report);
}

static void check_other(trial *self) {
    const xo_result *results = self->fine.results.items;
    if (self->fine.results.count < 2 || !is_second_method(&results[1])) {
        return;
    }
    if (results[1].kind == XO_RESULT_UNKNOWN) {
        note_gap(self, "the second method", results[1].problem->message);
    } else {
        judge(self, CHECK_OTHER, "the second method", fault_in_value(&results[0], &results[1]));
    }
}

static bool extend_nothing(void *data, xo_sheet *sheet, xo_context *ctx) {
    (void)data;
    (void)sheet;
    (void)ctx;
    return true;
}

/* One attempt, as at the digits asked for but with little or nothing to spend on fractions. */
static bool attempt_ball(void *data, xo_evaluator *evaluator) {
    trial *self = data;
    xo_effort *effort = &evaluator->ctx->effort;
    *effort = xo_effort_first(seeded_between(self->seed, 12, 120));
    effort->exact_bits = seeded_between(self->seed, 64, 256);
    effort->exact_work = (double)(seeded_between(self->seed, 0, 1) * 3000);
    char where[120];
    snprintf(where, sizeof where, "accuracy %ld, fractions of %ld bits and %.0f work",
             effort->accuracy, effort->exact_bits, effort->exact_work);
    const xo_formula *formula = &evaluator->sheet->statements.items[0].formula;
    xo_frame frame;
    xo_frame_init(&frame, evaluator, formula);
    xo_value value = {0};
    if (xo_evaluate(&value, formula->root, &frame)) {
        judge(self, CHECK_BALL, where, fault_in_ball(&value, &self->fine.results.items[0]));
    } else {
        judge_failure(self, CHECK_BALL, where);
    }
    xo_value_clear(&value);
    xo_frame_clear(&frame);
    return true;
}

static void check_ball(trial *self) {
    xo_report report = {0};
    const xo_sheet_task task = {extend_nothing, attempt_ball, self};
    run(self, &report, (xo_run_options){.task = &task}, 1, NULL);
    xo_report_clear(&report);
}

static void check_threads(trial *self) {
    xo_report report = {0};
    if (run(self, &report, (xo_run_options){.goal.grid = USUAL}, 2, NULL)) {
        judge(self, CHECK_THREADS, "two threads", fault_in_report(&report, &self->usual, NULL));
    } else {
        judge_failure(self, CHECK_THREADS, "two threads");
    }
    xo_report_clear(&report);
}

/* The verifier's wait status, or -1, and the start of what it said. */
static int verify(const xo_text *certificate, char said[XO_MESSAGE_BYTES]) {
    const int in = memfd_create("certificate", 0);
    const int out = memfd_create("said", 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out, STDERR_FILENO);
    char *const arguments[] = {(char[]){XO_VERIFIER}, (char[]){"/dev/stdin"}, NULL};
    pid_t child = 0;
    int status = -1;
    if (pwrite(in, certificate->bytes, certificate->length, 0) == (ssize_t)certificate->length &&
        posix_spawn(&child, XO_VERIFIER, &actions, NULL, arguments, environ) == 0) {
        waitpid(child, &status, 0);
    }
    const ssize_t length = pread(out, said, XO_MESSAGE_BYTES - 1, 0);
    said[FLINT_MAX(length, 0)] = '\0';
    said[strcspn(said, "\n")] = '\0';
    posix_spawn_file_actions_destroy(&actions);
    close(in);
    close(out);
    return status;
}

static void check_certificate(trial *self) {
    xo_report report = {0};
    xo_trace trace = {0};
    xo_text text = {0};
    char said[XO_MESSAGE_BYTES];
    if (!run(self, &report, (xo_run_options){.goal.grid = USUAL}, 1, &trace) ||
        !xo_report_certify(&text, NULL, &report, &self->ctx)) {
        judge_failure(self, CHECK_CERTIFICATE, "with a certificate");
    } else {
        const char *fault = fault_in_report(&report, &self->fine, &USUAL);
        const int status = fault ? 0 : verify(&text, said);
        if (WIFEXITED(status) && WEXITSTATUS(status) == VERIFIER_CANNOT) {
            note_gap(self, "the verifier", said);
        } else {
            judge(self, CHECK_CERTIFICATE, "with a certificate", status == 0 ? fault : said);
        }
    }
    xo_text_clear(&text);
    xo_trace_clear(&trace);
    xo_report_clear(&report);
}

static bool has_value(trial *self, const xo_report *report, const char *where) {
    const xo_result *value = &report->results.items[0];
    if (value->kind == XO_RESULT_UNKNOWN) {
        note_gap(self, where, value->problem->message);
    }
    return value->kind != XO_RESULT_UNKNOWN;
}

void try_sheet(trial_outcome *outcome, const char *sheet, uint64_t seed) {
    *outcome = (trial_outcome){0};
    trial self = {.outcome = outcome, .sheet = sheet, .seed = &seed};
    if (!run(&self, &self.usual, (xo_run_options){.goal.grid = USUAL}, 1, NULL)) {
        note_gap(&self, "no value", self.ctx.failure.message);
    } else if (has_value(&self, &self.usual, "no value")) {
        if (!run(&self, &self.fine, (xo_run_options){.goal.grid = FINE}, 1, NULL)) {
            judge_failure(&self, CHECK_DIGITS, "200 digits");
        } else if (has_value(&self, &self.fine, "200 digits")) {
            check_digits(&self);
            check_other(&self);
            check_ball(&self);
            check_threads(&self);
            check_certificate(&self);
        }
    }
    xo_report_clear(&self.usual);
    xo_report_clear(&self.fine);
}
