/* The inside of a figure, shared by the files that read, judge and rewrite it. */
#ifndef XO_LANG_FIGURE_PARTS_H
#define XO_LANG_FIGURE_PARTS_H

#include "lang/figure/amount.h"

/* The figure says ± size * 10^proportion, or ± 1 / size when it is odds. */
struct xo_figure {
    char *text;
    xo_slice sign; /* without one, empty at the place where it would stand */
    xo_amount amount;
    fmpq_t size;
    fmpq_t margin; /* in the units of size: after the ±, or that of a lone digit; else 0 */
    const char *margin_end; /* of its amount in the text, or NULL */
    fmpq_t value;
    slong last_place; /* the power of ten of the last digit of size that counts */
    slong proportion; /* -2 for a percentage */
    xo_slice proportion_words;
    bool money; /* a currency stands before it */
    bool negative;
    bool odds;
    bool rough;
};

#endif
