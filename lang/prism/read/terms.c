/* Building PRISM expressions: their types, and their values where they are constant.
 *
 * A constant part with no value, such as 1/0, stays as it is written: it is an error only if it is
 * needed, which in N > 0 ? 1/N : 0 it is not. */
#include "lang/prism/arithmetic.h"
#include "lang/prism/read/reader.h"
#include "numeric/functions.h"

#include <string.h>

enum { BITS_PER_OPERATION = 8 };

static const xo_pm_term *term_of(const xo_pm_expr *expr) {
    return (const xo_pm_term *)expr;
}

xo_number *xo_pm_new_number(xo_pm_reader *r) {
    xo_number *number = XO_ARENA_NEW(&r->model->arena, xo_number, 1);
    xo_number_init(number);
    *XO_PUSH(r->model->numbers) = number;
    return number;
}

const xo_pm_term *xo_pm_literal(xo_pm_reader *r, xo_pm_type type, const xo_number *value,
                                xo_span span) {
    xo_pm_term *term = XO_ARENA_NEW(&r->model->arena, xo_pm_term, 1);
    *term = (xo_pm_term){{XO_PM_NUMBER, type, .span = span}, value, .size = 1, .height = 1};
    if (type == XO_PM_REAL) {
        term->expr.number = value;
    } else {
        term->expr.kind = XO_PM_WHOLE;
        term->expr.whole = fmpz_get_si(fmpq_numref(value->fraction));
    }
    return term;
}

bool xo_pm_check_type(xo_pm_reader *r, const xo_pm_expr *expr, xo_pm_type type) {
    static const char *const found[] = {"a bool", "an int", "a double"};
    static const char *const needed[] = {"a bool", "an int", "a number"};
    if (expr->type == type || (expr->type == XO_PM_INT && type == XO_PM_REAL)) {
        return true;
    }
    return xo_fail_at(r->ctx, expr->span, "this is %s, but %s is needed here", found[expr->type],
                      needed[type]) ||
           xo_cure(r->ctx, "%s",
                   type == XO_PM_BOOL         ? "compare it with something, as in x > 0"
                   : expr->type == XO_PM_BOOL ? "write (condition ? 1 : 0) to count it"
                                              : "floor, ceil and round give an int; / never does");
}

bool xo_pm_check_constant(xo_pm_reader *r, const xo_pm_term *term) {
    if (term->value != NULL) {
        return xo_number_is_exact(term->value) ||
               xo_fail_at(r->ctx, term->expr.span, "this constant is %s",
                          term->value->doubt & XO_IRRATIONAL
                              ? "irrational, or not known to be a fraction"
                              : "a fraction past the limit on length") ||
               xo_cure(r->ctx, "write a fraction or a decimal in its place");
    }
    const xo_pm_term *obstacle = term->obstacle;
    return xo_fail_at(r->ctx, obstacle->expr.span, "%s",
                      obstacle->fault != NULL
                          ? obstacle->fault
                          : "this depends on the state, but a constant is needed here");
}

static bool check_pair(xo_pm_reader *r, const xo_pm_expr *const *pair, xo_pm_type type) {
    return xo_pm_check_type(r, pair[0], type) &&
           (pair[1] == NULL || xo_pm_check_type(r, pair[1], type));
}

static xo_pm_type wider_type(const xo_pm_expr *const *pair) {
    return pair[1] != NULL && pair[1]->type == XO_PM_REAL ? XO_PM_REAL : pair[0]->type;
}

static bool check_alike(xo_pm_reader *r, const xo_pm_expr *const *pair) {
    return check_pair(r, pair, pair[0]->type == XO_PM_BOOL ? XO_PM_BOOL : XO_PM_REAL);
}

static bool infer_type(xo_pm_reader *r, xo_pm_expr *expr) {
    const xo_pm_expr *const *operands = expr->operands;
    switch (expr->kind) {
    case XO_PM_NOT:
    case XO_PM_AND:
    case XO_PM_OR:
    case XO_PM_IMPLIES:
    case XO_PM_IFF:
        expr->type = XO_PM_BOOL;
        return check_pair(r, operands, XO_PM_BOOL);
    case XO_PM_FLOOR:
    case XO_PM_CEIL:
    case XO_PM_ROUND:
    case XO_PM_MOD:
        expr->type = XO_PM_INT;
        return check_pair(r, operands, expr->kind == XO_PM_MOD ? XO_PM_INT : XO_PM_REAL);
    case XO_PM_DIVIDE:
    case XO_PM_LOG:
        expr->type = XO_PM_REAL;
        return check_pair(r, operands, XO_PM_REAL);
    case XO_PM_COMPARE:
        expr->type = XO_PM_BOOL;
        return expr->relation == XO_EQUAL || expr->relation == XO_UNEQUAL
                   ? check_alike(r, operands)
                   : check_pair(r, operands, XO_PM_REAL);
    case XO_PM_IF:
        expr->type = wider_type(operands + 1);
        return xo_pm_check_type(r, operands[0], XO_PM_BOOL) && check_alike(r, operands + 1);
    default:
        expr->type = wider_type(operands);
        return check_pair(r, operands, XO_PM_REAL);
    }
}

static bool modulo(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    if (fmpq_sgn(b->fraction) <= 0) {
        return xo_fail(ctx, XO_INVALID, "mod needs a divisor above 0");
    }
    fmpz_mod(fmpq_numref(out->fraction), fmpq_numref(a->fraction), fmpq_numref(b->fraction));
    return true;
}

static bool compute_unary(xo_number *out, xo_pm_kind kind, const xo_number *x, xo_context *ctx) {
    if (kind == XO_PM_NOT) {
        xo_number_complement(out, x, ctx);
    } else if (kind == XO_PM_NEGATE) {
        xo_number_neg(out, x);
    } else {
        return xo_pm_round(out, kind, x, ctx);
    }
    return true;
}

static bool compute_binary(xo_number *out, const xo_pm_expr *expr, const xo_number *a,
                           const xo_number *b, xo_context *ctx) {
    if (expr->kind == XO_PM_POW && expr->type == XO_PM_INT && fmpq_sgn(b->fraction) < 0) {
        return xo_fail(ctx, XO_INVALID, "an int has no negative power: write 2.0 for 2");
    }
    if (expr->kind == XO_PM_MOD) {
        return modulo(out, a, b, ctx);
    }
    if (expr->kind >= XO_PM_ADD && expr->kind <= XO_PM_MAX) {
        return xo_pm_calculate(out, expr->kind, a, b, ctx);
    }
    bool truth = false;
    const bool ok =
        xo_number_relate(&truth, a, expr->kind == XO_PM_IFF ? XO_EQUAL : expr->relation, b, ctx);
    xo_number_set_si(out, truth);
    return ok;
}

static bool fits(const xo_number *value, xo_pm_type type, xo_context *ctx) {
    return type == XO_PM_REAL ||
           (xo_number_is_whole(value) && fmpz_fits_si(fmpq_numref(value->fraction))) ||
           xo_fail(ctx, XO_LIMIT, "this int is past the limit of 64 bits");
}

static void fold_operator(xo_pm_reader *r, xo_pm_term *term) {
    const xo_pm_expr *expr = &term->expr;
    const xo_pm_term *a = term_of(expr->operands[0]);
    const xo_pm_term *b = term_of(expr->operands[1]);
    if (a->value == NULL || (b != NULL && b->value == NULL)) {
        term->obstacle = a->value == NULL ? a->obstacle : b->obstacle;
        return;
    }
    xo_number *value = xo_pm_new_number(r);
    if ((b == NULL ? compute_unary(value, expr->kind, a->value, r->folding)
                   : compute_binary(value, expr, a->value, b->value, r->folding)) &&
        fits(value, expr->type, r->folding)) {
        term->value = value;
    } else {
        const char *message = r->folding->failure.message;
        term->fault = xo_pm_keep(r, message, strlen(message));
    }
}

/* Folds &, |, => and ?:, whose first operand says which of the others counts. */
static void fold_choice(xo_pm_reader *r, xo_pm_term *term) {
    const xo_pm_expr expr = term->expr;
    const xo_pm_term *first = term_of(expr.operands[0]);
    if (first->value == NULL) {
        term->obstacle = first->obstacle;
        return;
    }
    const bool truth = xo_number_is_one(first->value);
    if (expr.kind != XO_PM_IF && truth == (expr.kind == XO_PM_OR)) {
        xo_number *value = xo_pm_new_number(r);
        xo_number_set_si(value, expr.kind != XO_PM_AND);
        term->value = value;
        return;
    }
    const xo_pm_term *chosen = term_of(expr.operands[expr.kind == XO_PM_IF && !truth ? 2 : 1]);
    if (chosen->expr.type == expr.type) {
        *term = *chosen;
        term->expr.span = expr.span;
    } else {
        term->value = chosen->value;
        term->obstacle = chosen->obstacle;
    }
}

static void count_part(xo_pm_term *term, const xo_pm_expr *part) {
    if (part != NULL) {
        term->size += term_of(part)->size;
        term->height = FLINT_MAX(term->height, term_of(part)->height + 1);
    }
}

static bool measure(xo_pm_term *term, xo_context *ctx) {
    for (size_t i = 0; i < XO_COUNT(term->expr.operands); i++) {
        count_part(term, term->expr.operands[i]);
    }
    if (term->expr.query != NULL) {
        count_part(term, term->expr.query->left);
        count_part(term, term->expr.query->right);
    }
    if (term->size > XO_MOST_PRISM_PARTS) {
        return xo_fail(ctx, XO_LIMIT,
                       "with its formulas written out, this is past the limit of %d parts",
                       XO_MOST_PRISM_PARTS);
    }
    return term->height <= XO_MOST_PRISM_HEIGHT ||
           xo_fail(ctx, XO_LIMIT, "this is past the limit of %d operators in a row",
                   XO_MOST_PRISM_HEIGHT);
}

bool xo_pm_build(const xo_pm_term **out, xo_pm_reader *r, xo_pm_expr shape) {
    xo_pm_term *term = XO_ARENA_NEW(&r->model->arena, xo_pm_term, 1);
    *term = (xo_pm_term){shape, .obstacle = term, .size = 1, .height = 1};
    *out = term;
    if (!xo_work(r->ctx, 1) || !measure(term, r->ctx)) {
        return xo_at(r->ctx, shape.span);
    }
    if (shape.operands[0] == NULL || shape.kind == XO_PM_FILTER) {
        return true;
    }
    if (!infer_type(r, &term->expr)) {
        return false;
    }
    if (shape.kind == XO_PM_AND || shape.kind == XO_PM_OR || shape.kind == XO_PM_IMPLIES ||
        shape.kind == XO_PM_IF) {
        fold_choice(r, term);
    } else {
        fold_operator(r, term);
    }
    /* Folding has no watcher, so its work is counted here. */
    if (term->value != NULL &&
        !xo_work(r->ctx, (uint64_t)xo_number_bits(term->value) / BITS_PER_OPERATION)) {
        return xo_at(r->ctx, shape.span);
    }
    if (term->value != NULL && xo_number_is_exact(term->value)) {
        *out = xo_pm_literal(r, term->expr.type, term->value, shape.span);
    }
    return true;
}
