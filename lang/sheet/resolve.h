/* Binding each name in a sheet to a local, a definition, a reward or a built-in function. */
#ifndef XO_LANG_SHEET_RESOLVE_H
#define XO_LANG_SHEET_RESOLVE_H

#include "lang/code/builtin.h"
#include "lang/code/code.h"

bool xo_resolve(xo_sheet *sheet, xo_catalogue catalogue, xo_context *ctx);

#endif
