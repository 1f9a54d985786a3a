/* The step that states a proof or a refutation (docs/reference/certificates/induction.md). */
#ifndef XO_PROOFS_WITNESS_INDUCTION_H
#define XO_PROOFS_WITNESS_INDUCTION_H

#include "proofs/induction/proof.h"
#include "proofs/problem.h"

/* 0 when the statement is unproved or cannot be stated, or there is no trace. `name` says what
 * the formulas were read from, which the step repeats if they are `restated`. */
xo_step xo_record_proof(const xo_proof *proof, const xo_problem *problem, const char *name,
                        bool restated, const xo_context *ctx);

#endif
