#include "lang/prism/check.h"

#include "exact/guard.h"
#include "lang/machine/memo.h"
#include "lang/prism/property.h"

typedef struct {
    xo_report *report;
    const xo_pm_input *input;
    const xo_goal *goal;
    xo_pm_model model;
    xo_pm_extent extent;
    xo_pm_expr broken; /* the parts of the extent's halt that no property holds */
    xo_pm_expr failed;
    xo_pm_expr decided;
    xo_pm_checker checker;
    xo_effort effort; /* at which the space was explored */
    const xo_pm_expr *root;
    xo_result result;
} check_job;

static void mark_rewards(bool *wanted, const xo_pm_expr *expr) {
    if (!expr) {
        return;
    }
    if (expr->kind == XO_PM_QUERY) {
        const xo_pm_query *query = expr->query;
        const bool earns = query->path == XO_PM_EARNED || query->path == XO_PM_CUMULATIVE ||
                           query->path == XO_PM_RATE;
        if (earns && query->rewards != XO_PM_STEPS) {
            wanted[query->rewards] = true;
        }
        mark_rewards(wanted, query->left);
        mark_rewards(wanted, query->right);
    }
    for (size_t i = 0; i < XO_COUNT(expr->operands); i++) {
        mark_rewards(wanted, expr->operands[i]);
    }
}

/* Where one plain query about the initial states is decided, so that play need not go on. */
static const xo_pm_expr *find_halt(check_job *job) {
    if (job->model.properties.count != 1) {
        return NULL;
    }
    const xo_pm_expr *root = job->model.properties.items[0].root;
    if (root->kind == XO_PM_FILTER && root->operands[1] &&
        root->operands[1]->kind == XO_PM_INITIAL) {
        root = root->operands[0];
    }
    const xo_pm_query *query = root->query;
    if (root->kind != XO_PM_QUERY || query->least_steps > 0 || !xo_pm_is_plain(query->left) ||
        !xo_pm_is_plain(query->right)) {
        return NULL;
    }
    if (query->path != XO_PM_UNTIL && query->path != XO_PM_ALWAYS && query->path != XO_PM_EARNED) {
        return NULL;
    }
    job->broken = (xo_pm_expr){XO_PM_NOT, XO_PM_BOOL, root->span, .operands = {query->right}};
    job->failed = (xo_pm_expr){XO_PM_NOT, XO_PM_BOOL, root->span, .operands = {query->left}};
    const xo_pm_expr *goal = query->path == XO_PM_ALWAYS ? &job->broken : query->right;
    job->decided = (xo_pm_expr){XO_PM_OR, XO_PM_BOOL, root->span, .operands = {goal, &job->failed}};
    return query->left ? &job->decided : goal;
}

static void drop_space(xo_pm_checker *checker) {
    xo_pm_space_free(checker->space);
    *checker = (xo_pm_checker){.model = checker->model};
}

/* A model with inexact numbers is explored again when the effort rises. */
static bool attempt_space(void *data, xo_context *ctx) {
    check_job *job = data;
    xo_pm_checker *checker = &job->checker;
    if (checker->space &&
        xo_effort_serves(&job->effort, xo_pm_chain(checker->space)->doubt, &ctx->effort)) {
        return true;
    }
    drop_space(checker);
    job->effort = ctx->effort;
    checker->space = xo_pm_explore(&job->model, job->extent, ctx);
    return checker->space != NULL;
}

static bool set_result(xo_result *result, const xo_pm_answer *answer, const check_job *job,
                       xo_context *ctx) {
    if (answer->infinity) {
        result->kind = XO_RESULT_TEXT;
        result->text = xo_string_copy(answer->infinity > 0 ? "infinity" : "-infinity");
        return true;
    }
    if (job->root->type != XO_PM_BOOL) {
        return xo_result_set_number(result, &answer->number, job->goal, ctx);
    }
    xo_result_set_truth(result, xo_pm_holds(answer), answer->truth_step);
    return true;
}

static bool attempt_property(void *data, xo_context *ctx) {
    check_job *job = data;
    xo_result *result = &job->result;
    xo_pm_answer *answers = xo_pm_answers_new(2);
    bool is_range = false;
    bool ok = attempt_space(job, ctx) &&
              xo_pm_property_value(answers, &is_range, &job->checker, job->root, ctx);
    if (ok) {
        xo_result_clear(result);
        *result = (xo_result){.kind = is_range ? XO_RESULT_LIST : XO_RESULT_UNKNOWN};
    }
    for (int i = 0; ok && i <= is_range; i++) {
        ok = set_result(is_range ? XO_PUSH(result->items) : result, &answers[i], job, ctx);
    }
    xo_pm_answers_free(answers, 2);
    return ok || xo_at(ctx, job->root->span);
}

/* An error in one property of several is its own problem, and the others are still answered. */
static bool add_property(check_job *job, const xo_pm_property *property, xo_context *ctx) {
    job->root = property->root;
    bool done = job->root && xo_settle(attempt_property, job, job->goal, ctx);
    const xo_failure *failure = job->root ? &ctx->failure : property->refusal;
    if (!job->root || (!done && failure->status == XO_INVALID && job->model.properties.count > 1)) {
        xo_result_clear(&job->result);
        job->result = (xo_result){.problem = XO_NEW(xo_failure, 1)};
        *job->result.problem = *failure;
        done = true;
    }
    return xo_report_add(job->report, property->text, &job->result, done, ctx);
}

static bool add_size(check_job *job, const xo_context *ctx) {
    const xo_chain *chain = xo_pm_chain(job->checker.space);
    const uint32_t states = xo_chain_state_count(chain);
    xo_text text = {0};
    xo_text_format(&text, "%u state%s and %zu arrow%s%s", states, states == 1 ? "" : "s",
                   chain->arrows.count, chain->arrows.count == 1 ? "" : "s",
                   job->extent.halt ? ", as far as the property needs" : "");
    const uint32_t deadlocks = xo_pm_deadlock_count(job->checker.space);
    if (deadlocks > 0) {
        xo_text_format(&text, "; play stays put in %u deadlock%s", deadlocks,
                       deadlocks == 1 ? "" : "s");
    }
    job->result = (xo_result){.kind = XO_RESULT_TEXT, .remark = true, .text = xo_text_take(&text)};
    return xo_report_add(job->report, "model", &job->result, true, ctx);
}

static bool check_model(void *data, xo_context *ctx) {
    check_job *job = data;
    if (!xo_pm_read(&job->model, job->input, ctx)) {
        return false;
    }
    if (job->input->property_count > 0 && job->model.properties.count == 0) {
        return xo_fail(ctx, XO_INVALID, "%s holds no property", job->input->properties->name) ||
               xo_cure(ctx, "write one such as P=? [ F goal ]");
    }
    const xo_pm_property *properties = job->model.properties.items;
    bool *rewards = XO_NEW(bool, job->model.rewards.count);
    for (size_t i = 0; i < job->model.properties.count; i++) {
        mark_rewards(rewards, properties[i].root);
    }
    job->extent = (xo_pm_extent){rewards, find_halt(job)};
    job->checker.model = &job->model;
    bool ok = xo_settle(attempt_space, job, job->goal, ctx);
    for (size_t i = 0; ok && i < job->model.properties.count; i++) {
        ok = add_property(job, &properties[i], ctx);
    }
    ok = ok && (!job->checker.space || add_size(job, ctx));
    drop_space(&job->checker);
    xo_free(rewards);
    return ok;
}

bool xo_pm_check(xo_report *report, const xo_pm_input *input, const xo_goal *goal,
                 xo_context *ctx) {
    check_job job = {.report = report, .input = input, .goal = goal};
    const bool ok = xo_on_large_stack(check_model, &job, ctx);
    xo_pm_model_clear(&job.model);
    return ok;
}
