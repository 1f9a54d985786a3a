#include "tests/support/program.h"

TEST(a_number_has_digits_bounds_and_fraction) {
    const program_run run = RUN_SHEET("p = 4/6\n", "--format=json", "--digits=3");
    assert_json(
        run, "",
        "{\"results\":[{\"name\":\"p\",\"decimal\":\"0.667\",\"lower\":\"0.666\","
        "\"upper\":\"0.667\",\"exact\":\"2/3\"}],\"claims\":[],\"proofs\":[],\"tables\":[]}");
}

TEST(lists_hold_numbers_and_truths) {
    const program_run run = RUN("eval", "[[6/2], 1 < 2, sqrt(2)]", "--format=json");
    assert_json(run, "/results/0/items/0/items/0/exact", "3");
    assert_json(run, "/results/0/items/1/truth", "true");
    assert_json(run, "/results/0/items/2/decimal", "1.41421356237");
    assert_json(run, "/results/0/items/2/exact", "null");
    assert_json(run, "/results/0/decimal", "missing");
}

TEST(a_claim_has_its_verdict_and_the_right_figure) {
    const program_run run = RUN_SHEET("\nclaim 2/3 ~ 66%\nclaim 1 < 2\n", "--format=json");
    assert_json(run, "/claims/0/line", "2");
    assert_json(run, "/claims/0/expression", "2/3");
    assert_json(run, "/claims/0/printed", "66%");
    assert_json(run, "/claims/0/verdict", "truncated");
    assert_json(run, "/claims/0/right", "67%");
    assert_json(run, "/claims/0/value/exact", "2/3");
    assert_json(run, "/claims/1/printed", "null");
    assert_json(run, "/claims/1/value/truth", "true");
}

TEST(no_digit_is_given_that_is_not_settled) {
    const program_run run = RUN("eval", HIDDEN_ZERO, "--format=json");
    assert_exit(run, 3);
    assert_json(run, "/results/0/decimal", "null");
    ck_assert_int_eq(json_at(run, "/results/0/lower")[0], '-');
    assert_has(run.err, json_at(run, "/results/0/undecided"));
}

TEST(a_failure_still_gives_json) {
    const program_run run = RUN("eval", "1 +", "--format=json");
    assert_exit(run, 2);
    assert_json(run, "", "{\"results\":[],\"claims\":[],\"proofs\":[],\"tables\":[]}");
}
