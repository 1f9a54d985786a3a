/* Masses, tails and quantiles, recomputed as docs/reference/certificates/distributions.md derives
 * them. */
#include "proofs/verify/distribution/density.h"
#include "proofs/verify/rules.h"

#include <string.h>

enum { MOST_ARGUMENTS = 5, SLOW_SERIES = 1024 };

/* A tail is the chance of at most k, or of more than k when `upper`. k is whole and not negative,
 * and `p` holds the parameters. */
typedef struct {
    const char *name;
    const char *domain; /* a letter for each parameter, as in_domain reads them */
    num (*mass)(num k, const vf_number *p);
    num (*tail)(bool upper, num k, const vf_number *p);
} family;

static num complement_if(bool wanted, num x) {
    return wanted ? SUB(ONE, x) : x;
}

/* I_x(a, b) itself, not by way of its complement, where y = 1 - x. */
static num beta_sum(num x, num y, num a, num b) {
    const vf_density g = {SUB(a, ONE), DIV(vf_integer(-1), x), SUB(b, ONE), DIV(ONE, y), ZERO,
                          ADD(a, b)};
    num integral = vf_integral(g);
    if (integral) {
        return MUL(MUL(ADD(a, g.beta), vf_binomial_term(g.alpha, g.beta, x, y)), integral);
    }
    num first = vf_binomial_term(a, SUB(b, ONE), x, y);
    if (vf_is_whole(b)) {
        const vf_terms terms = {
            DIV(x, y), {SUB(b, ONE), ONE, ADD(a, ONE), ONE}, {-1, 0, 1, 0}, SUB(b, ONE), NULL};
        return MUL(first, vf_terms_sum(terms));
    }
    const vf_terms terms = {x, {ADD(a, b), ONE, ADD(a, ONE), ONE}, {1, 0, 1, 0}, NULL, x};
    return MUL(MUL(first, y), vf_terms_sum(terms));
}

/* Whether I_x(a, b) is better had as 1 - I_y(b, a). Either way is sound. */
static bool prefers_mirror(num x, num y, num a, num b) {
    if (vf_exactly && (vf_is_whole(a) || vf_is_whole(b))) {
        return !vf_is_whole(b) || (vf_is_whole(a) && vf_below(a, b));
    }
    if (vf_below(MUL(y, ADD(a, ONE)), MUL(x, ADD(b, ONE)))) {
        return vf_is_whole(a) || vf_below(ONE, MUL(x, vf_integer(SLOW_SERIES)));
    }
    return !vf_is_whole(b) && vf_below(MUL(y, vf_integer(SLOW_SERIES)), ONE);
}

/* I_x(a, b), or 1 minus it when `upper`. */
static num beta(bool upper, num x, num a, num b) {
    num y = SUB(ONE, x);
    if (vf_low_sign(a) <= 0 || vf_low_sign(b) <= 0) {
        return vf_give_up(VF_IMPRECISE, "a count or a shape cannot be told from its bound");
    }
    if (vf_high_sign(x) <= 0 || vf_high_sign(y) <= 0) {
        return vf_integer(upper == (vf_high_sign(x) <= 0));
    }
    if (vf_same(a, b) && vf_same(x, y)) {
        return x;
    }
    return prefers_mirror(x, y, a, b) ? complement_if(!upper, beta_sum(y, x, b, a))
                                      : complement_if(upper, beta_sum(x, y, a, b));
}

static num binomial_tail(bool upper, num k, num n, num p) {
    if (vf_high_sign(k) < 0 || vf_at_most(n, k)) {
        return vf_integer(upper == (vf_high_sign(k) < 0));
    }
    return beta(!upper, p, ADD(k, ONE), SUB(n, k));
}

static num binom_tail(bool upper, num k, const vf_number *p) {
    return binomial_tail(upper, k, &p[0], &p[1]);
}

static num binom_mass(num k, const vf_number *p) {
    if (vf_at_most(k, &p[0])) {
        return vf_binomial_term(k, SUB(&p[0], k), &p[1], SUB(ONE, &p[1]));
    }
    return vf_at_most(&p[0], k) ? binom_tail(true, SUB(k, ONE), p)
                                : vf_give_up(VF_IMPRECISE, "k cannot be told from n");
}

static num nbinom_tail(bool upper, num k, const vf_number *p) {
    return vf_same(&p[0], ZERO) ? vf_integer(!upper) : beta(upper, &p[1], &p[0], ADD(k, ONE));
}

static num nbinom_mass(num k, const vf_number *p) {
    if (vf_same(&p[0], ZERO) || vf_same(&p[1], ZERO)) {
        return vf_same(k, ZERO) ? nbinom_tail(false, k, p) : ZERO;
    }
    return MUL(&p[1], vf_binomial_term(SUB(&p[0], ONE), k, &p[1], SUB(ONE, &p[1])));
}

static num geom_tail(bool upper, num k, const vf_number *p) {
    return binomial_tail(!upper, ZERO, k, p);
}

static num geom_mass(num k, const vf_number *p) {
    return vf_same(k, ZERO) ? k : MUL(p, geom_tail(true, SUB(k, ONE), p));
}

static num poisson_tail(bool upper, num k, const vf_number *mean) {
    const bool low = vf_below(ADD(k, ONE), mean);
    num sense = vf_integer(low ? 1 : -1);
    num integral =
        vf_integral((vf_density){k, DIV(sense, mean), ZERO, ZERO, SUB(ZERO, sense), ONE});
    if (integral) {
        return complement_if(upper == low, MUL(vf_poisson_term(k, mean), integral));
    }
    if (low) {
        const vf_terms down = {DIV(ONE, mean), {k, ONE, ONE, ONE}, {-1, 0, 0, 0}, k, NULL};
        return complement_if(upper, MUL(vf_poisson_term(k, mean), vf_terms_sum(down)));
    }
    const vf_terms up = {mean, {ONE, ONE, ADD(k, vf_integer(2)), ONE}, {0, 0, 1, 0}, NULL, NULL};
    num first = vf_poisson_term(ADD(k, ONE), mean);
    return complement_if(!upper, vf_same(mean, ZERO) ? first : MUL(first, vf_terms_sum(up)));
}

/* Successes drawn and left, and failures drawn and left. */
typedef struct {
    num a, b, c, d;
} cells;

static cells cells_at(num k, const vf_number *p) {
    return (cells){k, SUB(&p[1], k), SUB(&p[2], k), SUB(ADD(&p[0], k), ADD(&p[1], &p[2]))};
}

static num cells_chance(cells t) {
    if (vf_low_sign(MIN(MIN(t.a, t.b), MIN(t.c, t.d))) < 0) {
        return ZERO;
    }
    num drawn = ADD(t.a, t.c), left = ADD(t.b, t.d);
    if (vf_below(MIN(ADD(t.a, t.b), ADD(t.c, t.d)), MIN(drawn, left))) {
        return cells_chance((cells){t.a, t.c, t.b, t.d}); /* the same, from shorter products */
    }
    /* The powers cancel. These keep the three terms within MPFR's range. */
    num x = vf_exactly ? ONE : DIV(ADD(drawn, ONE), ADD(ADD(drawn, left), vf_integer(2)));
    num y = vf_exactly ? ONE : SUB(ONE, x);
    return DIV(MUL(vf_binomial_term(t.a, t.b, x, y), vf_binomial_term(t.c, t.d, x, y)),
               vf_binomial_term(drawn, left, x, y));
}

static num hypergeom_mass(num k, const vf_number *p) {
    return cells_chance(cells_at(k, p));
}

static num hypergeom_tail(bool upper, num k, const vf_number *p) {
    const cells low = cells_at(k, p), next = cells_at(ADD(k, ONE), p);
    const cells high = {next.b, next.a, next.d, next.c};
    num low_last = MIN(low.a, low.d), high_last = MIN(high.a, high.d);
    if (vf_low_sign(low_last) < 0 || vf_low_sign(high_last) < 0) {
        return vf_integer(upper == (vf_low_sign(low_last) < 0));
    }
    if (vf_same(low_last, high_last) && vf_same(ADD(low.a, low.d), ADD(high.a, high.d))) {
        return DIV(ONE, vf_integer(2));
    }
    const bool from_high = vf_exactly ? vf_below(high_last, low_last)
                                      : vf_below(MUL(high.a, high.d), MUL(low.a, low.d));
    const cells t = from_high ? high : low;
    const vf_terms terms = {
        ONE, {t.a, t.d, ADD(t.b, ONE), ADD(t.c, ONE)}, {-1, -1, 1, 1}, MIN(t.a, t.d), NULL};
    return complement_if(upper != from_high, MUL(cells_chance(t), vf_terms_sum(terms)));
}

static const family FAMILIES[] = {
    {"binom_", "np", binom_mass, binom_tail},
    {"nbinom_", "np", nbinom_mass, nbinom_tail},
    {"geom_", "p", geom_mass, geom_tail},
    {"poisson_", "n", vf_poisson_term, poisson_tail},
    {"hypergeom_", "wcc", hypergeom_mass, hypergeom_tail},
};

/* The step being checked. */
static const family *chosen;
static vf_number *arguments;

static num tail_at(bool upper, num k) {
    return vf_high_sign(k) < 0 ? vf_integer(upper) : chosen->tail(upper, k, arguments + 1);
}

static num ceiling(num x) {
    return SUB(ZERO, vf_floor_of(SUB(ZERO, x)));
}

static bool find_mass(vf_step *step) {
    num k = vf_floor_of(arguments);
    if (vf_high_sign(k) < 0 || vf_below(k, arguments)) {
        vf_set_si(&step->value, 0);
        return true;
    }
    vf_set(&step->value, chosen->mass(k, arguments + 1));
    return vf_same(k, arguments) || vf_fail(VF_IMPRECISE, "k cannot be told from a whole number");
}

static bool find_tail(vf_step *step) {
    vf_set(&step->value, tail_at(strstr(step->kind, "_sf"), vf_floor_of(arguments)));
    return true;
}

/* Proves that a tail is below q or above it. Fractions are tried when bounds leave it open. */
static bool require_side(num (*tail)(bool, num), bool upper, num at, bool below, bool strict, num q,
                         const char *what) {
    vf_exactly = false;
    num chance = tail(upper, at);
    if (!vf_below(chance, q) && !vf_below(q, chance)) {
        vf_exactly = true;
        num exact = tail(upper, at);
        chance = exact->exact ? exact : chance;
    }
    return vf_require_order(below ? chance : q, strict, below ? q : chance, what);
}

static bool confirm_quantile(vf_step *step) {
    const bool mirrored = vf_below(SUB(ONE, arguments), arguments);
    const bool upper = (strstr(step->kind, "_isf") != NULL) != mirrored;
    num q = complement_if(mirrored, arguments), k = &step->value;
    const bool least = !upper && vf_same(q, ZERO);
    return vf_require(step->stated_exactly && vf_is_whole(k), "a quantile is a whole number") &&
           require_side(tail_at, upper, k, upper, least, q, "the quantile is too small") &&
           require_side(tail_at, upper, SUB(k, ONE), !upper, !least, q,
                        "the quantile is too large");
}

static bool find_beta(vf_step *step) {
    vf_set(&step->value, beta(false, &arguments[0], &arguments[1], &arguments[2]));
    return true;
}

static bool find_capped_mean(vf_step *step) {
    num n = &arguments[1], p = &arguments[2], mean = MUL(n, p);
    if (!vf_is_whole(n) || !vf_at_most(n, arguments)) {
        num cap = vf_below(arguments, n) ? arguments : MIN(arguments, ceiling(n));
        num c = SUB(ceiling(cap), ONE);
        mean = ADD(MUL(mean, binomial_tail(false, SUB(c, ONE), SUB(n, ONE), p)),
                   MUL(cap, binomial_tail(true, c, n, p)));
    }
    vf_min(&step->value, mean, arguments);
    return true;
}

/* The chance of k or fewer in n tries of chance p for the high end, and else of k or more. */
static num interval_tail(bool high, num p) {
    return binomial_tail(!high, SUB(&arguments[1], vf_integer(!high)), &arguments[0], p);
}

static bool confirm_interval_end(vf_step *step) {
    const bool high = strstr(step->kind, "_high");
    if (vf_same(&arguments[1], high ? arguments : ZERO)) {
        vf_set_si(&step->value, high);
        return true;
    }
    num q = DIV(&arguments[2], vf_integer(2)), lower = &arguments[3], upper = &arguments[4];
    vf_set(&step->value, vf_same(lower, upper) ? lower : vf_applied(vf_hull, lower, upper));
    return require_side(interval_tail, high, lower, !high, false, q,
                        "the lower bound is too high") &&
           require_side(interval_tail, high, upper, high, false, q, "the upper bound is too low");
}

/* x is any number, n is from 0, s is above 0, p is a chance, w is whole and from 0, and c is a
 * part of the w. */
static bool in_domain(char letter, num x, num whole) {
    const bool count = letter == 'w' || letter == 'c';
    return letter == 'x' ||
           (vf_require_order(ZERO, letter == 's', x, "an argument is too small") &&
            (letter != 'p' || vf_require_order(x, false, ONE, "a chance is above 1")) &&
            (!count || x->exact || vf_fail(VF_UNCHECKED, "a count is not known exactly")) &&
            vf_require(!count || vf_is_whole(x), "a count is not whole") &&
            vf_require(letter != 'c' || vf_at_most(x, whole), "a count is above the total"));
}

static bool check(vf_step *step, const char *domain, bool (*conclude)(vf_step *)) {
    const size_t count = strlen(domain);
    const char *total = strchr(domain, 'w');
    arguments = vf_numbers_new(count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = vf_operand(&arguments[i]);
    }
    if (ok) {
        ok = vf_terms_begin(step, arguments, count);
        for (size_t i = 0; ok && i < count; i++) {
            ok = in_domain(domain[i], &arguments[i], &arguments[total ? total - domain : 0]);
        }
        ok = vf_terms_end(ok && conclude(step));
    }
    vf_numbers_free(arguments, count);
    return ok;
}

static bool check_family(vf_step *step) {
    chosen = FAMILIES;
    while (strncmp(step->kind, chosen->name, strlen(chosen->name)) != 0) {
        chosen++;
    }
    const bool search = strstr(step->kind, "_quantile") || strstr(step->kind, "_isf");
    char domain[MOST_ARGUMENTS];
    snprintf(domain, sizeof domain, "%c%s", search ? 'p' : 'x', chosen->domain);
    bool (*find)(vf_step *) = strstr(step->kind, "_pmf") ? find_mass : find_tail;
    return check(step, domain, search ? confirm_quantile : find);
}

static bool check_beta(vf_step *step) {
    return check(step, "xss", find_beta);
}

static bool check_capped_mean(vf_step *step) {
    return check(step, "nnp", find_capped_mean);
}

static bool check_interval_end(vf_step *step) {
    return check(step, "wcppp", confirm_interval_end);
}

#define FAMILY_RULE(kind)                                                                          \
    { kind, VF_NUMBER, check_family }
#define FAMILY_RULES(name)                                                                         \
    FAMILY_RULE(name "_pmf"), FAMILY_RULE(name "_cdf"), FAMILY_RULE(name "_sf"),                   \
        FAMILY_RULE(name "_quantile"), FAMILY_RULE(name "_isf")

const vf_rule vf_distribution_rules[] = {
    FAMILY_RULES("binom"),
    FAMILY_RULES("nbinom"),
    FAMILY_RULES("geom"),
    FAMILY_RULES("poisson"),
    FAMILY_RULES("hypergeom"),
    {"beta_cdf", VF_NUMBER, check_beta},
    {"binom_capped_mean", VF_NUMBER, check_capped_mean},
    {"clopper_pearson_low", VF_NUMBER, check_interval_end},
    {"clopper_pearson_high", VF_NUMBER, check_interval_end},
    {NULL, VF_DATA, NULL},
};
