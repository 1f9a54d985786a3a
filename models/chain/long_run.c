#include "models/chain/long_run.h"

/* ---- Rounds ---- */

/* The state that was built first. */
static uint32_t home_of(const xo_graph *graph, uint32_t component) {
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
        unknown[home_of(graph, component)] = false;
    }
    xo_system *system = xo_system_new(graph->chain, NULL, unknown);
    xo_free(unknown);
    return system;
}

/* The mean total of one round; `homeward` solves that system for the same earnings. */
static bool round_total(xo_number *out, xo_earnings *earnings, xo_solution *homeward, uint32_t home,
                        xo_context *ctx) {
    const xo_chain *chain = earnings->chain;
    const xo_id_range arrows = xo_chain_arrows(chain, NULL, home);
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

/* ---- Why a total has no mean ---- */

/* What the total does in a closed class. */
typedef enum { FALLS, SWINGS, RISES, RESTS, DRIFTS } drift;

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
    const bool ok = drift_sign(&sign, earnings, homeward, home_of(graph, component), ctx);
    *out = sign > 0 ? RISES : sign < 0 ? FALLS : SWINGS;
    return ok;
}

/* `example` has, for each drift, the home of a class with that drift or XO_ABSENT. */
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

bool xo_fail_endless(const xo_graph *graph, const xo_ids *classes, uint32_t reward,
                     xo_context *ctx) {
    xo_earnings earnings = {graph->chain, NULL, reward};
    xo_system *system = homeward_system(graph);
    xo_solution *homeward = xo_solution_new(system, xo_step_earnings, &earnings);
    uint32_t example[DRIFTS] = {XO_ABSENT, XO_ABSENT, XO_ABSENT, XO_ABSENT};
    bool ok = true;
    for (size_t i = 0; ok && i < classes->count; i++) {
        drift found = RESTS;
        ok = drift_of(&found, graph, classes->items[i], &earnings, homeward, ctx);
        example[found] = FLINT_MIN(example[found], home_of(graph, classes->items[i]));
    }
    xo_solution_free(homeward);
    xo_system_free(system);
    return ok && (explain(graph->chain, example, ctx) ||
                  xo_cure(ctx, "give play a way to stop from there"));
}

/* ---- Long-run rates ---- */

/* The rate of a closed class is the mean total of a round over its mean length, whatever the
 * period (the renewal-reward theorem). That of any other state is the mean of those of the classes
 * that it comes to. */

typedef struct {
    xo_number value;
    xo_effort effort; /* zeroed until the value is known */
} class_rate;

typedef struct {
    xo_rates *rates;
    xo_earnings earnings;
    xo_solution *homeward;
    xo_solution *mixed;  /* on the states outside closed classes */
    class_rate *classes; /* by number */
} reward_rates;

struct xo_rates {
    const xo_graph *graph;
    xo_system *transient;
    xo_system *homeward;
    xo_destination *destinations; /* of each component */
    uint32_t *class_number;       /* of each closed component, among those */
    uint32_t class_count;
    XO_ARRAY(reward_rates *) rewards;
};

static uint32_t merge(uint32_t known, uint32_t more) {
    return known == XO_ABSENT || known == more ? more : XO_SEVERAL;
}

static xo_destination destination_of(const xo_graph *graph, const xo_destination *lower,
                                     uint32_t component) {
    const xo_id_range places = xo_graph_places(graph, component);
    xo_destination goes = {XO_ABSENT,
                           graph->closed[component] ? home_of(graph, component) : XO_ABSENT};
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        bool ends = arrows.first == arrows.end;
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next = xo_graph_target(graph, arrow);
            ends |= next == XO_ABSENT;
            if (next != XO_ABSENT && next != component) {
                goes.ending = FLINT_MIN(goes.ending, lower[next].ending);
                goes.home = merge(goes.home, lower[next].home);
            }
        }
        if (ends) {
            goes.ending = FLINT_MIN(goes.ending, graph->states[place]);
        }
    }
    return goes;
}

xo_destination *xo_destinations(const xo_graph *graph) {
    xo_destination *destinations = XO_NEW(xo_destination, graph->count);
    for (uint32_t component = 0; component < graph->count; component++) {
        destinations[component] = destination_of(graph, destinations, component);
    }
    return destinations;
}

xo_rates *xo_rates_new(const xo_graph *graph, xo_system *transient) {
    xo_rates *rates = XO_NEW(xo_rates, 1);
    *rates = (xo_rates){graph, transient, homeward_system(graph), xo_destinations(graph),
                        .class_number = XO_NEW(uint32_t, graph->count)};
    for (uint32_t component = 0; component < graph->count; component++) {
        rates->class_number[component] = rates->class_count;
        rates->class_count += graph->closed[component];
    }
    return rates;
}

void xo_rates_free(xo_rates *rates) {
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
    xo_free(rates->class_number);
    xo_free(rates);
}

/* The amount that every arrow of a class earns, or XO_SEVERAL. */
static xo_number_id only_amount(const xo_graph *graph, uint32_t component, uint32_t reward) {
    const xo_id_range places = xo_graph_places(graph, component);
    xo_number_id only = XO_ABSENT;
    for (uint32_t place = places.first; only != XO_SEVERAL && place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            only = merge(only, xo_chain_amount(graph->chain, reward, arrow));
        }
    }
    return only;
}

static reward_rates *rates_of(xo_rates *rates, uint32_t reward);

static bool work_out_class(xo_number *out, reward_rates *r, uint32_t component, xo_context *ctx) {
    const xo_graph *graph = r->rates->graph;
    const xo_number_id only = only_amount(graph, component, r->earnings.reward);
    if (only != XO_SEVERAL) {
        xo_number_set(out, xo_chain_number(graph->chain, only));
        return true;
    }
    reward_rates *steps = rates_of(r->rates, XO_STEPS);
    const uint32_t home = r->rates->destinations[component].home;
    xo_number length;
    xo_number_init(&length);
    const bool ok = round_total(out, &r->earnings, r->homeward, home, ctx) &&
                    round_total(&length, &steps->earnings, steps->homeward, home, ctx) &&
                    xo_number_div(out, out, &length, ctx);
    xo_number_clear(&length);
    return ok;
}

static bool rate_of_class(const xo_number **out, reward_rates *r, uint32_t component,
                          xo_context *ctx) {
    class_rate *rate = &r->classes[r->rates->class_number[component]];
    *out = &rate->value;
    if (xo_effort_equal(&rate->effort, &ctx->effort)) {
        return true;
    }
    const bool ok = work_out_class(&rate->value, r, component, ctx);
    rate->effort = ok ? ctx->effort : (xo_effort){0};
    return ok;
}

/* The rate that the next step settles, by entering a closed class. */
static bool step_into_class(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    reward_rates *r = data;
    const xo_graph *graph = r->rates->graph;
    const xo_id_range arrows = xo_chain_arrows(graph->chain, NULL, state);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t next = xo_graph_target(graph, arrow);
        if (graph->closed[next]) {
            const xo_number *rate = NULL;
            if (!rate_of_class(&rate, r, next, ctx)) {
                return false;
            }
            const xo_number_id chance = graph->chain->arrows.items[arrow].chance;
            xo_number_addmul(out, xo_chain_number(graph->chain, chance), rate, ctx);
        }
    }
    return true;
}

static reward_rates *rates_of(xo_rates *rates, uint32_t reward) {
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

bool xo_rates_value(xo_number *out, xo_rates *rates, uint32_t start, uint32_t reward,
                    xo_context *ctx) {
    const xo_destination goes = rates->destinations[rates->graph->component[start]];
    if (goes.ending != XO_ABSENT) {
        return xo_fail(ctx, XO_INVALID, "there is no long-run rate, since play can end at %s",
                       xo_chain_name(rates->graph->chain, goes.ending).text) ||
               xo_cure(ctx, "lead back to the start from there, or ask for the mean of the reward "
                            "over the mean of steps");
    }
    reward_rates *r = rates_of(rates, reward);
    if (goes.home == XO_SEVERAL) {
        return xo_solution_value(out, r->mixed, start, ctx);
    }
    const xo_number *rate = NULL;
    const bool ok = rate_of_class(&rate, r, rates->graph->component[goes.home], ctx);
    xo_number_set(out, rate);
    return ok;
}
