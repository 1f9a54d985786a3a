/* Ending the program from inside a library call that cannot return, with what is settled so far. */
#ifndef XO_CLI_RESCUE_H
#define XO_CLI_RESCUE_H

#include "cli/output.h"

/* From here on, a rescue writes this report. */
void xo_rescue_arm(xo_output *output, xo_report *report, const xo_request *request);

/* Makes this thread the only one that may write the outcome. It never returns when another thread
 * already is. A later rescue gives only its message. */
void xo_rescue_disarm(void);

/* Whether this thread writes the outcome; it never returns while another does. The allocator calls
 * it, so that a report is not moved or released under its reader. */
bool xo_rescue_yield(void);

/* Writes the outcome and exits. Any thread may call it. */
_Noreturn void xo_rescue(const char *message, const char *cure);

#endif
