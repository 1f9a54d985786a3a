/* Gauss's rule errs by far less than its bound, so each bound is held against the least value of
 * its formula in docs/methods/icm-bounds.md. */
#include "exact/containers.h"
#include "models/icm/quadrature.h"
#include "tests/support/test.h"

#include <math.h>

enum { PRECISION = 256, MOST_PLACES = 200, GRID = 2000 };

static const double NEAR = 0.99;
static const xo_number ONE = {.fraction = {{1, 1}}};

/* Equal stacks of 1, and prizes of 1. */
static void make_plan(xo_icm_plan *plan, size_t players, size_t places, slong accuracy) {
    xo_number *prizes = xo_numbers_new(places);
    for (size_t k = 0; k < places; k++) {
        xo_number_set_si(&prizes[k], 1);
    }
    const xo_stack_class all = {.stack = &ONE, .players = players};
    assert_ok(xo_icm_plan_init(plan, &(xo_field){&all, 1, players, prizes, .places = places},
                               accuracy, ctx));
    xo_numbers_free(prizes, places);
}

/* From 2^-10 to 2^10. */
static double on_grid(int i) {
    return exp2(20.0 * i / GRID - 10);
}

static double log_gauss(double length, slong points, double width) {
    return log(32.0 / 15 * length / -expm1(-2 * width)) - 2 * (double)points * width;
}

static double least_head(const xo_icm_plan *plan) {
    const double length = exp(plan->log_split);
    double least = INFINITY;
    for (int i = 0; i < GRID; i++) {
        const double width = on_grid(i);
        least =
            fmin(least, log_gauss(length, plan->head_points, width) + length * (cosh(width) - 1));
    }
    return exp(least);
}

static double least_body(const xo_icm_plan *plan, double places) {
    const double length = plan->log_end - plan->log_split;
    double least = INFINITY;
    for (int i = 1; i < GRID; i++) {
        const double angle = M_PI_2 * i / GRID;
        const double width = asinh(2 * angle * (double)plan->panels / length);
        least =
            fmin(least, log_gauss(length, plan->panel_points, width) - places * log(cos(angle)));
    }
    return exp(least);
}

static double least_tail(const xo_icm_plan *plan, double players, double places, double share) {
    const double q = exp(-share * exp(plan->log_end));
    double least = INFINITY;
    for (int i = 0; i < GRID; i++) {
        const double z = exp(-on_grid(i) / 2);
        least = fmin(least, (1 - places) * log(z) + players * log(z + (1 - z) * q));
    }
    return exp(least) * places / share;
}

static void assert_between(const mag_t bound, double least, slong accuracy) {
    ck_assert_double_ge(mag_get_d(bound), NEAR * least);
    ck_assert_int_le(mag_cmp_2exp_si(bound, -accuracy), 0);
}

TEST(the_head_and_the_tail_are_as_derived_and_meet_the_accuracy) {
    for (int round = 0; round < rounds(60); round++) {
        const slong players = 3L << round % 7;
        const slong places = random_between(1, players - 1);
        const slong accuracy = random_between(10, 100);
        xo_icm_plan plan;
        make_plan(&plan, (size_t)players, (size_t)places, accuracy);
        assert_between(plan.head_error, least_head(&plan), accuracy);
        const double share = 15.0 / 16 / (double)players; /* 1/3 to four bits is 5/16 */
        assert_between(plan.tail_error, least_tail(&plan, (double)players, (double)places, share),
                       accuracy);
        xo_icm_plan_clear(&plan);
    }
}

/* A short stack that is paid makes the body long. */
TEST(the_body_is_as_derived_and_meets_the_accuracy) {
    xo_number *numbers = xo_numbers_new(MOST_PLACES + 1);
    for (int round = 0; round < rounds(60); round++) {
        const size_t places = (size_t)random_between(2, MOST_PLACES);
        const slong accuracy = random_between(10, 100);
        xo_number_set_si(&numbers[MOST_PLACES], 1L << random_between(20, 60));
        const xo_stack_class classes[] = {{&ONE, 2, false},
                                          {&numbers[MOST_PLACES], places - 1, false}};
        xo_icm_plan plan;
        assert_ok(xo_icm_plan_init(
            &plan, &(xo_field){classes, 2, places + 1, numbers, .places = places}, accuracy, ctx));
        ck_assert_int_gt(plan.panels, 0);
        assert_between(plan.body_error, least_body(&plan, (double)places), accuracy);
        xo_icm_plan_clear(&plan);
    }
    xo_numbers_free(numbers, MOST_PLACES + 1);
}

TEST(the_error_of_a_result_adds_the_three_of_the_plan) {
    xo_icm_plan plan = {0};
    mag_set_ui(plan.chips, 16);
    mag_set_ui(plan.top_prize, 32);
    mag_set_ui(plan.end, 3);
    mag_set_d(plan.head_error, 0.5);
    mag_set_d(plan.body_error, 0.25);
    mag_set_d(plan.tail_error, 1);
    /* A stack of 1 is paid with a chance of at most (3 + 1) / 16, and one of 8 at most surely. */
    const double expected[] = {2 * 1.5 + 32 * 0.25 / 4, 16 * 1.5 + 32 * 0.25};
    mag_t stack, error;
    mag_init(stack);
    mag_init(error);
    for (size_t i = 0; i < XO_COUNT(expected); i++) {
        mag_set_ui(stack, i == 0 ? 1 : 8);
        xo_icm_plan_error(error, &plan, stack);
        ck_assert_double_eq_tol(mag_get_d(error), expected[i], 1e-5);
    }
    mag_clear(stack);
    mag_clear(error);
    xo_icm_plan_clear(&plan);
}

/* With one prize of 1 the integrand is s exp(-S t), and nearly all its error is the tail. */
TEST(the_rule_gives_a_sole_prize_within_its_error) {
    enum { PLAYERS = 2 };
    arb_ptr sum = _arb_vec_init(2);
    arb_ptr x = sum + 1;
    mag_t stack, error;
    mag_init(stack);
    mag_init(error);
    mag_one(stack);
    for (slong accuracy = 2; accuracy < rounds(200); accuracy += 7) {
        xo_icm_plan plan;
        xo_icm_rule rule;
        make_plan(&plan, PLAYERS, 1, accuracy);
        assert_ok(xo_icm_rule_init(&rule, &plan, PRECISION, ctx));
        arb_set_d(sum, -1.0 / PLAYERS);
        for (size_t j = 0; j < rule.count; j++) {
            arb_mul_si(x, rule.times + j, -PLAYERS, PRECISION);
            arb_exp(x, x, PRECISION);
            arb_addmul(sum, rule.weights + j, x, PRECISION);
        }
        xo_icm_plan_error(error, &plan, stack);
        ck_assert_int_le(arf_cmpabs_mag(arb_midref(sum), error), 0);
        xo_icm_rule_clear(&rule);
        xo_icm_plan_clear(&plan);
    }
    mag_clear(stack);
    mag_clear(error);
    _arb_vec_clear(sum, 2);
}
