#include "models/distribution/fourfold_strides.h"

enum { SIZING_BITS = 64 };

/* f(x) is the term after x steps over the first, extended to any x by the gamma function. */
typedef struct {
    const xo_fourfold *table;
    const xo_stride_plan *plan;
    slong precision;
    fmpz_t span;       /* L, the strides together */
    arb_t log_first;   /* what xo_fourfold_divide_by_cells gives at 0 */
    arb_t first_slope; /* of log f at 0 */
} strided_sum;

/* From j = 2 on, coefficient j of log (n + t)! is at most n^(1 - j) / 2 in size. */
static void bound_coefficients(arb_poly_t series, const strided_sum *s, slong from, slong length) {
    fmpz_t least;
    mag_t shrink;
    arb_t bound;
    fmpz_init(least);
    mag_init(shrink);
    arb_init(bound);
    fmpz_sub(least, &s->table->falling[0], s->span);
    mag_set_fmpz_lower(shrink, fmpz_cmp(least, s->table->rising) < 0 ? least : s->table->rising);
    mag_inv(shrink, shrink);
    for (slong j = from; j < length; j++) {
        mag_pow_ui(arb_radref(bound), shrink, (ulong)j - 1);
        mag_mul_2exp_si(arb_radref(bound), arb_radref(bound), 1);
        arb_poly_set_coeff_arb(series, j, bound);
    }
    fmpz_clear(least);
    mag_clear(shrink);
    arb_clear(bound);
}

/* The Taylor series of f at `steps`. Its coefficients span many orders of size, which the plain
 * recurrence for an exponential keeps and Newton's method does not. */
static void expand(arb_poly_t out, const strided_sum *s, const fmpz_t steps, slong length) {
    arb_poly_set_arb(out, s->log_first);
    arb_poly_neg(out, out);
    const slong computed = FLINT_MIN(length, s->plan->log_length);
    xo_fourfold_divide_by_cells(out, s->table, steps, computed, s->precision);
    bound_coefficients(out, s, computed, length);
    arb_poly_exp_series_basecase(out, out, length, s->precision);
}

/* out += the sum of B_2m / (2m) (h^2m - 1) times the coefficient of t^(2m - 1) in `ends`. */
static void add_corrections(arb_t out, const strided_sum *s, const arb_poly_t ends) {
    arb_t weight, factor;
    arb_init(weight);
    arb_init(factor);
    for (slong order = 2; order <= 2 * s->plan->corrections; order += 2) {
        arb_set_fmpz(weight, s->plan->stride);
        arb_pow_ui(weight, weight, (ulong)order, s->precision);
        arb_sub_ui(weight, weight, 1, s->precision);
        arb_bernoulli_ui(factor, (ulong)order, s->precision);
        arb_mul(weight, weight, factor, s->precision);
        arb_div_si(weight, weight, order, s->precision);
        arb_poly_get_coeff_arb(factor, ends, order - 1);
        arb_addmul(out, weight, factor, s->precision);
    }
    arb_clear(weight);
    arb_clear(factor);
}

/* Within L of [0, L], log |f| is at most max(-g L, 2 g L) for the first slope g, plus
 * L^2 / 2 times the sum of 1 / (the least that a cell becomes). */
static void bound_near_span(arb_t out, const strided_sum *s) {
    arb_t part;
    fmpz_t least;
    arb_init(part);
    fmpz_init(least);
    arb_mul_2exp_si(out, s->first_slope, 1);
    arb_neg(part, s->first_slope);
    arb_max(out, out, part, SIZING_BITS);
    for (int i = 0; i < 4; i++) {
        fmpz_set(least, i < 2 ? &s->table->falling[i] : &s->table->rising[i - 2]);
        fmpz_submul_ui(least, s->span, i < 2 ? 2 : 1);
        if (fmpz_sgn(least) <= 0) {
            arb_indeterminate(out);
            break;
        }
        fmpz_mul_2exp(least, least, 1);
        arb_fmpz_div_fmpz(part, s->span, least, SIZING_BITS);
        arb_add(out, out, part, SIZING_BITS);
    }
    arb_mul_fmpz(out, out, s->span, SIZING_BITS);
    arb_exp(out, out, SIZING_BITS);
    arb_clear(part);
    fmpz_clear(least);
}

/* The remainders for the strides h and 1 are each at most |B_2M| (h / L)^2M L max |f|. */
static void allow_for_remainder(arb_t sum, const strided_sum *s) {
    const ulong order = 2 * (ulong)s->plan->corrections;
    arb_t bound, factor;
    arb_init(bound);
    arb_init(factor);
    bound_near_span(bound, s);
    arb_mul_fmpz(bound, bound, s->span, SIZING_BITS);
    arb_bernoulli_ui(factor, order, SIZING_BITS);
    arb_mul(bound, bound, factor, SIZING_BITS);
    arb_ui_pow_ui(factor, (ulong)s->plan->strides, order, SIZING_BITS);
    arb_div(bound, bound, factor, SIZING_BITS);
    arb_mul_2exp_si(bound, bound, 1);
    arb_add_error(sum, bound);
    arb_clear(bound);
    arb_clear(factor);
}

/* h f(0) + h f(h) + ... + h f(L) - (h - 1) (f(0) + f(L)) / 2, and f(L). */
static bool add_strides(arb_t out, arb_t last, const strided_sum *s, xo_context *ctx) {
    arb_poly_t series;
    arb_t ends;
    fmpz_t steps;
    arb_poly_init(series);
    arb_init(ends);
    fmpz_init(steps);
    arb_one(out);
    bool ok = true;
    for (slong j = 0; ok && j < s->plan->strides; j++) {
        fmpz_add(steps, steps, s->plan->stride);
        expand(series, s, steps, 1);
        arb_poly_get_coeff_arb(last, series, 0);
        arb_add(out, out, last, s->precision);
        ok = xo_work(ctx, (uint64_t)(XO_LOG_GAMMA_WORK + s->plan->corrections) * 4);
    }
    arb_add_ui(ends, last, 1, s->precision);
    arb_mul_2exp_si(ends, ends, -1);
    arb_sub(out, out, ends, s->precision);
    arb_mul_fmpz(out, out, s->plan->stride, s->precision);
    arb_add(out, out, ends, s->precision);
    arb_poly_clear(series);
    arb_clear(ends);
    fmpz_clear(steps);
    return ok;
}

bool xo_fourfold_by_strides(arb_t out, const xo_fourfold *table, const xo_stride_plan *plan,
                            slong precision, xo_context *ctx) {
    strided_sum s = {
        .table = table, .plan = plan, .precision = xo_fourfold_log_precision(table, precision)};
    const fmpz_t start = {0};
    arb_poly_t near, far;
    arb_t last;
    arb_poly_init(near);
    arb_poly_init(far);
    arb_init(last);
    fmpz_mul_si(s.span, plan->stride, plan->strides);
    xo_fourfold_divide_by_cells(near, table, start, 2, s.precision);
    arb_poly_get_coeff_arb(s.log_first, near, 0);
    arb_poly_get_coeff_arb(s.first_slope, near, 1);
    const bool ok = add_strides(out, last, &s, ctx);
    if (ok) {
        expand(near, &s, start, 2 * plan->corrections);
        expand(far, &s, s.span, 2 * plan->corrections);
        arb_poly_sub(near, near, far, s.precision);
        add_corrections(out, &s, near);
        allow_for_remainder(out, &s);
        xo_fourfold_allow_for_rest(out, last, table, s.span);
    }
    arb_poly_clear(near);
    arb_poly_clear(far);
    arb_clear(last);
    fmpz_clear(s.span);
    arb_clear(s.log_first);
    arb_clear(s.first_slope);
    return ok;
}
