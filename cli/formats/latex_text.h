/* A user's text as LaTeX source that prints it. */
#ifndef XO_CLI_FORMATS_LATEX_TEXT_H
#define XO_CLI_FORMATS_LATEX_TEXT_H

#include "exact/containers.h"

/* The macros that the source uses. */
extern const char xo_latex_macros[];

/* With `breakable`, a line may also end inside a long word or number. */
void xo_latex_add_text(xo_text *out, const char *text, bool breakable);

#endif
