/* One cell's check as lines of a sheet, for --as-sheet. */
#ifndef XO_LANG_AUDIT_AS_CLAIM_H
#define XO_LANG_AUDIT_AS_CLAIM_H

#include "lang/audit/checks.h"

/* The check's inputs are filled in. `cell` makes the names of the rounded ones unique. */
void xo_check_as_claim(xo_text *out, const xo_column_check *check, const xo_sheet *sheet,
                       size_t cell, const char *printed);

#endif
