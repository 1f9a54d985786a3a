#include "lang/states/climb.h"

static const xo_climb_total COST = {.kind = XO_TOTAL_COST};

void xo_best_climb_clear(xo_best_climb *best) {
    if (best->writer) {
        xo_solution_writer_free(best->writer);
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

static bool prove(xo_best_climb *best, const xo_chain *game, xo_context *ctx) {
    xo_policy_question question;
    if (!xo_climb_policy(&best->optimum, &question, &best->chain, game, &best->climb, ctx)) {
        return false;
    }
    best->solver = xo_solver_new(&best->chain);
    best->writer = xo_solution_writer_new(&best->chain, &best->step);
    return xo_record_policy(&best->step, &(xo_step){0}, &question, &best->optimum, ctx);
}

bool xo_best_climb_choose(xo_best_climb *best, const xo_ladder *ladder, slong from, slong to,
                          xo_context *ctx) {
    xo_best_climb_clear(best);
    const bool chosen = xo_climb_choose(&best->climb, ladder, from, to, ctx);
    if (!chosen || !xo_tracing(ctx)) {
        return chosen;
    }
    best->base = best->climb.base;
    const slong methods = (slong)ladder->methods.count;
    if ((to - best->base) * methods * methods > XO_MOST_CERTIFIED_AMOUNTS) {
        return xo_fail(
            ctx, XO_LIMIT,
            "the ladder is past a certificate's limit of %d levels times methods squared",
            XO_MOST_CERTIFIED_AMOUNTS);
    }
    xo_chain game;
    xo_trace_fold(ctx, 1);
    xo_ladder_game(&game, &best->climb, ladder, ctx);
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
    xo_record_optimum(out, best->step, state_of(best, level), ctx);
}

static bool ask(xo_number *out, const xo_best_climb *best, xo_chain_ask what, xo_climb_total total,
                xo_context *ctx) {
    const xo_chain_question question = {
        .ask = what, .start = state_of(best, best->climb.from), .reward = xo_climb_reward(total)};
    return xo_chain_answer(out, best->solver, &question, ctx) &&
           xo_record_solution(out, best->writer, best->solver, &question, ctx);
}

bool xo_best_climb_mean(xo_number *out, const xo_best_climb *best, xo_climb_total total,
                        xo_context *ctx) {
    if (!best->writer) {
        return xo_climb_mean(out, &best->climb, total, ctx);
    }
    if (total.kind == XO_TOTAL_COST) {
        find_optimum(out, best, best->climb.from, ctx);
        return true;
    }
    return ask(out, best, XO_ASK_MEAN, total, ctx);
}

bool xo_best_climb_variance(xo_number *out, const xo_best_climb *best, xo_context *ctx) {
    return best->writer ? ask(out, best, XO_ASK_VARIANCE, COST, ctx)
                        : xo_climb_variance(out, &best->climb, COST, ctx);
}

/* Every climb from a level passes through the next. */
bool xo_best_climb_step_means(xo_number *out, const xo_best_climb *best, xo_context *ctx) {
    const xo_climb *climb = &best->climb;
    if (!best->writer) {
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
    if (best->writer) {
        xo_record_choice(out, best->step, state_of(best, level), ctx);
    }
}
