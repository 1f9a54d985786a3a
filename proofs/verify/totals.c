/* The distribution of the total of a reward (docs/reference/certificates/totals.md). */
#include "proofs/verify/rules.h"
#include "proofs/verify/walk.h"

#include <limits.h>
#include <stdlib.h>

/* The possible totals in rising order, as far as an earlier step needed them. */
typedef struct {
    vf_walk walk;
    mpfr_prec_t precision; /* 0 when it must start again */
    bool found;            /* some total; then the next two are of the latest */
    vf_number *numbers;
} sweep;
enum { TOTAL, PMF, CDF, NUMBERS };

typedef struct {
    vf_total total;
    bool exact_amounts;
    sweep sweeps[2][2]; /* by whether amounts are at their upper ends, and chances are exact */
} law;

static void clear_sweep(sweep *s) {
    vf_walk_clear(&s->walk);
    vf_numbers_free(s->numbers, s->numbers ? NUMBERS : 0);
    *s = (sweep){0};
}

static void free_law(void *data) {
    for (int i = 0; i < 4; i++) {
        clear_sweep(&((law *)data)->sweeps[i / 2][i % 2]);
    }
    free(data);
}

static bool check_total(vf_step *step) {
    law *l = step->data = vf_allocate(1, sizeof *l);
    step->free_data = free_law;
    vf_total *t = &l->total;
    t->chain = vf_read_chain();
    if (!t->chain || !vf_whole(&t->start, 0, t->chain->states - 1) || !vf_read_reward(&t->reward) ||
        !vf_read_horizon(&t->horizon)) {
        return false;
    }
    l->exact_amounts = true;
    for (long arrow = 0; arrow < vf_chain_arrows(t->chain, t->chain->states); arrow++) {
        l->exact_amounts &= t->chain->numbers[vf_chain_amount(t->chain, t->reward, arrow)].exact;
    }
    if (t->reward == VF_STEPS) {
        vf_describe(step, "the steps taken from state %ld of $%ld", t->start, t->chain->id);
    } else {
        vf_describe(step, "the total of reward %ld from state %ld of $%ld", t->reward, t->start,
                    t->chain->id);
    }
    return vf_require(!t->chain->has_choices, "a choice is left to make") &&
           vf_require(t->horizon == LONG_MAX || t->reward == VF_STEPS,
                      "a chain that is cut short shows no total but the steps");
}

/* Starts again unless the sweep is precise enough and the question lies ahead of it. */
static bool resume(sweep *s, const law *l, bool up, bool exact, const vf_number *x, bool quantile) {
    if (s->precision >= mpfr_get_default_prec() &&
        (quantile ? vf_below(&s->numbers[CDF], x) : vf_at_most(&s->numbers[TOTAL], x))) {
        return true;
    }
    clear_sweep(s);
    s->numbers = vf_numbers_new(NUMBERS);
    s->precision = mpfr_get_default_prec();
    return vf_walk_init(&s->walk, &l->total, NULL, up, exact);
}

/* The end is the last state, so it is taken once all else with its total has been. */
static bool advance(sweep *s) {
    vf_move *move = vf_take(&s->walk.pending);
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
static const sweep *swept(law *l, bool up, bool exact, const vf_number *x, bool quantile) {
    sweep *s = &l->sweeps[up && !l->exact_amounts][exact];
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

static bool find_by_sweep(vf_number *out, law *l, bool up, bool exact, const vf_number *x,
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

static bool within_horizon(const law *l, const vf_number *x) {
    vf_number horizon;
    vf_init(&horizon);
    vf_set_si(&horizon, l->total.horizon);
    const bool ok = l->total.horizon == LONG_MAX ||
                    vf_require_order(x, true, &horizon, "the chain is cut short before that total");
    vf_clear(&horizon);
    return ok;
}

static law *read_question(vf_number *x) {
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
    law *l = read_question(&n[X]);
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
        ok = vf_on_grid(&n[DOWN], &l->total, n[GRID].fraction, false, &n[X], quantile) &&
             vf_on_grid(&n[UP], &l->total, n[GRID].fraction, true, &n[X], quantile);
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
    if (vf_at_most(&n[DOWN], &n[UP]) && vf_at_most(&n[UP], &n[DOWN])) {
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
    law *l = read_question(&x);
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
