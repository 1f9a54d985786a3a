#include "proofs/problem.h"

void xo_problem_clear(xo_problem *problem) {
    for (size_t i = 0; i < problem->numbers.count; i++) {
        fmpq_clear(problem->numbers.items[i]);
    }
    xo_free(problem->symbols.items);
    xo_free((void *)problem->assumptions.items);
    xo_free(problem->quantifiers.items);
    xo_free(problem->numbers.items);
    xo_arena_clear(&problem->arena);
    *problem = (xo_problem){0};
}

xo_expr *xo_expr_new(xo_problem *problem, xo_expr_kind kind, const xo_expr *const *operands,
                     size_t count) {
    xo_expr *expr = XO_ARENA_NEW(&problem->arena, xo_expr, 1);
    *expr = (xo_expr){.kind = kind, .count = count};
    expr->operands = XO_ARENA_NEW(&problem->arena, const xo_expr *, count);
    for (size_t i = 0; i < count; i++) {
        expr->operands[i] = operands[i];
    }
    return expr;
}

xo_expr *xo_expr_number(xo_problem *problem, const fmpq_t value) {
    fmpq *kept = XO_ARENA_NEW(&problem->arena, fmpq, 1);
    fmpq_set(kept, value);
    *XO_PUSH(problem->numbers) = kept;
    xo_expr *expr = xo_expr_new(problem, XO_EXPR_NUMBER, NULL, 0);
    expr->value = kept;
    return expr;
}
