/* A random value, once its step is checked, and what can be found of it
 * (docs/reference/certificates/random.md). Each operand is drawn afresh wherever it stands. */
#ifndef VF_RANDOM_VALUE_H
#define VF_RANDOM_VALUE_H

#include "proofs/verify/random/table.h"
#include "proofs/verify/step.h"

typedef struct vf_random vf_random;

typedef struct {
    num mean, variance;
} vf_moments;

typedef struct {
    /* Fills a table that starts empty. MPFR's precision is above the effort's bits. */
    bool (*table)(vf_table *out, vf_random *x, vf_effort effort);
    /* Each of these is NULL where the table serves. */
    bool (*moments)(vf_moments *out, vf_random *x, vf_effort effort);
    num (*chance)(vf_random *x, unsigned relation, num bound, vf_effort effort);
    void (*free_data)(void *data);
} vf_random_kind;

enum { VF_RANDOM_NUMBERS = 3 };

struct vf_random {
    const vf_random_kind *kind;
    vf_random *operands[2];
    vf_number *numbers; /* VF_RANDOM_NUMBERS of them */
    void *data;
    /* What vf_random_describe was told. */
    vf_span span;
    bool attained;
    vf_number norm;
    /* What was last found, and at which effort. */
    vf_table table;
    vf_number *moments;
    vf_effort table_effort, moments_effort;
};

/* Makes the step a random value, and reads its operands and then its numbers. The step owns it.
 * NULL after a failure. */
vf_random *vf_random_begin(vf_step *step, const vf_random_kind *kind, int operands, int numbers);

/* Ends its rule, and returns true. The span holds every value. `attained` says that each finite end
 * of it has a positive chance, and that values pass every bound towards an infinite one. The norm
 * is at least (E X^4)^(1/4), and may be infinite. */
bool vf_random_describe(vf_random *x, vf_span span, bool attained, num norm);

/* NULL for a step that is no random value, and for NULL. */
vf_random *vf_random_of(const vf_step *step);

/* $n for an earlier random value. NULL after a failure. */
vf_random *vf_random_reference(void);

/* The effort for the step's accuracy. */
vf_effort vf_random_effort(const vf_step *step);

/* These give NULL or false after a failure. A table lasts until one of more effort is wanted. */
const vf_table *vf_random_table(vf_random *x, vf_effort effort);
bool vf_random_moments(vf_moments *out, vf_random *x, vf_effort effort);
num vf_random_chance(vf_random *x, unsigned relation, num bound, vf_effort effort);

/* The moments of x, from E X and E X^2 over all but the chance `rest`, whose values are in the
 * span. */
vf_moments vf_random_complete(const vf_random *x, num first, num second, num rest, vf_span span);

#endif
