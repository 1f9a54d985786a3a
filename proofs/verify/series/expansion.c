#include "proofs/verify/series/expansion.h"

enum { MOST_ORDERS = 700, MOST_RADIUS = 1 << 20, RADII_TO_FIRST_INDEX = 4 };

size_t vf_orders(void) {
    return (size_t)mpfr_get_default_prec() / 2;
}

const vf_number *vf_next_radius(const vf_number *radius) {
    const long next = radius ? 2 * mpz_get_si(mpq_numref(radius->fraction)) : (long)vf_orders();
    return (vf_orders() <= MOST_ORDERS && next <= MOST_RADIUS && vf_has_work()) ||
                   vf_fail(VF_UNCHECKED, "the expansion of a term is past the limit")
               ? vf_pooled_si(next)
               : NULL;
}

vf_number *vf_first_index(const vf_number *radius, const vf_number *origin) {
    vf_number *first = vf_pooled_si(RADII_TO_FIRST_INDEX);
    vf_mul(first, first, radius);
    vf_max(first, first, origin);
    return first;
}

vf_number *vf_origin_near(const vf_number *x) {
    vf_number *origin = vf_pooled(1);
    vf_set(origin, x);
    if (!origin->exact) {
        mpfr_set(origin->high, origin->low, MPFR_RNDN);
    }
    vf_floor(origin, origin);
    return origin->exact && vf_low_sign(origin) > 0 ? origin : vf_pooled(1);
}

vf_number *vf_mean_offset(vf_polynomial p) {
    vf_number *mean = vf_over_lead(p, 1, p);
    vf_div(mean, mean, vf_pooled_si(p.count > 1 ? (long)p.count - 1 : 1));
    return mean;
}

vf_polynomial vf_expand_quotient(vf_polynomial top, vf_polynomial bottom, size_t count) {
    const vf_polynomial f = vf_zeros(count);
    for (size_t k = 0; k < count && vf_has_work(); k++) {
        vf_number *known = &f.at[k];
        for (size_t j = 1; j <= k && j < bottom.count; j++) {
            vf_add_product(known, vf_lead(bottom) - j, &f.at[k - j]);
        }
        vf_sub(known, k < top.count ? vf_lead(top) - k : vf_pooled(1), known);
        vf_loosen(known);
        vf_div(known, known, vf_lead(bottom));
    }
    return f;
}

vf_polynomial vf_expand_power(const vf_number *x, const vf_number *exponent, size_t count) {
    const vf_polynomial out = vf_zeros(count);
    vf_number *k = vf_pooled(2);
    vf_set_si(out.at, 1);
    vf_loosen(out.at);
    for (size_t i = 1; i < count && vf_charge(out.at, x, exponent); i++) {
        vf_sub(&k[1], exponent, k);
        vf_set_si(k, (long)i);
        vf_mul(&out.at[i], &out.at[i - 1], &k[1]);
        vf_mul(&out.at[i], &out.at[i], x);
        vf_div(&out.at[i], &out.at[i], k);
    }
    return out;
}

vf_number *vf_bound_lower_terms(vf_polynomial p, const vf_number *radius) {
    vf_number *sum = vf_pooled(2);
    vf_loosen(sum);
    for (size_t i = 0; i + 1 < p.count && vf_charge(sum, &p.at[i], radius); i++) {
        vf_abs(&sum[1], &p.at[i]);
        vf_add(sum, sum, &sum[1]);
        vf_div(sum, sum, radius);
    }
    return sum;
}

/* (1 - |x| / radius)^-|exponent| */
vf_number *vf_bound_power(const vf_number *x, const vf_number *exponent, const vf_number *radius) {
    vf_number *bound = vf_pooled(2);
    vf_abs(bound, x);
    vf_sub(bound, radius, bound);
    vf_div(bound, radius, bound);
    vf_loosen(bound);
    vf_abs(&bound[1], exponent);
    vf_charged_pow(bound, bound, &bound[1]);
    return bound;
}

/* T(m) = h(m) times the sum of c[k] m^(lead - k). */
typedef struct {
    vf_polynomial c;
    const vf_number *lead;
    size_t logarithm; /* the k at which log m stands for m^0, whose differences are 0; or none */
    vf_number *bound; /* on |G| on the disc */
} antidifference;

/* The coefficients of log(1 + u). */
static vf_polynomial expand_logarithm(size_t count) {
    const vf_polynomial out = vf_zeros(count);
    for (size_t i = 1; i < count; i++) {
        mpq_set_si(out.at[i].fraction, i % 2 ? 1 : -1, i);
    }
    return out;
}

/* The term c[k] of T adds c[k] u^(k - steady) (row(u) - 1) to the differences, where row is
 * rho (1 + u)^(lead - k). Each c[k] is chosen to cancel what is left of F at u^k. */
static antidifference solve(const vf_expansion *e, const vf_number *lead, bool steady) {
    const size_t orders = e->f.count;
    const vf_number *one = vf_pooled_si(1);
    antidifference t = {e->f, lead, orders, vf_pooled(1)};
    const vf_polynomial row = vf_times(e->rho, vf_expand_power(one, lead, orders + 1));
    enum { WEIGHT, EXPONENT, X, COUNT };
    vf_number *v = vf_pooled(COUNT);
    vf_set(t.bound, e->bound);
    vf_add(&v[WEIGHT], e->radius, e->drift);
    vf_add(&v[WEIGHT], &v[WEIGHT], &v[WEIGHT]);
    vf_div(&v[WEIGHT], &v[WEIGHT], steady ? one : e->radius);
    for (size_t k = 0; k < orders && vf_has_work(); k++) {
        vf_sub(&v[EXPONENT], lead, vf_pooled_si((long)k));
        if (steady && vf_is_zero(e->drift) && vf_is_exactly(&v[EXPONENT], 0)) {
            t.logarithm = k;
        }
        const vf_polynomial used = k == t.logarithm ? expand_logarithm(orders + 1) : row;
        vf_div(&t.c.at[k], &t.c.at[k], steady ? &used.at[1] : vf_pooled_si(-2));
        vf_neg(&v[X], &t.c.at[k]);
        for (size_t m = k + 1; m < orders; m++) {
            vf_add_product(&t.c.at[m], &v[X], &used.at[m - k + steady]);
        }
        vf_abs(&v[X], &v[X]);
        vf_mul(&v[X], &v[X], &v[WEIGHT]);
        vf_add_product(t.bound, &v[X], vf_bound_power(one, &v[EXPONENT], e->radius));
        vf_div(&v[WEIGHT], &v[WEIGHT], e->radius);
        for (size_t i = 1; i <= orders - k; i++) {
            vf_sub(&row.at[i], &row.at[i], &row.at[i - 1]);
        }
    }
    return t;
}

/* Adds sign T(end). */
static void add_end(vf_number *out, long sign, const antidifference *t, vf_end end) {
    enum { POWER, LOG, COUNT };
    vf_number *v = vf_pooled(COUNT);
    vf_set(&v[POWER], end.m);
    vf_loosen(&v[POWER]);
    vf_charged_pow(&v[POWER], &v[POWER], t->lead);
    vf_mul(&v[POWER], &v[POWER], end.core);
    vf_mul(&v[POWER], &v[POWER], vf_pooled_si(sign));
    vf_increasing(&v[LOG], mpfr_log, end.m);
    for (size_t k = 0; k < t->c.count; k++) {
        if (k == t->logarithm) {
            vf_mul(&v[LOG], &v[LOG], &v[POWER]);
        }
        vf_add_product(out, &t->c.at[k], &v[k == t->logarithm ? LOG : POWER]);
        vf_div(&v[POWER], &v[POWER], end.m);
    }
}

/* G(1/m) = (T(m + 1) - T(m)) / (h m^growth) - F(1/m) vanishes to the order K at 0, and |G| <= M
 * on the disc of radius 1 / R. So |G(1/m)| <= M (R / m)^K by Schwarz's lemma. From N on, |h|
 * grows by at most exp(drift / N) (m / N)^drift, and growth + drift <= K - 2. The terms
 * therefore differ from the differences of T by at most
 *
 *     M |h(N)| exp(drift / N) (R / N)^K N^growth (N + 1)
 *
 * in all. */
static vf_number *bound_error(const vf_expansion *e, const antidifference *t, vf_end from) {
    vf_number *error = vf_pooled(2);
    vf_number *x = &error[1];
    vf_mul(error, t->bound, from.core);
    vf_div(x, e->drift, from.m);
    vf_increasing(x, mpfr_exp, x);
    vf_mul(error, error, x);
    vf_div(x, e->radius, from.m);
    vf_loosen(x);
    vf_charged_pow(x, x, vf_pooled_si((long)t->c.count));
    vf_mul(error, error, x);
    vf_set(x, from.m);
    vf_loosen(x);
    vf_charged_pow(x, x, e->growth);
    vf_mul(error, error, x);
    vf_add(x, from.m, vf_pooled_si(1));
    vf_mul(error, error, x);
    return error;
}

bool vf_add_expansion(vf_number *out, const vf_expansion *e, vf_end from, vf_end to) {
    const bool steady = vf_low_sign(e->rho.at) > 0;
    enum { LEAD, AT_INFINITY, STEEPEST, COUNT };
    vf_number *v = vf_pooled(COUNT);
    vf_add(&v[LEAD], e->growth, vf_pooled_si(steady));
    if (e->rho.count > 1) {
        vf_div(&v[AT_INFINITY], &e->rho.at[1], e->rho.at);
    }
    vf_add(&v[AT_INFINITY], &v[AT_INFINITY], &v[LEAD]);
    vf_add(&v[STEEPEST], e->growth, e->drift);
    if (!to.m && vf_proven_sign(&v[AT_INFINITY]) >= 0) {
        return vf_fail(VF_UNCHECKED, "a term is not like a power of n whose sum converges");
    }
    if (!vf_at_most(&v[STEEPEST], vf_pooled_si((long)e->f.count - 2))) {
        return vf_fail(VF_IMPRECISE, "a term grows too fast for its expansion");
    }
    const antidifference t = solve(e, &v[LEAD], steady);
    add_end(out, -1, &t, from);
    if (to.m) {
        add_end(out, 1, &t, to);
    }
    vf_widen(out, bound_error(e, &t, from));
    return true;
}
