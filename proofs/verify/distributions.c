/* Masses, tails and quantiles of the named distributions
 * (docs/reference/certificates/distributions.md).
 *
 * There is no short witness, so a tail is found again: as its first term times a sum whose term
 * ratio is known, or as an integral where that sum is long. */
#include "proofs/verify/distributions.h"

#include "proofs/verify/density.h"
#include "proofs/verify/step.h"

#include <string.h>

/* ---- Sums over a term ratio ------------------------------------------------------------------ */

/* Terms from 0 up, of which the first is 1. Term j + 1 over term j is scale f0 f1 / (f2 f3), where
 * fi = start[i] + slope[i] j. No later ratio is above both that one and `limit`. */
typedef struct {
    num scale;
    num start[4];
    int slope[4];
    num last;  /* the number of the last term; NULL when there is none */
    num limit; /* NULL when the ratios fall */
} term_ratio;

enum {
    MOST_PRECISION = 1 << 14,
    MOST_TERM_BITS = 1 << 28, /* terms in a sum, times the precision and TERM_OVERHEAD */
    TERM_OVERHEAD = 256,
    MOST_EXACT_BITS = 1 << 23, /* of a product of fractions before it is reduced */
    SHORT_PRODUCT = 1 << 12,
    GUARD_BITS = 32,
};

static const char TOO_LONG[] = "the sum is past the work limit";

/* Whether to work in fractions where the work limit allows it. */
static bool in_fractions;
static mpfr_prec_t usual_precision;
static vf_status first_failure;
static const char *first_reason;

/* Gives the whole real line, which confirms nothing. The first reason becomes the step's
 * failure. */
static num give_up(vf_status status, const char *reason) {
    if (first_failure == VF_VALID) {
        first_failure = status;
        first_reason = reason;
    }
    return vf_anything();
}

/* Logarithms of terms cancel as many bits as the largest argument has, so this raises the
 * precision by that many until end_step. */
static bool begin_step(const vf_step *step, const vf_number *arguments, size_t count) {
    in_fractions = step->stated_exactly;
    first_failure = VF_VALID;
    usual_precision = mpfr_get_default_prec();
    long size = 0;
    for (size_t i = 0; i < count; i++) {
        num x = vf_loosened(&arguments[i]);
        if (mpfr_regular_p(x->high) && mpfr_get_exp(x->high) > size) {
            size = mpfr_get_exp(x->high);
        }
    }
    if (size > MOST_PRECISION - usual_precision || size > vf_most_accuracy()) {
        return vf_fail(VF_UNCHECKED, "the precision needed is past the limit for a distribution");
    }
    mpfr_set_default_prec(usual_precision + size);
    return true;
}

/* Fails if anything gave up. */
static bool end_step(bool ok) {
    mpfr_set_default_prec(usual_precision);
    return first_failure == VF_VALID ? ok : vf_fail(first_failure, "%s", first_reason);
}

static num floor_of(num x) {
    vf_number *out = vf_fresh();
    vf_floor(out, x);
    if (!out->exact) {
        give_up(VF_IMPRECISE, "a count cannot be rounded to a whole number");
        vf_set_si(out, 0);
    }
    return out;
}

static num upper_end(num x) {
    return SUB(ZERO, vf_lower_end(SUB(ZERO, x)));
}

/* The relative accuracy that a tail should have. */
static long wanted_bits(void) {
    return usual_precision - GUARD_BITS;
}

/* Whether x is too small beside the sum to change its wanted bits. */
static bool is_small(num x, num sum) {
    return vf_at_most(x, MUL(sum, POW(vf_integer(2), vf_integer(-wanted_bits()))));
}

/* The limit on the terms of one sum. */
static long most_terms(void) {
    return (long)vf_limit(MOST_TERM_BITS) / (mpfr_get_default_prec() + TERM_OVERHEAD);
}

/* Binary splitting: sets the product of the ratios from `from` up to but not `to`, and the sum
 * of those terms over the first of them. */
static void split_terms(vf_number *product, vf_number *sum, const term_ratio *t, long from,
                        long to) {
    vf_number *rest = vf_numbers_new(2);
    if (to - from == 1) {
        vf_set(product, t->scale);
        for (int i = 0; i < 4; i++) {
            vf_set_si(rest, t->slope[i] * from);
            vf_add(rest, rest, t->start[i]);
            (i < 2 ? vf_mul : vf_div)(product, product, rest);
        }
        vf_set_si(sum, 1);
    } else {
        split_terms(product, sum, t, from, (from + to) / 2);
        split_terms(&rest[0], &rest[1], t, (from + to) / 2, to);
        vf_mul(&rest[1], &rest[1], product);
        vf_add(sum, sum, &rest[1]);
        vf_mul(product, product, &rest[0]);
    }
    vf_numbers_free(rest, 2);
}

/* Whether to keep exact a product of `count` factors, each as long as x and y together. */
static bool affordable(num count, num x, num y) {
    if (!in_fractions || !count->exact || !x->exact || !y->exact) {
        return false;
    }
    return vf_at_most(
        count, vf_integer((long)vf_limit(MOST_EXACT_BITS) / (long)(vf_bits(x) + vf_bits(y))));
}

static long as_long(num whole) {
    return mpz_get_si(mpq_numref(whole->fraction));
}

/* The sum of the terms. If no later ratio is above r < 1, the terms from t on add up to at most
 * t / (1 - r), and the sum stops when that is negligible. */
static num sum_terms(term_ratio t) {
    const long most = most_terms();
    const long count =
        t.last && vf_below(t.last, vf_integer(most)) ? as_long(t.last) + 1 : most + 1;
    vf_number *sum = vf_fresh(), *product = vf_fresh(), *part = vf_fresh();
    if (t.last && count <= most &&
        affordable(t.last, t.scale,
                   MUL(ADD(t.start[0], t.start[1]), ADD(t.start[2], t.start[3])))) {
        split_terms(product, sum, &t, 0, count);
        return sum;
    }
    t.scale = vf_loosened(t.scale);
    if (count > most) {
        split_terms(product, part, &t, most - 1, most);
        /* Terms that fall this slowly at the limit cannot have become negligible. */
        if (first_failure != VF_VALID || vf_below(MUL(SUB(ONE, product), vf_integer(most)), ONE)) {
            return give_up(VF_UNCHECKED, TOO_LONG);
        }
    }
    num term = ONE;
    for (long from = 0, to = 1; to <= most || count <= most; from = to, to += to / 4 + 1) {
        split_terms(product, part, &t, from, to < count ? to : count);
        vf_add(sum, sum, MUL(term, part));
        if (to >= count) {
            return sum;
        }
        term = MUL(term, product);
        split_terms(product, part, &t, to, to + 1);
        num gap = SUB(ONE, t.limit ? MAX(product, t.limit) : product);
        num rest = DIV(term, gap);
        if (vf_low_sign(gap) > 0 && is_small(rest, sum)) {
            vf_widen(sum, rest);
            return sum;
        }
    }
    return give_up(VF_UNCHECKED, TOO_LONG);
}

static num log_factorial(num x) {
    vf_number *out = vf_fresh();
    vf_log_gamma(out, ADD(x, ONE));
    return out;
}

static num log_power(num x, num u) {
    return vf_same(u, ZERO) ? u : MUL(u, vf_through(mpfr_log, x));
}

/* (u + v)! / (u! v!) as the product of (v + j) / j for j from 1 to a whole u. */
static num ways(num u, num v, num one) {
    const term_ratio t = {one, {ADD(v, ONE), ONE, ONE, ONE}, {1, 0, 1, 0}, NULL, NULL};
    if (as_long(u) == 0) {
        return ONE;
    }
    vf_number *product = vf_fresh();
    split_terms(product, vf_fresh(), &t, 0, as_long(u));
    return product;
}

static bool is_short_power(num x, num u) {
    return vf_same(x, ONE) || affordable(u, x, ZERO);
}

static num power(num x, num u) {
    return vf_same(x, ONE) ? x : POW(x, u);
}

/* (u + v)! / (u! v!) x^u y^v, for u and v above -1, u + v above -1, and x and y from 0. */
static num binomial_term(num u, num v, num x, num y) {
    if ((vf_same(x, ZERO) && vf_low_sign(u) > 0) || (vf_same(y, ZERO) && vf_low_sign(v) > 0)) {
        return ZERO;
    }
    if (vf_is_whole(v) && (!vf_is_whole(u) || vf_below(v, u))) {
        return binomial_term(v, u, y, x);
    }
    if (vf_is_whole(u) && affordable(u, u, v) && is_short_power(x, u) && is_short_power(y, v)) {
        return MUL(ways(u, v, ONE), MUL(power(x, u), power(y, v)));
    }
    num log_ways = vf_is_whole(u) && vf_below(u, vf_integer(SHORT_PRODUCT))
                       ? vf_through(mpfr_log, ways(u, v, vf_loosened(ONE)))
                       : SUB(log_factorial(ADD(u, v)), ADD(log_factorial(u), log_factorial(v)));
    return vf_through(mpfr_exp, ADD(log_ways, ADD(log_power(x, u), log_power(y, v))));
}

/* mean^k exp(-mean) / k! */
static num poisson_term(num k, num mean) {
    if (vf_same(mean, ZERO)) {
        return vf_integer(vf_same(k, ZERO));
    }
    return vf_through(mpfr_exp, SUB(log_power(mean, k), ADD(mean, log_factorial(k))));
}

/* ---- Tails as integrals ---------------------------------------------------------------------- */

enum {
    FALL = 8,          /* of log g over one piece, at most about */
    GROWTH_BITS = 420, /* by which g may grow on the disc of Cauchy's estimate */
    SUM_ADVANTAGE = 3, /* a coefficient costs about so many terms of a sum */
};

/* The integral of g, piece by piece; NULL where the sum is the better way. log g is concave, so
 * from a point where it falls the rest is at most g / |the slope of log g|. */
static num integrate(vf_density g) {
    if (in_fractions || vf_low_sign(g.alpha) < 0 || vf_low_sign(g.beta) < 0) {
        return NULL;
    }
    const long bits = wanted_bits();
    const long orders = (bits + GROWTH_BITS) / 2;
    const long cost = SUM_ADVANTAGE * orders * bits / FALL;
    if (cost > most_terms() ||
        !vf_below(vf_integer(cost), MUL(g.terms, vf_density_fall_length(g, bits)))) {
        return NULL;
    }
    num s = ZERO, total = ZERO;
    for (long pieces = 0; pieces < bits; pieces++) {
        const vf_density here = vf_density_moved(g, s);
        num height = vf_density_at(g, s), rest = DIV(height, vf_size_of(vf_density_slope(here)));
        if (vf_high_sign(vf_density_slope(here)) < 0 && is_small(rest, total)) {
            return ADD(total, vf_applied(vf_hull, ZERO, rest));
        }
        num h = vf_density_fall_length(here, FALL), part = vf_density_piece(here, h, orders);
        if (!part) {
            break;
        }
        total = ADD(total, MUL(height, part));
        s = ADD(s, h);
    }
    return NULL;
}

/* ---- The families, and the rules ------------------------------------------------------------- */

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

/* I_x(a, b) itself, where y = 1 - x and T(u, v) is binomial_term(u, v, x, y). Its first term and
 * its term ratio are
 *
 *     T(a, b - 1)      (b - 1 - j) x / ((a + 1 + j) y)     for a whole b
 *     T(a, b - 1) y    (a + b + j) x / (a + 1 + j)         otherwise, a ratio that tends to x */
static num beta_sum(num x, num y, num a, num b) {
    const vf_density g = {SUB(a, ONE), DIV(vf_integer(-1), x), SUB(b, ONE), DIV(ONE, y), ZERO,
                          ADD(a, b)};
    num integral = integrate(g);
    if (integral) {
        return MUL(MUL(ADD(a, g.beta), binomial_term(g.alpha, g.beta, x, y)), integral);
    }
    num first = binomial_term(a, SUB(b, ONE), x, y);
    if (vf_is_whole(b)) {
        const term_ratio terms = {
            DIV(x, y), {SUB(b, ONE), ONE, ADD(a, ONE), ONE}, {-1, 0, 1, 0}, SUB(b, ONE), NULL};
        return MUL(first, sum_terms(terms));
    }
    const term_ratio terms = {x, {ADD(a, b), ONE, ADD(a, ONE), ONE}, {1, 0, 1, 0}, NULL, x};
    return MUL(MUL(first, y), sum_terms(terms));
}

/* Whether I_x(a, b) is better had as 1 - I_y(b, a). Either way is sound. */
static bool prefers_mirror(num x, num y, num a, num b) {
    if (in_fractions && (vf_is_whole(a) || vf_is_whole(b))) {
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
        return give_up(VF_IMPRECISE, "a count or a shape cannot be told from its bound");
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
        return binomial_term(k, SUB(&p[0], k), &p[1], SUB(ONE, &p[1]));
    }
    return vf_at_most(&p[0], k) ? binom_tail(true, SUB(k, ONE), p)
                                : give_up(VF_IMPRECISE, "k cannot be told from n");
}

static num nbinom_tail(bool upper, num k, const vf_number *p) {
    return vf_same(&p[0], ZERO) ? vf_integer(!upper) : beta(upper, &p[1], &p[0], ADD(k, ONE));
}

static num nbinom_mass(num k, const vf_number *p) {
    if (vf_same(&p[0], ZERO) || vf_same(&p[1], ZERO)) {
        return vf_same(k, ZERO) ? nbinom_tail(false, k, p) : ZERO;
    }
    return MUL(&p[1], binomial_term(SUB(&p[0], ONE), k, &p[1], SUB(ONE, &p[1])));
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
    num integral = integrate((vf_density){k, DIV(sense, mean), ZERO, ZERO, SUB(ZERO, sense), ONE});
    if (integral) {
        return complement_if(upper == low, MUL(poisson_term(k, mean), integral));
    }
    if (low) {
        const term_ratio down = {DIV(ONE, mean), {k, ONE, ONE, ONE}, {-1, 0, 0, 0}, k, NULL};
        return complement_if(upper, MUL(poisson_term(k, mean), sum_terms(down)));
    }
    const term_ratio up = {mean, {ONE, ONE, ADD(k, vf_integer(2)), ONE}, {0, 0, 1, 0}, NULL, NULL};
    num first = poisson_term(ADD(k, ONE), mean);
    return complement_if(!upper, vf_same(mean, ZERO) ? first : MUL(first, sum_terms(up)));
}

/* Q(k + 1, x) = x^k e^-x / k! + Q(k, x), and for k < x the rest is at most that term over
 * 1 - max(k, 0) / x. */
static num far_gamma_tail(num x, num k) {
    num term = poisson_term(k, x), sum = ZERO;
    for (long j = 0; j < wanted_bits() + SLOW_SERIES && !is_small(vf_size_of(term), sum); j++) {
        sum = ADD(sum, term);
        term = DIV(MUL(term, k), x);
        k = SUB(k, ONE);
    }
    return ADD(sum, vf_applied(vf_hull, ZERO, DIV(term, SUB(ONE, DIV(MAX(k, ZERO), x)))));
}

/* A gamma variable of shape k + 1 is at most x when Poisson's count of mean x is above k. For a
 * fractional k only the rising series is a sum, and above the mean its complement cancels about
 * x - k - k log(x / k) nats. */
static num gamma_tail(bool upper, num x, num k) {
    if (vf_is_whole(k) || vf_same(x, ZERO)) {
        return vf_same(x, ZERO) ? vf_integer(upper) : poisson_tail(!upper, k, x);
    }
    const bool beyond = vf_below(ADD(k, ONE), x);
    num sense = vf_integer(beyond ? 1 : -1);
    num integral = integrate((vf_density){k, DIV(sense, x), ZERO, ZERO, SUB(ZERO, sense), ONE});
    if (integral) {
        return complement_if(upper != beyond, MUL(poisson_term(k, x), integral));
    }
    num first = poisson_term(ADD(k, ONE), x);
    const mpfr_prec_t usual = usual_precision;
    const mpfr_prec_t precision = mpfr_get_default_prec();
    const long lost =
        upper && beyond && mpfr_regular_p(first->high) ? -mpfr_get_exp(first->high) : 0;
    if (lost > MOST_PRECISION / 4) {
        return far_gamma_tail(x, k);
    }
    usual_precision += lost > 0 ? lost : 0;
    mpfr_set_default_prec(precision + usual_precision - usual);
    const term_ratio up = {x, {ONE, ONE, ADD(k, vf_integer(2)), ONE}, {0, 0, 1, 0}, NULL, NULL};
    num value = complement_if(upper, MUL(poisson_term(ADD(k, ONE), x), sum_terms(up)));
    mpfr_set_default_prec(precision);
    usual_precision = usual;
    return value;
}

/* A contingency table: successes drawn and left, and failures drawn and left. */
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
    num x = in_fractions ? ONE : DIV(ADD(drawn, ONE), ADD(ADD(drawn, left), vf_integer(2)));
    num y = in_fractions ? ONE : SUB(ONE, x);
    return DIV(MUL(binomial_term(t.a, t.b, x, y), binomial_term(t.c, t.d, x, y)),
               binomial_term(drawn, left, x, y));
}

static num hypergeom_mass(num k, const vf_number *p) {
    return cells_chance(cells_at(k, p));
}

/* The term ratio is (a - j) (d - j) / ((b + 1 + j) (c + 1 + j)), which falls. */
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
    const bool from_high = in_fractions ? vf_below(high_last, low_last)
                                        : vf_below(MUL(high.a, high.d), MUL(low.a, low.d));
    const cells t = from_high ? high : low;
    const term_ratio terms = {
        ONE, {t.a, t.d, ADD(t.b, ONE), ADD(t.c, ONE)}, {-1, -1, 1, 1}, MIN(t.a, t.d), NULL};
    return complement_if(upper != from_high, MUL(cells_chance(t), sum_terms(terms)));
}

static const family FAMILIES[] = {
    {"binom", "np", binom_mass, binom_tail},
    {"nbinom", "np", nbinom_mass, nbinom_tail},
    {"geom", "p", geom_mass, geom_tail},
    {"poisson", "n", poisson_term, poisson_tail},
    {"hypergeom", "wcc", hypergeom_mass, hypergeom_tail},
};

/* The step being checked. */
static const family *chosen;
static vf_number *arguments;

static num tail_at(bool upper, num k) {
    return vf_high_sign(k) < 0 ? vf_integer(upper) : chosen->tail(upper, k, arguments + 1);
}

static num ceiling(num x) {
    return SUB(ZERO, floor_of(SUB(ZERO, x)));
}

static bool find_mass(vf_step *step) {
    num k = floor_of(arguments);
    if (vf_high_sign(k) < 0 || vf_below(k, arguments)) {
        vf_set_si(&step->value, 0);
        return true;
    }
    vf_set(&step->value, chosen->mass(k, arguments + 1));
    return vf_same(k, arguments) || vf_fail(VF_IMPRECISE, "k cannot be told from a whole number");
}

static bool find_tail(vf_step *step) {
    vf_set(&step->value, tail_at(strstr(step->kind, "_sf"), floor_of(arguments)));
    return true;
}

/* Proves that a tail is below q or above it. Fractions are tried when bounds leave it open. */
static bool require_side(num (*tail)(bool, num), bool upper, num at, bool below, bool strict, num q,
                         const char *what) {
    in_fractions = false;
    num chance = tail(upper, at);
    if (!vf_below(chance, q) && !vf_below(q, chance)) {
        in_fractions = true;
        num exact = tail(upper, at);
        chance = exact->exact ? exact : chance;
    }
    return vf_require_order(below ? chance : q, strict, below ? q : chance, what);
}

/* Requires cdf(k - 1) < q <= cdf(k), or for an isf sf(k) <= q < sf(k - 1). A q above 1/2 becomes
 * 1 - q on the other tail, and a cdf of 0 needs cdf(k - 1) = 0 < cdf(k). */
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

static num incomplete_at(const char *kind, num x) {
    return vf_is(kind, "beta_cdf")
               ? beta(false, x, &arguments[1], &arguments[2])
               : gamma_tail(vf_is(kind, "gamma_sf"), x, SUB(&arguments[1], ONE));
}

/* Each is monotone in x. */
static bool find_incomplete(vf_step *step) {
    vf_set(&step->value,
           arguments->exact
               ? incomplete_at(step->kind, arguments)
               : vf_applied(vf_hull, incomplete_at(step->kind, vf_lower_end(arguments)),
                            incomplete_at(step->kind, upper_end(arguments))));
    return true;
}

/* n p cdf(c - 1, n - 1) + cap sf(c, n), with c = ceil(cap) - 1. */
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

/* The tail is strictly monotonic in p, so the end lies between two bounds at which the tail is
 * on either side of alpha / 2. */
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

/* Checks an argument against its letter: x is any number, n is at least 0, s is above 0, p is a
 * chance, w is whole and at least 0, and c is whole and from 0 to the w. */
static bool in_domain(char letter, num x, num whole) {
    const bool count = letter == 'w' || letter == 'c';
    return letter == 'x' ||
           (vf_require_order(ZERO, letter == 's', x, "an argument is too small") &&
            (letter != 'p' || vf_require_order(x, false, ONE, "a chance is above 1")) &&
            (!count || x->exact || vf_fail(VF_UNCHECKED, "a count is not known exactly")) &&
            vf_require(!count || vf_is_whole(x), "a count is not whole") &&
            vf_require(letter != 'c' || vf_at_most(x, whole), "a count is above the total"));
}

static bool apply(vf_step *step, const char *domain, bool (*conclude)(vf_step *)) {
    const size_t count = strlen(domain);
    const char *total = strchr(domain, 'w');
    bool ok = begin_step(step, arguments, count);
    for (size_t i = 0; ok && i < count; i++) {
        ok = in_domain(domain[i], &arguments[i], &arguments[total ? total - domain : 0]);
    }
    return end_step(ok && conclude(step));
}

static bool check_distribution(vf_step *step, const char *domain, bool (*conclude)(vf_step *)) {
    const size_t count = strlen(domain);
    arguments = vf_numbers_new(count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = vf_operand(&arguments[i]);
    }
    ok = ok && apply(step, domain, conclude);
    vf_numbers_free(arguments, count);
    return ok;
}

/* Sets the domain of the arguments too, given the letter of the first. */
static void choose_family(char *domain, const char *kind, char first) {
    chosen = FAMILIES;
    while (strncmp(kind, chosen->name, strlen(chosen->name)) != 0) {
        chosen++;
    }
    snprintf(domain, MOST_ARGUMENTS, "%c%s", first, chosen->domain);
}

static bool check_family(vf_step *step) {
    const bool search = strstr(step->kind, "_quantile") || strstr(step->kind, "_isf");
    char domain[MOST_ARGUMENTS];
    choose_family(domain, step->kind, search ? 'p' : 'x');
    bool (*find)(vf_step *) = strstr(step->kind, "_pmf") ? find_mass : find_tail;
    return check_distribution(step, domain, search ? confirm_quantile : find);
}

static num value_for(const char *kind, const char *domain, bool (*conclude)(vf_step *),
                     const num *given, bool exact) {
    const size_t count = strlen(domain);
    arguments = vf_numbers_new(count);
    for (size_t i = 0; i < count; i++) {
        vf_set(&arguments[i], given[i]);
    }
    vf_step step = {.kind = kind, .stated_exactly = exact};
    vf_init(&step.value);
    const bool ok = apply(&step, domain, conclude);
    vf_number *out = vf_fresh();
    vf_swap(out, &step.value);
    vf_clear(&step.value);
    vf_numbers_free(arguments, count);
    return ok ? out : NULL;
}

num vf_family_chance(const char *name, const char *ending, num k, const vf_number *parameters,
                     bool exact) {
    char domain[MOST_ARGUMENTS];
    choose_family(domain, name, 'x');
    num given[MOST_ARGUMENTS] = {k};
    for (size_t i = 1; domain[i]; i++) {
        given[i] = &parameters[i - 1];
    }
    return value_for(ending, domain, strcmp(ending, "_pmf") == 0 ? find_mass : find_tail, given,
                     exact);
}

static const char *incomplete_domain(const char *kind) {
    return vf_is(kind, "beta_cdf") ? "xss" : "ns";
}

static bool check_incomplete(vf_step *step) {
    return check_distribution(step, incomplete_domain(step->kind), find_incomplete);
}

num vf_incomplete(const char *kind, num x, num a, num b, bool exact) {
    const char *domain = incomplete_domain(kind);
    return x ? value_for(kind, domain, find_incomplete, (const num[]){x, a, b}, exact) : NULL;
}

static bool check_capped_mean(vf_step *step) {
    return check_distribution(step, "nnp", find_capped_mean);
}

static bool check_interval_end(vf_step *step) {
    return check_distribution(step, "wcppp", confirm_interval_end);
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
    {"beta_cdf", VF_NUMBER, check_incomplete},
    {"gamma_cdf", VF_NUMBER, check_incomplete},
    {"gamma_sf", VF_NUMBER, check_incomplete},
    {"binom_capped_mean", VF_NUMBER, check_capped_mean},
    {"clopper_pearson_low", VF_NUMBER, check_interval_end},
    {"clopper_pearson_high", VF_NUMBER, check_interval_end},
    {NULL, VF_DATA, NULL},
};
