/* The arithmetic of pachinko. A spin rate is in spins per 250 balls. Each checks its arguments. */
#ifndef XO_MODELS_PACHINKO_H
#define XO_MODELS_PACHINKO_H

#include "models/random/random.h"

typedef struct {
    const xo_number *chance; /* of a first hit on one spin */
    const xo_number *balls;  /* won per first hit, on average */
} xo_machine;

/* Each may be NULL: a ball then costs 4 yen, is exchanged at its price, and none is held. */
typedef struct {
    const xo_number *exchange; /* yen paid out for a ball */
    const xo_number *held;     /* the share of play paid for with balls won, not with cash */
    const xo_number *price;    /* yen charged for a ball */
} xo_parlour;

typedef struct {
    const xo_number *spin_rate;
    const xo_number *spins;
} xo_session;

/* The chance of at least one hit in that many spins. */
bool xo_continuation_rate(xo_number *out, const xo_number *chance, const xo_number *spins,
                          xo_context *ctx);

/* The gain in a round that takes `count` balls and pays `payout` for each. `spilled`, which may be
 * NULL, is the balls shot that miss. */
bool xo_net_balls(xo_number *out, const xo_number *count, const xo_number *payout,
                  const xo_number *spilled, xo_context *ctx);

/* The spin rate at which the mean surplus in yen is zero. */
bool xo_border(xo_number *out, xo_machine machine, xo_parlour parlour, xo_context *ctx);

bool xo_surplus_balls(xo_number *out, xo_machine machine, xo_session session, xo_context *ctx);
bool xo_surplus_yen(xo_number *out, xo_machine machine, xo_session session, xo_parlour parlour,
                    xo_context *ctx);

/* The yen gained on one spin that is paid for, with all that a first hit on it wins. NULL after a
 * failure. */
xo_random *xo_spin_yen(const xo_number *chance, xo_random *balls, const xo_number *spin_rate,
                       xo_parlour parlour, xo_context *ctx);

#endif
