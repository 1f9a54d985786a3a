/* The means, variances, chances and quantiles of random values. */
#include "proofs/verify/random/value.h"

#include <string.h>

enum { FIRST_TERMS = 16, MOST_TERMS = 1 << 16, MOST_ZEROS = 1 << 30 };

/* A chance, or else a moment. */
typedef struct {
    vf_random *x;
    unsigned relation;
    num bound;
    bool variance;
} question;

static num answer(question q, vf_effort effort) {
    if (q.bound) {
        return vf_random_chance(q.x, q.relation, q.bound, effort);
    }
    vf_moments found;
    if (!vf_random_moments(&found, q.x, effort)) {
        return NULL;
    }
    return ADD(ZERO, q.variance ? found.variance : found.mean);
}

static bool is_open(num found, num target) {
    return found && !found->exact && vf_possible_orders(found, target) & VF_EQUAL;
}

/* Works in fractions, with more and more of each endless support, until the answer is exact or is
 * told from the target. */
static num answer_exactly(question q, num target) {
    num found = vf_anything();
    for (long terms = FIRST_TERMS; is_open(found, target) && terms <= (long)vf_limit(MOST_TERMS);
         terms *= 2) {
        found = answer(q, (vf_effort){terms, true});
    }
    return found;
}

/* Reads the hint on how small the value is, and finds it. */
static bool conclude(vf_step *step, question q) {
    long zeros = 0;
    if (vf_words_left() > 0 && !vf_whole(&zeros, 0, MOST_ZEROS)) {
        return false;
    }
    vf_table_reset_work();
    vf_effort effort = vf_random_effort(step);
    effort.bits += zeros;
    num found = step->stated_exactly ? answer_exactly(q, &step->value) : answer(q, effort);
    if (!found || (step->stated_exactly && is_open(found, &step->value) &&
                   !vf_same(found, &step->value))) {
        return found && vf_fail(VF_UNCHECKED, "its value cannot be found as a fraction");
    }
    vf_set(&step->value, found);
    return true;
}

static bool check_moment(vf_step *step) {
    const question q = {vf_random_reference(), .variance = !strcmp(step->kind, "random_variance")};
    return q.x && conclude(step, q);
}

static bool check_chance(vf_step *step) {
    vf_number *bound = vf_fresh();
    question q = {vf_random_reference(), .bound = bound};
    return q.x && vf_relation(&q.relation) && vf_operand(bound) && conclude(step, q);
}

/* Proves that a chance is below the level, or above it. Fractions are tried when bounds leave it
 * open. */
static bool require_side(question q, bool below, bool strict, num level, vf_effort effort,
                         const char *what) {
    num chance = answer(q, effort);
    if (is_open(chance, level) && level->exact) {
        chance = answer_exactly(q, level);
    }
    return chance && vf_require_order(below ? chance : level, strict, below ? level : chance, what);
}

/* The value v needs P(X < v) < q <= P(X <= v). Above 1/2 that is P(X > v) <= 1 - q < P(X >= v), and
 * for q = 0 it is P(X < v) = 0 < P(X <= v). */
static bool check_quantile(vf_step *step) {
    vf_random *x = vf_random_reference();
    vf_number *q = vf_fresh();
    if (!x || !vf_operand(q) || !vf_require_order(ZERO, false, q, "the level is below 0") ||
        !vf_require_order(q, false, ONE, "the level is above 1") ||
        !(step->stated_exactly || vf_fail(VF_UNCHECKED, "the quantile is not a fraction"))) {
        return false;
    }
    const bool upper = vf_below(SUB(ONE, q), q);
    num level = upper ? SUB(ONE, q) : q, v = &step->value;
    const bool end = vf_is_zero(level);
    if (end && x->attained && vf_same(v, upper ? x->span.greatest : x->span.least)) {
        return true;
    }
    vf_table_reset_work();
    vf_effort effort = vf_random_effort(step);
    num size = vf_loosened(level);
    effort.bits -= mpfr_regular_p(size->high) ? mpfr_get_exp(size->high) : 0;
    const unsigned side = upper ? VF_GREATER : VF_LESS;
    const char *const faults[] = {"the quantile is too large", "the quantile is too small"};
    return require_side((question){x, side, v, false}, true, !upper && !end, level, effort, faults[upper]) &&
           require_side((question){x, side | VF_EQUAL, v, false}, false, upper || end, level, effort,
                        faults[!upper]);
}

const vf_rule vf_random_question_rules[] = {
    {"random_mean", VF_NUMBER, check_moment},
    {"random_variance", VF_NUMBER, check_moment},
    {"random_chance", VF_NUMBER, check_chance},
    {"random_quantile", VF_NUMBER, check_quantile},
    {0},
};
