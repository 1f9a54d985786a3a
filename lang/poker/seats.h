/* Players as they are typed: the seats at one table of a larger field, and showdown orders. */
#ifndef XO_LANG_POKER_SEATS_H
#define XO_LANG_POKER_SEATS_H

#include "exact/context.h"
#include "models/bounty/allin.h"

/* Marks the players in a list, with commas, of names, positions from 1, and ranges such as 10-18.
 */
bool xo_seats_read(bool *seated, const char *list, char *const *names, size_t players,
                   xo_context *ctx);

/* Appends the names, positions and ranges that stand between the separators, in that order. The
 * hand's players have names. */
bool xo_players_read(xo_players *players, const char *list, const char *separator,
                     const xo_hand *hand, xo_context *ctx);

/* Appends those of a list such as A>B=C:12%,B>A>C:88%. */
bool xo_showdowns_read(xo_showdowns *showdowns, const char *list, const xo_hand *hand,
                       xo_context *ctx);

#endif
