/* Normal forms written in the notation of sheets. */
#ifndef XO_SYMBOLIC_NOTATION_H
#define XO_SYMBOLIC_NOTATION_H

#include "symbolic/algebra.h"

/* The algebra owns the text. */
const char *xo_show(xo_algebra *a, xo_nf *x);

/* In brackets if it is a sum. */
const char *xo_show_factor(xo_algebra *a, xo_nf *x);

#endif
