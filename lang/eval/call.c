#include "lang/eval/call.h"

#include "lang/eval/evaluate.h"
#include "numeric/trace.h"

/* A call that took fewer operations is quicker to repeat than to remember. Recursion still takes
 * linear time, since each call of it soon passes the count. */
enum { WORTH_REMEMBERING = 40, WORTH_KEEPING_BITS = 256 };

static bool make_state(xo_value *out, const xo_definition *definition, const xo_node *node,
                       xo_frame *frame) {
    xo_list *arguments = node->count > 0 ? xo_value_make_list(out) : NULL;
    *out = (xo_value){.kind = XO_VALUE_STATE,
                      .state = {.definition = definition, .arguments = arguments}};
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        xo_value argument = {0};
        ok = xo_evaluate(&argument, node->children[i], frame);
        /* A proof of continuity needs only the shape of the chain, so it may pass a ball. */
        const xo_doubt doubt = frame->ctx->effort.continuous ? 0 : xo_value_doubt(&argument);
        if (ok && doubt == XO_ROUNDED) {
            ok = xo_imprecise(frame->ctx, doubt, "a state's argument is too long to keep exact");
        } else if (ok && doubt) {
            ok = xo_fail_at(frame->ctx, node->children[i]->span,
                            "a state's argument must be exact, and this one is not a fraction") ||
                 xo_cure(frame->ctx, "round it, or work it out in the body of the state");
        }
        ok = ok && xo_list_push(arguments, &argument, frame->ctx);
        xo_value_clear(&argument);
    }
    return ok;
}

/* A recursion that outgrows the memo would repeat its work, perhaps without end. */
static bool count_remembered(xo_under_way *under_way, const xo_definition *definition,
                             xo_context *ctx) {
    under_way->remembered += (uint32_t)definition->parameter_count + 1;
    return under_way->remembered <= XO_MOST_REMEMBERED ||
           xo_fail(ctx, XO_LIMIT, "the recursion of %s is past the limit of %d remembered numbers",
                   definition->name, XO_MOST_REMEMBERED) ||
           xo_cure(ctx, "give it fewer different arguments, or write it as states");
}

static bool evaluate_body(xo_value *out, const xo_node *node, xo_frame *inner) {
    xo_evaluator *evaluator = inner->evaluator;
    xo_context *ctx = inner->ctx;
    const xo_definition *definition = &evaluator->sheet->definitions.items[node->index];
    const bool constant = definition->parameter_count == 0;
    xo_memo *memo =
        constant && !definition->varies ? &evaluator->constants : &evaluator->variant->calls;
    const xo_memo_key key = {definition, inner->slots};
    const xo_value *remembered = xo_memo_find(memo, key, ctx);
    if (remembered) {
        xo_value_copy(out, remembered);
        return true;
    }
    xo_under_way *under_way = &evaluator->under_way[node->index];
    if (constant && under_way->calls > 0) {
        return xo_fail(ctx, XO_INVALID, "the definition of %s is circular: it needs its own value",
                       definition->name) ||
               xo_cure(ctx, "a name keeps one value; give the new value a name of its own");
    }
    const uint64_t before = ctx->operations;
    const xo_method_set outer_methods = ctx->methods.used;
    ctx->methods.used = (xo_method_set){0};
    under_way->remembered = under_way->calls++ == 0 ? 0 : under_way->remembered;
    bool ok = xo_evaluator_descend(evaluator) && xo_work(ctx, 1) &&
              xo_evaluate(out, definition->body.root, inner);
    evaluator->depth--;
    under_way->calls--;
    if (!ok) {
        xo_failure_within_call(ctx, definition, inner->slots);
    } else if (constant || ctx->operations - before >= WORTH_REMEMBERING ||
               (out->kind == XO_VALUE_NUMBER &&
                xo_number_bits(&out->number) > WORTH_KEEPING_BITS)) {
        xo_memo_store(memo, key, out, ctx);
        ok = count_remembered(under_way, definition, ctx);
    }
    xo_method_set_add(&ctx->methods.used, outer_methods);
    return ok;
}

bool xo_call_defined(xo_value *out, const xo_node *node, xo_frame *frame) {
    const xo_definition *definition = &frame->evaluator->sheet->definitions.items[node->index];
    if (definition->is_state) {
        return make_state(out, definition, node, frame);
    }
    if (frame->printed && frame->printed[node->index]) {
        xo_number_set_fmpq(xo_value_make_number(out), xo_figure_value(frame->printed[node->index]));
        return true;
    }
    bool bounded = false; /* whether it may rest on bounds that stand in for a definition */
    for (const xo_variant *v = definition->varies ? frame->evaluator->variant : NULL; v;
         v = v->outer) {
        if (v->definition == node->index) {
            xo_value_copy(out, &v->value);
            return true;
        }
        bounded = bounded || xo_value_doubt(&v->value);
    }
    if (!definition->body.root) {
        return xo_fail(frame->ctx, XO_INVALID, "%s is an unknown, and has no value",
                       definition->name) ||
               xo_cure(frame->ctx, "only prove takes unknowns; --set can give it a value");
    }
    xo_frame inner;
    xo_frame_init(&inner, frame->evaluator, &definition->body);
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        ok = xo_evaluate(&inner.slots[i], node->children[i], frame);
    }
    /* A constant cannot depend on the unknown of an equation, unless that replaces one. */
    const bool continuous = frame->ctx->effort.continuous;
    frame->ctx->effort.continuous = continuous && (node->count > 0 || bounded);
    /* Nor is it part of the state that is being built, so its steps are kept. */
    const int folding = node->count == 0 && frame->ctx->trace ? frame->ctx->trace->folding : 0;
    xo_trace_fold(frame->ctx, -folding);
    ok = ok && evaluate_body(out, node, &inner);
    xo_trace_fold(frame->ctx, folding);
    frame->ctx->effort.continuous = continuous;
    xo_frame_clear(&inner);
    return ok;
}

static bool require_items(const xo_value *list, xo_value_kind kind, xo_context *ctx) {
    bool ok = xo_require_kind(list, XO_VALUE_LIST, ctx);
    for (size_t i = 0; ok && i < list->list->values.count; i++) {
        const xo_value_kind found = list->list->values.items[i].kind;
        ok = found == kind || xo_fail(ctx, XO_INVALID, "each item must be %s, but item [%zu] is %s",
                                      xo_value_kind_name(kind), i, xo_value_kind_name(found));
    }
    return ok;
}

static bool evaluate_argument(xo_value *out, xo_parameter_kind kind, const xo_node *node,
                              xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    switch (kind) {
    case XO_TAKES_NUMBER:
        return xo_evaluate_as(out, XO_VALUE_NUMBER, node, frame);
    case XO_TAKES_LIST:
        return xo_evaluate_as(out, XO_VALUE_LIST, node, frame);
    case XO_TAKES_NUMBERS:
        return xo_evaluate(out, node, frame) && require_items(out, XO_VALUE_NUMBER, ctx);
    case XO_TAKES_ANY:
        return xo_evaluate(out, node, frame);
    case XO_TAKES_STATE:
        return xo_evaluate(out, node, frame) && xo_require_state(out, ctx);
    case XO_TAKES_GOAL:
        return xo_evaluate(out, node, frame) &&
               (out->kind == XO_VALUE_LIST ? require_items(out, XO_VALUE_STATE, ctx)
                                           : xo_require_kind(out, XO_VALUE_STATE, ctx));
    default:
        return true;
    }
}

static bool apply(const xo_builtin *builtin, const xo_call *call) {
    if (builtin->apply) {
        return builtin->apply(call);
    }
    xo_number *out = xo_value_make_number(call->result);
    const xo_value *in = call->arguments;
    if (builtin->of_none) {
        return builtin->of_none(out, call->ctx);
    }
    if (builtin->of_one) {
        return builtin->of_one(out, &in[0].number, call->ctx);
    }
    if (builtin->of_two) {
        return builtin->of_two(out, &in[0].number, &in[1].number, call->ctx);
    }
    return builtin->of_three(out, &in[0].number, &in[1].number, &in[2].number, call->ctx);
}

static void add_argument(xo_text *line, const xo_value *argument, const xo_context *ctx) {
    if (argument->kind == XO_VALUE_NUMBER) {
        xo_trace_operand(line, &argument->number, ctx);
    } else if (argument->kind == XO_VALUE_LIST) {
        xo_text_add(line, " [");
        for (size_t i = 0; i < argument->list->values.count; i++) {
            add_argument(line, &argument->list->values.items[i], ctx);
        }
        xo_text_add(line, " ]");
    } else {
        xo_text_add(line, " _");
    }
}

/* The numbers of a list are counted in the order in which they are written. */
static void record_items(xo_value *value, xo_step list, size_t *count, const xo_context *ctx) {
    if (value->kind == XO_VALUE_NUMBER) {
        xo_text line = {0};
        xo_text_format(&line, "item $%d %zu", list, (*count)++);
        xo_trace_number(&value->number, &line, ctx);
    }
    for (size_t i = 0; value->kind == XO_VALUE_LIST && i < value->list->values.count; i++) {
        record_items(&value->list->values.items[i], list, count, ctx);
    }
}

static bool apply_as_one_step(const xo_builtin *builtin, const xo_call *call) {
    xo_context *ctx = call->ctx;
    xo_recording recording = xo_record_begin(ctx, builtin->name, NULL);
    for (size_t i = 0; i < call->node->count; i++) {
        add_argument(&recording.line, &call->arguments[i], ctx);
    }
    const bool ok = apply(builtin, call);
    xo_value *result = call->result;
    if (ok && result->kind == XO_VALUE_LIST) {
        record_items(result, xo_trace_data(&recording.line, ctx), &(size_t){0}, ctx);
    }
    return xo_record_end(&recording, ok, result->kind == XO_VALUE_NUMBER ? &result->number : NULL,
                         ctx);
}

bool xo_call_builtin(xo_value *out, const xo_node *node, const fmpz *item, xo_frame *frame) {
    xo_value arguments[XO_MOST_PARAMETERS];
    for (size_t i = 0; i < XO_MOST_PARAMETERS; i++) {
        arguments[i].kind = XO_VALUE_EMPTY;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        const xo_node *argument = node->children[i];
        ok = !argument ||
             evaluate_argument(&arguments[i], node->builtin->parameters[i].kind, argument, frame) ||
             xo_at(frame->ctx, argument->span);
    }
    const bool one_step = xo_tracing(frame->ctx) && !node->builtin->records;
    ok = ok && (one_step ? apply_as_one_step : apply)(
                   node->builtin, &(xo_call){out, arguments, node, frame, frame->ctx, item});
    for (size_t i = 0; i < node->count; i++) {
        xo_value_clear(&arguments[i]);
    }
    return ok;
}
