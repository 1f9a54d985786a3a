/* Sums of sequences in closed form. A term given alone is in the normal form of
 * xo_sequence_combine, and its scale is left out. */
#ifndef XO_MODELS_SERIES_SUM_H
#define XO_MODELS_SERIES_SUM_H

#include "models/series/partial.h"

/* Let H(n) = h(n) / (bottom(n) shift(n)), whose ratio is base up(n) / down(n), and
 * T(n) = down(n - 1) multiplier(n) H(n). Then t(n) = T(n + 1) - T(n) + rest(n) H(n). */
typedef struct {
    fmpq_poly_t up, down, shift;
    xo_polynomial multiplier, rest;
} xo_antidifference;

void xo_antidifference_init(xo_antidifference *witness);
void xo_antidifference_clear(xo_antidifference *witness);

/* Sets `done` and the sum when it telescopes, or leaves only a binomial or exponential series.
 * `last` is the last n, or NULL when there is none and the sum converges. */
bool xo_gosper_sum(xo_number *out, bool *done, xo_antidifference *witness,
                   const xo_series_term *term, const fmpz *last, xo_context *ctx);

/* With T(n) = n^lead multiplier(1 / n) t(n), the sum of |T(n) - T(n + 1) - t(n)| from
 * the cut-off on is at most the remainder. A zeroed one is ready to fill. */
typedef struct {
    ulong cut_off;
    slong lead;
    arb_poly_t multiplier;
    mag_t remainder;
} xo_asymptotic_tail;

void xo_asymptotic_tail_clear(xo_asymptotic_tail *tail);

/* Sets `done` and the sum when the term is of this kind and the range passes the cut-off. `last`
 * is the last n, or NULL when there is none and the sum converges. */
bool xo_boundary_sum(arb_t out, bool *done, xo_asymptotic_tail *tail, const xo_series_term *term,
                     const fmpz *last, xo_context *ctx);

/* The sum, as xo_series_evaluate, for a sequence with no envelope. */
bool xo_series_sum(xo_number *out, const xo_sequence *sequence, const fmpz *count, xo_context *ctx);

#endif
