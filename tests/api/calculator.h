/* What the suites of the library share. */
#ifndef TESTS_API_CALCULATOR_H
#define TESTS_API_CALCULATOR_H

#include "api/calc.h"
#include "tests/support/program.h"

#define assert_done(call)                                                                          \
    ck_assert_msg((call) == XO_CALC_OK, "%s",                                                      \
                  xo_answer_get(xo_calc_diagnostic(calc), XO_ANSWER_PROBLEM))

/* With the small stack of the other suites, which Valgrind can afford. */
static inline xo_calc *new_calc(void) {
    xo_calc *calc = xo_calc_new();
    calc->ctx.stack_bytes = ctx->stack_bytes;
    return calc;
}

static inline void check_field(const xo_answer *answer, xo_answer_field field,
                               const char *expected) {
    ck_assert_pstr_eq(xo_answer_get(answer, field), expected);
}

static inline void check_exact(const xo_calc *calc, const char *fraction) {
    check_field(xo_calc_result(calc), XO_ANSWER_FRACTION, fraction);
}

static inline void check_refusal(const xo_calc *calc, xo_calc_status status,
                                 xo_calc_status expected, const char *word) {
    ck_assert_int_eq(status, expected);
    assert_has(xo_answer_get(xo_calc_diagnostic(calc), XO_ANSWER_PROBLEM), word);
}

#endif
