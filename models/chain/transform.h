/* The generating function E z^T of a walk's total, as a straight-line program in complex doubles,
 * with one bound on its rounding for all points of a circle. */
#ifndef XO_MODELS_CHAIN_TRANSFORM_H
#define XO_MODELS_CHAIN_TRANSFORM_H

#include "models/chain/walk.h"
#include "numeric/lanes.h"

#include <acb.h>

/* So many points are evaluated side by side. */
enum { XO_POINTS = 64, XO_VECTORS = XO_POINTS / XO_LANES };

typedef struct {
    double re, im;
} xo_complex;

typedef struct {
    xo_lanes re[XO_VECTORS], im[XO_VECTORS];
} xo_points;

static inline xo_complex xo_complex_mul(xo_complex a, xo_complex b) {
    return (xo_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline xo_complex xo_points_get(const xo_points *points, size_t i) {
    return (xo_complex){points->re[i / XO_LANES][i % XO_LANES],
                        points->im[i / XO_LANES][i % XO_LANES]};
}

static inline void xo_points_set(xo_points *points, size_t i, xo_complex value) {
    points->re[i / XO_LANES][i % XO_LANES] = value.re;
    points->im[i / XO_LANES][i % XO_LANES] = value.im;
}

/* Vectors that straddle lines of the cache are slow. The store has one more than are needed. */
static inline xo_points *xo_points_align(void *store) {
    return (void *)((char *)store + -(uintptr_t)store % sizeof(xo_lanes));
}

/* The operands and the result are registers, of which 0 holds zero. */
typedef struct {
    enum {
        XO_ADD_TERM,    /* chance z^amount + addend, where `left` is the amount's index */
        XO_ADD_PRODUCT, /* left right + addend */
        XO_REPEAT,      /* 1 / (1 - addend) */
    } kind;
    uint32_t result, left, right, addend;
    const xo_number *exact_chance; /* in the walk */
    double chance;
} xo_transform_step;

typedef struct {
    XO_ARRAY(xo_transform_step) steps; /* none when the walk is too large */
    XO_ARRAY(fmpz) amounts; /* index 0 has no amount: its power multiplies the whole function */
    uint32_t registers;
} xo_transform;

/* Fills a zeroed one, which the walk outlives. Clear it after a failure too. */
bool xo_transform_init(xo_transform *transform, const xo_walk *walk, xo_context *ctx);
void xo_transform_clear(xo_transform *transform);

/* The relative error that bases[i] turns[i] may have, in units of 2^-53. */
enum { XO_POWER_ROUNDINGS = 9 };

/* At each point, z^amounts[i] is bases[i] turns[i]. The result is one of the registers, which
 * start as zeros. For each XO_REPEAT, `peaks` keeps the largest squared modulus so far. */
xo_points *xo_transform_run(xo_points *registers, double *peaks, const xo_transform *transform,
                            const xo_points *bases, const xo_complex *turns);

/* Wherever |z^amounts[i]| is moduli[i] or 0, a run is at most `size` and errs by at most `error`;
 * both may be infinite. With `peaks` this holds for the runs that made them, and is sharper. */
void xo_transform_bound(mag_t size, mag_t error, const xo_transform *transform, arb_srcptr moduli,
                        const double *peaks);

/* The function in balls, at one point with these powers. */
void xo_transform_enclose(acb_t out, const xo_transform *transform, acb_srcptr powers,
                          slong precision);

#endif
