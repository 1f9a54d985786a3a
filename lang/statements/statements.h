/* The statements of a sheet. Each adds to the report, also when it is left undecided, and fails
 * only if the run cannot go on. */
#ifndef XO_LANG_STATEMENTS_STATEMENTS_H
#define XO_LANG_STATEMENTS_STATEMENTS_H

#include "lang/machine/inputs.h"
#include "lang/statements/value.h"

bool xo_run_show(xo_report *report, const xo_statement *show, const xo_goal *goal,
                 xo_evaluator *evaluator);

/* `value` is the statement's random value, which is no event. */
bool xo_show_distribution(xo_report *report, const xo_statement *show, const xo_value *value,
                          const xo_goal *goal, xo_evaluator *evaluator);

/* For a plot with no range. After a failure, the report has nothing of it. */
bool xo_plot_distributions(xo_report *report, const xo_statement *plot, xo_evaluator *evaluator);

/* For each definition, the latest figure that a `claim NAME ~` line gave it, or NULL. */
typedef struct {
    const xo_figure **figures;
    const char **texts;
} xo_printed;

void xo_printed_init(xo_printed *printed, const xo_sheet *sheet);
void xo_printed_clear(xo_printed *printed);

/* For a claim that is not as a sheet has it. */
typedef struct {
    bool uncertain;         /* it may rest on rounded inputs */
    xo_computation compute; /* NULL, or gives its value in place of the formula */
    void *data;
} xo_claimed;

/* `claimed` is NULL for a sheet's own claim. */
bool xo_run_claim(xo_report *report, const xo_statement *statement, const xo_claimed *claimed,
                  xo_printed *printed, const xo_goal *goal, xo_evaluator *evaluator);

bool xo_run_prove(xo_report *report, const xo_statement *statement, xo_evaluator *evaluator);

bool xo_run_plot(xo_report *report, const xo_statement *statement, xo_evaluator *evaluator);

/* The rows go to the report's sink in batches, or with no sink or a trace into the report. */
bool xo_run_table(xo_report *report, const xo_statement *statement, const xo_goal *goal,
                  xo_shard shard, xo_evaluator *evaluator);

/* Fails unless the sheet has a table to cut into shards, and with `only` no second one. */
bool xo_require_table(const xo_sheet *sheet, bool only, xo_context *ctx);

#endif
