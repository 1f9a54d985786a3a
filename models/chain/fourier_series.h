/* Bounds on a walk's cdf in a window of totals, from its damped Fourier series and the band-limited
 * minorant and majorant of Graham and Vaaler. docs/methods/totals.md derives them. */
#ifndef XO_MODELS_CHAIN_FOURIER_SERIES_H
#define XO_MODELS_CHAIN_FOURIER_SERIES_H

#include "models/chain/transform.h"

/* The frequencies are summed in 2^XO_BLOCK_BITS blocks. */
enum { XO_BLOCK_BITS = 12, XO_MOST_MOMENTS = 8, XO_LEAST_DAMPING = 4, XO_MOST_DAMPING = 64 };

typedef struct {
    const xo_transform *transform;
    const fmpz *low, *high; /* the window */
    const fmpz *period;     /* above high */
    ulong damping;          /* the logarithm of what one period damps by */
    int bits;               /* of the number of frequencies; from XO_BLOCK_BITS to 40 */
    size_t moments;         /* terms of each block's Taylor series about the window's middle */
    bool long_play;         /* the lowest frequencies, where loops cancel, are found in balls */
} xo_fourier_plan;

/* The most bits at which XO_MOST_MOMENTS serve the window. */
int xo_fourier_most_bits(const xo_fourier_plan *plan);

/* About what rounding adds to each bound at the top of the window; it may be infinite. */
double xo_fourier_rounding(const xo_fourier_plan *plan);

typedef struct xo_fourier_series xo_fourier_series;

/* The plan and its numbers outlive the series. `*out` is set after a failure too. */
bool xo_fourier_series_new(xo_fourier_series **out, const xo_fourier_plan *plan, xo_context *ctx);
void xo_fourier_series_free(xo_fourier_series *series);

/* A bound on the cdf at a total of the window. It may lie outside [0, 1], or be infinite. */
void xo_fourier_series_bound(arf_t out, const xo_fourier_series *series, const fmpz_t total,
                             bool upper);

/* Turns bounds on each value of the transform into those on the sum of the terms. */
void xo_fourier_bound_terms(mag_t size, mag_t error, const xo_fourier_plan *plan);

#endif
