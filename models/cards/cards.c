#include "models/cards/cards.h"

unsigned xo_suit_of(xo_cards cards, int suit) {
    unsigned ranks = 0;
    for (xo_cards left = cards >> suit & XO_EACH_RANK; left; left &= left - 1) {
        ranks |= 1U << (__builtin_ctzll(left) / XO_SUITS);
    }
    return ranks;
}

void xo_cards_write(xo_text *text, xo_cards cards) {
    for (int card = XO_RANKS * XO_SUITS; card-- > 0;) {
        if (cards >> card & 1) {
            xo_text_format(text, "%c%c", XO_RANK_LETTERS[card / XO_SUITS],
                           XO_SUIT_LETTERS[card % XO_SUITS]);
        }
    }
}

bool xo_require_unused(xo_cards twice, xo_context *ctx) {
    const int card = twice ? __builtin_ctzll(twice) : 0;
    return !twice || xo_fail(ctx, XO_INVALID, "the card %c%c is used twice",
                             XO_RANK_LETTERS[card / XO_SUITS], XO_SUIT_LETTERS[card % XO_SUITS]);
}

int xo_class_of(xo_cards hand) {
    const int low = __builtin_ctzll(hand);
    const int high = __builtin_ctzll(hand & (hand - 1));
    return xo_class(high / XO_SUITS, low / XO_SUITS, high % XO_SUITS == low % XO_SUITS);
}

xo_class_text xo_class_name(int kind) {
    const int row = XO_RANKS - 1 - kind / XO_RANKS;
    const int column = XO_RANKS - 1 - kind % XO_RANKS;
    xo_class_text name = {
        {XO_RANK_LETTERS[FLINT_MAX(row, column)], XO_RANK_LETTERS[FLINT_MIN(row, column)]}};
    if (row != column) {
        name.text[2] = "os"[row > column];
    }
    return name;
}

int xo_class_combos(xo_cards out[XO_MOST_CLASS_COMBOS], int kind) {
    const int row = XO_RANKS - 1 - kind / XO_RANKS;
    const int column = XO_RANKS - 1 - kind % XO_RANKS;
    int count = 0;
    for (int a = 0; a < XO_SUITS; a++) {
        for (int b = 0; b < XO_SUITS; b++) {
            if (row == column ? a < b : (a == b) == (row > column)) {
                out[count++] = xo_card(row, a) | xo_card(column, b);
            }
        }
    }
    return count;
}

xo_hand_range xo_range_of_classes(const uint64_t *weights, uint64_t unit) {
    xo_hand_range range = {.unit = unit};
    for (int kind = 0; kind < XO_CLASSES; kind++) {
        xo_cards combos[XO_MOST_CLASS_COMBOS];
        const uint64_t weight = weights ? weights[kind] : unit;
        for (int i = weight ? xo_class_combos(combos, kind) : 0; i-- > 0;) {
            *XO_PUSH(range.hands) = (xo_holding){combos[i], weight};
        }
    }
    return range;
}
