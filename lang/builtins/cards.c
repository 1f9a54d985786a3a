#include "lang/builtins/cards.h"

#include "lang/builtins/catalogue.h"
#include "lang/machine/machine.h"
#include "models/cards/classes.h"
#include "models/cards/showdown.h"
#include "numeric/functions.h"

enum { HANDS, BOARD, DEAD };

#define CARDS(word, takes, may_lack)                                                               \
    { word, takes, .optional = (may_lack), .textual = true }
#define SHOWDOWN_PARAMETERS                                                                        \
    {                                                                                              \
        CARDS("hands", XO_TAKES_LIST, false), CARDS("board", XO_TAKES_ANY, true),                  \
            CARDS("dead", XO_TAKES_ANY, true)                                                      \
    }

static bool join_texts(xo_text *text, const xo_value *value, xo_context *ctx) {
    bool ok = value->kind != XO_VALUE_LIST || xo_work(ctx, value->list->values.count);
    if (value->kind == XO_VALUE_TEXT) {
        xo_text_format(text, "%s%s", text->length > 0 ? "," : "", value->text);
    } else if (value->kind == XO_VALUE_LIST) {
        for (size_t i = 0; ok && i < value->list->values.count; i++) {
            ok = join_texts(text, &value->list->values.items[i], ctx);
        }
    } else if (value->kind != XO_VALUE_EMPTY) {
        ok = xo_fail(ctx, XO_INVALID, "cards and ranges are text, not %s",
                     xo_value_kind_name(value->kind)) ||
             xo_cure(ctx, "put them in quotes, as in \"AsKs\", \"99\" or \"20%%\"");
    }
    return ok;
}

static bool read_range(xo_hand_range *out, const xo_value *value, xo_context *ctx) {
    xo_text text = {0};
    const bool ok =
        join_texts(&text, value, ctx) && xo_hand_range_read(out, NULL, xo_text_string(&text), ctx);
    xo_text_clear(&text);
    return ok;
}

bool xo_list_hand_ranges(xo_hand_ranges *out, const xo_list *list, xo_context *ctx) {
    bool ok = true;
    for (size_t i = 0; ok && i < list->values.count && i <= XO_MOST_SHOWN; i++) {
        ok = read_range(XO_PUSH(*out), &list->values.items[i], ctx);
    }
    return ok;
}

static bool read_cards(xo_cards *out, const xo_value *value, xo_context *ctx) {
    xo_text text = {0};
    const bool ok = join_texts(&text, value, ctx) && xo_cards_read(out, xo_text_string(&text), ctx);
    xo_text_clear(&text);
    return ok;
}

static bool give_chances(const xo_call *call, xo_pot_result result) {
    xo_context *ctx = call->ctx;
    xo_hand_ranges ranges = {0};
    xo_order_counts counts = {0};
    bool ok = xo_list_hand_ranges(&ranges, call->arguments[HANDS].list, ctx);
    xo_deals deals = {ranges.items, .players = ranges.count};
    ok = ok && read_cards(&deals.board, &call->arguments[BOARD], ctx) &&
         read_cards(&deals.dead, &call->arguments[DEAD], ctx) &&
         xo_count_orders(&counts, &deals, ctx);
    xo_number *chances = xo_numbers_new(ranges.count);
    for (size_t p = 0; ok && p < ranges.count; p++) {
        xo_pot_chance(&chances[p], &counts, 0, p, result, ctx);
    }
    ok = ok && xo_value_make_numbers(call->result, chances, ranges.count, ctx);
    xo_numbers_free(chances, ranges.count);
    xo_order_counts_clear(&counts);
    xo_hand_ranges_clear(&ranges);
    return ok;
}

static bool apply_equity(const xo_call *call) {
    return give_chances(call, XO_POT_SHARE);
}

static bool apply_wins(const xo_call *call) {
    return give_chances(call, XO_POT_WON);
}

static bool apply_ties(const xo_call *call) {
    return give_chances(call, XO_POT_TIED);
}

static bool apply_combos(const xo_call *call) {
    xo_hand_range range = {0};
    const bool ok = read_range(&range, call->arguments, call->ctx);
    uint64_t weight = 0;
    for (size_t i = 0; i < range.hands.count; i++) {
        weight += range.hands.items[i].weight;
    }
    xo_number *out = xo_value_make_number(call->result);
    xo_number_set_si(out, 0);
    fmpq_set_ui(out->fraction, weight, ok ? range.unit : 1);
    xo_free(range.hands.items);
    return ok;
}

static bool apply_top_hands(const xo_call *call) {
    xo_context *ctx = call->ctx;
    const xo_number *share = xo_call_number(call, 0);
    const xo_class_table *table =
        xo_require_probability(share, "the share", ctx) &&
                (xo_number_is_exact(share) || xo_fail(ctx, XO_INVALID, "the share must be exact"))
            ? xo_classes(ctx)
            : NULL;
    xo_list *list = xo_value_make_list(call->result);
    bool ok = table != NULL;
    for (size_t i = 0; ok && i < xo_top_classes(table, share->fraction); i++) {
        xo_value name = {.kind = XO_VALUE_TEXT, .text = table->names[table->order[i]].text};
        ok = xo_list_push(list, &name, ctx);
    }
    return ok;
}

static const xo_builtin BUILTINS[] = {
    {.name = "equity",
     .parameters = SHOWDOWN_PARAMETERS,
     .help = "Each player's share of the pot, for two to six hold'em hands or ranges, or Omaha "
             "hands. The dead cards are out of the deck.",
     .example = "claim equity([\"AsKs\", \"QdQc\"])[0] ~ 46.2%\n"
                "claim equity([\"AhKh\", \"TT+,AQs+\"], board = \"Qh7h2c\")[0] ~ 48%",
     .records = true,
     .apply = apply_equity},
    {.name = "equity_wins",
     .parameters = SHOWDOWN_PARAMETERS,
     .help = "The chance that each player wins the pot alone.",
     .example = "claim equity_wins([\"AsKs\", \"AdKd\"])[0] ~ 7.16%",
     .records = true,
     .apply = apply_wins},
    {.name = "equity_ties",
     .parameters = SHOWDOWN_PARAMETERS,
     .help = "The chance that each player shares the pot.",
     .example = "claim equity_ties([\"AsKs\", \"AdKd\"])[0] ~ 85.69%",
     .records = true,
     .apply = apply_ties},
    {.name = "combos",
     .parameters = {CARDS("hands", XO_TAKES_ANY, false)},
     .help = "The number of hands in a range, each by its weight. There are 1326 in all.",
     .example = "claim combos(\"QQ+,AKs:0.5\") == 20",
     .records = true,
     .apply = apply_combos},
    {.name = "top_hands",
     .parameters = {{.name = "share"}},
     .help = "The range that a share such as \"20%\" stands for: the hands with the most equity "
             "against a random one, the best first.",
     .example = "claim top_hands(1%) == [\"AA\", \"KK\"]",
     .records = true,
     .apply = apply_top_hands},
};

const xo_builtin_group xo_card_builtins = {"Poker hands", BUILTINS, XO_COUNT(BUILTINS)};
