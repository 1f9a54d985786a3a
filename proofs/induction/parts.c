#include "proofs/induction/parts.h"

#include <flint/fmpz_mpoly_factor.h>

enum { FACTORED_TERMS = 200, FACTORED_DEGREE = 60, FACTORING_WORK = 40 };
static const double FACTORED_DENSE_TERMS = 1 << 16;

xo_nf *xo_nf_top(xo_algebra *a, xo_nf *x) {
    return xo_nf_is_polynomial(a, x) ? x : xo_nf_polynomial(a, x->top);
}

xo_nf *xo_nf_bottom(xo_algebra *a, xo_nf *x) {
    return xo_nf_polynomial(a, x->bottom);
}

slong xo_nf_length(const xo_algebra *a, const xo_nf *x) {
    return fmpq_mpoly_length(x->top, a->ring);
}

static xo_nf *take(xo_algebra *a, fmpq_mpoly_t polynomial) {
    xo_nf *x = xo_nf_polynomial(a, polynomial);
    fmpq_mpoly_clear(polynomial, a->ring);
    return x;
}

xo_nf *xo_nf_term(xo_algebra *a, const xo_nf *x, slong i) {
    fmpq_mpoly_t term;
    fmpq_mpoly_init(term, a->ring);
    fmpq_mpoly_get_term(term, x->top, i, a->ring);
    return take(a, term);
}

xo_nf *xo_nf_term_coefficient(xo_algebra *a, const xo_nf *x, slong i) {
    fmpq_t value;
    fmpq_init(value);
    fmpq_mpoly_get_term_coeff_fmpq(value, x->top, i, a->ring);
    xo_nf *coefficient = xo_nf_fraction(a, value);
    fmpq_clear(value);
    return coefficient;
}

slong xo_nf_degree(const xo_algebra *a, const xo_nf *x, int atom) {
    return fmpq_mpoly_degree_si(x->top, atom, a->ring);
}

xo_nf *xo_nf_coefficient(xo_algebra *a, const xo_nf *x, int atom, slong degree) {
    const slong variable = atom;
    const ulong exponent = (ulong)degree;
    fmpq_mpoly_t coefficient;
    fmpq_mpoly_init(coefficient, a->ring);
    fmpq_mpoly_get_coeff_vars_ui(coefficient, x->top, &variable, &exponent, 1, a->ring);
    return take(a, coefficient);
}

int xo_nf_atom_before(const xo_algebra *a, const xo_nf *x, int end) {
    int used[XO_MOST_ATOMS];
    fmpq_mpoly_used_vars(used, x->top, a->ring);
    int atom = end - 1;
    while (atom >= 0 && !used[atom]) {
        atom--;
    }
    return atom;
}

int xo_nf_last_atom(const xo_algebra *a, const xo_nf *x) {
    return xo_nf_atom_before(a, x, a->atom_count);
}

slong xo_nf_offset(xo_algebra *a, const xo_nf *x) {
    const xo_nf *last = xo_nf_is_zero(x) ? x : xo_nf_term(a, x, xo_nf_length(a, x) - 1);
    if (last->value == NULL) {
        return 0;
    }
    fmpz_t whole;
    fmpz_init(whole);
    fmpz_fdiv_q(whole, fmpq_numref(last->value), fmpq_denref(last->value));
    slong offset = (slong)fmpz_sgn(whole) * (WORD(1) << XO_SMALL_BITS);
    xo_nf_get_si(&offset, xo_nf_fmpz(a, whole));
    fmpz_clear(whole);
    return offset;
}

/* With whole coefficients, and the sign that people write: n - 1, but 1 - p. */
static xo_nf *tidy(xo_algebra *a, xo_nf *x) {
    x = xo_nf_div(a, x, xo_nf_fraction(a, fmpq_mpoly_content_ref(x->top, a->ring)));
    const slong last = xo_nf_length(a, x) - 1;
    const bool flips = xo_nf_last_atom(a, x) >= XO_VARIABLES &&
                       xo_nf_term(a, x, last)->value != NULL && xo_nf_offset(a, x) < 0;
    return flips ? xo_nf_neg(a, x) : x;
}

static void add_factor(xo_algebra *a, xo_nf_factors *factors, xo_nf *base, slong exponent) {
    base = tidy(a, base);
    factors->items[factors->count++] = (xo_nf_factor){base, exponent};
    factors->constant =
        xo_nf_div(a, factors->constant, xo_nf_pow(a, xo_nf_term_coefficient(a, base, 0), exponent));
}

/* Before FLINT 3.2, fmpz_mpoly_factor can abort where it guesses leading coefficients. Zassenhaus's
 * method guesses none, but it lifts dense polynomials in the atoms of degree 3 and more; where
 * those are too long, only contents and repeated factors are split off. */
static bool find_factors(fmpz_mpoly_factor_t out, const xo_algebra *a, const xo_nf *x) {
    slong degrees[XO_MOST_ATOMS];
    fmpq_mpoly_degrees_si(degrees, x->top, a->ring);
    double dense_terms = 1;
    for (int i = 0; i < XO_MOST_ATOMS; i++) {
        dense_terms *= degrees[i] > 2 ? (double)degrees[i] + 1 : 1;
    }
    return dense_terms <= FACTORED_DENSE_TERMS
               ? fmpz_mpoly_factor_zassenhaus(out, x->top->zpoly, a->ring->zctx)
               : fmpz_mpoly_factor_squarefree(out, x->top->zpoly, a->ring->zctx);
}

static xo_nf *whole_polynomial(xo_algebra *a, const fmpz_mpoly_t whole) {
    fmpq_mpoly_t polynomial;
    fmpq_mpoly_init(polynomial, a->ring);
    fmpq_one(fmpq_mpoly_content_ref(polynomial, a->ring));
    fmpz_mpoly_set(fmpq_mpoly_zpoly_ref(polynomial, a->ring), whole, a->ring->zctx);
    fmpq_mpoly_reduce(polynomial, a->ring);
    return take(a, polynomial);
}

static void add_factors(xo_algebra *a, xo_nf_factors *factors, xo_nf *x, slong direction) {
    if (x->value != NULL) {
        return;
    }
    if (xo_nf_length(a, x) == 1) {
        for (int i = xo_nf_last_atom(a, x); i >= 0; i = xo_nf_atom_before(a, x, i)) {
            factors->items[factors->count++] =
                (xo_nf_factor){a->atoms[i].form, direction * xo_nf_degree(a, x, i)};
        }
        return;
    }
    const slong degree = fmpq_mpoly_total_degree_si(x->top, a->ring);
    fmpz_mpoly_factor_t found;
    fmpz_mpoly_factor_init(found, a->ring->zctx);
    if (degree > 1 && degree <= FACTORED_DEGREE && xo_nf_length(a, x) <= FACTORED_TERMS &&
        xo_spend(a, FACTORING_WORK * (xo_nf_length(a, x) + degree)) && find_factors(found, a, x)) {
        for (slong i = 0; i < found->num; i++) {
            add_factor(a, factors, whole_polynomial(a, found->poly + i),
                       direction * fmpz_get_si(found->exp + i));
        }
    } else {
        add_factor(a, factors, x, direction);
    }
    fmpz_mpoly_factor_clear(found, a->ring->zctx);
}

xo_nf_factors xo_nf_factorize(xo_algebra *a, xo_nf *x) {
    if (x->value != NULL || a->trouble) {
        return (xo_nf_factors){.constant = x->value != NULL ? x : xo_nf_si(a, 1)};
    }
    if (x->factors.constant == NULL) {
        const slong most = fmpq_mpoly_total_degree_si(x->top, a->ring) +
                           fmpq_mpoly_total_degree_si(x->bottom, a->ring);
        x->factors.constant = xo_nf_term_coefficient(a, x, 0);
        x->factors.items = XO_ARENA_NEW(&a->arena, xo_nf_factor, (size_t)most);
        add_factors(a, &x->factors, xo_nf_top(a, x), 1);
        add_factors(a, &x->factors, xo_nf_bottom(a, x), -1);
    }
    return x->factors;
}

static xo_nf *horner(xo_algebra *a, xo_nf *x, int atom, xo_nf *value) {
    slong degree = xo_nf_degree(a, x, atom);
    if (degree <= 0) {
        return x;
    }
    xo_nf *sum = xo_nf_coefficient(a, x, atom, degree);
    while (degree-- > 0) {
        sum = xo_nf_add(a, xo_nf_mul(a, sum, value), xo_nf_coefficient(a, x, atom, degree));
    }
    return sum;
}

xo_nf *xo_nf_substitute(xo_algebra *a, xo_nf *x, int atom, xo_nf *value) {
    return xo_nf_div(a, horner(a, xo_nf_top(a, x), atom, value),
                     horner(a, xo_nf_bottom(a, x), atom, value));
}

static xo_nf *renamed_atom(xo_algebra *a, int atom, int from, int to) {
    if (atom == from) {
        return xo_nf_variable(a, to);
    }
    xo_nf_atom copy = a->atoms[atom];
    copy.parts = XO_ARENA_NEW(&a->arena, xo_nf *, copy.count);
    for (size_t i = 0; i < copy.count; i++) {
        copy.parts[i] = xo_nf_rename(a, a->atoms[atom].parts[i], from, to);
    }
    return xo_nf_intern(a, copy);
}

xo_nf *xo_nf_rename(xo_algebra *a, xo_nf *x, int from, int to) {
    for (int i = a->atom_count - 1; i >= 0 && xo_nf_has(x, from) && !a->trouble; i--) {
        const xo_nf *atom = a->atoms[i].form;
        if (atom != NULL && xo_nf_has(atom, from) &&
            (xo_nf_degree(a, x, i) > 0 || fmpq_mpoly_degree_si(x->bottom, i, a->ring) > 0)) {
            x = xo_nf_substitute(a, x, i, renamed_atom(a, i, from, to));
        }
    }
    return x;
}

xo_nf *xo_nf_choose(xo_algebra *a, xo_nf *x, slong count) {
    xo_nf *product = xo_nf_si(a, count >= 0);
    for (slong i = 0; i < count && !a->trouble; i++) {
        product = xo_nf_mul(a, product, xo_nf_add_si(a, x, -i));
        product = xo_nf_div(a, product, xo_nf_si(a, i + 1));
    }
    return product;
}

xo_nf *xo_nf_whole_leader(xo_algebra *a, const xo_nf *x, xo_nf **multiple) {
    xo_nf *leader = xo_nf_si(a, 1);
    for (int i = 0; i < XO_VARIABLES; i++) {
        const slong degree = fmpq_mpoly_get_term_var_exp_si(x->top, 0, i, a->ring);
        if (degree > 0) {
            leader = xo_nf_mul(a, leader, xo_nf_choose(a, xo_nf_variable(a, i), degree));
        }
    }
    *multiple = xo_nf_div(a, xo_nf_term_coefficient(a, x, 0), xo_nf_term_coefficient(a, leader, 0));
    return leader;
}

bool xo_nf_is_whole(xo_algebra *a, xo_nf *x) {
    if (x->value == NULL && (!xo_nf_is_polynomial(a, x) || xo_nf_last_atom(a, x) >= XO_VARIABLES)) {
        return false;
    }
    /* The polynomial is this content times one with whole coefficients. */
    while (!a->trouble && !fmpz_is_one(fmpq_denref(fmpq_mpoly_content_ref(x->top, a->ring)))) {
        xo_nf *multiple = NULL;
        xo_nf *leader = xo_nf_whole_leader(a, x, &multiple);
        if (!fmpz_is_one(fmpq_denref(multiple->value))) {
            return false;
        }
        x = xo_nf_sub(a, x, xo_nf_mul(a, multiple, leader));
    }
    return !a->trouble;
}
