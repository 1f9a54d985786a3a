/* The sum, product or limit of a sequence in closed form, with the witness that a verifier needs
 * (docs/reference/certificates/series.md). */
#ifndef XO_MODELS_SERIES_SERIES_H
#define XO_MODELS_SERIES_SERIES_H

#include "symbolic/sequence.h"

typedef enum { XO_SERIES_SUM, XO_SERIES_PRODUCT, XO_SERIES_LIMIT } xo_series_kind;

/* How a verifier can check the sum of a term t, or a product. */
typedef enum {
    XO_CHECK_UNNEEDED,
    XO_CHECK_UNKNOWN,
    XO_CHECK_DIRECT,         /* value by value */
    XO_CHECK_EXPANSION,      /* by an expansion in powers of 1/n */
    XO_CHECK_ANTIDIFFERENCE, /* by Gosper's antidifference, which top / bottom gives */
    XO_CHECK_RATIO,          /* |t(n + 1)| <= ratio |t(n)| from the cut-off on */
    XO_CHECK_TELESCOPING,    /* the factor is a constant times S(n + 1) / S(n), S = top / bottom */
    XO_CHECK_SETTLING,       /* each term of the factor is constant or has a ratio */
    XO_CHECK_VANISHING,      /* the product is 0 */
} xo_series_check_kind;

typedef struct {
    xo_series_check_kind kind;
    fmpz_poly_t top, bottom;
    slong cut_off;
    fmpq_t ratio;
} xo_series_check;

/* Some terms and their result. */
typedef struct {
    bool used;
    xo_sequence terms;
    xo_series_check *checks; /* for each term */
    xo_series_check whole;   /* of a product */
    xo_number value;
} xo_series_part;

/* The result is the sum of the values of the parts that are used. A zeroed one is ready to fill. */
typedef struct {
    xo_series_kind kind;
    const fmpz *count;
    xo_series_part enclosed; /* terms of which only the sizes count; for a product, it less 1 */
    xo_series_part known;
} xo_series_witness;

void xo_series_witness_clear(xo_series_witness *witness);

/* `count` is how many values of n there are from 0 on, at least 1, or NULL for all. The sequence
 * may hold envelopes, and `witness` may be NULL. It leaves no step in the trace.
 *
 * It is XO_INVALID with the word "diverges" and the reason when it does, and XO_UNDECIDED for a
 * sequence outside the classes that can be proved. */
bool xo_series_evaluate(xo_number *out, xo_series_witness *witness, xo_series_kind kind,
                        const xo_sequence *sequence, const fmpz *count, xo_context *ctx);

#endif
