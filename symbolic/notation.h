/* Normal forms written in the notation of sheets, and as expressions. */
#ifndef XO_SYMBOLIC_NOTATION_H
#define XO_SYMBOLIC_NOTATION_H

#include "symbolic/algebra.h"

/* The algebra owns the text. */
const char *xo_show(xo_algebra *a, xo_nf *x);

/* In brackets if it is a sum. */
const char *xo_show_factor(xo_algebra *a, xo_nf *x);

/* Each side of the line is factored only where that is shorter. */
const char *xo_show_briefly(xo_algebra *a, xo_nf *x);

/* The atoms of x are unknowns. Each factor of the bottom divides by itself, so that a reader can
 * show it to be non-zero by itself. */
const xo_expr *xo_nf_expr(xo_expr_pool *pool, xo_algebra *a, xo_nf *x);

#endif
