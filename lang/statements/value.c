#include "lang/statements/value.h"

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
