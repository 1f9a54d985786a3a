#include "numeric/interval.h"

#include <assert.h>

void xo_interval_clear(xo_interval *x) {
    arf_clear(x->low);
    arf_clear(x->high);
}

void xo_interval_set(xo_interval *out, const xo_interval *x) {
    arf_set(out->low, x->low);
    arf_set(out->high, x->high);
}

void xo_interval_set_si(xo_interval *out, slong low, slong high) {
    arf_set_si(out->low, low);
    arf_set_si(out->high, high);
}

void xo_interval_set_number(xo_interval *out, const xo_number *x, slong precision) {
    xo_number_bounds(out->low, out->high, x, precision);
}

void xo_interval_ball(arb_t out, const xo_interval *x) {
    enum { BITS = 2 * MAG_BITS, MOST_EXACT_BITS = 1 << 12 };
    arf_t radius;
    arf_init(radius);
    arf_sub(radius, x->high, x->low, BITS, ARF_RND_UP);
    arf_mul_2exp_si(radius, radius, -1);
    arf_get_mag_lower(arb_radref(out), radius);
    if (arf_cmpabs_mag(radius, arb_radref(out)) > 0) {
        arf_get_mag(arb_radref(out), radius);
    }
    arf_set_mag(radius, arb_radref(out));
    const bool from_top = arf_is_one(x->high) || arf_is_zero(x->high);
    const slong bits = FLINT_MAX(arf_bits(x->low), arf_bits(x->high)) + MOST_EXACT_BITS;
    if (from_top ? arf_sub(arb_midref(out), x->high, radius, bits, ARF_RND_DOWN)
                 : arf_add(arb_midref(out), x->low, radius, bits, ARF_RND_DOWN)) {
        arb_set_interval_arf(out, x->low, x->high, bits);
    }
    arf_clear(radius);
}

xo_signs xo_interval_signs(const xo_interval *x) {
    const int low = arf_sgn(x->low);
    const int high = arf_sgn(x->high);
    return (xo_signs)((low < 0 ? XO_NEGATIVE : 0) | (low <= 0 && high >= 0 ? XO_ZERO : 0) |
                      (high > 0 ? XO_POSITIVE : 0));
}

void xo_interval_size(mag_t out, const xo_interval *x) {
    arf_get_mag(out, arf_cmpabs(x->low, x->high) > 0 ? x->low : x->high);
}

void xo_interval_neg(xo_interval *out, const xo_interval *x) {
    arf_neg(out->low, x->low);
    arf_neg(out->high, x->high);
    arf_swap(out->low, out->high);
}

void xo_interval_abs(xo_interval *out, const xo_interval *x) {
    const bool holds_zero = xo_interval_signs(x) & XO_ZERO;
    arf_abs(out->low, x->low);
    arf_abs(out->high, x->high);
    if (arf_cmp(out->low, out->high) > 0) {
        arf_swap(out->low, out->high);
    }
    if (holds_zero) {
        arf_zero(out->low);
    }
}

void xo_interval_add(xo_interval *out, const xo_interval *a, const xo_interval *b,
                     slong precision) {
    arf_add(out->low, a->low, b->low, precision, ARF_RND_FLOOR);
    arf_add(out->high, a->high, b->high, precision, ARF_RND_CEIL);
}

static bool straddles(const xo_interval *x) {
    return arf_sgn(x->low) < 0 && arf_sgn(x->high) > 0;
}

/* For a b of one sign, a b is least at one end of a, and there at the end of b that a's sign gives.
 */
static void multiply_one_signed(xo_interval *out, const xo_interval *a, const xo_interval *b,
                                slong precision) {
    const bool rising = arf_sgn(b->low) >= 0;
    const arf_struct *least = rising ? a->low : a->high;
    const arf_struct *greatest = rising ? a->high : a->low;
    arf_mul(out->low, least, arf_sgn(least) >= 0 ? b->low : b->high, precision, ARF_RND_FLOOR);
    arf_mul(out->high, greatest, arf_sgn(greatest) >= 0 ? b->high : b->low, precision,
            ARF_RND_CEIL);
}

void xo_interval_mul(xo_interval *out, const xo_interval *a, const xo_interval *b,
                     slong precision) {
    xo_interval product = {0};
    if (!straddles(a) || !straddles(b)) {
        multiply_one_signed(&product, straddles(b) ? b : a, straddles(b) ? a : b, precision);
    } else {
        xo_interval other = {0};
        arf_mul(product.low, a->low, b->high, precision, ARF_RND_FLOOR);
        arf_mul(product.high, a->high, b->high, precision, ARF_RND_CEIL);
        arf_mul(other.low, a->high, b->low, precision, ARF_RND_FLOOR);
        arf_mul(other.high, a->low, b->low, precision, ARF_RND_CEIL);
        xo_interval_join(&product, &product, &other);
        xo_interval_clear(&other);
    }
    xo_interval_clear(out);
    *out = product;
}

void xo_interval_addmul(xo_interval *out, const xo_interval *a, const xo_interval *b,
                        slong precision) {
    if (xo_interval_is_zero(a) || xo_interval_is_zero(b)) {
        return;
    }
    xo_interval product = {0};
    xo_interval_mul(&product, a, b, precision);
    xo_interval_add(out, out, &product, precision);
    xo_interval_clear(&product);
}

void xo_interval_invert(xo_interval *out, const xo_interval *x, slong precision) {
    assert(!(xo_interval_signs(x) & XO_ZERO));
    arf_ui_div(out->low, 1, x->low, precision, ARF_RND_CEIL);
    arf_ui_div(out->high, 1, x->high, precision, ARF_RND_FLOOR);
    arf_swap(out->low, out->high);
}

static void raise_end(arf_t end, ulong exponent, bool high, slong precision) {
    arb_t power;
    arb_init(power);
    arb_set_arf(power, end);
    arb_pow_ui(power, power, exponent, precision + (slong)FLINT_BIT_COUNT(exponent) + 2);
    (high ? arb_get_ubound_arf : arb_get_lbound_arf)(end, power, precision);
    arb_clear(power);
}

void xo_interval_pow(xo_interval *out, const xo_interval *x, slong exponent, slong precision) {
    (exponent % 2 == 0 ? xo_interval_abs : xo_interval_set)(out, x);
    raise_end(out->low, (ulong)FLINT_ABS(exponent), false, precision);
    raise_end(out->high, (ulong)FLINT_ABS(exponent), true, precision);
    if (exponent < 0) {
        xo_interval_invert(out, out, precision);
    }
}

void xo_interval_join(xo_interval *out, const xo_interval *a, const xo_interval *b) {
    arf_min(out->low, a->low, b->low);
    arf_max(out->high, a->high, b->high);
}

void xo_interval_meet(xo_interval *out, const xo_interval *a, const xo_interval *b) {
    arf_max(out->low, a->low, b->low);
    arf_min(out->high, a->high, b->high);
}

bool xo_interval_rising(xo_interval *out, void (*f)(arb_t, const arb_t, slong),
                        const xo_interval *x, slong precision) {
    arb_ptr ends = _arb_vec_init(2);
    arb_set_arf(&ends[0], x->low);
    arb_set_arf(&ends[1], x->high);
    f(&ends[0], &ends[0], precision);
    f(&ends[1], &ends[1], precision);
    const bool finite = arb_is_finite(&ends[0]) && arb_is_finite(&ends[1]);
    if (finite) {
        arb_get_lbound_arf(out->low, &ends[0], precision);
        arb_get_ubound_arf(out->high, &ends[1], precision);
    }
    _arb_vec_clear(ends, 2);
    return finite;
}
