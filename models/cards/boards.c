#include "models/cards/boards.h"

#include "numeric/lanes.h"

enum {
    LANES = 16,
    MOST_ROWS = 1287,    /* sets of five ranks */
    MOST_COLUMNS = 6192, /* multisets of five, up to whole lanes */
    HASH_BITS = 14,
};

/* ---- Multisets of ranks ----
 *
 * They are in order of their highest rank, then of its copies, and then of the rest. So those of
 * one size from the lowest ranks come first. */

/* Of that size, from so many ranks. */
static size_t multiset_count(int ranks, int size) {
    size_t count = 1;
    for (int i = 0; i < size; i++) {
        count = count * (size_t)(ranks + i) / (size_t)(i + 1);
    }
    return count;
}

static xo_ranks *list_multisets(xo_ranks *out, xo_ranks chosen, int ranks, int size) {
    if (size == 0) {
        *out++ = chosen;
    }
    for (int rank = 0; size > 0 && rank < ranks; rank++) {
        out = list_multisets(out, chosen + xo_card(rank, 0), rank + 1, size - 1);
    }
    return out;
}

/* The ways to take each multiset from the cards that are left of each rank. */
XO_INLINE void count_ways(int16_t *out, const int *left, int size) {
    static const int16_t CHOOSE[XO_SUITS + 1][XO_BOARD_CARDS + 1] = {
        {1}, {1, 1}, {1, 2, 1}, {1, 3, 3, 1}, {1, 4, 6, 4, 1}};
    int16_t smaller[XO_BOARD_CARDS][MOST_COLUMNS / 3];
    int16_t *ways[] = {smaller[0], smaller[1], smaller[2], smaller[3], smaller[4], out};
    size_t counts[XO_BOARD_CARDS + 1] = {1};
    ways[size] = out;
    ways[0][0] = 1;
    for (int rank = 0; rank < XO_RANKS; rank++) {
        for (int m = size; m > 0; m--) {
            for (int copies = 1; copies <= m; copies++) {
                for (size_t i = 0; i < counts[m - copies]; i++) {
                    ways[m][counts[m] + i] =
                        (int16_t)(CHOOSE[left[rank]][copies] * ways[m - copies][i]);
                }
                counts[m] += counts[m - copies];
            }
        }
    }
    memset(out + counts[size], 0, (LANES - counts[size] % LANES) * sizeof *out);
}

/* ---- The tables ---- */

/* The slot that has the multiset's column plus 1, or else an empty one. */
static uint16_t *slot_of(uint16_t *slots, const xo_ranks *multisets, xo_ranks ranks) {
    size_t at = xo_hash_mix(0, ranks) >> (64 - HASH_BITS);
    while (slots[at] && multisets[slots[at] - 1] != ranks) {
        at = (at + 1) % (1 << HASH_BITS);
    }
    return &slots[at];
}

static void list_sets(xo_runout_block *block, unsigned chosen, int ranks, int size) {
    if (size == 0) {
        *XO_PUSH(block->sets) = (uint16_t)chosen;
    }
    for (int rank = 0; size > 0 && rank < ranks; rank++) {
        list_sets(block, chosen | 1U << rank, rank, size - 1);
    }
}

static void add_block(xo_runouts *runouts, uint16_t *slots, int suited) {
    xo_runout_block *block = &runouts->blocks[suited];
    list_sets(block, 0, XO_RANKS, suited);
    block->columns = multiset_count(XO_RANKS, runouts->to_come - suited);
    block->stride = (block->columns + LANES - 1) / LANES * LANES;
    block->start = runouts->cells;
    runouts->cells += block->sets.count * block->stride;
    block->plain = XO_NEW(uint16_t, block->sets.count * block->columns);
    xo_ranks *others = XO_NEW(xo_ranks, block->columns);
    list_multisets(others, 0, XO_RANKS, runouts->to_come - suited);
    for (size_t row = 0; suited > 0 && row < block->sets.count; row++) {
        xo_ranks own = 0;
        for (unsigned set = block->sets.items[row]; set; set &= set - 1) {
            own += xo_card(__builtin_ctz(set), 0);
        }
        for (size_t j = 0; j < block->columns; j++) {
            block->plain[row * block->columns + j] =
                (uint16_t)(*slot_of(slots, runouts->multisets, own + others[j]) - 1);
        }
    }
    xo_free(others);
}

/* Those that a hand can make with the board's cards of one suit. */
static void add_flushes(xo_runouts *runouts, unsigned on_board) {
    const int most = xo_card_count(on_board) + runouts->to_come + XO_HOLDEM_CARDS;
    for (unsigned set = on_board; most >= XO_BOARD_CARDS && set < XO_COUNT(runouts->flushes);
         set = (set + 1) | on_board) {
        if (!runouts->flushes[set] && xo_card_count(set) <= most) {
            runouts->flushes[set] = xo_flush_strength(set);
        }
    }
}

xo_runouts *xo_runouts_new(xo_cards board, size_t players, bool omaha) {
    xo_runouts *runouts = XO_NEW(xo_runouts, 1);
    runouts->board = board;
    runouts->players = players;
    runouts->omaha = omaha;
    runouts->to_come = XO_BOARD_CARDS - xo_card_count(board);
    const size_t count = multiset_count(XO_RANKS, runouts->to_come);
    runouts->multisets = XO_NEW(xo_ranks, count);
    list_multisets(runouts->multisets, 0, XO_RANKS, runouts->to_come);
    uint16_t *slots = XO_NEW(uint16_t, 1 << HASH_BITS);
    for (size_t j = 0; j < count; j++) {
        *slot_of(slots, runouts->multisets, runouts->multisets[j]) = (uint16_t)(j + 1);
    }
    int longest = 0;
    for (int suit = 0; suit < XO_SUITS; suit++) {
        longest = FLINT_MAX(longest, xo_card_count(xo_suit_of(board, suit)));
    }
    for (int suited = 0; suited <= runouts->to_come; suited++) {
        if (suited == 0 || suited + longest >= XO_FLUSH_ON_BOARD) {
            add_block(runouts, slots, suited);
        }
    }
    for (int suit = 0; !omaha && suit < XO_SUITS; suit++) {
        add_flushes(runouts, xo_suit_of(board, suit));
    }
    xo_free(slots);
    return runouts;
}

void xo_runouts_free(xo_runouts *runouts) {
    for (size_t i = 0; i < XO_COUNT(runouts->blocks); i++) {
        xo_free(runouts->blocks[i].sets.items);
        xo_free(runouts->blocks[i].plain);
    }
    xo_free(runouts->multisets);
    xo_free(runouts);
}

xo_strength *xo_runout_strengths(const xo_runouts *runouts, xo_ranks hole) {
    xo_strength *table = XO_NEW(xo_strength, runouts->cells);
    const xo_ranks known = xo_ranks_of(runouts->board);
    for (size_t j = 0; j < runouts->blocks[0].columns; j++) {
        const xo_ranks board = known + runouts->multisets[j];
        table[j] = (xo_strength)(runouts->omaha ? xo_omaha_plain_strength(hole, board)
                                                : xo_plain_strength(hole + board));
    }
    for (int suited = 1; suited <= runouts->to_come; suited++) {
        const xo_runout_block *block = &runouts->blocks[suited];
        for (size_t row = 0; row < block->sets.count; row++) {
            for (size_t j = 0; j < block->columns; j++) {
                table[block->start + row * block->stride + j] =
                    table[block->plain[row * block->columns + j]];
            }
        }
    }
    return table;
}

/* ---- Tallies ---- */

/* Some rows of a block. Each cell moves from the order of its plain strengths, masked by `kept`, to
 * that with the flushes. A mask of 0 moves it from the tie of all. */
typedef struct {
    const xo_runout_block *block;
    xo_strength kept;
    size_t rows;
    uint32_t starts[MOST_ROWS + 1];
    xo_strength flushes[XO_MOST_SHOWN][MOST_ROWS];
    int16_t ways[MOST_COLUMNS + LANES];
} sweep;

/* The loops over lanes are written for the compiler to make vectors of. */
XO_INLINE void sweep_two(int32_t *tally, const sweep *s, const xo_deal_view *deal) {
    int32_t wins = 0;
    int32_t losses = 0;
    for (size_t first = 0; first < s->block->stride; first += LANES) {
        int16_t won[LANES] = {0};
        int16_t lost[LANES] = {0};
        for (size_t row = 0; row < s->rows; row++) {
            const xo_strength *a = deal->strengths[0] + s->starts[row] + first;
            const xo_strength *b = deal->strengths[1] + s->starts[row] + first;
            const xo_strength flush_a = s->flushes[0][row];
            const xo_strength flush_b = s->flushes[1][row];
            for (size_t i = 0; i < LANES; i++) {
                const int16_t before = (int16_t)((a[i] - b[i]) & s->kept);
                const int16_t after =
                    (int16_t)(FLINT_MAX(a[i], flush_a) - FLINT_MAX(b[i], flush_b));
                won[i] = (int16_t)(won[i] + (after > 0) - (before > 0));
                lost[i] = (int16_t)(lost[i] + (after < 0) - (before < 0));
            }
        }
        for (size_t i = 0; i < LANES; i++) {
            wins += won[i] * s->ways[first + i];
            losses += lost[i] * s->ways[first + i];
        }
    }
    tally[0] -= wins + losses;
    tally[XO_TALLY_COPIES] += losses;
    tally[(size_t)2 * XO_TALLY_COPIES] += wins;
}

XO_INLINE void find_codes(uint16_t *restrict codes, xo_strength (*restrict hands)[LANES],
                          size_t n) {
    memset(codes, 0, LANES * sizeof *codes);
    for (size_t p = n; p-- > 0;) {
        for (size_t i = 0; i < LANES; i++) {
            codes[i] = (uint16_t)(codes[i] * (uint16_t)n);
        }
        for (size_t q = 0; q < n; q++) {
            for (size_t i = 0; i < LANES; i++) {
                codes[i] = (uint16_t)(codes[i] + (hands[q][i] > hands[p][i]));
            }
        }
    }
}

XO_INLINE void sweep_many(int32_t *tally, const sweep *s, const xo_deal_view *deal, size_t n) {
    for (size_t row = 0; row < s->rows; row++) {
        for (size_t first = 0; first < s->block->stride; first += LANES) {
            xo_strength before[XO_MOST_SHOWN][LANES];
            xo_strength after[XO_MOST_SHOWN][LANES];
            for (size_t p = 0; p < n; p++) {
                const xo_strength *plain = deal->strengths[p] + s->starts[row] + first;
                const xo_strength flush = s->flushes[p][row];
                for (size_t i = 0; i < LANES; i++) {
                    before[p][i] = (xo_strength)(plain[i] & s->kept);
                    after[p][i] = FLINT_MAX(plain[i], flush);
                }
            }
            uint16_t from[LANES];
            uint16_t to[LANES];
            find_codes(from, before, n);
            find_codes(to, after, n);
            const size_t used = FLINT_MIN(LANES, s->block->columns - first);
            for (size_t i = 0; i < used; i++) {
                tally[(size_t)from[i] * XO_TALLY_COPIES + i % XO_TALLY_COPIES] -=
                    s->ways[first + i];
                tally[(size_t)to[i] * XO_TALLY_COPIES + i % XO_TALLY_COPIES] += s->ways[first + i];
            }
        }
    }
}

/* The runouts with that many cards of the suit, or with -1 all of them by ranks alone. */
XO_INLINE void sweep_block(int32_t *tally, const xo_runouts *runouts, const xo_deal_view *deal,
                           int suited) {
    const bool by_ranks = suited < 0;
    const size_t n = runouts->players;
    sweep s;
    s.block = &runouts->blocks[by_ranks ? 0 : suited];
    s.kept = by_ranks ? 0 : -1;
    unsigned taken = deal->on_board | deal->dead;
    for (size_t p = 0; p < n; p++) {
        taken |= deal->suited[p];
    }
    int left[XO_RANKS];
    for (int rank = 0; rank < XO_RANKS; rank++) {
        left[rank] =
            XO_SUITS - xo_rank_count(deal->gone, rank) - (!by_ranks && !(taken >> rank & 1));
    }
    count_ways(s.ways, left, runouts->to_come - FLINT_MAX(suited, 0));
    uint16_t boards[MOST_ROWS + 1];
    size_t rows = 0;
    for (size_t row = 0; row < s.block->sets.count; row++) {
        s.starts[rows] = (uint32_t)(s.block->start + row * s.block->stride);
        boards[rows] = (uint16_t)(s.block->sets.items[row] | deal->on_board);
        rows += !(s.block->sets.items[row] & taken);
    }
    s.rows = rows;
    for (size_t p = 0; p < n; p++) {
        const unsigned own = deal->suited[p];
        for (size_t row = 0; row < rows; row++) {
            s.flushes[p][row] =
                (xo_strength)(s.kept & (runouts->omaha ? xo_omaha_flush_strength(own, boards[row])
                                                       : runouts->flushes[own | boards[row]]));
        }
    }
    for (size_t j = 0; by_ranks && j < s.block->stride; j += LANES) {
        int32_t sum = 0;
        for (size_t i = 0; i < LANES; i++) {
            sum += s.ways[j + i];
        }
        tally[0] += sum;
    }
    n == 2   ? sweep_two(tally, &s, deal)
    : n == 3 ? sweep_many(tally, &s, deal, 3)
             : sweep_many(tally, &s, deal, n);
}

XO_WIDE_TARGET static void sweep_widely(int32_t *tally, const xo_runouts *runouts,
                                        const xo_deal_view *deal, int suited) {
    sweep_block(tally, runouts, deal, suited);
}

static void sweep_runouts(int32_t *tally, const xo_runouts *runouts, const xo_deal_view *deal,
                          int suited) {
    xo_has_wide_lanes() ? sweep_widely(tally, runouts, deal, suited)
                        : sweep_block(tally, runouts, deal, suited);
}

void xo_tally_by_ranks(int32_t *tally, const xo_runouts *runouts, const xo_deal_view *deal) {
    sweep_runouts(tally, runouts, deal, -1);
}

void xo_tally_flushes(int32_t *tally, const xo_runouts *runouts, const xo_deal_view *deal) {
    int held = 0;
    for (size_t p = 0; p < runouts->players; p++) {
        held = FLINT_MAX(held, xo_card_count(deal->suited[p]));
    }
    const int needed = FLINT_MAX(XO_FLUSH_ON_BOARD, XO_BOARD_CARDS - held);
    for (int suited = FLINT_MAX(0, needed - xo_card_count(deal->on_board));
         suited <= runouts->to_come; suited++) {
        sweep_runouts(tally, runouts, deal, suited);
    }
}
