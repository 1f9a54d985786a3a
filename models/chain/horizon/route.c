#include "models/chain/horizon/route.h"

static bool never_leaves(const xo_chain *chain, uint32_t state) {
    const xo_id_range arrows = xo_chain_arrows(chain, NULL, state);
    bool stays = true;
    for (uint32_t arrow = arrows.first; stays && arrow < arrows.end; arrow++) {
        stays = chain->arrows.items[arrow].target == state;
    }
    return stays;
}

/* Finds the slots that play reaches, and counts the arrows into each. */
static void find_reached(xo_route *route, uint32_t *entries) {
    const uint32_t first = xo_route_slot(route, route->start);
    if (first != XO_ABSENT) {
        *XO_PUSH(route->reached) = first;
    }
    for (size_t i = 0; i < route->reached.count; i++) {
        const uint32_t slot = route->reached.items[i];
        if (route->rests[slot]) {
            route->arrows++;
            continue;
        }
        const xo_id_range arrows = xo_chain_arrows(route->chain, NULL, slot);
        route->arrows += arrows.end - arrows.first;
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next = xo_route_slot(route, route->chain->arrows.items[arrow].target);
            if (next != XO_ABSENT && entries[next]++ == 0 && next != first) {
                *XO_PUSH(route->reached) = next;
            }
        }
    }
}

/* Takes away, layer by layer, the slots that no arrow enters. Any that are left lie on or past a
 * cycle. */
static uint64_t longest_play(const xo_route *route, uint32_t *entries) {
    xo_ids taken = {0};
    if (route->reached.count > 0 && entries[route->reached.items[0]] == 0) {
        *XO_PUSH(taken) = route->reached.items[0];
    }
    uint64_t layers = 0;
    for (size_t i = 0, layer_end = 0; i < taken.count; i++) {
        if (i == layer_end) {
            layers++;
            layer_end = taken.count;
        }
        const uint32_t slot = taken.items[i];
        const xo_id_range arrows =
            route->rests[slot] ? (xo_id_range){0, 0} : xo_chain_arrows(route->chain, NULL, slot);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next = xo_route_slot(route, route->chain->arrows.items[arrow].target);
            if (next != XO_ABSENT && --entries[next] == 0) {
                *XO_PUSH(taken) = next;
            }
        }
    }
    xo_free(taken.items);
    return taken.count == route->reached.count ? layers : UINT64_MAX;
}

void xo_route_init(xo_route *route, const xo_chain *chain, uint32_t start, xo_targets targets,
                   xo_route_kind kind) {
    const uint32_t count = xo_chain_state_count(chain);
    *route = (xo_route){chain,
                        kind,
                        start,
                        count,
                        XO_NEW(bool, count),
                        targets.stop,
                        .rests = XO_NEW(bool, count + 1)};
    memcpy(route->states, targets.states, count * sizeof(bool));
    for (uint32_t slot = 0; slot <= count; slot++) {
        route->rests[slot] = slot == count || never_leaves(chain, slot);
    }
    uint32_t *entries = XO_NEW(uint32_t, count + 1);
    find_reached(route, entries);
    route->longest = longest_play(route, entries);
    xo_free(entries);
}

void xo_route_clear(xo_route *route) {
    xo_free(route->states);
    xo_free(route->rests);
    xo_free(route->reached.items);
}

bool xo_route_aims_at(const xo_route *route, xo_targets targets) {
    return route->stop == targets.stop &&
           memcmp(route->states, targets.states, route->outside * sizeof(bool)) == 0;
}
