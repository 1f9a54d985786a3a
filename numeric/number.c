/* Making, copying and reading numbers. arithmetic.c has the rest of number.h. */
#include "numeric/number.h"

#include "exact/containers.h"
#include "exact/region.h"

#include <assert.h>

enum { POINT_BITS = 1024 }; /* a ball of radius zero and at most this size becomes a fraction */

xo_number *xo_numbers_new(size_t count) {
    xo_number *numbers = XO_NEW(xo_number, count);
    for (size_t i = 0; i < count; i++) {
        xo_number_init(&numbers[i]);
    }
    return numbers;
}

void xo_numbers_free(xo_number *numbers, size_t count) {
    for (size_t i = 0; numbers && i < count; i++) {
        xo_number_clear(&numbers[i]);
    }
    xo_free(numbers);
}

void xo_number_set(xo_number *out, const xo_number *x) {
    const xo_step step = x->step;
    fmpq_set(out->fraction, x->fraction);
    if (x->doubt) {
        arb_set(out->ball, x->ball);
        out->doubt = x->doubt;
    } else {
        xo_number_drop_ball(out);
    }
    out->step = step;
}

void xo_number_swap(xo_number *a, xo_number *b) {
    const xo_number held = *a;
    *a = *b;
    *b = held;
}

void xo_number_set_si(xo_number *out, slong x) {
    fmpz_set_si(fmpq_numref(out->fraction), x);
    fmpz_one(fmpq_denref(out->fraction));
    xo_number_drop_ball(out);
}

void xo_number_set_fmpz(xo_number *out, const fmpz_t x) {
    fmpz_set(fmpq_numref(out->fraction), x);
    fmpz_one(fmpq_denref(out->fraction));
    xo_number_drop_ball(out);
}

void xo_number_set_fmpq(xo_number *out, const fmpq_t x) {
    fmpq_set(out->fraction, x);
    xo_number_drop_ball(out);
}

bool xo_float_is_moderate(const arf_t x) {
    return arf_is_finite(x) && fmpz_cmpabs(ARF_EXPREF(x), &(fmpz){XO_MOST_EXPONENT_BITS}) <= 0;
}

static void require_room(const fmpz_t exponent) {
    enum { MOST_LENGTH_BITS = 34 };
    if (fmpz_bits(exponent) > MOST_LENGTH_BITS) {
        xo_region_refuse();
    }
}

void xo_float_fraction(fmpq_t out, const arf_t x) {
    require_room(ARF_EXPREF(x));
    arf_get_fmpq(out, x);
}

void xo_mag_fraction(fmpq_t out, const mag_t x) {
    require_room(MAG_EXPREF(x));
    mag_get_fmpq(out, x);
}

bool xo_float_whole(fmpz_t out, const arf_t x, arf_rnd_t rounding) {
    if (fmpz_sgn(ARF_EXPREF(x)) > 0) {
        require_room(ARF_EXPREF(x));
    }
    return arf_get_fmpz(out, x, rounding) != 0;
}

bool xo_number_set_ball(xo_number *out, const arb_t ball, xo_doubt doubt, xo_context *ctx) {
    assert(doubt != 0);
    if (!arb_is_finite(ball)) {
        return xo_imprecise(ctx, doubt, "no finite bounds were found for this value");
    }
    const arf_struct *middle = arb_midref(ball);
    if (arb_is_exact(ball) && arf_bits(middle) <= POINT_BITS &&
        fmpz_cmp_si(ARF_EXPREF(middle), POINT_BITS) <= 0 &&
        fmpz_cmp_si(ARF_EXPREF(middle), -POINT_BITS) >= 0) {
        xo_float_fraction(out->fraction, middle);
        xo_number_drop_ball(out);
    } else {
        arb_set(out->ball, ball);
        fmpq_zero(out->fraction);
        out->doubt = doubt;
        out->step = 0;
    }
    return true;
}

void xo_number_ball(arb_t out, const xo_number *x, slong precision) {
    if (fmpq_is_zero(x->fraction)) {
        arb_set(out, x->ball);
        return;
    }
    if (fmpz_is_one(fmpq_denref(x->fraction))) {
        arb_add_fmpz(out, x->ball, fmpq_numref(x->fraction), precision);
        return;
    }
    arb_t part;
    arb_init(part);
    arb_set_fmpq(part, x->fraction, precision);
    arb_add(out, part, x->ball, precision);
    arb_clear(part);
}

void xo_number_size(mag_t out, const xo_number *x) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, MAG_BITS);
    arb_get_mag(out, ball);
    arb_clear(ball);
}

void xo_number_bounds(arf_t lower, arf_t upper, const xo_number *x, slong precision) {
    arf_t part;
    arf_init(part);
    arb_get_lbound_arf(lower, x->ball, precision);
    arf_set_fmpq(part, x->fraction, precision, ARF_RND_FLOOR);
    arf_add(lower, lower, part, precision, ARF_RND_FLOOR);
    arb_get_ubound_arf(upper, x->ball, precision);
    arf_set_fmpq(part, x->fraction, precision, ARF_RND_CEIL);
    arf_add(upper, upper, part, precision, ARF_RND_CEIL);
    arf_clear(part);
}

slong xo_number_bits(const xo_number *x) {
    return (slong)(fmpz_bits(fmpq_numref(x->fraction)) + fmpz_bits(fmpq_denref(x->fraction)));
}

bool xo_number_identical(const xo_number *a, const xo_number *b) {
    return a->doubt == b->doubt && fmpq_equal(a->fraction, b->fraction) &&
           (!a->doubt || arb_equal(a->ball, b->ball));
}

uint64_t xo_number_hash(uint64_t hash, const xo_number *x) {
    hash = xo_hash_fmpq(hash, x->fraction);
    if (x->doubt) {
        fmpq_t parts;
        fmpq_init(parts);
        arf_get_fmpz_2exp(fmpq_numref(parts), fmpq_denref(parts), arb_midref(x->ball));
        hash = xo_hash_fmpq(hash, parts);
        fmpq_clear(parts);
    }
    return hash;
}

void xo_number_neg(xo_number *out, const xo_number *x) {
    xo_number_set(out, x);
    fmpq_neg(out->fraction, out->fraction);
    out->step = -out->step;
    if (out->doubt) {
        arb_neg(out->ball, out->ball);
    }
}

bool xo_number_set_between(xo_number *out, const xo_number *a, const xo_number *b, slong precision,
                           xo_doubt doubt, xo_context *ctx) {
    arb_t ball, other;
    arb_init(ball);
    arb_init(other);
    xo_number_ball(ball, a, precision);
    xo_number_ball(other, b, precision);
    arb_union(ball, ball, other, precision);
    const bool ok = xo_number_set_ball(out, ball, doubt, ctx);
    arb_clear(ball);
    arb_clear(other);
    return ok;
}
