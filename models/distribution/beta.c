#include "models/distribution/beta.h"

#include "exact/splitting.h"
#include "models/distribution/beta_bounds.h"
#include "models/distribution/beta_point.h"
#include "numeric/powers.h"
#include "numeric/require.h"

#include <math.h>

enum { KERNEL_WORK = 200 };

static const xo_method SYMMETRY = {"the symmetry of the beta distribution",
                                   "the value is exactly 1/2", "docs/methods/tails.md"};
static const xo_method SUM = {"the finite sum of the incomplete beta function",
                              "every term is an exact fraction", "docs/methods/tails.md"};
static const xo_method DENSITY = {"the beta density, by the logarithm of the gamma function",
                                  "ball arithmetic bounds every rounding", "docs/methods/tails.md"};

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
        xo_method_note(&ctx->methods, &SUM);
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
    const bool ok = xo_work(ctx, KERNEL_WORK) &&
                    xo_beta_smaller_tail(value, &found, x, a, b, ctx) &&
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

bool xo_beta_cdf(xo_number *out, const xo_number *x, const xo_number *a, const xo_number *b,
                 xo_context *ctx) {
    bool below = false;
    bool above = false;
    return xo_require_positive(a, "the shape a", ctx) &&
           xo_require_positive(b, "the shape b", ctx) &&
           xo_number_relate(&below, x, XO_LESS, &XO_NUMBER_ZERO, ctx) &&
           xo_number_relate(&above, x, XO_GREATER, &XO_NUMBER_ONE, ctx) &&
           xo_beta_tail(out, XO_LOWER_TAIL,
                        below   ? &XO_NUMBER_ZERO
                        : above ? &XO_NUMBER_ONE
                                : x,
                        a, b, ctx);
}

bool xo_beta_density(xo_number *out, const xo_number *x, const xo_number *a, const xo_number *b,
                     xo_context *ctx) {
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
