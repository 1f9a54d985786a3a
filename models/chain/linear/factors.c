/* Left of the diagonal, a row holds its chances of going to each earlier state as that state was
 * eliminated. The diagonal holds 1 / pivot, and the rest its chances divided by the pivot. */
#include "models/chain/linear/factors.h"

typedef struct {
    xo_arithmetic *a;
    const xo_graph *graph;
    uint32_t component;
    const xo_plan *plan;
    xo_cell *cells;
    uint32_t *entry_of; /* each column in the present row */
} elimination;

static bool read_row(elimination *e, uint32_t row, xo_context *ctx) {
    for (uint32_t entry = e->plan->first[row]; entry < e->plan->first[row + 1]; entry++) {
        e->entry_of[e->plan->columns[entry]] = entry;
    }
    const xo_id_range arrows = xo_graph_arrows(e->graph, e->graph->first.items[e->component] + row);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t column = xo_graph_column(e->graph, e->component, arrow);
        if (column != row) {
            const xo_cell *chance = xo_arithmetic_chance(e->a, arrow, ctx);
            if (!chance) {
                return false;
            }
            xo_cell_add(e->a, &e->cells[e->entry_of[column]], chance);
        }
    }
    return true;
}

static bool reduce_row(elimination *e, uint32_t row, xo_context *ctx) {
    const xo_plan *plan = e->plan;
    for (uint32_t entry = plan->first[row]; entry < plan->diagonal[row]; entry++) {
        const uint32_t earlier = plan->columns[entry];
        const uint32_t end = plan->first[earlier + 1];
        for (uint32_t onward = plan->diagonal[earlier] + 1; onward < end; onward++) {
            if (plan->columns[onward] != row) {
                xo_cell_addmul(e->a, &e->cells[e->entry_of[plan->columns[onward]]],
                               &e->cells[entry], &e->cells[onward]);
            }
        }
        if (!xo_arithmetic_work(e->a, end - plan->diagonal[earlier], ctx)) {
            return false;
        }
    }
    return true;
}

static void divide_row(elimination *e, uint32_t row) {
    xo_cell *pivot = &e->cells[e->plan->diagonal[row]];
    const xo_cell *end = &e->cells[e->plan->first[row + 1]];
    for (const xo_cell *cell = pivot + 1; cell < end; cell++) {
        xo_cell_add(e->a, pivot, cell);
    }
    xo_cell_invert(e->a, pivot);
    for (xo_cell *cell = pivot + 1; cell < end; cell++) {
        xo_cell_mul(e->a, cell, pivot);
    }
}

xo_cell *xo_factors_new(xo_arithmetic *a, const xo_graph *graph, uint32_t component,
                        const xo_plan *plan, xo_context *ctx) {
    elimination e = {.a = a,
                     .graph = graph,
                     .component = component,
                     .plan = plan,
                     .cells = xo_cells_new(a->kind, plan->first[plan->size]),
                     .entry_of = XO_NEW(uint32_t, plan->size + 1)};
    for (uint32_t row = 0; row < plan->size; row++) {
        ctx->progress = (xo_progress){"eliminating states", row, .total = plan->size};
        if (!read_row(&e, row, ctx) || !reduce_row(&e, row, ctx)) {
            xo_factors_free(a->kind, e.cells, plan);
            e.cells = NULL;
            break;
        }
        divide_row(&e, row);
    }
    xo_free(e.entry_of);
    return e.cells;
}

void xo_factors_free(xo_cell_kind kind, xo_cell *factors, const xo_plan *plan) {
    if (factors) {
        xo_cells_free(kind, factors, plan->first[plan->size]);
    }
}

static bool add_entries(xo_arithmetic *a, xo_cell *x, uint32_t row, xo_id_range entries,
                        const xo_cell *factors, const xo_plan *plan, xo_context *ctx) {
    for (uint32_t entry = entries.first; entry < entries.end; entry++) {
        if (plan->columns[entry] < plan->size) {
            xo_cell_addmul(a, &x[row], &factors[entry], &x[plan->columns[entry]]);
        }
    }
    return xo_arithmetic_work(a, entries.end - entries.first, ctx);
}

/* Follows play forwards from one row, and adds each row's own part times the chance of passing it.
 * On a ladder each term then shares its denominator with the sum so far, and the gcds are short. */
static bool substitute_one(xo_arithmetic *a, xo_cell *x, uint32_t only, const xo_cell *factors,
                           const xo_plan *plan, xo_context *ctx) {
    xo_cell *passing = xo_cells_new(XO_FRACTIONS, plan->size);
    fmpq_one(&passing[only].fraction);
    bool ok = true;
    for (uint32_t row = only; ok && row < plan->size; row++) {
        if (row != only) {
            xo_cell_addmul(a, &x[only], &passing[row], &x[row]);
        }
        for (uint32_t entry = plan->diagonal[row] + 1; entry < plan->first[row + 1]; entry++) {
            if (plan->columns[entry] < plan->size) {
                xo_cell_addmul(a, &passing[plan->columns[entry]], &passing[row], &factors[entry]);
            }
        }
        ok = xo_arithmetic_work(a, plan->first[row + 1] - plan->diagonal[row], ctx);
    }
    xo_cells_free(XO_FRACTIONS, passing, plan->size);
    return ok;
}

bool xo_factors_solve(xo_arithmetic *a, xo_cell *x, uint32_t only, const xo_cell *factors,
                      const xo_plan *plan, xo_context *ctx) {
    for (uint32_t row = 0; row < plan->size; row++) {
        const xo_id_range earlier = {plan->first[row], plan->diagonal[row]};
        if (!add_entries(a, x, row, earlier, factors, plan, ctx)) {
            return false;
        }
        xo_cell_mul(a, &x[row], &factors[plan->diagonal[row]]);
    }
    if (only != XO_ABSENT) {
        return substitute_one(a, x, only, factors, plan, ctx);
    }
    for (uint32_t row = plan->size; row-- > 0;) {
        const xo_id_range later = {plan->diagonal[row] + 1, plan->first[row + 1]};
        if (!add_entries(a, x, row, later, factors, plan, ctx)) {
            return false;
        }
    }
    return true;
}

/* A row with d later entries is off by d + 2 roundings once divided. Each row that takes it in is
 * off by 2 more, which counts double; so is its own value, after d more for the sum. That is at
 * most 2 (d + 4) for each entry on or left of the diagonal, and the d add up to the products. */
uint64_t xo_factors_roundings(const xo_plan *plan) {
    return 2 * (plan->products + 4 * (uint64_t)plan->first[plan->size]);
}
