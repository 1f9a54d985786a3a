/* Races of exponential clocks, in floating point with proven errors (docs/methods/icm-bounds.md).
 *
 * At time t, a clock of rate s has x = s t, and is still silent with chance q = exp(-x). With G the
 * mean of prizes[number of other clocks that have rung], a kernel sums w x q G over the times,
 * where w is the weight of a time. */
#ifndef XO_NUMERIC_CLOCKS_CLOCKS_H
#define XO_NUMERIC_CLOCKS_CLOCKS_H

#include "exact/context.h"

enum {
    XO_CLOCKS_PLAIN_BITS = 53, /* an operation errs by at most 2^-bits of its result */
    XO_CLOCKS_TWOFOLD_BITS = 100,
    XO_CLOCKS_RANGE_BITS = 600, /* each x is zero, or between 2^-this and 2^this */
    XO_CLOCKS_MOST_CUT_BITS = 140,
    XO_CLOCKS_MOST_BLUR_BITS = 14, /* x_error * clocks and prize_error are at most 2^-this */
};

/* high + low, where low is at most 2^-53 of high, and is zero for a plain kernel. */
typedef struct {
    double high;
    double low;
} xo_twofold;

typedef struct {
    const xo_twofold *rates; /* of the wanted clocks, for each variant in turn */
    size_t wanted;
    size_t variants;               /* races that differ only in those rates, and share their work */
    const xo_twofold *other_rates; /* of the clocks that get no total */
    size_t others;
    const xo_twofold *prizes; /* from -1 to 1; those past the last are zero */
    size_t places;
    const xo_twofold *times;   /* quickest when neighbours are close */
    const xo_twofold *weights; /* from 0 to 2^10 */
    size_t time_count;
    double x_error;     /* relative, of a rate and a time together */
    double prize_error; /* relative, of a prize and a weight together */
    int cut_bits;       /* chances below 2^-this are left out, and counted as error */
} xo_race;

typedef struct {
    xo_twofold sum;
    double error;
} xo_race_total;

/* One total for each of `rates`, over one of `parts` interleaved shares of the times. */
typedef bool (*xo_race_kernel)(xo_race_total *totals, const xo_race *race, size_t part,
                               size_t parts, xo_context *ctx);

bool xo_race_plain(xo_race_total *totals, const xo_race *race, size_t part, size_t parts,
                   xo_context *ctx);
bool xo_race_twofold(xo_race_total *totals, const xo_race *race, size_t part, size_t parts,
                     xo_context *ctx);

#ifdef __x86_64__
bool xo_race_plain_avx2(xo_race_total *totals, const xo_race *race, size_t part, size_t parts,
                        xo_context *ctx);
bool xo_race_twofold_avx2(xo_race_total *totals, const xo_race *race, size_t part, size_t parts,
                          xo_context *ctx);
#endif

/* The quickest kernel that this processor can run. */
xo_race_kernel xo_race_fastest(bool twofold);

#endif
