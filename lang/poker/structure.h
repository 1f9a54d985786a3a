/* The JSON files of HoldemResources Calculator: prize structures, and the settings of a hand. */
#ifndef XO_LANG_POKER_STRUCTURE_H
#define XO_LANG_POKER_STRUCTURE_H

#include "lang/poker/entries.h"

bool xo_is_structure(const char *text);

/* Reads the entries' source: its prizes into the entries, first place first, and the rest into
 * the field. `choice` is the name or number of a structure, or NULL when there is only one. */
bool xo_structure_read_prizes(xo_poker_field *field, xo_entries *entries, const char *choice,
                              xo_context *ctx);

/* Reads the players and the table from the entries' source, into an empty field. */
bool xo_structure_read_players(xo_poker_field *field, xo_entries *entries, xo_context *ctx);

#endif
