/* Floating-point numbers that are never negative, with 128 bits and a word for the exponent:
 * several times faster than arf. Every operation rounds down, by less than 2^-XO_WIDE_BITS of its
 * result. The caller keeps exponents from overflowing. */
#ifndef XO_NUMERIC_WIDE_H
#define XO_NUMERIC_WIDE_H

#include "numeric/number.h"

#include <assert.h>

enum { XO_WIDE_BITS = 124 };

__extension__ typedef unsigned __int128 xo_uint128;

/* 0.high low * 2^exponent, with the top bit of `high` set. A zeroed one is 0. */
typedef struct {
    ulong low;
    ulong high;
    slong exponent;
} xo_wide;

static inline xo_wide xo_wide_make(xo_uint128 mantissa, slong exponent) {
    return (xo_wide){(ulong)mantissa, (ulong)(mantissa >> 64), exponent};
}

static inline xo_uint128 xo_wide_mantissa(xo_wide x) {
    return (xo_uint128)x.high << 64 | x.low;
}

/* The product of the mantissas over 2^128 is >= 2^126 and loses < 3, so error < 2^-124. */
static inline xo_wide xo_wide_mul(xo_wide a, xo_wide b) {
    const xo_uint128 product = (xo_uint128)a.high * b.high + ((xo_uint128)a.high * b.low >> 64) +
                               ((xo_uint128)a.low * b.high >> 64);
    const int shift = !(product >> 127);
    return xo_wide_make(product << shift, product ? a.exponent + b.exponent - shift : 0);
}

/* The sum of the aligned mantissas is >= 2^127 and loses < 2, so error < 2^-126. */
static inline xo_wide xo_wide_add(xo_wide a, xo_wide b) {
    if (!a.high || !b.high) {
        return a.high ? a : b;
    }
    const xo_wide larger = a.exponent >= b.exponent ? a : b;
    const xo_wide smaller = a.exponent >= b.exponent ? b : a;
    const slong gap = larger.exponent - smaller.exponent;
    if (gap >= 128) {
        return larger;
    }
    const xo_uint128 sum = xo_wide_mantissa(larger) + (xo_wide_mantissa(smaller) >> gap);
    if (sum < xo_wide_mantissa(larger)) {
        return xo_wide_make(sum >> 1 | (xo_uint128)1 << 127, larger.exponent + 1);
    }
    return xo_wide_make(sum, larger.exponent);
}

static inline xo_wide xo_wide_invert(xo_wide x) {
    assert(x.high != 0);
    /* (2^255 - 1) / mantissa lies in [2^127, 2^128). */
    const mp_limb_t dividend[] = {UWORD_MAX, UWORD_MAX, UWORD_MAX, UWORD_MAX >> 1};
    const mp_limb_t divisor[] = {x.low, x.high};
    mp_limb_t quotient[3];
    mp_limb_t remainder[2];
    mpn_tdiv_qr(quotient, remainder, 0, dividend, 4, divisor, 2);
    return (xo_wide){quotient[0], quotient[1], 1 - x.exponent};
}

/* The absolute value of a finite x whose exponent is a small fmpz. */
static inline xo_wide xo_wide_of_arf(const arf_t x) {
    if (arf_is_zero(x)) {
        return (xo_wide){0};
    }
    const mp_size_t size = ARF_SIZE(x);
    const mp_limb_t *limbs = ARF_HAS_PTR(x) ? ARF_PTR_D(x) : ARF_NOPTR_D(x);
    return (xo_wide){size > 1 ? limbs[size - 2] : 0, limbs[size - 1], ARF_EXP(x)};
}

static inline void xo_wide_to_arf(arf_t out, xo_wide x) {
    arf_set_ui(out, x.high);
    arf_mul_2exp_si(out, out, 64);
    arf_add_ui(out, out, x.low, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_mul_2exp_si(out, out, x.exponent - 128);
}

#endif
