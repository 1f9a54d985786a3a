#include "symbolic/notation.h"

#include <stdlib.h>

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

static const char *function_name(const xo_algebra *a, const xo_nf_atom *atom) {
    switch (atom->kind) {
    case XO_EXPR_FACTORIAL:
        return "factorial";
    case XO_EXPR_INVERSE_FACTORIAL:
        return "inverse_factorial";
    case XO_EXPR_BINOMIAL:
        return "binomial";
    case XO_EXPR_EXP:
        return "exp";
    default:
        return a->pool->symbols.items[atom->symbol].name;
    }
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
        xo_text_add(text, function_name(a, atom));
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
    slong degrees[XO_MOST_ATOMS];
    fmpq_mpoly_get_term_exp_si(degrees, x->top, term, a->ring);
    int order[XO_MOST_ATOMS];
    const int count = xo_atoms_in_order(order, a, degrees);
    for (int i = 0; i < count; i++) {
        xo_text_add(text, text->length > start ? " * " : "");
        write_atom(text, a, &a->atoms[order[i]], degrees[order[i]]);
    }
    xo_text_add(text, text->length > start ? "" : "1");
}

typedef struct {
    slong term;
    slong key;
} ranked_term;

static int compare_terms(const void *left, const void *right) {
    const ranked_term *x = left;
    const ranked_term *y = right;
    const slong gap = x->key != y->key ? x->key - y->key : x->term - y->term;
    return (gap > 0) - (gap < 0);
}

/* By rising degree in unknowns alone, as in 1 - p + p^2, and else as the terms are kept. It goes
 * the other way where only that begins with a plus. */
static void write_polynomial(xo_text *text, xo_algebra *a, xo_nf *x) {
    const slong count = xo_nf_length(a, x);
    ranked_term *order = XO_NEW(ranked_term, (size_t)count);
    for (slong i = 0; i < count; i++) {
        slong degrees[XO_MOST_ATOMS];
        fmpq_mpoly_get_term_exp_si(degrees, x->top, i, a->ring);
        order[i].term = i;
        for (int atom = 0; x->variables == 0 && atom < a->atom_count; atom++) {
            order[i].key += degrees[atom];
        }
    }
    qsort(order, (size_t)count, sizeof *order, compare_terms);
    const bool backwards =
        fmpq_sgn(xo_nf_term_coefficient(a, x, order[0].term)->value) < 0 &&
        (x->variables || fmpq_sgn(xo_nf_term_coefficient(a, x, order[count - 1].term)->value) > 0);
    for (slong i = 0; i < count; i++) {
        write_term(text, a, x, order[backwards ? count - 1 - i : i].term, i == 0);
    }
    xo_free(order);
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

static const char *keep(xo_algebra *a, xo_text *text) {
    char *kept = XO_ARENA_NEW(&a->arena, char, text->length + 1);
    memcpy(kept, xo_text_string(text), text->length + 1);
    xo_text_clear(text);
    return kept;
}

static const char *show_at(xo_algebra *a, xo_nf *x, position where) {
    xo_text text = {0};
    write_form(&text, a, x, where);
    return keep(a, &text);
}

const char *xo_show(xo_algebra *a, xo_nf *x) {
    return show_at(a, x, ALONE);
}

const char *xo_show_factor(xo_algebra *a, xo_nf *x) {
    return show_at(a, x, IN_PRODUCT);
}

/* With the sums on that side of the line multiplied out, and above it with the sign among them. */
static xo_nf_factors multiplied_out(xo_algebra *a, xo_nf_factors factors, slong side) {
    xo_nf_factors merged = {factors.constant,
                            XO_ARENA_NEW(&a->arena, xo_nf_factor, factors.count + 1), 0};
    xo_nf *sums = xo_nf_si(a, 1);
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_factor factor = factors.items[i];
        if (side * factor.exponent > 0 && xo_nf_length(a, factor.base) > 1) {
            sums = xo_nf_mul(a, sums, xo_nf_pow_si(a, factor.base, side * factor.exponent));
        } else {
            merged.items[merged.count++] = factor;
        }
    }
    if (!sums->value) {
        const bool flips = side > 0 && fmpq_sgn(factors.constant->value) < 0;
        merged.items[merged.count++] = (xo_nf_factor){flips ? xo_nf_neg(a, sums) : sums, side};
        merged.constant = flips ? xo_nf_neg(a, factors.constant) : factors.constant;
    }
    return merged;
}

static const char *quotient_text(xo_algebra *a, xo_nf_factors factors) {
    xo_text text = {0};
    write_quotient(&text, a, factors);
    return keep(a, &text);
}

const char *xo_show_briefly(xo_algebra *a, xo_nf *x) {
    if (x->value) {
        return xo_show(a, x);
    }
    xo_nf_factors factors = xo_nf_factorize(a, x);
    const char *best = quotient_text(a, factors);
    for (slong side = -1; side <= 1; side += 2) {
        const xo_nf_factors merged = multiplied_out(a, factors, side);
        const char *other = quotient_text(a, merged);
        if (strlen(other) < strlen(best)) {
            best = other;
            factors = merged;
        }
    }
    xo_text text = {0};
    if (xo_nf_is_polynomial(a, x)) {
        write_polynomial(&text, a, x);
    }
    const char *expanded = keep(a, &text);
    return *expanded && strlen(expanded) < strlen(best) ? expanded : best;
}

static const xo_expr *term_expr(xo_expr_pool *pool, xo_algebra *a, xo_nf *x, slong term) {
    const fmpq *coefficient = xo_nf_term_coefficient(a, x, term)->value;
    const xo_expr *product = fmpq_is_one(coefficient) ? NULL : xo_expr_number(pool, coefficient);
    for (int i = XO_VARIABLES; i < a->atom_count; i++) {
        const slong exponent = fmpq_mpoly_get_term_var_exp_si(x->top, term, i, a->ring);
        if (exponent == 0) {
            continue;
        }
        const xo_nf_atom *atom = &a->atoms[i];
        const xo_expr **arguments = XO_ARENA_NEW(&a->arena, const xo_expr *, atom->count);
        for (size_t j = 0; j < atom->count; j++) {
            arguments[j] = xo_nf_expr(pool, a, atom->parts[j]);
        }
        const xo_expr *power = xo_expr_call(pool, atom->symbol, arguments);
        power = exponent > 1 ? xo_expr_of(pool, XO_EXPR_POWER, power, xo_expr_si(pool, exponent))
                             : power;
        product = product ? xo_expr_of(pool, XO_EXPR_MULTIPLY, product, power) : power;
    }
    return product ? product : xo_expr_si(pool, 1);
}

/* By halves, so that a long sum is not deep. */
static const xo_expr *sum_expr(xo_expr_pool *pool, xo_algebra *a, xo_nf *x, slong first,
                               slong count) {
    if (count == 1) {
        return term_expr(pool, a, x, first);
    }
    const xo_expr *left = sum_expr(pool, a, x, first, count / 2);
    return xo_expr_of(pool, XO_EXPR_ADD, left,
                      sum_expr(pool, a, x, first + count / 2, count - count / 2));
}

const xo_expr *xo_nf_expr(xo_expr_pool *pool, xo_algebra *a, xo_nf *x) {
    if (x->value) {
        return xo_expr_number(pool, x->value);
    }
    const xo_nf_factors below = xo_nf_factorize(a, xo_nf_bottom(a, x));
    xo_nf *top = xo_nf_div(a, xo_nf_top(a, x), below.constant);
    const xo_expr *expr = sum_expr(pool, a, top, 0, xo_nf_length(a, top));
    for (size_t i = 0; i < below.count; i++) {
        xo_nf *base = below.items[i].base;
        const xo_expr *divisor = sum_expr(pool, a, base, 0, xo_nf_length(a, base));
        const slong exponent = below.items[i].exponent;
        const bool plain = xo_nf_length(a, base) == 1 && exponent > 1;
        if (plain) {
            divisor = xo_expr_of(pool, XO_EXPR_POWER, divisor, xo_expr_si(pool, exponent));
        }
        for (slong j = plain ? 1 : exponent; j > 0; j--) {
            expr = xo_expr_of(pool, XO_EXPR_DIVIDE, expr, divisor);
        }
    }
    return expr;
}
