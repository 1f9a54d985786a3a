#include "proofs/verify/number.h"

#include <stdlib.h>

enum { MOST_POWER_BITS = 1 << 28 };

typedef int (*mpfr_operation)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

void vf_init(vf_number *x) {
    x->exact = true;
    mpq_init(x->fraction);
    mpfr_inits(x->low, x->high, NULL);
}

void vf_clear(vf_number *x) {
    mpq_clear(x->fraction);
    mpfr_clears(x->low, x->high, NULL);
}

vf_number *vf_numbers_new(size_t count) {
    vf_number *numbers = vf_allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        vf_init(&numbers[i]);
    }
    return numbers;
}

void vf_numbers_free(vf_number *numbers, size_t count) {
    for (size_t i = 0; numbers && i < count; i++) {
        vf_clear(&numbers[i]);
    }
    free(numbers);
}

void vf_set(vf_number *out, const vf_number *x) {
    out->exact = x->exact;
    if (x->exact) {
        mpq_set(out->fraction, x->fraction);
    } else {
        mpfr_set(out->low, x->low, MPFR_RNDD);
        mpfr_set(out->high, x->high, MPFR_RNDU);
    }
}

void vf_swap(vf_number *a, vf_number *b) {
    const vf_number kept = *a;
    *a = *b;
    *b = kept;
}

void vf_set_si(vf_number *out, long x) {
    out->exact = true;
    mpq_set_si(out->fraction, x, 1);
}

void vf_set_q(vf_number *out, const mpq_t x) {
    out->exact = true;
    mpq_set(out->fraction, x);
}

void vf_loosen(vf_number *x) {
    if (x->exact) {
        x->exact = false;
        mpfr_set_q(x->low, x->fraction, MPFR_RNDD);
        mpfr_set_q(x->high, x->fraction, MPFR_RNDU);
    }
}

size_t vf_bits(const vf_number *x) {
    return mpz_sizeinbase(mpq_numref(x->fraction), 2) + mpz_sizeinbase(mpq_denref(x->fraction), 2);
}

void vf_shorten(vf_number *x, size_t bits) {
    if (x->exact && vf_bits(x) > bits) {
        vf_loosen(x);
        mpq_clear(x->fraction);
        mpq_init(x->fraction);
    }
}

static void init_interval(vf_number *out, const vf_number *x) {
    vf_init(out);
    vf_set(out, x);
    vf_loosen(out);
}

static void set_whole_line(vf_number *out) {
    out->exact = false;
    mpfr_set_inf(out->low, -1);
    mpfr_set_inf(out->high, 1);
}

static void check_defined(vf_number *out) {
    if (mpfr_nan_p(out->low) || mpfr_nan_p(out->high)) {
        set_whole_line(out);
    }
}

/* For an operation that is monotonic in each operand, whose extremes are therefore at corners. */
static void over_corners(vf_number *out, mpfr_operation f, const vf_number *a, const vf_number *b) {
    vf_number x, y;
    mpfr_t corner;
    init_interval(&x, a);
    init_interval(&y, b);
    mpfr_init(corner);
    out->exact = false;
    mpfr_set_inf(out->low, 1);
    mpfr_set_inf(out->high, -1);
    bool defined = true;
    const int repeated =
        (mpfr_equal_p(x.low, x.high) ? 1 : 0) | (mpfr_equal_p(y.low, y.high) ? 2 : 0);
    for (int i = 0; i < 4; i++) {
        if (i & repeated) {
            continue;
        }
        f(corner, i & 1 ? x.high : x.low, i & 2 ? y.high : y.low, MPFR_RNDD);
        mpfr_min(out->low, out->low, corner, MPFR_RNDD);
        f(corner, i & 1 ? x.high : x.low, i & 2 ? y.high : y.low, MPFR_RNDU);
        mpfr_max(out->high, out->high, corner, MPFR_RNDU);
        defined = defined && !mpfr_nan_p(corner);
    }
    if (!defined) {
        set_whole_line(out);
    }
    vf_clear(&x);
    vf_clear(&y);
    mpfr_clear(corner);
}

/* For an operation that rises with both operands; `high` may differ, to take a hull. */
static void end_by_end(vf_number *out, mpfr_operation low, mpfr_operation high, const vf_number *a,
                       const vf_number *b) {
    if (a->exact || b->exact) {
        vf_number loose;
        init_interval(&loose, a->exact ? a : b);
        end_by_end(out, low, high, a->exact ? &loose : a, a->exact ? b : &loose);
        vf_clear(&loose);
        return;
    }
    low(out->low, a->low, b->low, MPFR_RNDD);
    high(out->high, a->high, b->high, MPFR_RNDU);
    out->exact = false;
    check_defined(out);
}

void vf_hull(vf_number *out, const vf_number *a, const vf_number *b) {
    end_by_end(out, mpfr_min, mpfr_max, a, b);
}

void vf_widen(vf_number *x, const vf_number *error) {
    vf_number spread;
    vf_init(&spread);
    vf_neg(&spread, error);
    vf_hull(&spread, &spread, error);
    vf_add(x, x, &spread);
    vf_clear(&spread);
}

void vf_neg(vf_number *out, const vf_number *x) {
    vf_set(out, x);
    if (out->exact) {
        mpq_neg(out->fraction, out->fraction);
    } else {
        mpfr_swap(out->low, out->high);
        mpfr_neg(out->low, out->low, MPFR_RNDD);
        mpfr_neg(out->high, out->high, MPFR_RNDU);
    }
}

void vf_abs(vf_number *out, const vf_number *x) {
    (vf_high_sign(x) <= 0 ? vf_neg : vf_set)(out, x);
    if (vf_low_sign(out) < 0) {
        mpfr_neg(out->low, out->low, MPFR_RNDU);
        mpfr_max(out->high, out->high, out->low, MPFR_RNDU);
        mpfr_set_zero(out->low, 1);
    }
}

void vf_add(vf_number *out, const vf_number *a, const vf_number *b) {
    if (a->exact && b->exact) {
        mpq_add(out->fraction, a->fraction, b->fraction);
        out->exact = true;
    } else {
        end_by_end(out, mpfr_add, mpfr_add, a, b);
    }
}

void vf_sub(vf_number *out, const vf_number *a, const vf_number *b) {
    vf_number negated;
    vf_init(&negated);
    vf_neg(&negated, b);
    vf_add(out, a, &negated);
    vf_clear(&negated);
}

void vf_mul(vf_number *out, const vf_number *a, const vf_number *b) {
    if (a->exact && b->exact) {
        mpq_mul(out->fraction, a->fraction, b->fraction);
        out->exact = true;
    } else if (vf_low_sign(a) >= 0 && vf_low_sign(b) >= 0) {
        end_by_end(out, mpfr_mul, mpfr_mul, a, b);
    } else {
        over_corners(out, mpfr_mul, a, b);
    }
}

static bool may_be_zero(const vf_number *x) {
    return vf_low_sign(x) <= 0 && vf_high_sign(x) >= 0;
}

void vf_div(vf_number *out, const vf_number *a, const vf_number *b) {
    if (may_be_zero(b)) {
        set_whole_line(out);
    } else if (a->exact && b->exact) {
        mpq_div(out->fraction, a->fraction, b->fraction);
        out->exact = true;
    } else {
        over_corners(out, mpfr_div, a, b);
    }
}

void vf_min(vf_number *out, const vf_number *a, const vf_number *b) {
    if (vf_at_most(a, b) || vf_at_most(b, a)) {
        vf_set(out, vf_at_most(a, b) ? a : b);
    } else {
        end_by_end(out, mpfr_min, mpfr_min, a, b);
    }
}

void vf_max(vf_number *out, const vf_number *a, const vf_number *b) {
    if (vf_at_most(a, b) || vf_at_most(b, a)) {
        vf_set(out, vf_at_most(a, b) ? b : a);
    } else {
        end_by_end(out, mpfr_max, mpfr_max, a, b);
    }
}

/* The power is defined. Sets `out` only if it is a fraction of a sane length. */
static bool exact_power(vf_number *out, const mpq_t base, const mpq_t exponent) {
    if (mpz_cmpabs_ui(mpq_numref(base), 1) <= 0 && mpz_cmp_ui(mpq_denref(base), 1) == 0) {
        const bool even = mpq_sgn(base) < 0 && mpz_even_p(mpq_numref(exponent));
        vf_set_si(out, even || mpq_sgn(exponent) == 0 ? 1 : mpq_sgn(base));
        return true;
    }
    if (!mpz_fits_sint_p(mpq_numref(exponent)) || !mpz_fits_sint_p(mpq_denref(exponent))) {
        return false;
    }
    const long count = mpz_get_si(mpq_numref(exponent));
    const unsigned long size = (unsigned long)labs(count);
    const unsigned long degree = mpz_get_ui(mpq_denref(exponent));
    mpq_t root;
    mpq_init(root);
    const bool found = mpz_root(mpq_numref(root), mpq_numref(base), degree) &&
                       mpz_root(mpq_denref(root), mpq_denref(base), degree) &&
                       (double)size * (double)(mpz_sizeinbase(mpq_numref(root), 2) +
                                               mpz_sizeinbase(mpq_denref(root), 2) - 2) <=
                           vf_limit(MOST_POWER_BITS);
    if (found) {
        mpz_pow_ui(mpq_numref(root), mpq_numref(root), size);
        mpz_pow_ui(mpq_denref(root), mpq_denref(root), size);
        (count < 0 ? mpq_inv : mpq_set)(out->fraction, root);
        out->exact = true;
    }
    mpq_clear(root);
    return found;
}

void vf_pow(vf_number *out, const vf_number *base, const vf_number *exponent) {
    const bool whole = vf_is_whole(exponent);
    const bool odd = whole && mpz_odd_p(mpq_numref(exponent->fraction));
    if ((!whole && vf_low_sign(base) < 0) || (may_be_zero(base) && vf_low_sign(exponent) < 0)) {
        set_whole_line(out);
        return;
    }
    if (base->exact && exponent->exact && exact_power(out, base->fraction, exponent->fraction)) {
        return;
    }
    /* x^y is monotonic in each of x and y for x >= 0, so the sign is dealt with apart. */
    const int low_sign = vf_low_sign(base);
    const int high_sign = vf_high_sign(base);
    vf_number size;
    vf_init(&size);
    vf_abs(&size, base);
    over_corners(&size, mpfr_pow, &size, exponent);
    (odd && low_sign < 0 ? vf_neg : vf_set)(out, &size);
    if (odd && low_sign < 0 && high_sign > 0) {
        vf_hull(out, out, &size);
    }
    vf_clear(&size);
}

void vf_increasing(vf_number *out, int (*f)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t),
                   const vf_number *x) {
    vf_set(out, x);
    vf_loosen(out);
    f(out->low, out->low, MPFR_RNDD);
    f(out->high, out->high, MPFR_RNDU);
    check_defined(out);
}

void vf_pi(vf_number *out) {
    out->exact = false;
    mpfr_const_pi(out->low, MPFR_RNDD);
    mpfr_const_pi(out->high, MPFR_RNDU);
}

/* log gamma falls and then rises; its least value, between 1 and 2, is above -1/8. */
void vf_log_gamma(vf_number *out, const vf_number *x) {
    vf_number at;
    mpfr_t slope;
    init_interval(&at, x);
    mpfr_init2(slope, 32);
    const bool positive = mpfr_sgn(at.low) > 0;
    const bool rises = mpfr_cmp_ui(at.low, 2) >= 0 ||
                       (positive && (mpfr_digamma(slope, at.low, MPFR_RNDD), mpfr_sgn(slope) >= 0));
    const bool falls =
        !rises && positive && (mpfr_digamma(slope, at.high, MPFR_RNDU), mpfr_sgn(slope) <= 0);
    out->exact = false;
    if (rises || falls) {
        mpfr_lngamma(out->low, rises ? at.low : at.high, MPFR_RNDD);
        mpfr_lngamma(out->high, rises ? at.high : at.low, MPFR_RNDU);
    } else if (positive) {
        mpfr_lngamma(out->low, at.low, MPFR_RNDU);
        mpfr_lngamma(out->high, at.high, MPFR_RNDU);
        mpfr_max(out->high, out->high, out->low, MPFR_RNDU);
        mpfr_set_si_2exp(out->low, -1, -3, MPFR_RNDD);
    } else {
        set_whole_line(out);
    }
    mpfr_clear(slope);
    vf_clear(&at);
}

void vf_floor(vf_number *out, const vf_number *x) {
    if (x->exact) {
        mpz_fdiv_q(mpq_numref(out->fraction), mpq_numref(x->fraction), mpq_denref(x->fraction));
        mpz_set_ui(mpq_denref(out->fraction), 1);
        out->exact = true;
        return;
    }
    vf_increasing(out, mpfr_rint_floor, x);
    if (mpfr_equal_p(out->low, out->high) &&
        (mpfr_zero_p(out->low) ||
         (mpfr_regular_p(out->low) && mpfr_get_exp(out->low) <= mpfr_get_prec(out->low)))) {
        mpfr_get_q(out->fraction, out->low);
        out->exact = true;
    }
}

bool vf_is_exactly(const vf_number *x, long value) {
    return x->exact && mpq_cmp_si(x->fraction, value, 1) == 0;
}

bool vf_is_zero(const vf_number *x) {
    return vf_low_sign(x) == 0 && vf_high_sign(x) == 0;
}

int vf_proven_sign(const vf_number *x) {
    return (vf_low_sign(x) > 0) - (vf_high_sign(x) < 0);
}

bool vf_is_whole(const vf_number *x) {
    return x->exact && mpz_cmp_ui(mpq_denref(x->fraction), 1) == 0;
}

/* Compares the upper end of a with the lower end of b. */
static int compare_ends(const vf_number *a, const vf_number *b) {
    if (a->exact) {
        return b->exact ? mpq_cmp(a->fraction, b->fraction) : -mpfr_cmp_q(b->low, a->fraction);
    }
    return b->exact ? mpfr_cmp_q(a->high, b->fraction) : mpfr_cmp(a->high, b->low);
}

bool vf_below(const vf_number *a, const vf_number *b) {
    return compare_ends(a, b) < 0;
}

bool vf_at_most(const vf_number *a, const vf_number *b) {
    return compare_ends(a, b) <= 0;
}

unsigned vf_possible_orders(const vf_number *a, const vf_number *b) {
    return (vf_at_most(b, a) ? 0 : VF_LESS) | (vf_below(a, b) || vf_below(b, a) ? 0 : VF_EQUAL) |
           (vf_at_most(a, b) ? 0 : VF_GREATER);
}

int vf_low_sign(const vf_number *x) {
    return x->exact ? mpq_sgn(x->fraction) : mpfr_sgn(x->low);
}

int vf_high_sign(const vf_number *x) {
    return x->exact ? mpq_sgn(x->fraction) : mpfr_sgn(x->high);
}

size_t vf_fraction_limbs(const mpq_t x) {
    return mpz_size(mpq_numref(x)) + mpz_size(mpq_denref(x));
}

size_t vf_limbs(const vf_number *x) {
    return x->exact ? vf_fraction_limbs(x->fraction)
                    : (size_t)mpfr_get_prec(x->low) / GMP_NUMB_BITS;
}

bool vf_same(const vf_number *a, const vf_number *b) {
    return vf_at_most(a, b) && vf_at_most(b, a);
}
