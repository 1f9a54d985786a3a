/* Bounds on the cdf or the tail of a walk, from its amounts rounded down and up to a grid. */
#ifndef XO_MODELS_CHAIN_BRACKET_H
#define XO_MODELS_CHAIN_BRACKET_H

#include "models/chain/walk.h"

/* One bound at 0, unit, 2 unit, ... */
typedef struct {
    double *values;
    double roundings; /* that a value takes on between one earning move and the next */
    size_t shortest;  /* of the earning moves, in cells */
} xo_grid_curve;

/* A zeroed one is empty, and is kept for the next question that it covers at the same effort. */
typedef struct {
    fmpz_t unit;
    size_t cells;
    size_t asked; /* of those cells, by the latest question; it reads no others */
    xo_grid_curve lower;
    xo_grid_curve upper;
    bool tail;   /* it bounds the chance of a greater total; set before the first question */
    bool finest; /* more effort would not make the grid finer */
} xo_bracket;

void xo_bracket_clear(xo_bracket *bracket);

/* A guess at the work up to a total. With `lattice`, no amount may be rounded, and the work is
 * infinite if that takes too many cells. */
double xo_bracket_work(const xo_walk *walk, double total, bool lattice, const xo_context *ctx);

/* For a bracket of the tail, this is 1 - cdf. */
bool xo_bracket_cdf(xo_number *out, xo_bracket *bracket, const xo_walk *walk, const fmpz_t total,
                    xo_context *ctx);

/* Bounds on the quantile from a bracket of the cdf, for q below the chance of a finite total.
 * `guess` is near it. */
bool xo_bracket_quantile(fmpz_t low, fmpz_t high, xo_bracket *bracket, const xo_walk *walk,
                         const xo_number *q, const fmpz_t guess, xo_context *ctx);

static inline xo_doubt xo_bracket_doubt(const xo_bracket *bracket) {
    return bracket->finest ? XO_BRACKETED : XO_ROUNDED;
}

#endif
