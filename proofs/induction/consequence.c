#include "proofs/induction/consequence.h"

#include "symbolic/hypergeometric.h"

/* ---- Equations ---- */

enum { MOST_EQUATIONS = 32 };

/* The remainder of x, times a power of the leading coefficient, on division by `zero`. */
static xo_nf *remainder_of(xo_algebra *a, xo_nf *x, xo_nf *zero, int atom) {
    const slong degree = xo_nf_degree(a, zero, atom);
    xo_nf *lead = xo_nf_coefficient(a, zero, atom, degree);
    for (slong d = xo_nf_degree(a, x, atom); d >= degree && !a->trouble;
         d = xo_nf_degree(a, x, atom)) {
        xo_nf *multiple = xo_nf_mul(a, xo_nf_coefficient(a, x, atom, d),
                                    xo_nf_pow_si(a, a->atoms[atom].form, d - degree));
        x = xo_nf_sub(a, xo_nf_mul(a, x, lead), xo_nf_mul(a, multiple, zero));
    }
    return x;
}

/* Each equation in turn removes an atom whose coefficient is not 0, or is passed over. */
static bool eliminate(xo_algebra *a, xo_nf *x, xo_nf *const *zeros, size_t count) {
    if (xo_nf_is_zero(x) || count == 0 || a->trouble) {
        return xo_nf_is_zero(x) && !a->trouble;
    }
    xo_nf *zero = zeros[0];
    if (zero->value == NULL && xo_nf_is_polynomial(a, xo_nf_div(a, x, zero))) {
        return !a->trouble;
    }
    for (int atom = xo_nf_last_atom(a, zero); atom >= XO_VARIABLES;
         atom = xo_nf_atom_before(a, zero, atom)) {
        const slong degree = xo_nf_degree(a, zero, atom);
        if (xo_nf_degree(a, x, atom) < degree ||
            !xo_nf_is(a, xo_nf_coefficient(a, zero, atom, degree), XO_NOT_ZERO)) {
            continue;
        }
        xo_nf *rest[MOST_EQUATIONS];
        for (size_t i = 1; i < count; i++) {
            rest[i - 1] = remainder_of(a, zeros[i], zero, atom);
        }
        if (eliminate(a, remainder_of(a, x, zero, atom), rest, count - 1)) {
            return true;
        }
    }
    return eliminate(a, x, zeros + 1, count - 1);
}

/* It also uses the assumptions that are equations, and that the square of (-1)^n is 1. */
static bool vanishes(xo_algebra *a, xo_nf *x, const xo_premise *given, size_t count) {
    xo_nf *all[MOST_EQUATIONS];
    size_t total = 0;
    for (size_t i = 0; i < count && total < MOST_EQUATIONS; i++) {
        if (given[i].signs == XO_ZERO) {
            all[total++] = xo_nf_top(a, xo_nf_aligned(a, given[i].form));
        }
    }
    for (int i = a->atom_count - 1; i >= XO_VARIABLES && total < MOST_EQUATIONS; i--) {
        const xo_nf_atom *atom = &a->atoms[i];
        if (atom->kind == XO_EXPR_POWER && xo_nf_is_zero(xo_nf_add_si(a, atom->parts[0], 1))) {
            all[total++] = xo_nf_add_si(a, xo_nf_pow_si(a, atom->form, 2), -1);
        }
        /* One at an index that is out of use has no place here. */
        if (atom->kind != XO_EXPR_UNKNOWN || atom->form->variables >> XO_FIRST_OPEN != 0) {
            continue;
        }
        for (const xo_fact *fact = xo_atom_facts(a, i);
             fact != a->known.facts && total < MOST_EQUATIONS; fact = fact->next) {
            if (fact->signs == XO_ZERO) {
                all[total++] = xo_nf_top(a, fact->form);
            }
        }
    }
    return eliminate(a, xo_nf_top(a, xo_nf_aligned(a, x)), all, total);
}

/* ---- Inequalities ---- */

/* The multiple of y that has the highest term of x in the atom, or NULL. */
static xo_nf *cancelling_multiple(xo_algebra *a, xo_nf *x, xo_nf *y, int atom) {
    const slong degree = xo_nf_degree(a, y, atom);
    if (xo_nf_degree(a, x, atom) != degree) {
        return NULL;
    }
    xo_nf *wanted = xo_nf_div(a, xo_nf_coefficient(a, x, atom, degree), xo_nf_bottom(a, x));
    xo_nf *got = xo_nf_div(a, xo_nf_coefficient(a, y, atom, degree), xo_nf_bottom(a, y));
    xo_nf *times = xo_nf_div(a, wanted, got);
    return xo_nf_is(a, xo_nf_bottom(a, times), XO_NOT_ZERO) ? times : NULL;
}

/* x is split into multiples of the premises and a rest, all on the wanted side of 0. */
static bool keeps_side(xo_algebra *a, xo_nf *x, xo_signs wanted, const xo_premise *given,
                       size_t count) {
    if (xo_nf_is(a, x, wanted)) {
        return true;
    }
    for (size_t i = 0; i < count && !a->trouble; i++) {
        xo_nf *y = given[i].form;
        for (int atom = xo_nf_last_atom(a, y); atom >= XO_VARIABLES;
             atom = xo_nf_atom_before(a, y, atom)) {
            xo_nf *times = cancelling_multiple(a, x, y, atom);
            const xo_signs part =
                times ? xo_signs_of_product(xo_nf_signs(a, times), given[i].signs) : XO_ANY_SIGN;
            if ((part & ~(wanted | XO_ZERO)) == 0 &&
                keeps_side(a, xo_nf_sub(a, x, xo_nf_mul(a, times, y)),
                           part & XO_ZERO ? wanted : wanted | XO_ZERO, given + i + 1,
                           count - i - 1)) {
                return true;
            }
        }
    }
    return false;
}

bool xo_follows(xo_algebra *a, xo_nf *x, xo_signs wanted, const xo_premise *given, size_t count) {
    if (wanted == XO_NOT_ZERO) {
        return xo_nf_is(a, x, wanted);
    }
    if (wanted != XO_ZERO && keeps_side(a, x, wanted, given, count)) {
        return !a->trouble;
    }
    return (wanted & XO_ZERO) && vanishes(a, x, given, count);
}
