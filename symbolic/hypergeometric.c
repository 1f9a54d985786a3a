#include "symbolic/hypergeometric.h"

#include "symbolic/notation.h"
#include "symbolic/signs.h"

static xo_nf *pair_atom(xo_algebra *a, xo_expr_kind kind, xo_nf *x, xo_nf *y) {
    xo_nf *parts[] = {x, y};
    return xo_nf_intern(a, (xo_nf_atom){.kind = kind, .parts = parts, .count = 2});
}

static slong small(xo_algebra *a, const xo_nf *x) {
    slong value = 0;
    if (!xo_nf_get_si(&value, x)) {
        xo_past_limit(a, "the length in bits of an exponent or a count", XO_SMALL_BITS);
    }
    return value;
}

/* A base that is not 0 obeys the laws of exponents whatever their signs. */
static xo_nf *free_power(xo_algebra *a, xo_nf *base, xo_nf *exponent) {
    const bool alternates = xo_nf_is_zero(xo_nf_add_si(a, base, 1));
    xo_nf *product = xo_nf_si(a, 1);
    while (exponent->value == NULL && !a->trouble) {
        xo_nf *multiple = NULL;
        xo_nf *leader = xo_nf_whole_leader(a, exponent, &multiple);
        const slong times = alternates ? small(a, multiple) & 1 : small(a, multiple);
        product = xo_nf_mul(a, product,
                            xo_nf_pow_si(a, pair_atom(a, XO_EXPR_POWER, base, leader), times));
        exponent = xo_nf_sub(a, exponent, xo_nf_mul(a, multiple, leader));
    }
    return xo_nf_mul(a, product, xo_nf_pow_si(a, base, small(a, exponent)));
}

/* A base that may be 0 obeys them for parts that are not negative. Each part is a multiple of the
 * distance of a variable from an end of its range. */
static xo_nf *guarded_power(xo_algebra *a, xo_nf *base, xo_nf *exponent) {
    if (exponent->value != NULL) {
        return xo_nf_pow_si(a, base, small(a, exponent));
    }
    const int variable = xo_nf_last_atom(a, exponent);
    slong slope = 0;
    const bool linear = xo_nf_degree(a, exponent, variable) == 1 &&
                        xo_nf_get_si(&slope, xo_nf_coefficient(a, exponent, variable, 1));
    for (const xo_fact *fact = a->known.facts; linear && fact != NULL; fact = fact->next) {
        xo_atom_bound bound;
        if (!xo_fact_bound(&bound, a, fact, variable) || bound.upper != (slope < 0) ||
            !xo_nf_is_whole(a, bound.value)) {
            continue;
        }
        xo_nf *rest = xo_nf_substitute(a, exponent, variable, bound.value);
        if (xo_nf_is(a, rest, XO_NOT_NEGATIVE)) {
            const slong times = FLINT_ABS(slope);
            xo_nf *distance = xo_nf_div(a, xo_nf_sub(a, exponent, rest), xo_nf_si(a, times));
            return xo_nf_mul(a, xo_nf_pow_si(a, pair_atom(a, XO_EXPR_POWER, base, distance), times),
                             guarded_power(a, base, rest));
        }
    }
    return pair_atom(a, XO_EXPR_POWER, base, exponent);
}

/* Prime by prime, so that 4^n is the square of 2^n. */
static xo_nf *whole_power(xo_algebra *a, const fmpz_t base, xo_nf *exponent) {
    xo_nf *product = xo_nf_si(a, 1);
    fmpz_t size;
    fmpz_init(size);
    fmpz_abs(size, base);
    if (fmpz_sgn(base) < 0) {
        product = free_power(a, xo_nf_si(a, -1), exponent);
    }
    if (COEFF_IS_MPZ(*size)) {
        product = xo_nf_mul(a, product, free_power(a, xo_nf_fmpz(a, size), exponent));
    } else if (!fmpz_is_one(size)) {
        n_factor_t primes;
        n_factor_init(&primes);
        n_factor(&primes, fmpz_get_ui(size), 1);
        for (int i = 0; i < primes.num; i++) {
            xo_nf *power = free_power(a, xo_nf_si(a, (slong)primes.p[i]), exponent);
            product = xo_nf_mul(a, product, xo_nf_pow_si(a, power, primes.exp[i]));
        }
    }
    fmpz_clear(size);
    return product;
}

xo_nf *xo_nf_pow(xo_algebra *a, xo_nf *base, xo_nf *exponent) {
    if (a->trouble || exponent->value != NULL) {
        return xo_nf_pow_si(a, base, small(a, exponent));
    }
    if (xo_nf_is_zero(base)) {
        return guarded_power(a, base, exponent);
    }
    const xo_nf_factors factors = xo_nf_factorize(a, base);
    const fmpq *constant = factors.constant->value;
    xo_nf *product = xo_nf_div(a, whole_power(a, fmpq_numref(constant), exponent),
                               whole_power(a, fmpq_denref(constant), exponent));
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_factor *factor = &factors.items[i];
        xo_nf *power = xo_nf_is(a, factor->base, XO_NOT_ZERO)
                           ? free_power(a, factor->base, exponent)
                           : guarded_power(a, factor->base, exponent);
        product = xo_nf_mul(a, product, xo_nf_pow_si(a, power, factor->exponent));
    }
    return product;
}

xo_nf *xo_nf_factorial(xo_algebra *a, xo_nf *x) {
    if (x->value != NULL && fmpq_sgn(x->value) < 0) {
        return xo_give_up(a, XO_TROUBLE_UNDEFINED, "it takes the factorial of a negative number");
    }
    xo_nf *product = xo_nf_si(a, 1);
    while (xo_nf_offset(a, x) > -XO_MOST_UNROLLED && xo_nf_is(a, x, XO_POSITIVE)) {
        product = xo_nf_mul(a, product, x);
        x = xo_nf_add_si(a, x, -1);
    }
    if (x->value != NULL) {
        return product;
    }
    const xo_nf_atom rest = {.kind = XO_EXPR_FACTORIAL, .parts = &x, .count = 1};
    return xo_nf_mul(a, product, xo_nf_intern(a, rest));
}

/* C(x, k) = sum over i of C(t, i) C(x - t, k - i), which is Pascal's rule used t times over. It
 * holds for every x and every whole k. */
static xo_nf *by_pascal(xo_algebra *a, xo_nf *x, xo_nf *count, slong times, bool pascal) {
    xo_nf *lower = xo_nf_add_si(a, x, -times);
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong i = 0; i <= times; i++) {
        xo_nf *term = xo_nf_binomial(a, lower, xo_nf_add_si(a, count, -i), pascal);
        sum = xo_nf_add(a, sum, xo_nf_mul(a, xo_nf_choose(a, xo_nf_si(a, times), i), term));
    }
    return sum;
}

xo_nf *xo_nf_binomial(xo_algebra *a, xo_nf *x, xo_nf *count, bool pascal) {
    if (a->trouble || count->value != NULL) {
        return xo_nf_choose(a, x, small(a, count));
    }
    xo_nf *rest = xo_nf_sub(a, x, count);
    const bool counts = xo_nf_is_whole(a, x) && xo_nf_is(a, x, XO_NOT_NEGATIVE);
    if (xo_nf_is(a, count, XO_NEGATIVE) || (counts && xo_nf_is(a, rest, XO_NEGATIVE))) {
        return xo_nf_si(a, 0);
    }
    if (counts && rest->value != NULL) {
        return xo_nf_choose(a, x, small(a, rest));
    }
    if (!pascal && counts && xo_nf_is(a, count, XO_NOT_NEGATIVE) &&
        xo_nf_is(a, rest, XO_NOT_NEGATIVE)) {
        xo_nf *ways = xo_nf_div(a, xo_nf_factorial(a, x), xo_nf_factorial(a, count));
        return xo_nf_div(a, ways, xo_nf_factorial(a, rest));
    }
    /* As far down as other ranges are unrolled: to the least that x can be. */
    slong times = 0;
    while (times < XO_MOST_UNROLLED && xo_nf_is_polynomial(a, x) &&
           (counts ? xo_nf_is(a, xo_nf_add_si(a, x, -times), XO_POSITIVE)
                   : times < xo_nf_offset(a, x))) {
        times++;
    }
    return times > 0 ? by_pascal(a, x, count, times, pascal)
                     : pair_atom(a, XO_EXPR_BINOMIAL, x, count);
}

/* Sums and limits of a polynomial in the index k times a power q^k. */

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
