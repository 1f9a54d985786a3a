/* What a valid certificate proves, what it does not, and what it takes on trust. */
#ifndef VF_REPORT_H
#define VF_REPORT_H

#include "proofs/verify/step.h"

/* For the steps in vf_current. With `whole`, it leaves nothing out. */
void vf_print_report(const vf_file *file, bool whole);

/* The kinds of step in the file that was checked, or all that there are. */
void vf_print_rules(bool all);

#endif
