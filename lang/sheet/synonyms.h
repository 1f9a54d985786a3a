/* What SciPy, R, spreadsheets and tabletop games call the built-in functions. */
#ifndef XO_LANG_SHEET_SYNONYMS_H
#define XO_LANG_SHEET_SYNONYMS_H

#include "lang/code/builtin.h"

/* If the name is another tool's, makes what to write instead the failure's cure, and is true. */
bool xo_cure_synonym(const char *name, xo_catalogue catalogue, xo_context *ctx);

/* If the text is the d6 of 3d6, makes how to write dice the failure's cure, and is true. */
bool xo_cure_dice(const char *text, size_t length, xo_context *ctx);

#endif
