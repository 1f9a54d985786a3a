/* Values and partial sums of one term, leaving out its scale unless it is named.
 *
 * The core of a term is h(n) = base^n times its gamma factors, so that h(0) = 1. */
#ifndef XO_MODELS_SERIES_PARTIAL_H
#define XO_MODELS_SERIES_PARTIAL_H

#include "symbolic/sequence.h"

#include <arb_poly.h>

/* A term's numbers as balls: h(n + 1) / h(n) = base * product of (n + up) / product of (n + down).
 * Both lists are in rising order, so that the i-th of each make a pair with a quotient near 1. */
typedef struct {
    const xo_series_term *term;
    slong precision;
    arb_t scale, base;
    arb_ptr ups, downs;
    slong up_count, down_count;
    arb_poly_t top, bottom;
    arb_ptr offsets, exponents; /* of the power factors */
    slong power_count;
} xo_ball_term;

void xo_ball_term_init(xo_ball_term *out, const xo_series_term *term, slong precision);
void xo_ball_term_clear(xo_ball_term *t);

/* h(n), h(n + 1) / h(n), and t(n) / h(n). */
void xo_core_value(arb_t out, const xo_ball_term *t, const fmpz_t n);
void xo_core_ratio(arb_t out, const xo_ball_term *t, const fmpz_t n);
void xo_core_weight(arb_t out, const xo_ball_term *t, const fmpz_t n);

/* t(n), with its scale. */
void xo_ball_term_value(arb_t out, const xo_ball_term *t, const fmpz_t n);

/* out *= (1 + offset x)^exponent, as a power series in x of that length. */
void xo_mul_binomial_series(arb_poly_t out, const arb_t offset, const arb_t exponent, slong length,
                            slong precision);

/* The doubts of all its numbers but the scale, and XO_IRRATIONAL for a power factor. */
xo_doubt xo_term_doubt(const xo_series_term *term);

/* From here on, the term is in the normal form of xo_sequence_combine. */

/* The ratio of h(n) / (base^n bottom(n)), as monic polynomials with no common factor. False when
 * an offset or the bottom is not exact. */
bool xo_exact_ratio(fmpq_poly_t up, fmpq_poly_t down, const xo_series_term *term);

/* Sets `done` and the sum up to n = last when this effort pays for the fraction. */
bool xo_partial_sum_exactly(xo_number *out, bool *done, const xo_series_term *term,
                            const fmpz_t last, xo_context *ctx);

/* The sum of `length` terms, at least one, from n = first. */
bool xo_partial_sum(arb_t out, const xo_ball_term *t, const fmpz_t first, ulong length,
                    xo_context *ctx);

#endif
