#include "lang/states/space.h"

#include "lang/machine/machine.h"
#include "lang/states/moves.h"
#include "models/chain/derived.h"
#include "models/chain/tracked.h"

void xo_play_init(xo_play *play, const xo_chain *chain) {
    *play =
        (xo_play){.chain = chain, .solver = xo_solver_new(chain), .horizon = xo_horizon_new(chain)};
    play->totals = xo_game_totals_new(chain);
    play->writer = xo_solution_writer_new(chain, &play->step);
}

struct xo_unrolled_play {
    uint32_t start, reward, steps;
    xo_chain chain;
    xo_play play;
};

static void drop_unrolled(xo_play *play) {
    if (play->unrolled) {
        xo_play_clear(&play->unrolled->play);
        xo_chain_clear(&play->unrolled->chain);
        xo_free(play->unrolled);
        play->unrolled = NULL;
    }
}

xo_play *xo_play_unroll(xo_play *play, xo_total total, uint32_t steps, xo_context *ctx) {
    struct xo_unrolled_play *kept = play->unrolled;
    if (kept && kept->start == total.start && kept->reward == total.reward &&
        kept->steps == steps) {
        return &kept->play;
    }
    drop_unrolled(play);
    kept = play->unrolled = XO_NEW(struct xo_unrolled_play, 1);
    *kept = (struct xo_unrolled_play){total.start, total.reward, .steps = steps};
    if (!xo_chain_unroll(&kept->chain, total, steps, ctx)) {
        drop_unrolled(play);
        return NULL;
    }
    xo_play_init(&kept->play, &kept->chain);
    return &kept->play;
}

void xo_play_clear(xo_play *play) {
    if (play->chain) {
        drop_unrolled(play);
        xo_solution_writer_free(play->writer);
        xo_game_totals_free(play->totals);
        xo_solver_free(play->solver);
        xo_horizon_free(play->horizon);
    }
}

/* A start of `stop` is a state with this head and no choices. */
#define STOP_HEAD UINT32_MAX

static uint32_t head_of(const xo_space *space, const xo_definition *definition) {
    return definition ? (uint32_t)(definition - space->sheet->definitions.items) : STOP_HEAD;
}

static xo_tuple tuple_of(const xo_space *space, const xo_definition *definition,
                         const uint32_t *codes) {
    return (xo_tuple){head_of(space, definition), NULL,
                      definition ? definition->parameter_count : 0, codes};
}

static xo_tuple tuple_of_state(const xo_space *space, const xo_state *state) {
    xo_tuple tuple = tuple_of(space, state->definition, NULL);
    tuple.arguments = state->arguments ? state->arguments->values.items : NULL;
    return tuple;
}

/* NULL for a start of `stop`. */
static const xo_definition *space_definition(const xo_space *space, uint32_t state) {
    const uint32_t head = xo_tuples_head(&space->states, state);
    return head == STOP_HEAD ? NULL : &space->sheet->definitions.items[head];
}

static void name_state(xo_text *text, const void *data, uint32_t state) {
    const xo_space *space = data;
    const xo_definition *definition = space_definition(space, state);
    xo_tuples_write(text, &space->states, state, definition ? definition->name : "stop");
}

static xo_space *space_new(const xo_sheet *sheet, const xo_context *ctx) {
    xo_space *space = XO_NEW(xo_space, 1);
    *space = (xo_space){.sheet = sheet,
                        .effort = ctx->effort,
                        .traced = xo_tracing(ctx),
                        .steps = XO_ALL_STEPS,
                        .first_chooser = XO_ABSENT};
    xo_chain_init(&space->chain, name_state, space);
    return space;
}

uint32_t xo_space_find(const xo_space *space, const xo_state *state) {
    const xo_tuple tuple = tuple_of_state(space, state);
    return xo_tuples_find(&space->states, &tuple);
}

bool xo_space_state(xo_value *out, const xo_space *space, uint32_t state, xo_context *ctx) {
    const xo_definition *definition = space_definition(space, state);
    const size_t count = definition ? definition->parameter_count : 0;
    xo_list *list = count > 0 ? xo_value_make_list(out) : NULL;
    *out =
        (xo_value){.kind = XO_VALUE_STATE, .state = {.definition = definition, .arguments = list}};
    xo_value *arguments = XO_NEW(xo_value, count);
    xo_tuples_arguments(arguments, &space->states, state);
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

static bool passes_test(bool *passes, const xo_state *goal, const xo_value *arguments,
                        xo_evaluator *evaluator) {
    const xo_node *pattern = goal->goal->children[0];
    const size_t locals = goal->arguments ? goal->arguments->values.count : 0;
    xo_frame frame;
    xo_frame_init(&frame, evaluator, &(xo_formula){.slots = (uint32_t)locals});
    for (size_t i = 0; i < locals; i++) {
        xo_value_copy(&frame.slots[i], &goal->arguments->values.items[i]);
    }
    for (size_t i = 0; i < pattern->count; i++) {
        xo_value_clear(&frame.slots[pattern->children[i]->index]);
        xo_value_copy(&frame.slots[pattern->children[i]->index], &arguments[i]);
    }
    const bool ok = xo_evaluate_truth(passes, goal->goal->children[1], &frame);
    if (!ok) {
        xo_failure_within_call(frame.ctx, goal->definition, arguments);
    }
    xo_frame_clear(&frame);
    return ok;
}

static bool goal_holds(bool *holds, const xo_value *goal, const xo_definition *definition,
                       const xo_value *arguments, xo_evaluator *evaluator) {
    size_t count = 0;
    const xo_value *items = goal_items(goal, &count);
    bool ok = true;
    *holds = false;
    for (size_t i = 0; ok && !*holds && i < count; i++) {
        const xo_state *wanted = &items[i].state;
        const size_t given =
            wanted->arguments && !wanted->goal ? wanted->arguments->values.count : 0;
        *holds = wanted->definition == definition;
        for (size_t j = 0; *holds && j < given; j++) {
            *holds = xo_value_identical(&wanted->arguments->values.items[j], &arguments[j]);
        }
        ok = !*holds || !wanted->goal || passes_test(holds, wanted, arguments, evaluator);
    }
    return ok;
}

bool xo_goal_has_stop(const xo_value *goal) {
    size_t count = 0;
    const xo_value *items = goal_items(goal, &count);
    bool has = false;
    for (size_t i = 0; !has && i < count; i++) {
        has = !items[i].state.definition;
    }
    return has;
}

/* Whether play ends in a state shows only once that state is expanded. */
uint32_t xo_steps_to_see(const xo_value *goal, uint64_t steps) {
    return (uint32_t)FLINT_MIN(XO_ALL_STEPS, steps + xo_goal_has_stop(goal));
}

bool xo_space_tells_goal(const xo_space *space, const xo_value *goal, xo_context *ctx) {
    size_t count = 0;
    const xo_value *items = goal_items(goal, &count);
    const uint32_t states = ctx->effort.continuous ? xo_tuples_count(&space->states) : 0;
    bool ok = true;
    for (uint32_t state = 0; ok && state < states; state++) {
        xo_value found = {0};
        ok = xo_space_state(&found, space, state, ctx) && xo_work(ctx, count);
        for (size_t i = 0; ok && i < count; i++) {
            ok = items[i].state.goal || xo_require_told_apart(&found, &items[i], ctx);
        }
        xo_value_clear(&found);
    }
    return ok;
}

static bool mark_by_test(bool *marked, const xo_space *space, const xo_state *goal,
                         xo_evaluator *evaluator) {
    const uint32_t head = head_of(space, goal->definition);
    const size_t count = goal->definition->parameter_count;
    xo_value *arguments = XO_NEW(xo_value, count);
    bool ok = true;
    xo_trace_fold(evaluator->ctx, 1);
    for (uint32_t state = 0; ok && state < xo_chain_state_count(&space->chain); state++) {
        if (!marked[state] && xo_tuples_head(&space->states, state) == head) {
            xo_tuples_arguments(arguments, &space->states, state);
            ok = passes_test(&marked[state], goal, arguments, evaluator) &&
                 xo_work(evaluator->ctx, 1);
            for (size_t i = 0; i < count; i++) {
                xo_value_clear(&arguments[i]);
            }
        }
    }
    xo_trace_fold(evaluator->ctx, -1);
    xo_free(arguments);
    return ok;
}

bool xo_space_mark(xo_marks *out, const xo_space *space, const xo_value *goal,
                   xo_evaluator *evaluator) {
    const uint32_t state_count = xo_chain_state_count(&space->chain);
    const uint32_t *first_choice = space->chain.first_choice.items;
    bool *marked = out->states = XO_NEW(bool, state_count);
    out->targets = (xo_targets){marked, xo_goal_has_stop(goal)};
    size_t count = 0;
    const xo_value *items = goal_items(goal, &count);
    bool ok = xo_space_tells_goal(space, goal, evaluator->ctx);
    for (size_t i = 0; ok && i < count; i++) {
        const xo_state *wanted = &items[i].state;
        const uint32_t head = head_of(space, wanted->definition);
        const uint32_t only =
            wanted->arguments && !wanted->goal ? xo_space_find(space, wanted) : XO_ABSENT;
        if (only != XO_ABSENT) {
            marked[only] = true;
        }
        for (uint32_t state = 0; !wanted->arguments && state < state_count; state++) {
            marked[state] |= head == STOP_HEAD ? first_choice[state] == first_choice[state + 1]
                                               : xo_tuples_head(&space->states, state) == head;
        }
        ok = !wanted->goal || mark_by_test(marked, space, wanted, evaluator);
    }
    return ok;
}

bool xo_space_require_no_choice(const xo_space *space, xo_context *ctx) {
    return space->first_chooser == XO_ABSENT ||
           xo_fail(ctx, XO_INVALID, "the player has a choice in %s",
                   xo_chain_name(&space->chain, space->first_chooser).text) ||
           xo_cure(ctx, "say how to choose: start from minimize(start, reward) or "
                        "maximize(start, reward)");
}

bool xo_space_write_choice(xo_text *text, const xo_space *space, uint32_t choice) {
    const uint32_t label =
        choice < space->label_of.count ? space->label_of.items[choice] : XO_ABSENT;
    if (label != XO_ABSENT) {
        xo_tuples_write(text, &space->labels, label,
                        space->sheet->choices.items[xo_tuples_head(&space->labels, label)]);
    }
    return label != XO_ABSENT;
}

void xo_space_free(xo_space *space) {
    xo_play_clear(&space->play);
    xo_tuples_clear(&space->labels);
    xo_free(space->label_of.items);
    xo_chain_clear(&space->chain);
    xo_tuples_clear(&space->states);
    xo_value_clear(&space->cut_at);
    xo_free(space);
}

/* Building goes this far past a bound on steps, so that a small game is whole and serves all. */
enum { SPARE_STATES = 10000 };

/* After each period of states, the latest few are looked at to see which arguments grow. */
enum { PERIOD = 1 << 14, SAMPLE = 1 << 9 };

#define BUILDING "building states"

/* The values that one parameter of a state has been seen with, as codes of its tuples. */
typedef struct {
    uint32_t least;
    uint32_t greatest;
    uint32_t periods; /* in which they spread */
    uint32_t latest;  /* state that spread them */
} spread;

/* Numbering a target waits on memory in a large space. So a few are put off while it is fetched. */
enum { MOST_WAITING = 48, LARGE_SPACE = 1 << 15 };

enum { RECENT_ARROWS = 16 };

typedef struct {
    uint32_t arrow;
    const xo_definition *target;
    size_t first_code;
} waiting_arrow;

typedef struct {
    xo_space *space;
    xo_evaluator *evaluator;
    xo_extent extent;
    uint32_t depth;   /* of the state being expanded, which is breadth first */
    size_t optional;  /* states past the extent that may still be expanded */
    spread **spreads; /* for each definition, NULL or one for each parameter */
    xo_text task;     /* what the watcher is told, once an argument is seen to grow */
    xo_moves moves;
    xo_number *amounts; /* of each reward, on the arrow being added */
    XO_ARRAY(waiting_arrow) waiting;
    XO_ARRAY(uint32_t) waiting_codes;
    xo_number_id latest[RECENT_ARROWS]; /* the chance of each arrow of the state before */
    bool waits; /* more states will be expanded before the targets are needed */
} explorer;

static void number_waiting(explorer *walk) {
    xo_space *space = walk->space;
    for (size_t i = 0; i < walk->waiting.count; i++) {
        const waiting_arrow *arrow = &walk->waiting.items[i];
        const uint32_t *codes = arrow->target->parameter_count > 0
                                    ? walk->waiting_codes.items + arrow->first_code
                                    : NULL;
        const xo_tuple target = tuple_of(space, arrow->target, codes);
        space->chain.arrows.items[arrow->arrow].target = xo_tuples_add(&space->states, &target);
    }
    walk->waiting.count = 0;
    walk->waiting_codes.count = 0;
}

static void add_earnings(explorer *walk, const xo_earning_list *earnings, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        xo_number *amount = &walk->amounts[earnings->items[i].reward];
        xo_number_add(amount, amount, &earnings->items[i].amount, walk->evaluator->ctx);
    }
}

/* For the arrow that is added next. XO_STOP also stands in while it waits. */
static uint32_t number_target(explorer *walk, const xo_move *arrow) {
    xo_space *space = walk->space;
    if (!arrow->target) {
        return XO_STOP;
    }
    uint32_t *codes =
        arrow->target->parameter_count > 0 ? walk->moves.codes.items + arrow->first_code : NULL;
    const xo_tuple target = tuple_of(space, arrow->target, codes);
    for (size_t i = 0, large = arrow->first_large; codes && i < target.count; i++) {
        if (codes[i] == XO_LARGE_CODE) {
            codes[i] = xo_tuples_code(&space->states, &walk->moves.large.items[large++]);
        }
    }
    if (!walk->waits) {
        return xo_tuples_add(&space->states, &target);
    }
    xo_tuples_prefetch(&space->states, &target);
    *XO_PUSH(walk->waiting) = (waiting_arrow){(uint32_t)space->chain.arrows.count, arrow->target,
                                              walk->waiting_codes.count};
    for (size_t i = 0; codes && i < target.count; i++) {
        *XO_PUSH(walk->waiting_codes) = codes[i];
    }
    return XO_STOP;
}

/* An arrow mostly has the chance that it had in the state before. */
static xo_number_id number_chance(explorer *walk, size_t index) {
    const xo_number *chance = &walk->moves.arrows.items[index].chance;
    xo_number_id *id = &walk->latest[index % RECENT_ARROWS];
    const xo_number *latest = xo_chain_number(&walk->space->chain, *id);
    if (chance->doubt || latest->doubt ||
        memcmp(chance->fraction, latest->fraction, sizeof(fmpq)) != 0) {
        *id = xo_chain_share(&walk->space->chain, chance);
    }
    return *id;
}

static void add_rewards(explorer *walk, size_t option, size_t index) {
    xo_space *space = walk->space;
    const xo_moves *moves = &walk->moves;
    const xo_move *arrow = &moves->arrows.items[index];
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
    const uint32_t label = xo_tuples_add(
        &space->labels, &(xo_tuple){option->node->index, arguments ? arguments->values.items : NULL,
                                    option->node->count - 1, NULL});
    *XO_PUSH(space->label_of) = label;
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
            const uint32_t target = number_target(walk, &moves->arrows.items[arrow]);
            xo_chain_add_arrow(&walk->space->chain, target, number_chance(walk, arrow));
            if (walk->space->sheet->rewards.count > 0) {
                add_rewards(walk, option, arrow);
            }
        }
    }
    if (moves->options.count > 1 && walk->space->first_chooser == XO_ABSENT) {
        walk->space->first_chooser = state;
    }
}

static bool target_is_known(const explorer *walk, const xo_move *arrow) {
    xo_tuple target = tuple_of(walk->space, arrow->target, NULL);
    xo_value *arguments = XO_NEW(xo_value, target.count);
    for (size_t i = 0, large = arrow->first_large; i < target.count; i++) {
        const uint32_t code = walk->moves.codes.items[arrow->first_code + i];
        if (code < XO_LARGE_CODE) {
            xo_value_make_integer(&arguments[i], xo_small_integer(code));
        } else {
            arguments[i] = walk->moves.large.items[large++];
        }
    }
    target.arguments = arguments;
    const bool known = xo_tuples_find(&walk->space->states, &target) != XO_ABSENT;
    xo_free(arguments);
    return known;
}

/* Whether going on from the state adds nothing that a question about the goal could trip on. */
static bool leads_nowhere_new(explorer *walk) {
    number_waiting(walk);
    bool known = walk->moves.options.count <= 1;
    for (size_t i = 0; known && i < walk->moves.arrows.count; i++) {
        const xo_move *arrow = &walk->moves.arrows.items[i];
        known = !arrow->target || target_is_known(walk, arrow);
    }
    return known;
}

static bool advise_a_bound(xo_context *ctx) {
    return xo_cure(ctx, "check that a stop bounds each argument; what is only counted, such as "
                        "winnings, belongs in a reward");
}

static bool arguments_fit(const xo_space *space, xo_context *ctx) {
    const xo_tuples *states = &space->states;
    if (states->longest_bits <= XO_MOST_ARGUMENT_BITS && states->bits <= XO_MOST_SPACE_BITS) {
        return true;
    }
    const bool one = states->longest_bits > XO_MOST_ARGUMENT_BITS;
    return xo_fail(ctx, XO_LIMIT,
                   "the arguments of states grow past the limit of %lld bits %s, as far as %s",
                   one ? (long long)XO_MOST_ARGUMENT_BITS : XO_MOST_SPACE_BITS,
                   one ? "for a number" : "in all",
                   xo_chain_name(&space->chain, xo_tuples_count(states) - 1).text) ||
           advise_a_bound(ctx);
}

static bool expand(explorer *walk, uint32_t state) {
    xo_space *space = walk->space;
    xo_context *ctx = walk->evaluator->ctx;
    const xo_definition *definition = space_definition(space, state);
    xo_chain_add_state(&space->chain);
    if (walk->extent.states > 0 && state >= walk->extent.states) {
        return true;
    }
    const bool needed = walk->depth < walk->extent.steps;
    if (!needed && (space->steps != XO_ALL_STEPS || walk->optional-- == 0)) {
        space->steps = FLINT_MIN(space->steps, walk->depth);
        return true;
    }
    walk->optional += needed;
    if (!definition) {
        return true;
    }
    xo_frame frame;
    xo_frame_init(&frame, walk->evaluator, &definition->body);
    xo_tuples_arguments(frame.slots, &space->states, state);
    const xo_value *goal = walk->extent.goal;
    bool at_goal = false;
    if (goal && !goal_holds(&at_goal, goal, definition, frame.slots, walk->evaluator)) {
        xo_frame_clear(&frame);
        return false;
    }
    bool ok = arguments_fit(space, ctx) && xo_moves_find(&walk->moves, definition, &frame);
    const bool stopped = !ok && ctx->failure.status == XO_STOPPED;
    if (!stopped && at_goal && (!ok || !leads_nowhere_new(walk))) {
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

static void note_arguments(explorer *walk, uint32_t state) {
    const xo_definition *definition = space_definition(walk->space, state);
    const uint32_t *codes = xo_tuples_codes(&walk->space->states, state);
    spread **spreads = &walk->spreads[*codes++];
    const bool first = !*spreads;
    *spreads = first ? XO_NEW(spread, definition->parameter_count) : *spreads;
    for (size_t i = 0; i < definition->parameter_count; i++) {
        spread *seen = &(*spreads)[i];
        if (first) {
            *seen = (spread){codes[i], codes[i], 0, state};
        } else if (codes[i] < seen->least || codes[i] > seen->greatest) {
            *seen = (spread){FLINT_MIN(seen->least, codes[i]), FLINT_MAX(seen->greatest, codes[i]),
                             seen->periods + (seen->latest / PERIOD != state / PERIOD), state};
        }
    }
}

/* Names the parameter that has spread in the most periods, if it has in the later half of them. */
static void watch_growth(explorer *walk, uint32_t state) {
    const xo_sheet *sheet = walk->space->sheet;
    walk->spreads = walk->spreads ? walk->spreads : XO_NEW(spread *, sheet->definitions.count);
    for (uint32_t sampled = state - SAMPLE; sampled <= state; sampled++) {
        note_arguments(walk, sampled);
    }
    uint32_t most = 0;
    walk->task.length = 0;
    for (size_t head = 0; head < sheet->definitions.count; head++) {
        const xo_definition *definition = &sheet->definitions.items[head];
        for (size_t i = 0; walk->spreads[head] && i < definition->parameter_count; i++) {
            const spread *seen = &walk->spreads[head][i];
            if (seen->periods > most && seen->latest > state / 2) {
                most = seen->periods;
                walk->task.length = 0;
                xo_text_format(&walk->task, BUILDING ", and %s keeps growing, as in %s",
                               definition->parameters[i]->name,
                               xo_chain_name(&walk->space->chain, seen->latest).text);
            }
        }
    }
}

static bool within_limits(const explorer *walk) {
    xo_context *ctx = walk->evaluator->ctx;
    const uint32_t count = xo_tuples_count(&walk->space->states);
    if (count > XO_MOST_FORMULA_STATES && xo_tracks(walk->space->chain.doubt, ctx) &&
        ctx->tracker->formal) {
        return xo_fail(ctx, XO_LIMIT, "play goes past the limit of %d states for a formula",
                       XO_MOST_FORMULA_STATES) ||
               advise_a_bound(ctx);
    }
    const bool few_states = count <= ctx->most_states;
    return (few_states && walk->space->chain.arrows.count <= XO_MOST_ARROWS) ||
           xo_fail(ctx, XO_LIMIT, "play goes past the limit of %u %s%s%s",
                   few_states ? XO_MOST_ARROWS : ctx->most_states, few_states ? "arrows" : "states",
                   walk->task.length ? "" : ", as far as ",
                   walk->task.length ? walk->task.bytes + strlen(BUILDING)
                                     : xo_chain_name(&walk->space->chain, count - 1).text) ||
           advise_a_bound(ctx);
}

/* A reader of Lean compares the first states with the sheet, so their arithmetic is kept. */
enum { MOST_UNFOLDED_STATES = 100 };

xo_space *xo_space_build(const xo_state *start, xo_extent extent, xo_evaluator *evaluator) {
    xo_context *ctx = evaluator->ctx;
    xo_space *space = space_new(evaluator->sheet, ctx);
    const xo_tuple first = tuple_of_state(space, start);
    xo_tuples_add(&space->states, &first);
    int folds = !ctx->trace || !ctx->trace->for_lean;
    xo_trace_fold(ctx, folds);
    explorer walk = {.space = space,
                     .evaluator = evaluator,
                     .extent = extent,
                     .optional = SPARE_STATES,
                     .amounts = xo_numbers_new(space->sheet->rewards.count)};
    bool ok = xo_evaluator_descend(evaluator);
    for (uint32_t state = 0, deeper = 1; ok && state < xo_tuples_count(&space->states); state++) {
        if (state == MOST_UNFOLDED_STATES && !folds) {
            xo_trace_fold(ctx, ++folds);
        }
        if (state == deeper) {
            walk.depth++;
            deeper = xo_tuples_count(&space->states);
        }
        if (state % PERIOD == PERIOD - 1) {
            watch_growth(&walk, state);
            ok = !extent.go_on || extent.go_on(extent.data, state + 1, ctx);
        }
        ctx->progress = (xo_progress){walk.task.length ? walk.task.bytes : BUILDING, state, 0,
                                      .warns = walk.task.length > 0};
        walk.waits = state > LARGE_SPACE && state + 1 < deeper;
        if (!walk.waits || walk.waiting.count >= MOST_WAITING) {
            number_waiting(&walk);
        }
        ok = ok && expand(&walk, state) && within_limits(&walk) &&
             xo_work(ctx, 1 + walk.moves.arrows.count);
    }
    number_waiting(&walk);
    xo_free(walk.waiting.items);
    xo_free(walk.waiting_codes.items);
    ctx->progress = (xo_progress){0};
    xo_trace_fold(ctx, -folds);
    evaluator->depth--;
    xo_moves_clear(&walk.moves);
    for (size_t i = 0; walk.spreads && i < space->sheet->definitions.count; i++) {
        xo_free(walk.spreads[i]);
    }
    xo_free((void *)walk.spreads);
    xo_text_clear(&walk.task);
    xo_numbers_free(walk.amounts, space->sheet->rewards.count);
    if (!ok ||
        (xo_tracks(space->chain.doubt, ctx) && !xo_chain_demand_support(&space->chain, ctx))) {
        xo_space_free(space);
        return NULL;
    }
    xo_play_init(&space->play, &space->chain);
    return space;
}
