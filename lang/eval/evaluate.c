#include "lang/eval/evaluate.h"

#include "exact/stack.h"
#include "lang/eval/call.h"
#include "lang/eval/dataset.h"
#include "lang/eval/loop.h"
#include "numeric/powers.h"
#include "numeric/require.h"
#include "numeric/rounding.h"
#include "numeric/trace.h"

static const char *cure_for_kind(xo_value_kind found, xo_value_kind wanted) {
    if (wanted == XO_VALUE_TRUTH) {
        return "compare it with something, as in x > 0 or x == 1";
    }
    if (wanted == XO_VALUE_LIST) {
        return "write a list as [1, 2, 3], or a range as 1..3";
    }
    if (wanted == XO_VALUE_STATE) {
        return "name a state, which is defined as: state name { ... }";
    }
    switch (found) {
    case XO_VALUE_LIST:
        return "take one item with [i], or work on each with [... for x in list]";
    case XO_VALUE_TRUTH:
        return "turn it into a number with: if ... then 1 else 0";
    case XO_VALUE_STATE:
        return "ask a question about it, such as mean(start, steps)";
    default:
        return "text only names things; leave out the quotes around a number";
    }
}

bool xo_require_kind(const xo_value *value, xo_value_kind kind, xo_context *ctx) {
    return value->kind == kind ||
           xo_fail(ctx, XO_INVALID, "expected %s, but this is %s", xo_value_kind_name(kind),
                   xo_value_kind_name(value->kind)) ||
           xo_cure(ctx, "%s", cure_for_kind(value->kind, kind));
}

bool xo_require_state(const xo_value *value, xo_context *ctx) {
    if (!xo_require_kind(value, XO_VALUE_STATE, ctx)) {
        return false;
    }
    const xo_definition *definition = value->state.definition;
    return !xo_state_is_bare(&value->state) ||
           xo_fail(ctx, XO_INVALID, "the state %s lacks its argument %s", definition->name,
                   definition->parameters[0]->name) ||
           xo_cure(ctx, "write %s(...); the bare name serves only as a goal", definition->name);
}

bool xo_evaluate_as(xo_value *out, xo_value_kind kind, const xo_node *node, xo_frame *frame) {
    return xo_evaluate(out, node, frame) &&
           (xo_require_kind(out, kind, frame->ctx) || xo_at(frame->ctx, node->span));
}

bool xo_evaluate_number(xo_number *out, const xo_node *node, xo_frame *frame) {
    xo_value value = {0};
    const bool ok = xo_evaluate_as(&value, XO_VALUE_NUMBER, node, frame);
    if (ok) {
        xo_number_swap(out, &value.number);
    }
    xo_value_clear(&value);
    return ok;
}

bool xo_evaluate_truth(bool *out, const xo_node *node, xo_frame *frame) {
    xo_value value = {0};
    const bool ok = xo_evaluate_as(&value, XO_VALUE_TRUTH, node, frame);
    *out = ok && value.truth;
    xo_value_clear(&value);
    return ok;
}

static bool evaluate_arithmetic(xo_value *out, const xo_node *node, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    xo_value right = {0};
    bool ok = xo_evaluate_as(out, XO_VALUE_NUMBER, node->children[0], frame) &&
              xo_evaluate_as(&right, XO_VALUE_NUMBER, node->children[1], frame);
    xo_number *left = &out->number;
    if (ok && node->kind == XO_NODE_ADD) {
        xo_number_add(left, left, &right.number, ctx);
    } else if (ok && node->kind == XO_NODE_SUBTRACT) {
        xo_number_sub(left, left, &right.number, ctx);
    } else if (ok && node->kind == XO_NODE_MULTIPLY) {
        xo_number_mul(left, left, &right.number, ctx);
    } else if (ok && node->kind == XO_NODE_DIVIDE) {
        ok = xo_number_div(left, left, &right.number, ctx) || xo_at(ctx, node->children[1]->span);
    } else if (ok) {
        ok = xo_number_pow(left, left, &right.number, ctx);
    }
    xo_value_clear(&right);
    return ok;
}

static xo_step latest_truth(const xo_context *ctx) {
    return xo_tracing(ctx) ? ctx->trace->latest_truth : 0;
}

static bool may_meet(const xo_value *a, const xo_value *b, xo_context *ctx) {
    if (a->kind != b->kind || !(xo_value_doubt(a) || xo_value_doubt(b))) {
        return xo_value_identical(a, b);
    }
    bool meet = false;
    if (a->kind == XO_VALUE_NUMBER) {
        return !xo_number_relate(&meet, &a->number, XO_EQUAL, &b->number, ctx) || meet;
    }
    const bool states = a->kind == XO_VALUE_STATE;
    const xo_list *left = states ? a->state.arguments : a->list;
    const xo_list *right = states ? b->state.arguments : b->list;
    meet = left && right && left->values.count == right->values.count &&
           (!states || a->state.definition == b->state.definition);
    for (size_t i = 0; meet && i < left->values.count; i++) {
        meet = may_meet(&left->values.items[i], &right->values.items[i], ctx);
    }
    return meet;
}

bool xo_require_told_apart(const xo_value *a, const xo_value *b, xo_context *ctx) {
    return xo_value_identical(a, b) || !may_meet(a, b, ctx) ||
           xo_imprecise(ctx, xo_value_doubt(a) | xo_value_doubt(b),
                        "two states are too close to tell apart");
}

static bool values_equal(bool *equal, xo_step *step, const xo_value *a, const xo_value *b,
                         xo_context *ctx) {
    if (a->kind != b->kind) {
        return xo_fail(ctx, XO_INVALID, "this compares %s with %s", xo_value_kind_name(a->kind),
                       xo_value_kind_name(b->kind)) ||
               xo_cure(ctx, "put the same kind of value on both sides");
    }
    if (a->kind == XO_VALUE_NUMBER) {
        const bool ok = xo_number_relate(equal, &a->number, XO_EQUAL, &b->number, ctx);
        *step = ok ? xo_trace_logic(*equal, "and", *step, latest_truth(ctx), ctx) : 0;
        return ok;
    }
    if (a->kind != XO_VALUE_LIST) {
        *equal = xo_value_identical(a, b);
        *step = *equal ? *step : 0;
        return xo_require_told_apart(a, b, ctx);
    }
    bool ok = true;
    *equal = a->list->values.count == b->list->values.count;
    *step = *equal ? *step : 0;
    for (size_t i = 0; ok && *equal && i < a->list->values.count; i++) {
        ok = values_equal(equal, step, &a->list->values.items[i], &b->list->values.items[i], ctx);
    }
    return ok;
}

bool xo_values_relate(bool *truth, const xo_value *a, xo_relation relation, const xo_value *b,
                      xo_context *ctx) {
    if ((relation == XO_EQUAL || relation == XO_UNEQUAL) &&
        (a->kind != XO_VALUE_NUMBER || b->kind != XO_VALUE_NUMBER)) {
        xo_step step = 0;
        const bool ok = values_equal(truth, &step, a, b, ctx);
        *truth = ok && *truth == (relation == XO_EQUAL);
        if (ok && xo_tracing(ctx)) {
            ctx->trace->latest_truth =
                relation == XO_EQUAL ? step : xo_trace_logic(*truth, "not", 0, step, ctx);
        }
        return ok;
    }
    return xo_require_kind(a, XO_VALUE_NUMBER, ctx) && xo_require_kind(b, XO_VALUE_NUMBER, ctx) &&
           xo_number_relate(truth, &a->number, relation, &b->number, ctx);
}

static bool evaluate_comparison(xo_value *out, const xo_node *node, xo_frame *frame) {
    xo_value left = {0};
    bool truth = true;
    xo_step step = 0;
    bool ok = xo_evaluate(&left, node->children[0], frame);
    for (size_t i = 1; ok && truth && i < node->count; i++) {
        xo_value right = {0};
        ok = xo_evaluate(&right, node->children[i], frame) &&
             xo_values_relate(&truth, &left, node->children[i]->relation, &right, frame->ctx);
        step = ok ? xo_trace_logic(truth, "and", step, latest_truth(frame->ctx), frame->ctx) : 0;
        xo_value_clear(&left);
        left = right;
    }
    xo_value_clear(&left);
    xo_value_make_truth(out, truth);
    out->truth_step = step;
    return ok;
}

/* The right side is evaluated only when the left leaves the answer open. */
static bool evaluate_logic(xo_value *out, const xo_node *node, xo_frame *frame) {
    if (!xo_evaluate_as(out, XO_VALUE_TRUTH, node->children[0], frame)) {
        return false;
    }
    const xo_step left = out->truth_step;
    if (node->kind == XO_NODE_NOT) {
        out->truth = !out->truth;
        out->truth_step = xo_trace_logic(out->truth, "not", 0, left, frame->ctx);
    } else if (out->truth == (node->kind == XO_NODE_AND)) {
        xo_value_clear(out);
        if (!xo_evaluate_as(out, XO_VALUE_TRUTH, node->children[1], frame)) {
            return false;
        }
        out->truth_step = xo_trace_logic(out->truth, node->kind == XO_NODE_AND ? "and" : "or", left,
                                         out->truth_step, frame->ctx);
    }
    return true;
}

static bool refuse_index(const xo_number *index, size_t count, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "the index %s is outside this list of %zu item%s",
                   xo_brief(index).text, count, count == 1 ? "" : "s") ||
           (count > 0 && xo_cure(ctx, "the first item is [0] and the last is [%zu]", count - 1));
}

/* A built-in is told which item is read, and may spare itself the rest. */
static bool evaluate_indexed(xo_value *list, const xo_node *node, const fmpz *item,
                             xo_frame *frame) {
    const bool ok = node->kind == XO_NODE_BUILTIN ? xo_call_builtin(list, node, item, frame)
                                                  : xo_evaluate(list, node, frame);
    return (ok && xo_require_kind(list, XO_VALUE_LIST, frame->ctx)) ||
           xo_at(frame->ctx, node->span);
}

static bool evaluate_named(xo_value *out, const xo_node *node, const char *name, xo_frame *frame) {
    xo_value list = {0};
    const bool ok = xo_evaluate_as(&list, XO_VALUE_LIST, node->children[0], frame) &&
                    xo_dataset_index(out, list.list, name, frame->ctx);
    xo_value_clear(&list);
    return ok || xo_at(frame->ctx, node->children[1]->span);
}

static bool evaluate_index(xo_value *out, const xo_node *node, xo_frame *frame) {
    xo_value list = {0};
    xo_value index = {0};
    bool ok = xo_evaluate(&index, node->children[1], frame);
    if (ok && index.kind == XO_VALUE_TEXT) {
        return evaluate_named(out, node, index.text, frame);
    }
    fmpz_t whole;
    fmpz_init(whole);
    ok = ok && xo_require_kind(&index, XO_VALUE_NUMBER, frame->ctx) &&
         xo_require_whole(whole, &index.number, "an index", frame->ctx) &&
         evaluate_indexed(&list, node->children[0], whole, frame);
    if (ok && fmpz_sgn(whole) >= 0 && fmpz_cmp_ui(whole, list.list->values.count) < 0) {
        xo_value_copy(out, &list.list->values.items[fmpz_get_ui(whole)]);
    } else if (ok) {
        ok = refuse_index(&index.number, list.list->values.count, frame->ctx);
    }
    fmpz_clear(whole);
    xo_value_clear(&list);
    xo_value_clear(&index);
    return ok || xo_at(frame->ctx, node->children[1]->span);
}

static bool collect(xo_value *item, void *list, xo_frame *frame) {
    return xo_list_push(list, item, frame->ctx);
}

static bool evaluate_list(xo_value *out, const xo_node *node, xo_frame *frame) {
    return xo_each_item(node, &(xo_visitor){collect, xo_value_make_list(out), XO_MOST_ITEMS, false},
                        frame);
}

static bool evaluate_node(xo_value *out, const xo_node *node, xo_frame *frame) {
    bool truth = false;
    switch (node->kind) {
    case XO_NODE_NUMBER:
        xo_number_set(xo_value_make_number(out), node->number);
        return true;
    case XO_NODE_TRUTH:
        xo_value_make_truth(out, node->index);
        return true;
    case XO_NODE_TEXT:
        *out = (xo_value){.kind = XO_VALUE_TEXT, .text = node->name};
        return true;
    case XO_NODE_STOP:
        *out = (xo_value){.kind = XO_VALUE_STATE, .state = {.definition = NULL}};
        return true;
    case XO_NODE_LOCAL:
        xo_value_copy(out, &frame->slots[node->index]);
        return true;
    case XO_NODE_DEFINED:
        return xo_call_defined(out, node, frame);
    case XO_NODE_BUILTIN:
        return xo_call_builtin(out, node, NULL, frame);
    case XO_NODE_NEGATE:
        if (!xo_evaluate_as(out, XO_VALUE_NUMBER, node->children[0], frame)) {
            return false;
        }
        xo_number_neg(&out->number, &out->number);
        return true;
    case XO_NODE_ADD:
    case XO_NODE_SUBTRACT:
    case XO_NODE_MULTIPLY:
    case XO_NODE_DIVIDE:
    case XO_NODE_POWER:
        return evaluate_arithmetic(out, node, frame);
    case XO_NODE_COMPARE:
        return evaluate_comparison(out, node, frame);
    case XO_NODE_NOT:
    case XO_NODE_AND:
    case XO_NODE_OR:
        return evaluate_logic(out, node, frame);
    case XO_NODE_IF:
        return xo_evaluate_truth(&truth, node->children[0], frame) &&
               xo_evaluate(out, node->children[truth ? 1 : 2], frame);
    case XO_NODE_INDEX:
        return evaluate_index(out, node, frame);
    case XO_NODE_LIST:
    case XO_NODE_RANGE:
    case XO_NODE_LOOP:
        return evaluate_list(out, node, frame);
    default: /* of the other kinds, only inf can stand in an expression */
        return xo_fail(frame->ctx, XO_INVALID, "inf is not a number") ||
               xo_cure(frame->ctx, "it only ends a range, as in 0..inf");
    }
}

bool xo_evaluate(xo_value *out, const xo_node *node, xo_frame *frame) {
    frame->ctx->operations++;
    return (xo_stack_has_room(frame->ctx) && evaluate_node(out, node, frame)) ||
           xo_at(frame->ctx, node->span);
}
