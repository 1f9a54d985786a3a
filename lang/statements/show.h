/* Turning an expression into a result. */
#ifndef XO_LANG_STATEMENTS_SHOW_H
#define XO_LANG_STATEMENTS_SHOW_H

#include "lang/machine/evaluator.h"
#include "report/report.h"

/* Fills an empty result as far as the bounds settle, and fails unless that meets the goal. */
bool xo_result_set_value(xo_result *result, const xo_value *value, const xo_goal *goal,
                         xo_context *ctx);

/* Raises the effort until the goal is met. On failure the result has what was reached. */
bool xo_settle_formula(xo_result *result, const xo_formula *formula, const xo_goal *goal,
                       xo_evaluator *evaluator);

bool xo_run_show(xo_report *report, const xo_statement *show, const xo_goal *goal,
                 xo_evaluator *evaluator);

#endif
