#include "models/series/peak.h"

#include "models/series/side.h"

#include <math.h>

enum { GUESS_BITS = 64, MOST_PEAK_BITS = 4096 };

static int ratio_sign_if_rising(const xo_ball_term *t, const fmpz_t n) {
    arb_t ratio;
    arb_init(ratio);
    xo_core_ratio(ratio, t, n);
    const int sign = arf_cmpabs_2exp_si(arb_midref(ratio), 0) > 0 ? arf_sgn(arb_midref(ratio)) : 0;
    arb_clear(ratio);
    return sign;
}

static void consider(xo_peak *best, const xo_ball_term *t, const fmpz_t n, bool alternates) {
    fmpz_t next;
    arb_t core, bottom;
    mag_t size, factor;
    fmpz_init(next);
    arb_init(core);
    arb_init(bottom);
    mag_init(size);
    mag_init(factor);
    xo_core_value(core, t, n);
    arb_get_mag(factor, core);
    /* As in the series of exp(-x), the sum may be as far below 1 as the peak is above it. */
    const double cancelled = alternates ? 2 * mag_get_d_log2_approx(factor) : 0;
    fmpz_add_ui(next, n, 1);
    xo_weight_bound(size, t, next, next);
    arb_set_fmpz(bottom, n);
    arb_poly_evaluate(bottom, t->bottom, bottom, t->precision);
    arb_get_mag(factor, bottom);
    mag_div(size, size, factor);
    arf_get_mag(factor, arb_midref(core));
    mag_mul(size, size, factor);
    if (!mag_is_inf(size) && mag_cmp(size, best->size) > 0) {
        fmpz_set(best->at, n);
        mag_set(best->size, size);
        best->cancelled = (slong)fmax(0, fmin(cancelled, XO_MOST_CANCELLED_BITS + 1));
    }
    fmpz_clear(next);
    arb_clear(core);
    arb_clear(bottom);
    mag_clear(size);
    mag_clear(factor);
}

/* The core rises at `low` and not at `high`; both move to where it turns. */
static void bisect(fmpz_t low, fmpz_t high, const xo_ball_term *t) {
    fmpz_t middle;
    fmpz_init(middle);
    for (;;) {
        fmpz_add(middle, low, high);
        fmpz_fdiv_q_2exp(middle, middle, 1);
        if (fmpz_equal(middle, low)) {
            break;
        }
        fmpz_set(ratio_sign_if_rising(t, middle) ? low : high, middle);
    }
    fmpz_clear(middle);
}

/* Past 2^bits each factor n + offset is close to n. */
static slong offset_bits(const xo_series_term *term) {
    slong bits = 0;
    arb_t offset;
    arb_init(offset);
    for (size_t i = 0; i < term->gammas.count; i++) {
        xo_number_ball(offset, &term->gammas.items[i].offset, GUESS_BITS);
        bits = FLINT_MAX(bits, arf_abs_bound_lt_2exp_si(arb_midref(offset)));
    }
    arb_clear(offset);
    return FLINT_MIN(bits, MOST_PEAK_BITS) + 2;
}

/* Looks at n = 0, 1, 3, 7, ... for turns. */
slong xo_peak_find(xo_peak *best, const xo_series_term *term, const fmpz *last) {
    const slong settled = offset_bits(term);
    fmpz_t low, high, n;
    fmpz_init(low);
    fmpz_init(high);
    fmpz_init(n);
    int rose = 0;
    slong bits = 0;
    for (bool more = true; more; bits++) {
        xo_ball_term t;
        xo_ball_term_init(&t, term, GUESS_BITS + 2 * FLINT_MAX(bits, settled));
        const bool at_end = last && fmpz_cmp(n, last) >= 0;
        fmpz_set(high, at_end ? last : n);
        const int rises = at_end ? 0 : ratio_sign_if_rising(&t, n);
        if (rose && !rises) {
            bisect(low, high, &t);
        }
        if (bits == 0 || (rose && !rises)) {
            consider(best, &t, high, rose < 0 && !(last && fmpz_equal(high, last)));
        }
        more = !at_end && bits < MOST_PEAK_BITS && (rises || bits < settled || last);
        rose = rises;
        fmpz_set(low, n);
        fmpz_mul_2exp(n, n, 1);
        fmpz_add_ui(n, n, 1);
        xo_ball_term_clear(&t);
    }
    fmpz_clear(low);
    fmpz_clear(high);
    fmpz_clear(n);
    return FLINT_MAX((slong)fmpz_bits(best->at), settled);
}
