/* The price of a call, and what an all-in is worth. */
#include "lang/builtins/cards.h"
#include "lang/builtins/catalogue.h"
#include "lang/machine/machine.h"
#include "models/bounty/decisions.h"
#include "numeric/functions.h"

/* The parameters of the functions that price a hand. The fifth is each function's own. */
enum { STACKS, PAYOUTS, SHOVE, CALL, CHANCES, BLINDS, ANTE, BOUNTIES, PROGRESSIVE, BOUNTY_POOL };

#define PRICING_PARAMETERS(fifth, fifth_kind, fifth_optional)                                      \
    {                                                                                              \
        {"stacks", .kind = XO_TAKES_NUMBERS}, {"payouts", .kind = XO_TAKES_NUMBERS},               \
            {"shove", .kind = XO_TAKES_ANY}, {"call", .kind = XO_TAKES_ANY},                       \
            {fifth, fifth_kind, .optional = (fifth_optional)},                                     \
            {"blinds", .kind = XO_TAKES_LIST, .optional = true},                                   \
            {"ante", .kind = XO_TAKES_ANY, .optional = true},                                      \
            {"bounties", .kind = XO_TAKES_ANY, .optional = true},                                  \
            {"progressive", .kind = XO_TAKES_NUMBER, .optional = true},                            \
            {"bounty_pool", .kind = XO_TAKES_NUMBER, .optional = true},                            \
    }

typedef struct {
    xo_allin allin;
    xo_number *stacks;
    xo_number *prizes;
    xo_number *heads;
    xo_showdowns showdowns;
} spot;

static size_t length_of(const xo_value *value) {
    return value->kind == XO_VALUE_LIST ? value->list->values.count : 0;
}

static const xo_value *item_of(const xo_value *value, size_t i) {
    return &value->list->values.items[i];
}

static bool holds_numbers(const xo_value *value, size_t least, size_t most) {
    bool holds = length_of(value) >= least && length_of(value) <= most;
    for (size_t i = 0; holds && i < length_of(value); i++) {
        holds = item_of(value, i)->kind == XO_VALUE_NUMBER;
    }
    return holds;
}

static bool is_pair(const xo_value *value, xo_value_kind first, xo_value_kind second) {
    return length_of(value) == 2 && item_of(value, 0)->kind == first &&
           item_of(value, 1)->kind == second;
}

static bool read_position(size_t *player, const xo_value *value, const xo_hand *hand,
                          xo_context *ctx) {
    slong position = 0;
    const bool ok = (value->kind == XO_VALUE_NUMBER ||
                     xo_fail(ctx, XO_INVALID, "a player is a position among the stacks, not %s",
                             xo_value_kind_name(value->kind))) &&
                    xo_require_between(&position, &value->number, 0, (slong)hand->players - 1,
                                       "a player's position", ctx);
    *player = (size_t)position;
    return ok;
}

/* One position, or a list of them. */
static bool read_seats(xo_players *seats, const xo_value *value, const xo_hand *hand,
                       xo_context *ctx) {
    bool ok = value->kind == XO_VALUE_LIST || read_position(XO_PUSH(*seats), value, hand, ctx);
    for (size_t i = 0; ok && i < length_of(value); i++) {
        ok = read_position(XO_PUSH(*seats), item_of(value, i), hand, ctx);
    }
    return ok;
}

static bool read_blinds(xo_hand *hand, const xo_value *blinds, xo_context *ctx) {
    for (size_t i = 0; i < length_of(blinds); i++) {
        const xo_value *row = item_of(blinds, i);
        if (!holds_numbers(row, 2, 3)) {
            return xo_fail(ctx, XO_INVALID, "a blind is [position, amount]") ||
                   xo_cure(ctx, "write blinds = [[0, 50], [1, 100]], or [1, 100, 100] for a big "
                                "blind who also pays the table's ante");
        }
        xo_blind *blind = XO_PUSH(hand->blinds);
        blind->amount = &item_of(row, 1)->number;
        blind->ante = length_of(row) > 2 ? &item_of(row, 2)->number : NULL;
        if (!read_position(&blind->player, item_of(row, 0), hand, ctx)) {
            return false;
        }
    }
    return true;
}

static bool read_ante(xo_hand *hand, const xo_value *ante, xo_context *ctx) {
    if (is_pair(ante, XO_VALUE_NUMBER, XO_VALUE_LIST)) {
        hand->ante = &item_of(ante, 0)->number;
        return read_seats(&hand->table, item_of(ante, 1), hand, ctx);
    }
    hand->ante = ante->kind == XO_VALUE_NUMBER ? &ante->number : NULL;
    return hand->ante || ante->kind == XO_VALUE_EMPTY ||
           xo_fail(ctx, XO_INVALID, "ante is what every player pays, or [amount, [positions]]");
}

static bool read_heads(spot *s, const xo_value *bounties, xo_context *ctx) {
    const size_t players = s->allin.hand.players;
    if (bounties->kind == XO_VALUE_EMPTY) {
        return !s->allin.bounties.progressive ||
               xo_fail(ctx, XO_INVALID, "progressive is given, but no bounties");
    }
    const bool alike = bounties->kind == XO_VALUE_NUMBER;
    if (!alike && !holds_numbers(bounties, players, players)) {
        return xo_fail(ctx, XO_INVALID, "bounties is one number, or one for each of the %zu stacks",
                       players);
    }
    s->heads = xo_numbers_new(players);
    s->allin.bounties.heads = s->heads;
    for (size_t i = 0; i < players; i++) {
        xo_number_set(&s->heads[i], &(alike ? bounties : item_of(bounties, i))->number);
    }
    return true;
}

static bool read_spot(spot *s, const xo_call *call) {
    const xo_value *given = call->arguments;
    xo_context *ctx = call->ctx;
    *s = (spot){.stacks = xo_list_numbers(given[STACKS].list),
                .prizes = xo_list_numbers(given[PAYOUTS].list)};
    s->allin = (xo_allin){.hand = {.stacks = s->stacks, .players = length_of(&given[STACKS])},
                          .prizes = s->prizes,
                          .places = length_of(&given[PAYOUTS]),
                          .bounties = {.progressive = xo_call_number(call, PROGRESSIVE),
                                       .pool = xo_call_number(call, BOUNTY_POOL)}};
    xo_hand *hand = &s->allin.hand;
    return (hand->players >= 2 || xo_fail(ctx, XO_INVALID, "an all-in needs two stacks or more")) &&
           read_seats(&hand->shovers, &given[SHOVE], hand, ctx) &&
           read_seats(&hand->callers, &given[CALL], hand, ctx) &&
           read_blinds(hand, &given[BLINDS], ctx) && read_ante(hand, &given[ANTE], ctx) &&
           read_heads(s, &given[BOUNTIES], ctx);
}

static void clear_spot(spot *s) {
    xo_numbers_free(s->stacks, s->allin.hand.players);
    xo_numbers_free(s->heads, s->allin.hand.players);
    xo_numbers_free(s->prizes, s->allin.places);
    xo_showdowns_clear(&s->showdowns);
    xo_hand_clear(&s->allin.hand);
}

static bool read_order(xo_ranking *order, const xo_value *ranks, const xo_hand *hand,
                       xo_context *ctx) {
    bool ok = true;
    for (size_t rank = 0; ok && rank < length_of(ranks); rank++) {
        xo_players tied = {0};
        ok = read_seats(&tied, item_of(ranks, rank), hand, ctx);
        xo_ranking_add(order, &tied, rank);
        xo_free(tied.items);
    }
    return ok;
}

static bool read_cards(spot *s, const xo_list *hands, xo_context *ctx) {
    const xo_hand *hand = &s->allin.hand;
    const size_t contenders = hand->shovers.count + hand->callers.count;
    xo_hand_ranges ranges = {0};
    xo_order_counts counts = {0};
    const bool ok =
        (hands->values.count == contenders ||
         xo_fail(ctx, XO_INVALID, "%zu players show down, but there are %zu hands", contenders,
                 hands->values.count) ||
         xo_cure(ctx, "give those of the shovers, and then those of the callers")) &&
        xo_list_hand_ranges(&ranges, hands, ctx) &&
        xo_count_orders(&counts, &(xo_deals){ranges.items, .players = ranges.count}, ctx);
    if (ok) {
        xo_showdowns_of_cards(&s->showdowns, hand, &counts, ctx);
    }
    xo_order_counts_clear(&counts);
    xo_hand_ranges_clear(&ranges);
    return ok;
}

static bool starts_with_text(const xo_value *value) {
    return length_of(value) > 0 ? starts_with_text(item_of(value, 0))
                                : value->kind == XO_VALUE_TEXT;
}

static bool read_chances(spot *s, const xo_value *chances, xo_context *ctx) {
    const xo_hand *hand = &s->allin.hand;
    if (chances->kind == XO_VALUE_LIST && starts_with_text(chances)) {
        return read_cards(s, chances->list, ctx);
    }
    if (chances->kind == XO_VALUE_NUMBER) {
        return xo_showdowns_heads_up(&s->showdowns, hand, &chances->number, NULL, ctx);
    }
    if (holds_numbers(chances, 2, 2)) {
        return xo_showdowns_heads_up(&s->showdowns, hand, &item_of(chances, 0)->number,
                                     &item_of(chances, 1)->number, ctx);
    }
    size_t i = 0;
    for (; i < length_of(chances); i++) {
        const xo_value *row = item_of(chances, i);
        if (!is_pair(row, XO_VALUE_LIST, XO_VALUE_NUMBER)) {
            break;
        }
        xo_showdown *showdown = xo_showdowns_add(&s->showdowns);
        xo_number_set(&showdown->chance, &item_of(row, 1)->number);
        if (!read_order(&showdown->order, item_of(row, 0), hand, ctx)) {
            return false;
        }
    }
    return (i > 0 && i == length_of(chances)) ||
           xo_fail(ctx, XO_INVALID,
                   "chances is the caller's chance of winning, [win, tie], a list of hands, or a "
                   "list of "
                   "[order, chance]") ||
           xo_cure(ctx, "[[0, [1, 2]], 12%%] is the row in which player 0 beats 1 and 2, who tie");
}

static bool apply_needed(const xo_call *call) {
    spot s;
    bool ok = read_spot(&s, call);
    if (ok) {
        xo_stakes stakes;
        xo_number *needed = xo_numbers_new(XO_MEASURES);
        ok = xo_allin_stakes(&stakes, &s.allin, call->ctx);
        for (xo_measure m = XO_IN_CHIPS; ok && m < XO_MEASURES; m++) {
            ok = xo_equity_needed(&needed[m], &stakes, m, xo_call_number(call, CHANCES), call->ctx);
        }
        ok = ok && xo_value_make_numbers(call->result, needed, XO_MEASURES, call->ctx);
        xo_numbers_free(needed, XO_MEASURES);
        xo_stakes_clear(&stakes);
    }
    clear_spot(&s);
    return ok;
}

/* The values after the call, less those at `base` unless that is the call too. */
static bool give_values(const xo_call *call, xo_moment base) {
    xo_context *ctx = call->ctx;
    spot s;
    bool ok = read_spot(&s, call) && read_chances(&s, &call->arguments[CHANCES], ctx);
    const size_t count = s.allin.hand.players * XO_MEASURES;
    xo_number *values = xo_numbers_new(count);
    xo_number *before = xo_numbers_new(count);
    ok =
        ok && xo_allin_values(values, &s.allin, XO_AFTER_CALL, &s.showdowns, NULL, ctx) &&
        (base == XO_AFTER_CALL || xo_allin_values(before, &s.allin, base, &s.showdowns, NULL, ctx));
    for (size_t i = 0; i < count; i++) {
        xo_number_sub(&values[i], &values[i], &before[i], ctx);
    }
    xo_list *rows = xo_value_make_list(call->result);
    for (size_t i = 0; ok && i < count; i += XO_MEASURES) {
        xo_value row = {0};
        ok = xo_value_make_numbers(&row, &values[i], XO_MEASURES, ctx) &&
             xo_list_push(rows, &row, ctx);
        xo_value_clear(&row);
    }
    xo_numbers_free(values, count);
    xo_numbers_free(before, count);
    clear_spot(&s);
    return ok;
}

static bool apply_values(const xo_call *call) {
    return give_values(call, XO_AFTER_CALL);
}

static bool apply_gains(const xo_call *call) {
    return give_values(call, XO_AFTER_FOLD);
}

static bool apply_changes(const xo_call *call) {
    return give_values(call, XO_AT_START);
}

static bool apply_pot_odds(const xo_call *call) {
    return xo_pot_odds(xo_value_make_number(call->result), xo_call_number(call, 0),
                       xo_call_number(call, 1), xo_call_number(call, 2), call->ctx);
}

static bool apply_bounty_chips(const xo_call *call) {
    xo_number *out = xo_value_make_number(call->result);
    return xo_bounty_cash(out, xo_call_number(call, 0), xo_call_number(call, 3), call->ctx) &&
           xo_cash_in_chips(out, out, xo_call_number(call, 1), xo_call_number(call, 2), call->ctx);
}

static bool apply_mystery_bounty(const xo_call *call) {
    const size_t kinds = length_of(&call->arguments[0]);
    const xo_value *given = &call->arguments[1];
    if (given->kind == XO_VALUE_LIST && length_of(given) != kinds) {
        return xo_fail(call->ctx, XO_INVALID, "amounts and counts are of different lengths");
    }
    xo_number *amounts = xo_list_numbers(call->arguments[0].list);
    xo_number *counts = given->kind == XO_VALUE_LIST ? xo_list_numbers(given->list) : NULL;
    slong count = 0;
    const bool ok = xo_mystery_bounty(xo_value_make_number(call->result), &count,
                                      &(xo_envelope_counts){amounts, counts, kinds}, call->ctx);
    xo_numbers_free(amounts, kinds);
    xo_numbers_free(counts, kinds);
    return ok;
}

static const xo_builtin BUILTINS[] = {
    {.name = "allin_needed",
     .parameters = PRICING_PARAMETERS("tie", XO_TAKES_NUMBER, true),
     .help =
         "The equity that the player at position call needs against the one at shove: [in "
         "chips, under ICM, with the bounty]. Stacks are before posting. blinds has a row "
         "[position, amount] for each, and for each open or raise, with a big-blind ante as a "
         "third item. ante is paid by "
         "everyone, or is [amount, [positions]]. bounties is one for all or a list, "
         "progressive the share that is not paid at once, and bounty_pool their sum by default.",
     .example = "claim allin_needed([5000, 3000, 2000], [50, 30, 20], shove = 1, call = 2)[1] == "
                "279/518",
     .apply = apply_needed,
     .records = true},
    {.name = "allin_values",
     .parameters = PRICING_PARAMETERS("chances", XO_TAKES_ANY, false),
     .help = "What each player has on average after the call: a row of [chips, ICM, ICM with "
             "bounties]. shove and call may be lists. chances is the caller's chance of winning, "
             "[win, tie], the hands or ranges of the shovers and then the callers, or rows of "
             "[order, chance], where an order lists positions from the best "
             "hand down, and those that tie in a list of their own.",
     .example = "claim allin_values([5000, 3000, 2000], [50, 30, 20], 1, 2, 50%)[2][1] ~ 28.22\n"
                "claim allin_values([50, 30, 20], [1], 0, [1, 2], [[[2, [0, 1]], 1]])[0][0] == 30",
     .apply = apply_values,
     .records = true},
    {.name = "allin_gains",
     .parameters = PRICING_PARAMETERS("chances", XO_TAKES_ANY, false),
     .help = "The rows of allin_values, less what they would be if the last caller folded.",
     .example = "claim allin_gains([5000, 3000, 2000], [50, 30, 20], 1, 2, 279/518)[2][1] == 0\n"
                "claim allin_gains([5000, 3000, 2000], [50, 30, 20], 1, 2, [\"22+,A2s+\", "
                "\"QQ\"])[2][1] > 0",
     .apply = apply_gains,
     .records = true},
    {.name = "allin_changes",
     .parameters = PRICING_PARAMETERS("chances", XO_TAKES_ANY, false),
     .help = "The rows of allin_values, less what they were before anything was posted.",
     .example = "claim allin_changes([5000, 3000, 2000], [50, 30, 20], 1, 2, 50%)[1][1] ~ -0.42",
     .apply = apply_changes,
     .records = true},
    {.name = "pot_odds",
     .parameters = {{.name = "call"}, {.name = "pot"}, {.name = "bounty", .optional = true}},
     .help = "The equity needed to call that much for a pot that includes the call, and a bounty "
             "given in chips.",
     .example = "claim pot_odds(9, 22) ~ 41%\nclaim pot_odds(9, 22, bounty = 8) == 30%",
     .apply = apply_pot_odds,
     .records = true},
    {.name = "bounty_chips",
     .parameters = {{.name = "bounty"},
                    {.name = "chips"},
                    {.name = "worth"},
                    {.name = "progressive", .optional = true}},
     .help = "The part of a cash bounty that is paid at once, in chips, where that many chips are "
             "worth that much cash.",
     .example = "claim bounty_chips(50, 40000, 100, progressive = 50%) == 10000",
     .apply = apply_bounty_chips,
     .records = true},
    {.name = "mystery_bounty",
     .parameters = {{.name = "amounts", .kind = XO_TAKES_NUMBERS},
                    {.name = "counts", .kind = XO_TAKES_NUMBERS, .optional = true}},
     .help = "The mean of the envelopes left, with that many of each amount (one by default).",
     .example = "claim mystery_bounty([1000, 100], [1, 9]) == 190",
     .apply = apply_mystery_bounty,
     .records = true},
};

const xo_builtin_group xo_allin_builtins = {"All-ins and bounties", BUILTINS, XO_COUNT(BUILTINS)};
