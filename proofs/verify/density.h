/* The densities of the beta and gamma distributions, and their integrals over short pieces. */
#ifndef VF_DENSITY_H
#define VF_DENSITY_H

#include "proofs/verify/formula.h"

/* g(s) = (1 + p s)^alpha (1 + q s)^beta exp(gamma s), from s = 0 for as long as both bases are
 * positive. gamma q is 0. */
typedef struct {
    num alpha, p, beta, q, gamma;
    num terms; /* of the tail's sum, for each unit of s */
} vf_density;

/* The same function, seen from s on and divided by its value there. */
vf_density vf_density_moved(vf_density g, num s);

num vf_density_at(vf_density g, num s);

/* The derivative of log g at 0. */
num vf_density_slope(vf_density g);

/* The length over which log g falls by about so much, as bounds of no width. */
num vf_density_fall_length(vf_density g, long fall);

/* The integral from 0 to h, from so many orders of its Taylor series; NULL if h is too long. */
num vf_density_piece(vf_density g, num h, long orders);

#endif
