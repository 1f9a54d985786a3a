/* The command for the price of a call. */
#include "api/poker.h"
#include "api/tournament.h"
#include "lang/as_sheet.h"
#include "lang/poker/allin_report.h"
#include "lang/poker/ranges.h"
#include "lang/poker/seats.h"

/* Those of the quick form come last, from --pot on. */
const xo_option xo_allin_options[] = {
    XO_FIELD_OPTIONS,
    XO_HAND_OPTIONS,
    XO_AS_SHEET_OPTION,
    {.name = "shove",
     .argument = "PLAYERS",
     .help = "who is all in, by name or position from 1",
     .repeats = true},
    {.name = "call",
     .argument = "PLAYERS",
     .help = "who calls, the one to decide last; with --pot, the price",
     .repeats = true},
    {.name = "in",
     .argument = "PLAYER=CHIPS",
     .help = "what a player has bet before the all-in, with any blind",
     .repeats = true},
    {.name = "range",
     .argument = "RANGE",
     .help = "of those whom the caller faces, as in 22+,A2s+ or 30%; gives the calling range"},
    {.name = "cards",
     .argument = "PLAYER=RANGE",
     .help = "one player's hand or range, as in Bo=K9o",
     .repeats = true},
    {.name = "win",
     .argument = "CHANCE",
     .help = "that the caller wins outright; gives each player's gain"},
    {.name = "tie", .argument = "CHANCE", .help = "of a split pot"},
    {.name = "orders",
     .argument = "LIST",
     .help = "the chance of each showdown, as in 'A>B=C:12%,...'",
     .repeats = true},
    {.name = "pot",
     .argument = "CHIPS",
     .help = "quick form, without stacks: the pot after the call"},
    {.name = "bounty",
     .argument = "AMOUNT",
     .help = "quick form: the whole bounty in chips, or in cash with --worth"},
    {.name = "chips",
     .argument = "CHIPS",
     .help = "quick form: a number of chips, such as a starting stack"},
    {.name = "worth", .argument = "CASH", .help = "quick form: what those chips are worth"},
    {0},
};

static const xo_option_rule RULES[] = {
    {"as-sheet", "stacks", false, "in a sheet, the quick form is pot_odds"},
    {"as-sheet", "win", true, "in the sheet, give the chances to allin_gains"},
    {"as-sheet", "tie", true, "in the sheet, give the chance to allin_needed"},
    {"as-sheet", "orders", true, "in the sheet, give the chances to allin_gains"},
    {"win", "orders", true, "the orders already say how often the caller wins"},
    {"tie", "orders", true, "write a tie as an order, as in 'A=B:2%'"},
    {"pot", "stacks", true, "the pot follows from the stacks, --blinds and --ante"},
    {"bounty", "stacks", true, "with stacks, give the cash bounties with --bounties"},
    {"chips", "stacks", true, "the worth of a chip follows from the stacks and prizes"},
    {"pot", "call", false, "give the price, as in --call 9 --pot 22"},
    {"chips", "worth", false, "say what those chips are worth in cash"},
    {"worth", "chips", false, "say how many chips are worth that much"},
    {"chips", "bounty", false, "give the cash bounty to turn into chips"},
    {0},
};

/* ---- The quick form ---- */

static bool read_amount(const xo_number **out, bool *cash, xo_poker_reader *r, const char *option) {
    return xo_read_sum(out, cash, r, option, xo_given(r, option));
}

static bool run_quick(xo_report *report, xo_poker_reader *r) {
    for (const xo_option *option = xo_allin_options; strcmp(option->name, "pot") != 0; option++) {
        const char *name = option->name;
        const bool shared = (strcmp(name, "call") == 0 && xo_given(r, "pot")) ||
                            (strcmp(name, "progressive") == 0 && xo_given(r, "bounty"));
        if (!shared && xo_given(r, name)) {
            return xo_fail(r->ctx, XO_INVALID, "--%s needs --stacks", name) ||
                   xo_cure(r->ctx, "or use the quick form, as in --call 9 --pot 22 --bounty 8");
        }
    }
    const xo_option_values prices = xo_request_values(r->request, "call");
    xo_free((void *)prices.items);
    if (prices.count > 1) {
        return xo_fail(r->ctx, XO_INVALID, "--call is given twice, but here it is one price");
    }
    xo_pot_question q = {.goal = r->request->goal};
    bool cash_pot = false;
    bool cash_bounty = false;
    bool cash_chips = false;
    bool cash_worth = false;
    if (!read_amount(&q.call, &cash_pot, r, "call") || !read_amount(&q.pot, &cash_pot, r, "pot") ||
        !read_amount(&q.bounty, &cash_bounty, r, "bounty") ||
        !read_amount(&q.chips, &cash_chips, r, "chips") ||
        !read_amount(&q.worth, &cash_worth, r, "worth") ||
        !xo_read_chance(&q.progressive, r, "progressive")) {
        return false;
    }
    if (q.chips ? cash_pot != cash_chips && q.pot : cash_bounty && !cash_pot) {
        return xo_fail(r->ctx, XO_INVALID, "the bounty and the pot would mix cash with chips") ||
               xo_cure(r->ctx, "give the pot in chips, and turn a cash bounty into chips as in "
                               "--bounty 50 --chips 40k --worth 100");
    }
    return (!cash_chips || cash_worth ||
            xo_fail(r->ctx, XO_INVALID, "--chips takes chips, and --worth their cash value")) &&
           xo_report_pot_odds(report, &q, r->ctx);
}

/* ---- Who plays ---- */

typedef struct {
    xo_poker_reader *r;
    xo_allin_question question;
    xo_hand_ranges ranges;
    xo_order_counts by_class;
    xo_report remarks;
} spot;

/* Reads PLAYER=VALUE, and gives the value, or NULL. */
static const char *read_named(size_t *player, const char *text, const char *option,
                              const char *example, const spot *s) {
    const char *sign = strrchr(text, '=');
    char *name = xo_string_slice(text, sign ? (size_t)(sign - text) : 0);
    xo_players named = {0};
    bool ok = !sign || xo_players_read(&named, name, "", &s->question.allin.hand, s->r->ctx);
    ok =
        ok && (named.count == 1 ||
               xo_fail(s->r->ctx, XO_INVALID, "--%s takes one player and a value", option) ||
               xo_cure(s->r->ctx, "write it as in --%s %s, once for each player", option, example));
    *player = ok ? named.items[0] : 0;
    xo_free(named.items);
    xo_free(name);
    return ok ? sign + 1 : NULL;
}

/* A bet is posted as a blind is, and the big blind stays last. */
static bool add_bet(xo_hand *hand, size_t player, const xo_number *amount, xo_context *ctx) {
    size_t at = 0;
    while (at < hand->blinds.count && hand->blinds.items[at].player != player) {
        at++;
    }
    if (at == hand->blinds.count) {
        XO_PUSH(hand->blinds);
        memmove(hand->blinds.items + 1, hand->blinds.items, at * sizeof(xo_blind));
        hand->blinds.items[0] = (xo_blind){player, .amount = amount};
        return true;
    }
    const bool more = fmpq_cmp(amount->fraction, hand->blinds.items[at].amount->fraction) > 0;
    hand->blinds.items[at].amount = amount;
    return more ||
           xo_fail(ctx, XO_INVALID, "--in gives %s no more than is in already",
                   hand->names[player]) ||
           xo_cure(ctx, "give the whole bet once, with any blind");
}

static bool read_bets(spot *s) {
    const xo_option_values bets = xo_request_values(s->r->request, "in");
    bool ok = true;
    for (size_t i = 0; ok && i < bets.count; i++) {
        size_t player = 0;
        const xo_number *amount = NULL;
        const char *text = read_named(&player, bets.items[i], "in", "Ann=250", s);
        ok = text && xo_read_sum(&amount, &(bool){false}, s->r, "in", text) &&
             add_bet(&s->question.allin.hand, player, amount, s->r->ctx);
    }
    xo_free((void *)bets.items);
    return ok;
}

static void take_played(spot *s) {
    const xo_poker_table *table = &s->r->field.table;
    xo_hand *hand = &s->question.allin.hand;
    xo_text words = {0};
    for (size_t i = 0; i < table->shovers.count + table->callers.count; i++) {
        const bool shoves = i < table->shovers.count;
        const size_t player =
            shoves ? table->shovers.items[i] : table->callers.items[i - table->shovers.count];
        *(shoves ? XO_PUSH(hand->shovers) : XO_PUSH(hand->callers)) = player;
        xo_text_format(&words, "%s %s", hand->names[player],
                       shoves                  ? "shoves, "
                       : player != table->hero ? "calls, "
                                               : "decides");
    }
    xo_text_format(&words, "%s%s", table->hero_cards ? " with " : "",
                   table->hero_cards ? table->hero_cards : "");
    for (size_t seat = 0; seat < table->seats.count; seat++) {
        const size_t player = table->seats.items[seat];
        const xo_number *bet = &table->bets[seat];
        const xo_number *blind = player == table->big     ? &table->big_blind
                                 : player == table->small ? &table->small_blind
                                                          : &XO_NUMBER_ZERO;
        if (fmpq_cmp(bet->fraction, blind->fraction) > 0 &&
            !xo_players_hold(&hand->shovers, player)) {
            add_bet(hand, player, bet, s->r->ctx);
            xo_text_format(&words,
                           xo_players_hold(&hand->callers, player) ? "; %s has bet %s"
                                                                   : "; %s leaves %s in the pot",
                           hand->names[player], xo_brief(bet).text);
        }
    }
    xo_report_remark(&s->remarks, "in this hand", words.bytes, s->r->ctx);
    xo_text_clear(&words);
}

static bool read_action(spot *s) {
    static const xo_option_rule BOTH[] = {
        {"stacks", "shove", false, "say who is all in, as in --shove 2 or --shove Ann"},
        {"stacks", "call", false, "say who calls, as in --call 3 or --call Bo"},
        {0}};
    xo_poker_reader *r = s->r;
    xo_hand *hand = &s->question.allin.hand;
    const bool own =
        xo_given(r, "shove") || xo_given(r, "call") || xo_given(r, "in") || xo_given(r, "blinds");
    if (!own && r->field.table.shovers.count > 0) {
        take_played(s);
        return true;
    }
    if (!own && r->field.table.hero != XO_NOBODY) {
        return xo_fail(r->ctx, XO_INVALID, "%s faces no all-in before the flop in this hand",
                       hand->names[r->field.table.hero]) ||
               xo_cure(r->ctx, "say who is all in and who calls, with --shove and --call");
    }
    return xo_check_options(r, BOTH) && xo_read_players(&hand->shovers, hand, r, "shove") &&
           xo_read_players(&hand->callers, hand, r, "call") && read_bets(s);
}

/* ---- Their chances ---- */

static size_t contenders_of(const xo_hand *hand) {
    return hand->shovers.count + hand->callers.count;
}

/* For each contender, the text of their cards or NULL. */
static bool find_cards(const char **texts, const spot *s) {
    const xo_hand *hand = &s->question.allin.hand;
    const xo_poker_table *table = &s->r->field.table;
    const size_t count = contenders_of(hand);
    const xo_option_values cards = xo_request_values(s->r->request, "cards");
    bool ok = true;
    for (size_t i = 0; ok && i < cards.count; i++) {
        size_t player = 0;
        size_t at = 0;
        const char *text = read_named(&player, cards.items[i], "cards", "Bo=K9o", s);
        while (at < count && xo_hand_contender(hand, at) != player) {
            at++;
        }
        ok = text && ((at < count && !texts[at]) ||
                      xo_fail(s->r->ctx, XO_INVALID, "--cards names %s%s", hand->names[player],
                              at < count ? " twice" : ", who is not in the showdown"));
        texts[ok ? at : 0] = text;
    }
    xo_free((void *)cards.items);
    for (size_t i = 0; ok && i < count; i++) {
        const bool decides = i + 1 == count;
        texts[i] = texts[i]                              ? texts[i]
                   : !decides                            ? xo_given(s->r, "range")
                   : xo_hand_caller(hand) == table->hero ? table->hero_cards
                                                         : NULL;
        ok = texts[i] || decides ||
             xo_fail(s->r->ctx, XO_INVALID, "%s has no cards or range",
                     hand->names[xo_hand_contender(hand, i)]) ||
             xo_cure(s->r->ctx, "give one with --range or --cards, as in --range 22+,A2s+");
    }
    return ok;
}

static bool read_ranges(spot *s) {
    const xo_hand *hand = &s->question.allin.hand;
    const char **texts = XO_NEW(const char *, contenders_of(hand));
    bool ok = xo_require_holdem(s->r) && find_cards(texts, s);
    for (size_t i = 0; ok && i < contenders_of(hand) && texts[i]; i++) {
        xo_text name = {0};
        xo_text spelt = {0};
        ok = xo_hand_range_read(XO_PUSH(s->ranges), &spelt, texts[i], s->r->ctx);
        xo_text_format(&name, "%s holds", hand->names[xo_hand_contender(hand, i)]);
        if (spelt.length > 0) {
            xo_report_remark(&s->remarks, name.bytes, spelt.bytes, s->r->ctx);
        }
        xo_text_clear(&name);
        xo_text_clear(&spelt);
    }
    xo_free((void *)texts);
    return ok;
}

/* Against several ranges the calling range is costly, so it is left out for a caller with cards. */
static bool count_cards(spot *s) {
    xo_allin_question *q = &s->question;
    xo_context *ctx = s->r->ctx;
    const size_t count = contenders_of(&q->allin.hand);
    const bool dealt = s->ranges.count == count;
    bool ok = true;
    if (dealt) {
        xo_order_counts counts;
        ok = xo_count_orders(&counts, &(xo_deals){s->ranges.items, .players = count}, ctx);
        if (ok) {
            xo_number *equity = xo_keep_number(s->r);
            xo_pot_chance(equity, &counts, 0, count - 1, XO_POT_SHARE, ctx);
            xo_showdowns_of_cards(&q->showdowns, &q->allin.hand, &counts, ctx);
            q->equity = equity;
        }
        xo_order_counts_clear(&counts);
        xo_free(s->ranges.items[--s->ranges.count].hands.items);
    }
    if (!ok || (dealt && (count > 2 ||
                          xo_card_count(s->ranges.items->hands.items->cards) != XO_HOLDEM_CARDS))) {
        return ok;
    }
    *XO_PUSH(s->ranges) = xo_range_of_classes(NULL, 1);
    q->by_class = &s->by_class;
    return xo_count_orders(&s->by_class, &(xo_deals){s->ranges.items, count, .by_class = 1}, ctx);
}

static bool read_stated_chances(xo_allin_question *q, xo_poker_reader *r) {
    const xo_hand *hand = &q->allin.hand;
    const xo_number *win = NULL;
    if (contenders_of(hand) > 2 && !xo_given(r, "orders")) {
        return xo_fail(r->ctx, XO_INVALID, "a showdown of %zu players needs --orders or --range",
                       contenders_of(hand)) ||
               xo_cure(r->ctx,
                       "give the chance of each, as in --orders '1>2>3:40%%,2>1=3:60%%', or "
                       "the ranges, as in --range 20%%");
    }
    bool ok = xo_read_chance(&win, r, "win") && xo_read_chance(&q->tie, r, "tie") &&
              (!win || xo_showdowns_heads_up(&q->showdowns, hand, win, q->tie, r->ctx));
    const xo_option_values orders = xo_request_values(r->request, "orders");
    for (size_t i = 0; ok && i < orders.count; i++) {
        ok = xo_showdowns_read(&q->showdowns, orders.items[i], hand, r->ctx);
    }
    xo_free((void *)orders.items);
    return ok;
}

static bool read_chances(spot *s) {
    xo_allin_question *q = &s->question;
    xo_poker_reader *r = s->r;
    const bool cards = xo_given(r, "range") || xo_given(r, "cards");
    if (cards && (xo_given(r, "win") || xo_given(r, "tie") || xo_given(r, "orders"))) {
        return xo_fail(r->ctx, XO_INVALID, "the chances are given, and so are the cards") ||
               xo_cure(r->ctx, "leave out --win, --tie and --orders, or --range and --cards");
    }
    const bool ok = xo_hand_check(&q->allin.hand, r->ctx) &&
                    (cards ? read_ranges(s) && count_cards(s) : read_stated_chances(q, r));
    if (ok && q->showdowns.count > 0 && !xo_given(r, "win") && contenders_of(&q->allin.hand) == 2) {
        xo_number *tie = xo_keep_number(r);
        for (size_t i = 0; i < q->showdowns.count; i++) {
            const xo_showdown *it = &q->showdowns.items[i];
            if (it->order.items[0].rank == it->order.items[it->order.count - 1].rank) {
                xo_number_add(tie, tie, &it->chance, r->ctx);
            }
        }
        q->tie = tie;
    }
    return ok;
}

/* The table; in a large field with none given, those who put in chips. */
static bool *players_shown(const xo_hand *hand) {
    bool *shown = XO_NEW(bool, hand->players);
    for (size_t i = 0; i < hand->players; i++) {
        shown[i] = hand->players <= XO_FULL_TABLE || xo_players_hold(&hand->table, i) ||
                   xo_players_hold(&hand->shovers, i) || xo_players_hold(&hand->callers, i);
    }
    for (size_t i = 0; i < hand->blinds.count; i++) {
        shown[hand->blinds.items[i].player] = true;
    }
    return shown;
}

static bool write_sheet(xo_report *report, spot *s) {
    const xo_allin *allin = &s->question.allin;
    const char **cards = XO_NEW(const char *, contenders_of(&allin->hand));
    const bool dealt =
        xo_given(s->r, "range") || xo_given(s->r, "cards") || contenders_of(&allin->hand) > 2;
    const bool ok = xo_hand_check(&allin->hand, s->r->ctx) &&
                    (!dealt || (xo_require_holdem(s->r) && find_cards(cards, s)));
    report->document = ok ? xo_allin_as_sheet(allin, dealt ? cards : NULL) : NULL;
    xo_free((void *)cards);
    return ok;
}

static bool run_hand(xo_report *report, xo_poker_reader *r) {
    spot s = {r, .question.goal = r->request->goal};
    bool ok = xo_read_spot(&s.question.allin, r, false) && read_action(&s) &&
              (xo_given(r, "as-sheet") ? write_sheet(report, &s) : read_chances(&s));
    bool *shown = ok ? players_shown(&s.question.allin.hand) : NULL;
    s.question.shown = shown;
    s.question.remarks = &s.remarks;
    ok = ok && (report->document ||
                (xo_report_allin(report, &s.question, r->ctx) && xo_note_field(report, r)));
    xo_free(shown);
    xo_report_clear(&s.remarks);
    xo_order_counts_clear(&s.by_class);
    xo_hand_ranges_clear(&s.ranges);
    xo_showdowns_clear(&s.question.showdowns);
    xo_hand_clear(&s.question.allin.hand);
    return ok;
}

bool xo_allin_command(xo_report *report, const xo_request *request, xo_context *ctx) {
    xo_poker_reader r = xo_poker_reader_of(request, ctx);
    const bool quick = xo_given(&r, "pot") || xo_given(&r, "chips");
    const bool ok = xo_check_options(&r, RULES) &&
                    (quick || xo_given(&r, "stacks") ||
                     xo_fail(ctx, XO_INVALID, "allin needs --stacks, or --call and --pot") ||
                     xo_cure(ctx, "for example: exactodds allin %s", request->command->example)) &&
                    (quick ? run_quick : run_hand)(report, &r);
    xo_poker_reader_clear(&r);
    return ok;
}
