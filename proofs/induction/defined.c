#include "proofs/induction/defined.h"

#include "symbolic/notation.h"

enum { MOST_FLOORS = 16 };

/* A definition that is being shown to have a value, by induction on one argument: each call in its
 * body must lower that argument, but not below the floor. */
typedef struct recursion {
    uint32_t symbol;
    xo_nf **arguments;
    size_t measure;
    xo_nf *floor;
    bool loose;     /* the other arguments are any whole numbers; otherwise they never change */
    xo_signs signs; /* of its values, which the same induction shows */
    const struct recursion *next;
} recursion;

typedef struct {
    const xo_nf_scope *scope;
    const recursion *within;
    bool positive;    /* the formula is also to be shown positive */
    bool wants_signs; /* recursions are to be shown positive, where they are */
} place;

/* For a part of the formula, whose own sign is not asked for. */
static place inside(place at, const xo_nf_scope *scope) {
    return (place){scope, at.within, false, at.wants_signs};
}

/* Conditions that lead to a branch. */
typedef struct path {
    const xo_expr *condition;
    bool holds;
    const struct path *next;
} path;

static void walk(xo_algebra *a, const xo_expr *expr, place at);

static void need(xo_algebra *a, xo_nf *x, xo_signs signs, const char *what, const char *fault) {
    if (!xo_nf_is(a, x, signs) && !a->trouble) {
        xo_give_up(a, XO_TROUBLE_UNSHOWN, "%s %s may be %s, for all that the assumptions show",
                   what, xo_show(a, x), fault);
    }
}

static void follow(xo_algebra *a, const path *way, const xo_expr *branch, place at) {
    if (way == NULL || a->trouble) {
        walk(a, branch, at);
        return;
    }
    const xo_expr *condition = way->condition;
    const xo_expr *const *operands = condition->operands;
    if (condition->kind == XO_EXPR_COMPARE) {
        const xo_knowledge outer = a->known;
        const xo_signs signs = xo_relation_signs(condition->relation);
        walk(a, operands[0], inside(at, at.scope));
        walk(a, operands[1], inside(at, at.scope));
        if (xo_suppose(a, xo_normal_gap(a, condition, at.scope),
                       way->holds ? signs : XO_ANY_SIGN & ~signs)) {
            follow(a, way->next, branch, at);
        }
        a->known = outer;
    } else if (condition->kind == XO_EXPR_NOT) {
        follow(a, &(path){operands[0], !way->holds, way->next}, branch, at);
    } else {
        const bool decisive = condition->kind == XO_EXPR_OR;
        if (way->holds == decisive) {
            follow(a, &(path){operands[0], decisive, way->next}, branch, at);
        }
        const path second = {operands[1], way->holds, way->next};
        follow(a, &(path){operands[0], !decisive, &second}, branch, at);
    }
}

static const recursion *find(const recursion *within, uint32_t symbol) {
    while (within != NULL && within->symbol != symbol) {
        within = within->next;
    }
    return within;
}

/* Whether the formula leads to the symbol, by way of definitions that are not under way. */
static bool leads_to(xo_algebra *a, const xo_expr *expr, uint32_t symbol, const recursion *within) {
    if (expr->kind == XO_EXPR_DEFINED) {
        const recursion inner = {.symbol = expr->symbol, .next = within};
        const xo_expr *body = a->pool->symbols.items[expr->symbol].body;
        const bool room = xo_descend(a);
        const bool leads = expr->symbol == symbol || (room && find(within, expr->symbol) == NULL &&
                                                      leads_to(a, body, symbol, &inner));
        xo_ascend(a);
        if (leads) {
            return true;
        }
    }
    for (size_t i = 0; i < expr->count; i++) {
        if (leads_to(a, expr->operands[i], symbol, within)) {
            return true;
        }
    }
    return false;
}

static bool is_within(xo_algebra *a, const recursion *it, xo_nf **arguments, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (it->loose || i == it->measure ? !xo_nf_is_whole(a, arguments[i])
                                          : !xo_nf_equal(a, arguments[i], it->arguments[i])) {
            return false;
        }
    }
    return xo_nf_at_most(a, it->floor, arguments[it->measure]);
}

static void refuse_recursion(xo_algebra *a, uint32_t symbol) {
    xo_give_up(a, XO_TROUBLE_BRANCH,
               "%s is not shown to end: one argument must fall in each call, down to a base case",
               a->pool->symbols.items[symbol].name);
}

static void walk_recursion(xo_algebra *a, recursion it, bool wants_signs) {
    const xo_symbol *symbol = &a->pool->symbols.items[it.symbol];
    const xo_knowledge outer = a->known;
    xo_nf **given = it.arguments;
    it.arguments = XO_ARENA_NEW(&a->arena, xo_nf *, symbol->arity);
    for (size_t i = 0; i < symbol->arity; i++) {
        const char *name = a->pool->symbols.items[symbol->parameters[i]].name;
        xo_nf *first = i == it.measure ? it.floor : NULL;
        it.arguments[i] = it.loose || i == it.measure
                              ? xo_nf_variable(a, xo_open_index(a, name, first, NULL))
                              : given[i];
    }
    walk(a, symbol->body,
         (place){xo_bind_parameters(a, it.symbol, it.arguments), &it, it.signs == XO_POSITIVE,
                 wants_signs});
    a->known = outer;
}

/* Where a recursion may stop: near 0, at another argument, or at a number in the statement. */
static size_t list_floors(xo_nf **floors, xo_algebra *a, xo_nf **arguments, size_t arity) {
    static const slong usual[] = {0, 1, 2, -1};
    size_t count = 0;
    for (; count < XO_COUNT(usual); count++) {
        floors[count] = xo_nf_si(a, usual[count]);
    }
    for (size_t i = 0; i < arity && count < MOST_FLOORS; i++) {
        floors[count++] = arguments[i];
    }
    for (size_t i = 0; i < a->pool->numbers.count && count < MOST_FLOORS; i++) {
        if (fmpq_cmp_ui(a->pool->numbers.items[i], 2) > 0) {
            floors[count++] = xo_nf_fraction(a, a->pool->numbers.items[i]);
        }
    }
    return count;
}

static void try_recursions(xo_algebra *a, const xo_expr *call, xo_nf **arguments, xo_signs signs,
                           place at) {
    xo_nf *floors[MOST_FLOORS];
    const size_t count = list_floors(floors, a, arguments, call->count);
    const size_t ways = call->count > 1 ? 2 * call->count : call->count;
    char reason[XO_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < ways * count && !a->trouble; i++) {
        const size_t way = i / count;
        const recursion it = {call->symbol,       arguments, way % call->count, floors[i % count],
                              way >= call->count, signs,     at.within};
        if (!xo_nf_is_whole(a, it.floor) || !is_within(a, &it, arguments, call->count)) {
            continue;
        }
        walk_recursion(a, it, at.wants_signs);
        if (a->trouble != XO_TROUBLE_BRANCH && reason[0] == '\0' && a->trouble) {
            memcpy(reason, a->reason, sizeof reason);
        }
        if (!xo_recover(a)) {
            return;
        }
    }
    if (reason[0] != '\0') {
        xo_give_up(a, XO_TROUBLE_UNSHOWN, "%s", reason);
    }
    refuse_recursion(a, call->symbol);
}

/* One that holds an undecided `if` stands for any value. */
static xo_nf **arguments_of(xo_algebra *a, const xo_expr *call, const xo_nf_scope *scope) {
    xo_nf **arguments = XO_ARENA_NEW(&a->arena, xo_nf *, call->count);
    for (size_t i = 0; i < call->count; i++) {
        const bool troubled = a->trouble;
        arguments[i] = xo_normal(a, call->operands[i], scope);
        if (!troubled && a->trouble == XO_TROUBLE_BRANCH && xo_recover(a)) {
            arguments[i] =
                xo_nf_intern(a, (xo_nf_atom){.kind = XO_EXPR_IF, .index = a->atom_count});
        }
    }
    return arguments;
}

/* So that it can be divided by. */
static void note_positive(xo_algebra *a, const xo_expr *call, const xo_nf_scope *scope) {
    if (!a->trouble) {
        xo_nf *value = xo_normal(a, call, scope);
        if (!xo_recover(a)) {
            xo_suppose(a, value, XO_POSITIVE);
        }
    }
}

static void walk_call(xo_algebra *a, const xo_expr *call, place at) {
    xo_nf **arguments = arguments_of(a, call, at.scope);
    xo_need_whole_arguments(a, call, arguments);
    const xo_expr *body = a->pool->symbols.items[call->symbol].body;
    const recursion *it = find(at.within, call->symbol);
    if (it != NULL) {
        xo_nf *fall = xo_nf_sub(a, it->arguments[it->measure], arguments[it->measure]);
        if (!is_within(a, it, arguments, call->count) || !xo_nf_is(a, fall, XO_POSITIVE)) {
            refuse_recursion(a, call->symbol);
        } else if (it->signs == XO_POSITIVE) {
            note_positive(a, call, at.scope);
        }
    } else if (!leads_to(a, body, call->symbol, at.within)) {
        walk(a, body, inside(at, xo_bind_parameters(a, call->symbol, arguments)));
    } else if (!a->trouble) {
        try_recursions(a, call, arguments, at.wants_signs ? XO_POSITIVE : XO_ANY_SIGN, at);
        if (at.wants_signs && xo_recover(a)) {
            try_recursions(a, call, arguments, XO_ANY_SIGN, at);
        } else if (at.wants_signs) {
            note_positive(a, call, at.scope);
        }
    }
}

static void walk_terms(xo_algebra *a, const xo_expr *expr, place at) {
    const xo_knowledge outer = a->known;
    xo_nf_range range = xo_nf_range_of(a, expr, at.scope);
    if (range.last == NULL ||
        xo_suppose(a, xo_nf_sub(a, range.last, range.first), XO_NOT_NEGATIVE)) {
        walk(a, expr->operands[0], inside(at, xo_nf_range_open(a, &range)));
    }
    a->known = outer;
}

/* What the operation itself asks of operands that have values. */
static void walk_operation(xo_algebra *a, const xo_expr *expr, place at) {
    switch (expr->kind) {
    case XO_EXPR_DEFINED:
        walk_call(a, expr, at);
        break;
    case XO_EXPR_DIVIDE:
        need(a, xo_normal(a, expr->operands[1], at.scope), XO_NOT_ZERO, "the divisor", "0");
        break;
    case XO_EXPR_POWER: {
        xo_nf *exponent = xo_normal(a, expr->operands[1], at.scope);
        if (!xo_nf_is(a, xo_need_whole(a, exponent, "an exponent"), XO_NOT_NEGATIVE)) {
            need(a, xo_normal(a, expr->operands[0], at.scope), XO_NOT_ZERO,
                 "under an exponent that may be negative, the base", "0");
        }
        break;
    }
    case XO_EXPR_FACTORIAL:
        need(a, xo_normal(a, expr->operands[0], at.scope), XO_NOT_NEGATIVE,
             "the argument of factorial", "negative");
        xo_normal(a, expr, at.scope);
        break;
    case XO_EXPR_UNKNOWN:
    case XO_EXPR_BINOMIAL:
        xo_normal(a, expr, at.scope);
        break;
    default:
        break;
    }
}

static void walk_by_kind(xo_algebra *a, const xo_expr *expr, place at) {
    if (expr->kind == XO_EXPR_IF) {
        follow(a, &(path){expr->operands[0], true, NULL}, expr->operands[1], at);
        follow(a, &(path){expr->operands[0], false, NULL}, expr->operands[2], at);
        return;
    }
    if (at.positive) {
        walk(a, expr, inside(at, at.scope));
        need(a, xo_normal(a, expr, at.scope), XO_POSITIVE, "the value", "0 or less");
        return;
    }
    const bool limit = expr->kind == XO_EXPR_LIMIT;
    const bool ranged = limit || expr->kind == XO_EXPR_SUM || expr->kind == XO_EXPR_PRODUCT;
    for (size_t i = ranged; i < expr->count; i++) {
        walk(a, expr->operands[i], at);
    }
    if (!ranged) {
        walk_operation(a, expr, at);
        return;
    }
    walk_terms(a, expr, at);
    if (limit || expr->operands[2]->kind == XO_EXPR_INFINITY) {
        xo_normal(a, expr, at.scope);
    }
}

static void walk(xo_algebra *a, const xo_expr *expr, place at) {
    if (xo_descend(a)) {
        walk_by_kind(a, expr, at);
    }
    xo_ascend(a);
}

void xo_need_defined(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope,
                     bool wants_signs) {
    walk(a, expr, (place){.scope = scope, .wants_signs = wants_signs});
}

void xo_need_defined_terms(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    walk_terms(a, expr, (place){.scope = scope});
}
