/* The three kinds of work in a proof, each done in an algebra of its own. */
#ifndef XO_PROOFS_INDUCTION_CASES_H
#define XO_PROOFS_INDUCTION_CASES_H

#include "proofs/induction/form.h"
#include "proofs/induction/proof.h"

/* The statement, with some variables held at a base case. */
typedef struct {
    bool held[XO_FIRST_OPEN];
    slong steps[XO_FIRST_OPEN]; /* from the start of the range */
    int depth;                  /* of its lines */
} xo_proof_goal;

typedef struct {
    const xo_problem *problem;
    xo_proof *proof;
    xo_nf_style style;
    slong work;                    /* that is left */
    char reason[XO_MESSAGE_BYTES]; /* why the last case failed */
} xo_prover;

/* Both sides have a value throughout the ranges. The others rely on this. */
bool xo_case_defined(xo_prover *prover, bool wants_signs);

/* The sides are equal as they stand. */
bool xo_case_direct(xo_prover *prover, const xo_proof_goal *goal, const char *label);

/* The goal passes from n to n + 1, once n is at or past the last of that many base cases. */
bool xo_case_step(xo_prover *prover, const xo_proof_goal *goal, size_t quantifier, slong bases);

/* The number of values in the range if it is a fixed one, and else -1. */
slong xo_case_count(xo_prover *prover, const xo_proof_goal *goal, size_t quantifier);

/* Adds a line that names the held variables' values. */
void xo_case_heading(xo_prover *prover, const xo_proof_goal *goal);

#endif
