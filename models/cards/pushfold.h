/* The game of push or fold with at most one caller (docs/methods/cards.md#push-or-fold). */
#ifndef XO_MODELS_CARDS_PUSHFOLD_H
#define XO_MODELS_CARDS_PUSHFOLD_H

#include "models/cards/seats.h"

typedef struct {
    size_t seats;
    xo_number *chances; /* exact */
    xo_number *values;  /* of each seat, when all play so */
    xo_number *gains;   /* bounds on what each could add to that by playing otherwise */
} xo_equilibrium;

/* With two seats and exact payoffs it seeks gains of exactly 0. Otherwise the chances are in
 * hundredths. The result is to be cleared even after a failure. It records no steps. */
bool xo_solve_pushfold(xo_equilibrium *out, size_t seats, const xo_number *payoffs,
                       xo_context *ctx);
void xo_equilibrium_clear(xo_equilibrium *equilibrium);

#endif
