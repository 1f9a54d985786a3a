#include "api/outcome.h"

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

xo_calc_exit xo_failure_tell(xo_page *page, const xo_failure *failure) {
    const xo_place *place = &failure->place;
    const bool invalid = failure->status == XO_INVALID;
    const xo_style style = invalid ? XO_RED : XO_YELLOW;
    if (place->line > 0) {
        xo_page_format(page, XO_BOLD, "%s:%d:%d: ", place->file, place->line, place->column);
    } else {
        xo_page_add(page, XO_BOLD, "exactodds: ");
    }
    xo_page_format(page, style,
                   "%s: ", xo_say(page->language, "%s", status_word(failure->status)).text);
    xo_page_add(page, XO_PLAIN, failure->message);
    if (*place->within) {
        xo_page_format(page, XO_PLAIN, ", %s", place->within);
    }
    xo_page_end_line(page);
    if (place->line > 0) {
        write_excerpt(page, place, style);
    }
    if (*failure->cure) {
        xo_page_format(page, XO_CYAN, "%s: ", xo_say(page->language, "help").text);
        xo_page_add(page, XO_PLAIN, failure->cure);
        xo_page_end_line(page);
    }
    return invalid ? XO_CALC_EXIT_INVALID : XO_CALC_EXIT_UNDECIDED;
}

static xo_calc_exit graver(xo_calc_exit a, xo_calc_exit b) {
    static const int rank[] = {
        [XO_CALC_EXIT_UNDECIDED] = 1, [XO_CALC_EXIT_WRONG] = 2, [XO_CALC_EXIT_INVALID] = 3};
    return rank[a] > rank[b] ? a : b;
}

static xo_calc_exit tell_if_any(xo_page *page, const xo_failure *failure) {
    return failure ? xo_failure_tell(page, failure) : XO_CALC_EXIT_DONE;
}

static xo_calc_exit verdict_status(xo_verdict verdict, bool strict) {
    if (verdict == XO_TOO_CLOSE) {
        return XO_CALC_EXIT_UNDECIDED;
    }
    return verdict == XO_WRONG || (strict && verdict != XO_HOLDS) ? XO_CALC_EXIT_WRONG
                                                                  : XO_CALC_EXIT_DONE;
}

XO_PRINTF(2) static void tell_note(xo_page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xo_text text = {0};
    xo_text_vformat(&text, format, arguments);
    va_end(arguments);
    xo_page_add(page, XO_CYAN, "note: ");
    xo_page_add(page, XO_PLAIN, xo_text_string(&text));
    xo_page_end_line(page);
    xo_text_clear(&text);
}

static void tell_what_is_missing(xo_page *page, const xo_output *output, const xo_request *request,
                                 bool complete) {
    const size_t left_out = output ? xo_output_tables_left_out(output) : 0;
    if (!complete && request->output) {
        tell_note(page, "the report is not complete, so it was not saved as %s", request->output);
    } else if (left_out > 0) {
        tell_note(page,
                  "%s holds one table, and this is the first of %zu; --only-table 2 gives the next",
                  request->report.format->name, left_out + 1);
    }
}

static void tell_what_had_no_effect(xo_page *page, const xo_report *report,
                                    const xo_request *request) {
    for (size_t i = 0; report->document && i < request->given.count; i++) {
        const xo_option *option = request->given.items[i].option;
        if (option->reports) {
            tell_note(page, "--%s has no effect, since this output holds no results", option->name);
        }
    }
    if (!report->document && request->report.explain && request->report.format->omits_methods) {
        tell_note(page, "--explain has no effect in the format %s", request->report.format->name);
    }
    if (report->idle_settings) {
        tell_note(page, "nothing uses %s, so setting that has no effect", report->idle_settings);
    }
}

static xo_calc_exit tell_what_lean_lacks(xo_page *page, const xo_strings *unexported) {
    enum { MOST_TOLD = 20 };
    for (size_t i = 0; i < FLINT_MIN(unexported->count, MOST_TOLD); i++) {
        xo_page_add(page, XO_YELLOW, "not exported: ");
        xo_page_add(page, XO_PLAIN, unexported->items[i]);
        xo_page_end_line(page);
    }
    if (unexported->count > MOST_TOLD) {
        tell_note(page, "the Lean file lists %zu more", unexported->count - MOST_TOLD);
    }
    return unexported->count > 0 ? XO_CALC_EXIT_UNDECIDED : XO_CALC_EXIT_DONE;
}

xo_calc_exit xo_outcome_tell(xo_page *page, const xo_output *output, const xo_report *report,
                             const xo_request *request, const xo_failure *unwritten,
                             const xo_failure *failure) {
    const bool strict = xo_request_value(request, "strict");
    xo_calc_exit status = tell_if_any(page, unwritten);
    for (size_t i = 0; i < report->results.count; i++) {
        const xo_failure *problem = report->results.items[i].problem;
        const bool ended_the_run = problem && problem->status == XO_STOPPED; /* told last */
        status = graver(status, tell_if_any(page, ended_the_run ? NULL : problem));
    }
    for (size_t i = 0; i < report->problems.count; i++) {
        status = graver(status, xo_failure_tell(page, &report->problems.items[i]));
    }
    for (size_t i = 0; i < report->claims.count; i++) {
        const xo_claim *claim = &report->claims.items[i];
        status = graver(status, tell_if_any(page, claim->value.problem));
        status = graver(status, verdict_status(claim->verdict, strict));
    }
    for (size_t i = 0; i < report->theorems.count; i++) {
        const xo_theorem *theorem = &report->theorems.items[i];
        status = graver(status, tell_if_any(page, theorem->problem));
        status = graver(status, theorem->proof.verdict == XO_REFUTED ? XO_CALC_EXIT_WRONG
                                                                     : XO_CALC_EXIT_DONE);
    }
    status = graver(status, tell_what_lean_lacks(page, &report->unexported));
    status = graver(status, tell_if_any(page, failure));
    tell_what_is_missing(page, output, request, !failure);
    if (!failure) {
        tell_what_had_no_effect(page, report, request);
    }
    return status;
}
