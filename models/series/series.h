/* Sums, products and limits of sequences given in closed form. docs/guide/series.md derives the
 * bounds.
 *
 * The index n runs over the whole numbers from 0; the caller shifts and scales its own. */
#ifndef XO_MODELS_SERIES_SERIES_H
#define XO_MODELS_SERIES_SERIES_H

#include "numeric/number.h"

/* The coefficient of n^0 first, and the last not known to be zero. A zeroed one is 0. */
typedef XO_ARRAY(xo_number) xo_polynomial;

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
} xo_monomial;

/* t(n) = scale base^n top(n) / bottom(n) * the gamma factors over their values at n = 0 * the power
 * factors. So a term of fractions is a fraction at each n unless it has a power factor. The base
 * is not zero, and bottom has no zero at any n in range, nor, in a range without end, a leading
 * coefficient that may be zero. */
typedef struct {
    xo_number scale;
    xo_number base;
    xo_monomial base_formula;
    xo_polynomial top;
    xo_polynomial bottom;
    XO_ARRAY(xo_gamma_factor) gammas;
    XO_ARRAY(xo_power_factor) powers;
    bool is_envelope; /* it stands for values that are only known to be no larger in size */
} xo_series_term;

/* The sum of its terms, which need not converge one by one. A zeroed one is 0. */
typedef XO_ARRAY(xo_series_term) xo_sequence;

/* Each of these is XO_INVALID with the word "diverges" and the reason when it does, and
 * XO_UNDECIDED for a sequence outside the classes that can be proved. `count` is how many values
 * of n there are, at least 1, or NULL for all. No term is an envelope. */
bool xo_series_sum(xo_number *out, const xo_sequence *sequence, const fmpz *count, xo_context *ctx);
bool xo_series_product(xo_number *out, const xo_sequence *sequence, const fmpz *count,
                       xo_context *ctx);
bool xo_series_limit(xo_number *out, const xo_sequence *sequence, xo_context *ctx);

#endif
