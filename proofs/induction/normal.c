#include "proofs/induction/normal.h"

#include "symbolic/algebra.h"

/* Unrolling stops at n minus this, however large n is known to be. */
enum { MOST_UNROLLED = 12 };

typedef struct {
    xo_nf *value;
    bool upper;
    bool strict;
} atom_bound;

typedef struct {
    const xo_expr *expr;
    const xo_nf_scope *scope;
    xo_nf *first;
    xo_nf *last; /* NULL for no end */
    int index;   /* its variable, once it is opened */
} nf_range;

static xo_nf *normal_binomial(xo_algebra *a, xo_nf *x, xo_nf *count);
static void need_defined_terms(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope);

/* What the ranges, the conditions passed and the assumptions say about the sign of a form. */

enum { MOST_BOUNDS = 8, MOST_CLIMBS = 2 };

/* The atoms that have been replaced by their bounds, and must not come back. */
typedef struct removed {
    int atom;
    int climbs; /* to later atoms, which a(i) <= a(i + 1) would bring in for ever */
    const struct removed *next;
} removed;

static xo_signs signs_without(xo_algebra *a, xo_nf *x, const removed *gone);

xo_algebra *xo_reasoning_begin(const xo_problem *problem, slong work) {
    xo_algebra *a = xo_algebra_new(&problem->pool, work);
    a->reasoning = XO_ARENA_NEW(&a->arena, xo_reasoning, 1);
    a->reasoning->problem = problem;
    return a;
}

void xo_reasoning_end(xo_algebra *a) {
    xo_free(a->reasoning->calls.items);
    xo_algebra_free(a);
}

xo_signs xo_relation_signs(xo_relation relation) {
    static const xo_signs signs[] = {
        [XO_LESS] = XO_NEGATIVE,    [XO_AT_MOST] = XO_NOT_POSITIVE,  [XO_EQUAL] = XO_ZERO,
        [XO_UNEQUAL] = XO_NOT_ZERO, [XO_AT_LEAST] = XO_NOT_NEGATIVE, [XO_GREATER] = XO_POSITIVE,
    };
    return signs[relation];
}

static xo_signs sign_of(const fmpq_t value) {
    return 1U << (fmpq_sgn(value) + 1);
}

static xo_signs opposite(xo_signs x) {
    return (x & XO_ZERO) | (x & XO_NEGATIVE ? XO_POSITIVE : 0) |
           (x & XO_POSITIVE ? XO_NEGATIVE : 0);
}

static xo_signs signs_of_product(xo_signs x, xo_signs y) {
    return (x & XO_ZERO) | (x & XO_POSITIVE ? y : 0) | (x & XO_NEGATIVE ? opposite(y) : 0);
}

static xo_signs signs_of_sum(xo_signs x, xo_signs y) {
    const xo_signs either = (x | y) & XO_NOT_ZERO;
    return either == XO_NOT_ZERO ? XO_ANY_SIGN : either | (x & y & XO_ZERO);
}

static bool settled(xo_signs x) {
    return (x & (x - 1)) == 0;
}

/* Reads a fact as a bound on the atom. A variable is bounded only by those before it. */
static bool fact_bound(atom_bound *bound, xo_algebra *a, const xo_fact *fact, int atom) {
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
static xo_signs signs_along(xo_algebra *a, xo_nf *x, const atom_bound *from, const atom_bound *to,
                            const removed *gone) {
    const int atom = gone->atom;
    const slong degree = xo_nf_degree(a, x, atom);
    xo_nf *t = a->atoms[atom].form;
    xo_nf *slope = to != NULL ? to->value : xo_nf_si(a, from->upper ? -1 : 1);
    xo_nf *scale = to != NULL ? xo_nf_add_si(a, t, 1) : xo_nf_si(a, 1);
    xo_nf *point = xo_nf_div(a, xo_nf_add(a, from->value, xo_nf_mul(a, slope, t)), scale);
    xo_nf *moved = xo_nf_mul(a, xo_nf_substitute(a, x, atom, point), xo_nf_pow(a, scale, degree));
    xo_signs between = XO_ZERO;
    xo_signs ends = 0;
    for (slong i = 0; i <= degree && between != XO_ANY_SIGN; i++) {
        const xo_signs signs = signs_without(a, xo_nf_coefficient(a, moved, atom, i), gone);
        between = signs_of_sum(between, signs);
        if ((i == 0 && !from->strict) || (i == degree && to != NULL && !to->strict)) {
            ends |= signs;
        }
    }
    return between | ends;
}

static bool is_usable(const xo_algebra *a, const atom_bound *bound, const removed *gone) {
    for (; gone != NULL; gone = gone->next) {
        if (xo_nf_degree(a, bound->value, gone->atom) > 0) {
            return false;
        }
    }
    return xo_nf_is_polynomial(a, bound->value);
}

static xo_signs signs_by_bounds(xo_algebra *a, xo_nf *x, const xo_fact *facts,
                                const removed *gone) {
    atom_bound bounds[MOST_BOUNDS];
    size_t count = 0;
    xo_signs signs = XO_ANY_SIGN;
    for (; facts != NULL && count < MOST_BOUNDS && !settled(signs); facts = facts->next) {
        if (fact_bound(&bounds[count], a, facts, gone->atom) &&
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
        const atom_bound above = {.value = xo_nf_si(a, 0)};
        const atom_bound below = {.value = above.value, .upper = true};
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
            signs &= signs_of_product(sign_of(ratio->value), facts->signs);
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
        signs = signs_of_product(signs, factor->exponent < 0 ? own & XO_NOT_ZERO : own);
    }
    /* No sign at all would mean that the facts clash, which is not relied on. */
    return a->trouble || signs == 0 ? XO_ANY_SIGN : signs;
}

/* No sign that x can have is left out. */
static xo_signs nf_signs(xo_algebra *a, xo_nf *x) {
    return signs_without(a, x, NULL);
}

bool xo_nf_is(xo_algebra *a, xo_nf *x, xo_signs signs) {
    return (nf_signs(a, x) & ~signs) == 0;
}

bool xo_nf_at_most(xo_algebra *a, xo_nf *low, xo_nf *high) {
    return xo_nf_is(a, xo_nf_sub(a, high, low), XO_NOT_NEGATIVE);
}

static const xo_fact *fact_new(xo_algebra *a, xo_nf *x, xo_signs signs, const xo_fact *next) {
    if (signs == XO_ZERO) {
        /* As two bounds as well. */
        next = fact_new(a, x, XO_NOT_NEGATIVE, fact_new(a, x, XO_NOT_POSITIVE, next));
    }
    xo_fact *fact = XO_ARENA_NEW(&a->arena, xo_fact, 1);
    *fact = (xo_fact){x, signs, next};
    return fact;
}

bool xo_suppose(xo_algebra *a, xo_nf *x, xo_signs signs) {
    const xo_signs before = nf_signs(a, x);
    signs &= before;
    if (signs == 0 || signs == before) {
        return signs != 0;
    }
    if ((signs == XO_POSITIVE || signs == XO_NEGATIVE) && xo_nf_is_whole(a, x)) {
        x = xo_nf_add_si(a, x, signs == XO_POSITIVE ? -1 : 1);
        signs |= XO_ZERO;
    }
    a->reasoning->known.facts = fact_new(a, x, signs, a->reasoning->known.facts);
    return true;
}

int xo_open_index(xo_algebra *a, const char *name, xo_nf *first, xo_nf *last) {
    if (XO_FIRST_OPEN + a->reasoning->known.open == XO_FIRST_BOUND) {
        xo_past_limit(a, "the number of ranges open at once", XO_FIRST_BOUND - XO_FIRST_OPEN);
        return XO_FIRST_OPEN;
    }
    const int index = XO_FIRST_OPEN + a->reasoning->known.open++;
    xo_nf *k = xo_nf_variable(a, index);
    a->names[index] = name;
    if (last != NULL) {
        a->reasoning->known.facts =
            fact_new(a, xo_nf_sub(a, last, k), XO_NOT_NEGATIVE, a->reasoning->known.facts);
    }
    if (first != NULL) {
        a->reasoning->known.facts =
            fact_new(a, xo_nf_sub(a, k, first), XO_NOT_NEGATIVE, a->reasoning->known.facts);
    }
    return index;
}

/* What is known of an atom: from the assumptions, or from what it stands for. */

/* Binds the variables of an assumption so that this call in it is the atom. Any whole values make
 * a true fact, so a poor match does no harm. */
static const xo_nf_scope *matched(xo_algebra *a, const xo_expr *call, const xo_nf_atom *atom) {
    const xo_nf_scope *scope = NULL;
    for (size_t i = 0; i < call->count; i++) {
        if (call->operands[i]->kind == XO_EXPR_VARIABLE) {
            scope = xo_bind(a, call->operands[i]->symbol, atom->parts[i], scope);
        }
    }
    return scope;
}

static const xo_fact *instances(xo_algebra *a, const xo_expr *assumption, const xo_expr *part,
                                const xo_nf_atom *atom, const xo_fact *facts) {
    if (part->kind == XO_EXPR_UNKNOWN && part->symbol == atom->symbol && !a->trouble) {
        xo_nf *gap = xo_normal_gap(a, assumption, matched(a, part, atom));
        return xo_recover(a) ? facts
                             : fact_new(a, gap, xo_relation_signs(assumption->relation), facts);
    }
    for (size_t i = 0; i < part->count; i++) {
        facts = instances(a, assumption, part->operands[i], atom, facts);
    }
    return facts;
}

static const xo_fact *assumed(xo_algebra *a, const xo_nf_atom *atom, const xo_fact *facts) {
    if (a->reasoning->assuming) {
        return facts;
    }
    a->reasoning->assuming = true;
    for (size_t i = 0; i < a->reasoning->problem->assumptions.count; i++) {
        const xo_expr *assumption = a->reasoning->problem->assumptions.items[i];
        facts = instances(a, assumption, assumption, atom, facts);
    }
    a->reasoning->assuming = false;
    return facts;
}

/* The signs of a product of any number of factors with these signs. */
static xo_signs repeated(xo_signs signs) {
    return signs | XO_POSITIVE;
}

static const xo_fact *of_power(xo_algebra *a, const xo_nf_atom *atom, const xo_fact *facts) {
    xo_nf *base = atom->parts[0];
    const xo_signs signs = nf_signs(a, base);
    const xo_signs exponent = nf_signs(a, atom->parts[1]);
    facts = fact_new(a, atom->form, repeated(signs), facts);
    if ((signs & XO_NEGATIVE) || (exponent & XO_NEGATIVE)) {
        return facts;
    }
    /* Powers move away from 1, on the side of the base. */
    const xo_signs side = nf_signs(a, xo_nf_add_si(a, base, -1));
    xo_nf *nearest = exponent == XO_POSITIVE ? base : xo_nf_si(a, 1);
    return fact_new(a, xo_nf_sub(a, atom->form, nearest), side | XO_ZERO, facts);
}

static const xo_fact *of_range(xo_algebra *a, const xo_nf_atom *atom, const xo_fact *facts) {
    const xo_knowledge outer = a->reasoning->known;
    const int index =
        xo_open_index(a, a->pool->symbols.items[atom->symbol].name, atom->parts[1], atom->parts[2]);
    const xo_signs body = nf_signs(a, xo_nf_rename(a, atom->parts[0], atom->index, index));
    a->reasoning->known = outer;
    return fact_new(a, atom->form, atom->kind == XO_EXPR_SUM ? body | XO_ZERO : repeated(body),
                    facts);
}

const xo_fact *xo_atom_facts(xo_algebra *a, int atom) {
    const xo_nf_atom *it = &a->atoms[atom];
    const xo_fact *facts = a->reasoning->known.facts;
    switch (it->kind) {
    case XO_EXPR_UNKNOWN:
        return assumed(a, it, facts);
    case XO_EXPR_POWER:
        return of_power(a, it, facts);
    case XO_EXPR_SUM:
    case XO_EXPR_PRODUCT:
        return of_range(a, it, facts);
    case XO_EXPR_FACTORIAL:
        return fact_new(a, xo_nf_add_si(a, it->form, -1), XO_NOT_NEGATIVE, facts);
    default:
        return facts;
    }
}

/* Values on trial for the unknowns. A function has one value at all arguments but those in a short
 * table. */

void xo_trial_empty_table(xo_trial *trial) {
    trial->point_count = 0;
    trial->overflow = false;
    trial->varied = false;
    memset(trial->used, 0, trial->problem->pool.symbols.count * sizeof(bool));
}

static xo_nf *trial_value(xo_algebra *a, uint32_t symbol, xo_nf *const *arguments) {
    xo_trial *trial = a->reasoning->trial;
    const size_t arity = a->pool->symbols.items[symbol].arity;
    xo_point point = {.symbol = symbol, .value = trial->usual[symbol]};
    bool listed = arity <= XO_MOST_POINT_ARGUMENTS;
    for (size_t i = 0; i < arity && listed; i++) {
        listed = xo_nf_get_si(&point.arguments[i], arguments[i]);
    }
    trial->unchosen |= point.value == NULL;
    if (point.value == NULL || (!listed && trial->varied)) {
        return xo_give_up(a, XO_TROUBLE_UNSHOWN, "an unknown has no value");
    }
    trial->used[symbol] |= trial->noting;
    for (size_t i = 0; i < trial->point_count && listed; i++) {
        const xo_point *old = &trial->points[i];
        if (old->symbol == symbol &&
            memcmp(old->arguments, point.arguments, sizeof point.arguments) == 0) {
            return xo_nf_fraction(a, old->value);
        }
    }
    if (trial->noting && arity > 0) {
        if (listed && trial->point_count < XO_MOST_POINTS) {
            trial->points[trial->point_count++] = point;
        } else {
            trial->overflow = true;
        }
    }
    return xo_nf_fraction(a, point.value);
}

/* Normal forms of powers, factorials and binomials. Exponents and counts are whole. */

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
        product =
            xo_nf_mul(a, product, xo_nf_pow(a, pair_atom(a, XO_EXPR_POWER, base, leader), times));
        exponent = xo_nf_sub(a, exponent, xo_nf_mul(a, multiple, leader));
    }
    return xo_nf_mul(a, product, xo_nf_pow(a, base, small(a, exponent)));
}

/* A base that may be 0 obeys them for parts that are not negative. Each part is a multiple of the
 * distance of a variable from an end of its range. */
static xo_nf *guarded_power(xo_algebra *a, xo_nf *base, xo_nf *exponent) {
    if (exponent->value != NULL) {
        return xo_nf_pow(a, base, small(a, exponent));
    }
    const int variable = xo_nf_last_atom(a, exponent);
    slong slope = 0;
    const bool linear = xo_nf_degree(a, exponent, variable) == 1 &&
                        xo_nf_get_si(&slope, xo_nf_coefficient(a, exponent, variable, 1));
    for (const xo_fact *fact = a->reasoning->known.facts; linear && fact != NULL;
         fact = fact->next) {
        atom_bound bound;
        if (!fact_bound(&bound, a, fact, variable) || bound.upper != (slope < 0) ||
            !xo_nf_is_whole(a, bound.value)) {
            continue;
        }
        xo_nf *rest = xo_nf_substitute(a, exponent, variable, bound.value);
        if (xo_nf_is(a, rest, XO_NOT_NEGATIVE)) {
            const slong times = FLINT_ABS(slope);
            xo_nf *distance = xo_nf_div(a, xo_nf_sub(a, exponent, rest), xo_nf_si(a, times));
            return xo_nf_mul(a, xo_nf_pow(a, pair_atom(a, XO_EXPR_POWER, base, distance), times),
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
            product = xo_nf_mul(a, product, xo_nf_pow(a, power, primes.exp[i]));
        }
    }
    fmpz_clear(size);
    return product;
}

static xo_nf *normal_power(xo_algebra *a, xo_nf *base, xo_nf *exponent) {
    if (a->trouble || exponent->value != NULL) {
        return xo_nf_pow(a, base, small(a, exponent));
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
        product = xo_nf_mul(a, product, xo_nf_pow(a, power, factor->exponent));
    }
    return product;
}

static xo_nf *normal_factorial(xo_algebra *a, xo_nf *x) {
    if (x->value != NULL && fmpq_sgn(x->value) < 0) {
        return xo_give_up(a, XO_TROUBLE_UNDEFINED, "it takes the factorial of a negative number");
    }
    xo_nf *product = xo_nf_si(a, 1);
    while (xo_nf_offset(a, x) > -MOST_UNROLLED && xo_nf_is(a, x, XO_POSITIVE)) {
        product = xo_nf_mul(a, product, x);
        x = xo_nf_add_si(a, x, -1);
    }
    if (x->value != NULL) {
        return product;
    }
    const xo_nf_atom rest = {.kind = XO_EXPR_FACTORIAL, .parts = &x, .count = 1};
    return xo_nf_mul(a, product, xo_nf_intern(a, rest));
}

/* Pascal's rule, used `times` over. It holds for every x and every whole count. */
static xo_nf *by_pascal(xo_algebra *a, xo_nf *x, xo_nf *count, slong times) {
    xo_nf *lower = xo_nf_add_si(a, x, -times);
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong i = 0; i <= times; i++) {
        xo_nf *term = normal_binomial(a, lower, xo_nf_add_si(a, count, -i));
        sum = xo_nf_add(a, sum, xo_nf_mul(a, xo_nf_choose(a, xo_nf_si(a, times), i), term));
    }
    return sum;
}

static xo_nf *normal_binomial(xo_algebra *a, xo_nf *x, xo_nf *count) {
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
    if (a->reasoning->style != XO_STYLE_PASCAL && counts && xo_nf_is(a, count, XO_NOT_NEGATIVE) &&
        xo_nf_is(a, rest, XO_NOT_NEGATIVE)) {
        xo_nf *ways = xo_nf_div(a, normal_factorial(a, x), normal_factorial(a, count));
        return xo_nf_div(a, ways, normal_factorial(a, rest));
    }
    /* As far down as other ranges are unrolled: to the least that x can be. */
    slong times = 0;
    while (times < MOST_UNROLLED && xo_nf_is_polynomial(a, x) &&
           (counts ? xo_nf_is(a, xo_nf_add_si(a, x, -times), XO_POSITIVE)
                   : times < xo_nf_offset(a, x))) {
        times++;
    }
    return times > 0 ? by_pascal(a, x, count, times) : pair_atom(a, XO_EXPR_BINOMIAL, x, count);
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
    const int last = xo_nf_last_atom(a, x);
    const xo_nf_atom *atom = &a->atoms[FLINT_MAX(last, 0)];
    const bool steps = atom->kind == XO_EXPR_POWER && xo_nf_equal(a, x, atom->form) &&
                       !xo_nf_has(atom->parts[0], index) &&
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
        out->powers = xo_nf_mul(a, out->powers, xo_nf_pow(a, factor->base, factor->exponent));
        if (power != NULL) {
            out->ratio = xo_nf_mul(a, out->ratio, xo_nf_pow(a, power->parts[0], factor->exponent));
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
            value = normal_power(a, power->parts[0], exponent);
            /* At the ends of a range with no terms, the base may be 0 under any exponent. */
            if (!xo_nf_is(a, xo_nf_bottom(a, value), XO_NOT_ZERO)) {
                return xo_give_up(a, XO_TROUBLE_UNSHOWN, "the base %s may be 0",
                                  xo_show(a, power->parts[0]));
            }
        }
        product = xo_nf_mul(a, product, xo_nf_pow(a, value, factors.items[i].exponent));
    }
    return product;
}

/* The polynomial P with q P(k + 1) - P(k) = k^degree, from its highest term down. The term is then
 * the step from k to k + 1 of P times the powers. */
static xo_nf *antidifference(xo_algebra *a, const shape *term, int index) {
    xo_nf *k = xo_nf_variable(a, index);
    const slong extra = xo_nf_is_zero(xo_nf_add_si(a, term->ratio, -1));
    xo_nf *left = xo_nf_pow(a, k, term->degree);
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong d = term->degree; d >= 0; d--) {
        xo_nf *power = xo_nf_pow(a, k, d + extra);
        xo_nf *next = xo_nf_pow(a, xo_nf_add_si(a, k, 1), d + extra);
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

/* For last >= first - 1. NULL if the term is of another kind, or q may or may not be 1. */
static xo_nf *geometric_sum(xo_algebra *a, xo_nf *term, int index, xo_nf *first, xo_nf *last) {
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
        const xo_nf_atom *atom = &a->atoms[FLINT_MAX(xo_nf_last_atom(a, factor->base), 0)];
        if (atom->kind == XO_EXPR_POWER && factor->exponent > 0 &&
            xo_nf_equal(a, factor->base, atom->form) && !xo_nf_has(atom->parts[0], index) &&
            xo_nf_equal(a, atom->parts[1], exponent)) {
            *term = xo_nf_div(a, *term, xo_nf_pow(a, factor->base, factor->exponent));
            y = xo_nf_mul(a, y, xo_nf_pow(a, atom->parts[0], factor->exponent));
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
    xo_nf *left = xo_nf_pow(a, xo_nf_variable(a, index), it.degree);
    xo_nf *sum = xo_nf_si(a, 0);
    while (!xo_nf_is_zero(left) && !a->trouble) {
        const slong j = xo_nf_degree(a, left, index);
        xo_nf *multiple = NULL;
        xo_nf *leader = xo_nf_whole_leader(a, left, &multiple);
        xo_nf *powers =
            xo_nf_mul(a, xo_nf_pow(a, it.ratio, j), normal_power(a, both, xo_nf_add_si(a, n, -j)));
        sum =
            xo_nf_add(a, sum, xo_nf_mul(a, xo_nf_mul(a, multiple, xo_nf_choose(a, n, j)), powers));
        left = xo_nf_sub(a, left, xo_nf_mul(a, multiple, leader));
    }
    return xo_nf_mul(a, sum, powers_at(a, it.powers, index, xo_nf_si(a, 0)));
}

/* The sum of x over 0..last by the binomial theorem, for last >= 0, or NULL. `choices` is the form
 * of binomial(last, k). */
static xo_nf *binomial_sum(xo_algebra *a, xo_nf *x, xo_nf *choices, int index, xo_nf *last) {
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

/* These give up unless the value is shown to exist. */
static xo_nf *geometric_series(xo_algebra *a, xo_nf *term, int index, xo_nf *first) {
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
static xo_nf *geometric_limit(xo_algebra *a, xo_nf *x, int index) {
    xo_nf *bottom = xo_nf_bottom(a, x);
    for (slong i = 0; i < xo_nf_length(a, bottom) && !a->trouble; i++) {
        const xo_nf_factors factors = xo_nf_factorize(a, xo_nf_term(a, bottom, i));
        xo_nf *scale = xo_nf_si(a, 1);
        for (size_t j = 0; j < factors.count; j++) {
            const xo_nf_factor *factor = &factors.items[j];
            if (xo_nf_has(factor->base, index)) {
                scale = xo_nf_mul(a, scale, xo_nf_pow(a, factor->base, factor->exponent));
            }
        }
        shape inverse;
        if (!read_shape(&inverse, a, xo_nf_pow(a, scale, -1), index)) {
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

/* Normal forms of sums, products and limits. */

/* XO_STYLE_LOWER_ENDS takes terms out until a range begins at n plus this. */
enum { FIRST_OFFSET = 2 };

static nf_range range_of(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    const char *what = "the end of a range";
    nf_range range = {.expr = expr, .scope = scope};
    range.first = xo_need_whole(a, xo_normal(a, expr->operands[1], scope), what);
    if (expr->kind != XO_EXPR_LIMIT && expr->operands[2]->kind != XO_EXPR_INFINITY) {
        range.last = xo_need_whole(a, xo_normal(a, expr->operands[2], scope), what);
    }
    return range;
}

/* The scope of the body, with a new variable for the index. The caller puts a->reasoning->known
 * back. */
static const xo_nf_scope *range_open(xo_algebra *a, nf_range *range) {
    const uint32_t symbol = range->expr->symbol;
    range->index = xo_open_index(a, a->pool->symbols.items[symbol].name, range->first, range->last);
    return xo_bind(a, symbol, xo_nf_variable(a, range->index), range->scope);
}

static xo_nf *general_term(xo_algebra *a, nf_range *range) {
    const xo_knowledge outer = a->reasoning->known;
    xo_nf *body = xo_normal(a, range->expr->operands[0], range_open(a, range));
    a->reasoning->known = outer;
    return body;
}

/* The index is named by the height of the body, so that equal sums are one atom. */
static xo_nf *range_atom(xo_algebra *a, const nf_range *range, xo_nf *body) {
    const int bound = XO_FIRST_BOUND + body->height;
    if (bound >= XO_VARIABLES) {
        return xo_past_limit(a, "the nesting of its sums and products",
                             XO_VARIABLES - XO_FIRST_BOUND);
    }
    xo_nf *parts[] = {xo_nf_rename(a, body, range->index, bound), range->first, range->last};
    return xo_nf_intern(a, (xo_nf_atom){.kind = range->expr->kind,
                                        .symbol = range->expr->symbol,
                                        .parts = parts,
                                        .count = XO_COUNT(parts),
                                        .index = bound});
}

/* The number of terms, or NULL if the range may run backwards. */
static xo_nf *term_count(xo_algebra *a, const nf_range *range) {
    xo_nf *count = xo_nf_add_si(a, xo_nf_sub(a, range->last, range->first), 1);
    return xo_nf_is(a, count, XO_NOT_NEGATIVE) ? count : NULL;
}

/* The factors that can stand outside a sum. A divisor is known not to be 0 only while the range
 * has terms, so it must be shown again. */
static xo_nf *steady_part(xo_algebra *a, xo_nf *x, int index) {
    const xo_nf_factors factors = xo_nf_factorize(a, x);
    xo_nf *steady = factors.constant;
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_factor *factor = &factors.items[i];
        if (!xo_nf_has(factor->base, index) &&
            (factor->exponent > 0 || xo_nf_is(a, factor->base, XO_NOT_ZERO))) {
            steady = xo_nf_mul(a, steady, xo_nf_pow(a, factor->base, factor->exponent));
        }
    }
    return steady;
}

static xo_nf *simple_sum(xo_algebra *a, const nf_range *range, xo_nf *term) {
    if (range->last == NULL) {
        return geometric_series(a, term, range->index, range->first);
    }
    xo_nf *count = term_count(a, range);
    if (count != NULL && term->value != NULL) {
        return xo_nf_mul(a, count, term);
    }
    xo_nf *closed = count != NULL && a->reasoning->style == XO_STYLE_CLOSED
                        ? geometric_sum(a, term, range->index, range->first, range->last)
                        : NULL;
    return closed != NULL ? closed : range_atom(a, range, term);
}

static xo_nf *sum_by_terms(xo_algebra *a, const nf_range *range, xo_nf *body) {
    xo_nf *bottom = xo_nf_bottom(a, body);
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong i = 0; i < xo_nf_length(a, body) && !a->trouble; i++) {
        xo_nf *term = xo_nf_div(a, xo_nf_term(a, body, i), bottom);
        xo_nf *steady = steady_part(a, term, range->index);
        xo_nf *rest = simple_sum(a, range, xo_nf_div(a, term, steady));
        sum = xo_nf_add(a, sum, xo_nf_mul(a, steady, rest));
    }
    return sum;
}

static xo_nf *product_by_factors(xo_algebra *a, const nf_range *range, xo_nf *body) {
    xo_nf *count = term_count(a, range);
    if (count == NULL) {
        return range_atom(a, range, body);
    }
    const xo_nf_factors factors = xo_nf_factorize(a, body);
    xo_nf *product = normal_power(a, factors.constant, count);
    for (size_t i = 0; i < factors.count; i++) {
        xo_nf *base = factors.items[i].base;
        xo_nf *all = xo_nf_has(base, range->index) ? range_atom(a, range, base)
                                                   : normal_power(a, base, count);
        product = xo_nf_mul(a, product, xo_nf_pow(a, all, factors.items[i].exponent));
    }
    return product;
}

static xo_nf *join(xo_algebra *a, const nf_range *range, xo_nf *x, xo_nf *y) {
    return range->expr->kind == XO_EXPR_SUM ? xo_nf_add(a, x, y) : xo_nf_mul(a, x, y);
}

static xo_nf *with_term(xo_algebra *a, const nf_range *range, xo_nf *total, xo_nf *at) {
    const xo_nf_scope *scope = xo_bind(a, range->expr->symbol, at, range->scope);
    return join(a, range, total, xo_normal(a, range->expr->operands[0], scope));
}

static xo_nf *by_binomial_theorem(xo_algebra *a, nf_range *range) {
    if (a->reasoning->style != XO_STYLE_CLOSED || !xo_nf_is_zero(range->first) ||
        !xo_nf_is(a, range->last, XO_NOT_NEGATIVE)) {
        return NULL;
    }
    const xo_knowledge outer = a->reasoning->known;
    xo_nf *body = xo_normal(a, range->expr->operands[0], range_open(a, range));
    xo_nf *choices = normal_binomial(a, range->last, xo_nf_variable(a, range->index));
    a->reasoning->known = outer;
    return xo_recover(a) ? NULL : binomial_sum(a, body, choices, range->index, range->last);
}

static xo_nf *bounded(xo_algebra *a, nf_range *range) {
    const bool sums = range->expr->kind == XO_EXPR_SUM;
    const bool fixed = xo_nf_sub(a, range->last, range->first)->value != NULL;
    xo_nf *total = sums && !fixed ? by_binomial_theorem(a, range) : NULL;
    if (total != NULL) {
        return total;
    }
    total = xo_nf_si(a, sums ? 0 : 1);
    while ((fixed || (a->reasoning->style == XO_STYLE_LOWER_ENDS &&
                      xo_nf_offset(a, range->first) < FIRST_OFFSET)) &&
           xo_nf_at_most(a, range->first, range->last)) {
        total = with_term(a, range, total, range->first);
        range->first = xo_nf_add_si(a, range->first, 1);
    }
    while (!fixed && xo_nf_offset(a, range->last) > -MOST_UNROLLED &&
           xo_nf_at_most(a, range->first, range->last)) {
        total = with_term(a, range, total, range->last);
        range->last = xo_nf_add_si(a, range->last, -1);
    }
    if (fixed || xo_nf_is(a, xo_nf_sub(a, range->last, range->first), XO_NEGATIVE)) {
        return total;
    }
    xo_nf *body = general_term(a, range);
    return join(a, range, total,
                sums ? sum_by_terms(a, range, body) : product_by_factors(a, range, body));
}

static xo_nf *endless_range(xo_algebra *a, nf_range *range) {
    if (range->expr->kind == XO_EXPR_PRODUCT) {
        return xo_give_up(a, XO_TROUBLE_UNSHOWN, "there is no rule for an endless product");
    }
    if (a->reasoning->trial != NULL) {
        /* A trial meets no other check, and never visits these terms one by one. */
        need_defined_terms(a, range->expr, range->scope);
    }
    if (range->expr->kind == XO_EXPR_SUM) {
        return sum_by_terms(a, range, general_term(a, range));
    }
    const xo_nf_style style = a->reasoning->style;
    a->reasoning->style = XO_STYLE_CLOSED;
    xo_nf *body = general_term(a, range);
    a->reasoning->style = style;
    return geometric_limit(a, body, range->index);
}

static xo_nf *normal_range(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    nf_range range = range_of(a, expr, scope);
    return range.last != NULL ? bounded(a, &range) : endless_range(a, &range);
}

/* From a formula to its normal form, which has the same value wherever the facts hold and the
 * formula has a value. With numbers for all variables and unknowns, this is exact evaluation.
 *
 * Ranges, definitions, powers and factorials are all unrolled as far as the facts allow, so that
 * those at n and at n + 1 end in the same atoms. */

enum { MOST_DEPTH = 2000, CALLS_PER_WORK = 32 };

typedef enum { NO, YES, MAYBE } truth;

const xo_nf_scope *xo_bind(xo_algebra *a, uint32_t variable, xo_nf *value,
                           const xo_nf_scope *next) {
    xo_nf_scope *scope = XO_ARENA_NEW(&a->arena, xo_nf_scope, 1);
    *scope = (xo_nf_scope){variable, value, next};
    return scope;
}

static const xo_nf_scope *bind_parameters(xo_algebra *a, uint32_t definition,
                                          xo_nf *const *arguments) {
    const xo_symbol *symbol = &a->pool->symbols.items[definition];
    const xo_nf_scope *scope = NULL;
    for (size_t i = 0; i < symbol->arity; i++) {
        scope = xo_bind(a, symbol->parameters[i], arguments[i], scope);
    }
    return scope;
}

xo_nf *xo_need_whole(xo_algebra *a, xo_nf *x, const char *what) {
    if (!a->trouble && !xo_nf_is_whole(a, x)) {
        xo_give_up(a, XO_TROUBLE_UNSHOWN, "%s, %s, is not shown to be a whole number", what,
                   xo_show(a, x));
    }
    return x;
}

/* Counts one more level of nesting; `a->reasoning->depth--` ends it. */
static bool descend(xo_algebra *a) {
    if (++a->reasoning->depth > MOST_DEPTH) {
        xo_past_limit(a, "the depth of its formulas and definitions", MOST_DEPTH);
    }
    return xo_spend(a, 1);
}

static xo_nf **normal_operands(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    xo_nf **operands = XO_ARENA_NEW(&a->arena, xo_nf *, expr->count);
    for (size_t i = 0; i < expr->count; i++) {
        operands[i] = xo_normal(a, expr->operands[i], scope);
    }
    return operands;
}

xo_nf *xo_normal_gap(xo_algebra *a, const xo_expr *comparison, const xo_nf_scope *scope) {
    xo_nf **sides = normal_operands(a, comparison, scope);
    return xo_nf_sub(a, sides[0], sides[1]);
}

static truth decide(xo_algebra *a, const xo_expr *condition, const xo_nf_scope *scope) {
    if (condition->kind == XO_EXPR_COMPARE) {
        const xo_signs signs = nf_signs(a, xo_normal_gap(a, condition, scope));
        const xo_signs wanted = signs & xo_relation_signs(condition->relation);
        return wanted == signs ? YES : wanted == 0 ? NO : MAYBE;
    }
    const truth first = decide(a, condition->operands[0], scope);
    if (condition->kind == XO_EXPR_NOT) {
        return first == MAYBE ? MAYBE : first == YES ? NO : YES;
    }
    const truth decisive = condition->kind == XO_EXPR_OR ? YES : NO;
    if (first == decisive) {
        return first;
    }
    const truth second = decide(a, condition->operands[1], scope);
    return second == decisive || first != MAYBE ? second : MAYBE;
}

static xo_nf *taken_branch(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    const truth holds = decide(a, expr->operands[0], scope);
    if (holds == MAYBE) {
        return xo_give_up(a, XO_TROUBLE_BRANCH, "the ranges do not decide the condition of an if");
    }
    return xo_normal(a, expr->operands[holds == YES ? 1 : 2], scope);
}

/* Whether the formula calls the definition; with `in_range`, from inside a sum or a product. */
static bool calls(const xo_expr *expr, uint32_t definition, bool in_range) {
    bool found = !in_range && expr->kind == XO_EXPR_DEFINED && expr->symbol == definition;
    in_range = in_range && expr->kind != XO_EXPR_SUM && expr->kind != XO_EXPR_PRODUCT;
    for (size_t i = 0; i < expr->count && !found; i++) {
        found = calls(expr->operands[i], definition, in_range);
    }
    return found;
}

/* A recursion that no condition stops here: far below n, or through a sum of its own values. */
static bool runs_away(xo_algebra *a, const xo_expr *call, xo_nf **arguments) {
    const xo_expr *body = a->pool->symbols.items[call->symbol].body;
    for (size_t i = 0; i < call->count; i++) {
        const uint32_t variables = arguments[i]->variables;
        const bool at_index = variables >> XO_FIRST_OPEN != 0;
        const bool far = variables != 0 && xo_nf_offset(a, arguments[i]) < -MOST_UNROLLED;
        if ((far || at_index) && calls(body, call->symbol, !far)) {
            return true;
        }
    }
    return false;
}

static xo_nf *unfold(xo_algebra *a, const xo_expr *call, xo_nf **arguments) {
    xo_spend(a, (slong)a->reasoning->calls.count / CALLS_PER_WORK);
    for (size_t i = a->reasoning->calls.count; i-- > 0;) {
        const xo_nf_call *old = &a->reasoning->calls.items[i];
        if (old->symbol == call->symbol && old->facts == a->reasoning->known.facts &&
            xo_nf_all_equal(a, old->arguments, arguments, call->count)) {
            return old->value;
        }
    }
    if (a->trouble) {
        return xo_nf_si(a, 1);
    }
    xo_nf *value = NULL;
    if (!runs_away(a, call, arguments)) {
        value = xo_normal(a, a->pool->symbols.items[call->symbol].body,
                          bind_parameters(a, call->symbol, arguments));
    }
    if (value == NULL || (a->trouble == XO_TROUBLE_BRANCH && xo_recover(a))) {
        value = xo_nf_intern(a, (xo_nf_atom){.kind = XO_EXPR_DEFINED,
                                             .symbol = call->symbol,
                                             .parts = arguments,
                                             .count = call->count});
    }
    if (!a->trouble) {
        *XO_PUSH(a->reasoning->calls) =
            (xo_nf_call){call->symbol, arguments, a->reasoning->known.facts, value};
    }
    return value;
}

static xo_nf *unknown(xo_algebra *a, const xo_expr *call, xo_nf **arguments) {
    for (size_t i = 0; i < call->count; i++) {
        xo_need_whole(a, arguments[i], "the argument of an unknown");
    }
    if (a->reasoning->trial != NULL) {
        return trial_value(a, call->symbol, arguments);
    }
    return xo_nf_intern(a, (xo_nf_atom){.kind = XO_EXPR_UNKNOWN,
                                        .symbol = call->symbol,
                                        .parts = arguments,
                                        .count = call->count});
}

static xo_nf *value_of_variable(xo_algebra *a, uint32_t symbol, const xo_nf_scope *scope) {
    for (; scope != NULL; scope = scope->next) {
        if (scope->variable == symbol) {
            return scope->value;
        }
    }
    return xo_give_up(a, XO_TROUBLE_UNSHOWN, "%s has no range",
                      a->pool->symbols.items[symbol].name);
}

static xo_nf *apply(xo_algebra *a, const xo_expr *expr, xo_nf **x) {
    switch (expr->kind) {
    case XO_EXPR_UNKNOWN:
        return unknown(a, expr, x);
    case XO_EXPR_DEFINED:
        return unfold(a, expr, x);
    case XO_EXPR_ADD:
        return xo_nf_add(a, x[0], x[1]);
    case XO_EXPR_SUBTRACT:
        return xo_nf_sub(a, x[0], x[1]);
    case XO_EXPR_MULTIPLY:
        return xo_nf_mul(a, x[0], x[1]);
    case XO_EXPR_DIVIDE:
        return xo_nf_div(a, x[0], x[1]);
    case XO_EXPR_POWER:
        return normal_power(a, x[0], xo_need_whole(a, x[1], "an exponent"));
    case XO_EXPR_BINOMIAL:
        return normal_binomial(a, x[0], xo_need_whole(a, x[1], "the second argument of binomial"));
    case XO_EXPR_FACTORIAL:
        return normal_factorial(a, xo_need_whole(a, x[0], "the argument of factorial"));
    default:
        return xo_give_up(a, XO_TROUBLE_UNSHOWN, "a condition or inf stands where a number must");
    }
}

static xo_nf *by_kind(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    switch (expr->kind) {
    case XO_EXPR_NUMBER:
        return xo_nf_fraction(a, expr->value);
    case XO_EXPR_VARIABLE:
        return value_of_variable(a, expr->symbol, scope);
    case XO_EXPR_IF:
        return taken_branch(a, expr, scope);
    case XO_EXPR_SUM:
    case XO_EXPR_PRODUCT:
    case XO_EXPR_LIMIT:
        return normal_range(a, expr, scope);
    default:
        return apply(a, expr, normal_operands(a, expr, scope));
    }
}

xo_nf *xo_normal(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    xo_nf *x = descend(a) ? by_kind(a, expr, scope) : xo_nf_si(a, 1);
    a->reasoning->depth--;
    return x;
}

/* Showing that a formula has a value wherever the facts hold: no divisor is 0, and every recursion
 * and every endless sum comes to an end. These give up when they cannot. */

enum { MOST_FLOORS = 16 };

/* A definition that is being shown to have a value, by induction on one argument: each call in its
 * body must lower that argument, but not below the floor. */
typedef struct recursion {
    uint32_t symbol;
    xo_nf **arguments;
    size_t measure;
    xo_nf *floor;
    bool loose;     /* the other arguments are any whole numbers; otherwise they never change */
    xo_signs signs; /* of its values, which the same induction shows */
    const struct recursion *next;
} recursion;

typedef struct {
    const xo_nf_scope *scope;
    const recursion *within;
    bool positive; /* the formula is also to be shown positive */
} place;

/* Conditions that lead to a branch. */
typedef struct path {
    const xo_expr *condition;
    bool holds;
    const struct path *next;
} path;

static void walk(xo_algebra *a, const xo_expr *expr, place at);

static void need(xo_algebra *a, xo_nf *x, xo_signs signs, const char *what, const char *fault) {
    if (!xo_nf_is(a, x, signs) && !a->trouble) {
        xo_give_up(a, XO_TROUBLE_UNSHOWN, "%s %s may be %s, for all that the assumptions show",
                   what, xo_show(a, x), fault);
    }
}

static void follow(xo_algebra *a, const path *way, const xo_expr *branch, place at) {
    if (way == NULL || a->trouble) {
        walk(a, branch, at);
        return;
    }
    const xo_expr *condition = way->condition;
    const xo_expr *const *operands = condition->operands;
    if (condition->kind == XO_EXPR_COMPARE) {
        const xo_knowledge outer = a->reasoning->known;
        const xo_signs signs = xo_relation_signs(condition->relation);
        walk(a, operands[0], (place){at.scope, at.within, false});
        walk(a, operands[1], (place){at.scope, at.within, false});
        if (xo_suppose(a, xo_normal_gap(a, condition, at.scope),
                       way->holds ? signs : XO_ANY_SIGN & ~signs)) {
            follow(a, way->next, branch, at);
        }
        a->reasoning->known = outer;
    } else if (condition->kind == XO_EXPR_NOT) {
        follow(a, &(path){operands[0], !way->holds, way->next}, branch, at);
    } else {
        const bool decisive = condition->kind == XO_EXPR_OR;
        if (way->holds == decisive) {
            follow(a, &(path){operands[0], decisive, way->next}, branch, at);
        }
        const path second = {operands[1], way->holds, way->next};
        follow(a, &(path){operands[0], !decisive, &second}, branch, at);
    }
}

static const recursion *find(const recursion *within, uint32_t symbol) {
    while (within != NULL && within->symbol != symbol) {
        within = within->next;
    }
    return within;
}

/* Whether the formula leads to the symbol, by way of definitions that are not under way. */
static bool leads_to(xo_algebra *a, const xo_expr *expr, uint32_t symbol, const recursion *within) {
    if (expr->kind == XO_EXPR_DEFINED) {
        const recursion inner = {.symbol = expr->symbol, .next = within};
        const xo_expr *body = a->pool->symbols.items[expr->symbol].body;
        const bool room = descend(a);
        const bool leads = expr->symbol == symbol || (room && find(within, expr->symbol) == NULL &&
                                                      leads_to(a, body, symbol, &inner));
        a->reasoning->depth--;
        if (leads) {
            return true;
        }
    }
    for (size_t i = 0; i < expr->count; i++) {
        if (leads_to(a, expr->operands[i], symbol, within)) {
            return true;
        }
    }
    return false;
}

static bool is_within(xo_algebra *a, const recursion *it, xo_nf **arguments, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (it->loose || i == it->measure ? !xo_nf_is_whole(a, arguments[i])
                                          : !xo_nf_equal(a, arguments[i], it->arguments[i])) {
            return false;
        }
    }
    return xo_nf_at_most(a, it->floor, arguments[it->measure]);
}

static void refuse_recursion(xo_algebra *a, uint32_t symbol) {
    xo_give_up(a, XO_TROUBLE_BRANCH,
               "%s is not shown to end: one argument must fall in each call, down to a base case",
               a->pool->symbols.items[symbol].name);
}

static void walk_recursion(xo_algebra *a, recursion it) {
    const xo_symbol *symbol = &a->pool->symbols.items[it.symbol];
    const xo_knowledge outer = a->reasoning->known;
    xo_nf **given = it.arguments;
    it.arguments = XO_ARENA_NEW(&a->arena, xo_nf *, symbol->arity);
    for (size_t i = 0; i < symbol->arity; i++) {
        const char *name = a->pool->symbols.items[symbol->parameters[i]].name;
        xo_nf *first = i == it.measure ? it.floor : NULL;
        it.arguments[i] = it.loose || i == it.measure
                              ? xo_nf_variable(a, xo_open_index(a, name, first, NULL))
                              : given[i];
    }
    walk(a, symbol->body,
         (place){bind_parameters(a, it.symbol, it.arguments), &it, it.signs == XO_POSITIVE});
    a->reasoning->known = outer;
}

/* Where a recursion may stop: near 0, at another argument, or at a number in the statement. */
static size_t list_floors(xo_nf **floors, xo_algebra *a, xo_nf **arguments, size_t arity) {
    static const slong usual[] = {0, 1, 2, -1};
    size_t count = 0;
    for (; count < XO_COUNT(usual); count++) {
        floors[count] = xo_nf_si(a, usual[count]);
    }
    for (size_t i = 0; i < arity && count < MOST_FLOORS; i++) {
        floors[count++] = arguments[i];
    }
    for (size_t i = 0; i < a->pool->numbers.count && count < MOST_FLOORS; i++) {
        if (fmpq_cmp_ui(a->pool->numbers.items[i], 2) > 0) {
            floors[count++] = xo_nf_fraction(a, a->pool->numbers.items[i]);
        }
    }
    return count;
}

static void try_recursions(xo_algebra *a, const xo_expr *call, xo_nf **arguments, xo_signs signs,
                           place at) {
    xo_nf *floors[MOST_FLOORS];
    const size_t count = list_floors(floors, a, arguments, call->count);
    const size_t ways = call->count > 1 ? 2 * call->count : call->count;
    char reason[XO_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < ways * count && !a->trouble; i++) {
        const size_t way = i / count;
        const recursion it = {call->symbol,       arguments, way % call->count, floors[i % count],
                              way >= call->count, signs,     at.within};
        if (!xo_nf_is_whole(a, it.floor) || !is_within(a, &it, arguments, call->count)) {
            continue;
        }
        walk_recursion(a, it);
        if (a->trouble != XO_TROUBLE_BRANCH && reason[0] == '\0' && a->trouble) {
            memcpy(reason, a->reason, sizeof reason);
        }
        if (!xo_recover(a)) {
            return;
        }
    }
    if (reason[0] != '\0') {
        xo_give_up(a, XO_TROUBLE_UNSHOWN, "%s", reason);
    }
    refuse_recursion(a, call->symbol);
}

/* One that holds an undecided `if` stands for any value. */
static xo_nf **arguments_of(xo_algebra *a, const xo_expr *call, const xo_nf_scope *scope) {
    xo_nf **arguments = XO_ARENA_NEW(&a->arena, xo_nf *, call->count);
    for (size_t i = 0; i < call->count; i++) {
        const bool troubled = a->trouble;
        arguments[i] = xo_normal(a, call->operands[i], scope);
        if (!troubled && a->trouble == XO_TROUBLE_BRANCH && xo_recover(a)) {
            arguments[i] =
                xo_nf_intern(a, (xo_nf_atom){.kind = XO_EXPR_IF, .index = a->atom_count});
        }
    }
    return arguments;
}

/* So that it can be divided by. */
static void note_positive(xo_algebra *a, const xo_expr *call, const xo_nf_scope *scope) {
    if (!a->trouble) {
        xo_nf *value = xo_normal(a, call, scope);
        if (!xo_recover(a)) {
            xo_suppose(a, value, XO_POSITIVE);
        }
    }
}

static void walk_call(xo_algebra *a, const xo_expr *call, place at) {
    xo_nf **arguments = arguments_of(a, call, at.scope);
    const xo_expr *body = a->pool->symbols.items[call->symbol].body;
    const recursion *it = find(at.within, call->symbol);
    if (it != NULL) {
        xo_nf *fall = xo_nf_sub(a, it->arguments[it->measure], arguments[it->measure]);
        if (!is_within(a, it, arguments, call->count) || !xo_nf_is(a, fall, XO_POSITIVE)) {
            refuse_recursion(a, call->symbol);
        } else if (it->signs == XO_POSITIVE) {
            note_positive(a, call, at.scope);
        }
    } else if (!leads_to(a, body, call->symbol, at.within)) {
        walk(a, body, (place){bind_parameters(a, call->symbol, arguments), at.within, false});
    } else if (!a->trouble) {
        try_recursions(a, call, arguments, a->reasoning->wants_signs ? XO_POSITIVE : XO_ANY_SIGN,
                       at);
        if (a->reasoning->wants_signs && xo_recover(a)) {
            try_recursions(a, call, arguments, XO_ANY_SIGN, at);
        } else if (a->reasoning->wants_signs) {
            note_positive(a, call, at.scope);
        }
    }
}

static void walk_terms(xo_algebra *a, const xo_expr *expr, place at) {
    const xo_knowledge outer = a->reasoning->known;
    nf_range range = range_of(a, expr, at.scope);
    if (range.last == NULL ||
        xo_suppose(a, xo_nf_sub(a, range.last, range.first), XO_NOT_NEGATIVE)) {
        walk(a, expr->operands[0], (place){range_open(a, &range), at.within, false});
    }
    a->reasoning->known = outer;
}

/* What the operation itself asks of operands that have values. */
static void walk_operation(xo_algebra *a, const xo_expr *expr, place at) {
    switch (expr->kind) {
    case XO_EXPR_DEFINED:
        walk_call(a, expr, at);
        break;
    case XO_EXPR_DIVIDE:
        need(a, xo_normal(a, expr->operands[1], at.scope), XO_NOT_ZERO, "the divisor", "0");
        break;
    case XO_EXPR_POWER: {
        xo_nf *exponent = xo_normal(a, expr->operands[1], at.scope);
        if (!xo_nf_is(a, xo_need_whole(a, exponent, "an exponent"), XO_NOT_NEGATIVE)) {
            need(a, xo_normal(a, expr->operands[0], at.scope), XO_NOT_ZERO,
                 "under an exponent that may be negative, the base", "0");
        }
        break;
    }
    case XO_EXPR_FACTORIAL:
        need(a, xo_normal(a, expr->operands[0], at.scope), XO_NOT_NEGATIVE,
             "the argument of factorial", "negative");
        xo_normal(a, expr, at.scope);
        break;
    case XO_EXPR_UNKNOWN:
    case XO_EXPR_BINOMIAL:
        xo_normal(a, expr, at.scope);
        break;
    default:
        break;
    }
}

static void walk_by_kind(xo_algebra *a, const xo_expr *expr, place at) {
    if (expr->kind == XO_EXPR_IF) {
        follow(a, &(path){expr->operands[0], true, NULL}, expr->operands[1], at);
        follow(a, &(path){expr->operands[0], false, NULL}, expr->operands[2], at);
        return;
    }
    if (at.positive) {
        walk(a, expr, (place){at.scope, at.within, false});
        need(a, xo_normal(a, expr, at.scope), XO_POSITIVE, "the value", "0 or less");
        return;
    }
    const bool limit = expr->kind == XO_EXPR_LIMIT;
    const bool ranged = limit || expr->kind == XO_EXPR_SUM || expr->kind == XO_EXPR_PRODUCT;
    for (size_t i = ranged; i < expr->count; i++) {
        walk(a, expr->operands[i], at);
    }
    if (!ranged) {
        walk_operation(a, expr, at);
        return;
    }
    walk_terms(a, expr, at);
    if (limit || expr->operands[2]->kind == XO_EXPR_INFINITY) {
        xo_normal(a, expr, at.scope);
    }
}

static void walk(xo_algebra *a, const xo_expr *expr, place at) {
    if (descend(a)) {
        walk_by_kind(a, expr, at);
    }
    a->reasoning->depth--;
}

void xo_need_defined(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    walk(a, expr, (place){scope, NULL, false});
}

/* Only the terms of a sum, a product or a limit. */
static void need_defined_terms(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    walk_terms(a, expr, (place){scope, NULL, false});
}
