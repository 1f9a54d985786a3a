#include "cli/outcome.h"

#include <errno.h>
#include <unistd.h>

static const char *status_word(xo_status status) {
    switch (status) {
    case XO_INVALID:
        return "error";
    case XO_LIMIT:
    case XO_STOPPED:
        return "stopped";
    default:
        return "undecided";
    }
}

static void write_excerpt(xo_page *page, const xo_place *place, xo_style style) {
    xo_page_format(page, XO_DIM, "%5d | ", place->line);
    const int margin = page->column;
    xo_page_add(page, XO_PLAIN, place->excerpt);
    xo_page_end_line(page);
    xo_page_format(page, XO_DIM, "%*s", margin, "| ");
    xo_page_pad(page, margin + place->caret_start);
    char carets[XO_EXCERPT_BYTES] = {0};
    memset(carets, '^', FLINT_MIN((size_t)place->caret_width, sizeof carets - 1));
    xo_page_add(page, style, carets);
    xo_page_end_line(page);
}

xo_exit_status xo_failure_tell(const xo_failure *failure) {
    const xo_place *place = &failure->place;
    const bool invalid = failure->status == XO_INVALID;
    const xo_style style = invalid ? XO_RED : XO_YELLOW;
    xo_page page = xo_page_open(STDERR_FILENO);
    if (place->line > 0) {
        xo_page_format(&page, XO_BOLD, "%s:%d:%d: ", place->file, place->line, place->column);
    } else {
        xo_page_add(&page, XO_BOLD, "exactodds: ");
    }
    xo_page_format(&page, style, "%s: ", status_word(failure->status));
    xo_page_add(&page, XO_PLAIN, failure->message);
    if (*place->within) {
        xo_page_format(&page, XO_PLAIN, ", %s", place->within);
    }
    xo_page_end_line(&page);
    if (place->line > 0) {
        write_excerpt(&page, place, style);
    }
    if (*failure->cure) {
        xo_page_add(&page, XO_CYAN, "help: ");
        xo_page_add(&page, XO_PLAIN, failure->cure);
        xo_page_end_line(&page);
    }
    xo_page_send(&page);
    return invalid ? XO_EXIT_INVALID : XO_EXIT_UNDECIDED;
}

xo_exit_status xo_output_send(xo_page *page) {
    if (xo_page_send(page)) {
        return XO_EXIT_DONE;
    }
    xo_failure failure = {.status = XO_STOPPED};
    snprintf(failure.message, sizeof failure.message, "cannot write the output: %s",
             strerror(errno));
    return xo_failure_tell(&failure);
}

static xo_exit_status graver(xo_exit_status a, xo_exit_status b) {
    static const int rank[] = {[XO_EXIT_UNDECIDED] = 1, [XO_EXIT_WRONG] = 2, [XO_EXIT_INVALID] = 3};
    return rank[a] > rank[b] ? a : b;
}

static xo_exit_status tell_if_any(const xo_failure *failure) {
    return failure ? xo_failure_tell(failure) : XO_EXIT_DONE;
}

static xo_exit_status verdict_status(xo_verdict verdict, bool strict) {
    if (verdict == XO_TOO_CLOSE) {
        return XO_EXIT_UNDECIDED;
    }
    return verdict == XO_WRONG || (strict && verdict != XO_HOLDS) ? XO_EXIT_WRONG : XO_EXIT_DONE;
}

XO_PRINTF(1) static void tell_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xo_text text = {0};
    xo_text_vformat(&text, format, arguments);
    va_end(arguments);
    xo_page page = xo_page_open(STDERR_FILENO);
    xo_page_add(&page, XO_CYAN, "note: ");
    xo_page_add(&page, XO_PLAIN, xo_text_string(&text));
    xo_page_end_line(&page);
    xo_page_send(&page);
    xo_text_clear(&text);
}

static void tell_what_is_missing(const xo_output *output, const xo_request *request,
                                 bool complete) {
    const size_t left_out = xo_output_tables_left_out(output);
    if (!complete && request->output) {
        tell_note("the report is not complete, so it was not saved as %s", request->output);
    } else if (left_out > 0) {
        tell_note("%s holds one table, and this is the first of %zu; --only-table 2 gives the next",
                  request->format->name, left_out + 1);
    }
}

static void tell_what_had_no_effect(const xo_report *report, const xo_request *request) {
    for (size_t i = 0; report->document && i < request->given.count; i++) {
        const xo_option *option = request->given.items[i].option;
        if (option->reports) {
            tell_note("--%s has no effect, since this output holds no results", option->name);
        }
    }
    if (!report->document && request->explain && request->format->omits_methods) {
        tell_note("--explain has no effect in the format %s", request->format->name);
    }
    if (report->idle_settings) {
        tell_note("nothing uses %s, so setting that has no effect", report->idle_settings);
    }
}

xo_exit_status xo_outcome_write(xo_output *output, const xo_report *report,
                                const xo_request *request, const xo_failure *failure) {
    xo_context ctx;
    xo_context_init(&ctx);
    xo_exit_status status =
        tell_if_any(xo_output_finish(output, !failure, &ctx) ? NULL : &ctx.failure);
    for (size_t i = 0; i < report->results.count; i++) {
        const xo_failure *problem = report->results.items[i].problem;
        const bool ended_the_run = problem && problem->status == XO_STOPPED; /* told last */
        status = graver(status, tell_if_any(ended_the_run ? NULL : problem));
    }
    for (size_t i = 0; i < report->problems.count; i++) {
        status = graver(status, xo_failure_tell(&report->problems.items[i]));
    }
    for (size_t i = 0; i < report->claims.count; i++) {
        const xo_claim *claim = &report->claims.items[i];
        status = graver(status, tell_if_any(claim->value.problem));
        status = graver(status, verdict_status(claim->verdict, request->strict));
    }
    for (size_t i = 0; i < report->theorems.count; i++) {
        const xo_theorem *theorem = &report->theorems.items[i];
        status = graver(status, tell_if_any(theorem->problem));
        status =
            graver(status, theorem->proof.verdict == XO_REFUTED ? XO_EXIT_WRONG : XO_EXIT_DONE);
    }
    status = graver(status, tell_if_any(failure));
    tell_what_is_missing(output, request, !failure);
    if (!failure) {
        tell_what_had_no_effect(report, request);
    }
    return status;
}
