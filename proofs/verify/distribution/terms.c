#include "proofs/verify/distribution/terms.h"

#include <stdlib.h>

enum {
    MOST_PRECISION = 1 << 14,
    MOST_TERM_BITS = 1 << 28, /* terms in a sum, times the precision and TERM_OVERHEAD */
    TERM_OVERHEAD = 256,
    MOST_EXACT_BITS = 1 << 23, /* of a product of fractions before it is reduced */
    SHORT_PRODUCT = 1 << 12,
    GUARD_BITS = 32,
};

static const char TOO_LONG[] = "the sum is past the work limit";

typedef struct held {
    vf_number number;
    struct held *next;
} held;

bool vf_exactly;
static held *pool;
static mpfr_prec_t usual_precision;
static vf_status trouble;
static const char *trouble_reason;

static vf_number *fresh(void) {
    held *h = vf_allocate(1, sizeof *h);
    vf_init(&h->number);
    h->next = pool;
    pool = h;
    return &h->number;
}

num vf_integer(long x) {
    vf_number *out = fresh();
    vf_set_si(out, x);
    return out;
}

num vf_applied(void (*operation)(vf_number *, num, num), num a, num b) {
    vf_number *out = fresh();
    operation(out, a, b);
    return out;
}

num vf_through(int (*increasing)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), num x) {
    vf_number *out = fresh();
    vf_increasing(out, increasing, x);
    return out;
}

static vf_number *loosened(num x) {
    vf_number *out = fresh();
    vf_set(out, x);
    vf_loosen(out);
    return out;
}

num vf_give_up(vf_status status, const char *reason) {
    if (trouble == VF_VALID) {
        trouble = status;
        trouble_reason = reason;
    }
    return DIV(ONE, loosened(ZERO));
}

bool vf_terms_begin(const vf_step *step, const vf_number *arguments, size_t count) {
    vf_exactly = step->stated_exactly;
    trouble = VF_VALID;
    usual_precision = mpfr_get_default_prec();
    long size = 0;
    for (size_t i = 0; i < count; i++) {
        num x = loosened(&arguments[i]);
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

bool vf_terms_end(bool ok) {
    while (pool) {
        held *h = pool;
        pool = h->next;
        vf_clear(&h->number);
        free(h);
    }
    mpfr_set_default_prec(usual_precision);
    return trouble == VF_VALID ? ok : vf_fail(trouble, "%s", trouble_reason);
}

num vf_floor_of(num x) {
    vf_number *out = fresh();
    vf_floor(out, x);
    if (!out->exact) {
        vf_give_up(VF_IMPRECISE, "a count cannot be rounded to a whole number");
        vf_set_si(out, 0);
    }
    return out;
}

num vf_lower_end(num x) {
    vf_number *out = loosened(x);
    mpfr_set(out->high, out->low, MPFR_RNDN);
    return out;
}

long vf_wanted_bits(void) {
    return usual_precision - GUARD_BITS;
}

bool vf_is_small(num x, num sum) {
    return vf_at_most(x,
                      MUL(sum, vf_applied(vf_pow, vf_integer(2), vf_integer(-vf_wanted_bits()))));
}

long vf_most_terms(void) {
    return (long)vf_limit(MOST_TERM_BITS) / (mpfr_get_default_prec() + TERM_OVERHEAD);
}

/* Sets the product of the ratios from `from` up to but not `to`, and the sum of those terms over
 * the first of them. Halving keeps fractions short. */
static void run(vf_number *product, vf_number *sum, const vf_terms *t, long from, long to) {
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
        run(product, sum, t, from, (from + to) / 2);
        run(&rest[0], &rest[1], t, (from + to) / 2, to);
        vf_mul(&rest[1], &rest[1], product);
        vf_add(sum, sum, &rest[1]);
        vf_mul(product, product, &rest[0]);
    }
    vf_numbers_free(rest, 2);
}

/* Whether to keep exact a product of `count` factors, each as long as x and y together. */
static bool affordable(num count, num x, num y) {
    if (!vf_exactly || !count->exact || !x->exact || !y->exact) {
        return false;
    }
    return vf_at_most(
        count, vf_integer((long)vf_limit(MOST_EXACT_BITS) / (long)(vf_bits(x) + vf_bits(y))));
}

static long as_long(num whole) {
    return mpz_get_si(mpq_numref(whole->fraction));
}

num vf_terms_sum(vf_terms t) {
    const long most = vf_most_terms();
    const long count =
        t.last && vf_below(t.last, vf_integer(most)) ? as_long(t.last) + 1 : most + 1;
    vf_number *sum = fresh(), *product = fresh(), *part = fresh();
    if (t.last && count <= most &&
        affordable(t.last, t.scale,
                   MUL(ADD(t.start[0], t.start[1]), ADD(t.start[2], t.start[3])))) {
        run(product, sum, &t, 0, count);
        return sum;
    }
    t.scale = loosened(t.scale);
    if (count > most) {
        run(product, part, &t, most - 1, most);
        /* Terms that fall this slowly at the limit cannot have become negligible. */
        if (trouble != VF_VALID || vf_below(MUL(SUB(ONE, product), vf_integer(most)), ONE)) {
            return vf_give_up(VF_UNCHECKED, TOO_LONG);
        }
    }
    num term = ONE;
    for (long from = 0, to = 1; to <= most || count <= most; from = to, to += to / 4 + 1) {
        run(product, part, &t, from, to < count ? to : count);
        vf_add(sum, sum, MUL(term, part));
        if (to >= count) {
            return sum;
        }
        term = MUL(term, product);
        run(product, part, &t, to, to + 1);
        num gap = SUB(ONE, t.limit ? vf_applied(vf_max, product, t.limit) : product);
        num rest = DIV(term, gap);
        if (vf_low_sign(gap) > 0 && vf_is_small(rest, sum)) {
            vf_widen(sum, rest);
            return sum;
        }
    }
    return vf_give_up(VF_UNCHECKED, TOO_LONG);
}

static num log_factorial(num x) {
    vf_number *out = fresh();
    vf_log_gamma(out, ADD(x, ONE));
    return out;
}

static num log_power(num x, num u) {
    return vf_same(u, ZERO) ? u : MUL(u, vf_through(mpfr_log, x));
}

/* (u + v)! / (u! v!) as the product of (v + j) / j for j from 1 to a whole u. */
static num ways(num u, num v, num one) {
    const vf_terms t = {one, {ADD(v, ONE), ONE, ONE, ONE}, {1, 0, 1, 0}, NULL, NULL};
    if (as_long(u) == 0) {
        return ONE;
    }
    vf_number *product = fresh();
    run(product, fresh(), &t, 0, as_long(u));
    return product;
}

static bool is_short_power(num x, num u) {
    return vf_same(x, ONE) || affordable(u, x, ZERO);
}

static num power(num x, num u) {
    return vf_same(x, ONE) ? x : vf_applied(vf_pow, x, u);
}

num vf_binomial_term(num u, num v, num x, num y) {
    if ((vf_same(x, ZERO) && vf_low_sign(u) > 0) || (vf_same(y, ZERO) && vf_low_sign(v) > 0)) {
        return ZERO;
    }
    if (vf_is_whole(v) && (!vf_is_whole(u) || vf_below(v, u))) {
        return vf_binomial_term(v, u, y, x);
    }
    if (vf_is_whole(u) && affordable(u, u, v) && is_short_power(x, u) && is_short_power(y, v)) {
        return MUL(ways(u, v, ONE), MUL(power(x, u), power(y, v)));
    }
    num log_ways = vf_is_whole(u) && vf_below(u, vf_integer(SHORT_PRODUCT))
                       ? vf_through(mpfr_log, ways(u, v, loosened(ONE)))
                       : SUB(log_factorial(ADD(u, v)), ADD(log_factorial(u), log_factorial(v)));
    return vf_through(mpfr_exp, ADD(log_ways, ADD(log_power(x, u), log_power(y, v))));
}

num vf_poisson_term(num k, num mean) {
    if (vf_same(mean, ZERO)) {
        return vf_integer(vf_same(k, ZERO));
    }
    return vf_through(mpfr_exp, SUB(log_power(mean, k), ADD(mean, log_factorial(k))));
}
