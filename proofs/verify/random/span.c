#include "proofs/verify/random/span.h"

enum { PARTS = 4, LONGEST_BITS = 1 << 20 };

void vf_span_store(vf_span *place, vf_span span) {
    const num parts[PARTS] = {span.least, span.greatest, span.origin, span.step};
    vf_number *kept = span.least ? vf_numbers_new(PARTS) : NULL;
    for (int i = 0; kept && i < PARTS; i++) {
        vf_set(&kept[i], parts[i]);
        vf_shorten(&kept[i], LONGEST_BITS);
    }
    vf_numbers_free(place->owned, PARTS);
    *place = kept ? (vf_span){&kept[0], &kept[1], &kept[2], &kept[3], kept} : VF_EMPTY;
}

num vf_infinity(void) {
    vf_number *out = vf_loosened(vf_anything());
    mpfr_set_inf(out->low, 1);
    return out;
}

vf_span vf_span_point(num x) {
    return (vf_span){x, x, x, ZERO, NULL};
}

vf_span vf_span_wholes(num least, num greatest) {
    return (vf_span){least, greatest, least, vf_integer(!vf_same(least, greatest)), NULL};
}

vf_span vf_span_all(void) {
    return (vf_span){SUB(ZERO, vf_infinity()), vf_infinity(), ZERO, vf_anything(), NULL};
}

void vf_common_step(mpq_t out, const mpq_t a, const mpq_t b) {
    mpz_gcd(mpq_numref(out), mpq_numref(a), mpq_numref(b));
    mpz_lcm(mpq_denref(out), mpq_denref(a), mpq_denref(b));
}

static num common(num a, num b) {
    if (!a->exact || !b->exact) {
        return vf_anything();
    }
    vf_number *out = vf_fresh();
    vf_common_step(out->fraction, a->fraction, b->fraction);
    return out;
}

/* 0 times an infinite end is 0. */
static num times(num a, num b) {
    return vf_is_zero(a) || vf_is_zero(b) ? ZERO : MUL(a, b);
}

vf_span vf_span_join(vf_span a, vf_span b) {
    if (!a.least || !b.least) {
        return a.least ? a : b;
    }
    return (vf_span){MIN(a.least, b.least), MAX(a.greatest, b.greatest), a.origin,
                     common(common(a.step, b.step), SUB(a.origin, b.origin)), NULL};
}

vf_span vf_span_add(vf_span a, vf_span b) {
    if (!a.least || !b.least) {
        return VF_EMPTY;
    }
    return (vf_span){ADD(a.least, b.least), ADD(a.greatest, b.greatest), ADD(a.origin, b.origin),
                     common(a.step, b.step), NULL};
}

/* (o + j s) (p + k t) = o p + k o t + j s p + j k s t */
vf_span vf_span_mul(vf_span a, vf_span b) {
    if (!a.least || !b.least) {
        return VF_EMPTY;
    }
    const num c[] = {times(a.least, b.least), times(a.least, b.greatest),
                     times(a.greatest, b.least), times(a.greatest, b.greatest)};
    num step = common(times(a.origin, b.step), times(a.step, b.origin));
    return (vf_span){MIN(MIN(c[0], c[1]), MIN(c[2], c[3])), MAX(MAX(c[0], c[1]), MAX(c[2], c[3])),
                     times(a.origin, b.origin), common(step, times(a.step, b.step)), NULL};
}

vf_span vf_span_max(vf_span a, vf_span b) {
    if (!a.least || !b.least) {
        return VF_EMPTY;
    }
    vf_span out = vf_span_join(a, b);
    out.least = MAX(a.least, b.least);
    return out;
}

vf_span vf_span_repeat(vf_span counts, vf_span x) {
    vf_span out = vf_span_mul(counts, x);
    out.step = out.least ? common(out.step, x.step) : NULL;
    return out;
}

bool vf_span_meets(vf_span span, unsigned relation, num bound) {
    if (!span.least) {
        return false;
    }
    const unsigned low = vf_possible_orders(span.least, bound),
                   high = vf_possible_orders(span.greatest, bound);
    num steps = span.step->exact ? DIV(SUB(bound, span.origin), span.step) : ZERO;
    const bool equal = low != VF_GREATER && high != VF_LESS && !vf_below(vf_floored(steps), steps);
    return relation & ((low & VF_LESS) | (equal ? VF_EQUAL : 0) | (high & VF_GREATER));
}
