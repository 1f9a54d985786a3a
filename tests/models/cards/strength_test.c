#include "models/cards/strength.h"
#include "tests/support/test.h"

enum { DECK = 52, CATEGORIES = XO_STRAIGHT_FLUSH + 1 };

static xo_strength flushes[1 << XO_RANKS];
static long seen[CATEGORIES * XO_CATEGORY_STEP];

/* Each suit has 16 bits of `suits`. */
static void deal(int cards, int first, xo_ranks ranks, uint64_t suits) {
    for (int card = first; card < DECK; card++) {
        const xo_ranks more = ranks + xo_card(card / XO_SUITS, 0);
        const uint64_t held = suits | UINT64_C(1) << (card % XO_SUITS * 16 + card / XO_SUITS);
        if (cards > 1) {
            deal(cards - 1, card + 1, more, held);
            continue;
        }
        const int flush = flushes[(uint16_t)held] | flushes[(uint16_t)(held >> 16)] |
                          flushes[(uint16_t)(held >> 32)] | flushes[held >> 48];
        const int plain = xo_plain_strength(more);
        seen[FLINT_MAX(flush, plain)]++;
    }
}

static void check_census(int cards, const long *expected, long kinds) {
    for (unsigned suit = 0; suit < XO_COUNT(flushes); suit++) {
        flushes[suit] = xo_flush_strength(suit);
    }
    memset(seen, 0, sizeof seen);
    deal(cards, 0, 0, 0);
    long counts[CATEGORIES] = {0};
    for (size_t i = 0; i < XO_COUNT(seen); i++) {
        counts[i / XO_CATEGORY_STEP] += seen[i];
        kinds -= seen[i] > 0;
    }
    ck_assert_mem_eq(counts, expected, sizeof counts);
    ck_assert_int_eq(kinds, 0);
}

/* The sets of seven cards are left to runs at full size. */
TEST(each_kind_of_hand_has_its_known_count) {
    check_census(5, (const long[]){1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40},
                 7462);
    if (rounds(100) >= 100) {
        check_census(7,
                     (const long[]){23294460, 58627800, 31433400, 6461620, 6180020, 4047644,
                                    3473184, 224848, 41584},
                     4824);
    }
}
