/* Checking all the steps of a file, in order, each by the rule for its kind. */
#ifndef VF_SESSION_H
#define VF_SESSION_H

#include "proofs/verify/step.h"

/* Leaves the steps in vf_current. Clear them also after a failure. */
bool vf_session_check(const vf_file *file);
void vf_session_clear(void);

#endif
