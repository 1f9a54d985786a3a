/* Parsing the statements of a sheet. */
#ifndef XO_LANG_SHEET_PARSE_H
#define XO_LANG_SHEET_PARSE_H

#include "lang/code/code.h"
#include "lang/sheet/lexer.h"

bool xo_parse_sheet(xo_sheet *sheet, const xo_source *source, xo_context *ctx);

/* One expression, to be shown. */
bool xo_parse_shown(xo_sheet *sheet, const xo_source *source, xo_context *ctx);

/* One definition or NAME:=JSON, which replaces the sheet's own of that name if there is one. */
bool xo_parse_setting(xo_sheet *sheet, const xo_source *source, xo_context *ctx);

/* Whether the tokens start a definition, or with the word of a statement. */
bool xo_starts_statement(const xo_token *first);

/* Those words, up to a NULL. */
const char *xo_statement_word(size_t index);

#endif
