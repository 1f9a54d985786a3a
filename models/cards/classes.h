/* Each class of hold'em hands against each other before the flop, and their order. */
#ifndef XO_MODELS_CARDS_CLASSES_H
#define XO_MODELS_CARDS_CLASSES_H

#include "exact/context.h"
#include "models/cards/cards.h"

/* Of two hands, and of the 1,225 that are left beside one. */
enum { XO_PREFLOP_BOARDS = 1712304, XO_OTHER_COMBOS = 1225 };

/* The counts are of pairs of hands times boards, for the row's class against the column's. */
typedef struct {
    uint32_t wins[XO_CLASSES][XO_CLASSES];
    uint32_t ties[XO_CLASSES][XO_CLASSES];
    uint8_t order[XO_CLASSES];       /* by equity against a random hand, the best first */
    xo_class_text names[XO_CLASSES]; /* that outlast any computation */
} xo_class_table;

/* It is counted once in a process. NULL after a failure. */
const xo_class_table *xo_classes(xo_context *ctx);

/* How many of the best classes come nearest to that share of all hands. */
size_t xo_top_classes(const xo_class_table *table, const fmpq_t share);

#endif
