#include "models/icm/tally.h"

#include "exact/memory.h"

static const ulong ZERO[XO_MOST_LIMBS];

/* For each i below the count, out = base + share * (plus - minus), after which every pointer moves
 * by its stride. */
typedef struct {
    ulong *out;
    const ulong *base;
    const ulong *share;
    const ulong *plus;
    const ulong *minus;
    slong out_stride, base_stride, plus_stride, minus_stride;
} run;

__attribute__((always_inline)) static inline void run_with(run r, size_t count, size_t limbs) {
    const slong width = (slong)limbs;
    for (slong i = 0; i < (slong)count; i++) {
        xo_fixed_step(r.out + i * r.out_stride * width, r.base + i * r.base_stride * width, r.share,
                      r.plus + i * r.plus_stride * width, r.minus + i * r.minus_stride * width,
                      limbs);
    }
}

/* The usual lengths are constants, so that their limbs stay in registers. */
__attribute__((always_inline)) static inline void take_steps(xo_tally *tally, run r, size_t count) {
    switch (tally->limbs) {
    case 2:
        run_with(r, count, 2);
        break;
    case 3:
        run_with(r, count, 3);
        break;
    case 4:
        run_with(r, count, 4);
        break;
    default:
        run_with(r, count, tally->limbs);
    }
    tally->steps += count;
}

/* There is one level before count 0, so that every count has a neighbour below. */
static ulong *level(const xo_tally *tally, const xo_band *band, size_t count) {
    return band->levels + (count + 1) * tally->limbs;
}

static void set_zero(ulong *x, size_t limbs) {
    memset(x, 0, limbs * sizeof(ulong));
}

void xo_tally_init(xo_tally *tally, size_t players, size_t places, size_t limbs,
                   slong negligible_bits) {
    *tally = (xo_tally){.limbs = limbs,
                        .players = players,
                        .places = places,
                        .negligible_bits = negligible_bits,
                        .all.levels = XO_NEW(ulong, (players + 3) * limbs),
                        .others.levels = XO_NEW(ulong, (players + 3) * limbs)};
}

void xo_tally_clear(xo_tally *tally) {
    xo_free(tally->all.levels);
    xo_free(tally->others.levels);
}

void xo_tally_start(xo_tally *tally, size_t most_end) {
    ulong *none = level(tally, &tally->all, 0);
    set_zero(none, tally->limbs);
    none[tally->limbs - 1] = UWORD(1) << (FLINT_BITS - XO_LEVEL_HEADROOM);
    tally->all.low = 0;
    tally->all.end = 1;
    tally->most_end = most_end;
    tally->steps = 0;
}

static bool is_negligible(const xo_tally *tally, size_t count) {
    const ulong *x = level(tally, &tally->all, count);
    const ulong sign = xo_share_is_likely(x, tally->limbs) ? UWORD_MAX : 0;
    const size_t limb = (size_t)tally->negligible_bits / FLINT_BITS;
    for (size_t i = limb + 1; i < tally->limbs; i++) {
        if (x[i] != sign) {
            return false;
        }
    }
    return (x[limb] ^ sign) >> tally->negligible_bits % FLINT_BITS == 0;
}

void xo_tally_add(xo_tally *tally, const ulong *rung) {
    xo_band *all = &tally->all;
    if (all->low == all->end) {
        return;
    }
    set_zero(level(tally, all, all->low) - tally->limbs, tally->limbs);
    if (all->end < tally->most_end) {
        set_zero(level(tally, all, all->end++), tally->limbs);
    }
    ulong *top = level(tally, all, all->end - 1);
    take_steps(tally, (run){top, top, rung, top - tally->limbs, top, -1, -1, -1, -1},
               all->end - all->low);
    while (all->low < all->end && is_negligible(tally, all->low)) {
        all->low++;
    }
    while (all->low < all->end && is_negligible(tally, all->end - 1)) {
        all->end--;
    }
}

/* The less likely of ringing and silence over the more likely, as a share, within its last place.
 */
static void find_odds(ulong *odds, const ulong *rung, size_t limbs) {
    const mp_size_t size = (mp_size_t)limbs;
    ulong silent[XO_MOST_LIMBS];
    ulong dividend[2 * XO_MOST_LIMBS];
    ulong quotient[XO_MOST_LIMBS + 1];
    if (!mpn_neg(silent, rung, size)) {
        set_zero(odds, limbs);
        return;
    }
    const bool likely = xo_share_is_likely(rung, limbs);
    set_zero(dividend, limbs);
    mpn_copyi(dividend + limbs, likely ? silent : rung, size);
    mpn_tdiv_qr(quotient, dividend, 0, dividend, 2 * size, likely ? rung : silent, size);
    mpn_sub_1(odds, quotient, size, quotient[limbs]); /* even odds become the greatest share */
}

/* all[k] = others[k] + others[k - 1] * p / q, solved in the direction that does not amplify. */
void xo_tally_silence(xo_tally *tally, const ulong *rung) {
    const xo_band *all = &tally->all;
    xo_band *others = &tally->others;
    const size_t limbs = tally->limbs;
    others->low = all->low;
    others->end = FLINT_MAX(all->low, FLINT_MIN(all->end, tally->places));
    if (others->low == others->end) {
        return;
    }
    ulong odds[XO_MOST_LIMBS];
    find_odds(odds, rung, limbs);
    if (xo_share_is_likely(rung, limbs)) {
        ulong *top = level(tally, others, all->end - 1);
        set_zero(top, limbs);
        take_steps(
            tally,
            (run){top - limbs, ZERO, odds, level(tally, all, all->end - 1), top, -1, 0, -1, -1},
            all->end - 1 - all->low);
    } else {
        ulong *first = level(tally, others, all->low);
        set_zero(first - limbs, limbs);
        take_steps(tally,
                   (run){first, level(tally, all, all->low), odds, ZERO, first - limbs, 1, 1, 0, 1},
                   others->end - others->low);
    }
}

static slong unit_exponent(const xo_tally *tally) {
    return XO_LEVEL_HEADROOM - FLINT_BITS * (slong)tally->limbs;
}

void xo_tally_step_error(mag_t error, const xo_tally *tally) {
    mag_set_ui_2exp_si(error, tally->limbs + 2, unit_exponent(tally));
}

/* (n + 2) ((n + 2) e + d), as docs/methods/icm-precision.md derives. */
void xo_tally_level_error(mag_t error, const xo_tally *tally) {
    xo_tally_step_error(error, tally);
    mag_mul_ui(error, error, tally->players + 2);
    mag_add_ui_2exp_si(error, error, 1, tally->negligible_bits + unit_exponent(tally));
    mag_mul_ui(error, error, tally->players + 2);
}

/* sums[i] += factor * x[i]. */
__attribute__((always_inline)) static inline void
add_multiples(ulong *sums, const xo_factor *factor, const ulong *x, size_t count, xo_tally *tally) {
    const bool minus = factor->negative;
    take_steps(
        tally,
        (run){sums, sums, factor->size, minus ? ZERO : x, minus ? x : ZERO, 1, 1, !minus, minus},
        count);
}

void xo_tally_add_prize(ulong *sum, const xo_factor *weight, const xo_factor *prizes,
                        xo_tally *tally) {
    const xo_band *others = &tally->others;
    ulong mean[XO_MOST_LIMBS];
    set_zero(mean, tally->limbs);
    for (size_t k = others->low; k < others->end; k++) {
        add_multiples(mean, &prizes[k], level(tally, others, k), 1, tally);
    }
    add_multiples(sum, weight, mean, 1, tally);
}

void xo_tally_add_places(ulong *sums, const xo_factor *weight, xo_tally *tally) {
    const xo_band *others = &tally->others;
    if (others->low < others->end) {
        add_multiples(sums + others->low * tally->limbs, weight, level(tally, others, others->low),
                      others->end - others->low, tally);
    }
}
