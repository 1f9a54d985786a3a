/* How many clocks have rung at one time, in the fixed point of fixed.h. */
#ifndef XO_MODELS_ICM_TALLY_H
#define XO_MODELS_ICM_TALLY_H

#include "models/icm/fixed.h"

/* A share with a sign. */
typedef struct {
    ulong *size;
    bool negative;
} xo_factor;

/* Levels by count: those from `low` to before `end` are kept, and the rest are taken as zero. */
typedef struct {
    ulong *levels;
    size_t low;
    size_t end;
} xo_band;

typedef struct {
    size_t limbs;
    size_t players;
    size_t places;
    slong negligible_bits; /* a level at either end is dropped when below 2^this units */
    size_t most_end;       /* counts from here on are not followed */
    xo_band all;           /* the chance that so many have rung */
    xo_band others;        /* the same, with one player's clock silent */
    uint64_t steps;        /* taken since the start */
} xo_tally;

void xo_tally_init(xo_tally *tally, size_t players, size_t places, size_t limbs,
                   slong negligible_bits);
void xo_tally_clear(xo_tally *tally);

void xo_tally_start(xo_tally *tally, size_t most_end);

/* Adds a clock that has rung with the chance `rung`, a share. */
void xo_tally_add(xo_tally *tally, const ulong *rung);

/* Sets `others` for a clock that was added, for counts below the places. If it has rung with a
 * chance of a half or more, every count must have been followed. */
void xo_tally_silence(xo_tally *tally, const ulong *rung);

/* These bound the error of one step with a rounded share, and that of any one level of `others`
 * against the exact chance for the shares that were added. */
void xo_tally_step_error(mag_t error, const xo_tally *tally);
void xo_tally_level_error(mag_t error, const xo_tally *tally);

/* sum += weight * the mean prize over `others`. */
void xo_tally_add_prize(ulong *sum, const xo_factor *weight, const xo_factor *prizes,
                        xo_tally *tally);

/* sums[k] += weight * others[k]. */
void xo_tally_add_places(ulong *sums, const xo_factor *weight, xo_tally *tally);

static inline bool xo_share_is_likely(const ulong *share, size_t limbs) {
    return share[limbs - 1] >> (FLINT_BITS - 1);
}

#endif
