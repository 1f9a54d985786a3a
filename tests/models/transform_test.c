/* The bound on a run, with chances whose doubles are far off or exact. */
#include "models/chain/transform.h"
#include "tests/support/test.h"

#include <float.h>

/* The bound for (1/2 z)^2 at |z| = 1, where 1/2 stands for that chance. */
static double error_of_square(const xo_number *chance) {
    xo_transform_step steps[] = {{XO_ADD_TERM, 1, .exact_chance = chance, .chance = 0.5},
                                 {XO_ADD_PRODUCT, 2, .left = 1, .right = 1}};
    const xo_transform transform = {.steps = {steps, 2, 2}, .registers = 3};
    arb_t modulus;
    mag_ptr bounds = _mag_vec_init(2);
    arb_init(modulus);
    arb_one(modulus);
    xo_transform_bound(bounds, bounds + 1, &transform, modulus, NULL);
    const double error = mag_get_d(bounds + 1);
    arb_clear(modulus);
    _mag_vec_clear(bounds, 2);
    return error;
}

TEST(a_product_carries_the_errors_of_both_factors_and_its_own) {
    ck_assert_double_ge(error_of_square(&XO_NUMBER_ONE), 1 - 0.25);
    /* Each z is off by so many units of 2^-53, and the product by sqrt(5) more. */
    ck_assert_double_ge(error_of_square(&XO_NUMBER_HALF),
                        0.25 * (2 * XO_POWER_ROUNDINGS + 2.24) * DBL_EPSILON / 2);
}
