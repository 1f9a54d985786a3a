/* What --lean writes and tells. lean_test.bash has Lean check it. */
#include "tests/support/program.h"

#define LEAN(sheet, ...)                                                                           \
    run_program((program_call){                                                                    \
        .arguments = WORDS("run", "-", "--lean", "/dev/stderr", __VA_ARGS__), .input = (sheet)})

TEST(each_conclusion_has_a_theorem_or_a_reason) {
    const program_run run = LEAN("show 1/3, sqrt(2)\nclaim 1/7 ~ 0.14", "--format", "json");
    assert_exit(run, 3);
    assert_has(run.err, "x = 1/3 ∧ round x 1e-12 = 0.333333333333");
    assert_has(run.err, "0.14 0.01 0 := by");
    assert_has(run.err, "-- Not exported:\n--   sqrt(2): ");
    assert_has(run.err, "\nnot exported: sqrt(2): ");
    assert_json(run, "/not_exported/0",
                "sqrt(2): it rests on a number that is not known to be a fraction");
    assert_exit(LEAN("claim 1/7 ~ 0.15\nshow pi", "--places", "2"), 1);
}

TEST(what_has_no_rule_is_named) {
    static const char *const CASES[][2] = {
        {"show 4^(1/2)", "an exponent in it is not whole"},
        {"show sum(1/2^k for k in 0..inf)", "endless sum"},
        {"show mean(geom(1/2))", "random_geom"},
        {"show chance(repeat(500, die(6)) > 9)", "limit of work"},
        {"show if pi > 3 then 1 else 0", "a branch that was taken"},
        {"p = rounded(0.33)\nclaim 3 * p ~ 1.00", "line 2"},
        {"state a { 1/2 -> a, w += 1; else -> a }\nshow rate(a, w)", "a rate"},
        {"state a { choice b { 1 -> stop }; choice c { 1 -> stop } }\nshow mean(minimize(a, "
         "steps), steps)",
         "policy"},
        {"prove sum(binomial(n, k) for k in 0..n) == 2^n for n in 0..inf", "binomial coefficient"},
        {"prove 2^n >= n for n in 0..inf", "no step"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        const program_run run = LEAN(CASES[i][0], "--digits", "5");
        assert_exit(run, 3);
        assert_has(strstr(run.err, "\nnot exported: "), CASES[i][1]);
    }
}

TEST(a_text_never_leaves_its_comment) {
    const program_run run = LEAN("state s(t) { 1 -> stop }\nshow mean(s(x), steps), x", "--set",
                                 "x:=\"-/\\naxiom a : False\\r\\u2028\"");
    for (const char *at = run.err; (at = strstr(at, "axiom a")); at++) {
        const char *line = at;
        while (line[-1] != '\n') {
            line--;
        }
        ck_assert_msg(strstr(line, "-- ") < at || strncmp(line, "not exported", 12) == 0, "%.80s",
                      line);
    }
    assert_has(run.err, "%0Aaxiom a");
}

TEST(its_file_is_no_other) {
    assert_has(RUN("eval", "1", "--lean", "same", "--certificate", "same").err, "both name same");
    assert_exit(RUN("eval", "1", "--lean", "-"), 2);
}

/* Every writer runs here too, under the sanitizers. */
TEST(the_sheets_for_lean_are_exported_in_full) {
    static const char *const SHEETS[] = {XO_SOURCE_DIR "/tests/cli/lean/numbers.odds",
                                         XO_SOURCE_DIR "/tests/cli/lean/statements.odds"};
    for (size_t i = 0; i < XO_COUNT(SHEETS); i++) {
        const program_run run = RUN("run", SHEETS[i], "--lean", "/dev/stderr");
        assert_exit(run, 1);
        ck_assert(!strstr(run.err, "ot exported"));
    }
}
