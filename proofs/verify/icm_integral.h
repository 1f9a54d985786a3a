/* Bounds on the Independent Chip Model, from the trapezoid rule on its integral
 * (docs/reference/certificates/icm.md). Both functions take positive stacks and 1 <= places <=
 * players, and give NULL past the limit of work. */
#ifndef VF_ICM_INTEGRAL_H
#define VF_ICM_INTEGRAL_H

#include "proofs/verify/number.h"

/* Players with equal stacks. */
typedef struct {
    const vf_number *stack;
    size_t players;
} vf_stack_group;

/* Item g * places + k encloses the chance that a player of group g takes place k + 1. */
vf_number *vf_icm_chances(const vf_stack_group *groups, size_t count, size_t places, long accuracy);

/* Item g encloses the mean prize of a player of group g. */
vf_number *vf_icm_equities(const vf_stack_group *groups, size_t count, const vf_number *prizes,
                           size_t places, long accuracy);

#endif
