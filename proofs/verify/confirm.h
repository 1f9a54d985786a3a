/* Comparing what a rule finds with what its step states. */
#ifndef VF_CONFIRM_H
#define VF_CONFIRM_H

#include "proofs/verify/step.h"

/* Runs the step's rule at that accuracy, and requires it to find what the step states. A step
 * that keeps no data may be confirmed again, on the values that its operands then have, even
 * from within the rule of a later step. */
bool vf_confirm(vf_step *step, long accuracy);

#endif
