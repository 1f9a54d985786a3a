#include "lang/states/space.h"

#include "lang/states/moves.h"
#include "numeric/trace.h"

/* A start of `stop` is a state with this head and no choices. */
#define STOP_HEAD UINT32_MAX

/* Building goes this far past a bound on steps, so that a small game is whole and serves all. */
enum { SPARE_STATES = 10000 };

typedef struct {
    xo_space *space;
    xo_evaluator *evaluator;
    xo_extent extent;
    uint32_t depth;  /* of the state being expanded, which is breadth first */
    size_t optional; /* states past the extent that may still be expanded */
    xo_moves moves;
    xo_number *amounts; /* of each reward, on the arrow being added */
} explorer;

static uint32_t head_of(const xo_space *space, const xo_state *state) {
    return state->definition ? (uint32_t)(state->definition - space->sheet->definitions.items)
                             : STOP_HEAD;
}

static void name_state(xo_text *text, const void *data, uint32_t state) {
    const xo_space *space = data;
    const uint32_t head = xo_roster_head(&space->states, state);
    xo_roster_write(text, &space->states, state,
                    head == STOP_HEAD ? "stop" : space->sheet->definitions.items[head].name);
}

uint32_t xo_space_find(xo_space *space, const xo_state *state) {
    return xo_roster_number(&space->states, head_of(space, state), state->arguments, false);
}

bool xo_space_state(xo_value *out, const xo_space *space, uint32_t state, xo_context *ctx) {
    const uint32_t head = xo_roster_head(&space->states, state);
    const xo_definition *definition =
        head == STOP_HEAD ? NULL : &space->sheet->definitions.items[head];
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

/* A goal is one state or a list of them. */
static const xo_value *goal_items(const xo_value *goal, size_t *count) {
    *count = goal->kind == XO_VALUE_LIST ? goal->list->values.count : 1;
    return goal->kind == XO_VALUE_LIST ? goal->list->values.items : goal;
}

static bool goal_holds(const xo_value *goal, const xo_definition *definition,
                       const xo_value *arguments) {
    size_t count = 0;
    const xo_value *items = goal_items(goal, &count);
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
    return (uint32_t)FLINT_MIN(XO_ALL_STEPS, steps + goal_holds(goal, NULL, NULL));
}

xo_targets xo_space_targets(xo_space *space, const xo_value *goal, bool **states) {
    const uint32_t state_count = xo_chain_state_count(&space->chain);
    const uint32_t *first_choice = space->chain.first_choice.items;
    bool *marked = XO_NEW(bool, state_count);
    bool stop = false;
    size_t count = 0;
    const xo_value *items = goal_items(goal, &count);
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

static void add_earnings(explorer *walk, const xo_earning_list *earnings, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        xo_number *amount = &walk->amounts[earnings->items[i].reward];
        xo_number_add(amount, amount, &earnings->items[i].amount, walk->evaluator->ctx);
    }
}

static void add_arrow(explorer *walk, size_t option, size_t index) {
    xo_space *space = walk->space;
    const xo_moves *moves = &walk->moves;
    const xo_move *arrow = &moves->arrows.items[index];
    const xo_state *target = &arrow->target.state;
    xo_chain_add_arrow(&space->chain,
                       target->definition ? xo_roster_number(&space->states, head_of(space, target),
                                                             target->arguments, true)
                                          : XO_STOP,
                       xo_chain_share(&space->chain, &arrow->chance));
    add_earnings(walk, &moves->of_state, 0, moves->of_state.count);
    add_earnings(walk, &moves->of_options,
                 option ? moves->options.items[option - 1].earnings_end : 0,
                 moves->options.items[option].earnings_end);
    add_earnings(walk, &moves->of_arrows, index ? arrow[-1].earnings_end : 0, arrow->earnings_end);
    for (uint32_t reward = 0; reward < space->sheet->rewards.count; reward++) {
        xo_number *amount = &walk->amounts[reward];
        if (!xo_number_is_zero(amount)) {
            xo_chain_set_amount(&space->chain, reward, xo_chain_share(&space->chain, amount));
            xo_number_set_si(amount, 0);
        }
    }
}

static void label_choice(xo_space *space, const xo_offer *option) {
    while (space->label_of.count + 2 < space->chain.first_arrow.count) {
        *XO_PUSH(space->label_of) = XO_ABSENT;
    }
    const xo_list *arguments =
        option->arguments.kind == XO_VALUE_LIST ? option->arguments.list : NULL;
    const uint32_t label = xo_roster_number(&space->labels, option->node->index, arguments, true);
    *XO_PUSH(space->label_of) = label;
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

static void add_moves(explorer *walk, uint32_t state) {
    const xo_moves *moves = &walk->moves;
    size_t arrow = 0;
    for (size_t option = 0; option < moves->options.count; option++) {
        xo_chain_add_choice(&walk->space->chain);
        if (moves->options.items[option].node) {
            label_choice(walk->space, &moves->options.items[option]);
        }
        for (; arrow < moves->options.items[option].arrows_end; arrow++) {
            add_arrow(walk, option, arrow);
        }
    }
    if (moves->options.count > 1 && walk->space->first_chooser == XO_ABSENT) {
        walk->space->first_chooser = state;
    }
}

/* Whether going on from the state adds nothing that a question about the goal could trip on. */
static bool leads_nowhere_new(explorer *walk) {
    bool known = walk->moves.options.count <= 1;
    for (size_t i = 0; known && i < walk->moves.arrows.count; i++) {
        const xo_state *target = &walk->moves.arrows.items[i].target.state;
        known = !target->definition || xo_space_find(walk->space, target) != XO_ABSENT;
    }
    return known;
}

static bool expand(explorer *walk, uint32_t state) {
    xo_space *space = walk->space;
    xo_context *ctx = walk->evaluator->ctx;
    const uint32_t head = xo_roster_head(&space->states, state);
    xo_chain_add_state(&space->chain);
    const bool needed = walk->depth < walk->extent.steps;
    if (!needed && (space->steps != XO_ALL_STEPS || walk->optional-- == 0)) {
        space->steps = FLINT_MIN(space->steps, walk->depth);
        return true;
    }
    walk->optional += needed;
    if (head == STOP_HEAD) {
        return true;
    }
    const xo_definition *definition = &space->sheet->definitions.items[head];
    xo_frame frame;
    xo_frame_init(&frame, walk->evaluator, &definition->body);
    xo_roster_arguments(frame.slots, &space->states, state);
    bool ok = xo_moves_find(&walk->moves, definition, &frame);
    const xo_value *goal = walk->extent.goal;
    const bool stopped = !ok && ctx->failure.status == XO_STOPPED;
    if (!stopped && goal && goal_holds(goal, definition, frame.slots) &&
        (!ok || !leads_nowhere_new(walk))) {
        xo_value_clear(&space->cut_at);
        xo_value_copy(&space->cut_at, goal);
        ok = true;
    } else if (!stopped && !needed && (!ok || walk->moves.options.count > 1)) {
        space->steps = walk->depth;
        ok = true;
    } else if (ok) {
        add_moves(walk, state);
    }
    xo_frame_clear(&frame);
    return ok;
}

static bool within_limits(const xo_space *space, xo_context *ctx) {
    const uint32_t count = xo_roster_count(&space->states);
    if (count <= XO_MOST_STATES && space->chain.arrows.count <= XO_MOST_ARROWS) {
        return true;
    }
    return xo_fail(ctx, XO_LIMIT, "play goes past the limit of %d %s, as far as %s",
                   count > XO_MOST_STATES ? XO_MOST_STATES : XO_MOST_ARROWS,
                   count > XO_MOST_STATES ? "states" : "arrows",
                   xo_chain_name(&space->chain, count - 1).text) ||
           xo_cure(ctx, "check that a stop bounds each argument; what is only counted, such as "
                        "winnings, belongs in a reward");
}

xo_space *xo_space_build(const xo_state *start, xo_extent extent, xo_evaluator *evaluator) {
    xo_context *ctx = evaluator->ctx;
    xo_space *space = XO_NEW(xo_space, 1);
    space->sheet = evaluator->sheet;
    space->effort = ctx->effort;
    space->traced = xo_tracing(ctx);
    xo_trace_fold(ctx, 1);
    space->steps = XO_ALL_STEPS;
    space->first_chooser = XO_ABSENT;
    xo_chain_init(&space->chain, name_state, space);
    xo_roster_number(&space->states, head_of(space, start), start->arguments, true);
    explorer walk = {.space = space,
                     .evaluator = evaluator,
                     .extent = extent,
                     .optional = SPARE_STATES,
                     .amounts = xo_numbers_new(space->sheet->rewards.count)};
    bool ok = xo_evaluator_descend(evaluator);
    for (uint32_t state = 0, deeper = 1; ok && state < xo_roster_count(&space->states); state++) {
        if (state == deeper) {
            walk.depth++;
            deeper = xo_roster_count(&space->states);
        }
        ctx->progress = (xo_progress){"building states", state, 0};
        ok = expand(&walk, state) && within_limits(space, ctx) &&
             xo_work(ctx, 1 + walk.moves.arrows.count);
    }
    ctx->progress = (xo_progress){0};
    xo_trace_fold(ctx, -1);
    evaluator->depth--;
    xo_moves_clear(&walk.moves);
    xo_numbers_free(walk.amounts, space->sheet->rewards.count);
    if (!ok) {
        xo_space_free(space);
        return NULL;
    }
    xo_play_init(&space->play, &space->chain);
    return space;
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
