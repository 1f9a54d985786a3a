/* A statement to be proved for all whole numbers in its ranges, as explicit formulas. */
#ifndef XO_PROOFS_PROBLEM_H
#define XO_PROOFS_PROBLEM_H

#include "numeric/number.h"

/* Each comment lists the operands, and the other fields that the kind uses. */
typedef enum {
    XO_EXPR_NUMBER,   /* value */
    XO_EXPR_VARIABLE, /* symbol: an index, or a parameter of a definition */
    XO_EXPR_UNKNOWN,  /* its arguments, if it has any; symbol */
    XO_EXPR_DEFINED,  /* its arguments, if it has any; symbol */
    XO_EXPR_INFINITY, /* only as the last value of a sum or a product */
    XO_EXPR_ADD,      /* left, right; so too the next five */
    XO_EXPR_SUBTRACT,
    XO_EXPR_MULTIPLY,
    XO_EXPR_DIVIDE,
    XO_EXPR_POWER,
    XO_EXPR_BINOMIAL,
    XO_EXPR_FACTORIAL, /* operand */
    XO_EXPR_SUM,       /* body, first, last; symbol: its index, which goes up by 1 */
    XO_EXPR_PRODUCT,   /* the same */
    XO_EXPR_LIMIT,     /* body, first; symbol: its index */
    XO_EXPR_IF,        /* condition, then, else */
    /* Conditions: */
    XO_EXPR_COMPARE, /* left, right; relation */
    XO_EXPR_AND,     /* left, right */
    XO_EXPR_OR,      /* left, right */
    XO_EXPR_NOT,     /* operand */
} xo_expr_kind;

typedef struct xo_expr {
    xo_expr_kind kind;
    const struct xo_expr **operands;
    size_t count;
    uint32_t symbol; /* its place in the problem's symbols */
    const fmpq *value;
    xo_relation relation;
} xo_expr;

typedef enum { XO_SYMBOL_VARIABLE, XO_SYMBOL_UNKNOWN, XO_SYMBOL_DEFINED } xo_symbol_kind;

/* Every variable is a symbol of its own, even where two share a name. An unknown is a real number,
 * or a real function of whole numbers. */
typedef struct {
    xo_symbol_kind kind;
    const char *name;
    size_t arity;
    const uint32_t *parameters; /* of a definition */
    const xo_expr *body;        /* of a definition, which may call itself and others */
} xo_symbol;

/* A whole-number variable from `first` up to `last`, which is NULL for no end. Both may use the
 * variables before it. */
typedef struct {
    uint32_t variable;
    const xo_expr *first;
    const xo_expr *last;
} xo_quantifier;

/* A zeroed one is empty. */
typedef struct {
    XO_ARRAY(xo_symbol) symbols;
    /* Comparisons, each true for all whole values of the variables that are free in it. */
    XO_ARRAY(const xo_expr *) assumptions;
    XO_ARRAY(xo_quantifier) quantifiers; /* the outermost first; there may be none */
    const xo_expr *left;
    const xo_expr *right;
    XO_ARRAY(fmpq *) numbers;
    xo_arena arena;
} xo_problem;

void xo_problem_clear(xo_problem *problem);

/* The problem owns what these give. The operands are copied. */
xo_expr *xo_expr_new(xo_problem *problem, xo_expr_kind kind, const xo_expr *const *operands,
                     size_t count);
xo_expr *xo_expr_number(xo_problem *problem, const fmpq_t value);

#endif
