#include "proofs/verify/solution.h"

#include <limits.h>
#include <stdlib.h>

enum { GUARD_BITS = 32, HEXADECIMAL = 16 };
static const long MOST_EXPONENT = 1L << 60; /* well within the range of MPFR */
static const double MOST_BITS = 1e10;       /* of all the values together */

/* A label changes at most twice, so a state is stacked at most twice. */
void vf_spread(long *labels, const vf_chain *chain, const bool *open) {
    const size_t count = (size_t)chain->states + 1;
    const size_t arrows = (size_t)vf_chain_arrows(chain, chain->states);
    long *latest = vf_allocate(count, sizeof(long)); /* arrow into each state, from 1 */
    long *earlier = vf_allocate(arrows + 1, sizeof(long));
    long *source = vf_allocate(arrows + 1, sizeof(long));
    long *stack = vf_allocate(2 * count, sizeof(long));
    long height = 0;
    for (long state = 0, a = 0; state <= chain->states; state++) {
        for (; a < vf_chain_arrows(chain, state + 1); a++) {
            source[a + 1] = state;
            earlier[a + 1] = latest[chain->target[a]];
            latest[chain->target[a]] = a + 1;
        }
        if (labels[state] != VF_NO_LABEL) {
            stack[height++] = state;
        }
    }
    while (height > 0) {
        const long state = stack[--height];
        for (long a = latest[state]; a > 0; a = earlier[a]) {
            long *label = &labels[source[a]];
            if ((!open || open[source[a]]) && *label != labels[state] &&
                *label != VF_SEVERAL_LABELS) {
                *label = *label == VF_NO_LABEL ? labels[state] : VF_SEVERAL_LABELS;
                stack[height++] = source[a];
            }
        }
    }
    free(latest);
    free(earlier);
    free(source);
    free(stack);
}

static long amount_of(const vf_solution *x, long arrow) {
    const bool earns = x->quantity != VF_REACH && x->quantity != VF_RATE;
    return earns ? vf_chain_amount(x->chain, x->reward, arrow) : VF_ZERO;
}

/* An arrow that earns r gains r h for a total and r (r h + 2 u) for a square, where h and u are the
 * target's chance and total. */
static void find_gain(vf_number *out, vf_number *spare, const vf_solution *x, long arrow) {
    const vf_number *amount = &x->chain->numbers[amount_of(x, arrow)];
    const long target = x->chain->target[arrow];
    if (amount_of(x, arrow) == VF_ZERO ||
        (x->given && vf_high_sign(&x->given->values[target]) == 0)) {
        vf_set_si(out, 0);
        return;
    }
    vf_mul(out, amount, &x->per_given);
    if (x->given) {
        vf_mul(out, out, &x->given->values[target]);
    }
    if (x->total) {
        vf_mul(spare, &x->per_total, &x->total->values[target]);
        vf_add(out, out, spare);
        vf_mul(out, out, amount);
    }
}

static bool lacks(const vf_solution *x, long state) {
    return x && x->roles[state] == VF_ABSENT;
}

bool vf_solution_covers(const vf_solution *x, long state) {
    for (long a = vf_chain_arrows(x->chain, state); a < vf_chain_arrows(x->chain, state + 1); a++) {
        const long target = x->chain->target[a];
        if (lacks(x, target) ||
            (amount_of(x, a) != VF_ZERO && (lacks(x->given, target) || lacks(x->total, target)))) {
            return false;
        }
    }
    return true;
}

void vf_solution_step(vf_number *out, const vf_solution *x, long state) {
    const vf_chain *chain = x->chain;
    vf_number *term = vf_numbers_new(2);
    vf_set_si(out, 0);
    for (long a = vf_chain_arrows(chain, state); a < vf_chain_arrows(chain, state + 1); a++) {
        find_gain(term, term + 1, x, a);
        vf_add(term, term, &x->values[chain->target[a]]);
        if (!term->exact || vf_low_sign(term) != 0) {
            vf_mul(term, term, &chain->numbers[chain->chance[a]]);
            vf_add(out, out, term);
        }
    }
    vf_numbers_free(term, 2);
}

static bool check_equations(const vf_solution *x) {
    vf_number side;
    vf_init(&side);
    bool ok = true;
    for (long state = 0; ok && state < x->chain->states; state++) {
        if (x->roles[state] == VF_LISTED) {
            vf_solution_step(&side, x, state);
            ok = (side.exact || vf_fail(VF_UNCHECKED, "an exact equation has an inexact term")) &&
                 vf_require(mpq_equal(side.fraction, x->values[state].fraction),
                            "a value does not fit its state's equation");
        }
    }
    vf_clear(&side);
    return ok;
}

typedef struct {
    const vf_solution *x;
    vf_number *numbers; /* the chain's, as intervals */
    bool plain;         /* each gain is an amount */
    vf_number gain, spare;
    mpfr_t sum, term;
} bounder;

static mpfr_srcptr end_of(const vf_number *x, bool high) {
    return high ? x->high : x->low;
}

/* Whether the mean of gain + end(target) - end(state) is at most 0 for the high ends, or at least 0
 * for the low ones: for certain, or else possibly. As a difference it loses nothing to the width of
 * a chance that hardly changes the value. */
static bool holds(bounder *b, long state, bool high, bool certainly) {
    const vf_solution *x = b->x;
    const vf_chain *chain = x->chain;
    const bool up = high == certainly;
    const mpfr_rnd_t rounding = up ? MPFR_RNDU : MPFR_RNDD;
    mpfr_set_zero(b->sum, 1);
    for (long a = vf_chain_arrows(chain, state); a < vf_chain_arrows(chain, state + 1); a++) {
        const vf_number *gain = b->plain ? &b->numbers[amount_of(x, a)] : &b->gain;
        if (!b->plain) {
            find_gain(&b->gain, &b->spare, x, a);
            vf_loosen(&b->gain);
        }
        mpfr_sub(b->term, end_of(&x->values[chain->target[a]], high),
                 end_of(&x->values[state], high), rounding);
        mpfr_add(b->term, b->term, end_of(gain, up), rounding);
        const bool larger = up != (mpfr_signbit(b->term) != 0);
        mpfr_mul(b->term, b->term, end_of(&b->numbers[chain->chance[a]], larger), rounding);
        mpfr_add(b->sum, b->sum, b->term, rounding);
    }
    return mpfr_zero_p(b->sum) || (!mpfr_nan_p(b->sum) && (mpfr_signbit(b->sum) != 0) == high);
}

static bool check_bound(bounder *b, long state, bool high) {
    return holds(b, state, high, true) ||
           (vf_require(holds(b, state, high, false),
                       high ? "an upper bound is below what its state's arrows give"
                            : "a lower bound is above what its state's arrows give") &&
            vf_fail(VF_IMPRECISE, "a bound is too near what its state's arrows give"));
}

static bool check_bounds(vf_solution *x) {
    const vf_chain *chain = x->chain;
    bounder b = {x, vf_numbers_new(chain->number_count), .plain = !x->given && !x->total};
    vf_init(&b.gain);
    vf_init(&b.spare);
    mpfr_inits(b.sum, b.term, NULL);
    for (size_t i = 0; i < chain->number_count; i++) {
        vf_set(&b.numbers[i], &chain->numbers[i]);
        vf_loosen(&b.numbers[i]);
    }
    for (long state = 0; state <= chain->states; state++) {
        vf_loosen(&x->values[state]);
    }
    bool ok = true;
    for (long state = 0; ok && state < chain->states; state++) {
        ok = x->roles[state] != VF_LISTED ||
             (check_bound(&b, state, false) && check_bound(&b, state, true));
    }
    mpfr_clears(b.sum, b.term, NULL);
    vf_clear(&b.gain);
    vf_clear(&b.spare);
    vf_numbers_free(b.numbers, chain->number_count);
    return ok;
}

static bool read_hexadecimal(mpz_t out, bool positive) {
    const char *word = vf_word();
    return word && ((mpz_set_str(out, word, HEXADECIMAL) == 0 && (!positive || mpz_sgn(out) > 0)) ||
                    vf_fail(VF_UNREADABLE, "%.40s is not a %shexadecimal number", word,
                            positive ? "positive " : ""));
}

static bool read_fraction(vf_number *out) {
    if (!read_hexadecimal(mpq_numref(out->fraction), false) ||
        !read_hexadecimal(mpq_denref(out->fraction), true)) {
        return false;
    }
    mpq_canonicalize(out->fraction);
    return true;
}

static bool read_bounds(vf_number *out, mpz_t low, mpz_t high) {
    long exponent = 0;
    if (!read_hexadecimal(low, false) || !read_hexadecimal(high, false) ||
        !vf_whole(&exponent, LONG_MIN + 1, LONG_MAX)) {
        return false;
    }
    mpz_add(high, high, low);
    vf_loosen(out);
    mpfr_set_z_2exp(out->low, low, exponent % MOST_EXPONENT, MPFR_RNDD);
    mpfr_set_z_2exp(out->high, high, exponent % MOST_EXPONENT, MPFR_RNDU);
    return labs(exponent) < MOST_EXPONENT || vf_fail(VF_UNCHECKED, "an exponent is past the limit");
}

static bool read_values(vf_solution *x, bool exact) {
    mpz_t low, high;
    mpz_inits(low, high, NULL);
    bool ok = true;
    for (long state = -1; ok && vf_words_left() > 0;) {
        ok = vf_whole(&state, state + 1, x->chain->states - 1) &&
             vf_require(x->roles[state] == VF_ABSENT, "a listed value is settled already") &&
             vf_require(!x->given || x->given->roles[state] != VF_SETTLED,
                        "a value is listed where the given goal is certain") &&
             (exact ? read_fraction(&x->values[state]) : read_bounds(&x->values[state], low, high));
        if (ok) {
            x->roles[state] = VF_LISTED;
        }
    }
    mpz_clears(low, high, NULL);
    return ok;
}

/* Play must leave the listed states, or the equations would have other solutions too. */
static bool check_graph(const vf_solution *x) {
    long *leaves = vf_allocate((size_t)x->chain->states + 1, sizeof(long));
    for (long state = 0; state <= x->chain->states; state++) {
        leaves[state] = x->roles[state] == VF_SETTLED;
    }
    vf_spread(leaves, x->chain, NULL);
    bool ok = true;
    for (long state = 0; ok && state < x->chain->states; state++) {
        ok =
            x->roles[state] != VF_LISTED ||
            (vf_require(vf_solution_covers(x, state), "an equation needs a value that is absent") &&
             vf_require(leaves[state], "play never gets away from the listed states"));
    }
    free(leaves);
    return ok;
}

bool vf_solution_begin(vf_solution *x, bool *exact) {
    long bits = 0;
    vf_set_si(&x->scale, 1);
    *exact = vf_accept("times");
    if (*exact ? !read_hexadecimal(mpq_numref(x->scale.fraction), true)
               : !vf_expect("between") || !vf_whole(&bits, 1, LONG_MAX)) {
        return false;
    }
    const double length = (double)bits + (double)mpz_sizeinbase(mpq_numref(x->scale.fraction), 2);
    if ((double)bits > (double)vf_most_accuracy() ||
        length * ((double)x->chain->states + (double)x->chain->number_count) >
            vf_limit(MOST_BITS)) {
        return vf_fail(VF_UNCHECKED, "the values are past the limit of length");
    }
    if (bits + GUARD_BITS > mpfr_get_default_prec()) {
        mpfr_set_default_prec(bits + GUARD_BITS);
    }
    vf_set(&x->per_given, &x->scale);
    if (x->given) {
        vf_div(&x->per_given, &x->scale, &x->given->scale);
    }
    if (x->total) {
        vf_div(&x->per_total, &x->scale, &x->total->scale);
        vf_add(&x->per_total, &x->per_total, &x->per_total);
    }
    x->count = (size_t)x->chain->states + 1;
    x->roles = vf_allocate(x->count, sizeof(vf_role));
    x->values = vf_numbers_new(x->count);
    return true;
}

bool vf_solution_check(vf_solution *x, bool exact) {
    return read_values(x, exact) && check_graph(x) &&
           (exact ? check_equations(x) : check_bounds(x));
}
