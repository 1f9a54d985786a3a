/* Finds the choices that can count, and then solves a component at a time, the last first. */
#include "models/chain/optimum.h"

#include "models/chain/endless.h"
#include "models/chain/optimum/iteration.h"
#include "models/chain/optimum/margin.h"

typedef struct {
    xo_optimum *out;
    const xo_chain *chain;
    const xo_objective *objective;
    bool *ends;   /* for each state: its value is known beforehand */
    bool *usable; /* for each choice */
    xo_graph graph;
    double work; /* spent on long fractions */
} optimizer;

void xo_optimum_init(xo_optimum *optimum, uint32_t count) {
    *optimum = (xo_optimum){count, XO_NEW(bool, count), xo_numbers_new(count),
                            XO_NEW(uint32_t, count), XO_NEW(xo_doubt, count)};
}

void xo_optimum_clear(xo_optimum *optimum) {
    xo_numbers_free(optimum->values, optimum->count);
    xo_free(optimum->solved);
    xo_free(optimum->selection);
    xo_free(optimum->doubts);
    *optimum = (xo_optimum){0};
}

/* Names a state from which no end can be reached. If there is none, excluded states are the cause.
 */
static bool fail_endless(const optimizer *o, const xo_predecessors *predecessors, uint32_t start,
                         xo_context *ctx) {
    bool *all = xo_all_choices(predecessors);
    bool *hopeful = xo_can_reach(predecessors, (xo_targets){o->ends, true}, all, o->out->selection);
    uint32_t trap = hopeful[start] ? 0 : start;
    while (trap < o->out->count && hopeful[trap]) {
        trap++;
    }
    xo_free(all);
    xo_free(hopeful);
    const xo_state_name from = xo_chain_name(o->chain, start);
    if (trap == o->out->count) {
        return xo_fail(ctx, XO_INVALID, "no policy is sure to end play from %s", from.text);
    }
    return xo_fail(ctx, XO_INVALID,
                   "no policy is sure to end play from %s: whatever is chosen, play never ends "
                   "once it is in %s",
                   from.text, xo_chain_name(o->chain, trap).text) ||
           xo_cure(ctx, "give play a way to stop from there");
}

static bool find_usable(optimizer *o, uint32_t start, xo_context *ctx) {
    const xo_objective *objective = o->objective;
    xo_predecessors predecessors;
    xo_predecessors_init(&predecessors, o->chain);
    o->usable = XO_NEW(bool, xo_chain_choice_count(o->chain));
    for (uint32_t state = 0; state < o->out->count; state++) {
        const xo_id_range choices = xo_chain_choices(o->chain, state);
        const xo_number *fixed = objective->fixed ? objective->fixed[state] : NULL;
        const bool allowed = !objective->excluded || !objective->excluded[state];
        o->ends[state] = allowed && (fixed || choices.first == choices.end);
        memset(o->usable + choices.first, allowed && !fixed, choices.end - choices.first);
        if (fixed) {
            xo_number_set(&o->out->values[state], fixed);
        }
    }
    bool ok = xo_keep_almost_sure(&predecessors, (xo_targets){o->ends, true}, o->usable, ctx);
    const xo_id_range choices = xo_chain_choices(o->chain, start);
    ok = ok &&
         (o->ends[start] || memchr(o->usable + choices.first, true, choices.end - choices.first) ||
          fail_endless(o, &predecessors, start, ctx));
    xo_predecessors_clear(&predecessors);
    return ok;
}

static void visit_targets(xo_ids *queue, bool *seen, const xo_chain *chain, xo_id_range arrows) {
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t target = chain->arrows.items[arrow].target;
        if (target != XO_STOP && !seen[target]) {
            seen[target] = true;
            *XO_PUSH(*queue) = target;
        }
    }
}

/* The graph is on the states to be solved, with the arrows of all their choices. */
static void find_graph(optimizer *o, uint32_t start) {
    const xo_chain *chain = o->chain;
    bool *open = XO_NEW(bool, o->out->count);
    xo_ids queue = {0};
    *XO_PUSH(queue) = start;
    o->out->solved[start] = true;
    for (size_t i = 0; i < queue.count; i++) {
        const xo_id_range choices = xo_chain_choices(chain, queue.items[i]);
        open[queue.items[i]] = !o->ends[queue.items[i]];
        for (uint32_t choice = choices.first; choice < choices.end; choice++) {
            if (o->usable[choice]) {
                visit_targets(&queue, o->out->solved, chain, xo_choice_arrows(chain, choice));
            }
        }
    }
    xo_chain merged = {.arrows = chain->arrows};
    for (uint32_t state = 0; state <= o->out->count; state++) {
        *XO_PUSH(merged.first_choice) = state;
        *XO_PUSH(merged.first_arrow) = chain->first_arrow.items[chain->first_choice.items[state]];
    }
    xo_graph_init(&o->graph, &merged, NULL, open);
    o->graph.chain = chain;
    xo_free(merged.first_choice.items);
    xo_free(merged.first_arrow.items);
    xo_free(queue.items);
    xo_free(open);
}

/* What a step earns, with the values of the states to which it leaves the component. */
static void find_gain(xo_number *out, optimizer *o, uint32_t state, uint32_t choice,
                      xo_context *ctx) {
    const xo_chain *chain = o->chain;
    o->out->selection[state] = choice - chain->first_choice.items[state];
    xo_number_set_si(out, 0);
    xo_step_earnings(out, &(xo_earnings){chain, o->out->selection, o->objective->reward}, state,
                     ctx);
    const xo_id_range arrows = xo_choice_arrows(chain, choice);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = chain->arrows.items[i];
        const xo_number *after =
            arrow.target == XO_STOP ? o->objective->at_stop : &o->out->values[arrow.target];
        if (after && xo_graph_target(&o->graph, i) != o->graph.component[state]) {
            xo_number_addmul(out, xo_chain_number(chain, arrow.chance), after, ctx);
        }
    }
}

/* An idle choice is never the best, unless it gains: then it can be taken any number of times. */
static bool check_idle_choices(optimizer *o, uint32_t state, xo_context *ctx) {
    const xo_id_range choices = xo_chain_choices(o->chain, state);
    xo_number gain;
    xo_number_init(&gain);
    bool ok = xo_work(ctx, choices.end - choices.first);
    for (uint32_t choice = choices.first; ok && choice < choices.end; choice++) {
        if (!o->usable[choice] && xo_choice_is_idle(o->chain, state, choice)) {
            int sign = 0;
            find_gain(&gain, o, state, choice, ctx);
            ok = (xo_number_sign(&sign, &gain, ctx) ||
                  xo_fail_too_close(o->chain, state, gain.doubt, ctx)) &&
                 (sign * o->objective->sense <= 0 ||
                  xo_fail_unbounded(o->chain, state, o->objective->sense, ctx));
        }
    }
    xo_number_clear(&gain);
    return ok;
}

/* Of taking a choice until it leads elsewhere, at a state that is a component by itself. */
static bool find_worth(xo_number *out, optimizer *o, uint32_t state, uint32_t choice,
                       xo_context *ctx) {
    find_gain(out, o, state, choice, ctx);
    const xo_id_range arrows = xo_choice_arrows(o->chain, choice);
    bool returns = false;
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        returns |= o->chain->arrows.items[i].target == state;
    }
    if (!returns) {
        return true;
    }
    xo_number leaving;
    xo_number_init(&leaving);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = o->chain->arrows.items[i];
        if (arrow.target != state) {
            xo_number_add(&leaving, &leaving, xo_chain_number(o->chain, arrow.chance), ctx);
        }
    }
    const bool ok = xo_number_div(out, out, &leaving, ctx);
    xo_number_clear(&leaving);
    return ok;
}

/* Makes the value a ball that holds the better of the two. */
static bool enclose_better(xo_number *value, const xo_number *other, xo_sense sense,
                           xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    const xo_doubt doubt = value->doubt | other->doubt;
    arb_t a, b;
    arb_init(a);
    arb_init(b);
    xo_number_ball(a, value, precision);
    if (other != value) {
        xo_number_ball(b, other, precision);
        (sense == XO_MAXIMIZE ? arb_max : arb_min)(a, a, b, precision);
    }
    const bool ok = xo_number_set_ball(value, a, doubt ? doubt : XO_ROUNDED, ctx);
    arb_clear(a);
    arb_clear(b);
    return ok;
}

static bool solve_state(optimizer *o, uint32_t state, xo_context *ctx) {
    const xo_id_range choices = xo_chain_choices(o->chain, state);
    const xo_sense sense = o->objective->sense;
    xo_number *value = &o->out->values[state];
    xo_number worth;
    xo_number_init(&worth);
    uint32_t best = XO_ABSENT;
    bool ok = true;
    for (uint32_t choice = choices.first; ok && choice < choices.end; choice++) {
        if (!o->usable[choice] ||
            (best != XO_ABSENT &&
             xo_choices_are_twins(o->chain, o->objective->reward, best, choice))) {
            continue;
        }
        int order = sense;
        ok = find_worth(&worth, o, state, choice, ctx);
        if (ok && best != XO_ABSENT && !xo_number_compare(&order, &worth, value, ctx)) {
            o->out->doubts[state] |= worth.doubt | value->doubt;
            ok = enclose_better(value, &worth, sense, ctx);
        } else if (order * sense > 0) {
            best = choice;
            o->out->doubts[state] = 0;
            xo_number_swap(value, &worth);
        }
    }
    o->out->selection[state] = best - choices.first;
    xo_number_clear(&worth);
    return ok;
}

static void add_to_subgame(xo_subgame *game, optimizer *o, uint32_t state, xo_context *ctx) {
    const uint32_t component = o->graph.component[state];
    const xo_id_range choices = xo_chain_choices(o->chain, state);
    xo_chain_add_state(&game->chain);
    for (uint32_t choice = choices.first; choice < choices.end; choice++) {
        if (!o->usable[choice]) {
            continue;
        }
        xo_chain_add_choice(&game->chain);
        *XO_PUSH(game->choices) = choice;
        xo_number *gain = XO_PUSH(game->gains);
        xo_number_init(gain);
        find_gain(gain, o, state, choice, ctx);
        const xo_id_range arrows = xo_choice_arrows(o->chain, choice);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t column = xo_graph_column(&o->graph, component, arrow);
            xo_chain_add_arrow(&game->chain,
                               column < xo_graph_size(&o->graph, component) ? column : XO_STOP,
                               o->chain->arrows.items[arrow].chance);
        }
    }
}

static void name_in_subgame(xo_text *text, const void *data, uint32_t state) {
    const xo_subgame *game = data;
    game->whole->namer(text, game->whole->namer_data, game->states[state]);
}

static bool solve_cycles(optimizer *o, const uint32_t *states, uint32_t count, xo_context *ctx) {
    xo_subgame game = {.whole = o->chain, .objective = o->objective, .states = states};
    game.chain = (xo_chain){.numbers = o->chain->numbers,
                            .doubt = o->chain->doubt,
                            .namer = name_in_subgame,
                            .namer_data = &game};
    *XO_PUSH(game.chain.first_choice) = 0;
    *XO_PUSH(game.chain.first_arrow) = 0;
    for (uint32_t i = 0; i < count; i++) {
        add_to_subgame(&game, o, states[i], ctx);
    }
    xo_optimum part;
    const bool ok = xo_subgame_solve(&part, &game, ctx);
    for (uint32_t i = 0; ok && i < count; i++) {
        const uint32_t choice =
            game.choices.items[game.chain.first_choice.items[i] + part.selection[i]];
        o->out->selection[states[i]] = choice - o->chain->first_choice.items[states[i]];
        o->out->doubts[states[i]] = part.doubts[i];
        xo_number_swap(&o->out->values[states[i]], &part.values[i]);
    }
    xo_optimum_clear(&part);
    xo_numbers_free(game.gains.items, game.gains.count);
    xo_free(game.choices.items);
    xo_free(game.chain.first_choice.items);
    xo_free(game.chain.first_arrow.items);
    xo_free(game.chain.arrows.items);
    return ok;
}

/* Fractions no longer than a ball are free. The others are rounded once their work is used up. */
static bool keep_affordable(optimizer *o, uint32_t state, xo_context *ctx) {
    xo_number *value = &o->out->values[state];
    const slong bits = xo_number_bits(value);
    if (bits <= ctx->effort.precision) {
        return true;
    }
    const uint32_t *first_arrow = o->chain->first_arrow.items;
    const xo_id_range choices = xo_chain_choices(o->chain, state);
    o->work += (first_arrow[choices.end] - first_arrow[choices.first]) * xo_gcd_work((double)bits);
    return xo_exact_is_cheap(ctx, (double)bits, o->work) ||
           enclose_better(value, value, o->objective->sense, ctx);
}

static bool solve_component(optimizer *o, uint32_t component, xo_context *ctx) {
    const uint32_t *states = o->graph.states + o->graph.first.items[component];
    const uint32_t count = xo_graph_size(&o->graph, component);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = check_idle_choices(o, states[i], ctx);
    }
    ok = ok && (count == 1 ? solve_state(o, states[0], ctx) : solve_cycles(o, states, count, ctx));
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = keep_affordable(o, states[i], ctx);
    }
    return ok;
}

bool xo_optimize(xo_optimum *out, const xo_chain *chain, uint32_t start,
                 const xo_objective *objective, xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(chain);
    xo_optimum_init(out, count);
    optimizer o = {out, chain, objective, .ends = XO_NEW(bool, count)};
    const xo_progress outer = ctx->progress;
    bool ok = find_usable(&o, start, ctx);
    if (ok) {
        find_graph(&o, start);
    }
    for (uint32_t component = 0; ok && component < o.graph.count; component++) {
        ctx->progress = (xo_progress){"finding the best choices", o.graph.first.items[component],
                                      .total = o.graph.first.items[o.graph.count]};
        ok = solve_component(&o, component, ctx);
    }
    ctx->progress = outer;
    xo_graph_clear(&o.graph);
    xo_free(o.ends);
    xo_free(o.usable);
    return ok;
}

bool xo_optimum_reached(bool **out, const xo_optimum *optimum, const xo_chain *chain,
                        uint32_t start, const bool *ends, xo_context *ctx) {
    *out = XO_NEW(bool, optimum->count);
    (*out)[start] = true;
    xo_ids queue = {0};
    *XO_PUSH(queue) = start;
    bool ok = true;
    for (size_t i = 0; ok && i < queue.count; i++) {
        const uint32_t state = queue.items[i];
        if (!ends || !ends[state]) {
            visit_targets(&queue, *out, chain, xo_chain_arrows(chain, optimum->selection, state));
        }
        ok =
            !optimum->doubts[state] || xo_fail_too_close(chain, state, optimum->doubts[state], ctx);
    }
    xo_free(queue.items);
    return ok;
}
