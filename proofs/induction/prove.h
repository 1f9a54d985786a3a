/* Proving or refuting an identity. docs/guide/proofs.md gives the rules. */
#ifndef XO_PROOFS_INDUCTION_PROVE_H
#define XO_PROOFS_INDUCTION_PROVE_H

#include "proofs/induction/proof.h"
#include "proofs/problem.h"

/* Fails only on a statement that is bad input, or when the work is stopped. */
bool xo_prove(xo_proof *proof, const xo_problem *problem, xo_context *ctx);

/* The same for a caller that has no use for a counterexample. */
bool xo_try_to_prove(bool *proved, const xo_problem *problem, xo_context *ctx);

#endif
