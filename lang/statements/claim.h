/* Checking a claim. */
#ifndef XO_LANG_STATEMENTS_CLAIM_H
#define XO_LANG_STATEMENTS_CLAIM_H

#include "lang/machine/evaluator.h"
#include "report/report.h"

/* For each definition, the latest figure that a `claim NAME ~` line gave it, or NULL. */
typedef struct {
    const xo_figure **figures;
    const char **texts;
} xo_printed;

void xo_printed_init(xo_printed *printed, const xo_sheet *sheet);
void xo_printed_clear(xo_printed *printed);

bool xo_run_claim(xo_report *report, const xo_statement *statement, xo_printed *printed,
                  const xo_goal *goal, xo_evaluator *evaluator);

#endif
