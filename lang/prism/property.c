#include "lang/prism/property.h"

#include "exact/guard.h"
#include "lang/prism/arithmetic.h"
#include "lang/prism/paths.h"

/* out[i] is the value in states->items[i]. */
static bool evaluate(xo_pm_answer *out, xo_pm_checker *checker, const xo_pm_expr *expr,
                     const xo_ids *states, xo_context *ctx);

bool xo_pm_is_plain(const xo_pm_expr *expr) {
    return !expr || (expr->kind != XO_PM_QUERY && expr->kind != XO_PM_FILTER &&
                     xo_pm_is_plain(expr->operands[1]) && xo_pm_is_plain(expr->operands[2]) &&
                     xo_pm_is_plain(expr->operands[0]));
}

static uint32_t state_count(const xo_pm_checker *checker) {
    return xo_chain_state_count(xo_pm_chain(checker->space));
}

/* A condition of NULL holds everywhere. */
static bool mark(bool *marks, xo_pm_checker *checker, const xo_pm_expr *condition,
                 xo_context *ctx) {
    const uint32_t count = state_count(checker);
    if (!condition) {
        memset(marks, true, count);
        return true;
    }
    if (xo_pm_is_plain(condition)) {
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

static bool evaluate_query(xo_pm_answer *out, xo_pm_checker *checker, const xo_pm_query *query,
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
static bool keep_first(xo_ids *states, const xo_pm_checker *checker, xo_context *ctx) {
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
        ok = xo_pm_answer_binary(out, kind, &values[i], ctx) && xo_work(ctx, 1);
    }
    return ok;
}

/* A range fills two answers. */
static bool reduce(xo_pm_answer *out, xo_pm_checker *checker, xo_pm_filter filter,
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
        (filter != XO_PM_FILTER_AVG || xo_pm_answer_binary(out, XO_PM_DIVIDE, &divisor, ctx));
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

static bool apply_filter(xo_pm_answer *out, xo_pm_checker *checker, const xo_pm_expr *expr,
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

static bool evaluate_filter(xo_pm_answer *out, xo_pm_checker *checker, const xo_pm_expr *expr,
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
                           xo_pm_checker *checker, const xo_pm_expr *expr, const xo_ids *states,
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

static bool evaluate_if(xo_pm_answer *out, xo_pm_checker *checker, const xo_pm_expr *expr,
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
        ok = xo_pm_answer_unary(&values[i], kind, ctx);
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

static bool evaluate_binary(xo_pm_answer *out, xo_pm_checker *checker, const xo_pm_expr *expr,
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
                                    : xo_pm_answer_binary(&out[i], kind, &right[i], ctx));
    }
    xo_pm_answers_free(right, states->count);
    return ok;
}

static bool evaluate_compound(xo_pm_answer *out, xo_pm_checker *checker, const xo_pm_expr *expr,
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

static bool evaluate(xo_pm_answer *out, xo_pm_checker *checker, const xo_pm_expr *expr,
                     const xo_ids *states, xo_context *ctx) {
    if (states->count > 0 && !xo_pm_is_plain(expr)) {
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

bool xo_pm_property_value(xo_pm_answer out[2], bool *is_range, xo_pm_checker *checker,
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
