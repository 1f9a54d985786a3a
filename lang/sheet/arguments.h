/* Matching the arguments of a call to the parameters of what it calls. */
#ifndef XO_LANG_SHEET_ARGUMENTS_H
#define XO_LANG_SHEET_ARGUMENTS_H

#include "lang/code/builtin.h"
#include "lang/code/code.h"

/* Leaves the call with one child for each parameter, in their order, and NULL for an optional one
 * that is not given. */
bool xo_arrange_arguments(xo_sheet *sheet, xo_node *call, const xo_parameter *parameters,
                          size_t count, xo_context *ctx);

#endif
