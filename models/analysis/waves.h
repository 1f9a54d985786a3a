/* A function as a sum of waves, A(x) cos(w x) + B(x) sin(w x), whose amplitudes do not swing. */
#ifndef XO_MODELS_ANALYSIS_WAVES_H
#define XO_MODELS_ANALYSIS_WAVES_H

#include "models/analysis/expansion.h"

typedef struct {
    xo_fn *half_turns;    /* w / pi: constant, at least 0, and over whole numbers at most 1 */
    xo_fn *amplitudes[2]; /* of the cosine and the sine */
} xo_wave;

/* No two have the same w. Release with xo_free(waves.items). */
typedef XO_ARRAY(xo_wave) xo_waves;

/* The function is in variable 0. A part that swings in any other way stays in an amplitude. */
bool xo_waves_of(xo_waves *out, xo_analysis *a, xo_fn *f, bool whole);

/* The amplitude for w = 0. */
xo_fn *xo_waves_steady(xo_analysis *a, const xo_waves *waves);

/* Of a total, XO_SWINGS also says that it does not fall without bound, and XO_DIVERGES leaves that
 * open. */
typedef enum { XO_SETTLES, XO_RISES, XO_FALLS, XO_SWINGS, XO_DIVERGES } xo_trend;

/* What the function does in the end: XO_SETTLES says that it tends to 0. */
bool xo_waves_trend(xo_trend *trend, xo_analysis *a, const xo_waves *waves);

/* What its sum or integral does. XO_SETTLES only says that nothing shows it to diverge. */
bool xo_waves_total_trend(xo_trend *trend, xo_analysis *a, const xo_waves *waves);

#endif
