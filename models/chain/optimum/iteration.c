#include "models/chain/optimum/iteration.h"

#include "models/chain/optimum/guess.h"

/* A guess may be for the worse, so only a bounded number of them is sure to end. */
enum { MOST_GUESSES = 64 };

bool xo_fail_unbounded(const xo_chain *chain, uint32_t state, xo_sense sense, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID,
                   "the %s mean is infinite: play can keep coming back to %s, and the total %s "
                   "without bound",
                   sense == XO_MAXIMIZE ? "greatest" : "least", xo_chain_name(chain, state).text,
                   sense == XO_MAXIMIZE ? "rises" : "falls") ||
           xo_cure(ctx, "limit how often play can come back there, or check the reward's sign");
}

bool xo_fail_too_close(const xo_chain *chain, uint32_t state, xo_doubt doubt, xo_context *ctx) {
    return xo_imprecise(ctx, doubt, "two choices in %s are too close to tell which is better",
                        xo_chain_name(chain, state).text) ||
           xo_cure(ctx,
                   "bounds cannot show that they are equally good; if they are, write only one");
}

void xo_iteration_init(xo_iteration *it, const xo_subgame *game, xo_optimum *out) {
    const uint32_t count = xo_chain_state_count(&game->chain);
    xo_optimum_init(out, count);
    *it = (xo_iteration){.game = game,
                         .count = count,
                         .selection = out->selection,
                         .values = out->values,
                         .peer = XO_NEW(uint32_t, count),
                         .best = XO_NEW(bool, game->choices.count),
                         .near = XO_NEW(bool, game->choices.count),
                         .doubts = out->doubts};
}

static void forget_solution(xo_iteration *it) {
    xo_solution_free(it->solution);
    xo_system_free(it->system);
    it->solution = NULL;
    it->system = NULL;
}

void xo_iteration_clear(xo_iteration *it) {
    forget_solution(it);
    xo_predecessors_clear(&it->predecessors);
    xo_free(it->peer);
    xo_free(it->best);
    xo_free(it->near);
}

static bool selected_gain(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    (void)ctx;
    const xo_iteration *it = data;
    const uint32_t choice = it->game->chain.first_choice.items[state] + it->selection[state];
    xo_number_set(out, &it->game->gains.items[choice]);
    return true;
}

static bool evaluate(xo_iteration *it, xo_context *ctx) {
    if (!it->system) {
        it->system = xo_system_new(&it->game->chain, it->selection, NULL);
        it->solution = xo_solution_new(it->system, selected_gain, it);
    }
    bool ok = true;
    for (uint32_t state = 0; ok && state < it->count; state++) {
        ok = xo_solution_value(&it->values[state], it->solution, state, ctx) && xo_work(ctx, 1);
    }
    return ok;
}

/* With any choice when `usable` is NULL. */
static void make_it_stop(xo_iteration *it, const bool *usable) {
    bool *all = usable ? NULL : xo_all_choices(&it->predecessors);
    xo_free(xo_can_reach(&it->predecessors, (xo_targets){NULL, true}, usable ? usable : all,
                         it->selection));
    xo_free(all);
}

/* Says whether the selection changed. */
static bool guess(xo_iteration *it) {
    uint32_t *before = XO_NEW(uint32_t, it->count);
    memcpy(before, it->selection, it->count * sizeof *before);
    xo_subgame_guess(it->selection, it->values, it->game);
    make_it_stop(it, NULL);
    const bool changed = memcmp(before, it->selection, it->count * sizeof *before) != 0;
    xo_free(before);
    return changed;
}

/* Of taking the choice once and then keeping to the policy. */
static void find_worth(xo_number *out, const xo_iteration *it, uint32_t choice, xo_context *ctx) {
    const xo_chain *chain = &it->game->chain;
    const xo_id_range arrows = xo_choice_arrows(chain, choice);
    xo_number_set(out, &it->game->gains.items[choice]);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = chain->arrows.items[i];
        if (arrow.target != XO_STOP) {
            xo_number_addmul(out, xo_chain_number(chain, arrow.chance), &it->values[arrow.target],
                             ctx);
        }
    }
}

/* Whether a choice gains nothing and leads only to states with that peer. Bounds could never show
 * that it has the peer's value, and a cycle that costs nothing would be left undecided. */
static bool is_free_move(const xo_iteration *it, uint32_t choice, uint32_t peer) {
    const xo_chain *chain = &it->game->chain;
    const xo_id_range arrows = xo_choice_arrows(chain, choice);
    bool is_free = xo_number_is_zero(&it->game->gains.items[choice]);
    for (uint32_t arrow = arrows.first; is_free && arrow < arrows.end; arrow++) {
        const uint32_t target = chain->arrows.items[arrow].target;
        is_free = target != XO_STOP && it->peer[target] == peer;
    }
    return is_free;
}

/* The state where a choice is sure to take play for nothing, or else its own. */
static uint32_t free_target(const xo_subgame *game, uint32_t state, uint32_t choice) {
    const xo_id_range arrows = xo_choice_arrows(&game->chain, choice);
    uint32_t only = state;
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t target = game->chain.arrows.items[arrow].target;
        if (target == XO_STOP || (target != state && only != state && target != only)) {
            return state;
        }
        only = target == state ? only : target;
    }
    return xo_number_is_zero(&game->gains.items[choice]) ? only : state;
}

/* Play stops under the selection, so each run of free moves has an end. */
static void find_peers(xo_iteration *it) {
    uint32_t *peer = it->peer;
    for (uint32_t state = 0; state < it->count; state++) {
        peer[state] = free_target(it->game, state,
                                  it->game->chain.first_choice.items[state] + it->selection[state]);
    }
    for (uint32_t state = 0; state < it->count; state++) {
        uint32_t last = state;
        while (peer[last] != last) {
            last = peer[last];
        }
        for (uint32_t at = state; at != last;) {
            const uint32_t next = peer[at];
            peer[at] = last;
            at = next;
        }
    }
}

bool xo_iteration_improve_state(xo_iteration *it, uint32_t state, xo_context *ctx) {
    const xo_subgame *game = it->game;
    const xo_id_range choices = xo_chain_choices(&game->chain, state);
    const uint32_t held = choices.first + it->selection[state];
    xo_number worth, record;
    xo_number_init(&worth);
    xo_number_init(&record);
    const xo_number *to_beat = &it->values[state];
    it->doubts[state] = 0;
    for (uint32_t choice = choices.first; choice < choices.end; choice++) {
        it->best[choice] =
            choice == held || is_free_move(it, choice, it->peer[state]) ||
            xo_choices_are_twins(game->whole, game->objective->reward, game->choices.items[choice],
                                 game->choices.items[held]);
        it->near[choice] = it->best[choice];
        if (it->best[choice] || (it->allowed && !it->allowed[choice])) {
            continue;
        }
        find_worth(&worth, it, choice, ctx);
        int order = 0;
        if (!xo_number_compare(&order, &worth, to_beat, ctx)) {
            it->near[choice] = true;
            it->doubts[state] |= worth.doubt | to_beat->doubt;
        } else if (order * game->objective->sense > 0) {
            it->selection[state] = choice - choices.first;
            xo_number_swap(&record, &worth);
            to_beat = &record;
        } else {
            it->best[choice] = it->near[choice] = order == 0;
        }
    }
    xo_number_clear(&worth);
    xo_number_clear(&record);
    return choices.first + it->selection[state] != held;
}

/* A closed class holds a state that has just changed, since play stopped before. No step in it is
 * worse than the old values allow and that one is better, so it gains on average for ever. */
static bool require_stopping(const xo_iteration *it, xo_context *ctx) {
    const xo_subgame *game = it->game;
    xo_graph graph;
    xo_graph_init(&graph, &game->chain, it->selection, NULL);
    uint32_t endless = XO_ABSENT;
    for (uint32_t state = 0; state < it->count; state++) {
        if (graph.closed[graph.component[state]]) {
            endless = FLINT_MIN(endless, game->states[state]);
        }
    }
    xo_graph_clear(&graph);
    return endless == XO_ABSENT ||
           xo_fail_unbounded(game->whole, endless, game->objective->sense, ctx);
}

void xo_iteration_advantage(arb_t out, const xo_iteration *it, uint32_t state, uint32_t choice,
                            xo_context *ctx) {
    xo_number worth;
    xo_number_init(&worth);
    find_worth(&worth, it, choice, ctx);
    xo_number_sub(&worth, &worth, &it->values[state], ctx);
    xo_number_ball(out, &worth, ctx->effort.precision);
    arb_mul_si(out, out, it->game->objective->sense, ctx->effort.precision);
    xo_number_clear(&worth);
}

/* The game whose gains are the proved advantages has the same best choices, and in it doubles see
 * differences that are far below the values themselves. */
static void guess_by_advantages(xo_iteration *it, xo_context *ctx) {
    double *advantages = XO_NEW(double, it->game->choices.count);
    arb_t advantage;
    arb_init(advantage);
    for (uint32_t choice = 0; choice < it->game->choices.count; choice++) {
        if (!it->near[choice]) {
            xo_iteration_advantage(advantage, it, it->predecessors.owner[choice], choice, ctx);
            advantages[choice] = arf_get_d(arb_midref(advantage), ARF_RND_NEAR);
        }
    }
    xo_subgame_guess_from(it->selection, advantages, it->game);
    make_it_stop(it, NULL);
    arb_clear(advantage);
    xo_free(advantages);
}

/* Goes on from an evaluated policy until no choice is proved better. */
static bool improve(xo_iteration *it, xo_context *ctx) {
    for (int round = 0;; round++) {
        bool changed = false;
        find_peers(it);
        for (uint32_t state = 0; state < it->count; state++) {
            changed |= xo_iteration_improve_state(it, state, ctx);
            if (!xo_work(ctx, 1)) {
                return false;
            }
        }
        if (!changed) {
            return true;
        }
        forget_solution(it);
        if (!require_stopping(it, ctx)) {
            return false;
        }
        if (!it->allowed && round < MOST_GUESSES) {
            guess_by_advantages(it, ctx);
        }
        if (!evaluate(it, ctx)) {
            return false;
        }
    }
}

static bool solve_in_floats(xo_iteration *it, xo_context *ctx) {
    const double exact_work = ctx->effort.exact_work;
    ctx->effort.exact_work = 0;
    guess(it);
    bool ok = evaluate(it, ctx);
    for (int i = 0; ok && i < MOST_GUESSES && guess(it); i++) {
        forget_solution(it);
        ok = evaluate(it, ctx);
    }
    ok = ok && improve(it, ctx);
    ctx->effort.exact_work = exact_work;
    return ok;
}

static bool any_exact(const xo_iteration *it) {
    bool any = false;
    for (uint32_t state = 0; !any && state < it->count; state++) {
        any = xo_number_is_exact(&it->values[state]);
    }
    return any;
}

bool xo_iteration_run(xo_iteration *it, xo_context *ctx) {
    xo_predecessors_init(&it->predecessors, &it->game->chain);
    return solve_in_floats(it, ctx) && evaluate(it, ctx) && (!any_exact(it) || improve(it, ctx));
}

bool xo_iteration_resume(xo_iteration *it, xo_context *ctx) {
    return evaluate(it, ctx) && improve(it, ctx);
}

void xo_iteration_select_first(xo_iteration *it) {
    forget_solution(it);
    xo_select_first_usable(&it->predecessors, it->best, it->selection);
    make_it_stop(it, it->best);
}
