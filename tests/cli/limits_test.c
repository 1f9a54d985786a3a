#include "tests/support/program.h"

static void check_refused_with_the_rest(const char *statements, const char *reason) {
    xo_text sheet = {0};
    xo_text_format(&sheet, "show 5\n%s\nshow 7\n", statements);
    const program_run run = RUN_SHEET(sheet.bytes, "--format=json");
    assert_exit(run, 3);
    assert_json(run, "/results/0/exact", "5");
    assert_json(run, "/results/2/exact", "7");
    assert_has(run.err, reason);
    xo_text_clear(&sheet);
}

TEST(loops_within_loops_are_refused_by_their_pace) {
    check_refused_with_the_rest("show max(i for i in 1..10^5, j in 1..10^5)",
                                "would pass the limit");
    check_refused_with_the_rest("f(i) = sum(mod(i, j) for j in 1..999)\nl = 1..10^6\n"
                                "show sum(f(i) for i in l)",
                                "would pass the limit");
}

TEST(loops_that_shorten_or_may_stop_are_not_refused_by_their_pace) {
    const program_run run =
        RUN_SHEET("show max(max(j for j in 0..floor(1500000 / i^2)) for i in 1..10^5)\n"
                  "show least(max(j for j in 1..10^5) < 4000 * i for i in 1..inf)\n",
                  "--format=json");
    assert_json(run, "/results/0/exact", "1500000");
    assert_json(run, "/results/1/exact", "26");
}

TEST(a_recursion_that_branches_without_end_is_refused) {
    check_refused_with_the_rest(
        "f(n, x, a, b, c, d, e, g, h, i, j, k, l, m, o, p, q, r, s, t) = if n == 0 then 1 else\n"
        "  sum(f(n - 1, 2 * x + y, a, b, c, d, e, g, h, i, j, k, l, m, o, p, q, r, s, t)\n"
        "      for y in 0..1)\n"
        "show f(50, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)",
        "limit of 8000000 remembered");
}

TEST(a_search_with_no_end_stops_at_its_limit) {
    check_refused_with_the_rest("show least(false for n in 1..inf)", "limit of 10000000 ");
}
