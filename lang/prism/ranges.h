/* Ranges of constants, as in --const N=2:10 or p=0.1:0.2:0.9, whose step stands in the middle. */
#ifndef XO_LANG_PRISM_RANGES_H
#define XO_LANG_PRISM_RANGES_H

#include "lang/prism/check.h"

/* xo_pm_check, or with any range a table that has a row for each combination of values. */
bool xo_pm_check_all(xo_report *report, const xo_pm_input *input, const xo_goal *goal,
                     xo_context *ctx);

#endif
