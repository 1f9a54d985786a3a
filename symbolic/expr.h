/* Symbolic expressions: what sums, limits and proofs read in place of a sheet's code. */
#ifndef XO_SYMBOLIC_EXPR_H
#define XO_SYMBOLIC_EXPR_H

#include "numeric/number.h"

/* Each comment lists the operands, and the other fields that the kind uses. */
typedef enum {
    XO_EXPR_OPAQUE,   /* any; only an xo_oracle knows its value, which is a function of theirs */
    XO_EXPR_NUMBER,   /* value */
    XO_EXPR_VARIABLE, /* symbol: an index, or a parameter of a definition */
    XO_EXPR_UNKNOWN,  /* its arguments, if it has any; symbol */
    XO_EXPR_DEFINED,  /* its arguments, if it has any; symbol */
    XO_EXPR_INFINITY, /* only as the last value of a range */
    XO_EXPR_ADD,      /* left, right; so too the next five */
    XO_EXPR_SUBTRACT,
    XO_EXPR_MULTIPLY,
    XO_EXPR_DIVIDE,
    XO_EXPR_POWER,
    XO_EXPR_BINOMIAL,
    XO_EXPR_FACTORIAL, /* operand; so too the next three */
    XO_EXPR_ABS,
    XO_EXPR_SQRT,
    XO_EXPR_EXP,
    XO_EXPR_INVERSE_FACTORIAL, /* only as an atom of a normal form */
    XO_EXPR_DISTRIBUTION,      /* its arguments; formula */
    /* The next four are the aggregates. Each has one of three shapes, and in the first two its
     * symbol is the index.
     *   body, first, last and perhaps step: over a range;
     *   body, list: over the items of a list;
     *   list: of the items themselves. */
    XO_EXPR_SUM,
    XO_EXPR_PRODUCT,
    XO_EXPR_MIN,
    XO_EXPR_MAX,
    XO_EXPR_LIMIT,     /* body, first; symbol: its index */
    XO_EXPR_LIST,      /* items */
    XO_EXPR_GENERATED, /* any; a list that only an oracle can make, such as a loop's values */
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
    uint32_t symbol; /* its place in the pool's symbols */
    const fmpq *value;
    xo_relation relation;
    const struct xo_gamma_product *formula;

    const uint32_t *variables; /* the symbols of all that occur in it, in rising order */
    size_t variable_count;

    /* Opaque and generated parts with the same operation and symbol are the same function of their
     * operands. NULL for one that is not known to be the same as any other. */
    const void *operation;
    const void *origin; /* the oracle's own note of where it came from */
    bool evaluable;     /* the oracle can give its value */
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
    bool takes_whole;           /* a definition has no value at other arguments */
} xo_symbol;

/* The owner of some expressions and their symbols. A zeroed one is empty. */
typedef struct {
    XO_ARRAY(xo_symbol) symbols;
    XO_ARRAY(fmpq *) numbers;
    xo_arena arena;
} xo_expr_pool;

void xo_expr_pool_clear(xo_expr_pool *pool);
uint32_t xo_symbol_new(xo_expr_pool *pool, xo_symbol_kind kind, const char *name);

/* The list of operands is copied. It is NULL if any of them is. */
xo_expr *xo_expr_new(xo_expr_pool *pool, xo_expr_kind kind, const xo_expr *const *operands,
                     size_t count);
xo_expr *xo_expr_number(xo_expr_pool *pool, const fmpq_t value);
xo_expr *xo_expr_variable(xo_expr_pool *pool, uint32_t symbol);
xo_expr *xo_expr_si(xo_expr_pool *pool, slong value);

/* Each of these is NULL if an operand is. */
xo_expr *xo_expr_of(xo_expr_pool *pool, xo_expr_kind kind, const xo_expr *a, const xo_expr *b);
xo_expr *xo_expr_compare(xo_expr_pool *pool, const xo_expr *a, xo_relation relation,
                         const xo_expr *b);
xo_expr *xo_expr_if(xo_expr_pool *pool, const xo_expr *condition, const xo_expr *then,
                    const xo_expr *otherwise);

/* Of an unknown or a definition, with as many arguments as it takes. */
xo_expr *xo_expr_call(xo_expr_pool *pool, uint32_t symbol, const xo_expr *const *arguments);

/* A copy in which each outermost part that `change` gives an expression for has become that. */
const xo_expr *xo_expr_rewrite(xo_expr_pool *pool, const xo_expr *expr,
                               const xo_expr *(*change)(const xo_expr *part, void *data),
                               void *data);

bool xo_expr_has_variable(const xo_expr *expr, uint32_t symbol);

/* Value numbering: expressions that apply the same operation to operands with the same numbers get
 * the same number. A zeroed table is empty; the expressions outlive it. */
typedef struct {
    const xo_expr *expr;
    const uint32_t *operands;
} xo_numbered_expr;

typedef struct {
    XO_ARRAY(xo_numbered_expr) seen;
    xo_arena arena;
} xo_numbering;

void xo_numbering_clear(xo_numbering *numbering);

/* `operands` has the number of each. Numbers start at 1, and 0 is for an expression that is not
 * known to be the same as any other. */
uint32_t xo_value_number(xo_numbering *numbering, const xo_expr *expr, const uint32_t *operands);

/* The numeric machine, as symbolic code sees it. It holds a value for each variable in scope, and
 * evaluates nothing until it is asked, since a branch that is not taken may have no value. */
typedef struct xo_oracle xo_oracle;

struct xo_oracle {
    /* Of an evaluable expression. A truth is 0 or 1, and any other value clears `numeric`. */
    bool (*value)(xo_oracle *, xo_number *out, bool *numeric, const xo_expr *expr);
    /* Gives a failure the place of the expression, unless it has one. */
    void (*locate)(xo_oracle *, const xo_expr *expr);
    void (*locate_loop)(xo_oracle *, const xo_expr *aggregate); /* the part inside its brackets */

    /* Gives the parameters the values of the call's arguments, and `called` the definition with its
     * body. Unless it fails, `leave` must follow. */
    bool (*enter)(xo_oracle *, xo_symbol *called, const xo_expr *call);
    void (*leave)(xo_oracle *);

    /* Of an aggregate over a range: its step and number of values; the value of the index; and the
     * sum or product of all its terms. */
    bool (*range)(xo_oracle *, xo_number *step, xo_number *count, const xo_expr *aggregate);
    void (*assign)(xo_oracle *, const xo_expr *aggregate, const xo_number *index);
    bool (*total)(xo_oracle *, xo_number *out, const xo_expr *aggregate);
    /* Of an aggregate over a list: calls `visit` with the index at each item in turn. */
    bool (*each)(xo_oracle *, const xo_expr *aggregate, bool (*visit)(void *), void *data);
};

#endif
