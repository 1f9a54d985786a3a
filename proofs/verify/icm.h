/* The two ways in which the verifier finds ICM values; docs/reference/certificates/icm.md derives
 * both. */
#ifndef VF_ICM_H
#define VF_ICM_H

#include "proofs/verify/step.h"

/* Players with equal stacks. */
typedef struct {
    const vf_number *stack;
    size_t players;
} vf_icm_group;

/* The sets of players of each size below `sizes`, counted by their chips. The stacks are positive
 * fractions. NULL when that takes more work than is allowed. */
typedef struct vf_icm_sets vf_icm_sets;
vf_icm_sets *vf_icm_sets_new(const vf_icm_group *groups, size_t count, size_t sizes, double work);
void vf_icm_sets_free(vf_icm_sets *sets);

/* sums[j] is the sum, over sets of j other players, of stack / (the chips outside the set). */
void vf_icm_sums(vf_number *sums, const vf_icm_sets *sets, const mpq_t stack);

/* Encloses the chance that a player of group g takes place k + 1 in item g * places + k, for
 * positive stacks and 1 <= places <= players. NULL when that is past the limit of work. */
vf_number *vf_icm_chances(const vf_icm_group *groups, size_t count, size_t places, long accuracy);

#endif
