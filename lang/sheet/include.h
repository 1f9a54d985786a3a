/* One sheet inside another. */
#ifndef XO_LANG_SHEET_INCLUDE_H
#define XO_LANG_SHEET_INCLUDE_H

#include "lang/sheet/expression.h"

typedef bool (*xo_sheet_parser)(xo_sheet *sheet, const xo_source *source, xo_context *ctx);

/* include = "include" TEXT. It adds all of that sheet but its output. */
bool xo_parse_include(xo_parser *parser, xo_sheet_parser parse);

#endif
