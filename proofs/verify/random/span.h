/* A set of numbers that holds some values: those from `least` to `greatest` that are origin +
 * k step for a whole k. Each result holds every value that its operation can give. */
#ifndef VF_RANDOM_SPAN_H
#define VF_RANDOM_SPAN_H

#include "proofs/verify/formula.h"

/* A zeroed one is empty. An end may be infinite, and a step that is no fraction says nothing. */
typedef struct {
    num least, greatest, origin, step;
    vf_number *owned; /* by a place that vf_span_store has filled */
} vf_span;

#define VF_EMPTY ((vf_span){0})

/* Keeps a copy at that place, which outlasts the formulas. Storing VF_EMPTY frees it. */
void vf_span_store(vf_span *place, vf_span span);

num vf_infinity(void);

vf_span vf_span_point(num x);
vf_span vf_span_wholes(num least, num greatest);
vf_span vf_span_all(void);

vf_span vf_span_join(vf_span a, vf_span b);
vf_span vf_span_add(vf_span a, vf_span b);
vf_span vf_span_mul(vf_span a, vf_span b);
vf_span vf_span_max(vf_span a, vf_span b);

/* The sums of n values of x, for each n in `counts`. */
vf_span vf_span_repeat(vf_span counts, vf_span x);

/* Whether one of its numbers may stand in that relation to the bound. */
bool vf_span_meets(vf_span span, unsigned relation, num bound);

/* The greatest fraction of which both are whole multiples. */
void vf_common_step(mpq_t out, const mpq_t a, const mpq_t b);

#endif
