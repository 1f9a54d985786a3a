/* The steps of a certificate as a function of some `allowed` steps, to be bounded over a box. */
#ifndef VF_FUNCTION_H
#define VF_FUNCTION_H

#include "proofs/verify/box/jet.h"
#include "proofs/verify/step.h"

typedef struct {
    vf_step *steps; /* from the first input up to the step under way */
    size_t count;
    const vf_step **inputs;
    size_t input_count;
    const char *value; /* the operand */
    bool *moves; /* for each step: it rests on an input, and the value or a comparison on it */
    const jet **found; /* in an evaluation: the jets of each step that moves */
} vf_function;

/* The inputs and the value are set. It is to be cleared also after a failure. */
bool vf_function_init(vf_function *f);
void vf_function_clear(vf_function *f);

/* f->count for a step that is not among them. */
size_t vf_place_of(const vf_function *f, const vf_step *step);

/* In an evaluation: the jet of an operand, and those of a data step. */
jet vf_operand_jet(const vf_function *f, const char *word);
const jet *vf_step_jets(const vf_function *f, const vf_step *step);

#endif
