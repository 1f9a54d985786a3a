/* With T the total and A the event of arriving, moment k of a state is the mean of T^k on A and of
 * 0 elsewhere. Moment 0 is the chance of A. An arrow that earns r turns the moments (h, u, w) of
 * its target into (h, r h + u, r^2 h + 2 r u + w). */
#include "models/chain/solver/moments.h"

#include "models/chain/endless.h"

typedef enum { CHANCE, FIRST, SECOND, ORDERS } order;

struct xo_moments {
    xo_graph *graph;
    xo_earnings earnings;
    const xo_arrival *given; /* NULL when every play counts */
    const xo_moments *plain; /* those that hold once arrival is certain */
    bool *endless; /* for each component: it leads to a closed class that earns; NULL if given */
    xo_solution *solutions[ORDERS]; /* from FIRST */
};

/* Play at a state, which may be XO_STOP, with the moments that hold there. */
typedef struct {
    const xo_moments *moments; /* NULL when it cannot arrive */
    uint32_t state;
} position;

static position position_at(const xo_moments *m, uint32_t state) {
    const xo_fate fate = m->given ? xo_arrival_fate(m->given, state) : XO_ARRIVES;
    return (position){fate == XO_ARRIVES ? m->plain : fate == XO_MISSES ? NULL : m, state};
}

static bool is_endless(const xo_moments *plain, uint32_t state) {
    return plain->endless[plain->graph->component[state]];
}

/* On a state from which the total has no mean, it is XO_INVALID with no message of use. */
static bool moment(xo_number *out, position at, order k, xo_context *ctx) {
    const xo_moments *m = at.moments;
    if (k == CHANCE && m->given) {
        return xo_arrival_chance(out, m->given, at.state, ctx);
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
static bool by_arrow(xo_number *out, const xo_moments *m, uint32_t arrow, order k,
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

static bool side(xo_number *out, const xo_moments *m, uint32_t state, order k, xo_context *ctx) {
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

xo_moments *xo_moments_new(xo_graph *graph, xo_system *transient, uint32_t reward) {
    xo_moments *m = XO_NEW(xo_moments, 1);
    *m = (xo_moments){graph, .earnings = {graph->chain, NULL, reward}, .plain = m,
                      .endless = xo_endless_find(graph, reward)};
    m->solutions[FIRST] = xo_solution_new(transient, xo_step_earnings, &m->earnings);
    m->solutions[SECOND] = xo_solution_new(transient, second_side, m);
    return m;
}

xo_moments *xo_moments_given(const xo_moments *plain, const xo_arrival *given) {
    xo_moments *m = XO_NEW(xo_moments, 1);
    *m = (xo_moments){plain->graph, .earnings = plain->earnings, .given = given, .plain = plain};
    m->solutions[FIRST] = xo_solution_new(given->system, first_side, m);
    m->solutions[SECOND] = xo_solution_new(given->system, second_side, m);
    return m;
}

void xo_moments_free(xo_moments *moments) {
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
    const bool ok = xo_endless_fail(graph, &classes, start.moments->earnings.reward, ctx);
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
static bool mean_power(xo_number *out, const xo_moments *m, uint32_t start, order k,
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

bool xo_moments_mean(xo_number *out, const xo_moments *moments, uint32_t start, xo_context *ctx) {
    return mean_power(out, moments, start, FIRST, ctx);
}

/* The subtraction loses twice the bits of mean / deviation. Summing the squared deviations of
 * single steps would lose those of the number of steps, which on a ladder is astronomical. */
bool xo_moments_variance(xo_number *out, const xo_moments *moments, uint32_t start,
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
