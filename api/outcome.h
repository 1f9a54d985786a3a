/* How a command ends: its messages and its exit status. */
#ifndef XO_API_OUTCOME_H
#define XO_API_OUTCOME_H

#include "api/request.h"
#include "report/output.h"

#include <exactodds/exactodds.h>

/* Adds the failure to the page of messages, and gives the status that it calls for. */
xo_calc_exit xo_failure_tell(xo_page *page, const xo_failure *failure);

/* The same for all that went wrong: why the report could not be written, the report's problems, and
 * the failure that ended the command. The output and either failure may be NULL. */
xo_calc_exit xo_outcome_tell(xo_page *page, const xo_output *output, const xo_report *report,
                             const xo_request *request, const xo_failure *unwritten,
                             const xo_failure *failure);

#endif
