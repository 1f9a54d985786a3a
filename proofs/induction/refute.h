/* The search for a counterexample, by exact evaluation. */
#ifndef XO_PROOFS_INDUCTION_REFUTE_H
#define XO_PROOFS_INDUCTION_REFUTE_H

#include "proofs/induction/proof.h"
#include "proofs/problem.h"

typedef enum { XO_SEARCH_NEAR, XO_SEARCH_FAR } xo_search_reach;

/* Sets the verdict if it refutes the statement. If not, and it met values where a side is
 * undefined, it adds a line that says so. It fails only when the work is stopped. */
bool xo_refute(xo_proof *proof, const xo_problem *problem, xo_search_reach reach, xo_context *ctx);

#endif
