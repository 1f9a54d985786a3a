/* The steps that state a proof or a refutation (docs/reference/certificates/induction.md). Each
 * function gives 0 when nothing is being traced. */
#ifndef XO_PROOFS_WITNESS_INDUCTION_H
#define XO_PROOFS_WITNESS_INDUCTION_H

#include "proofs/problem.h"

/* `induction` is one of the problem's quantifiers, or NULL when the proof needed none. */
xo_step xo_witness_identity(const xo_problem *problem, const xo_quantifier *induction,
                            size_t base_cases, const xo_context *ctx);

/* The value of a quantified variable, of an unknown number, or of an unknown function at its
 * arguments. A function's value with NULL arguments holds wherever no other is given. */
typedef struct {
    uint32_t symbol;
    const fmpq *arguments; /* as many as the symbol's arity */
    const fmpq *value;
} xo_witness_value;

/* Every unknown that an assumption names needs a value, and a function one with NULL arguments. */
xo_step xo_witness_counterexample(const xo_problem *problem, const xo_witness_value *values,
                                  size_t count, const fmpq_t left, const fmpq_t right,
                                  const xo_context *ctx);

#endif
