/* What the SVG and HTML formats share. */
#ifndef XO_CLI_FORMATS_SVG_H
#define XO_CLI_FORMATS_SVG_H

#include "report/report.h"

/* Adds `before`, the user's text as text, and `after`. Safe in a quoted attribute too. */
void xo_markup_add(xo_text *out, const char *before, const char *text, const char *after);

/* One svg element, with its lettering in the current colour. */
void xo_svg_write_plot(xo_text *out, const xo_plot *plot, int width, int top);

#endif
