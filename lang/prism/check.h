/* Checks the properties of a PRISM model (docs/guide/prism.md). */
#ifndef XO_LANG_PRISM_CHECK_H
#define XO_LANG_PRISM_CHECK_H

#include "lang/prism/model.h"
#include "report/report.h"

/* Adds a result for each property, and then a remark on the size of the model. */
bool xo_pm_check(xo_report *report, const xo_pm_input *input, const xo_goal *goal, xo_context *ctx);

#endif
