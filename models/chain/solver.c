#include "models/chain/solver.h"

#include "models/chain/long_run.h"
#include "numeric/tracker.h"

#include <assert.h>

/* ---- The chance of arriving at a goal ---- */

typedef struct {
    const xo_chain *chain;
    xo_targets goal;
    bool *marks; /* of the goal */
    xo_fate *fates;
    xo_system *system; /* on the states whose fate is XO_EITHER */
    xo_solution *solution;
} arrival_chances;

/* Here and in arrival_chance, the state may be XO_STOP. */
static xo_fate arrival_fate(const arrival_chances *arrival, uint32_t state) {
    return arrival->fates[FLINT_MIN(state, xo_chain_state_count(arrival->chain))];
}

/* The chance that the next step makes arrival certain. */
static bool step_arrival(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    const arrival_chances *arrival = data;
    const xo_id_range arrows = xo_chain_arrows(arrival->chain, NULL, state);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        if (arrival_fate(arrival, arrival->chain->arrows.items[arrow].target) == XO_ARRIVES) {
            const xo_number_id chance = arrival->chain->arrows.items[arrow].chance;
            xo_number_add(out, out, xo_chain_number(arrival->chain, chance), ctx);
        }
    }
    return true;
}

static arrival_chances *arrival_new(const xo_chain *chain, xo_targets targets) {
    const uint32_t count = xo_chain_state_count(chain);
    arrival_chances *arrival = XO_NEW(arrival_chances, 1);
    *arrival = (arrival_chances){chain, .fates = xo_fates(chain, targets)};
    arrival->goal = xo_targets_copy(&arrival->marks, chain, targets);
    bool *unknown = XO_NEW(bool, count);
    for (uint32_t state = 0; state < count; state++) {
        unknown[state] = arrival->fates[state] == XO_EITHER;
    }
    arrival->system = xo_system_new(chain, NULL, unknown);
    arrival->solution = xo_solution_new(arrival->system, step_arrival, arrival);
    xo_free(unknown);
    return arrival;
}

static void arrival_free(arrival_chances *arrival) {
    if (arrival) {
        xo_solution_free(arrival->solution);
        xo_system_free(arrival->system);
        xo_free(arrival->marks);
        xo_free(arrival->fates);
        xo_free(arrival);
    }
}

static bool arrival_chance(xo_number *out, const arrival_chances *arrival, uint32_t state,
                           xo_context *ctx) {
    const xo_fate fate = arrival_fate(arrival, state);
    if (fate == XO_EITHER) {
        return xo_solution_value(out, arrival->solution, state, ctx);
    }
    xo_number_set_si(out, fate == XO_ARRIVES);
    return true;
}

/* ---- Means and variances, over all plays or over those that arrive at a goal ---- */

typedef struct moment_solver moment_solver;

/* With T the total and A the event of arriving, moment k of a state is the mean of T^k on A and of
 * 0 elsewhere. Moment 0 is the chance of A. An arrow that earns r turns the moments (h, u, w) of
 * its target into (h, r h + u, r^2 h + 2 r u + w). */

typedef enum { CHANCE, FIRST, SECOND, ORDERS } order;

struct moment_solver {
    xo_graph *graph;
    xo_earnings earnings;
    const arrival_chances *given; /* NULL when every play counts */
    const moment_solver *plain;   /* those that hold once arrival is certain */
    bool *endless; /* for each component: it leads to a closed class that earns; NULL if given */
    xo_solution *solutions[ORDERS]; /* from FIRST */
};

/* Play at a state, which may be XO_STOP, with the moments that hold there. */
typedef struct {
    const moment_solver *moments; /* NULL when it cannot arrive */
    uint32_t state;
} position;

static position position_at(const moment_solver *m, uint32_t state) {
    const xo_fate fate = m->given ? arrival_fate(m->given, state) : XO_ARRIVES;
    return (position){fate == XO_ARRIVES ? m->plain : fate == XO_MISSES ? NULL : m, state};
}

static bool is_endless(const moment_solver *plain, uint32_t state) {
    return plain->endless[plain->graph->component[state]];
}

/* On a state from which the total has no mean, it is XO_INVALID with no message of use. */
static bool moment(xo_number *out, position at, order k, xo_context *ctx) {
    const moment_solver *m = at.moments;
    if (k == CHANCE && m->given) {
        return arrival_chance(out, m->given, at.state, ctx);
    }
    if (k == CHANCE || at.state == XO_STOP) {
        xo_number_set_si(out, k == CHANCE);
        return true;
    }
    if (!m->given && is_endless(m, at.state)) {
        return xo_fail(ctx, XO_INVALID, "the total has no mean");
    }
    return xo_solution_value(out, m->solutions[k], at.state, ctx);
}

/* Moment k by way of one arrow, less the part that is an unknown of the system. */
static bool by_arrow(xo_number *out, const moment_solver *m, uint32_t arrow, order k,
                     xo_context *ctx) {
    const xo_chain *chain = m->earnings.chain;
    const position next = position_at(m, chain->arrows.items[arrow].target);
    const xo_number_id amount = xo_chain_amount(chain, m->earnings.reward, arrow);
    xo_number_set_si(out, 0);
    if (!next.moments) {
        return true;
    }
    xo_number term;
    xo_number_init(&term);
    bool ok = true;
    for (order j = CHANCE; ok && amount != XO_ZERO_ID && j < k; j++) { /* Horner's rule in r */
        ok = moment(&term, next, j, ctx);
        if (j == FIRST) {
            xo_number_add(&term, &term, &term, ctx);
        }
        xo_number_add(out, out, &term, ctx);
        if (amount != XO_ONE_ID) {
            xo_number_mul(out, out, xo_chain_number(chain, amount), ctx);
        }
    }
    if (ok && next.moments != m) {
        ok = moment(&term, next, k, ctx);
        xo_number_add(out, out, &term, ctx);
    }
    xo_number_clear(&term);
    return ok;
}

static bool right_side(xo_number *out, const moment_solver *m, uint32_t state, order k,
                       xo_context *ctx) {
    const xo_chain *chain = m->earnings.chain;
    const xo_id_range arrows = xo_chain_arrows(chain, NULL, state);
    xo_number term;
    xo_number_init(&term);
    bool ok = true;
    for (uint32_t arrow = arrows.first; ok && arrow < arrows.end; arrow++) {
        ok = by_arrow(&term, m, arrow, k, ctx);
        if (!xo_number_is_zero(&term)) {
            xo_number_addmul(out, xo_chain_number(chain, chain->arrows.items[arrow].chance), &term,
                             ctx);
        }
    }
    xo_number_clear(&term);
    return ok;
}

static bool first_side(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    return right_side(out, data, state, FIRST, ctx);
}

static bool second_side(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    return right_side(out, data, state, SECOND, ctx);
}

/* A formula may be 0 at the one value that its unknown is confined to. */
static bool may_earn(const xo_chain *chain, uint32_t reward, uint32_t arrow, xo_context *ctx) {
    const xo_number_id amount = xo_chain_amount(chain, reward, arrow);
    return amount != XO_ZERO_ID && xo_number_signs(xo_chain_number(chain, amount), ctx) != XO_ZERO;
}

/* For each component of a graph on all states, whether it leads to a closed class in which the
 * reward is earned. Release with xo_free. */
static bool *find_endless(const xo_graph *graph, uint32_t reward, xo_context *ctx) {
    bool *endless = XO_NEW(bool, graph->count);
    for (uint32_t component = 0; component < graph->count; component++) {
        const xo_id_range places = xo_graph_places(graph, component);
        for (uint32_t place = places.first; place < places.end; place++) {
            const xo_id_range arrows = xo_graph_arrows(graph, place);
            for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
                const uint32_t next = xo_graph_target(graph, arrow);
                endless[component] |= graph->closed[component]
                                          ? may_earn(graph->chain, reward, arrow, ctx)
                                          : next != XO_ABSENT && endless[next];
            }
        }
    }
    return endless;
}

/* The graph is on all states, and the system on those outside its closed classes. Both outlive the
 * moments. */
static moment_solver *moments_new(xo_graph *graph, xo_system *transient, uint32_t reward,
                                  xo_context *ctx) {
    moment_solver *m = XO_NEW(moment_solver, 1);
    *m = (moment_solver){graph, .earnings = {graph->chain, NULL, reward}, .plain = m,
                         .endless = find_endless(graph, reward, ctx)};
    m->solutions[FIRST] = xo_solution_new(transient, xo_step_earnings, &m->earnings);
    m->solutions[SECOND] = xo_solution_new(transient, second_side, m);
    return m;
}

static moment_solver *moments_given(const moment_solver *plain, const arrival_chances *given) {
    moment_solver *m = XO_NEW(moment_solver, 1);
    *m = (moment_solver){plain->graph, .earnings = plain->earnings, .given = given, .plain = plain};
    m->solutions[FIRST] = xo_solution_new(given->system, first_side, m);
    m->solutions[SECOND] = xo_solution_new(given->system, second_side, m);
    return m;
}

static void moments_free(moment_solver *moments) {
    if (moments) {
        xo_solution_free(moments->solutions[FIRST]);
        xo_solution_free(moments->solutions[SECOND]);
        xo_free(moments->endless);
        xo_free(moments);
    }
}

/* A search of the positions that the plays which count pass through, each once. */
typedef struct {
    XO_ARRAY(position) found;
    uint32_t *number; /* in `found`, from 1: for each state, before and after arrival is certain */
} search;

/* The position's number in `found`, from 0. */
static uint32_t visit(search *s, position at) {
    uint32_t *number = &s->number[2 * (size_t)at.state + !at.moments->given];
    if (!*number) {
        *XO_PUSH(s->found) = at;
        *number = (uint32_t)s->found.count;
    }
    return *number - 1;
}

static search search_from(position start) {
    const size_t count = xo_chain_state_count(start.moments->earnings.chain);
    search s = {.number = XO_NEW(uint32_t, 2 * count)};
    visit(&s, start);
    return s;
}

static void search_clear(search *s) {
    xo_free(s->found.items);
    xo_free(s->number);
}

/* Says why the total has no mean, from the closed classes of the plays that count. */
static bool explain_endless(position start, xo_context *ctx) {
    const xo_graph *graph = start.moments->graph;
    search s = search_from(start);
    xo_ids classes = {0};
    for (size_t i = 0; i < s.found.count; i++) {
        const position at = s.found.items[i];
        const uint32_t component = graph->component[at.state];
        if (graph->closed[component] && graph->place[at.state] == graph->first.items[component]) {
            *XO_PUSH(classes) = component;
        }
        const xo_id_range arrows = xo_chain_arrows(graph->chain, NULL, at.state);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const position next = position_at(at.moments, graph->chain->arrows.items[arrow].target);
            if (next.moments && next.state != XO_STOP) {
                visit(&s, next);
            }
        }
    }
    const bool ok = xo_fail_endless(graph, &classes, start.moments->earnings.reward, ctx);
    xo_free(classes.items);
    search_clear(&s);
    return ok;
}

/* Whether every play that counts has the same total, which bounds alone could never show. It does
 * if each position, and the end, is only ever reached with one total so far. */
static bool is_certain(position start, xo_context *ctx) {
    const xo_graph *graph = start.moments->graph;
    const xo_chain *chain = graph->chain;
    search s = search_from(start);
    XO_ARRAY(xo_number) totals = {0}; /* at the end, and then at each position found */
    xo_number_init(XO_PUSH(totals));
    xo_number_init(XO_PUSH(totals));
    xo_number total;
    xo_number_init(&total);
    bool ended = false;
    bool same = true;
    for (size_t i = 0; same && i < s.found.count; i++) {
        const position at = s.found.items[i];
        const xo_id_range arrows = xo_chain_arrows(chain, NULL, at.state);
        for (uint32_t arrow = arrows.first; same && arrow < arrows.end; arrow++) {
            const position next = position_at(at.moments, chain->arrows.items[arrow].target);
            if (!next.moments) {
                continue;
            }
            const xo_number_id amount = xo_chain_amount(chain, at.moments->earnings.reward, arrow);
            xo_number_add(&total, &totals.items[i + 1], xo_chain_number(chain, amount), ctx);
            const bool ends = next.state == XO_STOP || graph->closed[graph->component[next.state]];
            const size_t number = ends ? 0 : visit(&s, next) + 1;
            const bool first = ends ? !ended : number == totals.count;
            ended |= ends;
            if (number == totals.count) {
                xo_number_init(XO_PUSH(totals));
            }
            if (first) {
                xo_number_set(&totals.items[number], &total);
            } else {
                same = xo_number_is_exact(&total) &&
                       xo_number_identical(&total, &totals.items[number]);
            }
        }
    }
    xo_number_clear(&total);
    xo_numbers_free(totals.items, totals.count);
    search_clear(&s);
    return same;
}

/* The mean of T^k over the plays that count. The lower moments come first, so that each is solved
 * as a whole and not state by state as the next one asks for it. */
static bool mean_power(xo_number *out, const moment_solver *m, uint32_t start, order k,
                       xo_context *ctx) {
    const position at = position_at(m, start);
    if (!at.moments) {
        return xo_fail(ctx, XO_INVALID,
                       "the given goal has chance 0: play never gets there from %s",
                       xo_chain_name(m->earnings.chain, start).text) ||
               xo_cure(ctx, "give a goal that play can reach");
    }
    xo_number chance;
    xo_number_init(&chance);
    const bool ok = moment(&chance, at, CHANCE, ctx) && moment(out, at, k, ctx) &&
                    xo_number_div(out, out, &chance, ctx);
    xo_number_clear(&chance);
    return ok || (ctx->failure.status == XO_INVALID && is_endless(m->plain, start) &&
                  explain_endless(at, ctx));
}

/* Var T = E T^2 - (E T)^2, which loses 2 log2(|E T| / sd T) bits. Summing the variances of single
 * steps would lose log2 of the number of steps, and on a ladder that number is exponential. */
static bool variance(xo_number *out, const moment_solver *moments, uint32_t start,
                     xo_context *ctx) {
    xo_number mean;
    xo_number_init(&mean);
    bool ok = mean_power(&mean, moments, start, FIRST, ctx) &&
              mean_power(out, moments, start, SECOND, ctx);
    if (ok) {
        xo_number_mul(&mean, &mean, &mean, ctx);
        xo_number_sub(out, out, &mean, ctx);
        int sign = 0;
        if (!xo_tracks(out->doubt, ctx) && !xo_number_sign(&sign, out, ctx) &&
            is_certain(position_at(moments, start), ctx)) {
            xo_number_set_si(out, 0);
        }
    } else if (ctx->failure.status == XO_INVALID && position_at(moments, start).moments) {
        const xo_failure cause = ctx->failure;
        ok = xo_fail(ctx, XO_INVALID, "there is no variance, since %s", cause.message) ||
             xo_cure(ctx, "%s", cause.cure);
    }
    xo_number_clear(&mean);
    return ok;
}

/* ---- The solver, which keeps all these from question to question ---- */

enum { KEPT_GOALS = 8 };

typedef XO_ARRAY(moment_solver *) moment_solvers; /* one for each reward so far */

typedef struct {
    arrival_chances *arrival; /* NULL in an unused one */
    moment_solvers moments;   /* given that arrival */
} goal;

struct xo_solver {
    const xo_chain *chain;
    xo_graph graph;       /* of all states; made with `transient` */
    xo_system *transient; /* on the states outside closed classes; NULL until needed */
    moment_solvers moments;
    xo_rates *rates;        /* NULL until needed */
    goal goals[KEPT_GOALS]; /* the one used last comes first */
};

xo_solver *xo_solver_new(const xo_chain *chain) {
    xo_solver *solver = XO_NEW(xo_solver, 1);
    solver->chain = chain;
    return solver;
}

static void moment_solvers_clear(moment_solvers *kept) {
    for (size_t i = 0; i < kept->count; i++) {
        moments_free(kept->items[i]);
    }
    xo_free(kept->items);
}

static void goal_clear(goal *g) {
    moment_solvers_clear(&g->moments);
    arrival_free(g->arrival);
}

void xo_solver_free(xo_solver *solver) {
    if (!solver) {
        return;
    }
    for (size_t i = 0; i < KEPT_GOALS; i++) {
        goal_clear(&solver->goals[i]);
    }
    moment_solvers_clear(&solver->moments);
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

/* KEPT_GOALS if it is not kept. */
static size_t find_goal(const xo_solver *solver, xo_targets targets) {
    size_t found = 0;
    while (found < KEPT_GOALS &&
           !(solver->goals[found].arrival &&
             xo_targets_equal(solver->chain, solver->goals[found].arrival->goal, targets))) {
        found++;
    }
    return found;
}

const xo_system *xo_solver_system(const xo_solver *solver, xo_targets targets) {
    if (!targets.states) {
        return solver->transient;
    }
    const size_t found = find_goal(solver, targets);
    return found < KEPT_GOALS ? solver->goals[found].arrival->system : NULL;
}

static goal *goal_of(xo_solver *solver, xo_targets targets) {
    size_t found = find_goal(solver, targets);
    if (found == KEPT_GOALS) {
        goal_clear(&solver->goals[--found]);
        solver->goals[found] = (goal){.arrival = arrival_new(solver->chain, targets)};
    }
    const goal g = solver->goals[found];
    for (; found > 0; found--) {
        solver->goals[found] = solver->goals[found - 1];
    }
    solver->goals[0] = g;
    return &solver->goals[0];
}

/* Over all plays when `given` is NULL. */
static const moment_solver *moments_of(xo_solver *solver, uint32_t reward, goal *given,
                                       xo_context *ctx) {
    moment_solvers *kept = given ? &given->moments : &solver->moments;
    for (size_t i = 0; i < kept->count; i++) {
        if (kept->items[i]->earnings.reward == reward) {
            return kept->items[i];
        }
    }
    moment_solver *moments =
        given ? moments_given(moments_of(solver, reward, NULL, ctx), given->arrival)
              : moments_new(&solver->graph, transient_of(solver), reward, ctx);
    *XO_PUSH(*kept) = moments;
    return moments;
}

static bool answer(xo_number *out, xo_solver *solver, const xo_chain_question *question,
                   xo_context *ctx) {
    if (question->ask == XO_ASK_RATE) {
        if (!solver->rates) {
            solver->rates = xo_rates_new(&solver->graph, transient_of(solver));
        }
        return xo_rates_value(out, solver->rates, question->start, question->reward, ctx);
    }
    goal *given = question->goal.states ? goal_of(solver, question->goal) : NULL;
    if (question->ask == XO_ASK_REACH) {
        assert(given);
        return arrival_chance(out, given->arrival, question->start, ctx);
    }
    const moment_solver *moments = moments_of(solver, question->reward, given, ctx);
    return question->ask == XO_ASK_MEAN ? mean_power(out, moments, question->start, FIRST, ctx)
                                        : variance(out, moments, question->start, ctx);
}

bool xo_chain_answer(xo_number *out, xo_solver *solver, const xo_chain_question *question,
                     xo_context *ctx) {
    assert(question->start < xo_chain_state_count(solver->chain));
    ctx->unrecorded++;
    const bool ok = answer(out, solver, question, ctx);
    ctx->unrecorded--;
    return ok;
}
