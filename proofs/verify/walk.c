#include "proofs/verify/walk.h"

#include <stdlib.h>

enum { MOST_PENDING = 1 << 21, MOST_EXPONENT = 1 << 20 };

/* A pending pair counts once more for each so many limbs. */
enum { MOVE_LIMBS = 64 };

static void count_in(mpq_t x, mpq_srcptr grid, bool up) {
    mpq_div(x, x, grid);
    (up ? mpz_cdiv_q : mpz_fdiv_q)(mpq_numref(x), mpq_numref(x), mpq_denref(x));
    mpz_set_ui(mpq_denref(x), 1);
}

bool vf_end_of(mpq_t out, const vf_number *x, bool upper, mpq_srcptr grid, bool up) {
    mpfr_srcptr end = upper ? x->high : x->low;
    if (x->exact) {
        mpq_set(out, x->fraction);
    } else if (mpfr_zero_p(end) ||
               (mpfr_number_p(end) && labs(mpfr_get_exp(end)) < MOST_EXPONENT)) {
        mpfr_get_q(out, end);
    } else {
        return vf_fail(VF_UNCHECKED, "a number is past the limit of size");
    }
    if (grid) {
        count_in(out, grid, up);
    }
    return true;
}

static vf_move *new_transition(long state) {
    vf_move *move = vf_allocate(1, sizeof *move);
    mpq_init(move->total);
    move->state = state;
    vf_init(&move->chance);
    vf_set_si(&move->chance, 1);
    return move;
}

void vf_move_free(vf_move *move) {
    mpq_clear(move->total);
    vf_clear(&move->chance);
    free(move);
}

void vf_moves_clear(vf_moves *moves) {
    for (size_t i = 0; i < moves->count; i++) {
        vf_move_free(moves->items[i]);
    }
    free((void *)moves->items);
}

static void append(vf_moves *moves, vf_move *move) {
    if (moves->count == moves->room) {
        moves->room = 2 * moves->room + 2;
        vf_move **items = (vf_move **)vf_allocate(moves->room, sizeof(vf_move *));
        for (size_t i = 0; i < moves->count; i++) {
            items[i] = moves->items[i];
        }
        free((void *)moves->items);
        moves->items = items;
    }
    moves->items[moves->count++] = move;
}

static vf_move *add_move(vf_moves *moves, long state, const vf_number *chance, bool exact) {
    vf_move *move = new_transition(state);
    append(moves, move);
    vf_set(&move->chance, chance);
    if (!exact) {
        vf_loosen(&move->chance);
    }
    return move;
}

static long order(const vf_move *a, const vf_move *b) {
    const int by_total = mpq_cmp(a->total, b->total);
    return by_total ? by_total : a->state - b->state;
}

/* Puts the move in the hole at that place of the heap, or as far above it as it belongs. */
static void raise_move(vf_moves *heap, size_t place, vf_move *move) {
    for (; place > 0 && order(move, heap->items[(place - 1) / 2]) < 0; place = (place - 1) / 2) {
        heap->items[place] = heap->items[(place - 1) / 2];
    }
    heap->items[place] = move;
}

static bool push(vf_moves *heap, vf_move *move) {
    append(heap, move);
    raise_move(heap, heap->count - 1, move);
    const size_t limbs = vf_limbs(&move->chance) + vf_fraction_limbs(move->total);
    const size_t held = heap->count * (1 + limbs / MOVE_LIMBS);
    return vf_spend_limbs(limbs) && ((double)held < vf_limit(MOST_PENDING) ||
                                     vf_fail(VF_UNCHECKED, "the totals are past the limit"));
}

static vf_move *pop(vf_moves *heap) {
    vf_move **items = heap->items;
    vf_move *least = items[0];
    size_t hole = 0;
    heap->count--;
    for (size_t child = 1; child < heap->count; child = 2 * hole + 1) {
        child += child + 1 < heap->count && order(items[child + 1], items[child]) < 0;
        items[hole] = items[child];
        hole = child;
    }
    raise_move(heap, hole, items[heap->count]);
    return least;
}

vf_move *vf_take_least(vf_moves *heap) {
    vf_move *least = pop(heap);
    while (heap->count > 0 && order(heap->items[0], least) == 0) {
        vf_move *same = pop(heap);
        vf_add(&least->chance, &least->chance, &same->chance);
        vf_move_free(same);
    }
    return least;
}

bool vf_follow(vf_moves *heap, const vf_move *from, const vf_walk *walk) {
    const vf_moves *row = &walk->rows[from->state];
    bool ok = true;
    for (size_t i = 0; ok && i < row->count; i++) {
        vf_move *move = new_transition(row->items[i]->state);
        mpq_add(move->total, from->total, row->items[i]->total);
        vf_mul(&move->chance, &from->chance, &row->items[i]->chance);
        ok = push(heap, move);
    }
    return ok;
}

/* Bellman and Ford's method: d = `least` <= 0 with a + d(target) - d(state) >= 0 for every
 * amount a. With that sum in place of a, and d(start) as the first total, play has the same
 * totals. */
static bool find_least(vf_number *least, const vf_walk *walk, bool *losses) {
    bool ok = true;
    vf_number sum;
    vf_init(&sum);
    for (long pass = 0, lowered = 1; ok && lowered; pass++) {
        lowered = 0;
        for (long state = walk->end - 1; ok && state >= 0; state--) {
            for (size_t i = 0; ok && i < walk->rows[state].count; i++) {
                const vf_move *move = walk->rows[state].items[i];
                mpq_add(sum.fraction, move->total, least[move->state].fraction);
                if (vf_below(&sum, &least[state])) {
                    vf_set(&least[state], &sum);
                    lowered = *losses = true;
                }
                ok = vf_spend(&sum);
            }
        }
        ok = ok && (pass <= walk->end || vf_fail(VF_UNCHECKED, "play can repeat a loss"));
    }
    vf_clear(&sum);
    return ok;
}

/* Shifts the amounts of a state by `least`. A transition that then earns nothing and leads to a
 * lower state is replaced by that state's transitions. One that leads to the state itself is
 * dropped, and the other chances are divided by their sum. */
static bool reduce(vf_walk *walk, long state, const vf_number *least, bool losses) {
    vf_moves *row = &walk->rows[state];
    vf_moves heap = {0};
    bool ok = true;
    for (size_t i = 0; i < row->count; i++) {
        vf_move *move = row->items[i];
        mpq_add(move->total, move->total, least[move->state].fraction);
        mpq_sub(move->total, move->total, least[state].fraction);
        ok &= push(&heap, move);
    }
    row->count = 0;
    bool loops = false;
    vf_number kept;
    vf_init(&kept);
    while (ok && heap.count > 0) {
        vf_move *move = vf_take_least(&heap);
        if (mpq_sgn(move->total) != 0 || move->state > state) {
            if (move->state <= walk->end) {
                vf_add(&kept, &kept, &move->chance);
            }
            append(row, move);
        } else {
            loops |= move->state == state;
            ok = move->state == state || vf_follow(&heap, move, walk);
            vf_move_free(move);
        }
    }
    for (size_t i = 0; loops && i < row->count; i++) {
        vf_div(&row->items[i]->chance, &row->items[i]->chance, &kept);
    }
    if (ok && row->count == 0) {
        append(row, new_transition(walk->end));
        ok = !(loops && losses) || vf_fail(VF_UNCHECKED, "play has losses and may never end");
    }
    vf_clear(&kept);
    vf_moves_clear(&heap);
    return ok;
}

bool *vf_settled_states(const vf_total *total) {
    const vf_chain *chain = total->chain;
    bool *marks = vf_allocate((size_t)chain->states + 1, sizeof(bool));
    for (long state = 0, arrow = 0; state < chain->states; state++) {
        for (; arrow < vf_chain_arrows(chain, state + 1); arrow++) {
            marks[state] |=
                !vf_is_zero(&chain->numbers[vf_chain_amount(chain, total->reward, arrow)]);
        }
    }
    vf_mark_ancestors(marks, chain);
    for (long state = 0; state <= chain->states; state++) {
        marks[state] = !marks[state];
    }
    return marks;
}

/* Puts a + p(target) - p(state) for each amount a, and gives p(start). Any p keeps the totals, if
 * it is 0 wherever play may end or stay for ever. This one is the least total from each state, or
 * where there is none, some total. */
static bool take_excesses(mpq_t origin, vf_walk *walk, const vf_total *total) {
    const size_t count = (size_t)walk->end + 1;
    vf_number *p = vf_numbers_new(count + 1);
    mpq_ptr sum = p[count].fraction;
    bool *known = vf_settled_states(total);
    bool ok = true;
    for (long pass = 0, lowered = 1; ok && lowered && pass <= walk->end; pass++) {
        lowered = 0;
        for (long k = 0; ok && k < walk->end; k++) {
            const long state = pass % 2 ? k : walk->end - 1 - k;
            for (size_t i = 0; ok && i < walk->rows[state].count; i++) {
                const vf_move *move = walk->rows[state].items[i];
                mpq_add(sum, move->total, p[move->state].fraction);
                if (known[move->state] && (!known[state] || mpq_cmp(sum, p[state].fraction) < 0)) {
                    mpq_set(p[state].fraction, sum);
                    lowered = known[state] = true;
                }
                ok = vf_spend(&p[count]);
            }
        }
    }
    for (long state = 0; state < walk->end; state++) {
        for (size_t i = 0; i < walk->rows[state].count; i++) {
            vf_move *move = walk->rows[state].items[i];
            mpq_add(move->total, move->total, p[move->state].fraction);
            mpq_sub(move->total, move->total, p[state].fraction);
        }
    }
    mpq_set(origin, p[total->start].fraction);
    vf_numbers_free(p, count + 1);
    free(known);
    return ok;
}

bool vf_walk_init(vf_walk *walk, const vf_total *total, vf_walk_form form) {
    const vf_chain *chain = total->chain;
    const size_t count = (size_t)chain->states + 1;
    *walk = (vf_walk){.end = chain->states, .rows = vf_allocate(count, sizeof(vf_moves))};
    bool ok = true;
    for (long state = 0; state < walk->end; state++) {
        const long last = vf_chain_arrows(chain, state + 1);
        for (long arrow = vf_chain_arrows(chain, state); ok && arrow < last; arrow++) {
            vf_move *move = add_move(&walk->rows[state], chain->target[arrow],
                                     &chain->numbers[chain->chance[arrow]], form.exact);
            const long amount = vf_chain_amount(chain, total->reward, arrow);
            ok = vf_end_of(move->total, &chain->numbers[amount], form.up, NULL, form.up);
        }
    }
    ok = ok && (!form.origin || take_excesses(form.origin, walk, total));
    for (long state = 0; form.grid && state < walk->end; state++) {
        for (size_t i = 0; i < walk->rows[state].count; i++) {
            count_in(walk->rows[state].items[i]->total, form.grid, form.up);
        }
    }
    vf_number *least = vf_numbers_new(count);
    bool losses = false;
    ok = ok && (form.any_sign || find_least(least, walk, &losses));
    for (long state = 0; ok && state < walk->end; state++) {
        ok = reduce(walk, state, least, losses);
    }
    append(&walk->pending, new_transition(total->start));
    mpq_set(walk->pending.items[0]->total, least[total->start].fraction);
    vf_numbers_free(least, count);
    return ok;
}

/* Every transition is free, and a state's gain stands as the chance of one more, past the end. Then
 * `reduce` is Gaussian elimination. */
bool vf_sum_over_play(vf_number *x, const vf_chain *chain, bool exact) {
    const size_t count = (size_t)chain->states + 2;
    vf_walk walk = {.end = chain->states, .rows = vf_allocate(count, sizeof(vf_moves))};
    vf_number *zeros = vf_numbers_new(count);
    bool ok = true;
    for (long state = 0, arrow = 0; ok && state < walk.end; state++) {
        for (; arrow < vf_chain_arrows(chain, state + 1); arrow++) {
            add_move(&walk.rows[state], chain->target[arrow], &chain->numbers[chain->chance[arrow]],
                     exact);
        }
        add_move(&walk.rows[state], walk.end + 1, &x[state], exact);
        ok = reduce(&walk, state, zeros, false);
    }
    for (long state = walk.end - 1; ok && state >= 0; state--) {
        vf_set_si(&x[state], 0);
        for (size_t i = 0; ok && i < walk.rows[state].count; i++) {
            vf_move *move = walk.rows[state].items[i];
            if (move->state <= walk.end) {
                vf_mul(&move->chance, &move->chance, &x[move->state]);
            }
            vf_add(&x[state], &x[state], &move->chance);
            ok = vf_spend(&x[state]);
        }
    }
    vf_numbers_free(zeros, count);
    vf_walk_clear(&walk);
    return ok;
}

void vf_walk_clear(vf_walk *walk) {
    for (long state = 0; state < walk->end; state++) {
        vf_moves_clear(&walk->rows[state]);
    }
    free(walk->rows);
    vf_moves_clear(&walk->pending);
    *walk = (vf_walk){0};
}
