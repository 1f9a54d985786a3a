/* Arithmetic on several numbers side by side. KERNEL_AVX2 chooses the instructions, and
 * KERNEL_TWOFOLD makes each number the sum of two doubles. Short of underflow, add, multiply and
 * divide each err by at most UNIT of the result that the operands' sizes would give. */
#ifndef XO_NUMERIC_CLOCKS_LANES_H
#define XO_NUMERIC_CLOCKS_LANES_H

#include "numeric/clocks/clocks.h"

#include <float.h>

_Static_assert(FLT_EVAL_METHOD == 0 && DBL_MANT_DIG == XO_CLOCKS_PLAIN_BITS,
               "each operation must round once, to an IEEE double");

#ifdef __FAST_MATH__
#error "the error bounds count the operations as they are written"
#endif

#ifdef KERNEL_AVX2
#include <immintrin.h>
#define TARGET __attribute__((target("avx2,fma")))
enum { LANES = 4 };
#else
#define TARGET
enum { LANES = 2 };
#endif

#define INLINE TARGET __attribute__((always_inline)) static inline

typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double))));
typedef int64_t lane_mask __attribute__((vector_size(sizeof(lanes))));

INLINE lanes broadcast(double x) {
    return x - (lanes){0};
}

INLINE lanes choose(lane_mask mask, lanes yes, lanes no) {
    return (lanes)((mask & (lane_mask)yes) | (~mask & (lane_mask)no));
}

INLINE lanes lesser(lanes a, lanes b) {
    return choose(a < b, a, b);
}

INLINE lanes greater(lanes a, lanes b) {
    return choose(a > b, a, b);
}

INLINE lanes absolute(lanes x) {
    return (lanes)((lane_mask)x & INT64_MAX);
}

INLINE double largest_lane(lanes x) {
    double largest = x[0];
    for (int lane = 1; lane < LANES; lane++) {
        largest = x[lane] > largest ? x[lane] : largest;
    }
    return largest;
}

INLINE bool all_below(lanes x, double limit) {
#ifdef KERNEL_AVX2
    return _mm256_movemask_pd((lanes)(x >= broadcast(limit))) == 0;
#else
    return largest_lane(x) < limit;
#endif
}

/* a * b + c, with one rounding or two. */
INLINE lanes fuse(lanes a, lanes b, lanes c) {
#ifdef KERNEL_AVX2
    return _mm256_fmadd_pd(a, b, c);
#else
    return a * b + c;
#endif
}

#ifdef KERNEL_TWOFOLD

static const double UNIT = 0x1p-100;

typedef struct {
    lanes high;
    lanes low;
} value;

INLINE value make_value(lanes high, lanes low) {
    return (value){high, low};
}

INLINE lanes low_part(value x) {
    return x.low;
}

/* Exactly a * b - product, for the rounded product. */
INLINE lanes product_error(lanes a, lanes b, lanes product) {
#ifdef KERNEL_AVX2
    return fuse(a, b, -product);
#else
    const double splitter = 0x1p27 + 1; /* Dekker's halves multiply without rounding */
    const lanes a_high = a * splitter - (a * splitter - a);
    const lanes b_high = b * splitter - (b * splitter - b);
    const lanes a_low = a - a_high;
    const lanes b_low = b - b_high;
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
#endif
}

/* Exact when `small` is the smaller. After cancellation it errs by a few roundings of `small`. */
INLINE value normalise(lanes large, lanes small) {
    const lanes high = large + small;
    return (value){high, small - (high - large)};
}

INLINE value loose_product(value a, value b) {
    const lanes high = a.high * b.high;
    const lanes error = product_error(a.high, b.high, high);
    return (value){high, fuse(a.high, b.low, fuse(a.low, b.high, error))};
}

INLINE value add(value a, value b) {
    const lanes high = a.high + b.high;
    const lanes from_b = high - a.high;
    const lanes error = (a.high - (high - from_b)) + (b.high - from_b);
    return normalise(high, error + (a.low + b.low));
}

INLINE value multiply(value a, value b) {
    const value product = loose_product(a, b);
    return normalise(product.high, product.low);
}

INLINE value multiply_add(value a, value b, value c) {
    return add(loose_product(a, b), c);
}

INLINE value divide(value a, value b) {
    const lanes first = a.high / b.high;
    const lanes product = first * b.high;
    const lanes rest = a.high - product - product_error(first, b.high, product);
    return normalise(first, (rest + a.low - first * b.low) / b.high);
}

#else

static const double UNIT = 0x1p-53;

typedef struct {
    lanes high;
} value;

INLINE value make_value(lanes high, lanes low) {
    (void)low;
    return (value){high};
}

INLINE lanes low_part(value x) {
    (void)x;
    return broadcast(0);
}

INLINE value add(value a, value b) {
    return (value){a.high + b.high};
}

INLINE value multiply(value a, value b) {
    return (value){a.high * b.high};
}

INLINE value multiply_add(value a, value b, value c) {
    return (value){fuse(a.high, b.high, c.high)};
}

INLINE value divide(value a, value b) {
    return (value){a.high / b.high};
}

#endif

INLINE value constant(double x) {
    return make_value(broadcast(x), broadcast(0));
}

INLINE value spread(xo_twofold x) {
    return make_value(broadcast(x.high), broadcast(x.low));
}

#endif
