/* The distribution of the total of a reward on a chain: the steps `total`, `pmf`, `cdf`, `sf`
 * and `quantile` (docs/reference/certificates/totals.md).
 *
 * There is no short witness, so each value is found again. Either the pairs of total and state are
 * followed in rising order, or the amounts are rounded down and up to a grid. */
#include "proofs/verify/walk.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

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
    if (vf_end_of(whole, x, up, unit, up) && mpq_sgn(whole) >= 0) {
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
static void fill(const history *histories, const term *next, const vf_walk *walk, long t,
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
static bool run_grid(fixed *value, long *t, const vf_walk *walk, long last, fixed enough,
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
            const vf_move *move = walk->rows[state].items[i];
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
static bool bound_on_grid(vf_number *out, const vf_total *total, mpq_srcptr grid, bool excess,
                          bool up, const vf_number *x, bool quantile) {
    vf_walk walk;
    vf_set_si(out, 0);
    mpq_ptr found = out->fraction;
    vf_number shift;
    vf_init(&shift);
    const vf_walk_form form = {up, .grid = grid, .origin = excess ? shift.fraction : NULL};
    bool ok =
        vf_walk_init(&walk, total, form) && (quantile || vf_end_of(found, x, !up, NULL, false));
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
        mpq_add(found, found, shift.fraction);
    } else {
        mpq_sub(found, found, shift.fraction);
        ok = ok && vf_end_of(found, out, false, grid, false);
        mpq_sub(found, found, origin);
        ok = ok && (mpq_cmp_si(found, MOST_PRODUCTS, 1) < 0 ||
                    vf_fail(VF_UNCHECKED, "the total is past the limit of the grid"));
        ok = ok && (mpq_sgn(found) < 0 ||
                    run_grid(&value, &t, &walk, mpz_get_si(mpq_numref(found)), FIXED_ONE + 1, !up));
        mpz_import(mpq_numref(found), 1, 1, sizeof value, 0, 0, &value);
        mpq_div_2exp(found, found, POINT);
    }
    vf_clear(&shift);
    vf_walk_clear(&walk);
    return ok;
}

/* ---- The cdf total by total, and the rules --------------------------------------------------- */

/* The possible totals in rising order, as far as an earlier step needed them. Every transition
 * leads to a later pair of total and state, so the chance of the least pending pair is complete. */
typedef struct {
    vf_walk walk;
    mpfr_prec_t precision; /* 0 when it must start again */
    bool found;            /* some total; then the next two are of the latest */
    vf_number *numbers;
} sweep;
enum { TOTAL, PMF, CDF, NUMBERS };

typedef struct {
    vf_total total;
    sweep sweeps[2][2]; /* by whether amounts are at their upper ends, and chances are exact */
} distribution;

static void clear_sweep(sweep *s) {
    vf_walk_clear(&s->walk);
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
    vf_total *t = &l->total;
    t->chain = vf_read_chain();
    if (!t->chain || !vf_whole(&t->start, 0, t->chain->states - 1) || !vf_read_reward(&t->reward) ||
        !vf_read_horizon(&t->horizon)) {
        return false;
    }
    l->total.exact_amounts = true;
    for (long arrow = 0; arrow < vf_chain_arrows(t->chain, t->chain->states); arrow++) {
        l->total.exact_amounts &=
            t->chain->numbers[vf_chain_amount(t->chain, t->reward, arrow)].exact;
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
    return vf_walk_init(&s->walk, &l->total, (vf_walk_form){up, .exact = exact});
}

/* Follows the least pending pair. The end is the last state, so its chance at a total is taken
 * after all else with that total. */
static bool advance(sweep *s) {
    vf_move *move = vf_take_least(&s->walk.pending);
    const bool ok = vf_follow(&s->walk.pending, move, &s->walk);
    if (move->state == s->walk.end) {
        s->found = true;
        vf_set_q(&s->numbers[TOTAL], move->total);
        vf_set(&s->numbers[PMF], &move->chance);
        vf_add(&s->numbers[CDF], &s->numbers[CDF], &move->chance);
        if (s->walk.pending.count == 0) {
            vf_set_si(&s->numbers[CDF], 1);
        }
    }
    vf_move_free(move);
    return ok;
}

/* Sweeps up to the end of x that goes with these amounts, or until the cdf may have reached x. */
static const sweep *swept(distribution *l, bool up, bool exact, const vf_number *x, bool quantile) {
    sweep *s = &l->sweeps[up && !l->total.exact_amounts][exact];
    const vf_moves *pending = &s->walk.pending;
    vf_number end;
    vf_init(&end);
    bool ok = vf_end_of(end.fraction, x, !up, NULL, false) &&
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
    const vf_moves *pending = &s->walk.pending;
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
    const bool excess = ok && on_grid && vf_accept("excess");
    if (ok && quantile) {
        ok = vf_require_order(&n[DOWN], false, &n[X], "the chance is below 0") &&
             vf_require_order(&n[X], false, &n[ONE], "the chance is above 1");
    }
    ok = ok && (quantile || within_horizon(l, &n[X]));
    if (ok && on_grid) {
        ok = bound_on_grid(&n[DOWN], &l->total, n[GRID].fraction, excess, false, &n[X], quantile) &&
             bound_on_grid(&n[UP], &l->total, n[GRID].fraction, excess, true, &n[X], quantile);
        if (asked == ABOVE) {
            vf_sub(&n[DOWN], &n[ONE], &n[DOWN]);
            vf_sub(&n[UP], &n[ONE], &n[UP]);
        }
        on_grid = !step->stated_exactly || mpq_equal(n[DOWN].fraction, n[UP].fraction);
    }
    if (ok && !on_grid) {
        ok = find_by_sweep(&n[UP], l, true, step->stated_exactly, &n[X], asked);
        vf_set(&n[DOWN], &n[UP]);
        ok = ok && ((l->total.exact_amounts && (quantile || n[X].exact)) ||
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
    const bool askable =
        l && within_horizon(l, &x) &&
        (l->total.exact_amounts || vf_fail(VF_UNCHECKED, "an amount is not a fraction"));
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
