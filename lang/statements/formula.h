/* Results that depend on unknowns. */
#ifndef XO_LANG_STATEMENTS_FORMULA_H
#define XO_LANG_STATEMENTS_FORMULA_H

#include "lang/machine/evaluator.h"
#include "report/report.h"

typedef struct {
    bool (*compute)(xo_value *out, void *data, xo_context *ctx);
    void *data;
    const char *name;
    xo_span span;
    const xo_goal *goal;
    xo_evaluator *evaluator;
} xo_formula_request;

/* After a failure: whether it came of an unknown, since met_unknown was cleared. */
static inline bool xo_wants_formula(const xo_evaluator *evaluator) {
    return evaluator->met_unknown && evaluator->ctx->failure.status != XO_STOPPED;
}

/* Fills the result, as an attempt under xo_settle does. */
bool xo_find_formula(xo_result *result, const xo_formula_request *request);

/* Adds the result to the report, and says whether the run can go on. Where the formula turns on the
 * value of one unknown, it adds a result for each stretch of its values. */
bool xo_show_formula(xo_report *report, const xo_formula_request *request);

#endif
