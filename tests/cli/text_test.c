#include "tests/support/program.h"

TEST(eval_gives_just_the_answer) {
    static const char *const cases[][3] = {
        {"0.1 + 0.2", "--digits=12", "3/10 = 0.3\n"},
        {"2/3", "--digits=4", "2/3 ≈ 0.6667\n"},
        {"2^64", "--digits=4", "18446744073709551616\n"},
        {"2^1000", "--digits=4", "≈ 1.072e301\n"},
        {"5", "--places=2", "5.00\n"},
        {"1 + 2^-100", "--digits=4", "≈ 1.000\n"},
        {"2^-100", "--exact", "1/1267650600228229401496703205376 ≈ 7.88860905221e-31\n"},
        {"1 < 2", "--digits=4", "true\n"},
        {"[1, 2]", "--digits=4", "[1, 2]\n"},
        {"[1/3, 1]", "--digits=2", "[1/3, 1] ≈ [0.33, 1]\n"},
        {"[1/2, pi]", "--digits=2", "≈ [0.5, 3.1]\n"},
        {"[[1, 2], []]", "--digits=2", "[0] = [1, 2]\n[1] = []\n"},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        const program_run run = RUN("eval", cases[i][0], cases[i][1]);
        ck_assert_str_eq(run.out, cases[i][2]);
    }
}

TEST(results_line_up_and_long_lists_get_rows) {
    const program_run run = RUN_SHEET("確率 = 1/4\nn = 3\nxs = [1/k for k in 1..11]\n");
    assert_has(run.out, "確率 = 1/4 = 0.25\n"
                        "n    = 3\n"
                        "xs:\n"
                        "   [0] = 1\n"
                        "   [1] = 1/2 = 0.5\n");
    assert_has(run.out, "\n  [10] = 1/11 ≈ 0.0909090909091\n");
}

TEST(what_is_not_settled_shows_its_bounds) {
    const program_run run = RUN_SHEET("x = " HIDDEN_ZERO "\n");
    assert_has(run.out, "x is between -");
    assert_has(run.err, "undecided");
}

TEST(bounds_stand_only_beside_too_few_digits) {
    const program_run run = RUN("eval", "[1.23455 + " HIDDEN_ZERO ", pi]", "--digits=5");
    ck_assert_str_eq(run.out, "≈ [1.235 (between 1.2345 and 1.2346), 3.1416]\n");
}

TEST(claims_line_up_by_terminal_width) {
    const program_run run =
        RUN_SHEET("出玉の数 = 2454.1\nclaim 出玉の数 ~ 2,454玉\nclaim 3 + 4 ~ 7\nclaim 19 ~ 9\n");
    assert_has(run.out, "line  verdict  claim     printed  true value\n"
                        "   2  holds    出玉の数  2,454玉  2454.1\n"
                        "   3  holds    3 + 4     7        7\n"
                        "   4  wrong    19        9        19\n"
                        "               └ 10 too low (53%); should be 19\n");
    assert_has(run.out, "\n\n3 claims: 2 hold, 1 wrong\n");
}

static program_run on_terminal(const char *sheet, const char *variable) {
    return run_program((program_call){.arguments = WORDS("run", "-"),
                                      .input = sheet,
                                      .environment = WORDS(variable),
                                      .terminal_width = 60});
}

TEST(a_long_expression_does_not_widen_the_columns) {
    const program_run run = on_terminal(
        "claim 1 ~ 1\nclaim 1000000 + 2000000 + 3000000 + 4000000 + 5000000 + 6000000 ~ 21M\n",
        "NO_COLOR=1");
    assert_has(run.out, "   1  holds    1      1        1\n"
                        "   2  holds    1000000 + 2000000 + 3000000 + 4000000 + 5000…\n"
                        "                      21M      21000000\n");
}

TEST(colour_is_only_for_a_terminal_that_wants_it) {
    const char *sheet = "claim 1 ~ 1\nshow 1/0\n";
    program_run run = on_terminal(sheet, "NO_COLOR=");
    assert_has(run.out, "\033[32mholds\033[0m");
    assert_has(run.out, "\033[1;31merror");
    ck_assert_ptr_null(strchr(on_terminal(sheet, "NO_COLOR=1").out, '\033'));
    ck_assert_ptr_null(strchr(on_terminal(sheet, "TERM=dumb").out, '\033'));
    run = RUN_SHEET(sheet);
    ck_assert(!strchr(run.out, '\033') && !strchr(run.err, '\033'));
}

TEST(control_characters_never_reach_the_terminal) {
    const program_run run = RUN("run", "a\033[2J\xc2\x9b\xff.odds");
    assert_has(run.err, "a?[2J??.odds");
}
