/* Running out of memory again and again. It measures the process, so Valgrind does not run it. */
#include "tests/api/calculator.h"

#include <sys/resource.h>

/* Many small blocks, a few huge ones, the workers of a table, and the states of a game. */
static const char *const HUNGRY[] = {
    "show len([2^10000 + k for k in 1..5000000])",
    "show [2^(10^7) + k for k in 1..1000]",
    "table len([2^10000 + k for k in n..5000000]) for n in 1..4",
    "state s(n, x) { if n == 900000 { stop }\n1 -> s(n + 1, x + 1), t += 1 }\n"
    "show mean(s(0, 2^20000), t)",
};

static void exhaust_and_recover(xo_calc *calc, const char *reason) {
    for (size_t i = 0; i < XO_COUNT(HUNGRY); i++) {
        xo_calc_set_exact(calc, true);
        check_refusal(calc, xo_calc_run(calc, HUNGRY[i], NULL), XO_CALC_LIMIT, reason);
        xo_calc_set_exact(calc, false);
        assert_done(xo_calc_eval(calc, "[len([2^10000 + k for k in 1..50000]), exp(1)]", NULL));
        check_field(xo_answer_item(xo_calc_result(calc), 0), XO_ANSWER_FRACTION, "50000");
        check_field(xo_answer_item(xo_calc_result(calc), 1), XO_ANSWER_DECIMAL, "2.71828182846");
    }
}

static xo_calc *limited_calc(void) {
    xo_calc *calc = xo_calc_new();
    assert_done(xo_calc_set_threads(calc, 2));
    assert_done(xo_calc_set_memory_limit(calc, 32 << 20));
    return calc;
}

TEST(the_calculator_works_after_its_limit) {
    xo_calc *calc = limited_calc();
    exhaust_and_recover(calc, "limit of 32 MiB");
    xo_calc_free(calc);
}

/* A sanitizer holds freed memory back, and cannot run in a small address space. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

static long peak_memory(void) {
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

/* Each of the 60 later refusals comes at 32 MiB, so keeping a thirtieth of that would show. */
TEST(refusals_do_not_add_up) {
    xo_calc *calc = limited_calc();
    long early = 0;
    for (int round = 0; round < 20; round++) {
        exhaust_and_recover(calc, "limit of 32 MiB");
        early = round < 5 ? peak_memory() : early;
    }
    ck_assert_int_lt(peak_memory(), early + early / 2);
    xo_calc_free(calc);
}

TEST(the_default_limit_respects_the_address_space) {
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &usual), 0);
    xo_calc *calc = xo_calc_new();
    assert_done(xo_calc_set_threads(calc, 2));
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){400 << 20, usual.rlim_max}), 0);
    for (int round = 0; round < 4; round++) {
        exhaust_and_recover(calc, "system's memory limit");
    }
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &usual), 0);
    xo_calc_free(calc);
}

TEST(with_no_room_to_start_a_command_says_so) {
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &usual), 0);
    xo_calc *calc = xo_calc_new();
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 20, usual.rlim_max}), 0);
    const xo_calc_status status = xo_calc_command(calc, WORDS("eval", "1/3"), NULL);
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &usual), 0);
    check_refusal(calc, status, XO_CALC_LIMIT, "no room to start");
    assert_has(xo_calc_written(calc, XO_CALC_MESSAGES), "no room to start");
    ck_assert_int_eq(xo_calc_exit_status(calc), XO_CALC_EXIT_UNDECIDED);
    assert_done(xo_calc_eval(calc, "1/3", NULL));
    xo_calc_free(calc);
}

#endif
