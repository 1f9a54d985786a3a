#include "models/distribution/tail.h"

#include "numeric/functions.h"

#include <assert.h>
#include <math.h>

/* ---- Arguments and results ------------------------------------------------------------------- */

enum { SIZING_BITS = 32, CORNER_BITS = 64, MOST_CORNER_BITS = 1 << 23 };

static const double MOST_SIZE = 1e250; /* so that the choice of a method fits in doubles */

bool xo_tail_check_size(const xo_number *size, xo_context *ctx) {
    arf_t lower, upper;
    arf_init(lower);
    arf_init(upper);
    xo_number_bounds(lower, upper, size, SIZING_BITS);
    const bool within = arf_cmp_d(upper, MOST_SIZE * (1 + 1e-6)) <= 0;
    const bool past = arf_cmp_d(lower, MOST_SIZE) > 0;
    arf_clear(lower);
    arf_clear(upper);
    if (!within && !past) {
        return xo_imprecise(ctx, size->doubt, "this distribution's size is not known well enough");
    }
    return within ||
           xo_fail(ctx, XO_LIMIT, "this distribution's size is past the limit of 10^250") ||
           xo_cure(ctx, "use a smaller count, mean or number of tries");
}

bool xo_tail_count(xo_number *count, const xo_number *k, xo_context *ctx) {
    bool negative = false;
    if (!xo_number_relate(&negative, k, XO_LESS, &XO_NUMBER_ZERO, ctx)) {
        return xo_imprecise(ctx, k->doubt, "the count cannot be told from zero");
    }
    if (negative) {
        xo_number_set_si(count, -1);
        return true;
    }
    return xo_number_floor(count, k, ctx);
}

bool xo_mass_count(xo_number *count, bool *possible, const xo_number *k, xo_context *ctx) {
    *possible = false;
    return xo_tail_count(count, k, ctx) &&
           (fmpq_sgn(count->fraction) < 0 || xo_number_relate(possible, k, XO_EQUAL, count, ctx));
}

void xo_tail_corner(xo_number *out, const xo_number *x, bool upper) {
    xo_number_set(out, x);
    if (x->doubt) {
        const slong known = FLINT_MIN(arb_rel_accuracy_bits(x->ball), MOST_CORNER_BITS);
        const slong precision = arb_bits(x->ball) + CORNER_BITS + FLINT_MAX(0, known);
        (upper ? arb_get_ubound_arf : arb_get_lbound_arf)(arb_midref(out->ball), x->ball,
                                                          precision);
        mag_zero(arb_radref(out->ball));
    }
}

void xo_tail_complement(arb_t x, slong precision) {
    arb_sub_si(x, x, 1, precision);
    arb_neg(x, x);
}

void xo_tail_join(arb_t out, xo_tail tail, arb_t other, xo_tail other_tail, slong precision) {
    if (other_tail != tail) {
        xo_tail_complement(other, precision);
    }
    arb_union(out, out, other, precision);
}

bool xo_tail_set(xo_number *out, xo_tail wanted, const arb_t value, xo_tail found, xo_doubt doubt,
                 xo_context *ctx) {
    const bool ok = xo_number_set_ball(out, value, doubt, ctx);
    if (ok && found != wanted) {
        xo_number_complement(out, out, ctx);
    }
    return ok;
}

/* ---- Series ---------------------------------------------------------------------------------- */

enum { BOUND_BITS = 64 };

bool xo_sum_recurrence(arb_t out, const xo_matrix_recurrence *recurrence, slong order, slong steps,
                       const mag_t ratio, slong precision, xo_context *ctx) {
    assert(order == 1 || order == 2);
    arb_mat_t state; /* the second column carries the common denominator */
    mag_t largest, rest;
    arb_mat_init(state, order + 1, 2);
    mag_init(largest);
    mag_init(rest);
    arb_ptr denominator = arb_mat_entry(state, order, 1);
    arb_one(arb_mat_entry(state, 0, 0));
    arb_one(arb_mat_entry(state, order, 0));
    arb_one(denominator);
    const bool ok = xo_matrix_recurrence_run(state, recurrence, steps, precision, ctx);
    for (slong row = 0; row < order; row++) {
        arb_div(out, arb_mat_entry(state, row, 0), denominator, precision);
        arb_get_mag(rest, out);
        mag_max(largest, largest, rest);
    }
    arb_div(out, arb_mat_entry(state, order, 0), denominator, precision);
    /* With t the largest of the latest terms, the i-th further group of `order` terms has none
     * above t r^i, so |rest| <= order t r / (1 - r). */
    mag_mul_2exp_si(largest, largest, order - 1);
    mag_geom_series(rest, ratio, 1);
    mag_mul(rest, rest, largest);
    arb_add_error_mag(out, rest);
    arb_mat_clear(state);
    mag_clear(largest);
    mag_clear(rest);
    return ok;
}

void xo_taylor_clear(xo_taylor *taylor) {
    arb_clear(taylor->scale);
    arb_clear(taylor->slope);
    arb_clear(taylor->skew);
    arb_clear(taylor->square);
    arb_clear(taylor->bend);
}

/* The rows are the integrated terms c_j / (j + 1) and c_(j-1) / j, and the sum. */
static void fill_taylor(arb_mat_t matrix, slong j, const void *data, slong precision) {
    const xo_taylor *b = data;
    arb_ptr near = arb_mat_entry(matrix, 0, 0);
    arb_ptr far = arb_mat_entry(matrix, 0, 1);
    arb_ptr bottom = arb_mat_entry(matrix, 1, 0);
    arb_set(near, b->slope);
    arb_addmul_si(near, b->skew, j, precision);
    arb_mul_si(near, near, j, precision);
    arb_set(far, b->bend);
    arb_submul_si(far, b->square, j, precision);
    arb_mul_si(far, far, 1 - j, precision);
    arb_mul_si(bottom, b->scale, j * (j + 1), precision);
    arb_set(arb_mat_entry(matrix, 2, 0), near);
    arb_set(arb_mat_entry(matrix, 2, 1), far);
    arb_set(arb_mat_entry(matrix, 2, 2), bottom);
}

/* For j > N = steps, dividing the recurrence by scale j gives |c_j| <= r max(|c_(j-1)|,
 * |c_(j-2)|), with
 *
 *     r = ((|slope| + bend) / (N + 1) + |skew| + square) / scale
 *
 * The integrated terms c_j / (j + 1) then obey the same bound. */
static void taylor_ratio(mag_t out, const xo_taylor *b, slong steps) {
    arb_t sum, part;
    arb_init(sum);
    arb_init(part);
    arb_abs(sum, b->slope);
    arb_add(sum, sum, b->bend, BOUND_BITS);
    arb_div_si(sum, sum, steps + 1, BOUND_BITS);
    arb_abs(part, b->skew);
    arb_add(sum, sum, part, BOUND_BITS);
    arb_add(sum, sum, b->square, BOUND_BITS);
    arb_div(sum, sum, b->scale, BOUND_BITS);
    arb_get_mag(out, sum);
    arb_clear(sum);
    arb_clear(part);
}

bool xo_taylor_integrate(arb_t out, const xo_taylor *taylor, slong steps, slong precision,
                         xo_context *ctx) {
    assert(!arb_is_nonpositive(taylor->scale) && !arb_is_negative(taylor->square) &&
           !arb_is_negative(taylor->bend));
    const xo_matrix_recurrence recurrence = {fill_taylor, taylor, 2};
    mag_t ratio;
    mag_init(ratio);
    taylor_ratio(ratio, taylor, steps);
    const bool ok = xo_sum_recurrence(out, &recurrence, 2, steps, ratio, precision, ctx);
    mag_clear(ratio);
    return ok;
}

/* ---- Cost estimates, on which no bound rests ------------------------------------------------- */

enum {
    DOUBLE_BITS = 53,
    MARGIN_BITS = 16,
    DIFFERENCE_DEGREE = 6, /* xo_matrix_recurrence_run loses fewer bits when the steps double */
    KERNEL_STEPS = 40,     /* steps of a fraction that cost as much as one more kernel */
};

/* A fraction is fast from sqrt(TAYLOR_DISTANCE bits) standard deviations out. */
static const double TAYLOR_DISTANCE = 0.25;
static const double MOST_TAYLOR_STEP = 0.2; /* keeps x - h far from the density's singularities */
static const double TAYLOR_STEPS_PER_BIT = 2.5;

double xo_tail_double(const arb_t x) {
    return fmax(XO_LEAST_DOUBLE, arf_get_d(arb_midref(x), ARF_RND_NEAR));
}

double xo_tail_double_quotient(const arb_t top, const arb_t bottom) {
    arb_t quotient;
    arb_init(quotient);
    arb_div(quotient, top, bottom, DOUBLE_BITS);
    const double value = xo_tail_double(quotient);
    arb_clear(quotient);
    return value;
}

double xo_tail_target_bits(slong accuracy) {
    return (double)(accuracy + MARGIN_BITS);
}

slong xo_tail_precision(xo_tail_cost cost, double bits) {
    return (slong)(bits + cost.lost_bits + DIFFERENCE_DEGREE * log2((double)cost.steps + 2));
}

double xo_taylor_step(double gap, double variance, double bits) {
    const double reach = sqrt(TAYLOR_DISTANCE * bits * variance);
    const bool fits = reach <= MOST_TAYLOR_STEP * variance;
    return fits && gap < 0.9 * reach ? (reach - gap) / variance : 0;
}

slong xo_taylor_break_even(double bits) {
    return (slong)(TAYLOR_STEPS_PER_BIT * bits) + KERNEL_STEPS;
}

/* Follows a majorant of the Taylor coefficients, as the ratio of each to the one before. */
xo_tail_cost xo_taylor_cost(double slope, double skew, double square, double bend, double bits) {
    double ratio = 1;
    double term = 0;
    double peak = 0;
    slong steps = 0;
    while (term > -bits || (slope + bend) / (double)steps + skew + square > 0.9) {
        const double j = (double)++steps;
        ratio = slope / j + skew + (bend / j + square) / ratio;
        term += log2(ratio);
        peak = fmax(peak, term);
    }
    return (xo_tail_cost){steps + 1, peak};
}
