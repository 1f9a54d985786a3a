/* Reading a table of refinement methods as a ladder. */
#ifndef XO_LANG_TABLE_LADDER_H
#define XO_LANG_TABLE_LADDER_H

#include "lang/text/source.h"
#include "models/refine.h"

/* Fills an empty ladder, whose lowest level becomes the lowest in the table. */
bool xo_methods_read(xo_ladder *ladder, const xo_source *source, xo_context *ctx);

/* Reads stay, reset or down in either case, and is false for any other text. */
bool xo_fall_read_word(xo_fall *fall, const char *word);

#endif
