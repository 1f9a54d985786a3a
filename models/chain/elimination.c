#include "models/chain/elimination.h"

#include <assert.h>
#include <math.h>

/* ---- The order, and its fill ---- */

/* Markowitz's rule: next goes a state with the least product of arrows in and arrows out.
 *
 * Two details keep fractions short. Leaving the component counts as an arrow, so that a ladder is
 * taken from the end that has no way out, and every reduced chance there is 1. Ties go to the state
 * changed last, so that one front advances, and long numbers meet only short ones. */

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
    uint32_t index; /* in `indexes`, for a long row */
    uint32_t outs;  /* to and from states that remain */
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
    XO_ARRAY(xo_index) indexes; /* of the columns of long rows that remain */
    uint32_t *ranks;            /* the first node of each, or XO_ABSENT */
    uint32_t least_rank;
    size_t most_entries;
    double spare_products;
    uint32_t blocks; /* filled so far */
    xo_ids order;
    xo_ids sources; /* of the state being eliminated */
    xo_ids targets;
    xo_ids fresh; /* the targets that the state before did not have */
} ordering;

static bool is_column(const void *key, uint32_t column) {
    return *(const uint32_t *)key == column;
}

/* NULL for a short row. Each long row has an index of its own, which stays in the cache while the
 * row is filled. */
static xo_index *index_of(const ordering *p, uint32_t row) {
    return p->nodes[row].row_length > UNINDEXED_EDGES ? &p->indexes.items[p->nodes[row].index]
                                                      : NULL;
}

static bool is_connected(const ordering *p, uint32_t from, uint32_t to) {
    const xo_index *index = index_of(p, from);
    if (index) {
        return xo_index_find(index, to, is_column, &to) != XO_ABSENT;
    }
    uint32_t id = p->nodes[from].first_out;
    while (id && p->edges.items[id].to != to) {
        id = p->edges.items[id].next_out;
    }
    return id != 0;
}

static void connect(ordering *p, uint32_t from, uint32_t to) {
    if (from == to || is_connected(p, from, to)) {
        return;
    }
    const uint32_t id = (uint32_t)p->edges.count;
    *XO_PUSH(p->edges) = (edge){from, to, p->nodes[from].first_out, p->nodes[to].first_in};
    const uint32_t length = ++p->nodes[from].row_length;
    if (length == UNINDEXED_EDGES + 1) {
        p->nodes[from].index = (uint32_t)p->indexes.count;
        *XO_PUSH(p->indexes) = (xo_index){0};
        for (uint32_t each = id; each; each = p->edges.items[each].next_out) {
            xo_index_add(index_of(p, from), p->edges.items[each].to, p->edges.items[each].to);
        }
    } else if (length > UNINDEXED_EDGES) {
        xo_index_add(index_of(p, from), to, to);
    }
    p->nodes[from].first_out = id;
    p->nodes[from].outs++;
    p->nodes[to].first_in = id;
    p->nodes[to].ins++;
}

static uint32_t rank_of(const node *n) {
    return (uint32_t)(RANKS_PER_ARROW * sqrt((double)n->ins * n->outs));
}

static void enqueue(ordering *p, uint32_t state) {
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

static void dequeue(ordering *p, uint32_t state) {
    const node *n = &p->nodes[state];
    *(n->previous == XO_ABSENT ? &p->ranks[n->rank] : &p->nodes[n->previous].next) = n->next;
    if (n->next != XO_ABSENT) {
        p->nodes[n->next].previous = n->previous;
    }
}

static void requeue(ordering *p, const xo_ids *states) {
    for (size_t i = 0; i < states->count; i++) {
        if (states->items[i] < p->size) {
            dequeue(p, states->items[i]);
            enqueue(p, states->items[i]);
        }
    }
}

static void remove_state(ordering *p, uint32_t state) {
    dequeue(p, state);
    p->nodes[state].gone = true;
    if (index_of(p, state)) {
        xo_index_clear(index_of(p, state));
    }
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
static bool connect_all(ordering *p, xo_context *ctx) {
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

static bool fills_in_too_much(xo_context *ctx) {
    return xo_imprecise(ctx, XO_ROUNDED, "this chain fills in too much");
}

static bool spend_products(ordering *p, double products, xo_context *ctx) {
    p->spare_products -= products;
    return p->spare_products >= 0 || fills_in_too_much(ctx);
}

static bool fill_rest(ordering *p, xo_context *ctx) {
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
    return spend_products(p, pow((double)p->sources.count, 3) / 3, ctx) && connect_all(p, ctx);
}

/* If each state that is left has d arrows or more each way, the rest of the order has left d / 2
 * pairs of entries to share out. So its products are at least left (d / 2)^2 if arrows come in
 * pairs, and this is taken as the forecast for any graph. */
static bool foresee_products(const ordering *p, uint32_t left, xo_context *ctx) {
    const double arrows = (double)p->least_rank / RANKS_PER_ARROW;
    return left * arrows * arrows / 4 <= p->spare_products || fills_in_too_much(ctx);
}

static bool choose_order(ordering *p, xo_context *ctx) {
    for (uint32_t left = p->size; left > 0; left--) {
        ctx->progress = (xo_progress){"ordering states", p->size - left, .total = p->size};
        while (p->ranks[p->least_rank] == XO_ABSENT) {
            p->least_rank++;
        }
        if (!foresee_products(p, left, ctx)) {
            return false;
        }
        if (left >= LEAST_DENSE_SIZE && p->least_rank * DENSE_SHARE >= left * RANKS_PER_ARROW) {
            return fill_rest(p, ctx);
        }
        remove_state(p, p->ranks[p->least_rank]);
        if (!spend_products(p, (double)(p->sources.count * p->targets.count), ctx) ||
            !connect_all(p, ctx)) {
            return false;
        }
        requeue(p, &p->targets);
        requeue(p, &p->sources);
    }
    return true;
}

static void ordering_init(ordering *p, const xo_graph *graph, uint32_t component) {
    const uint32_t size = xo_graph_size(graph, component);
    const size_t ranks = (size_t)RANKS_PER_ARROW * size + 1;
    *p =
        (ordering){.size = size, .nodes = XO_NEW(node, size + 1), .ranks = XO_NEW(uint32_t, ranks)};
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

static void reorder(xo_graph *graph, uint32_t component, const ordering *p) {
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
static xo_pattern *list_entries(const ordering *p) {
    const edge *edges = p->edges.items;
    xo_pattern *pattern = XO_NEW(xo_pattern, 1);
    *pattern = (xo_pattern){.size = p->size,
                            .first = XO_NEW(uint32_t, p->size + 1),
                            .diagonal = XO_NEW(uint32_t, p->size),
                            .columns = XO_NEW(uint32_t, p->edges.count + p->size)};
    uint32_t *next = XO_NEW(uint32_t, p->size); /* free entry of each node's row */
    for (uint32_t row = 0; row < p->size; row++) {
        pattern->first[row + 1] =
            pattern->first[row] + p->nodes[p->order.items[row]].row_length + 1;
        next[p->order.items[row]] = pattern->first[row];
    }
    for (uint32_t column = 0; column <= p->size; column++) {
        const uint32_t state = column < p->size ? p->order.items[column] : p->size;
        for (uint32_t id = p->nodes[state].first_in; id; id = edges[id].next_in) {
            pattern->columns[next[edges[id].from]++] = column;
        }
        if (column < p->size) {
            pattern->diagonal[column] = next[state];
            pattern->columns[next[state]++] = column;
        }
    }
    xo_free(next);
    return pattern;
}

static void count_products(xo_pattern *pattern) {
    for (uint32_t row = 0; row < pattern->size; row++) {
        for (uint32_t entry = pattern->first[row]; entry <= pattern->diagonal[row]; entry++) {
            const uint32_t column = pattern->columns[entry];
            pattern->products += pattern->first[column + 1] - pattern->diagonal[column] - 1;
        }
    }
}

bool xo_pattern_markowitz(xo_pattern **out, xo_graph *graph, uint32_t component,
                          size_t most_entries, xo_context *ctx) {
    return xo_pattern_within(out, graph, component, most_entries, HUGE_VAL, ctx);
}

bool xo_pattern_within(xo_pattern **out, xo_graph *graph, uint32_t component, size_t most_entries,
                       double most_products, xo_context *ctx) {
    ordering p;
    ordering_init(&p, graph, component);
    p.most_entries = most_entries;
    p.spare_products = most_products;
    const bool ok = choose_order(&p, ctx);
    for (size_t i = 0; i < p.indexes.count; i++) {
        xo_index_clear(&p.indexes.items[i]);
    }
    xo_free(p.indexes.items);
    if (ok) {
        reorder(graph, component, &p);
        *out = list_entries(&p);
        count_products(*out);
    }
    xo_free(p.nodes);
    xo_free(p.edges.items);
    xo_free(p.ranks);
    xo_free(p.order.items);
    xo_free(p.sources.items);
    xo_free(p.targets.items);
    xo_free(p.fresh.items);
    return ok;
}

xo_pattern *xo_pattern_in_order(bool *filled, uint32_t size) {
    xo_pattern *pattern = XO_NEW(xo_pattern, 1);
    *pattern = (xo_pattern){size, XO_NEW(uint32_t, size + 1), .diagonal = XO_NEW(uint32_t, size)};
    xo_ids columns = {0};
    for (uint32_t row = 0; row < size; row++) {
        bool *marks = &filled[(size_t)row * (size + 1)];
        for (uint32_t column = 0; column <= size; column++) {
            if (column == row) {
                pattern->diagonal[row] = (uint32_t)columns.count;
            } else if (!marks[column]) {
                continue;
            }
            *XO_PUSH(columns) = column;
            if (column < row) {
                for (uint32_t entry = pattern->diagonal[column] + 1;
                     entry < pattern->first[column + 1]; entry++) {
                    marks[columns.items[entry]] = true;
                }
            }
        }
        pattern->first[row + 1] = (uint32_t)columns.count;
    }
    pattern->columns = columns.items;
    count_products(pattern);
    return pattern;
}

void xo_pattern_add_exits(xo_pattern *pattern) {
    uint32_t *columns = XO_NEW(uint32_t, (size_t)pattern->first[pattern->size] + pattern->size);
    uint32_t count = 0;
    for (uint32_t row = 0, old = 0; row < pattern->size; row++) {
        pattern->diagonal[row] += count - old;
        for (; old < pattern->first[row + 1]; old++) {
            columns[count++] = pattern->columns[old];
        }
        if (columns[count - 1] != pattern->size) {
            columns[count++] = pattern->size;
        }
        pattern->first[row + 1] = count;
    }
    xo_free(pattern->columns);
    pattern->columns = columns;
    pattern->products = 0;
    count_products(pattern);
}

void xo_pattern_free(xo_pattern *pattern) {
    if (pattern) {
        xo_free(pattern->first);
        xo_free(pattern->diagonal);
        xo_free(pattern->columns);
        xo_free(pattern);
    }
}

/* ---- Factors and substitution ---- */

static void *element(const xo_ring *ring, void *elements, uint32_t index) {
    return (char *)elements + index * ring->element_size;
}

static xo_row_part part_of(const xo_factors *f, uint32_t first, uint32_t end) {
    return (xo_row_part){element(f->ring, f->elements, first), &f->pattern->columns[first],
                         end - first};
}

/* Reads a row, takes in the rows of the earlier states that it leads to, and divides it. */
static bool eliminate_row(const xo_factors *f, uint32_t row, uint32_t *entry_of,
                          xo_row_reader read_row, void *source, xo_context *ctx) {
    const xo_pattern *pattern = f->pattern;
    const uint32_t diagonal = pattern->diagonal[row];
    const uint32_t end = pattern->first[row + 1];
    for (uint32_t entry = pattern->first[row]; entry < end; entry++) {
        entry_of[pattern->columns[entry]] = entry;
    }
    const xo_open_row open = {f->elements, entry_of, row};
    bool ok = read_row(open, source, ctx);
    for (uint32_t entry = pattern->first[row]; ok && entry < diagonal; entry++) {
        const uint32_t earlier = pattern->columns[entry];
        ok = f->ring->add_multiple(
            f->data, open, element(f->ring, f->elements, entry),
            part_of(f, pattern->diagonal[earlier] + 1, pattern->first[earlier + 1]), ctx);
    }
    return ok && f->ring->divide_by_pivot(f->data, element(f->ring, f->elements, diagonal),
                                          end - diagonal - 1, ctx);
}

bool xo_eliminate(xo_factors **out, const xo_ring *ring, void *data, const xo_pattern *pattern,
                  xo_row_reader read_row, void *source, xo_context *ctx) {
    xo_factors *f = XO_NEW(xo_factors, 1);
    *f = (xo_factors){ring, data, pattern, ring->new_zeros(data, pattern->first[pattern->size])};
    uint32_t *entry_of = XO_NEW(uint32_t, pattern->size + 1);
    bool ok = true;
    for (uint32_t row = 0; ok && row < pattern->size; row++) {
        ctx->progress = (xo_progress){"eliminating states", row, .total = pattern->size};
        ok = eliminate_row(f, row, entry_of, read_row, source, ctx);
    }
    xo_free(entry_of);
    if (!ok) {
        xo_factors_free(f);
        return false;
    }
    *out = f;
    return true;
}

void xo_factors_free(xo_factors *factors) {
    if (factors) {
        const xo_pattern *pattern = factors->pattern;
        factors->ring->release(factors->data, factors->elements, pattern->first[pattern->size]);
        xo_free(factors);
    }
}

/* One past a row's last entry that leads to a state; x is 0 beyond the states. */
static uint32_t end_within(const xo_pattern *pattern, uint32_t row) {
    const uint32_t end = pattern->first[row + 1];
    return pattern->columns[end - 1] == pattern->size ? end - 1 : end;
}

/* With y the result of the forward substitution, x(only) is the sum of passing(k) y(k), where
 * passing(k) is the chance of going from `only` to k by the divided rows. On a ladder each term
 * shares its denominator with the sum so far, so the gcds are shorter than in back substitution. */
static bool substitute_one(void *x, const xo_factors *f, uint32_t only, xo_context *ctx) {
    const xo_ring *ring = f->ring;
    const xo_pattern *pattern = f->pattern;
    void *passing = ring->new_zeros(f->data, pattern->size);
    ring->set_one(f->data, element(ring, passing, only));
    bool ok = true;
    for (uint32_t row = only; ok && row < pattern->size; row++) {
        const xo_row_part passed = {element(ring, passing, row), &row, 1};
        ok = row == only || ring->add_products(f->data, element(ring, x, only), passed, x, ctx);
        const uint32_t end = end_within(pattern, row);
        for (uint32_t entry = pattern->diagonal[row] + 1; ok && entry < end; entry++) {
            const xo_row_part onward = {element(ring, f->elements, entry), &row, 1};
            ok = ring->add_products(f->data, element(ring, passing, pattern->columns[entry]),
                                    onward, passing, ctx);
        }
    }
    ring->release(f->data, passing, pattern->size);
    return ok;
}

bool xo_factors_solve(void *x, const xo_factors *factors, uint32_t only, xo_context *ctx) {
    const xo_ring *ring = factors->ring;
    const xo_pattern *pattern = factors->pattern;
    assert(only == XO_ABSENT || only < pattern->size);
    for (uint32_t row = 0; row < pattern->size; row++) {
        const xo_row_part earlier = part_of(factors, pattern->first[row], pattern->diagonal[row]);
        if (!ring->add_products(factors->data, element(ring, x, row), earlier, x, ctx)) {
            return false;
        }
        ring->multiply(factors->data, element(ring, x, row),
                       element(ring, factors->elements, pattern->diagonal[row]));
    }
    if (only != XO_ABSENT) {
        return substitute_one(x, factors, only, ctx);
    }
    bool ok = true;
    for (uint32_t row = pattern->size; ok && row-- > 0;) {
        const xo_row_part later =
            part_of(factors, pattern->diagonal[row] + 1, end_within(pattern, row));
        ok = ring->add_products(factors->data, element(ring, x, row), later, x, ctx);
    }
    return ok;
}
