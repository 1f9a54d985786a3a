#include "tests/support/sheet.h"

TEST(rewards_are_earned_on_steps_and_arrows) {
    /* 4 steps on average: 3 of them go on, and 1 stops. */
    assert_gives(
        "state s {\n a += 2\n 1/4 -> stop, a += 10, b -= 1\n else -> s, b += 1/2\n a += 1\n}\n"
        "show mean(s, steps), mean(s, a), mean(s, b)",
        "4; 22; 1/2");
    assert_gives("state s { a += 0; stop }\nshow mean(s, a), mean(stop, steps)", "0; 0");
}

TEST(a_body_holds_locals_branches_and_loops) {
    assert_gives("state s(n, lucky) {\n half = n / 2\n"
                 " if n == 0 { stop }\n else if lucky { 1 -> s(0, false), pips += half }\n"
                 " else {\n 1/6 -> s(k, true) for k in 1..6\n }\n}\n"
                 "show mean(s(1, false), pips), mean(s(1, false), steps)",
                 "7/4; 2");
    assert_gives("state s(n) {\n if n > 0 { 1/2 -> stop }\n else -> if n == 0 then s(1) else stop\n"
                 " if n == 0 then 1/4 else 0 -> stop\n}\nshow mean(s(0), steps)",
                 "7/4");
}

TEST(an_arrow_of_chance_zero_is_not_followed) {
    assert_gives("state s(n) { 0 -> s(1/0); min(1, n / 2) -> stop; else -> s([1, 2][n]) }\n"
                 "show mean(s(0), steps)",
                 "5/2");
}

TEST(goals_are_states_names_lists_or_stop) {
    assert_gives("state s(n) { if n == 2 { stop }; 1/2 -> s(n + 1); 1/4 -> stop; else -> t(n) }\n"
                 "state t(n) { 1 -> t(n) }\n"
                 "show reach(s(0), s(2)), reach(s(0), t), reach(s(0), stop), reach(s(0), s(0)),\n"
                 " reach(s(0), s(9)), reach(s(0), [t(1), s(2)]), reach(s(1), t(0))",
                 "1/4; 3/8; 5/8; 1; 0; 3/8; 0");
}

TEST(what_lies_past_the_goal_is_not_needed) {
    assert_gives("p = [1/2, 1/3]\nstate s(n) { p[n] -> s(n + 1); else -> stop }\n"
                 "state w(n) { 1/2 -> w(n + 1); else -> stop }\n"
                 "show reach(s(0), s(2)), reach(w(0), w(3)), reach(w(0), w(5))",
                 "1/6; 1/8; 1/32");
    assert_gives("state a { 1/2 -> b; else -> stop }\nstate b { 1 -> c }\nstate c { 1 -> stop }\n"
                 "show reach(a, b), mean(a, steps), reach(a, c)",
                 "1/2; 2; 1/2");
}

TEST(arguments_of_any_exact_kind_tell_states_apart) {
    assert_gives(
        "state s(x) { if x > 10^30 { stop }; 1 -> s(x * 3 / 2) }\nshow mean(s(1/3), steps)",
        "174"); /* ceil(log(3e30) / log(1.5)) */
    assert_gives(
        "state s(h) { if h == [0, 0] { stop }; 1/2 -> s([0, h[1]]); else -> s([h[0], 0]) }\n"
        "show mean(s([1, 1]), steps), s([1, -2])",
        "3; s([1, -2])");
    assert_refused("state s(x) { stop }\nshow mean(s(pi), steps)", XO_INVALID, "exact");
}

TEST(irrational_chances_need_an_else) {
    assert_gives("state s { 1 / sqrt(2) -> stop; else -> s }\nshow mean(s, steps)",
                 "~1.41421356237");
    assert_refused("state s { 1 / pi -> stop; 1 - 1 / pi -> s }\nshow mean(s, steps)", XO_INVALID,
                   "need an else");
    assert_holds("q = (2/3)^9000\nstate s { q -> stop; 1 - q -> stop }\nclaim mean(s, steps) == 1");
}

TEST(faults_name_the_state) {
    const char *faults[][2] = {
        {"state s(n) { 28% -> stop; 22% -> s(n); 72% -> s(n) }", "s(3) add up to 1.22"},
        {"state s(n) { 1/3 -> stop; 1/3 -> s(n) }", "s(3) add up to 2/3"},
        {"state s(n) { 30 -> stop; else -> s(n) }", "more than 1"},
        {"state s(n) { }", "write stop"},
        {"state s(n) { -1 -> stop; else -> stop }", "in s(3)"},
        {"state s(n) { else -> stop; else -> stop }", "already"},
        {"state s(n) { 1 -> 5 }", "a state"},
        {"state s(n) { 1 -> s }", "lacks its argument n"},
        {"state s(n) { 1 -> s(n) }", "infinite"},
        {"state s(n) { steps += 1; 1 -> stop }", "another name"},
        {"state s(n) { n = 1; 1 -> stop }", "already defined"},
        {"state s(n) { -> stop }", "1 ->"},
        {"state s(n) { else -> stop for k in 1..2 }", "repeated"},
        {"state s(n) { choice a { 1 -> stop }; 1 -> stop }", "outside"},
        {"state s(n) { choice a { stop } }", "1 -> stop"},
        {"state s(n) { choice a { choice b { 1 -> stop } } }", "another choice"},
        {"state s(n) { choice a { 1 -> stop }; choice b { 1 -> stop } }", "minimize"},
        {"state s(n) { yen += 1; 1 -> stop }\nx = mean(s(1), yne)", "yen?"},
        {"state s(n) { yen += 1; 1 -> stop }\nx = yen", "is a reward"},
        {"state s(n) { 1 / x -> stop; else -> stop }\nx = mean(s(3), steps)", "circular"},
    };
    for (size_t i = 0; i < XO_COUNT(faults); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "%s\nshow mean(s(3), steps)", faults[i][0]);
        assert_refused(sheet.bytes, XO_INVALID, faults[i][1]);
        xo_text_clear(&sheet);
    }
}

TEST(a_chain_is_built_once_for_all_its_questions) {
    const char *ladder =
        "state s(n) { if n == 300 { stop }; yen += n; 1/2 -> s(n + 1); else -> s(n) }\n";
    uint64_t operations[2];
    for (int i = 0; i < 2; i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "%sclaim sum(mean(s(k), steps) for k in 0..%d) == %d", ladder,
                       i * 300, i ? 300 * 301 : 600);
        const uint64_t before = ctx->operations;
        assert_holds(sheet.bytes);
        operations[i] = ctx->operations - before;
        xo_text_clear(&sheet);
    }
    ck_assert_uint_lt(operations[1], 4 * operations[0]);
}

/* The sum over the walk's eigenvectors, sin(j pi x / 24) sin(k pi y / 24), gives the same. */
TEST(a_walk_on_a_grid_is_solved_in_fractions) {
    xo_report report = {0};
    ck_assert(run_sheet(&report,
                        "state walk(x, y) {\n if x == 0 or y == 0 or x == 24 or y == 24 { stop }\n"
                        " 1/4 -> walk(x + d, y) for d in [-1, 1]\n"
                        " 1/4 -> walk(x, y + d) for d in [-1, 1]\n}\n"
                        "show mean(walk(12, 12), steps)\n"
                        "claim mean(walk(12, 12), steps) ~ 169.507133011",
                        &(xo_run_options){.goal = {.grid = {XO_DIGITS, 12}, .exact = true}}));
    ck_assert_ptr_nonnull(report.results.items[0].fraction);
    ck_assert_int_eq(report.claims.items[0].verdict, XO_HOLDS);
    xo_report_clear(&report);
}
