/* Sequences in closed form: sums of terms, each a rational function of n times powers and gamma
 * functions. n runs over the whole numbers from 0. Outputs may alias inputs. */
#ifndef XO_SYMBOLIC_SEQUENCE_H
#define XO_SYMBOLIC_SEQUENCE_H

#include "symbolic/polynomial.h"

/* Gamma(slope n + offset)^power. The slope is above zero, and the offset is not a whole number at
 * or below zero. */
typedef struct {
    slong slope;
    xo_number offset;
    slong power; /* not zero */
} xo_gamma_factor;

/* (n + offset)^exponent, with an offset above zero and an exponent not known to be whole. */
typedef struct {
    xo_number offset;
    xo_number exponent;
} xo_power_factor;

enum { XO_MOST_NAMED_CONSTANTS = 8 };

/* A base that is not exact, as a fraction times whole powers of constants that the caller has
 * numbered. So pi^n / pi^n is 1, which bounds cannot show. With no powers, nothing is known. */
typedef struct {
    xo_number fraction;
    int32_t exponents[XO_MOST_NAMED_CONSTANTS];
} xo_named_powers;

/* t(n) = scale base^n top(n) / bottom(n) * the gamma factors over their values at n = 0 * the power
 * factors. So a term of fractions is a fraction at each n unless it has a power factor. The base
 * is not zero, and bottom has no zero at any n in range, nor, in a range without end, a leading
 * coefficient that may be zero. */
typedef struct {
    xo_number scale;
    xo_number base;
    xo_named_powers base_formula;
    xo_polynomial top;
    xo_polynomial bottom;
    XO_ARRAY(xo_gamma_factor) gammas;
    XO_ARRAY(xo_power_factor) powers;
    bool is_envelope; /* it stands for values that are only known to be no larger in size */
} xo_series_term;

/* The sum of its terms, which need not converge one by one. A zeroed one is 0. */
typedef XO_ARRAY(xo_series_term) xo_sequence;

/* The term that is 1 at every n. */
void xo_series_term_init(xo_series_term *term);
void xo_series_term_clear(xo_series_term *term);
void xo_series_term_set(xo_series_term *out, const xo_series_term *term);

/* Whether the two are known to have the same base. */
bool xo_series_terms_share_base(const xo_series_term *a, const xo_series_term *b);

/* The top has no zero at any n in range, and the term is no envelope. */
bool xo_series_term_invert(xo_series_term *out, const xo_series_term *term, xo_context *ctx);

/* n is at least 0. */
bool xo_series_term_value(xo_number *out, const xo_series_term *term, const fmpz_t n,
                          xo_context *ctx);

/* Leaves 0. */
void xo_sequence_clear(xo_sequence *sequence);
void xo_sequence_set(xo_sequence *out, const xo_sequence *sequence);

/* Adds a copy. Terms with the same exact base and factors become one, unless either is an envelope,
 * and zeros are dropped. */
void xo_sequence_add_term(xo_sequence *sequence, const xo_series_term *term, const xo_context *ctx);
void xo_sequence_add(xo_sequence *out, const xo_sequence *a, const xo_sequence *b,
                     const xo_context *ctx);
void xo_sequence_less_one(xo_sequence *out, const xo_sequence *sequence, const xo_context *ctx);
void xo_sequence_mul(xo_sequence *out, const xo_sequence *a, const xo_sequence *b,
                     const xo_context *ctx);
bool xo_sequence_value(xo_number *out, const xo_sequence *sequence, const fmpz_t n,
                       xo_context *ctx);

/* The term grows like n! to this power, times a geometric factor and a power of n. */
slong xo_term_factorial_order(const xo_series_term *term);

/* Whether it is only scale top / bottom, exact or not. */
bool xo_term_is_quotient(const xo_series_term *term);

/* Whether the base is exactly 1 or -1 and there is no gamma factor. */
bool xo_term_is_powerlike(const xo_series_term *term);

/* Whether it is also an exact rational function, but for its base and scale. */
bool xo_term_is_rational(const xo_series_term *term);

/* Whether the base is below zero, for a term that is powerlike. */
bool xo_term_alternates(const xo_series_term *term);

/* out = top / bottom, and sum += scale top / bottom, for exact ones. */
void xo_rational_set_term(fmpz_poly_q_t out, const xo_series_term *term);
void xo_rational_add_term(fmpz_poly_q_t sum, const xo_series_term *term);

/* Gives the same sequence with every slope 1, each term's gamma factors in the order of their
 * offsets, and offsets that differ by a short whole shift made the same. `out` starts as 0. */
bool xo_sequence_combine(xo_sequence *out, const xo_sequence *sequence, xo_context *ctx);

#endif
