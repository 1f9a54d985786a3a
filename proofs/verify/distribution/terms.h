/* What the distributions are made of: formulas, binomial terms, and sums over a term ratio. */
#ifndef VF_TERMS_H
#define VF_TERMS_H

#include "proofs/verify/step.h"

/* A number that lives until vf_terms_end. */
typedef const vf_number *num;

/* Whether to work in fractions where the work limit allows it. */
extern bool vf_exactly;

/* These enclose a step. Logarithms of terms cancel as many bits as the largest argument has, so
 * the precision is raised by that many in between. vf_terms_end fails if anything gave up. */
bool vf_terms_begin(const vf_step *step, const vf_number *arguments, size_t count);
bool vf_terms_end(bool ok);

/* The whole line, which confirms nothing. The first reason becomes the step's failure. */
num vf_give_up(vf_status status, const char *reason);

num vf_integer(long x);
num vf_applied(void (*operation)(vf_number *, num, num), num a, num b);
num vf_through(int (*increasing)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), num x);
num vf_floor_of(num x);
num vf_lower_end(num x);

/* The bits that a tail should have, and whether x is too small beside the sum to change them. */
long vf_wanted_bits(void);
bool vf_is_small(num x, num sum);

/* The limit on the terms of one sum. */
long vf_most_terms(void);

#define ZERO vf_integer(0)
#define ONE vf_integer(1)
#define ADD(a, b) vf_applied(vf_add, a, b)
#define SUB(a, b) vf_applied(vf_sub, a, b)
#define MUL(a, b) vf_applied(vf_mul, a, b)
#define DIV(a, b) vf_applied(vf_div, a, b)
#define MIN(a, b) vf_applied(vf_min, a, b)

static inline bool vf_same(num a, num b) {
    return vf_at_most(a, b) && vf_at_most(b, a);
}

/* (u + v)! / (u! v!) x^u y^v, for u and v above -1, u + v above -1, and x and y from 0. */
num vf_binomial_term(num u, num v, num x, num y);

/* mean^k exp(-mean) / k! */
num vf_poisson_term(num k, num mean);

/* Terms from 0 up, of which the first is 1. Term j + 1 over term j is scale f0 f1 / (f2 f3), where
 * fi = start[i] + slope[i] j. No later ratio is above both that one and `limit`. */
typedef struct {
    num scale;
    num start[4];
    int slope[4];
    num last;  /* the number of the last term; NULL when there is none */
    num limit; /* NULL when the ratios fall */
} vf_terms;

num vf_terms_sum(vf_terms terms);

#endif
