#include "cli/arguments.h"
#include "cli/commands/usage.h"
#include "cli/outcome.h"
#include "cli/streams/file.h"
#include "cli/streams/progress.h"
#include "cli/watch.h"
#include "exact/guard.h"
#include "numeric/trace.h"
#include "report/certify.h"

#include <signal.h>
#include <unistd.h>

static xo_exit_status describe_program(const xo_request *request) {
    xo_page page = xo_page_open(STDOUT_FILENO);
    if (request->help) {
        xo_help_write(&page, request->command);
    } else {
        xo_page_add(&page, XO_PLAIN, "exactodds " XO_VERSION);
        xo_page_end_line(&page);
    }
    return xo_output_send(&page);
}

static void add_setting(xo_text *line, const char *value, bool may_be_path) {
    (may_be_path && access(value, F_OK) == 0 ? xo_trace_quote_path : xo_trace_quote)(line, value);
}

/* The command line, but for the options that say only where to write and how many cores to use. */
static void state_settings(xo_text *line, const xo_request *request) {
    xo_text_add(line, "settings");
    xo_trace_quote(line, request->command->name);
    if (request->operand) {
        add_setting(line, request->operand, !request->command->takes_expression);
    }
    for (size_t i = 0; i < request->given.count; i++) {
        const xo_option *option = request->given.items[i].option;
        if (strcmp(option->name, "certificate") == 0 || strcmp(option->name, "output") == 0 ||
            strcmp(option->name, "threads") == 0) {
            continue;
        }
        xo_text_format(line, " \"--%s\"", option->name);
        if (option->argument) {
            add_setting(line, request->given.items[i].value,
                        strstr(option->argument, "FILE") != NULL);
        }
    }
    xo_text_add(line, "\n");
}

static bool save_certificate(const xo_report *report, const char *path, xo_context *ctx) {
    xo_text text = {0};
    xo_file file;
    const bool ok = xo_report_certify(&text, report, ctx) && xo_file_open(&file, path, ctx) &&
                    xo_file_close(&file, xo_file_write(&file, &text, ctx), ctx);
    xo_text_clear(&text);
    return ok;
}

typedef struct {
    const xo_request *request;
    xo_report report;
    xo_output *output;
    xo_exit_status status;
} command_run;

static bool compute(void *data, xo_context *ctx) {
    command_run *run = data;
    const xo_request *request = run->request;
    xo_trace trace = {0};
    xo_text origin = {0};
    state_settings(&origin, request);
    ctx->trace = request->certificate ? &trace : NULL;
    ctx->origin = request->certificate ? &origin : NULL;
    const bool ok = request->command->run(&run->report, request, ctx) &&
                    (!ctx->trace || save_certificate(&run->report, request->certificate, ctx));
    xo_trace_clear(&trace);
    xo_text_clear(&origin);
    ctx->trace = NULL;
    ctx->origin = NULL;
    return ok;
}

static bool compute_and_report(void *data, xo_context *ctx) {
    command_run *run = data;
    const bool ok = xo_catch(compute, run, ctx);
    xo_watch_stop();
    xo_progress_erase();
    run->status =
        xo_outcome_write(run->output, &run->report, run->request, ok ? NULL : &ctx->failure);
    xo_output_free(run->output);
    xo_report_clear(&run->report);
    return true;
}

static xo_exit_status run_command(const xo_request *request, xo_context *ctx) {
    command_run run = {.request = request};
    run.output = xo_output_open(&run.report, request, ctx);
    if (!run.output) {
        return xo_failure_tell(&ctx->failure);
    }
    /* A certificate is made from the tables, so they are then kept. */
    run.report.sink = request->certificate ? NULL : xo_output_sink(run.output);
    ctx->threads = request->threads;
    ctx->memory_limit = request->memory_limit;
    ctx->written[0] = request->output;
    ctx->written[1] = request->certificate;
    xo_watch_start(request->time_limit, ctx);
    if (!xo_on_large_stack(compute_and_report, &run, ctx)) {
        xo_file_drop_drafts();
        return xo_failure_tell(&ctx->failure);
    }
    return run.status;
}

static void handle_signals(void) {
    /* A closed pipe or a file at its size limit then fails the write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static const int FATAL[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};
    for (size_t i = 0; i < XO_COUNT(FATAL); i++) {
        xo_file_die_on(FATAL[i]);
    }
}

int main(int argc, char **argv) {
    handle_signals();
    xo_context ctx;
    xo_context_init(&ctx);
    xo_request request;
    xo_exit_status status;
    if (!xo_request_read(&request, argc, argv, &ctx)) {
        status = xo_failure_tell(&ctx.failure);
    } else if (request.help || request.version) {
        status = describe_program(&request);
    } else {
        status = run_command(&request, &ctx);
    }
    xo_request_clear(&request);
    flint_cleanup_master();
    return (int)status;
}
