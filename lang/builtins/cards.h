/* Hands and ranges as the arguments of functions. */
#ifndef XO_LANG_BUILTINS_CARDS_H
#define XO_LANG_BUILTINS_CARDS_H

#include "lang/machine/value.h"
#include "lang/poker/ranges.h"

/* Appends one for each item, which is a text or a list of texts. */
bool xo_list_hand_ranges(xo_hand_ranges *out, const xo_list *list, xo_context *ctx);

#endif
