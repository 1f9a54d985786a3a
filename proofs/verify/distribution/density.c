#include "proofs/verify/distribution/density.h"

enum {
    FALL = 8,          /* of log g over one piece, at most about */
    RADIUS = 4,        /* of the disc for Cauchy's estimate, in pieces */
    GROWTH_BITS = 420, /* by which g may grow on that disc */
    SUM_ADVANTAGE = 3, /* a coefficient costs about so many terms of a sum */
};

static num size_of(num x) {
    return vf_applied(vf_max, x, SUB(ZERO, x));
}

/* The same function, seen from s on and divided by its value there. */
static vf_density moved(vf_density g, num s) {
    g.p = DIV(g.p, ADD(ONE, MUL(g.p, s)));
    g.q = DIV(g.q, ADD(ONE, MUL(g.q, s)));
    return g;
}

static num value_at(vf_density g, num s) {
    num first = MUL(g.alpha, vf_through(mpfr_log1p, MUL(g.p, s)));
    num second = MUL(g.beta, vf_through(mpfr_log1p, MUL(g.q, s)));
    return vf_through(mpfr_exp, ADD(ADD(first, second), MUL(g.gamma, s)));
}

/* The derivative of log g at 0, and its second derivative negated. */
static num slope(vf_density g) {
    return ADD(ADD(MUL(g.alpha, g.p), MUL(g.beta, g.q)), g.gamma);
}

static num bend(vf_density g) {
    return ADD(MUL(g.alpha, MUL(g.p, g.p)), MUL(g.beta, MUL(g.q, g.q)));
}

/* The length over which log g falls by about so much, as bounds of no width. */
static num reach(vf_density g, long fall) {
    num curve = vf_through(mpfr_sqrt, MUL(bend(g), DIV(vf_integer(fall), vf_integer(2))));
    return vf_lower_end(DIV(vf_integer(fall), ADD(size_of(slope(g)), curve)));
}

/* The sum of c[j] / (j + 1) for j below `orders`, where g(h t) is the sum of c[j] t^j. From
 * (1 + p s) (1 + q s) g' = (slope + cross s) g, and with all scaled by h,
 * (j + 1) c[j + 1] = (slope - j (p + q)) c[j] + (cross - (j - 1) p q) c[j - 1]. */
static void add_coefficients(vf_number *sum, vf_density g, num h, long orders) {
    num both = MUL(ADD(g.p, g.q), h), product = MUL(MUL(g.p, g.q), MUL(h, h));
    num cross = ADD(MUL(ADD(g.alpha, g.beta), product), MUL(MUL(g.gamma, g.p), MUL(h, h)));
    enum { NEAR, FAR, NOW, BEFORE, J, X, COUNT };
    vf_number *v = vf_numbers_new(COUNT);
    vf_mul(&v[NEAR], slope(g), h);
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

/* The integral from 0 to h, or NULL if a base may stray from 1 by more than 1/2 on the disc. There
 * |log(1 + w) - w| <= |w|^2, so |log g| <= M = |slope| r + bend r^2 for the radius r. Then
 * |c[j]| <= exp(M) / RADIUS^j, and those left out add up to less than twice the first such bound.
 */
static num piece(vf_density g, num h, long orders) {
    num radius = MUL(h, vf_integer(RADIUS));
    num stray = MUL(radius, ADD(size_of(g.p), size_of(g.q)));
    if (vf_low_sign(h) <= 0 || !vf_at_most(ADD(stray, stray), ONE)) {
        return NULL;
    }
    num most = vf_through(mpfr_exp, MUL(radius, ADD(size_of(slope(g)), MUL(bend(g), radius))));
    num error = MUL(ADD(most, most), vf_applied(vf_pow, vf_integer(RADIUS), vf_integer(-orders)));
    vf_number sum;
    vf_init(&sum);
    add_coefficients(&sum, g, h, orders);
    vf_widen(&sum, error);
    num integral = MUL(&sum, h);
    vf_clear(&sum);
    return integral;
}

/* log g is concave, so where it falls, all that follows is at most g over the size of the slope. */
num vf_integral(vf_density g) {
    if (vf_exactly || vf_low_sign(g.alpha) < 0 || vf_low_sign(g.beta) < 0) {
        return NULL;
    }
    const long bits = vf_wanted_bits();
    const long orders = (bits + GROWTH_BITS) / 2;
    const long cost = SUM_ADVANTAGE * orders * bits / FALL;
    if (cost > vf_most_terms() || !vf_below(vf_integer(cost), MUL(g.terms, reach(g, bits)))) {
        return NULL;
    }
    num s = ZERO, total = ZERO;
    for (long pieces = 0; pieces < bits; pieces++) {
        const vf_density here = moved(g, s);
        num height = value_at(g, s), rest = DIV(height, size_of(slope(here)));
        if (vf_high_sign(slope(here)) < 0 && vf_is_small(rest, total)) {
            return ADD(total, vf_applied(vf_hull, ZERO, rest));
        }
        num h = reach(here, FALL), part = piece(here, h, orders);
        if (!part) {
            break;
        }
        total = ADD(total, MUL(height, part));
        s = ADD(s, h);
    }
    return NULL;
}
