/* Two-sided exact tests and the Poisson binomial distribution
 * (docs/reference/certificates/distributions.md). */
#include "proofs/verify/distributions.h"
#include "proofs/verify/step.h"

enum { MOST_WORK = 1 << 26, MOST_EXACT_WORK = 1 << 30 };

typedef struct {
    const char *family;
    const vf_number *parameters;
    num seen;
    num mirror; /* NULL, or the outcome that symmetry makes just as likely */
} test;

/* Fractions are tried when bounds leave it open. */
static bool require_likelier(const test *t, num outcome, bool likelier) {
    if (!likelier && t->mirror && vf_same(outcome, t->mirror)) {
        return true;
    }
    num other = NULL, seen = NULL;
    for (int exact = 0; exact < 2; exact++) {
        other = vf_family_chance(t->family, "_pmf", outcome, t->parameters, exact);
        seen = other ? vf_family_chance(t->family, "_pmf", t->seen, t->parameters, exact) : NULL;
        if (!seen || vf_below(other, seen) || vf_below(seen, other)) {
            break;
        }
    }
    return seen && vf_require_order(likelier ? seen : other, likelier, likelier ? other : seen,
                                    "the other tail starts elsewhere");
}

/* The masses rise and then fall. So the outcomes that are likelier than the one seen are just those
 * between it and `end`, if the two next to these ends are, and `end` is not. */
static bool conclude(vf_step *step, const test *t) {
    vf_number *end = vf_fresh();
    num mass = vf_family_chance(t->family, "_pmf", t->seen, t->parameters, false);
    if (!mass || !vf_whole_operand(end, "a tail starts at no whole number")) {
        return false;
    }
    if (vf_is_zero(mass) || vf_same(end, t->seen)) {
        vf_set_si(&step->value, !vf_is_zero(mass));
        return vf_is_zero(mass) || (require_likelier(t, SUB(t->seen, ONE), false) &&
                                    require_likelier(t, ADD(t->seen, ONE), false));
    }
    num low = MIN(end, t->seen), high = MAX(end, t->seen);
    const bool exact = step->stated_exactly;
    num below = require_likelier(t, end, false) && require_likelier(t, ADD(low, ONE), true) &&
                        require_likelier(t, SUB(high, ONE), true)
                    ? vf_family_chance(t->family, "_cdf", low, t->parameters, exact)
                    : NULL;
    num above =
        below ? vf_family_chance(t->family, "_sf", SUB(high, ONE), t->parameters, exact) : NULL;
    vf_set(&step->value, above ? ADD(below, above) : ZERO);
    return above != NULL;
}

static bool read_count(vf_number *out) {
    const char *what = "a count is not a whole number from 0 up";
    return vf_whole_operand(out, what) && vf_require(vf_low_sign(out) >= 0, what);
}

static bool check_binomial_test(vf_step *step) {
    enum { K, N, P, COUNT };
    vf_number *v = vf_numbers_new(COUNT);
    bool ok = read_count(&v[K]) && read_count(&v[N]) && vf_operand(&v[P]) &&
              vf_require(vf_at_most(&v[K], &v[N]), "there are more successes than tries");
    const bool fair = vf_same(ADD(&v[P], &v[P]), ONE);
    ok = ok && conclude(step, &(test){"binom", &v[N], &v[K], fair ? SUB(&v[N], &v[K]) : NULL});
    vf_numbers_free(v, COUNT);
    return ok;
}

/* With two equal row sums, swapping the rows keeps the margins; and so for columns. */
static bool check_fisher_test(vf_step *step) {
    enum { A, B, C, D, POPULATION, SUCCESSES, DRAWS, COUNT };
    vf_number *v = vf_numbers_new(COUNT);
    bool ok = true;
    for (int i = A; ok && i <= D; i++) {
        ok = read_count(&v[i]);
        vf_add(&v[POPULATION], &v[POPULATION], &v[i]);
    }
    vf_add(&v[SUCCESSES], &v[A], &v[B]);
    vf_add(&v[DRAWS], &v[A], &v[C]);
    num mirror = vf_same(&v[SUCCESSES], ADD(&v[C], &v[D])) ? &v[C]
                 : vf_same(&v[DRAWS], ADD(&v[B], &v[D]))   ? &v[B]
                                                           : NULL;
    ok = ok && conclude(step, &(test){"hypergeom", &v[POPULATION], &v[A], mirror});
    vf_numbers_free(v, COUNT);
    return ok;
}

/* masses[j] is the chance of j successes in the tries so far. */
static bool add_tries(vf_number *masses, vf_number *chances, size_t count, bool exact) {
    vf_number *part = vf_fresh(), *miss = vf_fresh();
    vf_set_si(masses, 1);
    for (size_t i = 0; i < count; i++) {
        if (!vf_require_order(ZERO, false, &chances[i], "a chance is below 0") ||
            !vf_require_order(&chances[i], false, ONE, "a chance is above 1")) {
            return false;
        }
        vf_sub(miss, ONE, &chances[i]);
        if (!exact) {
            vf_loosen(miss);
            vf_loosen(&chances[i]);
        }
        for (size_t j = i + 1; j-- > 0;) {
            vf_mul(part, &masses[j], &chances[i]);
            vf_add(&masses[j + 1], &masses[j + 1], part);
            vf_mul(&masses[j], &masses[j], miss);
        }
    }
    return true;
}

static bool check_poisson_binomial(vf_step *step) {
    vf_number *k = vf_fresh();
    vf_number *chances = NULL;
    size_t count = 0;
    bool ok = vf_operand(k) && vf_operands(&chances, &count);
    double bits = 0;
    for (size_t i = 0; ok && i < count; i++) {
        bits += chances[i].exact ? (double)vf_bits(&chances[i]) : 0;
    }
    const double work = (double)count * (double)count;
    vf_number *masses = vf_numbers_new(count + 1);
    ok = ok &&
         ((step->stated_exactly
               ? work * bits <= vf_limit(MOST_EXACT_WORK)
               : work * (double)mpfr_get_default_prec() / 256 <= vf_limit(MOST_WORK)) ||
          vf_fail(VF_UNCHECKED, "the list of chances is past the work limit")) &&
         add_tries(masses, chances, count, step->stated_exactly);
    const unsigned wanted = strstr(step->kind, "_pmf")   ? VF_EQUAL
                            : strstr(step->kind, "_cdf") ? VF_LESS | VF_EQUAL
                                                         : VF_GREATER;
    vf_set_si(&step->value, 0);
    for (size_t j = 0; ok && j <= count; j++) {
        const unsigned possible = vf_possible_orders(vf_integer((long)j), k);
        ok = !(possible & wanted) || !(possible & ~wanted) ||
             vf_fail(VF_IMPRECISE, "k cannot be told from a whole number");
        vf_add(&step->value, &step->value, possible & wanted ? &masses[j] : ZERO);
    }
    vf_numbers_free(masses, count + 1);
    vf_numbers_free(chances, count);
    return ok;
}

const vf_rule vf_statistic_rules[] = {
    {"binomtest", VF_NUMBER, check_binomial_test},
    {"fisher_exact", VF_NUMBER, check_fisher_test},
    {"poisson_binom_pmf", VF_NUMBER, check_poisson_binomial},
    {"poisson_binom_cdf", VF_NUMBER, check_poisson_binomial},
    {"poisson_binom_sf", VF_NUMBER, check_poisson_binomial},
    {0},
};
