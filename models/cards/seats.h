/* Where the payoffs and the choices of push or fold stand in their lists. Seats are numbered in the
 * order of play, so the big blind is last. */
#ifndef XO_MODELS_CARDS_SEATS_H
#define XO_MODELS_CARDS_SEATS_H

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

#endif
