#include "symbolic/expr.h"

void xo_expr_pool_clear(xo_expr_pool *pool) {
    for (size_t i = 0; i < pool->numbers.count; i++) {
        fmpq_clear(pool->numbers.items[i]);
    }
    xo_free(pool->symbols.items);
    xo_free((void *)pool->numbers.items);
    xo_arena_clear(&pool->arena);
    *pool = (xo_expr_pool){0};
}

uint32_t xo_symbol_new(xo_expr_pool *pool, xo_symbol_kind kind, const char *name) {
    *XO_PUSH(pool->symbols) = (xo_symbol){.kind = kind, .name = name};
    return (uint32_t)pool->symbols.count - 1;
}

/* Merges two rising lists of variables. Most expressions share the list of an operand. */
static void add_variables(xo_expr_pool *pool, xo_expr *expr, const xo_expr *operand) {
    const uint32_t *a = expr->variables;
    const uint32_t *b = operand->variables;
    const size_t a_count = expr->variable_count;
    const size_t b_count = operand->variable_count;
    if (a_count == 0) {
        expr->variables = b;
        expr->variable_count = b_count;
    } else if (b_count > 0) {
        uint32_t *both = XO_ARENA_NEW(&pool->arena, uint32_t, a_count + b_count);
        size_t count = 0;
        for (size_t i = 0, j = 0; i < a_count || j < b_count; count++) {
            both[count] = j == b_count || (i < a_count && a[i] < b[j]) ? a[i] : b[j];
            i += i < a_count && a[i] == both[count];
            j += j < b_count && b[j] == both[count];
        }
        expr->variables = both;
        expr->variable_count = count;
    }
}

xo_expr *xo_expr_new(xo_expr_pool *pool, xo_expr_kind kind, const xo_expr *const *operands,
                     size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!operands[i]) {
            return NULL;
        }
    }
    xo_expr *expr = XO_ARENA_NEW(&pool->arena, xo_expr, 1);
    *expr = (xo_expr){.kind = kind, .count = count};
    expr->operands = XO_ARENA_NEW(&pool->arena, const xo_expr *, count);
    for (size_t i = 0; i < count; i++) {
        expr->operands[i] = operands[i];
        add_variables(pool, expr, operands[i]);
    }
    return expr;
}

xo_expr *xo_expr_number(xo_expr_pool *pool, const fmpq_t value) {
    fmpq *kept = XO_ARENA_NEW(&pool->arena, fmpq, 1);
    fmpq_set(kept, value);
    *XO_PUSH(pool->numbers) = kept;
    xo_expr *expr = xo_expr_new(pool, XO_EXPR_NUMBER, NULL, 0);
    expr->value = kept;
    return expr;
}

xo_expr *xo_expr_variable(xo_expr_pool *pool, uint32_t symbol) {
    xo_expr *expr = xo_expr_new(pool, XO_EXPR_VARIABLE, NULL, 0);
    expr->symbol = symbol;
    expr->variables = &expr->symbol;
    expr->variable_count = 1;
    return expr;
}

xo_expr *xo_expr_si(xo_expr_pool *pool, slong value) {
    return xo_expr_number(pool, &(fmpq){value, 1});
}

xo_expr *xo_expr_of(xo_expr_pool *pool, xo_expr_kind kind, const xo_expr *a, const xo_expr *b) {
    return xo_expr_new(pool, kind, (const xo_expr *[]){a, b}, 2);
}

xo_expr *xo_expr_compare(xo_expr_pool *pool, const xo_expr *a, xo_relation relation,
                         const xo_expr *b) {
    xo_expr *expr = xo_expr_of(pool, XO_EXPR_COMPARE, a, b);
    if (expr) {
        expr->relation = relation;
    }
    return expr;
}

xo_expr *xo_expr_if(xo_expr_pool *pool, const xo_expr *condition, const xo_expr *then,
                    const xo_expr *otherwise) {
    return xo_expr_new(pool, XO_EXPR_IF, (const xo_expr *[]){condition, then, otherwise}, 3);
}

xo_expr *xo_expr_call(xo_expr_pool *pool, uint32_t symbol, const xo_expr *const *arguments) {
    const xo_symbol *called = &pool->symbols.items[symbol];
    xo_expr *expr =
        xo_expr_new(pool, called->kind == XO_SYMBOL_UNKNOWN ? XO_EXPR_UNKNOWN : XO_EXPR_DEFINED,
                    arguments, called->arity);
    if (expr) {
        expr->symbol = symbol;
    }
    return expr;
}

const xo_expr *xo_expr_rewrite(xo_expr_pool *pool, const xo_expr *expr,
                               const xo_expr *(*change)(const xo_expr *part, void *data),
                               void *data) {
    const xo_expr *changed = change(expr, data);
    if (changed) {
        return changed;
    }
    const xo_expr **operands = XO_NEW(const xo_expr *, expr->count);
    bool same = true;
    for (size_t i = 0; i < expr->count; i++) {
        operands[i] = xo_expr_rewrite(pool, expr->operands[i], change, data);
        same = same && operands[i] == expr->operands[i];
    }
    xo_expr *copy = same ? NULL : xo_expr_new(pool, expr->kind, operands, expr->count);
    if (copy) {
        copy->symbol = expr->symbol;
        copy->relation = expr->relation;
    }
    xo_free((void *)operands);
    return copy ? copy : expr;
}

bool xo_expr_has_variable(const xo_expr *expr, uint32_t symbol) {
    bool found = false;
    for (size_t i = 0; i < expr->variable_count; i++) {
        found |= expr->variables[i] == symbol;
    }
    return found;
}

void xo_numbering_clear(xo_numbering *numbering) {
    xo_free(numbering->seen.items);
    xo_arena_clear(&numbering->arena);
}

static bool same_operation(const xo_expr *a, const xo_expr *b) {
    return a->kind == b->kind && a->count == b->count && a->symbol == b->symbol &&
           a->relation == b->relation && a->formula == b->formula && a->operation == b->operation &&
           (a->kind != XO_EXPR_NUMBER || fmpq_equal(a->value, b->value));
}

uint32_t xo_value_number(xo_numbering *numbering, const xo_expr *expr, const uint32_t *operands) {
    if ((expr->kind == XO_EXPR_OPAQUE || expr->kind == XO_EXPR_GENERATED) && !expr->operation) {
        return 0;
    }
    const size_t bytes = expr->count * sizeof(uint32_t);
    for (uint32_t i = 0; i < numbering->seen.count; i++) {
        const xo_numbered_expr *old = &numbering->seen.items[i];
        if (same_operation(old->expr, expr) &&
            (bytes == 0 || memcmp(old->operands, operands, bytes) == 0)) {
            return i + 1;
        }
    }
    uint32_t *kept = XO_ARENA_NEW(&numbering->arena, uint32_t, expr->count);
    for (size_t i = 0; i < expr->count; i++) {
        kept[i] = operands[i];
    }
    *XO_PUSH(numbering->seen) = (xo_numbered_expr){expr, kept};
    return (uint32_t)numbering->seen.count;
}
