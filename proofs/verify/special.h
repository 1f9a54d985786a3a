/* The special functions and their derivatives, for other rules. */
#ifndef VF_SPECIAL_H
#define VF_SPECIAL_H

#include "proofs/verify/formula.h"

/* Bounds on the function that a step of that kind applies. */
num vf_special(const char *kind, num x);

/* Bounds on its derivative. NULL for any other kind, and for digamma, harmonic and zeta. */
num vf_special_slope(const char *kind, num x);

#endif
