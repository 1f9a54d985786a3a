/* The plot statement. */
#ifndef XO_LANG_STATEMENTS_PLOT_H
#define XO_LANG_STATEMENTS_PLOT_H

#include "lang/machine/evaluator.h"
#include "report/report.h"

bool xo_run_plot(xo_report *report, const xo_statement *statement, xo_evaluator *evaluator);

#endif
