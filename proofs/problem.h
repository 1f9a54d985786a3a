/* A statement to be proved for all whole numbers in its ranges, as explicit formulas.
 *
 * They hold only numbers, symbols, arithmetic, factorials, binomials, exp, `if` with comparisons,
 * and sums, products and limits over ranges with no step. */
#ifndef XO_PROOFS_PROBLEM_H
#define XO_PROOFS_PROBLEM_H

#include "symbolic/expr.h"

/* A whole-number variable from `first` up to `last`, which is NULL for no end. Both may use the
 * variables before it. */
typedef struct {
    uint32_t variable;
    const xo_expr *first;
    const xo_expr *last;
} xo_quantifier;

/* A definition f that stands for the mean total of a game, whose states are the values of its
 * parameters. The equation is a tree of `if`s, and each leaf is a sum of gains, which do not use f,
 * and of products chance * f(next state). */
typedef struct {
    uint32_t symbol;
    const xo_quantifier *states; /* one for each parameter, with that as its variable */
    const xo_expr *equation;
    const xo_expr *value; /* which is said to solve it */
    const xo_expr *rank;  /* play may end in each state, or go to one of lower rank */
    /* Above 0 if the states are 0, 1, ..., and both formulas only choose a leaf for each in turn.
     */
    size_t rows;
    const char **names; /* NULL, or that of each such state */
} xo_solved_game;

/* A zeroed one is empty. */
typedef struct {
    xo_expr_pool pool;
    XO_ARRAY(xo_solved_game) games;
    /* Comparisons with no variables, which the formulas rest on and a verifier is to check. */
    XO_ARRAY(const xo_expr *) lemmas;
    bool unstated; /* they rest on more than that */
    /* Comparisons, each true for all whole values of the variables that are free in it. */
    XO_ARRAY(const xo_expr *) assumptions;
    XO_ARRAY(xo_quantifier) quantifiers; /* the outermost first; there may be none */
    const xo_expr *left;
    const xo_expr *right;
    bool is_inequality;
    xo_relation relation; /* of an inequality */
} xo_problem;

/* NULL unless the symbol stands for a game. */
static inline const xo_solved_game *xo_problem_game(const xo_problem *problem, uint32_t symbol) {
    for (size_t i = 0; i < problem->games.count; i++) {
        if (problem->games.items[i].symbol == symbol) {
            return &problem->games.items[i];
        }
    }
    return NULL;
}

/* Those that left - right is said to have. */
static inline xo_signs xo_problem_signs(const xo_problem *problem) {
    return problem->is_inequality ? xo_relation_signs(problem->relation) : XO_ZERO;
}

/* Turns `a in k..inf, b in a..inf` into `b in k..inf, a in k..b`, or back. False for other ranges.
 */
static inline bool xo_turn_ranges(xo_quantifier ranges[2], xo_expr_pool *pool) {
    const xo_quantifier outer = ranges[0];
    const xo_quantifier inner = ranges[1];
    const xo_expr *end = inner.last ? inner.last : inner.first;
    const bool same_start = !inner.last || (inner.first->kind == XO_EXPR_NUMBER &&
                                            outer.first->kind == XO_EXPR_NUMBER &&
                                            fmpq_equal(inner.first->value, outer.first->value));
    if (outer.last || end->kind != XO_EXPR_VARIABLE || end->symbol != outer.variable ||
        !same_start) {
        return false;
    }
    const xo_expr *other = xo_expr_variable(pool, inner.variable);
    ranges[0] = (xo_quantifier){inner.variable, outer.first, NULL};
    ranges[1] = (xo_quantifier){outer.variable, inner.last ? other : outer.first,
                                inner.last ? NULL : other};
    return true;
}

static inline void xo_problem_clear(xo_problem *problem) {
    xo_expr_pool_clear(&problem->pool);
    xo_free((void *)problem->assumptions.items);
    xo_free(problem->quantifiers.items);
    xo_free(problem->games.items);
    xo_free((void *)problem->lemmas.items);
    *problem = (xo_problem){0};
}

#endif
