#include "lang/builtins/catalogue.h"

#include "lang/machine/machine.h"
#include "lang/random/operators.h"
#include "lang/symbolic/loops.h"
#include "numeric/accumulator.h"
#include "numeric/functions.h"
#include "numeric/trace.h"

/* A function works out what its plain items give, and sets the random ones aside. This joins the
 * two, and clears the list. */
static bool join_random(bool ok, xo_value *aside, xo_node_kind kind, const xo_call *call) {
    ok = ok &&
         (aside->kind == XO_VALUE_EMPTY || xo_random_fold(call->result, aside->list, kind, call));
    xo_value_clear(aside);
    return ok;
}

typedef struct {
    xo_accumulator total;
    xo_value aside;
} running_total;

static bool accumulate(xo_value *item, void *data, xo_frame *frame) {
    running_total *job = data;
    if (item->kind == XO_VALUE_RANDOM) {
        return xo_set_aside(&job->aside, item, frame->ctx);
    }
    if (!xo_require_kind(item, XO_VALUE_NUMBER, frame->ctx)) {
        return false;
    }
    xo_accumulator_push(&job->total, &item->number, frame->ctx);
    return true;
}

static bool total_of_items(const xo_call *call, bool product) {
    const xo_node *items = call->node->children[0];
    xo_number *out = xo_value_make_number(call->result);
    running_total job = {.total.product = product};
    bool ok = true;
    if (items->kind == XO_NODE_LOOP) {
        ok = xo_loop_total(out, &job.aside, items, 1, product, call->frame);
    } else {
        ok = xo_call_each_item(call, &(xo_visitor){accumulate, &job, .most = XO_MOST_LOOP_STEPS});
        xo_accumulator_finish(out, &job.total, call->ctx);
    }
    return join_random(ok, &job.aside, product ? XO_NODE_MULTIPLY : XO_NODE_ADD, call);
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
    xo_value aside;
} contest;

static bool compete(xo_value *item, void *data, xo_frame *frame) {
    contest *so_far = data;
    if (item->kind == XO_VALUE_RANDOM) {
        return xo_set_aside(&so_far->aside, item, frame->ctx);
    }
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
    contest among = {call->result, call->node->builtin->of_two, {0}};
    const bool ok =
        xo_call_each_item(call, &(xo_visitor){compete, &among, .most = XO_MOST_LOOP_STEPS});
    return join_random(ok, &among.aside, XO_NODE_BUILTIN, call) &&
           (among.best->kind != XO_VALUE_EMPTY ||
            xo_fail(call->ctx, XO_INVALID, "%s has no values to choose from", call->node->name) ||
            xo_cure(call->ctx, "a range a..b is empty when b is below a, and an if may pass none"));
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

static bool require_test(const xo_value *item, xo_context *ctx) {
    return xo_require_kind(item, XO_VALUE_TRUTH, ctx) ||
           xo_cure(ctx, "give tests, as in count(x > 3 for x in list); len counts any items");
}

typedef struct {
    slong count;
    xo_value aside;
} running_count;

static bool tally(xo_value *item, void *data, xo_frame *frame) {
    running_count *job = data;
    if (xo_is_random(item, XO_RANDOM_EVENT)) {
        xo_value term = {0};
        const bool ok = xo_random_count(&term, item->random, frame->ctx) &&
                        xo_set_aside(&job->aside, &term, frame->ctx);
        xo_value_clear(&term);
        return ok;
    }
    const bool ok = require_test(item, frame->ctx);
    job->count += ok && item->truth;
    return ok;
}

static bool apply_count(const xo_call *call) {
    running_count job = {0};
    const bool ok = xo_call_each_item(call, &(xo_visitor){tally, &job, .most = XO_MOST_LOOP_STEPS});
    xo_value_make_integer(call->result, job.count);
    return join_random(ok, &job.aside, XO_NODE_ADD, call);
}

typedef struct {
    bool decisive; /* the truth that ends the search: true for any, false for all */
    xo_step step;
    xo_visitor visitor;
    xo_value aside;
} quantifier;

static bool weigh(xo_value *item, void *data, xo_frame *frame) {
    quantifier *job = data;
    if (xo_is_random(item, XO_RANDOM_EVENT)) {
        return xo_set_aside(&job->aside, item, frame->ctx);
    }
    if (!require_test(item, frame->ctx)) {
        return false;
    }
    job->visitor.done = item->truth == job->decisive;
    job->step = xo_trace_logic(item->truth, job->decisive ? "or" : "and", job->step,
                               item->truth_step, frame->ctx);
    return true;
}

static bool quantify(const xo_call *call, bool decisive) {
    quantifier job = {decisive, .visitor = {.visit = weigh, .data = &job}};
    const bool ok = xo_call_each_item(call, &job.visitor);
    xo_value_make_truth(call->result, job.visitor.done == decisive);
    call->result->truth_step = job.step;
    return join_random(ok, &job.aside, decisive ? XO_NODE_OR : XO_NODE_AND, call);
}

static bool apply_any(const xo_call *call) {
    return quantify(call, true);
}

static bool apply_all(const xo_call *call) {
    return quantify(call, false);
}

static bool push_copy(xo_list *list, const xo_value *value, xo_context *ctx) {
    xo_value item;
    xo_value_copy(&item, value);
    return xo_list_push(list, &item, ctx);
}

static bool append_items(xo_value *list, void *joined, xo_frame *frame) {
    bool ok = xo_require_kind(list, XO_VALUE_LIST, frame->ctx) ||
              xo_cure(frame->ctx, "concat joins lists; write one item as [x]");
    for (size_t i = 0; ok && i < list->list->values.count; i++) {
        ok = push_copy(joined, &list->list->values.items[i], frame->ctx);
    }
    return ok;
}

static bool apply_concat(const xo_call *call) {
    xo_visitor visitor = {append_items, xo_value_make_list(call->result), .most = XO_MOST_ITEMS};
    return xo_call_each_item(call, &visitor);
}

static bool apply_reverse(const xo_call *call) {
    const xo_list *list = call->arguments[0].list;
    xo_list *reversed = xo_value_make_list(call->result);
    bool ok = true;
    for (size_t i = list->values.count; ok && i-- > 0;) {
        ok = push_copy(reversed, &list->values.items[i], call->ctx);
    }
    return ok;
}

static bool apply_replace(const xo_call *call) {
    const xo_list *list = call->arguments[0].list;
    xo_list *changed = xo_value_make_list(call->result);
    size_t position = 0;
    bool ok = xo_list_position(&position, list, &call->arguments[1], call->ctx) ||
              xo_at(call->ctx, call->node->children[1]->span);
    for (size_t i = 0; ok && i < list->values.count; i++) {
        ok = push_copy(changed, i == position ? &call->arguments[2] : &list->values.items[i],
                       call->ctx);
    }
    return ok;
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
     .growth = XO_GROWS_AS_SUM,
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
     .growth = XO_GROWS_AS_FIRST,
     .apply = apply_extreme,
     .of_two = xo_number_min,
     .of_integers = integer_min},
    {.name = "max",
     .parameters = {{.name = "items", .kind = XO_TAKES_ITEMS}},
     .symbolic = XO_EXPR_MAX,
     .help = "The greatest of a list, of a loop's values or of several arguments.",
     .example = "claim max(k * (10 - k) for k in 0..10) == 25",
     .records = true,
     .growth = XO_GROWS_AS_FIRST,
     .apply = apply_extreme,
     .of_two = xo_number_max,
     .of_integers = integer_max},
    {.name = "least",
     .parameters = {{.name = "test for x in range", .kind = XO_TAKES_LOOP}},
     .help = "The first value in the range that passes the test. Each is tried in turn.",
     .example = "claim least(1 - (5/6)^n > 90% for n in 1..inf) == 13",
     .records = true,
     .apply = apply_least},
    {.name = "count",
     .parameters = {{.name = "tests", .kind = XO_TAKES_ITEMS}},
     .help = "How many of the tests are true: those of a loop, of a list or of several arguments.",
     .example = "claim count(a + b == 7 for a in 1..6, b in 1..6) == 6",
     .records = true,
     .growth = XO_GROWS_AS_LENGTH,
     .apply = apply_count},
    {.name = "any",
     .parameters = {{.name = "tests", .kind = XO_TAKES_ITEMS}},
     .help = "Whether some test is true. None is tried after the first that is.",
     .example = "claim any(x > 5 for x in [2, 6, 3])",
     .records = true,
     .growth = XO_GROWS_AS_CHANCE,
     .apply = apply_any},
    {.name = "all",
     .parameters = {{.name = "tests", .kind = XO_TAKES_ITEMS}},
     .help = "Whether every test is true. None is tried after the first that is not.",
     .example = "claim all(k^2 >= k for k in 0..9)",
     .records = true,
     .growth = XO_GROWS_AS_CHANCE,
     .apply = apply_all},
    {.name = "len",
     .parameters = {{.name = "list", .kind = XO_TAKES_LIST}},
     .help = "The number of items in a list.",
     .example = "claim len([30%, 30%, 15%]) == 3",
     .records = true,
     .growth = XO_GROWS_AS_LENGTH,
     .apply = apply_len},
    {.name = "sort",
     .parameters = {{.name = "list", .kind = XO_TAKES_NUMBERS}},
     .help = "The numbers of a list, the least first.",
     .example = "claim sort([3, 1, 2]) == [1, 2, 3]",
     .records = true,
     .growth = XO_GROWS_AS_FIRST,
     .apply = apply_sort},
    {.name = "reverse",
     .parameters = {{.name = "list", .kind = XO_TAKES_LIST}},
     .help = "The items of a list, the last first.",
     .example = "claim reverse([3, 1, 2]) == [2, 1, 3]",
     .records = true,
     .growth = XO_GROWS_AS_FIRST,
     .apply = apply_reverse},
    {.name = "concat",
     .parameters = {{.name = "lists", .kind = XO_TAKES_ITEMS}},
     .help = "Lists joined end to end: several arguments, a loop's values or a list of lists.",
     .example = "claim concat([1, 2], [3]) == [1, 2, 3]",
     .records = true,
     .growth = XO_GROWS_AS_CONCAT,
     .apply = apply_concat},
    {.name = "replace",
     .parameters = {{.name = "list", .kind = XO_TAKES_LIST},
                    {.name = "i"},
                    {.name = "x", .kind = XO_TAKES_ANY}},
     .help = "The list with x in place of its item [i]. The first item is [0].",
     .example = "claim replace([5, 6, 7], 1, 0) == [5, 0, 7]",
     .records = true,
     .apply = apply_replace},
};

const xo_builtin_group xo_list_builtins = {"Lists and loops", BUILTINS, XO_COUNT(BUILTINS)};
