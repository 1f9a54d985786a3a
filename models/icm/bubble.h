/* What an all-in puts at risk under ICM: bubble factors and risk premiums. */
#ifndef XO_MODELS_ICM_BUBBLE_H
#define XO_MODELS_ICM_BUBBLE_H

#include "models/icm/icm.h"

/* In prize money, against the player's equity before the hand. */
typedef struct {
    xo_number loss;
    xo_number gain;
} xo_risk;

void xo_risk_init(xo_risk *risk);
void xo_risk_clear(xo_risk *risk);

/* The risk of each of two players who are all in against each other. `now` holds the present
 * equities by player, of which only these two are read. */
bool xo_pair_risks(xo_risk risks[2], const xo_tournament *tournament, const size_t pair[2],
                   const xo_number *now, xo_context *ctx);

/* The risks of all pairs of `count` >= 2 players with chips at once, which is far quicker in a
 * large field: risks[a * count + b] is that of seats[a] against seats[b]. The stacks are exact.
 * `found` is false, and nothing is set, where the pairs are better taken one by one. */
bool xo_table_risks(bool *found, xo_risk *risks, const xo_tournament *tournament,
                    const size_t *seats, size_t count, const xo_number *now, xo_context *ctx);

/* loss / gain. Fails when the gain is 0. */
bool xo_bubble_factor(xo_number *out, const xo_risk *risk, xo_context *ctx);

/* loss / (loss + gain) - 1/2: the chance of winning that breaks even in prizes, less that which
 * does in chips. Fails when winning and losing are worth the same. */
bool xo_risk_premium(xo_number *out, const xo_risk *risk, xo_context *ctx);

#endif
