#include "models/chain/sparse.h"

#include <float.h>

void xo_sparse_init(xo_sparse *matrix, const xo_graph *graph, uint32_t component) {
    const uint32_t first = graph->first.items[component];
    const uint32_t size = xo_graph_size(graph, component);
    uint32_t *places = XO_NEW(uint32_t, size);
    uint32_t *rows = XO_NEW(uint32_t, size + 1);
    *matrix = (xo_sparse){size, .places = places, .rows = rows};
    for (uint32_t place = 0; place < size; place++) {
        rows[place] = XO_ABSENT;
        if (graph->states[first + place] < graph->states[first + places[0]]) {
            places[0] = place;
        }
    }
    rows[places[0]] = 0;
    rows[size] = size;
    for (uint32_t row = 0, found = 1, level_end = 0; row < size; row++) {
        if (row == level_end) {
            matrix->depth++;
            matrix->width = FLINT_MAX(matrix->width, found - row);
            level_end = found;
        }
        const xo_id_range arrows = xo_graph_arrows(graph, first + places[row]);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t place = xo_graph_column(graph, component, arrow);
            if (rows[place] == XO_ABSENT) {
                rows[place] = found;
                places[found++] = place;
            }
        }
    }
}

/* Earlier columns are put in from the row's front, and later ones after them. */
static void fill_row(xo_sparse *matrix, uint32_t row, const xo_graph *graph, uint32_t component,
                     const double *chances) {
    const xo_id_range arrows =
        xo_graph_arrows(graph, graph->first.items[component] + matrix->places[row]);
    uint32_t later = matrix->first[row];
    uint32_t end = later;
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t column = matrix->rows[xo_graph_column(graph, component, arrow)];
        const double chance = chances[graph->chain->arrows.items[arrow].chance];
        matrix->moving[row] += column == row ? 0 : chance;
        if (column == matrix->size) {
            matrix->exits[row] += chance;
        } else if (column != row) {
            matrix->columns[end] = matrix->columns[later];
            matrix->chances[end] = matrix->chances[later];
            const uint32_t entry = column < row ? later++ : end;
            matrix->columns[entry] = column;
            matrix->chances[entry] = chance;
            end++;
        }
    }
    matrix->later[row] = later;
    matrix->first[row + 1] = end;
    matrix->moving[row] = FLINT_MAX(matrix->moving[row], DBL_MIN);
    matrix->exits[row] /= matrix->moving[row];
    for (uint32_t entry = matrix->first[row]; entry < end; entry++) {
        matrix->chances[entry] /= matrix->moving[row];
    }
}

void xo_sparse_fill(xo_sparse *matrix, const xo_graph *graph, uint32_t component,
                    const double *chances) {
    const xo_id_range places = xo_graph_places(graph, component);
    size_t most = 0;
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        most += arrows.end - arrows.first;
    }
    matrix->first = XO_NEW(uint32_t, matrix->size + 1);
    matrix->later = XO_NEW(uint32_t, matrix->size);
    matrix->columns = XO_NEW(uint32_t, most);
    matrix->chances = XO_NEW(double, most);
    matrix->exits = XO_NEW(double, matrix->size);
    matrix->moving = XO_NEW(double, matrix->size);
    for (uint32_t row = 0; row < matrix->size; row++) {
        fill_row(matrix, row, graph, component, chances);
    }
}

void xo_sparse_clear(xo_sparse *matrix) {
    xo_free(matrix->places);
    xo_free(matrix->rows);
    xo_free(matrix->first);
    xo_free(matrix->later);
    xo_free(matrix->columns);
    xo_free(matrix->chances);
    xo_free(matrix->exits);
    xo_free(matrix->moving);
}

static bool doubles_equal(const double *a, const double *b, uint32_t count) {
    uint32_t i = 0;
    while (i < count && a[i] == b[i]) {
        i++;
    }
    return i == count;
}

bool xo_sparse_equal(const xo_sparse *a, const xo_sparse *b) {
    const uint32_t entries = a->first[a->size];
    return a->size == b->size &&
           memcmp(a->first, b->first, ((size_t)a->size + 1) * sizeof *a->first) == 0 &&
           memcmp(a->columns, b->columns, entries * sizeof *a->columns) == 0 &&
           doubles_equal(a->chances, b->chances, entries) &&
           doubles_equal(a->exits, b->exits, a->size);
}

double *xo_chain_doubles(const xo_chain *chain) {
    double *doubles = XO_NEW(double, chain->numbers.count);
    arb_t ball;
    arb_init(ball);
    for (xo_number_id id = 0; id < chain->numbers.count; id++) {
        xo_number_ball(ball, xo_chain_number(chain, id), FLINT_BITS);
        doubles[id] = arf_get_d(arb_midref(ball), ARF_RND_NEAR);
    }
    arb_clear(ball);
    return doubles;
}
