/* Markowitz's rule: next goes a state with the least product of arrows in and arrows out.
 *
 * Two details keep fractions short. Leaving the component counts as an arrow, so that a ladder is
 * taken from the end that has no way out, and every reduced chance there is 1. Ties go to the state
 * changed last, so that one front advances, and long numbers meet only short ones. */
#include "models/chain/linear/plan.h"

#include <math.h>

enum {
    RANKS_PER_ARROW = 4,
    UNINDEXED_EDGES = 8, /* a row this short is quicker to search than to hash */
    LEAST_DENSE_SIZE = 32,
    DENSE_SHARE = 2, /* the rest is taken as full once each state touches one in this many */
};

/* An edge is never removed: those that remain at the end are the entries. Number 0 is no edge. */
typedef struct {
    uint32_t from;
    uint32_t to;
    uint32_t next_out;
    uint32_t next_in;
} edge;

typedef struct {
    uint32_t first_out;
    uint32_t first_in;
    uint32_t row_length;
    uint32_t outs; /* to and from states that remain */
    uint32_t ins;
    uint32_t rank;
    uint32_t previous; /* in the list of its rank */
    uint32_t next;
    uint32_t source_in; /* the last block that it was a source of, from 1 */
    uint32_t target_in;
    bool gone;
} node;

typedef struct {
    uint32_t size;
    node *nodes; /* the states, and one for all that lies outside */
    XO_ARRAY(edge) edges;
    xo_index index;  /* of the edges in long rows */
    uint32_t *ranks; /* the first node of each, or XO_ABSENT */
    uint32_t least_rank;
    size_t most_entries;
    uint32_t blocks; /* filled so far */
    xo_ids order;
    xo_ids sources; /* of the state being eliminated */
    xo_ids targets;
    xo_ids fresh; /* the targets that the state before did not have */
} planner;

typedef struct {
    const planner *p;
    uint32_t from;
    uint32_t to;
} edge_key;

static bool is_edge(const void *key, uint32_t id) {
    const edge_key *wanted = key;
    const edge *found = &wanted->p->edges.items[id];
    return found->from == wanted->from && found->to == wanted->to;
}

static uint64_t hash_of(uint32_t from, uint32_t to) {
    return xo_hash_mix(0, (uint64_t)from << 32 | to);
}

static bool is_connected(const planner *p, uint32_t from, uint32_t to) {
    uint32_t id = p->nodes[from].first_out;
    if (p->nodes[from].row_length > UNINDEXED_EDGES) {
        return xo_index_find(&p->index, hash_of(from, to), is_edge, &(edge_key){p, from, to}) !=
               XO_ABSENT;
    }
    while (id && p->edges.items[id].to != to) {
        id = p->edges.items[id].next_out;
    }
    return id != 0;
}

static void connect(planner *p, uint32_t from, uint32_t to) {
    if (from == to || is_connected(p, from, to)) {
        return;
    }
    const uint32_t id = (uint32_t)p->edges.count;
    *XO_PUSH(p->edges) = (edge){from, to, p->nodes[from].first_out, p->nodes[to].first_in};
    const uint32_t length = ++p->nodes[from].row_length;
    if (length == UNINDEXED_EDGES + 1) {
        for (uint32_t each = id; each; each = p->edges.items[each].next_out) {
            xo_index_add(&p->index, hash_of(from, p->edges.items[each].to), each);
        }
    } else if (length > UNINDEXED_EDGES) {
        xo_index_add(&p->index, hash_of(from, to), id);
    }
    p->nodes[from].first_out = id;
    p->nodes[from].outs++;
    p->nodes[to].first_in = id;
    p->nodes[to].ins++;
}

static uint32_t rank_of(const node *n) {
    return (uint32_t)(RANKS_PER_ARROW * sqrt((double)n->ins * n->outs));
}

static void enqueue(planner *p, uint32_t state) {
    node *n = &p->nodes[state];
    n->rank = rank_of(n);
    n->previous = XO_ABSENT;
    n->next = p->ranks[n->rank];
    if (n->next != XO_ABSENT) {
        p->nodes[n->next].previous = state;
    }
    p->ranks[n->rank] = state;
    p->least_rank = FLINT_MIN(p->least_rank, n->rank);
}

static void dequeue(planner *p, uint32_t state) {
    const node *n = &p->nodes[state];
    *(n->previous == XO_ABSENT ? &p->ranks[n->rank] : &p->nodes[n->previous].next) = n->next;
    if (n->next != XO_ABSENT) {
        p->nodes[n->next].previous = n->previous;
    }
}

static void requeue(planner *p, const xo_ids *states) {
    for (size_t i = 0; i < states->count; i++) {
        if (states->items[i] < p->size) {
            dequeue(p, states->items[i]);
            enqueue(p, states->items[i]);
        }
    }
}

static void remove_state(planner *p, uint32_t state) {
    dequeue(p, state);
    p->nodes[state].gone = true;
    *XO_PUSH(p->order) = state;
    p->sources.count = 0;
    p->targets.count = 0;
    const edge *edges = p->edges.items;
    for (uint32_t id = p->nodes[state].first_in; id; id = edges[id].next_in) {
        if (!p->nodes[edges[id].from].gone) {
            p->nodes[edges[id].from].outs--;
            *XO_PUSH(p->sources) = edges[id].from;
        }
    }
    for (uint32_t id = p->nodes[state].first_out; id; id = edges[id].next_out) {
        if (!p->nodes[edges[id].to].gone) {
            p->nodes[edges[id].to].ins--;
            *XO_PUSH(p->targets) = edges[id].to;
        }
    }
}

/* Fills the block of sources and targets. Most of it is usually the block before, which is full. */
static bool connect_all(planner *p, xo_context *ctx) {
    const xo_ids *sources = &p->sources;
    const xo_ids *targets = &p->targets;
    const uint32_t block = ++p->blocks;
    p->fresh.count = 0;
    for (size_t j = 0; j < targets->count; j++) {
        node *target = &p->nodes[targets->items[j]];
        if (block == 1 || target->target_in != block - 1) {
            *XO_PUSH(p->fresh) = targets->items[j];
        }
        target->target_in = block;
    }
    for (size_t i = 0; i < sources->count; i++) {
        node *source = &p->nodes[sources->items[i]];
        const xo_ids *missing = source->source_in == block - 1 ? &p->fresh : targets;
        source->source_in = block;
        for (size_t j = 0; j < missing->count; j++) {
            connect(p, sources->items[i], missing->items[j]);
        }
        /* The whole block is counted at once, so that one too large is never made. */
        if (FLINT_MAX(p->edges.count - 1 + p->size, sources->count * targets->count) >
            p->most_entries) {
            return xo_fail(ctx, XO_LIMIT,
                           "solving this chain passes the limit of %zu matrix entries",
                           p->most_entries) ||
                   xo_cure(ctx, "use fewer states, or fewer ways back to earlier states");
        }
        if (!xo_work(ctx, 1 + missing->count)) {
            return false;
        }
    }
    return true;
}

static bool fill_rest(planner *p, xo_context *ctx) {
    p->sources.count = 0;
    p->targets.count = 0;
    for (uint32_t state = 0; state < p->size; state++) {
        if (!p->nodes[state].gone) {
            *XO_PUSH(p->order) = state;
            *XO_PUSH(p->sources) = state;
            *XO_PUSH(p->targets) = state;
        }
    }
    *XO_PUSH(p->targets) = p->size;
    return connect_all(p, ctx);
}

static bool choose_order(planner *p, xo_context *ctx) {
    for (uint32_t left = p->size; left > 0; left--) {
        ctx->progress = (xo_progress){"ordering states", p->size - left, .total = p->size};
        while (p->ranks[p->least_rank] == XO_ABSENT) {
            p->least_rank++;
        }
        if (left >= LEAST_DENSE_SIZE && p->least_rank * DENSE_SHARE >= left * RANKS_PER_ARROW) {
            return fill_rest(p, ctx);
        }
        remove_state(p, p->ranks[p->least_rank]);
        if (!connect_all(p, ctx)) {
            return false;
        }
        requeue(p, &p->targets);
        requeue(p, &p->sources);
    }
    return true;
}

static void planner_init(planner *p, const xo_graph *graph, uint32_t component) {
    const uint32_t size = xo_graph_size(graph, component);
    const size_t ranks = (size_t)RANKS_PER_ARROW * size + 1;
    *p = (planner){.size = size, .nodes = XO_NEW(node, size + 1), .ranks = XO_NEW(uint32_t, ranks)};
    *XO_PUSH(p->edges) = (edge){0};
    for (size_t rank = 0; rank < ranks; rank++) {
        p->ranks[rank] = XO_ABSENT;
    }
    for (uint32_t row = 0; row < size; row++) {
        const xo_id_range arrows = xo_graph_arrows(graph, graph->first.items[component] + row);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            connect(p, row, xo_graph_column(graph, component, arrow));
        }
    }
    for (uint32_t row = 0; row < size; row++) {
        enqueue(p, row);
    }
}

static void reorder(xo_graph *graph, uint32_t component, const planner *p) {
    const uint32_t first = graph->first.items[component];
    uint32_t *old = XO_NEW(uint32_t, p->size);
    memcpy(old, &graph->states[first], p->size * sizeof *old);
    for (uint32_t row = 0; row < p->size; row++) {
        const uint32_t state = old[p->order.items[row]];
        graph->states[first + row] = state;
        graph->place[state] = first + row;
    }
    xo_free(old);
}

/* Going through the columns in order leaves each row sorted. */
static xo_plan *list_entries(const planner *p) {
    const edge *edges = p->edges.items;
    xo_plan *plan = XO_NEW(xo_plan, 1);
    *plan = (xo_plan){.size = p->size,
                      .first = XO_NEW(uint32_t, p->size + 1),
                      .diagonal = XO_NEW(uint32_t, p->size),
                      .columns = XO_NEW(uint32_t, p->edges.count + p->size)};
    uint32_t *next = XO_NEW(uint32_t, p->size); /* free entry of each node's row */
    for (uint32_t row = 0; row < p->size; row++) {
        plan->first[row + 1] = plan->first[row] + p->nodes[p->order.items[row]].row_length + 1;
        next[p->order.items[row]] = plan->first[row];
    }
    for (uint32_t column = 0; column <= p->size; column++) {
        const uint32_t state = column < p->size ? p->order.items[column] : p->size;
        for (uint32_t id = p->nodes[state].first_in; id; id = edges[id].next_in) {
            plan->columns[next[edges[id].from]++] = column;
        }
        if (column < p->size) {
            plan->diagonal[column] = next[state];
            plan->columns[next[state]++] = column;
        }
    }
    xo_free(next);
    return plan;
}

static void count_work(xo_plan *plan) {
    for (uint32_t row = 0; row < plan->size; row++) {
        for (uint32_t entry = plan->first[row]; entry <= plan->diagonal[row]; entry++) {
            const uint32_t column = plan->columns[entry];
            plan->products += plan->first[column + 1] - plan->diagonal[column] - 1;
        }
    }
}

xo_plan *xo_plan_new(xo_graph *graph, uint32_t component, size_t most_entries, xo_context *ctx) {
    planner p;
    planner_init(&p, graph, component);
    p.most_entries = most_entries;
    const bool ok = choose_order(&p, ctx);
    xo_index_clear(&p.index);
    xo_plan *plan = NULL;
    if (ok) {
        reorder(graph, component, &p);
        plan = list_entries(&p);
        count_work(plan);
    }
    xo_free(p.nodes);
    xo_free(p.edges.items);
    xo_free(p.ranks);
    xo_free(p.order.items);
    xo_free(p.sources.items);
    xo_free(p.targets.items);
    xo_free(p.fresh.items);
    return plan;
}

void xo_plan_free(xo_plan *plan) {
    if (plan) {
        xo_free(plan->first);
        xo_free(plan->diagonal);
        xo_free(plan->columns);
        xo_free(plan);
    }
}
