#include "models/series/maclaurin.h"

#include "exact/containers.h"

/* The weights B(2k) / (2k)! of the Euler-Maclaurin formula, from k = 1, made as they are needed. */
typedef XO_ARRAY(arb_struct) weights;

static arb_srcptr weight(weights *known, slong k, slong precision) {
    while (known->count < (size_t)k) {
        arb_ptr next = XO_PUSH(*known);
        arb_t factorial;
        arb_init(factorial);
        arb_fac_ui(factorial, 2 * known->count, precision);
        arb_bernoulli_ui(next, 2 * known->count, precision);
        arb_div(next, next, factorial, precision);
        arb_clear(factorial);
    }
    return known->items + k - 1;
}

/* Adds the Euler-Maclaurin corrections of size x^s times the sum of y^-s from x, until one is
 * below `enough`. Once s + 2k > 1, the remainder is no larger than the last correction. The
 * alternating sum is 2^(1 - s) zeta(s, x/2) - zeta(s, x): 4^k - 1 times each correction, and at
 * most 4^k + 1 times the remainder. */
static void add_corrections(arb_t sum, const arb_t size, const arb_t s, bool alternating,
                            const fmpz_t x, const mag_t enough, weights *known, slong precision) {
    arb_t rising, step, factor;
    arb_init(rising);
    arb_init(step);
    arb_init(factor);
    mag_t error;
    mag_init(error);
    arb_mul(rising, size, s, precision);
    arb_div_fmpz(rising, rising, x, precision);
    for (slong k = 1;; k++) {
        arb_mul(step, rising, weight(known, k, precision), precision);
        if (alternating) {
            arb_sub(sum, sum, step, precision);
            arb_mul_2exp_si(step, step, 2 * k);
        }
        arb_add(sum, sum, step, precision);
        arb_get_mag(error, step);
        mag_mul_2exp_si(error, error, alternating);
        arb_add_si(factor, s, 2 * k - 1, precision);
        if (arb_is_positive(factor) && (mag_cmp(error, enough) <= 0 || k >= precision)) {
            break;
        }
        arb_mul(rising, rising, factor, precision);
        arb_add_si(factor, factor, 1, precision);
        arb_mul(rising, rising, factor, precision);
        arb_div_fmpz(rising, rising, x, precision);
        arb_div_fmpz(rising, rising, x, precision);
    }
    arb_add_error_mag(sum, error);
    mag_clear(error);
    arb_clear(rising);
    arb_clear(step);
    arb_clear(factor);
}

/* Adds size x^s times the finite part of the integral of y^-s from x. */
static void add_integral(arb_t sum, const arb_t size, const arb_t s, const fmpz_t x,
                         slong precision) {
    arb_t part;
    arb_init(part);
    if (arb_is_one(s)) {
        arb_log_fmpz(part, x, precision);
        arb_neg(part, part);
    } else {
        arb_sub_ui(part, s, 1, precision);
        arb_inv(part, part, precision);
    }
    arb_mul_fmpz(part, part, x, precision);
    arb_addmul(sum, part, size, precision);
    arb_clear(part);
}

bool xo_maclaurin_tail(arb_t out, const arb_poly_t series, const arb_t exponent, bool alternating,
                       const fmpz_t x, slong precision, xo_context *ctx) {
    weights known = {0};
    arb_t power, size, s;
    arb_init(power);
    arb_init(size);
    arb_init(s);
    mag_t enough, least;
    mag_init(enough);
    mag_init(least);
    arb_set_fmpz(power, x);
    arb_pow(power, power, exponent, precision);
    arb_zero(out);
    bool ok = true;
    for (slong j = 0; ok && j < arb_poly_length(series); j++) {
        arb_mul(size, power, series->coeffs + j, precision);
        arb_div_fmpz(power, power, x, precision);
        if (arb_is_zero(size)) {
            continue;
        }
        arb_get_mag(least, size);
        mag_mul_2exp_si(least, least, -precision);
        mag_max(enough, enough, least);
        arb_sub_si(s, exponent, j, precision);
        arb_neg(s, s);
        if (!alternating) {
            add_integral(out, size, s, x, precision);
        }
        if (arb_is_finite(s)) {
            add_corrections(out, size, s, alternating, x, enough, &known, precision);
        }
        arb_mul_2exp_si(size, size, -1);
        arb_add(out, out, size, precision);
        ok = xo_work(ctx, known.count);
    }
    for (size_t k = 0; k < known.count; k++) {
        arb_clear(known.items + k);
    }
    xo_free(known.items);
    mag_clear(enough);
    mag_clear(least);
    arb_clear(power);
    arb_clear(size);
    arb_clear(s);
    return ok;
}
