/* Throughout, with B the beta function,
 *
 *     I_x(a, b) = (integral from 0 to x of t^(a-1) (1-t)^(b-1) dt) / B(a, b) = 1 - I_y(b, a)
 *     y = 1 - x      K = x^a y^b / B(a, b), the kernel      L = a - (a + b) x
 *
 * The tail away from the mean, where L >= 0, is computed, and the other is 1 minus it. Each
 * method gives true bounds for any number of steps and any precision; too few of either only
 * make them wide or infinite. */
#include "models/distribution/beta.h"

#include "exact/splitting.h"
#include "numeric/functions.h"

#include <assert.h>
#include <math.h>

/* ---- The point and its kernel ---------------------------------------------------------------- */

enum {
    SIZING_BITS = 32,
    LOG_BITS = 24,      /* before the point in the logarithm of a very small x */
    BOUND_BITS = 64,    /* for an error bound */
    ESTIMATE_BITS = 40, /* for the point from which a method is chosen */
    SPAN_BITS = 12,     /* a short Taylor step keeps the coefficients short */
    KERNEL_WORK = 200,
};

/* log K is a sum of terms as large as max(a, b) |log x|, whose leading bits cancel. */
static slong cancelled_bits(const xo_beta_point *point) {
    const slong a_bits = arf_abs_bound_lt_2exp_si(arb_midref(point->a));
    const slong b_bits = arf_abs_bound_lt_2exp_si(arb_midref(point->b));
    return FLINT_MAX(0, FLINT_MAX(a_bits, b_bits)) + LOG_BITS;
}

void xo_beta_point_set(xo_beta_point *out, const xo_number *x, const xo_number *a,
                       const xo_number *b, slong precision) {
    xo_number_ball(out->a, a, SIZING_BITS);
    xo_number_ball(out->b, b, SIZING_BITS);
    precision += cancelled_bits(out);
    xo_number_ball(out->a, a, precision);
    xo_number_ball(out->b, b, precision);
    arb_set_fmpz(out->u, fmpq_numref(x->fraction));
    arb_set_fmpz(out->w, fmpq_denref(x->fraction));
    arb_sub(out->v, out->w, out->u, precision);
    arb_set_round(out->u, out->u, precision);
    arb_set_round(out->w, out->w, precision);
    arb_addmul(out->u, out->w, x->ball, precision);
    arb_submul(out->v, out->w, x->ball, precision);
    arb_mul(out->gap, out->a, out->v, precision);
    arb_submul(out->gap, out->b, out->u, precision);
}

void xo_beta_point_clear(xo_beta_point *point) {
    arb_clear(point->a);
    arb_clear(point->b);
    arb_clear(point->u);
    arb_clear(point->v);
    arb_clear(point->w);
    arb_clear(point->gap);
}

void xo_beta_point_mirror(xo_beta_point *point) {
    arb_swap(point->a, point->b);
    arb_swap(point->u, point->v);
    arb_neg(point->gap, point->gap);
}

void xo_beta_point_lower(xo_beta_point *point, const arb_t span, slong precision) {
    const slong fine = precision + cancelled_bits(point);
    arb_sub(point->u, point->u, span, fine);
    arb_add(point->v, point->v, span, fine);
    arb_addmul(point->gap, point->a, span, fine);
    arb_addmul(point->gap, point->b, span, fine);
}

/* x^a. */
static void x_to_the_a(arb_t out, const xo_beta_point *point, slong precision) {
    const slong fine = precision + cancelled_bits(point);
    arb_div(out, point->u, point->w, fine);
    arb_pow(out, out, point->a, fine);
}

/* sum -= power * log(1 + rest / part), which loses nothing when the rest is tiny. */
static void add_log_share(arb_t sum, const arb_t power, const arb_t part, const arb_t rest,
                          slong precision) {
    arb_t logarithm;
    arb_init(logarithm);
    arb_div(logarithm, rest, part, precision);
    arb_log1p(logarithm, logarithm, precision);
    arb_submul(sum, power, logarithm, precision);
    arb_clear(logarithm);
}

/* 1 / B(a, b), by a rising product when the smaller of the two is whole and small. */
static void reciprocal_beta(arb_t out, const xo_beta_point *point, slong precision) {
    const bool a_is_less = arf_cmp(arb_midref(point->a), arb_midref(point->b)) < 0;
    arb_srcptr less = a_is_less ? point->a : point->b;
    arb_srcptr more = a_is_less ? point->b : point->a;
    arb_t part;
    arb_init(part);
    if (arb_is_int(less) && arf_cmp_si(arb_midref(less), precision / 4) <= 0) {
        const ulong count = (ulong)arf_get_si(arb_midref(less), ARF_RND_NEAR);
        arb_rising_ui(out, more, count, precision);
        arb_fac_ui(part, count - 1, precision);
        arb_div(out, out, part, precision);
    } else {
        arb_add(out, less, more, precision);
        arb_lgamma(out, out, precision);
        arb_lgamma(part, less, precision);
        arb_sub(out, out, part, precision);
        arb_lgamma(part, more, precision);
        arb_sub(out, out, part, precision);
        arb_exp(out, out, precision);
    }
    arb_clear(part);
}

void xo_beta_kernel(arb_t out, const xo_beta_point *point, slong precision) {
    const slong fine = precision + cancelled_bits(point);
    arb_t powers;
    arb_init(powers);
    add_log_share(powers, point->a, point->u, point->v, fine);
    add_log_share(powers, point->b, point->v, point->u, fine);
    arb_exp(powers, powers, fine);
    reciprocal_beta(out, point, fine);
    arb_mul(out, out, powers, precision);
    arb_clear(powers);
}

/* ---- The methods ----------------------------------------------------------------------------- */

/* out *= x + shift */
static void times_shifted(arb_t out, const arb_t x, slong shift, slong precision) {
    arb_t factor;
    arb_init(factor);
    arb_add_si(factor, x, shift, precision);
    arb_mul(out, out, factor, precision);
    arb_clear(factor);
}

/* out *= kernel / divisor */
static void times_kernel(arb_t out, const xo_beta_point *point, const arb_t divisor,
                         slong precision) {
    arb_t kernel;
    arb_init(kernel);
    xo_beta_kernel(kernel, point, precision);
    arb_mul(out, out, kernel, precision);
    arb_div(out, out, divisor, precision);
    arb_clear(kernel);
}

/* For a whole b, I_x(a, b) = x^a times the sum of (a)_j y^j / j! over j < b. Horner's rule adds
 * it. */
static void by_sum(arb_t out, const xo_beta_point *point, slong precision) {
    assert(arb_is_int(point->b));
    arb_t factor;
    arb_init(factor);
    arb_div(factor, point->v, point->w, precision);
    arb_one(out);
    for (slong j = arf_get_si(arb_midref(point->b), ARF_RND_NEAR) - 1; j > 0; j--) {
        arb_mul(out, out, factor, precision);
        times_shifted(out, point->a, j - 1, precision);
        arb_div_si(out, out, j, precision);
        arb_add_si(out, out, 1, precision);
    }
    x_to_the_a(factor, point, precision);
    arb_mul(out, out, factor, precision);
    arb_clear(factor);
}

/* The continued fraction of DiDonato and Morris. With s = a + 2m, I_x(a, b) = K / T_0, where
 *
 *     T_m = m + m (b - m) x / (s - 1) + (a + m) (L + 1 + m (1 + y)) / (s + 1)
 *             + (b - m - 1) (a + b + m) R_m / (s + 1)
 *     R_m = (a + m) (m + 1) x^2 / ((s + 1) T_(m+1))
 *
 * This is step m with its denominators cleared. The first row holds the convergent, and the
 * second the one before it times s - 1. */
static void fill_fraction(arb_mat_t matrix, slong m, const void *data, slong precision) {
    const xo_beta_point *point = data;
    arb_ptr beta = arb_mat_entry(matrix, 0, 0);
    arb_ptr alpha = arb_mat_entry(matrix, 0, 1);
    arb_ptr carry = arb_mat_entry(matrix, 1, 0);
    arb_t part;
    arb_init(part);
    arb_add_si(carry, point->a, 2 * m - 1, precision);
    arb_add_si(part, point->a, 2 * m + 1, precision);
    arb_mul_si(part, part, m, precision);

    /* beta = (s - 1) ((a + m) (gap + w + m (w + v)) + m (s + 1) w) + m (s + 1) (b - m) u */
    arb_set(beta, point->gap);
    arb_addmul_si(beta, point->w, m + 1, precision);
    arb_addmul_si(beta, point->v, m, precision);
    times_shifted(beta, point->a, m, precision);
    arb_addmul(beta, part, point->w, precision);
    arb_mul(beta, beta, carry, precision);
    arb_mul(alpha, part, point->u, precision);
    times_shifted(alpha, point->b, -m, precision);
    arb_add(beta, beta, alpha, precision);

    /* alpha = m (s + 1) (b - m) u^2 (a + m - 1) (a + b + m - 1) */
    arb_mul(alpha, alpha, point->u, precision);
    times_shifted(alpha, point->a, m - 1, precision);
    arb_add(part, point->a, point->b, precision);
    times_shifted(alpha, part, m - 1, precision);
    arb_clear(part);
}

/* R_m is a weighted mean of t (x - t) / (1 - t) over 0 < t < x, so
 *
 *     0 <= R_m <= (1 - sqrt y)^2 = (x / (1 + sqrt y))^2
 *
 * The steps after m therefore add between 0 and `out` = w (b - m - 1) (a + b + m) max R_m, which
 * may be negative. */
static void fraction_rest(arb_t out, const xo_beta_point *point, slong m, slong precision) {
    arb_t part;
    arb_init(part);
    arb_mul(part, point->v, point->w, BOUND_BITS);
    arb_sqrt(part, part, BOUND_BITS);
    arb_add(part, part, point->w, BOUND_BITS);
    arb_div(part, point->u, part, BOUND_BITS);
    arb_sqr(part, part, BOUND_BITS);
    arb_get_ubound_arf(arb_midref(out), part, BOUND_BITS);
    mag_zero(arb_radref(out));
    arb_mul(out, out, point->w, precision);
    times_shifted(out, point->b, -m - 1, precision);
    arb_add(part, point->a, point->b, precision);
    times_shifted(out, part, m, precision);
    arb_clear(part);
}

/* The value is (top + e top') / (bottom + e bottom') for some e between 0 and `rest`. If the
 * denominator is positive at both ends, that is monotonic in e, and the two end values bound it. */
static void enclose_fraction(arb_t out, const arb_mat_t state, const arb_t rest, slong precision) {
    arb_t top, bottom;
    arb_init(top);
    arb_init(bottom);
    arb_set(top, arb_mat_entry(state, 0, 1));
    arb_set(bottom, arb_mat_entry(state, 0, 0));
    const bool starts_positive = arb_is_positive(bottom);
    arb_div(out, top, bottom, precision);
    arb_addmul(top, rest, arb_mat_entry(state, 1, 1), precision);
    arb_addmul(bottom, rest, arb_mat_entry(state, 1, 0), precision);
    if (starts_positive && arb_is_positive(bottom)) {
        arb_div(top, top, bottom, precision);
        arb_union(out, out, top, precision);
    } else {
        arb_zero_pm_inf(out);
    }
    arb_clear(top);
    arb_clear(bottom);
}

bool xo_beta_by_fraction(arb_t out, const xo_beta_point *point, slong steps, slong precision,
                         xo_context *ctx) {
    const xo_matrix_recurrence recurrence = {fill_fraction, point, 5};
    arb_mat_t state;
    arb_t rest;
    arb_mat_init(state, 2, 2);
    arb_init(rest);
    arb_add(arb_mat_entry(state, 0, 0), point->gap, point->w, precision);
    times_shifted(arb_mat_entry(state, 0, 0), point->a, 0, precision);
    arb_one(arb_mat_entry(state, 1, 0));
    arb_set(arb_mat_entry(state, 0, 1), point->w);
    times_shifted(arb_mat_entry(state, 0, 1), point->a, 1, precision);
    const bool ok = xo_matrix_recurrence_run(state, &recurrence, steps, precision, ctx);
    if (ok) {
        fraction_rest(rest, point, steps, precision);
        enclose_fraction(out, state, rest, precision);
        xo_beta_kernel(rest, point, precision);
        arb_mul(out, out, rest, precision);
    }
    arb_mat_clear(state);
    arb_clear(rest);
    return ok;
}

/* I_x(a, b) = K / a times the sum of (a + b)_j x^j / (a + 1)_j over j >= 0, so term j is the one
 * before it times (a + b + j - 1) u / ((a + j) w). */
static void fill_series(arb_mat_t matrix, slong j, const void *data, slong precision) {
    const xo_beta_point *point = data;
    arb_ptr top = arb_mat_entry(matrix, 0, 0);
    arb_ptr bottom = arb_mat_entry(matrix, 1, 1);
    arb_add(top, point->a, point->b, precision);
    arb_add_si(top, top, j - 1, precision);
    arb_mul(top, top, point->u, precision);
    arb_set(arb_mat_entry(matrix, 1, 0), top);
    arb_add_si(bottom, point->a, j, precision);
    arb_mul(bottom, bottom, point->w, precision);
}

/* The ratio (a + b + j) x / (a + 1 + j) tends monotonically to x, so from j = steps on it is at
 * most the larger of its first value and x. */
static void series_ratio(mag_t out, const xo_beta_point *point, slong steps) {
    arb_mat_t next;
    arb_t ratio, x;
    arb_mat_init(next, 2, 2);
    arb_init(ratio);
    arb_init(x);
    fill_series(next, steps + 1, point, BOUND_BITS);
    arb_div(ratio, arb_mat_entry(next, 0, 0), arb_mat_entry(next, 1, 1), BOUND_BITS);
    arb_div(x, point->u, point->w, BOUND_BITS);
    arb_max(ratio, ratio, x, BOUND_BITS);
    arb_get_mag(out, ratio);
    arb_mat_clear(next);
    arb_clear(ratio);
    arb_clear(x);
}

bool xo_beta_by_series(arb_t out, const xo_beta_point *point, slong steps, slong precision,
                       xo_context *ctx) {
    const xo_matrix_recurrence recurrence = {fill_series, point, 1};
    mag_t ratio;
    mag_init(ratio);
    series_ratio(ratio, point, steps);
    const bool ok = xo_sum_recurrence(out, &recurrence, 1, steps, ratio, precision, ctx);
    if (ok) {
        times_kernel(out, point, point->a, precision);
    }
    mag_clear(ratio);
    return ok;
}

/* The density at x - h t, over that at x, is (1 - h t / x)^(a-1) (1 + h t / y)^(b-1). Its
 * coefficients obey
 *
 *     x y j c_j = h (j (y - x) - L) c_(j-1) + h^2 (j - a - b) c_(j-2)
 *
 * here multiplied by w^2, and the result is K h / (x y) times its integral. */
bool xo_beta_by_taylor(arb_t out, const xo_beta_point *point, const arb_t span, slong steps,
                       slong precision, xo_context *ctx) {
    xo_taylor b = {0};
    arb_mul(b.scale, point->u, point->v, precision);
    arb_mul(b.slope, point->gap, span, precision);
    arb_neg(b.slope, b.slope);
    arb_sub(b.skew, point->v, point->u, precision);
    arb_mul(b.skew, b.skew, span, precision);
    arb_sqr(b.square, span, precision);
    arb_add(b.bend, point->a, point->b, precision);
    arb_mul(b.bend, b.bend, b.square, precision);
    const bool ok = xo_taylor_integrate(out, &b, steps, precision, ctx);
    if (ok) {
        arb_mul(out, out, span, precision);
        arb_mul(out, out, point->w, precision);
        times_kernel(out, point, b.scale, precision);
    }
    xo_taylor_clear(&b);
    return ok;
}

/* ---- The choice of a method, in doubles ------------------------------------------------------ */

enum {
    MOST_STEPS_PER_BIT = 64, /* far more than the best method needs anywhere */
    MOST_SUM_TERMS = 32,
};

static const double SERIES_STEP_COST = 0.6; /* in steps of the continued fraction */
static const double ALTERNATING_LOSS = 1.5; /* bits in a step with a negative element */

typedef struct {
    double a, b, x, y;
    double lambda; /* L */
    bool whole_b;
} point_in_doubles;

/* Runs the continued fraction until the difference of two convergents is below 2^-bits of the
 * first difference, or for more than `most` steps. */
static xo_tail_cost fraction_cost(const point_in_doubles *k, double bits, slong most) {
    double growth = k->a / (k->a + 1) * (k->lambda + 1); /* of the convergents' denominators */
    double error = 0;
    slong steps = 0;
    while (error > -bits && steps <= most && !(k->whole_b && (double)steps + 1 == k->b)) {
        const double m = (double)++steps;
        const double below = k->a + (2 * m - 1);
        const double left = m * k->x * (k->b == m ? -0x1p-50 * m : k->b - m);
        const double alpha = (k->a + (m - 1)) / below * ((k->a + k->b + (m - 1)) * k->x / below);
        const double beta =
            m + left / below + (k->a + m) / (below + 2) * (k->lambda + 1 + m * (1 + k->y));
        const double added = alpha / growth * left;
        growth = steps == 1 ? beta : beta + added;
        error += log2(fmax(XO_LEAST_DOUBLE, fabs(added / growth)));
    }
    return (xo_tail_cost){steps, ALTERNATING_LOSS * fmax(0, (double)steps - k->b)};
}

/* Runs the series of the other tail until its rest is below 2^-bits of its first term. The bits
 * of its largest term are lost when the sum is subtracted from 1. Sizes are logarithms to base
 * 2. */
static xo_tail_cost series_cost(const point_in_doubles *k, double bits, slong most) {
    double term = 0;
    double peak = 0;
    for (slong steps = 0; steps <= most; steps++) {
        const double ratio = (k->a + k->b + (double)steps) * k->y / (k->b + 1 + (double)steps);
        const double later = fmax(ratio, k->y);
        if (later < 1 - 0x1p-20 && term < -bits && term - log2(1 - later) < -bits) {
            return (xo_tail_cost){steps, peak};
        }
        term += log2(fmax(XO_LEAST_DOUBLE, ratio));
        peak = fmax(peak, term);
    }
    return (xo_tail_cost){most + 1, 0};
}

static xo_beta_choice choice_of(xo_beta_method method, xo_tail_cost r, double bits) {
    return (xo_beta_choice){
        .method = method, .steps = r.steps, .precision = xo_tail_precision(r, bits)};
}

static xo_beta_choice choose_taylor(const point_in_doubles *k, double step, double bits,
                                    slong most) {
    const double h = step * k->x * k->y;
    const point_in_doubles far = {
        k->a, k->b, k->x - h, k->y + h, k->lambda + (k->a + k->b) * h, k->whole_b};
    const xo_tail_cost taylor = xo_taylor_cost(k->lambda * step, fabs(k->y - k->x) * step, h * step,
                                               (k->a + k->b) * h * step, bits);
    xo_tail_cost fraction = fraction_cost(&far, bits, most);
    fraction.lost_bits = fmax(fraction.lost_bits, taylor.lost_bits);
    xo_beta_choice choice = choice_of(XO_BETA_TAYLOR, fraction, bits);
    choice.taylor_terms = taylor.steps;
    choice.taylor_step = step;
    return choice;
}

static xo_beta_choice choose_fraction_or_series(const point_in_doubles *k, double bits,
                                                slong most) {
    const xo_tail_cost fraction = fraction_cost(k, bits, most);
    const slong most_terms = (slong)((double)fraction.steps / SERIES_STEP_COST);
    /* The tail is at least about kernel / (lambda + b + 1), and the other starts at kernel / b. */
    const double series_bits = bits + log2(k->lambda + k->b + 1) - log2(k->b);
    const xo_tail_cost series = series_cost(k, series_bits, most_terms);
    return series.steps < most_terms ? choice_of(XO_BETA_SERIES, series, series_bits)
                                     : choice_of(XO_BETA_FRACTION, fraction, bits);
}

/* The bits lost by computing this tail as 1 minus the other, for a whole a. They are at most
 * -log2 of its first term, C(a + b - 1, a) x^a y^b. */
static double subtraction_loss(const point_in_doubles *k) {
    double size = k->b * (k->x < k->y ? log1p(-k->x) / M_LN2 : log2(k->y));
    for (int j = 0; j < (int)k->a; j++) {
        size += log2(k->x) + log2((k->b + j) / (j + 1));
    }
    return k->x > XO_LEAST_DOUBLE && k->b > XO_LEAST_DOUBLE ? -size : INFINITY;
}

xo_beta_choice xo_beta_choose(const xo_beta_point *point, slong accuracy) {
    assert(!arb_is_negative(point->gap));
    const point_in_doubles k = {xo_tail_double(point->a),
                                xo_tail_double(point->b),
                                xo_tail_double_quotient(point->u, point->w),
                                xo_tail_double_quotient(point->v, point->w),
                                xo_tail_double_quotient(point->gap, point->w),
                                arb_is_int(point->b)};
    /* With a tiny a the tail below the mean may be within about a of 1. */
    const double bits = xo_tail_target_bits(accuracy) + fmax(0, -log2(k.a));
    if (k.whole_b && k.b <= MOST_SUM_TERMS) {
        return choice_of(XO_BETA_SUM, (xo_tail_cost){(slong)k.b, 0}, bits);
    }
    const double loss = arb_is_int(point->a) && k.a <= MOST_SUM_TERMS ? subtraction_loss(&k) : bits;
    if (loss < bits) {
        return choice_of(XO_BETA_OTHER_SUM, (xo_tail_cost){(slong)k.a, loss}, bits);
    }
    const slong most = MOST_STEPS_PER_BIT * (slong)bits;
    const double step = xo_taylor_step(k.lambda, (k.a + k.b) * k.x * k.y, bits);
    if (step == 0) {
        return choose_fraction_or_series(&k, bits, most);
    }
    const slong break_even = xo_taylor_break_even(bits);
    const xo_tail_cost fraction = fraction_cost(&k, bits, break_even);
    return fraction.steps <= break_even ? choice_of(XO_BETA_FRACTION, fraction, bits)
                                        : choose_taylor(&k, step, bits, most);
}

/* ---- A tail as a ball ------------------------------------------------------------------------ */

static const xo_method SHORT_SUM = {"the finite sum of the incomplete beta function",
                                    "no term is dropped, and ball arithmetic bounds every rounding",
                                    "docs/methods/tails.md"};
static const xo_method FRACTION = {
    "the continued fraction of the incomplete beta function",
    "the dropped steps lie in a known range, and its two ends bracket the value",
    "docs/methods/tails.md"};
static const xo_method SERIES = {"the series of the incomplete beta function",
                                 "a geometric series bounds the dropped terms",
                                 "docs/methods/tails.md"};
static const xo_method TAYLOR = {
    "the Taylor series of the beta density, integrated across the mean",
    "a geometric series bounds the dropped terms", "docs/methods/tails.md"};

/* I_x = I_(x-h) + the integral of the density from x - h to x. Moves the point to x - h. */
static bool by_fraction_and_taylor(arb_t out, xo_beta_point *point, const xo_beta_choice *choice,
                                   xo_context *ctx) {
    const slong precision = choice->precision;
    arb_t span, rest;
    arb_init(span);
    arb_init(rest);
    arb_set_d(span, choice->taylor_step);
    arb_mul(span, span, point->u, ESTIMATE_BITS);
    arb_mul(span, span, point->v, ESTIMATE_BITS);
    arb_div(span, span, point->w, SPAN_BITS);
    arb_get_mid_arb(span, span);
    bool ok = xo_beta_by_taylor(out, point, span, choice->taylor_terms, precision, ctx);
    xo_beta_point_lower(point, span, precision);
    ok = ok && xo_beta_by_fraction(rest, point, choice->steps, precision, ctx);
    arb_add(out, out, rest, precision);
    arb_clear(span);
    arb_clear(rest);
    return ok;
}

static bool apply_choice(arb_t out, xo_beta_point *point, const xo_beta_choice *choice,
                         xo_context *ctx) {
    const bool by_other = choice->method == XO_BETA_OTHER_SUM || choice->method == XO_BETA_SERIES;
    bool ok = true;
    if (by_other) {
        xo_beta_point_mirror(point);
    }
    switch (choice->method) {
    case XO_BETA_SUM:
    case XO_BETA_OTHER_SUM:
        xo_method_note(&ctx->methods, &SHORT_SUM);
        by_sum(out, point, choice->precision);
        break;
    case XO_BETA_FRACTION:
        xo_method_note(&ctx->methods, &FRACTION);
        ok = xo_beta_by_fraction(out, point, choice->steps, choice->precision, ctx);
        break;
    case XO_BETA_SERIES:
        xo_method_note(&ctx->methods, &SERIES);
        ok = xo_beta_by_series(out, point, choice->steps, choice->precision, ctx);
        break;
    case XO_BETA_TAYLOR:
        xo_method_note(&ctx->methods, &FRACTION);
        xo_method_note(&ctx->methods, &TAYLOR);
        ok = by_fraction_and_taylor(out, point, choice, ctx);
        break;
    }
    if (by_other) {
        xo_tail_complement(out, choice->precision);
    }
    return ok;
}

/* An end of wide bounds may lie outside the domain, where no method holds. */
static bool is_inside_domain(const xo_beta_point *point) {
    return arb_is_positive(point->a) && arb_is_positive(point->b) && arb_is_positive(point->u) &&
           arb_is_positive(point->v);
}

/* The smaller tail, and which it is. The arguments have no radius, so they can be read again at
 * the precision that the chosen method needs. */
static bool tail_at(arb_t out, xo_tail *tail, const xo_number *x, const xo_number *a,
                    const xo_number *b, xo_context *ctx) {
    xo_beta_point point = {0};
    xo_beta_point_set(&point, x, a, b, ESTIMATE_BITS);
    bool upper = arf_sgn(arb_midref(point.gap)) < 0;
    bool ok = true;
    arb_zero_pm_inf(out);
    if (arb_is_nonpositive(point.b)) {
        arb_zero(out);
        upper = false;
    } else if (arb_is_zero(point.u) || arb_is_zero(point.v)) {
        arb_zero(out);
        upper = arb_is_zero(point.v);
    } else if (is_inside_domain(&point)) {
        if (upper) {
            xo_beta_point_mirror(&point);
        }
        const xo_beta_choice choice = xo_beta_choose(&point, ctx->effort.accuracy);
        xo_beta_point_set(&point, x, a, b, choice.precision);
        if (upper) {
            xo_beta_point_mirror(&point);
        }
        ok = apply_choice(out, &point, &choice, ctx);
        if (arf_cmp_2exp_si(arb_midref(out), -1) > 0) {
            xo_tail_complement(out, choice.precision);
            upper = !upper;
        }
    }
    *tail = upper ? XO_UPPER_TAIL : XO_LOWER_TAIL;
    xo_beta_point_clear(&point);
    return ok;
}

/* I_x(a, b) rises with x and b and falls with a, so two corners bound it. */
static bool tail_at_corner(arb_t out, xo_tail *tail, bool highest, const xo_number *x,
                           const xo_number *a, const xo_number *b, xo_context *ctx) {
    xo_number *ends = xo_numbers_new(3);
    xo_tail_corner(&ends[0], x, highest);
    xo_tail_corner(&ends[1], a, !highest);
    xo_tail_corner(&ends[2], b, highest);
    const bool ok = tail_at(out, tail, &ends[0], &ends[1], &ends[2], ctx);
    xo_numbers_free(ends, 3);
    return ok;
}

/* The smaller tail, and which it is. The bounds are infinite when those of x reach past 0 or 1,
 * or those of a reach 0. */
static bool smaller_tail(arb_t out, xo_tail *tail, const xo_number *x, const xo_number *a,
                         const xo_number *b, xo_context *ctx) {
    if (!x->doubt && !a->doubt && !b->doubt) {
        return tail_at(out, tail, x, a, b, ctx);
    }
    arb_t other;
    arb_init(other);
    xo_tail other_tail = XO_LOWER_TAIL;
    const bool ok = tail_at_corner(out, tail, false, x, a, b, ctx) &&
                    tail_at_corner(other, &other_tail, true, x, a, b, ctx);
    xo_tail_join(out, *tail, other, other_tail, ctx->effort.precision);
    arb_clear(other);
    return ok;
}

/* ---- Exact values, and the entry points ------------------------------------------------------ */

static const xo_method SYMMETRY = {"the symmetry of the beta distribution",
                                   "the value is exactly 1/2", "docs/methods/tails.md"};
static const xo_method EXACT_SUM = {"the finite sum of the incomplete beta function",
                                    "every term is an exact fraction", "docs/methods/tails.md"};
static const xo_method DENSITY = {"the beta density, by the logarithm of the gamma function",
                                  "ball arithmetic bounds every rounding", "docs/methods/tails.md"};

/* Why a result is not exact. With whole a and b it is a fraction in x. */
static xo_doubt doubt_of(const xo_number *x, const xo_number *a, const xo_number *b) {
    if (xo_number_is_whole(a) && xo_number_is_whole(b)) {
        return x->doubt ? x->doubt : XO_ROUNDED;
    }
    return x->doubt | a->doubt | b->doubt | XO_IRRATIONAL;
}

static bool sum_is_cheap(const fmpq_t x, const fmpq_t a, const fmpq_t b, const xo_context *ctx) {
    const double terms = fmpq_get_d(b);
    const double size = fmpq_get_d(a) + terms;
    const double x_bits = fmpz_dlog(fmpq_denref(x)) / M_LN2;
    const double a_bits = 2 * fmpz_dlog(fmpq_denref(a)) / M_LN2;
    const double bits = size * x_bits + terms * a_bits;
    const double unreduced = terms * (x_bits + a_bits + log2(size + 1));
    const double work =
        log2(terms + 1) * xo_multiplication_work(unreduced) + xo_gcd_work(fmax(bits, unreduced));
    return xo_exact_is_cheap(ctx, 2 * bits, work);
}

/* out *= the sum of (a)_j (1 - x)^j / j! over j < b. */
static bool multiply_by_sum(fmpq_t out, const fmpq_t x, const fmpq_t a, ulong b, xo_context *ctx) {
    xo_term_ratio ratio = {0};
    fmpq_t sum;
    fmpq_init(sum);
    fmpz_sub(ratio.top_step, fmpq_denref(x), fmpq_numref(x));
    fmpz_mul(ratio.top, ratio.top_step, fmpq_numref(a));
    fmpz_mul(ratio.top_step, ratio.top_step, fmpq_denref(a));
    fmpz_mul(ratio.bottom, fmpq_denref(x), fmpq_denref(a));
    fmpz_set(ratio.bottom_step, ratio.bottom);
    const bool ok = xo_split_sum(fmpq_numref(sum), fmpq_denref(sum), &ratio, b, ctx);
    if (ok) {
        fmpq_canonicalise(sum);
        fmpq_mul(out, out, sum);
    }
    fmpq_clear(sum);
    fmpz_clear(ratio.top);
    fmpz_clear(ratio.top_step);
    fmpz_clear(ratio.bottom);
    fmpz_clear(ratio.bottom_step);
    return ok;
}

/* For a whole b, I_x(a, b) is x^a times a sum of b terms, and a fraction when x^a is one.
 * The sum runs over the smaller whole parameter. `out` is written only when `found`. */
static bool try_exactly(bool *found, xo_number *out, xo_tail tail, const xo_number *x,
                        const xo_number *a, const xo_number *b, xo_context *ctx) {
    const bool mirrored =
        xo_number_is_whole(a) && (!xo_number_is_whole(b) || fmpq_cmp(a->fraction, b->fraction) < 0);
    const xo_number *power = mirrored ? b : a;
    const xo_number *terms = mirrored ? a : b;
    if (x->doubt || power->doubt || !xo_number_is_whole(terms) ||
        !sum_is_cheap(x->fraction, power->fraction, terms->fraction, ctx)) {
        return true;
    }
    xo_number base, value;
    xo_number_init(&base);
    xo_number_init(&value);
    xo_number_set(&base, x);
    if (mirrored) {
        fmpq_sub_si(base.fraction, base.fraction, 1);
        fmpq_neg(base.fraction, base.fraction);
    }
    bool ok = xo_number_pow(&value, &base, power, ctx);
    *found = ok && xo_number_is_exact(&value);
    if (*found) {
        xo_method_note(&ctx->methods, &EXACT_SUM);
        ok = multiply_by_sum(value.fraction, base.fraction, power->fraction,
                             fmpz_get_ui(fmpq_numref(terms->fraction)), ctx);
        if (mirrored != (tail == XO_UPPER_TAIL)) {
            fmpq_sub_si(value.fraction, value.fraction, 1);
            fmpq_neg(value.fraction, value.fraction);
        }
        xo_number_swap(out, &value);
    }
    xo_number_clear(&base);
    xo_number_clear(&value);
    return ok;
}

static bool is_symmetric(const xo_number *x, const xo_number *a, const xo_number *b) {
    return xo_number_identical(x, &XO_NUMBER_HALF) && xo_number_is_exact(a) &&
           xo_number_identical(a, b);
}

static bool tail_as_ball(xo_number *out, xo_tail tail, const xo_number *x, const xo_number *a,
                         const xo_number *b, xo_context *ctx) {
    const xo_doubt doubt = doubt_of(x, a, b);
    arb_t value;
    arb_init(value);
    xo_tail found = XO_LOWER_TAIL;
    const bool ok = xo_work(ctx, KERNEL_WORK) && smaller_tail(value, &found, x, a, b, ctx) &&
                    xo_tail_set(out, tail, value, found, doubt, ctx);
    arb_clear(value);
    return ok;
}

bool xo_beta_tail(xo_number *out, xo_tail tail, const xo_number *x, const xo_number *a,
                  const xo_number *b, xo_context *ctx) {
    if (xo_number_is_zero(x) || xo_number_is_one(x)) {
        xo_number_set_si(out, xo_number_is_one(x) == (tail == XO_LOWER_TAIL));
        return true;
    }
    if (is_symmetric(x, a, b)) {
        xo_method_note(&ctx->methods, &SYMMETRY);
        xo_number_set(out, x);
        return true;
    }
    bool found = false;
    return xo_tail_check_size(a, ctx) && xo_tail_check_size(b, ctx) &&
           try_exactly(&found, out, tail, x, a, b, ctx) &&
           (found || tail_as_ball(out, tail, x, a, b, ctx));
}

bool xo_beta_density(xo_number *out, const xo_number *x, const xo_number *a, const xo_number *b,
                     xo_context *ctx) {
    assert(!xo_number_is_zero(x) && !xo_number_is_one(x));
    if (!xo_tail_check_size(a, ctx) || !xo_tail_check_size(b, ctx) || !xo_work(ctx, KERNEL_WORK)) {
        return false;
    }
    const slong precision = ctx->effort.precision;
    xo_method_note(&ctx->methods, &DENSITY);
    xo_beta_point point = {0};
    arb_t value;
    arb_init(value);
    xo_beta_point_set(&point, x, a, b, precision);
    xo_beta_kernel(value, &point, precision);
    arb_mul(value, value, point.w, precision);
    arb_mul(value, value, point.w, precision);
    arb_div(value, value, point.u, precision);
    arb_div(value, value, point.v, precision);
    const bool ok = xo_number_set_ball(out, value, doubt_of(x, a, b), ctx);
    arb_clear(value);
    xo_beta_point_clear(&point);
    return ok;
}
