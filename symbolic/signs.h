/* The signs that a normal form can have, given facts: the ends of ranges, conditions that were
 * passed, and what is assumed of unknowns. docs/methods/induction.md describes the method. */
#ifndef XO_SYMBOLIC_SIGNS_H
#define XO_SYMBOLIC_SIGNS_H

#include "symbolic/algebra.h"

/* The form has one of the signs. */
typedef struct xo_fact {
    xo_nf *form;
    xo_signs signs;
    const struct xo_fact *next;
} xo_fact;

const xo_fact *xo_fact_new(xo_algebra *a, xo_nf *x, xo_signs signs, const xo_fact *next);

typedef struct {
    xo_nf *value;
    bool upper;
    bool strict;
} xo_atom_bound;

/* Whether the fact bounds the atom. A variable is bounded only by those before it. */
bool xo_fact_bound(xo_atom_bound *bound, xo_algebra *a, const xo_fact *fact, int atom);

xo_signs xo_signs_of_sum(xo_signs x, xo_signs y);
xo_signs xo_signs_of_product(xo_signs x, xo_signs y);

/* No sign that x can have is left out. */
xo_signs xo_nf_signs(xo_algebra *a, xo_nf *x);

/* Whether x is proved to have one of these signs. */
bool xo_nf_is(xo_algebra *a, xo_nf *x, xo_signs signs);

/* Whether low <= high is proved. */
bool xo_nf_at_most(xo_algebra *a, xo_nf *low, xo_nf *high);

/* Adds a fact. False when it is proved impossible. */
bool xo_suppose(xo_algebra *a, xo_nf *x, xo_signs signs);

/* A new variable from first to last, either of which may be NULL. */
int xo_open_index(xo_algebra *a, const char *name, xo_nf *first, xo_nf *last);

/* What the assumptions or its meaning say of the atom, followed by all the facts in force. */
const xo_fact *xo_atom_facts(xo_algebra *a, int atom);

#endif
