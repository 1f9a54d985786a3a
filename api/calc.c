#include "api/calc.h"

#include "lang/run.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

const char *xo_calc_version(void) {
    return XO_VERSION;
}

xo_calc *xo_calc_new(void) {
    xo_calc *calc = XO_NEW(xo_calc, 1);
    xo_context_init(&calc->ctx);
    calc->defaults = (xo_request){.goal.grid = {XO_DIGITS, XO_DEFAULT_DIGITS},
                                  .threads = 1,
                                  .memory_limit = xo_default_memory_limit()};
    return calc;
}

void xo_calc_free(xo_calc *calc) {
    if (calc) {
        xo_findings_clear(&calc->findings);
        xo_host_clear(&calc->host);
        xo_free(calc);
    }
}

xo_calc_status xo_calc_conclude(xo_calc *calc, bool ok) {
    if (ok) {
        calc->diagnostic.answer = (xo_answer){0};
        calc->exit_status = XO_CALC_EXIT_DONE;
        return XO_CALC_OK;
    }
    const xo_status status = calc->ctx.failure.status;
    xo_diagnostic_set(&calc->diagnostic, &calc->ctx.failure);
    calc->exit_status = status == XO_INVALID ? XO_CALC_EXIT_INVALID : XO_CALC_EXIT_UNDECIDED;
    switch (status) {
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

/* Options */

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
        calc->defaults.goal.grid = (xo_grid){unit, count};
        calc->defaults.grid_chosen = true;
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
    calc->defaults.goal.exact = exact;
}

xo_calc_status xo_calc_set_threads(xo_calc *calc, int threads) {
    const bool ok = check_range(threads, "threads", 1, XO_MOST_THREADS, &calc->ctx);
    if (ok) {
        calc->defaults.threads = threads;
    }
    return xo_calc_conclude(calc, ok);
}

xo_calc_status xo_calc_set_time_limit(xo_calc *calc, double seconds) {
    const bool ok =
        seconds >= 0 || xo_fail(&calc->ctx, XO_INVALID, "a time limit must be 0 or more seconds");
    if (ok) {
        calc->defaults.time_limit = seconds;
    }
    return xo_calc_conclude(calc, ok);
}

xo_calc_status xo_calc_set_memory_limit(xo_calc *calc, size_t bytes) {
    const bool ok =
        bytes == 0 || bytes >= XO_LEAST_MEMORY_BYTES ||
        xo_fail(&calc->ctx, XO_INVALID, "a memory limit must be at least %d bytes, not %zu",
                XO_LEAST_MEMORY_BYTES, bytes);
    if (ok) {
        calc->defaults.memory_limit = bytes > 0 ? (double)bytes : xo_default_memory_limit();
    }
    return xo_calc_conclude(calc, ok);
}

xo_calc_status xo_calc_set_language(xo_calc *calc, const char *language) {
    return xo_calc_conclude(calc, xo_request_set_language(&calc->defaults, language, &calc->ctx));
}

void xo_calc_set_progress(xo_calc *calc, xo_calc_progress progress, void *data) {
    calc->host.goes_on = progress;
    calc->host.goes_on_data = data;
}

void xo_calc_set_host(xo_calc *calc, const xo_calc_host *host) {
    calc->host.calls = host ? *host : (xo_calc_host){0};
}

/* Computations */

/* The invocation's texts may be what the last computation gave, so that is released only
 * afterwards. */
static xo_calc_status compute(xo_calc *calc, xo_invocation invocation, const char *sheet,
                              const char *input) {
    xo_findings earlier_findings = calc->findings;
    xo_host earlier_host = calc->host;
    calc->findings = (xo_findings){0};
    memset(calc->host.streams, 0, sizeof calc->host.streams);
    calc->host.input = input;
    invocation.defaults = calc->defaults;
    invocation.defaults.sheet = sheet;
    const size_t stack_bytes = calc->ctx.stack_bytes;
    xo_context_init(&calc->ctx);
    calc->ctx.stack_bytes = stack_bytes;
    xo_calc_exit exit_status = XO_CALC_EXIT_DONE;
    const xo_calc_status status = xo_calc_conclude(
        calc, xo_serve(&calc->findings, &exit_status, &invocation, &calc->host, &calc->ctx));
    calc->exit_status = exit_status;
    xo_findings_clear(&earlier_findings);
    xo_host_clear(&earlier_host);
    return status;
}

xo_calc_status xo_calc_command(xo_calc *calc, const char *const *words, const char *input) {
    return compute(calc, (xo_invocation){.words = words, .writes = true}, NULL, input);
}

xo_calc_status xo_calc_eval(xo_calc *calc, const char *expression, const char *const *settings) {
    const xo_invocation invocation = {.words = WORDS("eval", "--", expression),
                                      .settings = settings};
    return compute(calc, invocation, NULL, NULL);
}

xo_calc_status xo_calc_run(xo_calc *calc, const char *sheet, const char *const *settings) {
    return compute(calc, (xo_invocation){.words = WORDS("run", "-"), .settings = settings}, sheet,
                   NULL);
}

xo_calc_status xo_calc_write_sheet(xo_calc *calc, const char *sheet) {
    return compute(calc, (xo_invocation){.words = WORDS("run", "-"), .writes = true}, sheet, NULL);
}

xo_calc_status xo_calc_run_file(xo_calc *calc, const char *path, const char *const *settings) {
    const xo_invocation invocation = {.words = WORDS("run", "--", path), .settings = settings};
    return compute(calc, invocation, NULL, NULL);
}

xo_calc_status xo_calc_run_written(xo_calc *calc, xo_text *sheet, bool written) {
    xo_findings_clear(&calc->findings);
    xo_host_clear(&calc->host);
    const xo_invocation invocation = {.words = WORDS("run", "-"), .hides_source = true};
    const xo_calc_status status = written ? compute(calc, invocation, xo_text_string(sheet), NULL)
                                          : xo_calc_conclude(calc, false);
    xo_text_clear(sheet);
    return status;
}

/* Answers */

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
    const xo_answer *answer = &calc->diagnostic.answer;
    return answer->fields[XO_ANSWER_PROBLEM] ? answer : NULL;
}

const char *xo_calc_written(const xo_calc *calc, xo_calc_stream stream) {
    return (size_t)stream < XO_STREAM_COUNT ? xo_text_string(&calc->host.streams[stream].kept) : "";
}

xo_calc_exit xo_calc_exit_status(const xo_calc *calc) {
    return calc->exit_status;
}
