/* The input is a range of poker hands. Its spelling must read back as the same hands. */
#include "lang/poker/ranges.h"
#include "tests/fuzz/support/fuzz.h"

static void read_range(const xo_source *file) {
    xo_hand_range range, again = {0};
    xo_text spelt = {0};
    const bool ok = xo_hand_range_read(&range, &spelt, file->text, fuzz_begin(NULL));
    fuzz_end(ok, &(xo_report){0});
    if (ok && spelt.length > 0) {
        require(xo_hand_range_read(&again, NULL, spelt.bytes, fuzz_begin(NULL)));
        require(again.hands.count == range.hands.count);
    }
    xo_free(range.hands.items);
    xo_free(again.hands.items);
    xo_text_clear(&spelt);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_input input;
    if (fuzz_input_read(&input, data, size)) {
        read_range(&input.parts[0]);
    }
    fuzz_input_clear(&input);
    return 0;
}
