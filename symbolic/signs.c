#include "symbolic/signs.h"

enum { MOST_BOUNDS = 8, MOST_CLIMBS = 2 };

/* By Polya's theorem, a positive polynomial times a high power of 1 + t has positive coefficients.
 */
enum { POLYA_POWER = 32 };

/* The atoms that have been replaced by their bounds, and must not come back. */
typedef struct removed {
    int atom;
    int climbs; /* to later atoms, which a(i) <= a(i + 1) would bring in for ever */
    const struct removed *next;
} removed;

static xo_signs signs_without(xo_algebra *a, xo_nf *x, const removed *gone);

static xo_signs sign_of(const fmpq_t value) {
    return 1U << (fmpq_sgn(value) + 1);
}

xo_signs xo_signs_of_product(xo_signs x, xo_signs y) {
    return (x & XO_ZERO) | (x & XO_POSITIVE ? y : 0) | (x & XO_NEGATIVE ? xo_signs_negated(y) : 0);
}

xo_signs xo_signs_of_sum(xo_signs x, xo_signs y) {
    const xo_signs either = (x | y) & XO_NOT_ZERO;
    return either == XO_NOT_ZERO ? XO_ANY_SIGN : either | (x & y & XO_ZERO);
}

static bool settled(xo_signs x) {
    return (x & (x - 1)) == 0;
}

bool xo_fact_bound(xo_atom_bound *bound, xo_algebra *a, const xo_fact *fact, int atom) {
    xo_nf *x = fact->form;
    if ((fact->signs & XO_NOT_ZERO) == XO_NOT_ZERO || !xo_nf_is_polynomial(a, x) ||
        xo_nf_degree(a, x, atom) != 1 || (atom < XO_VARIABLES && xo_nf_last_atom(a, x) != atom)) {
        return false;
    }
    xo_nf *slope = xo_nf_coefficient(a, x, atom, 1);
    if (slope->value == NULL) {
        return false;
    }
    bound->value = xo_nf_div(a, xo_nf_coefficient(a, x, atom, 0), xo_nf_neg(a, slope));
    bound->upper = (fact->signs & XO_NEGATIVE) != 0;
    bound->upper ^= fmpq_sgn(slope->value) < 0;
    bound->strict = (fact->signs & XO_ZERO) == 0;
    return true;
}

/* The atom is `from` plus or minus t, or (from + to t) / (1 + t), for some t >= 0. Cleared of
 * 1 + t, x is a polynomial in t: its first and last coefficients are its values at the ends, and
 * between them it is a sum of positive multiples of all. The atom itself serves for t. */
static xo_signs signs_along(xo_algebra *a, xo_nf *x, const xo_atom_bound *from,
                            const xo_atom_bound *to, const removed *gone) {
    const int atom = gone->atom;
    slong degree = xo_nf_degree(a, x, atom);
    xo_nf *t = a->atoms[atom].form;
    xo_nf *slope = to != NULL ? to->value : xo_nf_si(a, from->upper ? -1 : 1);
    xo_nf *scale = to != NULL ? xo_nf_add_si(a, t, 1) : xo_nf_si(a, 1);
    xo_nf *point = xo_nf_div(a, xo_nf_add(a, from->value, xo_nf_mul(a, slope, t)), scale);
    xo_nf *moved =
        xo_nf_mul(a, xo_nf_substitute(a, x, atom, point), xo_nf_pow_si(a, scale, degree));
    if (atom >= XO_VARIABLES && degree > 1 && xo_nf_last_atom(a, moved) == atom &&
        xo_nf_atom_before(a, moved, atom) < 0) {
        moved = xo_nf_mul(a, moved, xo_nf_pow_si(a, xo_nf_add_si(a, t, 1), POLYA_POWER));
        degree += POLYA_POWER;
    }
    xo_signs between = XO_ZERO;
    xo_signs ends = 0;
    for (slong i = 0; i <= degree && between != XO_ANY_SIGN; i++) {
        const xo_signs signs = signs_without(a, xo_nf_coefficient(a, moved, atom, i), gone);
        between = xo_signs_of_sum(between, signs);
        if ((i == 0 && !from->strict) || (i == degree && to != NULL && !to->strict)) {
            ends |= signs;
        }
    }
    return between | ends;
}

static bool is_usable(const xo_algebra *a, const xo_atom_bound *bound, const removed *gone) {
    for (; gone != NULL; gone = gone->next) {
        if (xo_nf_degree(a, bound->value, gone->atom) > 0) {
            return false;
        }
    }
    return xo_nf_is_polynomial(a, bound->value);
}

static xo_signs signs_by_bounds(xo_algebra *a, xo_nf *x, const xo_fact *facts,
                                const removed *gone) {
    xo_atom_bound bounds[MOST_BOUNDS];
    size_t count = 0;
    xo_signs signs = XO_ANY_SIGN;
    for (; facts != NULL && count < MOST_BOUNDS && !settled(signs); facts = facts->next) {
        if (xo_fact_bound(&bounds[count], a, facts, gone->atom) &&
            is_usable(a, &bounds[count], gone)) {
            signs &= signs_along(a, x, &bounds[count++], NULL, gone);
        }
    }
    if (fmpq_mpoly_total_degree_si(x->top, a->ring) == 1) {
        return signs;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count && !settled(signs); j++) {
            if (!bounds[i].upper && bounds[j].upper) {
                signs &= signs_along(a, x, &bounds[i], &bounds[j], gone);
            }
        }
    }
    if (count == 0) {
        const xo_atom_bound above = {.value = xo_nf_si(a, 0)};
        const xo_atom_bound below = {.value = above.value, .upper = true};
        signs = signs_along(a, x, &above, NULL, gone) | signs_along(a, x, &below, NULL, gone);
    }
    return signs;
}

/* From the facts about multiples of x. */
static xo_signs signs_as_stated(xo_algebra *a, xo_nf *x, const xo_fact *facts, int atom) {
    xo_signs signs = XO_ANY_SIGN;
    for (; facts != NULL; facts = facts->next) {
        if (xo_nf_degree(a, facts->form, atom) <= 0 || xo_nf_last_atom(a, facts->form) < atom) {
            continue;
        }
        xo_nf *ratio = xo_nf_div(a, facts->form, x);
        if (ratio->value != NULL) {
            signs &= xo_signs_of_product(sign_of(ratio->value), facts->signs);
        } else if (!(facts->signs & XO_ZERO) && xo_nf_is_polynomial(a, ratio)) {
            signs &= XO_NOT_ZERO;
        }
    }
    return signs;
}

/* Such as 2 k - 1: whole multiples of the rest cannot cancel the constant. */
static bool misses_zero(xo_algebra *a, xo_nf *x) {
    xo_nf *constant = xo_nf_term(a, x, xo_nf_length(a, x) - 1);
    if (constant->value == NULL) {
        return false;
    }
    xo_nf *rest = xo_nf_sub(a, x, constant);
    xo_nf *unit = xo_nf_fraction(a, fmpq_mpoly_content_ref(rest->top, a->ring));
    return !xo_nf_is_whole(a, xo_nf_div(a, constant, unit));
}

/* Two terms, such as p^n - q^n, are t (1 + c r^n). If r > 0 and n >= m, then c r^n has moved from
 * c r^m in the direction of c (r - 1). */
static xo_signs signs_of_powers(xo_algebra *a, xo_nf *x, const removed *gone) {
    xo_nf *n = a->atoms[gone->atom].parts[1];
    xo_nf *t = xo_nf_term(a, x, 1);
    const xo_signs scale = xo_nf_signs(a, t);
    const xo_signs exponent = xo_nf_signs(a, n);
    if ((scale & XO_ZERO) || (exponent & XO_NEGATIVE)) {
        return XO_ANY_SIGN;
    }
    xo_nf *c = xo_nf_div(a, xo_nf_term(a, x, 0), t);
    xo_nf *r = xo_nf_si(a, 1);
    const xo_nf_factors factors = xo_nf_factorize(a, c);
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_factor *factor = &factors.items[i];
        const xo_nf_atom *power = xo_nf_as_atom(a, factor->base);
        if (power && power->kind == XO_EXPR_POWER && xo_nf_equal(a, power->parts[1], n)) {
            c = xo_nf_div(a, c, xo_nf_pow_si(a, factor->base, factor->exponent));
            r = xo_nf_mul(a, r, xo_nf_pow_si(a, power->parts[0], factor->exponent));
        }
    }
    if (!xo_nf_is(a, xo_nf_bottom(a, r), XO_NOT_ZERO) || !xo_nf_is(a, r, XO_POSITIVE)) {
        return XO_ANY_SIGN;
    }
    xo_nf *start = xo_nf_add_si(a, exponent == XO_POSITIVE ? xo_nf_mul(a, c, r) : c, 1);
    const xo_signs move =
        xo_signs_of_product(signs_without(a, c, gone), xo_nf_signs(a, xo_nf_add_si(a, r, -1)));
    return xo_signs_of_product(scale,
                               xo_signs_of_sum(signs_without(a, start, gone), move | XO_ZERO));
}

static xo_signs signs_of_factor(xo_algebra *a, xo_nf *x, const removed *gone) {
    const int atom = xo_nf_last_atom(a, x);
    const removed last = {atom, gone != NULL ? gone->climbs + (atom > gone->atom) : 0, gone};
    if (a->trouble || last.climbs > MOST_CLIMBS) {
        return XO_ANY_SIGN;
    }
    const xo_fact *facts = xo_atom_facts(a, last.atom);
    xo_signs signs = signs_by_bounds(a, x, facts, &last);
    if (!settled(signs)) {
        signs &= signs_as_stated(a, x, facts, last.atom);
    }
    if (!settled(signs) && a->atoms[atom].kind == XO_EXPR_POWER && xo_nf_length(a, x) == 2) {
        signs &= signs_of_powers(a, x, &last);
    }
    if ((signs & XO_ZERO) && last.atom < XO_VARIABLES && misses_zero(a, x)) {
        signs &= XO_NOT_ZERO;
    }
    return signs;
}

static xo_signs signs_without(xo_algebra *a, xo_nf *x, const removed *gone) {
    const xo_nf_factors factors = xo_nf_factorize(a, x);
    if (a->trouble) {
        return XO_ANY_SIGN;
    }
    xo_signs signs = sign_of(factors.constant->value);
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_factor *factor = &factors.items[i];
        xo_signs own = signs_of_factor(a, factor->base, gone);
        if (factor->exponent % 2 == 0) {
            own = (own & XO_ZERO) | XO_POSITIVE;
        }
        signs = xo_signs_of_product(signs, factor->exponent < 0 ? own & XO_NOT_ZERO : own);
    }
    /* No sign at all would mean that the facts clash, which is not relied on. */
    return a->trouble || signs == 0 ? XO_ANY_SIGN : signs;
}

xo_signs xo_nf_signs(xo_algebra *a, xo_nf *x) {
    return signs_without(a, x, NULL);
}

bool xo_nf_is(xo_algebra *a, xo_nf *x, xo_signs signs) {
    return (xo_nf_signs(a, x) & ~signs) == 0;
}

bool xo_nf_at_most(xo_algebra *a, xo_nf *low, xo_nf *high) {
    return xo_nf_is(a, xo_nf_sub(a, high, low), XO_NOT_NEGATIVE);
}

const xo_fact *xo_fact_new(xo_algebra *a, xo_nf *x, xo_signs signs, const xo_fact *next) {
    if (signs == XO_ZERO) {
        /* As two bounds as well. */
        next = xo_fact_new(a, x, XO_NOT_NEGATIVE, xo_fact_new(a, x, XO_NOT_POSITIVE, next));
    }
    xo_fact *fact = XO_ARENA_NEW(&a->arena, xo_fact, 1);
    *fact = (xo_fact){x, signs, next};
    return fact;
}

bool xo_suppose(xo_algebra *a, xo_nf *x, xo_signs signs) {
    const xo_signs before = xo_nf_signs(a, x);
    signs &= before;
    if (signs == 0 || signs == before) {
        return signs != 0;
    }
    if ((signs == XO_POSITIVE || signs == XO_NEGATIVE) && xo_nf_is_whole(a, x)) {
        x = xo_nf_add_si(a, x, signs == XO_POSITIVE ? -1 : 1);
        signs |= XO_ZERO;
    }
    a->known.facts = xo_fact_new(a, x, signs, a->known.facts);
    return true;
}

int xo_open_index(xo_algebra *a, const char *name, xo_nf *first, xo_nf *last) {
    if (XO_FIRST_OPEN + a->known.open == XO_FIRST_BOUND) {
        xo_past_limit(a, "the number of ranges open at once", XO_FIRST_BOUND - XO_FIRST_OPEN);
        return XO_FIRST_OPEN;
    }
    const int index = XO_FIRST_OPEN + a->known.open++;
    xo_nf *k = xo_nf_variable(a, index);
    a->names[index] = name;
    if (last != NULL) {
        a->known.facts = xo_fact_new(a, xo_nf_sub(a, last, k), XO_NOT_NEGATIVE, a->known.facts);
    }
    if (first != NULL) {
        a->known.facts = xo_fact_new(a, xo_nf_sub(a, k, first), XO_NOT_NEGATIVE, a->known.facts);
    }
    return index;
}

/* What is known of an atom: from the assumptions, or from what it stands for. */

/* The signs of a product of any number of factors with these signs. */
static xo_signs repeated(xo_signs signs) {
    return signs | XO_POSITIVE;
}

static const xo_fact *of_power(xo_algebra *a, const xo_nf_atom *atom, const xo_fact *facts) {
    xo_nf *base = atom->parts[0];
    const xo_signs signs = xo_nf_signs(a, base);
    const xo_signs exponent = xo_nf_signs(a, atom->parts[1]);
    facts = xo_fact_new(a, atom->form, repeated(signs), facts);
    if ((signs & XO_NEGATIVE) || (exponent & XO_NEGATIVE)) {
        return facts;
    }
    /* Powers move away from 1, on the side of the base. */
    const xo_signs side = xo_nf_signs(a, xo_nf_add_si(a, base, -1));
    xo_nf *nearest = exponent == XO_POSITIVE ? base : xo_nf_si(a, 1);
    return xo_fact_new(a, xo_nf_sub(a, atom->form, nearest), side | XO_ZERO, facts);
}

/* exp(x) is positive, at least 1 + x, and on the side of 1 that x is of 0. */
static const xo_fact *of_exponential(xo_algebra *a, const xo_nf_atom *atom, const xo_fact *facts) {
    xo_nf *excess = xo_nf_add_si(a, atom->form, -1);
    facts = xo_fact_new(a, xo_nf_sub(a, excess, atom->parts[0]), XO_NOT_NEGATIVE, facts);
    facts = xo_fact_new(a, excess, xo_nf_signs(a, atom->parts[0]), facts);
    return xo_fact_new(a, atom->form, XO_POSITIVE, facts);
}

static const xo_fact *of_range(xo_algebra *a, const xo_nf_atom *atom, const xo_fact *facts) {
    const xo_knowledge outer = a->known;
    const int index =
        xo_open_index(a, a->pool->symbols.items[atom->symbol].name, atom->parts[1], atom->parts[2]);
    const xo_signs body = xo_nf_signs(a, xo_nf_rename(a, atom->parts[0], atom->index, index));
    a->known = outer;
    return xo_fact_new(a, atom->form, atom->kind == XO_EXPR_SUM ? body | XO_ZERO : repeated(body),
                       facts);
}

const xo_fact *xo_atom_facts(xo_algebra *a, int atom) {
    const xo_nf_atom *it = &a->atoms[atom];
    const xo_fact *facts = a->known.facts;
    switch (it->kind) {
    case XO_EXPR_UNKNOWN:
        return a->assumed ? a->assumed(a, it, facts) : facts;
    case XO_EXPR_POWER:
        return of_power(a, it, facts);
    case XO_EXPR_SUM:
    case XO_EXPR_PRODUCT:
        return of_range(a, it, facts);
    case XO_EXPR_FACTORIAL:
        return xo_fact_new(a, xo_nf_add_si(a, it->form, -1), XO_NOT_NEGATIVE, facts);
    case XO_EXPR_INVERSE_FACTORIAL:
        return xo_fact_new(a, it->form, XO_NOT_NEGATIVE, facts);
    case XO_EXPR_EXP:
        return of_exponential(a, it, facts);
    default:
        return facts;
    }
}
