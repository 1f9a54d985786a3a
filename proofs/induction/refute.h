/* The search for a counterexample, by exact evaluation. */
#ifndef XO_PROOFS_INDUCTION_REFUTE_H
#define XO_PROOFS_INDUCTION_REFUTE_H

#include "proofs/induction/proof.h"
#include "proofs/problem.h"

typedef enum { XO_SEARCH_NEAR, XO_SEARCH_FAR } xo_search_reach;

/* Whether it refuted the statement. If not, and it met values where a side is undefined, it adds
 * a line that says so. */
bool xo_refute(xo_proof *proof, const xo_problem *problem, xo_search_reach reach,
               const xo_context *ctx);

#endif
