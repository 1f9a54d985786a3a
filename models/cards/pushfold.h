/* The game of push or fold with at most one caller (docs/methods/cards.md#push-or-fold).
 *
 * Seats are numbered in the order of play, so the big blind is last. */
#ifndef XO_MODELS_CARDS_PUSHFOLD_H
#define XO_MODELS_CARDS_PUSHFOLD_H

#include "models/cards/classes.h"
#include "numeric/number.h"

enum { XO_MOST_PUSHFOLD_SEATS = 10 };

typedef enum { XO_SHOVER_WINS, XO_POT_SPLITS, XO_CALLER_WINS, XO_CALL_ENDS } xo_call_end;

/* Where the payoffs of all seats start, for that end of a call. With the shover as the caller it is
 * for a shove that nobody calls, and for the big blind that is a walk. */
static inline size_t xo_payoffs_at(size_t seats, size_t shover, size_t caller, xo_call_end end) {
    return ((shover * seats + caller) * XO_CALL_ENDS + end) * seats;
}

static inline size_t xo_payoff_count(size_t seats) {
    return xo_payoffs_at(seats, seats, 0, XO_SHOVER_WINS);
}

/* Where the chances start with which a seat calls that shover, class by class. With the shover as
 * the caller, they are those of shoving first in. */
static inline size_t xo_choices_at(size_t seats, size_t shover, size_t caller) {
    return (shover * seats + caller) * XO_CLASSES;
}

static inline size_t xo_choice_count(size_t seats) {
    return xo_choices_at(seats, seats, 0);
}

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
