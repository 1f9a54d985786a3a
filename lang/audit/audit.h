/* Checking every cell of a published table against formulas of its columns. */
#ifndef XO_LANG_AUDIT_H
#define XO_LANG_AUDIT_H

#include "lang/audit/checks.h"
#include "lang/run.h"

/* Adds a claim for each checked cell. The model, which may be empty, lends its definitions. */
bool xo_run_audit(xo_report *report, const xo_audit *audit, const xo_source *model,
                  const xo_run_options *options, xo_context *ctx);

#endif
