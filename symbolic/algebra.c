#include "symbolic/algebra.h"

#include <assert.h>

#include <flint/fmpz_mpoly_factor.h>
#include <stdarg.h>

enum { MOST_BITS = 1 << 16 };

enum { TERM_WORK = 2, GCD_WORK = 30, BITS_PER_WORK = 256, PRODUCTS_PER_WORK = 4 };

void xo_algebra_init(xo_algebra *a, const xo_expr_pool *pool, xo_algebra_limits most) {
    *a = (xo_algebra){.pool = pool, .most = most, .work = most.work, .atom_count = XO_VARIABLES};
    fmpq_mpoly_ctx_init(a->ring, most.atoms, ORD_LEX);
    for (int i = 0; i < XO_VARIABLES; i++) {
        a->atoms[i].kind = XO_EXPR_VARIABLE;
    }
}

void xo_algebra_clear(xo_algebra *a) {
    for (size_t i = 0; i < a->forms.count; i++) {
        xo_nf *x = a->forms.items[i];
        fmpq_mpoly_clear(x->top, a->ring);
        fmpq_mpoly_clear(x->bottom, a->ring);
    }
    fmpq_mpoly_ctx_clear(a->ring);
    xo_free((void *)a->forms.items);
    xo_arena_clear(&a->arena);
}

static xo_nf *blank(xo_algebra *a) {
    xo_nf *x = XO_ARENA_NEW(&a->arena, xo_nf, 1);
    fmpq_mpoly_init(x->top, a->ring);
    fmpq_mpoly_init(x->bottom, a->ring);
    fmpq_mpoly_one(x->bottom, a->ring);
    *XO_PUSH(a->forms) = x;
    return x;
}

xo_nf *xo_give_up(xo_algebra *a, xo_trouble trouble, const char *format, ...) {
    if (!a->trouble) {
        a->trouble = trouble;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(a->reason, sizeof a->reason, format, arguments);
        va_end(arguments);
    }
    return xo_nf_si(a, 1);
}

bool xo_recover(xo_algebra *a) {
    const bool troubled = a->trouble != XO_TROUBLE_NONE;
    if (a->trouble != XO_TROUBLE_LIMIT) {
        a->trouble = XO_TROUBLE_NONE;
    }
    return troubled;
}

bool xo_spend(xo_algebra *a, slong work) {
    a->work -= work;
    if (a->work < 0 && !a->trouble) {
        xo_give_up(a, XO_TROUBLE_LIMIT, "the search for a proof reached its limit of work");
    }
    return !a->trouble;
}

xo_nf *xo_past_limit(xo_algebra *a, const char *what, int most) {
    return xo_give_up(a, XO_TROUBLE_LIMIT, "%s is past the limit of %d", what, most);
}

static xo_nf *too_long(xo_algebra *a) {
    return xo_past_limit(a, "the length in bits of a number in a formula", MOST_BITS);
}

static xo_nf *too_high(xo_algebra *a) {
    return xo_past_limit(a, "the degree of a formula", a->most.degree);
}

static slong coefficient_bits(const fmpq_mpoly_t p) {
    return (slong)fmpq_height_bits(p->content) + FLINT_ABS(fmpz_mpoly_max_bits(p->zpoly));
}

static slong length(const xo_algebra *a, const xo_nf *x) {
    return fmpq_mpoly_length(x->top, a->ring) + fmpq_mpoly_length(x->bottom, a->ring);
}

/* False if the degree in some atom is past the limit. */
static bool note_atoms(const xo_algebra *a, xo_nf *x, const fmpq_mpoly_t polynomial) {
    slong degrees[XO_MOST_ATOMS];
    fmpq_mpoly_degrees_si(degrees, polynomial, a->ring);
    bool small = true;
    for (int i = 0; i < a->atom_count; i++) {
        if (degrees[i] > 0) {
            x->variables |= a->atoms[i].form->variables;
            x->height = FLINT_MAX(x->height, a->atoms[i].form->height);
            small = small && degrees[i] <= a->most.degree;
        }
    }
    return small;
}

/* Brings a new form to lowest terms. */
static xo_nf *finish(xo_algebra *a, xo_nf *x) {
    const slong bits = FLINT_MAX(coefficient_bits(x->top), coefficient_bits(x->bottom));
    if (bits > MOST_BITS) {
        return too_long(a);
    }
    if (length(a, x) > a->most.terms) {
        return xo_past_limit(a, "the number of terms in a formula", a->most.terms);
    }
    xo_spend(a, length(a, x) * (bits / BITS_PER_WORK));
    if (!fmpq_mpoly_is_fmpq(x->bottom, a->ring)) {
        xo_nf *common = blank(a);
        if (!fmpq_mpoly_gcd(common->top, x->top, x->bottom, a->ring)) {
            return too_high(a);
        }
        xo_spend(a, GCD_WORK + TERM_WORK * length(a, x));
        fmpq_mpoly_divides(x->top, x->top, common->top, a->ring);
        fmpq_mpoly_divides(x->bottom, x->bottom, common->top, a->ring);
    }
    fmpq_t lead;
    fmpq_init(lead);
    fmpq_mpoly_get_term_coeff_fmpq(lead, x->bottom, 0, a->ring);
    fmpq_mpoly_scalar_div_fmpq(x->top, x->top, lead, a->ring);
    fmpq_mpoly_make_monic(x->bottom, x->bottom, a->ring);
    fmpq_clear(lead);
    if (xo_nf_is_polynomial(a, x) && fmpq_mpoly_is_fmpq(x->top, a->ring)) {
        x->value = fmpq_mpoly_content_ref(x->top, a->ring);
        return x;
    }
    xo_spend(a, TERM_WORK * length(a, x));
    return note_atoms(a, x, x->top) && note_atoms(a, x, x->bottom) ? x : too_high(a);
}

xo_nf *xo_nf_fraction(xo_algebra *a, const fmpq_t value) {
    if (fmpq_height_bits(value) > MOST_BITS) {
        return too_long(a);
    }
    xo_nf *x = blank(a);
    fmpq_mpoly_set_fmpq(x->top, value, a->ring);
    x->value = fmpq_mpoly_content_ref(x->top, a->ring);
    return x;
}

xo_nf *xo_nf_fmpz(xo_algebra *a, const fmpz_t value) {
    const fmpq fraction = {*value, 1};
    return xo_nf_fraction(a, &fraction);
}

xo_nf *xo_nf_si(xo_algebra *a, slong value) {
    const fmpz small = value;
    return xo_nf_fmpz(a, &small);
}

static xo_nf *nf_polynomial(xo_algebra *a, const fmpq_mpoly_t polynomial) {
    xo_nf *x = blank(a);
    fmpq_mpoly_set(x->top, polynomial, a->ring);
    return finish(a, x);
}

static xo_nf *generator(xo_algebra *a, int atom) {
    xo_nf *x = blank(a);
    fmpq_mpoly_gen(x->top, atom, a->ring);
    a->atoms[atom].form = x;
    return x;
}

xo_nf *xo_nf_variable(xo_algebra *a, int variable) {
    assert(variable >= 0 && variable < XO_VARIABLES);
    if (a->atoms[variable].form == NULL) {
        generator(a, variable)->variables = 1U << variable;
    }
    return a->atoms[variable].form;
}

xo_nf *xo_nf_intern(xo_algebra *a, xo_nf_atom atom) {
    const bool binds = atom.kind == XO_EXPR_SUM || atom.kind == XO_EXPR_PRODUCT;
    for (int i = XO_VARIABLES; i < a->atom_count; i++) {
        const xo_nf_atom *old = &a->atoms[i];
        if (old->kind == atom.kind && old->index == atom.index &&
            (binds || old->symbol == atom.symbol) &&
            xo_nf_all_equal(a, old->parts, atom.parts, atom.count)) {
            return old->form;
        }
    }
    if (a->trouble || a->atom_count == a->most.atoms) {
        return xo_past_limit(a, "the number of unknowns, sums and powers",
                             a->most.atoms - XO_VARIABLES);
    }
    xo_nf_atom *kept = &a->atoms[a->atom_count];
    *kept = atom;
    kept->parts = XO_ARENA_NEW(&a->arena, xo_nf *, atom.count);
    xo_nf *x = generator(a, a->atom_count++);
    for (size_t i = 0; i < atom.count; i++) {
        kept->parts[i] = atom.parts[i];
        x->variables |= atom.parts[i]->variables;
        x->height = FLINT_MAX(x->height, atom.parts[i]->height);
    }
    if (binds) {
        x->variables &= ~(1U << atom.index);
        x->height++;
    }
    return x;
}

typedef void (*fraction_operation)(fmpq_t, const fmpq_t, const fmpq_t);

static xo_nf *on_constants(xo_algebra *a, fraction_operation operation, const xo_nf *x,
                           const xo_nf *y) {
    fmpq_t value;
    fmpq_init(value);
    operation(value, x->value, y->value);
    const slong bits = (slong)fmpq_height_bits(value);
    xo_spend(a, 1 + bits / BITS_PER_WORK);
    xo_nf *result = xo_nf_fraction(a, value);
    fmpq_clear(value);
    return result;
}

/* Of multiplying the top of x by `top`, and its bottom by `bottom`. */
static bool affordable(xo_algebra *a, const xo_nf *x, const fmpq_mpoly_t top,
                       const fmpq_mpoly_t bottom) {
    return xo_spend(a, (x->top->zpoly->length * top->zpoly->length +
                        x->bottom->zpoly->length * bottom->zpoly->length) /
                           PRODUCTS_PER_WORK);
}

xo_nf *xo_nf_add(xo_algebra *a, xo_nf *x, xo_nf *y) {
    if (x->value != NULL && y->value != NULL) {
        return on_constants(a, fmpq_add, x, y);
    }
    const bool alike = fmpq_mpoly_equal(x->bottom, y->bottom, a->ring);
    if (a->trouble || (!alike && !(affordable(a, x, y->bottom, y->top) &&
                                   xo_spend(a, x->bottom->zpoly->length * y->bottom->zpoly->length /
                                                   PRODUCTS_PER_WORK)))) {
        return x;
    }
    xo_nf *sum = blank(a);
    if (alike) {
        fmpq_mpoly_add(sum->top, x->top, y->top, a->ring);
        fmpq_mpoly_set(sum->bottom, x->bottom, a->ring);
    } else {
        fmpq_mpoly_mul(sum->top, x->top, y->bottom, a->ring);
        fmpq_mpoly_mul(sum->bottom, y->top, x->bottom, a->ring);
        fmpq_mpoly_add(sum->top, sum->top, sum->bottom, a->ring);
        fmpq_mpoly_mul(sum->bottom, x->bottom, y->bottom, a->ring);
    }
    return finish(a, sum);
}

static xo_nf *times_quotient(xo_algebra *a, xo_nf *x, const fmpq_mpoly_t top,
                             const fmpq_mpoly_t bottom) {
    if (!affordable(a, x, top, bottom)) {
        return x;
    }
    xo_nf *product = blank(a);
    fmpq_mpoly_mul(product->top, x->top, top, a->ring);
    fmpq_mpoly_mul(product->bottom, x->bottom, bottom, a->ring);
    return finish(a, product);
}

xo_nf *xo_nf_mul(xo_algebra *a, xo_nf *x, xo_nf *y) {
    if (x->value != NULL && y->value != NULL) {
        return on_constants(a, fmpq_mul, x, y);
    }
    return times_quotient(a, x, y->top, y->bottom);
}

xo_nf *xo_nf_div(xo_algebra *a, xo_nf *x, xo_nf *y) {
    if (xo_nf_is_zero(y)) {
        return xo_give_up(a, XO_TROUBLE_UNDEFINED, "it divides by zero");
    }
    if (x->value != NULL && y->value != NULL) {
        return on_constants(a, fmpq_div, x, y);
    }
    return times_quotient(a, x, y->bottom, y->top);
}

xo_nf *xo_nf_neg(xo_algebra *a, xo_nf *x) {
    return xo_nf_mul(a, x, xo_nf_si(a, -1));
}

xo_nf *xo_nf_sub(xo_algebra *a, xo_nf *x, xo_nf *y) {
    if (x->value != NULL && y->value != NULL) {
        return on_constants(a, fmpq_sub, x, y);
    }
    return xo_nf_add(a, x, xo_nf_neg(a, y));
}

xo_nf *xo_nf_add_si(xo_algebra *a, xo_nf *x, slong y) {
    return xo_nf_add(a, x, xo_nf_si(a, y));
}

xo_nf *xo_nf_pow_si(xo_algebra *a, xo_nf *x, slong exponent) {
    if (exponent == 1) {
        return x;
    }
    if (exponent == 0 || a->trouble) {
        return xo_nf_si(a, 1);
    }
    if (exponent < 0) {
        return xo_nf_div(a, xo_nf_si(a, 1), xo_nf_pow_si(a, x, -exponent));
    }
    xo_nf *half = xo_nf_pow_si(a, x, exponent / 2);
    xo_nf *square = xo_nf_mul(a, half, half);
    return exponent % 2 == 0 ? square : xo_nf_mul(a, square, x);
}

bool xo_nf_equal(const xo_algebra *a, const xo_nf *x, const xo_nf *y) {
    if (x->value != NULL && y->value != NULL) {
        return fmpq_equal(x->value, y->value);
    }
    return fmpq_mpoly_equal(x->top, y->top, a->ring) &&
           fmpq_mpoly_equal(x->bottom, y->bottom, a->ring);
}

bool xo_nf_all_equal(const xo_algebra *a, xo_nf *const *x, xo_nf *const *y, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!xo_nf_equal(a, x[i], y[i])) {
            return false;
        }
    }
    return true;
}

bool xo_nf_is_polynomial(const xo_algebra *a, const xo_nf *x) {
    return fmpq_mpoly_is_one(x->bottom, a->ring);
}

bool xo_nf_get_si(slong *out, const xo_nf *x) {
    if (x->value == NULL || !fmpz_is_one(fmpq_denref(x->value)) ||
        fmpz_bits(fmpq_numref(x->value)) > XO_SMALL_BITS) {
        return false;
    }
    *out = fmpz_get_si(fmpq_numref(x->value));
    return true;
}

/* Taking forms apart, and putting one form for an atom of another. */

enum { FACTORED_TERMS = 200, FACTORED_DEGREE = 60, FACTORING_WORK = 40 };
static const double FACTORED_DENSE_TERMS = 1 << 16;

xo_nf *xo_nf_top(xo_algebra *a, xo_nf *x) {
    return xo_nf_is_polynomial(a, x) ? x : nf_polynomial(a, x->top);
}

xo_nf *xo_nf_bottom(xo_algebra *a, xo_nf *x) {
    return nf_polynomial(a, x->bottom);
}

slong xo_nf_length(const xo_algebra *a, const xo_nf *x) {
    return fmpq_mpoly_length(x->top, a->ring);
}

static xo_nf *take(xo_algebra *a, fmpq_mpoly_t polynomial) {
    xo_nf *x = nf_polynomial(a, polynomial);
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

const xo_nf_atom *xo_nf_as_atom(const xo_algebra *a, const xo_nf *x) {
    const int last = xo_nf_last_atom(a, x);
    return last >= 0 && xo_nf_equal(a, x, a->atoms[last].form) ? &a->atoms[last] : NULL;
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
    factors->constant = xo_nf_div(a, factors->constant,
                                  xo_nf_pow_si(a, xo_nf_term_coefficient(a, base, 0), exponent));
}

/* Before FLINT 3.2, fmpz_mpoly_factor can abort where it guesses leading coefficients. Zassenhaus's
 * method guesses none, but it lifts dense polynomials in the atoms of degree 3 and more; where
 * those are too long, only contents and repeated factors are split off. */
static bool find_factors(fmpz_mpoly_factor_t out, const xo_algebra *a, const xo_nf *x) {
    slong degrees[XO_MOST_ATOMS];
    fmpq_mpoly_degrees_si(degrees, x->top, a->ring);
    double dense_terms = 1;
    for (int i = 0; i < a->atom_count; i++) {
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

/* Values of one unknown function go by their arguments, whichever was met first. */
static bool comes_before(const xo_nf_atom *x, const xo_nf_atom *y) {
    int order = 0;
    const bool alike = x->kind == XO_EXPR_UNKNOWN && y->kind == x->kind && x->symbol == y->symbol;
    for (size_t i = 0;
         alike && order == 0 && i < x->count && x->parts[i]->value && y->parts[i]->value; i++) {
        order = fmpq_cmp(x->parts[i]->value, y->parts[i]->value);
    }
    return order < 0;
}

int xo_atoms_in_order(int *order, const xo_algebra *a, const slong *degrees) {
    int count = 0;
    for (int i = 0; i < a->atom_count; i++) {
        int place = 0;
        while (degrees[i] > 0 && place < count &&
               !comes_before(&a->atoms[i], &a->atoms[order[place]])) {
            place++;
        }
        if (degrees[i] > 0) {
            memmove(order + place + 1, order + place, (size_t)(count++ - place) * sizeof *order);
            order[place] = i;
        }
    }
    return count;
}

static void add_factors(xo_algebra *a, xo_nf_factors *factors, xo_nf *x, slong direction) {
    if (x->value != NULL || a->trouble) {
        return;
    }
    if (xo_nf_length(a, x) == 1) {
        slong degrees[XO_MOST_ATOMS];
        fmpq_mpoly_degrees_si(degrees, x->top, a->ring);
        int order[XO_MOST_ATOMS];
        const int count = xo_atoms_in_order(order, a, degrees);
        for (int i = 0; i < count; i++) {
            factors->items[factors->count++] =
                (xo_nf_factor){a->atoms[order[i]].form, direction * degrees[order[i]]};
        }
        return;
    }
    xo_nf *shared = blank(a);
    fmpq_mpoly_term_content(shared->top, x->top, a->ring);
    if (!fmpq_mpoly_is_one(shared->top, a->ring)) {
        shared = finish(a, shared);
        add_factors(a, factors, shared, direction);
        add_factors(a, factors, xo_nf_div(a, x, shared), direction);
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
    const xo_nf_factors factors = x->factors;
    if (a->trouble) {
        x->factors = (xo_nf_factors){0};
    }
    return factors;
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
    assert(atom >= 0 && atom < a->atom_count);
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
