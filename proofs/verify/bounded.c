/* Questions about the first n steps of a chain: the steps `outlook` and `bounded`
 * (docs/reference/certificates/totals.md). The values are found again by backward induction:
 *
 *     V_0(s) = 1 at a target and else 0, unless the step lists end values
 *     V_(k+1)(s) = the best over choices of the sum of  chance * (amount + V_k(target)) */
#include "proofs/verify/chain.h"
#include "proofs/verify/step.h"

#include <limits.h>
#include <stdlib.h>

/* An `outlook` step, with V_k for the k that an earlier step needed. */
typedef struct {
    const vf_chain *chain;
    bool *goal;
    bool *held;      /* may be NULL */
    vf_number *ends; /* NULL, or the first value of each state */
    size_t end_count;
    bool within;
    void (*best)(vf_number *, const vf_number *, const vf_number *);
    bool earns;
    long reward;
    long horizon;
    size_t size; /* the states and stop */
    vf_number *values;
    long steps;
    long start; /* whose value is wanted */
    bool exact;
    mpfr_prec_t precision; /* 0 when it must start again */
} induction;

static inline bool moves_on(const induction *o, long state) {
    return !(o->within && o->goal[state]) && !(o->held && o->held[state]) &&
           o->chain->first_choice[state] < o->chain->first_choice[state + 1];
}

/* ---- Steps in whole numbers ------------------------------------------------------------------ */

enum { PRODUCT_LIMBS = 16 }; /* what a product costs besides its length */
static const double MOST_LIMBS = 2e10;
static const double MOST_HELD_LIMBS = 1 << 27;

/* Fractions over one denominator, which spares the gcds. Each number of the chain is whole[i] /
 * scale, and each value is now[i] / denominator. */
typedef struct {
    mpz_t *whole, *now, *next;
    mpz_t scale, denominator;
    mpz_t unit; /* the denominator over the scale */
    mpz_t sum, term;
} table;

static mpz_t *wholes_new(size_t count) {
    mpz_t *wholes = vf_allocate(count, sizeof(mpz_t));
    for (size_t i = 0; i < count; i++) {
        mpz_init(wholes[i]);
    }
    return wholes;
}

static void wholes_free(mpz_t *wholes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        mpz_clear(wholes[i]);
    }
    free(wholes);
}

static bool within_limit(bool within) {
    return within || vf_fail(VF_UNCHECKED, "looking ahead is past the limit of work");
}

/* Raises `common` to a multiple of the denominators, and puts the numbers over it. */
static bool put_over(mpz_t *out, mpz_t common, const vf_number *numbers, size_t count) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        mpz_lcm(common, common, mpq_denref(numbers[i].fraction));
        ok = within_limit((double)mpz_size(common) * (double)count <= vf_limit(MOST_HELD_LIMBS));
    }
    for (size_t i = 0; ok && i < count; i++) {
        mpz_divexact(out[i], common, mpq_denref(numbers[i].fraction));
        mpz_mul(out[i], out[i], mpq_numref(numbers[i].fraction));
    }
    return ok;
}

static void sum_choice(table *t, const induction *o, long choice) {
    const vf_chain *c = o->chain;
    mpz_set_ui(t->sum, 0);
    for (long i = c->first_arrow[choice]; i < c->first_arrow[choice + 1]; i++) {
        const long amount = o->earns ? vf_chain_amount(c, o->reward, i) : VF_ZERO;
        mpz_addmul(t->sum, t->whole[c->chance[i]], t->now[c->target[i]]);
        if (amount != VF_ZERO) {
            mpz_mul(t->term, t->whole[c->chance[i]], t->whole[amount]);
            mpz_addmul(t->sum, t->term, t->unit);
        }
    }
}

/* One step of the induction. Says whether a value moved; if none did, none ever will. */
static bool step_table(table *t, const induction *o) {
    const long *first = o->chain->first_choice;
    const int sense = o->best == vf_min ? -1 : 1;
    bool moved = false;
    for (long state = 0; state <= o->chain->states; state++) {
        mpz_mul(t->next[state], t->now[state], t->scale);
        for (long k = first[state]; moves_on(o, state) && k < first[state + 1]; k++) {
            sum_choice(t, o, k);
            const int order = mpz_cmp(t->sum, t->next[state]);
            if (k == first[state] || (order > 0) - (order < 0) == sense) {
                mpz_swap(t->next[state], t->sum);
            }
        }
        if (!moved) {
            mpz_mul(t->term, t->now[state], t->scale);
            moved = mpz_cmp(t->term, t->next[state]) != 0;
        }
    }
    mpz_t *last = t->now;
    t->now = t->next;
    t->next = last;
    mpz_set(t->unit, t->denominator);
    mpz_mul(t->denominator, t->denominator, t->scale);
    return moved;
}

static bool take_steps(table *t, const induction *o, long steps) {
    const double products = (double)vf_chain_arrows(o->chain, o->chain->states) + (double)o->size;
    double work = 0;
    bool ok = true;
    for (bool moved = true; ok && moved && steps > 0; steps--) {
        const double limbs = (double)mpz_size(t->denominator);
        work += products * (PRODUCT_LIMBS + limbs * (double)mpz_size(t->scale));
        ok = within_limit(work <= vf_limit(MOST_LIMBS) &&
                          limbs * (double)o->size <= vf_limit(MOST_HELD_LIMBS));
        moved = ok && step_table(t, o);
    }
    return ok;
}

/* Takes that many more steps in whole numbers. The values and the chain's numbers are fractions. */
static bool step_in_integers(induction *o, long steps) {
    const vf_chain *c = o->chain;
    table t = {.whole = wholes_new(c->number_count),
               .now = wholes_new(o->size),
               .next = wholes_new(o->size)};
    mpz_inits(t.denominator, t.unit, t.sum, t.term, NULL);
    mpz_init_set_ui(t.scale, 1);
    bool ok = put_over(t.whole, t.scale, c->numbers, c->number_count);
    mpz_set(t.denominator, t.scale);
    ok = ok && put_over(t.now, t.denominator, o->values, o->size);
    mpz_divexact(t.unit, t.denominator, t.scale);
    ok = ok && take_steps(&t, o, steps);
    for (size_t state = 0; ok && state < o->size; state++) {
        mpq_set_num(o->values[state].fraction, t.now[state]);
        mpq_set_den(o->values[state].fraction, t.denominator);
        mpq_canonicalize(o->values[state].fraction);
    }
    wholes_free(t.whole, c->number_count);
    wholes_free(t.now, o->size);
    wholes_free(t.next, o->size);
    mpz_clears(t.scale, t.denominator, t.unit, t.sum, t.term, NULL);
    return ok;
}

/* ---- Steps in fractions or intervals, and the rules ------------------------------------------ */

enum { MOST_SQUARED = 128, SQUARING_COST = 10, PERIOD = 60 };

static void free_induction(void *data) {
    induction *o = data;
    vf_numbers_free(o->values, o->size);
    vf_numbers_free(o->ends, o->end_count);
    free(o->goal);
    free(o->held);
    free(o);
}

static bool read_options(induction *o) {
    if (o->earns && !vf_read_reward(&o->reward)) {
        return false;
    }
    if (vf_accept("holding")) {
        o->held = vf_read_targets(o->chain);
        if (!o->held) {
            return false;
        }
    }
    return !vf_accept("ending") ||
           (vf_operands(&o->ends, &o->end_count) &&
            vf_require(o->end_count + 1 == o->size, "there is not one end value for each state"));
}

static bool check_outlook(vf_step *step) {
    induction *o = step->data = vf_allocate(1, sizeof *o);
    step->free_data = free_induction;
    o->chain = vf_read_chain();
    if (!o->chain) {
        return false;
    }
    o->size = (size_t)o->chain->states + 1;
    o->values = vf_numbers_new(o->size);
    o->within = vf_accept("within");
    o->goal = o->within || vf_expect("after") ? vf_read_targets(o->chain) : NULL;
    if (!o->goal || !vf_read_horizon(&o->horizon)) {
        return false;
    }
    o->best = vf_accept("min") ? vf_min : vf_accept("max") ? vf_max : NULL;
    o->earns = vf_accept("earning");
    return read_options(o) &&
           vf_require(o->best || !o->chain->has_choices, "a choice is left to make");
}

/* Most values are often 0, and cost nothing. */
static bool add_product(vf_number *sum, const vf_number *a, const vf_number *b,
                        vf_number *scratch) {
    if (b->exact && mpq_sgn(b->fraction) == 0) {
        return vf_spend(b);
    }
    vf_mul(scratch, a, b);
    vf_add(sum, sum, scratch);
    return vf_spend(sum);
}

/* The values with one more step to go. */
static bool step_back(vf_number *out, const vf_number *values, const induction *o) {
    const vf_chain *c = o->chain;
    enum { SUM, TERM, COUNT };
    vf_number *n = vf_numbers_new(COUNT);
    bool ok = true;
    for (long state = 0; ok && state <= c->states; state++) {
        vf_set(&out[state], &values[state]);
        ok = vf_spend(&out[state]);
        const long first = c->first_choice[state];
        for (long k = first; moves_on(o, state) && k < c->first_choice[state + 1]; k++) {
            vf_set_si(&n[SUM], 0);
            for (long i = c->first_arrow[k]; ok && i < c->first_arrow[k + 1]; i++) {
                const vf_number *chance = &c->numbers[c->chance[i]];
                const long amount = o->earns ? vf_chain_amount(c, o->reward, i) : VF_ZERO;
                ok = add_product(&n[SUM], chance, &values[c->target[i]], &n[TERM]) &&
                     (!o->earns || add_product(&n[SUM], chance, &c->numbers[amount], &n[TERM]));
            }
            if (k > first) {
                o->best(&n[SUM], &n[SUM], &out[state]);
            }
            vf_set(&out[state], &n[SUM]);
            if (!o->exact && vf_high_sign(&out[state]) != 0) {
                vf_loosen(&out[state]);
            }
        }
    }
    vf_numbers_free(n, COUNT);
    return ok;
}

/* Replaces `count` columns by the matrix times them. A matrix is its columns in turn. */
static bool multiply(vf_number **columns, size_t count, const vf_number *matrix, size_t size) {
    vf_number *out = vf_numbers_new(count * size);
    vf_number scratch;
    vf_init(&scratch);
    bool ok = true;
    for (size_t i = 0; ok && i < count * size; i++) {
        for (size_t k = 0; ok && k < size; k++) {
            ok = add_product(&out[i], &matrix[k * size + i % size], &(*columns)[i - i % size + k],
                             &scratch);
        }
    }
    vf_clear(&scratch);
    vf_numbers_free(*columns, count * size);
    *columns = out;
    return ok;
}

/* With no choices and no reward a step is linear, so its matrix can be squared. */
static bool step_by_squaring(induction *o, long steps) {
    const size_t size = o->size;
    vf_number *matrix = vf_numbers_new(size * size);
    vf_number *unit = vf_numbers_new(size);
    bool ok = true;
    for (size_t i = 0; ok && i < size; i++) {
        vf_set_si(&unit[i], 1);
        ok = step_back(&matrix[i * size], unit, o);
        vf_set_si(&unit[i], 0);
    }
    for (; ok && steps > 0; steps /= 2) {
        ok = (steps % 2 == 0 || multiply(&o->values, 1, matrix, size)) &&
             (steps == 1 || multiply(&matrix, size, matrix, size));
    }
    vf_numbers_free(unit, size);
    vf_numbers_free(matrix, size * size);
    return ok;
}

static bool all_exact(const vf_number *numbers, size_t count) {
    bool all = true;
    for (size_t i = 0; all && i < count; i++) {
        all = numbers[i].exact;
    }
    return all;
}

static bool identical(const vf_number *a, const vf_number *b) {
    return a->exact == b->exact &&
           (a->exact ? mpq_equal(a->fraction, b->fraction)
                     : mpfr_equal_p(a->low, b->low) && mpfr_equal_p(a->high, b->high));
}

/* A step that changes nothing would be repeated by every later one. */
static bool step_singly(induction *o, long steps) {
    vf_number *next = vf_numbers_new(o->size);
    bool ok = true;
    for (bool moved = true; ok && moved && steps > 0; steps--) {
        vf_number *last = o->values;
        ok = step_back(next, last, o);
        o->values = next;
        next = last;
        moved = false;
        for (size_t state = 0; !moved && state < o->size; state++) {
            moved = !identical(&o->values[state], &last[state]);
        }
    }
    vf_numbers_free(next, o->size);
    return ok;
}

/* The least interval that holds the change of every value since `before`. That of stop is 0, and
 * counts only if an arrow leads there. */
static void bound_changes(vf_number *out, const induction *o, const vf_number *before) {
    const vf_chain *c = o->chain;
    bool stops = false;
    for (long i = 0; i < vf_chain_arrows(c, c->states); i++) {
        stops = stops || c->target[i] == c->states;
    }
    vf_number change;
    vf_init(&change);
    vf_sub(out, &o->values[0], &before[0]);
    for (long state = 1; state < c->states + stops; state++) {
        vf_sub(&change, &o->values[state], &before[state]);
        vf_hull(out, out, &change);
    }
    vf_clear(&change);
}

/* Whether the bounds agree to half the precision. */
static bool is_narrow(const vf_number *x) {
    if (x->exact) {
        return true;
    }
    mpfr_t width;
    mpfr_init(width);
    mpfr_sub(width, x->high, x->low, MPFR_RNDU);
    mpfr_mul_2si(width, width, mpfr_get_default_prec() / 2, MPFR_RNDU);
    const bool narrow = mpfr_number_p(width) && mpfr_cmpabs(width, x->low) <= 0;
    mpfr_clear(width);
    return narrow;
}

/* A step keeps the order of two lists of values, and a constant added to all of them. So if p steps
 * changed every value by an amount in [a, b], m p more change each by one in [m a, m b]. Play may
 * repeat itself with any period, so p goes through the multiples of one with many factors. */
static bool step_and_extrapolate(induction *o, long steps) {
    vf_number *before = vf_numbers_new(o->size);
    enum { REST, TERM, COUNT };
    vf_number *n = vf_numbers_new(COUNT);
    bool ok = true;
    for (long p = PERIOD; ok && steps / p > 2; p += PERIOD) {
        const long odd = steps % p;
        ok = step_singly(o, odd);
        for (size_t state = 0; state < o->size; state++) {
            vf_set(&before[state], &o->values[state]);
        }
        ok = ok && step_singly(o, p);
        steps -= odd + p;
        bound_changes(&n[REST], o, before);
        vf_set_si(&n[TERM], steps / p);
        vf_mul(&n[REST], &n[REST], &n[TERM]);
        vf_add(&n[TERM], &o->values[o->start], &n[REST]);
        if (is_narrow(&n[TERM])) {
            for (long state = 0; state < o->chain->states; state++) {
                if (moves_on(o, state)) {
                    vf_add(&o->values[state], &o->values[state], &n[REST]);
                }
            }
            steps = 0;
        }
    }
    vf_numbers_free(n, COUNT);
    vf_numbers_free(before, o->size);
    return ok && step_singly(o, steps);
}

typedef bool (*method)(induction *, long);

/* Squaring needs a linear step. Whole numbers serve exact optima, which come with many states. */
static method method_for(const induction *o, bool squares) {
    if (squares) {
        return step_by_squaring;
    }
    if (o->earns && !o->exact) {
        return step_and_extrapolate;
    }
    return o->exact && o->best && all_exact(o->values, o->size) &&
                   all_exact(o->chain->numbers, o->chain->number_count)
               ? step_in_integers
               : step_singly;
}

/* Brings the values to V_steps, going on from those at hand if they are precise enough. */
static bool iterate(induction *o, long steps, bool exact) {
    if (o->precision < mpfr_get_default_prec() || o->exact != exact || o->steps > steps) {
        vf_numbers_free(o->values, o->size);
        o->values = vf_numbers_new(o->size);
        for (size_t state = 0; state < o->size; state++) {
            vf_set_si(&o->values[state], o->goal[state]);
            if (state < o->end_count) {
                vf_set(&o->values[state], &o->ends[state]);
            }
        }
        o->steps = 0;
        o->exact = exact;
    }
    const bool squares = !o->earns && !o->chain->has_choices && o->size <= MOST_SQUARED &&
                         (size_t)(steps - o->steps) > SQUARING_COST * o->size * o->size;
    const bool ok = steps == o->steps || method_for(o, squares)(o, steps - o->steps);
    o->steps = steps;
    o->precision = ok ? mpfr_get_default_prec() : 0;
    return ok;
}

/* Intervals tell a chance of 0 from any other, however many steps there are. */
static bool needs_fractions(const vf_step *step, const induction *o) {
    return step->stated_exactly && (o->earns || o->ends || vf_high_sign(&step->value) != 0);
}

static bool check_bounded(vf_step *step) {
    vf_reset_work();
    const vf_step *source = vf_reference("outlook");
    induction *o = source ? source->data : NULL;
    const char *what = "the number of steps is not a count";
    vf_number count;
    vf_init(&count);
    const bool read = o && vf_whole(&o->start, 0, o->chain->states - 1) &&
                      vf_whole_operand(&count, what) &&
                      vf_require(vf_low_sign(&count) >= 0, what) &&
                      (mpq_cmp_si(count.fraction, LONG_MAX, 1) < 0 ||
                       vf_fail(VF_UNCHECKED, "the number of steps is past the limit"));
    const long steps = read ? mpz_get_si(mpq_numref(count.fraction)) : 0;
    vf_clear(&count);
    /* A state at the horizon only seems to be an end of play. */
    if (!read ||
        !vf_require(steps + o->goal[o->chain->states] <= o->horizon,
                    "the chain is cut short before that many steps") ||
        !iterate(o, steps, needs_fractions(step, o))) {
        return false;
    }
    vf_set(&step->value, &o->values[o->start]);
    return true;
}

const vf_rule vf_bounded_rules[] = {
    {"outlook", VF_DATA, check_outlook}, {"bounded", VF_NUMBER, check_bounded}, {0}};
