/* The input is a PRISM model, then its properties, then values for its constants. */
#include "lang/prism/ranges.h"
#include "tests/fuzz/support/fuzz.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static const char *const corners[] = {"0",
                                          "1",
                                          "2",
                                          "(-1)",
                                          "0.5",
                                          "1000",
                                          "1e300",
                                          "1e-300",
                                          "2147483647",
                                          "(-2147483648)",
                                          "9223372036854775807",
                                          "(-9223372036854775807-1)",
                                          "(1/0)",
                                          "log(3,2)",
                                          "pow(2,0.5)",
                                          "x",
                                          "face",
                                          "true",
                                          NULL};
    return fuzz_mutate(data, size, most, seed, corners);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_input input;
    if (fuzz_input_read(&input, data, size)) {
        const xo_source *parts = input.parts;
        const bool valued = strchr(parts[2].text, '=') != NULL;
        const xo_pm_input files = {&parts[0],
                                   &parts[1],
                                   parts[1].length > 0,
                                   &parts[2],
                                   valued,
                                   &parts[2],
                                   parts[2].length > 0 && !valued,
                                   false};
        xo_report report = {0};
        fuzz_end(xo_pm_check_all(&report, &files, &FUZZ_GOAL, fuzz_begin(NULL)), &report);
    }
    fuzz_input_clear(&input);
    return 0;
}
