/* Vectors of doubles. A kernel is inlined twice: once as it is, and once for wide instructions.
 * Every machine does the same operations in the same order, whatever the length of its vectors. */
#ifndef XO_NUMERIC_LANES_H
#define XO_NUMERIC_LANES_H

#include <stdbool.h>
#include <stdint.h>

enum { XO_LANES = 4 };
typedef double xo_lanes
    __attribute__((vector_size(XO_LANES * sizeof(double)), aligned(sizeof(double)), may_alias));
typedef int64_t xo_lane_mask __attribute__((vector_size(sizeof(xo_lanes))));

#define XO_INLINE __attribute__((always_inline)) static inline

#ifdef __x86_64__
#define XO_WIDE_TARGET __attribute__((target("avx2")))
#else
#define XO_WIDE_TARGET
#endif

static inline bool xo_has_wide_lanes(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

#endif
