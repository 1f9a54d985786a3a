/* Choosing values for the unknowns that meet the assumptions. */
#ifndef XO_PROOFS_INDUCTION_TRIAL_H
#define XO_PROOFS_INDUCTION_TRIAL_H

#include "proofs/induction/values.h"

void xo_trial_init(xo_trial *trial, const xo_problem *problem);
void xo_trial_clear(xo_trial *trial);

/* An algebra that takes its unknowns and its work from the trial. */
xo_algebra *xo_trial_begin(xo_trial *trial);
void xo_trial_end(xo_algebra *a);

/* Chooses the usual values; round 0 takes the simplest. False if none were found. */
bool xo_trial_choose(xo_trial *trial, size_t round);

/* Gives the points in the table values of their own. False if none could be changed. */
bool xo_trial_vary(xo_trial *trial, size_t round);

#endif
