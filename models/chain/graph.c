#include "models/chain/graph.h"

#include <stdlib.h>

xo_targets xo_targets_copy(bool **marks, const xo_chain *chain, xo_targets targets) {
    *marks = NULL;
    if (targets.states) {
        *marks = XO_NEW(bool, xo_chain_state_count(chain));
        memcpy(*marks, targets.states, xo_chain_state_count(chain) * sizeof(bool));
    }
    return (xo_targets){*marks, targets.stop};
}

bool xo_targets_equal(const xo_chain *chain, xo_targets a, xo_targets b) {
    if (!a.states || !b.states) {
        return a.states == b.states;
    }
    return a.stop == b.stop &&
           memcmp(a.states, b.states, xo_chain_state_count(chain) * sizeof(bool)) == 0;
}

/* ---- Strongly connected components ---- */

typedef struct {
    uint32_t state;
    uint32_t lowest;    /* visit that it is known to reach */
    xo_id_range arrows; /* yet to follow */
} frame;

/* Tarjan's algorithm, with its stack on the heap. */
typedef struct {
    xo_graph *graph;
    const bool *inside;
    uint32_t *visit; /* of each state, from 1 */
    uint32_t visits;
    XO_ARRAY(frame) path;
    xo_ids open; /* visited, and in no component yet */
} tarjan;

static void enter(tarjan *s, uint32_t state) {
    s->visit[state] = ++s->visits;
    *XO_PUSH(s->open) = state;
    *XO_PUSH(s->path) =
        (frame){state, s->visits, xo_chain_arrows(s->graph->chain, s->graph->selection, state)};
}

static void add_component(tarjan *s, uint32_t root) {
    xo_graph *graph = s->graph;
    uint32_t place = graph->first.items[graph->count];
    uint32_t state = XO_ABSENT;
    while (state != root) {
        state = s->open.items[--s->open.count];
        graph->component[state] = graph->count;
        graph->place[state] = place;
        graph->states[place++] = state;
    }
    *XO_PUSH(graph->first) = place;
    graph->count++;
}

static void search_from(tarjan *s, uint32_t root) {
    enter(s, root);
    while (s->path.count > 0) {
        frame *top = &s->path.items[s->path.count - 1];
        if (top->arrows.first == top->arrows.end) {
            s->path.count--;
            if (top->lowest == s->visit[top->state]) {
                add_component(s, top->state);
            } else {
                top[-1].lowest = FLINT_MIN(top[-1].lowest, top->lowest);
            }
            continue;
        }
        const uint32_t target = s->graph->chain->arrows.items[top->arrows.first++].target;
        if (target == XO_STOP || (s->inside && !s->inside[target])) {
            continue;
        }
        if (!s->visit[target]) {
            enter(s, target);
        } else if (s->graph->component[target] == XO_ABSENT) {
            top->lowest = FLINT_MIN(top->lowest, s->visit[target]);
        }
    }
}

static bool is_closed(const xo_graph *graph, uint32_t component) {
    const xo_id_range places = xo_graph_places(graph, component);
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            if (xo_graph_target(graph, arrow) != component) {
                return false;
            }
        }
    }
    return true;
}

void xo_graph_init(xo_graph *graph, const xo_chain *chain, const uint32_t *selection,
                   const bool *inside) {
    const uint32_t count = xo_chain_state_count(chain);
    *graph = (xo_graph){.chain = chain,
                        .selection = selection,
                        .component = XO_NEW(uint32_t, count),
                        .states = XO_NEW(uint32_t, count),
                        .place = XO_NEW(uint32_t, count)};
    *XO_PUSH(graph->first) = 0;
    for (uint32_t state = 0; state < count; state++) {
        graph->component[state] = XO_ABSENT;
    }
    tarjan s = {.graph = graph, .inside = inside, .visit = XO_NEW(uint32_t, count)};
    for (uint32_t state = 0; state < count; state++) {
        if (!s.visit[state] && (!inside || inside[state])) {
            search_from(&s, state);
        }
    }
    xo_free(s.visit);
    xo_free(s.path.items);
    xo_free(s.open.items);
    graph->seen = XO_NEW(bool, graph->count);
    graph->closed = XO_NEW(bool, graph->count);
    for (uint32_t component = 0; component < graph->count; component++) {
        graph->closed[component] = is_closed(graph, component);
    }
}

void xo_graph_init_choices(xo_graph *graph, const xo_chain *chain, const bool *inside) {
    xo_chain merged = {.arrows = chain->arrows};
    for (uint32_t state = 0; state <= xo_chain_state_count(chain); state++) {
        *XO_PUSH(merged.first_choice) = state;
        *XO_PUSH(merged.first_arrow) = chain->first_arrow.items[chain->first_choice.items[state]];
    }
    xo_graph_init(graph, &merged, NULL, inside);
    graph->chain = chain;
    xo_free(merged.first_choice.items);
    xo_free(merged.first_arrow.items);
}

void xo_graph_clear(xo_graph *graph) {
    xo_free(graph->component);
    xo_free(graph->states);
    xo_free(graph->place);
    xo_free(graph->first.items);
    xo_free(graph->closed);
    xo_free(graph->seen);
}

static int compare_ids(const void *a, const void *b) {
    const uint32_t left = *(const uint32_t *)a;
    const uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

xo_ids xo_graph_reached(xo_graph *graph, uint32_t start, const bool *barred) {
    xo_ids reached = {0};
    *XO_PUSH(reached) = start;
    graph->seen[start] = true;
    for (size_t i = 0; i < reached.count; i++) {
        const xo_id_range places = xo_graph_places(graph, reached.items[i]);
        for (uint32_t place = places.first; place < places.end; place++) {
            const xo_id_range arrows = xo_graph_arrows(graph, place);
            for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
                const uint32_t next = xo_graph_target(graph, arrow);
                if (next != XO_ABSENT && !graph->seen[next] && !(barred && barred[next])) {
                    graph->seen[next] = true;
                    *XO_PUSH(reached) = next;
                }
            }
        }
    }
    for (size_t i = 0; i < reached.count; i++) {
        graph->seen[reached.items[i]] = false;
    }
    qsort(reached.items, reached.count, sizeof *reached.items, compare_ids);
    return reached;
}

/* With the goal taken out, the states of a component share their fate. */
xo_fate *xo_fates(const xo_chain *chain, xo_targets goal) {
    const uint32_t count = xo_chain_state_count(chain);
    xo_fate *fates = XO_NEW(xo_fate, count + 1);
    bool *others = XO_NEW(bool, count);
    for (uint32_t state = 0; state < count; state++) {
        others[state] = !goal.states[state];
        fates[state] = goal.states[state] ? XO_ARRIVES : 0;
    }
    fates[count] = goal.stop ? XO_ARRIVES : XO_MISSES;
    xo_graph graph;
    xo_graph_init(&graph, chain, NULL, others);
    for (uint32_t component = 0; component < graph.count; component++) {
        const xo_id_range places = xo_graph_places(&graph, component);
        xo_fate shared = graph.closed[component] ? XO_MISSES : 0;
        for (uint32_t place = places.first; place < places.end; place++) {
            const xo_id_range arrows = xo_graph_arrows(&graph, place);
            for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
                shared |= fates[xo_arrow_slot(chain, arrow)];
            }
        }
        for (uint32_t place = places.first; place < places.end; place++) {
            fates[graph.states[place]] = shared;
        }
    }
    xo_graph_clear(&graph);
    xo_free(others);
    return fates;
}

/* ---- Reachability with choices ---- */

void xo_visit_targets(xo_ids *queue, bool *seen, const xo_chain *chain, xo_id_range arrows) {
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t target = chain->arrows.items[arrow].target;
        if (target != XO_STOP && !seen[target]) {
            seen[target] = true;
            *XO_PUSH(*queue) = target;
        }
    }
}

bool xo_choice_is_idle(const xo_chain *chain, uint32_t state, uint32_t choice) {
    const xo_id_range arrows = xo_choice_arrows(chain, choice);
    bool idle = true;
    for (uint32_t arrow = arrows.first; idle && arrow < arrows.end; arrow++) {
        idle = chain->arrows.items[arrow].target == state;
    }
    return idle;
}

static bool same_number(const xo_chain *chain, xo_number_id a, xo_number_id b) {
    return a == b && xo_number_is_exact(xo_chain_number(chain, a));
}

bool xo_choices_are_twins(const xo_chain *chain, uint32_t reward, uint32_t a, uint32_t b) {
    const xo_id_range left = xo_choice_arrows(chain, a);
    const xo_id_range right = xo_choice_arrows(chain, b);
    const xo_arrow *arrows = chain->arrows.items;
    bool same = left.end - left.first == right.end - right.first;
    for (uint32_t i = left.first, j = right.first; same && i < left.end; i++, j++) {
        same = arrows[i].target == arrows[j].target &&
               same_number(chain, arrows[i].chance, arrows[j].chance) &&
               same_number(chain, xo_chain_amount(chain, reward, i),
                           xo_chain_amount(chain, reward, j));
    }
    return same;
}

void xo_predecessors_init(xo_predecessors *predecessors, const xo_chain *chain) {
    const uint32_t count = xo_chain_state_count(chain);
    *predecessors =
        (xo_predecessors){chain, XO_NEW(uint32_t, xo_chain_choice_count(chain)),
                          XO_NEW(uint32_t, count + 3), XO_NEW(uint32_t, chain->arrows.count)};
    for (uint32_t arrow = 0; arrow < chain->arrows.count; arrow++) {
        predecessors->first[xo_arrow_slot(chain, arrow) + 2]++;
    }
    for (uint32_t slot = 1; slot < count + 3; slot++) {
        predecessors->first[slot] += predecessors->first[slot - 1];
    }
    for (uint32_t state = 0; state < count; state++) {
        const xo_id_range choices = xo_chain_choices(chain, state);
        for (uint32_t choice = choices.first; choice < choices.end; choice++) {
            predecessors->owner[choice] = state;
            const xo_id_range arrows = xo_choice_arrows(chain, choice);
            for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
                predecessors->choices[predecessors->first[xo_arrow_slot(chain, arrow) + 1]++] =
                    choice;
            }
        }
    }
}

void xo_predecessors_clear(xo_predecessors *predecessors) {
    xo_free(predecessors->owner);
    xo_free(predecessors->first);
    xo_free(predecessors->choices);
}

bool *xo_all_choices(const xo_predecessors *predecessors) {
    const uint32_t count = xo_chain_choice_count(predecessors->chain);
    bool *usable = XO_NEW(bool, count);
    memset(usable, true, count);
    return usable;
}

void xo_select_first_usable(const xo_predecessors *predecessors, const bool *usable,
                            uint32_t *selection) {
    for (uint32_t choice = xo_chain_choice_count(predecessors->chain); choice-- > 0;) {
        if (usable[choice]) {
            const uint32_t state = predecessors->owner[choice];
            selection[state] = choice - predecessors->chain->first_choice.items[state];
        }
    }
}

/* A backward search, breadth first. */
typedef struct {
    bool *marked; /* for each slot */
    xo_ids queue;
    size_t done;
} search;

static void mark(search *s, uint32_t slot) {
    s->marked[slot] = true;
    *XO_PUSH(s->queue) = slot;
}

static search search_back_from(const xo_predecessors *predecessors, xo_targets targets) {
    const uint32_t count = xo_chain_state_count(predecessors->chain);
    search s = {.marked = XO_NEW(bool, count + 1)};
    if (targets.stop) {
        mark(&s, count);
    }
    for (uint32_t state = 0; targets.states && state < count; state++) {
        if (targets.states[state]) {
            mark(&s, state);
        }
    }
    return s;
}

/* The places in predecessors->choices of those that lead to the next slot of the queue. */
static xo_id_range next_entries(search *s, const xo_predecessors *predecessors) {
    const uint32_t slot = s->queue.items[s->done++];
    return (xo_id_range){predecessors->first[slot], predecessors->first[slot + 1]};
}

/* The state has such a choice. */
static uint32_t first_that_leads(const xo_chain *chain, uint32_t state, const bool *usable,
                                 const bool *marked) {
    const uint32_t first = chain->first_choice.items[state];
    for (uint32_t choice = first;; choice++) {
        const xo_id_range arrows = xo_choice_arrows(chain, choice);
        for (uint32_t arrow = arrows.first; usable[choice] && arrow < arrows.end; arrow++) {
            if (marked[xo_arrow_slot(chain, arrow)]) {
                return choice - first;
            }
        }
    }
}

bool *xo_can_reach(const xo_predecessors *predecessors, xo_targets ends, const bool *usable,
                   uint32_t *selection) {
    const xo_chain *chain = predecessors->chain;
    search s = search_back_from(predecessors, ends);
    xo_ids could_change = {0};
    size_t changed = 0;
    while (s.done < s.queue.count || changed < could_change.count) {
        if (s.done == s.queue.count) {
            const uint32_t state = could_change.items[changed++];
            if (!s.marked[state]) {
                selection[state] = first_that_leads(chain, state, usable, s.marked);
                mark(&s, state);
            }
            continue;
        }
        for (xo_id_range entries = next_entries(&s, predecessors); entries.first < entries.end;) {
            const uint32_t choice = predecessors->choices[entries.first++];
            const uint32_t state = predecessors->owner[choice];
            if (!usable[choice] || s.marked[state]) {
                continue;
            }
            if (choice == chain->first_choice.items[state] + selection[state]) {
                mark(&s, state);
            } else {
                *XO_PUSH(could_change) = state;
            }
        }
    }
    xo_free(could_change.items);
    xo_free(s.queue.items);
    return s.marked;
}

bool *xo_cannot_avoid(const xo_predecessors *predecessors, xo_targets bad, const bool *safe,
                      bool *usable) {
    uint32_t *left = XO_NEW(uint32_t, xo_chain_state_count(predecessors->chain));
    for (uint32_t choice = 0; choice < xo_chain_choice_count(predecessors->chain); choice++) {
        usable[choice] = usable[choice] && !bad.states[predecessors->owner[choice]];
        left[predecessors->owner[choice]] += usable[choice];
    }
    search s = search_back_from(predecessors, bad);
    while (s.done < s.queue.count) {
        for (xo_id_range entries = next_entries(&s, predecessors); entries.first < entries.end;) {
            const uint32_t choice = predecessors->choices[entries.first++];
            const uint32_t state = predecessors->owner[choice];
            if (usable[choice] && --left[state] == 0 && !(safe && safe[state])) {
                mark(&s, state);
            }
            usable[choice] = false;
        }
    }
    xo_free(left);
    xo_free(s.queue.items);
    return s.marked;
}

bool xo_keep_almost_sure(const xo_predecessors *predecessors, xo_targets ends, bool *usable,
                         xo_context *ctx) {
    const xo_chain *chain = predecessors->chain;
    const uint32_t count = xo_chain_state_count(chain);
    for (uint32_t choice = 0; choice < xo_chain_choice_count(chain); choice++) {
        usable[choice] =
            usable[choice] && !xo_choice_is_idle(chain, predecessors->owner[choice], choice);
    }
    uint32_t *selection = XO_NEW(uint32_t, count);
    bool ok = true;
    for (uint32_t before = XO_ABSENT, losses = 0; ok && losses != before;) {
        bool *lost = xo_can_reach(predecessors, ends, usable, selection);
        before = losses;
        losses = !ends.stop;
        for (uint32_t state = 0; state < count; state++) {
            lost[state] = !lost[state];
            losses += lost[state];
        }
        xo_free(xo_cannot_avoid(predecessors, (xo_targets){lost, !ends.stop}, ends.states, usable));
        xo_free(lost);
        ok = xo_work(ctx, count);
    }
    xo_free(selection);
    return ok;
}
