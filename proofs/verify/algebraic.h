/* Equality of algebraic numbers, which bounds alone cannot show. */
#ifndef VF_ALGEBRAIC_H
#define VF_ALGEBRAIC_H

#include "proofs/verify/step.h"

/* Whether `gap`, which holds the difference of its two operands, is so small that they are equal.
 */
bool vf_sides_are_equal(const vf_step *comparison, const vf_number *gap);

/* The same for the bounds that a step's rule has found, and the fraction that it states. */
bool vf_step_is_fraction(const vf_step *step, const vf_number *stated);

#endif
