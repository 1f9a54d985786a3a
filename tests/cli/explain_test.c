#include "tests/support/program.h"

static const char SHEET[] = "state s { 1/3 -> stop; else -> s }\nm = mean(s, steps)\n"
                            "show m, sqrt(m), 1 + 1\nclaim solve(x^2 == 2 for x in 0..2) ~ 1.41";

TEST(each_result_names_its_own_methods) {
    const program_run run = RUN_SHEET(SHEET, "--explain", "--format", "json");
    assert_json(run, "/results/0/methods/0/page", "docs/methods/chains.md");
    assert_json(run, "/results/0/methods/1/name", "arithmetic on fractions");
    assert_json(run, "/results/1/methods/0/page",
                "docs/methods/chains.md"); /* through a remembered value */
    assert_json(run, "/results/1/methods/1/name", "ball arithmetic");
    assert_json(run, "/results/2/methods/1", "missing");
    assert_json(run, "/claims/0/value/methods/0/page", "docs/methods/solve.md");
}

TEST(methods_are_told_only_when_asked_for) {
    assert_has(RUN_SHEET(SHEET, "--explain").out, "sqrt(m)\n  by solving the chain");
    assert_has(RUN("icm", "--stacks", "5,3,2", "--payouts", "7,3", "--explain").out,
               "sets of players");
    ck_assert_ptr_null(strstr(RUN_SHEET(SHEET).out, "error:"));
    assert_json(RUN_SHEET(SHEET, "--format", "json"), "/results/0/methods", "missing");
}
