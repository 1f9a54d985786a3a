/* Judging a printed figure against the true value. */
#ifndef XO_LANG_FIGURE_VERDICT_H
#define XO_LANG_FIGURE_VERDICT_H

#include "lang/figure/figure.h"
#include "report/report.h"

static inline bool xo_figure_is_bound(const xo_figure *figure) {
    return figure->relation != XO_EQUAL;
}

/* How far a size may lie from the figure's and still round to it. */
void xo_figure_reach(fmpq_t out, const xo_figure *figure);

/* The furthest value above the figure (1) or below it (-1) for XO_HOLDS, or the nearest past all
 * for XO_TRUNCATED. False where no value on that side is truncated. */
bool xo_figure_edge(xo_number *out, const xo_figure *figure, int side, xo_verdict verdict);

/* Its significant digits that count. */
slong xo_figure_digits(const xo_figure *figure);

/* Appends the figure with another size in place of its own. With no figure, that is the value. */
void xo_figure_write_size(xo_text *text, const xo_figure *figure, const fmpq_t size);

/* Each of these is imprecise while the bounds of the value leave its answer open. */

/* XO_HOLDS, XO_TRUNCATED or XO_WRONG. */
bool xo_figure_judge(xo_verdict *verdict, const xo_figure *figure, const xo_number *value,
                     xo_context *ctx);

/* Whether the value is above the figure (1), below it (-1) or equal. For a bound, it is the side on
 * which values fail. */
bool xo_figure_side_of(int *side, const xo_figure *figure, const xo_number *value, xo_context *ctx);

/* How many last digits of the figure are open, given two values that its inputs allow. A digit is
 * open if they are more than two of its units apart. */
bool xo_figure_open_digits(slong *out, const xo_figure *figure, const xo_number *a,
                           const xo_number *b, xo_context *ctx);

/* Appends the value as the figure should have printed it: "50.13", "3,798玉" or "1/319.6". */
bool xo_figure_write_right(xo_text *text, const xo_figure *figure, const xo_number *value,
                           xo_context *ctx);

/* Appends how far the figure is from the value, in its own style: "0.00037 too high (0.036%)". */
bool xo_figure_write_miss(xo_text *text, const xo_figure *figure, const xo_number *value,
                          xo_context *ctx);

#endif
