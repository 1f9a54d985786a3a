/* A second try for one imprecise step, with only the arithmetic that it rests on made sharper.
 * Telling 1/2 + 3^-20000 from 1/2 takes more bits than every step of a file could be given. */
#ifndef VF_SHARPEN_H
#define VF_SHARPEN_H

#include "proofs/verify/step.h"

/* For the step under way, after it has failed as imprecise. */
bool vf_sharpen(vf_step *step);

#endif
