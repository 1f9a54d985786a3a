/* A search in doubles for an equilibrium of push or fold. Nothing that it gives is trusted. */
#ifndef XO_MODELS_CARDS_REGRETS_H
#define XO_MODELS_CARDS_REGRETS_H

#include "models/cards/seats.h"

typedef struct xo_regrets xo_regrets;

xo_regrets *xo_regrets_new(size_t seats, const xo_number *payoffs, const xo_class_table *table,
                           const xo_context *ctx);
void xo_regrets_free(xo_regrets *search);

/* Plays up to so many more rounds, until the players together could gain less than `enough` times
 * the widest swing of a payoff. Gives the best chances so far, or NULL if the work was stopped. */
const double *xo_regrets_play(xo_regrets *search, int rounds, double enough, xo_context *ctx);

/* How near a choice seems to being mixed: above 0 if it is, and else minus its advantage's size. */
double xo_regrets_mixing(const xo_regrets *search, size_t choice);

#endif
