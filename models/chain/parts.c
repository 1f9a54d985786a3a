#include "models/chain/parts.h"

#include "models/chain/graph.h"

/* A part is spelt state by state, in the order of a search from its first: the number of arrows,
 * and each one's target, chance and amount. Parts with the same spelling have the same total. */
typedef struct {
    xo_total total;
    const bool *settled;
    uint32_t *number; /* of each state in its part, from 1; 0 until it is met */
    xo_ids queue;
    xo_ids spellings; /* of the distinct parts, and then of the one under way */
    XO_ARRAY(size_t) ends;
    xo_index index;
    xo_parts parts;
} speller;

static bool ends_play(const speller *s, uint32_t target) {
    return target == XO_STOP || s->settled[target];
}

static void spell(speller *s, uint32_t first, uint32_t next_cut) {
    const xo_chain *chain = s->total.chain;
    s->queue.count = 0;
    *XO_PUSH(s->queue) = first;
    s->number[first] = 1;
    for (size_t i = 0; !s->settled[first] && i < s->queue.count; i++) {
        const xo_id_range arrows = xo_chain_arrows(chain, NULL, s->queue.items[i]);
        *XO_PUSH(s->spellings) = arrows.end - arrows.first;
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t target = chain->arrows.items[arrow].target;
            const bool stops = target == next_cut || ends_play(s, target);
            if (!stops && !s->number[target]) {
                *XO_PUSH(s->queue) = target;
                s->number[target] = (uint32_t)s->queue.count;
            }
            *XO_PUSH(s->spellings) = stops ? XO_STOP : s->number[target] - 1;
            *XO_PUSH(s->spellings) = chain->arrows.items[arrow].chance;
            *XO_PUSH(s->spellings) = xo_chain_amount(chain, s->total.reward, arrow);
        }
    }
}

static bool is_spelt_alike(const void *key, uint32_t part) {
    const speller *s = key;
    const size_t *ends = s->ends.items;
    const size_t first = ends[s->parts.count];
    const size_t length = s->spellings.count - first;
    return ends[part + 1] - ends[part] == length &&
           memcmp(s->spellings.items + ends[part], s->spellings.items + first,
                  length * sizeof(uint32_t)) == 0;
}

static void build(xo_chain *out, const speller *s, size_t first) {
    const xo_chain *chain = s->total.chain;
    xo_chain_init(out, NULL, NULL);
    if (first == s->spellings.count) {
        xo_chain_add_state(out);
    }
    for (size_t i = first; i < s->spellings.count;) {
        xo_chain_add_state(out);
        xo_chain_add_choice(out);
        for (uint32_t arrows = s->spellings.items[i++]; arrows > 0; arrows--, i += 3) {
            const uint32_t *word = &s->spellings.items[i];
            xo_chain_add_arrow(out, word[0], xo_chain_share(out, xo_chain_number(chain, word[1])));
            xo_chain_set_amount(out, 0, xo_chain_share(out, xo_chain_number(chain, word[2])));
        }
    }
}

static void add_part(speller *s, uint32_t state, uint32_t next_cut) {
    const size_t first = s->spellings.count;
    spell(s, state, next_cut);
    uint64_t hash = 0;
    for (size_t i = first; i < s->spellings.count; i++) {
        hash = xo_hash_mix(hash, s->spellings.items[i]);
    }
    const uint32_t alike = xo_index_find(&s->index, hash, is_spelt_alike, s);
    if (alike != XO_ABSENT) {
        s->parts.items[alike].count++;
        s->spellings.count = first;
        return;
    }
    xo_index_add(&s->index, hash, (uint32_t)s->parts.count);
    *XO_PUSH(s->ends) = s->spellings.count;
    xo_part *part = XO_PUSH(s->parts);
    part->count = 1;
    build(&part->chain, s, first);
}

/* Takes the components in the order of play. While none so far can end it, all play goes on to one
 * of the states that they lead to, and if there is only one, that is a cut state. Gives the last.
 */
static uint32_t add_parts_before_last_cut(speller *s) {
    const xo_chain *chain = s->total.chain;
    xo_graph graph;
    xo_graph_init(&graph, chain, NULL, NULL);
    bool *met = XO_NEW(bool, xo_chain_state_count(chain));
    uint32_t cut = s->total.start;
    met[cut] = true;
    size_t waiting = 1;
    bool may_end = s->settled[cut];
    for (uint32_t left = graph.component[cut] + 1; !may_end && left > 0; left--) {
        const xo_id_range places = xo_graph_places(&graph, left - 1);
        uint32_t entrance = XO_ABSENT;
        const bool alone = waiting == 1;
        for (uint32_t place = places.first; place < places.end; place++) {
            entrance = met[graph.states[place]] ? graph.states[place] : entrance;
            waiting -= met[graph.states[place]];
        }
        if (entrance != XO_ABSENT && entrance != cut && alone) {
            add_part(s, cut, entrance);
            cut = entrance;
        }
        for (uint32_t place = places.first; entrance != XO_ABSENT && place < places.end; place++) {
            const xo_id_range arrows = xo_graph_arrows(&graph, place);
            for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
                const uint32_t target = chain->arrows.items[arrow].target;
                if (ends_play(s, target)) {
                    may_end = true;
                } else if (graph.component[target] != left - 1 && !met[target]) {
                    met[target] = true;
                    waiting++;
                }
            }
        }
    }
    xo_free(met);
    xo_graph_clear(&graph);
    return cut;
}

xo_parts xo_total_parts(xo_total total, const bool *settled, bool cut) {
    speller s = {total, settled, .number = XO_NEW(uint32_t, xo_chain_state_count(total.chain))};
    *XO_PUSH(s.ends) = 0;
    add_part(&s, cut ? add_parts_before_last_cut(&s) : total.start, XO_STOP);
    xo_index_clear(&s.index);
    xo_free(s.number);
    xo_free(s.queue.items);
    xo_free(s.spellings.items);
    xo_free(s.ends.items);
    return s.parts;
}

void xo_parts_clear(xo_parts *parts) {
    for (size_t i = 0; i < parts->count; i++) {
        xo_chain_clear(&parts->items[i].chain);
    }
    xo_free(parts->items);
}
