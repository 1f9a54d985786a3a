/* Proving a statement. */
#ifndef XO_LANG_STATEMENTS_PROVE_H
#define XO_LANG_STATEMENTS_PROVE_H

#include "lang/machine/evaluator.h"
#include "report/report.h"

bool xo_run_prove(xo_report *report, const xo_statement *statement, xo_evaluator *evaluator);

#endif
