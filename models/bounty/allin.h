/* What an all-in is worth to each player in chips, prizes and bounties, and the equity that a
 * call needs. */
#ifndef XO_MODELS_BOUNTY_ALLIN_H
#define XO_MODELS_BOUNTY_ALLIN_H

#include "models/bounty/hand.h"
#include "models/icm/bubble.h"
#include "numeric/number.h"

/* A zeroed one is a tournament with no bounties. */
typedef struct {
    const xo_number *heads;       /* one for each player; NULL when a knockout pays nothing */
    const xo_number *progressive; /* the share that goes on the winner's own head; NULL for 0 */
    const xo_number *pool;        /* all that is still to be paid; NULL for the sum of the heads */
} xo_bounties;

/* The part of a bounty that is paid at once. `progressive` may be NULL. */
bool xo_bounty_cash(xo_number *cash, const xo_number *bounty, const xo_number *progressive,
                    xo_context *ctx);

/* The cash in chips, where so many chips are worth so much. */
bool xo_cash_in_chips(xo_number *out, const xo_number *cash, const xo_number *chips,
                      const xo_number *worth, xo_context *ctx);

/* call / (pot + bounty), where the pot holds the call, and the bounty is in chips or NULL. */
bool xo_pot_odds(xo_number *out, const xo_number *call, const xo_number *pot,
                 const xo_number *bounty, xo_context *ctx);

typedef struct {
    const xo_number *amounts;
    const xo_number *counts; /* of the envelopes left with each amount; NULL for one of each */
    size_t kinds;
} xo_envelope_counts;

/* The mean of the envelopes left, and how many they are. */
bool xo_mystery_bounty(xo_number *mean, slong *count, const xo_envelope_counts *envelopes,
                       xo_context *ctx);

typedef struct {
    xo_hand hand;
    const xo_number *prizes; /* first place first */
    size_t places;           /* 0 when only chips count */
    xo_bounties bounties;
} xo_allin;

/* With the bounty: ICM + the bounty pool left * the share of the chips + the cash just won. */
typedef enum { XO_IN_CHIPS, XO_UNDER_ICM, XO_WITH_BOUNTY, XO_MEASURES } xo_measure;

static inline bool xo_allin_has_bounties(const xo_allin *allin) {
    return allin->bounties.heads || allin->bounties.pool;
}

/* The last that applies. */
static inline xo_measure xo_allin_measure(const xo_allin *allin) {
    return allin->places == 0             ? XO_IN_CHIPS
           : xo_allin_has_bounties(allin) ? XO_WITH_BOUNTY
                                          : XO_UNDER_ICM;
}

typedef struct {
    xo_ranking order;
    xo_number chance;
} xo_showdown;

/* A zeroed one is empty. */
typedef XO_ARRAY(xo_showdown) xo_showdowns;

/* Appends one with an empty order and no chance. */
xo_showdown *xo_showdowns_add(xo_showdowns *showdowns);
void xo_showdowns_clear(xo_showdowns *showdowns);

/* Appends the three ends of a hand between two: the caller wins, ties (NULL for never) or loses. */
bool xo_showdowns_heads_up(xo_showdowns *showdowns, const xo_hand *hand, const xo_number *win,
                           const xo_number *tie, xo_context *ctx);

typedef enum { XO_AT_START, XO_AFTER_FOLD, XO_AFTER_CALL } xo_moment;

/* The mean values of the wanted players (NULL for all): values[player * XO_MEASURES + measure].
 * The start is before anything is posted, and needs no showdowns. */
bool xo_allin_values(xo_number *values, const xo_allin *allin, xo_moment moment,
                     const xo_showdowns *showdowns, const bool *wanted, xo_context *ctx);

/* What the caller has after each end of a hand between two, in each measure. */
typedef struct {
    xo_number fold[XO_MEASURES];
    xo_number win[XO_MEASURES];
    xo_number tie[XO_MEASURES];
    xo_number lose[XO_MEASURES];
    bool covers; /* a win knocks the shover out */
} xo_stakes;

/* Initialises the stakes, which are to be cleared even after a failure. */
bool xo_allin_stakes(xo_stakes *stakes, const xo_allin *allin, xo_context *ctx);
void xo_stakes_clear(xo_stakes *stakes);

/* False when winning and losing are known to be worth the same, so that no equity is needed. */
bool xo_stakes_matter(const xo_stakes *stakes, xo_measure measure);

/* The equity, which counts a tie as half a win, at which calling is as good as folding. `tie` may
 * be NULL. */
bool xo_equity_needed(xo_number *out, const xo_stakes *stakes, xo_measure measure,
                      const xo_number *tie, xo_context *ctx);

/* Adds the bounties' part to what a player risks against an opponent, with no blinds. */
bool xo_add_bounty_risk(xo_risk *risk, const xo_tournament *tournament, const xo_bounties *bounties,
                        size_t player, size_t opponent, xo_context *ctx);

/* The cash for knocking out that player, in chips at their mean worth in prizes and bounties. */
bool xo_allin_bounty_chips(xo_number *out, const xo_allin *allin, size_t player, xo_context *ctx);

#endif
