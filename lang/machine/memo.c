#include "lang/machine/memo.h"

#include "numeric/trace.h"

/* Past this size the memo starts again, which bounds its memory to about 1 GiB. */
enum { MOST_SIZE = 1 << 23 };

const xo_value *xo_memo_find(const xo_memo *memo, const xo_tuple *call, xo_context *ctx) {
    for (; memo; memo = memo->inherited) {
        const uint32_t number = xo_tuples_find(&memo->calls, call);
        for (uint32_t at = number == XO_ABSENT ? XO_ABSENT : memo->newest.items[number];
             at != XO_ABSENT; at = memo->entries.items[at].older) {
            const xo_memo_entry *entry = &memo->entries.items[at];
            const xo_memo_origin *origin = &memo->origins.items[entry->origin];
            if (xo_effort_serves(&origin->effort, xo_value_doubt(&entry->value), &ctx->effort) &&
                origin->detail >= xo_trace_detail(ctx)) {
                xo_method_set_add(&ctx->methods.used, origin->methods);
                ctx->recalled = FLINT_MAX(ctx->recalled, origin->operations);
                return &entry->value;
            }
        }
    }
    return NULL;
}

static bool same_origin(const xo_memo_origin *a, const xo_memo_origin *b) {
    return xo_effort_equal(&a->effort, &b->effort) && a->detail == b->detail &&
           a->operations == b->operations &&
           memcmp(&a->methods, &b->methods, sizeof a->methods) == 0;
}

static uint32_t present_origin(xo_memo *memo, uint64_t operations, const xo_context *ctx) {
    const xo_memo_origin now = {ctx->effort, xo_trace_detail(ctx), ctx->methods.used, operations};
    if (memo->origins.count == 0 ||
        !same_origin(&memo->origins.items[memo->origins.count - 1], &now)) {
        *XO_PUSH(memo->origins) = now;
    }
    return (uint32_t)memo->origins.count - 1;
}

void xo_memo_store(xo_memo *memo, const xo_tuple *call, const xo_value *value, uint64_t operations,
                   const xo_context *ctx) {
    if (memo->size + call->count >= MOST_SIZE) {
        xo_memo_clear(memo);
    }
    memo->size += call->count + 1;
    const uint32_t number = xo_tuples_add(&memo->calls, call);
    if (number == memo->newest.count) {
        *XO_PUSH(memo->newest) = XO_ABSENT;
    }
    xo_memo_entry *entry = XO_PUSH(memo->entries);
    xo_value_copy(&entry->value, value);
    entry->origin = present_origin(memo, operations, ctx);
    entry->older = memo->newest.items[number];
    memo->newest.items[number] = (uint32_t)memo->entries.count - 1;
}

void xo_memo_clear(xo_memo *memo) {
    for (size_t i = 0; i < memo->entries.count; i++) {
        xo_value_clear(&memo->entries.items[i].value);
    }
    xo_tuples_clear(&memo->calls);
    xo_free(memo->newest.items);
    xo_free(memo->entries.items);
    xo_free(memo->origins.items);
    *memo = (xo_memo){.inherited = memo->inherited};
}
