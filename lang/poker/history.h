/* Hand histories of PokerStars, GGPoker, Winamax, partypoker and 888, in English
 * (docs/reference/hands.md). */
#ifndef XO_LANG_POKER_HISTORY_H
#define XO_LANG_POKER_HISTORY_H

#include "lang/poker/field.h"
#include "lang/text/source.h"

/* Whether it has lines such as "Seat 1: Ann (1500 in chips)". */
bool xo_is_history(const char *text);

/* Fills an empty field. `choice` is the number of a hand, its place in the file, "first" or "last",
 * or NULL when there is only one. */
bool xo_history_read(xo_poker_field *field, const xo_source *source, const char *choice,
                     xo_context *ctx);

#endif
