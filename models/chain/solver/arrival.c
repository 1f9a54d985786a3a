#include "models/chain/solver/arrival.h"

xo_fate xo_arrival_fate(const xo_arrival *arrival, uint32_t state) {
    if (state == XO_STOP) {
        return arrival->stop ? XO_ARRIVES : XO_MISSES;
    }
    return arrival->fates[state];
}

/* With the targets taken out, the states of a component share their fates. */
static void find_fates(xo_arrival *arrival) {
    const uint32_t count = xo_chain_state_count(arrival->chain);
    bool *others = XO_NEW(bool, count);
    for (uint32_t state = 0; state < count; state++) {
        others[state] = !arrival->states[state];
        arrival->fates[state] = arrival->states[state] ? XO_ARRIVES : 0;
    }
    xo_graph graph;
    xo_graph_init(&graph, arrival->chain, NULL, others);
    for (uint32_t component = 0; component < graph.count; component++) {
        const xo_id_range places = xo_graph_places(&graph, component);
        xo_fate shared = graph.closed[component] ? XO_MISSES : 0;
        for (uint32_t place = places.first; place < places.end; place++) {
            const xo_id_range arrows = xo_graph_arrows(&graph, place);
            for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
                shared |= xo_arrival_fate(arrival, arrival->chain->arrows.items[arrow].target);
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
    const xo_arrival *arrival = data;
    const xo_id_range arrows = xo_chain_arrows(arrival->chain, NULL, state);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        if (xo_arrival_fate(arrival, arrival->chain->arrows.items[arrow].target) == XO_ARRIVES) {
            const xo_number_id chance = arrival->chain->arrows.items[arrow].chance;
            xo_number_add(out, out, xo_chain_number(arrival->chain, chance), ctx);
        }
    }
    return true;
}

xo_arrival *xo_arrival_new(const xo_chain *chain, xo_targets targets) {
    const uint32_t count = xo_chain_state_count(chain);
    xo_arrival *arrival = XO_NEW(xo_arrival, 1);
    *arrival =
        (xo_arrival){chain, XO_NEW(bool, count), targets.stop, .fates = XO_NEW(xo_fate, count)};
    memcpy(arrival->states, targets.states, count * sizeof(bool));
    find_fates(arrival);
    bool *unknown = XO_NEW(bool, count);
    for (uint32_t state = 0; state < count; state++) {
        unknown[state] = arrival->fates[state] == (XO_ARRIVES | XO_MISSES);
    }
    arrival->system = xo_system_new(chain, NULL, unknown);
    arrival->solution = xo_solution_new(arrival->system, step_arrival, arrival);
    xo_free(unknown);
    return arrival;
}

void xo_arrival_free(xo_arrival *arrival) {
    if (arrival) {
        xo_solution_free(arrival->solution);
        xo_system_free(arrival->system);
        xo_free(arrival->states);
        xo_free(arrival->fates);
        xo_free(arrival);
    }
}

bool xo_arrival_chance(xo_number *out, const xo_arrival *arrival, uint32_t state, xo_context *ctx) {
    const xo_fate fate = xo_arrival_fate(arrival, state);
    if (fate == (XO_ARRIVES | XO_MISSES)) {
        return xo_solution_value(out, arrival->solution, state, ctx);
    }
    xo_number_set_si(out, fate == XO_ARRIVES);
    return true;
}
