/* The sum of terms h(m) m^growth F(1/m), where h(m + 1) = h(m) rho(1/m) and rho(0) is 1 or -1, from
 * an approximate antidifference. docs/reference/certificates/series.md derives the bound. */
#ifndef VF_EXPANSION_H
#define VF_EXPANSION_H

#include "proofs/verify/series/term.h"

/* F and rho have no singular point on the disc |u| <= 1 / radius. */
typedef struct {
    const vf_number *radius;
    const vf_number *growth;
    vf_polynomial f;        /* the first coefficients of F, as many as vf_orders */
    const vf_number *bound; /* on |F| on the disc */
    vf_polynomial rho;      /* the same and one more, or all that it has */
    const vf_number *drift; /* on |rho(u) - rho(0)| / |u| on the disc */
} vf_expansion;

/* One end of the range of m, and h there. */
typedef struct {
    const vf_number *m, *core;
} vf_end;

/* Adds the terms from `from`, which is at least vf_first_index, up to but not `to`, whose m is NULL
 * when there is no end. It overwrites f. */
bool vf_add_expansion(vf_number *out, const vf_expansion *e, vf_end from, vf_end to);

/* How many coefficients the precision asks for. */
size_t vf_orders(void);

/* The radii to try, in turn: NULL gives the first. NULL is a failure, past the limit. */
const vf_number *vf_next_radius(const vf_number *radius);

/* The least m that the radius serves, or the origin if that is later. */
vf_number *vf_first_index(const vf_number *radius, const vf_number *origin);

/* A whole number c >= 0 near x, for the variable m = n + c. Any would be sound. */
vf_number *vf_origin_near(const vf_number *x);

/* The mean of the zeros of p, negated; 0 for a constant. */
vf_number *vf_mean_offset(vf_polynomial p);

/* The first coefficients of top(m) / bottom(m) over its leading power of m, as a series in the
 * variable 1 / m. */
vf_polynomial vf_expand_quotient(vf_polynomial top, vf_polynomial bottom, size_t count);

/* The same for (1 + x / m)^exponent. */
vf_polynomial vf_expand_power(const vf_number *x, const vf_number *exponent, size_t count);

/* Bounds |p(m) - its leading term| / |m|^degree for |m| >= radius. */
vf_number *vf_bound_lower_terms(vf_polynomial p, const vf_number *radius);

/* Bounds |1 + x / m|^exponent there, for |x| below the radius. */
vf_number *vf_bound_power(const vf_number *x, const vf_number *exponent, const vf_number *radius);

#endif
