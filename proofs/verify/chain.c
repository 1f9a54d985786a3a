/* Markov chains, and the steps `solution`, `reach`, `mean`, `variance` and `rate`
 * (docs/reference/certificates/chains.md).
 *
 * A solution gives values x at some states of a chain with no choices. The graph alone settles
 * some of them. The witness lists others, each of which has the equation
 *
 *     x(s) = the sum over the arrows of s of  chance * (gain + x(target))
 *
 * If a path leads from each listed state to a settled one, the powers of the listed states'
 * matrix P tend to 0. Then x = b + P x has one solution, the true one, and U >= b + P U gives U
 * >= (1 + P + P^2 + ...) b = x; likewise from below. So fractions must fit the equations, and
 * bounds those inequalities. */
#include "proofs/verify/chain.h"

#include "proofs/verify/step.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* ---- The chain ------------------------------------------------------------------------------- */

void vf_chain_free_arrows(vf_chain *chain) {
    free(chain->first_choice);
    free(chain->first_arrow);
    free(chain->target);
    free(chain->chance);
    free(chain->amounts);
}

static void chain_free(void *data) {
    vf_chain *chain = data;
    vf_chain_free_arrows(chain);
    vf_numbers_free(chain->numbers, chain->number_count);
    free(chain);
}

static bool read_state(long *out, const vf_chain *chain) {
    *out = chain->states;
    return vf_accept("stop") || vf_whole(out, 0, chain->states - 1);
}

/* The state of reading a `chain` step. */
typedef struct {
    vf_chain *chain;
    long listed; /* numbers in the step's list; the chances written "_" come after them */
    size_t room; /* for numbers */
    long arrows;
    vf_number rest;
} reader;

static long keep_rest(reader *r) {
    vf_chain *chain = r->chain;
    if (chain->number_count == r->room) {
        r->room *= 2;
        vf_number *numbers = vf_allocate(r->room, sizeof(vf_number));
        memcpy(numbers, chain->numbers, chain->number_count * sizeof(vf_number));
        free(chain->numbers);
        chain->numbers = numbers;
    }
    vf_init(&chain->numbers[chain->number_count]);
    vf_set(&chain->numbers[chain->number_count], &r->rest);
    return (long)chain->number_count++;
}

static bool read_choice(reader *r) {
    vf_chain *chain = r->chain;
    vf_set_si(&r->rest, 1);
    while (!vf_accept(")")) {
        const long arrow = r->arrows++;
        if (!read_state(&chain->target[arrow], chain)) {
            return false;
        }
        if (vf_accept("_")) {
            chain->chance[arrow] = keep_rest(r);
            vf_set_si(&r->rest, 0);
        } else if (vf_whole(&chain->chance[arrow], 0, r->listed - 1)) {
            vf_sub(&r->rest, &r->rest, &chain->numbers[chain->chance[arrow]]);
        } else {
            return false;
        }
        const vf_number *chance = &chain->numbers[chain->chance[arrow]];
        bool ok = vf_low_sign(chance) > 0 || vf_require_order(&chain->numbers[VF_ZERO], true,
                                                              chance, "a chance is not positive");
        for (long i = 0; ok && i < chain->rewards; i++) {
            ok = vf_whole(&chain->amounts[arrow * chain->rewards + i], 0, r->listed - 1);
        }
        if (!ok) {
            return false;
        }
    }
    return vf_require(r->rest.exact && vf_low_sign(&r->rest) == 0,
                      "the chances of a choice are not shown to add up to 1");
}

static bool read_states(reader *r) {
    vf_chain *chain = r->chain;
    long choices = 0;
    for (long state = 0, label = 0; state < chain->states; state++) {
        if (!vf_whole(&label, state, state)) {
            return false;
        }
        while (vf_accept("(")) {
            if (!read_choice(r)) {
                return false;
            }
            chain->first_arrow[++choices] = r->arrows;
        }
        chain->first_choice[state + 1] = choices;
        chain->has_choices |= choices > chain->first_choice[state] + 1;
    }
    chain->first_choice[chain->states + 1] = choices;
    return true;
}

/* Each entry of an array takes a word of the step, so no array can need more entries than that. */
static bool check_chain(vf_step *step) {
    vf_chain *chain = vf_allocate(1, sizeof(vf_chain));
    const size_t words = vf_words_left();
    step->data = chain;
    step->free_data = chain_free;
    if (!vf_whole(&chain->states, 1, (long)words) || !vf_whole(&chain->rewards, 0, INT_MAX) ||
        !vf_operands(&chain->numbers, &chain->number_count) ||
        !vf_require(chain->number_count > VF_ONE && vf_is_exactly(&chain->numbers[VF_ZERO], 0) &&
                        vf_is_exactly(&chain->numbers[VF_ONE], 1),
                    "the numbers of a chain do not begin with 0 and 1")) {
        return false;
    }
    chain->first_choice = vf_allocate((size_t)chain->states + 2, sizeof(long));
    chain->first_arrow = vf_allocate(words, sizeof(long));
    chain->target = vf_allocate(words, sizeof(long));
    chain->chance = vf_allocate(words, sizeof(long));
    chain->amounts = vf_allocate(words, sizeof(long));
    reader r = {.chain = chain, .listed = (long)chain->number_count, .room = chain->number_count};
    vf_init(&r.rest);
    const bool ok = read_states(&r);
    vf_clear(&r.rest);
    if (ok && vf_words_left() == (size_t)chain->states + 1 && vf_accept("labels")) {
        vf_current.next = vf_current.end;
    }
    return ok;
}

const vf_chain *vf_read_chain(void) {
    const vf_step *step = vf_reference(NULL);
    return step && vf_require(strcmp(step->kind, "chain") == 0 || strcmp(step->kind, "policy") == 0,
                              "it names a step that is not a chain")
               ? step->data
               : NULL;
}

bool vf_read_reward(long *out) {
    *out = VF_STEPS;
    return vf_accept("steps") || vf_whole(out, 0, LONG_MAX);
}

bool *vf_read_targets(const vf_chain *chain) {
    bool *marked = vf_allocate((size_t)chain->states + 1, sizeof(bool));
    bool ok = vf_expect("[");
    for (long state = 0; ok && !vf_accept("]");) {
        ok = read_state(&state, chain);
        marked[ok ? state : 0] = true;
    }
    if (!ok) {
        free(marked);
    }
    return ok ? marked : NULL;
}

enum {
    MOST_PLAY_WORK = 40000000, /* operations on short numbers */
    ZEROS = 8,                 /* operations that give 0 and together cost as much as any other */
    LONG_LIMBS = 1000,         /* from here on the cost grows faster than the length */
};

static size_t play_work;

void vf_reset_work(void) {
    play_work = 0;
}

bool vf_spend_limbs(size_t limbs) {
    play_work += limbs == 0 ? 1 : ZEROS * (1 + limbs / 16 * (1 + limbs / LONG_LIMBS));
    return (double)play_work <= vf_limit(MOST_PLAY_WORK) * ZEROS ||
           vf_fail(VF_UNCHECKED, "following play is past the limit of work");
}

bool vf_spend(const vf_number *x) {
    return vf_spend_limbs(vf_is_exactly(x, 0) ? 0 : vf_limbs(x));
}

bool vf_read_horizon(long *out) {
    *out = LONG_MAX;
    return vf_accept("_") || vf_whole(out, 0, LONG_MAX - 1);
}

/* ---- Checking a witness against its equations ------------------------------------------------ */

enum { NO_LABEL, SEVERAL_LABELS = -1 };

enum { GUARD_BITS = 32, HEXADECIMAL = 16 };
static const long MOST_EXPONENT = 1L << 60; /* well within the range of MPFR */
static const double MOST_BITS = 1e10;       /* of all the values together */

/* Passes labels backward along arrows, into the states marked `open` (all for NULL). Each of those
 * ends with the one label that it leads to, or with SEVERAL_LABELS.
 * A label changes at most twice, so a state is stacked at most twice. */
static void spread(long *labels, const vf_chain *chain, const bool *open) {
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
        if (labels[state] != NO_LABEL) {
            stack[height++] = state;
        }
    }
    while (height > 0) {
        const long state = stack[--height];
        for (long a = latest[state]; a > 0; a = earlier[a]) {
            long *label = &labels[source[a]];
            if ((!open || open[source[a]]) && *label != labels[state] && *label != SEVERAL_LABELS) {
                *label = *label == NO_LABEL ? labels[state] : SEVERAL_LABELS;
                stack[height++] = source[a];
            }
        }
    }
    free(latest);
    free(earlier);
    free(source);
    free(stack);
}

void vf_mark_ancestors(bool *marks, const vf_chain *chain) {
    long *labels = vf_allocate((size_t)chain->states + 1, sizeof(long));
    for (long state = 0; state <= chain->states; state++) {
        labels[state] = marks[state];
    }
    spread(labels, chain, NULL);
    for (long state = 0; state <= chain->states; state++) {
        marks[state] = labels[state] != NO_LABEL;
    }
    free(labels);
}

long vf_solution_amount(const vf_solution *x, long arrow) {
    const bool earns = x->quantity != VF_REACH && x->quantity != VF_RATE;
    return earns ? vf_chain_amount(x->chain, x->reward, arrow) : VF_ZERO;
}

/* An arrow that earns r gains r h for a total and r (r h + 2 u) for a square, where h and u are the
 * target's chance and total. */
static void find_gain(vf_number *out, vf_number *spare, const vf_solution *x, long arrow) {
    const vf_number *amount = &x->chain->numbers[vf_solution_amount(x, arrow)];
    const long target = x->chain->target[arrow];
    if (vf_solution_amount(x, arrow) == VF_ZERO ||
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

/* Whether the state's equation has all the values that it needs. */
static bool solution_covers(const vf_solution *x, long state) {
    for (long a = vf_chain_arrows(x->chain, state); a < vf_chain_arrows(x->chain, state + 1); a++) {
        const long target = x->chain->target[a];
        if (lacks(x, target) || (vf_solution_amount(x, a) != VF_ZERO &&
                                 (lacks(x->given, target) || lacks(x->total, target)))) {
            return false;
        }
    }
    return true;
}

/* The right side of the state's equation. */
static void solution_step(vf_number *out, const vf_solution *x, long state) {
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
            solution_step(&side, x, state);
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

/* Whether the sum of chance * (gain + U(target) - U(state)) is at most 0 for the high ends U, or
 * at least 0 for the low ones: for all chances and gains within their bounds if `certainly`, and
 * else for some. Written as a difference, it loses nothing to the width of a chance that hardly
 * changes the value. */
static bool holds(bounder *b, long state, bool high, bool certainly) {
    const vf_solution *x = b->x;
    const vf_chain *chain = x->chain;
    const bool up = high == certainly;
    const mpfr_rnd_t rounding = up ? MPFR_RNDU : MPFR_RNDD;
    mpfr_set_zero(b->sum, 1);
    for (long a = vf_chain_arrows(chain, state); a < vf_chain_arrows(chain, state + 1); a++) {
        const vf_number *gain = b->plain ? &b->numbers[vf_solution_amount(x, a)] : &b->gain;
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
    spread(leaves, x->chain, NULL);
    bool ok = true;
    for (long state = 0; ok && state < x->chain->states; state++) {
        ok = x->roles[state] != VF_LISTED ||
             (vf_require(solution_covers(x, state), "an equation needs a value that is absent") &&
              vf_require(leaves[state], "play never gets away from the listed states"));
    }
    free(leaves);
    return ok;
}

/* Reads the scale, which the settled values need. It may raise the precision. */
static bool solution_begin(vf_solution *x, bool *exact) {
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

/* Reads the other values and proves them. */
static bool solution_check(vf_solution *x, bool exact) {
    return read_values(x, exact) && check_graph(x) &&
           (exact ? check_equations(x) : check_bounds(x));
}

/* ---- The equations of each quantity, and the answers ----------------------------------------- */

static long *labels_new(const vf_chain *chain) {
    return vf_allocate((size_t)chain->states + 1, sizeof(long));
}

static void settle(vf_solution *x, long state, const vf_number *value, const vf_number *factor) {
    x->roles[state] = VF_SETTLED;
    vf_mul(&x->values[state], value, factor);
}

/* The chance is 0 where no path leads to a target, and 1 where no path leads to such a state
 * before a target. Overwrites `targets`. */
static void settle_reach(vf_solution *x, bool *targets) {
    const vf_chain *chain = x->chain;
    long *arrives = labels_new(chain);
    long *misses = labels_new(chain);
    for (long state = 0; state <= chain->states; state++) {
        arrives[state] = targets[state];
        targets[state] = !targets[state];
    }
    spread(arrives, chain, NULL);
    for (long state = 0; state <= chain->states; state++) {
        misses[state] = !arrives[state];
    }
    spread(misses, chain, targets);
    for (long state = 0; state <= chain->states; state++) {
        if (!arrives[state] || !misses[state]) {
            settle(x, state, &chain->numbers[arrives[state] ? VF_ONE : VF_ZERO], &x->scale);
        }
    }
    free(arrives);
    free(misses);
}

/* A total is 0 where no path leads to an arrow that earns. */
static void settle_idle(vf_solution *x) {
    const vf_chain *chain = x->chain;
    long *earns = labels_new(chain);
    for (long state = 0, a = 0; state < chain->states; state++) {
        for (; a < vf_chain_arrows(chain, state + 1); a++) {
            earns[state] |= vf_chain_amount(chain, x->reward, a) != VF_ZERO;
        }
    }
    spread(earns, chain, NULL);
    for (long state = 0; state <= chain->states; state++) {
        x->roles[state] = earns[state] ? VF_ABSENT : VF_SETTLED;
    }
    free(earns);
}

/* Where the chance of the given goal is settled it is 0 or 1, so the value is 0 or that over all
 * plays. */
static void settle_given(vf_solution *x, const vf_solution *plain) {
    vf_number factor;
    vf_init(&factor);
    vf_div(&factor, &x->scale, &plain->scale);
    for (long state = 0; state <= x->chain->states; state++) {
        if (x->given->roles[state] != VF_SETTLED) {
            continue;
        }
        if (vf_high_sign(&x->given->values[state]) == 0) {
            x->roles[state] = VF_SETTLED;
        } else if (plain->roles[state] != VF_ABSENT) {
            settle(x, state, &plain->values[state], &factor);
        }
    }
    vf_clear(&factor);
}

/* A round is play until it reaches a home state. From a state whose paths lead to one home
 * alone, and to no state that leads to none, play returns to that home for ever. Its rate is
 * then the mean total of a round over its mean length. */
static void settle_rate(vf_solution *x, const vf_solution *earned, const vf_solution *length) {
    const vf_chain *chain = x->chain;
    x->reward = earned->reward;
    long *home = x->homes = labels_new(chain);
    long *lost = labels_new(chain);
    vf_number *round = vf_numbers_new(2);
    for (long state = 0; state < chain->states; state++) {
        const bool ends = vf_chain_arrows(chain, state) == vf_chain_arrows(chain, state + 1);
        home[state] = earned->roles[state] == VF_SETTLED && !ends ? state + 1 : NO_LABEL;
    }
    spread(home, chain, NULL);
    for (long state = 0; state <= chain->states; state++) {
        lost[state] = home[state] == NO_LABEL;
    }
    spread(lost, chain, NULL);
    for (long state = 0; state < chain->states; state++) {
        if (home[state] == state + 1 && !lost[state] && solution_covers(earned, state) &&
            solution_covers(length, state)) {
            solution_step(&round[0], earned, state);
            solution_step(&round[1], length, state);
            vf_div(&round[0], &round[0], &round[1]);
            vf_div(&round[1], &length->scale, &earned->scale);
            vf_mul(&round[0], &round[0], &round[1]);
            settle(x, state, &round[0], &x->scale);
        }
    }
    for (long state = 0; state < chain->states; state++) {
        if (home[state] > 0 && !lost[state] && x->roles[home[state] - 1] == VF_SETTLED) {
            settle(x, state, &x->values[home[state] - 1], &chain->numbers[VF_ONE]);
        }
    }
    vf_numbers_free(round, 2);
    free(lost);
}

static void settle_values(vf_solution *x, bool *targets) {
    if (x->earned && x->length) {
        settle_rate(x, x->earned, x->length);
    } else if (x->plain) {
        settle_given(x, x->plain);
    } else if (!targets) {
        settle_idle(x);
    } else if (x->quantity == VF_REACH) {
        settle_reach(x, targets);
    } else {
        for (long state = 0; state <= x->chain->states; state++) {
            x->roles[state] = targets[state] ? VF_SETTLED : VF_ABSENT;
        }
    }
}

/* It must be of that chain, unless that is NULL. */
static bool read_solution(const vf_solution **out, vf_quantity quantity, const vf_chain *chain) {
    const vf_step *step = vf_reference("solution");
    *out = step ? step->data : NULL;
    return step && vf_require((*out)->quantity == quantity, "a solution is of another quantity") &&
           vf_require(!chain || (*out)->chain == chain, "a solution is of another chain");
}

static bool read_moment(vf_solution *x) {
    if (!vf_read_reward(&x->reward) ||
        (vf_accept("given") &&
         !(read_solution(&x->given, VF_REACH, x->chain) &&
           read_solution(&x->plain, x->quantity, x->chain) &&
           vf_require(x->plain->reward == x->reward && !x->plain->given,
                      "a solution is not of the same reward over all plays")))) {
        return false;
    }
    return x->quantity == VF_TOTAL ||
           (read_solution(&x->total, VF_TOTAL, x->chain) &&
            vf_require(x->total->reward == x->reward && x->total->given == x->given,
                       "a square's total is of another reward or other plays"));
}

static bool read_rounds(vf_solution *x) {
    const vf_chain *chain = x->chain;
    bool ok = read_solution(&x->earned, VF_ROUND, chain) &&
              read_solution(&x->length, VF_ROUND, chain) &&
              vf_require(x->length->reward == VF_STEPS, "a round's length is not in steps");
    for (long state = 0; ok && state <= chain->states; state++) {
        ok = vf_require((x->earned->roles[state] == VF_SETTLED) ==
                            (x->length->roles[state] == VF_SETTLED),
                        "two rounds have different homes");
    }
    return ok;
}

/* The targets are those of a reach, or the homes of a round. */
static bool read_sources(vf_solution *x, bool **targets) {
    static const char *const NAMES[] = {"reach", "total", "square", "round", "rate"};
    while (x->quantity < VF_RATE && !vf_accept(NAMES[x->quantity])) {
        x->quantity++;
    }
    if (x->quantity == VF_RATE) {
        return vf_expect(NAMES[VF_RATE]) && read_rounds(x);
    }
    if (x->quantity == VF_TOTAL || x->quantity == VF_SQUARE) {
        return read_moment(x);
    }
    if (x->quantity == VF_ROUND && !vf_read_reward(&x->reward)) {
        return false;
    }
    *targets = vf_read_targets(x->chain);
    return *targets != NULL;
}

static void solution_free(void *data) {
    vf_solution *x = data;
    vf_numbers_free(x->values, x->count);
    vf_clear(&x->scale);
    vf_clear(&x->per_given);
    vf_clear(&x->per_total);
    free(x->roles);
    free(x->homes);
    free(x);
}

static bool check_solution(vf_step *step) {
    vf_solution *x = vf_allocate(1, sizeof(vf_solution));
    vf_init(&x->scale);
    vf_init(&x->per_given);
    vf_init(&x->per_total);
    step->data = x;
    step->free_data = solution_free;
    x->chain = vf_read_chain();
    bool *targets = NULL;
    x->step = step;
    bool exact = false;
    const bool ok = x->chain && vf_require(!x->chain->has_choices, "the chain has choices left") &&
                    read_sources(x, &targets) && solution_begin(x, &exact);
    if (ok) {
        settle_values(x, targets);
    }
    free(targets);
    return ok && solution_check(x, exact);
}

/* The value at a state, over the plays that count. */
static bool value_at(vf_number *out, const vf_solution *x, long state) {
    vf_number *chance = vf_numbers_new(2);
    vf_div(out, &x->values[state], &x->scale);
    const bool ok =
        vf_require(x->roles[state] != VF_ABSENT, "the start has no value") &&
        (!x->given || (value_at(chance, x->given, state) &&
                       vf_require_order(&chance[1], true, chance, "the given goal has chance 0")));
    if (ok && x->given) {
        vf_div(out, out, chance);
    }
    vf_numbers_free(chance, 2);
    return ok;
}

static bool answer(vf_step *step, vf_quantity quantity) {
    const vf_solution *x = NULL;
    long start = 0;
    if (vf_accept("_")) {
        return vf_fail(VF_UNCHECKED, "the solver found no witness");
    }
    if (!read_solution(&x, quantity, NULL) || !vf_whole(&start, 0, x->chain->states - 1)) {
        return false;
    }
    vf_number mean;
    vf_init(&mean);
    const bool ok =
        value_at(&step->value, x, start) && (!x->total || value_at(&mean, x->total, start));
    vf_mul(&mean, &mean, &mean);
    vf_sub(&step->value, &step->value, &mean);
    vf_clear(&mean);
    return ok;
}

static bool check_reach(vf_step *step) {
    return answer(step, VF_REACH);
}

static bool check_mean(vf_step *step) {
    return answer(step, VF_TOTAL);
}

static bool check_variance(vf_step *step) {
    return answer(step, VF_SQUARE);
}

static bool check_rate(vf_step *step) {
    return answer(step, VF_RATE);
}

const vf_rule vf_chain_rules[] = {
    {"chain", VF_DATA, check_chain},
    {"solution", VF_DATA, check_solution},
    {"reach", VF_NUMBER, check_reach},
    {"mean", VF_NUMBER, check_mean},
    {"variance", VF_NUMBER, check_variance},
    {"rate", VF_NUMBER, check_rate},
    {0},
};
