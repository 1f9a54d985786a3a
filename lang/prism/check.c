/* Evaluates properties over sets of states, and reports their values. */
#include "lang/prism/check.h"

#include "exact/guard.h"
#include "lang/machine/memo.h"
#include "lang/prism/arithmetic.h"
#include "lang/prism/explore.h"
#include "lang/prism/query.h"
#include "models/chain/graph.h"
#include "numeric/trace.h"

/* Arithmetic on answers, which may be infinite. Each result takes the place of x. */

static bool set_infinity(xo_pm_answer *out, int sign) {
    xo_number_set_si(&out->number, 0);
    out->infinity = sign;
    return true;
}

static bool fail_undefined(xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "this has no value, since a mean in it is infinite");
}

static bool answer_unary(xo_pm_answer *x, xo_pm_kind kind, xo_context *ctx) {
    xo_number *value = &x->number;
    if (kind == XO_PM_NOT) {
        const bool truth = !xo_pm_holds(x);
        xo_pm_answer_set_truth(x, truth, xo_trace_logic(truth, "not", 0, x->truth_step, ctx));
        return true;
    }
    if (kind == XO_PM_NEGATE) {
        xo_number_neg(value, value);
        x->infinity = -x->infinity;
        return true;
    }
    return x->infinity ? fail_undefined(ctx) : xo_pm_round(value, kind, value, ctx);
}

static bool sign_of(int *sign, const xo_pm_answer *x, xo_context *ctx) {
    *sign = x->infinity;
    return x->infinity || xo_number_sign(sign, &x->number, ctx);
}

static bool multiply_infinite(xo_pm_answer *x, const xo_pm_answer *y, xo_context *ctx) {
    int left = 0;
    int right = 0;
    return sign_of(&left, x, ctx) && sign_of(&right, y, ctx) &&
           (left * right != 0 ? set_infinity(x, left * right) : fail_undefined(ctx));
}

static bool combine_infinite(xo_pm_answer *x, xo_pm_kind kind, const xo_pm_answer *y,
                             xo_context *ctx) {
    const int added = kind == XO_PM_SUBTRACT ? -y->infinity : y->infinity;
    switch (kind) {
    case XO_PM_MIN:
    case XO_PM_MAX:
        if ((y->infinity > x->infinity) == (kind == XO_PM_MAX)) {
            xo_pm_answer_set(x, y);
        }
        return true;
    case XO_PM_ADD:
    case XO_PM_SUBTRACT:
        return x->infinity == -added ? fail_undefined(ctx)
                                     : set_infinity(x, added ? added : x->infinity);
    case XO_PM_MULTIPLY:
        return multiply_infinite(x, y, ctx);
    case XO_PM_DIVIDE:
        if (!x->infinity) {
            xo_number_set_si(&x->number, 0);
            return true;
        }
        return y->infinity ? fail_undefined(ctx) : multiply_infinite(x, y, ctx);
    default:
        return fail_undefined(ctx);
    }
}

static bool answer_binary(xo_pm_answer *x, xo_pm_kind kind, const xo_pm_answer *y,
                          xo_context *ctx) {
    if (kind == XO_PM_IFF) {
        xo_pm_answer_set_truth(x, xo_pm_holds(x) == xo_pm_holds(y), 0);
        return true;
    }
    if (kind == XO_PM_AND || kind == XO_PM_OR) {
        if (xo_pm_holds(x) == (kind == XO_PM_AND)) {
            const bool truth = xo_pm_holds(y);
            xo_pm_answer_set_truth(x, truth,
                                   xo_trace_logic(truth, kind == XO_PM_AND ? "and" : "or",
                                                  x->truth_step, y->truth_step, ctx));
        }
        return true;
    }
    return x->infinity || y->infinity
               ? combine_infinite(x, kind, y, ctx)
               : xo_pm_calculate(&x->number, kind, &x->number, &y->number, ctx);
}

/* Properties */

typedef struct {
    const xo_pm_model *model;
    xo_pm_space *space;
    xo_step chain_step; /* see proofs/witness/chain.h */
} model_checker;

/* out[i] is the value in states->items[i]. */
static bool evaluate(xo_pm_answer *out, model_checker *checker, const xo_pm_expr *expr,
                     const xo_ids *states, xo_context *ctx);

/* Whether it has no query and no filter in it. NULL has none. */
static bool is_plain(const xo_pm_expr *expr) {
    return !expr || (expr->kind != XO_PM_QUERY && expr->kind != XO_PM_FILTER &&
                     is_plain(expr->operands[1]) && is_plain(expr->operands[2]) &&
                     is_plain(expr->operands[0]));
}

static uint32_t state_count(const model_checker *checker) {
    return xo_chain_state_count(xo_pm_chain(checker->space));
}

/* A condition of NULL holds everywhere. */
static bool mark(bool *marks, model_checker *checker, const xo_pm_expr *condition,
                 xo_context *ctx) {
    const uint32_t count = state_count(checker);
    if (!condition) {
        memset(marks, true, count);
        return true;
    }
    if (is_plain(condition)) {
        return xo_pm_mark(marks, checker->space, condition, ctx);
    }
    const xo_ids states = xo_pm_list_states(NULL, count);
    xo_pm_answer *truths = xo_pm_answers_new(count);
    const bool ok = evaluate(truths, checker, condition, &states, ctx);
    for (uint32_t state = 0; state < count; state++) {
        marks[state] = xo_pm_holds(&truths[state]);
    }
    xo_pm_answers_free(truths, count);
    xo_free(states.items);
    return ok;
}

/* A threshold holds for all policies when it holds for the one that is worst for it. */
static bool find_sense(xo_sense *sense, const xo_pm_query *query, bool has_choices,
                       xo_context *ctx) {
    if (has_choices && (query->path == XO_PM_STEADY || query->path == XO_PM_RATE)) {
        return xo_fail(ctx, XO_INVALID, "the long-run operator S is not supported for an mdp");
    }
    if (has_choices && !query->sense && !query->threshold) {
        return xo_fail(ctx, XO_INVALID, "in an mdp this value depends on the choices made") ||
               xo_cure(ctx, "ask for its min or its max, as in Pmin=? or Rmax=?");
    }
    const bool from_above = query->relation == XO_LESS || query->relation == XO_AT_MOST;
    *sense = (query->sense ? query->sense > 0 : from_above) ? XO_MAXIMIZE : XO_MINIMIZE;
    return true;
}

static bool evaluate_query(xo_pm_answer *out, model_checker *checker, const xo_pm_query *query,
                           const xo_ids *states, xo_context *ctx) {
    bool *left = XO_NEW(bool, state_count(checker));
    bool *right = XO_NEW(bool, state_count(checker));
    xo_pm_question question = {.chain = xo_pm_chain(checker->space),
                               .chain_step = &checker->chain_step,
                               .has_choices = checker->model->has_choices,
                               .query = query,
                               .left = left,
                               .right = right,
                               .starts = states};
    bool ok = find_sense(&question.sense, query, question.has_choices, ctx) &&
              mark(left, checker, query->left, ctx) && mark(right, checker, query->right, ctx) &&
              xo_pm_ask(out, &question, ctx);
    for (size_t i = 0; ok && query->threshold && i < states->count; i++) {
        ok = xo_pm_answer_relate(&out[i], query->relation,
                                 &(xo_pm_answer){.number = *query->threshold}, ctx);
    }
    xo_free(left);
    xo_free(right);
    return ok;
}

/* Leaves the one that comes first by the values of the variables, in the order declared. */
static bool keep_first(xo_ids *states, const model_checker *checker, xo_context *ctx) {
    xo_number *values = xo_numbers_new(2);
    bool ok = true;
    for (size_t v = 0; ok && v < checker->model->variables.count; v++) {
        const xo_pm_expr variable = {.kind = XO_PM_VARIABLE,
                                     .type = checker->model->variables.items[v].type,
                                     .whole = (slong)v};
        size_t kept = 0;
        for (size_t i = 0; ok && i < states->count; i++) {
            ok = xo_pm_value_at(&values[1], checker->space, &variable, states->items[i], ctx);
            const int order = i == 0 ? -1 : fmpq_cmp(values[1].fraction, values[0].fraction);
            if (order < 0) {
                xo_number_swap(&values[0], &values[1]);
                kept = 0;
            }
            if (order <= 0) {
                states->items[kept++] = states->items[i];
            }
        }
        states->count = kept;
    }
    xo_numbers_free(values, 2);
    return ok;
}

static bool fold(xo_pm_answer *out, xo_pm_kind kind, const xo_pm_answer *values, size_t count,
                 xo_context *ctx) {
    xo_pm_answer_set_truth(out, kind == XO_PM_AND, 0);
    if (count > 0) {
        xo_pm_answer_set(out, &values[0]);
    }
    bool ok = true;
    for (size_t i = 1; ok && i < count; i++) {
        ok = answer_binary(out, kind, &values[i], ctx) && xo_work(ctx, 1);
    }
    return ok;
}

/* A range fills two answers. */
static bool reduce(xo_pm_answer *out, model_checker *checker, xo_pm_filter filter,
                   const xo_pm_expr *property, const xo_ids *states, xo_context *ctx) {
    static const xo_pm_kind FOLDS[] = {
        [XO_PM_FILTER_MIN] = XO_PM_MIN,   [XO_PM_FILTER_MAX] = XO_PM_MAX,
        [XO_PM_FILTER_COUNT] = XO_PM_ADD, [XO_PM_FILTER_SUM] = XO_PM_ADD,
        [XO_PM_FILTER_AVG] = XO_PM_ADD,   [XO_PM_FILTER_FIRST] = XO_PM_ADD,
        [XO_PM_FILTER_RANGE] = XO_PM_MIN, [XO_PM_FILTER_FORALL] = XO_PM_AND,
        [XO_PM_FILTER_EXISTS] = XO_PM_OR, [XO_PM_FILTER_STATE] = XO_PM_ADD};
    const size_t count = states->count;
    const xo_pm_answer divisor = {.number.fraction = {{(slong)count, 1}}};
    xo_pm_answer *values = xo_pm_answers_new(count);
    const bool ok =
        evaluate(values, checker, property, states, ctx) &&
        fold(out, FOLDS[filter], values, count, ctx) &&
        (filter != XO_PM_FILTER_RANGE || fold(&out[1], XO_PM_MAX, values, count, ctx)) &&
        (filter != XO_PM_FILTER_AVG || answer_binary(out, XO_PM_DIVIDE, &divisor, ctx));
    xo_pm_answers_free(values, count);
    return ok;
}

static bool check_matches(xo_pm_filter filter, size_t count, xo_context *ctx) {
    if (filter == XO_PM_FILTER_STATE && count > 1) {
        return xo_fail(ctx, XO_INVALID, "this filter needs one state, and %zu match", count) ||
               xo_cure(ctx, "narrow its condition, or use first, min, max or range");
    }
    return count > 0 || filter == XO_PM_FILTER_COUNT || filter == XO_PM_FILTER_SUM ||
           filter == XO_PM_FILTER_FORALL || filter == XO_PM_FILTER_EXISTS ||
           xo_fail(ctx, XO_INVALID, "no reachable state matches this filter");
}

static bool apply_filter(xo_pm_answer *out, model_checker *checker, const xo_pm_expr *expr,
                         xo_context *ctx) {
    bool *marks = XO_NEW(bool, state_count(checker));
    bool ok = mark(marks, checker, expr->operands[1], ctx);
    xo_ids states = xo_pm_list_states(marks, state_count(checker));
    xo_free(marks);
    ok = ok && check_matches(expr->filter, states.count, ctx) &&
         (expr->filter != XO_PM_FILTER_FIRST || keep_first(&states, checker, ctx)) &&
         reduce(out, checker, expr->filter, expr->operands[0], &states, ctx);
    xo_free(states.items);
    return ok || xo_at(ctx, expr->span);
}

static bool evaluate_filter(xo_pm_answer *out, model_checker *checker, const xo_pm_expr *expr,
                            size_t count, xo_context *ctx) {
    if (expr->filter == XO_PM_FILTER_RANGE) {
        return xo_fail(ctx, XO_INVALID,
                       "a range is two numbers, so it must be the whole property") ||
               xo_cure(ctx, "use filter(min, ...) or filter(max, ...) here");
    }
    const bool ok = apply_filter(out, checker, expr, ctx);
    for (size_t i = 1; i < count; i++) {
        xo_pm_answer_set(&out[i], out);
    }
    return ok;
}

/* Evaluates only where the truth in `tests` is the one wanted, and leaves the rest of `out`. */
static bool evaluate_where(xo_pm_answer *out, const xo_pm_answer *tests, bool wanted,
                           model_checker *checker, const xo_pm_expr *expr, const xo_ids *states,
                           xo_context *ctx) {
    xo_ids some = {0};
    for (size_t i = 0; i < states->count; i++) {
        if (xo_pm_holds(&tests[i]) == wanted) {
            *XO_PUSH(some) = states->items[i];
        }
    }
    xo_pm_answer *values = xo_pm_answers_new(some.count);
    const bool ok = evaluate(values, checker, expr, &some, ctx);
    for (size_t i = 0, next = 0; i < states->count; i++) {
        if (xo_pm_holds(&tests[i]) == wanted) {
            xo_pm_answer_set(&out[i], &values[next++]);
        }
    }
    xo_pm_answers_free(values, some.count);
    xo_free(some.items);
    return ok;
}

static bool evaluate_if(xo_pm_answer *out, model_checker *checker, const xo_pm_expr *expr,
                        const xo_ids *states, xo_context *ctx) {
    xo_pm_answer *tests = xo_pm_answers_new(states->count);
    const bool ok = evaluate(tests, checker, expr->operands[0], states, ctx) &&
                    evaluate_where(out, tests, true, checker, expr->operands[1], states, ctx) &&
                    evaluate_where(out, tests, false, checker, expr->operands[2], states, ctx);
    xo_pm_answers_free(tests, states->count);
    return ok;
}

static bool apply_unary(xo_pm_answer *values, size_t count, xo_pm_kind kind, xo_context *ctx) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = answer_unary(&values[i], kind, ctx);
    }
    return ok;
}

static bool check_ints(const xo_pm_expr *expr, const xo_pm_answer *right, xo_context *ctx) {
    if (expr->type != XO_PM_INT || (expr->kind != XO_PM_POW && expr->kind != XO_PM_MOD)) {
        return true;
    }
    int sign = 0;
    if (!xo_number_sign(&sign, &right->number, ctx)) {
        return false;
    }
    const char *fault = xo_pm_int_fault(expr->kind, sign);
    return !fault || xo_fail(ctx, XO_INVALID, "%s", fault);
}

static bool evaluate_binary(xo_pm_answer *out, model_checker *checker, const xo_pm_expr *expr,
                            const xo_ids *states, xo_context *ctx) {
    const xo_pm_kind kind = expr->kind == XO_PM_IMPLIES ? XO_PM_OR : expr->kind;
    xo_pm_answer *right = xo_pm_answers_new(states->count);
    bool ok = evaluate(out, checker, expr->operands[0], states, ctx) &&
              (expr->kind != XO_PM_IMPLIES || apply_unary(out, states->count, XO_PM_NOT, ctx)) &&
              (kind == XO_PM_AND || kind == XO_PM_OR
                   ? evaluate_where(right, out, kind == XO_PM_AND, checker, expr->operands[1],
                                    states, ctx)
                   : evaluate(right, checker, expr->operands[1], states, ctx));
    for (size_t i = 0; ok && i < states->count; i++) {
        ok = xo_work(ctx, 1) && check_ints(expr, &right[i], ctx) &&
             (kind == XO_PM_COMPARE ? xo_pm_answer_relate(&out[i], expr->relation, &right[i], ctx)
                                    : answer_binary(&out[i], kind, &right[i], ctx));
    }
    xo_pm_answers_free(right, states->count);
    return ok;
}

static bool evaluate_compound(xo_pm_answer *out, model_checker *checker, const xo_pm_expr *expr,
                              const xo_ids *states, xo_context *ctx) {
    switch (expr->kind) {
    case XO_PM_QUERY:
        return evaluate_query(out, checker, expr->query, states, ctx);
    case XO_PM_FILTER:
        return evaluate_filter(out, checker, expr, states->count, ctx);
    case XO_PM_IF:
        return evaluate_if(out, checker, expr, states, ctx);
    default:
        return expr->operands[1] ? evaluate_binary(out, checker, expr, states, ctx)
                                 : evaluate(out, checker, expr->operands[0], states, ctx) &&
                                       apply_unary(out, states->count, expr->kind, ctx);
    }
}

static bool evaluate(xo_pm_answer *out, model_checker *checker, const xo_pm_expr *expr,
                     const xo_ids *states, xo_context *ctx) {
    if (states->count > 0 && !is_plain(expr)) {
        return (xo_stack_has_room(ctx) && evaluate_compound(out, checker, expr, states, ctx)) ||
               xo_at(ctx, expr->span);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < states->count; i++) {
        ok = xo_pm_value_at(&out[i].number, checker->space, expr, states->items[i], ctx) &&
             xo_work(ctx, 1);
    }
    return ok;
}

/* Fills in the property's answer, or two when `is_range` is set: the least and the greatest. */
static bool property_value(xo_pm_answer out[2], bool *is_range, model_checker *checker,
                           const xo_pm_expr *root, xo_context *ctx) {
    if (root->kind == XO_PM_FILTER) {
        *is_range = root->filter == XO_PM_FILTER_RANGE;
        return apply_filter(out, checker, root, ctx);
    }
    const xo_ids initial = xo_pm_list_states(NULL, xo_pm_initial_count(checker->space));
    *is_range = initial.count > 1 && root->type != XO_PM_BOOL;
    const xo_pm_filter single = root->type == XO_PM_BOOL ? XO_PM_FILTER_FORALL : XO_PM_FILTER_STATE;
    const bool ok =
        reduce(out, checker, *is_range ? XO_PM_FILTER_RANGE : single, root, &initial, ctx);
    xo_free(initial.items);
    return ok;
}

/* The report */

typedef struct {
    xo_report *report;
    const xo_pm_input *input;
    const xo_goal *goal;
    xo_pm_model model;
    xo_pm_extent extent;
    xo_pm_expr broken; /* the parts of the extent's halt that no property holds */
    xo_pm_expr failed;
    xo_pm_expr decided;
    model_checker checker;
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
    if (root->kind != XO_PM_QUERY || query->least_steps > 0 || !is_plain(query->left) ||
        !is_plain(query->right)) {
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

static void drop_space(model_checker *checker) {
    xo_pm_space_free(checker->space);
    *checker = (model_checker){.model = checker->model};
}

/* A model with inexact numbers is explored again when the effort rises. */
static bool attempt_space(void *data, xo_context *ctx) {
    check_job *job = data;
    model_checker *checker = &job->checker;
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
              property_value(answers, &is_range, &job->checker, job->root, ctx);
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
