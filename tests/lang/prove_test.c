#include "tests/support/program.h"
#include "tests/support/sheet.h"

TEST(verdicts_reach_the_report_and_the_exit_status) {
    const char *sheet = "unknown r\nassume 0 < r, r < 1\nhalf = [1/2][0]\n"
                        "prove sum(k for k in 1..n) == half * n * (n + 1) for n in 0..inf\n"
                        "prove sum(-r^k for k in 0..inf) == 1 / (r - 1)\n"
                        "prove n^2 == n for n in 0..inf\n";
    program_run run = RUN_SHEET(sheet, "--format", "json");
    assert_exit(run, 1);
    assert_json(run, "/proofs/0/verdict", "proved");
    assert_json(run, "/proofs/1/verdict", "proved");
    assert_json(run, "/proofs/2/line", "6");
    assert_json(run, "/proofs/2/counterexample", "{\"n\":\"2\",\"left\":\"4\",\"right\":\"2\"}");
    assert_has(RUN_SHEET(sheet).out, "3 statements: 2 proved, 1 refuted");
}

TEST(what_a_proof_cannot_hold_is_undecided) {
    const char *statements[][2] = {
        {"prove floor(n) == n for n in 0..inf", "cannot follow"},
        {"prove pi * n == n * pi for n in 0..inf", "fractions"},
        {"prove 0 <= n < n + 1 for n in 0..inf", "one comparison"},
        {"prove n == n for n in 0..inf step 2", "no step"},
    };
    for (size_t i = 0; i < XO_COUNT(statements); i++) {
        const program_run run = RUN_SHEET(statements[i][0]);
        assert_exit(run, 3);
        assert_has(run.out, "undecided");
        assert_has(run.err, statements[i][1]);
    }
}

/* A mistyped name that became a variable would make the assumption false, and all else provable. */
TEST(only_the_argument_of_an_unknown_is_free_in_an_assumption) {
    assert_refused("unknown rate\nassume 0 < rat < 1\nprove rate == rate", XO_INVALID, "rate?");
    assert_refused("unknown p(i)\nassume p(i) > 0 for i in 0..9", XO_INVALID, "no range");
    assert_refused("unknown r\nassume r\nprove r == r", XO_INVALID, "comparison");
    assert_exit(
        RUN_SHEET("unknown p(i)\ni = 3\nassume p(i) > 0\nprove p(n) / p(n) == 1 for n in 0..inf"),
        0);
}

TEST(an_unknown_has_no_value_to_claim) {
    assert_refused("unknown r\nclaim r + 1 ~ 2", XO_INVALID, "unknown");
    assert_has(RUN_SHEET("unknown r\nshow r + 1", "--set", "r=2").out, "= 3");
}

/* Valgrind sees a leak if one case's value is written over the last one's. */
TEST(cases_may_be_past_a_word) {
    xo_report report = {0};
    ck_assert(run_sheet(&report, "prove floor(n) == n for n in 2^70..2^70 + 3", NULL));
    ck_assert_int_eq(report.theorems.items[0].proof.verdict, XO_PROVED);
    xo_report_clear(&report);
}

/* The search for a game's formula reads the other lines too, and passes over what it cannot read.
 */
TEST(a_definition_that_cannot_be_read_is_refused_each_time) {
    const program_run run =
        RUN_SHEET("state up(m, n) { if m == n { stop }; 1/2 -> up(m + 1, n); else -> up(m, n) }\n"
                  "f(m, n) = pi * (n - m)\n"
                  "prove mean(up(m, n), steps) == 3 * (n - m) for n in 0..inf, m in 0..n\n"
                  "prove mean(up(m, n), steps) == f(m, n) for n in 0..inf, m in 0..n\n"
                  "prove mean(up(m, n), steps) == f(m, n) + 1 for n in 0..inf, m in 0..n\n");
    assert_exit(run, 1);
    assert_has(run.out, "line 3  refuted");
}
