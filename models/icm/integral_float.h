/* The integral of quadrature.h in doubles, or pairs of them: for large fields, to about 25
 * digits. */
#ifndef XO_MODELS_ICM_INTEGRAL_FLOAT_H
#define XO_MODELS_ICM_INTEGRAL_FLOAT_H

#include "models/icm/field.h"
#include "models/icm/quadrature.h"
#include "numeric/clocks/clocks.h"

/* A field and its rule rounded to doubles, or pairs of them, with what the rounding lost. Chips and
 * prizes are scaled by the powers of 2 that bring S and P below 1. */
typedef struct {
    xo_twofold *rates; /* first one for each result, and then those of the other players */
    size_t results;
    size_t others;
    xo_twofold *times;
    xo_twofold *weights; /* over their times */
    size_t time_count;
    xo_twofold *prizes;
    double x_error;     /* relative, of a rate and a time together */
    double prize_error; /* relative, of a prize and a weight together */
    mag_t prize_slack;  /* absolute, of the prizes that have no good relative error */
} xo_icm_doubles;

/* Clear the doubles even when this fails. */
bool xo_icm_doubles_init(xo_icm_doubles *out, const xo_field *field, const xo_icm_plan *plan,
                         bool twofold, xo_context *ctx);
void xo_icm_doubles_clear(xo_icm_doubles *doubles);

/* Applies only up to the accuracy that pairs of doubles reach: 87 bits at 10,000 players. */
xo_icm_cost xo_icm_float_cost(const xo_field *field, const xo_context *ctx);
bool xo_icm_float(xo_number *equities, const xo_field *field, xo_context *ctx);

#endif
