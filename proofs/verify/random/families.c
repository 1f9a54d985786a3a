/* Random values on the whole numbers whose chances have a formula: dice and the five families. */
#include "proofs/verify/distributions.h"
#include "proofs/verify/random/value.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The norms come from E X^4 = f4 + 6 f3 + 7 f2 + f1 <= (c + 2)^4, if each factorial moment fk is at
 * most c^k. */
typedef struct {
    num least, greatest, mean, variance, c;
} facts;

typedef struct {
    const char *name;
    int parameters;
    facts (*facts)(const vf_number *p);
    num (*ratio)(num k, const vf_number *p); /* the chance of k + 1 over that of k */
} family;

static facts die_facts(const vf_number *n) {
    return (facts){ONE, n, DIV(ADD(n, ONE), vf_integer(2)),
                   DIV(SUB(MUL(n, n), ONE), vf_integer(12)), n};
}

static num die_ratio(num k, const vf_number *n) {
    (void)k;
    (void)n;
    return ONE;
}

static facts binom_facts(const vf_number *p) {
    num mean = MUL(&p[0], &p[1]), q = SUB(ONE, &p[1]);
    return (facts){vf_is_zero(q) ? &p[0] : ZERO, vf_is_zero(&p[1]) ? ZERO : &p[0], mean,
                   MUL(mean, q), mean};
}

static num binom_ratio(num k, const vf_number *p) {
    return DIV(MUL(SUB(&p[0], k), &p[1]), MUL(ADD(k, ONE), SUB(ONE, &p[1])));
}

/* The failures before r successes. */
static facts failures(num r, num p) {
    num mean = DIV(MUL(r, SUB(ONE, p)), p);
    return (facts){ZERO, vf_is_zero(mean) ? ZERO : vf_infinity(), mean, DIV(mean, p),
                   DIV(ADD(r, vf_integer(3)), p)};
}

static facts nbinom_facts(const vf_number *p) {
    return failures(&p[0], &p[1]);
}

static num nbinom_ratio(num k, const vf_number *p) {
    return DIV(MUL(ADD(&p[0], k), SUB(ONE, &p[1])), ADD(k, ONE));
}

static facts geom_facts(const vf_number *p) {
    const facts f = failures(ONE, p);
    return (facts){ONE, ADD(f.greatest, ONE), ADD(f.mean, ONE), f.variance, ADD(f.c, ONE)};
}

static num geom_ratio(num k, const vf_number *p) {
    (void)k;
    return SUB(ONE, p);
}

static facts poisson_facts(const vf_number *mean) {
    return (facts){ZERO, vf_is_zero(mean) ? ZERO : vf_infinity(), mean, mean, mean};
}

static num poisson_ratio(num k, const vf_number *mean) {
    return DIV(mean, ADD(k, ONE));
}

static facts hypergeom_facts(const vf_number *p) {
    num share = DIV(&p[1], MAX(&p[0], ONE)), mean = MUL(&p[2], share);
    num left = DIV(SUB(&p[0], &p[2]), MAX(SUB(&p[0], ONE), ONE));
    return (facts){MAX(SUB(ADD(&p[1], &p[2]), &p[0]), ZERO), MIN(&p[1], &p[2]), mean,
                   MUL(MUL(mean, SUB(ONE, share)), left), &p[2]};
}

static num hypergeom_ratio(num k, const vf_number *p) {
    num next = ADD(k, ONE);
    return DIV(MUL(SUB(&p[1], k), SUB(&p[2], k)),
               MUL(next, SUB(ADD(&p[0], next), ADD(&p[1], &p[2]))));
}

enum { DIE, BINOM, NBINOM, GEOM, POISSON, HYPERGEOM };

static const family FAMILIES[] = {
    [DIE] = {"die", 1, die_facts, die_ratio},
    [BINOM] = {"binom", 2, binom_facts, binom_ratio},
    [NBINOM] = {"nbinom", 2, nbinom_facts, nbinom_ratio},
    [GEOM] = {"geom", 1, geom_facts, geom_ratio},
    [POISSON] = {"poisson", 1, poisson_facts, poisson_ratio},
    [HYPERGEOM] = {"hypergeom", 3, hypergeom_facts, hypergeom_ratio},
};

/* The "_pmf", "_cdf" or "_sf" at a whole k, which for the first is one of the values. */
static num chance_at(const vf_random *x, const char *ending, num k, bool exact) {
    const family *f = x->data;
    if (f->facts != die_facts) {
        return vf_family_chance(f->name, ending, k, x->numbers, exact);
    }
    num n = x->numbers, up_to = MAX(MIN(k, n), ZERO);
    return DIV(!strcmp(ending, "_pmf") ? ONE : !strcmp(ending, "_cdf") ? up_to : SUB(n, up_to), n);
}

/* The span has settled == and != for a bound that is no value. */
static num family_chance(vf_random *x, unsigned relation, num bound, vf_effort effort) {
    num k = vf_floored(bound);
    if (!k->exact || (!vf_same(k, bound) && !vf_below(k, bound))) {
        vf_set_failure(VF_IMPRECISE, "the bound cannot be told from a whole number");
        return NULL;
    }
    if (relation == VF_EQUAL || relation == (VF_LESS | VF_GREATER)) {
        num mass = vf_same(k, bound) ? chance_at(x, "_pmf", k, effort.exact) : ZERO;
        return mass && relation != VF_EQUAL ? SUB(ONE, mass) : mass;
    }
    const bool before =
        vf_same(k, bound) && (relation == VF_LESS || relation == (VF_GREATER | VF_EQUAL));
    return chance_at(x, relation & VF_LESS ? "_cdf" : "_sf", before ? SUB(k, ONE) : k,
                     effort.exact);
}

static bool family_moments(vf_moments *out, vf_random *x, vf_effort effort) {
    (void)effort;
    const facts f = ((const family *)x->data)->facts(x->numbers);
    *out = (vf_moments){f.mean, f.variance};
    return true;
}

/* Adds the values from k on, up or down, for as long as they matter. */
static bool extend(vf_table *out, const vf_random *x, num k, num chance, bool up,
                   vf_effort effort) {
    const family *f = x->data;
    num end = up ? x->span.greatest : x->span.least;
    num negligible = POW(vf_loosened(vf_integer(2)), vf_integer(-effort.bits));
    vf_number *values = NULL, *chances = NULL;
    size_t count = 0;
    bool ok = true;
    const size_t mark = vf_mark();
    while (
        ok && (up ? vf_at_most(k, end) : vf_at_most(end, k)) &&
        (effort.exact ? end->exact || (long)count < effort.bits : vf_below(negligible, chance))) {
        if ((count & (count - 1)) == 0) {
            values = vf_checked(realloc(values, (2 * count + 1) * sizeof *values));
            chances = vf_checked(realloc(chances, (2 * count + 1) * sizeof *chances));
        }
        vf_init(&values[count]);
        vf_init(&chances[count]);
        vf_set(&values[count], k);
        vf_set(&chances[count], chance);
        vf_shorten(&chances[count], effort.exact ? SIZE_MAX : (size_t)effort.bits);
        vf_free_since(mark);
        k = (up ? ADD(&values[count], ONE) : SUB(&values[count], ONE));
        chance = up ? MUL(&chances[count], f->ratio(&values[count], x->numbers))
                    : DIV(&chances[count], f->ratio(k, x->numbers));
        const double bits = (double)vf_limbs(&chances[count++]) * GMP_NUMB_BITS;
        ok = vf_table_fits(2 * (double)count, bits);
    }
    vf_table part;
    vf_table_init(&part);
    ok = ok && vf_table_set(&part, values, chances, count, effort) &&
         vf_table_add(out, out, &part, effort);
    if (up ? vf_at_most(k, end) : vf_at_most(end, k)) {
        vf_table_miss(out, (vf_span){up ? k : end, up ? end : k, ZERO, ONE, NULL});
    }
    vf_table_clear(&part);
    vf_numbers_free(values, count);
    vf_numbers_free(chances, count);
    return ok;
}

/* In fractions it starts at the least value, and otherwise near the mean. */
static bool family_table(vf_table *out, vf_random *x, vf_effort effort) {
    const family *f = x->data;
    const facts known = f->facts(x->numbers);
    num k = x->span.least;
    if (!effort.exact && vf_below(vf_size_of(known.mean), vf_infinity())) {
        vf_number *near = vf_fresh();
        mpfr_get_q(near->fraction, vf_loosened(known.mean)->low);
        k = MAX(vf_floored(near), k);
    }
    /* Outside fractions, a table spans 3 standard deviations at least, and is held twice. */
    num width = effort.exact ? ZERO : vf_through(mpfr_sqrt, MAX(known.variance, ZERO));
    if (!vf_table_fits(6 * mpfr_get_d(vf_loosened(width)->low, MPFR_RNDD), (double)effort.bits)) {
        return false;
    }
    num chance = chance_at(x, "_pmf", k, effort.exact);
    num before = SUB(k, ONE);
    return chance && extend(out, x, k, chance, true, effort) &&
           extend(out, x, before, DIV(chance, f->ratio(before, x->numbers)), false, effort);
}

static const vf_random_kind FAMILY = {family_table, family_moments, family_chance, free};

static bool check_family(vf_step *step) {
    const family *f = FAMILIES;
    while (strcmp(f->name, step->kind + strlen("random_")) != 0) {
        f++;
    }
    vf_random *x = vf_random_begin(step, &FAMILY, 0, f->parameters);
    if (!x) {
        return false;
    }
    x->data = memcpy(vf_allocate(1, sizeof *f), f, sizeof *f);
    num first = x->numbers, last = &x->numbers[f->parameters - 1];
    const bool counted = f == &FAMILIES[DIE] || f == &FAMILIES[BINOM];
    const bool positive = f == &FAMILIES[DIE] || f == &FAMILIES[NBINOM] || f == &FAMILIES[GEOM];
    /* The rule for a tail checks the domain that it shares with the value. */
    if (!vf_require(!counted || vf_is_whole(first), "a count is not whole") ||
        (positive && !vf_require_order(ZERO, true, last, "an argument is too small")) ||
        !chance_at(x, "_cdf", vf_integer(-1), false)) {
        return false;
    }
    const facts known = f->facts(x->numbers);
    const bool attained = vf_same(known.least, known.greatest) || vf_low_sign(known.variance) > 0;
    return vf_random_describe(x, vf_span_wholes(known.least, known.greatest), attained,
                              ADD(known.c, vf_integer(2)));
}

const vf_rule vf_random_family_rules[] = {
    {"random_die", VF_DATA, check_family},
    {"random_binom", VF_DATA, check_family},
    {"random_nbinom", VF_DATA, check_family},
    {"random_geom", VF_DATA, check_family},
    {"random_poisson", VF_DATA, check_family},
    {"random_hypergeom", VF_DATA, check_family},
    {0},
};
