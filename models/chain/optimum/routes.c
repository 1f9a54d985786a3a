#include "models/chain/routes.h"

bool xo_choice_is_idle(const xo_chain *chain, uint32_t state, uint32_t choice) {
    const xo_run arrows = xo_choice_arrows(chain, choice);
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
    const xo_run left = xo_choice_arrows(chain, a);
    const xo_run right = xo_choice_arrows(chain, b);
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

/* XO_STOP stands after the last state. */
static uint32_t slot_of(const xo_chain *chain, uint32_t arrow) {
    return FLINT_MIN(chain->arrows.items[arrow].target, xo_chain_state_count(chain));
}

void xo_routes_init(xo_routes *routes, const xo_chain *chain) {
    const uint32_t count = xo_chain_state_count(chain);
    *routes = (xo_routes){chain, XO_NEW(uint32_t, xo_chain_choice_count(chain)),
                          XO_NEW(uint32_t, count + 3), XO_NEW(uint32_t, chain->arrows.count)};
    for (uint32_t arrow = 0; arrow < chain->arrows.count; arrow++) {
        routes->first[slot_of(chain, arrow) + 2]++;
    }
    for (uint32_t slot = 1; slot < count + 3; slot++) {
        routes->first[slot] += routes->first[slot - 1];
    }
    for (uint32_t state = 0; state < count; state++) {
        const xo_run choices = xo_chain_choices(chain, state);
        for (uint32_t choice = choices.first; choice < choices.end; choice++) {
            routes->owner[choice] = state;
            const xo_run arrows = xo_choice_arrows(chain, choice);
            for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
                routes->choices[routes->first[slot_of(chain, arrow) + 1]++] = choice;
            }
        }
    }
}

void xo_routes_clear(xo_routes *routes) {
    xo_free(routes->owner);
    xo_free(routes->first);
    xo_free(routes->choices);
}

bool *xo_routes_all(const xo_routes *routes) {
    const uint32_t count = xo_chain_choice_count(routes->chain);
    bool *usable = XO_NEW(bool, count);
    memset(usable, true, count);
    return usable;
}

void xo_routes_select_first(const xo_routes *routes, const bool *usable, uint32_t *selection) {
    for (uint32_t choice = xo_chain_choice_count(routes->chain); choice-- > 0;) {
        if (usable[choice]) {
            const uint32_t state = routes->owner[choice];
            selection[state] = choice - routes->chain->first_choice.items[state];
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

static search search_from(const xo_routes *routes, xo_targets targets) {
    const uint32_t count = xo_chain_state_count(routes->chain);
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

/* The places in routes->choices of those that lead to the next slot of the queue. */
static xo_run next_entries(search *s, const xo_routes *routes) {
    const uint32_t slot = s->queue.items[s->done++];
    return (xo_run){routes->first[slot], routes->first[slot + 1]};
}

/* The state has such a choice. */
static uint32_t first_that_leads(const xo_chain *chain, uint32_t state, const bool *usable,
                                 const bool *marked) {
    const uint32_t first = chain->first_choice.items[state];
    for (uint32_t choice = first;; choice++) {
        const xo_run arrows = xo_choice_arrows(chain, choice);
        for (uint32_t arrow = arrows.first; usable[choice] && arrow < arrows.end; arrow++) {
            if (marked[slot_of(chain, arrow)]) {
                return choice - first;
            }
        }
    }
}

bool *xo_routes_lead(const xo_routes *routes, xo_targets ends, const bool *usable,
                     uint32_t *selection) {
    const xo_chain *chain = routes->chain;
    search s = search_from(routes, ends);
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
        for (xo_run entries = next_entries(&s, routes); entries.first < entries.end;) {
            const uint32_t choice = routes->choices[entries.first++];
            const uint32_t state = routes->owner[choice];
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

bool *xo_routes_shun(const xo_routes *routes, xo_targets bad, const bool *safe, bool *usable) {
    uint32_t *left = XO_NEW(uint32_t, xo_chain_state_count(routes->chain));
    for (uint32_t choice = 0; choice < xo_chain_choice_count(routes->chain); choice++) {
        usable[choice] = usable[choice] && !bad.states[routes->owner[choice]];
        left[routes->owner[choice]] += usable[choice];
    }
    search s = search_from(routes, bad);
    while (s.done < s.queue.count) {
        for (xo_run entries = next_entries(&s, routes); entries.first < entries.end;) {
            const uint32_t choice = routes->choices[entries.first++];
            const uint32_t state = routes->owner[choice];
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

bool xo_routes_keep_sure(const xo_routes *routes, xo_targets ends, bool *usable, xo_context *ctx) {
    const xo_chain *chain = routes->chain;
    const uint32_t count = xo_chain_state_count(chain);
    for (uint32_t choice = 0; choice < xo_chain_choice_count(chain); choice++) {
        usable[choice] = usable[choice] && !xo_choice_is_idle(chain, routes->owner[choice], choice);
    }
    uint32_t *selection = XO_NEW(uint32_t, count);
    bool ok = true;
    for (uint32_t before = XO_ABSENT, losses = 0; ok && losses != before;) {
        bool *lost = xo_routes_lead(routes, ends, usable, selection);
        before = losses;
        losses = !ends.stop;
        for (uint32_t state = 0; state < count; state++) {
            lost[state] = !lost[state];
            losses += lost[state];
        }
        xo_free(xo_routes_shun(routes, (xo_targets){lost, !ends.stop}, ends.states, usable));
        xo_free(lost);
        ok = xo_work(ctx, count);
    }
    xo_free(selection);
    return ok;
}
