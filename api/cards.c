/* The commands for the equity of hands, and for push or fold. */
#include "api/poker.h"
#include "api/tournament.h"
#include "lang/poker/cards_report.h"
#include "lang/poker/ranges.h"

const xo_option xo_equity_options[] = {
    {.name = "board", .argument = "CARDS", .help = "those dealt so far, as in Qh7h2c"},
    {.name = "dead", .argument = "CARDS", .help = "those known to be out of the deck"},
    {0},
};

static bool read_cards(xo_cards *out, const xo_request *request, const char *option,
                       xo_context *ctx) {
    const char *text = xo_request_value(request, option);
    return !text || xo_cards_read(out, text, ctx);
}

bool xo_equity_command(xo_report *report, const xo_request *request, xo_context *ctx) {
    const xo_option_values *names = &request->operands;
    xo_hand_ranges ranges = {0};
    xo_text *spelt = XO_NEW(xo_text, names->count);
    bool ok = true;
    for (size_t i = 0; ok && i < names->count && i <= XO_MOST_SHOWN; i++) {
        ok = xo_hand_range_read(XO_PUSH(ranges), &spelt[i], names->items[i], ctx);
    }
    xo_deals deals = {ranges.items, .players = names->count};
    ok = ok && read_cards(&deals.board, request, "board", ctx) &&
         read_cards(&deals.dead, request, "dead", ctx) &&
         xo_report_showdown(report, &deals, names->items, &request->goal, ctx);
    for (size_t i = 0; i < names->count; i++) {
        ok = ok && (spelt[i].length == 0 ||
                    xo_report_remark(report, names->items[i], spelt[i].bytes, ctx));
        xo_text_clear(&spelt[i]);
    }
    xo_free(spelt);
    xo_hand_ranges_clear(&ranges);
    return ok;
}

const xo_option xo_pushfold_options[] = {
    XO_FIELD_OPTIONS,
    XO_HAND_OPTIONS,
    {.name = "grid",
     .argument = "PLAYERS",
     .help = "also give their ranges as grids",
     .repeats = true},
    {0},
};

/* Turns the table until the big blind is last. */
static bool put_in_order(xo_hand *hand, xo_context *ctx) {
    const xo_blind *big = &hand->blinds.items[hand->blinds.count - 1];
    size_t *seats = hand->table.items;
    const size_t last = hand->table.count - 1;
    for (size_t turn = 0; turn < last && seats[last] != big->player; turn++) {
        const size_t first = seats[0];
        memmove(seats, seats + 1, last * sizeof *seats);
        seats[last] = first;
    }
    return (seats[last] == big->player &&
            (hand->blinds.count == 1 || hand->blinds.items->player == seats[last - 1])) ||
           xo_fail(ctx, XO_INVALID,
                   "the small and the big blind do not sit one after the other at the table") ||
           xo_cure(ctx, "list the stacks, or --table, in the order of play");
}

bool xo_pushfold_command(xo_report *report, const xo_request *request, xo_context *ctx) {
    xo_poker_reader r = xo_poker_reader_of(request, ctx);
    xo_pushfold_question question = {.goal = request->goal};
    xo_hand *hand = &question.allin.hand;
    xo_players named = {0};
    bool ok = xo_read_spot(&question.allin, &r, true) && xo_require_holdem(&r) &&
              put_in_order(hand, ctx) && xo_read_players(&named, hand, &r, "grid");
    bool *charted = XO_NEW(bool, hand->players);
    for (size_t i = 0; i < hand->players; i++) {
        charted[i] = named.count > 0 ? xo_players_hold(&named, i) : hand->table.count == 2;
    }
    question.charted = charted;
    ok = ok && xo_report_pushfold(report, &question, ctx) && xo_note_field(report, &r);
    xo_free(charted);
    xo_free(named.items);
    xo_hand_clear(hand);
    xo_poker_reader_clear(&r);
    return ok;
}
