/* A verdict, with the lines of its proof or its counterexample. */
#ifndef XO_PROOFS_INDUCTION_PROOF_H
#define XO_PROOFS_INDUCTION_PROOF_H

#include "numeric/number.h"

typedef enum { XO_PROVED, XO_REFUTED, XO_UNPROVED } xo_proof_verdict;

/* A line for a person, such as {0, "base", "n = 0: both sides are 0"}. */
typedef struct {
    int depth; /* above 0 inside a lemma or an inner induction */
    char *label;
    char *text;
} xo_proof_line;

/* Such as "n" and 2, or "p(0)" and 1/2. */
typedef struct {
    char *name;
    fmpq_t value;
} xo_assignment;

enum { XO_MOST_POINT_ARGUMENTS = 4 };

/* The value of a quantified variable, of an unknown number, or of an unknown function. */
typedef struct {
    uint32_t symbol;
    bool at_point; /* of a function: at these arguments; otherwise wherever no other is given */
    slong arguments[XO_MOST_POINT_ARGUMENTS];
    fmpq_t value;
} xo_symbol_value;

/* What a verifier needs beside the problem. */
typedef struct {
    size_t quantifier;                /* of a proof: that of its outermost induction */
    slong base_cases;                 /* of that induction, or 0 if the proof needs none */
    XO_ARRAY(xo_symbol_value) values; /* of a counterexample */
} xo_proof_witness;

/* A zeroed one is safe to clear. */
typedef struct {
    xo_proof_verdict verdict;
    XO_ARRAY(xo_proof_line) lines; /* the proof, or why none was found */
    XO_ARRAY(xo_assignment)
    counterexample; /* the variables and unknowns, then "left" and "right" */
    xo_proof_witness witness;
    xo_step step; /* that states the verdict in the trace; 0 when unproved or not tracing */
} xo_proof;

void xo_proof_clear(xo_proof *proof);

XO_PRINTF(4)
void xo_proof_say(xo_proof *proof, int depth, const char *label, const char *format, ...);

/* Moves the lines of `first` to the start of the proof. */
void xo_proof_put_first(xo_proof *proof, xo_proof *first);

/* Keeps only the first lines. */
void xo_proof_unsay(xo_proof *proof, size_t count);

#endif
