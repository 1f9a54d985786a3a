#include "tests/support/program.h"

static void check_answer(program_run run, const char *expected) {
    assert_exit(run, 0);
    ck_assert_str_eq(run.out, expected);
    ck_assert_str_eq(run.err, "");
}

static void check_refusal(program_run run, int status, const char *part) {
    assert_exit(run, status);
    ck_assert_str_eq(run.out, "");
    assert_has(run.err, part);
}

TEST(options_stand_anywhere) {
    check_answer(RUN("eval", "pi", "--digits", "5"), "≈ 3.1416\n");
    check_answer(RUN("eval", "--digits=5", "pi"), "≈ 3.1416\n");
    check_answer(RUN("--places", "0", "eval", "pi"), "≈ 3\n");
    check_answer(RUN("eval", "--threads", "3", "--", "pi"), "≈ 3.14159265359\n");
    check_answer(RUN("eval", "1", "--time-limit", "60.5", "--memory-limit", "1.5GiB"), "1\n");
}

TEST(an_expression_may_start_with_a_minus_sign) {
    check_answer(RUN("eval", "-2^2"), "-4\n");
    check_answer(RUN("eval", "-(1)"), "-1\n");
    check_answer(RUN("eval", "--2"), "2\n");
    check_answer(RUN("eval", "-pi", "--digits", "3"), "≈ -3.14\n");
    check_answer(RUN("eval", "--set", "h=2", "--", "-h"), "-2\n");
}

TEST(set_is_repeatable) {
    check_answer(RUN("eval", "--set", "a=6", "a * b", "--set=b=a+1"), "42\n");
    check_answer(RUN_SHEET("a = 1\nb = 2 * a\nshow b\n", "--set", "a=5"), "b = 10\n");
}

TEST(a_dash_is_standard_input) {
    check_answer(run_program((program_call){.arguments = WORDS("run", "-"), .input = "a = 7\n"}),
                 "a = 7\n");
}

TEST(nothing_mistyped_is_taken_for_something_else) {
    check_refusal(RUN("eval", "1", "--dig", "5"), 2, "did you mean '--digits'?");
    check_refusal(RUN("eval", "1", "--plcaes=5"), 2, "did you mean '--places'?");
    check_refusal(RUN("run", "a.odds", "-strict"), 2, "did you mean '--strict'?");
    check_refusal(RUN("eval", "1", "-d", "5"), 2, "two dashes");
    check_refusal(RUN("eval", "1", "--zebra"), 2, "exactodds eval --help");
    check_refusal(RUN("evla", "1"), 2, "did you mean 'eval'?");
    check_refusal(RUN("eval", "1", "--format", "jsno"), 2, "did you mean 'json'?");
    check_refusal(RUN("eval", "1", "--format", "papyrus"), 2, "text, json");
}

TEST(a_missing_or_extra_word_gets_a_cure) {
    check_refusal(run_program((program_call){0}), 2, "exactodds --help");
    check_refusal(RUN("sheet.odds"), 2, "exactodds run sheet.odds");
    check_refusal(RUN("1/3"), 2, "exactodds eval '1/3'");
    check_refusal(RUN("run"), 2, "SHEET");
    check_refusal(RUN("eval", "1", "+", "2"), 2, "quotes");
    check_refusal(RUN("run", "absent.odds"), 2, "absent.odds");
    check_refusal(RUN("--set", "a=1", "eval", "a"), 2, "a command must come before");
}

TEST(values_are_checked) {
    static const char *const bad[] = {
        "--digits=0",        "--digits=1.5",    "--digits=5x",       "--digits=",
        "--places=-1",       "--threads=0",     "--time-limit=0",    "--time-limit=nan",
        "--memory-limit=12", "--time-limit=2h", "--memory-limit=2X",
    };
    for (size_t i = 0; i < XO_COUNT(bad); i++) {
        check_refusal(RUN("eval", "1", bad[i]), 2, " takes a");
    }
    check_refusal(RUN("eval", "1", "--digits"), 2, "needs a value");
    check_refusal(RUN("eval", "1", "--exact=no"), 2, "takes no value");
    check_refusal(RUN("eval", "1", "--digits=3", "--places=3"), 2, "both");
    check_refusal(RUN("eval", "1", "--digits=1000001"), 3, "limit");
    check_refusal(RUN("eval", "1", "--digits=1e400"), 3, "limit");
}

TEST(help_and_version) {
    check_answer(RUN("--version"), "exactodds " XO_VERSION "\n");
    program_run run = RUN("--help");
    assert_exit(run, 0);
    assert_has(run.out, "eval EXPRESSION");
    assert_has(run.out, "--memory-limit SIZE");
    run = RUN("run", "-h");
    assert_exit(run, 0);
    assert_has(run.out, "--set NAME=EXPR");
}

TEST(an_option_is_not_dropped_or_taken_for_a_value) {
    check_refusal(RUN("eval", "pi", "--digits", "3", "--digits=4"), 2, "--digits is given twice");
    check_answer(RUN("eval", "pi", "--digits", "3", "--digits=3"), "≈ 3.14\n");
    check_refusal(RUN("icm", "--stacks", "1,2", "--stacks", "3", "--payouts", "5"), 2, "twice");
    check_refusal(RUN("eval", "a", "--set", "a=1", "--set", "a=2"), 2, "set twice");
    check_refusal(RUN("eval", "1", "--output", "--exact"), 2, "--output needs a value");
    check_refusal(RUN("eval", "1", "--certificate", "-"), 2, "name of a file");
    check_refusal(RUN("refine", "a.csv", "--budget", "90%"), 2, "not a percentage");
    check_refusal(RUN("refine", "a.csv", "--budget", "1/2k"), 2, "two readings");
    check_refusal(RUN("help", "icm", "--as", "man"), 2, "whole program");
    check_refusal(RUN("run", "a.odds", "--graph=s", "--shard=1/2", "--format=csv"), 2, "--graph");
}

static void check_note(program_run run, const char *part) {
    assert_exit(run, 0);
    assert_has(run.err, part);
}

TEST(an_option_with_no_effect_gets_a_note) {
    check_note(RUN("example", "--format", "json"), "--format has no effect");
    check_note(RUN_SHEET("state s { stop }", "--graph=s", "--digits=3"), "--digits has no effect");
    check_note(RUN("eval", "1", "--explain", "--format", "csv"), "--explain has no effect");
    check_note(RUN_SHEET("p = 1\nf(p) = p\nshow f(2)", "--set", "p=3"), "nothing uses p");
}
