/* A term's values one after another, and a bound on those to come. All is without its scale. */
#ifndef VF_CURSOR_H
#define VF_CURSOR_H

#include "proofs/verify/series/term.h"

typedef struct {
    vf_term term;
    bool exactly;
    vf_number *n, *core;
    vf_number *latest; /* the term at n - 1 */
    vf_number *rest;   /* r / (1 - r) for a ratio bound r; NULL without one */
    vf_number *scratch;
} vf_cursor;

/* Reads the term, and starts at n = 0. */
bool vf_cursor_read(vf_cursor *c, bool exactly);
void vf_cursor_advance(const vf_cursor *c);

/* Loosens a long fraction, unless the work is to be done `exactly`. */
void vf_keep_short(vf_number *x, bool exactly);

/* Reads "N r", and proves that each term from N on is at least the next over r in size. */
bool vf_read_ratio(vf_cursor *c, long *cut_off);

/* Once n is past that cut-off: an interval that bounds the sum of the sizes of the terms from n. */
void vf_bound_rest(vf_number *out, const vf_cursor *c);

/* Whether the interval x is lost in the rounding of `beside`. It only decides when to stop. */
bool vf_is_negligible(const vf_number *x, const vf_number *beside, vf_number *scratch);

#endif
