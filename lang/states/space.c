#include "lang/states/space.h"

#include "lang/eval/evaluate.h"
#include "numeric/trace.h"

/* A start of `stop` is a state with this head and no choices. */
#define STOP_HEAD UINT32_MAX

static uint32_t head_of(const xo_space *space, const xo_state *state) {
    return state->definition ? (uint32_t)(state->definition - space->sheet->definitions.items)
                             : STOP_HEAD;
}

const xo_definition *xo_space_definition(const xo_space *space, uint32_t state) {
    const uint32_t head = xo_roster_head(&space->states, state);
    return head == STOP_HEAD ? NULL : &space->sheet->definitions.items[head];
}

static void name_state(xo_text *text, const void *data, uint32_t state) {
    const xo_space *space = data;
    const xo_definition *definition = xo_space_definition(space, state);
    xo_roster_write(text, &space->states, state, definition ? definition->name : "stop");
}

xo_space *xo_space_new(const xo_sheet *sheet, const xo_context *ctx) {
    xo_space *space = XO_NEW(xo_space, 1);
    *space = (xo_space){.sheet = sheet,
                        .effort = ctx->effort,
                        .traced = xo_tracing(ctx),
                        .steps = XO_ALL_STEPS,
                        .first_chooser = XO_ABSENT};
    xo_chain_init(&space->chain, name_state, space);
    return space;
}

uint32_t xo_space_enter(xo_space *space, const xo_state *state) {
    return xo_roster_number(&space->states, head_of(space, state), state->arguments, true);
}

uint32_t xo_space_find(xo_space *space, const xo_state *state) {
    return xo_roster_number(&space->states, head_of(space, state), state->arguments, false);
}

bool xo_space_state(xo_value *out, const xo_space *space, uint32_t state, xo_context *ctx) {
    const xo_definition *definition = xo_space_definition(space, state);
    const size_t count = definition ? definition->parameter_count : 0;
    xo_list *list = count > 0 ? xo_value_make_list(out) : NULL;
    *out =
        (xo_value){.kind = XO_VALUE_STATE, .state = {.definition = definition, .arguments = list}};
    xo_value *arguments = XO_NEW(xo_value, count);
    xo_roster_arguments(arguments, &space->states, state);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ok = ok && xo_list_push(list, &arguments[i], ctx);
        xo_value_clear(&arguments[i]);
    }
    xo_free(arguments);
    return ok;
}

const xo_value *xo_goal_items(const xo_value *goal, size_t *count) {
    *count = goal->kind == XO_VALUE_LIST ? goal->list->values.count : 1;
    return goal->kind == XO_VALUE_LIST ? goal->list->values.items : goal;
}

bool xo_goal_holds(const xo_value *goal, const xo_definition *definition,
                   const xo_value *arguments) {
    size_t count = 0;
    const xo_value *items = xo_goal_items(goal, &count);
    bool holds = false;
    for (size_t i = 0; !holds && i < count; i++) {
        const xo_list *wanted = items[i].state.arguments;
        holds = items[i].state.definition == definition;
        for (size_t j = 0; holds && wanted && j < wanted->values.count; j++) {
            holds = xo_value_identical(&wanted->values.items[j], &arguments[j]);
        }
    }
    return holds;
}

/* Whether play ends in a state shows only once that state is expanded. */
uint32_t xo_steps_to_see(const xo_value *goal, uint64_t steps) {
    return (uint32_t)FLINT_MIN(XO_ALL_STEPS, steps + xo_goal_holds(goal, NULL, NULL));
}

bool xo_space_tells_goal(const xo_space *space, const xo_value *goal, xo_context *ctx) {
    size_t count = 0;
    const xo_value *items = xo_goal_items(goal, &count);
    const uint32_t states = ctx->effort.continuous ? xo_roster_count(&space->states) : 0;
    bool ok = true;
    for (uint32_t state = 0; ok && state < states; state++) {
        xo_value found = {0};
        ok = xo_space_state(&found, space, state, ctx) && xo_work(ctx, count);
        for (size_t i = 0; ok && i < count; i++) {
            ok = xo_require_told_apart(&found, &items[i], ctx);
        }
        xo_value_clear(&found);
    }
    return ok;
}

xo_targets xo_space_targets(xo_space *space, const xo_value *goal, bool **states) {
    const uint32_t state_count = xo_chain_state_count(&space->chain);
    const uint32_t *first_choice = space->chain.first_choice.items;
    bool *marked = XO_NEW(bool, state_count);
    bool stop = false;
    size_t count = 0;
    const xo_value *items = xo_goal_items(goal, &count);
    for (size_t i = 0; i < count; i++) {
        const xo_state *wanted = &items[i].state;
        const uint32_t head = head_of(space, wanted);
        const uint32_t only = wanted->arguments ? xo_space_find(space, wanted) : XO_ABSENT;
        if (only != XO_ABSENT) {
            marked[only] = true;
        }
        stop |= head == STOP_HEAD;
        for (uint32_t state = 0; !wanted->arguments && state < state_count; state++) {
            marked[state] |= head == STOP_HEAD ? first_choice[state] == first_choice[state + 1]
                                               : xo_roster_head(&space->states, state) == head;
        }
    }
    *states = marked;
    return (xo_targets){marked, stop};
}

bool xo_space_write_choice(xo_text *text, const xo_space *space, uint32_t choice) {
    const uint32_t label =
        choice < space->label_of.count ? space->label_of.items[choice] : XO_ABSENT;
    if (label != XO_ABSENT) {
        xo_roster_write(text, &space->labels, label,
                        space->sheet->choices.items[xo_roster_head(&space->labels, label)]);
    }
    return label != XO_ABSENT;
}

void xo_space_free(xo_space *space) {
    xo_play_clear(&space->play);
    xo_roster_clear(&space->labels);
    xo_free(space->label_of.items);
    xo_chain_clear(&space->chain);
    xo_roster_clear(&space->states);
    xo_value_clear(&space->cut_at);
    xo_free(space);
}
