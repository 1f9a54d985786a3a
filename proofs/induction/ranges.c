#include "proofs/induction/ranges.h"

#include "proofs/induction/defined.h"
#include "proofs/induction/geometric.h"
#include "proofs/induction/powers.h"
#include "proofs/induction/show.h"

/* XO_STYLE_LOWER_ENDS takes terms out until a range begins at n plus this. */
enum { FIRST_OFFSET = 2 };

xo_nf_range xo_range_of(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    const char *what = "the end of a range";
    xo_nf_range range = {.expr = expr, .scope = scope};
    range.first = xo_need_whole(a, xo_normal(a, expr->operands[1], scope), what);
    if (expr->kind != XO_EXPR_LIMIT && expr->operands[2]->kind != XO_EXPR_INFINITY) {
        range.last = xo_need_whole(a, xo_normal(a, expr->operands[2], scope), what);
    }
    return range;
}

const xo_nf_scope *xo_range_open(xo_algebra *a, xo_nf_range *range) {
    const uint32_t symbol = range->expr->symbol;
    range->index =
        xo_open_index(a, a->problem->pool.symbols.items[symbol].name, range->first, range->last);
    return xo_bind(a, symbol, xo_nf_variable(a, range->index), range->scope);
}

static xo_nf *general_term(xo_algebra *a, xo_nf_range *range) {
    const xo_knowledge outer = a->known;
    xo_nf *body = xo_normal(a, range->expr->operands[0], xo_range_open(a, range));
    a->known = outer;
    return body;
}

/* The index is named by the height of the body, so that equal sums are one atom. */
static xo_nf *range_atom(xo_algebra *a, const xo_nf_range *range, xo_nf *body) {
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
static xo_nf *term_count(xo_algebra *a, const xo_nf_range *range) {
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

static xo_nf *simple_sum(xo_algebra *a, const xo_nf_range *range, xo_nf *term) {
    if (range->last == NULL) {
        return xo_geometric_series(a, term, range->index, range->first);
    }
    xo_nf *count = term_count(a, range);
    if (count != NULL && term->value != NULL) {
        return xo_nf_mul(a, count, term);
    }
    xo_nf *closed = count != NULL && a->style == XO_STYLE_CLOSED
                        ? xo_geometric_sum(a, term, range->index, range->first, range->last)
                        : NULL;
    return closed != NULL ? closed : range_atom(a, range, term);
}

static xo_nf *sum_by_terms(xo_algebra *a, const xo_nf_range *range, xo_nf *body) {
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

static xo_nf *product_by_factors(xo_algebra *a, const xo_nf_range *range, xo_nf *body) {
    xo_nf *count = term_count(a, range);
    if (count == NULL) {
        return range_atom(a, range, body);
    }
    const xo_nf_factors factors = xo_nf_factorize(a, body);
    xo_nf *product = xo_normal_power(a, factors.constant, count);
    for (size_t i = 0; i < factors.count; i++) {
        xo_nf *base = factors.items[i].base;
        xo_nf *all = xo_nf_has(base, range->index) ? range_atom(a, range, base)
                                                   : xo_normal_power(a, base, count);
        product = xo_nf_mul(a, product, xo_nf_pow(a, all, factors.items[i].exponent));
    }
    return product;
}

static xo_nf *join(xo_algebra *a, const xo_nf_range *range, xo_nf *x, xo_nf *y) {
    return range->expr->kind == XO_EXPR_SUM ? xo_nf_add(a, x, y) : xo_nf_mul(a, x, y);
}

static xo_nf *with_term(xo_algebra *a, const xo_nf_range *range, xo_nf *total, xo_nf *at) {
    const xo_nf_scope *scope = xo_bind(a, range->expr->symbol, at, range->scope);
    return join(a, range, total, xo_normal(a, range->expr->operands[0], scope));
}

static xo_nf *by_binomial_theorem(xo_algebra *a, xo_nf_range *range) {
    if (a->style != XO_STYLE_CLOSED || !xo_nf_is_zero(range->first) ||
        !xo_nf_is(a, range->last, XO_NOT_NEGATIVE)) {
        return NULL;
    }
    const xo_knowledge outer = a->known;
    xo_nf *body = xo_normal(a, range->expr->operands[0], xo_range_open(a, range));
    xo_nf *choices = xo_normal_binomial(a, range->last, xo_nf_variable(a, range->index));
    a->known = outer;
    return xo_recover(a) ? NULL : xo_binomial_sum(a, body, choices, range->index, range->last);
}

static xo_nf *bounded(xo_algebra *a, xo_nf_range *range) {
    const bool sums = range->expr->kind == XO_EXPR_SUM;
    const bool fixed = xo_nf_sub(a, range->last, range->first)->value != NULL;
    xo_nf *total = sums && !fixed ? by_binomial_theorem(a, range) : NULL;
    if (total != NULL) {
        return total;
    }
    total = xo_nf_si(a, sums ? 0 : 1);
    while ((fixed ||
            (a->style == XO_STYLE_LOWER_ENDS && xo_nf_offset(a, range->first) < FIRST_OFFSET)) &&
           xo_nf_at_most(a, range->first, range->last)) {
        total = with_term(a, range, total, range->first);
        range->first = xo_nf_add_si(a, range->first, 1);
    }
    while (!fixed && xo_nf_offset(a, range->last) > -XO_MOST_UNROLLED &&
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

static xo_nf *endless(xo_algebra *a, xo_nf_range *range) {
    if (range->expr->kind == XO_EXPR_PRODUCT) {
        return xo_give_up(a, XO_TROUBLE_UNSHOWN, "there is no rule for an endless product");
    }
    if (a->trial != NULL) {
        /* A trial meets no other check, and never visits these terms one by one. */
        xo_need_defined_terms(a, range->expr, range->scope);
    }
    if (range->expr->kind == XO_EXPR_SUM) {
        return sum_by_terms(a, range, general_term(a, range));
    }
    const xo_nf_style style = a->style;
    a->style = XO_STYLE_CLOSED;
    xo_nf *body = general_term(a, range);
    a->style = style;
    return xo_geometric_limit(a, body, range->index);
}

xo_nf *xo_normal_range(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    xo_nf_range range = xo_range_of(a, expr, scope);
    return range.last != NULL ? bounded(a, &range) : endless(a, &range);
}
