/* Simple slips that would explain a wrong figure. Each is a guess, and decides no verdict. */
#ifndef XO_LANG_FIGURE_SLIP_H
#define XO_LANG_FIGURE_SLIP_H

#include "lang/figure/figure.h"
#include "numeric/number.h"

/* A clause, or NULL if no slip fits. `right` is the figure as it should stand. */
const char *xo_guess_slip(const xo_figure *figure, const char *right, const xo_number *value,
                          xo_context *ctx);

/* Whether the figure is right for this value, and has enough digits for that to be no accident. */
bool xo_figure_fits(const xo_figure *figure, const xo_number *value, xo_context *ctx);

#endif
