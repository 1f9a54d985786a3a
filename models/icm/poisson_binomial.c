#include "models/icm/poisson_binomial.h"

#include "exact/containers.h"

#include <assert.h>

static const ulong ZERO[XO_MOST_LIMBS];

/* A vector operation: out = base + multiplier * (plus - minus), after which each pointer moves
 * on by its increment, in entries. */
typedef struct {
    ulong *out;
    const ulong *base;
    const ulong *multiplier;
    const ulong *plus;
    const ulong *minus;
    slong out_inc, base_inc, plus_inc, minus_inc;
} run;

__attribute__((always_inline)) static inline void run_with(run r, size_t count, size_t limbs) {
    const slong width = (slong)limbs;
    for (slong i = 0; i < (slong)count; i++) {
        xo_fixed_step(r.out + i * r.out_inc * width, r.base + i * r.base_inc * width, r.multiplier,
                      r.plus + i * r.plus_inc * width, r.minus + i * r.minus_inc * width, limbs);
    }
}

/* The usual lengths are constants, so that their limbs stay in registers. */
__attribute__((always_inline)) static inline void take_steps(xo_poisson_binomial *rings, run r,
                                                             size_t count) {
    switch (rings->limbs) {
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
        run_with(r, count, rings->limbs);
    }
    rings->steps += count;
}

/* One entry is stored before count 0, so that every count has a neighbour below. */
static ulong *entry(const xo_poisson_binomial *rings, const xo_fixed_band *band, size_t count) {
    return band->entries + (count + 1) * rings->limbs;
}

static void set_zero(ulong *x, size_t limbs) {
    memset(x, 0, limbs * sizeof(ulong));
}

void xo_poisson_binomial_init(xo_poisson_binomial *rings, size_t players, size_t places,
                              size_t limbs, slong negligible_bits) {
    assert(limbs >= 2 && limbs <= XO_MOST_LIMBS);
    *rings = (xo_poisson_binomial){.limbs = limbs,
                                   .players = players,
                                   .places = places,
                                   .negligible_bits = negligible_bits,
                                   .all.entries = XO_NEW(ulong, (players + 3) * limbs),
                                   .others.entries = XO_NEW(ulong, (players + 3) * limbs)};
}

void xo_poisson_binomial_clear(xo_poisson_binomial *rings) {
    xo_free(rings->all.entries);
    xo_free(rings->others.entries);
}

void xo_poisson_binomial_start(xo_poisson_binomial *rings, size_t count_limit) {
    ulong *none = entry(rings, &rings->all, 0);
    set_zero(none, rings->limbs);
    none[rings->limbs - 1] = UWORD(1) << (FLINT_BITS - XO_FIXED_INTEGER_BITS);
    rings->all.low = 0;
    rings->all.end = 1;
    rings->count_limit = count_limit;
    rings->steps = 0;
}

static bool is_negligible(const xo_poisson_binomial *rings, size_t count) {
    const ulong *x = entry(rings, &rings->all, count);
    const ulong sign = xo_fixed_top_bit(x, rings->limbs) ? UWORD_MAX : 0;
    const size_t limb = (size_t)rings->negligible_bits / FLINT_BITS;
    for (size_t i = limb + 1; i < rings->limbs; i++) {
        if (x[i] != sign) {
            return false;
        }
    }
    return (x[limb] ^ sign) >> rings->negligible_bits % FLINT_BITS == 0;
}

/* C[k] += p (C[k - 1] - C[k]), from the top down. */
void xo_poisson_binomial_add(xo_poisson_binomial *rings, const ulong *rung) {
    xo_fixed_band *all = &rings->all;
    if (all->low == all->end) {
        return;
    }
    set_zero(entry(rings, all, all->low) - rings->limbs, rings->limbs);
    if (all->end < rings->count_limit) {
        set_zero(entry(rings, all, all->end++), rings->limbs);
    }
    ulong *top = entry(rings, all, all->end - 1);
    take_steps(rings, (run){top, top, rung, top - rings->limbs, top, -1, -1, -1, -1},
               all->end - all->low);
    while (all->low < all->end && is_negligible(rings, all->low)) {
        all->low++;
    }
    while (all->low < all->end && is_negligible(rings, all->end - 1)) {
        all->end--;
    }
}

/* min(p, q) / max(p, q) as a factor, within its last place. */
static void find_odds(ulong *odds, const ulong *rung, size_t limbs) {
    const mp_size_t size = (mp_size_t)limbs;
    ulong silent[XO_MOST_LIMBS];
    ulong dividend[2 * XO_MOST_LIMBS];
    ulong quotient[XO_MOST_LIMBS + 1];
    if (!mpn_neg(silent, rung, size)) {
        set_zero(odds, limbs);
        return;
    }
    const bool likely = xo_fixed_top_bit(rung, limbs);
    set_zero(dividend, limbs);
    mpn_copyi(dividend + limbs, likely ? silent : rung, size);
    mpn_tdiv_qr(quotient, dividend, 0, dividend, 2 * size, likely ? rung : silent, size);
    mpn_sub_1(odds, quotient, size, quotient[limbs]); /* even odds become the greatest factor */
}

/* C[k] = y[k] + y[k - 1] p / q. This is solved upwards when p < 1/2 and downwards otherwise, so
 * the factor is at most 1 and errors only add. */
void xo_poisson_binomial_remove(xo_poisson_binomial *rings, const ulong *rung) {
    const xo_fixed_band *all = &rings->all;
    xo_fixed_band *others = &rings->others;
    const size_t limbs = rings->limbs;
    others->low = all->low;
    others->end = FLINT_MAX(all->low, FLINT_MIN(all->end, rings->places));
    if (others->low == others->end) {
        return;
    }
    ulong odds[XO_MOST_LIMBS];
    find_odds(odds, rung, limbs);
    if (xo_fixed_top_bit(rung, limbs)) {
        assert(rings->count_limit > rings->players);
        ulong *top = entry(rings, others, all->end - 1);
        set_zero(top, limbs);
        take_steps(
            rings,
            (run){top - limbs, ZERO, odds, entry(rings, all, all->end - 1), top, -1, 0, -1, -1},
            all->end - 1 - all->low);
    } else {
        ulong *first = entry(rings, others, all->low);
        set_zero(first - limbs, limbs);
        take_steps(rings,
                   (run){first, entry(rings, all, all->low), odds, ZERO, first - limbs, 1, 1, 0, 1},
                   others->end - others->low);
    }
}

static slong unit_exponent(const xo_poisson_binomial *rings) {
    return XO_FIXED_INTEGER_BITS - FLINT_BITS * (slong)rings->limbs;
}

/* e = (limbs + 2) u: limbs + 1 units for the step, and one for the rounding of its factor. */
void xo_poisson_binomial_step_error(mag_t error, const xo_poisson_binomial *rings) {
    mag_set_ui_2exp_si(error, rings->limbs + 2, unit_exponent(rings));
}

/* The sweep has n rows of at most n + 1 steps, and averaging never raises the sum of the errors'
 * sizes. It drops at most n + 1 entries, each below d. Removing a clock adds up those errors and
 * its own, and where it keeps no entry y[k] <= C[k]. So y[k] is within (n + 2) ((n + 2) e + d). */
void xo_poisson_binomial_entry_error(mag_t error, const xo_poisson_binomial *rings) {
    xo_poisson_binomial_step_error(error, rings);
    mag_mul_ui(error, error, rings->players + 2);
    mag_add_ui_2exp_si(error, error, 1, rings->negligible_bits + unit_exponent(rings));
    mag_mul_ui(error, error, rings->players + 2);
}

/* sums[i] += factor * x[i]. */
__attribute__((always_inline)) static inline void add_multiples(ulong *sums,
                                                                const xo_fixed_factor *factor,
                                                                const ulong *x, size_t count,
                                                                xo_poisson_binomial *rings) {
    const bool minus = factor->negative;
    take_steps(
        rings,
        (run){sums, sums, factor->size, minus ? ZERO : x, minus ? x : ZERO, 1, 1, !minus, minus},
        count);
}

void xo_poisson_binomial_add_prize(ulong *sum, const xo_fixed_factor *weight,
                                   const xo_fixed_factor *prizes, xo_poisson_binomial *rings) {
    const xo_fixed_band *others = &rings->others;
    ulong mean[XO_MOST_LIMBS];
    set_zero(mean, rings->limbs);
    for (size_t k = others->low; k < others->end; k++) {
        add_multiples(mean, &prizes[k], entry(rings, others, k), 1, rings);
    }
    add_multiples(sum, weight, mean, 1, rings);
}

void xo_poisson_binomial_add_places(ulong *sums, const xo_fixed_factor *weight,
                                    xo_poisson_binomial *rings) {
    const xo_fixed_band *others = &rings->others;
    if (others->low < others->end) {
        add_multiples(sums + others->low * rings->limbs, weight, entry(rings, others, others->low),
                      others->end - others->low, rings);
    }
}
