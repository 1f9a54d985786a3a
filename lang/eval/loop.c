#include "lang/eval/loop.h"

#include "exact/stack.h"
#include "lang/eval/evaluate.h"
#include "numeric/require.h"
#include "numeric/steps.h"
#include "numeric/trace.h"

enum { TURNS_BEFORE_FORECAST = 1 << 21 };

static bool refuse_length(slong most, xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT, "this range is past the limit of %ld values", most);
}

/* How many turns a range or list has taken, with those of the loops inside it. */
typedef struct {
    slong count;  /* of its own turns */
    slong before; /* the turns of the result when it began */
    slong second; /* in its second turn, since the first may work out what the others remember */
    slong latest;
} loop_pace;

/* A loop that has run for a while, and whose turns do not get shorter, is refused as soon as they
 * would pass the limit at their present length. */
static bool take_turn(xo_value *item, slong position, loop_pace *pace, xo_visitor *visitor,
                      xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    const slong start = ctx->turns++;
    if (!xo_work(ctx, 1) || !visitor->visit(item, visitor->data, frame)) {
        return false;
    }
    const slong length = ctx->turns - start;
    pace->second = position == 1 ? length : pace->second;
    const bool steady = visitor->most > 0 && position > 1 && length >= pace->second &&
                        start - pace->before >= TURNS_BEFORE_FORECAST;
    const slong ahead = steady ? FLINT_MIN(length, pace->latest) * (pace->count - position - 1) : 0;
    pace->latest = length;
    return ctx->turns + ahead <= XO_MOST_TURNS ||
           xo_fail(ctx, XO_LIMIT, "%s the limit of %d turns for one result",
                   ahead ? "at their present pace these loops would pass" : "these loops are past",
                   XO_MOST_TURNS) ||
           xo_cure(ctx, "shorten a range, or define what does not change outside the loop");
}

static bool count_values(xo_range *range, const xo_node *last, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    xo_number strides;
    xo_number_init(&strides);
    bool ok = xo_evaluate_number(&strides, last, frame);
    xo_number_sub(&strides, &strides, &range->first, ctx);
    ok = ok && xo_number_div(&strides, &strides, &range->step, ctx) &&
         xo_number_floor(&strides, &strides, ctx) &&
         xo_require_whole(range->count, &strides, "the length of a range", ctx);
    fmpz_add_ui(range->count, range->count, 1);
    xo_number_clear(&strides);
    return ok;
}

static bool evaluate_step(xo_number *step, const xo_node *range, xo_frame *frame) {
    xo_number_set_si(step, 1);
    int sign = 0;
    return range->count < 3 || (xo_evaluate_number(step, range->children[2], frame) &&
                                (xo_number_sign(&sign, step, frame->ctx) ||
                                 xo_at(frame->ctx, range->children[2]->span)) &&
                                (sign != 0 || xo_fail_at(frame->ctx, range->children[2]->span,
                                                         "the step cannot be zero")));
}

bool xo_range_read(xo_range *range, const xo_node *node, xo_frame *frame) {
    *range = (xo_range){.endless = node->children[1]->kind == XO_NODE_INFINITY};
    xo_number_init(&range->first);
    xo_number_init(&range->step);
    return xo_evaluate_number(&range->first, node->children[0], frame) &&
           evaluate_step(&range->step, node, frame) &&
           (range->endless || count_values(range, node->children[1], frame));
}

void xo_range_clear(xo_range *range) {
    xo_number_clear(&range->first);
    xo_number_clear(&range->step);
    fmpz_clear(range->count);
}

void xo_range_value(xo_number *out, const xo_range *range, const fmpz_t position,
                    const xo_context *ctx) {
    xo_number_set_fmpz(out, position);
    xo_number_mul(out, out, &range->step, ctx);
    xo_number_add(out, out, &range->first, ctx);
}

bool xo_range_visit(const xo_range *range, const fmpz_t start, slong count, xo_visitor *visitor,
                    xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    xo_number next;
    xo_number_init(&next);
    xo_range_value(&next, range, start, ctx);
    loop_pace pace = {.count = count, .before = ctx->turns};
    bool ok = true;
    for (slong i = 0; ok && i < count && !visitor->done; i++) {
        xo_value item;
        xo_number_set(xo_value_make_number(&item), &next);
        ok = (i < XO_MOST_LOOP_STEPS || refuse_length(XO_MOST_LOOP_STEPS, ctx)) &&
             take_turn(&item, i, &pace, visitor, frame);
        xo_value_clear(&item);
        xo_trace_fold(ctx, 1);
        xo_number_add(&next, &next, &range->step, ctx);
        xo_trace_fold(ctx, -1);
    }
    xo_number_clear(&next);
    return ok;
}

static bool each_in_range(const xo_node *node, xo_visitor *visitor, xo_frame *frame) {
    const fmpz_t start = {0};
    xo_range range;
    bool ok = xo_range_read(&range, node, frame);
    slong count = XO_MOST_LOOP_STEPS + 1;
    if (!range.endless && fmpz_cmp_si(range.count, count) < 0) {
        count = fmpz_sgn(range.count) > 0 ? fmpz_get_si(range.count) : 0;
    }
    ok = ok &&
         (visitor->most == 0 || count <= visitor->most ||
          refuse_length(visitor->most, frame->ctx)) &&
         xo_range_visit(&range, start, count, visitor, frame);
    xo_range_clear(&range);
    return ok;
}

static bool each_in_list(const xo_node *node, xo_visitor *visitor, xo_frame *frame) {
    xo_value list = {0};
    bool ok = xo_evaluate_as(&list, XO_VALUE_LIST, node, frame);
    loop_pace pace = {.count = ok ? (slong)list.list->values.count : 0,
                      .before = frame->ctx->turns};
    for (size_t i = 0; ok && i < list.list->values.count && !visitor->done; i++) {
        xo_value item;
        xo_value_copy(&item, &list.list->values.items[i]);
        ok = take_turn(&item, (slong)i, &pace, visitor, frame);
        xo_value_clear(&item);
    }
    xo_value_clear(&list);
    return ok;
}

static bool visit_value_of(const xo_node *node, xo_visitor *visitor, xo_frame *frame) {
    xo_value item = {0};
    const bool ok = xo_evaluate(&item, node, frame) &&
                    (visitor->visit(&item, visitor->data, frame) || xo_at(frame->ctx, node->span));
    xo_value_clear(&item);
    return ok;
}

/* One clause of a loop under way. */
typedef struct {
    const xo_node *loop;
    size_t clause;
    xo_visitor *turn; /* the visitor of the whole loop */
    xo_visitor own;
} clause_walk;

static bool walk_clause(clause_walk walk, xo_frame *frame);

static bool bind_and_go_on(xo_value *item, void *data, xo_frame *frame) {
    clause_walk *walk = data;
    const xo_node *clause = walk->loop->children[walk->clause];
    xo_value *slot = &frame->slots[clause->index];
    xo_value_clear(slot);
    *slot = *item;
    item->kind = XO_VALUE_EMPTY;
    bool ok = false;
    if (walk->clause + 1 < walk->loop->count) {
        clause_walk inner = *walk;
        inner.clause++;
        ok = xo_stack_has_room(frame->ctx) && walk_clause(inner, frame);
    } else {
        ok = walk->turn->visit(NULL, walk->turn->data, frame);
    }
    walk->own.done = walk->turn->done;
    if (!ok) {
        xo_failure_within_loop(frame->ctx, clause->name, slot);
    }
    return ok;
}

static bool walk_clause(clause_walk walk, xo_frame *frame) {
    walk.own = (xo_visitor){bind_and_go_on, &walk, walk.turn->most, false};
    return xo_each_item(walk.loop->children[walk.clause]->children[0], &walk.own, frame);
}

bool xo_each_turn(const xo_node *loop, xo_visitor *visitor, xo_frame *frame) {
    return walk_clause((clause_walk){.loop = loop, .clause = 1, .turn = visitor}, frame);
}

typedef struct {
    const xo_node *body;
    xo_visitor *items;
    xo_visitor own;
} body_walk;

static bool visit_body(xo_value *item, void *data, xo_frame *frame) {
    (void)item;
    body_walk *walk = data;
    const bool ok = visit_value_of(walk->body, walk->items, frame);
    walk->own.done = walk->items->done;
    return ok;
}

bool xo_each_item(const xo_node *node, xo_visitor *visitor, xo_frame *frame) {
    bool ok = true;
    if (node->kind == XO_NODE_LOOP) {
        body_walk walk = {node->children[0], visitor, {visit_body, &walk, visitor->most, false}};
        ok = xo_each_turn(node, &walk.own, frame);
    } else if (node->kind == XO_NODE_RANGE) {
        ok = each_in_range(node, visitor, frame);
    } else if (node->kind == XO_NODE_LIST) {
        for (size_t i = 0; ok && i < node->count && !visitor->done; i++) {
            ok = visit_value_of(node->children[i], visitor, frame);
        }
    } else {
        ok = each_in_list(node, visitor, frame);
    }
    return ok || xo_at(frame->ctx, node->span);
}
