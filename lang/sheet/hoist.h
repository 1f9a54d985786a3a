/* Taking out of a table what is the same in every row. */
#ifndef XO_LANG_SHEET_HOIST_H
#define XO_LANG_SHEET_HOIST_H

#include "lang/code/code.h"

/* Each largest part of a column that reads none of the table's variables becomes a definition,
 * so that it is worked out when first needed and then remembered. */
void xo_hoist_constants(xo_sheet *sheet);

#endif
