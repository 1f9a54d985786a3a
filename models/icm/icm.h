/* The Independent Chip Model: what each stack is worth in prizes, and what an all-in puts at
 * risk. */
#ifndef XO_MODELS_ICM_ICM_H
#define XO_MODELS_ICM_ICM_H

#include "models/icm/field.h"
#include "numeric/number.h"

typedef struct {
    const xo_number *stacks;
    size_t players;
    const xo_number *prizes; /* first place first; those past the last player are not paid */
    size_t places;
} xo_tournament;

/* All the chips, and all the prizes that are paid. */
void xo_tournament_chips(xo_number *out, const xo_tournament *tournament, const xo_context *ctx);
void xo_tournament_pool(xo_number *out, const xo_tournament *tournament, const xo_context *ctx);

/* What each of `players` gets when they tie for the places from `first` on, counted from 0. */
bool xo_tournament_share(xo_number *out, const xo_tournament *tournament, size_t first,
                         size_t players, xo_context *ctx);

/* One equity for each player, in the order given. Empty stacks have just gone out, and share the
 * places behind the rest. Checks its input. */
bool xo_icm(xo_number *equities, const xo_tournament *tournament, xo_context *ctx);

/* As xo_icm, but computes and sets only the equities of the wanted players (NULL for all). */
bool xo_icm_some(xo_number *equities, const xo_tournament *tournament, const bool *wanted,
                 xo_context *ctx);

/* rows[player][k] is the chance of finishing in place k + 1. A player who is not wanted has a NULL
 * row. The prizes of the tournament are not read. */
bool xo_icm_places(xo_number *const *rows, const xo_tournament *tournament, size_t places,
                   xo_context *ctx);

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

/* loss / gain. Fails when the gain is 0. */
bool xo_bubble_factor(xo_number *out, const xo_risk *risk, xo_context *ctx);

/* loss / (loss + gain) - 1/2: the chance of winning that breaks even in prizes, less that which
 * does in chips. Fails when winning and losing are worth the same. */
bool xo_risk_premium(xo_number *out, const xo_risk *risk, xo_context *ctx);

#endif
