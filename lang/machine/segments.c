#include "lang/machine/segments.h"

#include "numeric/trace.h"

typedef struct {
    uint32_t definition;
    xo_value *arguments;
    size_t count;
    int depth; /* at which it was called */
} put_off_call;

/* The calls under one outermost call. Their values are remembered for one effort, in one memo. */
typedef struct xo_segment {
    const xo_memo *memo;
    xo_effort effort;
    int detail;
    int start; /* the depth of the call that is being worked out */
    XO_ARRAY(put_off_call) waiting;
} xo_segment;

/* A ball or a random value that is made again is not known to be the same one. */
static bool can_recur(const xo_tuple *call, const xo_frame *inner) {
    bool exact = true;
    for (size_t i = 0; exact && i < call->count; i++) {
        exact = !xo_holds_random(&inner->slots[i]) && !xo_value_doubt(&inner->slots[i]);
    }
    return exact;
}

static bool put_off(xo_segment *segment, const xo_tuple *call, const xo_frame *inner) {
    put_off_call *it = XO_PUSH(segment->waiting);
    *it = (put_off_call){call->head, XO_NEW(xo_value, call->count), call->count,
                         inner->evaluator->depth};
    for (size_t i = 0; i < call->count; i++) {
        xo_value_copy(&it->arguments[i], &inner->slots[i]);
    }
    return xo_fail(inner->ctx, XO_LIMIT, "this is nested past the limit of the stack");
}

static void drop_last(xo_segment *segment) {
    put_off_call *it = &segment->waiting.items[--segment->waiting.count];
    for (size_t i = 0; i < it->count; i++) {
        xo_value_clear(&it->arguments[i]);
    }
    xo_free(it->arguments);
}

/* A value that the memo does not give back would be put off for ever, so that is a failure. */
static bool work_out(put_off_call it, xo_memo *memo, xo_evaluator *evaluator, xo_call_runner *run) {
    xo_frame frame;
    xo_frame_init(&frame, evaluator, &evaluator->sheet->definitions.items[it.definition].body);
    for (size_t i = 0; i < it.count; i++) {
        xo_value_copy(&frame.slots[i], &it.arguments[i]);
    }
    const xo_tuple *call = &(xo_tuple){it.definition, it.arguments, it.count, NULL};
    xo_value value = {0};
    evaluator->depth = evaluator->segment->start = it.depth;
    const bool ok = run(&value, call, memo, &frame);
    if (ok && !xo_memo_find(memo, call, frame.ctx)) {
        xo_memo_store(memo, call, &value, 0, frame.ctx);
    }
    xo_value_clear(&value);
    xo_frame_clear(&frame);
    return ok && (xo_memo_find(memo, call, evaluator->ctx) ||
                  xo_fail(evaluator->ctx, XO_LIMIT, "this is nested past the limit of the stack"));
}

bool xo_call_in_segments(xo_value *out, const xo_tuple *call, xo_memo *memo, xo_frame *inner,
                         xo_call_runner *run) {
    xo_evaluator *evaluator = inner->evaluator;
    xo_context *ctx = inner->ctx;
    xo_segment *outer = evaluator->segment;
    if (outer && outer->memo == memo && xo_effort_equal(&outer->effort, &ctx->effort) &&
        outer->detail == xo_trace_detail(ctx)) {
        return evaluator->depth - outer->start > XO_NESTED_CALLS && can_recur(call, inner)
                   ? put_off(outer, call, inner)
                   : run(out, call, memo, inner);
    }
    const int depth = evaluator->depth;
    xo_segment own = {memo, ctx->effort, xo_trace_detail(ctx), depth, {0}};
    evaluator->segment = &own;
    bool ok = true;
    for (size_t count = 1; ok ? count > 0 : own.waiting.count > count;) {
        count = own.waiting.count;
        evaluator->depth = own.start = depth;
        evaluator->variant = inner->variant;
        xo_value_clear(out);
        ok = count == 0 ? run(out, call, memo, inner)
                        : work_out(own.waiting.items[count - 1], memo, evaluator, run);
        while (ok && count > 0 && own.waiting.count >= count) {
            drop_last(&own);
        }
    }
    while (own.waiting.count > 0) {
        drop_last(&own);
    }
    xo_free(own.waiting.items);
    evaluator->segment = outer;
    evaluator->depth = depth;
    return ok;
}
