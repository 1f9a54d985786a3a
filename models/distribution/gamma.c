/* Throughout,
 *
 *     P(a, x) = 1 - Q(a, x) = (integral from 0 to x of t^(a-1) e^-t dt) / Gamma(a)
 *     K = x^a e^-x / Gamma(a), the kernel      L = a - x
 *
 * Each method gives true bounds for any number of steps and any precision; too few of either
 * only make them wide or infinite. */
#include "models/distribution/gamma.h"

#include "numeric/functions.h"

#include <arb_hypgeom.h>
#include <assert.h>
#include <float.h>
#include <math.h>

/* ---- The point, its kernel and the methods --------------------------------------------------- */

enum {
    SIZING_BITS = 32,
    LOG_BITS = 24, /* before the point in the logarithm of a very small x */
};

/* log K is a sum of terms as large as a log x and x, whose leading bits cancel. */
static slong cancelled_bits(const xo_gamma_point *point) {
    const slong a_bits = arf_abs_bound_lt_2exp_si(arb_midref(point->a));
    const slong x_bits = arf_abs_bound_lt_2exp_si(arb_midref(point->u)) -
                         arf_abs_bound_lt_2exp_si(arb_midref(point->w));
    return FLINT_MAX(0, FLINT_MAX(a_bits, x_bits)) + LOG_BITS;
}

void xo_gamma_point_set(xo_gamma_point *out, const xo_number *x, const xo_number *a,
                        slong precision) {
    xo_number_ball(out->a, a, SIZING_BITS);
    xo_number_ball(out->u, x, SIZING_BITS);
    arb_one(out->w);
    precision += cancelled_bits(out);
    xo_number_ball(out->a, a, precision);
    arb_set_round_fmpz(out->u, fmpq_numref(x->fraction), precision);
    arb_set_round_fmpz(out->w, fmpq_denref(x->fraction), precision);
    arb_addmul(out->u, out->w, x->ball, precision);
    arb_neg(out->gap, out->u);
    arb_addmul(out->gap, out->a, out->w, precision);
}

void xo_gamma_point_clear(xo_gamma_point *point) {
    arb_clear(point->a);
    arb_clear(point->u);
    arb_clear(point->w);
    arb_clear(point->gap);
}

void xo_gamma_point_lower(xo_gamma_point *point, const arb_t span, slong precision) {
    const slong fine = precision + cancelled_bits(point);
    arb_sub(point->u, point->u, span, fine);
    arb_add(point->gap, point->gap, span, fine);
}

static void kernel(arb_t out, const xo_gamma_point *point, slong precision) {
    const slong fine = precision + cancelled_bits(point);
    arb_t part;
    arb_init(part);
    arb_div(part, point->u, point->w, fine);
    arb_log(out, part, fine);
    arb_mul(out, out, point->a, fine);
    arb_sub(out, out, part, fine);
    arb_lgamma(part, point->a, fine);
    arb_sub(out, out, part, fine);
    arb_exp(out, out, fine); /* Arb gives up on an argument far longer than the precision */
    arb_clear(part);
}

/* Both continued fractions have the form K w / (d_0 + c_1 / (d_1 + c_2 / (d_2 + ...))):
 *
 *     P = K / (L + 1 x / (L + 1 + 2 x / (L + 2 + ...)))
 *     Q = K / (1 - L + 1 (a - 1) / (3 - L + 2 (a - 2) / (5 - L + ...)))      (Legendre)
 *
 * If d_0 > 0, no element or remainder is negative, so two successive convergents bracket the
 * value. */
typedef struct {
    const xo_gamma_point *point;
    xo_tail tail;
} continued_fraction;

/* d_m = w (a - x + m) for the lower tail, and w (x - a + 2m + 1) for the upper. */
static void denominator(arb_t out, const continued_fraction *f, slong m, slong precision) {
    const bool lower = f->tail == XO_LOWER_TAIL;
    (lower ? arb_set : arb_neg)(out, f->point->gap);
    arb_addmul_si(out, f->point->w, lower ? m : 2 * m + 1, precision);
}

/* c_m = w^2 m x for the lower tail, and w^2 m (a - m) for the upper. */
static void fill_fraction(arb_mat_t matrix, slong m, const void *data, slong precision) {
    const continued_fraction *f = data;
    arb_ptr numerator = arb_mat_entry(matrix, 0, 1);
    if (f->tail == XO_LOWER_TAIL) {
        arb_set(numerator, f->point->u);
    } else {
        arb_sub_si(numerator, f->point->a, m, precision);
        arb_mul(numerator, numerator, f->point->w, precision);
    }
    arb_mul(numerator, numerator, f->point->w, precision);
    arb_mul_si(numerator, numerator, m, precision);
    denominator(arb_mat_entry(matrix, 0, 0), f, m, precision);
    arb_one(arb_mat_entry(matrix, 1, 0));
}

static bool outruns_shape(const xo_gamma_point *point, slong steps) {
    return arf_cmp_si(arb_midref(point->a), steps + 2) < 0;
}

bool xo_gamma_by_fraction(arb_t out, xo_tail tail, const xo_gamma_point *point, slong steps,
                          slong precision, xo_context *ctx) {
    const continued_fraction f = {point, tail};
    const xo_matrix_recurrence recurrence = {fill_fraction, &f, 2};
    if (tail == XO_UPPER_TAIL && outruns_shape(point, steps)) {
        /* c_a = 0 ends the fraction, and past any other a the elements are negative. */
        const slong whole = arf_get_si(arb_midref(point->a), ARF_RND_FLOOR);
        steps = arb_is_int(point->a) ? FLINT_MIN(steps, whole) : FLINT_MAX(0, whole - 2);
    }
    /* A row is the bottom and the top of a convergent; the first row is the later one. */
    arb_mat_t state;
    arb_t other;
    arb_mat_init(state, 2, 2);
    arb_init(other);
    denominator(arb_mat_entry(state, 0, 0), &f, 0, precision);
    arb_set(arb_mat_entry(state, 0, 1), point->w);
    arb_one(arb_mat_entry(state, 1, 0));
    const bool positive = arb_is_positive(arb_mat_entry(state, 0, 0)) &&
                          (tail == XO_LOWER_TAIL || steps > 0 || arb_is_int(point->a));
    const bool ok =
        !positive || xo_matrix_recurrence_run(state, &recurrence, steps, precision, ctx);
    arb_zero_pm_inf(out);
    if (ok && positive) {
        arb_div(out, arb_mat_entry(state, 0, 1), arb_mat_entry(state, 0, 0), precision);
        arb_div(other, arb_mat_entry(state, 1, 1), arb_mat_entry(state, 1, 0), precision);
        arb_union(out, out, other, precision);
        kernel(other, point, precision);
        arb_mul(out, out, other, precision);
    }
    arb_mat_clear(state);
    arb_clear(other);
    return ok;
}

/* The density at x - h t, over that at x, is (1 - h t / x)^(a-1) e^(h t). Its coefficients obey
 *
 *     x j c_j = h (j - L) c_(j-1) - h^2 c_(j-2)
 *
 * here multiplied by w^2, and the result is K h / x times its integral. */
bool xo_gamma_by_taylor(arb_t out, const xo_gamma_point *point, const arb_t span, slong steps,
                        slong precision, xo_context *ctx) {
    xo_taylor b = {0};
    arb_t factor;
    arb_init(factor);
    arb_mul(b.scale, point->u, point->w, precision);
    arb_neg(b.slope, span);
    arb_mul(b.slope, b.slope, point->gap, precision);
    arb_mul(b.skew, span, point->w, precision);
    arb_sqr(b.bend, span, precision);
    const bool ok = xo_taylor_integrate(out, &b, steps, precision, ctx);
    if (ok) {
        kernel(factor, point, precision);
        arb_mul(factor, factor, span, precision);
        arb_div(factor, factor, point->u, precision);
        arb_mul(out, out, factor, precision);
    }
    xo_taylor_clear(&b);
    arb_clear(factor);
    return ok;
}

/* ---- The choice of a method, in doubles ------------------------------------------------------ */

enum { MOST_STEPS_PER_BIT = 64 }; /* far more than the best method needs anywhere */

typedef struct {
    xo_tail tail;
    double a, x;
    double first; /* the fraction's first denominator, which is at least about 1/2 */
} point_in_doubles;

/* Runs the continued fraction until two convergents differ by less than 2^-bits of the later
 * one, or for more than `most` steps. */
static xo_tail_cost fraction_cost(const point_in_doubles *k, double bits, slong most) {
    const bool lower = k->tail == XO_LOWER_TAIL;
    double tops = INFINITY; /* the ratio of a convergent's top to that of the one before */
    double bottoms = k->first;
    double error = 0;
    slong steps = 0;
    while (error > -bits && steps <= most && (lower || (double)steps < k->a)) {
        const double m = (double)++steps;
        const double numerator = m * (lower ? k->x : k->a - m);
        const double denominator = k->first + (lower ? m : 2 * m);
        tops = denominator + numerator / tops;
        error += log2(fmax(XO_LEAST_DOUBLE, numerator / bottoms / tops));
        bottoms = denominator + numerator / bottoms;
    }
    return (xo_tail_cost){steps, 0};
}

xo_gamma_choice xo_gamma_choose(const xo_gamma_point *point, slong accuracy) {
    assert(arb_is_positive(point->u));
    arb_t excess;
    arb_init(excess);
    arb_sub(excess, point->w, point->gap, DBL_MANT_DIG);
    const double below = xo_tail_double_quotient(point->gap, point->w);
    const double above = xo_tail_double_quotient(excess, point->w);
    arb_clear(excess);
    const bool lower = below > above;
    const point_in_doubles k = {lower ? XO_LOWER_TAIL : XO_UPPER_TAIL, xo_tail_double(point->a),
                                xo_tail_double_quotient(point->u, point->w), fmax(below, above)};
    const double bits = xo_tail_target_bits(accuracy);
    const double step = xo_taylor_step(k.first, k.x, bits);
    const slong most = MOST_STEPS_PER_BIT * (slong)bits;
    const slong most_alone = step == 0 ? most : xo_taylor_break_even(bits);
    xo_gamma_choice choice = {.tail = k.tail};
    xo_tail_cost fraction = fraction_cost(&k, bits, most_alone);
    if (step != 0 && fraction.steps > most_alone) {
        const double h = step * k.x;
        const point_in_doubles far = {k.tail, k.a, lower ? k.x - h : k.x + h, k.first + h};
        const xo_tail_cost taylor = xo_taylor_cost(k.first * step, step, 0, h * step, bits);
        fraction = fraction_cost(&far, bits, most);
        fraction.lost_bits = taylor.lost_bits;
        choice.taylor_terms = taylor.steps;
        choice.taylor_step = lower ? step : -step;
    }
    choice.steps = fraction.steps;
    choice.precision = xo_tail_precision(fraction, bits);
    return choice;
}

/* ---- The entry points ------------------------------------------------------------------------ */

enum { ESTIMATE_BITS = 40, SPAN_BITS = 12, KERNEL_WORK = 200 };

static const xo_method FRACTION = {
    "the continued fraction of the incomplete gamma function",
    "its elements are positive, so successive convergents bracket the value",
    "docs/methods/tails.md"};
static const xo_method HYPERGEOMETRIC = {"Arb's incomplete gamma function",
                                         "ball arithmetic bounds every rounding and dropped term",
                                         "docs/methods/statistics.md"};
static const xo_method TAYLOR = {
    "the Taylor series of the gamma density, integrated across the mean",
    "a geometric series bounds the dropped terms", "docs/methods/tails.md"};
static const xo_method DENSITY = {"the Poisson term, by the logarithm of the gamma function",
                                  "ball arithmetic bounds every rounding", "docs/methods/tails.md"};

/* The chance between x and x - h. Moves the point to x - h. */
static bool take_taylor_step(arb_t out, xo_gamma_point *point, const xo_gamma_choice *choice,
                             xo_context *ctx) {
    xo_method_note(&ctx->methods, &TAYLOR);
    arb_t span;
    arb_init(span);
    arb_set_d(span, choice->taylor_step);
    arb_mul(span, span, point->u, SPAN_BITS);
    arb_get_mid_arb(span, span);
    const bool ok =
        xo_gamma_by_taylor(out, point, span, choice->taylor_terms, choice->precision, ctx);
    if (choice->tail == XO_UPPER_TAIL) {
        arb_neg(out, out);
    }
    xo_gamma_point_lower(point, span, choice->precision);
    arb_clear(span);
    return ok;
}

/* The smaller tail, for a shape that is not whole and too small for Legendre's fraction. */
static void by_arb(arb_t out, xo_tail *tail, const xo_gamma_point *point, slong precision) {
    arb_t x;
    arb_init(x);
    arb_div(x, point->u, point->w, precision + cancelled_bits(point));
    *tail = arb_is_positive(point->gap) || arf_cmp_si(arb_midref(x), 1) < 0 ? XO_LOWER_TAIL
                                                                            : XO_UPPER_TAIL;
    if (*tail == XO_LOWER_TAIL) {
        arb_hypgeom_gamma_lower(out, point->a, x, 1, precision);
    }
    if (*tail == XO_UPPER_TAIL || arf_cmp_d(arb_midref(out), 0.75) > 0) {
        *tail = XO_UPPER_TAIL;
        arb_hypgeom_gamma_upper(out, point->a, x, 1, precision + cancelled_bits(point));
    }
    arb_clear(x);
}

/* The tail away from the mean, at one end of the bounds of x. P rises with x, so two ends bound
 * it. */
static bool tail_at_corner(arb_t out, xo_tail *tail, bool highest, const xo_number *x,
                           const xo_number *a, xo_context *ctx) {
    xo_gamma_point point = {0};
    xo_number end;
    arb_t near;
    xo_number_init(&end);
    arb_init(near);
    xo_tail_corner(&end, x, highest);
    xo_gamma_point_set(&point, &end, a, ESTIMATE_BITS);
    bool ok = true;
    if (arb_is_positive(point.u)) {
        const xo_gamma_choice choice = xo_gamma_choose(&point, ctx->effort.accuracy);
        xo_gamma_point_set(&point, &end, a, choice.precision);
        *tail = choice.tail;
        if (!xo_number_is_whole(a) &&
            outruns_shape(&point, choice.tail == XO_UPPER_TAIL ? choice.steps : 0)) {
            xo_method_note(&ctx->methods, &HYPERGEOMETRIC);
            by_arb(out, tail, &point, choice.precision);
            ok = xo_work(ctx, (uint64_t)choice.precision);
        } else {
            xo_method_note(&ctx->methods, &FRACTION);
            ok =
                (choice.taylor_terms == 0 || take_taylor_step(near, &point, &choice, ctx)) &&
                xo_gamma_by_fraction(out, choice.tail, &point, choice.steps, choice.precision, ctx);
            arb_add(out, out, near, choice.precision);
        }
    } else {
        (arb_is_zero(point.u) ? arb_zero : arb_zero_pm_inf)(out);
        *tail = XO_LOWER_TAIL;
    }
    xo_gamma_point_clear(&point);
    xo_number_clear(&end);
    arb_clear(near);
    return ok;
}

static bool check_sizes(const xo_number *x, const xo_number *a, xo_context *ctx) {
    return xo_tail_check_size(x, ctx) && xo_tail_check_size(a, ctx) && xo_work(ctx, KERNEL_WORK);
}

bool xo_gamma_tail(xo_number *out, xo_tail tail, const xo_number *x, const xo_number *a,
                   xo_context *ctx) {
    if (xo_number_is_zero(x)) {
        xo_number_set_si(out, tail == XO_UPPER_TAIL);
        return true;
    }
    arb_t value, other;
    arb_init(value);
    arb_init(other);
    xo_tail found = XO_LOWER_TAIL;
    bool ok = check_sizes(x, a, ctx) && tail_at_corner(value, &found, false, x, a, ctx);
    if (ok && x->doubt) {
        xo_tail other_tail = XO_LOWER_TAIL;
        ok = tail_at_corner(other, &other_tail, true, x, a, ctx);
        xo_tail_join(value, found, other, other_tail, ctx->effort.precision);
    }
    ok = ok && xo_tail_set(out, tail, value, found, x->doubt | a->doubt | XO_IRRATIONAL, ctx);
    arb_clear(value);
    arb_clear(other);
    return ok;
}

bool xo_gamma_density(xo_number *out, const xo_number *x, const xo_number *a, xo_context *ctx) {
    assert(!xo_number_is_zero(x));
    const slong precision = ctx->effort.precision;
    xo_gamma_point point = {0};
    arb_t density;
    arb_init(density);
    bool ok = check_sizes(x, a, ctx);
    if (ok) {
        xo_method_note(&ctx->methods, &DENSITY);
        xo_gamma_point_set(&point, x, a, precision);
        kernel(density, &point, precision);
        arb_mul(density, density, point.w, precision);
        arb_div(density, density, point.u, precision);
        ok = xo_number_set_ball(out, density, x->doubt | a->doubt | XO_IRRATIONAL, ctx);
    }
    xo_gamma_point_clear(&point);
    arb_clear(density);
    return ok;
}
