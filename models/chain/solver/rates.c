/* The rate of a closed class is the mean total of a round over its mean length, whatever the
 * period. That of any other state is the mean of those of the classes that it comes to. */
#include "models/chain/solver/rates.h"

#include "models/chain/endless.h"

#define SEVERAL (XO_ABSENT - 1)

/* Where play goes from a component. */
typedef struct {
    uint32_t ending; /* a state at which it can end, or XO_ABSENT */
    uint32_t class;  /* the one closed class that it comes to, or SEVERAL */
    uint32_t number; /* of a closed class among them all */
} outlook;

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
    outlook *outlooks; /* of each component */
    uint32_t class_count;
    XO_ARRAY(reward_rates *) rewards;
};

static uint32_t merge(uint32_t known, uint32_t more) {
    return known == XO_ABSENT || known == more ? more : SEVERAL;
}

static outlook outlook_of(xo_rates *rates, uint32_t component) {
    const xo_graph *graph = rates->graph;
    const xo_id_range places = xo_graph_places(graph, component);
    outlook view = {XO_ABSENT, XO_ABSENT, XO_ABSENT};
    if (graph->closed[component]) {
        view = (outlook){XO_ABSENT, component, rates->class_count++};
    }
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        bool ends = arrows.first == arrows.end;
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next = xo_graph_target(graph, arrow);
            ends |= next == XO_ABSENT;
            if (next != XO_ABSENT && next != component) {
                view.ending = FLINT_MIN(view.ending, rates->outlooks[next].ending);
                view.class = merge(view.class, rates->outlooks[next].class);
            }
        }
        if (ends) {
            view.ending = FLINT_MIN(view.ending, graph->states[place]);
        }
    }
    return view;
}

xo_rates *xo_rates_new(const xo_graph *graph, xo_system *transient) {
    xo_rates *rates = XO_NEW(xo_rates, 1);
    *rates = (xo_rates){graph, transient, xo_homeward_system(graph),
                        .outlooks = XO_NEW(outlook, graph->count)};
    for (uint32_t component = 0; component < graph->count; component++) {
        rates->outlooks[component] = outlook_of(rates, component);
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
    xo_free(rates->outlooks);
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

static reward_rates *rates_of(xo_rates *rates, uint32_t reward);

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
    const bool ok = xo_round_total(out, &r->earnings, r->homeward, home, ctx) &&
                    xo_round_total(&length, &steps->earnings, steps->homeward, home, ctx) &&
                    xo_number_div(out, out, &length, ctx);
    xo_number_clear(&length);
    return ok;
}

/* NULL after a failure. */
static const xo_number *rate_of_class(reward_rates *r, uint32_t component, xo_context *ctx) {
    class_rate *rate = &r->classes[r->rates->outlooks[component].number];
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
    const outlook view = rates->outlooks[rates->graph->component[start]];
    if (view.ending != XO_ABSENT) {
        return xo_fail(ctx, XO_INVALID, "there is no long-run rate, since play can end at %s",
                       xo_chain_name(rates->graph->chain, view.ending).text) ||
               xo_cure(ctx, "lead back to the start from there, or ask for the mean of the reward "
                            "over the mean of steps");
    }
    reward_rates *r = rates_of(rates, reward);
    if (view.class == SEVERAL) {
        return xo_solution_value(out, r->mixed, start, ctx);
    }
    const xo_number *rate = rate_of_class(r, view.class, ctx);
    if (rate) {
        xo_number_set(out, rate);
    }
    return rate != NULL;
}
