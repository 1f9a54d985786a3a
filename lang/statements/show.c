#include "lang/statements/statements.h"

#include "lang/code/inputs.h"
#include "lang/machine/machine.h"
#include "lang/statements/allowed.h"
#include "lang/statements/formula.h"

typedef struct {
    xo_result *result;
    const xo_formula *formula;
    const xo_goal *goal;
    xo_evaluator *evaluator;
    xo_value *random; /* NULL, or takes a random value, which then gives no result */
} formula_job;

static bool compute(xo_value *out, void *data, xo_context *ctx) {
    (void)ctx;
    const formula_job *job = data;
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, job->formula);
    const bool ok = xo_evaluate(out, job->formula->root, &frame);
    xo_frame_clear(&frame);
    return ok;
}

static bool attempt_formula(void *data, xo_context *ctx) {
    const formula_job *job = data;
    xo_value value = {0};
    bool ok = compute(&value, data, ctx);
    const bool random = ok && job->random && value.kind == XO_VALUE_RANDOM;
    if (random) {
        xo_value_clear(job->random);
        xo_value_copy(job->random, &value);
    }
    if (ok) {
        xo_result_clear(job->result);
        ok = (!random
                  ? xo_result_set_value(job->result, &value, job->goal, ctx)
                  : value.random->shape != XO_RANDOM_EVENT ||
                        xo_result_set_number(job->result, &value.random->chance, job->goal, ctx)) ||
             xo_at(ctx, job->formula->root->span);
    }
    xo_value_clear(&value);
    return ok;
}

bool xo_run_show(xo_report *report, const xo_statement *show, const xo_goal *goal,
                 xo_evaluator *evaluator) {
    xo_result result = {0};
    xo_value random = {0};
    xo_text name = {0};
    formula_job job = {&result, &show->formula, goal, evaluator, &random};
    evaluator->met_unknown = false;
    const bool settled = xo_settle(attempt_formula, &job, goal, evaluator->ctx);
    if (!settled && xo_wants_formula(evaluator)) {
        xo_result_clear(&result);
        xo_value_clear(&random);
        return xo_show_formula(report,
                               &(xo_formula_request){compute, &job, show->text,
                                                     show->formula.root->span, goal, evaluator});
    }
    const bool event = xo_is_random(&random, XO_RANDOM_EVENT);
    xo_text_format(&name, event ? "chance(%s)" : "%s", show->text);
    bool ok = settled && random.kind == XO_VALUE_RANDOM && !event
                  ? xo_show_distribution(report, show, &random, goal, evaluator)
                  : xo_report_add(report, name.bytes, &result, settled, evaluator->ctx);
    if (ok && settled && (random.kind != XO_VALUE_RANDOM || event) &&
        xo_rests_on_input(show->formula.root, evaluator->sheet)) {
        ok = xo_add_ranges(&report->results.items[report->results.count - 1], &show->formula, goal,
                           evaluator);
    }
    xo_value_clear(&random);
    xo_text_clear(&name);
    return ok;
}
