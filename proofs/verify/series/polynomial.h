/* Polynomials in n, and the count of the work done on them. All that these functions give lives in
 * a pool, until vf_release. */
#ifndef VF_POLYNOMIAL_H
#define VF_POLYNOMIAL_H

#include "proofs/verify/step.h"

/* The constant first. There is at least one coefficient. */
typedef struct {
    vf_number *at;
    size_t count;
} vf_polynomial;

vf_number *vf_pooled(size_t count);
vf_number *vf_pooled_si(long value);
vf_polynomial vf_zeros(size_t count);

/* Empties the pool, and gives `ok` unless the work ran out, which voids all that was found. */
bool vf_release(bool ok);
bool vf_has_work(void);

/* Counts the work of an operation on three numbers, and says whether there was enough left. */
bool vf_charge(const vf_number *a, const vf_number *b, const vf_number *c);

/* These count their work: out += a b, a power, and out += factor log gamma(x) for x above 0. */
void vf_add_product(vf_number *out, const vf_number *a, const vf_number *b);
void vf_charged_pow(vf_number *out, const vf_number *base, const vf_number *exponent);
void vf_add_log_gamma(vf_number *out, const vf_number *factor, const vf_number *x);

static inline vf_number *vf_lead(vf_polynomial p) {
    return &p.at[p.count - 1];
}

/* The coefficient that many places below the leading one, over the leading one of `unit`. */
vf_number *vf_over_lead(vf_polynomial p, size_t places, vf_polynomial unit);

vf_polynomial vf_times(vf_polynomial a, vf_polynomial b);

/* a + factor b, and p(n + step). */
vf_polynomial vf_plus(vf_polynomial a, const vf_number *factor, vf_polynomial b);
vf_polynomial vf_moved(vf_polynomial p, const vf_number *step);
vf_polynomial vf_shifted(vf_polynomial p, long by);

/* out *= top(n) / bottom(n). */
void vf_times_quotient(vf_number *out, vf_polynomial top, vf_polynomial bottom, const vf_number *n);

/* Finds a whole number from which on p has no zero. */
bool vf_pass_zeros(long *cut_off, vf_polynomial p);

/* A list may be empty, and keeps its zeros. */
bool vf_read_list(vf_polynomial *out);
bool vf_read_polynomial(vf_polynomial *out);

#endif
