/* Running a step's rule, and comparing what it finds with what the step states. */
#ifndef VF_CONFIRM_H
#define VF_CONFIRM_H

#include "proofs/verify/step.h"

/* A step that keeps no data may be confirmed again, on the values that its operands then have, and
 * from within the rule of a later step. */
bool vf_confirm(vf_step *step, long accuracy);

#endif
