/* The terms of sequences, and their limits. docs/reference/certificates/series.md has the proofs.
 */
#ifndef VF_TERM_H
#define VF_TERM_H

#include "proofs/verify/series/polynomial.h"

enum { VF_MOST_GAMMAS = 32 };

typedef struct {
    long slope, power;
    const vf_number *offset;
} vf_gamma;

/* scale h(n) top(n) / bottom(n) times the powers. Its core h has h(0) = 1 and
 * h(n + 1) = h(n) up(n) / down(n). */
typedef struct {
    vf_number *scale, *base;
    vf_polynomial top, bottom, up, down;
    vf_number *offsets, *exponents; /* of the powers */
    size_t powers;
    vf_gamma gammas[VF_MOST_GAMMAS];
    size_t gamma_count;
    bool may_have_pole; /* down is not known to be free of zeros at n = 0, 1, 2, ... */
} vf_term;

/* How many values n takes; NULL when there is no end. */
bool vf_read_count(const vf_number **out);
bool vf_read_term(vf_term *term);

/* The power of n that top / bottom times the term's powers grows like. */
vf_number *vf_growth(const vf_term *term, vf_polynomial top, vf_polynomial bottom);

/* Turns h(from) into h(to). */
bool vf_move_core(vf_number *core, const vf_term *term, const vf_number *from, const vf_number *to);

/* Adds the limit of the term without its scale, with this top and bottom in place of its own. */
bool vf_add_limit(vf_number *out, const vf_term *term, vf_polynomial top, vf_polynomial bottom);

#endif
