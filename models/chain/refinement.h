/* Solves a large component in floats by iterative refinement: each pass guesses in doubles what is
 * still missing, and an exact residual proves how much that is. So no guess is trusted.
 * docs/methods/chains.md derives the bound. */
#ifndef XO_MODELS_CHAIN_REFINEMENT_H
#define XO_MODELS_CHAIN_REFINEMENT_H

#include "models/chain/arithmetic.h"
#include "models/chain/guess.h"

/* A solution is off by at most this many roundings, beyond those in reading the chances. */
#define XO_REFINEMENT_ROUNDINGS (UINT64_C(1) << 32)

/* Where guesses come from: xo_guess, unless a test wants wrong ones. */
typedef bool (*xo_guess_source)(double *x, xo_guesser *guesser, double tolerance, xo_context *ctx);

typedef struct xo_refinement xo_refinement;

/* NULL for a component so narrow that elimination is as quick. The component is not closed, and its
 * places stay as they are from now on. `chances` is as xo_chain_doubles gives. */
xo_refinement *xo_refinement_new(const xo_graph *graph, uint32_t component, const double *chances,
                                 xo_guess_source source);
void xo_refinement_free(xo_refinement *refinement);

/* As xo_guesser_borrow. */
void xo_refinement_borrow(xo_refinement *refinement, const xo_refinement *lender);

typedef enum { XO_REFINE_VALUE, XO_REFINE_UPPER_BOUND } xo_refinement_aim;

/* Turns b, a float for each place of the component, into x, or into a rough bound on it. If that
 * cannot be proved for less work than elimination takes, it is imprecise and leaves b. */
bool xo_refine(xo_scalar *x, xo_refinement *refinement, xo_refinement_aim aim, xo_arithmetic *a,
               xo_context *ctx);

#endif
