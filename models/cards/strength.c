#include "models/cards/strength.h"

/* A set of ranks has the lowest of each rank's four bits. */
typedef uint64_t rank_set;

enum { ACE = XO_RANKS - 1, TRIPLES = 286, PAIRS = 78 };

static rank_set at_least(xo_ranks ranks, unsigned count) {
    return (ranks + (8 - count) * XO_EACH_RANK) >> 3 & XO_EACH_RANK;
}

static int top(rank_set set) {
    return (63 - __builtin_clzll(set)) / XO_SUITS;
}

static rank_set without(rank_set set, int rank) {
    return set & ~xo_card(rank, 0);
}

/* The place of the highest `count` ranks among all such sets: the sum of C(rank, i) over the i-th
 * lowest of them. */
static int kickers(rank_set set, int count) {
    static const int16_t CHOOSE[XO_BOARD_CARDS][XO_RANKS] = {
        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
        {0, 0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66},
        {0, 0, 0, 1, 4, 10, 20, 35, 56, 84, 120, 165, 220},
        {0, 0, 0, 0, 1, 5, 15, 35, 70, 126, 210, 330, 495},
        {0, 0, 0, 0, 0, 1, 6, 21, 56, 126, 252, 462, 792}};
    int place = 0;
    for (; count > 0 && set; set = without(set, top(set))) {
        place += CHOOSE[--count][top(set)];
    }
    return place;
}

static xo_strength strength(xo_category category, int place) {
    return (xo_strength)((int)category * XO_CATEGORY_STEP + place);
}

xo_strength xo_plain_strength(xo_ranks ranks) {
    const rank_set ones = at_least(ranks, 1);
    const rank_set twos = at_least(ranks, 2);
    const rank_set threes = at_least(ranks, 3);
    const rank_set fours = at_least(ranks, 4);
    if (fours) {
        return strength(XO_QUADS, top(fours) * XO_RANKS + kickers(without(ones, top(fours)), 1));
    }
    if (threes && without(twos, top(threes))) {
        return strength(XO_FULL_HOUSE, top(threes) * XO_RANKS + top(without(twos, top(threes))));
    }
    rank_set runs = ones << XO_SUITS | ones >> XO_SUITS * ACE; /* an ace is also low */
    for (int length = 1; length < XO_BOARD_CARDS; length++) {
        runs &= runs >> XO_SUITS;
    }
    if (runs) {
        return strength(XO_STRAIGHT, top(runs));
    }
    if (!twos) {
        return strength(XO_HIGH_CARD, kickers(ones, XO_BOARD_CARDS));
    }
    const int best = top(twos);
    const rank_set second = without(twos, best);
    const rank_set others = without(ones, best);
    if (threes) {
        return strength(XO_TRIPS, best * PAIRS + kickers(others, 2));
    }
    if (second) {
        return strength(XO_TWO_PAIR,
                        kickers(twos, 2) * XO_RANKS + kickers(without(others, top(second)), 1));
    }
    return strength(XO_ONE_PAIR, best * TRIPLES + kickers(others, 3));
}

xo_strength xo_flush_strength(unsigned suit) {
    xo_ranks ranks = 0;
    int count = 0;
    for (; suit; suit &= suit - 1, count++) {
        ranks |= xo_card(__builtin_ctz(suit), 0);
    }
    if (count < XO_BOARD_CARDS) {
        return 0;
    }
    const int plain = xo_plain_strength(ranks);
    return strength(plain < XO_CATEGORY_STEP ? XO_FLUSH : XO_STRAIGHT_FLUSH,
                    plain % XO_CATEGORY_STEP);
}

/* ---- Omaha ---- */

static void list_ranks(xo_ranks *out, xo_ranks ranks) {
    for (; ranks; ranks -= *out++) {
        *out = xo_card(top(ranks), 0);
    }
}

xo_strength xo_omaha_plain_strength(xo_ranks hole, xo_ranks board) {
    xo_ranks own[XO_OMAHA_CARDS] = {0};
    xo_ranks shared[XO_BOARD_CARDS] = {0};
    list_ranks(own, hole);
    list_ranks(shared, board);
    xo_strength best = 0;
    for (int a = 1; a < XO_OMAHA_CARDS; a++) {
        for (int b = 0; b < a; b++) {
            for (int i = 1; i < XO_BOARD_CARDS; i++) {
                for (int j = 0; j < i; j++) {
                    const xo_strength found =
                        xo_plain_strength(own[a] + own[b] + board - shared[i] - shared[j]);
                    best = FLINT_MAX(best, found);
                }
            }
        }
    }
    return best;
}

xo_strength xo_omaha_flush_strength(unsigned hole, unsigned board) {
    xo_strength best = 0;
    for (unsigned two = hole; two; two = (two - 1) & hole) {
        for (unsigned three = __builtin_popcount(two) == 2 ? board : 0; three;
             three = (three - 1) & board) {
            if (__builtin_popcount(three) == 3) {
                const xo_strength found = xo_flush_strength(two | three);
                best = FLINT_MAX(best, found);
            }
        }
    }
    return best;
}
