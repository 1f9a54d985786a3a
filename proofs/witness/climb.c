#include "proofs/witness/climb.h"

#include "proofs/witness/chain.h"

static const xo_climb_total COST = {.kind = XO_TOTAL_COST};

void xo_best_climb_clear(xo_best_climb *best) {
    if (best->answers) {
        xo_answers_free(best->answers);
    }
    if (best->solver) {
        xo_solver_free(best->solver);
        xo_chain_clear(&best->chain);
    }
    xo_optimum_clear(&best->optimum);
    xo_climb_clear(&best->climb);
    *best = (xo_best_climb){0};
}

static uint32_t state_of(const xo_best_climb *best, slong level) {
    return (uint32_t)(level - best->base);
}

static uint32_t reward_of(xo_climb_total total) {
    if (total.kind == XO_TOTAL_USES) {
        return XO_CLIMB_COST + 1 + (uint32_t)total.method;
    }
    return total.kind == XO_TOTAL_COST ? XO_CLIMB_COST : XO_STEPS;
}

static void name_level(xo_text *text, const void *data, uint32_t state) {
    xo_text_format(text, "level %ld", ((const xo_best_climb *)data)->base + state);
}

static void add_outcome(xo_chain *game, uint32_t target, const xo_number *chance,
                        const xo_number *cost, size_t method) {
    if (!xo_number_is_zero(chance)) {
        xo_chain_add_arrow(game, target, xo_chain_share(game, chance));
        xo_chain_set_amount(game, XO_CLIMB_COST, xo_chain_share(game, cost));
        xo_chain_set_amount(game, reward_of((xo_climb_total){XO_TOTAL_USES, method}), XO_ONE_ID);
    }
}

/* The state after the goal is a trap, for a method that does not apply and a fall off the ladder.
 */
static void make_game(xo_chain *game, const xo_best_climb *best, const xo_ladder *ladder,
                      const xo_context *ctx) {
    const uint32_t trap = state_of(best, best->climb.to) + 1;
    xo_chain_init(game, name_level, best);
    xo_number miss;
    xo_number_init(&miss);
    for (slong level = best->base; level < best->climb.to; level++) {
        xo_chain_add_state(game);
        for (size_t i = 0; i < ladder->methods.count; i++) {
            const xo_refine_rule *rule = xo_refine_rule_at(&ladder->methods.items[i], level);
            xo_chain_add_choice(game);
            if (!rule) {
                xo_chain_add_arrow(game, trap, XO_ONE_ID);
                continue;
            }
            const slong fall = xo_refine_fall(ladder, rule, level);
            xo_number_complement(&miss, &rule->chance, ctx);
            add_outcome(game, state_of(best, level + 1), &rule->chance, &rule->cost, i);
            add_outcome(game, fall < best->base ? trap : state_of(best, fall), &miss, &rule->cost,
                        i);
        }
    }
    xo_chain_add_state(game);
    xo_chain_add_state(game);
    xo_chain_add_choice(game);
    xo_chain_add_arrow(game, trap, XO_ONE_ID);
    xo_number_clear(&miss);
}

/* The climb's own methods are selected, since it breaks ties in its own way. */
static bool prove(xo_best_climb *best, const xo_chain *game, xo_context *ctx) {
    const xo_climb *climb = &best->climb;
    const xo_policy_question question = {.game = game,
                                         .game_step = &(xo_step){0},
                                         .start = state_of(best, climb->from),
                                         .sense = XO_MINIMIZE,
                                         .reward = XO_CLIMB_COST};
    ctx->unrecorded++;
    const bool ok =
        xo_optimize(&best->optimum, game, question.start,
                    &(xo_objective){.sense = XO_MINIMIZE, .reward = XO_CLIMB_COST}, ctx);
    ctx->unrecorded--;
    if (!ok) {
        return false;
    }
    bool *reached = XO_NEW(bool, best->optimum.count);
    for (slong level = climb->lowest; level < climb->to; level++) {
        reached[state_of(best, level)] = true;
        best->optimum.selection[state_of(best, level)] =
            (uint32_t)xo_climb_at(climb, level)->method;
    }
    xo_chain_induce(&best->chain, game, best->optimum.selection, reached);
    xo_free(reached);
    best->solver = xo_solver_new(&best->chain);
    best->answers = xo_answers_new(&best->chain, &best->step);
    return xo_witness_policy(&best->step, &question, &best->optimum, ctx);
}

bool xo_best_climb_choose(xo_best_climb *best, const xo_ladder *ladder, slong from, slong to,
                          xo_context *ctx) {
    xo_best_climb_clear(best);
    ctx->unrecorded++;
    const bool chosen = xo_climb_choose(&best->climb, ladder, from, to, ctx);
    ctx->unrecorded--;
    if (!chosen || !xo_tracing(ctx)) {
        return chosen;
    }
    best->base = from == to ? from : ladder->lowest;
    const slong methods = (slong)ladder->methods.count;
    if ((to - best->base) * methods * methods > XO_MOST_CERTIFIED_AMOUNTS) {
        return xo_fail(
            ctx, XO_LIMIT,
            "the ladder is past a certificate's limit of %d levels times methods squared",
            XO_MOST_CERTIFIED_AMOUNTS);
    }
    xo_chain game;
    xo_trace_fold(ctx, 1);
    make_game(&game, best, ladder, ctx);
    xo_trace_fold(ctx, -1);
    const bool ok = prove(best, &game, ctx);
    xo_chain_clear(&game);
    return ok;
}

void xo_best_climb_make_chain(xo_best_climb *best, const xo_context *ctx) {
    if (!best->solver) {
        best->base = best->climb.lowest;
        xo_climb_chain(&best->chain, &best->climb, ctx);
        best->solver = xo_solver_new(&best->chain);
    }
}

static void find_optimum(xo_number *out, const xo_best_climb *best, slong level,
                         const xo_context *ctx) {
    xo_number_set(out, &best->optimum.values[state_of(best, level)]);
    xo_witness_optimum(out, best->step, state_of(best, level), ctx);
}

static bool ask(xo_number *out, const xo_best_climb *best, xo_chain_ask what, xo_climb_total total,
                xo_context *ctx) {
    const xo_chain_question question = {
        .ask = what, .start = state_of(best, best->climb.from), .reward = reward_of(total)};
    return xo_answers_ask(out, best->answers, best->solver, &question, ctx);
}

bool xo_best_climb_mean(xo_number *out, const xo_best_climb *best, xo_climb_total total,
                        xo_context *ctx) {
    if (!best->answers) {
        return xo_climb_mean(out, &best->climb, total, ctx);
    }
    if (total.kind == XO_TOTAL_COST) {
        find_optimum(out, best, best->climb.from, ctx);
        return true;
    }
    return ask(out, best, XO_ASK_MEAN, total, ctx);
}

bool xo_best_climb_variance(xo_number *out, const xo_best_climb *best, xo_context *ctx) {
    return best->answers ? ask(out, best, XO_ASK_VARIANCE, COST, ctx)
                         : xo_climb_variance(out, &best->climb, COST, ctx);
}

/* Every climb from a level passes through the next. */
bool xo_best_climb_step_means(xo_number *out, const xo_best_climb *best, xo_context *ctx) {
    const xo_climb *climb = &best->climb;
    if (!best->answers) {
        return xo_climb_step_means(out, climb, COST, ctx);
    }
    xo_number next;
    xo_number_init(&next);
    for (slong level = climb->lowest; level < climb->to; level++) {
        xo_number *mean = &out[level - climb->lowest];
        find_optimum(mean, best, level, ctx);
        find_optimum(&next, best, level + 1, ctx);
        xo_number_sub(mean, mean, &next, ctx);
    }
    xo_number_clear(&next);
    return true;
}

void xo_best_climb_method(xo_number *out, const xo_best_climb *best, slong level,
                          const xo_context *ctx) {
    xo_number_set_si(out, (slong)xo_climb_at(&best->climb, level)->method);
    if (best->answers) {
        xo_witness_choice(out, best->step, state_of(best, level), ctx);
    }
}
