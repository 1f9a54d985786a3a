#include "lang/statements/table_rows.h"

#include "exact/stack.h"
#include "lang/machine/machine.h"
#include "numeric/settle.h"

static const xo_goal FIRST_GOAL = {.grid = {XO_DIGITS, 12}};

/* What a clause goes through. A zeroed one is safe to clear. */
typedef struct {
    bool is_range;
    xo_range range;
    xo_value list;
    slong count;
} axis;

static void axis_clear(axis *values) {
    if (values->is_range) {
        xo_range_clear(&values->range);
    }
    xo_value_clear(&values->list);
    *values = (axis){0};
}

static bool refuse_length(xo_span span, xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT, "this table is past the limit of %d rows", XO_MOST_LOOP_STEPS) ||
           xo_cure(ctx, "end the range sooner, or take a longer step") || xo_at(ctx, span);
}

static bool refuse_emptiness(xo_span span, xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT, "this table is past the limit of %d values that give no row",
                   XO_MOST_EMPTY_TURNS) ||
           xo_cure(ctx, "leave out the values for which a later range is empty") ||
           xo_at(ctx, span);
}

static bool axis_read(axis *values, const xo_node *clause, xo_frame *frame) {
    const xo_node *node = clause->children[0];
    values->is_range = node->kind == XO_NODE_RANGE;
    if (!values->is_range) {
        const bool ok = xo_evaluate_as(&values->list, XO_VALUE_LIST, node, frame);
        values->count = ok ? (slong)values->list.list->values.count : 0;
        return ok;
    }
    if (!xo_range_read(&values->range, node, frame)) {
        return xo_at(frame->ctx, node->span);
    }
    if (values->range.endless || fmpz_cmp_si(values->range.count, XO_MOST_LOOP_STEPS) > 0) {
        return refuse_length(node->span, frame->ctx);
    }
    values->count = fmpz_sgn(values->range.count) > 0 ? fmpz_get_si(values->range.count) : 0;
    return true;
}

static void axis_value(xo_value *out, const axis *values, slong position, const xo_context *ctx) {
    if (values->is_range) {
        xo_range_value(xo_value_make_number(out), &values->range, &(fmpz){position}, ctx);
    } else {
        xo_value_copy(out, &values->list.list->values.items[position]);
    }
}

static bool bind_variable(const xo_binding *binding, xo_frame *frame) {
    xo_value *slot = &frame->slots[binding->clause->index];
    if (!xo_value_doubt(&binding->value)) {
        xo_value_copy(slot, &binding->value);
        return true;
    }
    axis values = {0};
    const bool ok = axis_read(&values, binding->clause, frame);
    if (ok) {
        axis_value(slot, &values, binding->position, frame->ctx);
    }
    axis_clear(&values);
    return ok;
}

/* No range may see the variable that goes across, nor may its own range see the others. */
bool xo_bind_variables(const xo_binding *side, size_t count, const xo_binding *across,
                       xo_frame *frame) {
    bool ok = !across || bind_variable(across, frame);
    for (size_t i = 0; ok && i < count; i++) {
        ok = bind_variable(&side[i], frame);
        xo_frame_replace(frame, side[i].clause);
    }
    if (across) {
        xo_frame_replace(frame, across->clause);
    }
    return ok;
}

void xo_binding_write(xo_text *text, const xo_binding *binding) {
    xo_text_format(text, "%s = ", binding->clause->name);
    if (binding->value.kind == XO_VALUE_TEXT) {
        xo_text_add(text, binding->value.text);
    } else {
        xo_value_write(text, &binding->value);
    }
}

void xo_failure_within_row(xo_failure *failure, const xo_binding *bindings, size_t count) {
    xo_text text = {0};
    xo_text_add(&text, failure->place.within);
    for (size_t i = 0; i < count; i++) {
        xo_text_add(&text, text.length ? ", " : "");
        xo_text_add(&text, i == 0 ? "where " : "");
        xo_binding_write(&text, &bindings[i]);
        if (text.length < sizeof failure->place.within) {
            memcpy(failure->place.within, text.bytes, text.length + 1);
        }
    }
    xo_text_clear(&text);
}

typedef struct {
    const xo_row_walk *walk;
    size_t level;
    axis values;
} level_job;

static bool attempt_level(void *data, xo_context *ctx) {
    level_job *job = data;
    xo_frame frame;
    xo_frame_init(&frame, job->walk->evaluator, job->walk->formula);
    axis_clear(&job->values);
    const bool ok = xo_stack_has_room(ctx) &&
                    xo_bind_variables(job->walk->row, job->level, NULL, &frame) &&
                    axis_read(&job->values, job->walk->row[job->level].clause, &frame);
    xo_frame_clear(&frame);
    return ok;
}

static bool walk_level(xo_row_walk *walk, size_t level) {
    xo_context *ctx = walk->evaluator->ctx;
    level_job job = {.walk = walk, .level = level};
    bool ok = xo_settle(attempt_level, &job, &FIRST_GOAL, ctx);
    if (!ok) {
        xo_failure_within_row(&ctx->failure, walk->row, level);
    }
    xo_binding *binding = &walk->row[level];
    const bool innermost = level + 1 == walk->variables;
    slong position = 0;
    if (innermost && walk->passed < walk->first) {
        position = FLINT_MIN(job.values.count, walk->first - walk->passed);
        walk->passed += position;
    }
    for (; ok && position < job.values.count && walk->passed < walk->end; position++) {
        const slong passed = walk->passed;
        binding->position = position;
        axis_value(&binding->value, &job.values, position, ctx);
        ok = xo_work(ctx, 1) &&
             (innermost ? walk->visit(walk->data, walk->row) : walk_level(walk, level + 1));
        walk->passed += innermost;
        walk->empty += walk->passed == passed;
        ok = ok &&
             (walk->empty <= XO_MOST_EMPTY_TURNS || refuse_emptiness(binding->clause->span, ctx));
        xo_value_clear(&binding->value);
    }
    axis_clear(&job.values);
    return ok && (walk->passed <= XO_MOST_LOOP_STEPS || refuse_length(binding->clause->span, ctx));
}

bool xo_walk_rows(xo_row_walk *walk) {
    walk->passed = 0;
    walk->empty = 0;
    return walk_level(walk, 0);
}

bool xo_count_rows(xo_row_walk *walk) {
    walk->first = WORD_MAX;
    walk->end = WORD_MAX;
    return xo_walk_rows(walk);
}
