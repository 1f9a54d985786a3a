#include "models/chain/optimum/margin.h"

#include "models/chain/optimum/iteration.h"

/* Whether no choice improves on the values once each is made better by `margin` times its steps T.
 * The advantage of a choice in steps is 1 + PT - T, so its own must be at most margin (T - PT). */
static bool find_margin(arb_t margin, const xo_iteration *it, const xo_iteration *steps,
                        xo_context *ctx) {
    const uint32_t *owner = it->predecessors.owner;
    arb_t own, in_steps;
    arb_init(own);
    arb_init(in_steps);
    for (uint32_t choice = 0; choice < it->game->choices.count; choice++) {
        if (it->near[choice]) {
            xo_iteration_advantage(own, it, owner[choice], choice, ctx);
            arb_get_abs_ubound_arf(arb_midref(in_steps), own, MAG_BITS);
            arf_max(arb_midref(margin), arb_midref(margin), arb_midref(in_steps));
        }
    }
    arb_mul_2exp_si(margin, margin, 1);
    bool holds = true;
    for (uint32_t choice = 0; holds && choice < it->game->choices.count; choice++) {
        xo_iteration_advantage(own, it, owner[choice], choice, ctx);
        xo_iteration_advantage(in_steps, steps, owner[choice], choice, ctx);
        arb_sub_ui(in_steps, in_steps, 1, ctx->effort.precision);
        arb_addmul(own, margin, in_steps, ctx->effort.precision);
        holds = arb_is_nonpositive(own);
    }
    arb_clear(own);
    arb_clear(in_steps);
    return holds;
}

static bool add_margin(xo_iteration *it, const xo_iteration *steps, xo_doubt doubt,
                       xo_context *ctx) {
    arb_t margin, value, error;
    arb_init(margin);
    arb_init(value);
    arb_init(error);
    bool ok = find_margin(margin, it, steps, ctx);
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
static bool widen(xo_iteration *it, xo_doubt doubt, xo_context *ctx) {
    xo_subgame counted = *it->game;
    counted.objective = &(xo_objective){.sense = XO_MAXIMIZE, .reward = XO_STEPS};
    counted.gains.items = xo_numbers_new(counted.gains.count);
    for (size_t choice = 0; choice < counted.gains.count; choice++) {
        xo_number_set_si(&counted.gains.items[choice], 1);
    }
    xo_optimum longest;
    xo_iteration steps;
    xo_iteration_init(&steps, &counted, &longest);
    steps.allowed = it->near;
    memcpy(steps.selection, it->selection, it->count * sizeof *it->selection);
    const bool ok = xo_iteration_resume(&steps, ctx) && add_margin(it, &steps, doubt, ctx);
    xo_iteration_clear(&steps);
    xo_optimum_clear(&longest);
    xo_numbers_free(counted.gains.items, counted.gains.count);
    return ok;
}

/* Leaves in doubt only the states whose choice the bounds on the optimum do not single out. */
static bool allow_for_doubts(xo_iteration *it, xo_context *ctx) {
    uint32_t close = 0;
    while (close < it->count && !it->doubts[close]) {
        close++;
    }
    if (close == it->count) {
        return true;
    }
    ctx->failure.status = XO_OK;
    if (!widen(it, it->doubts[close], ctx)) {
        return ctx->failure.status != XO_STOPPED &&
               xo_fail_too_close(&it->game->chain, close, it->doubts[close], ctx);
    }
    for (uint32_t state = 0; state < it->count; state++) {
        it->peer[state] = state; /* the moves that joined them may not be the best */
    }
    bool ok = true;
    for (uint32_t state = 0; ok && state < it->count; state++) {
        xo_iteration_improve_state(it, state, ctx);
        ok = xo_work(ctx, 1);
    }
    return ok;
}

bool xo_subgame_solve(xo_optimum *out, const xo_subgame *game, xo_context *ctx) {
    xo_iteration it;
    xo_iteration_init(&it, game, out);
    const bool ok = xo_iteration_run(&it, ctx) && allow_for_doubts(&it, ctx);
    if (ok) {
        xo_iteration_select_first(&it);
    }
    xo_iteration_clear(&it);
    return ok;
}
