/* The means, variances, chances and quantiles of random values. */
#include "proofs/verify/random/value.h"

#include <string.h>

enum { FIRST_TERMS = 16, MOST_TERMS = 1 << 16, MOST_ZEROS = 1 << 30 };

/* A chance, a risk of ruin with that many draws and that bound as its budget, or else a moment. */
typedef struct {
    vf_random *x;
    unsigned relation;
    num bound;
    bool variance;
    num draws;
} question;

/* Moves out of the table of what is left of the budget the plays that have nothing, and those that
 * cannot lose all in the draws to come. */
static bool close_plays(vf_table *purse, vf_number *ruined, vf_number *safe, num worst) {
    size_t first = 0, end = purse->count;
    while (first < end && mpq_sgn(purse->atoms[first].value) <= 0) {
        first++;
    }
    while (first < end && worst->exact &&
           mpq_cmp(purse->atoms[end - 1].value, worst->fraction) > 0) {
        end--;
    }
    mpz_ptr weight = mpq_numref(vf_fresh()->fraction);
    for (int side = 0; side < 2; side++) {
        mpz_set_ui(weight, 0);
        for (size_t i = side ? end : 0; i < (side ? purse->count : first); i++) {
            mpz_add(weight, weight, purse->atoms[i].weight);
        }
        vf_add(side ? safe : ruined, side ? safe : ruined, vf_ratio(weight, purse->denominator));
    }
    return vf_table_slice(purse, purse, first, end);
}

/* Draws are taken in blocks, too short for a play of the tables to be ruined before their end. */
static num find_ruin(question q, vf_effort effort) {
    const vf_table *draw = vf_random_table(q.x, effort);
    vf_number *ruined = vf_fresh(), *safe = vf_fresh(), *left = vf_fresh(), *length = vf_fresh();
    vf_table purse, block;
    vf_table_init(&purse);
    vf_table_init(&block);
    vf_set(left, q.draws);
    bool ok = draw && vf_table_set_point(&purse, q.bound, ONE, effort);
    for (const size_t mark = vf_mark(); ok && draw->count > 0; vf_free_since(mark)) {
        ok = close_plays(&purse, ruined, safe,
                         vf_is_zero(left) ? ZERO : MUL(SUB(ZERO, left), q.x->span.least));
        if (!ok || purse.count == 0) {
            break;
        }
        num loss = vf_rational(draw->atoms->value);
        num most =
            vf_low_sign(loss) >= 0
                ? left
                : MIN(left, SUB(ZERO, vf_floored(DIV(vf_rational(purse.atoms->value), loss))));
        if (vf_below(most, length) || vf_at_most(ADD(length, length), most)) {
            vf_set(length, most);
            ok = vf_table_power(&block, draw, mpq_numref(length->fraction), effort);
        }
        const bool one_more = vf_same(most, ADD(length, ONE));
        vf_sub(left, left, one_more ? most : length);
        ok = ok && vf_table_convolve(&purse, &purse, &block, effort) &&
             (!one_more || vf_table_convolve(&purse, &purse, draw, effort));
    }
    vf_table_clear(&purse);
    vf_table_clear(&block);
    num high = SUB(ONE, safe);
    return !ok ? NULL : vf_same(ruined, high) ? high : vf_applied(vf_hull, ruined, high);
}

static num answer(question q, vf_effort effort) {
    if (q.draws) {
        return find_ruin(q, effort);
    }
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
    if (!found ||
        (step->stated_exactly && is_open(found, &step->value) && !vf_same(found, &step->value))) {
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

static bool check_ruin(vf_step *step) {
    vf_number *draws = vf_fresh(), *budget = vf_fresh();
    const question q = {vf_random_reference(), .bound = budget, .draws = draws};
    return q.x && vf_whole_operand(draws, "the draws are not whole") && vf_operand(budget) &&
           vf_require(vf_low_sign(draws) >= 0, "the draws are below 0") && conclude(step, q);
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
    return require_side((question){x, side, .bound = v}, true, !upper && !end, level, effort,
                        faults[upper]) &&
           require_side((question){x, side | VF_EQUAL, .bound = v}, false, upper || end, level,
                        effort, faults[!upper]);
}

const vf_rule vf_random_question_rules[] = {
    {"random_mean", VF_NUMBER, check_moment},       {"random_variance", VF_NUMBER, check_moment},
    {"random_chance", VF_NUMBER, check_chance},     {"random_ruin", VF_NUMBER, check_ruin},
    {"random_quantile", VF_NUMBER, check_quantile}, {0},
};
