#define SUITE "lang/lists"
#include "tests/support/certificate.h"
#include "tests/support/sheet.h"

TEST(a_filter_keeps_only_the_turns_that_pass) {
    assert_gives("show sum(k for k in 1..10 if mod(k, 2) == 0)", "30");
    assert_gives("show [10 * a + b for a in 1..3 if a != 2, b in 1..a if b < 3]", "[11, 31, 32]");
    assert_gives("show product(k for k in 1..5 if k > 9), sum(1/k for k in 0..2 if k > 0)",
                 "1; 3/2");
    assert_gives("show sum(1/2^k for k in 0..inf if k > 2)", "1/4");
    assert_gives("show sum(k for k in 1..10^12 if k <= 100)", "5050");
    assert_refused("show sum(k for k in 1..3 if k)", XO_INVALID, "true or false");
    assert_refused("show [k for k in 1..3 if k > 1 then 2 else 3]", XO_INVALID, "only filters");
}

TEST(a_pattern_takes_each_item_apart) {
    assert_gives("show sum(p * r for [p, r] in [[70%, 10], [30%, 4]])", "41/5");
    assert_gives("show [a + c for [a, [_, c]] in [[1, [2, 3]], [4, [5, 6]]]]", "[4, 10]");
    assert_refused("show [a for [a, b] in [[1, 2], [3]]]", XO_INVALID, "");
    assert_refused("show [a for [a, b] in 1..3]", XO_INVALID, "a range holds numbers");
}

TEST(lists_are_tested_and_edited) {
    assert_gives("show count(a + b == 7 for a in 1..6, b in 1..6)", "6");
    assert_gives("show any(k > 2 for k in 1..3), all(k > 2 for k in 1..3), any([]), all([])",
                 "true; false; false; true");
    assert_gives("show 3 in [1, 2, 3], 4 in 1..9 step 2, \"b\" in [\"a\"]", "true; false; false");
    assert_gives("show concat([1, 2], reverse([3, 4]))[1..2], replace([5, 6, 7], 1, 0)",
                 "[2, 4]; [5, 0, 7]");
    assert_refused("show [1, 2][0..2]", XO_INVALID, "");
    assert_refused("show replace([1], 1, 0)", XO_INVALID, "");
}

TEST(filtered_sums_agree_with_a_loop_in_c) {
    for (int round = 0; round < rounds(50); round++) {
        const slong last = random_between(0, 300), modulus = random_between(1, 7);
        slong sum = 0, count = 0;
        for (slong a = 1; a <= last; a++) {
            for (slong b = a; a % modulus == 0 && b <= last; b++) {
                sum += (a + b) % 3 == 1 ? a * b : 0;
                count += (a + b) % 3 == 1;
            }
        }
        xo_text sheet = {0};
        xo_text_format(
            &sheet,
            "n = %ld; m = %ld\n"
            "claim sum(a * b for a in 1..n if mod(a, m) == 0, b in a..n if mod(a + b, 3) == 1) == "
            "%ld\n"
            "claim count(mod(a + b, 3) == 1 for a in 1..n if mod(a, m) == 0, b in a..n) == %ld",
            last, modulus, sum, count);
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
}

TEST(tables_and_certificates_take_filters) {
    assert_has(RUN_SHEET("table k^2 for k in 1..5 if k != 3", "--format", "csv").out,
               "2,4\n4,16\n");
    assert_certified("show sum(sqrt(k) for k in 1..9 if sqrt(k) > 2.5)", "compare");
}
