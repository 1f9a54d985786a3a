#include "models/chain/solver.h"

#include "models/chain/linear.h"

#include <assert.h>

/* ---- Which states arrive at a goal surely, never or perhaps, and with what chance ---- */

/* What may become of play from a state: a set of these. */
typedef uint8_t fate_set;
enum { ARRIVES = 1, MISSES = 2 };

typedef struct {
    const xo_chain *chain;
    bool *states;
    bool stop;
    fate_set *fates;   /* of each state */
    xo_system *system; /* on the states that have both fates */
    xo_solution *solution;
} arrival_chances;

/* Here and in arrival_chance, the state may be XO_STOP. */
static fate_set arrival_fate(const arrival_chances *arrival, uint32_t state) {
    if (state == XO_STOP) {
        return arrival->stop ? ARRIVES : MISSES;
    }
    return arrival->fates[state];
}

/* With the targets taken out, the states of a component share their fates. */
static void find_fates(arrival_chances *arrival) {
    const uint32_t count = xo_chain_state_count(arrival->chain);
    bool *others = XO_NEW(bool, count);
    for (uint32_t state = 0; state < count; state++) {
        others[state] = !arrival->states[state];
        arrival->fates[state] = arrival->states[state] ? ARRIVES : 0;
    }
    xo_graph graph;
    xo_graph_init(&graph, arrival->chain, NULL, others);
    for (uint32_t component = 0; component < graph.count; component++) {
        const xo_id_range places = xo_graph_places(&graph, component);
        fate_set shared = graph.closed[component] ? MISSES : 0;
        for (uint32_t place = places.first; place < places.end; place++) {
            const xo_id_range arrows = xo_graph_arrows(&graph, place);
            for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
                shared |= arrival_fate(arrival, arrival->chain->arrows.items[arrow].target);
            }
        }
        for (uint32_t place = places.first; place < places.end; place++) {
            arrival->fates[graph.states[place]] = shared;
        }
    }
    xo_graph_clear(&graph);
    xo_free(others);
}

/* The chance that the next step makes arrival certain. */
static bool step_arrival(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    const arrival_chances *arrival = data;
    const xo_id_range arrows = xo_chain_arrows(arrival->chain, NULL, state);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        if (arrival_fate(arrival, arrival->chain->arrows.items[arrow].target) == ARRIVES) {
            const xo_number_id chance = arrival->chain->arrows.items[arrow].chance;
            xo_number_add(out, out, xo_chain_number(arrival->chain, chance), ctx);
        }
    }
    return true;
}

static arrival_chances *arrival_new(const xo_chain *chain, xo_targets targets) {
    const uint32_t count = xo_chain_state_count(chain);
    arrival_chances *arrival = XO_NEW(arrival_chances, 1);
    *arrival = (arrival_chances){chain, XO_NEW(bool, count), targets.stop,
                                 .fates = XO_NEW(fate_set, count)};
    memcpy(arrival->states, targets.states, count * sizeof(bool));
    find_fates(arrival);
    bool *unknown = XO_NEW(bool, count);
    for (uint32_t state = 0; state < count; state++) {
        unknown[state] = arrival->fates[state] == (ARRIVES | MISSES);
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
        xo_free(arrival->states);
        xo_free(arrival->fates);
        xo_free(arrival);
    }
}

static bool arrival_chance(xo_number *out, const arrival_chances *arrival, uint32_t state,
                           xo_context *ctx) {
    const fate_set fate = arrival_fate(arrival, state);
    if (fate == (ARRIVES | MISSES)) {
        return xo_solution_value(out, arrival->solution, state, ctx);
    }
    xo_number_set_si(out, fate == ARRIVES);
    return true;
}

/* ---- What a step earns, and what becomes of a total when play never ends ---- */

bool xo_step_earnings(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    const xo_earnings *earnings = data;
    const xo_chain *chain = earnings->chain;
    const xo_id_range arrows = xo_chain_arrows(chain, earnings->selection, state);
    if (arrows.first == arrows.end) {
        return true;
    }
    /* One amount on every arrow is the usual case, and stays exact whatever the chances. */
    const xo_number_id first = xo_chain_amount(chain, earnings->reward, arrows.first);
    bool same = true;
    for (uint32_t arrow = arrows.first; same && arrow < arrows.end; arrow++) {
        same = xo_chain_amount(chain, earnings->reward, arrow) == first;
    }
    if (same) {
        xo_number_set(out, xo_chain_number(chain, first));
        return true;
    }
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const xo_number_id amount = xo_chain_amount(chain, earnings->reward, arrow);
        if (amount != XO_ZERO_ID) {
            xo_number_addmul(out, xo_chain_number(chain, chain->arrows.items[arrow].chance),
                             xo_chain_number(chain, amount), ctx);
        }
    }
    return true;
}

/* For each component of a graph on all states, whether it leads to a closed class in which the
 * reward is earned. Release with xo_free. */
static bool *endless_find(const xo_graph *graph, uint32_t reward) {
    bool *endless = XO_NEW(bool, graph->count);
    for (uint32_t component = 0; component < graph->count; component++) {
        const xo_id_range places = xo_graph_places(graph, component);
        for (uint32_t place = places.first; place < places.end; place++) {
            const xo_id_range arrows = xo_graph_arrows(graph, place);
            for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
                const uint32_t next = xo_graph_target(graph, arrow);
                endless[component] |=
                    graph->closed[component]
                        ? xo_chain_amount(graph->chain, reward, arrow) != XO_ZERO_ID
                        : next != XO_ABSENT && endless[next];
            }
        }
    }
    return endless;
}

typedef enum { FALLS, SWINGS, RISES, RESTS, DRIFTS } drift;

uint32_t xo_class_home(const xo_graph *graph, uint32_t component) {
    const xo_id_range places = xo_graph_places(graph, component);
    uint32_t home = XO_ABSENT;
    for (uint32_t place = places.first; place < places.end; place++) {
        home = FLINT_MIN(home, graph->states[place]);
    }
    return home;
}

/* A system on the closed classes whose solutions are totals until play is next at home. */
static xo_system *homeward_system(const xo_graph *graph) {
    bool *unknown = XO_NEW(bool, xo_chain_state_count(graph->chain));
    for (uint32_t state = 0; state < xo_chain_state_count(graph->chain); state++) {
        unknown[state] = graph->closed[graph->component[state]];
    }
    for (uint32_t component = 0; component < graph->count; component++) {
        unknown[xo_class_home(graph, component)] = false;
    }
    xo_system *system = xo_system_new(graph->chain, graph->selection, unknown);
    xo_free(unknown);
    return system;
}

/* The mean total of one round; `homeward` solves that system for the same earnings. */
static bool round_total(xo_number *out, xo_earnings *earnings, xo_solution *homeward, uint32_t home,
                        xo_context *ctx) {
    const xo_chain *chain = earnings->chain;
    const xo_id_range arrows = xo_chain_arrows(chain, earnings->selection, home);
    xo_number rest;
    xo_number_init(&rest);
    xo_number_set_si(out, 0);
    bool ok = xo_step_earnings(out, earnings, home, ctx);
    for (uint32_t i = arrows.first; ok && i < arrows.end; i++) {
        const xo_arrow arrow = chain->arrows.items[i];
        ok = xo_solution_value(&rest, homeward, arrow.target, ctx);
        xo_number_addmul(out, xo_chain_number(chain, arrow.chance), &rest, ctx);
    }
    xo_number_clear(&rest);
    return ok;
}

/* The drift of a closed class has the sign of the mean total of one round. */
static bool drift_sign(int *sign, xo_earnings *earnings, xo_solution *homeward, uint32_t home,
                       xo_context *ctx) {
    xo_number sum;
    xo_number_init(&sum);
    const bool ok = round_total(&sum, earnings, homeward, home, ctx) &&
                    (xo_number_sign(sign, &sum, ctx) ||
                     xo_imprecise(ctx, sum.doubt,
                                  "play never ends from %s, and its drift cannot be told from zero",
                                  xo_chain_name(earnings->chain, home).text));
    xo_number_clear(&sum);
    return ok;
}

static bool drift_of(drift *out, const xo_graph *graph, uint32_t component, xo_earnings *earnings,
                     xo_solution *homeward, xo_context *ctx) {
    const xo_id_range places = xo_graph_places(graph, component);
    bool gains = false;
    bool losses = false;
    int sign = 0;
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const xo_number_id amount = xo_chain_amount(graph->chain, earnings->reward, arrow);
            const bool known = xo_number_sign(&sign, xo_chain_number(graph->chain, amount), ctx);
            gains |= !known || sign > 0;
            losses |= !known || sign < 0;
        }
    }
    if (!gains || !losses) {
        *out = gains ? RISES : losses ? FALLS : RESTS;
        return true;
    }
    const bool ok = drift_sign(&sign, earnings, homeward, xo_class_home(graph, component), ctx);
    *out = sign > 0 ? RISES : sign < 0 ? FALLS : SWINGS;
    return ok;
}

static bool explain(const xo_chain *chain, const uint32_t *example, xo_context *ctx) {
    if (example[SWINGS] != XO_ABSENT) {
        return xo_fail(ctx, XO_INVALID,
                       "the mean is undefined: play never ends from %s, and the total swings up "
                       "and down for ever",
                       xo_chain_name(chain, example[SWINGS]).text);
    }
    if (example[RISES] != XO_ABSENT && example[FALLS] != XO_ABSENT) {
        return xo_fail(ctx, XO_INVALID,
                       "the mean is undefined: play never ends from %s, where the total rises "
                       "without bound, or from %s, where it falls without bound",
                       xo_chain_name(chain, example[RISES]).text,
                       xo_chain_name(chain, example[FALLS]).text);
    }
    const bool rises = example[RISES] != XO_ABSENT;
    return xo_fail(ctx, XO_INVALID,
                   "the mean is infinite: play never ends from %s, and the total %s without bound",
                   xo_chain_name(chain, example[rises ? RISES : FALLS]).text,
                   rises ? "rises" : "falls");
}

/* Fails, saying whether the mean total is infinite or undefined, for play that may come to any of
 * these components. */
static bool endless_fail(const xo_graph *graph, const xo_ids *components, uint32_t reward,
                         xo_context *ctx) {
    xo_earnings earnings = {graph->chain, graph->selection, reward};
    xo_system *system = homeward_system(graph);
    xo_solution *homeward = xo_solution_new(system, xo_step_earnings, &earnings);
    uint32_t example[DRIFTS] = {XO_ABSENT, XO_ABSENT, XO_ABSENT, XO_ABSENT};
    bool ok = true;
    for (size_t i = 0; ok && i < components->count; i++) {
        if (graph->closed[components->items[i]]) {
            drift found = RESTS;
            ok = drift_of(&found, graph, components->items[i], &earnings, homeward, ctx);
            example[found] = FLINT_MIN(example[found], xo_class_home(graph, components->items[i]));
        }
    }
    xo_solution_free(homeward);
    xo_system_free(system);
    return ok && (explain(graph->chain, example, ctx) ||
                  xo_cure(ctx, "give play a way to stop from there"));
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
    const fate_set fate = m->given ? arrival_fate(m->given, state) : ARRIVES;
    return (position){fate == ARRIVES ? m->plain : fate == MISSES ? NULL : m, state};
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

static bool side(xo_number *out, const moment_solver *m, uint32_t state, order k, xo_context *ctx) {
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
    return side(out, data, state, FIRST, ctx);
}

static bool second_side(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    return side(out, data, state, SECOND, ctx);
}

/* The graph is on all states, and the system on those outside its closed classes. Both outlive the
 * moments. */
static moment_solver *moments_new(xo_graph *graph, xo_system *transient, uint32_t reward) {
    moment_solver *m = XO_NEW(moment_solver, 1);
    *m = (moment_solver){graph, .earnings = {graph->chain, NULL, reward}, .plain = m,
                         .endless = endless_find(graph, reward)};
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
    const bool ok = endless_fail(graph, &classes, start.moments->earnings.reward, ctx);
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

/* The subtraction loses twice the bits of mean / deviation. Summing the squared deviations of
 * single steps would lose those of the number of steps, which on a ladder is astronomical. */
static bool variance(xo_number *out, const moment_solver *moments, uint32_t start,
                     xo_context *ctx) {
    xo_number mean;
    xo_number_init(&mean);
    const bool ok = mean_power(&mean, moments, start, FIRST, ctx) &&
                    mean_power(out, moments, start, SECOND, ctx);
    if (ok) {
        xo_number_mul(&mean, &mean, &mean, ctx);
        xo_number_sub(out, out, &mean, ctx);
        int sign = 0;
        if (!xo_number_sign(&sign, out, ctx) && is_certain(position_at(moments, start), ctx)) {
            xo_number_set_si(out, 0);
        }
    } else if (ctx->failure.status == XO_INVALID && position_at(moments, start).moments) {
        const xo_failure cause = ctx->failure;
        xo_failure_set(ctx, XO_INVALID, 0, "there is no variance, since %s", cause.message);
        xo_failure_set_cure(ctx, "%s", cause.cure);
    }
    xo_number_clear(&mean);
    return ok;
}

/* ---- Long-run rates ---- */

typedef struct rate_solver rate_solver;

/* The rate of a closed class is the mean total of a round over its mean length, whatever the
 * period. That of any other state is the mean of those of the classes that it comes to. */

#define SEVERAL (XO_ABSENT - 1)

/* Where play goes from a component. */
typedef struct {
    uint32_t ending; /* a state at which it can end, or XO_ABSENT */
    uint32_t class;  /* the one closed class that it comes to, or SEVERAL */
    uint32_t number; /* of a closed class among them all */
} destination;

typedef struct {
    xo_number value;
    xo_effort effort; /* zeroed until the value is known */
} class_rate;

typedef struct {
    rate_solver *rates;
    xo_earnings earnings;
    xo_solution *homeward;
    xo_solution *mixed;  /* on the states outside closed classes */
    class_rate *classes; /* by number */
} reward_rates;

struct rate_solver {
    const xo_graph *graph;
    xo_system *transient;
    xo_system *homeward;
    destination *destinations; /* of each component */
    uint32_t class_count;
    XO_ARRAY(reward_rates *) rewards;
};

static uint32_t merge(uint32_t known, uint32_t more) {
    return known == XO_ABSENT || known == more ? more : SEVERAL;
}

static destination destination_of(rate_solver *rates, uint32_t component) {
    const xo_graph *graph = rates->graph;
    const xo_id_range places = xo_graph_places(graph, component);
    destination goes = {XO_ABSENT, XO_ABSENT, XO_ABSENT};
    if (graph->closed[component]) {
        goes = (destination){XO_ABSENT, component, rates->class_count++};
    }
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        bool ends = arrows.first == arrows.end;
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next = xo_graph_target(graph, arrow);
            ends |= next == XO_ABSENT;
            if (next != XO_ABSENT && next != component) {
                goes.ending = FLINT_MIN(goes.ending, rates->destinations[next].ending);
                goes.class = merge(goes.class, rates->destinations[next].class);
            }
        }
        if (ends) {
            goes.ending = FLINT_MIN(goes.ending, graph->states[place]);
        }
    }
    return goes;
}

/* The graph is on all states, and the system on those outside its closed classes. Both outlive the
 * rates. */
static rate_solver *rates_new(const xo_graph *graph, xo_system *transient) {
    rate_solver *rates = XO_NEW(rate_solver, 1);
    *rates = (rate_solver){graph, transient, homeward_system(graph),
                           .destinations = XO_NEW(destination, graph->count)};
    for (uint32_t component = 0; component < graph->count; component++) {
        rates->destinations[component] = destination_of(rates, component);
    }
    return rates;
}

static void rates_free(rate_solver *rates) {
    if (!rates) {
        return;
    }
    for (size_t i = 0; i < rates->rewards.count; i++) {
        reward_rates *r = rates->rewards.items[i];
        for (uint32_t number = 0; number < rates->class_count; number++) {
            xo_number_clear(&r->classes[number].value);
        }
        xo_solution_free(r->homeward);
        xo_solution_free(r->mixed);
        xo_free(r->classes);
        xo_free(r);
    }
    xo_system_free(rates->homeward);
    xo_free(rates->rewards.items);
    xo_free(rates->destinations);
    xo_free(rates);
}

/* The amount that every arrow of a class earns, or SEVERAL. */
static xo_number_id only_amount(const xo_graph *graph, uint32_t component, uint32_t reward) {
    const xo_id_range places = xo_graph_places(graph, component);
    xo_number_id only = XO_ABSENT;
    for (uint32_t place = places.first; only != SEVERAL && place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            only = merge(only, xo_chain_amount(graph->chain, reward, arrow));
        }
    }
    return only;
}

static reward_rates *rates_of(rate_solver *rates, uint32_t reward);

static bool work_out_class(xo_number *out, reward_rates *r, uint32_t component, xo_context *ctx) {
    const xo_graph *graph = r->rates->graph;
    const xo_number_id only = only_amount(graph, component, r->earnings.reward);
    if (only != SEVERAL) {
        xo_number_set(out, xo_chain_number(graph->chain, only));
        return true;
    }
    reward_rates *steps = rates_of(r->rates, XO_STEPS);
    const uint32_t home = xo_class_home(graph, component);
    xo_number length;
    xo_number_init(&length);
    const bool ok = round_total(out, &r->earnings, r->homeward, home, ctx) &&
                    round_total(&length, &steps->earnings, steps->homeward, home, ctx) &&
                    xo_number_div(out, out, &length, ctx);
    xo_number_clear(&length);
    return ok;
}

/* NULL after a failure. */
static const xo_number *rate_of_class(reward_rates *r, uint32_t component, xo_context *ctx) {
    class_rate *rate = &r->classes[r->rates->destinations[component].number];
    if (!xo_effort_equal(&rate->effort, &ctx->effort)) {
        rate->effort = (xo_effort){0};
        if (!work_out_class(&rate->value, r, component, ctx)) {
            return NULL;
        }
        rate->effort = ctx->effort;
    }
    return &rate->value;
}

/* The rate that the next step settles, by entering a closed class. */
static bool step_into_class(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    reward_rates *r = data;
    const xo_graph *graph = r->rates->graph;
    const xo_id_range arrows = xo_chain_arrows(graph->chain, NULL, state);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t next = xo_graph_target(graph, arrow);
        if (graph->closed[next]) {
            const xo_number *rate = rate_of_class(r, next, ctx);
            if (!rate) {
                return false;
            }
            const xo_number_id chance = graph->chain->arrows.items[arrow].chance;
            xo_number_addmul(out, xo_chain_number(graph->chain, chance), rate, ctx);
        }
    }
    return true;
}

static reward_rates *rates_of(rate_solver *rates, uint32_t reward) {
    for (size_t i = 0; i < rates->rewards.count; i++) {
        if (rates->rewards.items[i]->earnings.reward == reward) {
            return rates->rewards.items[i];
        }
    }
    reward_rates *r = XO_NEW(reward_rates, 1);
    *r = (reward_rates){rates,
                        {rates->graph->chain, NULL, reward},
                        .classes = XO_NEW(class_rate, rates->class_count)};
    for (uint32_t number = 0; number < rates->class_count; number++) {
        xo_number_init(&r->classes[number].value);
    }
    r->homeward = xo_solution_new(rates->homeward, xo_step_earnings, &r->earnings);
    r->mixed = xo_solution_new(rates->transient, step_into_class, r);
    *XO_PUSH(rates->rewards) = r;
    return r;
}

static bool rates_value(xo_number *out, rate_solver *rates, uint32_t start, uint32_t reward,
                        xo_context *ctx) {
    const destination goes = rates->destinations[rates->graph->component[start]];
    if (goes.ending != XO_ABSENT) {
        return xo_fail(ctx, XO_INVALID, "there is no long-run rate, since play can end at %s",
                       xo_chain_name(rates->graph->chain, goes.ending).text) ||
               xo_cure(ctx, "lead back to the start from there, or ask for the mean of the reward "
                            "over the mean of steps");
    }
    reward_rates *r = rates_of(rates, reward);
    if (goes.class == SEVERAL) {
        return xo_solution_value(out, r->mixed, start, ctx);
    }
    const xo_number *rate = rate_of_class(r, goes.class, ctx);
    if (rate) {
        xo_number_set(out, rate);
    }
    return rate != NULL;
}

/* ---- The solver, which keeps all these from question to question ---- */

enum { KEPT_GOALS = 8 };

typedef struct {
    uint32_t reward;
    moment_solver *moments;
} total;

typedef XO_ARRAY(total) totals;

typedef struct {
    arrival_chances *arrival; /* NULL in an unused one */
    totals totals;            /* given that arrival */
} goal;

struct xo_solver {
    const xo_chain *chain;
    xo_graph graph;       /* of all states; made with `transient` */
    xo_system *transient; /* on the states outside closed classes; NULL until needed */
    totals totals;
    rate_solver *rates;     /* NULL until needed */
    goal goals[KEPT_GOALS]; /* the one used last comes first */
};

xo_solver *xo_solver_new(const xo_chain *chain) {
    xo_solver *solver = XO_NEW(xo_solver, 1);
    solver->chain = chain;
    return solver;
}

static void totals_clear(totals *kept) {
    for (size_t i = 0; i < kept->count; i++) {
        moments_free(kept->items[i].moments);
    }
    xo_free(kept->items);
}

static void goal_clear(goal *g) {
    totals_clear(&g->totals);
    arrival_free(g->arrival);
}

void xo_solver_free(xo_solver *solver) {
    if (!solver) {
        return;
    }
    for (size_t i = 0; i < KEPT_GOALS; i++) {
        goal_clear(&solver->goals[i]);
    }
    totals_clear(&solver->totals);
    rates_free(solver->rates);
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

static bool is_goal(const arrival_chances *known, xo_targets targets) {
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
static const moment_solver *moments_of(xo_solver *solver, uint32_t reward, goal *given) {
    totals *kept = given ? &given->totals : &solver->totals;
    for (size_t i = 0; i < kept->count; i++) {
        if (kept->items[i].reward == reward) {
            return kept->items[i].moments;
        }
    }
    moment_solver *moments = given ? moments_given(moments_of(solver, reward, NULL), given->arrival)
                                   : moments_new(&solver->graph, transient_of(solver), reward);
    *XO_PUSH(*kept) = (total){reward, moments};
    return moments;
}

static bool answer(xo_number *out, xo_solver *solver, const xo_chain_question *question,
                   xo_context *ctx) {
    if (question->ask == XO_ASK_RATE) {
        if (!solver->rates) {
            solver->rates = rates_new(&solver->graph, transient_of(solver));
        }
        return rates_value(out, solver->rates, question->start, question->reward, ctx);
    }
    goal *given = question->goal.states ? goal_of(solver, question->goal) : NULL;
    if (question->ask == XO_ASK_REACH) {
        assert(given);
        return arrival_chance(out, given->arrival, question->start, ctx);
    }
    const moment_solver *moments = moments_of(solver, question->reward, given);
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
