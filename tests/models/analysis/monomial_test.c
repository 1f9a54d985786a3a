/* Bounds on monomials, beside their values on the edge of the sector. */
#include "models/analysis/monomial.h"
#include "tests/support/test.h"

#include <complex.h>
#include <math.h>

TEST(a_bound_holds_on_the_edge_of_the_sector) {
    const double complex z = 50 * cexp(0.2599 * I);
    xo_monomials all;
    xo_number power;
    arb_t from;
    mag_t bound;
    xo_monomials_init(&all, ctx);
    xo_number_init(&power);
    arb_init(from);
    mag_init(bound);
    arb_set_si(from, 50);
    xo_monomials_set_region(&all, from, true);
    xo_number_set_si(&power, -3);
    xo_monomial *cube = xo_monomial_pow(&all, all.logs[0], &power);
    xo_monomial_angle(bound, &all, cube);
    ck_assert_double_ge(mag_get_d(bound), -carg(cpow(z, -3)));
    xo_monomial_angle(bound, &all, all.logs[1]);
    ck_assert_double_ge(mag_get_d(bound), carg(clog(z)));
    xo_monomial_supremum(bound, &all, xo_monomial_mul(&all, cube, all.logs[1]));
    ck_assert_double_ge(mag_get_d(bound), cabs(cpow(z, -3) * clog(z)));
    xo_monomial_supremum(bound, &all, xo_monomial_exp(&all, all.logs[0], &power));
    ck_assert_double_ge(mag_get_d(bound), cabs(cexp(-3 * z)));
    ck_assert_double_le(mag_get_d(bound), 1e-60);
    mag_clear(bound);
    arb_clear(from);
    xo_number_clear(&power);
    xo_monomials_clear(&all);
}

/* From 4 on, x^-p has the integral 4^(1 - p) / (p - 1). The last is too small for a double. */
TEST(a_tail_is_bounded_for_a_power_of_any_size) {
    static const slong BITS[] = {1, 4, WORD(1) << 40};
    for (size_t i = 0; i < XO_COUNT(BITS); i++) {
        xo_monomials all;
        xo_number power = XO_NUMBER_ZERO;
        arb_t x;
        mag_t bound;
        xo_monomials_init(&all, ctx);
        arb_init(x);
        mag_init(bound);
        arb_set_si(x, 4);
        xo_monomials_set_region(&all, x, false);
        arb_set_si(x, -1);
        arb_mul_2exp_si(x, x, BITS[i]);
        assert_ok(xo_number_set_ball(&power, x, XO_ROUNDED, ctx));
        xo_monomial_tail(bound, &all, xo_monomial_pow(&all, all.logs[0], &power));
        ck_assert(mag_is_finite(bound) || BITS[i] > FLINT_BITS);
        const double p = pow(2, (double)BITS[i]);
        ck_assert_double_gt(mag_get_d(bound), pow(4, 1 - p) / (p - 1) * (1 - 1e-12));
        mag_clear(bound);
        arb_clear(x);
        xo_number_clear(&power);
        xo_monomials_clear(&all);
    }
}
