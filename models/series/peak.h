/* A guess at the largest value of a term in the normal form of similar.h. It decides only how much
 * is added and how precisely, and never a bound. */
#ifndef XO_MODELS_SERIES_PEAK_H
#define XO_MODELS_SERIES_PEAK_H

#include "models/series/series.h"

enum { XO_MOST_CANCELLED_BITS = 1 << 22 };

/* A zeroed one is ready to fill. */
typedef struct {
    fmpz_t at;
    mag_t size;
    slong cancelled; /* bits that terms of both signs around it may lose, or one past the most */
} xo_peak;

/* `last` is the last n, or NULL. Gives the bits of the largest n or offset that matters. */
slong xo_peak_find(xo_peak *best, const xo_series_term *term, const fmpz *last);

#endif
