#include "models/chain/optimum.h"

#include "models/chain/graph.h"
#include "models/chain/linear.h"
#include "models/chain/policy_iteration.h"

#include <assert.h>

/* ---- The best mean ---- */

/* The mean total of a reward until play ends or comes to a state of fixed value, which is added.
 * Only policies count under which one of the two is certain. The choices of such policies are
 * found first, and then the components are solved one at a time, the last first. */
typedef struct {
    xo_optimum *out;
    const xo_chain *chain;
    xo_sense sense;
    uint32_t reward;
    const xo_number *const *fixed; /* NULL, or for each state its value or NULL */
    const xo_number *at_stop;      /* added on an arrow to XO_STOP; may be NULL */
    bool *ends;                    /* for each state: its value is known beforehand */
    bool *usable;                  /* for each choice */
    xo_graph graph;
    xo_number_id *borrowed; /* for each number of the chain, its id in the subgame in hand, or 0 */
    double work;            /* spent on long fractions */
} optimizer;

/* Names a state from which no end can be reached. Without one, some policy would surely end. */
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
    assert(trap < o->out->count);
    return xo_fail(ctx, XO_INVALID,
                   "no policy is sure to end play from %s: whatever is chosen, play never ends "
                   "once it is in %s",
                   xo_chain_name(o->chain, start).text, xo_chain_name(o->chain, trap).text) ||
           xo_cure(ctx, "give play a way to stop from there");
}

static bool find_usable(optimizer *o, uint32_t start, xo_context *ctx) {
    xo_predecessors predecessors;
    xo_predecessors_init(&predecessors, o->chain);
    o->usable = XO_NEW(bool, xo_chain_choice_count(o->chain));
    for (uint32_t state = 0; state < o->out->count; state++) {
        const xo_id_range choices = xo_chain_choices(o->chain, state);
        const xo_number *fixed = o->fixed ? o->fixed[state] : NULL;
        o->ends[state] = fixed || choices.first == choices.end;
        memset(o->usable + choices.first, !fixed, choices.end - choices.first);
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
                xo_visit_targets(&queue, o->out->solved, chain, xo_choice_arrows(chain, choice));
            }
        }
    }
    xo_graph_init_choices(&o->graph, chain, open);
    xo_free(queue.items);
    xo_free(open);
}

/* What a step earns, with the values of the states to which it leaves the component. */
static void find_gain(xo_number *out, optimizer *o, uint32_t state, uint32_t choice,
                      xo_context *ctx) {
    const xo_chain *chain = o->chain;
    o->out->selection[state] = choice - chain->first_choice.items[state];
    xo_number_set_si(out, 0);
    xo_step_earnings(out, &(xo_earnings){chain, o->out->selection, o->reward}, state, ctx);
    const xo_id_range arrows = xo_choice_arrows(chain, choice);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = chain->arrows.items[i];
        const xo_number *after =
            arrow.target == XO_STOP ? o->at_stop : &o->out->values[arrow.target];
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
                 (sign * o->sense <= 0 || xo_fail_unbounded(o->chain, state, o->sense, ctx));
        }
    }
    xo_number_clear(&gain);
    return ok;
}

/* The value of repeating a choice until it leads elsewhere: its gain over its chance of leaving.
 * The state is a component by itself. */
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
    const xo_sense sense = o->sense;
    xo_number *value = &o->out->values[state];
    xo_number worth;
    xo_number_init(&worth);
    uint32_t best = XO_ABSENT;
    bool ok = true;
    for (uint32_t choice = choices.first; ok && choice < choices.end; choice++) {
        if (!o->usable[choice] ||
            (best != XO_ABSENT && xo_choices_are_twins(o->chain, o->reward, best, choice))) {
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

/* A subgame lists only its own chances, so that its cost does not grow with the whole. */
static xo_number_id borrow(xo_subgame *game, const optimizer *o, xo_number_id id) {
    if (!o->borrowed[id]) {
        o->borrowed[id] = (xo_number_id)game->chain.numbers.count;
        *XO_PUSH(game->chain.numbers) = *xo_chain_number(o->chain, id);
    }
    return o->borrowed[id];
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
                               borrow(game, o, o->chain->arrows.items[arrow].chance));
        }
    }
}

static void name_in_subgame(xo_text *text, const void *data, uint32_t state) {
    const xo_subgame *game = data;
    game->whole->namer(text, game->whole->namer_data, game->states[state]);
}

static bool solve_cycles(optimizer *o, const uint32_t *states, uint32_t count, xo_context *ctx) {
    xo_subgame game = {.whole = o->chain, .sense = o->sense, .reward = o->reward, .states = states};
    game.chain =
        (xo_chain){.doubt = o->chain->doubt, .namer = name_in_subgame, .namer_data = &game};
    *XO_PUSH(game.chain.numbers) = XO_NUMBER_ZERO;
    o->borrowed[XO_ONE_ID] = 0;
    borrow(&game, o, XO_ONE_ID);
    *XO_PUSH(game.chain.first_choice) = 0;
    *XO_PUSH(game.chain.first_arrow) = 0;
    for (uint32_t i = 0; i < count; i++) {
        add_to_subgame(&game, o, states[i], ctx);
    }
    for (size_t i = 0; i < game.choices.count; i++) {
        const xo_id_range arrows = xo_choice_arrows(o->chain, game.choices.items[i]);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            o->borrowed[o->chain->arrows.items[arrow].chance] = 0;
        }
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
    xo_free(game.chain.numbers.items);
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
           enclose_better(value, value, o->sense, ctx);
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

/* The problem is set in `o`, and the rest of it is zero. */
static bool best_mean(optimizer *o, uint32_t start, xo_context *ctx) {
    o->ends = XO_NEW(bool, o->out->count);
    o->borrowed = XO_NEW(xo_number_id, o->chain->numbers.count);
    const xo_progress outer = ctx->progress;
    bool ok = find_usable(o, start, ctx);
    if (ok) {
        find_graph(o, start);
    }
    for (uint32_t component = 0; ok && component < o->graph.count; component++) {
        ctx->progress = (xo_progress){"finding the best choices", o->graph.first.items[component],
                                      .total = o->graph.first.items[o->graph.count]};
        ok = solve_component(o, component, ctx);
    }
    ctx->progress = outer;
    xo_graph_clear(&o->graph);
    xo_free(o->ends);
    xo_free(o->borrowed);
    xo_free(o->usable);
    return ok;
}

/* ---- The best chance ---- */

/* The best chance of reaching a goal is an optimum with no reward, once the states whose chance is
 * 0 or 1 have those values fixed. The graph alone finds them, and endless play is then no help. */

typedef struct {
    xo_predecessors predecessors;
    xo_targets goal;
    const xo_number **fixed;
    bool *usable; /* at a state of fixed value, the choices that keep it */
    uint32_t *selection;
} certainties;

static void fix(certainties *c, uint32_t state, xo_number_id value) {
    c->fixed[state] = xo_chain_number(c->predecessors.chain, value);
}

static void allow_all(certainties *c, uint32_t state, bool allowed) {
    const xo_id_range choices = xo_chain_choices(c->predecessors.chain, state);
    memset(c->usable + choices.first, allowed, choices.end - choices.first);
}

static void allow_only(certainties *c, uint32_t state, uint32_t selected) {
    allow_all(c, state, false);
    c->usable[c->predecessors.chain->first_choice.items[state] + selected] = true;
}

static bool fix_for_greatest(certainties *c, xo_context *ctx) {
    bool *possible = xo_can_reach(&c->predecessors, c->goal, c->usable, c->selection);
    const bool ok = xo_keep_almost_sure(&c->predecessors, c->goal, c->usable, ctx);
    xo_select_first_usable(&c->predecessors, c->usable, c->selection);
    bool *sure = xo_can_reach(&c->predecessors, c->goal, c->usable, c->selection);
    for (uint32_t state = 0; state < xo_chain_state_count(c->predecessors.chain); state++) {
        if (!possible[state] || c->goal.states[state]) {
            fix(c, state, possible[state] ? XO_ONE_ID : XO_ZERO_ID);
            allow_all(c, state, true);
        } else if (sure[state]) {
            fix(c, state, XO_ONE_ID);
            allow_only(c, state, c->selection[state]);
        }
    }
    xo_free(possible);
    xo_free(sure);
    return ok;
}

static void fix_for_least(certainties *c) {
    const uint32_t count = xo_chain_state_count(c->predecessors.chain);
    bool *safe = xo_cannot_avoid(&c->predecessors, c->goal, NULL, c->usable);
    for (uint32_t state = 0; state < count; state++) {
        safe[state] = !safe[state];
        if (!safe[state]) {
            allow_all(c, state, !c->goal.states[state]);
        }
    }
    bool *may_miss =
        xo_can_reach(&c->predecessors, (xo_targets){safe, !c->goal.stop}, c->usable, c->selection);
    for (uint32_t state = 0; state < count; state++) {
        if (safe[state]) {
            fix(c, state, XO_ZERO_ID);
        } else if (!may_miss[state]) {
            fix(c, state, XO_ONE_ID);
            allow_all(c, state, true);
        }
    }
    xo_free(safe);
    xo_free(may_miss);
}

/* Where several choices keep the chance, takes the first that lets play end. */
static void select_the_rest(certainties *c, xo_optimum *optimum) {
    bool *ends = XO_NEW(bool, optimum->count);
    for (uint32_t state = 0; state < optimum->count; state++) {
        const xo_id_range choices = xo_chain_choices(c->predecessors.chain, state);
        ends[state] = choices.first == choices.end;
        if (c->fixed[state]) {
            optimum->solved[state] = true;
        } else if (optimum->solved[state]) {
            allow_only(c, state, optimum->selection[state]);
        } else {
            allow_all(c, state, true);
        }
    }
    xo_select_first_usable(&c->predecessors, c->usable, optimum->selection);
    xo_free(
        xo_can_reach(&c->predecessors, (xo_targets){ends, true}, c->usable, optimum->selection));
    xo_free(ends);
}

static bool best_chance(optimizer *o, uint32_t start, xo_targets targets, xo_context *ctx) {
    const xo_chain *chain = o->chain;
    const uint32_t count = xo_chain_state_count(chain);
    certainties c = {.goal = targets,
                     .fixed = XO_NEW(const xo_number *, count),
                     .selection = XO_NEW(uint32_t, count)};
    xo_predecessors_init(&c.predecessors, chain);
    c.usable = xo_all_choices(&c.predecessors);
    bool ok = true;
    if (o->sense == XO_MAXIMIZE) {
        ok = fix_for_greatest(&c, ctx);
    } else {
        fix_for_least(&c);
    }
    o->fixed = c.fixed;
    o->at_stop = targets.stop ? &XO_NUMBER_ONE : &XO_NUMBER_ZERO;
    ok = ok && best_mean(o, start, ctx);
    if (ok) {
        select_the_rest(&c, o->out);
    }
    xo_predecessors_clear(&c.predecessors);
    xo_free((void *)c.fixed);
    xo_free(c.usable);
    xo_free(c.selection);
    return ok;
}

bool xo_optimize(xo_optimum *out, const xo_policy_question *question, xo_context *ctx) {
    assert(question->start < xo_chain_state_count(question->game));
    assert(!question->goal.states || question->reward == XO_NO_REWARD);
    xo_optimum_init(out, xo_chain_state_count(question->game));
    optimizer o = {out, question->game, question->sense, .reward = question->reward};
    ctx->unrecorded++;
    const bool ok = question->goal.states ? best_chance(&o, question->start, question->goal, ctx)
                                          : best_mean(&o, question->start, ctx);
    ctx->unrecorded--;
    return ok;
}
