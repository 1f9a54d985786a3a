/* What a word beside a number does to its value: the one vocabulary of figures, cells and headings.
 */
#ifndef XO_LANG_FIGURE_WORD_H
#define XO_LANG_FIGURE_WORD_H

#include "lang/text/scan.h"

typedef enum {
    XO_WORD_UNIT, /* leaves the value alone: yen, spins, 回転, a bracket, or anything in quotes */
    XO_WORD_SCALE,     /* k, million, 万 */
    XO_WORD_RATIO,     /* %, ppm, in a hundred, 割 */
    XO_WORD_AMBIGUOUS, /* may well change the value, but has no one power of ten: m, dozen, bps */
    XO_WORD_UNKNOWN,
} xo_word_kind;

typedef struct {
    xo_word_kind kind;
    slong power; /* of ten, of a scale or a ratio; else 0 */
    xo_slice text;
} xo_unit_word;

/* The word, phrase or sign that the text starts with; it is empty only at the end of the text.
 * Beside a currency, which `money` says, m, b and t are scales. A digit is unknown. */
xo_unit_word xo_word_at(const char *text, bool money);

/* Each steps over spaces and such a word, and gives its power of ten; 0 when there is none. */
slong xo_take_proportion(const char **at);
slong xo_take_western_scale(const char **at, bool money); /* all of "hundred thousand" */
slong xo_take_small_kanji(const char **at);               /* 十, 百 or 千 */
slong xo_take_large_kanji(const char **at);               /* 万, 億, 兆 or 京 */
slong xo_take_kanji_scale(const char **at);               /* either, or both as in 千万 */

#endif
