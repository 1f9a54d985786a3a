/* Values as the text of a sheet. */
#ifndef XO_LANG_SHEET_WRITE_H
#define XO_LANG_SHEET_WRITE_H

#include "exact/containers.h"
#include "numeric/number.h"

/* A sheet's text has no escapes, so what would end one becomes a space. */
void xo_write_words(xo_text *sheet, const char *words);

/* An exact one, as a decimal where that is short. */
void xo_write_number(xo_text *sheet, const char *before, const xo_number *x);

#endif
