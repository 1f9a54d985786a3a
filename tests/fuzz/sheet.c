/* The input is a sheet, the text of any file that it reads or includes, and a value for --set. */
#include "exact/guard.h"
#include "lang/run.h"
#include "numeric/trace.h"
#include "report/certify.h"
#include "tests/fuzz/support/fuzz.h"

/* In a guard of its own, as behind the door, so that an abandoned run leaves nothing. */
static bool run_sheet(void *data, xo_context *ctx) {
    const fuzz_input *input = data;
    const bool certified = input->parts[0].length % 2 == 1;
    xo_report report = {0};
    xo_trace trace = {.for_lean = certified && input->parts[0].length % 3 == 0};
    xo_text certificate = {0};
    xo_text lean = {0};
    xo_run_options options = {.goal = FUZZ_GOAL,
                              .settings = (const char *const[]){input->parts[2].text},
                              .setting_count = input->parts[2].length > 0};
    ctx->trace = certified ? &trace : NULL;
    fuzz_end(xo_run_sheet(&report, &input->parts[0], &options, ctx) &&
                 (!certified ||
                  xo_report_certify(&certificate, trace.for_lean ? &lean : NULL, &report, ctx)),
             &report);
    xo_text_clear(&certificate);
    xo_text_clear(&lean);
    xo_trace_clear(&trace);
    return true;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static const char *const corners[] = {
        "0",       "1",         "2",        "(-1)",      "0.5",    "1000",    "1e6",
        "1e18",    "1e300",     "1e-300",   "(2^31)",    "(2^32)", "(2^63)",  "(2^64)",
        "(-2^63)", "(1-1e-30)", "(2^2^40)", "(2^-2^40)", "pi",     "sqrt(2)", "(pi-pi)",
        "(pi/pi)", "inf",       "[]",       "true",      NULL};
    return fuzz_mutate(data, size, most, seed, corners);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_input input;
    if (fuzz_input_read(&input, data, size)) {
        xo_on_large_stack(run_sheet, &input, fuzz_begin(&input.parts[1]));
    }
    fuzz_input_clear(&input);
    return 0;
}
