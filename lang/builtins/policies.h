/* The optimum is known even when bounds cannot say which of two choices gives it, so a question
 * that asks for just that needs no play. */
#ifndef XO_LANG_BUILTINS_POLICIES_H
#define XO_LANG_BUILTINS_POLICIES_H

#include "lang/machine/machine.h"

/* Whether a call has only two arguments: a start, and the reward or goal that it aims for. */
bool xo_asks_for_optimum(const xo_call *call);
bool xo_give_optimum(const xo_call *call);

#endif
