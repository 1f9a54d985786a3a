/* An identity or a counterexample as a theorem of Lean, with tactics that find its proof again. */
#ifndef XO_PROOFS_LEAN_STATEMENT_H
#define XO_PROOFS_LEAN_STATEMENT_H

#include "numeric/trace.h"
#include "proofs/induction/proof.h"
#include "proofs/problem.h"

/* `name` says what the formulas were read from. */
xo_stated_theorem xo_lean_state(const xo_proof *proof, const xo_problem *problem, const char *name);

#endif
