/* The operations on numbers, as trackers and provenances know them. */
#ifndef XO_NUMERIC_OPERATORS_H
#define XO_NUMERIC_OPERATORS_H

#include "numeric/number.h"

typedef enum {
    XO_OP_ADD,
    XO_OP_SUBTRACT,
    XO_OP_MULTIPLY,
    XO_OP_DIVIDE,
    XO_OP_POWER,
    XO_OP_MIN,
    XO_OP_MAX,
    XO_OP_EXP,
    XO_OP_LOG,
    XO_OP_ABS,
    XO_OP_FLOOR,
    XO_OP_PI,
    XO_OP_SIN, /* the special functions, as far as XO_OP_ERFC: see numeric/special.h */
    XO_OP_COS,
    XO_OP_TAN,
    XO_OP_ASIN,
    XO_OP_ACOS,
    XO_OP_ATAN,
    XO_OP_SINH,
    XO_OP_COSH,
    XO_OP_TANH,
    XO_OP_GAMMA,
    XO_OP_LOGGAMMA,
    XO_OP_DIGAMMA,
    XO_OP_ZETA,
    XO_OP_ERF,
    XO_OP_ERFC,
    XO_OP_FACTORIAL,
    XO_OP_OTHER,    /* a tracker has no rule for it */
    XO_OP_COMPOSED, /* of others, which a tracker follows one by one; so too the next two */
    XO_OP_LOG_BASE,
    XO_OP_BINOMIAL,
    XO_OPERATORS,
} xo_operator;

/* One of the two functions does it with plain numbers. */
typedef struct {
    xo_operator kind;
    const char *name; /* in a certificate */
    bool (*unary)(xo_number *, const xo_number *, xo_context *);
    bool (*binary)(xo_number *, const xo_number *, const xo_number *, xo_context *);
    /* NULL, or the derivative of a function of one number, from x and its value there. */
    bool (*derivative)(xo_number *, xo_operator, const xo_number *x, const xo_number *value,
                       xo_context *);
} xo_arithmetic_rule;

#endif
