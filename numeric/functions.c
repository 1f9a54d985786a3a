#include "numeric/functions.h"
#include "numeric/provenance.h"
#include "numeric/rounding.h"
#include "numeric/tracker.h"
#include <arb_hypgeom.h>
#include <math.h>
#include <stdlib.h>

/* Checks on arguments */

static bool refuse(const xo_number *x, const char *what, const char *rule, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "%s %s, but it is %s", what, rule, xo_brief(x).text);
}

bool xo_require_whole(fmpz_t out, const xo_number *x, const char *what, xo_context *ctx) {
    if (xo_number_is_whole(x)) {
        fmpz_set(out, fmpq_numref(x->fraction));
        return true;
    }
    if (xo_is_formula(x, ctx) && ctx->tracker->analytic) {
        return xo_require_plain(x->doubt, what, ctx);
    }
    if (xo_is_formula(x, ctx)) {
        return xo_fail(ctx, XO_UNDECIDED, "%s rests on an unknown, so this has no formula", what) ||
               xo_cure(ctx, "give the unknown a value with --set; a formula that you have for all "
                            "sizes can be checked with prove");
    }
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, ctx->effort.precision);
    const bool may_be_whole = x->doubt && arb_contains_int(ball);
    arb_clear(ball);
    if (may_be_whole) {
        xo_number_note_tie(x, x, ctx);
        return xo_imprecise(ctx, x->doubt, "%s is not known to be a whole number", what);
    }
    return refuse(x, what, "must be a whole number", ctx) ||
           xo_cure(ctx, "floor(...), ceil(...) and round(...) give whole numbers");
}

bool xo_require_between(slong *out, const xo_number *x, slong least, slong most, const char *what,
                        xo_context *ctx) {
    fmpz_t whole;
    fmpz_init(whole);
    bool ok = xo_require_whole(whole, x, what, ctx);
    if (ok && (fmpz_cmp_si(whole, least) < 0 || fmpz_cmp_si(whole, most) > 0)) {
        ok = xo_fail(ctx, XO_INVALID, "%s must be from %ld to %ld, but it is %s", what, least, most,
                     xo_brief(x).text);
    }
    *out = ok ? fmpz_get_si(whole) : least;
    fmpz_clear(whole);
    return ok;
}

static bool require(const xo_number *x, xo_relation relation, slong bound, const char *what,
                    const char *rule, xo_context *ctx) {
    const xo_number limit = {.fraction = {{bound, 1}}};
    bool holds = false;
    if (!xo_number_demand(&holds, x, relation, &limit, ctx)) {
        return xo_imprecise(ctx, x->doubt, "%s %s, and it is too near %ld to tell", what, rule,
                            bound);
    }
    return holds || refuse(x, what, rule, ctx);
}

bool xo_require_nonnegative(const xo_number *x, const char *what, xo_context *ctx) {
    return require(x, XO_AT_LEAST, 0, what, "cannot be negative", ctx);
}

bool xo_require_positive(const xo_number *x, const char *what, xo_context *ctx) {
    return require(x, XO_GREATER, 0, what, "must be above zero", ctx);
}

bool xo_require_moderate(const xo_number *x, const char *what, xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, MAG_BITS);
    const bool fits = xo_float_is_moderate(arb_midref(ball)) || arb_contains_zero(ball);
    arb_clear(ball);
    return fits || xo_fail(ctx, XO_LIMIT, "%s is past the limit of 2^%d and its reciprocal", what,
                           XO_MOST_EXPONENT_BITS);
}

bool xo_require_probability(const xo_number *x, const char *what, xo_context *ctx) {
    const char *rule = "must be a probability from 0 to 1";
    return require(x, XO_AT_LEAST, 0, what, rule, ctx) &&
           (require(x, XO_AT_MOST, 1, what, rule, ctx) ||
            (ctx->failure.status == XO_INVALID &&
             xo_cure(ctx, "write a percentage with its sign, as 30%%, and odds as 1/319.7")));
}

/* Powers, roots and logarithms */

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
    static const xo_arithmetic_rule RULE = {XO_OP_POWER, "pow", .binary = any_power};
    return xo_operate(out, &RULE, base, exponent, ctx);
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
    static const xo_arithmetic_rule RULE = {XO_OP_EXP, "exp", .unary = exponential};
    return xo_operate(out, &RULE, x, NULL, ctx);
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
    static const xo_arithmetic_rule RULE = {XO_OP_LOG, "log", .unary = natural_log};
    return xo_operate(out, &RULE, x, NULL, ctx);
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
    static const xo_arithmetic_rule RULE = {XO_OP_LOG_BASE, "log", .binary = log_to_base};
    return xo_operate(out, &RULE, x, base, ctx);
}

bool xo_number_pi(xo_number *out, xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    arb_const_pi(ball, ctx->effort.precision);
    const bool ok = xo_number_set_ball(out, ball, XO_IRRATIONAL, ctx);
    arb_clear(ball);
    xo_provenance_follow(out, &(xo_arithmetic_rule){XO_OP_PI, .name = "pi"}, NULL, 0, ctx);
    return ok;
}

/* Factorials and binomial coefficients */

enum { MOST_COUNT_BITS = 1000, GAMMA_WORK = 200 };

/* Stirling's series takes more terms as the precision rises, so xo_settle must see it grow. */
static bool count_gamma(xo_context *ctx) {
    return xo_work(ctx, (uint64_t)(GAMMA_WORK + ctx->effort.precision / 2));
}

static bool require_countable(const fmpz_t n, const char *what, xo_context *ctx) {
    return fmpz_bits(n) <= MOST_COUNT_BITS ||
           xo_fail(ctx, XO_LIMIT, "%s is past the limit of 2^%d", what, MOST_COUNT_BITS);
}

static bool factorial(xo_number *out, const xo_number *n, xo_context *ctx) {
    const char *what = "the argument of factorial";
    fmpz_t whole;
    fmpz_init(whole);
    bool ok = xo_require_whole(whole, n, what, ctx) && xo_require_nonnegative(n, what, ctx) &&
              require_countable(whole, what, ctx);
    if (ok && fmpz_get_d(whole) * (double)fmpz_bits(whole) <= (double)ctx->effort.exact_bits) {
        fmpz_fac_ui(whole, fmpz_get_ui(whole));
        xo_number_set_fmpz(out, whole);
    } else if (ok) {
        arb_t ball;
        arb_init(ball);
        fmpz_add_ui(whole, whole, 1);
        arb_gamma_fmpz(ball, whole, ctx->effort.precision);
        ok = count_gamma(ctx) && xo_number_set_ball(out, ball, XO_ROUNDED, ctx);
        arb_clear(ball);
    }
    fmpz_clear(whole);
    return ok;
}

bool xo_number_factorial(xo_number *out, const xo_number *n, xo_context *ctx) {
    static const xo_arithmetic_rule RULE = {XO_OP_FACTORIAL, "factorial", .unary = factorial};
    return xo_operate(out, &RULE, n, NULL, ctx);
}

/* out = the product of (top - i bottom) for from <= i < to, by binary splitting. */
static void falling_product(fmpz_t out, const fmpz_t top, const fmpz_t bottom, ulong from,
                            ulong to) {
    if (to - from == 1) {
        fmpz_set(out, top);
        fmpz_submul_ui(out, bottom, from);
        return;
    }
    fmpz_t right;
    fmpz_init(right);
    falling_product(out, top, bottom, from, from + (to - from) / 2);
    falling_product(right, top, bottom, from + (to - from) / 2, to);
    fmpz_mul(out, out, right);
    fmpz_clear(right);
}

static void binomial_exact(fmpq_t out, const fmpq_t n, ulong k) {
    const fmpz *top = fmpq_numref(n);
    const fmpz *bottom = fmpq_denref(n);
    if (fmpz_is_one(bottom) && fmpz_sgn(top) >= 0 && fmpz_abs_fits_ui(top)) {
        fmpz_bin_uiui(fmpq_numref(out), fmpz_get_ui(top), k);
        return;
    }
    fmpz_t power;
    fmpz_init(power);
    falling_product(fmpq_numref(out), top, bottom, 0, k);
    fmpz_fac_ui(fmpq_denref(out), k);
    fmpz_pow_ui(power, bottom, k);
    fmpz_mul(fmpq_denref(out), fmpq_denref(out), power);
    fmpq_canonicalise(out);
    fmpz_clear(power);
}

/* x = x (x - 1) ... (x - k + 1). */
static void fall_from(arb_t x, const fmpz_t k, slong precision) {
    arb_t count;
    arb_init(count);
    arb_set_fmpz(count, k);
    const slong x_bits = arf_abs_bound_lt_2exp_si(arb_midref(x));
    if (x_bits > precision) {
        /* Each factor is within k of x, and gamma functions would need all the bits of x. */
        arb_add_error(x, count);
        arb_pow_fmpz(x, x, k, precision);
    } else if (arf_cmp_2exp_si(arb_midref(x), -1) < 0) {
        /* (-1)^k (-x)_k, which keeps a tiny x whole. */
        arb_neg(x, x);
        arb_hypgeom_rising(x, x, count, precision + FLINT_MAX(0, x_bits));
        (fmpz_is_odd(k) ? arb_neg : arb_set)(x, x);
    } else {
        arb_sub(x, x, count, precision + x_bits);
        arb_add_ui(x, x, 1, precision + x_bits);
        arb_hypgeom_rising(x, x, count, precision + x_bits);
    }
    arb_clear(count);
}

static bool binomial_ball(xo_number *out, const xo_number *n, const fmpz_t k, xo_context *ctx) {
    /* A relative error of k / n in each of k factors must stay below the effort's precision. */
    const slong precision = ctx->effort.precision + 2 * (slong)fmpz_bits(k);
    arb_t value, divisor;
    arb_init(value);
    arb_init(divisor);
    xo_number_ball(value, n, 2 * precision);
    fall_from(value, k, precision);
    arb_set_fmpz(divisor, k);
    arb_add_ui(divisor, divisor, 1, precision);
    arb_gamma(divisor, divisor, precision);
    arb_div(value, value, divisor, precision);
    const bool ok =
        count_gamma(ctx) && xo_number_set_ball(out, value, n->doubt ? n->doubt : XO_ROUNDED, ctx);
    arb_clear(value);
    arb_clear(divisor);
    return ok;
}

static bool binomial_is_cheap(const xo_number *n, const fmpz_t k, const xo_context *ctx) {
    double bits = fmpz_get_d(k) * (double)(xo_number_bits(n) + (slong)fmpz_bits(k));
    if (xo_number_is_whole(n) && fmpq_sgn(n->fraction) >= 0 && xo_number_bits(n) <= FLINT_BITS) {
        bits = fmin(bits, fmpz_get_d(fmpq_numref(n->fraction))); /* C(n, k) < 2^n */
    }
    return xo_number_is_exact(n) && bits <= (double)ctx->effort.exact_bits;
}

/* Factor by factor, so that a tracker can follow it. */
static bool binomial_by_factors(xo_number *out, const xo_number *n, slong k, xo_context *ctx) {
    xo_number factor;
    xo_number_init(&factor);
    xo_number_set_si(out, 1);
    bool ok = true;
    for (slong i = 0; ok && i < k; i++) {
        xo_number_sub(&factor, n, &(xo_number){.fraction = {{i, 1}}}, ctx);
        xo_number_mul(&factor, &factor, &(xo_number){.fraction = {{1, i + 1}}}, ctx);
        xo_number_mul(out, out, &factor, ctx);
        ok = xo_work(ctx, 1);
    }
    xo_number_clear(&factor);
    return ok;
}

static bool binomial(xo_number *out, const xo_number *n, const xo_number *k, xo_context *ctx) {
    const char *what = "the second argument of binomial";
    fmpz_t chosen, left;
    fmpz_init(chosen);
    fmpz_init(left);
    xo_number result;
    xo_number_init(&result);
    bool ok = xo_require_whole(chosen, k, what, ctx);
    if (xo_number_is_whole(n) && fmpq_sgn(n->fraction) >= 0) {
        fmpz_sub(left, fmpq_numref(n->fraction), chosen);
        if (fmpz_cmp(left, chosen) < 0) {
            fmpz_swap(left, chosen);
        }
    }
    if (!ok || fmpz_sgn(chosen) <= 0) {
        xo_number_set_si(&result, fmpz_is_zero(chosen));
    } else if (!require_countable(chosen, what, ctx)) {
        ok = false;
    } else if (xo_tracks_within(n->doubt, fmpz_get_d(chosen), ctx)) {
        ok = binomial_by_factors(&result, n, fmpz_get_si(chosen), ctx);
    } else if (binomial_is_cheap(n, chosen, ctx)) {
        binomial_exact(result.fraction, n->fraction, fmpz_get_ui(chosen));
    } else {
        ok = xo_require_plain(n->doubt, "so large a binomial", ctx) &&
             binomial_ball(&result, n, chosen, ctx);
    }
    xo_number_swap(out, &result);
    xo_number_clear(&result);
    fmpz_clear(chosen);
    fmpz_clear(left);
    return ok;
}

bool xo_number_binomial(xo_number *out, const xo_number *n, const xo_number *k, xo_context *ctx) {
    static const xo_arithmetic_rule RULE = {XO_OP_BINOMIAL, "binomial", .binary = binomial};
    return xo_operate(out, &RULE, n, k, ctx);
}

/* Functions with corners and jumps */

static bool absolute(xo_number *out, const xo_number *x, xo_context *ctx) {
    xo_number negated;
    xo_number_init(&negated);
    xo_number_neg(&negated, x);
    const bool ok = xo_number_max(out, x, &negated, ctx);
    if (ok && out->doubt && fmpq_is_zero(out->fraction)) {
        arb_nonnegative_part(out->ball, out->ball);
    }
    xo_number_clear(&negated);
    return ok;
}

bool xo_number_abs(xo_number *out, const xo_number *x, xo_context *ctx) {
    static const xo_arithmetic_rule RULE = {XO_OP_ABS, "abs", .unary = absolute};
    return xo_operate(out, &RULE, x, NULL, ctx);
}

static bool extreme(xo_number *out, const xo_number *a, const xo_number *b, xo_relation keeps_a,
                    xo_context *ctx) {
    bool kept = false;
    if (xo_number_relate(&kept, a, keeps_a, b, ctx)) {
        xo_number_set(out, kept ? a : b);
        return true;
    }
    const slong precision = ctx->effort.precision;
    arb_t left, right;
    arb_init(left);
    arb_init(right);
    xo_number_ball(left, a, precision);
    xo_number_ball(right, b, precision);
    const bool nonnegative =
        keeps_a == XO_AT_LEAST && (arb_is_nonnegative(left) || arb_is_nonnegative(right));
    (keeps_a == XO_AT_MOST ? arb_min : arb_max)(left, left, right, precision);
    if (nonnegative) {
        arb_nonnegative_part(left, left); /* so that max(x, 0) has a square root */
    }
    const bool ok = xo_number_set_ball(out, left, a->doubt | b->doubt, ctx);
    arb_clear(left);
    arb_clear(right);
    return ok;
}

static bool smaller(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    return extreme(out, a, b, XO_AT_MOST, ctx);
}

bool xo_number_min(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    static const xo_arithmetic_rule RULE = {XO_OP_MIN, "min", .binary = smaller};
    return xo_operate(out, &RULE, a, b, ctx);
}

static bool larger(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    return extreme(out, a, b, XO_AT_LEAST, ctx);
}

bool xo_number_max(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    static const xo_arithmetic_rule RULE = {XO_OP_MAX, "max", .binary = larger};
    return xo_operate(out, &RULE, a, b, ctx);
}

static bool floor_of_inexact(xo_number *out, const xo_number *x, xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, ctx->effort.precision);
    xo_number whole;
    xo_number_init(&whole);
    fmpz *nearest = fmpq_numref(whole.fraction);
    bool ok = true;
    const slong most_bits = FLINT_MAX(ctx->effort.exact_bits, ctx->effort.precision);
    if (mag_cmp_2exp_si(arb_radref(ball), -2) < 0 &&
        arf_cmpabs_2exp_si(arb_midref(ball), most_bits) < 0) {
        /* x is within 3/4 of the whole number nearest its middle, so its side decides. */
        bool reached = false;
        xo_float_whole(nearest, arb_midref(ball), ARF_RND_NEAR);
        ok = xo_number_relate(&reached, x, XO_AT_LEAST, &whole, ctx) ||
             xo_imprecise(ctx, ctx->failure.doubt,
                          "this value is too near %s to tell on which side it lies",
                          xo_brief(&whole).text);
        fmpz_sub_ui(nearest, nearest, !reached);
    } else if (ctx->effort.continuous) {
        ok = xo_imprecise(ctx, x->doubt, "this value may jump between its bounds");
    } else {
        /* Too wide or too long for one whole number: the floor lies in [x - 1, x]. */
        arb_add_error_2exp_si(ball, 0);
        ok = xo_number_set_ball(&whole, ball, x->doubt, ctx);
    }
    xo_number_swap(out, &whole);
    xo_number_clear(&whole);
    arb_clear(ball);
    return ok;
}

static bool whole_part(xo_number *out, const xo_number *x, xo_context *ctx) {
    if (x->doubt) {
        return floor_of_inexact(out, x, ctx);
    }
    xo_number_set(out, x);
    fmpz_fdiv_q(fmpq_numref(out->fraction), fmpq_numref(out->fraction), fmpq_denref(out->fraction));
    fmpz_one(fmpq_denref(out->fraction));
    return true;
}

bool xo_number_floor(xo_number *out, const xo_number *x, xo_context *ctx) {
    static const xo_arithmetic_rule RULE = {XO_OP_FLOOR, "floor", .unary = whole_part};
    return xo_operate(out, &RULE, x, NULL, ctx);
}

bool xo_number_ceil(xo_number *out, const xo_number *x, xo_context *ctx) {
    xo_number_neg(out, x);
    const bool ok = xo_number_floor(out, out, ctx);
    xo_number_neg(out, out);
    return ok;
}

/* floor(x 10^places + 1/2) / 10^places for x >= 0, so that a tracker can follow it over a tie. */
static bool round_by_floor(xo_number *out, const xo_number *x, slong places, xo_context *ctx) {
    xo_number scale = XO_NUMBER_ONE;
    xo_scale_by_ten(scale.fraction, scale.fraction, places);
    xo_number_mul(out, x, &scale, ctx);
    xo_number_add(out, out, &XO_NUMBER_HALF, ctx);
    const bool ok = xo_number_floor(out, out, ctx) && xo_number_div(out, out, &scale, ctx);
    xo_number_clear(&scale);
    return ok;
}

bool xo_number_round_to(xo_number *out, const xo_number *x, slong places, xo_context *ctx) {
    if (places < -XO_MOST_DIGITS || places > XO_MOST_DIGITS) {
        return xo_fail(ctx, XO_LIMIT, "rounding to %ld places is past the limit of %d", places,
                       XO_MOST_DIGITS);
    }
    if (xo_is_formula(x, ctx) &&
        !(ctx->tracker->analytic && !(xo_number_signs(x, ctx) & XO_NEGATIVE))) {
        return xo_require_plain(x->doubt, "round", ctx);
    }
    if (xo_tracks(x->doubt, ctx) && !(xo_number_signs(x, ctx) & XO_NEGATIVE)) {
        return round_by_floor(out, x, places, ctx);
    }
    xo_recording recording =
        xo_record_begin(ctx, "round", x, &(xo_number){.fraction = {{places, 1}}}, NULL);
    xo_rounded rounded = {0};
    bool ok = xo_number_round(&rounded, x, (xo_grid){XO_PLACES, places}, ctx);
    if (ok && !rounded.settled) {
        xo_number_note_tie(x, x, ctx);
        ok =
            xo_imprecise(ctx, x->doubt, "this value is too near a tie to tell which way it rounds");
        if (fmpz_sgn(rounded.lower.mantissa) == fmpz_sgn(rounded.upper.mantissa)) {
            ctx->failure.least_accuracy = (slong)fmpz_bits(rounded.lower.mantissa);
        }
    }
    xo_number_set_fmpz(out, rounded.nearest.mantissa);
    xo_scale_by_ten(out->fraction, out->fraction, -places);
    xo_rounded_clear(&rounded);
    return xo_record_end(&recording, ok, out, ctx);
}

static bool remainder_of(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    xo_number part;
    xo_number_init(&part);
    bool ok = true;
    if (xo_number_is_whole(a) && xo_number_is_whole(b) && !xo_number_is_zero(b)) {
        fmpz_fdiv_r(fmpq_numref(part.fraction), fmpq_numref(a->fraction), fmpq_numref(b->fraction));
        xo_number_swap(out, &part);
    } else {
        ok = xo_number_div(&part, a, b, ctx) && xo_number_floor(&part, &part, ctx);
        xo_number_mul(&part, &part, b, ctx);
        xo_number_sub(out, a, &part, ctx);
    }
    xo_number_clear(&part);
    return ok;
}

bool xo_number_mod(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    static const xo_arithmetic_rule RULE = {XO_OP_COMPOSED, "mod", .binary = remainder_of};
    return xo_operate(out, &RULE, a, b, ctx);
}

/* Sorting */

static int compare_fractions(const void *a, const void *b) {
    return fmpq_cmp(((const xo_number *)a)->fraction, ((const xo_number *)b)->fraction);
}

typedef struct {
    xo_number number;
    arf_t lower;
    arf_t upper;
} bounded;

static int compare_lower_bounds(const void *a, const void *b) {
    const bounded *left = a;
    const bounded *right = b;
    const int order = arf_cmp(left->lower, right->lower);
    return order ? order : compare_fractions(&left->number, &right->number);
}

/* A run of overlapping bounds holds the values of its ranks, in some order. */
static bool settle_run(bounded *run, size_t count, const arf_t upper, xo_context *ctx) {
    xo_doubt doubt = 0;
    for (size_t i = 0; i < count; i++) {
        doubt |= run[i].number.doubt;
    }
    if (count == 1) {
        return true;
    }
    if (!doubt) {
        qsort(run, count, sizeof *run, compare_fractions);
        return true;
    }
    arb_t hull;
    arb_init(hull);
    arb_set_interval_arf(hull, run->lower, upper, ctx->effort.precision);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = xo_number_set_ball(&run[i].number, hull, doubt, ctx);
    }
    arb_clear(hull);
    return ok;
}

static bool sort_by_bounds(xo_number *numbers, size_t count, xo_context *ctx) {
    bounded *items = XO_NEW(bounded, count);
    for (size_t i = 0; i < count; i++) {
        items[i].number = numbers[i];
        xo_number_bounds(items[i].lower, items[i].upper, &numbers[i], ctx->effort.precision);
    }
    qsort(items, count, sizeof *items, compare_lower_bounds);
    arf_t upper;
    arf_init(upper);
    bool ok = true;
    for (size_t start = 0, end = 0; ok && start < count; start = end) {
        arf_set(upper, items[start].upper);
        for (; end < count && arf_cmp(items[end].lower, upper) <= 0; end++) {
            arf_max(upper, upper, items[end].upper);
        }
        ok = settle_run(items + start, end - start, upper, ctx);
    }
    for (size_t i = 0; i < count; i++) {
        numbers[i] = items[i].number;
        arf_clear(items[i].lower);
        arf_clear(items[i].upper);
    }
    arf_clear(upper);
    xo_free(items);
    return ok;
}

/* By insertion, so that each number keeps its term. */
static bool sort_terms(xo_number *numbers, size_t count, xo_context *ctx) {
    bool ok = true;
    for (size_t i = 1; ok && i < count; i++) {
        bool less = true;
        for (size_t j = i; ok && less && j > 0; j--) {
            ok = xo_work(ctx, 1) &&
                 xo_number_relate(&less, &numbers[j], XO_LESS, &numbers[j - 1], ctx);
            if (ok && less) {
                xo_number_swap(&numbers[j], &numbers[j - 1]);
            }
        }
    }
    return ok;
}

static bool sort(xo_number *numbers, size_t count, xo_context *ctx) {
    if (!xo_work(ctx, count)) {
        return false;
    }
    xo_doubt doubt = 0;
    for (size_t i = 0; i < count; i++) {
        doubt |= numbers[i].doubt;
    }
    if (doubt) {
        const bool strict = xo_tracks(doubt, ctx) && ctx->tracker->strict;
        return (strict ? sort_terms : sort_by_bounds)(numbers, count, ctx);
    }
    qsort(numbers, count, sizeof *numbers, compare_fractions);
    return true;
}

bool xo_numbers_sort(xo_number *numbers, size_t count, xo_context *ctx) {
    xo_step list = 0;
    xo_text line = {0};
    if (xo_trace_is_wanted(numbers, count, ctx)) {
        xo_text_add(&line, "sorted");
        xo_trace_operands(&line, numbers, count, ctx);
        list = xo_trace_data(&line, ctx);
    }
    const bool ok = sort(numbers, count, ctx);
    for (size_t i = 0; ok && list && i < count; i++) {
        xo_text_format(&line, "item $%d %zu", list, i);
        xo_trace_number(&numbers[i], &line, ctx);
    }
    return ok;
}
