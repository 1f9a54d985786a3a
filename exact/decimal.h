/* Decimals: cutting a fraction to digits or places, rounding it and writing it. */
#ifndef XO_EXACT_DECIMAL_H
#define XO_EXACT_DECIMAL_H

#include "exact/containers.h"

typedef enum { XO_DIGITS, XO_PLACES } xo_unit;

/* Where the last digit stands: after `count` significant digits, or `count` decimal places. */
typedef struct {
    xo_unit unit;
    slong count; /* places may be negative: -2 is hundreds */
} xo_grid;

/* mantissa * 10^exponent; the mantissa's trailing zeros are significant. A zeroed one is 0. */
typedef struct {
    fmpz_t mantissa;
    fmpz_t exponent;
} xo_decimal;

/* What cutting left behind, in units of the last digit. */
typedef enum { XO_NO_REST, XO_UNDER_HALF, XO_HALF_OR_MORE } xo_rest;

typedef enum { XO_NEAREST, XO_DOWN, XO_UP } xo_direction;

/* A value cut off toward zero, with enough beside it to round it in any direction. */
typedef struct {
    xo_decimal kept;
    int sign;
    xo_rest rest;
    bool carries; /* one more unit would add a significant digit */
} xo_cut;

void xo_decimal_clear(xo_decimal *x);
bool xo_decimal_equal(const xo_decimal *a, const xo_decimal *b);

/* The denominator is positive; the fraction need not be in lowest terms. */
void xo_decimal_cut(xo_cut *cut, const fmpz_t numerator, const fmpz_t denominator, xo_grid grid);

/* XO_NEAREST takes a tie away from zero. */
void xo_decimal_round(xo_decimal *out, const xo_cut *cut, xo_direction direction);
void xo_decimal_round_fmpq(xo_decimal *out, const fmpq_t x, xo_grid grid, xo_direction direction);

/* The places that write it in full, or -1 if no number of them does. */
slong xo_decimal_places(const fmpq_t x);

/* Drops trailing zeros after the point, for a decimal that is the exact value. */
void xo_decimal_trim(xo_decimal *x);

/* Every digit of the mantissa and no other: 0.00120, 1.20e7 or 1.20e-9. On a grid of places
 * there is no exponent. */
void xo_decimal_write(xo_text *text, const xo_decimal *x, xo_unit unit);

/* out = 10^exponent and out = x * 10^exponent. The caller bounds the exponent. */
void xo_power_of_ten(fmpz_t out, ulong exponent);
void xo_scale_by_ten(fmpq_t out, const fmpq_t x, slong exponent);

#endif
