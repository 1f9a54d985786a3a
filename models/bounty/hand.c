#include "models/bounty/hand.h"

#include "numeric/functions.h"

#include <assert.h>

enum { NAME_BYTES = 96 };

typedef struct {
    char text[NAME_BYTES];
} player_name;

static player_name name_of(const xo_hand *hand, size_t player) {
    player_name name;
    if (hand->names) {
        snprintf(name.text, sizeof name.text, "%s", hand->names[player]);
    } else {
        snprintf(name.text, sizeof name.text, "the player at position %zu", player);
    }
    return name;
}

void xo_hand_clear(xo_hand *hand) {
    xo_free(hand->table.items);
    xo_free(hand->blinds.items);
    xo_free(hand->shovers.items);
    xo_free(hand->callers.items);
}

void xo_aftermath_clear(xo_aftermath *after) {
    xo_numbers_free(after->stacks, after->players);
    xo_free(after->knockouts.items);
    *after = (xo_aftermath){0};
}

static size_t times_held(const xo_players *seats, size_t player) {
    size_t times = 0;
    for (size_t i = 0; i < seats->count; i++) {
        times += seats->items[i] == player;
    }
    return times;
}

bool xo_players_hold(const xo_players *seats, size_t player) {
    return times_held(seats, player) > 0;
}

void xo_ranking_add(xo_ranking *order, const xo_players *tied, size_t rank) {
    for (size_t i = 0; i < tied->count; i++) {
        *XO_PUSH(*order) = (xo_placing){tied->items[i], rank};
    }
}

static bool is_seated(const xo_hand *hand, size_t player) {
    return hand->table.count == 0 || xo_players_hold(&hand->table, player);
}

static bool check_player(const xo_hand *hand, size_t player, xo_context *ctx) {
    const size_t bets = times_held(&hand->shovers, player) + times_held(&hand->callers, player);
    size_t blinds = 0;
    for (size_t i = 0; i < hand->blinds.count; i++) {
        blinds += hand->blinds.items[i].player == player;
    }
    const char *fault = NULL;
    if (bets > 1) {
        fault = "is named twice among those who shove and call";
    } else if (blinds > 1) {
        fault = "cannot post two blinds";
    } else if (times_held(&hand->table, player) > 1) {
        fault = "is named twice at the table";
    } else if (bets + blinds > 0 && !is_seated(hand, player)) {
        fault = "plays in the hand, but is not at the table";
    } else if (xo_number_is_zero(&hand->stacks[player])) {
        fault = "has no chips: leave out players who have gone out";
    }
    return (!fault || xo_fail(ctx, XO_INVALID, "%s %s", name_of(hand, player).text, fault)) &&
           xo_require_positive(&hand->stacks[player], "a stack", ctx) && xo_work(ctx, 1);
}

bool xo_hand_check(const xo_hand *hand, xo_context *ctx) {
    if (hand->shovers.count == 0 || hand->callers.count == 0) {
        return xo_fail(ctx, XO_INVALID, "an all-in needs a player who shoves and one who calls");
    }
    const size_t named = FLINT_MAX(FLINT_MAX(hand->table.count, hand->blinds.count),
                                   hand->shovers.count + hand->callers.count);
    if (named > XO_MOST_TABLE_SEATS) {
        return xo_fail(ctx, XO_LIMIT, "%zu players at one table are past the limit of %d", named,
                       XO_MOST_TABLE_SEATS);
    }
    bool ok = !hand->ante || xo_require_nonnegative(hand->ante, "the ante", ctx);
    for (size_t i = 0; ok && i < hand->blinds.count; i++) {
        const xo_blind *blind = &hand->blinds.items[i];
        ok = xo_require_nonnegative(blind->amount, "a blind", ctx) &&
             (!blind->ante || xo_require_nonnegative(blind->ante, "the ante", ctx));
    }
    for (size_t i = 0; ok && i < hand->players; i++) {
        ok = check_player(hand, i, ctx);
    }
    return ok;
}

static bool contends(const xo_hand *hand, size_t player) {
    return xo_players_hold(&hand->shovers, player) || xo_players_hold(&hand->callers, player);
}

bool xo_ranking_check(const xo_ranking *order, const xo_hand *hand, xo_context *ctx) {
    size_t *times = XO_NEW(size_t, hand->players);
    for (size_t i = 0; i < order->count; i++) {
        assert(order->items[i].player < hand->players);
        times[order->items[i].player]++;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < hand->players; i++) {
        if (times[i] != (size_t)contends(hand, i)) {
            ok = xo_fail(ctx, XO_INVALID, "a showdown order %s %s%s",
                         times[i] == 0 ? "leaves out" : "names", name_of(hand, i).text,
                         times[i] == 0       ? ""
                         : contends(hand, i) ? " twice"
                                             : ", who is not in the showdown") ||
                 xo_cure(ctx, "rank each player who shoves or calls once, the best hand first");
        }
    }
    xo_free(times);
    return ok;
}

/* Chips on their way from the stacks to the pots, and back. */
typedef struct {
    const xo_hand *hand;
    xo_aftermath *after;
    xo_number *bets; /* of each player, not yet in a pot; an ante that all pay counts as a bet */
    xo_number pot;
    xo_ranking live; /* who can win the next pot */
} betting;

/* Moves the amount, or all that there is. */
static bool move_chips(xo_number *to, xo_number *from, const xo_number *amount, xo_context *ctx) {
    int order = 0;
    if (!xo_number_compare(&order, amount, from, ctx)) {
        return false;
    }
    if (order < 0) {
        xo_number_add(to, to, amount, ctx);
        xo_number_sub(from, from, amount, ctx);
    } else {
        xo_number_add(to, to, from, ctx);
        xo_number_set_si(from, 0);
    }
    return xo_work(ctx, 1);
}

static bool post(betting *b, xo_context *ctx) {
    const xo_hand *hand = b->hand;
    xo_number *stacks = b->after->stacks;
    bool ok = true;
    for (size_t i = 0; ok && hand->ante && i < hand->players; i++) {
        ok = !is_seated(hand, i) || move_chips(&b->bets[i], &stacks[i], hand->ante, ctx);
    }
    for (size_t i = 0; ok && i < hand->blinds.count; i++) {
        const xo_blind *blind = &hand->blinds.items[i];
        ok = move_chips(&b->bets[blind->player], &stacks[blind->player], blind->amount, ctx) &&
             (!blind->ante || move_chips(&b->pot, &stacks[blind->player], blind->ante, ctx));
    }
    return ok;
}

static bool check_folds(const betting *b, bool caller_folds, xo_context *ctx) {
    const xo_hand *hand = b->hand;
    for (size_t i = 0; i < hand->players; i++) {
        const bool folds = !contends(hand, i) || (caller_folds && i == xo_hand_caller(hand));
        if (folds && xo_number_is_zero(&b->after->stacks[i])) {
            return xo_fail(ctx, XO_INVALID, "%s is all in from posting, and so cannot fold",
                           name_of(hand, i).text) ||
                   xo_cure(ctx, "count that player among those who shove");
        }
    }
    return true;
}

static bool raise_to(xo_number *most, const xo_number *x, xo_context *ctx) {
    int order = 0;
    const bool ok = xo_number_compare(&order, x, most, ctx);
    if (ok && order > 0) {
        xo_number_set(most, x);
    }
    return ok;
}

/* A call is of the largest shove, and never of less than the big blind. */
static bool shove_and_call(betting *b, bool caller_folds, xo_context *ctx) {
    const xo_hand *hand = b->hand;
    xo_number *stacks = b->after->stacks;
    xo_number price, owed;
    xo_number_init(&price);
    xo_number_init(&owed);
    bool ok = true;
    for (size_t i = 0; ok && i < hand->blinds.count; i++) {
        ok = raise_to(&price, hand->blinds.items[i].amount, ctx);
    }
    if (hand->ante) {
        xo_number_add(&price, &price, hand->ante, ctx);
    }
    for (size_t i = 0; ok && i < hand->shovers.count; i++) {
        const size_t player = hand->shovers.items[i];
        xo_number_add(&b->bets[player], &b->bets[player], &stacks[player], ctx);
        xo_number_set_si(&stacks[player], 0);
        ok = raise_to(&price, &b->bets[player], ctx);
    }
    for (size_t i = 0; ok && i + caller_folds < hand->callers.count; i++) {
        const size_t player = hand->callers.items[i];
        xo_number_sub(&owed, &price, &b->bets[player], ctx);
        ok = move_chips(&b->bets[player], &stacks[player], &owed, ctx);
    }
    xo_number_clear(&price);
    xo_number_clear(&owed);
    return ok;
}

/* Forms the next main or side pot: it takes from everyone up to the least bet of those who can
 * win it. */
static bool gather_pot(betting *b, xo_context *ctx) {
    xo_number level;
    xo_number_init(&level);
    xo_number_set(&level, &b->bets[b->live.items[0].player]);
    bool ok = true;
    for (size_t i = 1; ok && i < b->live.count; i++) {
        const xo_number *bet = &b->bets[b->live.items[i].player];
        int order = 0;
        ok = xo_number_compare(&order, bet, &level, ctx);
        if (ok && order < 0) {
            xo_number_set(&level, bet);
        }
    }
    for (size_t i = 0; ok && i < b->hand->players; i++) {
        ok = move_chips(&b->pot, &b->bets[i], &level, ctx);
    }
    xo_number_clear(&level);
    return ok;
}

static xo_players best_hands(const xo_ranking *live) {
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < live->count; i++) {
        best = FLINT_MIN(best, live->items[i].rank);
    }
    xo_players winners = {0};
    for (size_t i = 0; i < live->count; i++) {
        if (live->items[i].rank == best) {
            *XO_PUSH(winners) = live->items[i].player;
        }
    }
    return winners;
}

/* Shares the pot among the best live hands, who knock out any player left with neither bet nor
 * stack. */
static bool award_pot(betting *b, xo_context *ctx) {
    xo_number *stacks = b->after->stacks;
    const xo_players winners = best_hands(&b->live);
    const xo_number ways = {.fraction = {{(slong)winners.count, 1}}};
    const bool ok = xo_number_div(&b->pot, &b->pot, &ways, ctx);
    for (size_t w = 0; w < winners.count; w++) {
        xo_number_add(&stacks[winners.items[w]], &stacks[winners.items[w]], &b->pot, ctx);
    }
    xo_number_set_si(&b->pot, 0);
    size_t kept = 0;
    for (size_t i = 0; i < b->live.count; i++) {
        const size_t player = b->live.items[i].player;
        if (!xo_number_is_zero(&b->bets[player])) {
            b->live.items[kept++] = b->live.items[i];
            continue;
        }
        for (size_t w = 0; xo_number_is_zero(&stacks[player]) && w < winners.count; w++) {
            *XO_PUSH(b->after->knockouts) = (xo_knockout){player, winners.items[w], winners.count};
        }
    }
    b->live.count = kept;
    xo_free(winners.items);
    return ok;
}

bool xo_hand_play(xo_aftermath *after, const xo_hand *hand, const xo_ranking *order,
                  bool caller_folds, xo_context *ctx) {
    assert(hand->shovers.count > 0 && hand->callers.count > 0);
    *after = (xo_aftermath){.stacks = xo_numbers_new(hand->players), .players = hand->players};
    betting b = {.hand = hand, .after = after, .bets = xo_numbers_new(hand->players)};
    xo_number_init(&b.pot);
    for (size_t i = 0; i < hand->players; i++) {
        xo_number_set(&after->stacks[i], &hand->stacks[i]);
    }
    for (size_t i = 0; i < order->count; i++) {
        if (!caller_folds || order->items[i].player != xo_hand_caller(hand)) {
            *XO_PUSH(b.live) = order->items[i];
        }
    }
    bool ok = post(&b, ctx) && check_folds(&b, caller_folds, ctx) &&
              shove_and_call(&b, caller_folds, ctx);
    while (ok && b.live.count > 0) {
        ok = gather_pot(&b, ctx) && award_pot(&b, ctx);
    }
    /* The part of a folded blind that no one matched goes back. */
    for (size_t i = 0; ok && i < hand->players; i++) {
        xo_number_add(&after->stacks[i], &after->stacks[i], &b.bets[i], ctx);
    }
    xo_numbers_free(b.bets, hand->players);
    xo_number_clear(&b.pot);
    xo_free(b.live.items);
    return ok;
}
