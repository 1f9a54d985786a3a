/* The certificate of a report. */
#ifndef XO_REPORT_CERTIFY_H
#define XO_REPORT_CERTIFY_H

#include "report/report.h"

/* The context has the trace of the command that filled the report. */
bool xo_report_certify(xo_text *text, const xo_report *report, xo_context *ctx);

#endif
