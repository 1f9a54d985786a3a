/* Plain numerals: 357.07, .4989, 1e-21 and 1_000_000, in ASCII or full-width digits. */
#ifndef XO_LANG_TEXT_NUMERAL_H
#define XO_LANG_TEXT_NUMERAL_H

#include "exact/context.h"

typedef struct {
    size_t length;    /* in bytes; 0 when the text does not start with a numeral */
    slong last_place; /* the power of ten of its last digit: -2 for 357.07, and 2 for 1.5e3 */
} xo_numeral;

/* Reads the numeral that the text starts with, exactly. It has no sign and no percent sign, and
 * ends before a point that no digit follows. Fails on an exponent past the limit. */
bool xo_numeral_read(xo_numeral *numeral, fmpq_t value, const char *text, xo_context *ctx);

/* Its two halves: the numeral is whole * 10^last_place. The first half is cheap, while a few
 * characters such as 1e9999999 make the second costly. */
bool xo_numeral_scan(xo_numeral *numeral, fmpz_t whole, const char *text, xo_context *ctx);
bool xo_numeral_scale(fmpq_t value, slong power, xo_context *ctx);

#endif
