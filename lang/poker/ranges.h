/* Cards, hands and ranges as players write them (docs/reference/hands.md). */
#ifndef XO_LANG_POKER_RANGES_H
#define XO_LANG_POKER_RANGES_H

#include "exact/context.h"
#include "models/cards/cards.h"

/* Any number of different cards, such as a board. */
bool xo_cards_read(xo_cards *out, const char *text, xo_context *ctx);

/* The range has a hand, and is to be released even after a failure. `spelt`, which may be NULL,
 * gets the range in full if it holds a share such as 20%. */
bool xo_hand_range_read(xo_hand_range *out, xo_text *spelt, const char *text, xo_context *ctx);

/* Hands or ranges, one for each player. A zeroed one is empty. */
typedef XO_ARRAY(xo_hand_range) xo_hand_ranges;
void xo_hand_ranges_clear(xo_hand_ranges *ranges);

/* For each class, NULL to leave it out, or what follows its name: nothing, or a weight as in :0.5.
 */
typedef const char *xo_class_marks[XO_CLASSES];

/* Appends the classes briefly, as in 22+,A5s-A3s,KQo:0.5. */
void xo_classes_write(xo_text *text, const xo_class_marks marks);

#endif
