/* Each operation on pairs of doubles, and the exponential built from them, against Arb. */
#define KERNEL_TWOFOLD
#include "numeric/clocks/chances.h"
#include "tests/support/test.h"

#include <math.h>

enum { PRECISION = 400 };

/* Mantissas just above 1, with large low parts, round worst. */
static xo_twofold random_pair(int least_exponent, int most_exponent) {
    const slong span = 1L << random_between(0, 52);
    const double high = ldexp((double)((1L << 52) + random_between(0, span - 1)),
                              (int)random_between(least_exponent, most_exponent) - 52);
    const double low = ldexp((double)random_between(1 - (1L << 53), (1L << 53) - 1), -106);
    return (xo_twofold){high, ldexp(low, ilogb(high))};
}

TARGET static void set_value(arb_t out, value x) {
    arb_t low;
    arb_init(low);
    arb_set_d(out, x.high[0]);
    arb_set_d(low, x.low[0]);
    arb_add(out, out, low, PRECISION);
    arb_clear(low);
}

TARGET static void assert_within(value found, const arb_t exact, double relative) {
    arb_t error;
    arb_init(error);
    set_value(error, found);
    arb_div(error, error, exact, PRECISION);
    arb_sub_ui(error, error, 1, PRECISION);
    const double size = fabs(arf_get_d(arb_midref(error), ARF_RND_UP));
    ck_assert_msg(size <= relative, "%a is above %a", size, relative);
    ck_assert(fabs(found.low[0]) <= ldexp(found.high[0], -XO_CLOCKS_PLAIN_BITS));
    arb_clear(error);
}

TARGET static void check_operations(void) {
    const value a = spread(random_pair(-2, 2));
    const value b = spread(random_pair(-2, 2));
    const value c = spread(random_pair(-60, 4));
    arb_ptr x = _arb_vec_init(4);
    arb_ptr exact = x + 3;
    set_value(x, a);
    set_value(x + 1, b);
    set_value(x + 2, c);
    arb_add(exact, x, x + 2, PRECISION);
    assert_within(add(a, c), exact, UNIT);
    arb_div(exact, x, x + 1, PRECISION);
    assert_within(divide(a, b), exact, UNIT);
    arb_mul(exact, x, x + 1, PRECISION);
    assert_within(multiply(a, b), exact, UNIT);
    arb_add(exact, exact, x + 2, PRECISION);
    assert_within(multiply_add(a, b, c), exact, UNIT);
    _arb_vec_clear(x, 4);
}

TEST(each_operation_errs_by_at_most_a_unit) {
    for (int round = 0; round < rounds(5000); round++) {
        check_operations();
    }
}

TARGET static void check_chances(int most_exponent) {
    exp_series series;
    clock_group group;
    series_init(&series);
    double largest = 0;
    for (int i = 0; i < GROUP; i++) {
        group.x[i] = spread(random_pair(most_exponent - 3 * i, most_exponent));
        largest = fmax(largest, group.x[i].high[0]);
    }
    const double roundings = find_chances(&group, &series, largest);
    arb_ptr x = _arb_vec_init(2);
    arb_ptr exact = x + 1;
    for (int i = 0; i < GROUP; i++) {
        set_value(x, group.x[i]);
        arb_neg(x, x);
        arb_exp(exact, x, PRECISION);
        assert_within(group.silent[i], exact, (roundings * group.x[i].high[0] + 2) * UNIT);
        arb_expm1(exact, x, PRECISION);
        arb_neg(exact, exact);
        assert_within(group.rung[i], exact, (roundings + 2) * UNIT);
    }
    _arb_vec_clear(x, 2);
}

TEST(the_chances_are_within_the_roundings_counted) {
    for (int round = 0; round < rounds(600); round++) {
        check_chances(5 - round % 120);
    }
}
