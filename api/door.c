#include "api/door.h"

#include "api/commands.h"
#include "api/help.h"
#include "api/outcome.h"
#include "exact/guard.h"
#include "numeric/trace.h"
#include "report/certify.h"

/* Each look at the host wakes another thread, so they are spaced out. */
#define WATCH_SECONDS 0.05

/* One invocation on its way. It lives outside the guard, so it can be read after abandoned work. */
typedef struct {
    const xo_invocation *invocation;
    xo_host *host;
    xo_files files;
    xo_request request;
    xo_report report;
    xo_output *output; /* NULL unless the invocation writes */
    double started;
    double next_watch; /* in seconds since then */
    char time_is_up[XO_MESSAGE_BYTES];
    xo_findings *findings;
    xo_calc_exit exit_status;
    bool finished; /* the guard's task has reached its end */
} service;

/* Watching */

static const char *watch(void *data, const xo_progress *progress) {
    service *job = data;
    const double seconds = xo_seconds_now() - job->started;
    const double limit = job->request.time_limit;
    if (limit > 0 && seconds >= limit) {
        snprintf(job->time_is_up, sizeof job->time_is_up, "the time limit of %g s was reached",
                 limit);
        return job->time_is_up;
    }
    const xo_calc_work work = {progress->task, progress->done, progress->total, seconds,
                               progress->warns};
    const char *reason = xo_host_ask(job->host, &work);
    if (reason || seconds < job->next_watch) {
        return reason;
    }
    job->next_watch = seconds + WATCH_SECONDS;
    return xo_host_watch(job->host, progress->waits ? NULL : &work);
}

/* The command and its certificate */

static void state_value(xo_text *line, const char *value, bool may_be_path, const xo_context *ctx) {
    (may_be_path && xo_file_exists(value, ctx) ? xo_trace_quote_path : xo_trace_quote)(line, value);
}

static void state_settings(xo_text *line, const xo_request *request, const xo_context *ctx) {
    xo_text_add(line, "settings");
    xo_trace_quote(line, request->command->name);
    for (size_t i = 0; i < request->operands.count; i++) {
        state_value(line, request->operands.items[i], !request->command->takes_expression, ctx);
    }
    for (size_t i = 0; i < request->given.count; i++) {
        const xo_option *option = request->given.items[i].option;
        if (option->unstated) {
            continue;
        }
        xo_text_format(line, " \"--%s\"", option->name);
        if (option->argument) {
            state_value(line, request->given.items[i].value,
                        strstr(option->argument, "FILE") != NULL, ctx);
        }
    }
    xo_text_add(line, "\n");
}

static bool save(xo_calc_stream stream, const char *path, const xo_text *text, service *job,
                 xo_context *ctx) {
    if (!xo_stream_open(job->host, stream, path, ctx)) {
        return false;
    }
    const bool written = xo_stream_write(job->host, stream, text, ctx);
    return xo_stream_close(job->host, stream, written, ctx) && written;
}

static bool wants_trace(const xo_request *request) {
    return request->certificate || request->lean;
}

static bool run_and_certify(service *job, xo_context *ctx) {
    const xo_request *request = &job->request;
    xo_trace trace = {.for_lean = request->lean};
    xo_text origin = {0};
    xo_text certificate = {0};
    xo_text lean = {0};
    state_settings(&origin, request, ctx);
    ctx->trace = &trace;
    ctx->origin = &origin;
    const bool ok = request->command->run(&job->report, request, ctx) &&
                    xo_report_certify(request->certificate ? &certificate : NULL,
                                      request->lean ? &lean : NULL, &job->report, ctx) &&
                    (!request->certificate ||
                     save(XO_CALC_CERTIFICATE, request->certificate, &certificate, job, ctx)) &&
                    (!request->lean || save(XO_CALC_LEAN, request->lean, &lean, job, ctx));
    ctx->trace = NULL;
    ctx->origin = NULL;
    xo_text_clear(&certificate);
    xo_text_clear(&lean);
    xo_text_clear(&origin);
    xo_trace_clear(&trace);
    return ok;
}

static bool compute(void *data, xo_context *ctx) {
    service *job = data;
    const xo_request *request = &job->request;
    if (request->help || request->version) {
        xo_describe_program(&job->report, request);
        return true;
    }
    return wants_trace(request) ? run_and_certify(job, ctx)
                                : request->command->run(&job->report, request, ctx);
}

/* The report */

static bool is_streamed(const service *job) {
    return job->invocation->writes && job->host->calls.write;
}

static bool send_report(void *host, const xo_text *text, xo_context *ctx) {
    return xo_stream_write(host, XO_CALC_REPORT, text, ctx);
}

static bool open_report(service *job, xo_context *ctx) {
    xo_request *request = &job->request;
    if (!xo_stream_open(job->host, XO_CALC_REPORT, request->output, ctx)) {
        return false;
    }
    const xo_calc_screen screen = job->host->streams[XO_CALC_REPORT].screen;
    request->report.width = screen.width;
    request->report.colour = screen.colour;
    job->output = xo_output_new(&job->report, &request->report, send_report, job->host, ctx);
    /* A certificate is made from the tables, so they are then kept. */
    if (is_streamed(job) && !wants_trace(request)) {
        job->report.sink = xo_output_sink(job->output);
    }
    return true;
}

static bool close_report(service *job, bool complete, xo_context *ctx) {
    const bool written = xo_output_finish(job->output, complete, ctx);
    return xo_stream_close(job->host, XO_CALC_REPORT, written && complete, ctx) && written;
}

static void hide_source(xo_report *report, xo_failure *failure) {
    failure->place.line = 0;
    for (size_t i = 0; i < report->results.count; i++) {
        xo_result *result = &report->results.items[i];
        if (result->problem) {
            result->problem->place.line = 0;
        }
        xo_free(result->name);
        result->name = NULL;
    }
}

/* Gives all that the command found, and leaves its gravest failure in the context. */
static bool conclude(service *job, bool complete, xo_page *messages, xo_context *ctx) {
    xo_failure failure = ctx->failure;
    if (job->invocation->hides_source) {
        hide_source(&job->report, &failure);
    }
    const xo_request *request = &job->request;
    xo_translate_failure(complete ? NULL : &failure, request->language);
    xo_translate_report(&job->report, request->language,
                        request->report.language && request->command->names_results);
    const bool written = !job->output || close_report(job, complete, ctx);
    job->exit_status = xo_outcome_tell(messages, job->output, &job->report, &job->request,
                                       written ? NULL : &ctx->failure, complete ? NULL : &failure);
    if (!is_streamed(job)) {
        xo_findings_fill(job->findings, &job->report);
    }
    const xo_failure *problem = !complete  ? &failure
                                : !written ? &ctx->failure
                                           : xo_report_first_problem(&job->report);
    if (problem) {
        ctx->failure = *problem;
    }
    return !problem;
}

/* In the guard */

static bool prepare(service *job, xo_context *ctx) {
    xo_request *request = &job->request;
    for (const char *const *setting = job->invocation->settings; setting && *setting; setting++) {
        *XO_PUSH(request->settings) = *setting;
    }
    if (!xo_request_read(request, job->invocation->words, ctx)) {
        return false;
    }
    job->files.replaced[0] = request->output;
    job->files.replaced[1] = request->certificate;
    job->files.replaced[2] = request->lean;
    ctx->threads = request->threads;
    ctx->memory_limit = request->memory_limit;
    return !job->invocation->writes || open_report(job, ctx);
}

static bool serve(void *data, xo_context *ctx) {
    service *job = data;
    const xo_calc_screen screen = job->host->streams[XO_CALC_MESSAGES].screen;
    xo_page messages = xo_page_new(screen.width, screen.colour);
    bool ok = prepare(job, ctx);
    messages.language = job->request.language;
    if (ok) {
        ok = xo_catch(compute, job, ctx);
        xo_host_end_progress(job->host);
        ok = conclude(job, ok, &messages, ctx);
    } else {
        xo_translate_failure(&ctx->failure, messages.language);
        job->exit_status = xo_failure_tell(&messages, &ctx->failure);
    }
    xo_host_tell(job->host, messages.text.bytes, messages.text.length);
    xo_text_clear(&messages.text);
    if (!ctx->abandoned) {
        xo_output_free(job->output);
        xo_report_clear(&job->report);
        xo_request_clear(&job->request);
    }
    job->finished = true;
    return ok;
}

/* There was no memory to start, or to give the report. So this takes none. */
static void give_up(service *job, const xo_failure *failure) {
    char text[3 * XO_MESSAGE_BYTES];
    snprintf(text, sizeof text, "exactodds: stopped: %s%s%s\n", failure->message,
             *failure->cure ? "\nhelp: " : "", failure->cure);
    xo_host_end_progress(job->host);
    xo_host_tell(job->host, text, strlen(text));
    *job->findings = (xo_findings){0};
    job->exit_status = XO_CALC_EXIT_UNDECIDED;
}

bool xo_serve(xo_findings *findings, xo_calc_exit *exit_status, const xo_invocation *invocation,
              xo_host *host, xo_context *ctx) {
    service job = {.invocation = invocation,
                   .host = host,
                   .files = xo_host_files(host),
                   .request = invocation->defaults,
                   .started = xo_seconds_now(),
                   .next_watch = WATCH_SECONDS,
                   .findings = findings};
    job.request.commands = xo_commands;
    if (invocation->writes && !xo_stream_open(host, XO_CALC_MESSAGES, NULL, ctx)) {
        *exit_status = XO_CALC_EXIT_INVALID;
        return false;
    }
    ctx->files = &job.files;
    ctx->watcher = watch;
    ctx->watcher_data = &job;
    const bool ok = xo_on_large_stack(serve, &job, ctx);
    ctx->files = NULL;
    ctx->watcher = NULL;
    ctx->watcher_data = NULL;
    if (!job.finished || ctx->abandoned) {
        give_up(&job, &ctx->failure);
    }
    xo_host_close_streams(host);
    *exit_status = job.exit_status;
    return ok;
}
