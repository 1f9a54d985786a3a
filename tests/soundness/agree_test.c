/* The audit's checks must be able to fail. */
#include "tests/soundness/agree.h"
#include "tests/support/sheet.h"

static const xo_grid TWELVE = {XO_DIGITS, 12};

static bool rounding_is_at_fault(const char *coarse, xo_grid grid, const char *fine) {
    xo_report a = {0};
    xo_report b = {0};
    assert_ok(run_sheet(&a, coarse, &(xo_run_options){.goal.grid = grid}));
    assert_ok(run_sheet(&b, fine, &(xo_run_options){.goal.grid = {XO_DIGITS, 200}}));
    const bool fault = fault_in_rounding(a.results.items, grid, b.results.items) != NULL;
    xo_report_clear(&a);
    xo_report_clear(&b);
    return fault;
}

TEST(a_wrong_last_digit_is_a_fault_even_within_the_bounds) {
    ck_assert(!rounding_is_at_fault("show pi", TWELVE, "show pi"));
    ck_assert(rounding_is_at_fault("show pi", TWELVE, "show 3.141592653584"));
    ck_assert(rounding_is_at_fault("show [1, -pi]", TWELVE, "show [1, -3.141592653584]"));
    ck_assert(rounding_is_at_fault("show pi", (xo_grid){XO_PLACES, 2}, "show 3.145"));
    ck_assert(!rounding_is_at_fault("show pi", (xo_grid){XO_PLACES, 2}, "show 3.1449"));
    ck_assert(rounding_is_at_fault("show pi / 1000", (xo_grid){XO_PLACES, 2}, "show 0.005"));
}

TEST(bounds_apart_and_other_fractions_or_truths_are_faults) {
    ck_assert(rounding_is_at_fault("show exp(-10^9)", TWELVE, "show exp(-10^9 + 1e-9)"));
    ck_assert(rounding_is_at_fault("show 1/3", TWELVE, "show 1/3 + 1e-300"));
    ck_assert(rounding_is_at_fault("show 1 < 2", TWELVE, "show 2 < 1"));
}

TEST(a_ball_must_hold_the_value_and_threads_must_change_nothing) {
    xo_report report = {0};
    assert_ok(run_sheet(&report, "show 1/3, sqrt(3)^2 / 9", NULL));
    const xo_result *third = report.results.items;
    ck_assert_ptr_null(fault_in_value(third, third + 1));
    ck_assert_ptr_nonnull(fault_in_sameness(third, third + 1));
    xo_value value;
    xo_number *x = xo_value_make_number(&value);
    arb_t ball;
    arb_init(ball);
    arb_set_fmpq(ball, third->fraction, 100);
    assert_ok(xo_number_set_ball(x, ball, XO_ROUNDED, ctx));
    ck_assert_ptr_null(fault_in_ball(&value, third));
    mag_mul_2exp_si(arb_radref(x->ball), arb_radref(x->ball), -4);
    ck_assert_ptr_nonnull(fault_in_ball(&value, third));
    arb_clear(ball);
    xo_value_clear(&value);
    xo_report_clear(&report);
}
