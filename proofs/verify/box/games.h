/* The jets of chains and of ICM. Each function gives those of one step, from those of the steps
 * that it names. NULL, or a NULL jet, is a failure that a smaller box may mend. */
#ifndef VF_BOX_GAMES_H
#define VF_BOX_GAMES_H

#include "proofs/verify/box/function.h"

/* Whether the step is small and plain enough for the functions below. */
bool vf_can_follow_game(const vf_step *step);

const jet *vf_chain_jets(const vf_function *f, const vf_step *step);    /* of its numbers */
const jet *vf_solution_jets(const vf_function *f, const vf_step *step); /* at each state */
jet vf_answer_jet(const vf_function *f, const vf_step *step);
jet vf_equity_jet(const vf_function *f, const vf_step *step); /* also of a `finish` */

#endif
