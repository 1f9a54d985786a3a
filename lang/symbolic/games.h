/* A question about a game whose start has variables, read as a definition that is proved to answer
 * it (docs/methods/formulas.md). */
#ifndef XO_LANG_SYMBOLIC_GAMES_H
#define XO_LANG_SYMBOLIC_GAMES_H

#include "lang/symbolic/read.h"

/* For xo_reading.read_game. */
xo_expr *xo_read_game(xo_scope *in, const xo_node *call);

#endif
