/* The input is a data file, which every reader of tables gets, and then two checks to audit it
 * with. */
#include "lang/audit/audit.h"
#include "lang/refine.h"
#include "lang/table/ladder.h"
#include "tests/fuzz/support/fuzz.h"

static void run_with_sheet(const xo_source *file, const char *sheet, const xo_audit *audit) {
    xo_context *ctx = fuzz_begin(file);
    const xo_run_options options = {.goal = FUZZ_GOAL};
    xo_report report = {0};
    xo_source source;
    require(xo_source_from_text(&source, "sheet", sheet, strlen(sheet), ctx));
    fuzz_end(audit ? xo_run_audit(&report, audit, &source, &options, ctx)
                   : xo_run_sheet(&report, &source, &options, ctx),
             &report);
    xo_source_clear(&source);
}

static void read_methods(const xo_source *file) {
    xo_context *ctx = fuzz_begin(file);
    const xo_refine_question question = {XO_LADDER_END, XO_LADDER_END, NULL, .goal = FUZZ_GOAL};
    xo_report report = {0};
    xo_ladder ladder = {0};
    fuzz_end(xo_methods_read(&ladder, file, ctx) &&
                 xo_refine_summarise(&report, &ladder, &question, ctx),
             &report);
    xo_ladder_clear(&ladder);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static const char *const corners[] = {
        "0",     "1",      "2",    "-1",    "0.5",       "1,000",      "1.000",
        "1e300", "1e-300", "100%", "99999", "999999999", "4294967296", "18446744073709551616",
        "1/3",   "0-9999", "1万",  NULL};
    return fuzz_mutate(data, size, most, seed, corners);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_input input;
    if (fuzz_input_read(&input, data, size)) {
        const xo_source *file = &input.parts[0];
        const char *const checks[] = {input.parts[1].text, input.parts[2].text};
        const char *const product[] = {"cell = n * p"};
        if (*checks[0]) {
            run_with_sheet(file, "",
                           &(xo_audit){"file", checks, .check_count = *checks[1] ? 2 : 1});
        } else if (size % 2 == 1) {
            run_with_sheet(file, "",
                           &(xo_audit){"file", product, 1, &(const char *){"n"}, 1, .across = "p"});
        } else {
            run_with_sheet(file, "show read(\"file\")", NULL);
        }
        read_methods(file);
    }
    fuzz_input_clear(&input);
    return 0;
}
