/* From a parsed sheet to its compiled form. */
#ifndef XO_LANG_SHEET_COMPILE_H
#define XO_LANG_SHEET_COMPILE_H

#include "lang/code/builtin.h"
#include "lang/code/code.h"

/* Turns each name into a slot, a definition, a built-in function or a reward, and puts arguments in
 * the order of their parameters. Then it takes out of tables and states what does not change there,
 * and finds the variables that replace a definition. */
bool xo_compile(xo_sheet *sheet, xo_catalogue catalogue, xo_context *ctx);

#endif
