#include "lang/states/explore.h"

#include "lang/states/moves.h"
#include "lang/states/runaway.h"
#include "numeric/trace.h"

/* Building goes this far past a bound on steps, so that a small game is whole and serves all. */
enum { SPARE_STATES = 10000 };

/* A proof that the states pass their limit is looked for at this count, and as it grows. */
enum { FIRST_LOOKOUT = 1 << 14, LOOKOUT_GROWTH = 4 };

typedef struct {
    xo_space *space;
    xo_evaluator *evaluator;
    xo_extent extent;
    uint32_t depth;  /* of the state being expanded, which is breadth first */
    size_t optional; /* states past the extent that may still be expanded */
    size_t lookout;  /* the count of states at which to look next */
    xo_moves moves;
    xo_number *amounts; /* of each reward, on the arrow being added */
} explorer;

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
    xo_chain_add_arrow(&space->chain, target->definition ? xo_space_enter(space, target) : XO_STOP,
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

static bool advise_a_bound(xo_context *ctx) {
    return xo_cure(ctx, "check that a stop bounds each argument; what is only counted, such as "
                        "winnings, belongs in a reward");
}

static bool arguments_fit(const xo_space *space, xo_context *ctx) {
    const xo_roster *states = &space->states;
    if (states->longest_bits <= XO_MOST_ARGUMENT_BITS && states->bits <= XO_MOST_SPACE_BITS) {
        return true;
    }
    const bool one = states->longest_bits > XO_MOST_ARGUMENT_BITS;
    return xo_fail(ctx, XO_LIMIT,
                   "the arguments of states grow past the limit of %lld bits %s, as far as %s",
                   one ? (long long)XO_MOST_ARGUMENT_BITS : XO_MOST_SPACE_BITS,
                   one ? "for a number" : "in all",
                   xo_chain_name(&space->chain, xo_roster_count(states) - 1).text) ||
           advise_a_bound(ctx);
}

static bool expand(explorer *walk, uint32_t state) {
    xo_space *space = walk->space;
    xo_context *ctx = walk->evaluator->ctx;
    const xo_definition *definition = xo_space_definition(space, state);
    xo_chain_add_state(&space->chain);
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
    xo_roster_arguments(frame.slots, &space->states, state);
    bool ok = arguments_fit(space, ctx) && xo_moves_find(&walk->moves, definition, &frame);
    const xo_value *goal = walk->extent.goal;
    const bool stopped = !ok && ctx->failure.status == XO_STOPPED;
    if (!stopped && goal && xo_goal_holds(goal, definition, frame.slots) &&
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
           advise_a_bound(ctx);
}

/* Comes before the first state of each depth is expanded. */
static bool go_deeper(explorer *walk) {
    const xo_space *space = walk->space;
    xo_context *ctx = walk->evaluator->ctx;
    walk->depth++;
    if (xo_roster_count(&space->states) < walk->lookout) {
        return true;
    }
    walk->lookout = (size_t)LOOKOUT_GROWTH * xo_roster_count(&space->states);
    xo_runaway path;
    return !xo_runaway_find(&path, space, walk->extent, walk->depth, walk->evaluator) ||
           xo_fail(ctx, XO_LIMIT,
                   "play goes past the limit of %d states: %s leads to %s, and so on",
                   XO_MOST_STATES, xo_chain_name(&space->chain, path.from).text,
                   xo_chain_name(&space->chain, path.to).text) ||
           advise_a_bound(ctx);
}

xo_space *xo_space_build(const xo_state *start, xo_extent extent, xo_evaluator *evaluator) {
    xo_context *ctx = evaluator->ctx;
    xo_space *space = xo_space_new(evaluator->sheet, ctx);
    xo_space_enter(space, start);
    xo_trace_fold(ctx, 1);
    explorer walk = {.space = space,
                     .evaluator = evaluator,
                     .extent = extent,
                     .optional = SPARE_STATES,
                     .lookout = FIRST_LOOKOUT,
                     .amounts = xo_numbers_new(space->sheet->rewards.count)};
    bool ok = xo_evaluator_descend(evaluator);
    for (uint32_t state = 0, deeper = 1; ok && state < xo_roster_count(&space->states); state++) {
        if (state == deeper) {
            ok = go_deeper(&walk);
            deeper = xo_roster_count(&space->states);
        }
        ctx->progress = (xo_progress){"building states", state, 0};
        ok = ok && expand(&walk, state) && within_limits(space, ctx) &&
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
