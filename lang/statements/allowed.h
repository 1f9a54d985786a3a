/* What a statement says about all that its rounded inputs may be. */
#ifndef XO_LANG_STATEMENTS_ALLOWED_H
#define XO_LANG_STATEMENTS_ALLOWED_H

#include "lang/machine/inputs.h"
#include "report/report.h"

/* A zeroed one is empty. */
typedef struct {
    xo_verdict verdict;     /* at the nominal inputs, and then over all */
    xo_named_values inputs; /* that give it, unless the nominal ones do */
    xo_text at;             /* in a trace: the operand of the value at those inputs */
    xo_text beyond;         /* and that of the bound which rules out a better verdict */
} xo_finding;

void xo_finding_clear(xo_finding *finding);

/* Finds the best verdict that any allowed inputs give the figure, where the nominal ones do not
 * make it hold. */
bool xo_judge_over_inputs(xo_finding *finding, const xo_figure *figure, xo_computation compute,
                          void *data, xo_evaluator *evaluator);

/* The same for a truth that is false at the nominal inputs. `step` is the truth step that shows
 * the verdict in a trace, or 0. */
bool xo_decide_over_inputs(xo_finding *finding, xo_step *step, const xo_formula *formula,
                           xo_evaluator *evaluator);

/* Says so if the figure has digits that its inputs leave open. */
bool xo_note_open_digits(xo_text *note, const xo_figure *figure, xo_computation compute, void *data,
                         xo_evaluator *evaluator);

/* Gives each number in the result of the formula its range, as far as a short search finds it. */
bool xo_add_ranges(xo_result *result, const xo_formula *formula, const xo_goal *goal,
                   xo_evaluator *evaluator);

#endif
