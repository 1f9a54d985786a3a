/* The distribution of the total of a reward on a chain: the steps `total`, `pmf`, `cdf`, `sf`
 * and `quantile` (docs/reference/certificates/totals.md).
 *
 * There is no short witness, so each value is found again. The chain is first put in a form with
 * the same totals in which every transition leads to a later pair of total and state. Then
 * either the pairs are followed in rising order, or the amounts are rounded down and up to a
 * grid. */
#include "proofs/verify/chain.h"
#include "proofs/verify/step.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

/* ---- A chain cut down to one reward ---------------------------------------------------------- */

/* An arrow with its amount, or a pair of total and state with its chance. */
typedef struct {
    mpq_t total;
    long state;
    vf_number chance;
} transition;

/* A list, or a heap that is least by total and then by state. A zeroed one is empty. */
typedef struct {
    transition **items;
    size_t count;
    size_t room;
} transitions;

typedef struct {
    const vf_chain *chain;
    long start;
    long reward;
    long horizon;
} total_problem;

/* No amount is negative, and a transition that earns nothing leads to a higher state. */
typedef struct {
    long end;            /* the last state, which has no transitions */
    transitions *rows;   /* those of each state */
    transitions pending; /* a heap of where play is; at first, only the start */
} reward_chain;

enum { MOST_PENDING = 1 << 21, MOST_EXPONENT = 1 << 20 };

/* A pending pair counts once more for each so many limbs. */
enum { MOVE_LIMBS = 64 };

/* An end of x; unless `grid` is NULL, in that unit and rounded up or down to a whole number. */
static bool end_of(mpq_t out, const vf_number *x, bool upper, mpq_srcptr grid, bool up) {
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
        mpq_div(out, out, grid);
        (up ? mpz_cdiv_q : mpz_fdiv_q)(mpq_numref(out), mpq_numref(out), mpq_denref(out));
        mpz_set_ui(mpq_denref(out), 1);
    }
    return true;
}

static transition *new_transition(long state) {
    transition *move = vf_allocate(1, sizeof *move);
    mpq_init(move->total);
    move->state = state;
    vf_init(&move->chance);
    vf_set_si(&move->chance, 1);
    return move;
}

static void transition_free(transition *move) {
    mpq_clear(move->total);
    vf_clear(&move->chance);
    free(move);
}

static void clear_transitions(transitions *moves) {
    for (size_t i = 0; i < moves->count; i++) {
        transition_free(moves->items[i]);
    }
    free((void *)moves->items);
}

static void append(transitions *moves, transition *move) {
    if (moves->count == moves->room) {
        moves->room = 2 * moves->room + 2;
        transition **items = (transition **)vf_allocate(moves->room, sizeof(transition *));
        for (size_t i = 0; i < moves->count; i++) {
            items[i] = moves->items[i];
        }
        free((void *)moves->items);
        moves->items = items;
    }
    moves->items[moves->count++] = move;
}

static long order(const transition *a, const transition *b) {
    const int by_total = mpq_cmp(a->total, b->total);
    return by_total ? by_total : a->state - b->state;
}

/* Puts the move in the hole at that place of the heap, or as far above it as it belongs. */
static void raise_move(transitions *heap, size_t place, transition *move) {
    for (; place > 0 && order(move, heap->items[(place - 1) / 2]) < 0; place = (place - 1) / 2) {
        heap->items[place] = heap->items[(place - 1) / 2];
    }
    heap->items[place] = move;
}

static bool push(transitions *heap, transition *move) {
    append(heap, move);
    raise_move(heap, heap->count - 1, move);
    const size_t limbs = vf_limbs(&move->chance) + vf_fraction_limbs(move->total);
    const size_t held = heap->count * (1 + limbs / MOVE_LIMBS);
    return vf_spend_limbs(limbs) && ((double)held < vf_limit(MOST_PENDING) ||
                                     vf_fail(VF_UNCHECKED, "the totals are past the limit"));
}

static transition *pop(transitions *heap) {
    transition **items = heap->items;
    transition *least = items[0];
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

/* Takes the least from a heap, together with all that have the same total and state. */
static transition *take_least(transitions *heap) {
    transition *least = pop(heap);
    while (heap->count > 0 && order(heap->items[0], least) == 0) {
        transition *same = pop(heap);
        vf_add(&least->chance, &least->chance, &same->chance);
        transition_free(same);
    }
    return least;
}

/* Puts on the heap where the moves of `from`'s state lead. */
static bool follow(transitions *heap, const transition *from, const reward_chain *walk) {
    const transitions *row = &walk->rows[from->state];
    bool ok = true;
    for (size_t i = 0; ok && i < row->count; i++) {
        transition *move = new_transition(row->items[i]->state);
        mpq_add(move->total, from->total, row->items[i]->total);
        vf_mul(&move->chance, &from->chance, &row->items[i]->chance);
        ok = push(heap, move);
    }
    return ok;
}

/* Bellman and Ford's method: d = `least` <= 0 with a + d(target) - d(state) >= 0 for every
 * amount a. With that sum in place of a, and d(start) as the first total, play has the same
 * totals. */
static bool find_least(vf_number *least, const reward_chain *walk, bool *losses) {
    bool ok = true;
    vf_number sum;
    vf_init(&sum);
    for (long pass = 0, lowered = 1; ok && lowered; pass++) {
        lowered = 0;
        for (long state = walk->end - 1; ok && state >= 0; state--) {
            for (size_t i = 0; ok && i < walk->rows[state].count; i++) {
                const transition *move = walk->rows[state].items[i];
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
static bool reduce(reward_chain *walk, long state, const vf_number *least, bool losses) {
    transitions *row = &walk->rows[state];
    transitions heap = {0};
    bool ok = true;
    for (size_t i = 0; i < row->count; i++) {
        transition *move = row->items[i];
        mpq_add(move->total, move->total, least[move->state].fraction);
        mpq_sub(move->total, move->total, least[state].fraction);
        ok &= push(&heap, move);
    }
    row->count = 0;
    bool loops = false;
    vf_number kept;
    vf_init(&kept);
    while (ok && heap.count > 0) {
        transition *move = take_least(&heap);
        if (mpq_sgn(move->total) > 0 || move->state > state) {
            vf_add(&kept, &kept, &move->chance);
            append(row, move);
        } else {
            loops |= move->state == state;
            ok = move->state == state || follow(&heap, move, walk);
            transition_free(move);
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
    clear_transitions(&heap);
    return ok;
}

/* Amounts stand at their upper or lower ends. Unless `grid` is NULL, they are counted in that unit
 * and rounded the same way. Clear the walk after a failure too; a zeroed one is clear. */
static bool reward_chain_init(reward_chain *walk, const total_problem *total, mpq_srcptr grid,
                              bool up, bool exact) {
    const vf_chain *chain = total->chain;
    const size_t count = (size_t)chain->states + 1;
    *walk = (reward_chain){.end = chain->states, .rows = vf_allocate(count, sizeof(transitions))};
    bool ok = true;
    for (long state = 0; state < walk->end; state++) {
        const long last = vf_chain_arrows(chain, state + 1);
        for (long arrow = vf_chain_arrows(chain, state); ok && arrow < last; arrow++) {
            transition *move = new_transition(chain->target[arrow]);
            append(&walk->rows[state], move);
            vf_set(&move->chance, &chain->numbers[chain->chance[arrow]]);
            if (!exact) {
                vf_loosen(&move->chance);
            }
            const long amount = vf_chain_amount(chain, total->reward, arrow);
            ok = end_of(move->total, &chain->numbers[amount], up, grid, up);
        }
    }
    vf_number *least = vf_numbers_new(count);
    bool losses = false;
    ok = ok && find_least(least, walk, &losses);
    for (long state = 0; ok && state < walk->end; state++) {
        ok = reduce(walk, state, least, losses);
    }
    append(&walk->pending, new_transition(total->start));
    mpq_set(walk->pending.items[0]->total, least[total->start].fraction);
    vf_numbers_free(least, count);
    return ok;
}

static void reward_chain_clear(reward_chain *walk) {
    for (long state = 0; state < walk->end; state++) {
        clear_transitions(&walk->rows[state]);
    }
    free(walk->rows);
    clear_transitions(&walk->pending);
    *walk = (reward_chain){0};
}

/* ---- The cdf on a grid, in fixed point ------------------------------------------------------- */

/* Values are in units of 2^-POINT, and chances in units of 2^-BITS. */
__extension__ typedef unsigned __int128 fixed;
enum { HALF = 64, BITS = 128, POINT = 126, SHORTFALL = 4, MOST_KEPT = 1 << 26 };
static const long MOST_PRODUCTS = 1L << 32;
static const fixed FIXED_ONE = (fixed)1 << POINT;

/* A state's value at total t is values[t & mask], for as long as a move looks back at it. */
typedef struct {
    fixed *values;
    long mask;
} history;

typedef struct {
    fixed chance;
    long amount;
    const history *target;
} term;

/* x 2^point, rounded that way and brought into the range of the type. */
static fixed fix(const vf_number *x, int point, bool up) {
    mpq_t unit, whole;
    mpq_inits(unit, whole, NULL);
    mpq_set_ui(unit, 1, 1);
    mpq_div_2exp(unit, unit, (mp_bitcnt_t)point);
    fixed out = up ? ~(fixed)0 : 0;
    if (end_of(whole, x, up, unit, up) && mpq_sgn(whole) >= 0) {
        out = mpz_sizeinbase(mpq_numref(whole), 2) > BITS ? ~(fixed)0 : 0;
        if (out == 0) {
            mpz_export(&out, NULL, 1, sizeof out, 0, 0, mpq_numref(whole));
        }
    }
    mpq_clears(unit, whole, NULL);
    return out;
}

/* value * chance / 2^BITS, cut short by less than 3 units, or SHORTFALL with a chance of 1 that
 * was stored as 1 - 2^-BITS. */
static fixed times(fixed value, fixed chance) {
    return (value >> HALF) * (chance >> HALF) + ((value >> HALF) * (uint64_t)chance >> HALF) +
           ((uint64_t)value * (chance >> HALF) >> HALF);
}

/* The cdf from each state: F(state, t) is the sum of chance F(target, t - amount), and F(end, t)
 * = 1. */
static void fill(const history *histories, const term *next, const reward_chain *walk, long t,
                 bool upper) {
    for (long state = walk->end - 1; state >= 0; state--) {
        fixed sum = 0;
        for (const term *end = next + walk->rows[state].count; next < end; next++) {
            if (next->amount <= t) {
                const history *h = next->target;
                sum += times(h->values[(t - next->amount) & h->mask], next->chance) +
                       (upper ? SHORTFALL : 0);
                sum = sum < FIXED_ONE ? sum : FIXED_ONE;
            }
        }
        histories[state].values[t & histories[state].mask] = sum;
    }
}

/* Goes on until *t is `last` or the start's *value is `enough`. */
static bool run_grid(fixed *value, long *t, const reward_chain *walk, long last, fixed enough,
                     bool upper) {
    size_t count = 0;
    for (long state = 0; state < walk->end; state++) {
        count += walk->rows[state].count;
    }
    const long most = (long)vf_limit((double)MOST_PRODUCTS) / (long)(count + 2);
    history *histories = vf_allocate((size_t)walk->end + 1, sizeof *histories);
    term *terms = vf_allocate(count, sizeof *terms);
    term *next = terms;
    long kept = 0;
    for (long state = walk->end - 1; state >= 0; state--) {
        for (size_t i = 0; i < walk->rows[state].count; i++, next++) {
            const transition *move = walk->rows[state].items[i];
            history *h = &histories[move->state];
            const bool far = mpq_cmp_si(move->total, last < most ? last : most, 1) > 0;
            *next = (term){fix(&move->chance, BITS, upper),
                           far ? most + 1 : mpz_get_si(mpq_numref(move->total)), h};
            for (; !far && move->state < walk->end && h->mask < next->amount;
                 h->mask += h->mask + 1) {
                kept += h->mask + 1;
            }
        }
    }
    bool ok = (double)kept <= vf_limit(MOST_KEPT);
    for (long state = 0; state <= walk->end; state++) {
        histories[state].values =
            vf_allocate(ok ? (size_t)histories[state].mask + 1 : 1, sizeof(fixed));
    }
    histories[walk->end].values[0] = FIXED_ONE;
    const history *start = &histories[walk->pending.items[0]->state];
    for (*t = 0; ok; ok = ++*t <= most) {
        fill(histories, terms, walk, *t, upper);
        *value = start->values[*t & start->mask];
        if (*t == last || *value >= enough) {
            break;
        }
    }
    for (long state = 0; state <= walk->end; state++) {
        free(histories[state].values);
    }
    free(histories);
    free(terms);
    return ok || vf_fail(VF_UNCHECKED, "the grid is past the limit of work");
}

/* With amounts rounded up to the grid every total is at least the true one, so its cdf bounds
 * the true cdf from below; rounded down, from above. `out` is that bound at the last multiple of
 * the grid up to x, or for a `quantile` the first multiple at which it reaches x. */
static bool bound_on_grid(vf_number *out, const total_problem *total, mpq_srcptr grid, bool up,
                          const vf_number *x, bool quantile) {
    reward_chain walk;
    vf_set_si(out, 0);
    mpq_ptr found = out->fraction;
    bool ok = reward_chain_init(&walk, total, grid, up, false) &&
              (quantile || end_of(found, x, !up, grid, false));
    mpq_srcptr origin = walk.pending.items[0]->total;
    fixed value = 0;
    long t = 0;
    if (quantile) {
        /* Only a cdf above 0 shows that a total is possible. */
        const fixed enough = fix(x, POINT, up);
        ok = ok && run_grid(&value, &t, &walk, MOST_PRODUCTS, enough + (up && enough == 0), !up);
        mpq_set_si(found, t, 1);
        mpq_add(found, found, origin);
        mpq_mul(found, found, grid);
    } else {
        mpq_sub(found, found, origin);
        ok = ok && (mpq_cmp_si(found, MOST_PRODUCTS, 1) < 0 ||
                    vf_fail(VF_UNCHECKED, "the total is past the limit of the grid"));
        ok = ok && (mpq_sgn(found) < 0 ||
                    run_grid(&value, &t, &walk, mpz_get_si(mpq_numref(found)), FIXED_ONE + 1, !up));
        mpz_import(mpq_numref(found), 1, 1, sizeof value, 0, 0, &value);
        mpq_div_2exp(found, found, POINT);
    }
    reward_chain_clear(&walk);
    return ok;
}

/* ---- The cdf total by total, and the rules --------------------------------------------------- */

/* The possible totals in rising order, as far as an earlier step needed them. Every transition
 * leads to a later pair of total and state, so the chance of the least pending pair is complete. */
typedef struct {
    reward_chain walk;
    mpfr_prec_t precision; /* 0 when it must start again */
    bool found;            /* some total; then the next two are of the latest */
    vf_number *numbers;
} sweep;
enum { TOTAL, PMF, CDF, NUMBERS };

typedef struct {
    total_problem total;
    bool exact_amounts;
    sweep sweeps[2][2]; /* by whether amounts are at their upper ends, and chances are exact */
} distribution;

static void clear_sweep(sweep *s) {
    reward_chain_clear(&s->walk);
    vf_numbers_free(s->numbers, s->numbers ? NUMBERS : 0);
    *s = (sweep){0};
}

static void free_distribution(void *data) {
    for (int i = 0; i < 4; i++) {
        clear_sweep(&((distribution *)data)->sweeps[i / 2][i % 2]);
    }
    free(data);
}

static bool check_total(vf_step *step) {
    distribution *l = step->data = vf_allocate(1, sizeof *l);
    step->free_data = free_distribution;
    total_problem *t = &l->total;
    t->chain = vf_read_chain();
    if (!t->chain || !vf_whole(&t->start, 0, t->chain->states - 1) || !vf_read_reward(&t->reward) ||
        !vf_read_horizon(&t->horizon)) {
        return false;
    }
    l->exact_amounts = true;
    for (long arrow = 0; arrow < vf_chain_arrows(t->chain, t->chain->states); arrow++) {
        l->exact_amounts &= t->chain->numbers[vf_chain_amount(t->chain, t->reward, arrow)].exact;
    }
    return vf_require(!t->chain->has_choices, "a choice is left to make") &&
           vf_require(t->horizon == LONG_MAX || t->reward == VF_STEPS,
                      "a chain that is cut short shows no total but the steps");
}

/* Starts again unless the sweep is precise enough and the question lies ahead of it. */
static bool resume(sweep *s, const distribution *l, bool up, bool exact, const vf_number *x,
                   bool quantile) {
    if (s->precision >= mpfr_get_default_prec() &&
        (quantile ? vf_below(&s->numbers[CDF], x) : vf_at_most(&s->numbers[TOTAL], x))) {
        return true;
    }
    clear_sweep(s);
    s->numbers = vf_numbers_new(NUMBERS);
    s->precision = mpfr_get_default_prec();
    return reward_chain_init(&s->walk, &l->total, NULL, up, exact);
}

/* Follows the least pending pair. The end is the last state, so its chance at a total is taken
 * after all else with that total. */
static bool advance(sweep *s) {
    transition *move = take_least(&s->walk.pending);
    const bool ok = follow(&s->walk.pending, move, &s->walk);
    if (move->state == s->walk.end) {
        s->found = true;
        vf_set_q(&s->numbers[TOTAL], move->total);
        vf_set(&s->numbers[PMF], &move->chance);
        vf_add(&s->numbers[CDF], &s->numbers[CDF], &move->chance);
        if (s->walk.pending.count == 0) {
            vf_set_si(&s->numbers[CDF], 1);
        }
    }
    transition_free(move);
    return ok;
}

/* Sweeps up to the end of x that goes with these amounts, or until the cdf may have reached x. */
static const sweep *swept(distribution *l, bool up, bool exact, const vf_number *x, bool quantile) {
    sweep *s = &l->sweeps[up && !l->exact_amounts][exact];
    const transitions *pending = &s->walk.pending;
    vf_number end;
    vf_init(&end);
    bool ok = end_of(end.fraction, x, !up, NULL, false) &&
              resume(s, l, up, exact, quantile ? x : &end, quantile);
    while (ok && pending->count > 0 &&
           (quantile ? !s->found || vf_below(&s->numbers[CDF], x)
                     : mpq_cmp(pending->items[0]->total, end.fraction) <= 0)) {
        ok = advance(s);
    }
    vf_clear(&end);
    s->precision = ok ? s->precision : 0;
    return ok ? s : NULL;
}

typedef enum { AT_MOST, ABOVE, QUANTILE } question;

/* Every play has ended or is pending, so an interval for 1 - cdf needs no subtraction. */
static bool find_tail(vf_number *out, const sweep *s) {
    const transitions *pending = &s->walk.pending;
    const bool exact = s->numbers[CDF].exact;
    vf_set_si(out, exact);
    if (exact) {
        vf_sub(out, out, &s->numbers[CDF]);
    }
    bool ok = true;
    for (size_t i = 0; ok && !exact && i < pending->count; i++) {
        vf_add(out, out, &pending->items[i]->chance);
        ok = vf_spend(out);
    }
    return ok;
}

static bool find_by_sweep(vf_number *out, distribution *l, bool up, bool exact, const vf_number *x,
                          question asked) {
    const bool quantile = asked == QUANTILE;
    const sweep *s = swept(l, up, exact && !quantile, x, quantile);
    if (s && quantile && !vf_at_most(x, &s->numbers[CDF])) {
        s = swept(l, up, true, x, true);
    }
    if (s && asked == ABOVE) {
        return find_tail(out, s);
    }
    if (s) {
        vf_set(out, &s->numbers[quantile ? TOTAL : CDF]);
    }
    return s && (!quantile || vf_at_most(x, &s->numbers[CDF]) ||
                 vf_fail(VF_IMPRECISE, "the cdf is too close to the chance to tell them apart"));
}

static bool within_horizon(const distribution *l, const vf_number *x) {
    vf_number horizon;
    vf_init(&horizon);
    vf_set_si(&horizon, l->total.horizon);
    const bool ok = l->total.horizon == LONG_MAX ||
                    vf_require_order(x, true, &horizon, "the chain is cut short before that total");
    vf_clear(&horizon);
    return ok;
}

static distribution *read_question(vf_number *x) {
    vf_reset_work();
    const vf_step *total = vf_reference("total");
    return total && vf_operand(x) ? total->data : NULL;
}

/* The cdf falls and a quantile rises with each amount, so two corners bound them. A grid is only
 * a hint: without it, or where it leaves an exact value open, the totals are swept. */
static bool check_corners(vf_step *step, question asked) {
    enum { X, GRID, DOWN, UP, ONE, COUNT };
    const bool quantile = asked == QUANTILE;
    vf_number *n = vf_numbers_new(COUNT);
    vf_set_si(&n[ONE], 1);
    distribution *l = read_question(&n[X]);
    bool on_grid = l && !vf_accept("_");
    bool ok =
        l && (!on_grid || (vf_fraction(n[GRID].fraction) &&
                           vf_require(vf_low_sign(&n[GRID]) > 0, "the grid is not positive")));
    if (ok && quantile) {
        ok = vf_require_order(&n[DOWN], false, &n[X], "the chance is below 0") &&
             vf_require_order(&n[X], false, &n[ONE], "the chance is above 1");
    }
    ok = ok && (quantile || within_horizon(l, &n[X]));
    if (ok && on_grid) {
        ok = bound_on_grid(&n[DOWN], &l->total, n[GRID].fraction, false, &n[X], quantile) &&
             bound_on_grid(&n[UP], &l->total, n[GRID].fraction, true, &n[X], quantile);
        if (asked == ABOVE) {
            vf_sub(&n[DOWN], &n[ONE], &n[DOWN]);
            vf_sub(&n[UP], &n[ONE], &n[UP]);
        }
        on_grid = !step->stated_exactly || mpq_equal(n[DOWN].fraction, n[UP].fraction);
    }
    if (ok && !on_grid) {
        ok = find_by_sweep(&n[UP], l, true, step->stated_exactly, &n[X], asked);
        vf_set(&n[DOWN], &n[UP]);
        ok = ok && ((l->exact_amounts && (quantile || n[X].exact)) ||
                    find_by_sweep(&n[DOWN], l, false, step->stated_exactly, &n[X], asked));
    }
    if (vf_same(&n[DOWN], &n[UP])) {
        vf_set(&step->value, &n[UP]);
    } else {
        vf_hull(&step->value, &n[DOWN], &n[UP]);
    }
    vf_numbers_free(n, COUNT);
    return ok && (!quantile || within_horizon(l, &step->value));
}

static bool check_cdf(vf_step *step) {
    return check_corners(step, AT_MOST);
}

static bool check_sf(vf_step *step) {
    return check_corners(step, ABOVE);
}

static bool check_quantile(vf_step *step) {
    return check_corners(step, QUANTILE);
}

static bool check_pmf(vf_step *step) {
    vf_number x;
    vf_init(&x);
    distribution *l = read_question(&x);
    const bool askable = l && within_horizon(l, &x) &&
                         (l->exact_amounts || vf_fail(VF_UNCHECKED, "an amount is not a fraction"));
    const sweep *s = askable ? swept(l, false, step->stated_exactly, &x, false) : NULL;
    const bool hit = s && s->found && !vf_below(&s->numbers[TOTAL], &x);
    const bool ok =
        s && (!hit || x.exact || vf_fail(VF_IMPRECISE, "the total is not known exactly"));
    vf_set_si(&step->value, 0);
    if (hit) {
        vf_set(&step->value, &s->numbers[PMF]);
    }
    vf_clear(&x);
    return ok;
}

const vf_rule vf_total_rules[] = {
    {"total", VF_DATA, check_total},         {"pmf", VF_NUMBER, check_pmf},
    {"cdf", VF_NUMBER, check_cdf},           {"sf", VF_NUMBER, check_sf},
    {"quantile", VF_NUMBER, check_quantile}, {0}};
