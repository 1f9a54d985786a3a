/* The jet of each kind of step. A kind with no rule here is checked again on the bounds of its
 * operands, which gives no slopes. */
#ifndef VF_BOX_RULES_H
#define VF_BOX_RULES_H

#include "proofs/verify/box/function.h"

/* NULL if it may have no value somewhere in the box, or a comparison may come out otherwise than
 * its step states. `followed` is cleared, after a failure, if no smaller box would help. */
jet vf_function_value(bool *followed, vf_function *f, const jet *inputs);

#endif
