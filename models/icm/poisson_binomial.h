/* The distribution of the number of clocks that have rung at one time (see quadrature.h), which
 * is Poisson binomial, in fixed point.
 *
 * A number has two or more limbs, least first. An entry is signed and lies in [-2, 2); its last
 * place, u = 2^(2 - 64 limbs), is called a unit. A factor is unsigned and lies in [0, 1), so its
 * last place is u / 4. */
#ifndef XO_MODELS_ICM_POISSON_BINOMIAL_H
#define XO_MODELS_ICM_POISSON_BINOMIAL_H

#include "numeric/wide.h"

enum { XO_MOST_LIMBS = 64, XO_FIXED_INTEGER_BITS = 2 };

/* xo_fixed_step for two limbs, where nearly all the time goes. It errs by less than 3 units. */
static inline void xo_fixed_step_of_two(ulong *out, const ulong *base, const ulong *factor,
                                        const ulong *plus, const ulong *minus) {
    ulong high = 0;
    ulong low = 0;
    sub_ddmmss(high, low, plus[1], plus[0], minus[1], minus[0]);
    const ulong negative = (ulong)((slong)high >> (FLINT_BITS - 1));
    const xo_uint128 top = (xo_uint128)factor[1] * high;
    const ulong left = (ulong)((xo_uint128)factor[1] * low >> FLINT_BITS);
    const ulong right = (ulong)((xo_uint128)factor[0] * high >> FLINT_BITS);
    add_ssaaaa(high, low, (ulong)(top >> FLINT_BITS), (ulong)top, base[1], base[0]);
    sub_ddmmss(high, low, high, low, factor[1] & negative, factor[0] & negative);
    add_ssaaaa(high, low, high, low, 0, left);
    add_ssaaaa(high, low, high, low, 0, right);
    out[0] = low;
    out[1] = high;
}

/* out = base + factor * (plus - minus) for entries, within limbs + 1 units. `out` may alias an
 * entry. Products below the top limbs + 1 limbs are left out: together they are under `limbs`
 * units. */
__attribute__((always_inline)) static inline void xo_fixed_step(ulong *out, const ulong *base,
                                                                const ulong *factor,
                                                                const ulong *plus,
                                                                const ulong *minus, size_t limbs) {
    if (limbs <= 2) {
        xo_fixed_step_of_two(out, base, factor, plus, minus);
        return;
    }
    ulong gap[XO_MOST_LIMBS];
    ulong carry = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < limbs; i++) {
        ulong next = 0;
        sub_ddmmss(next, gap[i], 0, plus[i], 0, minus[i]);
        if (i > 0) {
            add_ssaaaa(next, gap[i], next, gap[i], carry, carry);
        }
        carry = next;
    }
    /* A negative gap reads as 2^(64 limbs) too much, which adds the factor to the product. */
    const ulong negative = (ulong)((slong)gap[limbs - 1] >> (FLINT_BITS - 1));
    ulong low = 0;
    ulong middle = 0;
    ulong high = 0;
#pragma GCC unroll 5
    for (size_t column = 0; column <= limbs; column++) {
#pragma GCC unroll 4
        for (size_t i = column; i < limbs; i++) {
            const xo_uint128 product = (xo_uint128)factor[i] * gap[limbs - 1 + column - i];
            add_sssaaaaaa(high, middle, low, high, middle, low, 0, (ulong)(product >> FLINT_BITS),
                          (ulong)product);
        }
        if (column > 0) {
            add_sssaaaaaa(high, middle, low, high, middle, low, 0, 0, base[column - 1]);
            add_sssaaaaaa(high, middle, low, high, middle, low, 0, 0,
                          ~factor[column - 1] & negative);
            out[column - 1] = low;
        }
        low = middle;
        middle = high;
        high = 0;
        if (column == 0) { /* -factor is ~factor + 1 */
            add_ssaaaa(middle, low, middle, low, 0, negative & 1);
        }
    }
}

/* |x| as a factor, rounded down. From 1 up it gives the greatest factor. */
static inline void xo_fixed_from_arf(ulong *factor, const arf_t x, size_t limbs) {
    const slong bits = FLINT_BITS * (slong)limbs;
    const bool whole = arf_cmpabs_2exp_si(x, 0) >= 0;
    memset(factor, whole ? UINT8_MAX : 0, limbs * sizeof(ulong));
    if (!whole && arf_cmpabs_2exp_si(x, -bits) >= 0) {
        const mp_size_t size = ARF_SIZE(x);
        _arf_get_integer_mpn(factor, ARF_HAS_PTR(x) ? ARF_PTR_D(x) : ARF_NOPTR_D(x), size,
                             ARF_EXP(x) + bits);
    }
}

/* A factor with a sign. */
typedef struct {
    ulong *size;
    bool negative;
} xo_fixed_factor;

/* Entries by count: those from `low` to before `end` are kept, and the rest are taken as zero. */
typedef struct {
    ulong *entries;
    size_t low;
    size_t end;
} xo_fixed_band;

typedef struct {
    size_t limbs;
    size_t players;
    size_t places;
    slong negligible_bits; /* an entry at either end is dropped when below 2^this units */
    size_t count_limit;    /* counts from here on are not followed */
    xo_fixed_band all;     /* C[k], the chance that k clocks have rung */
    xo_fixed_band others;  /* y[k], that one given clock is silent and k others have rung */
    uint64_t steps;        /* taken since the start */
} xo_poisson_binomial;

void xo_poisson_binomial_init(xo_poisson_binomial *rings, size_t players, size_t places,
                              size_t limbs, slong negligible_bits);
void xo_poisson_binomial_clear(xo_poisson_binomial *rings);

/* Starts from no clocks. */
void xo_poisson_binomial_start(xo_poisson_binomial *rings, size_t count_limit);

/* Adds a clock that has rung with the chance `rung`, a factor. */
void xo_poisson_binomial_add(xo_poisson_binomial *rings, const ulong *rung);

/* Sets `others` for a clock that was added, for counts below the places. If rung >= 1/2, the
 * count limit must exceed the players. */
void xo_poisson_binomial_remove(xo_poisson_binomial *rings, const ulong *rung);

/* Bounds on the error of one step with a rounded factor, and on that of any entry of `others`
 * against the exact chance for the factors that were added. */
void xo_poisson_binomial_step_error(mag_t error, const xo_poisson_binomial *rings);
void xo_poisson_binomial_entry_error(mag_t error, const xo_poisson_binomial *rings);

/* sum += weight * the mean prize over `others`. */
void xo_poisson_binomial_add_prize(ulong *sum, const xo_fixed_factor *weight,
                                   const xo_fixed_factor *prizes, xo_poisson_binomial *rings);

/* sums[k] += weight * others[k]. */
void xo_poisson_binomial_add_places(ulong *sums, const xo_fixed_factor *weight,
                                    xo_poisson_binomial *rings);

/* Whether a factor is at least 1/2, or an entry is negative. */
static inline bool xo_fixed_top_bit(const ulong *x, size_t limbs) {
    return x[limbs - 1] >> (FLINT_BITS - 1);
}

#endif
