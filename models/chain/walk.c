#include "models/chain/walk.h"

#include "models/chain/elimination.h"

#include <assert.h>
#include <stdlib.h>

void xo_walk_clear(xo_walk *walk) {
    for (size_t i = 0; i < walk->moves.count; i++) {
        fmpz_clear(&walk->moves.items[i].amount);
    }
    xo_numbers_free(walk->chances.items, walk->chances.count);
    xo_free(walk->moves.items);
    xo_free(walk->first.items);
    *walk = (xo_walk){0};
}

/* ---- Sums of moves as a ring for the elimination ---- */

/* Cycles of free moves are removed by eliminating the nodes of each component of such moves, the
 * highest first. */
typedef struct {
    uint32_t target;
    fmpz amount;
    xo_number chance;
} term;

typedef XO_ARRAY(term) terms; /* sorted by target and then by amount */

/* In the column of a node, the chance of a free move to it. The last column has all other moves,
 * which never multiply each other. */
typedef struct {
    xo_number free;
    terms others;
} move_sum;

typedef struct {
    xo_walk *walk;
    xo_id_range nodes; /* of the present component */
    size_t size;       /* the chances of the walk, and the terms of the rows so far */
    double work;       /* on long fractions, in all components */
} cycle_remover;

static void term_clear(term *t) {
    fmpz_clear(&t->amount);
    xo_number_clear(&t->chance);
}

static void terms_add(terms *r, uint32_t target, const fmpz_t amount, const xo_number *chance) {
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

/* Adds up the like terms of a sorted list. */
static void terms_collect(terms *r, const xo_context *ctx) {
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
static void terms_addmul(terms *r, const xo_number *factor, const terms *other,
                         const xo_context *ctx) {
    terms sum = {0};
    for (size_t i = 0, j = 0; i < r->count || j < other->count;) {
        if (j == other->count ||
            (i < r->count && compare_terms(&r->items[i], &other->items[j]) <= 0)) {
            *XO_PUSH(sum) = r->items[i++];
        } else {
            const term *next = &other->items[j++];
            terms_add(&sum, next->target, &next->amount, factor);
            xo_number *chance = &sum.items[sum.count - 1].chance;
            xo_number_mul(chance, chance, &next->chance, ctx);
        }
    }
    xo_free(r->items);
    *r = sum;
    terms_collect(r, ctx);
}

/* Fractions no longer than a ball are free. The others are rounded once their work is used up. */
static void afford(xo_number *factor, size_t count, double *work, const xo_context *ctx) {
    const slong bits = xo_number_bits(factor);
    if (bits <= ctx->effort.precision) {
        return;
    }
    *work += (double)count * xo_gcd_work((double)bits);
    if (!xo_exact_is_cheap(ctx, (double)bits, *work)) {
        xo_number_ball(factor->ball, factor, ctx->effort.precision);
        fmpq_zero(factor->fraction);
        factor->doubt |= XO_ROUNDED;
    }
}

static void *new_move_sums(void *data, size_t count) {
    (void)data;
    move_sum *sums = XO_NEW(move_sum, count);
    for (size_t i = 0; i < count; i++) {
        xo_number_init(&sums[i].free);
    }
    return sums;
}

static void release_move_sums(void *data, void *elements, size_t count) {
    (void)data;
    move_sum *sums = elements;
    for (size_t i = 0; i < count; i++) {
        xo_number_clear(&sums[i].free);
        for (size_t j = 0; j < sums[i].others.count; j++) {
            term_clear(&sums[i].others.items[j]);
        }
        xo_free(sums[i].others.items);
    }
    xo_free(sums);
}

static size_t count_terms(const move_sum *sums, uint32_t count) {
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += !xo_number_is_zero(&sums[i].free) + sums[i].others.count;
    }
    return total;
}

/* A first product is stored as it is, so that adding it to zero cannot widen it. */
static void add_product(xo_number *sum, const xo_number *a, const xo_number *b,
                        const xo_context *ctx) {
    (xo_number_is_zero(sum) ? xo_number_mul : xo_number_addmul)(sum, a, b, ctx);
}

static bool add_multiple(void *data, xo_open_row row, const void *factor, xo_row_part part,
                         xo_context *ctx) {
    cycle_remover *remover = data;
    const move_sum *from = part.elements;
    xo_number chance;
    xo_number_init(&chance);
    xo_number_set(&chance, &((const move_sum *)factor)->free);
    const size_t count = xo_number_is_zero(&chance) ? 0 : count_terms(from, part.count);
    afford(&chance, count, &remover->work, ctx);
    for (uint32_t i = 0; count > 0 && i < part.count; i++) {
        move_sum *to = (move_sum *)row.elements + row.entry_of[part.columns[i]];
        if (from[i].others.count > 0) {
            terms_addmul(&to->others, &chance, &from[i].others, ctx);
        } else if (!xo_number_is_zero(&from[i].free)) {
            add_product(&to->free, &chance, &from[i].free, ctx);
        }
    }
    xo_number_clear(&chance);
    return xo_work(ctx, count);
}

/* The pivot is both the sum of the row's other chances and 1 minus its loop. The sum cannot cancel,
 * but for a rare loop the difference is far narrower. The narrower ball is taken, which keeps radii
 * from doubling at each node. */
static void find_pivot(xo_number *out, const move_sum *row, uint32_t later, const xo_context *ctx) {
    for (uint32_t i = later; i > 0; i--) {
        if (!xo_number_is_zero(&row[i].free)) {
            xo_number_add(out, out, &row[i].free, ctx);
        }
        for (size_t j = 0; j < row[i].others.count; j++) {
            xo_number_add(out, out, &row[i].others.items[j].chance, ctx);
        }
    }
    xo_number rest;
    xo_number_init(&rest);
    xo_number_complement(&rest, &row->free, ctx);
    if (mag_cmp(arb_radref(rest.ball), arb_radref(out->ball)) < 0) {
        xo_number_swap(out, &rest);
    }
    xo_number_clear(&rest);
}

static bool divide_by_pivot(void *data, void *diagonal, uint32_t later, xo_context *ctx) {
    cycle_remover *remover = data;
    move_sum *row = diagonal;
    bool ok = true;
    if (!xo_number_is_zero(&row->free)) {
        xo_number pivot;
        xo_number_init(&pivot);
        find_pivot(&pivot, row, later, ctx);
        for (uint32_t i = 1; ok && i <= later; i++) {
            ok = xo_number_is_zero(&row[i].free) ||
                 xo_number_div(&row[i].free, &row[i].free, &pivot, ctx);
            for (size_t j = 0; ok && j < row[i].others.count; j++) {
                xo_number *chance = &row[i].others.items[j].chance;
                ok = xo_number_div(chance, chance, &pivot, ctx);
            }
        }
        xo_number_clear(&pivot);
    }
    const size_t count = count_terms(row + 1, later);
    remover->size += count;
    return ok && xo_work(ctx, count) &&
           (remover->size <= XO_MOST_TOTALS ||
            xo_fail(ctx, XO_LIMIT,
                    "the cycles that earn nothing are past the limit of %d million terms",
                    XO_MOST_TOTALS / 1000000));
}

/* The divided rows are the result, so nothing is solved. */
static const xo_ring MOVE_SUMS = {.element_size = sizeof(move_sum),
                                  .new_zeros = new_move_sums,
                                  .release = release_move_sums,
                                  .add_multiple = add_multiple,
                                  .divide_by_pivot = divide_by_pivot};

/* ---- Ordering a walk ---- */

static bool read_moves(xo_open_row row, void *source, xo_context *ctx) {
    const cycle_remover *remover = source;
    const xo_walk *walk = remover->walk;
    const xo_id_range nodes = remover->nodes;
    const xo_id_range moves = xo_walk_moves(walk, nodes.end - 1 - row.own_column);
    move_sum *sums = row.elements;
    terms others = {0};
    for (uint32_t i = moves.first; i < moves.end; i++) {
        const xo_walk_move *move = &walk->moves.items[i];
        const xo_number *chance = &walk->chances.items[move->chance];
        if (move->target >= nodes.first && move->target < nodes.end &&
            fmpz_is_zero(&move->amount)) {
            xo_number *sum = &sums[row.entry_of[nodes.end - 1 - move->target]].free;
            if (xo_number_is_zero(sum)) {
                xo_number_set(sum, chance);
            } else {
                xo_number_add(sum, sum, chance, ctx);
            }
        } else {
            terms_add(&others, move->target, &move->amount, chance);
        }
    }
    if (others.count > 0) {
        qsort(others.items, others.count, sizeof(term), compare_terms);
        terms_collect(&others, ctx);
        sums[row.entry_of[nodes.end - nodes.first]].others = others;
    }
    return true;
}

/* Takes the chance, and leaves zero in its place. */
static void add_move(xo_walk *walk, uint32_t target, const fmpz_t amount, xo_number *chance) {
    xo_walk_move *move = XO_PUSH(walk->moves);
    *move = (xo_walk_move){target, (xo_number_id)walk->chances.count, 0};
    fmpz_set(&move->amount, amount);
    *XO_PUSH(walk->chances) = *chance;
    xo_number_init(chance);
}

/* Appends the moves of a node's divided row, in the order of their targets and amounts. */
static void add_row(xo_walk *walk, const xo_factors *factors, xo_id_range nodes, uint32_t node) {
    const xo_pattern *pattern = factors->pattern;
    const uint32_t row = nodes.end - 1 - node;
    move_sum *sums = factors->elements;
    const terms *others = &sums[pattern->first[row + 1] - 1].others;
    size_t next = 0;
    for (uint32_t entry = pattern->first[row + 1] - 1; entry > pattern->diagonal[row]; entry--) {
        if (!xo_number_is_zero(&sums[entry].free)) {
            const uint32_t target = nodes.end - 1 - pattern->columns[entry];
            for (; next < others->count && others->items[next].target < target; next++) {
                term *t = &others->items[next];
                add_move(walk, t->target, &t->amount, &t->chance);
            }
            add_move(walk, target, (const fmpz[]){0}, &sums[entry].free);
        }
    }
    for (; next < others->count; next++) {
        term *t = &others->items[next];
        add_move(walk, t->target, &t->amount, &t->chance);
    }
    walk->first.items[node + 1] = (uint32_t)walk->moves.count;
}

/* Rewrites the moves of the latest nodes, which form a component of free moves. */
static bool remove_cycles(cycle_remover *remover, const xo_pattern *pattern, xo_context *ctx) {
    xo_walk *walk = remover->walk;
    const xo_id_range nodes = remover->nodes;
    remover->size = walk->chances.count;
    xo_factors *factors = NULL;
    if (!xo_eliminate(&factors, &MOVE_SUMS, remover, pattern, read_moves, remover, ctx)) {
        return false;
    }
    while (walk->moves.count > walk->first.items[nodes.first]) {
        fmpz_clear(&walk->moves.items[--walk->moves.count].amount);
    }
    for (uint32_t node = nodes.first; node < nodes.end; node++) {
        add_row(walk, factors, nodes, node);
    }
    xo_factors_free(factors);
    return true;
}

void xo_walk_shape(xo_chain *out, const xo_walk *walk, const fmpz_t bound) {
    xo_chain_init(out, NULL, NULL);
    for (uint32_t node = 0; node < walk->count; node++) {
        xo_chain_add_state(out);
        xo_chain_add_choice(out);
        const xo_id_range moves = xo_walk_moves(walk, node);
        for (uint32_t i = moves.first; i < moves.end; i++) {
            const xo_walk_move *move = &walk->moves.items[i];
            if (move->target < walk->count && fmpz_cmpabs(&move->amount, bound) < 0) {
                xo_chain_add_arrow(out, move->target, XO_ONE_ID);
            }
        }
    }
}

/* Components this small keep their order, and share a full pattern for each size. */
enum { MOST_UNORDERED = 2 };

static xo_pattern *full_pattern(uint32_t size) {
    bool filled[MOST_UNORDERED * (MOST_UNORDERED + 1)];
    memset(filled, true, sizeof filled);
    return xo_pattern_in_order(filled, size);
}

/* Nodes are eliminated from the highest down, so each component gets its sparse order backward. */
static bool order_cycles(xo_pattern **patterns, xo_graph *graph, xo_context *ctx) {
    for (uint32_t component = 0; component < graph->count; component++) {
        if (xo_graph_size(graph, component) <= MOST_UNORDERED) {
            continue;
        }
        if (!xo_pattern_markowitz(&patterns[component], graph, component, XO_MOST_TOTALS, ctx)) {
            return false;
        }
        xo_pattern_add_exits(patterns[component]);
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
    assert(out->count == 0 && fmpz_sgn(unit) > 0);
    xo_chain shape;
    xo_graph graph;
    xo_walk_shape(&shape, from, round_up ? (const fmpz[]){1} : unit);
    xo_graph_init(&graph, &shape, NULL, NULL);
    const xo_progress outer = ctx->progress;
    cycle_remover remover = {.walk = out};
    xo_pattern *small[MOST_UNORDERED] = {full_pattern(1), full_pattern(2)};
    xo_pattern **patterns = XO_NEW(xo_pattern *, graph.count);
    bool ok = order_cycles(patterns, &graph, ctx);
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
        remover.nodes = nodes;
        const xo_pattern *pattern =
            patterns[component] ? patterns[component] : small[nodes.end - nodes.first - 1];
        ok = cycles ? remove_cycles(&remover, pattern, ctx) : xo_work(ctx, 1);
    }
    for (uint32_t component = 0; component < graph.count; component++) {
        xo_pattern_free(patterns[component]);
    }
    xo_free(patterns);
    xo_pattern_free(small[0]);
    xo_pattern_free(small[1]);
    ctx->progress = outer;
    xo_graph_clear(&graph);
    xo_chain_clear(&shape);
    if (!ok) {
        xo_walk_clear(out);
    }
    return ok;
}
