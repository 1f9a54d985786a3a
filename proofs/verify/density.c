#include "proofs/verify/density.h"

enum { RADIUS = 4 }; /* of the disc for Cauchy's estimate, in pieces */

vf_density vf_density_moved(vf_density g, num s) {
    g.p = DIV(g.p, ADD(ONE, MUL(g.p, s)));
    g.q = DIV(g.q, ADD(ONE, MUL(g.q, s)));
    return g;
}

num vf_density_at(vf_density g, num s) {
    num first = MUL(g.alpha, vf_through(mpfr_log1p, MUL(g.p, s)));
    num second = MUL(g.beta, vf_through(mpfr_log1p, MUL(g.q, s)));
    return vf_through(mpfr_exp, ADD(ADD(first, second), MUL(g.gamma, s)));
}

num vf_density_slope(vf_density g) {
    return ADD(ADD(MUL(g.alpha, g.p), MUL(g.beta, g.q)), g.gamma);
}

/* The second derivative of log g at 0, negated. */
static num log_bend(vf_density g) {
    return ADD(MUL(g.alpha, MUL(g.p, g.p)), MUL(g.beta, MUL(g.q, g.q)));
}

num vf_density_fall_length(vf_density g, long fall) {
    num curve = vf_through(mpfr_sqrt, MUL(log_bend(g), DIV(vf_integer(fall), vf_integer(2))));
    return vf_lower_end(DIV(vf_integer(fall), ADD(vf_size_of(vf_density_slope(g)), curve)));
}

/* The sum of c[j] / (j + 1) for j below `orders`, where g(h t) is the sum of c[j] t^j. From
 * (1 + p s) (1 + q s) g' = (slope + cross s) g, and with all scaled by h,
 * (j + 1) c[j + 1] = (slope - j (p + q)) c[j] + (cross - (j - 1) p q) c[j - 1]. */
static void add_coefficients(vf_number *sum, vf_density g, num h, long orders) {
    num both = MUL(ADD(g.p, g.q), h), product = MUL(MUL(g.p, g.q), MUL(h, h));
    num cross = ADD(MUL(ADD(g.alpha, g.beta), product), MUL(MUL(g.gamma, g.p), MUL(h, h)));
    enum { NEAR, FAR, NOW, BEFORE, J, X, COUNT };
    vf_number *v = vf_numbers_new(COUNT);
    vf_mul(&v[NEAR], vf_density_slope(g), h);
    vf_add(&v[FAR], cross, product);
    vf_set_si(&v[NOW], 1);
    for (long j = 0; j < orders; j++) {
        vf_set_si(&v[J], j + 1);
        vf_div(&v[X], &v[NOW], &v[J]);
        vf_add(sum, sum, &v[X]);
        vf_mul(&v[X], &v[X], &v[NEAR]);
        vf_mul(&v[BEFORE], &v[BEFORE], &v[FAR]);
        vf_div(&v[BEFORE], &v[BEFORE], &v[J]);
        vf_add(&v[BEFORE], &v[BEFORE], &v[X]);
        vf_swap(&v[BEFORE], &v[NOW]);
        vf_sub(&v[NEAR], &v[NEAR], both);
        vf_sub(&v[FAR], &v[FAR], product);
    }
    vf_numbers_free(v, COUNT);
}

/* The integral from 0 to h, or NULL if a base may stray from 1 by more than 1/2 on the disc of
 * radius r = RADIUS h. There |log(1 + w) - w| <= |w|^2, so |log g| <= M = |slope| r + bend r^2.
 * By Cauchy's estimate |c[j]| <= exp(M) / RADIUS^j, so the coefficients from K = orders on add
 * up to less than 2 exp(M) / RADIUS^K. */
num vf_density_piece(vf_density g, num h, long orders) {
    num radius = MUL(h, vf_integer(RADIUS));
    num stray = MUL(radius, ADD(vf_size_of(g.p), vf_size_of(g.q)));
    if (vf_low_sign(h) <= 0 || !vf_at_most(ADD(stray, stray), ONE)) {
        return NULL;
    }
    num most = vf_through(
        mpfr_exp, MUL(radius, ADD(vf_size_of(vf_density_slope(g)), MUL(log_bend(g), radius))));
    num error = MUL(ADD(most, most), POW(vf_integer(RADIUS), vf_integer(-orders)));
    vf_number sum;
    vf_init(&sum);
    add_coefficients(&sum, g, h, orders);
    vf_widen(&sum, error);
    num integral = MUL(&sum, h);
    vf_clear(&sum);
    return integral;
}
