#include "models/chain/solver.h"

#include "models/chain/solver/moments.h"
#include "models/chain/solver/rates.h"

enum { KEPT_GOALS = 8 };

typedef struct {
    uint32_t reward;
    xo_moments *moments;
} total;

typedef XO_ARRAY(total) totals;

typedef struct {
    xo_arrival *arrival; /* NULL in an unused one */
    totals totals;       /* given that arrival */
} goal;

struct xo_solver {
    const xo_chain *chain;
    xo_graph graph;       /* of all states; made with `transient` */
    xo_system *transient; /* on the states outside closed classes; NULL until needed */
    totals totals;
    xo_rates *rates;        /* NULL until needed */
    goal goals[KEPT_GOALS]; /* the one used last comes first */
};

xo_solver *xo_solver_new(const xo_chain *chain) {
    xo_solver *solver = XO_NEW(xo_solver, 1);
    solver->chain = chain;
    return solver;
}

static void totals_clear(totals *kept) {
    for (size_t i = 0; i < kept->count; i++) {
        xo_moments_free(kept->items[i].moments);
    }
    xo_free(kept->items);
}

static void goal_clear(goal *g) {
    totals_clear(&g->totals);
    xo_arrival_free(g->arrival);
}

void xo_solver_free(xo_solver *solver) {
    if (!solver) {
        return;
    }
    for (size_t i = 0; i < KEPT_GOALS; i++) {
        goal_clear(&solver->goals[i]);
    }
    totals_clear(&solver->totals);
    xo_rates_free(solver->rates);
    xo_system_free(solver->transient);
    xo_graph_clear(&solver->graph);
    xo_free(solver);
}

static xo_system *transient_of(xo_solver *solver) {
    if (!solver->transient) {
        const uint32_t count = xo_chain_state_count(solver->chain);
        xo_graph_init(&solver->graph, solver->chain, NULL, NULL);
        bool *unknown = XO_NEW(bool, count);
        for (uint32_t state = 0; state < count; state++) {
            unknown[state] = !solver->graph.closed[solver->graph.component[state]];
        }
        solver->transient = xo_system_new(solver->chain, NULL, unknown);
        xo_free(unknown);
    }
    return solver->transient;
}

static bool is_goal(const xo_arrival *known, xo_targets targets) {
    return known && known->stop == targets.stop &&
           memcmp(known->states, targets.states,
                  xo_chain_state_count(known->chain) * sizeof(bool)) == 0;
}

static goal *goal_of(xo_solver *solver, xo_targets targets) {
    size_t found = 0;
    while (found < KEPT_GOALS && !is_goal(solver->goals[found].arrival, targets)) {
        found++;
    }
    if (found == KEPT_GOALS) {
        goal_clear(&solver->goals[--found]);
        solver->goals[found] = (goal){.arrival = xo_arrival_new(solver->chain, targets)};
    }
    const goal g = solver->goals[found];
    for (; found > 0; found--) {
        solver->goals[found] = solver->goals[found - 1];
    }
    solver->goals[0] = g;
    return &solver->goals[0];
}

/* Over all plays when `given` is NULL. */
static const xo_moments *moments_of(xo_solver *solver, uint32_t reward, goal *given) {
    totals *kept = given ? &given->totals : &solver->totals;
    for (size_t i = 0; i < kept->count; i++) {
        if (kept->items[i].reward == reward) {
            return kept->items[i].moments;
        }
    }
    xo_moments *moments = given ? xo_moments_given(moments_of(solver, reward, NULL), given->arrival)
                                : xo_moments_new(&solver->graph, transient_of(solver), reward);
    *XO_PUSH(*kept) = (total){reward, moments};
    return moments;
}

bool xo_chain_mean(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward,
                   xo_context *ctx) {
    return xo_moments_mean(out, moments_of(solver, reward, NULL), start, ctx);
}

bool xo_chain_variance(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward,
                       xo_context *ctx) {
    return xo_moments_variance(out, moments_of(solver, reward, NULL), start, ctx);
}

bool xo_chain_mean_given(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward,
                         xo_targets given, xo_context *ctx) {
    return xo_moments_mean(out, moments_of(solver, reward, goal_of(solver, given)), start, ctx);
}

bool xo_chain_variance_given(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward,
                             xo_targets given, xo_context *ctx) {
    return xo_moments_variance(out, moments_of(solver, reward, goal_of(solver, given)), start, ctx);
}

bool xo_chain_rate(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward,
                   xo_context *ctx) {
    if (!solver->rates) {
        solver->rates = xo_rates_new(&solver->graph, transient_of(solver));
    }
    return xo_rates_value(out, solver->rates, start, reward, ctx);
}

bool xo_chain_reach(xo_number *out, xo_solver *solver, uint32_t start, xo_targets targets,
                    xo_context *ctx) {
    return xo_arrival_chance(out, goal_of(solver, targets)->arrival, start, ctx);
}
