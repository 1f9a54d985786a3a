/* A value that a program gives as data, in JSON, so that it is never read as part of a sheet. */
#ifndef XO_LANG_SHEET_VALUE_H
#define XO_LANG_SHEET_VALUE_H

#include "lang/code/code.h"

/* Whether the setting is NAME:=JSON. */
bool xo_is_value_setting(const char *text);

bool xo_read_value_setting(xo_definition *definition, xo_sheet *sheet, const xo_source *source,
                           xo_context *ctx);

#endif
