/* PRISM's arithmetic on exact numbers and balls. */
#ifndef XO_LANG_PRISM_ARITHMETIC_H
#define XO_LANG_PRISM_ARITHMETIC_H

#include "lang/prism/model.h"

/* The kind is from XO_PM_ADD to XO_PM_MAX. The output may alias an input. */
bool xo_pm_calculate(xo_number *out, xo_pm_kind kind, const xo_number *a, const xo_number *b,
                     xo_context *ctx);

/* The kind is XO_PM_FLOOR, XO_PM_CEIL or XO_PM_ROUND. The output may alias the input. */
bool xo_pm_round(xo_number *out, xo_pm_kind kind, const xo_number *x, xo_context *ctx);

/* Why an operator on two ints has no value for a right operand of this sign; NULL when it has. */
const char *xo_pm_int_fault(xo_pm_kind kind, slong right);

#endif
