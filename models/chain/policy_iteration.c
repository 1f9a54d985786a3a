#include "models/chain/policy_iteration.h"

#include "models/chain/linear.h"
#include "models/chain/policy_guess.h"
#include "numeric/tracker.h"

enum { DOUBLE_BITS = 53, RETRY_SHARE = 64 };

/* ---- Policy iteration ---- */

typedef struct {
    const xo_subgame *game;
    uint32_t count; /* of states */
    xo_predecessors predecessors;
    uint32_t *selection;
    xo_number *values;
    xo_system *system; /* of the selection; NULL once that has changed */
    xo_solution *solution;
    uint32_t *peer;      /* for each state, the one to which the selection takes it for nothing */
    bool *best;          /* for each choice: it is proved as good as the selected one */
    bool *near;          /* for each choice: it is not proved worse */
    const bool *allowed; /* the choices to try, or NULL for all */
    xo_doubt *doubts;    /* for each state, of bounds that could not rank a choice */
} iteration;

/* A guess may be for the worse, so only a bounded number of them is sure to end. */
enum { MOST_GUESSES = 64 };

/* It works in the selection, values and doubts of `out`, which it initialises. */
static void iteration_init(iteration *it, const xo_subgame *game, xo_optimum *out) {
    const uint32_t count = xo_chain_state_count(&game->chain);
    xo_optimum_init(out, count);
    *it = (iteration){.game = game,
                      .count = count,
                      .selection = out->selection,
                      .values = out->values,
                      .peer = XO_NEW(uint32_t, count),
                      .best = XO_NEW(bool, game->choices.count),
                      .near = XO_NEW(bool, game->choices.count),
                      .doubts = out->doubts};
}

static void forget_solution(iteration *it) {
    xo_solution_free(it->solution);
    xo_system_free(it->system);
    it->solution = NULL;
    it->system = NULL;
}

static void iteration_clear(iteration *it) {
    forget_solution(it);
    xo_predecessors_clear(&it->predecessors);
    xo_free(it->peer);
    xo_free(it->best);
    xo_free(it->near);
}

static bool selected_gain(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    (void)ctx;
    const iteration *it = data;
    const uint32_t choice = it->game->chain.first_choice.items[state] + it->selection[state];
    xo_number_set(out, &it->game->gains.items[choice]);
    return true;
}

/* Each state may try fractions anew, so once one has failed the others get a share of the work. */
static bool evaluate(iteration *it, xo_context *ctx) {
    if (!it->system) {
        it->system = xo_system_new(&it->game->chain, it->selection, NULL);
        it->solution = xo_solution_new(it->system, selected_gain, it);
    }
    const double exact_work = ctx->effort.exact_work;
    bool ok = true;
    for (uint32_t state = 0; ok && state < it->count; state++) {
        ok = xo_solution_value(&it->values[state], it->solution, state, ctx) && xo_work(ctx, 1);
        if (!xo_number_is_exact(&it->values[state])) {
            ctx->effort.exact_work = exact_work / RETRY_SHARE;
        }
    }
    ctx->effort.exact_work = exact_work;
    return ok;
}

/* The balls of formulas give a guess nothing to go by. */
static bool can_guess(const iteration *it, const xo_context *ctx) {
    return !xo_tracks(it->game->chain.doubt, ctx) || !ctx->tracker->formal;
}

static bool guess_by_gains(iteration *it, xo_context *ctx) {
    if (!can_guess(it, ctx)) {
        bool *all = xo_all_choices(&it->predecessors);
        xo_free(xo_can_reach(&it->predecessors, (xo_targets){NULL, true}, all, it->selection));
        xo_free(all);
        return true;
    }
    double *gains = XO_NEW(double, it->game->gains.count);
    arb_t gain;
    arb_init(gain);
    for (size_t choice = 0; choice < it->game->gains.count; choice++) {
        xo_number_ball(gain, &it->game->gains.items[choice], DOUBLE_BITS);
        gains[choice] = (int)it->game->sense * arf_get_d(arb_midref(gain), ARF_RND_NEAR);
    }
    const bool ok = xo_guess_policy(it->selection, &it->predecessors, gains, ctx);
    arb_clear(gain);
    xo_free(gains);
    return ok;
}

/* The value of taking the choice once and then keeping to the policy: gain + P v. */
static void find_worth(xo_number *out, const iteration *it, uint32_t choice, xo_context *ctx) {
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
static bool is_free_move(const iteration *it, uint32_t choice, uint32_t peer) {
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
static void find_peers(iteration *it) {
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

/* Changes a choice only for one that is proved strictly better, and says whether it did. */
static bool improve_state(iteration *it, uint32_t state, xo_context *ctx) {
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
            xo_choices_are_twins(game->whole, game->reward, game->choices.items[choice],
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
        } else if (order * game->sense > 0) {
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
static bool require_stopping(const iteration *it, xo_context *ctx) {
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
    return endless == XO_ABSENT || xo_fail_unbounded(game->whole, endless, game->sense, ctx);
}

/* How much better than its state's value a choice is. */
static void find_advantage(arb_t out, const iteration *it, uint32_t state, uint32_t choice,
                           xo_context *ctx) {
    xo_number worth;
    xo_number_init(&worth);
    find_worth(&worth, it, choice, ctx);
    xo_number_sub(&worth, &worth, &it->values[state], ctx);
    xo_number_ball(out, &worth, ctx->effort.precision);
    arb_mul_si(out, out, it->game->sense, ctx->effort.precision);
    xo_number_clear(&worth);
}

/* The game whose gains are the proved advantages has the same best choices, and in it doubles see
 * differences that are far below the values themselves. */
static bool guess_by_advantages(iteration *it, xo_context *ctx) {
    double *advantages = XO_NEW(double, it->game->choices.count);
    arb_t advantage;
    arb_init(advantage);
    for (uint32_t choice = 0; choice < it->game->choices.count; choice++) {
        if (!it->near[choice]) {
            find_advantage(advantage, it, it->predecessors.owner[choice], choice, ctx);
            advantages[choice] = arf_get_d(arb_midref(advantage), ARF_RND_NEAR);
        }
    }
    const bool ok = xo_guess_policy(it->selection, &it->predecessors, advantages, ctx);
    arb_clear(advantage);
    xo_free(advantages);
    return ok;
}

/* Goes on from an evaluated policy until no choice is proved better. */
static bool improve(iteration *it, xo_context *ctx) {
    for (int round = 0;; round++) {
        bool changed = false;
        find_peers(it);
        for (uint32_t state = 0; state < it->count; state++) {
            changed |= improve_state(it, state, ctx);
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
        const bool guesses = !it->allowed && round < MOST_GUESSES && can_guess(it, ctx);
        if ((guesses && !guess_by_advantages(it, ctx)) || !evaluate(it, ctx)) {
            return false;
        }
    }
}

static bool solve_in_floats(iteration *it, xo_context *ctx) {
    const double exact_work = ctx->effort.exact_work;
    ctx->effort.exact_work = 0;
    const bool ok = guess_by_gains(it, ctx) && evaluate(it, ctx) && improve(it, ctx);
    ctx->effort.exact_work = exact_work;
    return ok;
}

static bool any_exact(const iteration *it) {
    bool any = false;
    for (uint32_t state = 0; !any && state < it->count; state++) {
        any = xo_number_is_exact(&it->values[state]);
    }
    return any;
}

/* ---- A margin for the choices that bounds cannot rank ---- */

/* Whether no choice improves on the values once each is made better by `margin` times its steps T.
 * The advantage of a choice in steps is 1 + PT - T, so its own must be at most margin (T - PT). */
static bool find_margin(arb_t margin, const iteration *it, const iteration *steps,
                        xo_context *ctx) {
    const uint32_t *owner = it->predecessors.owner;
    arb_t own, in_steps;
    arb_init(own);
    arb_init(in_steps);
    for (uint32_t choice = 0; choice < it->game->choices.count; choice++) {
        if (it->near[choice]) {
            find_advantage(own, it, owner[choice], choice, ctx);
            arb_get_abs_ubound_arf(arb_midref(in_steps), own, MAG_BITS);
            arf_max(arb_midref(margin), arb_midref(margin), arb_midref(in_steps));
        }
    }
    arb_mul_2exp_si(margin, margin, 1);
    bool holds = true;
    for (uint32_t choice = 0; holds && choice < it->game->choices.count; choice++) {
        find_advantage(own, it, owner[choice], choice, ctx);
        find_advantage(in_steps, steps, owner[choice], choice, ctx);
        arb_sub_ui(in_steps, in_steps, 1, ctx->effort.precision);
        arb_addmul(own, margin, in_steps, ctx->effort.precision);
        holds = arb_is_nonpositive(own);
    }
    arb_clear(own);
    arb_clear(in_steps);
    return holds;
}

static bool add_margin(iteration *it, const iteration *steps, xo_doubt doubt, xo_context *ctx) {
    arb_t margin, value, error;
    arb_init(margin);
    arb_init(value);
    arb_init(error);
    bool ok = find_margin(margin, it, steps, ctx) ||
              xo_imprecise(ctx, doubt, "no margin covers the choices that are too close");
    for (uint32_t state = 0; ok && state < it->count; state++) {
        xo_number_ball(value, &it->values[state], ctx->effort.precision);
        xo_number_ball(error, &steps->values[state], ctx->effort.precision);
        arb_mul(error, error, margin, MAG_BITS);
        arb_add_error(value, error);
        ok = xo_number_set_ball(&it->values[state], value, it->values[state].doubt | doubt, ctx);
    }
    arb_clear(margin);
    arb_clear(value);
    arb_clear(error);
    return ok;
}

/* A choice that could not be ranked may be a little better, on each of the steps of the longest
 * play by such choices. Widens the values by that, so that they hold the optimum. */
static bool widen(iteration *it, xo_doubt doubt, xo_context *ctx) {
    xo_subgame counted = *it->game;
    counted.sense = XO_MAXIMIZE;
    counted.reward = XO_STEPS;
    counted.gains.items = xo_numbers_new(counted.gains.count);
    for (size_t choice = 0; choice < counted.gains.count; choice++) {
        xo_number_set_si(&counted.gains.items[choice], 1);
    }
    xo_optimum longest;
    iteration steps;
    iteration_init(&steps, &counted, &longest);
    steps.allowed = it->near;
    memcpy(steps.selection, it->selection, it->count * sizeof *it->selection);
    const bool ok =
        evaluate(&steps, ctx) && improve(&steps, ctx) && add_margin(it, &steps, doubt, ctx);
    iteration_clear(&steps);
    xo_optimum_clear(&longest);
    xo_numbers_free(counted.gains.items, counted.gains.count);
    return ok;
}

/* Leaves in doubt only the states whose choice the bounds on the optimum do not single out. */
static bool allow_for_doubts(iteration *it, xo_context *ctx) {
    uint32_t close = 0;
    while (close < it->count && !it->doubts[close]) {
        close++;
    }
    if (close == it->count) {
        return true;
    }
    if (!can_guess(it, ctx)) {
        return xo_fail_too_close(&it->game->chain, close, it->doubts[close], ctx);
    }
    if (!widen(it, it->doubts[close], ctx)) {
        return ctx->failure.status != XO_STOPPED &&
               xo_fail_too_close(&it->game->chain, close, it->doubts[close], ctx);
    }
    for (uint32_t state = 0; state < it->count; state++) {
        it->peer[state] = state; /* the moves that joined them may not be the best */
    }
    bool ok = true;
    for (uint32_t state = 0; ok && state < it->count; state++) {
        improve_state(it, state, ctx);
        ok = xo_work(ctx, 1);
    }
    return ok;
}

bool xo_subgame_solve(xo_optimum *out, const xo_subgame *game, xo_context *ctx) {
    iteration it;
    iteration_init(&it, game, out);
    xo_predecessors_init(&it.predecessors, &game->chain);
    /* Floats find the policy. Where its fractions are cheap, they then settle the close choices. */
    const bool ok = solve_in_floats(&it, ctx) && evaluate(&it, ctx) &&
                    (!any_exact(&it) || improve(&it, ctx)) && allow_for_doubts(&it, ctx);
    if (ok) {
        /* Takes the first of the best choices, as far as play still stops. */
        xo_select_first_usable(&it.predecessors, it.best, it.selection);
        xo_free(xo_can_reach(&it.predecessors, (xo_targets){NULL, true}, it.best, it.selection));
    }
    iteration_clear(&it);
    return ok;
}
