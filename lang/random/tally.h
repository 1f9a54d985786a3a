/* The outcomes of cases, gathered into one random value. */
#ifndef XO_LANG_RANDOM_TALLY_H
#define XO_LANG_RANDOM_TALLY_H

#include "lang/machine/variate.h"

typedef struct {
    xo_value value;
    xo_word word; /* XO_BOXED unless the value is a truth or a small integer */
    fmpz_t weight;
} xo_tally_entry;

typedef struct {
    xo_random *value;
    fmpz_t weight;
    fmpz_t denominator;
} xo_tally_part;

/* A zeroed one is empty. */
typedef struct {
    XO_ARRAY(xo_tally_entry) entries; /* the plain outcomes, each once */
    xo_index index;
    XO_ARRAY(xo_tally_part) parts; /* the outcomes that are random numbers */
    fmpz_t excluded;
    fmpz_t denominator; /* of the entries and of the excluded weight */
    fmpz_t latest;      /* the denominator of the latest case */
    fmpz_t scale;       /* denominator / latest */
    xo_doubt doubt;     /* of the tables that the cases came from; empty when none is missing */
    bool unlisted;      /* some value of those tables has no atom */
} xo_tally;

void xo_tally_clear(xo_tally *tally);

/* Notes a table that cases come from. */
void xo_tally_read(xo_tally *tally, const xo_law *law);

/* The outcome is a word, or else in the box, and is no list that holds a random value. */
bool xo_tally_add(xo_tally *tally, xo_word word, const xo_value *box, const fmpz_t weight,
                  const fmpz_t denominator, xo_context *ctx);

/* A case that fails the condition. */
void xo_tally_exclude(xo_tally *tally, const fmpz_t weight, const fmpz_t denominator);

/* These give `out` its shape and labels, and then its distribution. Between the two, the caller
 * bounds its size if values are unlisted. */
bool xo_tally_shape(xo_variate *out, xo_tally *tally, xo_context *ctx);
bool xo_tally_finish(xo_variate *out, const xo_tally *tally, xo_context *ctx);

#endif
