/* Judging a printed figure against the true value. */
#ifndef XO_LANG_FIGURE_VERDICT_H
#define XO_LANG_FIGURE_VERDICT_H

#include "lang/figure/figure.h"
#include "report/report.h"

/* Each of these is imprecise while the bounds of the value leave its answer open. */

/* XO_HOLDS, XO_TRUNCATED or XO_WRONG. */
bool xo_figure_judge(xo_verdict *verdict, const xo_figure *figure, const xo_number *value,
                     xo_context *ctx);

/* Appends the value as the figure should have printed it: "50.13", "3,798玉" or "1/319.6". */
bool xo_figure_write_right(xo_text *text, const xo_figure *figure, const xo_number *value,
                           xo_context *ctx);

/* Appends how far the figure is from the value, in its own style: "0.00037 too high (0.036%)". */
bool xo_figure_write_miss(xo_text *text, const xo_figure *figure, const xo_number *value,
                          xo_context *ctx);

#endif
