#include "tests/support/program.h"

#define FIRST "a = 5\nshow a\n"
#define LONG_LOOP FIRST "show sum(mod(i, 7)^9 for i in 1..10^8)\n"
#define LARGE_LIST FIRST "show len([2^10000 + k for k in 1..5000000])\n"

static void check_stopped(program_run run, const char *reason) {
    assert_exit(run, 3);
    ck_assert_int_eq(strncmp(run.out, "a = 5\n", strlen("a = 5\n")), 0);
    assert_has(run.err, reason);
}

TEST(the_time_limit_stops_a_loop) {
    check_stopped(RUN_SHEET(LONG_LOOP, "--time-limit=0.5"), "time limit of 0.5 s");
}

TEST(the_time_limit_stops_one_long_library_call) {
    check_stopped(RUN_SHEET(FIRST "show (3^40000000 + 1) / (5^25000000 + 2)\n", "--exact",
                            "--time-limit=0.5"),
                  "time limit");
}

TEST(the_memory_limit_keeps_what_is_settled) {
    check_stopped(RUN_SHEET(LARGE_LIST, "--memory-limit=20M"), "memory limit of 20 MiB");
}

/* AddressSanitizer cannot start in a small address space. */
#ifndef __SANITIZE_ADDRESS__
TEST(exhausted_memory_is_a_limit) {
    const program_run run = run_program((program_call){
        .arguments = WORDS("run", "-"), .input = LARGE_LIST, .address_space = 200 << 20});
    check_stopped(run, "system's memory limit");
}
#endif

TEST(progress_is_shown_and_erased_and_an_interrupt_reports_what_is_settled) {
    const program_run run = run_program((program_call){.arguments = WORDS("run", "-"),
                                                       .input = LONG_LOOP,
                                                       .environment = WORDS("NO_COLOR=1"),
                                                       .terminal_width = 80,
                                                       .interrupt_at = " s)"});
    assert_exit(run, 3);
    assert_has(run.out, "\r\033[Ka = 5\n");
    assert_has(run.out, "interrupted");
}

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
