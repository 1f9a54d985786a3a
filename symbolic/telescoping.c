#include "symbolic/telescoping.h"

#include "symbolic/hypergeometric.h"
#include "symbolic/signs.h"

enum { MOST_SLOPE = 12, MOST_DEGREE = 24 };

/* Each term is its polynomial in k times T = atoms / divisor, and down(k) T(k + 1) = up(k) T(k)
 * while k and k + 1 are in the range. Either of up and down may be 0 there. */
typedef struct {
    int index;
    xo_nf *atoms;
    xo_nf *divisor;
    xo_nf *polynomials[XO_MOST_TELESCOPED]; /* NULL for a term that is no such multiple of T */
    xo_nf *up;
    xo_nf *down;
} kernel;

static xo_nf *shifted(xo_algebra *a, xo_nf *x, int index, slong by) {
    return xo_nf_substitute(a, x, index, xo_nf_add_si(a, xo_nf_variable(a, index), by));
}

/* ---- The terms as multiples of one ---- */

/* The argument that may change with the index, or NULL for an atom of another kind. */
static xo_nf *moving_part(const xo_nf_atom *atom, int index) {
    if (atom->kind == XO_EXPR_FACTORIAL || atom->kind == XO_EXPR_INVERSE_FACTORIAL) {
        return atom->parts[0];
    }
    const bool pair = atom->kind == XO_EXPR_POWER || atom->kind == XO_EXPR_BINOMIAL;
    return pair && !xo_nf_has(atom->parts[0], index) ? atom->parts[1] : NULL;
}

static xo_nf *atoms_of(xo_algebra *a, xo_nf *term, int index) {
    const xo_nf_factors factors = xo_nf_factorize(a, term);
    xo_nf *atoms = xo_nf_si(a, 1);
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_atom *atom = xo_nf_as_atom(a, factors.items[i].base);
        if (atom && moving_part(atom, index)) {
            atoms = xo_nf_mul(a, atoms, xo_nf_pow_si(a, atom->form, factors.items[i].exponent));
        }
    }
    return atoms;
}

static bool is_rational_in(xo_algebra *a, xo_nf *x, int index) {
    xo_nf *bottom = xo_nf_bottom(a, x);
    for (int i = XO_VARIABLES; i < a->atom_count; i++) {
        if (xo_nf_has(a->atoms[i].form, index) &&
            (xo_nf_degree(a, x, i) > 0 || xo_nf_degree(a, bottom, i) > 0)) {
            return false;
        }
    }
    return true;
}

/* Takes the first term that is left, and all that are rational multiples of it. */
static void gather(kernel *it, xo_algebra *a, xo_nf **terms, size_t first, size_t count) {
    it->atoms = atoms_of(a, terms[first], it->index);
    it->divisor = xo_nf_si(a, 1);
    for (size_t j = first; j < count; j++) {
        xo_nf *multiple = terms[j] ? xo_nf_div(a, terms[j], it->atoms) : NULL;
        if (multiple && is_rational_in(a, multiple, it->index) &&
            xo_nf_is(a, xo_nf_bottom(a, multiple), XO_NOT_ZERO)) {
            it->polynomials[j] = multiple;
            it->divisor =
                xo_nf_mul(a, it->divisor, xo_nf_bottom(a, xo_nf_mul(a, multiple, it->divisor)));
            terms[j] = NULL;
        }
    }
    for (size_t j = first; j < count; j++) {
        if (it->polynomials[j]) {
            it->polynomials[j] = xo_nf_mul(a, it->polynomials[j], it->divisor);
        }
    }
}

/* ---- The ratio of neighbours ---- */

/* Multiplies T(k + 1) / T(k) by x^exponent. Only a factor that is never 0 goes where it may cancel.
 */
static void scale_ratio(kernel *it, xo_nf **cancelling, xo_algebra *a, xo_nf *x, slong exponent) {
    if (xo_nf_is(a, x, XO_NOT_ZERO)) {
        *cancelling = xo_nf_mul(a, *cancelling, xo_nf_pow_si(a, x, exponent));
    } else {
        xo_nf **side = exponent > 0 ? &it->up : &it->down;
        *side = xo_nf_mul(a, *side, xo_nf_pow_si(a, x, FLINT_ABS(exponent)));
    }
}

/* As its argument goes from y to y + 1, a factorial gains y + 1, a power its base, and C(x, y) the
 * ratio (x - y) / (y + 1). */
static bool step_atom(kernel *it, xo_nf **cancelling, xo_algebra *a, const xo_nf_factor *factor) {
    const xo_nf_atom *atom = xo_nf_as_atom(a, factor->base);
    xo_nf *argument = moving_part(atom, it->index);
    slong slope = 0;
    if (!is_rational_in(a, argument, it->index) ||
        !xo_nf_get_si(&slope, xo_nf_sub(a, shifted(a, argument, it->index, 1), argument)) ||
        FLINT_ABS(slope) > MOST_SLOPE) {
        return false;
    }
    const slong exponent = slope > 0 ? factor->exponent : -factor->exponent;
    for (slong i = FLINT_MIN(slope, 0); i < FLINT_MAX(slope, 0); i++) {
        xo_nf *y = xo_nf_add_si(a, argument, i);
        if (atom->kind == XO_EXPR_POWER) {
            scale_ratio(it, cancelling, a, atom->parts[0], exponent);
            continue;
        }
        if (atom->kind == XO_EXPR_BINOMIAL) {
            scale_ratio(it, cancelling, a, xo_nf_sub(a, atom->parts[0], y), exponent);
        }
        scale_ratio(it, cancelling, a, xo_nf_add_si(a, y, 1),
                    atom->kind == XO_EXPR_FACTORIAL ? exponent : -exponent);
    }
    return true;
}

/* Whether each factorial and each power has a value throughout the range. */
static bool has_values(xo_algebra *a, xo_nf_factors factors) {
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_atom *atom = xo_nf_as_atom(a, factors.items[i].base);
        if (atom->kind == XO_EXPR_FACTORIAL
                ? !xo_nf_is(a, atom->parts[0], XO_NOT_NEGATIVE)
                : atom->kind == XO_EXPR_POWER && !xo_nf_is(a, atom->parts[0], XO_NOT_ZERO) &&
                      !xo_nf_is(a, atom->parts[1], XO_NOT_NEGATIVE)) {
            return false;
        }
    }
    return true;
}

static bool find_ratio(kernel *it, xo_algebra *a, xo_nf *last) {
    const xo_nf_factors factors = xo_nf_factorize(a, it->atoms);
    const xo_knowledge outer = a->known;
    it->up = it->down = xo_nf_si(a, 1);
    xo_nf *cancelling = xo_nf_div(a, it->divisor, shifted(a, it->divisor, it->index, 1));
    bool found = has_values(a, factors) &&
                 xo_suppose(a, xo_nf_sub(a, last, xo_nf_variable(a, it->index)), XO_POSITIVE);
    for (size_t i = 0; found && i < factors.count; i++) {
        found = step_atom(it, &cancelling, a, &factors.items[i]);
    }
    a->known = outer;
    it->up = xo_nf_mul(a, it->up, xo_nf_top(a, cancelling));
    it->down = xo_nf_mul(a, it->down, xo_nf_bottom(a, cancelling));
    return found && xo_nf_is_polynomial(a, it->up) && xo_nf_is_polynomial(a, it->down);
}

/* x(k) T(k) at a point of the range. */
static xo_nf *times_kernel_at(xo_algebra *a, const kernel *it, xo_nf *x, xo_nf *at) {
    const xo_nf_factors factors = xo_nf_factorize(a, it->atoms);
    xo_nf *product = xo_nf_substitute(a, xo_nf_div(a, x, it->divisor), it->index, at);
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_atom *atom = xo_nf_as_atom(a, factors.items[i].base);
        xo_nf *y = xo_nf_substitute(a, moving_part(atom, it->index), it->index, at);
        xo_nf *value = atom->kind == XO_EXPR_POWER       ? xo_nf_pow(a, atom->parts[0], y)
                       : atom->kind == XO_EXPR_FACTORIAL ? xo_nf_factorial(a, y)
                       : atom->kind == XO_EXPR_BINOMIAL
                           ? xo_nf_binomial(a, atom->parts[0], y, XO_BY_RATIOS)
                           : xo_nf_inverse_factorial(a, y);
        product = xo_nf_mul(a, product, xo_nf_pow_si(a, value, factors.items[i].exponent));
    }
    return product;
}

/* ---- Gosper's equation ---- */

enum { SOLUTION = XO_MOST_TELESCOPED, RESIDUE, ENTRIES };

/* Weights c, a polynomial f, and the residue: the sum of c p, less up(k) f(k + 1) - down(k - 1)
 * f(k). Where that is 0, the sum of c p T is the step from k to k + 1 of down(k - 1) f(k) T(k). */
typedef struct {
    xo_nf *entries[ENTRIES];
} row;

static row row_of(xo_algebra *a, size_t entry, xo_nf *value) {
    row it;
    for (size_t i = 0; i < ENTRIES; i++) {
        it.entries[i] = i == entry ? value : xo_nf_si(a, 0);
    }
    return it;
}

static xo_nf *residue_of(xo_algebra *a, const kernel *it, const row *x) {
    xo_nf *f = x->entries[SOLUTION];
    xo_nf *residue = xo_nf_sub(a, xo_nf_mul(a, shifted(a, it->down, it->index, -1), f),
                               xo_nf_mul(a, it->up, shifted(a, f, it->index, 1)));
    for (size_t j = 0; j < XO_MOST_TELESCOPED; j++) {
        if (it->polynomials[j]) {
            residue = xo_nf_add(a, residue, xo_nf_mul(a, x->entries[j], it->polynomials[j]));
        }
    }
    return residue;
}

static xo_nf *leading(xo_algebra *a, xo_nf *x, int index) {
    return xo_nf_div(a, xo_nf_coefficient(a, x, index, xo_nf_degree(a, x, index)),
                     xo_nf_bottom(a, x));
}

/* Gaussian elimination, with a pivot for each degree of the residue. True if none of it is left;
 * otherwise the row becomes a pivot. */
static bool reduce(row *x, row *pivots, xo_algebra *a, const kernel *it) {
    x->entries[RESIDUE] = residue_of(a, it, x);
    while (!xo_nf_is_zero(x->entries[RESIDUE]) && !a->trouble) {
        row *pivot = &pivots[xo_nf_degree(a, x->entries[RESIDUE], it->index)];
        if (pivot->entries[RESIDUE] == NULL) {
            *pivot = *x;
            return false;
        }
        xo_nf *times = xo_nf_div(a, leading(a, x->entries[RESIDUE], it->index),
                                 leading(a, pivot->entries[RESIDUE], it->index));
        for (size_t i = 0; i < ENTRIES; i++) {
            if (!xo_nf_is_zero(pivot->entries[i])) {
                x->entries[i] = xo_nf_sub(a, x->entries[i], xo_nf_mul(a, times, pivot->entries[i]));
            }
        }
    }
    return !a->trouble;
}

/* Cleared of divisors, the equation is one of polynomials, and so holds at every point. */
static bool conclude(xo_telescoped *out, xo_algebra *a, const kernel *it, row x, xo_nf *first,
                     xo_nf *last) {
    for (size_t i = 0; i < RESIDUE; i++) {
        xo_nf *divisor = xo_nf_bottom(a, x.entries[i]);
        for (size_t j = 0; j < RESIDUE; j++) {
            x.entries[j] = xo_nf_mul(a, x.entries[j], divisor);
        }
    }
    xo_nf *f = x.entries[SOLUTION];
    xo_nf *after = xo_nf_mul(a, it->up, shifted(a, f, it->index, 1));
    xo_nf *before = xo_nf_mul(a, shifted(a, it->down, it->index, -1), f);
    memcpy((void *)out->weights, (const void *)x.entries, sizeof out->weights);
    out->total =
        xo_nf_sub(a, times_kernel_at(a, it, after, last), times_kernel_at(a, it, before, first));
    return xo_nf_is_zero(residue_of(a, it, &x)) && !a->trouble;
}

/* Where up(k) and down(k - 1) begin with the same term of degree r, the residue of k^d loses that
 * of degree d + r, and for one d the next as well. Gives that d, or 0. */
static slong exceptional_degree(xo_algebra *a, const kernel *it, slong r) {
    xo_nf *gap = xo_nf_sub(a, shifted(a, it->down, it->index, -1), it->up);
    slong d = 0;
    if (r > 0 && xo_nf_degree(a, gap, it->index) < r) {
        xo_nf_get_si(&d, xo_nf_div(a, xo_nf_coefficient(a, gap, it->index, r - 1),
                                   xo_nf_coefficient(a, it->up, it->index, r)));
    }
    return d + r <= MOST_DEGREE ? d : 0;
}

static size_t solve(xo_telescoped *out, xo_algebra *a, const kernel *it, xo_nf *first,
                    xo_nf *last) {
    const slong reach =
        FLINT_MAX(xo_nf_degree(a, it->up, it->index), xo_nf_degree(a, it->down, it->index));
    slong degree = reach + FLINT_MAX(exceptional_degree(a, it, reach) - 1, 0);
    for (size_t j = 0; j < XO_MOST_TELESCOPED; j++) {
        if (it->polynomials[j]) {
            degree = FLINT_MAX(degree, xo_nf_degree(a, it->polynomials[j], it->index));
        }
    }
    if (degree > MOST_DEGREE || a->trouble) {
        return 0;
    }
    row pivots[MOST_DEGREE + 2] = {0};
    /* One degree more, since the leading terms of up and down may cancel. */
    for (slong d = 0; d + reach <= degree + 1; d++) {
        row x = row_of(a, SOLUTION, xo_nf_pow_si(a, xo_nf_variable(a, it->index), d));
        reduce(&x, pivots, a, it);
    }
    size_t found = 0;
    for (size_t j = 0; j < XO_MOST_TELESCOPED; j++) {
        row x = row_of(a, j, xo_nf_si(a, 1));
        found += it->polynomials[j] && reduce(&x, pivots, a, it) &&
                 conclude(&out[found], a, it, x, first, last);
    }
    return found;
}

size_t xo_telescope(xo_telescoped *out, xo_algebra *a, xo_nf *const *terms, size_t count, int index,
                    xo_nf *first, xo_nf *last) {
    xo_nf *left[XO_MOST_TELESCOPED];
    for (size_t j = 0; j < count; j++) {
        left[j] = xo_nf_aligned(a, terms[j]);
    }
    size_t found = 0;
    for (size_t j = 0; j < count && !a->trouble; j++) {
        kernel it = {.index = index};
        if (left[j]) {
            gather(&it, a, left, j, count);
            found += find_ratio(&it, a, last) ? solve(out + found, a, &it, first, last) : 0;
        }
    }
    return a->trouble ? 0 : found;
}
