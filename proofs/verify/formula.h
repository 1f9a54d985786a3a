/* Numbers that are freed together, so that formulas can be written as expressions. Each lasts until
 * its step ends, or until vf_free_since is given a mark from before it. */
#ifndef VF_FORMULA_H
#define VF_FORMULA_H

#include "proofs/verify/number.h"

typedef const vf_number *num;

#define ZERO vf_integer(0)
#define ONE vf_integer(1)
#define ADD(a, b) vf_applied(vf_add, a, b)
#define SUB(a, b) vf_applied(vf_sub, a, b)
#define MUL(a, b) vf_applied(vf_mul, a, b)
#define DIV(a, b) vf_applied(vf_div, a, b)
#define POW(a, b) vf_applied(vf_pow, a, b)
#define MIN(a, b) vf_applied(vf_min, a, b)
#define MAX(a, b) vf_applied(vf_max, a, b)

size_t vf_mark(void);
void vf_free_since(size_t mark);

/* An exact 0, to be set. */
vf_number *vf_fresh(void);

num vf_integer(long x);
num vf_rational(const mpq_t x);
num vf_ratio(const mpz_t numerator, const mpz_t denominator);
num vf_applied(void (*operation)(vf_number *, num, num), num a, num b);
num vf_through(int (*increasing)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), num x);
num vf_floored(num x);
num vf_size_of(num x);

/* A copy that is an interval. */
vf_number *vf_loosened(num x);

/* Bounds of no width. */
num vf_lower_end(num x);

/* The whole real line, which confirms nothing. */
num vf_anything(void);

#endif
