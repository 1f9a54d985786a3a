#include "numeric/powers.h"

#include "numeric/require.h"
#include "numeric/rounding.h"
#include "numeric/trace.h"

#include <math.h>

enum {
    MOST_EXP_BITS = 1024, /* exp takes arguments below 2^this */
    TINY_BITS = 32,       /* exp of less than 2^-this keeps its 1 apart */
    FUNCTION_WORK = 50,   /* multiplications in an exp or a log */
    MOST_LOG_DENOMINATOR = 64,
};

/* out = exp(x), through expm1 when that keeps more of a tiny x. */
static bool exp_of_ball(xo_number *out, const arb_t x, xo_doubt doubt, xo_context *ctx) {
    mag_t size;
    arb_t value;
    mag_init(size);
    arb_init(value);
    arb_get_mag_lower(size, x);
    const bool too_large = mag_cmp_2exp_si(size, MOST_EXP_BITS) >= 0;
    arb_get_mag(size, x);
    const bool tiny = mag_cmp_2exp_si(size, -TINY_BITS) < 0;
    bool ok = xo_work(ctx, FUNCTION_WORK) &&
              (!too_large || xo_fail(ctx, XO_LIMIT,
                                     "this power is past the limit of exp(2^%d) "
                                     "and its reciprocal",
                                     MOST_EXP_BITS));
    if (ok && mag_cmp_2exp_si(size, MOST_EXP_BITS + 1) > 0) {
        ok = xo_imprecise(ctx, doubt, "the exponent is not known well enough");
    }
    if (ok && tiny && mag_cmp_2exp_si(size, -ctx->effort.precision) < 0) {
        /* expm1(x) is within x^2 of x. Arb keeps few bits when the exponent of x is long. */
        arb_set(value, x);
        mag_addmul(arb_radref(value), size, size);
    } else if (ok) {
        (tiny ? arb_expm1 : arb_exp)(value, x, ctx->effort.precision);
    }
    ok = ok && xo_number_set_ball(out, value, doubt, ctx);
    if (ok && tiny) {
        xo_number_neg(out, out);
        xo_number_complement(out, out, ctx);
    }
    mag_clear(size);
    arb_clear(value);
    return ok;
}

/* The logarithm of a positive number, to full relative precision next to 1 too. */
static void log_as_ball(arb_t out, const xo_number *x, slong precision) {
    fmpq_t excess;
    fmpq_init(excess);
    fmpq_sub_si(excess, x->fraction, 1);
    if (fmpz_bits(fmpq_numref(excess)) + 1 < fmpz_bits(fmpq_denref(excess)) ||
        fmpq_is_zero(excess)) {
        arb_set_fmpq(out, excess, precision);
        arb_add(out, out, x->ball, precision);
        arb_log1p(out, out, precision);
    } else {
        xo_number_ball(out, x, precision);
        arb_log(out, out, precision);
    }
    fmpq_clear(excess);
}

/* out = base^exponent for a positive base. */
static bool pow_by_log(xo_number *out, const xo_number *base, const xo_number *exponent,
                       xo_doubt doubt, xo_context *ctx) {
    arb_t product, factor;
    arb_init(product);
    arb_init(factor);
    /* exp turns the absolute error of the product into a relative one, so the product needs as
     * many more bits as stand before its point. */
    slong precision = 32;
    for (int pass = 0; pass < 2; pass++) {
        log_as_ball(product, base, precision);
        xo_number_ball(factor, exponent, precision);
        arb_mul(product, product, factor, precision);
        const slong whole_bits = arf_abs_bound_lt_2exp_si(arb_midref(product));
        precision = ctx->effort.precision + FLINT_MAX(0, FLINT_MIN(whole_bits, MOST_EXP_BITS));
    }
    const bool ok = exp_of_ball(out, product, doubt, ctx);
    arb_clear(product);
    arb_clear(factor);
    return ok;
}

static bool is_near_one(const xo_number *x) {
    fmpq_t excess;
    fmpq_init(excess);
    fmpq_sub_si(excess, x->fraction, 1);
    const bool near = fmpq_is_zero(excess) ||
                      fmpz_bits(fmpq_numref(excess)) + TINY_BITS < fmpz_bits(fmpq_denref(excess));
    fmpq_clear(excess);
    return near;
}

/* Whether squaring x would lengthen an exponent that is already past the limit. */
static bool is_extreme(const xo_number *x) {
    return fmpq_is_zero(x->fraction) &&
           (fmpz_bits(ARF_EXPREF(arb_midref(x->ball))) > XO_MOST_EXPONENT_BITS ||
            fmpz_bits(MAG_EXPREF(arb_radref(x->ball))) > XO_MOST_EXPONENT_BITS);
}

/* The exponent is not zero, and the base is not zero under a negative one. */
static bool pow_whole(xo_number *out, const xo_number *base, const fmpz_t exponent,
                      xo_context *ctx) {
    const bool exact = xo_number_is_exact(base);
    const fmpz *numerator = fmpq_numref(base->fraction);
    if (xo_number_is_whole(base) && (fmpz_is_zero(numerator) || fmpz_is_pm1(numerator))) {
        const slong unit = fmpz_get_si(numerator);
        xo_number_set_si(out, fmpz_is_even(exponent) ? unit * unit : unit);
        return true;
    }
    if (exact && fmpz_bits(exponent) < 32 &&
        FLINT_ABS(fmpz_get_si(exponent)) * (xo_number_bits(base) - 1) <= ctx->effort.exact_bits) {
        const slong times = fmpz_get_si(exponent); /* the exponent may be part of `out` */
        xo_number_set(out, base);
        fmpq_pow_si(out->fraction, out->fraction, times);
        return true;
    }
    const xo_doubt doubt = exact ? XO_ROUNDED : base->doubt;
    xo_number size, power;
    xo_number_init(&size);
    xo_number_init(&power);
    xo_number_set_fmpz(&power, exponent);
    int sign = 0;
    const bool sign_known = xo_number_sign(&sign, base, ctx);
    (sign < 0 ? xo_number_neg : xo_number_set)(&size, base);
    bool ok = false;
    const bool extreme = is_extreme(base);
    if (sign_known && (extreme || fmpz_bits(exponent) > FLINT_BITS || is_near_one(&size))) {
        const bool negate = sign < 0 && fmpz_is_odd(exponent);
        ok = pow_by_log(out, &size, &power, doubt, ctx);
        (negate ? xo_number_neg : xo_number_set)(out, out);
    } else if (!extreme && fmpz_bits(exponent) <= MOST_EXP_BITS) {
        const slong precision = ctx->effort.precision + (slong)fmpz_bits(exponent);
        arb_t ball;
        arb_init(ball);
        xo_number_ball(ball, base, precision);
        arb_pow_fmpz(ball, ball, exponent, precision);
        if (fmpz_is_even(exponent) && arb_is_finite(ball)) {
            arb_nonnegative_part(ball, ball);
        }
        ok = xo_work(ctx, fmpz_bits(exponent)) && xo_number_set_ball(out, ball, doubt, ctx);
        arb_clear(ball);
    }
    xo_number_clear(&size);
    xo_number_clear(&power);
    return ok;
}

static bool whole_root(fmpz_t out, const fmpz_t x, const fmpz_t degree) {
    if (fmpz_is_one(x)) {
        fmpz_one(out);
        return true;
    }
    return fmpz_cmp_ui(degree, fmpz_bits(x)) < 0 && fmpz_root(out, x, fmpz_get_si(degree));
}

/* Whether the positive fraction x has a fraction as its root of that degree. */
static bool exact_root(xo_number *out, const fmpq_t x, const fmpz_t degree) {
    return whole_root(fmpq_numref(out->fraction), fmpq_numref(x), degree) &&
           whole_root(fmpq_denref(out->fraction), fmpq_denref(x), degree);
}

static bool pow_fractional(xo_number *out, const xo_number *base, const xo_number *exponent,
                           xo_context *ctx) {
    const xo_doubt doubt = base->doubt | exponent->doubt;
    const fmpz *degree = fmpq_denref(exponent->fraction);
    xo_number root;
    xo_number_init(&root);
    bool ok = true;
    if (!doubt && exact_root(&root, base->fraction, degree)) {
        ok = pow_whole(out, &root, fmpq_numref(exponent->fraction), ctx);
    } else if (!exponent->doubt && fmpz_equal_si(degree, 2) && !is_near_one(base)) {
        arb_t ball;
        arb_init(ball);
        xo_number_ball(ball, base, ctx->effort.precision);
        arb_sqrt(ball, ball, ctx->effort.precision);
        ok = xo_number_set_ball(&root, ball, doubt | XO_IRRATIONAL, ctx) &&
             pow_whole(out, &root, fmpq_numref(exponent->fraction), ctx);
        arb_clear(ball);
    } else {
        ok = pow_by_log(out, base, exponent, doubt | XO_IRRATIONAL, ctx);
    }
    xo_number_clear(&root);
    return ok;
}

static bool pow_of_zero(xo_number *out, const xo_number *exponent, xo_context *ctx) {
    int sign = 0;
    if (!xo_number_sign(&sign, exponent, ctx)) {
        return false;
    }
    xo_number_set_si(out, 0);
    return sign > 0 || xo_fail(ctx, XO_INVALID, "division by zero: 0 has no negative power");
}

/* For a base that may be zero but not negative: a positive power lies between 0 and the power of
 * the base's upper bound. */
static bool pow_next_to_zero(xo_number *out, const xo_number *base, const xo_number *exponent,
                             xo_context *ctx) {
    bool positive = false;
    xo_number top;
    xo_number_init(&top);
    if (!xo_number_relate(&positive, exponent, XO_GREATER, &top, ctx) || !positive ||
        !arb_is_nonnegative(base->ball)) {
        return xo_imprecise(ctx, base->doubt | exponent->doubt,
                            "the base of this power cannot be told from zero");
    }
    arb_t ball;
    arb_init(ball);
    arb_get_ubound_arf(arb_midref(ball), base->ball, MAG_BITS);
    bool ok = xo_number_set_ball(&top, ball, base->doubt, ctx) &&
              pow_fractional(&top, &top, exponent, ctx);
    xo_number_ball(ball, &top, MAG_BITS);
    arb_get_mag(arb_radref(ball), ball);
    arf_zero(arb_midref(ball));
    arb_nonnegative_part(ball, ball);
    ok = ok && xo_number_set_ball(out, ball, base->doubt | top.doubt | XO_IRRATIONAL, ctx);
    arb_clear(ball);
    xo_number_clear(&top);
    return ok;
}

static bool any_power(xo_number *out, const xo_number *base, const xo_number *exponent,
                      xo_context *ctx) {
    if (xo_number_is_zero(exponent) || xo_number_is_one(base)) {
        xo_number_set_si(out, 1);
        return true;
    }
    if (xo_number_is_zero(base)) {
        return pow_of_zero(out, exponent, ctx);
    }
    int sign = 1;
    if (!xo_number_is_whole(exponent) && !xo_number_sign(&sign, base, ctx)) {
        return pow_next_to_zero(out, base, exponent, ctx);
    }
    if (sign > 0 && !xo_number_is_whole(exponent)) {
        return pow_fractional(out, base, exponent, ctx);
    }
    fmpz_t whole;
    fmpz_init(whole);
    const bool ok = xo_require_whole(whole, exponent, "the exponent of a negative number", ctx) &&
                    pow_whole(out, base, whole, ctx);
    fmpz_clear(whole);
    return ok;
}

bool xo_number_pow(xo_number *out, const xo_number *base, const xo_number *exponent,
                   xo_context *ctx) {
    return xo_record_binary(out, "pow", any_power, base, exponent, ctx);
}

bool xo_number_sqrt(xo_number *out, const xo_number *x, xo_context *ctx) {
    return xo_require_nonnegative(x, "the argument of sqrt", ctx) &&
           xo_number_pow(out, x, &XO_NUMBER_HALF, ctx);
}

static bool exponential(xo_number *out, const xo_number *x, xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    const slong whole_bits = (slong)fmpz_bits(fmpq_numref(x->fraction));
    xo_number_ball(ball, x, ctx->effort.precision + FLINT_MIN(whole_bits, MOST_EXP_BITS));
    const bool ok = exp_of_ball(out, ball, x->doubt | XO_IRRATIONAL, ctx);
    arb_clear(ball);
    return ok;
}

bool xo_number_exp(xo_number *out, const xo_number *x, xo_context *ctx) {
    return xo_record_unary(out, "exp", exponential, x, ctx);
}

static bool natural_log(xo_number *out, const xo_number *x, xo_context *ctx) {
    if (!xo_require_positive(x, "the argument of log", ctx) || !xo_work(ctx, FUNCTION_WORK)) {
        return false;
    }
    arb_t ball;
    arb_init(ball);
    log_as_ball(ball, x, ctx->effort.precision);
    const bool ok = xo_number_set_ball(out, ball, x->doubt | XO_IRRATIONAL, ctx);
    arb_clear(ball);
    return ok;
}

bool xo_number_log(xo_number *out, const xo_number *x, xo_context *ctx) {
    return xo_record_unary(out, "log", natural_log, x, ctx);
}

/* Replaces an approximate logarithm by n/d when base^(n/d) is exactly x. */
static void confirm_logarithm(xo_number *logarithm, const xo_number *x, const xo_number *base,
                              xo_context *ctx) {
    const double estimate = arf_get_d(arb_midref(logarithm->ball), ARF_RND_NEAR);
    xo_number guess, power;
    xo_number_init(&guess);
    xo_number_init(&power);
    for (ulong d = 1; d <= MOST_LOG_DENOMINATOR && fabs(estimate) < XO_MOST_EXACT_BITS; d++) {
        fmpq_set_si(guess.fraction, lround(estimate * (double)d), d);
        if (arb_contains_fmpq(logarithm->ball, guess.fraction)) {
            if (xo_number_pow(&power, base, &guess, ctx) && xo_number_identical(&power, x)) {
                xo_number_swap(logarithm, &guess);
            } else {
                logarithm->doubt |= power.doubt;
            }
            break;
        }
    }
    xo_number_clear(&guess);
    xo_number_clear(&power);
}

static bool log_to_base(xo_number *out, const xo_number *x, const xo_number *base,
                        xo_context *ctx) {
    if (xo_number_is_one(base)) {
        return xo_fail(ctx, XO_INVALID, "the base of log cannot be 1");
    }
    xo_number ratio, divisor;
    xo_number_init(&ratio);
    xo_number_init(&divisor);
    const bool ok = xo_require_positive(base, "the base of log", ctx) &&
                    xo_number_log(&ratio, x, ctx) && xo_number_log(&divisor, base, ctx) &&
                    xo_number_div(&ratio, &ratio, &divisor, ctx);
    if (ok && ratio.doubt && !x->doubt && !base->doubt) {
        confirm_logarithm(&ratio, x, base, ctx);
    }
    xo_number_swap(out, &ratio);
    xo_number_clear(&ratio);
    xo_number_clear(&divisor);
    return ok;
}

bool xo_number_log_base(xo_number *out, const xo_number *x, const xo_number *base,
                        xo_context *ctx) {
    return xo_record_binary(out, "log", log_to_base, x, base, ctx);
}

bool xo_number_pi(xo_number *out, xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    arb_const_pi(ball, ctx->effort.precision);
    const bool ok = xo_number_set_ball(out, ball, XO_IRRATIONAL, ctx);
    arb_clear(ball);
    return ok;
}
