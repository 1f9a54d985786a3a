#include "lang/builtins/catalogue.h"

#include "lang/machine/machine.h"
#include "lang/symbolic/loops.h"
#include "numeric/accumulator.h"
#include "numeric/functions.h"

static bool accumulate(xo_value *item, void *total, xo_frame *frame) {
    if (!xo_require_kind(item, XO_VALUE_NUMBER, frame->ctx)) {
        return false;
    }
    xo_accumulator_push(total, &item->number, frame->ctx);
    return true;
}

static bool total_of_items(const xo_call *call, bool product) {
    const xo_node *items = call->node->children[0];
    if (items->kind == XO_NODE_LOOP) {
        return xo_loop_total(xo_value_make_number(call->result), items, 1, product, call->frame);
    }
    xo_accumulator total = {.product = product};
    const bool ok = xo_each_item(
        items, &(xo_visitor){accumulate, &total, .most = XO_MOST_LOOP_STEPS}, call->frame);
    xo_accumulator_finish(xo_value_make_number(call->result), &total, call->ctx);
    return ok;
}

static bool apply_sum(const xo_call *call) {
    return total_of_items(call, false);
}

static bool apply_product(const xo_call *call) {
    return total_of_items(call, true);
}

static bool apply_limit(const xo_call *call) {
    return xo_loop_limit(xo_value_make_number(call->result), call->node->children[0], call->frame);
}

typedef struct {
    xo_value *best;
    bool (*better)(xo_number *, const xo_number *, const xo_number *, xo_context *);
} contest;

static bool compete(xo_value *item, void *data, xo_frame *frame) {
    const contest *so_far = data;
    if (!xo_require_kind(item, XO_VALUE_NUMBER, frame->ctx)) {
        return false;
    }
    if (so_far->best->kind == XO_VALUE_EMPTY) {
        xo_value_copy(so_far->best, item);
        return true;
    }
    return so_far->better(&so_far->best->number, &so_far->best->number, &item->number, frame->ctx);
}

static bool apply_extreme(const xo_call *call) {
    contest among = {call->result, call->node->builtin->of_two};
    return xo_each_item(call->node->children[0],
                        &(xo_visitor){compete, &among, .most = XO_MOST_LOOP_STEPS}, call->frame) &&
           (among.best->kind != XO_VALUE_EMPTY ||
            xo_fail(call->ctx, XO_INVALID, "%s has no values to choose from", call->node->name) ||
            xo_cure(call->ctx, "a range a..b is empty when b is below a"));
}

static xo_word integer_min(slong a, slong b) {
    return FLINT_MIN(a, b);
}

static xo_word integer_max(slong a, slong b) {
    return FLINT_MAX(a, b);
}

typedef struct {
    const xo_node *loop;
    xo_value *found;
    xo_visitor visitor;
    bool endless;
    slong turns;
} search;

static bool is_endless(const xo_node *loop) {
    bool endless = false;
    for (size_t clause = 1; clause < loop->count; clause++) {
        const xo_node *values = loop->children[clause]->children[0];
        endless = endless ||
                  (values->kind == XO_NODE_RANGE && values->children[1]->kind == XO_NODE_INFINITY);
    }
    return endless;
}

static bool try_turn(xo_value *item, void *data, xo_frame *frame) {
    (void)item;
    search *job = data;
    if (job->endless && ++job->turns > XO_MOST_ENDLESS_TURNS) {
        return xo_fail(frame->ctx, XO_LIMIT,
                       "no value passes the test within the limit of %d for a search with no end",
                       XO_MOST_ENDLESS_TURNS) ||
               xo_cure(frame->ctx,
                       "check the test, start nearer the answer, or give the range an end");
    }
    const bool ok = (job->visitor.ahead && *job->visitor.ahead == XO_FALSE) ||
                    xo_evaluate_truth(&job->visitor.done, job->visitor.body, frame);
    if (job->visitor.done) {
        xo_value_copy(job->found, &frame->slots[job->loop->children[1]->index]);
    }
    return ok;
}

static bool apply_least(const xo_call *call) {
    const xo_node *loop = call->node->children[0];
    search job = {
        loop, call->result, {try_turn, &job, .body = loop->children[0]}, is_endless(loop), 0};
    return xo_each_turn(job.loop, &job.visitor, call->frame) &&
           (job.visitor.done ||
            xo_fail(call->ctx, XO_INVALID, "no value of %s passes the test",
                    job.loop->children[1]->name) ||
            xo_cure(call->ctx, "widen the range; it may end in inf"));
}

static bool apply_len(const xo_call *call) {
    xo_number_set_si(xo_value_make_number(call->result),
                     (slong)call->arguments[0].list->values.count);
    return true;
}

static bool apply_sort(const xo_call *call) {
    const size_t count = call->arguments[0].list->values.count;
    xo_number *numbers = xo_list_numbers(call->arguments[0].list);
    const bool ok = xo_numbers_sort(numbers, count, call->ctx) &&
                    xo_value_make_numbers(call->result, numbers, count, call->ctx);
    xo_numbers_free(numbers, count);
    return ok;
}

static const xo_builtin BUILTINS[] = {
    {.name = "sum",
     .parameters = {{.name = "items", .kind = XO_TAKES_ITEMS}},
     .symbolic = XO_EXPR_SUM,
     .help =
         "The sum of a list, of a loop's values or of several arguments. A range may end in inf.",
     .example = "claim sum(1/k for k in 1..4) == 25/12\nclaim sum(n / 2^n for n in 1..inf) == 2",
     .records = true,
     .apply = apply_sum},
    {.name = "product",
     .parameters = {{.name = "items", .kind = XO_TAKES_ITEMS}},
     .symbolic = XO_EXPR_PRODUCT,
     .help = "The product of a list, of a loop's values or of several arguments. A range may end "
             "in inf.",
     .example = "claim 1 - product(1 - k/365 for k in 0..22) ~ 50.7%",
     .records = true,
     .apply = apply_product},
    {.name = "limit",
     .parameters = {{.name = "term for n in a..inf", .kind = XO_TAKES_LOOP}},
     .symbolic = XO_EXPR_LIMIT,
     .help = "The value that the terms approach.",
     .example = "claim limit((2*n + 1) / (n + 5) + (3/4)^n for n in 0..inf) == 2",
     .records = true,
     .apply = apply_limit},
    {.name = "min",
     .parameters = {{.name = "items", .kind = XO_TAKES_ITEMS}},
     .symbolic = XO_EXPR_MIN,
     .help = "The least of a list, of a loop's values or of several arguments.",
     .example = "claim min(1, 0.6% + 6% * 17) == 1",
     .records = true,
     .apply = apply_extreme,
     .of_two = xo_number_min,
     .of_integers = integer_min},
    {.name = "max",
     .parameters = {{.name = "items", .kind = XO_TAKES_ITEMS}},
     .symbolic = XO_EXPR_MAX,
     .help = "The greatest of a list, of a loop's values or of several arguments.",
     .example = "claim max(k * (10 - k) for k in 0..10) == 25",
     .records = true,
     .apply = apply_extreme,
     .of_two = xo_number_max,
     .of_integers = integer_max},
    {.name = "least",
     .parameters = {{.name = "test for x in range", .kind = XO_TAKES_LOOP}},
     .help = "The first value in the range that passes the test. Each is tried in turn.",
     .example = "claim least(1 - (5/6)^n > 90% for n in 1..inf) == 13",
     .records = true,
     .apply = apply_least},
    {.name = "len",
     .parameters = {{.name = "list", .kind = XO_TAKES_LIST}},
     .help = "The number of items in a list.",
     .example = "claim len([30%, 30%, 15%]) == 3",
     .records = true,
     .apply = apply_len},
    {.name = "sort",
     .parameters = {{.name = "list", .kind = XO_TAKES_NUMBERS}},
     .help = "The numbers of a list, the least first.",
     .example = "claim sort([3, 1, 2]) == [1, 2, 3]",
     .records = true,
     .apply = apply_sort},
};

const xo_builtin_group xo_list_builtins = {"Lists and loops", BUILTINS, XO_COUNT(BUILTINS)};
