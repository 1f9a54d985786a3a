/* The words after a figure's number. */
#ifndef XO_LANG_FIGURE_UNIT_H
#define XO_LANG_FIGURE_UNIT_H

#include "lang/figure/parts.h"
#include "lang/figure/word.h"

bool xo_take_plus_minus(const char **at);

/* Steps over a unit, up to a ± or the end, and marks the figure rough if a word in it says so.
 * Fails, with *at on the cause, on what would change the figure's meaning if it were only shown. */
bool xo_take_unit(const char **at, struct xo_figure *figure, xo_context *ctx);

/* Fails if a word or sign for "at least" or "at most" stands there. */
bool xo_refuse_bound(const char *at, xo_context *ctx);

/* Always fails. */
bool xo_refuse_expression(xo_context *ctx);

#endif
