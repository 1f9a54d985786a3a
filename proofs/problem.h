/* A statement to be proved for all whole numbers in its ranges, as explicit formulas.
 *
 * They hold only numbers, symbols, arithmetic, factorials, binomials, `if` with comparisons, and
 * sums, products and limits over ranges with no step. */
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

/* A zeroed one is empty. */
typedef struct {
    xo_expr_pool pool;
    /* Comparisons, each true for all whole values of the variables that are free in it. */
    XO_ARRAY(const xo_expr *) assumptions;
    XO_ARRAY(xo_quantifier) quantifiers; /* the outermost first; there may be none */
    const xo_expr *left;
    const xo_expr *right;
} xo_problem;

static inline void xo_problem_clear(xo_problem *problem) {
    xo_expr_pool_clear(&problem->pool);
    xo_free((void *)problem->assumptions.items);
    xo_free(problem->quantifiers.items);
    *problem = (xo_problem){0};
}

#endif
