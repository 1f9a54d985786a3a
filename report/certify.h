/* The certificate of a report, and its theorems for Lean. */
#ifndef XO_REPORT_CERTIFY_H
#define XO_REPORT_CERTIFY_H

#include "report/report.h"

/* The context has the trace of the command that filled the report. Each text may be NULL. */
bool xo_report_certify(xo_text *certificate, xo_text *lean, xo_report *report, xo_context *ctx);

#endif
