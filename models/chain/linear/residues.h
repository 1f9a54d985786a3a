/* The equations of a component in whole numbers, and their factors modulo a prime. */
#ifndef XO_MODELS_CHAIN_LINEAR_RESIDUES_H
#define XO_MODELS_CHAIN_LINEAR_RESIDUES_H

#include "models/chain/linear/plan.h"

#include <flint/nmod_vec.h>

/* 1 - P with each row multiplied by its scale. Terms of a row may share a column. */
typedef struct {
    uint32_t size;
    uint32_t *first; /* term of each row, and one past the last */
    xo_ids columns;
    XO_ARRAY(fmpz) terms;
    fmpz *scales;
} xo_equations;

/* Laid out as in factors.c. */
typedef struct {
    const xo_plan *plan;
    nmod_t prime;
    ulong *entries;
} xo_residues;

/* Takes the first prime of a word's length that divides no pivot. The pivots themselves are
 * positive, so there is one. Release `entries` with xo_free, after a failure too. */
bool xo_residues_init(xo_residues *r, const xo_equations *equations, const xo_plan *plan,
                      xo_context *ctx);

/* Turns a right-hand side into the solution. `x` has a 0 after the last row. */
void xo_residues_solve(ulong *x, const xo_residues *r);

#endif
