/* Bounds on a function of some inputs over a box, with bounds on its slopes. A jet never changes,
 * and lasts until vf_jets_release. NULL stands for one with no finite bounds, and every operation
 * passes it on. */
#ifndef VF_JET_H
#define VF_JET_H

#include "proofs/verify/formula.h"

typedef struct {
    num value;
    num centre;  /* the value at the centre of the box; NULL if the slopes are not known */
    num *slopes; /* for each input, where NULL is 0; itself NULL for a constant */
} vf_jet;

typedef const vf_jet *jet;

extern struct vf_box {
    size_t count;
    num *offsets;   /* of each input from the centre; NULL for one that does not vary */
    bool exact;     /* fractions are kept however long they get */
    bool pointwise; /* the box is one point, and slopes must hold on both sides of it */
    double work;
} vf_box;

/* Zeroed memory that lasts as long as the jets. */
void *vf_jets_allocate(size_t count, size_t size);
void vf_jets_release(void);

jet vf_jet_constant(num x);
jet vf_jet_input(size_t index, num low, num high, num centre);

/* A value of which nothing more is known. */
jet vf_jet_rough(num value);

/* f(a), from bounds on f and on f' over the values of a, and f at the centre. */
jet vf_jet_through(jet a, num value, num derivative, num centre);

jet vf_jet_add(jet a, jet b);
jet vf_jet_sub(jet a, jet b);
jet vf_jet_mul(jet a, jet b);
jet vf_jet_div(jet a, jet b);
jet vf_jet_pow(jet a, jet b);
jet vf_jet_min(jet a, jet b);
jet vf_jet_max(jet a, jet b);
jet vf_jet_exp(jet a);
jet vf_jet_log(jet a);

/* The low or the high end, as a fraction. NULL if it is too small or too large for that. */
num vf_end_fraction(num x, bool high);

#endif
