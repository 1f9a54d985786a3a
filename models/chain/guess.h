/* Guesses the solution of x = b + P x in doubles, by whichever of iteration and elimination is less
 * work. Nothing here is proved: refinement.h does that. */
#ifndef XO_MODELS_CHAIN_GUESS_H
#define XO_MODELS_CHAIN_GUESS_H

#include "models/chain/multifrontal.h"

/* Keeps the method for one matrix, and its factors if it has any. The matrix outlives it. */
typedef struct xo_guesser xo_guesser;
xo_guesser *xo_guesser_new(const xo_sparse *matrix);
void xo_guesser_free(xo_guesser *guesser);

/* Uses the factors of a guesser that outlives this one, if it has any for an equal matrix. */
void xo_guesser_borrow(xo_guesser *guesser, const xo_guesser *lender);

/* Turns b / moving, by rows, into x, aiming at a residual of that share of it. Imprecise if neither
 * method serves. */
bool xo_guess(double *x, xo_guesser *guesser, double tolerance, xo_context *ctx);

/* Gives up iteration, whose guesses proved poor. False if it was not in use. */
bool xo_guesser_stop_iterating(xo_guesser *guesser);

/* The work of the last guess, without that of making factors; and about how many products an
 * elimination takes. */
double xo_guesser_work(const xo_guesser *guesser);
double xo_guesser_products(const xo_guesser *guesser);

/* About the least fill of any order, if the component's arrows come in pairs; else nothing. */
xo_fill xo_foresee_fill(const xo_graph *graph, uint32_t component, const double *chances);

/* For a whole graph: `x` has a double for each state of the chain. Those in the graph go from b to
 * the guess, and the others are neither read nor written. Imprecise if a component is closed, or
 * has no guess. */
bool xo_guess_values(double *x, const xo_graph *graph, xo_context *ctx);

#endif
