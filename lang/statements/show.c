#include "lang/statements/statements.h"

#include "lang/code/inputs.h"
#include "lang/machine/machine.h"
#include "lang/statements/allowed.h"

/* Goes on past an item that is not settled, so that the others are still given. */
static bool set_items(xo_result *result, const xo_list *list, const xo_goal *goal,
                      xo_context *ctx) {
    result->kind = XO_RESULT_LIST;
    xo_failure *first = NULL;
    for (size_t i = 0; i < list->values.count; i++) {
        if (!xo_work(ctx, 1)) {
            xo_free(first);
            return false;
        }
        if (!xo_result_set_value(XO_PUSH(result->items), &list->values.items[i], goal, ctx) &&
            !first) {
            first = XO_NEW(xo_failure, 1);
            *first = ctx->failure;
        }
    }
    const bool ok = !first;
    if (first) {
        ctx->failure = *first;
        xo_free(first);
    }
    return ok;
}

bool xo_result_set_value(xo_result *result, const xo_value *value, const xo_goal *goal,
                         xo_context *ctx) {
    xo_text text = {0};
    switch (value->kind) {
    case XO_VALUE_NUMBER:
        return xo_result_set_number(result, &value->number, goal, ctx);
    case XO_VALUE_LIST:
        return set_items(result, value->list, goal, ctx);
    case XO_VALUE_TRUTH:
        xo_result_set_truth(result, value->truth, value->truth_step);
        return true;
    case XO_VALUE_TEXT:
        xo_text_add(&text, value->text);
        break;
    default:
        xo_value_write(&text, value);
    }
    result->kind = XO_RESULT_TEXT;
    result->text = xo_text_take(&text);
    return true;
}

typedef struct {
    xo_result *result;
    const xo_formula *formula;
    const xo_goal *goal;
    xo_evaluator *evaluator;
    xo_value *random; /* NULL, or takes a random value, which then gives no result */
} formula_job;

static bool attempt_formula(void *data, xo_context *ctx) {
    const formula_job *job = data;
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, job->formula);
    xo_value value = {0};
    bool ok = xo_evaluate(&value, job->formula->root, &frame);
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
    xo_frame_clear(&frame);
    return ok;
}

bool xo_run_show(xo_report *report, const xo_statement *show, const xo_goal *goal,
                 xo_evaluator *evaluator) {
    xo_result result = {0};
    xo_value random = {0};
    xo_text name = {0};
    const bool settled = xo_settle(
        attempt_formula, &(formula_job){&result, &show->formula, goal, evaluator, &random}, goal,
        evaluator->ctx);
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
