/* The input is a lobby, a hand history, a summary or a settings file, which each option gets. */
#include "lang/poker/field.h"
#include "tests/fuzz/support/fuzz.h"

static const xo_poker_input FILE_INPUT = {.option = "file", .text = "-"};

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

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static const char *const corners[] = {
        "0",     "1",     "-1",   "0.5",        "1,000",
        "1.000", "1e300", "100%", "4294967296", "18446744073709551616",
        "1/3",   "$5",    "3k",   NULL};
    return fuzz_mutate(data, size, most, seed, corners);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_input input;
    if (fuzz_input_read(&input, data, size)) {
        read_tournament(&input.parts[0]);
    }
    fuzz_input_clear(&input);
    return 0;
}
