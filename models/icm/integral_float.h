/* The integral of trapezoid.h in doubles, or pairs of them: for large fields, to about 25
 * digits. */
#ifndef XO_MODELS_ICM_INTEGRAL_FLOAT_H
#define XO_MODELS_ICM_INTEGRAL_FLOAT_H

#include "models/icm/field.h"
#include "models/icm/trapezoid.h"
#include "numeric/clocks/clocks.h"

/* A field and its nodes rounded to doubles, or pairs of them, with what the rounding lost. */
typedef struct {
    xo_twofold *rates; /* for each player, the share of the chips */
    xo_twofold *times; /* multiplied by the chips */
    size_t time_count;
    xo_twofold *prizes; /* shares of the top one, with their signs */
    double x_error;     /* relative, of a rate and a time together */
    double prize_error; /* relative */
    mag_t prize_slack;  /* absolute, of the prizes that have no good relative error */
} xo_icm_doubles;

void xo_icm_doubles_init(xo_icm_doubles *out, const xo_field *field, const xo_icm_nodes *nodes,
                         bool twofold);
void xo_icm_doubles_clear(xo_icm_doubles *doubles);

/* Applies only up to the accuracy that pairs of doubles reach: 84 bits at 10,000 players. */
xo_icm_cost xo_icm_float_cost(const xo_field *field, const xo_context *ctx);
bool xo_icm_float(xo_number *equities, const xo_field *field, xo_context *ctx);

#endif
