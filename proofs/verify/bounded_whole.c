/* The steps of an outlook with every value over one denominator, which spares the gcds. */
#include "proofs/verify/bounded.h"

#include <stdlib.h>

enum { PRODUCT_LIMBS = 16 }; /* what a product costs besides its length */
static const double MOST_LIMBS = 2e10;
static const double MOST_HELD_LIMBS = 1 << 27;

/* Each number of the chain is whole[i] / scale, and each value is now[i] / denominator. */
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

static void sum_choice(table *t, const vf_outlook *o, long choice) {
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

/* Says whether a value moved. If none did, none ever will. */
static bool step_back(table *t, const vf_outlook *o) {
    const long *first = o->chain->first_choice;
    const int sense = o->best == vf_min ? -1 : 1;
    bool moved = false;
    for (long state = 0; state <= o->chain->states; state++) {
        mpz_mul(t->next[state], t->now[state], t->scale);
        for (long k = first[state]; vf_moves_on(o, state) && k < first[state + 1]; k++) {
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

static bool take_steps(table *t, const vf_outlook *o, long steps) {
    const double products = (double)vf_chain_arrows(o->chain, o->chain->states) + (double)o->size;
    double work = 0;
    bool ok = true;
    for (bool moved = true; ok && moved && steps > 0; steps--) {
        const double limbs = (double)mpz_size(t->denominator);
        work += products * (PRODUCT_LIMBS + limbs * (double)mpz_size(t->scale));
        ok = within_limit(work <= vf_limit(MOST_LIMBS) &&
                          limbs * (double)o->size <= vf_limit(MOST_HELD_LIMBS));
        moved = ok && step_back(t, o);
    }
    return ok;
}

bool vf_step_whole(vf_outlook *o, long steps) {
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
