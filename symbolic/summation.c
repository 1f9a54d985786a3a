#include "symbolic/summation.h"

#include "symbolic/hypergeometric.h"
#include "symbolic/notation.h"
#include "symbolic/signs.h"

/* A term is k^degree times `powers`, which is multiplied by `ratio` as k goes up by 1. */
typedef struct {
    slong degree;
    xo_nf *powers;
    xo_nf *ratio;
} shape;

/* The atom that x is, if it is base^(k + c) with k in neither the base nor c. */
static const xo_nf_atom *stepping_power(xo_algebra *a, xo_nf *x, int index) {
    const xo_nf_atom *atom = xo_nf_as_atom(a, x);
    const bool steps = atom && atom->kind == XO_EXPR_POWER && !xo_nf_has(atom->parts[0], index) &&
                       !xo_nf_has(xo_nf_sub(a, atom->parts[1], xo_nf_variable(a, index)), index);
    return steps ? atom : NULL;
}

static bool read_shape(shape *out, xo_algebra *a, xo_nf *term, int index) {
    const xo_nf_factors factors = xo_nf_factorize(a, term);
    *out = (shape){.powers = factors.constant, .ratio = xo_nf_si(a, 1)};
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_factor *factor = &factors.items[i];
        if (xo_nf_equal(a, factor->base, xo_nf_variable(a, index))) {
            out->degree = factor->exponent;
            continue;
        }
        const xo_nf_atom *power = stepping_power(a, factor->base, index);
        if (power == NULL && xo_nf_has(factor->base, index)) {
            return false;
        }
        xo_nf *divisor = power != NULL ? power->parts[0] : factor->base;
        if (factor->exponent < 0 && !xo_nf_is(a, divisor, XO_NOT_ZERO)) {
            return false;
        }
        out->powers = xo_nf_mul(a, out->powers, xo_nf_pow_si(a, factor->base, factor->exponent));
        if (power != NULL) {
            out->ratio =
                xo_nf_mul(a, out->ratio, xo_nf_pow_si(a, power->parts[0], factor->exponent));
        }
    }
    return !a->trouble;
}

static xo_nf *powers_at(xo_algebra *a, xo_nf *powers, int index, xo_nf *at) {
    const xo_nf_factors factors = xo_nf_factorize(a, powers);
    xo_nf *product = factors.constant;
    for (size_t i = 0; i < factors.count; i++) {
        xo_nf *value = factors.items[i].base;
        const xo_nf_atom *power = stepping_power(a, value, index);
        if (power != NULL) {
            xo_nf *exponent = xo_nf_substitute(a, power->parts[1], index, at);
            value = xo_nf_pow(a, power->parts[0], exponent);
            /* At the ends of a range with no terms, the base may be 0 under any exponent. */
            if (!xo_nf_is(a, xo_nf_bottom(a, value), XO_NOT_ZERO)) {
                return xo_give_up(a, XO_TROUBLE_UNSHOWN, "the base %s may be 0",
                                  xo_show(a, power->parts[0]));
            }
        }
        product = xo_nf_mul(a, product, xo_nf_pow_si(a, value, factors.items[i].exponent));
    }
    return product;
}

/* The polynomial P with q P(k + 1) - P(k) = k^degree, from its highest term down. The term is then
 * the step from k to k + 1 of P times the powers. */
static xo_nf *antidifference(xo_algebra *a, const shape *term, int index) {
    xo_nf *k = xo_nf_variable(a, index);
    const slong extra = xo_nf_is_zero(xo_nf_add_si(a, term->ratio, -1));
    xo_nf *left = xo_nf_pow_si(a, k, term->degree);
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong d = term->degree; d >= 0; d--) {
        xo_nf *power = xo_nf_pow_si(a, k, d + extra);
        xo_nf *next = xo_nf_pow_si(a, xo_nf_add_si(a, k, 1), d + extra);
        xo_nf *step = xo_nf_sub(a, xo_nf_mul(a, term->ratio, next), power);
        xo_nf *wanted = xo_nf_div(a, xo_nf_coefficient(a, left, index, d), xo_nf_bottom(a, left));
        xo_nf *got = xo_nf_div(a, xo_nf_coefficient(a, step, index, d), xo_nf_bottom(a, step));
        xo_nf *scale = xo_nf_div(a, wanted, got);
        sum = xo_nf_add(a, sum, xo_nf_mul(a, scale, power));
        left = xo_nf_sub(a, left, xo_nf_mul(a, scale, step));
    }
    return sum;
}

static xo_nf *antidifference_at(xo_algebra *a, const shape *term, int index, xo_nf *at) {
    return xo_nf_mul(a, xo_nf_substitute(a, antidifference(a, term, index), index, at),
                     powers_at(a, term->powers, index, at));
}

xo_nf *xo_nf_geometric_sum(xo_algebra *a, xo_nf *term, int index, xo_nf *first, xo_nf *last) {
    shape it;
    if (!read_shape(&it, a, term, index) || it.degree < 0) {
        return NULL;
    }
    xo_nf *excess = xo_nf_add_si(a, it.ratio, -1);
    if (!xo_nf_is_zero(excess) && !xo_nf_is(a, excess, XO_NOT_ZERO)) {
        return NULL;
    }
    return xo_nf_sub(a, antidifference_at(a, &it, index, xo_nf_add_si(a, last, 1)),
                     antidifference_at(a, &it, index, first));
}

/* Takes the powers y^(last - k) out of the term, and gives the product of their bases. */
static xo_nf *falling_base(xo_algebra *a, xo_nf **term, int index, xo_nf *last) {
    const xo_nf_factors factors = xo_nf_factorize(a, *term);
    xo_nf *exponent = xo_nf_sub(a, last, xo_nf_variable(a, index));
    xo_nf *y = xo_nf_si(a, 1);
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_factor *factor = &factors.items[i];
        const xo_nf_atom *atom = xo_nf_as_atom(a, factor->base);
        if (atom && atom->kind == XO_EXPR_POWER && factor->exponent > 0 &&
            !xo_nf_has(atom->parts[0], index) && xo_nf_equal(a, atom->parts[1], exponent)) {
            *term = xo_nf_div(a, *term, xo_nf_pow_si(a, factor->base, factor->exponent));
            y = xo_nf_mul(a, y, xo_nf_pow_si(a, atom->parts[0], factor->exponent));
        }
    }
    return y;
}

/* k^degree is a sum of multiples of binomial(k, j), and the sum over k of binomial(n, k)
 * binomial(k, j) x^k y^(n - k) is binomial(n, j) x^j (x + y)^(n - j). */
static xo_nf *binomial_moment(xo_algebra *a, xo_nf *term, int index, xo_nf *n) {
    xo_nf *y = falling_base(a, &term, index, n);
    shape it;
    if (!read_shape(&it, a, term, index) || it.degree < 0) {
        return NULL;
    }
    xo_nf *both = xo_nf_add(a, it.ratio, y);
    if (!xo_nf_at_most(a, xo_nf_si(a, it.degree), n) && !xo_nf_is(a, both, XO_NOT_ZERO)) {
        return NULL;
    }
    xo_nf *left = xo_nf_pow_si(a, xo_nf_variable(a, index), it.degree);
    xo_nf *sum = xo_nf_si(a, 0);
    while (!xo_nf_is_zero(left) && !a->trouble) {
        const slong j = xo_nf_degree(a, left, index);
        xo_nf *multiple = NULL;
        xo_nf *leader = xo_nf_whole_leader(a, left, &multiple);
        xo_nf *powers =
            xo_nf_mul(a, xo_nf_pow_si(a, it.ratio, j), xo_nf_pow(a, both, xo_nf_add_si(a, n, -j)));
        sum =
            xo_nf_add(a, sum, xo_nf_mul(a, xo_nf_mul(a, multiple, xo_nf_choose(a, n, j)), powers));
        left = xo_nf_sub(a, left, xo_nf_mul(a, multiple, leader));
    }
    return xo_nf_mul(a, sum, powers_at(a, it.powers, index, xo_nf_si(a, 0)));
}

xo_nf *xo_nf_binomial_sum(xo_algebra *a, xo_nf *x, xo_nf *choices, int index, xo_nf *last) {
    x = xo_nf_div(a, x, choices);
    xo_nf *bottom = xo_nf_bottom(a, x);
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong i = 0; i < xo_nf_length(a, x) && sum != NULL; i++) {
        xo_nf *part = binomial_moment(a, xo_nf_div(a, xo_nf_term(a, x, i), bottom), index, last);
        sum = part != NULL ? xo_nf_add(a, sum, part) : NULL;
    }
    return sum;
}

static bool shrinks(xo_algebra *a, xo_nf *ratio) {
    return xo_nf_is(a, xo_nf_add_si(a, ratio, -1), XO_NEGATIVE) &&
           xo_nf_is(a, xo_nf_add_si(a, ratio, 1), XO_POSITIVE);
}

xo_nf *xo_nf_geometric_series(xo_algebra *a, xo_nf *term, int index, xo_nf *first) {
    shape it;
    if (!read_shape(&it, a, term, index) || it.degree < 0) {
        return xo_give_up(a, XO_TROUBLE_UNSHOWN,
                          "the endless sum of %s is not that of a polynomial times a power",
                          xo_show(a, term));
    }
    if (!shrinks(a, it.ratio)) {
        return xo_give_up(a, XO_TROUBLE_UNSHOWN,
                          "the endless sum of %s needs -1 < %s < 1, which is not shown",
                          xo_show(a, term), xo_show(a, it.ratio));
    }
    return xo_nf_neg(a, antidifference_at(a, &it, index, first));
}

/* The weight w(i) = 1 / i! or (i + s)! / i!, where i = k + shift runs from `start`. */
typedef struct {
    xo_nf *shift;
    slong start;
    xo_nf *s; /* not negative; NULL for the first weight */
} weight;

/* The argument of a factorial of the index plus something, on that side of the line, or NULL. */
static xo_nf *factorial_argument(xo_algebra *a, xo_nf *x, int index, slong side) {
    const xo_nf_factors factors = xo_nf_factorize(a, x);
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_atom *atom = xo_nf_as_atom(a, factors.items[i].base);
        if (atom && atom->kind == XO_EXPR_FACTORIAL && factors.items[i].exponent == side &&
            !xo_nf_has(xo_nf_sub(a, atom->parts[0], xo_nf_variable(a, index)), index)) {
            return atom->parts[0];
        }
    }
    return NULL;
}

/* (x + lift)! in terms of the atom x!. */
static xo_nf *lifted_factorial(xo_algebra *a, xo_nf *x, slong lift) {
    const xo_nf_atom atom = {.kind = XO_EXPR_FACTORIAL, .parts = &x, .count = 1};
    return xo_nf_mul(a, xo_nf_intern(a, atom), xo_nf_rising(a, x, lift));
}

/* Divides x by a weight, which is chosen to leave no polynomial in the index below the line. */
static bool take_weight(weight *out, xo_algebra *a, xo_nf **x, int index, xo_nf *first) {
    xo_nf *k = xo_nf_variable(a, index);
    xo_nf *below = factorial_argument(a, *x, index, -1);
    xo_nf *above = factorial_argument(a, *x, index, 1);
    if (below == NULL) {
        return false;
    }
    slong lift = 0;
    xo_nf *divisor = xo_nf_bottom(a, *x);
    while (xo_nf_degree(a, divisor, index) > 0 && lift < XO_MOST_UNROLLED) {
        divisor = xo_nf_bottom(a, xo_nf_div(a, xo_nf_add_si(a, below, ++lift), divisor));
    }
    xo_nf *i = xo_nf_add_si(a, below, lift);
    *x = xo_nf_mul(a, *x, lifted_factorial(a, below, lift));
    *out = (weight){.shift = xo_nf_sub(a, i, k)};
    for (lift = 0; above != NULL && out->s == NULL && lift <= XO_MOST_UNROLLED; lift++) {
        if (xo_nf_at_most(a, i, xo_nf_add_si(a, above, lift))) {
            out->s = xo_nf_add_si(a, xo_nf_sub(a, above, i), lift);
            *x = xo_nf_div(a, *x, lifted_factorial(a, above, lift));
        }
    }
    return xo_nf_get_si(&out->start, xo_nf_add(a, first, out->shift)) && out->start >= 0 &&
           out->start <= XO_MOST_UNROLLED;
}

/* w(i) q^i */
static xo_nf *weighted_power(xo_algebra *a, const weight *w, xo_nf *q, slong i) {
    xo_nf *above = w->s ? xo_nf_factorial(a, xo_nf_add_si(a, w->s, i)) : xo_nf_si(a, 1);
    return xo_nf_mul(a, xo_nf_div(a, above, xo_nf_factorial(a, xo_nf_si(a, i))),
                     xo_nf_pow_si(a, q, i));
}

/* A polynomial in i is the sum of C(i, j) times its j-th difference at 0. Over all i >= 0,
 * C(i, j) w(i) q^i adds up to w(j) q^j times exp(q), or times (1 - q)^-(s + j + 1) if |q| < 1. */
static xo_nf *weighted_moment(xo_algebra *a, xo_nf *term, const weight *w, int index,
                              xo_nf *first) {
    shape it;
    if (!read_shape(&it, a, term, index) || it.degree < 0 || (w->s && !shrinks(a, it.ratio))) {
        return NULL;
    }
    xo_nf *k = xo_nf_variable(a, index);
    xo_nf *q = it.ratio;
    xo_nf *scale =
        xo_nf_div(a, powers_at(a, it.powers, index, first), xo_nf_pow_si(a, q, w->start));
    xo_nf *rest = xo_nf_sub(a, xo_nf_si(a, 1), q);
    xo_nf *difference = xo_nf_pow_si(a, k, it.degree);
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong j = 0; j <= it.degree && !a->trouble; j++) {
        xo_nf *all =
            w->s ? xo_nf_pow(a, rest, xo_nf_neg(a, xo_nf_add_si(a, w->s, j + 1))) : xo_nf_exp(a, q);
        xo_nf *times = xo_nf_substitute(a, difference, index, xo_nf_neg(a, w->shift));
        sum = xo_nf_add(a, sum, xo_nf_mul(a, xo_nf_mul(a, times, all), weighted_power(a, w, q, j)));
        difference =
            xo_nf_sub(a, xo_nf_substitute(a, difference, index, xo_nf_add_si(a, k, 1)), difference);
    }
    for (slong i = 0; i < w->start; i++) {
        xo_nf *times = xo_nf_pow_si(a, xo_nf_sub(a, xo_nf_si(a, i), w->shift), it.degree);
        sum = xo_nf_sub(a, sum, xo_nf_mul(a, times, weighted_power(a, w, q, i)));
    }
    return xo_nf_is(a, xo_nf_bottom(a, scale), XO_NOT_ZERO) ? xo_nf_mul(a, scale, sum) : NULL;
}

xo_nf *xo_nf_factorial_series(xo_algebra *a, xo_nf *x, int index, xo_nf *first) {
    weight w;
    if (!take_weight(&w, a, &x, index, first)) {
        return NULL;
    }
    xo_nf *bottom = xo_nf_bottom(a, x);
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong i = 0; i < xo_nf_length(a, x) && sum != NULL; i++) {
        xo_nf *term = xo_nf_div(a, xo_nf_term(a, x, i), bottom);
        xo_nf *part = weighted_moment(a, term, &w, index, first);
        sum = part != NULL ? xo_nf_add(a, sum, part) : NULL;
    }
    return sum;
}

/* The limit of a polynomial divided by `scale`, term by term, or NULL. */
static xo_nf *scaled_limit(xo_algebra *a, xo_nf *x, xo_nf *scale, int index) {
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong i = 0; i < xo_nf_length(a, x); i++) {
        xo_nf *term = xo_nf_div(a, xo_nf_term(a, x, i), scale);
        shape it;
        if (!xo_nf_has(term, index)) {
            sum = xo_nf_add(a, sum, term);
        } else if (!read_shape(&it, a, term, index) ||
                   !(xo_nf_has(it.powers, index) ? shrinks(a, it.ratio) : it.degree < 0)) {
            return NULL;
        }
    }
    return sum;
}

/* Above and below are divided by each term below in turn, until one is the largest. */
xo_nf *xo_nf_geometric_limit(xo_algebra *a, xo_nf *x, int index) {
    xo_nf *bottom = xo_nf_bottom(a, x);
    for (slong i = 0; i < xo_nf_length(a, bottom) && !a->trouble; i++) {
        const xo_nf_factors factors = xo_nf_factorize(a, xo_nf_term(a, bottom, i));
        xo_nf *scale = xo_nf_si(a, 1);
        for (size_t j = 0; j < factors.count; j++) {
            const xo_nf_factor *factor = &factors.items[j];
            if (xo_nf_has(factor->base, index)) {
                scale = xo_nf_mul(a, scale, xo_nf_pow_si(a, factor->base, factor->exponent));
            }
        }
        shape inverse;
        if (!read_shape(&inverse, a, xo_nf_pow_si(a, scale, -1), index)) {
            continue;
        }
        xo_nf *above = scaled_limit(a, x, scale, index);
        xo_nf *below = scaled_limit(a, bottom, scale, index);
        if (above != NULL && below != NULL && xo_nf_is(a, below, XO_NOT_ZERO)) {
            return xo_nf_div(a, above, below);
        }
    }
    return xo_give_up(a, XO_TROUBLE_UNSHOWN, "%s is not shown to have a limit", xo_show(a, x));
}
