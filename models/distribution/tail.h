/* What the tails of the distributions share: reading arguments, summing a series with a bound on
 * its rest, and estimating what a method will cost. */
#ifndef XO_MODELS_DISTRIBUTION_TAIL_H
#define XO_MODELS_DISTRIBUTION_TAIL_H

#include "numeric/number.h"
#include "numeric/recurrence.h"

typedef enum { XO_LOWER_TAIL, XO_UPPER_TAIL } xo_tail;

static inline xo_tail xo_tail_other(xo_tail tail) {
    return tail == XO_LOWER_TAIL ? XO_UPPER_TAIL : XO_LOWER_TAIL;
}

/* Refuses a positive parameter past 10^250. */
bool xo_tail_check_size(const xo_number *size, xo_context *ctx);

/* count = floor(k), or -1 for any negative k. The count is inexact when k is long or has wide
 * bounds, and its own bounds may then reach below 0. */
bool xo_tail_count(xo_number *count, const xo_number *k, xo_context *ctx);

/* As xo_tail_count, and tells whether k is one of 0, 1, 2, ...; if so the count is exact. */
bool xo_mass_count(xo_number *count, bool *possible, const xo_number *k, xo_context *ctx);

/* One end of the bounds of x, as a number whose ball has no radius. */
void xo_tail_corner(xo_number *out, const xo_number *x, bool upper);

/* x = 1 - x. */
void xo_tail_complement(arb_t x, slong precision);

/* Widens `out`, a value of `tail`, to hold `other`, a value of `other_tail`. May overwrite
 * `other`. */
void xo_tail_join(arb_t out, xo_tail tail, arb_t other, xo_tail other_tail, slong precision);

/* Stores the `wanted` tail, given the value of the `found` one. If they differ the result is
 * kept as 1 - value, so a result next to 1 loses no digits. */
bool xo_tail_set(xo_number *out, xo_tail wanted, const arb_t value, xo_tail found, xo_doubt doubt,
                 xo_context *ctx);

/* Encloses t_0 + t_1 + ..., where t_0 = 1, by adding the terms up to t_steps. The rows of the
 * recurrence are the latest `order` terms and then their sum; its last diagonal entry is the
 * denominator of the step. No later term may exceed `ratio` times the largest of the `order`
 * before it, in size. The bounds are infinite from a ratio of 1. */
bool xo_sum_recurrence(arb_t out, const xo_matrix_recurrence *recurrence, slong order, slong steps,
                       const mag_t ratio, slong precision, xo_context *ctx);

/* The Taylor series, sum of c_j t^j, of a density at x - h t over the density at x. Its
 * differential equation gives
 *
 *     c_0 = 1,    scale j c_j = (slope + j skew) c_(j-1) + (j square - bend) c_(j-2)
 *
 * Continued fractions converge slowly near the mean, so there a tail is taken at x - h and this
 * series is integrated over the step from x - h to x. A zeroed struct is initialised. */
typedef struct {
    arb_t scale, slope, skew, square, bend;
} xo_taylor;

void xo_taylor_clear(xo_taylor *taylor);

/* The integral of the series over t from 0 to 1, from its terms up to c_steps. */
bool xo_taylor_integrate(arb_t out, const xo_taylor *taylor, slong steps, slong precision,
                         xo_context *ctx);

#define XO_LEAST_DOUBLE 1e-280 /* estimates round smaller values up to this */

/* What a method is expected to need, found by running it in doubles. */
typedef struct {
    slong steps;      /* more than were allowed when the method is too slow */
    double lost_bits; /* to cancellation */
} xo_tail_cost;

/* x and top / bottom as doubles, and at least XO_LEAST_DOUBLE. */
double xo_tail_double(const arb_t x);
double xo_tail_double_quotient(const arb_t top, const arb_t bottom);

/* The relative accuracy that a method aims for, and the precision at which it reaches that. */
double xo_tail_target_bits(slong accuracy);
slong xo_tail_precision(xo_tail_cost cost, double bits);

/* The Taylor step h, over the variance, that takes a point `gap` from the mean to where a
 * continued fraction is fast. It is 0 when the point is there already or the step would be too
 * long. */
double xo_taylor_step(double gap, double variance, double bits);

/* The number of steps of a continued fraction that cost as much as a Taylor step. */
slong xo_taylor_break_even(double bits);

/* The cost of xo_taylor_integrate, from the sizes of the coefficients over the scale. */
xo_tail_cost xo_taylor_cost(double slope, double skew, double square, double bend, double bits);

#endif
