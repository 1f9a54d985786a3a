/* The masses and tails of the named distributions, for other rules. */
#ifndef VF_DISTRIBUTIONS_H
#define VF_DISTRIBUTIONS_H

#include "proofs/verify/formula.h"

/* The value of a step such as `binom_cdf`, from the name of its family, its ending and its
 * arguments, which are checked. With `exact` it is a fraction where the limits allow. NULL after a
 * failure. */
num vf_family_chance(const char *name, const char *ending, num k, const vf_number *parameters,
                     bool exact);

/* The same for `beta_cdf`, or with no b for `gamma_cdf` or `gamma_sf`. NULL too if x is. */
num vf_incomplete(const char *kind, num x, num a, num b, bool exact);

#endif
