/* How fast terms grow, and so whether a sum converges and what limit a sequence has. */
#ifndef XO_MODELS_SERIES_GROWTH_H
#define XO_MODELS_SERIES_GROWTH_H

#include "symbolic/sequence.h"

/* Which grows faster in size, apart from powers of n. NULL for b stands for the constant 1. */
bool xo_term_compare_growth(int *order, const xo_series_term *a, const xo_series_term *b,
                            xo_context *ctx);

/* Whether each term falls geometrically or faster. */
bool xo_sequence_falls_fast(bool *falls, const xo_sequence *sequence, xo_context *ctx);

/* The power of n that the term grows like, apart from its exponential and factorial growth. */
void xo_term_exponent(xo_number *out, const xo_series_term *term, const xo_context *ctx);

/* The sum is about coefficient n^exponent. A sign of 0 says that it is of smaller order than
 * n^least, and leaves the other two without meaning. */
typedef struct {
    int sign;
    xo_number coefficient;
    xo_number exponent;
} xo_leading;

void xo_leading_init(xo_leading *leading);
void xo_leading_clear(xo_leading *leading);

/* The terms share their exponential and factorial growth, which is left out. `least` is the
 * least exponent of interest, or NULL for any. */
bool xo_leading_find(xo_leading *out, const xo_sequence *terms, const slong *least,
                     xo_context *ctx);

/* The same for those terms of a powerlike sequence that alternate, or those that do not. */
bool xo_leading_of_sign(xo_leading *out, const xo_sequence *sequence, bool alternating, slong least,
                        xo_context *ctx);

/* The limit, as xo_series_evaluate, for a sequence with no envelope. */
bool xo_series_limit(xo_number *out, const xo_sequence *sequence, xo_context *ctx);

/* Succeeds when each term converges, leaving aside the powerlike ones, which may cancel among
 * themselves. */
bool xo_require_convergence(const xo_sequence *sequence, xo_context *ctx);

#endif
