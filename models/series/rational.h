/* Rational functions of n with exact coefficients, and their sums and products. */
#ifndef XO_MODELS_SERIES_RATIONAL_H
#define XO_MODELS_SERIES_RATIONAL_H

#include "models/series/series.h"

#include <acb.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpz_poly_factor.h>
#include <flint/fmpz_poly_q.h>

/* Whether the base is exactly 1 or -1 and there is no gamma factor. */
bool xo_term_is_powerlike(const xo_series_term *term);

/* Whether it is also an exact rational function, but for its base and scale. */
bool xo_term_is_rational(const xo_series_term *term);

/* Whether the base is below zero, for a term that is powerlike. */
bool xo_term_alternates(const xo_series_term *term);

void xo_rational_set(fmpz_poly_q_t out, const fmpq_poly_t top, const fmpq_poly_t bottom);

/* out = top / bottom, and sum += scale top / bottom, for exact ones. */
void xo_rational_set_term(fmpz_poly_q_t out, const xo_series_term *term);
void xo_rational_add_term(fmpz_poly_q_t sum, const xo_series_term *term);

/* out(n) = f(2 n + parity). */
void xo_rational_every_other(fmpz_poly_q_t out, const fmpz_poly_q_t f, slong parity);

/* The degree of the top less that of the bottom; f is not zero. */
slong xo_rational_degree(const fmpz_poly_q_t f);

/* Whether there are so few distinct roots that finding them all is quick. */
bool xo_roots_are_few(const fmpz_poly_t p);

/* The bits to work with when as many as `lost` and those of `count`, which may be NULL, may cancel.
 * Few of a great many ever do, so it allows for more only as the effort rises. */
slong xo_series_precision(slong lost, const fmpz *count, const xo_context *ctx);

/* The roots of some factors of f, precise enough for values at them and at `count`. */
typedef struct {
    acb_ptr values;
    slong *powers; /* of the factor that each is a root of */
    slong count;
    slong precision;
} xo_roots;

void xo_roots_init(xo_roots *roots, const fmpz_poly_q_t f, const fmpz_poly_factor_t factors,
                   const fmpz *count, const xo_context *ctx);
void xo_roots_clear(xo_roots *roots);

/* Whether a root lies past the middle of a range of `count` values. */
bool xo_root_is_past_middle(const acb_t root, const fmpz_t count);

/* n is not a pole. */
void xo_rational_value(fmpq_t out, const fmpz_poly_q_t f, const fmpz_t n);

typedef enum { XO_FOLD_SUM, XO_FOLD_PRODUCT } xo_fold;

/* The sum or product of the `length` values of f just before n = end. It is false, and no failure,
 * when the effort does not pay for the fraction. */
bool xo_rational_fold(fmpq_t out, const fmpz_poly_q_t f, xo_fold fold, const fmpz_t end,
                      const fmpz_t length, const xo_context *ctx);

/* Factor i is factor `leader` at n + distance, where the distance is whole and at least 0. */
typedef struct {
    slong leader;
    fmpz_t distance;
} xo_shift;

xo_shift *xo_shifts_new(const fmpz_poly_factor_t factors);
void xo_shifts_free(xo_shift *shifts, slong count);

/* These run over `count` values from 0, or all if it is NULL, and then they converge. There is no
 * pole in range, nor a zero for a product, and the roots are few. */
bool xo_rational_sum(xo_number *out, const fmpz_poly_q_t f, const fmpz *count, xo_context *ctx);
bool xo_rational_product(xo_number *out, const fmpz_poly_q_t f, const fmpz *count, xo_context *ctx);

#endif
