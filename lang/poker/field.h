/* A tournament's players and prizes, read from what a player types or has in a file. */
#ifndef XO_LANG_POKER_FIELD_H
#define XO_LANG_POKER_FIELD_H

#include "models/bounty/hand.h"
#include "models/icm/icm.h"

typedef enum {
    XO_STRUCTURE_NO_BOUNTY, /* also when no structure file was read */
    XO_STRUCTURE_FLAT,
    XO_STRUCTURE_PROGRESSIVE,
    XO_STRUCTURE_UNSTATED, /* a hand history has bounties, but not how they are paid */
} xo_structure_bounty;

#define XO_NOBODY SIZE_MAX

/* What a hand history or a settings file says of one hand, beside the stacks. */
typedef struct {
    xo_players seats;   /* clockwise; empty for any other file */
    bool alone;         /* the file cannot say whether there are other tables */
    bool other_game;    /* than hold'em with a full deck */
    bool posts_unknown; /* there are blinds or antes, but it is not clear which */
    size_t small;       /* who posts each blind, or XO_NOBODY */
    size_t big;
    xo_number small_blind;
    xo_number big_blind;
    xo_number ante;
    bool big_blind_ante;

    size_t hero;      /* whose history it is, or XO_NOBODY */
    char *hero_cards; /* NULL unless the game is hold'em */
    /* Empty unless the hero faced an all-in before the flop. The hero is then the last caller. */
    xo_players shovers;
    xo_players callers;
    xo_number *bets; /* NULL, or what each seat had bet by then, with any blind */
} xo_poker_table;

/* For a big blind who pays the ante before the blind, and may not cover both. */
void xo_poker_table_ante_first(xo_poker_table *table, const xo_number *stacks);

/* Every number is exact and not negative. */
typedef struct {
    size_t players;
    char **names; /* NULL when none were given */
    xo_number *stacks;
    xo_number *bounties; /* one for each player, or NULL */

    size_t places;
    xo_number *prizes; /* first place first */
    bool in_percent;   /* the prizes are percentages of a pool that was not given: 50 for 50% */

    /* What a structure file says; the numbers are 0 where it says nothing. */
    xo_number total_chips;
    xo_structure_bounty bounty_type;
    xo_number progressive_fraction; /* of a bounty that is not paid at once */

    xo_poker_table table;
} xo_poker_field;

/* The text of an option: a list, the name of a file, or "-" for standard input. */
typedef struct {
    const char *option; /* its name without dashes, for messages */
    const char *text;
    const char *encoding; /* of a file; NULL for UTF-8 */
} xo_poker_input;

void xo_poker_field_init(xo_poker_field *field);
void xo_poker_field_clear(xo_poker_field *field);

/* Points into the field. */
xo_tournament xo_poker_field_tournament(const xo_poker_field *field);

/* Also takes all that stands beside the stacks. `hand` chooses one in a history, or is NULL. */
bool xo_poker_read_stacks(xo_poker_field *field, const xo_poker_input *input, const char *hand,
                          xo_context *ctx);

/* Adds the players of other tables, with their names and bounties if the field has any. One with no
 * bounty is refused, unless `any_bounty` says that all will be replaced. */
bool xo_poker_read_others(xo_poker_field *field, const xo_poker_input *input, bool any_bounty,
                          xo_context *ctx);

/* These two come after the stacks, and replace what stood beside them. One bounty alone is
 * everyone's, and bounties with names go to the players of those names. */
bool xo_poker_read_names(xo_poker_field *field, const xo_poker_input *input, xo_context *ctx);
bool xo_poker_read_bounties(xo_poker_field *field, const xo_poker_input *input, xo_context *ctx);

/* `structure` is the name or number of one in a structure file, or NULL. */
bool xo_poker_read_payouts(xo_poker_field *field, const xo_poker_input *input,
                           const char *structure, xo_context *ctx);

/* Turns prizes in percent into money, and refuses any others. */
bool xo_poker_share_pool(xo_poker_field *field, const fmpq_t pool, xo_context *ctx);

/* The mystery envelopes that are left: counts[i] of values[i], and at least one in all. A zeroed
 * one is safe to clear. */
typedef struct {
    size_t kinds;
    xo_number *values;
    xo_number *counts; /* whole, and perhaps 0 */
} xo_poker_envelopes;

bool xo_poker_read_envelopes(xo_poker_envelopes *envelopes, const xo_poker_input *input,
                             xo_context *ctx);
void xo_poker_envelopes_clear(xo_poker_envelopes *envelopes);

#endif
