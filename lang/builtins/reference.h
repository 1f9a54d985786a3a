/* The reference page of the built-in functions, written from their records. */
#ifndef XO_LANG_BUILTINS_REFERENCE_H
#define XO_LANG_BUILTINS_REFERENCE_H

#include "exact/text.h"

/* Appends docs/reference/functions.md. */
void xo_reference_write(xo_text *text);

#endif
