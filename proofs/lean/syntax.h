/* Names, comments and numbers as Lean reads them. */
#ifndef XO_PROOFS_LEAN_SYNTAX_H
#define XO_PROOFS_LEAN_SYNTAX_H

#include "exact/containers.h"

/* How tightly a piece of text binds. */
typedef enum {
    XO_LEAN_LOOSE,
    XO_LEAN_LOGIC,
    XO_LEAN_RELATION,
    XO_LEAN_SUM,
    XO_LEAN_PRODUCT,
    XO_LEAN_POWER,
    XO_LEAN_CALL,
    XO_LEAN_ATOM
} xo_lean_level;

/* The files of proofs/lean/library, of which each may use those before it. */
typedef enum {
    XO_LEAN_NUMBERS = 1,
    XO_LEAN_TAILS = 2,
    XO_LEAN_ICM = 4,
    XO_LEAN_DICE = 8,
    XO_LEAN_EQUATIONS = 16,
    XO_LEAN_CHAINS = 32,
    XO_LEAN_FRACTIONS = 64,
    XO_LEAN_FORMULAS = 128,
    XO_LEAN_GAMES = 256,
    XO_LEAN_SERIES = 512
} xo_lean_topic;

static inline bool xo_lean_is(const char *word, const char *wanted) {
    return strcmp(word, wanted) == 0;
}

/* Appends NAME_NUMBER, which is neither a keyword nor a name of the library. */
void xo_lean_add_name(xo_text *out, const char *name, size_t number);

/* Appends a text that xo_trace_quote wrote. It has no line break, so it cannot leave a comment that
 * starts with two dashes. */
void xo_lean_add_label(xo_text *out, const char *quoted);

void xo_lean_add_bracketed(xo_text *out, const char *text, xo_lean_level its, xo_lean_level wanted);

/* Of a fraction or a decimal. */
xo_lean_level xo_lean_level_of(const char *number);

/* From one of < <= == != >= >. */
const char *xo_lean_relation(const char *sign);

#endif
