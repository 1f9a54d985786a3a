#include "models/chain/multifrontal.h"

#include "numeric/lanes.h"

#include <amd.h>
#include <assert.h>
#include <stdlib.h>

/* A front is a run of pivots and its border: the later states that they touch, in either direction.
 * States are known here by their rank in the order of elimination. */
typedef struct {
    uint32_t first; /* pivot */
    uint32_t pivots;
    uint32_t border;  /* its length */
    uint32_t child;   /* a front whose border begins at one of these pivots, or XO_ABSENT */
    uint32_t sibling; /* the next with the same parent, or XO_ABSENT */
    size_t listed;    /* where its border is in `borders` */
    size_t stored;    /* where it is in `factors`: the pivots' rows, then their border columns */
} front;

/* An entry of Q, kept with whichever of its two states goes first. */
typedef struct {
    uint32_t row;
    uint32_t column;
    double chance;
} entry;

struct xo_fronts {
    const xo_sparse *matrix;
    xo_fill fill;
    uint32_t *rows; /* of each rank */
    XO_ARRAY(front) fronts;
    xo_ids borders;  /* each in rising order */
    uint32_t widest; /* front, with its border */
    double *factors; /* NULL until they are whole */
};

/* ---- The order ---- */

/* The arrays of amd_2, the entry to AMD that allocates nothing and so stays within the guard. */
enum { START, LENGTH, PIVOTS, NEXT, ORDER, HEAD, ELEMENTS, DEGREE, MARKS, AMD_ARRAYS };

/* Lists the neighbours of each state, once each, and gives the length of all lists together. */
static int list_neighbours(int *lists, int *const *arrays, const xo_sparse *m) {
    int *start = arrays[START];
    int *length = arrays[LENGTH];
    for (uint32_t at = 0; at < m->first[m->size]; at++) {
        start[m->columns[at] + 1]++;
    }
    for (uint32_t row = 0; row < m->size; row++) {
        start[row + 1] += start[row] + (int)(m->first[row + 1] - m->first[row]);
    }
    for (uint32_t row = 0; row < m->size; row++) {
        for (uint32_t at = m->first[row]; at < m->first[row + 1]; at++) {
            const uint32_t column = m->columns[at];
            lists[start[row] + length[row]++] = (int)column;
            lists[start[column] + length[column]++] = (int)row;
        }
    }
    int used = 0;
    for (int row = 0; row < (int)m->size; row++) {
        const int *old = &lists[start[row]];
        start[row] = used;
        for (int i = 0; i < length[row]; i++) {
            if (arrays[MARKS][old[i]] != row + 1) {
                arrays[MARKS][old[i]] = row + 1;
                lists[used++] = old[i];
            }
        }
        length[row] = used - start[row];
    }
    return used;
}

/* AMD marks the last of each run of states that it eliminates together. */
xo_fronts *xo_fronts_new(const xo_sparse *matrix) {
    _Static_assert(5LL * XO_MOST_ARROWS / 2 + 2LL * XO_MOST_STATES < INT_MAX, "AMD counts in ints");
    const uint32_t size = matrix->size;
    const size_t room = 5 * (size_t)matrix->first[size] / 2 + 2 * (size_t)size;
    int *lists = XO_NEW(int, room + AMD_ARRAYS * ((size_t)size + 1));
    int *arrays[AMD_ARRAYS];
    for (size_t i = 0; i < AMD_ARRAYS; i++) {
        arrays[i] = &lists[room + i * (size + 1)];
    }
    const int used = list_neighbours(lists, arrays, matrix);
    double info[AMD_INFO];
    amd_2((int)size, arrays[START], lists, arrays[LENGTH], (int)room, used, arrays[PIVOTS],
          arrays[NEXT], arrays[ORDER], arrays[HEAD], arrays[ELEMENTS], arrays[DEGREE],
          arrays[MARKS], NULL, info);
    xo_fronts *f = XO_NEW(xo_fronts, 1);
    *f = (xo_fronts){
        matrix, {2 * info[AMD_LNZ] + size, info[AMD_NMULTSUBS_LU]}, .rows = XO_NEW(uint32_t, size)};
    for (uint32_t rank = 0, first = 0; rank < size; rank++) {
        f->rows[rank] = (uint32_t)arrays[ORDER][rank];
        if (arrays[PIVOTS][f->rows[rank]] > 0 || rank + 1 == size) {
            *XO_PUSH(f->fronts) = (front){.first = first, .pivots = rank + 1 - first};
            first = rank + 1;
        }
    }
    xo_free(lists);
    return f;
}

void xo_fronts_free(xo_fronts *fronts) {
    if (fronts) {
        xo_free(fronts->rows);
        xo_free(fronts->fronts.items);
        xo_free(fronts->borders.items);
        xo_free(fronts->factors);
        xo_free(fronts);
    }
}

xo_fill xo_fronts_fill(const xo_fronts *fronts) {
    return fronts->fill;
}

/* ---- Dense blocks ---- */

enum { TILE_ROWS = 4, TILE_COLUMNS = 2 * XO_LANES, PANEL = 16 };

/* x += factor y */
XO_INLINE void add_multiple(double *x, double factor, const double *y, size_t count) {
    size_t i = 0;
    for (; i + XO_LANES <= count; i += XO_LANES) {
        *(xo_lanes *)&x[i] += factor * *(const xo_lanes *)&y[i];
    }
    for (; i < count; i++) {
        x[i] += factor * y[i];
    }
}

XO_INLINE double dot(const double *x, const double *y, size_t count) {
    xo_lanes sums = {0};
    size_t i = 0;
    for (; i + XO_LANES <= count; i += XO_LANES) {
        sums += *(const xo_lanes *)&x[i] * *(const xo_lanes *)&y[i];
    }
    double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (; i < count; i++) {
        sum += x[i] * y[i];
    }
    return sum;
}

/* The matrix of a front, with a last column for leaving the component. Zeros pad it, so that a
 * tile may overhang. The diagonal is not used until it takes 1 / pivot. */
typedef struct {
    double *cells;
    size_t size;
    size_t pitch; /* from row to row */
} block;

/* tile += left above, where `left` has `depth` columns. */
XO_INLINE void update_tile(double *tile, const double *left, const double *above, size_t depth,
                           size_t pitch) {
    xo_lanes sums[TILE_ROWS][2];
#pragma GCC unroll 4
    for (size_t i = 0; i < TILE_ROWS; i++) {
        sums[i][0] = *(xo_lanes *)&tile[i * pitch];
        sums[i][1] = *(xo_lanes *)&tile[i * pitch + XO_LANES];
    }
    for (size_t k = 0; k < depth; k++) {
        const xo_lanes *terms = (const xo_lanes *)&above[k * pitch];
#pragma GCC unroll 4
        for (size_t i = 0; i < TILE_ROWS; i++) {
            sums[i][0] += left[i * pitch + k] * terms[0];
            sums[i][1] += left[i * pitch + k] * terms[1];
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < TILE_ROWS; i++) {
        *(xo_lanes *)&tile[i * pitch] = sums[i][0];
        *(xo_lanes *)&tile[i * pitch + XO_LANES] = sums[i][1];
    }
}

/* Eliminates the pivots first..end - 1, which leaves their rows and columns as xo_factors has. */
XO_INLINE void eliminate_panel(block b, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        double *row = &b.cells[i * b.pitch];
        for (size_t k = first; k < i; k++) {
            add_multiple(&row[k + 1], row[k], &b.cells[k * b.pitch + k + 1], b.size - k);
        }
        double pivot = 0;
        for (size_t j = i + 1; j <= b.size; j++) {
            pivot += row[j];
        }
        row[i] = 1 / pivot;
        for (size_t j = i + 1; j <= b.size; j++) {
            row[j] *= row[i];
        }
    }
    for (size_t i = end; i < b.size; i += TILE_ROWS) {
        double *rows = &b.cells[i * b.pitch];
        for (size_t j = first + 1; j < end; j++) {
            double sums[TILE_ROWS] = {0};
            for (size_t k = first; k < j; k++) {
#pragma GCC unroll 4
                for (size_t r = 0; r < TILE_ROWS; r++) {
                    sums[r] += rows[r * b.pitch + k] * b.cells[k * b.pitch + j];
                }
            }
#pragma GCC unroll 4
            for (size_t r = 0; r < TILE_ROWS; r++) {
                rows[r * b.pitch + j] += sums[r];
            }
        }
        for (size_t j = end; j <= b.size; j += TILE_COLUMNS) {
            update_tile(&rows[j], &rows[first], &b.cells[first * b.pitch + j], end - first,
                        b.pitch);
        }
    }
}

XO_WIDE_TARGET static void eliminate_wide(block b, size_t first, size_t end) {
    eliminate_panel(b, first, end);
}

static void eliminate(block b, size_t first, size_t end) {
    if (xo_has_wide_lanes()) {
        eliminate_wide(b, first, end);
    } else {
        eliminate_panel(b, first, end);
    }
}

/* ---- The factors ---- */

/* What a front leaves to its parent: the rows of its border, each with the column for leaving. */
typedef struct {
    uint32_t front;
    size_t start; /* in the stack */
} update;

typedef struct {
    xo_fronts *f;
    entry *entries;
    uint32_t *first;   /* in `entries`, for each rank, and one past the last */
    uint32_t *index;   /* of each rank in the present front */
    uint32_t *targets; /* the same for the columns of one update */
    double *cells;
    double *stack;
    size_t height, room; /* of the stack */
    XO_ARRAY(update) updates;
    size_t *starts; /* of each front's update; SIZE_MAX once it is taken in */
} assembly;

static void sort_entries(assembly *a) {
    const xo_sparse *m = a->f->matrix;
    uint32_t *ranks = a->index;
    for (uint32_t rank = 0; rank < m->size; rank++) {
        ranks[a->f->rows[rank]] = rank;
    }
    for (uint32_t row = 0; row < m->size; row++) {
        for (uint32_t at = m->first[row]; at < m->first[row + 1]; at++) {
            a->first[FLINT_MIN(ranks[row], ranks[m->columns[at]])]++;
        }
    }
    for (uint32_t rank = 0; rank < m->size; rank++) {
        a->first[rank + 1] += a->first[rank];
    }
    for (uint32_t row = 0; row < m->size; row++) {
        for (uint32_t at = m->first[row]; at < m->first[row + 1]; at++) {
            const entry e = {ranks[row], ranks[m->columns[at]], m->chances[at]};
            a->entries[--a->first[FLINT_MIN(e.row, e.column)]] = e;
        }
    }
}

static int compare_ranks(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* `seen` has, for each rank, the last front that listed it, from 1. */
static void list_border(xo_fronts *f, uint32_t id, const assembly *a, uint32_t *seen) {
    front *own = &f->fronts.items[id];
    const uint32_t end = own->first + own->pivots;
    own->listed = f->borders.count;
    for (uint32_t c = own->child; c != XO_ABSENT; c = f->fronts.items[c].sibling) {
        for (uint32_t i = 0; i < f->fronts.items[c].border; i++) {
            const uint32_t rank = f->borders.items[f->fronts.items[c].listed + i];
            if (rank >= end && seen[rank] != id + 1) {
                seen[rank] = id + 1;
                *XO_PUSH(f->borders) = rank;
            }
        }
    }
    for (uint32_t at = a->first[own->first]; at < a->first[end]; at++) {
        const uint32_t rank = FLINT_MAX(a->entries[at].row, a->entries[at].column);
        if (rank >= end && seen[rank] != id + 1) {
            seen[rank] = id + 1;
            *XO_PUSH(f->borders) = rank;
        }
    }
    own->border = (uint32_t)(f->borders.count - own->listed);
    if (own->border > 1) {
        qsort(&f->borders.items[own->listed], own->border, sizeof(uint32_t), compare_ranks);
    }
}

/* Gives the number of doubles in the factors. */
static size_t link_fronts(xo_fronts *f, const assembly *a) {
    uint32_t *seen = XO_NEW(uint32_t, f->matrix->size);
    uint32_t *owner = a->index;
    f->borders.count = 0;
    for (uint32_t id = 0; id < f->fronts.count; id++) {
        front *own = &f->fronts.items[id];
        own->child = XO_ABSENT;
        for (uint32_t i = 0; i < own->pivots; i++) {
            owner[own->first + i] = id;
        }
    }
    size_t stored = 0;
    for (uint32_t id = 0; id < f->fronts.count; id++) {
        front *own = &f->fronts.items[id];
        list_border(f, id, a, seen);
        if (own->border > 0) {
            front *parent = &f->fronts.items[owner[f->borders.items[own->listed]]];
            own->sibling = parent->child;
            parent->child = id;
        }
        own->stored = stored;
        stored += (size_t)own->pivots * (own->pivots + 2 * (size_t)own->border);
        f->widest = FLINT_MAX(f->widest, own->pivots + own->border);
    }
    xo_free(seen);
    return stored;
}

static void take_update(assembly *a, block b, uint32_t id) {
    const front *child = &a->f->fronts.items[id];
    for (uint32_t i = 0; i < child->border; i++) {
        a->targets[i] = a->index[a->f->borders.items[child->listed + i]];
    }
    a->targets[child->border] = (uint32_t)b.size;
    const double *terms = &a->stack[a->starts[id]];
    for (uint32_t i = 0; i < child->border; i++) {
        double *row = &b.cells[a->targets[i] * b.pitch];
        for (uint32_t j = 0; j <= child->border; j++) {
            row[a->targets[j]] += *terms++;
        }
    }
    a->starts[id] = SIZE_MAX;
}

static block assemble(assembly *a, const front *own) {
    const xo_fronts *f = a->f;
    const size_t size = own->pivots + own->border;
    const block b = {a->cells, size, size + TILE_COLUMNS};
    memset(b.cells, 0, (size + TILE_ROWS) * b.pitch * sizeof(double));
    for (uint32_t i = 0; i < own->pivots; i++) {
        a->index[own->first + i] = i;
        b.cells[i * b.pitch + size] = f->matrix->exits[f->rows[own->first + i]];
    }
    for (uint32_t i = 0; i < own->border; i++) {
        a->index[f->borders.items[own->listed + i]] = own->pivots + i;
    }
    for (uint32_t at = a->first[own->first]; at < a->first[own->first + own->pivots]; at++) {
        const entry e = a->entries[at];
        b.cells[a->index[e.row] * b.pitch + a->index[e.column]] += e.chance;
    }
    for (uint32_t c = own->child; c != XO_ABSENT; c = f->fronts.items[c].sibling) {
        take_update(a, b, c);
    }
    return b;
}

/* A front's children are mostly the last before it, so their space is free again. */
static void leave_update(assembly *a, block b, uint32_t id) {
    const front *own = &a->f->fronts.items[id];
    while (a->updates.count > 0 &&
           a->starts[a->updates.items[a->updates.count - 1].front] == SIZE_MAX) {
        a->height = a->updates.items[--a->updates.count].start;
    }
    const size_t length = (size_t)own->border + 1;
    while (a->height + own->border * length > a->room) {
        a->stack = xo_grow(a->stack, &a->room, sizeof(double));
    }
    *XO_PUSH(a->updates) = (update){id, a->height};
    a->starts[id] = a->height;
    for (size_t i = own->pivots; i < b.size; i++, a->height += length) {
        memcpy(&a->stack[a->height], &b.cells[i * b.pitch + own->pivots], length * sizeof(double));
    }
}

static void store(double *out, block b, const front *own) {
    for (size_t i = 0; i < own->pivots; i++, out += b.size) {
        memcpy(out, &b.cells[i * b.pitch], b.size * sizeof(double));
    }
    for (size_t k = 0; k < own->pivots; k++) {
        for (size_t i = own->pivots; i < b.size; i++) {
            *out++ = b.cells[i * b.pitch + k];
        }
    }
}

static bool factor_fronts(double *factors, assembly *a, xo_context *ctx) {
    for (uint32_t id = 0; id < a->f->fronts.count; id++) {
        const front *own = &a->f->fronts.items[id];
        ctx->progress =
            (xo_progress){"eliminating states", own->first, .total = a->f->matrix->size};
        const block b = assemble(a, own);
        for (size_t first = 0; first < own->pivots; first += PANEL) {
            eliminate(b, first, FLINT_MIN(first + PANEL, own->pivots));
            if (!xo_double_work(ctx, (b.size - first) * (b.size - first))) {
                return false;
            }
        }
        store(&factors[own->stored], b, own);
        leave_update(a, b, id);
    }
    return true;
}

static bool factor(xo_fronts *f, xo_context *ctx) {
    const uint32_t size = f->matrix->size;
    assembly a = {f, XO_NEW(entry, f->matrix->first[size]), XO_NEW(uint32_t, size + 1),
                  XO_NEW(uint32_t, size), .starts = XO_NEW(size_t, f->fronts.count)};
    sort_entries(&a);
    double *factors = XO_NEW(double, link_fronts(f, &a));
    a.targets = XO_NEW(uint32_t, f->widest + 1);
    a.cells = XO_NEW(double, ((size_t)f->widest + TILE_ROWS) * (f->widest + TILE_COLUMNS));
    const bool ok = factor_fronts(factors, &a, ctx);
    if (ok) {
        f->factors = factors;
    } else {
        xo_free(factors);
    }
    xo_free(a.entries);
    xo_free(a.first);
    xo_free(a.index);
    xo_free(a.targets);
    xo_free(a.cells);
    xo_free(a.stack);
    xo_free(a.updates.items);
    xo_free(a.starts);
    return ok;
}

/* ---- Substitution: x is by rank, and `outer` has room for any border ---- */

static void substitute_forward(double *x, double *outer, const xo_fronts *f, const front *own) {
    const size_t size = own->pivots + own->border;
    const double *rows = &f->factors[own->stored];
    const double *columns = &rows[own->pivots * size];
    double *inner = &x[own->first];
    memset(outer, 0, own->border * sizeof(double));
    for (size_t i = 0; i < own->pivots; i++) {
        inner[i] = (inner[i] + dot(&rows[i * size], inner, i)) * rows[i * size + i];
        add_multiple(outer, inner[i], &columns[i * own->border], own->border);
    }
    for (size_t i = 0; i < own->border; i++) {
        x[f->borders.items[own->listed + i]] += outer[i];
    }
}

static void substitute_back(double *x, double *outer, const xo_fronts *f, const front *own) {
    const size_t size = own->pivots + own->border;
    double *inner = &x[own->first];
    for (size_t i = 0; i < own->border; i++) {
        outer[i] = x[f->borders.items[own->listed + i]];
    }
    for (size_t i = own->pivots; i-- > 0;) {
        const double *row = &f->factors[own->stored + i * size];
        inner[i] += dot(&row[i + 1], &inner[i + 1], own->pivots - i - 1) +
                    dot(&row[own->pivots], outer, own->border);
    }
}

bool xo_fronts_solve(double *x, xo_fronts *fronts, xo_context *ctx) {
    if (!fronts->factors && !factor(fronts, ctx)) {
        return false;
    }
    const uint32_t size = fronts->matrix->size;
    double *ranked = XO_NEW(double, (size_t)size + fronts->widest);
    for (uint32_t rank = 0; rank < size; rank++) {
        ranked[rank] = x[fronts->rows[rank]];
    }
    for (size_t id = 0; id < fronts->fronts.count; id++) {
        substitute_forward(ranked, &ranked[size], fronts, &fronts->fronts.items[id]);
    }
    for (size_t id = fronts->fronts.count; id-- > 0;) {
        substitute_back(ranked, &ranked[size], fronts, &fronts->fronts.items[id]);
    }
    for (uint32_t rank = 0; rank < size; rank++) {
        x[fronts->rows[rank]] = ranked[rank];
    }
    xo_free(ranked);
    return xo_double_work(ctx, (uint64_t)fronts->fill.entries);
}
