/* Reading an expression as a sequence in closed form, in a count m = 0, 1, 2, ... of loop turns.
 *
 * A closed form holds for a stretch of turns, which each step of the reading may cut shorter. A
 * function that gives a sequence gives NULL on failure; XO_UNDECIDED then means that the stretch
 * has no closed form. Each takes NULL for a sequence and passes the failure on. The reader owns
 * all that they give. */
#ifndef XO_LANG_SERIES_READER_H
#define XO_LANG_SERIES_READER_H

#include "lang/machine/evaluator.h"
#include "models/series/term.h"

enum { XO_MOST_SERIES_DEGREE = 400, XO_MOST_UNLIKE_TERMS = 100 };

typedef struct {
    xo_context *ctx;
    fmpz_t reach;           /* the turns in the stretch, or 0 while it has no end */
    slong effort;           /* spent so far */
    bool for_limit;         /* only the limit is wanted, so an envelope need only tend to 0 */
    XO_ARRAY(char *) names; /* of expressions; each is known by its place plus one */
    uint32_t constants[XO_MOST_NAMED_CONSTANTS]; /* the names of those in bases; 0 where unused */
    XO_ARRAY(xo_number *) numbers;
    XO_ARRAY(xo_sequence *) sequences;
} xo_reader;

/* The locals of one formula. The frame holds their values at m = 0. */
typedef struct xo_scope {
    xo_reader *reader;
    xo_frame *frame;
    const xo_sequence **moving; /* for each slot; NULL when it is the same at every turn */
    uint32_t first_own_slot;    /* the ones before it keep their values while the reading lasts */
    const xo_node *call;        /* of the definition, in the caller */
    const xo_definition *definition;
    const struct xo_scope *caller;
} xo_scope;

/* slope m + offset */
typedef struct {
    const xo_number *slope;
    const xo_number *offset;
} xo_line;

void xo_reader_clear(xo_reader *reader);

xo_number *xo_reader_number(xo_reader *reader, slong value);

/* A term that is 1, to fill in, and the sequence that it is the only term of. */
xo_series_term *xo_reader_term(xo_reader *reader, const xo_sequence **sequence);

/* A copy to change. */
xo_sequence *xo_reader_copy(xo_reader *reader, const xo_sequence *form);

/* The same number above 0 for the same text, which it releases. */
uint32_t xo_reader_name(xo_reader *reader, xo_text *text);

/* Counts work, and fails once an expression has taken too much. */
bool xo_reader_spend(xo_reader *reader, size_t effort);

/* Ends the stretch after at most that many turns, which is at least 1. */
void xo_reader_cut(xo_reader *reader, const fmpz_t turns);

/* Whether the evaluator can take that many turns, where 0 is for no end. */
bool xo_can_loop(const fmpz_t turns);

/* These are NULL. The last leaves the next turn to the evaluator. */
const xo_sequence *xo_reader_refuse(xo_reader *reader, const char *reason);
const xo_sequence *xo_reader_past_limit(xo_reader *reader, const char *what, int most);
const xo_sequence *xo_reader_skip_turn(xo_reader *reader);

const xo_sequence *xo_form_constant(xo_reader *reader, const xo_number *value);
const xo_sequence *xo_form_whole(xo_reader *reader, slong value);
const xo_sequence *xo_form_line(xo_reader *reader, xo_line line);

/* Any values no larger in size than the sizes of the form's terms together. */
const xo_sequence *xo_form_envelope(xo_reader *reader, const xo_sequence *form);

/* a + times b */
const xo_sequence *xo_form_add(xo_reader *reader, const xo_sequence *a, slong times,
                               const xo_sequence *b);
const xo_sequence *xo_form_mul(xo_reader *reader, const xo_sequence *a, const xo_sequence *b);

/* Whether it is one term whose values are known. */
bool xo_form_is_single(const xo_sequence *form);
bool xo_form_is_constant(const xo_sequence *form);
bool xo_exponent_is_large(const xo_number *exponent);

/* These fail, with the reason given, on a form of another kind. */
bool xo_form_as_line(xo_line *out, xo_reader *reader, const xo_sequence *form, const char *reason);
bool xo_line_whole_slope(slong *out, xo_reader *reader, xo_line line);

#endif
