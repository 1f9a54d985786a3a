#include "proofs/verify/formula.h"

#include <stdlib.h>

typedef struct held {
    vf_number number;
    struct held *next;
} held;

static held *pool;
static size_t pool_size;

size_t vf_mark(void) {
    return pool_size;
}

void vf_free_since(size_t mark) {
    for (; pool_size > mark; pool_size--) {
        held *h = pool;
        pool = h->next;
        vf_clear(&h->number);
        free(h);
    }
}

vf_number *vf_fresh(void) {
    held *h = vf_allocate(1, sizeof *h);
    vf_init(&h->number);
    h->next = pool;
    pool = h;
    pool_size++;
    return &h->number;
}

num vf_integer(long x) {
    vf_number *out = vf_fresh();
    vf_set_si(out, x);
    return out;
}

num vf_rational(const mpq_t x) {
    vf_number *out = vf_fresh();
    vf_set_q(out, x);
    return out;
}

num vf_ratio(const mpz_t numerator, const mpz_t denominator) {
    vf_number *out = vf_fresh();
    mpq_set_num(out->fraction, numerator);
    mpq_set_den(out->fraction, denominator);
    mpq_canonicalize(out->fraction);
    return out;
}

num vf_applied(void (*operation)(vf_number *, num, num), num a, num b) {
    vf_number *out = vf_fresh();
    operation(out, a, b);
    return out;
}

num vf_through(int (*increasing)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), num x) {
    vf_number *out = vf_fresh();
    vf_increasing(out, increasing, x);
    return out;
}

num vf_floored(num x) {
    vf_number *out = vf_fresh();
    vf_floor(out, x);
    return out;
}

num vf_size_of(num x) {
    return MAX(x, SUB(ZERO, x));
}

vf_number *vf_loosened(num x) {
    vf_number *out = vf_fresh();
    vf_set(out, x);
    vf_loosen(out);
    return out;
}

num vf_anything(void) {
    return DIV(ONE, ZERO);
}

num vf_lower_end(num x) {
    vf_number *out = vf_loosened(x);
    mpfr_set(out->high, out->low, MPFR_RNDN);
    return out;
}
