/* One Lean file under way, as its writers share it. They read the steps of the trace, whose words
 * are those of docs/reference/certificates.md. */
#ifndef XO_PROOFS_LEAN_EXPORT_H
#define XO_PROOFS_LEAN_EXPORT_H

#include "numeric/trace.h"
#include "proofs/lean/syntax.h"

/* What is known of a random value's outcomes. It only serves to estimate work. */
typedef struct {
    double count;
    double least;
    double greatest;
    bool whole;
} xo_lean_support;

/* A step in Lean. */
typedef struct {
    char *buffer;
    XO_ARRAY(const char *) words; /* the first is its kind */
    int uses;
    xo_text text; /* by which later steps name it */
    xo_lean_level level;
    const char *lack;   /* why it cannot be exported, or NULL */
    xo_text definition; /* empty if the text is all of it */
    xo_text evidence;   /* that the definition needs, and that nobody has to read */
    bool late;          /* it needs the proofs of the library, and so stands after them */
    double work;        /* of evaluating the text */
    unsigned topics;    /* of the library */
    xo_lean_support support;
} xo_lean_term;

typedef struct {
    const xo_trace *trace;
    xo_lean_term *terms; /* by the number of the step */
    xo_step step;        /* under way */
    xo_lean_term *term;  /* of that step */
    size_t next;         /* its next word */
    double work;         /* of the whole file, in Lean's milliseconds */
} xo_lean_export;

#define XO_LEAN_INEXACT "a number in it is too long to keep exact"

/* Lean reads a number in a time that grows with the square of its length. */
static inline double xo_lean_reading_work(double digits) {
    return digits / 700 + digits * digits / 2e7;
}

/* Splits a step into words, on first use. */
xo_lean_term *xo_lean_term_of(xo_lean_export *e, xo_step step);

/* The step that a word such as $12 or -$12 names, or 0. */
xo_step xo_lean_step_named(const char *word);

/* These read the step under way. Past its end, the word is empty. */
const char *xo_lean_word(xo_lean_export *e);
bool xo_lean_accept(xo_lean_export *e, const char *word);
uint32_t xo_lean_count(xo_lean_export *e);

/* Gives the step under way its first lack. It is false. */
bool xo_lean_lacks(xo_lean_export *e, const char *lack);

/* Counts work that the file does once. False past the limit. */
bool xo_lean_spend(xo_lean_export *e, double work);

/* Appends an operand, in brackets if it binds less tightly than `level`. */
void xo_lean_add(xo_text *out, xo_lean_export *e, const char *operand, xo_lean_level level);

/* Appends a space and an operand as an argument, as a Rat or as a Nat. */
void xo_lean_add_argument(xo_text *out, xo_lean_export *e, const char *operand);
double xo_lean_add_whole(xo_text *out, xo_lean_export *e, const char *operand);

/* Reads "[ a b c ]", and appends it as a list. Gives the place of its first item's word. */
size_t xo_lean_add_list(xo_text *out, xo_lean_export *e, size_t *count);

void xo_lean_value(fmpq_t out, const xo_lean_export *e, const char *operand);
double xo_lean_estimate(const xo_lean_export *e, const char *operand);

/* Moves the step's text into a definition, and leaves its name. */
void xo_lean_define(xo_lean_export *e, const char *type);

/* The same for an exact number, which Lean then works out only once. NULL lets it find the proof.
 */
void xo_lean_define_value(xo_lean_export *e, const char *proof);

/* Each writes the step under way if it is of its kinds, and is false otherwise. */
bool xo_lean_write_arithmetic(xo_lean_export *e, const char *kind);
bool xo_lean_write_tail(xo_lean_export *e, const char *kind);
bool xo_lean_write_series(xo_lean_export *e, const char *kind);
bool xo_lean_write_icm(xo_lean_export *e, const char *kind);
bool xo_lean_write_dice(xo_lean_export *e, const char *kind);
bool xo_lean_write_chain(xo_lean_export *e, const char *kind);

#endif
