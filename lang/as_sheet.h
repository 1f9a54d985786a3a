/* A command's question as a sheet, for --as-sheet. All its numbers are exact. */
#ifndef XO_LANG_AS_SHEET_H
#define XO_LANG_AS_SHEET_H

#include "lang/poker/field.h"
#include "models/bounty/allin.h"
#include "models/refine.h"

/* Each gives a text for xo_free. `held` is NULL for no deal. */
char *xo_icm_as_sheet(const xo_poker_field *field, bool finishes, const xo_number *held);

/* `cards` is NULL, or has a range for each contender, of which the last may be NULL. */
char *xo_allin_as_sheet(const xo_allin *allin, const char *const *cards);

char *xo_ladder_as_sheet(const xo_ladder *ladder, slong from, slong to);

#endif
