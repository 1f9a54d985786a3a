/* Parsing the statements of a sheet. */
#ifndef XO_LANG_SHEET_PARSE_H
#define XO_LANG_SHEET_PARSE_H

#include "lang/code/code.h"

bool xo_parse_sheet(xo_sheet *sheet, const xo_source *source, xo_context *ctx);

/* One expression, to be shown. */
bool xo_parse_shown(xo_sheet *sheet, const xo_source *source, xo_context *ctx);

/* One definition, which replaces the sheet's own of that name if there is one. */
bool xo_parse_setting(xo_sheet *sheet, const xo_source *source, xo_context *ctx);

#endif
