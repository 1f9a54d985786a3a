/* Calls of a definition that calls itself, while a term or an integrand is being followed. */
#ifndef XO_LANG_MACHINE_RECURSION_H
#define XO_LANG_MACHINE_RECURSION_H

#include "lang/machine/evaluator.h"

/* Whether the call is one of those, with an argument that varies. The frame is the callee's. */
bool xo_is_followed_recursion(uint32_t definition, const xo_frame *call);

/* Runs a body, as the machine does. */
typedef bool (*xo_body_runner)(xo_number *out, const xo_node *body, xo_frame *frame);

bool xo_follow_recursion(xo_value *out, uint32_t definition, const xo_frame *call,
                         xo_body_runner run);

#endif
