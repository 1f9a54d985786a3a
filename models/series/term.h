/* The algebra of terms and of sequences, which are their sums. Outputs may alias inputs. */
#ifndef XO_MODELS_SERIES_TERM_H
#define XO_MODELS_SERIES_TERM_H

#include "models/series/polynomial.h"

/* The term that is 1 at every n. */
void xo_series_term_init(xo_series_term *term);
void xo_series_term_clear(xo_series_term *term);
void xo_series_term_set(xo_series_term *out, const xo_series_term *term);

/* Whether the two are known to have the same base. */
bool xo_series_terms_share_base(const xo_series_term *a, const xo_series_term *b);

/* Joins factors with the same exact argument, and cancels what exact polynomials share. */
void xo_series_term_mul(xo_series_term *out, const xo_series_term *a, const xo_series_term *b,
                        const xo_context *ctx);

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

#endif
