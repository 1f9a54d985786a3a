/* Tails as integrals, for those whose sums are long. docs/reference/certificates/distributions.md
 * derives the bounds. */
#ifndef VF_DENSITY_H
#define VF_DENSITY_H

#include "proofs/verify/distribution/terms.h"

/* g(s) = (1 + p s)^alpha (1 + q s)^beta exp(gamma s), from s = 0 for as long as both bases are
 * positive. gamma q is 0. */
typedef struct {
    num alpha, p, beta, q, gamma;
    num terms; /* of the tail's sum, for each unit of s */
} vf_density;

/* The integral of g; NULL where the sum is the better way. */
num vf_integral(vf_density g);

#endif
