/* The equations of each quantity of a chain, and the answers that come from their solutions. */
#include "proofs/verify/rules.h"
#include "proofs/verify/solution.h"

#include <stdlib.h>

/* What a `solution` step names before its witness. */
typedef struct {
    bool *targets;                      /* of a reach, or the homes of a round */
    const vf_solution *plain;           /* the same quantity over all plays, for one with `given` */
    const vf_solution *earned, *length; /* the rounds of a rate */
} sources;

static long *labels_new(const vf_chain *chain) {
    return vf_allocate((size_t)chain->states + 1, sizeof(long));
}

static void settle(vf_solution *x, long state, const vf_number *value, const vf_number *factor) {
    x->roles[state] = VF_SETTLED;
    vf_mul(&x->values[state], value, factor);
}

/* The chance is 0 where no path leads to a target, and 1 where none leads to such a state first. */
static void settle_reach(vf_solution *x, bool *targets) {
    const vf_chain *chain = x->chain;
    long *arrives = labels_new(chain);
    long *misses = labels_new(chain);
    for (long state = 0; state <= chain->states; state++) {
        arrives[state] = targets[state];
        targets[state] = !targets[state];
    }
    vf_spread(arrives, chain, NULL);
    for (long state = 0; state <= chain->states; state++) {
        misses[state] = !arrives[state];
    }
    vf_spread(misses, chain, targets);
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
    vf_spread(earns, chain, NULL);
    for (long state = 0; state <= chain->states; state++) {
        x->roles[state] = earns[state] ? VF_ABSENT : VF_SETTLED;
    }
    free(earns);
}

/* Where the chance is settled, no play counts or every play does. */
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

/* A state that leads to one home alone, and to no state that leads to none, comes back to that home
 * for ever. Its rate is the mean total of a round over its mean length. */
static void settle_rate(vf_solution *x, const vf_solution *earned, const vf_solution *length) {
    const vf_chain *chain = x->chain;
    x->reward = earned->reward;
    long *home = labels_new(chain); /* from 1 */
    long *lost = labels_new(chain);
    vf_number *round = vf_numbers_new(2);
    for (long state = 0; state < chain->states; state++) {
        const bool ends = vf_chain_arrows(chain, state) == vf_chain_arrows(chain, state + 1);
        home[state] = earned->roles[state] == VF_SETTLED && !ends ? state + 1 : VF_NO_LABEL;
    }
    vf_spread(home, chain, NULL);
    for (long state = 0; state <= chain->states; state++) {
        lost[state] = home[state] == VF_NO_LABEL;
    }
    vf_spread(lost, chain, NULL);
    for (long state = 0; state < chain->states; state++) {
        if (home[state] == state + 1 && !lost[state] && vf_solution_covers(earned, state) &&
            vf_solution_covers(length, state)) {
            vf_solution_step(&round[0], earned, state);
            vf_solution_step(&round[1], length, state);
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
    free(home);
    free(lost);
}

static void settle_values(vf_solution *x, const sources *from) {
    if (from->earned && from->length) {
        settle_rate(x, from->earned, from->length);
    } else if (from->plain) {
        settle_given(x, from->plain);
    } else if (!from->targets) {
        settle_idle(x);
    } else if (x->quantity == VF_REACH) {
        settle_reach(x, from->targets);
    } else {
        for (long state = 0; state <= x->chain->states; state++) {
            x->roles[state] = from->targets[state] ? VF_SETTLED : VF_ABSENT;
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

static bool read_moment(vf_solution *x, sources *from) {
    if (!vf_read_reward(&x->reward) ||
        (vf_accept("given") &&
         !(read_solution(&x->given, VF_REACH, x->chain) &&
           read_solution(&from->plain, x->quantity, x->chain) &&
           vf_require(from->plain->reward == x->reward && !from->plain->given,
                      "a solution is not of the same reward over all plays")))) {
        return false;
    }
    return x->quantity == VF_TOTAL ||
           (read_solution(&x->total, VF_TOTAL, x->chain) &&
            vf_require(x->total->reward == x->reward && x->total->given == x->given,
                       "a square's total is of another reward or other plays"));
}

static bool read_rounds(const vf_chain *chain, sources *from) {
    bool ok = read_solution(&from->earned, VF_ROUND, chain) &&
              read_solution(&from->length, VF_ROUND, chain) &&
              vf_require(from->length->reward == VF_STEPS, "a round's length is not in steps");
    for (long state = 0; ok && state <= chain->states; state++) {
        ok = vf_require((from->earned->roles[state] == VF_SETTLED) ==
                            (from->length->roles[state] == VF_SETTLED),
                        "two rounds have different homes");
    }
    return ok;
}

static bool read_sources(vf_solution *x, sources *from) {
    static const char *const NAMES[] = {"reach", "total", "square", "round", "rate"};
    while (x->quantity < VF_RATE && !vf_accept(NAMES[x->quantity])) {
        x->quantity++;
    }
    if (x->quantity == VF_RATE) {
        return vf_expect(NAMES[VF_RATE]) && read_rounds(x->chain, from);
    }
    if (x->quantity == VF_TOTAL || x->quantity == VF_SQUARE) {
        return read_moment(x, from);
    }
    if (x->quantity == VF_ROUND && !vf_read_reward(&x->reward)) {
        return false;
    }
    from->targets = vf_read_targets(x->chain);
    return from->targets != NULL;
}

static void solution_free(void *data) {
    vf_solution *x = data;
    vf_numbers_free(x->values, x->count);
    vf_clear(&x->scale);
    vf_clear(&x->per_given);
    vf_clear(&x->per_total);
    free(x->roles);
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
    sources from = {0};
    bool exact = false;
    const bool ok = x->chain && vf_require(!x->chain->has_choices, "the chain has choices left") &&
                    read_sources(x, &from) && vf_solution_begin(x, &exact);
    if (ok) {
        settle_values(x, &from);
    }
    free(from.targets);
    return ok && vf_solution_check(x, exact);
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

const vf_rule vf_chain_question_rules[] = {
    {"solution", VF_DATA, check_solution}, {"reach", VF_NUMBER, check_reach},
    {"mean", VF_NUMBER, check_mean},       {"variance", VF_NUMBER, check_variance},
    {"rate", VF_NUMBER, check_rate},       {0}};
