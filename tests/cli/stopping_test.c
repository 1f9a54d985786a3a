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

/* A sanitizer cannot start in a small address space. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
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
