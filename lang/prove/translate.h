/* From a prove statement to the explicit problem. */
#ifndef XO_LANG_PROVE_TRANSLATE_H
#define XO_LANG_PROVE_TRANSLATE_H

#include "lang/machine/evaluator.h"
#include "proofs/problem.h"

/* The problem gets all of the sheet's assumptions. A part that a proof cannot hold is
 * XO_UNDECIDED. */
bool xo_problem_translate(xo_problem *problem, const xo_formula *statement,
                          xo_evaluator *evaluator);

#endif
