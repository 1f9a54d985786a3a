/* The arithmetic and signs of closed forms, in a count m = 0, 1, 2, ... of a loop's turns.
 *
 * A closed form holds for a stretch of turns, which each operation may cut shorter. A function that
 * gives a sequence gives NULL on failure; XO_UNDECIDED then means that the stretch has no closed
 * form. Each takes NULL for a sequence and passes the failure on. The stretch owns all that they
 * give. */
#ifndef XO_MODELS_SERIES_FORM_H
#define XO_MODELS_SERIES_FORM_H

#include "symbolic/sequence.h"

enum { XO_MOST_SERIES_DEGREE = 400, XO_MOST_UNLIKE_TERMS = 100 };

/* The root of that degree of the constant with that value number, which is 0 in an unused one. */
typedef struct {
    uint32_t name;
    fmpz_t degree;
} xo_named_root;

/* How a form was made, for the remainder of models/series/remainder.h. */
typedef struct {
    const xo_sequence *form;
    enum {
        XO_DERIVED_SUM,     /* of two parts */
        XO_DERIVED_PRODUCT, /* of two parts */
        XO_DERIVED_INVERSE, /* of the first part, which the second has with its greatest term last
                             */
        XO_DERIVED_POWER,   /* exp(r + y (log(1 + d) - d)) - 1, for the parts d, r and y */
    } kind;
    const xo_sequence *parts[3];
} xo_derivation;

typedef struct {
    xo_context *ctx;
    fmpz_t reach;   /* the turns in the stretch, or 0 while it has no end */
    slong effort;   /* spent so far */
    bool for_limit; /* only the limit is wanted, so an envelope need only tend to 0 */
    xo_named_root constants[XO_MOST_NAMED_CONSTANTS]; /* those in the bases of terms */
    XO_ARRAY(xo_number *) numbers;
    XO_ARRAY(xo_sequence *) sequences;
    XO_ARRAY(xo_derivation) derivations; /* only for a trace */
} xo_stretch;

/* slope m + offset */
typedef struct {
    const xo_number *slope;
    const xo_number *offset;
} xo_line;

void xo_stretch_clear(xo_stretch *stretch);

xo_number *xo_stretch_number(xo_stretch *stretch, slong value);

/* A term that is 1, to fill in, and the sequence that it is the only term of. */
xo_series_term *xo_stretch_term(xo_stretch *stretch, const xo_sequence **sequence);

/* A copy to change. */
xo_sequence *xo_stretch_copy(xo_stretch *stretch, const xo_sequence *form);

/* Notes how a form was made, and gives it. */
const xo_sequence *xo_stretch_derive(xo_stretch *stretch, xo_derivation derivation);

/* Counts work, and fails once an expression has taken too much. */
bool xo_stretch_spend(xo_stretch *stretch, size_t effort);

/* Ends the stretch after at most that many turns, which is at least 1. */
void xo_stretch_cut(xo_stretch *stretch, const fmpz_t turns);

/* Whether the machine can take that many turns, where 0 is for no end. */
bool xo_can_loop(const fmpz_t turns);

/* These are NULL. The last leaves the next turn to the machine. */
const xo_sequence *xo_stretch_refuse(xo_stretch *stretch, const char *reason);
const xo_sequence *xo_stretch_past_limit(xo_stretch *stretch, const char *what, int most);
const xo_sequence *xo_stretch_skip_turn(xo_stretch *stretch);

const xo_sequence *xo_form_constant(xo_stretch *stretch, const xo_number *value);
const xo_sequence *xo_form_whole(xo_stretch *stretch, slong value);
const xo_sequence *xo_form_line(xo_stretch *stretch, xo_line line);

/* Any values no larger in size than the sizes of the form's terms together. */
const xo_sequence *xo_form_envelope(xo_stretch *stretch, const xo_sequence *form);

/* a + times b */
const xo_sequence *xo_form_add(xo_stretch *stretch, const xo_sequence *a, slong times,
                               const xo_sequence *b);
const xo_sequence *xo_form_mul(xo_stretch *stretch, const xo_sequence *a, const xo_sequence *b);

/* Whether it is one term whose values are known. */
bool xo_form_is_single(const xo_sequence *form);
bool xo_form_is_constant(const xo_sequence *form);
bool xo_exponent_is_large(const xo_number *exponent);

/* These fail, with the reason given, on a form of another kind. */
bool xo_form_as_line(xo_line *out, xo_stretch *stretch, const xo_sequence *form,
                     const char *reason);
bool xo_line_whole_slope(slong *out, xo_stretch *stretch, xo_line line);

/* The sign at m = 0; the stretch is cut to where it stays the same. */
bool xo_form_sign(int *sign, xo_stretch *stretch, const xo_sequence *form);

/* Cuts the stretch before the first zero of the term, and skips the turn if that is at m = 0. */
bool xo_term_avoid_zeros(xo_stretch *stretch, const xo_series_term *term);

const xo_sequence *xo_form_abs(xo_stretch *stretch, const xo_sequence *form);

/* The stretch is cut before any zero of the form. */
const xo_sequence *xo_form_invert(xo_stretch *stretch, const xo_sequence *form);

#endif
