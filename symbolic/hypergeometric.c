#include "symbolic/hypergeometric.h"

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

/* Term by term, with the whole factors of each as an exponent: exp(2 n x) is (exp(x)^n)^2. */
xo_nf *xo_nf_exp(xo_algebra *a, xo_nf *x) {
    xo_nf *product = xo_nf_si(a, 1);
    for (slong i = 0; i < xo_nf_length(a, x) && !a->trouble; i++) {
        xo_nf *term = xo_nf_term(a, x, i);
        xo_nf *times = xo_nf_fmpz(a, fmpq_numref(xo_nf_term_coefficient(a, x, i)->value));
        for (int v = 0; v < XO_VARIABLES; v++) {
            const slong degree = xo_nf_degree(a, term, v);
            times = degree > 0 ? xo_nf_mul(a, times, xo_nf_pow_si(a, xo_nf_variable(a, v), degree))
                               : times;
        }
        xo_nf *unit = xo_nf_div(a, term, xo_nf_mul(a, times, xo_nf_bottom(a, x)));
        xo_nf *base =
            xo_nf_intern(a, (xo_nf_atom){.kind = XO_EXPR_EXP, .parts = &unit, .count = 1});
        product = xo_nf_mul(a, product, xo_nf_pow(a, base, times));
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

xo_nf *xo_nf_rising(xo_algebra *a, xo_nf *x, slong count) {
    xo_nf *product = xo_nf_si(a, 1);
    for (slong i = 1; i <= count && !a->trouble; i++) {
        product = xo_nf_mul(a, product, xo_nf_add_si(a, x, i));
    }
    return product;
}

/* 1/x! = (x + 1) / (x + 1)! for every whole x, the negative ones too. */
xo_nf *xo_nf_inverse_factorial(xo_algebra *a, xo_nf *x) {
    if (xo_nf_is(a, x, XO_NEGATIVE)) {
        return xo_nf_si(a, 0);
    }
    if (!xo_nf_is(a, xo_nf_add_si(a, x, XO_MOST_UNROLLED), XO_NOT_NEGATIVE)) {
        return xo_nf_intern(
            a, (xo_nf_atom){.kind = XO_EXPR_INVERSE_FACTORIAL, .parts = &x, .count = 1});
    }
    slong lift = 0;
    while (lift < XO_MOST_UNROLLED && !xo_nf_is(a, xo_nf_add_si(a, x, lift), XO_NOT_NEGATIVE)) {
        lift++;
    }
    return xo_nf_div(a, xo_nf_rising(a, x, lift), xo_nf_factorial(a, xo_nf_add_si(a, x, lift)));
}

xo_nf *xo_nf_aligned(xo_algebra *a, xo_nf *x) {
    for (int i = XO_VARIABLES; i < a->atom_count; i++) {
        const xo_nf_atom *low = &a->atoms[i];
        const xo_nf_atom *high = low;
        slong lift = 0;
        for (int j = XO_VARIABLES; low->kind == XO_EXPR_INVERSE_FACTORIAL && j < a->atom_count;
             j++) {
            slong gap = 0;
            if (a->atoms[j].kind == low->kind && xo_nf_degree(a, x, i) > 0 &&
                xo_nf_get_si(&gap, xo_nf_sub(a, a->atoms[j].parts[0], low->parts[0])) &&
                gap > lift) {
                high = &a->atoms[j];
                lift = gap;
            }
        }
        if (lift > 0) {
            x = xo_nf_substitute(a, x, i,
                                 xo_nf_mul(a, xo_nf_rising(a, low->parts[0], lift), high->form));
        }
    }
    return x;
}

/* C(x, k) = sum over i of C(t, i) C(x - t, k - i), which is Pascal's rule used t times over. It
 * holds for every x and every whole k. */
static xo_nf *by_pascal(xo_algebra *a, xo_nf *x, xo_nf *count, slong times, xo_binomial_form form) {
    xo_nf *lower = xo_nf_add_si(a, x, -times);
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong i = 0; i <= times; i++) {
        xo_nf *term = xo_nf_binomial(a, lower, xo_nf_add_si(a, count, -i), form);
        sum = xo_nf_add(a, sum, xo_nf_mul(a, xo_nf_choose(a, xo_nf_si(a, times), i), term));
    }
    return sum;
}

/* For k >= 0: C(x, k) = C(x, k - 1) (x - k + 1) / k, and C(x, k) = (-1)^k C(k - x - 1, k). */
static xo_nf *by_ratios(xo_algebra *a, xo_nf *x, xo_nf *count) {
    xo_nf *product = xo_nf_si(a, 1);
    xo_nf *negated = xo_nf_add_si(a, xo_nf_sub(a, count, x), -1);
    if (x->variables != 0 && negated->variables == 0) {
        product = xo_nf_pow(a, xo_nf_si(a, -1), count);
        x = negated;
    }
    while (xo_nf_offset(a, count) > -XO_MOST_UNROLLED && xo_nf_is(a, count, XO_POSITIVE)) {
        xo_nf *fewer = xo_nf_add_si(a, count, -1);
        product = xo_nf_mul(a, product, xo_nf_div(a, xo_nf_sub(a, x, fewer), count));
        count = fewer;
    }
    return xo_nf_mul(a, product, pair_atom(a, XO_EXPR_BINOMIAL, x, count));
}

xo_nf *xo_nf_binomial(xo_algebra *a, xo_nf *x, xo_nf *count, xo_binomial_form form) {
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
    if (form == XO_BY_RATIOS && counts) {
        xo_nf *ways = xo_nf_mul(a, xo_nf_factorial(a, x), xo_nf_inverse_factorial(a, count));
        return xo_nf_mul(a, ways, xo_nf_inverse_factorial(a, rest));
    }
    if (form == XO_BY_RATIOS && xo_nf_is(a, count, XO_NOT_NEGATIVE)) {
        return by_ratios(a, x, count);
    }
    if (form == XO_BY_FACTORIALS && counts && xo_nf_is(a, count, XO_NOT_NEGATIVE) &&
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
    return times > 0 ? by_pascal(a, x, count, times, form)
                     : pair_atom(a, XO_EXPR_BINOMIAL, x, count);
}
