/* The input is a data file, which every reader gets, and then two checks to audit it with. */
#include "lang/audit/audit.h"
#include "lang/poker/field.h"
#include "lang/poker/ranges.h"
#include "lang/refine.h"
#include "lang/table/ladder.h"
#include "tests/fuzz/support/fuzz.h"

static const xo_poker_input FILE_INPUT = {.option = "file", .text = "-"};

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

static bool finish(bool ok) {
    fuzz_end(ok, &(xo_report){0});
    return ok;
}

static void read_tournament(const xo_source *file) {
    xo_poker_field field;
    xo_poker_field_init(&field);
    if (!finish(xo_poker_read_stacks(&field, &FILE_INPUT, file->length % 2 ? "last" : NULL,
                                     fuzz_begin(file)))) {
        xo_poker_field_clear(&field);
        xo_poker_field_init(&field);
        const xo_poker_input list = {.option = "stacks", .text = "Ann=5,Bob=3"};
        require(xo_poker_read_stacks(&field, &list, NULL, fuzz_begin(NULL)));
    }
    finish(xo_poker_read_bounties(&field, &FILE_INPUT, fuzz_begin(file)));
    finish(xo_poker_read_names(&field, &FILE_INPUT, fuzz_begin(file)));
    finish(xo_poker_read_payouts(&field, &FILE_INPUT, file->length % 2 ? "1" : NULL,
                                 fuzz_begin(file)));
    xo_poker_field_clear(&field);

    xo_poker_envelopes envelopes = {0};
    finish(xo_poker_read_envelopes(&envelopes, &FILE_INPUT, fuzz_begin(file)));
    xo_poker_envelopes_clear(&envelopes);
}

static void read_range(const xo_source *file) {
    xo_hand_range range;
    xo_text spelt = {0};
    finish(xo_hand_range_read(&range, &spelt, file->text, fuzz_begin(NULL)));
    xo_free(range.hands.items);
    xo_text_clear(&spelt);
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
        read_tournament(file);
        read_range(file);
    }
    fuzz_input_clear(&input);
    return 0;
}
