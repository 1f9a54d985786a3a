#include "models/chain/long_horizon.h"

#include "models/chain/arithmetic.h"
#include "models/chain/optimum.h"

#include <assert.h>

static const xo_method LIMIT = {"taking the chance over all of play for that within the steps",
                                "the mean length of play bounds the chance that it lasts longer",
                                "docs/methods/policies.md"};

enum { SPARE_BITS = 8 };

/* The game that ends once the goal is reached or its best chance is 0. For the greatest chance, it
 * keeps only the policy found. Every policy ends in it. */
static void keep_undecided(xo_chain *out, const xo_policy_question *question,
                           const xo_optimum *best) {
    bool *undecided = XO_NEW(bool, best->count);
    for (uint32_t state = 0; state < best->count; state++) {
        undecided[state] = best->solved[state] && !question->goal.states[state] &&
                           !xo_number_is_zero(&best->values[state]);
    }
    xo_chain_induce(out, question->game, question->sense == XO_MAXIMIZE ? best->selection : NULL,
                    undecided);
    xo_free(undecided);
}

/* Let T be the greatest mean steps from each state, and M the greatest of those. Every choice has
 * P T <= T - 1 <= (1 - 1/M) T, and T >= 1 while play goes on. So it goes on after k steps with a
 * chance of at most M (1 - 1/M)^k <= M exp(-k / M). */
static bool bound_lasting(mag_t out, const xo_chain *game, uint32_t start, uint64_t steps,
                          xo_context *ctx) {
    xo_optimum longest = {0};
    const bool ok = xo_optimize(
        &longest, &(xo_policy_question){game, start, XO_MAXIMIZE, .reward = XO_STEPS}, ctx);
    arb_t mean;
    mag_t most;
    arb_init(mean);
    mag_init(most);
    for (uint32_t state = 0; ok && state < longest.count; state++) {
        xo_number_ball(mean, &longest.values[state], MAG_BITS);
        arb_get_mag(out, mean);
        mag_max(most, most, out);
    }
    mag_set_ui_lower(out, steps);
    mag_div_lower(out, out, most);
    mag_expinv(out, out);
    mag_mul(out, out, most);
    arb_clear(mean);
    mag_clear(most);
    xo_optimum_clear(&longest);
    return ok;
}

/* The chance within the steps lies between `lower` less `lasting`, and `upper`. */
static bool enclose(xo_number *out, const xo_number *lower, const xo_number *upper,
                    const mag_t lasting, xo_context *ctx) {
    arb_t low, high;
    mag_t allowed;
    arb_init(low);
    arb_init(high);
    mag_init(allowed);
    xo_number_ball(low, lower, ctx->effort.precision);
    xo_number_ball(high, upper, ctx->effort.precision);
    arb_get_mag_lower(allowed, low);
    mag_mul_2exp_si(allowed, allowed, -ctx->effort.accuracy - SPARE_BITS);
    arb_add_error_mag(low, lasting);
    arb_union(low, low, high, ctx->effort.precision);
    const bool ok = mag_cmp(lasting, allowed) <= 0 &&
                    xo_set_from_balls(out, low, lower->doubt | upper->doubt, ctx);
    arb_clear(low);
    arb_clear(high);
    mag_clear(allowed);
    return ok;
}

bool xo_long_horizon_chance(xo_number *out, const xo_policy_question *question, uint64_t steps,
                            xo_context *ctx) {
    assert(question->goal.states && !question->goal.stop);
    const uint32_t start = question->start;
    xo_chain game = {0};
    xo_optimum best = {0};
    xo_optimum played = {0};
    mag_t lasting;
    mag_init(lasting);
    bool ok = xo_optimize(&best, question, ctx);
    if (ok) {
        keep_undecided(&game, question, &best);
    }
    xo_policy_question cut = *question;
    cut.game = &game;
    /* Where bounds could not rank two choices, the policy found may fall short of the optimum. */
    const bool greatest = question->sense == XO_MAXIMIZE;
    ok = ok && bound_lasting(lasting, &game, start, steps, ctx) &&
         (!greatest || xo_optimize(&played, &cut, ctx)) &&
         enclose(out, &(greatest ? played : best).values[start], &best.values[start], lasting, ctx);
    if (ok) {
        xo_method_note(&ctx->methods, &LIMIT);
    }
    mag_clear(lasting);
    xo_optimum_clear(&played);
    xo_optimum_clear(&best);
    xo_chain_clear(&game);
    return ok || (ctx->failure.status != XO_STOPPED &&
                  xo_imprecise(ctx, XO_ROUNDED, "play may last longer than the steps"));
}
