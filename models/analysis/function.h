/* Real functions of a few variables, as shared trees of operations: the terms of series and limits,
 * and integrands. docs/methods/analysis.md describes all of this folder.
 *
 * A function never changes, and lives as long as its pool. Each constructor simplifies, gives the
 * same pointer for the same operands, and gives NULL after a failure or for a NULL operand. */
#ifndef XO_MODELS_ANALYSIS_FUNCTION_H
#define XO_MODELS_ANALYSIS_FUNCTION_H

#include "numeric/tracker.h"

#include <acb.h>
#include <flint/fmpq_poly.h>

/* Each comment lists the operands, and the other fields that the kind uses. */
typedef enum {
    XO_FN_CONSTANT, /* value */
    XO_FN_VARIABLE, /* tag: its number. One that is `whole` is also at least 0. */
    XO_FN_ADD,      /* left, right; so too the next two */
    XO_FN_MULTIPLY,
    XO_FN_DIVIDE,
    XO_FN_POWER, /* base, constant exponent */
    XO_FN_EXP,   /* operand; so too the next four */
    XO_FN_LOG,
    XO_FN_SPECIAL, /* tag: its xo_operator */
    XO_FN_SIGN,    /* (-1) to a whole power */
    XO_FN_FLOOR,
    XO_FN_HURWITZ,    /* a, constant s other than 1: the sum of (a + k)^-s over k >= 0 */
    XO_FN_INCOMPLETE, /* x, a and perhaps b, as in xo_incomplete; tag: 1 for the upper tail */
    XO_FN_BRANCH,     /* a guard, then the values where it is below, at and above 0 */
    XO_FN_UNDEFINED,  /* name: why */
    XO_FN_BOUNDED,    /* some value from -1 to 1 */
    XO_FN_VANISHING,  /* some value that tends to 0 */
} xo_fn_kind;

enum { XO_FN_OPERANDS = 4 };

typedef struct xo_fn {
    xo_fn_kind kind;
    int tag;
    struct xo_fn *operands[XO_FN_OPERANDS]; /* up to the first NULL */
    xo_number value;
    uint32_t variables;   /* a bit for each that it holds */
    xo_signs signs;       /* that it can have */
    bool whole;           /* wherever it has a value */
    bool periodic;        /* it holds a sine, a sign or a floor */
    const char *name;     /* NULL, or what the user calls it */
    struct xo_fn *source; /* NULL, or the part of the user's function that it was made from */

    /* What the walk with that stamp has found for it. */
    uint64_t stamp;
    void *found;
    uint64_t ball_stamp;
    acb_t ball;
} xo_fn;

/* A zeroed one with a context is empty. */
typedef struct {
    xo_context *ctx;
    XO_ARRAY(xo_fn *) all;
    xo_index index;
    xo_arena arena;
    uint64_t stamps;
    bool varied; /* some constant rests on a rounded input */
} xo_fn_pool;

void xo_fn_pool_clear(xo_fn_pool *pool);

xo_fn *xo_fn_constant(xo_fn_pool *pool, const xo_number *value);
xo_fn *xo_fn_ratio(xo_fn_pool *pool, slong top, slong bottom);
xo_fn *xo_fn_pi(xo_fn_pool *pool);
xo_fn *xo_fn_variable(xo_fn_pool *pool, int number, bool whole);

/* Variable 0, for a range on which it is above 0. */
xo_fn *xo_fn_positive_variable(xo_fn_pool *pool);

/* Of the last three kinds, which hold the variables given. The reason is copied. */
xo_fn *xo_fn_leaf(xo_fn_pool *pool, xo_fn_kind kind, uint32_t variables, const char *reason);

xo_fn *xo_fn_add(xo_fn_pool *pool, xo_fn *a, xo_fn *b);
xo_fn *xo_fn_sub(xo_fn_pool *pool, xo_fn *a, xo_fn *b);
xo_fn *xo_fn_mul(xo_fn_pool *pool, xo_fn *a, xo_fn *b);
xo_fn *xo_fn_div(xo_fn_pool *pool, xo_fn *a, xo_fn *b);
xo_fn *xo_fn_pow(xo_fn_pool *pool, xo_fn *base, xo_fn *exponent);
xo_fn *xo_fn_neg(xo_fn_pool *pool, xo_fn *a);
xo_fn *xo_fn_add_si(xo_fn_pool *pool, xo_fn *a, slong b);

/* XO_OP_EXP, XO_OP_LOG, XO_OP_FLOOR or a special function. */
xo_fn *xo_fn_apply(xo_fn_pool *pool, xo_operator kind, xo_fn *a);
xo_fn *xo_fn_sign(xo_fn_pool *pool, xo_fn *exponent);
xo_fn *xo_fn_hurwitz(xo_fn_pool *pool, xo_fn *a, xo_fn *s);

/* `b` is NULL for the gamma function. */
xo_fn *xo_fn_incomplete(xo_fn_pool *pool, bool upper, xo_fn *x, xo_fn *a, xo_fn *b);

/* The values for a guard below, at and above 0. */
xo_fn *xo_fn_branch(xo_fn_pool *pool, xo_fn *guard, xo_fn *const values[3]);

/* The value where the guard has one of the signs, and none elsewhere. */
xo_fn *xo_fn_require(xo_fn_pool *pool, xo_fn *guard, xo_signs signs, xo_fn *value);

/* With `value` in the place of that variable. */
xo_fn *xo_fn_substitute(xo_fn_pool *pool, xo_fn *f, int variable, xo_fn *value);

static inline bool xo_fn_has(const xo_fn *f, int variable) {
    return (f->variables >> variable & 1) != 0;
}

static inline bool xo_fn_is_constant(const xo_fn *f) {
    return f && f->kind == XO_FN_CONSTANT;
}

static inline bool xo_fn_is_zero(const xo_fn *f) {
    return xo_fn_is_constant(f) && xo_number_is_zero(&f->value);
}

static inline bool xo_fn_is_one(const xo_fn *f) {
    return xo_fn_is_constant(f) && xo_number_is_one(&f->value);
}

/* f = slope variable + rest. The slope is constant, and what is not linear stays in the rest. */
typedef struct {
    xo_fn *slope;
    xo_fn *rest;
} xo_fn_line;

xo_fn_line xo_fn_split_line(xo_fn_pool *pool, xo_fn *f, int variable);

/* Whether f is a short polynomial in that variable alone, with fractions for coefficients. */
bool xo_fn_get_polynomial(fmpq_poly_t out, const xo_fn *f, int variable);
xo_fn *xo_fn_of_polynomial(xo_fn_pool *pool, const fmpq_poly_t polynomial, xo_fn *at);

/* Appends the part of the user's function that f was made from, briefly. */
void xo_fn_write(xo_text *text, const xo_fn *f);

#endif
