#include "models/chain/tracked.h"

#include "models/chain/elimination.h"
#include "numeric/functions.h"

static const xo_method BY_TERMS = {"eliminating states with their dependence on what varies",
                                   "none for a formula; slopes are bounded operation by operation",
                                   "docs/methods/formulas.md"};

/* ---- Arrows that may have chance 0 ---- */

typedef struct {
    const xo_chain *chain;
    bool *positive; /* for each number of the chain that is a chance */
    bool *ends;     /* for each slot: play can end from it by arrows of positive chance */
    xo_predecessors predecessors;
    xo_ids reached; /* the slots that are marked, in that order */
} support;

static bool demand_positive(support *s, xo_number_id chance, xo_context *ctx) {
    const xo_number *x = xo_chain_number(s->chain, chance);
    return s->positive[chance] ||
           (xo_number_demand(&s->positive[chance], x, XO_GREATER, &XO_NUMBER_ZERO, ctx) &&
            s->positive[chance]) ||
           xo_imprecise(ctx, x->doubt, "a chance that play needs in order to end may be 0");
}

static void mark_ending(support *s, uint32_t slot) {
    if (!s->ends[slot]) {
        s->ends[slot] = true;
        *XO_PUSH(s->reached) = slot;
    }
}

/* Marks the states with an arrow of positive chance into the slot. Gives the chance of some other
 * arrow into it from a state that is not marked, or XO_ZERO_ID. */
static xo_number_id spread_from(support *s, uint32_t slot) {
    const xo_predecessors *back = &s->predecessors;
    xo_number_id wanted = XO_ZERO_ID;
    for (uint32_t i = back->first[slot]; i < back->first[slot + 1]; i++) {
        const uint32_t state = back->owner[back->choices[i]];
        const xo_id_range arrows = xo_choice_arrows(s->chain, back->choices[i]);
        for (uint32_t arrow = arrows.first; !s->ends[state] && arrow < arrows.end; arrow++) {
            const xo_number_id chance = s->chain->arrows.items[arrow].chance;
            if (xo_arrow_slot(s->chain, arrow) == slot && s->positive[chance]) {
                mark_ending(s, state);
            } else if (xo_arrow_slot(s->chain, arrow) == slot) {
                wanted = chance;
            }
        }
    }
    return wanted;
}

static bool mark_all_ending(support *s, xo_context *ctx) {
    const xo_chain *chain = s->chain;
    const uint32_t count = xo_chain_state_count(chain);
    mark_ending(s, count);
    for (uint32_t state = 0; state < count; state++) {
        const xo_id_range choices = xo_chain_choices(chain, state);
        if (choices.first == choices.end || xo_choice_is_idle(chain, state, choices.first)) {
            mark_ending(s, state);
        }
    }
    for (;;) {
        for (size_t i = 0; i < s->reached.count; i++) {
            spread_from(s, s->reached.items[i]);
        }
        xo_number_id wanted = XO_ZERO_ID;
        for (size_t i = 0; wanted == XO_ZERO_ID && i < s->reached.count; i++) {
            wanted = spread_from(s, s->reached.items[i]);
        }
        if (wanted == XO_ZERO_ID) {
            return true;
        }
        if (!demand_positive(s, wanted, ctx) || !xo_work(ctx, count)) {
            return false;
        }
    }
}

bool xo_chain_demand_support(const xo_chain *chain, xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(chain);
    support s = {chain, XO_NEW(bool, chain->numbers.count), .ends = XO_NEW(bool, count + 1)};
    bool all = true;
    for (size_t i = 0; i < chain->arrows.count; i++) {
        const xo_number_id id = chain->arrows.items[i].chance;
        s.positive[id] =
            s.positive[id] || xo_number_signs(xo_chain_number(chain, id), ctx) == XO_POSITIVE;
        all = all && s.positive[id];
    }
    bool has_choices = false;
    for (uint32_t state = 0; state < count; state++) {
        const xo_id_range choices = xo_chain_choices(chain, state);
        has_choices |= choices.end - choices.first > 1;
    }
    bool ok = true;
    if (!all && !has_choices) {
        xo_predecessors_init(&s.predecessors, chain);
        ok = mark_all_ending(&s, ctx);
        xo_predecessors_clear(&s.predecessors);
    }
    for (uint32_t state = 0; ok && !all && state < count; state++) {
        const uint32_t *first = &chain->first_choice.items[state];
        const uint32_t end = s.ends[state] ? 0 : chain->first_arrow.items[first[1]];
        for (uint32_t arrow = chain->first_arrow.items[first[0]]; ok && arrow < end; arrow++) {
            ok = xo_arrow_slot(chain, arrow) == state ||
                 demand_positive(&s, chain->arrows.items[arrow].chance, ctx);
        }
    }
    xo_free(s.positive);
    xo_free(s.ends);
    xo_free(s.reached.items);
    return ok;
}

/* ---- Numbers as a ring for the elimination, whose data is the context ---- */

static void *new_zeros(void *data, size_t count) {
    (void)data;
    return xo_numbers_new(count);
}

static void release(void *data, void *elements, size_t count) {
    (void)data;
    xo_numbers_free(elements, count);
}

static void add_product(xo_number *sum, const xo_number *a, const xo_number *b, xo_context *ctx) {
    if (xo_number_is_zero(sum)) {
        xo_number_mul(sum, a, b, ctx);
    } else if (!xo_number_is_zero(a) && !xo_number_is_zero(b)) {
        xo_number_addmul(sum, a, b, ctx);
    }
}

static bool add_multiple(void *data, xo_open_row row, const void *factor, xo_row_part part,
                         xo_context *ctx) {
    (void)data;
    for (uint32_t i = 0; i < part.count; i++) {
        if (part.columns[i] != row.own_column) {
            add_product((xo_number *)row.elements + row.entry_of[part.columns[i]], factor,
                        (const xo_number *)part.elements + i, ctx);
        }
    }
    return xo_work(ctx, part.count + 1);
}

/* The pivot is the chance of leaving, which is positive since the chain has its support. */
static bool divide_by_sum(void *data, void *diagonal, uint32_t later, xo_context *ctx) {
    (void)data;
    xo_number *row = diagonal;
    for (uint32_t i = 1; i <= later; i++) {
        xo_number_add(row, row, &row[i], ctx);
    }
    bool ok = true;
    for (uint32_t i = 1; ok && i <= later; i++) {
        xo_number_set(&row[i], later == 1 ? &XO_NUMBER_ONE : &row[i]);
        ok = later == 1 || xo_number_div(&row[i], &row[i], row, ctx);
    }
    ok = ok && xo_number_div(row, &XO_NUMBER_ONE, row, ctx);
    return ok;
}

static bool add_products(void *data, void *sum, xo_row_part part, const void *x, xo_context *ctx) {
    (void)data;
    for (uint32_t i = 0; i < part.count; i++) {
        add_product(sum, (const xo_number *)part.elements + i,
                    (const xo_number *)x + part.columns[i], ctx);
    }
    return xo_work(ctx, part.count + 1);
}

static void multiply(void *ctx, void *x, const void *y) {
    xo_number_mul(x, x, y, ctx);
}

static const xo_ring NUMBERS = {sizeof(xo_number), new_zeros,    release,  add_multiple,
                                divide_by_sum,     add_products, multiply, NULL};

/* ---- Solutions ---- */

struct xo_tracked_solution {
    xo_graph graph; /* its own, since ordering moves the places */
    xo_right_side side;
    void *data;
    xo_number *values; /* for each state */
    bool *solved;      /* for each component */
    bool declined;
};

xo_tracked_solution *xo_tracked_solution_new(const xo_graph *graph, xo_right_side side,
                                             void *data) {
    const uint32_t count = xo_chain_state_count(graph->chain);
    xo_tracked_solution *s = XO_NEW(xo_tracked_solution, 1);
    *s = (xo_tracked_solution){.side = side, .data = data, .values = xo_numbers_new(count)};
    bool *inside = XO_NEW(bool, count);
    for (uint32_t state = 0; state < count; state++) {
        inside[state] = graph->component[state] != XO_ABSENT;
    }
    xo_graph_init(&s->graph, graph->chain, graph->selection, inside);
    s->solved = XO_NEW(bool, s->graph.count);
    xo_free(inside);
    return s;
}

void xo_tracked_solution_free(xo_tracked_solution *solution) {
    if (solution) {
        xo_numbers_free(solution->values, xo_chain_state_count(solution->graph.chain));
        xo_graph_clear(&solution->graph);
        xo_free(solution->solved);
        xo_free(solution);
    }
}

static const xo_number *chance_of(const xo_graph *graph, uint32_t arrow) {
    return xo_chain_number(graph->chain, graph->chain->arrows.items[arrow].chance);
}

typedef struct {
    const xo_graph *graph;
    uint32_t component;
} component_rows;

/* Loops are left out, since the pivot is the sum of the rest. */
static bool read_row(xo_open_row row, void *source, xo_context *ctx) {
    const component_rows *rows = source;
    const xo_graph *graph = rows->graph;
    const xo_id_range arrows =
        xo_graph_arrows(graph, graph->first.items[rows->component] + row.own_column);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t column = xo_graph_column(graph, rows->component, arrow);
        if (column != row.own_column) {
            xo_number *entry = (xo_number *)row.elements + row.entry_of[column];
            xo_number_add(entry, entry, chance_of(graph, arrow), ctx);
        }
    }
    return true;
}

/* The components that one question adds, whose states are numbered from 0 in that order. */
typedef struct {
    xo_ids components;
    xo_pattern **patterns;
    xo_ids states;
    uint32_t *row; /* of each of those states */
    xo_number *b;  /* with the values of the states that were solved before */
    xo_number *x;
    XO_ARRAY(xo_equation_entry) entries;
} batch;

static bool order_batch(batch *fresh, xo_tracked_solution *s, xo_context *ctx) {
    xo_graph *graph = &s->graph;
    double room = ctx->tracker->room;
    for (size_t i = 0; i < fresh->components.count; i++) {
        const uint32_t component = fresh->components.items[i];
        const xo_id_range places = xo_graph_places(graph, component);
        if (graph->closed[component]) {
            return xo_fail(ctx, XO_INVALID, "the value is undefined: play never gets away from %s",
                           xo_chain_name(graph->chain, graph->states[places.first]).text);
        }
        if (room < 0 || !xo_pattern_within(&fresh->patterns[i], graph, component,
                                           XO_MOST_CHAIN_ENTRIES, room, ctx)) {
            s->declined = ctx->failure.status != XO_STOPPED;
            return false;
        }
        const xo_pattern *pattern = fresh->patterns[i];
        room -= (double)(pattern->products + 2 * (uint64_t)pattern->first[pattern->size]);
        for (uint32_t place = places.first; place < places.end; place++) {
            fresh->row[graph->states[place]] = (uint32_t)fresh->states.count;
            *XO_PUSH(fresh->states) = graph->states[place];
        }
    }
    return true;
}

static bool state_equations(batch *fresh, const xo_tracked_solution *s, xo_context *ctx) {
    const xo_graph *graph = &s->graph;
    for (uint32_t row = 0; row < fresh->states.count; row++) {
        const uint32_t state = fresh->states.items[row];
        if (!s->side(&fresh->b[row], s->data, state, ctx) || !xo_work(ctx, 1)) {
            return false;
        }
        const xo_id_range arrows = xo_graph_arrows(graph, graph->place[state]);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next = xo_graph_target(graph, arrow);
            const uint32_t target = graph->chain->arrows.items[arrow].target;
            if (next != XO_ABSENT && s->solved[next]) {
                add_product(&fresh->b[row], chance_of(graph, arrow), &s->values[target], ctx);
            } else if (next != XO_ABSENT) {
                *XO_PUSH(fresh->entries) =
                    (xo_equation_entry){row, fresh->row[target], chance_of(graph, arrow)};
            }
        }
    }
    return true;
}

static bool solve_batch(batch *fresh, const xo_graph *graph, xo_context *ctx) {
    bool ok = true;
    size_t entry = 0;
    for (uint32_t i = 0, first = 0; ok && i < fresh->components.count; i++) {
        const xo_pattern *pattern = fresh->patterns[i];
        for (uint32_t row = first; row < first + pattern->size; row++) {
            xo_number_set(&fresh->x[row], &fresh->b[row]);
            for (; entry < fresh->entries.count && fresh->entries.items[entry].row == row;
                 entry++) {
                const xo_equation_entry *onward = &fresh->entries.items[entry];
                if (onward->column < first) {
                    add_product(&fresh->x[row], onward->chance, &fresh->x[onward->column], ctx);
                }
            }
        }
        xo_factors *factors = NULL;
        ok = xo_eliminate(&factors, &NUMBERS, ctx, pattern, read_row,
                          &(component_rows){graph, fresh->components.items[i]}, ctx) &&
             xo_factors_solve(&fresh->x[first], factors, XO_ABSENT, ctx);
        xo_factors_free(factors);
        first += pattern->size;
    }
    return ok;
}

static bool solve_reached(xo_tracked_solution *s, uint32_t component, xo_context *ctx) {
    batch fresh = {.components = xo_graph_reached(&s->graph, component, s->solved),
                   .row = XO_NEW(uint32_t, xo_chain_state_count(s->graph.chain))};
    fresh.patterns = XO_NEW(xo_pattern *, fresh.components.count);
    bool ok = order_batch(&fresh, s, ctx);
    const size_t count = fresh.states.count;
    fresh.b = xo_numbers_new(count);
    fresh.x = xo_numbers_new(count);
    ok = ok && state_equations(&fresh, s, ctx);
    xo_tracker *tracker = ctx->tracker;
    tracker->sure = true;
    ok = ok && solve_batch(&fresh, &s->graph, ctx);
    tracker->sure = false;
    if (ok && tracker->rules->solved) {
        xo_strings names = {0};
        for (size_t row = 0; ctx->trace && s->graph.chain->namer && row < count; row++) {
            *XO_PUSH(names) =
                xo_string_copy(xo_chain_name(s->graph.chain, fresh.states.items[row]).text);
        }
        tracker->rules->solved(tracker,
                               &(xo_linear_equations){count, fresh.x, fresh.b, fresh.entries.items,
                                                      fresh.entries.count, names.items},
                               ctx);
        xo_strings_clear(&names);
    }
    for (size_t row = 0; ok && row < count; row++) {
        xo_number_swap(&s->values[fresh.states.items[row]], &fresh.x[row]);
    }
    for (size_t i = 0; i < fresh.components.count; i++) {
        s->solved[fresh.components.items[i]] = ok;
        xo_pattern_free(fresh.patterns[i]);
    }
    xo_numbers_free(fresh.b, count);
    xo_numbers_free(fresh.x, count);
    xo_free((void *)fresh.patterns);
    xo_free(fresh.components.items);
    xo_free(fresh.states.items);
    xo_free(fresh.entries.items);
    xo_free(fresh.row);
    return ok;
}

bool xo_tracked_value(bool *done, xo_number *out, xo_tracked_solution *solution, uint32_t state,
                      xo_context *ctx) {
    const uint32_t component = solution->graph.component[state];
    const xo_progress outer = ctx->progress;
    *done = solution->solved[component] ||
            (!solution->declined && solve_reached(solution, component, ctx));
    ctx->progress = outer;
    if (*done) {
        xo_number_set(out, &solution->values[state]);
        xo_method_note(&ctx->methods, &BY_TERMS);
    }
    return *done || (solution->declined && xo_require_plain(XO_VARIED, "so large a game", ctx));
}

/* ---- The first so many steps ---- */

bool xo_tracks_steps(bool *tracks, const xo_chain *chain, uint64_t steps, xo_context *ctx) {
    *tracks = xo_tracks_within(chain->doubt, (double)steps * (double)chain->arrows.count, ctx);
    return *tracks || xo_require_plain(chain->doubt, "play of so many steps", ctx);
}

static bool step_back(xo_number *out, const xo_finite_horizon *problem, const xo_number *later,
                      uint32_t state, xo_context *ctx) {
    const xo_chain *chain = problem->chain;
    const xo_id_range choices = xo_chain_choices(chain, state);
    xo_number_set(out, &later[state]);
    xo_number mean;
    xo_number_init(&mean);
    bool ok = true;
    const bool held = problem->held && problem->held[state];
    for (uint32_t choice = choices.first; ok && !held && choice < choices.end; choice++) {
        const xo_id_range arrows = xo_choice_arrows(chain, choice);
        xo_number_set_si(&mean, 0);
        for (uint32_t i = arrows.first; i < arrows.end; i++) {
            const xo_number *chance = xo_chain_number(chain, chain->arrows.items[i].chance);
            add_product(&mean, chance, &later[xo_arrow_slot(chain, i)], ctx);
            if (problem->reward != XO_NO_REWARD) {
                add_product(&mean, chance,
                            xo_chain_number(chain, xo_chain_amount(chain, problem->reward, i)),
                            ctx);
            }
        }
        if (choice == choices.first) {
            xo_number_swap(out, &mean);
        } else {
            ok = (problem->sense == XO_MAXIMIZE ? xo_number_max : xo_number_min)(out, out, &mean,
                                                                                 ctx);
        }
    }
    xo_number_clear(&mean);
    return ok;
}

bool xo_tracked_horizon(xo_number *out, const xo_finite_horizon *problem, const xo_number *stop,
                        xo_id_range wanted, xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(problem->chain);
    xo_number *later = xo_numbers_new(count + 1);
    for (uint32_t state = 0; state < count; state++) {
        xo_number_set(&later[state], problem->ends ? &problem->ends[state]
                                     : problem->targets && problem->targets[state]
                                         ? &XO_NUMBER_ONE
                                         : &XO_NUMBER_ZERO);
    }
    bool ok = true;
    for (uint64_t step = 0; ok && step < problem->steps; step++) {
        xo_number *now = xo_numbers_new(count + 1);
        xo_number_set(&later[count], stop);
        for (uint32_t state = 0; ok && state < count; state++) {
            ok = step_back(&now[state], problem, later, state, ctx);
        }
        xo_numbers_free(later, count + 1);
        later = now;
        ok = ok && xo_work(ctx, problem->chain->arrows.count);
    }
    for (uint32_t state = wanted.first; state < wanted.end; state++) {
        xo_number_swap(&out[state - wanted.first], &later[state]);
    }
    xo_numbers_free(later, count + 1);
    return ok;
}
