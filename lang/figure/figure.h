/* Figures as articles print them: 2,454玉, 約80%, $5.325M, 1/319.7 and 770.8 ± 2.4. */
#ifndef XO_LANG_FIGURE_FIGURE_H
#define XO_LANG_FIGURE_FIGURE_H

#include "lang/figure/amount.h"
#include "lang/text/source.h"
#include "numeric/number.h"

/* The figure says ± size * 10^proportion, or ± 1 / size when it is odds. */
typedef struct xo_figure {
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
    xo_relation relation;   /* XO_EQUAL, or for a bound that of the true value to it */
    xo_slice relation_sign; /* empty unless one is written */
} xo_figure;

/* The span is not empty and has no space at either end. NULL on failure, which has its place. */
xo_figure *xo_figure_read(xo_span span, xo_context *ctx);

/* The same for a figure that is to be judged, which may be a reported p-value or bound: p = .03,
 * p < .001 or <5%. */
xo_figure *xo_figure_read_claimed(xo_span span, xo_context *ctx);
void xo_figure_free(xo_figure *figure);

/* What the figure says: 0.468 for 46.8%, and 10/3197 for 1/319.7. */
const fmpq *xo_figure_value(const xo_figure *figure);

/* Appends the figure as it reads under a heading that gives a sign such as "%", which may be empty,
 * and a power of ten. What the figure says of either counts instead. A failure has no place. */
bool xo_figure_write_in_unit(xo_text *text, const xo_figure *figure, const char *proportion,
                             slong power, xo_context *ctx);

/* Appends the words that describe it in a certificate: its form, figure, unit and margin. */
void xo_figure_state(xo_text *line, const xo_figure *figure);

#endif
