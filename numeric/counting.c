#include "numeric/counting.h"

#include "numeric/require.h"
#include "numeric/trace.h"

#include <arb_hypgeom.h>
#include <math.h>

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
    return xo_record_unary(out, "factorial", factorial, n, ctx);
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
    } else if (binomial_is_cheap(n, chosen, ctx)) {
        binomial_exact(result.fraction, n->fraction, fmpz_get_ui(chosen));
    } else {
        ok = binomial_ball(&result, n, chosen, ctx);
    }
    xo_number_swap(out, &result);
    xo_number_clear(&result);
    fmpz_clear(chosen);
    fmpz_clear(left);
    return ok;
}

bool xo_number_binomial(xo_number *out, const xo_number *n, const xo_number *k, xo_context *ctx) {
    return xo_record_binary(out, "binomial", binomial, n, k, ctx);
}
