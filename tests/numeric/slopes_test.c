/* The last slope of a jet bounds what the numbers with no term can change. */
#include "numeric/dual.h"
#include "numeric/functions.h"
#include "numeric/slopes.h"
#include "tests/support/test.h"

static double noise_of(const xo_number *x, const xo_slopes *slopes) {
    return arf_get_d(xo_slopes_jet(x, ctx)->slopes[slopes->count].high, ARF_RND_DOWN);
}

/* For x from 0 to 4: e x with e from 1 to 3 moves by 8, and floor(x) jumps from 0 to 4. */
TEST(the_noise_is_half_of_all_that_can_change) {
    enum { X, CENTRE, E, OUT, COUNT };
    xo_number *v = xo_numbers_new(COUNT);
    xo_interval values = {0};
    xo_slopes slopes;
    xo_interval_set_si(&values, 0, 4);
    xo_number_set_si(&v[CENTRE], 2);
    arb_set_si(v[E].ball, 2);
    mag_one(arb_radref(v[E].ball));
    v[E].doubt = XO_IRRATIONAL;
    xo_slopes_begin(&slopes, 1, ctx);
    xo_slopes_input(&v[X], &slopes, 0, &values, &v[CENTRE], ctx);
    xo_number_mul(&v[OUT], &v[E], &v[X], ctx);
    ck_assert_double_ge(noise_of(&v[OUT], &slopes), 4);
    ck_assert(!slopes.lost);
    assert_ok(xo_number_floor(&v[OUT], &v[X], ctx));
    ck_assert_double_ge(noise_of(&v[OUT], &slopes), 2);
    ck_assert(slopes.lost);
    xo_slopes_end(&slopes, ctx);
    xo_interval_clear(&values);
    xo_numbers_free(v, COUNT);
}

TEST(a_neighbourhood_reaches_to_both_sides_of_a_short_number) {
    arb_t ball, point;
    arb_init(ball);
    arb_init(point);
    for (slong x = 0; x <= 1; x++) {
        arb_set_si(point, x);
        xo_neighbourhood(ball, x ? &XO_NUMBER_ONE : &XO_NUMBER_ZERO, ctx);
        ck_assert(arb_contains_interior(ball, point));
    }
    arb_clear(ball);
    arb_clear(point);
}
