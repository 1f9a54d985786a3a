/* The command that prices a call. */
#include "cli/commands/commands.h"
#include "cli/commands/poker_options.h"
#include "cli/request/values.h"
#include "lang/poker/allin_report.h"
#include "lang/poker/seats.h"
#include "models/icm/deal.h"

enum { FULL_TABLE = 10 };

#define OPTION(id, option_name, shown, ...)                                                        \
    static const xo_option id = {.name = (option_name), .argument = (shown), .help = __VA_ARGS__}

OPTION(shove_option, "shove", "PLAYERS", "who is all in, by name or position from 1",
       .repeats = true);
OPTION(call_option, "call", "PLAYERS", "who calls, the one to decide last; with --pot, the price",
       .repeats = true);
OPTION(blinds_option, "blinds", "SMALL/BIG", "as in 50/100; stacks are counted before posting");
OPTION(sb_option, "sb", "PLAYER", "who posts the small blind");
OPTION(bb_option, "bb", "PLAYER", "who posts the big blind");
OPTION(ante_option, "ante", "CHIPS", "from each player at the table; 12.5% is of the big blind");
OPTION(bb_ante_option, "bb-ante", "CHIPS", "from the big blind alone; 100% is one big blind");
OPTION(table_option, "table", "PLAYERS", "the table within a larger field, as in 1-9",
       .repeats = true);
OPTION(win_option, "win", "CHANCE", "that the caller wins outright; gives each player's gain");
OPTION(tie_option, "tie", "CHANCE", "of a split pot");
OPTION(orders_option, "orders", "LIST", "the chance of each showdown, as in 'A>B=C:12%,...'",
       .repeats = true);
OPTION(progressive_option, "progressive", "SHARE", "of a bounty that is not paid at once, as 50%");
OPTION(envelopes_option, "envelopes", "LIST",
       "the mystery bounties left: a file, or as in 1x5000,8x100");
OPTION(phase_option, "phase", "PLAYERS", "how many are left when mystery bounties begin");
OPTION(pot_option, "pot", "CHIPS", "quick form, without stacks: the pot after the call");
OPTION(bounty_option, "bounty", "AMOUNT",
       "quick form: the whole bounty in chips, or in cash with --worth");
OPTION(chips_option, "chips", "CHIPS", "quick form: a number of chips, such as a starting stack");
OPTION(worth_option, "worth", "CASH", "quick form: what those chips are worth");

static const xo_option *const options[] = {
    &xo_stacks_option,
    &xo_names_option,
    &xo_payouts_option,
    &xo_pool_option,
    &xo_structure_option,
    &shove_option,
    &call_option,
    &blinds_option,
    &sb_option,
    &bb_option,
    &ante_option,
    &bb_ante_option,
    &table_option,
    &win_option,
    &tie_option,
    &orders_option,
    &xo_bounties_option,
    &progressive_option,
    &envelopes_option,
    &phase_option,
    &pot_option,
    &bounty_option,
    &chips_option,
    &worth_option,
    NULL,
};

typedef struct {
    const xo_option *option;
    const xo_option *other;
    const char *cure;
} option_rule;

static const option_rule NEEDS[] = {
    {&xo_stacks_option, &xo_payouts_option, "give the prizes, as in --payouts 50,30,20"},
    {&xo_stacks_option, &shove_option, "say who is all in, as in --shove 2 or --shove Ann"},
    {&xo_stacks_option, &call_option, "say who calls, as in --call 3 or --call Bo"},
    {&blinds_option, &bb_option, "say who posts each blind, as in --sb 2 --bb 3"},
    {&sb_option, &blinds_option, "give their sizes, as in --blinds 50/100"},
    {&bb_option, &blinds_option, "give their sizes, as in --blinds 50/100"},
    {&bb_ante_option, &blinds_option, "give their sizes, as in --blinds 50/100"},
    {&phase_option, &envelopes_option, "only mystery bounties have a phase"},
    {&pot_option, &call_option, "give the price, as in --call 9 --pot 22"},
    {&chips_option, &worth_option, "say what those chips are worth in cash"},
    {&worth_option, &chips_option, "say how many chips are worth that much"},
    {&chips_option, &bounty_option, "give the cash bounty to turn into chips"},
};

static const option_rule EXCLUDES[] = {
    {&ante_option, &bb_ante_option, "either each player pays an ante, or the big blind pays one"},
    {&win_option, &orders_option, "the orders already say how often the caller wins"},
    {&tie_option, &orders_option, "write a tie as an order, as in 'A=B:2%'"},
    {&envelopes_option, &xo_bounties_option, "bounties are either known or drawn"},
    {&envelopes_option, &progressive_option, "an envelope is paid in full"},
    {&pot_option, &xo_stacks_option, "the pot follows from the stacks, --blinds and --ante"},
    {&bounty_option, &xo_stacks_option, "with stacks, give the cash bounties with --bounties"},
    {&chips_option, &xo_stacks_option, "the worth of a chip follows from the stacks and prizes"},
};

static bool check_options(const xo_request *request, xo_context *ctx) {
    for (size_t i = 0; i < XO_COUNT(EXCLUDES); i++) {
        const option_rule *rule = &EXCLUDES[i];
        if (xo_request_last(request, rule->option) && xo_request_last(request, rule->other)) {
            return xo_fail(ctx, XO_INVALID, "--%s does not go with --%s", rule->option->name,
                           rule->other->name) ||
                   xo_cure(ctx, "%s", rule->cure);
        }
    }
    for (size_t i = 0; i < XO_COUNT(NEEDS); i++) {
        const option_rule *rule = &NEEDS[i];
        if (xo_request_last(request, rule->option) && !xo_request_last(request, rule->other)) {
            return xo_fail(ctx, XO_INVALID, "--%s needs --%s", rule->option->name,
                           rule->other->name) ||
                   xo_cure(ctx, "%s", rule->cure);
        }
    }
    return true;
}

/* Reads options, and keeps the numbers that the question points to. */
typedef struct {
    const xo_request *request;
    XO_ARRAY(xo_number *) kept;
    xo_context *ctx;
} reader;

static const char *given(const reader *r, const xo_option *option) {
    return xo_request_last(r->request, option);
}

static xo_number *new_number(reader *r) {
    xo_number *x = xo_numbers_new(1);
    *XO_PUSH(r->kept) = x;
    return x;
}

/* These three leave `out` alone when the option is not given. */
static bool read_chance(const xo_number **out, reader *r, const xo_option *option) {
    if (!given(r, option)) {
        return true;
    }
    xo_number *x = new_number(r);
    *out = x;
    return xo_option_read_chance(x->fraction, option->name, given(r, option), r->ctx) &&
           (option != &tie_option || strcmp(given(r, option), "1") != 0 ||
            xo_fail(r->ctx, XO_INVALID, "--tie 1 would split every pot") ||
            xo_cure(r->ctx, "write 1%% or 100%%"));
}

/* `cash` says whether the amount has a currency. */
static bool read_amount(const xo_number **out, bool *cash, reader *r, const xo_option *option) {
    if (!given(r, option)) {
        return true;
    }
    xo_number *x = new_number(r);
    xo_quantity quantity = {0};
    const bool ok =
        xo_poker_option_amount(&quantity, x->fraction, option, given(r, option), r->ctx);
    *out = x;
    *cash = *cash || quantity.money;
    return ok;
}

/* A percentage is of the big blind, which is NULL when there is none. */
static bool read_ante(const xo_number **out, const xo_number *big, reader *r,
                      const xo_option *option) {
    const char *text = given(r, option);
    if (!text || !xo_quantity_is_percent(text)) {
        return read_amount(out, &(bool){false}, r, option);
    }
    if (!big || xo_number_is_zero(big)) {
        return xo_fail(r->ctx, XO_INVALID, "--%s %.60s needs a big blind to be a share of",
                       option->name, text) ||
               xo_cure(r->ctx, "give --blinds, or the ante in chips");
    }
    xo_number *x = new_number(r);
    *out = x;
    const bool ok = xo_option_read_amount(x->fraction, option->name, text, r->ctx);
    fmpq_mul(x->fraction, x->fraction, big->fraction);
    return ok;
}

static bool run_quick(xo_report *report, reader *r) {
    for (size_t i = 0; options[i] != &pot_option; i++) {
        const bool shared = (options[i] == &call_option && given(r, &pot_option)) ||
                            (options[i] == &progressive_option && given(r, &bounty_option));
        if (!shared && given(r, options[i])) {
            return xo_fail(r->ctx, XO_INVALID, "--%s needs --stacks", options[i]->name) ||
                   xo_cure(r->ctx, "or use the quick form, as in --call 9 --pot 22 --bounty 8");
        }
    }
    const xo_option_values prices = xo_request_values(r->request, &call_option);
    xo_free((void *)prices.items);
    if (prices.count > 1) {
        return xo_fail(r->ctx, XO_INVALID, "--call is given twice, but here it is one price");
    }
    xo_pot_question q = {.goal = r->request->goal};
    bool cash_pot = false;
    bool cash_bounty = false;
    bool cash_chips = false;
    bool cash_worth = false;
    if (!read_amount(&q.call, &cash_pot, r, &call_option) ||
        !read_amount(&q.pot, &cash_pot, r, &pot_option) ||
        !read_amount(&q.bounty, &cash_bounty, r, &bounty_option) ||
        !read_amount(&q.chips, &cash_chips, r, &chips_option) ||
        !read_amount(&q.worth, &cash_worth, r, &worth_option) ||
        !read_chance(&q.progressive, r, &progressive_option)) {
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

/* Every use of the option counts, so that --call B --call C is --call B,C. */
static bool read_players(xo_players *players, const xo_hand *hand, const reader *r,
                         const xo_option *option) {
    const xo_option_values values = xo_request_values(r->request, option);
    bool ok = true;
    for (size_t i = 0; ok && i < values.count; i++) {
        ok = xo_players_read(players, values.items[i], ",", hand, r->ctx);
    }
    xo_free((void *)values.items);
    return ok;
}

static bool add_blind(xo_hand *hand, const xo_number *amount, const reader *r,
                      const xo_option *option) {
    xo_players poster = {0};
    const bool ok =
        read_players(&poster, hand, r, option) &&
        (poster.count == 1 || (poster.count == 0 && xo_number_is_zero(amount)) ||
         xo_fail(r->ctx, XO_INVALID, "--blinds needs one player for --%s", option->name) ||
         xo_cure(r->ctx, "write --sb 2 --bb 3; with no small blind, --blinds 0/100"));
    if (ok && poster.count == 1) {
        *XO_PUSH(hand->blinds) = (xo_blind){.player = poster.items[0], .amount = amount};
    }
    xo_free(poster.items);
    return ok;
}

/* In 1/2k the k is likely meant for both blinds; in 500/1k it is not. */
static bool read_blind_sizes(fmpq_t small, fmpq_t big, const char *first, const char *second,
                             xo_context *ctx) {
    enum { WIDEST_RATIO = 100 };
    xo_quantity low;
    xo_quantity high;
    if (!xo_poker_option_amount(&low, small, &blinds_option, first, ctx) ||
        !xo_poker_option_amount(&high, big, &blinds_option, second, ctx)) {
        return false;
    }
    fmpq_t scaled;
    fmpq_init(scaled);
    fmpq_mul_ui(scaled, small, WIDEST_RATIO);
    const bool shared =
        high.scaled && !low.scaled && !fmpq_is_zero(small) && fmpq_cmp(scaled, big) <= 0;
    fmpq_clear(scaled);
    if (shared) {
        return xo_fail(ctx, XO_INVALID,
                       "in --blinds %.30s/%.30s, the scale may be of one blind or both", first,
                       second) ||
               xo_cure(ctx, "write each in full, as in --blinds 1k/2k");
    }
    return fmpq_cmp(small, big) <= 0 ||
           xo_fail(ctx, XO_INVALID, "in --blinds %.30s/%.30s, the small blind is the larger", first,
                   second);
}

static bool read_blinds(xo_hand *hand, reader *r) {
    const char *text = given(r, &blinds_option);
    if (!text) {
        return true;
    }
    const char *slash = strchr(text, '/');
    if (!slash || strchr(slash + 1, '/')) {
        return xo_fail(r->ctx, XO_INVALID, "--blinds takes SMALL/BIG, not '%.60s'", text) ||
               xo_cure(r->ctx, "write --blinds 50/100, and an ante with --ante or --bb-ante");
    }
    xo_number *small = new_number(r);
    xo_number *big = new_number(r);
    char *first = xo_string_slice(text, (size_t)(slash - text));
    const bool ok =
        read_blind_sizes(small->fraction, big->fraction, first, slash + 1, r->ctx) &&
        add_blind(hand, small, r, &sb_option) && add_blind(hand, big, r, &bb_option) &&
        read_ante(&hand->blinds.items[hand->blinds.count - 1].ante, big, r, &bb_ante_option);
    xo_free(first);
    return ok;
}

static bool read_hand(xo_hand *hand, reader *r) {
    return read_players(&hand->shovers, hand, r, &shove_option) &&
           read_players(&hand->callers, hand, r, &call_option) &&
           read_players(&hand->table, hand, r, &table_option) && read_blinds(hand, r) &&
           read_ante(&hand->ante,
                     hand->blinds.count ? hand->blinds.items[hand->blinds.count - 1].amount : NULL,
                     r, &ante_option) &&
           (!hand->ante || hand->table.count > 0 || hand->players <= FULL_TABLE ||
            xo_fail(r->ctx, XO_INVALID, "it is not clear which of the %zu players pay the ante",
                    hand->players) ||
            xo_cure(r->ctx, "name those at the table, as in --table 1-9"));
}

/* Each player left when the phase begins stands for one envelope, the winner included. */
static bool read_mystery(xo_bounties *bounties, xo_poker_field *field, reader *r) {
    xo_context *ctx = r->ctx;
    const xo_poker_input input = xo_poker_input_of(r->request, &envelopes_option);
    const char *start = given(r, &phase_option);
    const slong players = (slong)field->players;
    xo_poker_envelopes left = {0};
    xo_number *mean = new_number(r);
    slong count = 0;
    slong phase = players;
    const bool read =
        (!field->bounties || xo_fail(ctx, XO_INVALID,
                                     "--envelopes does not go with the bounties "
                                     "that stand beside the stacks")) &&
        (!start || xo_option_read_whole(&phase, phase_option.name, start, 2, XO_MOST_ITEMS, ctx)) &&
        xo_poker_read_envelopes(&left, &input, ctx) &&
        xo_mystery_bounty(mean, &count, &(xo_envelope_counts){left.values, left.counts, left.kinds},
                          ctx);
    xo_poker_envelopes_clear(&left);
    if (!read) {
        return false;
    }
    const slong hunted = FLINT_MIN(players, phase);
    if (count < hunted - (start != NULL)) {
        return xo_fail(ctx, XO_INVALID, "%ld envelopes are too few for %ld players", count,
                       hunted) ||
               xo_cure(ctx, "list all that are left, or say with --phase how many players are left "
                            "when bounties begin");
    }
    xo_number *pool = new_number(r);
    xo_number_mul(pool, mean, &(xo_number){.fraction = {{FLINT_MIN(count, hunted), 1}}}, ctx);
    bounties->pool = pool;
    field->bounties = players <= phase ? xo_numbers_new(field->players) : NULL;
    for (size_t i = 0; field->bounties && i < field->players; i++) {
        xo_number_set(&field->bounties[i], mean);
    }
    return true;
}

static bool read_bounties(xo_bounties *bounties, xo_poker_field *field, reader *r) {
    if (given(r, &envelopes_option)) {
        if (!read_mystery(bounties, field, r)) {
            return false;
        }
    } else if (!field->bounties) {
        return (!given(r, &progressive_option) && field->bounty_type == XO_STRUCTURE_NO_BOUNTY) ||
               xo_fail(r->ctx, XO_INVALID, "the tournament has bounties, but none are given") ||
               xo_cure(r->ctx, "give them with --bounties, or leave them out with --bounties 0");
    } else if (field->bounty_type == XO_STRUCTURE_PROGRESSIVE) {
        bounties->progressive = &field->progressive_fraction;
    }
    for (size_t i = 0; field->bounties && i < field->players; i++) {
        if (!xo_number_is_zero(&field->bounties[i])) {
            bounties->heads = field->bounties;
        }
    }
    return read_chance(&bounties->progressive, r, &progressive_option) &&
           (!field->in_percent || !(bounties->heads || bounties->pool) ||
            xo_fail(r->ctx, XO_INVALID,
                    "cash bounties cannot be weighed against prizes in percent") ||
            xo_cure(r->ctx, "give the prize pool with --pool"));
}

static bool read_chances(xo_allin_question *q, reader *r) {
    const xo_hand *hand = &q->allin.hand;
    const xo_number *win = NULL;
    bool ok = xo_hand_check(hand, r->ctx);
    const size_t contenders = hand->shovers.count + hand->callers.count;
    if (ok && contenders > 2 && !given(r, &orders_option)) {
        return xo_fail(r->ctx, XO_INVALID, "a showdown of %zu players needs --orders",
                       contenders) ||
               xo_cure(r->ctx, "give the chance of each, as in --orders '1>2>3:40%%,2>1=3:60%%'");
    }
    ok = ok && read_chance(&win, r, &win_option) && read_chance(&q->tie, r, &tie_option) &&
         (!win || xo_showdowns_heads_up(&q->showdowns, hand, win, q->tie, r->ctx));
    const xo_option_values orders = xo_request_values(r->request, &orders_option);
    for (size_t i = 0; ok && i < orders.count; i++) {
        ok = xo_showdowns_read(&q->showdowns, orders.items[i], hand, r->ctx);
    }
    xo_free((void *)orders.items);
    if (ok && orders.count > 0 && contenders == 2) {
        xo_number *tie = new_number(r);
        for (size_t i = 0; i < q->showdowns.count; i++) {
            const xo_showdown *s = &q->showdowns.items[i];
            if (s->order.items[s->order.count - 1].rank == 0) {
                xo_number_add(tie, tie, &s->chance, r->ctx);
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
        shown[i] = hand->players <= FULL_TABLE || xo_players_hold(&hand->table, i) ||
                   xo_players_hold(&hand->shovers, i) || xo_players_hold(&hand->callers, i);
    }
    for (size_t i = 0; i < hand->blinds.count; i++) {
        shown[hand->blinds.items[i].player] = true;
    }
    return shown;
}

static bool run_hand(xo_report *report, reader *r) {
    xo_poker_field field;
    bool ok = xo_poker_field_from_request(&field, r->request, r->ctx);
    xo_allin_question q = {
        .allin = {.hand = {.stacks = field.stacks, .players = field.players, .names = field.names},
                  .prizes = field.prizes,
                  .places = field.places},
        .goal = r->request->goal};
    ok = ok && read_hand(&q.allin.hand, r) && read_bounties(&q.allin.bounties, &field, r) &&
         read_chances(&q, r);
    if (ok) {
        bool *shown = players_shown(&q.allin.hand);
        q.shown = shown;
        ok = xo_report_allin(report, &q, r->ctx) &&
             xo_poker_note_missing_chips(report, &field, r->ctx);
        xo_free(shown);
    }
    xo_showdowns_clear(&q.showdowns);
    xo_hand_clear(&q.allin.hand);
    xo_poker_field_clear(&field);
    return ok;
}

static bool run_allin(xo_report *report, const xo_request *request, xo_context *ctx) {
    reader r = {.request = request, .ctx = ctx};
    const bool quick = given(&r, &pot_option) || given(&r, &chips_option);
    const bool ok = check_options(request, ctx) &&
                    (quick || given(&r, &xo_stacks_option) ||
                     xo_fail(ctx, XO_INVALID, "allin needs --stacks, or --call and --pot") ||
                     xo_cure(ctx, "for example: exactodds allin %s", request->command->example)) &&
                    (quick ? run_quick : run_hand)(report, &r);
    for (size_t i = 0; i < r.kept.count; i++) {
        xo_numbers_free(r.kept.items[i], 1);
    }
    xo_free((void *)r.kept.items);
    return ok;
}

const xo_command xo_allin_command = {
    .name = "allin",
    .help = "find the equity needed to call an all-in: in chips, under ICM and with bounties",
    .example = "--stacks 5000,3000,2000 --payouts 50,30,20 --shove 3 --call 2 --bounties 5",
    .options = options,
    .grid = {XO_PLACES, XO_CENT_PLACES},
    .run = run_allin,
};
