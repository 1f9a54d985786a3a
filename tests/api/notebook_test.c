#include "tests/support/test.h"

#include <exactodds/exactodds.h>

static const char *answer(xo_notebook *notebook, const char *typed, xo_calc *calc) {
    ck_assert_msg(xo_notebook_enter(notebook, typed, calc) == XO_CALC_OK, "%s: %s", typed,
                  xo_calc_written(calc, XO_CALC_MESSAGES));
    return xo_answer_get(xo_calc_result(calc), XO_ANSWER_FRACTION);
}

TEST(definitions_are_replaced_and_questions_kept) {
    xo_calc *calc = xo_calc_new();
    xo_notebook *notebook = xo_notebook_new();
    answer(notebook, "state a {\n p -> stop\n else -> a\n}", calc);
    ck_assert_str_eq(answer(notebook, "p = 1/6; broken = nothing; mean(a, steps)", calc), "6");
    ck_assert_str_eq(answer(notebook, "p = 1/4; mean(a, steps)", calc), "4");
    ck_assert_int_eq(xo_notebook_enter(notebook, "broken", calc), XO_CALC_INVALID);
    ck_assert_int_eq(xo_notebook_enter(notebook, "p = 1 2", calc), XO_CALC_INVALID);
    ck_assert_int_eq(xo_notebook_enter(notebook, "p = 1 )", calc), XO_CALC_INVALID);
    ck_assert(xo_notebook_forget(notebook, "broken") && !xo_notebook_forget(notebook, "broken"));
    ck_assert_str_eq(xo_notebook_sheet(notebook),
                     "state a {\n p -> stop\n else -> a\n}\np = 1/4\nshow mean(a, steps)\n");
    ck_assert_str_eq(xo_notebook_name(notebook, 1), "p");
    ck_assert_ptr_null(xo_notebook_name(notebook, 2));
    xo_notebook_free(notebook);
    xo_calc_free(calc);
}

TEST(one_of_several_unknowns_is_replaced_alone) {
    xo_calc *calc = xo_calc_new();
    xo_notebook *notebook = xo_notebook_new();
    answer(notebook, "unknown p, q(i, j), r; assume r > 0; p = 2; p * r", calc);
    ck_assert_str_eq(xo_notebook_sheet(notebook),
                     "p = 2\nunknown q(i, j)\nunknown r\nassume r > 0\nshow p * r\n");
    xo_notebook_free(notebook);
    xo_calc_free(calc);
}

TEST(a_statement_goes_on_after_an_open_bracket_or_an_operator) {
    xo_calc *calc = xo_calc_new();
    static const char *const OPEN[] = {"state a {", "f(1,", "1 +", "x = # why", "[(1)"};
    static const char *const DONE[] = {"",    "# {", "state a { stop }", "5%",
                                       "1 )", "\"(", "claim 1 ~ (1"};
    for (size_t i = 0; i < XO_COUNT(OPEN); i++) {
        ck_assert_msg(xo_notebook_awaits_more(OPEN[i], calc), "%s", OPEN[i]);
    }
    for (size_t i = 0; i < XO_COUNT(DONE); i++) {
        ck_assert_msg(!xo_notebook_awaits_more(DONE[i], calc), "%s", DONE[i]);
    }
    xo_calc_free(calc);
}
