/* The integral of quadrature.h in fixed point: to any number of digits, for just the classes that
 * are wanted, and for the chance of each place. */
#ifndef XO_MODELS_ICM_INTEGRAL_FIXED_H
#define XO_MODELS_ICM_INTEGRAL_FIXED_H

#include "models/icm/quadrature.h"

typedef struct {
    const xo_field *field;
    slong accuracy;  /* relative to a chip share of the prizes */
    bool each_place; /* asks for the chance of each place, in place of equities */
} xo_icm_integrand;

xo_icm_cost xo_icm_fixed_cost(const xo_icm_integrand *question);

bool xo_icm_fixed(xo_number *equities, const xo_icm_integrand *question, xo_context *ctx);

/* As xo_icm_fixed, into results[class][0]; or with each_place, into results[class][place - 1]. */
bool xo_icm_fixed_rows(xo_number *const *results, const xo_icm_integrand *question,
                       xo_context *ctx);

/* The sizes of a sum, and the errors that go into it. Weights and prizes are scaled to at most 1.
 */
typedef struct {
    size_t players, places, nodes;
    mag_srcptr prize_sizes;
    mag_srcptr step, entry, chance, prize, weight;
} xo_icm_sum_errors;

/* With n players, m places, N nodes and the error e of a step, the error of the sum is at most
 *
 *       (the error of an entry) * (the sum of |prize|)
 *     + 2 n (e + the radius of p)        moving each p by r moves any chance by at most n r
 *     + m e + the radius of a prize      in the mean prize
 *     + 2 N (e + the radius of a weight) in the sum over nodes */
void xo_icm_sum_error(mag_t error, const xo_icm_sum_errors *of);

#endif
