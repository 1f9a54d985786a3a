#include "lang/builtins/catalogue.h"
#include "tests/support/sheet.h"

TEST(definitions_come_in_any_order_and_show_by_default) {
    assert_gives("a = b + 1\nf(x) = x\nb = 2\nstate s { stop }", "3; 2");
    assert_refused("a = b\nb = c + 1\nc = a", XO_INVALID, "circular");
}

TEST(functions_are_memoised) {
    assert_gives("fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)\nshow fib(200)",
                 "280571172992510140037611932413038677189525");
    assert_holds("paths(a, b) = if a * b == 0 then 1 else paths(a - 1, b) + paths(a, b - 1)\n"
                 "claim paths(40, 40) == binomial(80, 40)");
    assert_holds("g(n, x) = if n == 0 then x else (g(n - 1, x) + g(n - 1, x)) / 2\n"
                 "claim g(100, pi) ~ 3.14159265359");
}

TEST(recursion_is_deep_but_ends) {
    assert_refused("f(n) = f(n + 1)\nshow f(0)", XO_LIMIT, "stack");
    xo_context_init(ctx);
    assert_gives("f(n) = if n == 0 then 0 else f(n - 1) + 1\nshow f(20000)", "20000");
    assert_refused("f(n) = f(n + 1)\nshow f(0)", XO_LIMIT, "limit");
}

TEST(arguments_may_be_named) {
    assert_gives("f(a, b) = a - b\nshow f(b = 1, a = 3), binom_pmf(1, p = 1/2, n = 2)", "2; 1/2");
}

TEST(ranges_have_both_ends) {
    assert_gives("show [1..3], [3..2], 0..1 step 0.4, 3..1 step -1, 1..sqrt(10), [[1..2]]",
                 "[1, 2, 3]; []; [0, 2/5, 4/5]; [3, 2, 1]; [1, 2, 3]; [[1, 2]]");
    assert_gives("show [10 * a + b for a in 1..3, b in a..2], [[b for b in 1..a] for a in [1, 2]]",
                 "[11, 12, 22]; [[1], [1, 2]]");
    assert_gives("show sum([]), product(k for k in 1..0), sum(1, 2), min([3, 2]), max(1..4)",
                 "0; 1; 3; 2; 4");
    assert_refused("show [1..2 step 0]", XO_INVALID, "step");
    assert_refused("show min(k for k in 1..0)", XO_INVALID, "no values");
    assert_refused("show [k for k in 1..10^9]", XO_LIMIT, "limit");
    assert_refused("show max(k for k in 1..inf)", XO_LIMIT, "limit");
    assert_refused("f(n) = if n == 0 then [1] else [f(n - 1), f(n - 1)]\nshow f(60)", XO_LIMIT,
                   "items");
}

TEST(least_stops_at_the_first_value_that_passes) {
    assert_gives(
        "show least(n^2 > 50 for n in 1..inf), least(1 / (5 - n) >= 1 for n in 1..10^20),\n"
        " least(x < 2 for x in [3, 1, 0]), least(x^2 > 2 for x in 1..2 step 0.01)",
        "8; 4; 1; 71/50");
    assert_refused("show least(n < 0 for n in 1..9)", XO_INVALID, "no value of n");
    assert_refused("show least([1, 2])", XO_INVALID, "loop");
    assert_refused("show least(n for n in 1..9)", XO_INVALID, "true or false");
}

TEST(long_sums_match_their_closed_forms) {
    assert_holds("claim sum(k^2 for k in 1..1000) == 1000 * 1001 * 2001 / 6\n"
                 "claim sum(1 / (k * (k + 1)) for k in 1..999) == 999/1000\n"
                 "claim product(k for k in 1..3000) == factorial(3000)");
}

TEST(only_the_branch_taken_is_evaluated) {
    assert_gives("show if true then 1 else 1/0, false and 1/0 > 0, true or 1/0 > 0, 2 < 1 < 1/0",
                 "1; false; true; false");
}

TEST(wrong_kinds_are_named) {
    assert_refused("show [1] + 1", XO_INVALID, "this is a list");
    assert_refused("show if 1 then 2 else 3", XO_INVALID, "true or false");
    assert_refused("show 1 == true", XO_INVALID, "compares");
    assert_refused("show [1, 2][2]", XO_INVALID, "index 2");
    assert_refused("show [1, 2][-1]", XO_INVALID, "index -1");
    assert_refused("show [1, 2][0.5]", XO_INVALID, "whole");
    assert_refused("show sum(true for k in 1..2)", XO_INVALID, "a number");
    assert_refused("show icm([1, true], [1])", XO_INVALID, "item [1]");
}

TEST(a_failure_says_in_which_call_or_turn_it_came) {
    assert_refused("f(n) = 1 / (n - 2)\nshow f(1) + f(2)", XO_INVALID, "in f(2)");
    assert_refused("show [1 / (n - 5) for n in 1..9]", XO_INVALID, "where n = 5");
}

TEST(sorting_needs_no_order_between_equal_balls) {
    assert_gives("show sort([pi, 3, sqrt(2), pi, -1])",
                 "[-1, ~1.41421356237, 3, ~3.14159265359, ~3.14159265359]");
    assert_gives("show sort([1 + 1e-60, pi, 1, 1 - 1e-60])[1]", "1");
}

TEST(the_effort_rises_until_the_digits_are_settled) {
    assert_gives("x = exp(pi * sqrt(163))\nshow x - 262537412640768744, x",
                 "~-7.49927402802e-13; ~2.62537412641e17");
    assert_holds("big = (349/350)^5000\nclaim big * (350/349)^5000 == 1");
    assert_gives("show 1, floor(2 + " HIDDEN_ZERO "), 2", "1; ?; 2");
    assert_refused("show floor(2 + " HIDDEN_ZERO ")", XO_UNDECIDED, "too near 2");
}

TEST(places_reach_past_a_long_whole_part) {
    const xo_run_options options = {.goal.grid = {XO_PLACES, 2}};
    xo_report report = {0};
    assert_ok(run_sheet(&report, "show sqrt(2) * 10^90000", &options));
    fmpz_t root; /* floor(sqrt(8 * 10^180004)) is twice the value in cents, cut off */
    fmpz_init(root);
    xo_power_of_ten(root, 180004);
    fmpz_mul_ui(root, root, 8);
    fmpz_sqrt(root, root);
    fmpz_cdiv_q_2exp(root, root, 1);
    ck_assert(!report.results.items[0].problem);
    ck_assert(fmpz_equal(report.results.items[0].rounded.nearest.mantissa, root));
    fmpz_clear(root);
    xo_report_clear(&report);
}

TEST(settings_replace_definitions) {
    const char *settings[] = {"p = 1/4", "open=2", "f(x) = 10 * x"};
    const xo_run_options options = {
        .goal.grid = {XO_DIGITS, 12}, .settings = settings, .setting_count = XO_COUNT(settings)};
    check_gives("p = 1/0\nf(x) = x\nshow f(p) * open", &options, "5");
    xo_report report = {0};
    assert_fails(run_sheet(&report, "p = 1\nf(x) = x\nopem = 1\nshow p", &options), XO_INVALID,
                 "no open");
    assert_has(ctx->failure.cure, "opem?");
    xo_report_clear(&report);
}

TEST(every_built_in_example_holds) {
    for (xo_catalogue group = xo_builtins; *group; group++) {
        for (size_t i = 0; i < (*group)->count; i++) {
            const xo_builtin *builtin = &(*group)->builtins[i];
            assert_has(builtin->example, builtin->name);
            assert_holds(builtin->example);
        }
    }
}
