#include "models/cards/showdown.h"

#include "exact/guard.h"
#include "models/cards/boards.h"
#include "numeric/trace.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_PATTERNS = 1 << XO_OMAHA_CARDS,
    MOST_KEYS = 1 << 16,
    DECK = XO_RANKS * XO_SUITS,
    RUNOUT_BITS = 22,
    COUNT_BITS = 127,
    CELLS_PER_OPERATION = 64,
};

/* In cells of a sweep of three hands; it is about a minute. */
static const double MOST_WORK = 6e10;
static const double LEAST_SHARED_WORK = 1e6;

static const xo_method ENUMERATION = {
    "counting every deal and board, by ranks and then by the suit of a flush",
    "the counts are whole numbers", "docs/methods/cards.md"};

typedef struct {
    xo_holding holding;
    uint8_t patterns[XO_SUITS]; /* for each suit, among its group's */
    bool suited;
} member;

/* The hands of one range that have the same ranks. */
typedef struct {
    xo_ranks ranks;
    XO_ARRAY(member) members;
    unsigned patterns[MOST_PATTERNS]; /* the sets of ranks that they have in one suit */
    size_t pattern_count;
    size_t classes[2]; /* of those that are not suited, and those that are */
    const xo_strength *strengths;
} group;

typedef XO_ARRAY(group) groups;

typedef struct {
    xo_count *counts;
    int32_t *tally;
    xo_count *weights; /* of the deals, by suitedness and then by view */
    const group *chosen[XO_MOST_SHOWN];
    size_t keys;  /* ways to choose a pattern from each chosen group */
    size_t views; /* each key in each suit, and then the ranks alone */
} workspace;

typedef struct {
    const xo_deals *deals;
    xo_order_counts *out;
    groups groups[XO_MOST_SHOWN];
    int like[XO_SUITS];        /* the first suit with the same cards on the board and dead */
    int flush_suits[XO_SUITS]; /* those of which the board can have three */
    size_t flush_suit_count;
    size_t most_keys;
    size_t rows;
    size_t codes;
    uint32_t *order_codes;
    xo_runouts *runouts;
    XO_ARRAY(xo_strength *) tables;
    workspace *spaces;
} enumeration;

/* ---- Preparing ---- */

static bool check_deals(const xo_deals *deals, xo_context *ctx) {
    if (deals->players < 2 || deals->players > XO_MOST_SHOWN) {
        return xo_fail(ctx, deals->players < 2 ? XO_INVALID : XO_LIMIT,
                       "a showdown takes 2 to %d hands, not %zu", XO_MOST_SHOWN, deals->players);
    }
    if (xo_card_count(deals->board) > XO_BOARD_CARDS) {
        return xo_fail(ctx, XO_INVALID, "a board has at most %d cards", XO_BOARD_CARDS);
    }
    xo_cards used = deals->board | deals->dead;
    xo_cards twice = deals->board & deals->dead;
    const int size = xo_card_count(deals->ranges->hands.items->cards);
    for (size_t p = 0; p < deals->players; p++) {
        const xo_hand_range *range = &deals->ranges[p];
        xo_cards common = ~(xo_cards)0;
        for (size_t i = 0; i < range->hands.count; i++) {
            common &= range->hands.items[i].cards;
            if (xo_card_count(range->hands.items[i].cards) != size) {
                return xo_fail(ctx, XO_INVALID, "hands of two cards and of four cannot meet") ||
                       xo_cure(ctx, "for Omaha, give each player's four cards");
            }
        }
        twice |= used & common;
        used |= common;
    }
    return xo_require_unused(twice, ctx) &&
           (xo_card_count(deals->dead) + size * (int)deals->players + XO_BOARD_CARDS <= DECK ||
            xo_fail(ctx, XO_INVALID, "too few cards are left for the board"));
}

static void add_member(groups *all, xo_holding holding) {
    const xo_ranks ranks = xo_ranks_of(holding.cards);
    size_t at = all->count;
    while (at > 0 && all->items[at - 1].ranks != ranks) {
        at--;
    }
    group *it = at > 0 ? &all->items[at - 1] : XO_PUSH(*all);
    it->ranks = ranks;
    member *added = XO_PUSH(it->members);
    added->holding = holding;
    for (int suit = 0; suit < XO_SUITS; suit++) {
        const unsigned pattern = xo_suit_of(holding.cards, suit);
        uint8_t found = 0;
        while (found < it->pattern_count && it->patterns[found] != pattern) {
            found++;
        }
        it->patterns[found] = pattern;
        it->pattern_count += found == it->pattern_count;
        added->patterns[suit] = found;
        added->suited |= xo_card_count(pattern) > 1;
    }
    it->classes[added->suited] = (size_t)xo_class_of(holding.cards);
}

static bool form_groups(enumeration *job, xo_context *ctx) {
    const xo_deals *deals = job->deals;
    double bits = RUNOUT_BITS;
    for (size_t p = 0; p < deals->players; p++) {
        const xo_hand_range *range = &deals->ranges[p];
        double weight = 0;
        for (size_t i = 0; i < range->hands.count; i++) {
            if (!(range->hands.items[i].cards & (deals->board | deals->dead))) {
                add_member(&job->groups[p], range->hands.items[i]);
                weight += (double)range->hands.items[i].weight;
            }
        }
        if (weight == 0) {
            return xo_fail(ctx, XO_INVALID,
                           "each hand of range %zu has a card that is on the board or dead", p + 1);
        }
        bits += log2(weight);
    }
    const int to_come = XO_BOARD_CARDS - xo_card_count(deals->board);
    for (int suit = 0; suit < XO_SUITS; suit++) {
        int *like = &job->like[suit];
        while (xo_suit_of(deals->board, *like) != xo_suit_of(deals->board, suit) ||
               xo_suit_of(deals->dead, *like) != xo_suit_of(deals->dead, suit)) {
            ++*like;
        }
        if (to_come + xo_card_count(xo_suit_of(deals->board, suit)) >= XO_FLUSH_ON_BOARD) {
            job->flush_suits[job->flush_suit_count++] = suit;
        }
    }
    return bits < COUNT_BITS ||
           xo_fail(ctx, XO_LIMIT, "the weights together are past the limit of %d bits",
                   COUNT_BITS) ||
           xo_cure(ctx, "give them fewer decimals");
}

/* About a third of the cells are swept for a view, and two hands take an eighth of the time. */
static double estimate_work(enumeration *job) {
    enum { DEAL_WORK = 12, VIEW_WORK = 300 };
    const size_t n = job->deals->players;
    double deals = 1;
    double tuples = 1;
    double views = 1;
    double keys = 1;
    double tables = 0;
    for (size_t p = 0; p < n; p++) {
        size_t hands = 0;
        size_t patterns = 0;
        size_t most = 0;
        for (size_t g = 0; g < job->groups[p].count; g++) {
            const group *it = &job->groups[p].items[g];
            hands += it->members.count;
            patterns += it->pattern_count;
            most = FLINT_MAX(most, it->pattern_count);
        }
        deals *= (double)hands;
        tuples *= (double)job->groups[p].count;
        views *= (double)patterns;
        keys *= (double)most;
        tables += (double)job->groups[p].count;
    }
    int suits = 0;
    for (int suit = 0; suit < XO_SUITS; suit++) {
        suits += job->like[suit] == suit;
    }
    job->most_keys = (size_t)fmin(keys, MOST_KEYS);
    const double plain = (double)job->runouts->blocks[0].stride;
    const double sweeps =
        fmin(views * suits, deals * XO_SUITS) * ((double)job->runouts->cells / 6 + VIEW_WORK) +
        tuples * plain;
    return keys > MOST_KEYS ? HUGE_VAL
                            : sweeps * (n == 2 ? 0.125 : (double)n / 3) + deals * DEAL_WORK +
                                  tuples * keys + tables * plain * (job->runouts->omaha ? 600 : 10);
}

static bool refuse_work(double work, const xo_deals *deals, xo_context *ctx) {
    xo_failure_set(ctx, XO_LIMIT, 0, "these ranges are about %.2g times past the limit of work",
                   fmin(work / MOST_WORK + 0.1, 1e9));
    return xo_cure(ctx, "narrow the ranges by that factor in all, or give %sone player's cards",
                   xo_card_count(deals->board) < 3 ? "a flop or " : "");
}

/* Places are those of an order if each is the number of the places before it. */
static void list_orders(enumeration *job) {
    const size_t n = job->deals->players;
    job->codes = n_pow(n, n);
    job->order_codes = XO_NEW(uint32_t, job->codes);
    for (uint32_t code = 0; code < job->codes; code++) {
        xo_order order = {{0}};
        size_t sharing[XO_MOST_SHOWN] = {0};
        for (size_t p = 0, rest = code; p < n; p++, rest /= n) {
            order.places[p] = (uint8_t)(rest % n);
            sharing[rest % n]++;
        }
        size_t place = 0;
        while (place < n && sharing[place] > 0) {
            place += sharing[place];
        }
        if (place == n) {
            job->order_codes[job->out->orders.count] = code;
            *XO_PUSH(job->out->orders) = order;
        }
    }
}

/* Players share the table of the same ranks. */
static bool find_strengths(enumeration *job, xo_context *ctx) {
    XO_ARRAY(xo_ranks) known = {0};
    bool ok = true;
    for (size_t p = 0; p < job->deals->players; p++) {
        for (size_t g = 0; ok && g < job->groups[p].count; g++) {
            group *it = &job->groups[p].items[g];
            size_t at = 0;
            while (at < known.count && known.items[at] != it->ranks) {
                at++;
            }
            if (at == known.count) {
                *XO_PUSH(known) = it->ranks;
                *XO_PUSH(job->tables) = xo_runout_strengths(job->runouts, it->ranks);
                ok = xo_work(ctx, job->runouts->cells / CELLS_PER_OPERATION);
            }
            it->strengths = job->tables.items[at];
        }
    }
    xo_free(known.items);
    return ok;
}

/* ---- Counting ---- */

/* The hands that the first players have so far. */
typedef struct {
    xo_cards cards;
    xo_count weight;
    size_t suitedness;     /* a bit for each player who is counted by class */
    size_t keys[XO_SUITS]; /* in each flush suit */
} partial_deal;

static void weigh_deals(workspace *w, const enumeration *job, size_t p,
                        const partial_deal *so_far) {
    const size_t n = job->deals->players;
    const group *it = w->chosen[p];
    for (const member *m = it->members.items; m < it->members.items + it->members.count; m++) {
        if (m->holding.cards & so_far->cards) {
            continue;
        }
        partial_deal next = {
            so_far->cards | m->holding.cards, so_far->weight * m->holding.weight,
            .suitedness = p + job->deals->by_class < n ? 0 : 2 * so_far->suitedness + m->suited};
        for (size_t i = 0; i < job->flush_suit_count; i++) {
            next.keys[i] = so_far->keys[i] * it->pattern_count + m->patterns[job->flush_suits[i]];
        }
        if (p + 1 < n) {
            weigh_deals(w, job, p + 1, &next);
            continue;
        }
        xo_count *weights = w->weights + next.suitedness * w->views;
        for (size_t i = 0; i < job->flush_suit_count; i++) {
            weights[(size_t)job->like[job->flush_suits[i]] * w->keys + next.keys[i]] += next.weight;
        }
        weights[w->views - 1] += next.weight;
    }
}

/* A count that a flush lowers wraps round, and is right once all are added. */
static void collect_tally(workspace *w, const enumeration *job, size_t view) {
    const xo_deals *deals = job->deals;
    const size_t orders = job->out->orders.count;
    for (size_t o = 0; o < orders; o++) {
        int32_t *copies = w->tally + (size_t)job->order_codes[o] * XO_TALLY_COPIES;
        int64_t change = 0;
        for (size_t i = 0; i < XO_TALLY_COPIES; i++) {
            change += copies[i];
            copies[i] = 0;
        }
        for (size_t suitedness = 0; change && suitedness >> deals->by_class == 0; suitedness++) {
            size_t row = 0;
            for (size_t i = deals->by_class; i-- > 0;) {
                row = row * XO_CLASSES +
                      w->chosen[deals->players - 1 - i]->classes[suitedness >> i & 1];
            }
            const xo_count size =
                w->weights[suitedness * w->views + view] * (uint64_t)FLINT_ABS(change);
            w->counts[row * orders + o] += change < 0 ? -size : size;
        }
    }
}

static bool count_chosen(workspace *w, const enumeration *job, xo_ranks gone, xo_context *ctx) {
    const xo_deals *deals = job->deals;
    xo_deal_view deal = {.gone = gone};
    w->keys = 1;
    for (size_t p = 0; p < deals->players; p++) {
        w->keys *= w->chosen[p]->pattern_count;
        deal.strengths[p] = w->chosen[p]->strengths;
    }
    w->views = XO_SUITS * w->keys + 1;
    memset(w->weights, 0, (w->views << deals->by_class) * sizeof(xo_count));
    weigh_deals(w, job, 0, &(partial_deal){.weight = 1});
    bool ok = true;
    for (size_t view = job->flush_suit_count > 0 ? 0 : w->views - 1; ok && view < w->views;
         view++) {
        bool dealt = false;
        for (size_t suitedness = 0; suitedness >> deals->by_class == 0; suitedness++) {
            dealt |= w->weights[suitedness * w->views + view] != 0;
        }
        if (!dealt) {
            continue;
        }
        const int suit = (int)(view / w->keys) % XO_SUITS;
        for (size_t p = deals->players, key = view % w->keys; p-- > 0;
             key /= w->chosen[p]->pattern_count) {
            deal.suited[p] = w->chosen[p]->patterns[key % w->chosen[p]->pattern_count];
        }
        deal.on_board = xo_suit_of(deals->board, suit);
        deal.dead = xo_suit_of(deals->dead, suit);
        (view + 1 < w->views ? xo_tally_flushes : xo_tally_by_ranks)(w->tally, job->runouts, &deal);
        collect_tally(w, job, view);
        ok = xo_work(ctx, job->runouts->cells / CELLS_PER_OPERATION / 8 + 1);
    }
    return ok;
}

/* The first two players' groups are chosen already. */
static bool choose_groups(workspace *w, const enumeration *job, size_t p, xo_ranks gone,
                          xo_context *ctx) {
    if ((gone + 3 * XO_EACH_RANK) & 8 * XO_EACH_RANK) {
        return true; /* five of a rank */
    }
    if (p == job->deals->players) {
        return count_chosen(w, job, gone, ctx);
    }
    bool ok = true;
    for (size_t g = 0; ok && g < (p < 2 ? 1 : job->groups[p].count); g++) {
        w->chosen[p] = p < 2 ? w->chosen[p] : &job->groups[p].items[g];
        ok = choose_groups(w, job, p + 1, gone + w->chosen[p]->ranks, ctx);
    }
    return ok;
}

static bool count_pair(void *data, size_t pair, size_t worker, xo_context *ctx) {
    const enumeration *job = data;
    const xo_deals *deals = job->deals;
    workspace *w = &job->spaces[worker];
    w->chosen[0] = &job->groups[0].items[pair / job->groups[1].count];
    w->chosen[1] = &job->groups[1].items[pair % job->groups[1].count];
    const bool mirrored = deals->by_class == deals->players &&
                          deals->ranges[0].hands.items == deals->ranges[1].hands.items &&
                          w->chosen[0]->ranks < w->chosen[1]->ranks;
    return mirrored || choose_groups(w, job, 0, xo_ranks_of(deals->board | deals->dead), ctx);
}

static bool count_all(enumeration *job, xo_context *ctx) {
    const size_t pairs = job->groups[0].count * job->groups[1].count;
    const size_t workers = xo_workers(pairs, ctx);
    const size_t size = job->rows * job->out->orders.count;
    job->spaces = XO_NEW(workspace, workers);
    for (size_t i = 0; i < workers; i++) {
        job->spaces[i] = (workspace){
            XO_NEW(xo_count, size), XO_NEW(int32_t, job->codes * XO_TALLY_COPIES),
            .weights = XO_NEW(xo_count, (XO_SUITS * job->most_keys + 1) << job->deals->by_class)};
    }
    const bool ok = xo_parallel(count_pair, job, pairs, ctx);
    job->out->counts = XO_NEW(xo_count, size);
    for (size_t i = 0; i < workers; i++) {
        for (size_t j = 0; j < size; j++) {
            job->out->counts[j] += job->spaces[i].counts[j];
        }
        xo_free(job->spaces[i].counts);
        xo_free(job->spaces[i].tally);
        xo_free(job->spaces[i].weights);
    }
    xo_free(job->spaces);
    return ok;
}

static void write_cards(xo_text *line, xo_cards cards) {
    xo_text_add(line, cards ? " " : " _");
    xo_cards_write(line, cards);
}

static xo_step record_deals(const xo_deals *deals, const xo_context *ctx) {
    enum { HANDS_PER_LINE = 12 };
    xo_text line = {0};
    xo_text_add(&line, "showdown");
    write_cards(&line, deals->board);
    write_cards(&line, deals->dead);
    for (size_t p = 0; p < deals->players; p++) {
        xo_text_add(&line, "\n [");
        for (size_t i = 0; i < deals->ranges[p].hands.count; i++) {
            const xo_holding *it = &deals->ranges[p].hands.items[i];
            xo_text_add(&line, i % HANDS_PER_LINE == HANDS_PER_LINE - 1 ? "\n" : "");
            write_cards(&line, it->cards);
            xo_text_format(&line, " %lu", (ulong)it->weight);
        }
        xo_text_add(&line, " ]");
    }
    return xo_trace_data(&line, ctx);
}

bool xo_count_orders(xo_order_counts *out, const xo_deals *deals, xo_context *ctx) {
    *out = (xo_order_counts){.players = deals->players};
    enumeration job = {deals, out, .rows = n_pow(XO_CLASSES, deals->by_class)};
    bool ok = check_deals(deals, ctx) && form_groups(&job, ctx);
    if (ok) {
        job.runouts =
            xo_runouts_new(deals->board, deals->players,
                           xo_card_count(deals->ranges->hands.items->cards) == XO_OMAHA_CARDS);
        const double work = estimate_work(&job);
        const int threads = ctx->threads;
        ctx->threads = work < LEAST_SHARED_WORK ? 1 : threads;
        list_orders(&job);
        ok = (work <= MOST_WORK || refuse_work(work, deals, ctx)) && find_strengths(&job, ctx) &&
             count_all(&job, ctx);
        ctx->threads = threads;
        xo_runouts_free(job.runouts);
    }
    bool dealt = false;
    for (size_t row = 0; ok && !dealt && row < job.rows; row++) {
        dealt = xo_row_is_dealt(out, row);
    }
    ok = ok && (dealt || xo_fail(ctx, XO_INVALID, "these hands cannot all be dealt from one deck"));
    out->step = ok && xo_tracing(ctx) && !deals->by_class ? record_deals(deals, ctx) : 0;
    xo_method_note(&ctx->methods, &ENUMERATION);
    for (size_t p = 0; p < XO_MOST_SHOWN; p++) {
        for (size_t g = 0; g < job.groups[p].count; g++) {
            xo_free(job.groups[p].items[g].members.items);
        }
        xo_free(job.groups[p].items);
    }
    for (size_t i = 0; i < job.tables.count; i++) {
        xo_free(job.tables.items[i]);
    }
    xo_free((void *)job.tables.items);
    xo_free(job.order_codes);
    return ok;
}

void xo_order_counts_clear(xo_order_counts *counts) {
    xo_free(counts->orders.items);
    xo_free(counts->counts);
    *counts = (xo_order_counts){0};
}

/* ---- Chances ---- */

static xo_count row_total(const xo_order_counts *counts, size_t row) {
    xo_count total = 0;
    for (size_t o = 0; o < counts->orders.count; o++) {
        total += counts->counts[row * counts->orders.count + o];
    }
    return total;
}

bool xo_row_is_dealt(const xo_order_counts *counts, size_t row) {
    return row_total(counts, row) > 0;
}

/* out += count / (parts total) */
static void add_share(fmpq_t out, xo_count count, ulong parts, xo_count total) {
    fmpq_t share;
    fmpq_init(share);
    fmpz_set_uiui(fmpq_numref(share), (ulong)(count >> FLINT_BITS), (ulong)count);
    fmpz_set_uiui(fmpq_denref(share), (ulong)(total >> FLINT_BITS), (ulong)total);
    fmpz_mul_ui(fmpq_denref(share), fmpq_denref(share), parts);
    fmpq_canonicalise(share);
    fmpq_add(out, out, share);
    fmpq_clear(share);
}

void xo_order_chance(xo_number *out, const xo_order_counts *counts, size_t row, size_t order,
                     xo_context *ctx) {
    xo_number_set_si(out, 0);
    add_share(out->fraction, counts->counts[row * counts->orders.count + order], 1,
              row_total(counts, row));
    if (counts->step && xo_tracing(ctx)) {
        xo_text line = {0};
        xo_text_format(&line, "order_chance $%lu [", (ulong)counts->step);
        for (size_t p = 0; p < counts->players; p++) {
            xo_text_format(&line, " %d", counts->orders.items[order].places[p]);
        }
        xo_text_add(&line, " ]");
        xo_trace_number(out, &line, ctx);
    }
}

void xo_pot_chance(xo_number *out, const xo_order_counts *counts, size_t row, size_t player,
                   xo_pot_result result, xo_context *ctx) {
    static const char *const KINDS[] = {"pot_share", "pot_won", "pot_tied"};
    xo_count by_winners[XO_MOST_SHOWN + 1] = {0};
    for (size_t o = 0; o < counts->orders.count; o++) {
        const uint8_t *places = counts->orders.items[o].places;
        size_t winners = 0;
        for (size_t p = 0; places[player] == 0 && p < counts->players; p++) {
            winners += places[p] == 0;
        }
        by_winners[winners] += counts->counts[row * counts->orders.count + o];
    }
    xo_number_set_si(out, 0);
    for (size_t winners = 1 + (result == XO_POT_TIED);
         winners <= (result == XO_POT_WON ? 1 : counts->players); winners++) {
        add_share(out->fraction, by_winners[winners], result == XO_POT_SHARE ? winners : 1,
                  row_total(counts, row));
    }
    if (counts->step && xo_tracing(ctx)) {
        xo_text line = {0};
        xo_text_format(&line, "%s $%lu %zu", KINDS[result], (ulong)counts->step, player);
        xo_trace_number(out, &line, ctx);
    }
}
