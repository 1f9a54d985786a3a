/* The best climb of a ladder and its figures. They come from the closed forms, or, while steps are
 * recorded, from the ladder as a game with a proved policy
 * (docs/reference/certificates/policies.md). */
#ifndef XO_LANG_STATES_CLIMB_H
#define XO_LANG_STATES_CLIMB_H

#include "models/refine.h"
#include "proofs/witness/chain.h"

/* A zeroed one is safe to clear. It stays where it is once it is chosen. */
typedef struct {
    xo_climb climb;
    xo_solver *solver;          /* of the chain; NULL until there is one */
    xo_chain chain;             /* the cost is its reward XO_CLIMB_COST */
    slong base;                 /* the level of its state 0 */
    xo_solution_writer *writer; /* NULL, as the rest is empty, unless steps were recorded */
    xo_optimum optimum;
    xo_step step; /* of the policy, which stands for the chain */
} xo_best_climb;

void xo_best_climb_clear(xo_best_climb *best);

/* Each is as its namesake in models/refine.h. The step means are of the cost. */
bool xo_best_climb_choose(xo_best_climb *best, const xo_ladder *ladder, slong from, slong to,
                          xo_context *ctx);
bool xo_best_climb_mean(xo_number *out, const xo_best_climb *best, xo_climb_total total,
                        xo_context *ctx);
bool xo_best_climb_variance(xo_number *out, const xo_best_climb *best, xo_context *ctx);
bool xo_best_climb_step_means(xo_number *out, const xo_best_climb *best, xo_context *ctx);

/* Makes the chain and its solver, unless the proof already has. */
void xo_best_climb_make_chain(xo_best_climb *best, const xo_context *ctx);

/* The position of the method for a level of the climb. */
void xo_best_climb_method(xo_number *out, const xo_best_climb *best, slong level,
                          const xo_context *ctx);

#endif
