#include "tests/soundness/agree.h"

enum { BITS = 1000 }; /* well past the 200 digits of a fine result */

static void ball_of_decimal(arb_t out, const xo_decimal *x) {
    arb_set_ui(out, 10);
    arb_pow_fmpz(out, out, x->exponent, BITS + (slong)fmpz_bits(x->exponent));
    arb_mul_fmpz(out, out, x->mantissa, BITS);
}

/* Whether the ball has a point between the result's bounds. */
static bool meets(const arb_t ball, const xo_result *result) {
    arb_t bound;
    arb_init(bound);
    ball_of_decimal(bound, &result->rounded.lower);
    bool met = !arb_lt(ball, bound);
    ball_of_decimal(bound, &result->rounded.upper);
    met = met && !arb_gt(ball, bound);
    arb_clear(bound);
    return met;
}

static bool bounds_meet(const xo_result *a, const xo_result *b) {
    arb_t lower;
    arb_t upper;
    arb_init(lower);
    arb_init(upper);
    bool met = true;
    for (int turn = 0; turn < 2; turn++) {
        ball_of_decimal(lower, &(turn ? a : b)->rounded.lower);
        ball_of_decimal(upper, &(turn ? b : a)->rounded.upper);
        met = met && !arb_gt(lower, upper);
    }
    if (a->fraction) {
        arb_set_fmpq(lower, a->fraction, BITS);
        met = met && meets(lower, a) && meets(lower, b);
    }
    arb_clear(lower);
    arb_clear(upper);
    return met;
}

static slong count_digits(const fmpz_t x) {
    char *digits = fmpz_get_str(NULL, 10, x);
    const slong count = (slong)strlen(digits) - (digits[0] == '-');
    flint_free(digits);
    return count;
}

static void drop_zeros(xo_decimal *x) {
    if (fmpz_is_zero(x->mantissa)) {
        fmpz_zero(x->exponent);
    } else {
        fmpz_add_si(x->exponent, x->exponent, fmpz_remove(x->mantissa, x->mantissa, &(fmpz){10}));
    }
}

/* The digits of x past the grid; when it is all of them, one more stands for any number. */
static slong digits_past(const xo_decimal *x, xo_grid grid) {
    const slong digits = count_digits(x->mantissa);
    if (grid.unit == XO_DIGITS) {
        return digits - grid.count;
    }
    if (fmpz_cmp_si(x->exponent, -grid.count - digits) < 0) {
        return digits + 1;
    }
    return fmpz_cmp_si(x->exponent, -grid.count) < 0 ? -grid.count - fmpz_get_si(x->exponent) : 0;
}

/* The first digit that is dropped decides, which takes a tie away from zero. */
static bool rounds_to(const xo_decimal *x, xo_grid grid, const xo_decimal *expected) {
    xo_decimal found = {0};
    xo_decimal wanted = {0};
    fmpz_abs(found.mantissa, x->mantissa);
    fmpz_set(found.exponent, x->exponent);
    for (slong past = digits_past(x, grid); past > 0; past--) {
        fmpz_add_ui(found.mantissa, found.mantissa, past == 1 ? 5 : 0);
        fmpz_tdiv_q_ui(found.mantissa, found.mantissa, 10);
        fmpz_add_ui(found.exponent, found.exponent, 1);
    }
    fmpz_mul_si(found.mantissa, found.mantissa, fmpz_sgn(x->mantissa));
    fmpz_set(wanted.mantissa, expected->mantissa);
    fmpz_set(wanted.exponent, expected->exponent);
    drop_zeros(&found);
    drop_zeros(&wanted);
    const bool same = xo_decimal_equal(&found, &wanted);
    xo_decimal_clear(&found);
    xo_decimal_clear(&wanted);
    return same;
}

static const char *fault_in_own_value(const xo_result *a, const xo_result *b) {
    if (a->kind != b->kind || a->items.count != b->items.count || a->truth != b->truth) {
        return "the kinds, lengths or truth values differ";
    }
    if (a->fraction && b->fraction && !fmpq_equal(a->fraction, b->fraction)) {
        return "the fractions differ";
    }
    return a->kind != XO_RESULT_NUMBER || (bounds_meet(a, b) && bounds_meet(b, a))
               ? NULL
               : "the bounds do not meet";
}

const char *fault_in_value(const xo_result *a, const xo_result *b) {
    if (a->kind == XO_RESULT_UNKNOWN || b->kind == XO_RESULT_UNKNOWN) {
        return NULL;
    }
    const char *fault = fault_in_own_value(a, b);
    for (size_t i = 0; !fault && i < a->items.count; i++) {
        fault = fault_in_value(&a->items.items[i], &b->items.items[i]);
    }
    return fault;
}

/* `whole` says that all the digits asked for are claimed; otherwise those given are. */
static bool digits_agree(const xo_result *coarse, xo_grid grid, bool whole, const xo_result *fine) {
    bool agree = true;
    for (size_t i = 0; i < coarse->items.count && i < fine->items.count; i++) {
        agree = agree && digits_agree(&coarse->items.items[i], grid, whole, &fine->items.items[i]);
    }
    if (coarse->kind != XO_RESULT_NUMBER || fine->kind != XO_RESULT_NUMBER) {
        return agree;
    }
    const xo_decimal *nearest = &coarse->rounded.nearest;
    if (!coarse->rounded.settled) {
        return !whole;
    }
    if (!whole && !coarse->rounded.precise) {
        grid.count = grid.unit == XO_DIGITS ? count_digits(nearest->mantissa)
                                            : -fmpz_get_si(nearest->exponent);
    }
    if (!fine->rounded.precise && digits_past(&fine->rounded.lower, grid) <= 0) {
        return true; /* so large that the grid is the finer of the two; its bounds are checked */
    }
    /* The fine bounds round apart only around a tie, or when they are a bracket. */
    return rounds_to(&fine->rounded.lower, grid, nearest) ||
           rounds_to(&fine->rounded.upper, grid, nearest) || fine->problem;
}

const char *fault_in_rounding(const xo_result *coarse, xo_grid grid, const xo_result *fine) {
    const char *fault = fault_in_value(coarse, fine);
    return fault || digits_agree(coarse, grid, !coarse->problem, fine)
               ? fault
               : "the digits are not the rounding of the finer result";
}

static bool number_holds(const xo_number *x, const xo_result *fine) {
    arb_t ball;
    fmpq_t rest;
    arb_init(ball);
    fmpq_init(rest);
    arb_set_fmpq(ball, x->fraction, BITS);
    arb_add(ball, ball, x->ball, BITS);
    bool holds = meets(ball, fine);
    if (fine->fraction) {
        fmpq_sub(rest, fine->fraction, x->fraction);
        holds = holds && arb_contains_fmpq(x->ball, rest);
    }
    arb_clear(ball);
    fmpq_clear(rest);
    return holds;
}

const char *fault_in_ball(const xo_value *value, const xo_result *fine) {
    const char *fault = NULL;
    if (value->kind == XO_VALUE_LIST && fine->kind == XO_RESULT_LIST) {
        fault = value->list->values.count == fine->items.count ? NULL : "the lengths differ";
        for (size_t i = 0; !fault && i < fine->items.count; i++) {
            fault = fault_in_ball(&value->list->values.items[i], &fine->items.items[i]);
        }
    } else if (value->kind == XO_VALUE_TRUTH && fine->kind == XO_RESULT_TRUTH) {
        fault = value->truth == fine->truth ? NULL : "the truth values differ";
    } else if (value->kind == XO_VALUE_NUMBER && fine->kind == XO_RESULT_NUMBER) {
        fault = number_holds(&value->number, fine) ? NULL : "a ball misses the value";
    }
    return fault;
}

const char *fault_in_sameness(const xo_result *a, const xo_result *b) {
    const xo_rounded *x = &a->rounded;
    const xo_rounded *y = &b->rounded;
    if (!a->fraction != !b->fraction || !a->problem != !b->problem || x->settled != y->settled ||
        !xo_decimal_equal(&x->lower, &y->lower) || !xo_decimal_equal(&x->upper, &y->upper) ||
        (x->settled && !xo_decimal_equal(&x->nearest, &y->nearest))) {
        return "the results are not the same";
    }
    const char *fault = fault_in_own_value(a, b);
    for (size_t i = 0; !fault && i < a->items.count; i++) {
        fault = fault_in_sameness(&a->items.items[i], &b->items.items[i]);
    }
    return fault;
}
