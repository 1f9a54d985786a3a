/* Showing that a formula is the mean total of a game in all its states (docs/methods/formulas.md).
 */
#ifndef XO_PROOFS_INDUCTION_GAMES_H
#define XO_PROOFS_INDUCTION_GAMES_H

#include "proofs/problem.h"

/* What a formula that has no value reads as. */
const xo_expr *xo_expr_undefined(xo_expr_pool *pool);

/* Gives the game's symbol its body, and says whether the value solves the equation in each state.
 * It fails only when the work is stopped. */
bool xo_game_is_solved(bool *solved, xo_problem *problem, const xo_solved_game *game,
                       xo_context *ctx);

/* Whether play meets finitely many states, and ends by the game's rank. No chance is negative. */
bool xo_game_ends(bool *ends, xo_problem *problem, const xo_solved_game *game, xo_context *ctx);

/* For a game whose last parameter rises by at most 1 a step, and whose first may be where it stops:
 * defines the mean total from the lowest state to each other, and gives the game's value in it.
 * NULL for a game of another shape. */
const xo_expr *xo_ladder_value(xo_problem *problem, const xo_solved_game *game);

#endif
