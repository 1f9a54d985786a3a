/* Policy iteration, with some passes of value iteration after each evaluation. Those carry an
 * improvement far across the chain, where an evaluation carries it one step. */
#include "models/chain/policy_guess.h"

#include "models/chain/guess.h"

#include <math.h>

enum { FIRST_PASSES = 8, MOST_PASSES = 32, MOST_ROUNDS = 64 };

/* Smaller shares of a value are taken for noise: in one update, and in an evaluation. */
static const double NOISE = 1e-13;
static const double SOLVING_NOISE = 1e-11;

typedef struct {
    const xo_chain *chain;
    uint32_t count; /* of states */
    uint32_t *selection;
    double *chances; /* by number id */
    const double *gains;
    double *values;    /* for each state, and XO_STOP */
    double *evaluated; /* the values of the latest policy */
} guess;

/* The value of repeating the choice until it leads elsewhere. */
static inline double worth(const guess *g, uint32_t state, uint32_t choice) {
    const xo_id_range arrows = xo_choice_arrows(g->chain, choice);
    double sum = g->gains[choice];
    double leaving = 0;
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = g->chain->arrows.items[i];
        if (arrow.target != state) {
            leaving += g->chances[arrow.chance];
            sum += g->chances[arrow.chance] * g->values[FLINT_MIN(arrow.target, g->count)];
        }
    }
    return sum / leaving;
}

/* One Bellman update of a state; says whether its choice changed. */
static bool update(const guess *g, uint32_t state) {
    const xo_id_range choices = xo_chain_choices(g->chain, state);
    const uint32_t held = choices.first + g->selection[state];
    double best = worth(g, state, held);
    for (uint32_t choice = choices.first; choice < choices.end; choice++) {
        const double other = choice == held ? best : worth(g, state, choice);
        if (other > best + NOISE * fabs(best)) {
            best = other;
            g->selection[state] = choice - choices.first;
        }
    }
    g->values[state] = best;
    return choices.first + g->selection[state] != held;
}

/* Passes go to and fro, until two in a row change no choice. Says whether any did. */
static bool iterate_values(const guess *g, int passes) {
    int latest = -1;
    for (int pass = 0; pass < passes && pass <= latest + 2; pass++) {
        for (uint32_t i = 0; i < g->count; i++) {
            latest = update(g, pass % 2 ? g->count - 1 - i : i) ? pass : latest;
        }
    }
    return latest >= 0;
}

/* The graph of the selection, which is first mended if play may not stop under it. */
static void find_stopping_graph(xo_graph *graph, const guess *g, const xo_predecessors *backward) {
    xo_graph_init(graph, g->chain, g->selection, NULL);
    if (memchr(graph->closed, true, graph->count)) {
        bool *all = xo_all_choices(backward);
        xo_graph_clear(graph);
        xo_free(xo_can_reach(backward, (xo_targets){NULL, true}, all, g->selection));
        xo_graph_init(graph, g->chain, g->selection, NULL);
        xo_free(all);
    }
}

/* Imprecise if doubles cannot hold the values, or if these are as they were. */
static bool evaluate(const guess *g, const xo_predecessors *predecessors, xo_context *ctx) {
    xo_graph graph;
    find_stopping_graph(&graph, g, predecessors);
    for (uint32_t state = 0; state < g->count; state++) {
        g->values[state] = g->gains[g->chain->first_choice.items[state] + g->selection[state]];
    }
    const bool ok = xo_guess_values(g->values, &graph, ctx);
    xo_graph_clear(&graph);
    bool moved = false;
    bool finite = true;
    for (uint32_t state = 0; state < g->count; state++) {
        const double value = g->values[state];
        moved |= !(fabs(value - g->evaluated[state]) <= SOLVING_NOISE * fabs(value));
        finite &= isfinite(value) != 0;
        g->evaluated[state] = value;
    }
    return ok && ((moved && finite) || xo_imprecise(ctx, XO_ROUNDED, "doubles see no more"));
}

bool xo_guess_policy(uint32_t *selection, const xo_predecessors *predecessors, const double *gains,
                     xo_context *ctx) {
    const xo_chain *chain = predecessors->chain;
    const uint32_t count = xo_chain_state_count(chain);
    guess g = {chain,
               count,
               .chances = xo_chain_doubles(chain),
               .gains = gains,
               .values = XO_NEW(double, count + 1),
               .evaluated = XO_NEW(double, count)};
    g.selection = selection;
    bool ok = true;
    for (int round = 0, passes = FIRST_PASSES; ok && round < MOST_ROUNDS; round++) {
        if (!iterate_values(&g, passes) && round > 0) {
            break;
        }
        ok = xo_double_work(ctx, (uint64_t)passes * chain->arrows.count) &&
             evaluate(&g, predecessors, ctx);
        passes = FLINT_MIN(2 * passes, MOST_PASSES);
    }
    xo_free(g.chances);
    xo_free(g.values);
    xo_free(g.evaluated);
    return ok || ctx->failure.status != XO_STOPPED;
}
