/* The signs that a polynomial can have, from bounds on each atom in terms of earlier ones. */
#include "proofs/verify/identity/statement.h"

/* x - bound has one of these signs. */
typedef struct fact {
    atom *x;
    poly bound;
    int signs;
    const struct fact *next;
} fact;

static int possible_signs(poly p);

static int flipped(int signs) {
    return (signs & ZERO) | (signs & NEGATIVE ? POSITIVE : 0) | (signs & POSITIVE ? NEGATIVE : 0);
}

static int times(int a, int b) {
    return ((a | b) & ZERO) | (a & POSITIVE ? b : 0) | (a & NEGATIVE ? flipped(b) : 0);
}

static int plus(int a, int b) {
    return ((a | b) & NONZERO) == NONZERO && (a & NONZERO) && (b & NONZERO)
               ? ANY
               : ((a | b) & NONZERO) | (a & b & ZERO);
}

static int raised(int signs, long exponent) {
    if (exponent % 2 != 0) {
        return signs;
    }
    return exponent == 0 ? POSITIVE : (signs & ZERO) | (signs & NONZERO ? POSITIVE : 0);
}

static int sign_of(mpq_srcptr value) {
    return 1 << (mpq_sgn(value) + 1);
}

static void add_fact(const fact **facts, atom *x, poly bound, int signs) {
    fact *fresh = poly_allocate(1, sizeof(fact));
    *fresh = (fact){x, bound, signs, *facts};
    *facts = fresh;
}

void forget(void) {
    add_fact(&scope.facts, NULL, NULL, ANY);
}

static bool opposed(const fact *lower, const fact *upper) {
    return lower->x == upper->x && !(lower->signs & NEGATIVE) && !(upper->signs & POSITIVE);
}

void learn(const fact **facts, poly p, int signs) {
    if (poly_is_whole(p) && !poly_constant(p) && !(signs & ZERO)) {
        signs &= possible_signs(p);
        if (signs == POSITIVE || signs == NEGATIVE) {
            p = poly_plus(p, signs == POSITIVE ? -1 : 1);
            signs |= ZERO;
        }
    }
    const bool plain = poly_equal(p, poly_numerator(p));
    atom *x = plain && !poly_constant(p) ? p->terms[0].factors[0].atom : NULL;
    poly slope = x && poly_degree(p, x) == 1 ? poly_coefficient(p, x, 1) : NULL;
    if (!slope || !poly_constant(slope)) {
        poly single = poly_factored(p);
        const term *t = single->terms;
        const bool usable = single->count == 1 && t->count == 1 && t->factors[0].exponent == 1;
        add_fact(facts, usable ? t->factors[0].atom : NULL, poly_number(0),
                 usable ? times(signs, sign_of(t->coefficient)) : ANY);
        return;
    }
    add_fact(facts, x, poly_sub(poly_atom(x, 1), poly_mul(p, poly_pow(slope, -1))),
             times(signs, sign_of(poly_constant(slope))));
    const fact *fresh = *facts;
    for (const fact *old = fresh->next; old; old = old->next) {
        if (opposed(fresh, old) || opposed(old, fresh)) {
            poly gap = poly_sub(old->bound, fresh->bound);
            if (!poly_constant(gap)) {
                learn(facts, gap, plus(fresh->signs, flipped(old->signs)));
            }
        }
    }
}

atom *new_variable(atom_kind kind, poly first, poly last) {
    if (scope.variables == MOST_VARIABLES) {
        give_up("the number of variables is past the limit");
    }
    atom *x = atom_of(kind, scope.variables++, 0, NULL);
    if (first) {
        learn(&scope.facts, poly_sub(poly_atom(x, 1), first), AT_LEAST);
    }
    if (last) {
        learn(&scope.facts, poly_sub(poly_atom(x, 1), last), AT_MOST);
    }
    return x;
}

bool is_apart_from_new_variables(const atom *x) {
    return scope.variables < MOST_VARIABLES && x->variables >> scope.variables == 0;
}

static int loop_signs(const atom *x) {
    if (!is_apart_from_new_variables(x)) {
        return ANY;
    }
    const struct scope outer = scope;
    atom *index = new_variable(ATOM_WHOLE, x->arguments[1], x->arguments[2]);
    const int body =
        possible_signs(poly_renamed(x->arguments[0], atom_of(ATOM_INDEX, x->tag, 0, NULL), index));
    scope = outer;
    return x->kind == ATOM_SUM ? plus(body, body) | ZERO : body | POSITIVE;
}

static const fact *facts_about(atom *x) {
    const fact *facts = NULL;
    int signs = x->kind == ATOM_SUM || x->kind == ATOM_PRODUCT ? loop_signs(x) : ANY;
    if (x->kind == ATOM_FACTORIAL) {
        add_fact(&facts, x, poly_number(1), AT_LEAST);
    } else if (x->kind == ATOM_POWER) {
        signs = possible_signs(x->arguments[0]) | POSITIVE;
        if (signs == POSITIVE) {
            add_fact(&facts, x, poly_number(1),
                     times(possible_signs(poly_plus(x->arguments[0], -1)),
                           possible_signs(x->arguments[1])));
        }
    } else if (x->kind == ATOM_UNKNOWN) {
        consult_assumptions(x);
    }
    for (const fact *f = scope.facts; f && x->positive_under; f = f->next) {
        signs &= f == x->positive_under ? POSITIVE : ANY;
    }
    add_fact(&facts, x, poly_number(0), signs);
    const fact *const lists[] = {scope.facts, statement.assumed};
    for (size_t i = 0; i < 2; i++) {
        for (const fact *f = lists[i]; f; f = f->next) {
            if (f->x == x) {
                add_fact(&facts, x, f->bound, f->signs);
            }
        }
    }
    return facts;
}

poly known_positive(atom *x) {
    x->positive_under = scope.facts;
    x->signs = 0;
    return poly_atom(x, 1);
}

poly solved(atom *x) {
    for (const fact *f = facts_about(x); f; f = f->next) {
        if (f->signs == ZERO) {
            return f->bound;
        }
    }
    return poly_atom(x, 1);
}

/* Of the sum of c[i] t^i s^(degree - i), where c[i] is q's coefficient of x^i. */
static int form_signs(poly q, atom *x, long degree, int t, int s) {
    int signs = ZERO;
    for (long i = 0; i <= degree && signs != ANY; i++) {
        const int weight = times(raised(t, i), raised(s, degree - i));
        signs = plus(signs, times(possible_signs(poly_coefficient(q, x, i)), weight));
    }
    return signs;
}

/* For the latest atom x, this puts x = bound + t, or x = s lower + t upper with s + t = 1. */
static int signs_by_bounds(poly p) {
    atom *x = p->terms[0].factors[0].atom;
    const long degree = poly_degree(p, x);
    poly t = poly_atom(x, 1);
    const fact *facts = facts_about(x);
    int signs = ANY;
    for (const fact *a = facts; a && (signs & (signs - 1)); a = a->next) {
        poly q = poly_at_ratio(p, x, poly_add(a->bound, t), poly_number(1));
        signs &= form_signs(q, x, degree, a->signs, POSITIVE);
        for (const fact *b = facts; b && x->kind != ATOM_WHOLE; b = b->next) {
            if (opposed(a, b)) {
                q = poly_at_ratio(p, x, poly_add(a->bound, poly_mul(b->bound, t)), poly_plus(t, 1));
                signs &=
                    form_signs(q, x, degree, a->signs | POSITIVE, flipped(b->signs) | POSITIVE);
            }
        }
    }
    return signs;
}

/* Whether p is 1 plus multiples of whole numbers whose numerators share a factor, as 1 - 2 k is.
 * That factor divides no denominator, so they cannot add up to -1. */
static bool misses_zero(poly p) {
    poly rest = poly_plus(p, -1);
    mpz_ptr shared = mpq_numref(poly_new_fraction());
    bool whole = true;
    for (const term *t = rest->terms; t < rest->terms + rest->count; t++) {
        mpz_gcd(shared, shared, mpq_numref(t->coefficient));
        whole = whole &&
                poly_is_whole(poly_mul(poly_term(*t), poly_pow(poly_fraction(t->coefficient), -1)));
    }
    return whole && mpz_cmp_ui(shared, 1) > 0;
}

static int atom_signs(atom *x) {
    if (x->signs != 0 && x->signs_under == scope.facts) {
        return x->signs;
    }
    go_deeper();
    int signs = signs_by_bounds(poly_plain(x));
    for (const fact *f = x->kind == ATOM_GROUP ? facts_about(x) : NULL; f; f = f->next) {
        signs &= f->signs;
    }
    signs &= (signs & ZERO) && x->kind == ATOM_GROUP && misses_zero(poly_plain(x)) ? NONZERO : ANY;
    scope.depth--;
    x->signs_under = scope.facts;
    return x->signs = signs;
}

static int possible_signs(poly p) {
    /* The body of an atom may be met outside the facts that made its divisors non-zero. */
    for (const term *t = p->terms; t < p->terms + p->count; t++) {
        for (size_t i = 0; i < t->count; i++) {
            if (t->factors[i].exponent < 0 && (atom_signs(t->factors[i].atom) & ZERO)) {
                return ANY;
            }
        }
    }
    p = poly_factored(p);
    if (p->count == 0) {
        return ZERO;
    }
    int signs = sign_of(p->terms[0].coefficient);
    for (size_t i = 0; i < p->terms[0].count; i++) {
        const factor f = p->terms[0].factors[i];
        signs = times(signs, raised(atom_signs(f.atom), f.exponent));
    }
    return signs;
}

bool surely(poly p, int signs) {
    return (possible_signs(p) & ~signs) == 0;
}
