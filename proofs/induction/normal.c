#include "proofs/induction/normal.h"

#include "proofs/induction/powers.h"
#include "proofs/induction/ranges.h"
#include "proofs/induction/show.h"
#include "proofs/induction/values.h"

enum { MOST_DEPTH = 2000, CALLS_PER_WORK = 32 };

typedef enum { NO, YES, MAYBE } truth;

const xo_nf_scope *xo_bind(xo_algebra *a, uint32_t variable, xo_nf *value,
                           const xo_nf_scope *next) {
    xo_nf_scope *scope = XO_ARENA_NEW(&a->arena, xo_nf_scope, 1);
    *scope = (xo_nf_scope){variable, value, next};
    return scope;
}

const xo_nf_scope *xo_bind_parameters(xo_algebra *a, uint32_t definition, xo_nf *const *arguments) {
    const xo_symbol *symbol = &a->problem->pool.symbols.items[definition];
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

bool xo_descend(xo_algebra *a) {
    if (++a->depth > MOST_DEPTH) {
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
        const xo_signs signs = xo_nf_signs(a, xo_normal_gap(a, condition, scope));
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

static xo_nf *branch(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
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
    const xo_expr *body = a->problem->pool.symbols.items[call->symbol].body;
    for (size_t i = 0; i < call->count; i++) {
        const uint32_t variables = arguments[i]->variables;
        const bool at_index = variables >> XO_FIRST_OPEN != 0;
        const bool far = variables != 0 && xo_nf_offset(a, arguments[i]) < -XO_MOST_UNROLLED;
        if ((far || at_index) && calls(body, call->symbol, !far)) {
            return true;
        }
    }
    return false;
}

static xo_nf *unfold(xo_algebra *a, const xo_expr *call, xo_nf **arguments) {
    xo_spend(a, (slong)a->calls.count / CALLS_PER_WORK);
    for (size_t i = a->calls.count; i-- > 0;) {
        const xo_nf_call *old = &a->calls.items[i];
        if (old->symbol == call->symbol && old->facts == a->known.facts &&
            xo_nf_all_equal(a, old->arguments, arguments, call->count)) {
            return old->value;
        }
    }
    if (a->trouble) {
        return xo_nf_si(a, 1);
    }
    xo_nf *value = NULL;
    if (!runs_away(a, call, arguments)) {
        value = xo_normal(a, a->problem->pool.symbols.items[call->symbol].body,
                          xo_bind_parameters(a, call->symbol, arguments));
    }
    if (value == NULL || (a->trouble == XO_TROUBLE_BRANCH && xo_recover(a))) {
        value = xo_nf_intern(a, (xo_nf_atom){.kind = XO_EXPR_DEFINED,
                                             .symbol = call->symbol,
                                             .parts = arguments,
                                             .count = call->count});
    }
    if (!a->trouble) {
        *XO_PUSH(a->calls) = (xo_nf_call){call->symbol, arguments, a->known.facts, value};
    }
    return value;
}

static xo_nf *unknown(xo_algebra *a, const xo_expr *call, xo_nf **arguments) {
    for (size_t i = 0; i < call->count; i++) {
        xo_need_whole(a, arguments[i], "the argument of an unknown");
    }
    if (a->trial != NULL) {
        return xo_trial_value(a, call->symbol, arguments);
    }
    return xo_nf_intern(a, (xo_nf_atom){.kind = XO_EXPR_UNKNOWN,
                                        .symbol = call->symbol,
                                        .parts = arguments,
                                        .count = call->count});
}

static xo_nf *variable(xo_algebra *a, uint32_t symbol, const xo_nf_scope *scope) {
    for (; scope != NULL; scope = scope->next) {
        if (scope->variable == symbol) {
            return scope->value;
        }
    }
    return xo_give_up(a, XO_TROUBLE_UNSHOWN, "%s has no range",
                      a->problem->pool.symbols.items[symbol].name);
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
        return xo_normal_power(a, x[0], xo_need_whole(a, x[1], "an exponent"));
    case XO_EXPR_BINOMIAL:
        return xo_normal_binomial(a, x[0],
                                  xo_need_whole(a, x[1], "the second argument of binomial"));
    case XO_EXPR_FACTORIAL:
        return xo_normal_factorial(a, xo_need_whole(a, x[0], "the argument of factorial"));
    default:
        return xo_give_up(a, XO_TROUBLE_UNSHOWN, "a condition or inf stands where a number must");
    }
}

static xo_nf *by_kind(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    switch (expr->kind) {
    case XO_EXPR_NUMBER:
        return xo_nf_fraction(a, expr->value);
    case XO_EXPR_VARIABLE:
        return variable(a, expr->symbol, scope);
    case XO_EXPR_IF:
        return branch(a, expr, scope);
    case XO_EXPR_SUM:
    case XO_EXPR_PRODUCT:
    case XO_EXPR_LIMIT:
        return xo_normal_range(a, expr, scope);
    default:
        return apply(a, expr, normal_operands(a, expr, scope));
    }
}

xo_nf *xo_normal(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    xo_nf *x = xo_descend(a) ? by_kind(a, expr, scope) : xo_nf_si(a, 1);
    a->depth--;
    return x;
}
