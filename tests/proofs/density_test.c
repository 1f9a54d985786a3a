/* Cauchy's estimate in the verifier, at so few orders that no rounding hides it. */
#include "proofs/verify/density.h"
#include "tests/support/test.h"

/* The integral of exp(c s) from 0 to 1 is (exp(c) - 1) / c, and the bound is 2 exp(4 c) / 4^K. */
TEST(the_orders_that_are_left_out_are_within_the_bound) {
    mpfr_set_default_prec(128);
    for (long below = 1; below <= 16; below *= 2) {
        for (long orders = 0; orders < 12; orders++) {
            num c = DIV(ONE, vf_integer(below));
            num found = vf_density_piece((vf_density){ZERO, ZERO, ZERO, ZERO, c, ONE}, ONE, orders);
            num exact = DIV(vf_through(mpfr_expm1, c), c);
            num bound = DIV(MUL(vf_integer(2), vf_through(mpfr_exp, MUL(vf_integer(4), c))),
                            POW(vf_integer(4), vf_integer(orders)));
            num width = SUB(found, found);
            ck_assert(vf_possible_orders(found, exact) == VF_ANY_ORDER);
            ck_assert(mpfr_get_d(width->high, MPFR_RNDN) >=
                      1.999 * mpfr_get_d(bound->low, MPFR_RNDN));
        }
    }
    vf_free_since(0);
    mpfr_free_cache();
}
