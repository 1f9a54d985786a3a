/* Sums of terms that grow or fall like powers of n, by their expansions in powers of 1/x, where
 * x = n + centre, and the Euler-Maclaurin formula. docs/methods/zeta-sums.md derives the bounds. */
#ifndef XO_MODELS_SERIES_ZETA_H
#define XO_MODELS_SERIES_ZETA_H

#include "models/series/partial.h"

/* The finite part of the sum of y^exponent series(1/y) over y = x + k, times (-1)^k if
 * `alternating`. The difference of two is always the sum between them. x is above 0. */
bool xo_maclaurin_tail(arb_t out, const arb_poly_t series, const arb_t exponent, bool alternating,
                       const fmpz_t x, slong precision, xo_context *ctx);

/* A powerlike term is base^n x^exponent f(1/x), where |f(u)| <= bound for complex |u| <= 1 /
 * radius. */
typedef struct {
    xo_ball_term balls;
    slong precision;
    xo_doubt doubt; /* of the term's numbers */
    fmpz_t centre;
    arb_poly_t top; /* in x, with the scale */
    arb_poly_t bottom;
    arb_t exponent;
    mag_t radius; /* at least 1 */
    mag_t bound;
} xo_expansion;

/* A whole number, at least 0, that brings the singular points of the term close to x = 0. */
void xo_expansion_centre(fmpz_t centre, const xo_series_term *term);

/* `count`, which may be NULL, only sets the precision. */
void xo_expansion_init(xo_expansion *e, const xo_series_term *term, const fmpz_t centre,
                       const fmpz *count, const xo_context *ctx);
void xo_expansion_clear(xo_expansion *e);

/* The exponent of a power of the term. It is exact when whole, as 1/x needs a logarithm. */
void xo_expansion_exponent(arb_t out, const xo_expansion *e, slong power, const xo_context *ctx);

/* Refuses, as past the limit, to take that many terms one by one. It is false. */
bool xo_refuse_long_head(xo_context *ctx);

/* How many values come before an x that is at least 4 radius and suits xo_expansion_rest, or
 * `count` if that is fewer. x is also at least `least`. */
bool xo_expansion_head(slong *head, const xo_expansion *e, const mag_t least, const fmpz *count,
                       xo_context *ctx);

/* How many orders of f give the precision at x and beyond; the first left out is below x^-2. */
slong xo_expansion_orders(const xo_expansion *e, const fmpz_t x);

/* The first coefficients of f. */
void xo_expansion_series(arb_poly_t out, const xo_expansion *e, slong orders);

/* Bounds the sum from x of the sizes of what that many orders of f leave out, when x >= 2 radius
 * and orders >= exponent + 2. */
void xo_expansion_remainder(mag_t out, const xo_expansion *e, slong orders, const fmpz_t x);

/* The sum of x^exponent f(1/x), times (-1)^n if `alternating`, from n = head to the end, given
 * that many orders of f. Where it diverges this is its finite part. It does not read e's term. */
bool xo_expansion_rest(arb_t out, const xo_expansion *e, const arb_poly_t series, slong orders,
                       bool alternating, slong head, const fmpz *count, xo_context *ctx);

/* As xo_series_sum, when every term has a base of exactly 1 or -1 and no gamma factor. */
bool xo_zeta_sum(xo_number *out, const xo_sequence *sequence, const fmpz *count, xo_context *ctx);

#endif
