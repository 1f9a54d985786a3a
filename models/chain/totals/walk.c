#include "models/chain/totals/walk.h"

#include "models/chain/linear/plan.h"

#include <stdlib.h>

typedef struct {
    uint32_t target;
    fmpz amount;
    xo_number chance;
} term;

typedef XO_ARRAY(term) row;

void xo_walk_clear(xo_walk *walk) {
    for (size_t i = 0; i < walk->moves.count; i++) {
        fmpz_clear(&walk->moves.items[i].amount);
    }
    xo_numbers_free(walk->chances.items, walk->chances.count);
    xo_free(walk->moves.items);
    xo_free(walk->first.items);
    *walk = (xo_walk){0};
}

static void term_clear(term *t) {
    fmpz_clear(&t->amount);
    xo_number_clear(&t->chance);
}

static void row_add(row *r, uint32_t target, const fmpz_t amount, const xo_number *chance) {
    term *t = XO_PUSH(*r);
    t->target = target;
    fmpz_set(&t->amount, amount);
    xo_number_set(&t->chance, chance);
}

static int compare_terms(const void *a, const void *b) {
    const term *left = a;
    const term *right = b;
    const int order = (left->target > right->target) - (left->target < right->target);
    return order ? order : fmpz_cmp(&left->amount, &right->amount);
}

/* Adds up the like terms of a sorted row. */
static void row_collect(row *r, const xo_context *ctx) {
    size_t kept = 0;
    for (size_t i = 0; i < r->count; i++) {
        if (kept > 0 && compare_terms(&r->items[kept - 1], &r->items[i]) == 0) {
            xo_number *sum = &r->items[kept - 1].chance;
            xo_number_add(sum, sum, &r->items[i].chance, ctx);
            term_clear(&r->items[i]);
        } else {
            r->items[kept++] = r->items[i];
        }
    }
    r->count = kept;
}

/* r += factor * other, and both are sorted. */
static void row_addmul(row *r, const xo_number *factor, const row *other, const xo_context *ctx) {
    row sum = {0};
    for (size_t i = 0, j = 0; i < r->count || j < other->count;) {
        if (j == other->count ||
            (i < r->count && compare_terms(&r->items[i], &other->items[j]) <= 0)) {
            *XO_PUSH(sum) = r->items[i++];
        } else {
            const term *next = &other->items[j++];
            row_add(&sum, next->target, &next->amount, factor);
            xo_number *chance = &sum.items[sum.count - 1].chance;
            xo_number_mul(chance, chance, &next->chance, ctx);
        }
    }
    xo_free(r->items);
    *r = sum;
    row_collect(r, ctx);
}

/* Takes out the free term with the highest target among those nodes, if there is one. */
static bool row_take_free(term *out, row *r, xo_id_range nodes) {
    for (size_t i = r->count; i > 0; i--) {
        term *t = &r->items[i - 1];
        if (t->target >= nodes.first && t->target < nodes.end && fmpz_is_zero(&t->amount)) {
            *out = *t;
            r->count--;
            memmove(t, t + 1, (r->count - (i - 1)) * sizeof(term));
            return true;
        }
    }
    return false;
}

/* Divides by the chance of what is left. As a sum it cannot cancel, but as 1 minus a rare loop it
 * is far narrower, which keeps radii from doubling at each node. */
static bool row_normalise(row *r, const xo_number *loop, xo_context *ctx) {
    xo_number sum, rest;
    xo_number_init(&sum);
    xo_number_init(&rest);
    for (size_t i = 0; i < r->count; i++) {
        xo_number_add(&sum, &sum, &r->items[i].chance, ctx);
    }
    xo_number_complement(&rest, loop, ctx);
    if (mag_cmp(arb_radref(rest.ball), arb_radref(sum.ball)) < 0) {
        xo_number_swap(&sum, &rest);
    }
    xo_number_clear(&rest);
    bool ok = true;
    for (size_t i = 0; ok && i < r->count; i++) {
        ok = xo_number_div(&r->items[i].chance, &r->items[i].chance, &sum, ctx);
    }
    xo_number_clear(&sum);
    return ok;
}

/* Fractions no longer than a ball are free. The others are rounded once their work is used up. */
static void afford(xo_number *factor, size_t terms, double *work, const xo_context *ctx) {
    const slong bits = xo_number_bits(factor);
    if (bits <= ctx->effort.precision) {
        return;
    }
    *work += (double)terms * xo_gcd_work((double)bits);
    if (!xo_exact_is_cheap(ctx, (double)bits, *work)) {
        xo_number_ball(factor->ball, factor, ctx->effort.precision);
        fmpq_zero(factor->fraction);
        factor->doubt |= XO_ROUNDED;
    }
}

/* Rids a node of free moves to itself and to the higher nodes of its component, which are done. */
static bool eliminate(row *rows, xo_id_range nodes, uint32_t node, double *work, xo_context *ctx) {
    row *r = &rows[node - nodes.first];
    qsort(r->items, r->count, sizeof(term), compare_terms);
    row_collect(r, ctx);
    bool ok = true;
    term taken;
    while (ok && row_take_free(&taken, r, (xo_id_range){node, nodes.end})) {
        if (taken.target == node) {
            ok = row_normalise(r, &taken.chance, ctx);
        } else {
            const row *next = &rows[taken.target - nodes.first];
            afford(&taken.chance, next->count, work, ctx);
            row_addmul(r, &taken.chance, next, ctx);
        }
        term_clear(&taken);
        ok = ok && xo_work(ctx, r->count);
    }
    return ok;
}

/* Rewrites the moves of the latest nodes, which form a component of free moves. */
static bool break_cycles(xo_walk *walk, xo_id_range nodes, double *work, xo_context *ctx) {
    row *rows = XO_NEW(row, nodes.end - nodes.first);
    size_t size = walk->chances.count;
    bool ok = true;
    for (uint32_t node = nodes.end; ok && node-- > nodes.first;) {
        const xo_id_range moves = xo_walk_moves(walk, node);
        for (uint32_t i = moves.first; i < moves.end; i++) {
            xo_walk_move *move = &walk->moves.items[i];
            row_add(&rows[node - nodes.first], move->target, &move->amount,
                    &walk->chances.items[move->chance]);
        }
        ok = eliminate(rows, nodes, node, work, ctx);
        size += rows[node - nodes.first].count;
        ok = ok && (size <= XO_MOST_TOTALS ||
                    xo_fail(ctx, XO_LIMIT,
                            "the cycles that earn nothing are past the limit of %d million terms",
                            XO_MOST_TOTALS / 1000000));
    }
    while (walk->moves.count > walk->first.items[nodes.first]) {
        fmpz_clear(&walk->moves.items[--walk->moves.count].amount);
    }
    for (uint32_t node = nodes.first; node < nodes.end; node++) {
        const row *r = &rows[node - nodes.first];
        for (size_t i = 0; i < r->count; i++) {
            const term *t = &r->items[i];
            *XO_PUSH(walk->moves) =
                (xo_walk_move){t->target, (xo_number_id)walk->chances.count, t->amount};
            *XO_PUSH(walk->chances) = t->chance;
        }
        walk->first.items[node + 1] = (uint32_t)walk->moves.count;
        xo_free(r->items);
    }
    xo_free(rows);
    return ok;
}

/* The shape of the moves that earn nothing after rounding. */
static void free_moves(xo_chain *out, const xo_walk *walk, const fmpz_t unit, bool round_up) {
    xo_chain_init(out, NULL, NULL);
    for (uint32_t node = 0; node < walk->count; node++) {
        xo_chain_add_state(out);
        xo_chain_add_choice(out);
        const xo_id_range moves = xo_walk_moves(walk, node);
        for (uint32_t i = moves.first; i < moves.end; i++) {
            const xo_walk_move *move = &walk->moves.items[i];
            if (move->target < walk->count &&
                (round_up ? fmpz_is_zero(&move->amount) : fmpz_cmp(&move->amount, unit) < 0)) {
                xo_chain_add_arrow(out, move->target, XO_ONE_ID);
            }
        }
    }
}

/* Nodes are eliminated from the highest down, so each component gets a sparse order backward. */
static bool plan_cycles(xo_graph *graph, xo_context *ctx) {
    for (uint32_t component = 0; component < graph->count; component++) {
        if (xo_graph_size(graph, component) <= 2) {
            continue;
        }
        xo_plan *plan = xo_plan_new(graph, component, XO_MOST_TOTALS, ctx);
        if (!plan) {
            return false;
        }
        xo_plan_free(plan);
        const xo_id_range places = xo_graph_places(graph, component);
        for (uint32_t place = places.first; place < places.end; place++) {
            graph->place[graph->states[place]] = places.first + (places.end - 1 - place);
        }
        for (uint32_t low = places.first, high = places.end - 1; low < high; low++, high--) {
            const uint32_t node = graph->states[low];
            graph->states[low] = graph->states[high];
            graph->states[high] = node;
        }
    }
    return true;
}

bool xo_walk_order(xo_walk *out, const xo_walk *from, const fmpz_t unit, bool round_up,
                   xo_context *ctx) {
    xo_chain shape;
    xo_graph graph;
    free_moves(&shape, from, unit, round_up);
    xo_graph_init(&graph, &shape, NULL, NULL);
    double work = 0; /* on long fractions */
    bool ok = plan_cycles(&graph, ctx);
    out->count = from->count;
    out->start = graph.place[from->start];
    *XO_PUSH(out->first) = 0;
    for (size_t i = 0; i < from->chances.count; i++) {
        xo_number_set(XO_PUSH(out->chances), &from->chances.items[i]);
    }
    for (uint32_t component = 0; ok && component < graph.count; component++) {
        const xo_id_range nodes = xo_graph_places(&graph, component);
        bool cycles = false;
        for (uint32_t node = nodes.first; node < nodes.end; node++) {
            const xo_id_range moves = xo_walk_moves(from, graph.states[node]);
            for (uint32_t i = moves.first; i < moves.end; i++) {
                const xo_walk_move *old = &from->moves.items[i];
                xo_walk_move *move = XO_PUSH(out->moves);
                move->target = old->target < from->count ? graph.place[old->target] : old->target;
                move->chance = old->chance;
                (round_up ? fmpz_cdiv_q : fmpz_fdiv_q)(&move->amount, &old->amount, unit);
                cycles |=
                    move->target >= node && move->target < nodes.end && fmpz_is_zero(&move->amount);
            }
            *XO_PUSH(out->first) = (uint32_t)out->moves.count;
        }
        ok = cycles ? break_cycles(out, nodes, &work, ctx) : xo_work(ctx, 1);
    }
    xo_graph_clear(&graph);
    xo_chain_clear(&shape);
    if (!ok) {
        xo_walk_clear(out);
    }
    return ok;
}
