/* Stepping through typed text: words, digits and numerals. Characters are matched by their plain
 * forms, so ％ is %. */
#ifndef XO_LANG_TEXT_SCAN_H
#define XO_LANG_TEXT_SCAN_H

#include "exact/containers.h"
#include "exact/context.h"
#include "exact/unicode.h"

/* Part of a text that is owned elsewhere; a zeroed one is empty. */
typedef struct {
    const char *start;
    const char *end;
} xo_slice;

void xo_text_add_slice(xo_text *text, xo_slice slice);

/* A terminated copy that lasts as long as the arena. */
char *xo_slice_keep(xo_slice slice, xo_arena *arena);

#define XO_ASCII_DIGITS "0123456789"

/* Digits between two thousands separators. */
enum { XO_GROUP_DIGITS = 3 };

/* The plain form of the next character; 0 at the end. */
int32_t xo_peek(const char *at);
bool xo_is_letter(int32_t code); /* of ASCII */
bool xo_is_currency(int32_t code);
const char *xo_after_spaces(const char *at);
bool xo_starts_numeral(const char *at);

/* The first digit of any width, or the end of the text. */
const char *xo_find_digit(const char *at);

/* Steps over the word if it stands there. A word of several letters may be in any case. */
bool xo_take(const char **at, const char *word);

/* The same, unless a letter at the word's end runs on into another. */
bool xo_take_word(const char **at, const char *word);

/* Steps over the first of the words that stands there; the list ends with NULL. */
bool xo_take_any(const char **at, const char *const *words);
bool xo_starts_with_any(const char *at, const char *const *words);

/* Steps over digits, appends them in ASCII and counts them. */
slong xo_take_digits(xo_text *plain, const char **at);
slong xo_take_raised_digits(xo_text *plain, const char **at);

/* The superscript digits, from 0 to 9. */
extern const char *const XO_RAISED_DIGITS[10];

/* Steps over a sign such as $ or US$, or a code such as USD. */
bool xo_take_currency(const char **at);

/* A plain numeral: 357.07, .4989, 1e-21 or 1_000_000, in ASCII or full-width digits. */
typedef struct {
    size_t length;    /* in bytes; 0 when the text does not start with a numeral */
    slong last_place; /* the power of ten of its last digit: -2 for 357.07, and 2 for 1.5e3 */
} xo_numeral;

/* Reads the numeral that the text starts with, exactly. It has no sign and no percent sign, and
 * ends before a point that no digit follows. Fails on an exponent past the limit. */
bool xo_numeral_read(xo_numeral *numeral, fmpq_t value, const char *text, xo_context *ctx);

/* xo_numeral_read in two steps: the numeral is whole * 10^last_place. Scanning is cheap, while a
 * few characters such as 1e9999999 make scaling costly. */
bool xo_numeral_scan(xo_numeral *numeral, fmpz_t whole, const char *text, xo_context *ctx);
bool xo_numeral_scale(fmpq_t value, slong power, xo_context *ctx);

#endif
