/* The outcomes of cases, gathered into one random value. */
#ifndef XO_LANG_RANDOM_TALLY_H
#define XO_LANG_RANDOM_TALLY_H

#include "lang/random/support.h"

typedef struct {
    xo_value value;
    xo_word word; /* XO_BOXED unless the value is a truth or a small integer */
    fmpz_t weight;
} xo_tally_entry;

typedef struct {
    xo_random *value;
    fmpz_t weight;
    fmpz_t denominator;
    size_t first_leaf, end_leaf; /* of its own cases, once it has been taken apart into labels */
} xo_tally_part;

/* A word of the tree of cases that is known only when the tally is complete. */
typedef struct {
    size_t offset; /* in the text, where it belongs */
    enum { XO_LEAF_ENTRY, XO_LEAF_PART, XO_LEAF_NONE } kind;
    uint32_t item;
} xo_tally_leaf;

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
    /* For a certificate (docs/reference/certificates/random.md): */
    bool records;
    xo_text tree;
    XO_ARRAY(xo_tally_leaf) leaves;
    size_t top_leaves; /* those after them are of parts */
} xo_tally;

void xo_tally_init(xo_tally *tally, const xo_context *ctx);
void xo_tally_clear(xo_tally *tally);

/* Notes a table that cases come from. */
void xo_tally_read(xo_tally *tally, const xo_law *law);

/* Around the cases of one draw. */
void xo_tally_open(xo_tally *tally, const xo_support *support);
void xo_tally_close(xo_tally *tally);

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
