/* The prizes in a tournament summary. */
#ifndef XO_LANG_POKER_SUMMARY_H
#define XO_LANG_POKER_SUMMARY_H

#include "lang/poker/entries.h"

bool xo_is_summary(const char *text);

/* Reads the entries' source into the entries, first place first. `choice` is the number of a
 * tournament or its place in the file, or NULL when there is only one. */
bool xo_summary_read(xo_entries *entries, const char *choice, xo_context *ctx);

#endif
