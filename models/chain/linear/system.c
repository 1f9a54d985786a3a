#include "models/chain/linear/system.h"

#include "models/chain/linear/factors.h"
#include "models/chain/linear/lifting.h"

#include <math.h>

enum { LEAST_STATE_WORK = 300 }; /* on the shortest fractions */

static void tier_init(xo_tier *tier, const xo_graph *graph, slong precision) {
    xo_arithmetic_init(&tier->arithmetic, graph->chain, precision);
    tier->factors = XO_NEW(xo_cell *, graph->count);
}

static void tier_clear(xo_tier *tier, const xo_system *system) {
    for (uint32_t component = 0; component < system->graph.count; component++) {
        xo_factors_free(tier->arithmetic.kind, tier->factors[component], system->plans[component]);
    }
    xo_free(tier->factors);
    xo_arithmetic_clear(&tier->arithmetic);
}

xo_system *xo_system_new(const xo_chain *chain, const uint32_t *selection, const bool *unknown) {
    xo_system *system = XO_NEW(xo_system, 1);
    xo_graph_init(&system->graph, chain, selection, unknown);
    system->plans = XO_NEW(xo_plan *, system->graph.count);
    tier_init(&system->exact, &system->graph, 0);
    tier_init(&system->rounded, &system->graph, XO_WIDE_BITS);
    return system;
}

void xo_system_free(xo_system *system) {
    if (!system) {
        return;
    }
    tier_clear(&system->exact, system);
    tier_clear(&system->rounded, system);
    for (uint32_t component = 0; component < system->graph.count; component++) {
        xo_plan_free(system->plans[component]);
    }
    xo_free(system->plans);
    xo_graph_clear(&system->graph);
    xo_free(system);
}

xo_tier *xo_system_rounded(xo_system *system, slong precision) {
    if (system->rounded.arithmetic.precision < precision) {
        tier_clear(&system->rounded, system);
        tier_init(&system->rounded, &system->graph, precision);
    }
    return &system->rounded;
}

bool xo_system_plan(xo_system *system, uint32_t component, xo_context *ctx) {
    xo_graph *graph = &system->graph;
    if (graph->closed[component]) {
        const uint32_t state = graph->states[graph->first.items[component]];
        return xo_fail(ctx, XO_INVALID, "the value is undefined: play never gets away from %s",
                       xo_chain_name(graph->chain, state).text);
    }
    if (system->plans[component] || xo_graph_size(graph, component) == 1) {
        return true;
    }
    system->plans[component] = xo_plan_new(graph, component, XO_MOST_CHAIN_ENTRIES, ctx);
    return system->plans[component] != NULL;
}

/* Where the fill is low, fractions may stay far shorter than any bound, so only their number is
 * counted here. Their length is watched as they grow. */
bool xo_system_afford(xo_system *system, const xo_ids *components, xo_context *ctx) {
    double bits = 0;
    double work = 0;
    for (size_t i = 0; i < components->count; i++) {
        const uint32_t component = components->items[i];
        if (!xo_system_plan(system, component, ctx)) {
            return false;
        }
        const xo_plan *plan = system->plans[component];
        work += (double)LEAST_STATE_WORK * xo_graph_size(&system->graph, component);
        if (plan && xo_plan_fills_in(plan)) {
            const xo_exact_cost cost = xo_lifting_cost(&system->graph, component, plan);
            bits = fmax(bits, cost.bits);
            work += cost.work;
        }
        if (!xo_exact_is_cheap(ctx, bits, work)) {
            return xo_imprecise(ctx, XO_ROUNDED, "this chain is too large for fractions");
        }
    }
    return true;
}

/* Adds to b the values that lie beyond the component. */
static bool add_onward(xo_arithmetic *a, xo_cell *x, const xo_graph *graph, uint32_t component,
                       xo_context *ctx) {
    const xo_id_range places = xo_graph_places(graph, component);
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next = xo_graph_target(graph, arrow);
            if (next == component || next == XO_ABSENT) {
                continue;
            }
            const xo_cell *chance = xo_arithmetic_chance(a, arrow, ctx);
            if (!chance) {
                return false;
            }
            const uint32_t target = graph->chain->arrows.items[arrow].target;
            xo_cell_addmul(a, &x[place], chance, &x[graph->place[target]]);
        }
        if (!xo_arithmetic_work(a, arrows.end - arrows.first, ctx)) {
            return false;
        }
    }
    return true;
}

/* Most components are one state, which needs no plan, and no division unless it has a loop. */
static bool solve_single(xo_arithmetic *a, xo_cell *x, const xo_graph *graph, uint32_t component,
                         xo_context *ctx) {
    const xo_id_range arrows = xo_graph_arrows(graph, graph->first.items[component]);
    bool loops = false;
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        loops |= xo_graph_target(graph, arrow) == component;
    }
    if (!loops) {
        return true;
    }
    xo_cell pivot;
    xo_cell_init(a->kind, &pivot);
    bool ok = true;
    for (uint32_t arrow = arrows.first; ok && arrow < arrows.end; arrow++) {
        if (xo_graph_target(graph, arrow) != component) {
            const xo_cell *chance = xo_arithmetic_chance(a, arrow, ctx);
            ok = chance != NULL;
            if (ok) {
                xo_cell_add(a, &pivot, chance);
            }
        }
    }
    if (ok) {
        xo_cell_invert(a, &pivot);
        xo_cell_mul(a, x, &pivot);
    }
    xo_cell_clear(a->kind, &pivot);
    return ok;
}

bool xo_system_one_is_cheaper(const xo_system *system, uint32_t component) {
    return system->plans[component] && !xo_plan_fills_in(system->plans[component]);
}

bool xo_system_solve(xo_system *system, xo_tier *tier, xo_cell *x, uint32_t component,
                     uint32_t only, xo_context *ctx) {
    const xo_graph *graph = &system->graph;
    const xo_plan *plan = system->plans[component];
    xo_arithmetic *a = &tier->arithmetic;
    xo_cell *own = &x[graph->first.items[component]];
    if (!add_onward(a, x, graph, component, ctx)) {
        return false;
    }
    if (!plan) {
        return solve_single(a, own, graph, component, ctx);
    }
    if (a->kind == XO_FRACTIONS && xo_plan_fills_in(plan) &&
        xo_lifting_cost(graph, component, plan).lift) {
        return xo_lifting_solve(a, own, graph, component, plan, ctx);
    }
    if (!tier->factors[component]) {
        tier->factors[component] = xo_factors_new(a, graph, component, plan, ctx);
    }
    const uint32_t row =
        only == XO_ABSENT ? only : graph->place[only] - graph->first.items[component];
    return tier->factors[component] &&
           xo_factors_solve(a, own, row, tier->factors[component], plan, ctx);
}

/* Adding up a row of k arrows puts it off by at most k + 2 roundings, the reading of its chances
 * included, and dividing a single state by 2 more. A row's error counts double. */
uint64_t xo_system_roundings(const xo_system *system, uint32_t component) {
    const xo_plan *plan = system->plans[component];
    uint64_t roundings = plan ? xo_factors_roundings(plan) : 2;
    const xo_id_range places = xo_graph_places(&system->graph, component);
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(&system->graph, place);
        roundings += 2 * ((uint64_t)(arrows.end - arrows.first) + 2);
    }
    return roundings;
}
