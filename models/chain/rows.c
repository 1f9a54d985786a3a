#include "models/chain/rows.h"

#include "models/chain/graph.h"

#include <stdlib.h>

enum { CALL_WORK = 20, VISIT_WORK = 2, MOST_LIMBS = 1 << 27 /* held at once */ };

/* The chance that waits at a node with each total from `first` to `end` - 1. The buffer has room
 * for `room` totals from `base`, and is 0 outside the others. A cell is a whole product, of twice
 * the limbs of a value. Chances add up to less than 1, so no cell carries into the next, and one
 * long multiplication serves a whole row. */
typedef struct {
    ulong *cells;
    slong base, room;
    slong first, end;
} row;

typedef struct {
    const xo_walk *walk;
    slong limbs;
    row *rows;      /* of each node, and then of XO_SETTLED */
    ulong *chances; /* rounded down */
    ulong *taken;   /* cells whose low halves are values, and whose high halves are 0 */
    slong taken_room;
    slong held; /* cells of all the rows */
    double work, most_work;
    bool full;
} flow;

static size_t cell_bytes(const flow *f, slong cells) {
    return (size_t)(cells * 2 * f->limbs) * sizeof(ulong);
}

static ulong *cell_at(const flow *f, const row *r, slong total) {
    return r->cells + (total - r->base) * 2 * f->limbs;
}

static void drop(flow *f, row *r) {
    f->held -= r->room;
    xo_free(r->cells);
    *r = (row){0};
}

/* Makes the row hold these totals too, unless that is past a limit. */
static void widen(flow *f, row *r, slong first, slong end) {
    const slong waiting = r->end - r->first;
    if (waiting > 0) {
        first = FLINT_MIN(first, r->first);
        end = FLINT_MAX(end, r->end);
    }
    if (first < r->base || end > r->base + r->room) {
        const slong spare = (end - first) / 4 + 2;
        row wider = {.base = first - spare / 2, .room = end - first + 2 * spare};
        f->full |=
            end - first > XO_MOST_VALUES || (f->held + wider.room) * 2 * f->limbs > MOST_LIMBS;
        if (f->full) {
            return;
        }
        wider.cells = xo_allocate(1, cell_bytes(f, wider.room));
        if (waiting > 0) {
            memcpy(cell_at(f, &wider, r->first), cell_at(f, r, r->first), cell_bytes(f, waiting));
        }
        drop(f, r);
        f->held += wider.room;
        *r = wider;
    }
    r->first = first;
    r->end = end;
}

static bool is_negligible(const flow *f, const row *r, slong total) {
    return mpn_zero_p(cell_at(f, r, total) + f->limbs, f->limbs);
}

/* Empties the row below `end` into `taken`, rounded down and with no zeros at either end. Gives the
 * number of values, and the total of the first. */
static slong take(slong *first, flow *f, row *r, slong end) {
    const slong stop = FLINT_MIN(end, r->end);
    for (*first = r->first; *first < stop && is_negligible(f, r, *first);) {
        ++*first;
    }
    slong count = stop - *first;
    while (count > 0 && is_negligible(f, r, *first + count - 1)) {
        count--;
    }
    if (count > f->taken_room) {
        f->taken_room = 2 * count;
        xo_free(f->taken);
        f->taken = xo_allocate(1, cell_bytes(f, f->taken_room));
    }
    for (slong i = 0; i < count; i++) {
        mpn_copyi(f->taken + i * 2 * f->limbs, cell_at(f, r, *first + i) + f->limbs, f->limbs);
    }
    memset(cell_at(f, r, r->first), 0, cell_bytes(f, stop - r->first));
    f->work += CALL_WORK + (double)((stop - r->first) * 2 * f->limbs);
    r->first = stop;
    return count;
}

/* Moves on the chance that waits at the node with a total below `end`. */
static void advance(flow *f, uint32_t node, slong end) {
    const xo_id_range moves = xo_walk_moves(f->walk, node);
    slong first = 0;
    const slong count = take(&first, f, &f->rows[node], end);
    for (uint32_t i = moves.first; count > 0 && i < moves.end; i++) {
        const xo_walk_move *move = &f->walk->moves.items[i];
        row *target = &f->rows[FLINT_MIN(move->target, f->walk->count)];
        const slong total = first + fmpz_get_si(&move->amount);
        widen(f, target, total, total + count);
        for (slong j = 0; !f->full && j < f->limbs; j++) {
            mpn_addmul_1(cell_at(f, target, total) + j, f->taken, count * 2 * f->limbs - j,
                         f->chances[move->chance * f->limbs + j]);
        }
        f->work += CALL_WORK + (double)(count * 2 * f->limbs * f->limbs);
    }
    f->full |= f->work > f->most_work;
}

/* How many totals a pass over a component takes together. Any number gives lower bounds. With no
 * more than the least amount that leads back, each cell is complete when it is taken. */
static slong stride_of(const xo_walk *walk, const xo_graph *graph, uint32_t component) {
    const xo_id_range places = xo_graph_places(graph, component);
    slong stride = XO_MOST_VALUES;
    for (uint32_t place = places.first; place < places.end; place++) {
        const uint32_t node = graph->states[place];
        for (uint32_t i = walk->first.items[node]; i < walk->first.items[node + 1]; i++) {
            const xo_walk_move *move = &walk->moves.items[i];
            const slong amount = fmpz_get_si(&move->amount);
            if (move->target < walk->count && graph->component[move->target] == component) {
                if (amount < 0) {
                    return XO_MOST_VALUES;
                }
                stride = move->target >= node ? FLINT_MIN(stride, amount) : stride;
            }
        }
    }
    return stride;
}

static int compare_downward(const void *a, const void *b) {
    return (*(const uint32_t *)a < *(const uint32_t *)b) -
           (*(const uint32_t *)a > *(const uint32_t *)b);
}

/* Passes over the nodes in the order of their free moves, until no chance waits at any. */
static bool drain(flow *f, xo_graph *graph, uint32_t component, xo_context *ctx) {
    uint32_t *nodes = &graph->states[xo_graph_places(graph, component).first];
    const uint32_t size = xo_graph_size(graph, component);
    const slong stride = stride_of(f->walk, graph, component);
    qsort(nodes, size, sizeof *nodes, compare_downward);
    bool ok = true;
    while (ok && !f->full) {
        const double before = f->work;
        slong least = WORD_MAX;
        for (uint32_t i = 0; i < size; i++) {
            const row *r = &f->rows[nodes[i]];
            least = r->first < r->end ? FLINT_MIN(least, r->first) : least;
        }
        if (least == WORD_MAX) {
            break;
        }
        for (uint32_t i = 0; !f->full && i < size; i++) {
            const row *r = &f->rows[nodes[i]];
            if (r->first < FLINT_MIN(r->end, least + stride)) {
                advance(f, nodes[i], least + stride);
            }
        }
        f->work += VISIT_WORK * (double)size;
        ok = xo_work(ctx, 1 + (uint64_t)(f->work - before) / (uint64_t)ctx->effort.precision);
    }
    for (uint32_t i = 0; i < size; i++) {
        drop(f, &f->rows[nodes[i]]);
    }
    return ok;
}

/* Each is below 1, so that it fits. */
static ulong *round_chances(const xo_walk *walk, slong limbs) {
    ulong *chances = XO_NEW(ulong, walk->chances.count * (size_t)limbs);
    arf_t low, high;
    fmpz_t whole;
    arf_init(low);
    arf_init(high);
    fmpz_init(whole);
    for (size_t i = 0; i < walk->chances.count; i++) {
        ulong *chance = chances + i * (size_t)limbs;
        xo_number_bounds(low, high, &walk->chances.items[i], (limbs + 1) * FLINT_BITS);
        if (arf_cmp_si(low, 1) >= 0) {
            memset(chance, UINT8_MAX, (size_t)limbs * sizeof(ulong));
        } else if (arf_sgn(low) > 0) {
            arf_mul_2exp_si(low, low, limbs * FLINT_BITS);
            xo_float_whole(whole, low, ARF_RND_FLOOR);
            fmpz_get_ui_array(chance, limbs, whole);
        }
    }
    arf_clear(low);
    arf_clear(high);
    fmpz_clear(whole);
    return chances;
}

static void read_weights(xo_rows *out, flow *f) {
    row *settled = &f->rows[f->walk->count];
    out->count = settled->cells ? take(&out->first, f, settled, settled->end) : 0;
    out->weights = XO_NEW(fmpz, (size_t)out->count);
    for (slong i = 0; i < out->count; i++) {
        fmpz_set_ui_array(&out->weights[i], f->taken + i * 2 * f->limbs, f->limbs);
    }
}

bool xo_rows_init(xo_rows *out, const xo_walk *walk, slong limbs, double most_work,
                  xo_context *ctx) {
    *out = (xo_rows){0};
    for (size_t i = 0; i < walk->moves.count; i++) {
        if (fmpz_cmpabs(&walk->moves.items[i].amount, (const fmpz[]){XO_MOST_VALUES}) > 0) {
            return true;
        }
    }
    xo_chain shape;
    xo_graph graph;
    xo_walk_shape(&shape, walk, (const fmpz[]){XO_MOST_VALUES + 1});
    xo_graph_init(&graph, &shape, NULL, NULL);
    flow f = {walk, limbs, XO_NEW(row, walk->count + 1), round_chances(walk, limbs),
              .most_work = most_work};
    row *start = &f.rows[walk->start];
    widen(&f, start, 0, 1);
    memset(cell_at(&f, start, 0), UINT8_MAX, cell_bytes(&f, 1));
    bool ok = true;
    for (uint32_t done = 0; ok && done < graph.count; done++) {
        ctx->progress = (xo_progress){"adding up totals", done, .total = graph.count};
        ok = drain(&f, &graph, graph.count - 1 - done, ctx);
    }
    out->found = ok && !f.full;
    out->work = f.work;
    if (out->found) {
        read_weights(out, &f);
    }
    for (uint32_t node = 0; node <= walk->count; node++) {
        drop(&f, &f.rows[node]);
    }
    xo_free(f.rows);
    xo_free(f.chances);
    xo_free(f.taken);
    xo_graph_clear(&graph);
    xo_chain_clear(&shape);
    return ok;
}

void xo_rows_clear(xo_rows *rows) {
    for (slong i = 0; i < rows->count; i++) {
        fmpz_clear(&rows->weights[i]);
    }
    xo_free(rows->weights);
}
