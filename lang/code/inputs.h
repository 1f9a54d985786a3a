/* Where a sheet has rounded inputs, what rests on them, and the uses that have two readings. */
#ifndef XO_LANG_CODE_INPUTS_H
#define XO_LANG_CODE_INPUTS_H

#include "lang/code/code.h"

/* Numbers the calls of rounded and between, and marks the definitions that vary with them. It
 * follows xo_find_replacements. */
bool xo_find_inputs(xo_sheet *sheet, xo_context *ctx);

/* Whether the value may change with a rounded input. That of range(...) does not. */
bool xo_rests_on_input(const xo_node *node, const xo_sheet *sheet);

#endif
