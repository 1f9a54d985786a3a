#include "tests/api/calculator.h"

#include <fenv.h>
#include <stdlib.h>

TEST(numbers_follow_the_options) {
    xo_calc *calc = new_calc();
    assert_done(xo_calc_eval(calc, "1/p", WORDS("p=319.7")));
    check_exact(calc, "10/3197");
    assert_done(xo_calc_set_digits(calc, 5));
    check_refusal(calc, xo_calc_set_digits(calc, 0), XO_CALC_INVALID, "at least 1");
    check_refusal(calc, xo_calc_set_places(calc, 2000000), XO_CALC_LIMIT, "limit");
    check_refusal(calc, xo_calc_set_threads(calc, 0), XO_CALC_INVALID, "threads");
    check_refusal(calc, xo_calc_set_time_limit(calc, -1), XO_CALC_INVALID, "seconds");
    assert_done(xo_calc_eval(calc, "sqrt(2)", NULL));
    ck_assert_ptr_null(xo_calc_diagnostic(calc));
    check_field(xo_calc_result(calc), XO_ANSWER_DECIMAL, "1.4142");
    check_field(xo_calc_result(calc), XO_ANSWER_LOWER, "1.4142");
    check_field(xo_calc_result(calc), XO_ANSWER_UPPER, "1.4143");
    check_exact(calc, NULL);
    assert_done(xo_calc_set_places(calc, 2));
    assert_done(xo_calc_eval(calc, "[200/3, 1 < 2]", NULL));
    check_field(xo_answer_item(xo_calc_result(calc), 0), XO_ANSWER_DECIMAL, "66.67");
    ck_assert(xo_answer_is_true(xo_answer_item(xo_calc_result(calc), 1)));
    check_field(xo_answer_item(xo_calc_result(calc), 2), XO_ANSWER_DECIMAL, NULL);
    xo_calc_free(calc);
}

TEST(a_sheet_gives_results_claims_and_proofs) {
    xo_calc *calc = new_calc();
    assert_done(xo_calc_run(calc,
                            "x = 2/3\nshow x\nclaim x ~ 0.67\nclaim x ~ 0.70\n"
                            "prove sum(k for k in 0..n) == n^2 for n in 0..inf\n",
                            NULL));
    check_field(xo_answer_find(xo_calc_results(calc), "x"), XO_ANSWER_FRACTION, "2/3");
    check_field(xo_answer_item(xo_calc_claims(calc), 0), XO_ANSWER_VERDICT, "holds");
    const xo_answer *claim = xo_answer_item(xo_calc_claims(calc), 1);
    check_field(claim, XO_ANSWER_VERDICT, "wrong");
    check_field(claim, XO_ANSWER_RIGHT, "0.67");
    ck_assert_int_eq(xo_answer_line(claim), 4);
    const xo_answer *proof = xo_answer_item(xo_calc_proofs(calc), 0);
    check_field(proof, XO_ANSWER_VERDICT, "refuted");
    check_field(xo_answer_find(proof, "n"), XO_ANSWER_FRACTION, "2");
    xo_calc_free(calc);
}

TEST(failures_have_a_status_and_a_place) {
    xo_calc *calc = new_calc();
    check_refusal(calc, xo_calc_run(calc, "x = 1\nshow nothing\n", NULL), XO_CALC_INVALID,
                  "nothing");
    ck_assert_int_eq(xo_answer_line(xo_calc_diagnostic(calc)), 2);
    ck_assert_int_eq(xo_answer_column(xo_calc_diagnostic(calc)), 6);
    check_refusal(calc, xo_calc_run_file(calc, "absent.odds", NULL), XO_CALC_INVALID, "absent");
    ck_assert_int_eq(xo_calc_eval(calc, HIDDEN_ZERO " == 0", NULL), XO_CALC_UNDECIDED);
    ck_assert_ptr_nonnull(xo_answer_get(xo_calc_result(calc), XO_ANSWER_PROBLEM));
    xo_calc_free(calc);
}

static bool cancel(void *data, const char *task, uint64_t done, uint64_t total) {
    *(bool *)data = task && (total == 0 || done <= total);
    return false;
}

TEST(work_can_be_stopped_and_the_calculator_used_again) {
    static const char LONG_WORK[] = "sum(log(mod(k, 7) + sqrt(k)) for k in 1..5000000)";
    xo_calc *calc = new_calc();
    bool called = false;
    xo_calc_set_progress(calc, cancel, &called);
    check_refusal(calc, xo_calc_eval(calc, LONG_WORK, NULL), XO_CALC_STOPPED, "cancelled");
    ck_assert(called);
    xo_calc_set_progress(calc, NULL, NULL);
    assert_done(xo_calc_set_time_limit(calc, 1e-9));
    check_refusal(calc, xo_calc_eval(calc, LONG_WORK, NULL), XO_CALC_STOPPED, "time limit");
    assert_done(xo_calc_set_time_limit(calc, 0));
    assert_done(xo_calc_eval(calc, "sum(k for k in 1..100)", NULL));
    check_exact(calc, "5050");
    xo_calc_free(calc);
}

TEST(icm_takes_numbers_and_nothing_else) {
    xo_calc *calc = new_calc();
    assert_done(xo_calc_icm(calc, WORDS("3e3", "1000"), 2, WORDS("70%", "3/10"), 2));
    check_field(xo_answer_item(xo_calc_result(calc), 0), XO_ANSWER_FRACTION, "3/5");
    const char *const bad[] = {"1,000", "", "1)+(2", "(1", "5 # chips", "$5"};
    for (size_t i = 0; i < XO_COUNT(bad); i++) {
        check_refusal(calc, xo_calc_icm(calc, WORDS("1", bad[i]), 2, WORDS("1"), 1),
                      XO_CALC_INVALID, "not a number");
        ck_assert_ptr_null(xo_calc_result(calc));
    }
    check_refusal(calc, xo_calc_icm(calc, WORDS("1", "-1"), 2, WORDS("1"), 1), XO_CALC_INVALID,
                  "stack");
    ck_assert_int_eq(xo_answer_line(xo_calc_diagnostic(calc)), 0);
    xo_calc_free(calc);
}

TEST(each_family_has_its_tails) {
    xo_calc *calc = new_calc();
    assert_done(xo_calc_tail(calc, XO_CALC_BINOMIAL, XO_CALC_MORE_THAN, "1", WORDS("4", "1/2"), 2));
    check_exact(calc, "11/16");
    assert_done(
        xo_calc_tail(calc, XO_CALC_NEGATIVE_BINOMIAL, XO_CALC_EXACTLY, "1", WORDS("2", "1/3"), 2));
    check_exact(calc, "4/27");
    assert_done(xo_calc_tail(calc, XO_CALC_GEOMETRIC, XO_CALC_AT_MOST, "2", WORDS("1/3"), 1));
    check_exact(calc, "5/9");
    assert_done(
        xo_calc_tail(calc, XO_CALC_HYPERGEOMETRIC, XO_CALC_EXACTLY, "2", WORDS("52", "4", "2"), 3));
    check_exact(calc, "1/221");
    assert_done(xo_calc_tail(calc, XO_CALC_POISSON, XO_CALC_AT_MOST, "0", WORDS("1"), 1));
    check_field(xo_calc_result(calc), XO_ANSWER_DECIMAL, "0.367879441171");
    ck_assert_int_eq(xo_calc_tail(calc, XO_CALC_BINOMIAL, XO_CALC_EXACTLY, "1", WORDS("4"), 1),
                     XO_CALC_INVALID);
    xo_calc_free(calc);
}

/* A fair game from i of n lasts i (n - i) steps, and is won with chance i / n. */
TEST(a_chain_solves_the_gamblers_ruin) {
    xo_calc *calc = new_calc();
    xo_markov *chain = xo_markov_new();
    for (size_t i = 9; i > 0; i--) {
        assert_done(xo_markov_add(chain, i, i + 1, "1/2", "2", calc));
        assert_done(xo_markov_add(chain, i, i - 1, "50%", NULL, calc));
    }
    check_refusal(calc, xo_markov_add(chain, 3, 11, "half", NULL, calc), XO_CALC_INVALID, "half");
    check_refusal(calc, xo_markov_add(chain, 3, SIZE_MAX, "1", NULL, calc), XO_CALC_LIMIT, "limit");
    assert_done(xo_calc_mean(calc, chain, 3));
    check_exact(calc, "21");
    assert_done(xo_calc_reach(calc, chain, 3, 10));
    check_exact(calc, "3/10");
    check_refusal(calc, xo_calc_reach(calc, chain, 3, 11), XO_CALC_INVALID, "state 11");
    assert_done(xo_markov_add(chain, 4, 0, "1/7", NULL, calc));
    check_refusal(calc, xo_calc_mean(calc, chain, 3), XO_CALC_INVALID, "state_4");
    xo_markov_free(chain);
    xo_calc_free(calc);
}

TEST(a_chain_too_long_to_ask_about_is_refused_as_it_grows) {
    enum { LONG_NUMBER = 1 << 20 };
    xo_calc *calc = new_calc();
    xo_markov *chain = xo_markov_new();
    char *reward = memset(calloc(LONG_NUMBER + 1, 1), '1', LONG_NUMBER);
    for (size_t i = 0; i < 63; i++) {
        assert_done(xo_markov_add(chain, i, i + 1, "1", reward, calc));
    }
    check_refusal(calc, xo_markov_add(chain, 63, 64, "1", reward, calc), XO_CALC_LIMIT, "arrows");
    free(reward);
    xo_markov_free(chain);
    xo_calc_free(calc);
}

TEST(a_table_is_rows_of_named_cells) {
    xo_calc *calc = new_calc();
    assert_done(xo_calc_run(calc, "table half = n / 2 for n in 1..3\n", NULL));
    const xo_answer *table = xo_answer_item(xo_calc_tables(calc), 0);
    ck_assert_uint_eq(xo_answer_count(table), 3);
    check_field(xo_answer_find(xo_answer_item(table, 2), "half"), XO_ANSWER_DECIMAL, "1.5");
    xo_calc_free(calc);
}

typedef struct {
    int calls;
    int not_nearest;
} rounding_log;

static bool note_rounding(void *data, const char *task, uint64_t done, uint64_t total) {
    (void)task;
    (void)done;
    (void)total;
    rounding_log *log = data;
    log->calls++;
    log->not_nearest += fegetround() != FE_TONEAREST;
    fesetround(FE_DOWNWARD);
    return true;
}

TEST(work_rounds_to_nearest_and_the_host_keeps_its_mode) {
    static const int MODES[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < XO_COUNT(MODES); i++) {
        xo_calc *calc = new_calc();
        rounding_log log = {0};
        assert_done(xo_calc_set_threads(calc, (int)i + 1));
        xo_calc_set_progress(calc, note_rounding, &log);
        fesetround(MODES[i]);
        const xo_calc_status status =
            xo_calc_run(calc, "table sum(mod(k, n) for k in 1..20000) for n in 2..5", NULL);
        const int mode = fegetround();
        fesetround(FE_TONEAREST);
        assert_done(status);
        ck_assert_int_eq(mode, MODES[i]);
        ck_assert_int_gt(log.calls, 1);
        ck_assert_int_eq(log.not_nearest, 0);
        xo_calc_free(calc);
    }
}

static bool compute_meanwhile(void *data, const char *task, uint64_t done, uint64_t total) {
    (void)task;
    (void)done;
    (void)total;
    return xo_calc_result(data) || xo_calc_eval(data, "2^70", NULL) == XO_CALC_OK;
}

TEST(a_callback_may_use_another_calculator) {
    xo_calc *calc = new_calc();
    xo_calc *other = new_calc();
    xo_calc_set_progress(calc, compute_meanwhile, other);
    assert_done(xo_calc_eval(calc, "sum(mod(k, 2) for k in 1..40000)", NULL));
    check_exact(calc, "20000");
    check_exact(other, "1180591620717411303424");
    xo_calc_free(other);
    xo_calc_free(calc);
}

TEST(past_the_memory_limit_what_is_settled_is_kept) {
    static const char SHEET[] = "show 1/3\nshow len([2^10000 + k for k in 1..20000])\n";
    xo_calc *calc = new_calc();
    check_refusal(calc, xo_calc_set_memory_limit(calc, 100), XO_CALC_INVALID, "at least");
    assert_done(xo_calc_set_memory_limit(calc, 2 << 20));
    check_refusal(calc, xo_calc_run(calc, SHEET, NULL), XO_CALC_LIMIT, "limit of 2 MiB");
    ck_assert_uint_eq(xo_answer_count(xo_calc_results(calc)), 1);
    check_exact(calc, "1/3");
    assert_done(xo_calc_set_memory_limit(calc, 0));
    assert_done(xo_calc_run(calc, SHEET, NULL));
    check_field(xo_answer_item(xo_calc_results(calc), 1), XO_ANSWER_FRACTION, "20000");
    xo_calc_free(calc);
}
