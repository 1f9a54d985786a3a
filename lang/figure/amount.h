/* Unsigned amounts as people print them: 2,062.96, 50k, 5.59 billion, 10万8900 and 4.3×10^-5. */
#ifndef XO_LANG_FIGURE_AMOUNT_H
#define XO_LANG_FIGURE_AMOUNT_H

#include "exact/context.h"
#include "exact/decimal.h"
#include "lang/text/scan.h"

/* Four of 千, 百, 十 and ones under each of 京, 兆, 億, 万 and ones. */
enum { XO_MOST_TERMS = 20 };

/* Of a figure, or of a number in a table. */
enum { XO_MOST_NUMBER_BYTES = 4 * XO_MOST_DIGITS };

/* A numeral's scale words: 10万8900 has two terms, and all but Japanese amounts have one. */
typedef struct {
    xo_slice words;
    slong power;       /* of ten that the numeral counts */
    bool closes_group; /* its 万, 億, 兆 or 京 also scales the 千 and 百 before it */
} xo_term;

/* How an amount was printed. It points into the text that was read. */
typedef struct {
    xo_slice text;
    slong last_place; /* the power of ten of the last digit */
    slong places;     /* digits after the point */
    xo_slice separator;
    xo_slice point;
    xo_slice exponent_mark; /* such as "e" or "×10^" */
    bool raised_exponent;   /* in superscript digits */
    bool full_width;
    bool bare_point; /* as in .4989 */
    xo_term terms[XO_MOST_TERMS];
    size_t term_count;
} xo_amount;

/* Reads the amount that the text starts with, where xo_starts_numeral holds: it is whole *
 * 10^last_place. After a currency sign, `money` lets m, b and t be scale words. A failure has no
 * place. */
bool xo_amount_read(xo_amount *amount, fmpz_t whole, const char *text, bool money, xo_context *ctx);

/* Whether it has a scale word, as 50k and 3割2分 have. */
bool xo_amount_is_scaled(const xo_amount *amount);

/* Appends the size of x in the amount's style. Without an exponent in that style, the caller
 * bounds the exponent of x. */
void xo_amount_write(xo_text *text, const xo_amount *style, const xo_decimal *x);

#endif
