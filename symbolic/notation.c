#include "symbolic/notation.h"

/* Where a form stands, which decides its brackets. */
typedef enum { ALONE, IN_PRODUCT, IN_POWER } position;

static void write_form(xo_text *text, xo_algebra *a, xo_nf *x, position where);

static void write_range(xo_text *text, xo_algebra *a, const xo_nf_atom *atom) {
    const char *name = a->pool->symbols.items[atom->symbol].name;
    a->names[atom->index] = name;
    xo_text_add(text, atom->kind == XO_EXPR_SUM ? "sum(" : "product(");
    write_form(text, a, atom->parts[0], ALONE);
    xo_text_format(text, " for %s in ", name);
    write_form(text, a, atom->parts[1], ALONE);
    xo_text_add(text, "..");
    write_form(text, a, atom->parts[2], ALONE);
    xo_text_add(text, ")");
}

static void write_atom(xo_text *text, xo_algebra *a, const xo_nf_atom *atom, slong exponent) {
    if (atom->kind == XO_EXPR_POWER) {
        write_form(text, a, atom->parts[0], IN_POWER);
        xo_text_add(text, "^");
        write_form(text, a, xo_nf_mul(a, atom->parts[1], xo_nf_si(a, exponent)), IN_POWER);
        return;
    }
    if (atom->kind == XO_EXPR_VARIABLE) {
        xo_text_add(text, a->names[atom - a->atoms]);
    } else if (atom->kind == XO_EXPR_IF) {
        xo_text_add(text, "(if ...)");
    } else if (atom->kind == XO_EXPR_SUM || atom->kind == XO_EXPR_PRODUCT) {
        write_range(text, a, atom);
    } else {
        xo_text_add(text, atom->kind == XO_EXPR_FACTORIAL ? "factorial"
                          : atom->kind == XO_EXPR_BINOMIAL
                              ? "binomial"
                              : a->pool->symbols.items[atom->symbol].name);
        for (size_t j = 0; j < atom->count; j++) {
            xo_text_add(text, j == 0 ? "(" : ", ");
            write_form(text, a, atom->parts[j], ALONE);
        }
        xo_text_add(text, atom->count > 0 ? ")" : "");
    }
    if (exponent > 1) {
        xo_text_format(text, "^%ld", exponent);
    }
}

static void write_term(xo_text *text, xo_algebra *a, xo_nf *x, slong term, bool first) {
    fmpq_t size;
    fmpq_init(size);
    fmpq_mpoly_get_term_coeff_fmpq(size, x->top, term, a->ring);
    xo_text_add(text, fmpq_sgn(size) < 0 ? (first ? "-" : " - ") : (first ? "" : " + "));
    fmpq_abs(size, size);
    const size_t start = text->length;
    if (!fmpq_is_one(size)) {
        xo_text_add_fmpq(text, size);
    }
    fmpq_clear(size);
    for (int i = 0; i < a->atom_count; i++) {
        const slong exponent = fmpq_mpoly_get_term_var_exp_si(x->top, term, i, a->ring);
        if (exponent > 0) {
            xo_text_add(text, text->length > start ? " * " : "");
            write_atom(text, a, &a->atoms[i], exponent);
        }
    }
    xo_text_add(text, text->length > start ? "" : "1");
}

/* Backwards where that begins with a plus: 1 - p. */
static void write_polynomial(xo_text *text, xo_algebra *a, xo_nf *x) {
    const slong count = xo_nf_length(a, x);
    const bool backwards = fmpq_sgn(xo_nf_term_coefficient(a, x, 0)->value) < 0;
    for (slong i = 0; i < count; i++) {
        write_term(text, a, x, backwards ? count - 1 - i : i, i == 0);
    }
}

/* The factors above the line or those below it, and how many were written. */
static int write_factors(xo_text *text, xo_algebra *a, xo_nf_factors factors, slong side) {
    const fmpq *constant = factors.constant->value;
    const fmpz *whole = side > 0 ? fmpq_numref(constant) : fmpq_denref(constant);
    int written = !fmpz_is_pm1(whole);
    if (written) {
        xo_text_add_fmpz(text, whole);
    } else if (fmpz_sgn(whole) < 0) {
        xo_text_add(text, "-");
    }
    for (size_t i = 0; i < factors.count; i++) {
        xo_nf *base = factors.items[i].base;
        const slong exponent = side * factors.items[i].exponent;
        if (exponent < 0) {
            continue;
        }
        xo_text_add(text, written++ > 0 ? " * " : "");
        const xo_nf_atom *atom = xo_nf_as_atom(a, base);
        if (atom) {
            write_atom(text, a, atom, exponent);
            continue;
        }
        xo_text_add(text, "(");
        write_polynomial(text, a, base);
        xo_text_format(text, exponent > 1 ? ")^%ld" : ")", exponent);
    }
    xo_text_add(text, written > 0 ? "" : "1");
    return written;
}

static void write_quotient(xo_text *text, xo_algebra *a, xo_nf_factors factors) {
    xo_text below = {0};
    write_factors(text, a, factors, 1);
    const int count = write_factors(&below, a, factors, -1);
    if (count > 0) {
        xo_text_format(text, count > 1 ? " / (%s)" : " / %s", xo_text_string(&below));
    }
    xo_text_clear(&below);
}

static void write_form(xo_text *text, xo_algebra *a, xo_nf *x, position where) {
    const xo_nf_factors factors = xo_nf_factorize(a, x);
    const bool sum = xo_nf_is_polynomial(a, x) && xo_nf_length(a, x) > 1 && factors.count == 1 &&
                     factors.items[0].exponent == 1;
    xo_text inner = {0};
    if (x->value != NULL) {
        xo_text_add_fmpq(&inner, x->value);
    } else if (sum) {
        write_polynomial(&inner, a, x);
    } else {
        write_quotient(&inner, a, factors);
    }
    const char *string = xo_text_string(&inner);
    const bool bracketed =
        where == IN_POWER ? strpbrk(string, " -/^") != NULL : where == IN_PRODUCT && sum;
    xo_text_format(text, bracketed ? "(%s)" : "%s", string);
    xo_text_clear(&inner);
}

static const char *show_at(xo_algebra *a, xo_nf *x, position where) {
    xo_text text = {0};
    write_form(&text, a, x, where);
    char *kept = XO_ARENA_NEW(&a->arena, char, text.length + 1);
    memcpy(kept, xo_text_string(&text), text.length + 1);
    xo_text_clear(&text);
    return kept;
}

const char *xo_show(xo_algebra *a, xo_nf *x) {
    return show_at(a, x, ALONE);
}

const char *xo_show_factor(xo_algebra *a, xo_nf *x) {
    return show_at(a, x, IN_PRODUCT);
}
