/* Showdowns, by going through every board and deal (docs/reference/certificates/cards.md). */
#include "proofs/verify/step.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { RANKS = 13, SUITS = 4, DECK = 52, BOARD = 5, MOST_PLAYERS = 6, SHUFFLES = 24, LANE = 16 };

static const double MOST_WORK = 2e10;

/* A card is bit 16 suit + rank. */
typedef uint64_t cards;

__extension__ typedef unsigned __int128 count;

typedef struct {
    cards held;
    uint64_t weight;
    uint32_t value; /* on the board under way */
} hand;

typedef struct {
    hand *hands; /* in the order of their cards */
    size_t size;
    hand *live; /* those that share no card with the board under way */
    size_t live_size;
} range;

typedef struct {
    cards board;
    cards dead;
    range ranges[MOST_PLAYERS];
    size_t players;
    int shuffles[SHUFFLES][SUITS]; /* of the suits, that change nothing of the above */
    size_t shuffle_count;
    count *tally; /* by the places of the players, as digits to the base `players` */
    size_t codes;
} showdown;

/* ---- The best five cards ---- */

static int size_of(cards set) {
    return __builtin_popcountll(set);
}

static uint32_t suit_of(cards set, int suit) {
    return (uint32_t)(set >> LANE * suit) & ((1U << RANKS) - 1);
}

static uint32_t highest(uint32_t ranks, int wanted) {
    uint32_t kept = 0;
    for (; wanted > 0 && ranks != kept; wanted--) {
        kept |= 1U << (31 - __builtin_clz(ranks & ~kept));
    }
    return kept;
}

/* A bit for the lowest card of the best straight, where a low ace is bit 0. */
static uint32_t straight(uint32_t ranks) {
    const uint32_t x = ranks << 1 | ranks >> (RANKS - 1);
    return highest(x & x >> 1 & x >> 2 & x >> 3 & x >> 4, 1);
}

/* Sets of as many ranks compare as numbers. */
static uint32_t worth(uint32_t category, uint32_t first, uint32_t second) {
    return (category << RANKS | first) << RANKS | second;
}

/* Of five or seven cards, among which a flush leaves no room for a full house. */
static uint32_t value_of(cards set) {
    uint32_t times[SUITS + 1] = {~0U}; /* the ranks that there are so often, or more */
    for (int suit = 0; suit < SUITS; suit++) {
        const uint32_t ranks = suit_of(set, suit);
        if (highest(ranks, BOARD - 1) != ranks) {
            return straight(ranks) ? worth(8, straight(ranks), 0)
                                   : worth(5, highest(ranks, BOARD), 0);
        }
        for (int n = SUITS; n > 0; n--) {
            times[n] |= times[n - 1] & ranks;
        }
    }
    const uint32_t trips = highest(times[3], 1);
    const uint32_t pairs = highest(times[2] & ~trips, trips ? 1 : 2);
    return times[4]             ? worth(7, times[4], highest(times[1] & ~times[4], 1))
           : trips && pairs     ? worth(6, trips, pairs)
           : straight(times[1]) ? worth(4, straight(times[1]), 0)
           : trips              ? worth(3, trips, highest(times[1] & ~trips, 2))
                                : worth((uint32_t)size_of(pairs), pairs,
                                        highest(times[1] & ~pairs, BOARD - 2 * size_of(pairs)));
}

/* Omaha takes just two of the hand, and so leaves out two of the board. */
static uint32_t hand_value(cards held, cards board, bool omaha) {
    uint32_t best = omaha ? 0 : value_of(held | board);
    for (cards a = omaha ? held : 0; a; a &= a - 1) {
        for (cards b = a & (a - 1); b; b &= b - 1) {
            for (cards c = board; c; c &= c - 1) {
                for (cards d = c & (c - 1); d; d &= d - 1) {
                    const uint32_t value =
                        value_of((a & -a) | (b & -b) | (board ^ (c & -c) ^ (d & -d)));
                    best = value > best ? value : best;
                }
            }
        }
    }
    return best;
}

/* ---- Suits that are alike ---- */

static cards shuffled(cards set, const int *shuffle) {
    cards out = 0;
    for (int suit = 0; suit < SUITS; suit++) {
        out |= (cards)suit_of(set, suit) << LANE * shuffle[suit];
    }
    return out;
}

static int by_cards(const void *a, const void *b) {
    const cards x = ((const hand *)a)->held;
    const cards y = ((const hand *)b)->held;
    return (x > y) - (x < y);
}

static bool changes_nothing(const showdown *s, const int *shuffle) {
    bool same = shuffled(s->board, shuffle) == s->board && shuffled(s->dead, shuffle) == s->dead;
    for (const range *r = s->ranges; r < s->ranges + s->players; r++) {
        for (size_t i = 0; same && i < r->size; i++) {
            const hand key = {.held = shuffled(r->hands[i].held, shuffle)};
            const hand *other = bsearch(&key, r->hands, r->size, sizeof key, by_cards);
            same = other && other->weight == r->hands[i].weight;
        }
    }
    return same;
}

static void find_shuffles(showdown *s) {
    for (int code = 0; code < 1 << 2 * SUITS; code++) {
        const int to[SUITS] = {code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6};
        if ((1 << to[0] | 1 << to[1] | 1 << to[2] | 1 << to[3]) == 15 && changes_nothing(s, to)) {
            memcpy(s->shuffles[s->shuffle_count++], to, sizeof to);
        }
    }
}

/* How many boards it stands for: all that the shuffles make of it if it is their least, else 0. */
static size_t boards_like(const showdown *s, cards board) {
    size_t fixed = 0;
    for (size_t i = 0; i < s->shuffle_count; i++) {
        const cards other = shuffled(board, s->shuffles[i]);
        if (other < board) {
            return 0;
        }
        fixed += other == board;
    }
    return fixed > 0 ? s->shuffle_count / fixed : 0;
}

/* ---- Counting ---- */

/* `code` has the places of the first players among themselves, whose values are given. */
static void deal(showdown *s, size_t player, cards used, count weight, size_t code,
                 uint32_t *values) {
    const range *r = &s->ranges[player];
    for (const hand *h = r->live; h < r->live + r->live_size; h++) {
        if (h->held & used) {
            continue;
        }
        size_t next = code * s->players;
        for (size_t p = player, digit = s->players; p-- > 0; digit *= s->players) {
            next += (size_t)(values[p] > h->value) + (h->value > values[p] ? digit : 0);
        }
        values[player] = h->value;
        if (player + 1 == s->players) {
            s->tally[next] += weight * h->weight;
        } else {
            deal(s, player + 1, used | h->held, weight * h->weight, next, values);
        }
    }
}

static void run_out(showdown *s, cards board, int to_come, int first, cards taken, bool omaha) {
    for (int card = first; to_come > 0 && card < DECK; card++) {
        const cards next = (cards)1 << (card / RANKS * LANE + card % RANKS);
        if (!(next & taken)) {
            run_out(s, board | next, to_come - 1, card + 1, taken, omaha);
        }
    }
    const size_t boards = to_come == 0 ? boards_like(s, board) : 0;
    for (range *r = s->ranges; boards > 0 && r < s->ranges + s->players; r++) {
        r->live_size = 0;
        for (const hand *h = r->hands; h < r->hands + r->size; h++) {
            if (!(h->held & (board | s->dead))) {
                r->live[r->live_size++] =
                    (hand){h->held, h->weight, hand_value(h->held, board, omaha)};
            }
        }
    }
    if (boards > 0) {
        deal(s, 0, 0, boards, 0, (uint32_t[MOST_PLAYERS]){0});
    }
}

static bool count_showdown(showdown *s) {
    enum { VALUE_WORK = 10, OMAHA_HANDS = 60, COUNT_BITS = 104 };
    const bool omaha = size_of(s->ranges->hands->held) > 2;
    const int to_come = BOARD - size_of(s->board);
    cards taken = s->board | s->dead;
    double deals = 1, hands = 0, bits = 0, boards = 1;
    s->codes = 1;
    for (const range *r = s->ranges; r < s->ranges + s->players; r++) {
        double weight = 0;
        for (size_t i = 0; i < r->size; i++) {
            weight += (double)r->hands[i].weight;
        }
        taken |= r->size == 1 ? r->hands->held : 0;
        deals *= (double)r->size;
        hands += (double)r->size * VALUE_WORK * (omaha ? OMAHA_HANDS : 1);
        bits += log2(weight);
        s->codes *= s->players;
    }
    for (int i = 0; i < to_come; i++) {
        boards *= (DECK - size_of(taken) - i) / (i + 1.0);
    }
    find_shuffles(s);
    if (bits > COUNT_BITS + 1 ||
        boards / (double)s->shuffle_count * (deals + hands) > vf_limit(MOST_WORK)) {
        return vf_fail(VF_UNCHECKED, "these ranges are past the work limit");
    }
    s->tally = vf_allocate(s->codes, sizeof(count));
    run_out(s, s->board, to_come, 0, taken, omaha);
    return true;
}

/* ---- The steps ---- */

static bool read_cards(cards *out) {
    static const char RANK_LETTERS[] = "23456789TJQKA", SUIT_LETTERS[] = "cdhs";
    const char *at = vf_accept("_") ? "" : vf_word();
    for (*out = 0; at && *at; at += 2) {
        const char *rank = strchr(RANK_LETTERS, at[0]);
        const char *suit = at[1] ? strchr(SUIT_LETTERS, at[1]) : NULL;
        const cards card =
            rank && suit ? (cards)1 << ((suit - SUIT_LETTERS) * LANE + (rank - RANK_LETTERS)) : 0;
        if (!vf_require(card & ~*out, "these are not different cards")) {
            return false;
        }
        *out |= card;
    }
    return at != NULL;
}

static bool read_range(showdown *s) {
    range *r = &s->ranges[s->players++];
    r->hands = vf_allocate(vf_words_left() + 1, sizeof(hand));
    r->live = r->hands + vf_words_left() / 2 + 1;
    bool ok = vf_expect("[");
    while (ok && !vf_accept("]")) {
        hand *h = &r->hands[r->size++];
        long weight = 0;
        ok = read_cards(&h->held) && vf_whole(&weight, 1, INT64_MAX) &&
             vf_require((size_of(h->held) == 2 || size_of(h->held) == 4) &&
                            size_of(h->held) == size_of(s->ranges->hands->held),
                        "the hands are not all of two cards, or all of four");
        h->weight = (uint64_t)weight;
    }
    qsort(r->hands, r->size, sizeof(hand), by_cards);
    for (size_t i = 1; ok && i < r->size; i++) {
        ok = vf_require(r->hands[i - 1].held != r->hands[i].held, "a range has a hand twice");
    }
    return ok && vf_require(r->size > 0, "a range is empty");
}

static void showdown_free(void *data) {
    showdown *s = data;
    for (size_t p = 0; p < s->players; p++) {
        free(s->ranges[p].hands);
    }
    free(s->tally);
    free(s);
}

static bool check_showdown(vf_step *step) {
    showdown *s = step->data = vf_allocate(1, sizeof *s);
    step->free_data = showdown_free;
    bool ok = read_cards(&s->board) && read_cards(&s->dead) &&
              vf_require(size_of(s->board) <= BOARD && !(s->board & s->dead), "this is no board");
    while (ok && (s->players < 2 || (s->players < MOST_PLAYERS && vf_words_left() > 0))) {
        ok = read_range(s);
    }
    return ok && count_showdown(s);
}

enum { WHOLE = 60 }; /* parts of a pot, which any number of winners divides */

static void add_count(mpz_t sum, count x, unsigned long times) {
    const uint64_t words[] = {(uint64_t)x, (uint64_t)(x >> 64)};
    mpz_t part;
    mpz_init(part);
    mpz_import(part, 2, -1, sizeof *words, 0, 0, words);
    mpz_addmul_ui(sum, part, times);
    mpz_clear(part);
}

/* What the order with that code counts for, in parts. */
static unsigned long score(const vf_step *step, const showdown *s, size_t code, size_t wanted) {
    unsigned long winners = 0;
    bool wins = false;
    for (size_t p = s->players, rest = code; p-- > 0; rest /= s->players) {
        winners += rest % s->players == 0;
        wins |= rest % s->players == 0 && p == wanted;
    }
    return vf_is(step->kind, "order_chance")                ? (code == wanted ? WHOLE : 0)
           : !wins                                          ? 0
           : vf_is(step->kind, "pot_share")                 ? WHOLE / winners
           : vf_is(step->kind, "pot_won") == (winners == 1) ? WHOLE
                                                            : 0;
}

static bool check_chance(vf_step *step) {
    const vf_step *from = vf_reference("showdown");
    const showdown *s = from ? from->data : NULL;
    const bool order = vf_is(step->kind, "order_chance");
    size_t wanted = 0;
    bool ok = s && (!order || vf_expect("["));
    for (size_t i = 0; ok && i < (order ? s->players : 1); i++) {
        long digit = 0;
        ok = vf_whole(&digit, 0, (long)s->players - 1);
        wanted = wanted * s->players + (size_t)digit;
    }
    if (!ok || (order && !vf_expect("]"))) {
        return false;
    }
    vf_set_si(&step->value, 0);
    mpq_ptr chance = step->value.fraction;
    mpz_set_ui(mpq_denref(chance), 0);
    for (size_t code = 0; code < s->codes; code++) {
        if (s->tally[code] > 0) {
            add_count(mpq_numref(chance), s->tally[code], score(step, s, code, wanted));
            add_count(mpq_denref(chance), s->tally[code], WHOLE);
        }
    }
    ok = vf_require(mpz_sgn(mpq_denref(chance)) > 0, "these hands cannot all be dealt");
    ok ? mpq_canonicalize(chance) : mpq_set_ui(chance, 0, 1);
    return ok;
}

const vf_rule vf_card_rules[] = {
    {"showdown", VF_DATA, check_showdown},     {"pot_share", VF_NUMBER, check_chance},
    {"pot_won", VF_NUMBER, check_chance},      {"pot_tied", VF_NUMBER, check_chance},
    {"order_chance", VF_NUMBER, check_chance}, {0},
};
