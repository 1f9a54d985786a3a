/* Stepping through printed text. Words are matched by their plain forms, so ％ is %. */
#ifndef XO_LANG_FIGURE_SCAN_H
#define XO_LANG_FIGURE_SCAN_H

#include "exact/text.h"
#include "lang/text/unicode.h"

/* A stretch of someone else's text; a zeroed one is empty. */
typedef struct {
    const char *start;
    const char *end;
} xo_slice;

void xo_text_add_slice(xo_text *text, xo_slice slice);

int32_t xo_peek(const char *at);
bool xo_is_letter(int32_t code); /* of ASCII */
bool xo_is_currency(int32_t code);
const char *xo_after_spaces(const char *at);
bool xo_starts_numeral(const char *at);

/* Steps over the word if it stands there. A word of several letters may be in any case. */
bool xo_take(const char **at, const char *word);

/* The same, unless a letter at the word's end runs on into another. */
bool xo_take_word(const char **at, const char *word);

/* The first of the words that stands there; the list ends with NULL. */
bool xo_take_any(const char **at, const char *const *words);

/* Steps over digits, appends them in ASCII and counts them. */
slong xo_take_digits(xo_text *plain, const char **at);
slong xo_take_raised_digits(xo_text *plain, const char **at);

/* The superscript digits, from 0 to 9. */
extern const char *const XO_RAISED_DIGITS[10];

/* Steps over a sign such as $ or US$, or a code such as USD. */
bool xo_take_currency(const char **at);

#endif
