#include "proofs/verify/series/polynomial.h"

#include <stdlib.h>

enum {
    MOST_COEFFICIENTS = 500,
    MOST_WORK = 2000000000,
    LEAST_CHARGE = 100,
    POWER_WORK = 20,
    GAMMA_WORK = 4,
    MOST_CUT_OFF = 1 << 24
};

typedef struct block {
    vf_polynomial numbers;
    struct block *next;
} block;

static block *pool;
static double work;

static vf_polynomial keep(vf_polynomial numbers) {
    block *added = vf_allocate(1, sizeof *added);
    *added = (block){numbers, pool};
    pool = added;
    return numbers;
}

vf_number *vf_pooled(size_t count) {
    work += (double)count * (LEAST_CHARGE * 10 + (double)mpfr_get_default_prec() / 2);
    return keep((vf_polynomial){vf_numbers_new(count), count}).at;
}

vf_number *vf_pooled_si(long value) {
    vf_number *x = vf_pooled(1);
    vf_set_si(x, value);
    return x;
}

bool vf_has_work(void) {
    return work <= vf_limit(MOST_WORK);
}

bool vf_release(bool ok) {
    while (pool) {
        block *next = pool->next;
        vf_numbers_free(pool->numbers.at, pool->numbers.count);
        free(pool);
        pool = next;
    }
    ok = vf_has_work() ? ok : vf_fail(VF_UNCHECKED, "it is past the limit of work");
    work = 0;
    return ok;
}

static double limbs(const vf_number *x) {
    return x->exact
               ? (double)(mpz_size(mpq_numref(x->fraction)) + mpz_size(mpq_denref(x->fraction)))
               : (double)mpfr_get_default_prec() / GMP_NUMB_BITS;
}

bool vf_charge(const vf_number *a, const vf_number *b, const vf_number *c) {
    work += LEAST_CHARGE + 4 * (limbs(a) + limbs(b) + limbs(c)) +
            (limbs(a) * limbs(b) + (limbs(a) + limbs(b)) * limbs(c)) / 16;
    return vf_has_work();
}

void vf_charged_pow(vf_number *out, const vf_number *base, const vf_number *exponent) {
    work += POWER_WORK * (double)mpfr_get_default_prec();
    if (vf_has_work()) {
        vf_pow(out, base, exponent);
        vf_charge(out, out, exponent);
    }
}

void vf_add_log_gamma(vf_number *out, const vf_number *factor, const vf_number *x) {
    vf_number *log = vf_pooled(1);
    work += (double)mpfr_get_default_prec() * (double)mpfr_get_default_prec() * GAMMA_WORK;
    if (vf_has_work()) {
        vf_log_gamma(log, x);
        vf_add_product(out, factor, log);
    }
}

void vf_add_product(vf_number *out, const vf_number *a, const vf_number *b) {
    vf_number product;
    vf_init(&product);
    if (vf_charge(out, a, b)) {
        vf_mul(&product, a, b);
        vf_add(out, out, &product);
    }
    vf_clear(&product);
}

vf_polynomial vf_zeros(size_t count) {
    return (vf_polynomial){vf_pooled(count), count};
}

static vf_polynomial trimmed(vf_polynomial p) {
    while (p.count > 1 && vf_is_exactly(&p.at[p.count - 1], 0)) {
        p.count--;
    }
    return p;
}

vf_polynomial vf_times(vf_polynomial a, vf_polynomial b) {
    const vf_polynomial out = vf_zeros(a.count + b.count - 1);
    for (size_t i = 0; i < a.count * b.count && vf_has_work(); i++) {
        vf_add_product(&out.at[i / b.count + i % b.count], &a.at[i / b.count], &b.at[i % b.count]);
    }
    return out;
}

vf_polynomial vf_plus(vf_polynomial a, const vf_number *factor, vf_polynomial b) {
    const vf_polynomial out = vf_zeros(a.count > b.count ? a.count : b.count);
    for (size_t i = 0; i < a.count; i++) {
        vf_set(&out.at[i], &a.at[i]);
    }
    for (size_t i = 0; i < b.count; i++) {
        vf_add_product(&out.at[i], factor, &b.at[i]);
    }
    return trimmed(out);
}

vf_polynomial vf_moved(vf_polynomial p, const vf_number *step) {
    const vf_polynomial out = vf_plus(p, step, vf_zeros(1));
    for (size_t i = 1; i < out.count && vf_has_work(); i++) {
        for (size_t j = out.count - 1; j >= i; j--) {
            vf_add_product(&out.at[j - 1], step, &out.at[j]);
        }
    }
    return out;
}

vf_polynomial vf_shifted(vf_polynomial p, long by) {
    return vf_moved(p, vf_pooled_si(by));
}

/* Whether the signs of the coefficients show that p has no zero from 0 on. */
static bool keeps_sign(vf_polynomial p) {
    const int sign = vf_proven_sign(p.at);
    bool keeps = sign != 0;
    for (size_t i = 1; i < p.count; i++) {
        keeps &= vf_proven_sign(&p.at[i]) == sign || vf_is_exactly(&p.at[i], 0);
    }
    return keeps;
}

bool vf_pass_zeros(long *cut_off, vf_polynomial p) {
    for (*cut_off = 0; !keeps_sign(vf_shifted(p, *cut_off));) {
        *cut_off = 2 * *cut_off + 1;
        if (*cut_off > MOST_CUT_OFF || !vf_has_work()) {
            return vf_fail(VF_UNCHECKED, "a divisor may be zero past the limit of the cut-off");
        }
    }
    return true;
}

vf_number *vf_over_lead(vf_polynomial p, size_t places, vf_polynomial unit) {
    vf_number *out = vf_pooled(1);
    if (places < p.count) {
        vf_div(out, vf_lead(p) - places, vf_lead(unit));
    }
    return out;
}

void vf_times_quotient(vf_number *out, vf_polynomial top, vf_polynomial bottom,
                       const vf_number *n) {
    vf_number *values = vf_numbers_new(2);
    for (size_t side = 0; side < 2; side++) {
        const vf_polynomial p = side ? bottom : top;
        for (size_t i = p.count; i-- > 0 && vf_charge(&values[side], n, &p.at[i]);) {
            vf_mul(&values[side], &values[side], n);
            vf_add(&values[side], &values[side], &p.at[i]);
        }
    }
    if (vf_charge(out, &values[0], &values[1])) {
        vf_div(values, &values[0], &values[1]);
        vf_mul(out, out, values);
    }
    vf_numbers_free(values, 2);
}

bool vf_read_list(vf_polynomial *out) {
    *out = (vf_polynomial){0};
    const bool ok = vf_operands(&out->at, &out->count);
    return keep(*out).count <= MOST_COEFFICIENTS
               ? ok
               : vf_fail(VF_UNCHECKED, "a list is past the limit of %d", MOST_COEFFICIENTS);
}

bool vf_read_polynomial(vf_polynomial *out) {
    const bool ok = vf_read_list(out) && vf_require(out->count > 0, "a polynomial is empty");
    *out = trimmed(*out);
    return ok;
}
