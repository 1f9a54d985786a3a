#include "numeric/special.h"

#include "numeric/functions.h"
#include "numeric/rounding.h"

#include <acb_hypgeom.h>
#include <arb_hypgeom.h>
#include <assert.h>
#include <flint/arith.h>

enum {
    MOST_ANGLE_BITS = 1 << 20, /* before the point */
    MOST_GROWTH_BITS = 1000,   /* of an argument at which the value's exponent grows as fast */
    MOST_NEGATIVE_ZETA = 1000000,
    ELEMENTARY_WORK = 50,
    SPECIAL_WORK = 200,
    DERIVATIVE_LENGTH = 2,
};

/* ---- On complex balls and power series ---- */

static void unless_cut(acb_t out, bool cut, void (*f)(acb_t, const acb_t, slong), const acb_t x,
                       slong precision) {
    cut ? acb_indeterminate(out) : f(out, x, precision);
}

/* Whether the ball may meet the rays along one axis from 1 and -1 outward. */
static bool meets_rays(const arb_t along, const arb_t across) {
    mag_t size;
    mag_init(size);
    arb_get_mag(size, along);
    const bool meets = arb_contains_zero(across) && mag_cmp_2exp_si(size, 0) >= 0;
    mag_clear(size);
    return meets;
}

static void complex_asin(acb_t out, const acb_t x, slong precision) {
    unless_cut(out, meets_rays(acb_realref(x), acb_imagref(x)), acb_asin, x, precision);
}

static void complex_acos(acb_t out, const acb_t x, slong precision) {
    unless_cut(out, meets_rays(acb_realref(x), acb_imagref(x)), acb_acos, x, precision);
}

static void complex_atan(acb_t out, const acb_t x, slong precision) {
    unless_cut(out, meets_rays(acb_imagref(x), acb_realref(x)), acb_atan, x, precision);
}

static void complex_loggamma(acb_t out, const acb_t x, slong precision) {
    unless_cut(out, arb_contains_zero(acb_imagref(x)) && !arb_is_positive(acb_realref(x)),
               acb_lgamma, x, precision);
}

static void series_tanh(arb_poly_t out, const arb_poly_t x, slong length, slong precision) {
    arb_poly_t sinh, cosh;
    arb_poly_init(sinh);
    arb_poly_init(cosh);
    arb_poly_sinh_cosh_series(sinh, cosh, x, length, precision);
    arb_poly_div_series(out, sinh, cosh, length, precision);
    arb_poly_clear(sinh);
    arb_poly_clear(cosh);
}

static void series_zeta(arb_poly_t out, const arb_poly_t x, slong length, slong precision) {
    arb_t one;
    arb_init(one);
    arb_one(one);
    arb_poly_zeta_series(out, x, one, 0, length, precision);
    arb_clear(one);
}

/* ---- On numbers ---- */

static bool refuse_pole(const char *name, const xo_number *x, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "%s has a pole at %s, and so no value", name, xo_brief(x).text);
}

static bool require_sine(const xo_number *x, const char *name, xo_context *ctx) {
    bool holds[2] = {false, false};
    if (!xo_number_relate(&holds[0], x, XO_AT_MOST, &XO_NUMBER_ONE, ctx) ||
        !xo_number_relate(&holds[1], x, XO_AT_LEAST, &(xo_number){.fraction = {{-1, 1}}}, ctx)) {
        return xo_imprecise(ctx, x->doubt, "the argument of %s is too near 1 or -1 to tell", name);
    }
    return (holds[0] && holds[1]) ||
           xo_fail(ctx, XO_INVALID, "the argument of %s must be from -1 to 1, but it is %s", name,
                   xo_brief(x).text);
}

static bool check_domain(xo_operator kind, const xo_number *x, xo_context *ctx) {
    const char *name = xo_special_of(kind)->rule.name;
    switch (kind) {
    case XO_OP_ASIN:
    case XO_OP_ACOS:
        return require_sine(x, name, ctx);
    case XO_OP_LOGGAMMA:
        return xo_require_positive(x, "the argument of loggamma", ctx);
    case XO_OP_GAMMA:
    case XO_OP_DIGAMMA:
        return !xo_number_is_whole(x) || fmpq_sgn(x->fraction) > 0 || refuse_pole(name, x, ctx);
    case XO_OP_ZETA:
        return (!xo_number_is_one(x) || refuse_pole(name, x, ctx)) &&
               (fmpq_cmp_si(x->fraction, -MOST_NEGATIVE_ZETA) >= 0 ||
                xo_fail(ctx, XO_LIMIT, "the argument of zeta is past the limit of -%d",
                        MOST_NEGATIVE_ZETA));
    default:
        return true;
    }
}

/* zeta(-n) = -B(n + 1) / (n + 1), with B(1) = 1/2. */
static bool zeta_exactly(xo_number *out, const xo_number *x, const xo_context *ctx) {
    const double n = -fmpq_get_d(x->fraction);
    if (n < 0 || n * (double)xo_number_bits(x) > (double)ctx->effort.exact_bits) {
        return false;
    }
    xo_number_set_si(out, 0);
    arith_bernoulli_number(out->fraction, (ulong)n + 1);
    fmpq_div_fmpz(out->fraction, out->fraction, &(fmpz){n > 0 ? -(slong)n - 1 : 1});
    return true;
}

static bool find_exactly(bool *found, xo_number *out, xo_operator kind, const xo_number *x,
                         xo_context *ctx) {
    *found = xo_number_is_whole(x);
    if (*found && kind == XO_OP_GAMMA) {
        xo_number_sub(out, x, &XO_NUMBER_ONE, ctx);
        return xo_number_factorial(out, out, ctx);
    }
    *found = *found && kind == XO_OP_ZETA && zeta_exactly(out, x, ctx);
    return true;
}

/* The bits before the point cancel in an angle, and go into the exponent of a value that grows. */
static bool count_whole_bits(slong *bits, xo_operator kind, const xo_number *x, xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, MAG_BITS);
    const bool angle = kind <= XO_OP_TAN;
    const bool grows = kind == XO_OP_SINH || kind == XO_OP_COSH || kind == XO_OP_GAMMA ||
                       kind == XO_OP_ERFC || kind == XO_OP_ERF;
    const slong most = angle ? MOST_ANGLE_BITS : MOST_GROWTH_BITS;
    const slong whole = angle || grows ? arf_abs_bound_lt_2exp_si(arb_midref(ball)) : 0;
    *bits = (angle ? 1 : 2) * FLINT_MAX(0, FLINT_MIN(whole, most));
    arb_clear(ball);
    return whole <= most || xo_fail(ctx, XO_LIMIT, "the argument of %s is past the limit of 2^%ld",
                                    xo_special_of(kind)->rule.name, most);
}

/* A value next to 1 or -1 keeps that apart: erf(x) = 1 - erfc(x), and erfc(-x) = 2 - erfc(x). */
static bool far_error_function(xo_number *out, xo_operator kind, arb_t ball, xo_doubt doubt,
                               slong precision, xo_context *ctx) {
    const bool negative = arb_is_negative(ball);
    arb_abs(ball, ball);
    arb_hypgeom_erfc(ball, ball, precision);
    if (!xo_number_set_ball(out, ball, doubt, ctx)) {
        return false;
    }
    xo_number_sub(out, &(xo_number){.fraction = {{kind == XO_OP_ERF ? 1 : 2, 1}}}, out, ctx);
    (kind == XO_OP_ERF && negative ? xo_number_neg : xo_number_set)(out, out);
    return true;
}

static bool by_bounds(xo_number *out, xo_operator kind, const xo_number *x, xo_context *ctx) {
    slong precision = 0;
    if (!count_whole_bits(&precision, kind, x, ctx) ||
        !xo_work(ctx, kind < XO_OP_GAMMA ? ELEMENTARY_WORK
                                         : (uint64_t)(SPECIAL_WORK + ctx->effort.precision))) {
        return false;
    }
    precision += ctx->effort.precision;
    const xo_doubt doubt = x->doubt | XO_IRRATIONAL;
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, precision);
    bool ok = true;
    if (arf_cmpabs_2exp_si(arb_midref(ball), 1) > 0 && !arb_contains_zero(ball) &&
        (kind == XO_OP_ERF || (kind == XO_OP_ERFC && arb_is_negative(ball)))) {
        ok = far_error_function(out, kind, ball, doubt, precision, ctx);
    } else {
        if (kind == XO_OP_GAMMA && !x->doubt) {
            arb_gamma_fmpq(ball, x->fraction, precision);
        } else {
            xo_special_of(kind)->real(ball, ball, precision);
        }
        const bool whole =
            !x->doubt && arb_is_int(ball) && arf_cmpabs_2exp_si(arb_midref(ball), 0) <= 0;
        if (whole) {
            xo_number_set_si(out, arf_get_si(arb_midref(ball), ARF_RND_NEAR));
        }
        ok = whole ||
             (arb_is_finite(ball)
                  ? xo_number_set_ball(out, ball, doubt, ctx)
                  : xo_imprecise(ctx, doubt, "the argument of %s cannot be told from a pole",
                                 xo_special_of(kind)->rule.name));
    }
    arb_clear(ball);
    return ok;
}

static bool evaluate(xo_number *out, xo_operator kind, const xo_number *x, xo_context *ctx) {
    bool found = false;
    return check_domain(kind, x, ctx) && find_exactly(&found, out, kind, x, ctx) &&
           (found || by_bounds(out, kind, x, ctx));
}

/* ---- Derivatives ---- */

static bool derivative_by_series(xo_number *out, xo_operator kind, const xo_number *x,
                                 xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    arb_poly_t series;
    arb_t ball;
    arb_poly_init(series);
    arb_init(ball);
    xo_number_ball(ball, x, precision);
    arb_poly_set_coeff_arb(series, 0, ball);
    arb_poly_set_coeff_si(series, 1, 1);
    xo_special_of(kind)->series(series, series, DERIVATIVE_LENGTH, precision);
    arb_poly_get_coeff_arb(ball, series, 1);
    const bool ok = xo_number_set_ball(out, ball, x->doubt | XO_IRRATIONAL, ctx);
    arb_poly_clear(series);
    arb_clear(ball);
    return ok;
}

/* (1 + sign x^2)^power */
static bool quadratic_power(xo_number *out, const xo_number *x, slong sign, const fmpq_t power,
                            xo_context *ctx) {
    const bool ok = xo_number_pow(out, x, &(xo_number){.fraction = {{2, 1}}}, ctx);
    (sign > 0 ? xo_number_add : xo_number_sub)(out, &XO_NUMBER_ONE, out, ctx);
    return ok && xo_number_pow(out, out, &(xo_number){.fraction = {*power}}, ctx);
}

/* 2 exp(-x^2) / sqrt(pi) */
static bool bell(xo_number *out, const xo_number *x, xo_context *ctx) {
    xo_number root;
    xo_number_init(&root);
    bool ok = xo_number_pow(out, x, &(xo_number){.fraction = {{2, 1}}}, ctx);
    xo_number_neg(out, out);
    ok = ok && xo_number_exp(out, out, ctx) && xo_number_pi(&root, ctx) &&
         xo_number_sqrt(&root, &root, ctx) && xo_number_div(out, out, &root, ctx);
    xo_number_add(out, out, out, ctx);
    xo_number_clear(&root);
    return ok;
}

static bool differentiate(xo_number *out, xo_operator kind, const xo_number *x,
                          const xo_number *value, xo_context *ctx) {
    static const xo_operator OTHER[XO_OPERATORS] = {
        [XO_OP_SIN] = XO_OP_COS,   [XO_OP_COS] = XO_OP_SIN,       [XO_OP_SINH] = XO_OP_COSH,
        [XO_OP_COSH] = XO_OP_SINH, [XO_OP_GAMMA] = XO_OP_DIGAMMA, [XO_OP_LOGGAMMA] = XO_OP_DIGAMMA};
    bool ok = false;
    if (OTHER[kind] != XO_OP_ADD) {
        ok = xo_number_special(out, OTHER[kind], x, ctx);
    } else if (kind == XO_OP_TAN || kind == XO_OP_TANH) {
        ok = quadratic_power(out, value, kind == XO_OP_TAN ? 1 : -1, &(fmpq){1, 1}, ctx);
    } else if (kind <= XO_OP_ATAN) {
        ok = quadratic_power(out, x, kind == XO_OP_ATAN ? 1 : -1,
                             &(fmpq){-1, kind == XO_OP_ATAN ? 1 : 2}, ctx);
    } else {
        ok = kind >= XO_OP_ERF ? bell(out, x, ctx) : derivative_by_series(out, kind, x, ctx);
    }
    if (kind == XO_OP_GAMMA) {
        xo_number_mul(out, out, value, ctx);
    } else if (kind == XO_OP_COS || kind == XO_OP_ACOS || kind == XO_OP_ERFC) {
        xo_number_neg(out, out);
    }
    return ok;
}

/* ---- The records ---- */

#define SPECIALS(X)                                                                                \
    X(XO_OP_SIN, sin, arb_sin, acb_sin, arb_poly_sin_series)                                       \
    X(XO_OP_COS, cos, arb_cos, acb_cos, arb_poly_cos_series)                                       \
    X(XO_OP_TAN, tan, arb_tan, acb_tan, arb_poly_tan_series)                                       \
    X(XO_OP_ASIN, asin, arb_asin, complex_asin, arb_poly_asin_series)                              \
    X(XO_OP_ACOS, acos, arb_acos, complex_acos, arb_poly_acos_series)                              \
    X(XO_OP_ATAN, atan, arb_atan, complex_atan, arb_poly_atan_series)                              \
    X(XO_OP_SINH, sinh, arb_sinh, acb_sinh, arb_poly_sinh_series)                                  \
    X(XO_OP_COSH, cosh, arb_cosh, acb_cosh, arb_poly_cosh_series)                                  \
    X(XO_OP_TANH, tanh, arb_tanh, acb_tanh, series_tanh)                                           \
    X(XO_OP_GAMMA, gamma, arb_gamma, acb_gamma, arb_poly_gamma_series)                             \
    X(XO_OP_LOGGAMMA, loggamma, arb_lgamma, complex_loggamma, arb_poly_lgamma_series)              \
    X(XO_OP_DIGAMMA, digamma, arb_digamma, acb_digamma, arb_poly_digamma_series)                   \
    X(XO_OP_ZETA, zeta, arb_zeta, acb_zeta, series_zeta)                                           \
    X(XO_OP_ERF, erf, arb_hypgeom_erf, acb_hypgeom_erf, arb_hypgeom_erf_series)                    \
    X(XO_OP_ERFC, erfc, arb_hypgeom_erfc, acb_hypgeom_erfc, arb_hypgeom_erfc_series)

#define DEFINE(kind, name, real, complex, series)                                                  \
    static bool plain_##name(xo_number *out, const xo_number *x, xo_context *ctx) {                \
        return evaluate(out, kind, x, ctx);                                                        \
    }
SPECIALS(DEFINE)

#define RECORD(kind, name, real, complex, series)                                                  \
    {{kind, #name, plain_##name, NULL, differentiate}, real, complex, series},

const xo_special *xo_special_of(xo_operator kind) {
    static const xo_special ALL[] = {SPECIALS(RECORD)};
    assert(kind >= XO_OP_SIN && kind <= XO_OP_ERFC);
    return &ALL[kind - XO_OP_SIN];
}

bool xo_number_special(xo_number *out, xo_operator kind, const xo_number *x, xo_context *ctx) {
    return xo_operate(out, &xo_special_of(kind)->rule, x, NULL, ctx);
}

/* The fraction has about 3 n bits. */
static bool harmonic(xo_number *out, const xo_number *n, xo_context *ctx) {
    const bool counts = xo_number_is_whole(n) && fmpq_sgn(n->fraction) >= 0;
    if (counts && fmpq_cmp_si(n->fraction, ctx->effort.exact_bits / 3) <= 0) {
        const ulong count = fmpz_get_ui(fmpq_numref(n->fraction));
        xo_number_set_si(out, 0);
        fmpq_harmonic_ui(out->fraction, count);
        return xo_work(ctx, count / FLINT_BITS + 1);
    }
    xo_number first;
    xo_number_init(&first);
    xo_number_add(out, n, &XO_NUMBER_ONE, ctx);
    const bool ok = xo_require_positive(out, "1 more than the argument of harmonic", ctx) &&
                    xo_number_special(out, XO_OP_DIGAMMA, out, ctx) &&
                    xo_number_special(&first, XO_OP_DIGAMMA, &XO_NUMBER_ONE, ctx);
    xo_number_sub(out, out, &first, ctx);
    out->doubt = ok && counts ? XO_ROUNDED : out->doubt;
    xo_number_clear(&first);
    return ok;
}

bool xo_number_harmonic(xo_number *out, const xo_number *n, xo_context *ctx) {
    static const xo_arithmetic_rule RULE = {XO_OP_COMPOSED, "harmonic", .unary = harmonic};
    return xo_operate(out, &RULE, n, NULL, ctx);
}
