/* Factorials and binomial coefficients. */
#include "proofs/verify/rules.h"

enum {
    MOST_EXACT_BITS = 1 << 28,
    MOST_GAMMA_PRECISION = 1 << 14,
    GCD_WEIGHT = 8,      /* a bit of a product of fractions costs about this many of a whole one */
    SHORT_PRODUCT = 256, /* so many factors cost less than a logarithm of gamma */
};

/* The product of n - i for i from `from` up to but not `to`. Halving keeps fractions short. */
static void falling(vf_number *out, const vf_number *n, long from, long to) {
    if (to - from == 1) {
        vf_set_si(out, from);
        vf_sub(out, n, out);
        return;
    }
    vf_number rest;
    vf_init(&rest);
    falling(out, n, from, (from + to) / 2);
    falling(&rest, n, (from + to) / 2, to);
    vf_mul(out, out, &rest);
    vf_clear(&rest);
}

/* Adds log gamma(x + shift), or takes it away. */
static void add_log_gamma(vf_number *sum, bool negated, const vf_number *x, long shift) {
    vf_number term;
    vf_init(&term);
    vf_set_si(&term, shift);
    vf_add(&term, &term, x);
    vf_log_gamma(&term, &term);
    (negated ? vf_sub : vf_add)(sum, sum, &term);
    vf_clear(&term);
}

static bool has_gamma(void) {
    return mpfr_get_default_prec() <= MOST_GAMMA_PRECISION;
}

static bool can_use_gamma(void) {
    return has_gamma() || vf_fail(VF_UNCHECKED, "it is past the limit of precision for its size");
}

/* Whether to multiply out `count` factors that have about so many bits together. */
static bool multiplies_out(const vf_step *step, const vf_number *count, double bits) {
    return mpz_fits_sint_p(mpq_numref(count->fraction)) && bits <= vf_limit(MOST_EXACT_BITS) &&
           (step->stated_exactly || !has_gamma() ||
            mpq_cmp_ui(count->fraction, SHORT_PRODUCT, 1) <= 0);
}

static bool check_factorial(vf_step *step) {
    const char *what = "a factorial is not of a count";
    vf_number *out = &step->value;
    vf_number n;
    vf_init(&n);
    bool ok = vf_whole_operand(&n, what) && vf_require(vf_low_sign(&n) >= 0, what);
    vf_set_si(out, 0);
    if (ok && multiplies_out(step, &n, mpq_get_d(n.fraction) * (double)(vf_bits(&n) - 1))) {
        mpz_fac_ui(mpq_numref(out->fraction), mpz_get_ui(mpq_numref(n.fraction)));
    } else if (ok && (ok = can_use_gamma())) {
        add_log_gamma(out, false, &n, 1);
        vf_increasing(out, mpfr_exp, out);
    }
    vf_clear(&n);
    return ok;
}

/* Of the factors n - i, the first m are positive and multiply to gamma(n + 1) / gamma(n - m + 1).
 * The other k - m are negative, and their sizes multiply to gamma(k - n) / gamma(m - n). */
static bool binomial_by_gamma(vf_number *out, const vf_number *n, const vf_number *k) {
    enum { M, NEGATIVES, X, COUNT };
    vf_number *v = vf_numbers_new(COUNT);
    vf_set_si(&v[X], 1);
    vf_add(&v[M], n, &v[X]);
    vf_floor(&v[M], &v[M]);
    vf_min(&v[M], &v[M], k);
    vf_set_si(out, 0);
    vf_max(&v[M], &v[M], out);
    vf_sub(&v[NEGATIVES], k, &v[M]);
    const bool ok = v[M].exact || vf_fail(VF_IMPRECISE, "n cannot be told from a whole number");
    if (ok && vf_low_sign(&v[M]) > 0) {
        add_log_gamma(out, false, n, 1);
        vf_sub(&v[X], n, &v[M]);
        add_log_gamma(out, true, &v[X], 1);
    }
    if (ok && vf_low_sign(&v[NEGATIVES]) > 0) {
        vf_sub(&v[X], k, n);
        add_log_gamma(out, false, &v[X], 0);
        vf_sub(&v[X], &v[M], n);
        add_log_gamma(out, true, &v[X], 0);
    }
    add_log_gamma(out, true, k, 1);
    vf_increasing(out, mpfr_exp, out);
    if (ok && mpz_odd_p(mpq_numref(v[NEGATIVES].fraction))) {
        vf_neg(out, out);
    }
    vf_numbers_free(v, COUNT);
    return ok;
}

/* k is above 0, and at most n / 2 if n is a count. */
static bool find_binomial(vf_step *step, const vf_number *n, const vf_number *k) {
    vf_number *out = &step->value;
    const double factors = mpq_get_d(k->fraction);
    const double length = n->exact ? (double)vf_bits(n) : (double)mpfr_get_default_prec();
    const double bits =
        factors * (length + (double)vf_bits(k)) * (n->exact && !vf_is_whole(n) ? GCD_WEIGHT : 1);
    const bool small = vf_is_whole(n) && mpz_fits_uint_p(mpq_numref(n->fraction));
    const double most = small && mpq_get_d(n->fraction) < bits ? mpq_get_d(n->fraction) : bits;
    if (!multiplies_out(step, k, most)) {
        return can_use_gamma() && binomial_by_gamma(out, n, k);
    }
    const unsigned long count = mpz_get_ui(mpq_numref(k->fraction));
    vf_set_si(out, 0);
    if (small) {
        mpz_bin_uiui(mpq_numref(out->fraction), mpz_get_ui(mpq_numref(n->fraction)), count);
        return true;
    }
    vf_number orders;
    vf_init(&orders);
    mpz_fac_ui(mpq_numref(orders.fraction), count);
    falling(out, n, 0, (long)count);
    vf_div(out, out, &orders);
    vf_clear(&orders);
    return true;
}

static bool check_binomial(vf_step *step) {
    enum { N, K, REST, COUNT };
    vf_number *v = vf_numbers_new(COUNT);
    bool ok = vf_operand(&v[N]) && vf_whole_operand(&v[K], "a binomial chooses no whole number");
    vf_sub(&v[REST], &v[N], &v[K]);
    const bool counts = vf_is_whole(&v[N]) && vf_low_sign(&v[N]) >= 0;
    const vf_number *k = counts && vf_below(&v[REST], &v[K]) ? &v[REST] : &v[K];
    vf_set_si(&step->value, vf_low_sign(k) == 0);
    ok = ok && (vf_low_sign(k) <= 0 || find_binomial(step, &v[N], k));
    vf_numbers_free(v, COUNT);
    return ok;
}

const vf_rule vf_counting_rules[] = {
    {"factorial", VF_NUMBER, check_factorial}, {"binomial", VF_NUMBER, check_binomial}, {0}};
