/* Questions about the first so many steps (docs/reference/certificates/totals.md). */
#include "proofs/verify/bounded.h"

#include "proofs/verify/rules.h"
#include "proofs/verify/walk.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST_SQUARED = 128, LEAP_COST = 10 };

static void free_outlook(void *data) {
    vf_outlook *o = data;
    vf_numbers_free(o->values, o->size);
    vf_numbers_free(o->ends, o->end_count);
    free(o->goal);
    free(o->held);
    free(o);
}

static bool read_options(vf_outlook *o) {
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
    vf_outlook *o = step->data = vf_allocate(1, sizeof *o);
    step->free_data = free_outlook;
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
static bool step_back(vf_number *out, const vf_number *values, const vf_outlook *o) {
    const vf_chain *c = o->chain;
    enum { SUM, TERM, COUNT };
    vf_number *n = vf_numbers_new(COUNT);
    bool ok = true;
    for (long state = 0; ok && state <= c->states; state++) {
        vf_set(&out[state], &values[state]);
        ok = vf_spend(&out[state]);
        const long first = c->first_choice[state];
        for (long k = first; vf_moves_on(o, state) && k < c->first_choice[state + 1]; k++) {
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
static bool leap(vf_outlook *o, long steps) {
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
static bool step_singly(vf_outlook *o, long steps) {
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

typedef bool (*method)(vf_outlook *, long);

/* Whole numbers serve the optima, which have no matrix and come with many states. */
static method method_for(const vf_outlook *o, bool leaps) {
    if (leaps) {
        return leap;
    }
    return o->exact && o->best && all_exact(o->values, o->size) &&
                   all_exact(o->chain->numbers, o->chain->number_count)
               ? vf_step_whole
               : step_singly;
}

static bool look_ahead(vf_outlook *o, long steps, bool exact) {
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
    const bool leaps = !o->earns && !o->chain->has_choices && o->size <= MOST_SQUARED &&
                       (size_t)(steps - o->steps) > LEAP_COST * o->size * o->size;
    const bool ok = steps == o->steps || method_for(o, leaps)(o, steps - o->steps);
    o->steps = steps;
    o->precision = ok ? mpfr_get_default_prec() : 0;
    return ok;
}

/* Intervals tell a chance of 0 from any other, however many steps there are. */
static bool needs_fractions(const vf_step *step, const vf_outlook *o) {
    return step->stated_exactly && (o->earns || o->ends || vf_high_sign(&step->value) != 0);
}

static bool check_bounded(vf_step *step) {
    vf_reset_work();
    const vf_step *source = vf_reference("outlook");
    vf_outlook *o = source ? source->data : NULL;
    long start = 0;
    const char *what = "the number of steps is not a count";
    vf_number count;
    vf_init(&count);
    const bool read = o && vf_whole(&start, 0, o->chain->states - 1) &&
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
        !look_ahead(o, steps, needs_fractions(step, o))) {
        return false;
    }
    vf_set(&step->value, &o->values[start]);
    return true;
}

const vf_rule vf_bounded_rules[] = {
    {"outlook", VF_DATA, check_outlook}, {"bounded", VF_NUMBER, check_bounded}, {0}};
