/* A value of the machine as a result. */
#ifndef XO_LANG_STATEMENTS_VALUE_H
#define XO_LANG_STATEMENTS_VALUE_H

#include "lang/machine/value.h"
#include "report/report.h"

/* Fills an empty result as far as the bounds settle, and fails unless that meets the goal. */
bool xo_result_set_value(xo_result *result, const xo_value *value, const xo_goal *goal,
                         xo_context *ctx);

#endif
