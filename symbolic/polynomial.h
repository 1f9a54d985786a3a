/* Polynomials and rational functions in one variable n. Those with exact coefficients are FLINT's.
 * An xo_polynomial's coefficients may be balls; a zeroed one is 0, and outputs may alias inputs. */
#ifndef XO_SYMBOLIC_POLYNOMIAL_H
#define XO_SYMBOLIC_POLYNOMIAL_H

#include "numeric/number.h"

#include <flint/fmpq_poly.h>
#include <flint/fmpz_poly_factor.h>
#include <flint/fmpz_poly_q.h>

/* The coefficient of n^0 first, and the last not known to be zero. A zeroed one is 0. */
typedef XO_ARRAY(xo_number) xo_polynomial;

/* Leaves 0. */
void xo_polynomial_clear(xo_polynomial *p);

void xo_polynomial_set(xo_polynomial *out, const xo_polynomial *p);
void xo_polynomial_set_si(xo_polynomial *out, slong constant);

/* out = slope n + offset. */
void xo_polynomial_set_linear(xo_polynomial *out, const xo_number *slope, const xo_number *offset);

bool xo_polynomial_is_exact(const xo_polynomial *p);

/* True only of exact polynomials. */
bool xo_polynomial_equal(const xo_polynomial *a, const xo_polynomial *b);

/* The polynomial is exact. */
void xo_polynomial_get_fmpq_poly(fmpq_poly_t out, const xo_polynomial *p);
void xo_polynomial_set_fmpq_poly(xo_polynomial *out, const fmpq_poly_t p);

void xo_polynomial_add(xo_polynomial *out, const xo_polynomial *a, const xo_polynomial *b,
                       const xo_context *ctx);
void xo_polynomial_scale(xo_polynomial *out, const xo_polynomial *p, const xo_number *factor,
                         const xo_context *ctx);
void xo_polynomial_mul(xo_polynomial *out, const xo_polynomial *a, const xo_polynomial *b,
                       const xo_context *ctx);

/* p *= (slope n + offset)^power. */
void xo_polynomial_mul_linear(xo_polynomial *p, const xo_number *slope, const xo_number *offset,
                              ulong power, const xo_context *ctx);

/* out(n) = p(n + by). */
void xo_polynomial_shift(xo_polynomial *out, const xo_polynomial *p, const xo_number *by,
                         const xo_context *ctx);
void xo_polynomial_evaluate(xo_number *out, const xo_polynomial *p, const xo_number *x,
                            const xo_context *ctx);

/* Solves Gosper's equation as far as it goes: finds x, which starts as 0, and takes
 * base up(n) x(n + 1) - down(n - 1) x(n) from `rest`. Both `up` and `down` are monic. */
bool xo_polynomial_reduce(xo_polynomial *x, xo_polynomial *rest, const xo_number *base,
                          const fmpq_poly_t up, const fmpq_poly_t down, xo_context *ctx);

/* out(n) = p(n + by). */
void xo_shift_exact(fmpq_poly_t out, const fmpq_poly_t p, slong by);

/* Initialises `out` as the irreducible factors of p. */
void xo_factor_exact(fmpz_poly_factor_t out, const fmpq_poly_t p);

/* Whether b(n) = a(n + distance) for a whole distance. Neither is constant. */
bool xo_find_shift(fmpz_t distance, const fmpz_poly_t a, const fmpz_poly_t b);

/* Factor i is factor `leader` at n + distance, where the distance is whole and at least 0. */
typedef struct {
    slong leader;
    fmpz_t distance;
} xo_shift;

xo_shift *xo_shifts_new(const fmpz_poly_factor_t factors);
void xo_shifts_free(xo_shift *shifts, slong count);

/* One step towards the Gosper-Petkovsek form of a / b. For the greatest g(n) that divides a(n) and
 * b(n + distance), g(n) / g(n - distance) = S(n + 1) / S(n), where S(n) = g(n - 1) ... g(n -
 * distance). This takes g out of a and b, and multiplies `product` by S. It is false, and changes
 * nothing, if the product's degree would pass the most. */
bool xo_cancel_shifted(fmpq_poly_t product, fmpq_poly_t a, fmpq_poly_t b, slong distance,
                       slong most_degree);

/* out = top / bottom in lowest terms. */
void xo_rational_set(fmpz_poly_q_t out, const fmpq_poly_t top, const fmpq_poly_t bottom);

/* out(n) = f(2 n + parity). */
void xo_rational_every_other(fmpz_poly_q_t out, const fmpz_poly_q_t f, slong parity);

/* The degree of the top less that of the bottom; f is not zero. */
slong xo_rational_degree(const fmpz_poly_q_t f);

/* n is not a pole. */
void xo_rational_value(fmpq_t out, const fmpz_poly_q_t f, const fmpz_t n);

#endif
