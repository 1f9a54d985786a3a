/* The files that a sheet names. */
#ifndef XO_LANG_BUILTINS_FILES_H
#define XO_LANG_BUILTINS_FILES_H

#include "lang/code/code.h"

/* Fails if an output would replace a file that some `read` could open, even one that never runs.
 * Call it before names are resolved. */
bool xo_check_named_files(const xo_sheet *sheet, xo_context *ctx);

#endif
