/* Evaluates properties over sets of states, and reports their values. */
#include "lang/prism/check.h"

#include "exact/guard.h"
#include "lang/machine/memo.h"
#include "lang/prism/explore.h"
#include "lang/prism/query.h"
#include "lang/statements/formula.h"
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

static bool answer_unary(xo_pm_answer *x, const xo_node *op, xo_context *ctx) {
    if (op->kind == XO_NODE_NOT) {
        const bool truth = !xo_pm_holds(x);
        xo_pm_answer_set_truth(x, truth, xo_trace_logic(truth, "not", 0, x->truth_step, ctx));
        return true;
    }
    if (x->infinity) {
        return op->kind == XO_NODE_NEGATE ? set_infinity(x, -x->infinity) : fail_undefined(ctx);
    }
    /* An int that comes from a query or a filter is a result, which may have any length. */
    return op->builtin == &XO_PM_INT64 || xo_pm_apply(&x->number, op, &x->number, NULL, ctx);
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

static bool combine_infinite(xo_pm_answer *x, const xo_node *op, const xo_pm_answer *y,
                             xo_context *ctx) {
    if (op->builtin == &XO_PM_MIN || op->builtin == &XO_PM_MAX) {
        if ((y->infinity > x->infinity) == (op->builtin == &XO_PM_MAX)) {
            xo_pm_answer_set(x, y);
        }
        return true;
    }
    const int added = op->kind == XO_NODE_SUBTRACT ? -y->infinity : y->infinity;
    switch (op->builtin == &XO_PM_DIVIDE ? XO_NODE_DIVIDE : op->kind) {
    case XO_NODE_ADD:
    case XO_NODE_SUBTRACT:
        return x->infinity == -added ? fail_undefined(ctx)
                                     : set_infinity(x, added ? added : x->infinity);
    case XO_NODE_MULTIPLY:
        return multiply_infinite(x, y, ctx);
    case XO_NODE_DIVIDE:
        if (!x->infinity) {
            xo_number_set_si(&x->number, 0);
            return true;
        }
        return y->infinity ? fail_undefined(ctx) : multiply_infinite(x, y, ctx);
    default:
        return fail_undefined(ctx);
    }
}

static bool answer_binary(xo_pm_answer *x, const xo_node *op, const xo_pm_answer *y,
                          xo_context *ctx) {
    if (op->kind == XO_NODE_COMPARE) {
        return xo_pm_answer_relate(x, op->children[1]->relation, y, ctx);
    }
    if (op->kind == XO_NODE_AND || op->kind == XO_NODE_OR) {
        const bool is_and = op->kind == XO_NODE_AND;
        if (xo_pm_holds(x) == is_and) {
            const bool truth = xo_pm_holds(y);
            xo_pm_answer_set_truth(
                x, truth,
                xo_trace_logic(truth, is_and ? "and" : "or", x->truth_step, y->truth_step, ctx));
        }
        return true;
    }
    return x->infinity || y->infinity ? combine_infinite(x, op, y, ctx)
                                      : xo_pm_apply(&x->number, op, &x->number, &y->number, ctx);
}

/* Properties. The machine runs the parts with no query or filter in them, state by state; what
 * stands above a query or a filter is evaluated here, for a set of states at once. */

typedef struct {
    const xo_pm_model *model;
    xo_pm_space *space;
    xo_step chain_step; /* see proofs/witness/chain.h */
} model_checker;

/* out[i] is the value in states->items[i]. */
static bool evaluate(xo_pm_answer *out, model_checker *checker, const xo_node *node,
                     const xo_ids *states, xo_context *ctx);

/* Whether it has no query and no filter in it. */
static bool is_plain(const xo_node *node) {
    bool plain = node->kind != XO_NODE_QUERY && node->kind != XO_NODE_FILTER;
    for (size_t i = node->count; plain && i-- > 0;) {
        plain = is_plain(node->children[i]);
    }
    return plain;
}

static uint32_t state_count(const model_checker *checker) {
    return xo_chain_state_count(xo_pm_chain(checker->space));
}

/* A condition of NULL holds everywhere. */
static bool mark(bool *marks, model_checker *checker, const xo_node *condition, xo_context *ctx) {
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
                               .modules = checker->model->modules.count,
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
static void keep_first(xo_ids *states, const xo_pm_space *space) {
    for (; states->count > 1; states->count--) {
        const uint32_t last = states->items[states->count - 1];
        if (xo_pm_precedes(space, last, states->items[0])) {
            states->items[0] = last;
        }
    }
}

static bool combine_all(xo_pm_answer *out, const xo_node *op, const xo_pm_answer *values,
                        size_t count, xo_context *ctx) {
    xo_pm_answer_set_truth(out, op->kind == XO_NODE_AND, 0);
    if (count > 0) {
        xo_pm_answer_set(out, &values[0]);
    }
    bool ok = true;
    for (size_t i = 1; ok && i < count; i++) {
        ok = answer_binary(out, op, &values[i], ctx) && xo_work(ctx, 1);
    }
    return ok;
}

/* A range fills two answers. */
static bool reduce(xo_pm_answer *out, model_checker *checker, xo_pm_filter filter,
                   const xo_node *property, const xo_ids *states, xo_context *ctx) {
    static const xo_node MINIMUM = {XO_NODE_BUILTIN, .builtin = &XO_PM_MIN};
    static const xo_node MAXIMUM = {XO_NODE_BUILTIN, .builtin = &XO_PM_MAX};
    static const xo_node SUM = {.kind = XO_NODE_ADD};
    static const xo_node QUOTIENT = {.kind = XO_NODE_DIVIDE};
    static const xo_node ALL = {.kind = XO_NODE_AND};
    static const xo_node ANY = {.kind = XO_NODE_OR};
    static const xo_node *const OPERATORS[] = {
        [XO_PM_FILTER_MIN] = &MINIMUM,   [XO_PM_FILTER_MAX] = &MAXIMUM,
        [XO_PM_FILTER_COUNT] = &SUM,     [XO_PM_FILTER_SUM] = &SUM,
        [XO_PM_FILTER_AVG] = &SUM,       [XO_PM_FILTER_FIRST] = &SUM,
        [XO_PM_FILTER_RANGE] = &MINIMUM, [XO_PM_FILTER_FORALL] = &ALL,
        [XO_PM_FILTER_EXISTS] = &ANY,    [XO_PM_FILTER_STATE] = &SUM};
    const size_t count = states->count;
    const xo_pm_answer divisor = {.number.fraction = {{(slong)count, 1}}};
    xo_pm_answer *values = xo_pm_answers_new(count);
    const bool ok =
        evaluate(values, checker, property, states, ctx) &&
        combine_all(out, OPERATORS[filter], values, count, ctx) &&
        (filter != XO_PM_FILTER_RANGE || combine_all(&out[1], &MAXIMUM, values, count, ctx)) &&
        (filter != XO_PM_FILTER_AVG || answer_binary(out, &QUOTIENT, &divisor, ctx));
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

static bool apply_filter(xo_pm_answer *out, model_checker *checker, const xo_node *node,
                         xo_context *ctx) {
    bool *marks = XO_NEW(bool, state_count(checker));
    const xo_pm_filter filter = (xo_pm_filter)node->index;
    bool ok = mark(marks, checker, node->count > 1 ? node->children[1] : NULL, ctx);
    xo_ids states = xo_pm_list_states(marks, state_count(checker));
    xo_free(marks);
    if (filter == XO_PM_FILTER_FIRST) {
        keep_first(&states, checker->space);
    }
    ok = ok && check_matches(filter, states.count, ctx) &&
         reduce(out, checker, filter, node->children[0], &states, ctx);
    xo_free(states.items);
    return ok || xo_at(ctx, node->span);
}

static bool evaluate_filter(xo_pm_answer *out, model_checker *checker, const xo_node *node,
                            size_t count, xo_context *ctx) {
    if (node->index == XO_PM_FILTER_RANGE) {
        return xo_fail(ctx, XO_INVALID,
                       "a range is two numbers, so it must be the whole property") ||
               xo_cure(ctx, "use filter(min, ...) or filter(max, ...) here");
    }
    const bool ok = apply_filter(out, checker, node, ctx);
    for (size_t i = 1; i < count; i++) {
        xo_pm_answer_set(&out[i], out);
    }
    return ok;
}

/* Evaluates only where the truth in `tests` is the one wanted, and leaves the rest of `out`. */
static bool evaluate_where(xo_pm_answer *out, const xo_pm_answer *tests, bool wanted,
                           model_checker *checker, const xo_node *node, const xo_ids *states,
                           xo_context *ctx) {
    xo_ids some = {0};
    for (size_t i = 0; i < states->count; i++) {
        if (xo_pm_holds(&tests[i]) == wanted) {
            *XO_PUSH(some) = states->items[i];
        }
    }
    xo_pm_answer *values = xo_pm_answers_new(some.count);
    const bool ok = evaluate(values, checker, node, &some, ctx);
    for (size_t i = 0, next = 0; i < states->count; i++) {
        if (xo_pm_holds(&tests[i]) == wanted) {
            xo_pm_answer_set(&out[i], &values[next++]);
        }
    }
    xo_pm_answers_free(values, some.count);
    xo_free(some.items);
    return ok;
}

static bool evaluate_if(xo_pm_answer *out, model_checker *checker, const xo_node *node,
                        const xo_ids *states, xo_context *ctx) {
    xo_pm_answer *tests = xo_pm_answers_new(states->count);
    const bool ok = evaluate(tests, checker, node->children[0], states, ctx) &&
                    evaluate_where(out, tests, true, checker, node->children[1], states, ctx) &&
                    evaluate_where(out, tests, false, checker, node->children[2], states, ctx);
    xo_pm_answers_free(tests, states->count);
    return ok;
}

static bool evaluate_unary(xo_pm_answer *out, model_checker *checker, const xo_node *node,
                           const xo_ids *states, xo_context *ctx) {
    bool ok = evaluate(out, checker, node->children[0], states, ctx);
    for (size_t i = 0; ok && i < states->count; i++) {
        ok = answer_unary(&out[i], node, ctx);
    }
    return ok;
}

static bool evaluate_binary(xo_pm_answer *out, model_checker *checker, const xo_node *node,
                            const xo_ids *states, xo_context *ctx) {
    const xo_node_kind kind = node->kind;
    xo_pm_answer *right = xo_pm_answers_new(states->count);
    bool ok = evaluate(out, checker, node->children[0], states, ctx) &&
              (kind == XO_NODE_AND || kind == XO_NODE_OR
                   ? evaluate_where(right, out, kind == XO_NODE_AND, checker, node->children[1],
                                    states, ctx)
                   : evaluate(right, checker, node->children[1], states, ctx));
    for (size_t i = 0; ok && i < states->count; i++) {
        ok = xo_work(ctx, 1) && answer_binary(&out[i], node, &right[i], ctx);
    }
    xo_pm_answers_free(right, states->count);
    return ok;
}

static bool evaluate_compound(xo_pm_answer *out, model_checker *checker, const xo_node *node,
                              const xo_ids *states, xo_context *ctx) {
    switch (node->kind) {
    case XO_NODE_QUERY:
        return evaluate_query(out, checker, &checker->model->queries.items[node->index], states,
                              ctx);
    case XO_NODE_FILTER:
        return evaluate_filter(out, checker, node, states->count, ctx);
    case XO_NODE_IF:
        return evaluate_if(out, checker, node, states, ctx);
    default:
        return (node->count == 2 ? evaluate_binary : evaluate_unary)(out, checker, node, states,
                                                                     ctx);
    }
}

static bool evaluate(xo_pm_answer *out, model_checker *checker, const xo_node *node,
                     const xo_ids *states, xo_context *ctx) {
    if (states->count > 0 && !is_plain(node)) {
        return (xo_stack_has_room(ctx) && evaluate_compound(out, checker, node, states, ctx)) ||
               xo_at(ctx, node->span);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < states->count; i++) {
        ok = xo_pm_value_at(&out[i].number, checker->space, node, states->items[i], ctx) &&
             xo_work(ctx, 1);
    }
    return ok;
}

/* Fills in the property's answer, or two when `is_range` is set: the least and the greatest. */
static bool property_value(xo_pm_answer out[2], bool *is_range, model_checker *checker,
                           const xo_pm_property *property, xo_context *ctx) {
    const xo_node *root = property->root;
    if (root->kind == XO_NODE_FILTER) {
        *is_range = root->index == XO_PM_FILTER_RANGE;
        return apply_filter(out, checker, root, ctx);
    }
    const xo_ids initial = xo_pm_list_states(NULL, xo_pm_initial_count(checker->space));
    *is_range = initial.count > 1 && property->type != XO_PM_BOOL;
    const xo_pm_filter single =
        property->type == XO_PM_BOOL ? XO_PM_FILTER_FORALL : XO_PM_FILTER_STATE;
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
    model_checker checker;
    xo_effort effort; /* at which the space was explored */
    const xo_pm_property *property;
    xo_result result;
    xo_text size; /* of the model */
} check_job;

static void mark_rewards(bool *wanted, const xo_pm_model *model, const xo_node *node) {
    if (node->kind == XO_NODE_QUERY) {
        const xo_pm_query *query = &model->queries.items[node->index];
        const bool earns = query->path == XO_PM_EARNED || query->path == XO_PM_CUMULATIVE ||
                           query->path == XO_PM_RATE;
        if (earns && query->rewards != XO_PM_STEPS) {
            wanted[query->rewards] = true;
        }
    }
    for (size_t i = 0; i < node->count; i++) {
        mark_rewards(wanted, model, node->children[i]);
    }
}

/* Where one plain query about the initial states is decided, so that play need not go on. */
static const xo_node *find_halt(xo_pm_model *model) {
    if (model->properties.count != 1) {
        return NULL;
    }
    const xo_node *root = model->properties.items[0].root;
    if (root->kind == XO_NODE_FILTER && root->count > 1 &&
        root->children[1]->kind == XO_NODE_LOCAL &&
        root->children[1]->index == model->variables.count + XO_PM_INITIAL) {
        root = root->children[0];
    }
    if (root->kind != XO_NODE_QUERY) {
        return NULL;
    }
    const xo_pm_query *query = &model->queries.items[root->index];
    if ((query->path != XO_PM_UNTIL && query->path != XO_PM_ALWAYS &&
         query->path != XO_PM_EARNED) ||
        query->least_steps > 0 || !is_plain(query->right) ||
        (query->left && !is_plain(query->left))) {
        return NULL;
    }
    xo_node *ends[2] = {query->right};
    if (query->path == XO_PM_ALWAYS) {
        ends[0] = xo_node_new(&model->code, XO_NODE_NOT, root->span, &query->right, 1);
    }
    if (!query->left) {
        return ends[0];
    }
    ends[1] = xo_node_new(&model->code, XO_NODE_NOT, root->span, &query->left, 1);
    return xo_node_new(&model->code, XO_NODE_OR, root->span, ends, 2);
}

static void drop_space(model_checker *checker) {
    xo_pm_space_free(checker->space);
    *checker = (model_checker){.model = checker->model};
}

static void describe_size(check_job *job) {
    const xo_chain *chain = xo_pm_chain(job->checker.space);
    const uint32_t states = xo_chain_state_count(chain);
    xo_text_clear(&job->size);
    xo_text_format(&job->size, "%u state%s and %zu arrow%s%s", states, states == 1 ? "" : "s",
                   chain->arrows.count, chain->arrows.count == 1 ? "" : "s",
                   job->extent.halt ? ", as far as the property needs" : "");
    const uint32_t deadlocks = xo_pm_deadlock_count(job->checker.space);
    if (deadlocks > 0) {
        xo_text_format(&job->size, "; play stays put in %u deadlock%s", deadlocks,
                       deadlocks == 1 ? "" : "s");
    }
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
    if (checker->space) {
        describe_size(job);
    }
    return checker->space != NULL;
}

static bool set_result(xo_result *result, const xo_pm_answer *answer, const check_job *job,
                       xo_context *ctx) {
    if (answer->infinity) {
        result->kind = XO_RESULT_TEXT;
        result->text = xo_string_copy(answer->infinity > 0 ? "infinity" : "-infinity");
        return true;
    }
    if (job->property->type != XO_PM_BOOL) {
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
              property_value(answers, &is_range, &job->checker, job->property, ctx);
    if (ok) {
        xo_result_clear(result);
        *result = (xo_result){.kind = is_range ? XO_RESULT_LIST : XO_RESULT_UNKNOWN};
    }
    for (int i = 0; ok && i <= is_range; i++) {
        ok = set_result(is_range ? XO_PUSH(result->items) : result, &answers[i], job, ctx);
    }
    xo_pm_answers_free(answers, 2);
    return ok || xo_at(ctx, job->property->root->span);
}

/* The chain's numbers last only as long as the search for one formula. */
static bool compute_formula(xo_value *out, void *data, xo_context *ctx) {
    check_job *job = data;
    xo_pm_answer *answers = xo_pm_answers_new(2);
    bool is_range = false;
    bool ok = attempt_space(job, ctx) &&
              property_value(answers, &is_range, &job->checker, job->property, ctx);
    xo_list *list = ok && is_range ? xo_value_make_list(out) : NULL;
    for (int i = 0; ok && i <= is_range; i++) {
        xo_value item = {0};
        xo_value *value = list ? &item : out;
        if (answers[i].infinity) {
            *value = (xo_value){.kind = XO_VALUE_TEXT,
                                .text = answers[i].infinity > 0 ? "infinity" : "-infinity"};
        } else if (job->property->type == XO_PM_BOOL) {
            *value = (xo_value){.kind = XO_VALUE_TRUTH, .truth = xo_pm_holds(&answers[i])};
        } else {
            xo_number_set(xo_value_make_number(value), &answers[i].number);
        }
        ok = !list || xo_list_push(list, value, ctx);
        xo_value_clear(&item);
    }
    xo_pm_answers_free(answers, 2);
    drop_space(&job->checker);
    return ok;
}

/* An error in one property of several is its own problem, and the others are still answered. */
static bool add_property(check_job *job, const xo_pm_property *property, xo_context *ctx) {
    job->property = property;
    const xo_formula_request request = {
        compute_formula, job,
        property->text,  property->root ? property->root->span : (xo_span){0},
        job->goal,       job->extent.evaluator};
    bool done =
        property->root && (!request.evaluator     ? xo_settle(attempt_property, job, job->goal, ctx)
                           : job->input->in_table ? xo_find_formula(&job->result, &request)
                                                  : xo_show_formula(job->report, &request));
    if (done && request.evaluator && !job->input->in_table) {
        return true;
    }
    const xo_failure *failure = property->root ? &ctx->failure : property->refusal;
    if (!property->root ||
        (!done && failure->status == XO_INVALID && job->model.properties.count > 1)) {
        xo_result_clear(&job->result);
        job->result = (xo_result){.problem = XO_NEW(xo_failure, 1)};
        *job->result.problem = *failure;
        done = true;
    }
    return xo_report_add(job->report, property->text, &job->result, done, ctx);
}

static bool add_size(check_job *job, const xo_context *ctx) {
    job->result =
        (xo_result){.kind = XO_RESULT_TEXT, .remark = true, .text = xo_text_take(&job->size)};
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
        if (properties[i].root) {
            mark_rewards(rewards, &job->model, properties[i].root);
        }
    }
    const bool has_unknowns = job->model.code.definitions.count > 0;
    xo_evaluator evaluator;
    xo_evaluator_init(&evaluator, &job->model.code, ctx);
    job->extent = (xo_pm_extent){rewards, find_halt(&job->model), has_unknowns ? &evaluator : NULL};
    job->checker.model = &job->model;
    bool ok = has_unknowns ? job->model.properties.count > 0 ||
                                 xo_fail(ctx, XO_INVALID,
                                         "--param needs a property to find a formula for") ||
                                 xo_cure(ctx, "add --property")
                           : xo_settle(attempt_space, job, job->goal, ctx);
    for (size_t i = 0; ok && i < job->model.properties.count; i++) {
        ok = add_property(job, &properties[i], ctx);
    }
    ok = ok && (job->size.length == 0 || add_size(job, ctx));
    drop_space(&job->checker);
    xo_evaluator_clear(&evaluator);
    xo_text_clear(&job->size);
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
