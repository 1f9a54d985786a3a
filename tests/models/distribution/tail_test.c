#include "models/distribution/tail.h"
#include "tests/support/test.h"

enum { FINE = 200, TERMS = 150, SCALE = 100 };

/* The first terms of the integral, each from the two before it. */
static void integrate_plainly(arb_t out, const xo_taylor *taylor) {
    arb_ptr c = _arb_vec_init(TERMS + 1);
    arb_t factor;
    arb_init(factor);
    arb_one(c + 1); /* c_j is at j + 1 */
    arb_one(out);
    for (slong j = 1; j < TERMS; j++) {
        arb_set(factor, taylor->slope);
        arb_addmul_si(factor, taylor->skew, j, FINE);
        arb_mul(c + j + 1, factor, c + j, FINE);
        arb_neg(factor, taylor->bend);
        arb_addmul_si(factor, taylor->square, j, FINE);
        arb_addmul(c + j + 1, factor, c + j - 1, FINE);
        arb_div_si(c + j + 1, c + j + 1, SCALE * j, FINE);
        arb_div_si(factor, c + j + 1, j + 1, FINE);
        arb_add(out, out, factor, FINE);
    }
    arb_clear(factor);
    _arb_vec_clear(c, TERMS + 1);
}

/* Zero half of the time, so that each coefficient in turn makes most of the rest. */
static slong draw(slong least, slong most) {
    return n_randint(rng, 2) ? random_between(least, most) : 0;
}

TEST(the_rest_of_a_taylor_series_holds_all_later_terms) {
    xo_taylor taylor = {0};
    arb_t expected, value;
    arb_init(expected);
    arb_init(value);
    arb_set_si(taylor.scale, SCALE);
    int finite = 0;
    for (int round = 0; round < rounds(400); round++) {
        arb_set_si(taylor.slope, draw(-SCALE, SCALE));
        arb_set_si(taylor.skew, draw(-SCALE / 3, SCALE / 3));
        arb_set_si(taylor.square, draw(0, SCALE / 2));
        arb_set_si(taylor.bend, draw(0, SCALE));
        integrate_plainly(expected, &taylor);
        assert_ok(xo_taylor_integrate(value, &taylor, random_between(0, 30), FINE, ctx));
        ck_assert(arb_overlaps(value, expected));
        finite += arb_is_finite(value);
    }
    ck_assert_int_ge(finite, rounds(400) / 2);
    xo_taylor_clear(&taylor);
    arb_clear(expected);
    arb_clear(value);
}
