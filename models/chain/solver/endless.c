#include "models/chain/endless.h"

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

bool *xo_endless_find(const xo_graph *graph, uint32_t reward) {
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

typedef enum { FALLS, SWINGS, RISES, RESTS, COURSES } course;

uint32_t xo_class_home(const xo_graph *graph, uint32_t component) {
    const xo_id_range places = xo_graph_places(graph, component);
    uint32_t home = XO_ABSENT;
    for (uint32_t place = places.first; place < places.end; place++) {
        home = FLINT_MIN(home, graph->states[place]);
    }
    return home;
}

xo_system *xo_homeward_system(const xo_graph *graph) {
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

bool xo_round_total(xo_number *out, xo_earnings *earnings, xo_solution *homeward, uint32_t home,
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
    const bool ok = xo_round_total(&sum, earnings, homeward, home, ctx) &&
                    (xo_number_sign(sign, &sum, ctx) ||
                     xo_imprecise(ctx, sum.doubt,
                                  "play never ends from %s, and its drift cannot be told from zero",
                                  xo_chain_name(earnings->chain, home).text));
    xo_number_clear(&sum);
    return ok;
}

static bool course_of(course *out, const xo_graph *graph, uint32_t component, xo_earnings *earnings,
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

static bool explain(const xo_chain *chain, const uint32_t *witness, xo_context *ctx) {
    if (witness[SWINGS] != XO_ABSENT) {
        return xo_fail(ctx, XO_INVALID,
                       "the mean is undefined: play never ends from %s, and the total swings up "
                       "and down for ever",
                       xo_chain_name(chain, witness[SWINGS]).text);
    }
    if (witness[RISES] != XO_ABSENT && witness[FALLS] != XO_ABSENT) {
        return xo_fail(ctx, XO_INVALID,
                       "the mean is undefined: play never ends from %s, where the total rises "
                       "without bound, or from %s, where it falls without bound",
                       xo_chain_name(chain, witness[RISES]).text,
                       xo_chain_name(chain, witness[FALLS]).text);
    }
    const bool rises = witness[RISES] != XO_ABSENT;
    return xo_fail(ctx, XO_INVALID,
                   "the mean is infinite: play never ends from %s, and the total %s without bound",
                   xo_chain_name(chain, witness[rises ? RISES : FALLS]).text,
                   rises ? "rises" : "falls");
}

bool xo_endless_fail(const xo_graph *graph, const xo_ids *components, uint32_t reward,
                     xo_context *ctx) {
    xo_earnings earnings = {graph->chain, graph->selection, reward};
    xo_system *system = xo_homeward_system(graph);
    xo_solution *homeward = xo_solution_new(system, xo_step_earnings, &earnings);
    uint32_t witness[COURSES] = {XO_ABSENT, XO_ABSENT, XO_ABSENT, XO_ABSENT};
    bool ok = true;
    for (size_t i = 0; ok && i < components->count; i++) {
        if (graph->closed[components->items[i]]) {
            course found = RESTS;
            ok = course_of(&found, graph, components->items[i], &earnings, homeward, ctx);
            witness[found] = FLINT_MIN(witness[found], xo_class_home(graph, components->items[i]));
        }
    }
    xo_solution_free(homeward);
    xo_system_free(system);
    return ok && (explain(graph->chain, witness, ctx) ||
                  xo_cure(ctx, "give play a way to stop from there"));
}
