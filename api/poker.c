#include "api/poker.h"

#include "lang/poker/allin_report.h"
#include "lang/poker/field.h"
#include "lang/poker/icm_report.h"
#include "lang/poker/seats.h"
#include "lang/table/quantity.h"
#include "models/icm/deal.h"

/* The options that say who is playing and for what, which both commands take */

#define STACKS_OPTION                                                                              \
    {                                                                                              \
        .name = "stacks", .argument = "LIST|FILE",                                                 \
        .help = "the chips, as in 5000,3000 or Ann=50k,Bob=30k"                                    \
    }
#define PAYOUTS_OPTION                                                                             \
    {                                                                                              \
        .name = "payouts", .argument = "LIST|FILE",                                                \
        .help = "the prizes from first place, as in 500,300 or 65%,35%"                            \
    }
#define POOL_OPTION                                                                                \
    { .name = "pool", .argument = "AMOUNT", .help = "the prize pool, for payouts in percent" }
#define STRUCTURE_OPTION                                                                           \
    {                                                                                              \
        .name = "structure", .argument = "NAME|N",                                                 \
        .help = "which one, in a HoldemResources file of several"                                  \
    }
#define BOUNTIES_OPTION                                                                            \
    {                                                                                              \
        .name = "bounties", .argument = "LIST|FILE",                                               \
        .help = "the whole bounty on each player, not its cash half; or one for all"               \
    }
#define NAMES_OPTION                                                                               \
    {                                                                                              \
        .name = "names", .argument = "LIST|FILE",                                                  \
        .help = "the players' names, in the order of the stacks"                                   \
    }

/* Its text is NULL when the option is not given. */
static xo_poker_input input_of(const xo_request *request, const char *option) {
    return (xo_poker_input){option, xo_request_value(request, option), request->encoding};
}

static bool check_standard_input(const xo_request *request, xo_context *ctx) {
    size_t readers = 0;
    for (size_t i = 0; i < request->given.count; i++) {
        readers += strcmp(request->given.items[i].value, "-") == 0;
    }
    return readers <= 1 || xo_fail(ctx, XO_INVALID, "only one option can read standard input") ||
           xo_cure(ctx, "give the others as lists or files");
}

/* Reads chips or cash, and says how they were written. A share such as 50% or 1/2 is refused. */
static bool read_sum(xo_quantity *quantity, fmpq_t out, const char *option, const char *text,
                     xo_context *ctx) {
    if (!xo_option_read_amount(out, option, text, ctx) ||
        !xo_quantity_read_typed(quantity, out, text, ctx)) {
        return false;
    }
    const bool share = quantity->percent || (quantity->fraction && fmpq_cmp_ui(out, 1) <= 0);
    return !share ||
           xo_fail(ctx, XO_INVALID, "--%s takes an amount, not a percentage or share such as %.60s",
                   option, text) ||
           xo_cure(ctx, "write the amount itself, as in 500 or 0.5");
}

static bool read_pool(xo_poker_field *field, const char *text, xo_context *ctx) {
    fmpq_t pool;
    fmpq_init(pool);
    xo_quantity quantity;
    const bool ok =
        read_sum(&quantity, pool, "pool", text, ctx) && xo_poker_share_pool(field, pool, ctx);
    fmpq_clear(pool);
    return ok;
}

static bool name_the_unnamed(xo_poker_field *field) {
    if (!field->names) {
        field->names = XO_NEW(char *, field->players);
        xo_text name = {0};
        for (size_t i = 0; i < field->players; i++) {
            xo_text_format(&name, "player %zu", i + 1);
            field->names[i] = xo_text_take(&name);
        }
    }
    return true;
}

/* Initialises the field, which is safe to clear after a failure. Without --payouts it has no
 * places. */
static bool read_field(xo_poker_field *field, const xo_request *request, xo_context *ctx) {
    const xo_poker_input stacks = input_of(request, "stacks");
    const xo_poker_input names = input_of(request, "names");
    const xo_poker_input bounties = input_of(request, "bounties");
    const xo_poker_input payouts = input_of(request, "payouts");
    const char *structure = xo_request_value(request, "structure");
    const char *pool = xo_request_value(request, "pool");
    xo_poker_field_init(field);
    if (!stacks.text) {
        const xo_command *command = request->command;
        return xo_fail(ctx, XO_INVALID, "%s needs --stacks", command->name) ||
               xo_cure(ctx, "for example: exactodds %s %s", command->name, command->example);
    }
    return check_standard_input(request, ctx) && xo_poker_read_stacks(field, &stacks, ctx) &&
           (!names.text || xo_poker_read_names(field, &names, ctx)) &&
           (!bounties.text || xo_poker_read_bounties(field, &bounties, ctx)) &&
           (!payouts.text || xo_poker_read_payouts(field, &payouts, structure, ctx)) &&
           (!pool || read_pool(field, pool, ctx)) && name_the_unnamed(field);
}

/* The stacks are taken for the whole field, so one table alone would be paid the top prizes. */
static bool note_missing_chips(xo_report *report, const xo_poker_field *field, xo_context *ctx) {
    const xo_tournament tournament = xo_poker_field_tournament(field);
    xo_number chips;
    xo_number_init(&chips);
    xo_tournament_chips(&chips, &tournament, ctx);
    bool missing = false;
    bool ok = xo_number_relate(&missing, &chips, XO_LESS, &field->total_chips, ctx);
    if (ok && missing) {
        xo_text text = {0};
        xo_text_format(&text,
                       "the stacks hold %s of the structure's %s chips, but count as everyone",
                       xo_brief(&chips).text, xo_brief(&field->total_chips).text);
        xo_result note = {.kind = XO_RESULT_TEXT, .text = xo_text_take(&text)};
        ok = xo_report_add(report, "note", &note, true, ctx);
    }
    xo_number_clear(&chips);
    return ok;
}

/* icm */

const xo_option xo_icm_options[] = {
    STACKS_OPTION,
    PAYOUTS_OPTION,
    POOL_OPTION,
    STRUCTURE_OPTION,
    BOUNTIES_OPTION,
    NAMES_OPTION,
    {.name = "finishes", .help = "also give the chance of each finishing place"},
    {.name = "bubble", .help = "also give the bubble factor and risk premium of each pair"},
    {.name = "table",
     .argument = "PLAYERS",
     .help = "give those two for these names or positions only, as in Ann,Bo or 1-9",
     .repeats = true},
    {.name = "deal", .help = "also give a deal, by ICM and by chip chop, in whole cents"},
    {.name = "hold-back",
     .argument = "AMOUNT",
     .help = "give a deal that leaves this much for the winner"},
    {0},
};

typedef struct {
    bool finishes;
    bool bubble;
    bool deal;
    xo_number held;
    xo_number bounty_pool;
    bool *seated;
} extras;

static bool check_field(const xo_poker_field *field, xo_context *ctx) {
    if (field->places == 0) {
        return xo_fail(ctx, XO_INVALID, "icm needs --payouts") ||
               xo_cure(ctx, "give the prizes, first place first, as in --payouts 50,30,20");
    }
    return !field->in_percent || !field->bounties ||
           xo_fail(ctx, XO_INVALID, "bounties cannot be added to prizes in percent") ||
           xo_cure(ctx, "give the prize pool with --pool");
}

static bool check_seats(const extras *asked, const xo_poker_field *field, xo_context *ctx) {
    size_t seats = 0;
    for (size_t i = 0; i < field->players; i++) {
        seats += asked->seated[i];
    }
    if (asked->bubble && seats > XO_MOST_BUBBLE_SEATS) {
        xo_failure_set(ctx, XO_LIMIT, 0, "bubble factors of %zu players are past the limit of %d",
                       seats, XO_MOST_BUBBLE_SEATS);
    } else if (asked->finishes &&
               seats * FLINT_MIN(field->places, field->players) > XO_MOST_FINISHES) {
        xo_failure_set(ctx, XO_LIMIT, 0,
                       "the finishes of %zu players are past the limit of %d chances", seats,
                       XO_MOST_FINISHES);
    } else {
        return true;
    }
    return xo_cure(ctx, "choose the players with --table, as in --table 1-9");
}

static bool read_held(xo_number *held, const char *value, const xo_poker_field *field,
                      xo_context *ctx) {
    xo_quantity quantity;
    return read_sum(&quantity, held->fraction, "hold-back", value, ctx) &&
           (!quantity.money || !field->in_percent ||
            xo_fail(ctx, XO_INVALID, "cash cannot be held back from prizes in percent") ||
            xo_cure(ctx, "give the prize pool with --pool"));
}

static bool read_extras(extras *asked, const xo_poker_field *field, const xo_request *request,
                        xo_context *ctx) {
    const char *table = xo_request_value(request, "table");
    const char *held = xo_request_value(request, "hold-back");
    asked->finishes = xo_request_value(request, "finishes");
    asked->bubble = xo_request_value(request, "bubble") || (table && !asked->finishes);
    asked->deal = xo_request_value(request, "deal") || held;
    asked->seated = XO_NEW(bool, field->players);
    memset(asked->seated, !table, field->players);
    for (size_t i = 0; field->bounties && i < field->players; i++) {
        xo_number_add(&asked->bounty_pool, &asked->bounty_pool, &field->bounties[i], ctx);
    }
    const xo_option_values tables = xo_request_values(request, "table");
    bool ok = true;
    for (size_t i = 0; ok && i < tables.count; i++) {
        ok = xo_seats_read(asked->seated, tables.items[i], field->names, field->players, ctx);
    }
    xo_free((void *)tables.items);
    return ok && (!held || read_held(&asked->held, held, field, ctx)) &&
           check_seats(asked, field, ctx);
}

static bool answer(xo_report *report, xo_poker_field *field, extras *asked,
                   const xo_request *request, xo_context *ctx) {
    if (!read_extras(asked, field, request, ctx)) {
        return false;
    }
    const xo_icm_question question = {
        .tournament = xo_poker_field_tournament(field),
        .names = field->names,
        .in_percent = field->in_percent,
        .bounty_pool = field->bounties ? &asked->bounty_pool : NULL,
        .seated = asked->seated,
        .goal = request->goal,
    };
    if (!xo_report_equities(report, &question, ctx)) {
        return false;
    }
    if (report->results.items[0].kind == XO_RESULT_UNKNOWN) {
        return true; /* the rest would only meet the same limit */
    }
    return note_missing_chips(report, field, ctx) &&
           (!asked->finishes || xo_report_finishes(report, &question, ctx)) &&
           (!asked->bubble || xo_report_bubble(report, &question, ctx)) &&
           (!asked->deal || xo_report_deal(report, &question, &asked->held, ctx));
}

bool xo_icm_command(xo_report *report, const xo_request *request, xo_context *ctx) {
    xo_poker_field field;
    extras asked = {0};
    xo_number_init(&asked.held);
    xo_number_init(&asked.bounty_pool);
    const bool ok = read_field(&field, request, ctx) && check_field(&field, ctx) &&
                    answer(report, &field, &asked, request, ctx);
    if (!ok && ctx->failure.status == XO_INVALID) {
        xo_report_clear(report); /* or the equities could be taken for the deal that was refused */
    }
    xo_free(asked.seated);
    xo_number_clear(&asked.held);
    xo_number_clear(&asked.bounty_pool);
    xo_poker_field_clear(&field);
    return ok;
}

/* allin */

enum { FULL_TABLE = 10 };

/* Those of the quick form come last, from --pot on. */
const xo_option xo_allin_options[] = {
    STACKS_OPTION,
    NAMES_OPTION,
    PAYOUTS_OPTION,
    POOL_OPTION,
    STRUCTURE_OPTION,
    {.name = "shove",
     .argument = "PLAYERS",
     .help = "who is all in, by name or position from 1",
     .repeats = true},
    {.name = "call",
     .argument = "PLAYERS",
     .help = "who calls, the one to decide last; with --pot, the price",
     .repeats = true},
    {.name = "blinds",
     .argument = "SMALL/BIG",
     .help = "as in 50/100; stacks are counted before posting"},
    {.name = "sb", .argument = "PLAYER", .help = "who posts the small blind"},
    {.name = "bb", .argument = "PLAYER", .help = "who posts the big blind"},
    {.name = "ante",
     .argument = "CHIPS",
     .help = "from each player at the table; 12.5% is of the big blind"},
    {.name = "bb-ante",
     .argument = "CHIPS",
     .help = "from the big blind alone; 100% is one big blind"},
    {.name = "table",
     .argument = "PLAYERS",
     .help = "the table within a larger field, as in 1-9",
     .repeats = true},
    {.name = "win",
     .argument = "CHANCE",
     .help = "that the caller wins outright; gives each player's gain"},
    {.name = "tie", .argument = "CHANCE", .help = "of a split pot"},
    {.name = "orders",
     .argument = "LIST",
     .help = "the chance of each showdown, as in 'A>B=C:12%,...'",
     .repeats = true},
    BOUNTIES_OPTION,
    {.name = "progressive",
     .argument = "SHARE",
     .help = "of a bounty that is not paid at once, as 50%"},
    {.name = "envelopes",
     .argument = "LIST",
     .help = "the mystery bounties left: a file, or as in 1x5000,8x100"},
    {.name = "phase",
     .argument = "PLAYERS",
     .help = "how many are left when mystery bounties begin"},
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

typedef struct {
    const char *option;
    const char *other;
    const char *cure;
} option_rule;

static const option_rule NEEDS[] = {
    {"stacks", "payouts", "give the prizes, as in --payouts 50,30,20"},
    {"stacks", "shove", "say who is all in, as in --shove 2 or --shove Ann"},
    {"stacks", "call", "say who calls, as in --call 3 or --call Bo"},
    {"blinds", "bb", "say who posts each blind, as in --sb 2 --bb 3"},
    {"sb", "blinds", "give their sizes, as in --blinds 50/100"},
    {"bb", "blinds", "give their sizes, as in --blinds 50/100"},
    {"bb-ante", "blinds", "give their sizes, as in --blinds 50/100"},
    {"phase", "envelopes", "only mystery bounties have a phase"},
    {"pot", "call", "give the price, as in --call 9 --pot 22"},
    {"chips", "worth", "say what those chips are worth in cash"},
    {"worth", "chips", "say how many chips are worth that much"},
    {"chips", "bounty", "give the cash bounty to turn into chips"},
};

static const option_rule EXCLUDES[] = {
    {"ante", "bb-ante", "either each player pays an ante, or the big blind pays one"},
    {"win", "orders", "the orders already say how often the caller wins"},
    {"tie", "orders", "write a tie as an order, as in 'A=B:2%'"},
    {"envelopes", "bounties", "bounties are either known or drawn"},
    {"envelopes", "progressive", "an envelope is paid in full"},
    {"pot", "stacks", "the pot follows from the stacks, --blinds and --ante"},
    {"bounty", "stacks", "with stacks, give the cash bounties with --bounties"},
    {"chips", "stacks", "the worth of a chip follows from the stacks and prizes"},
};

static bool check_options(const xo_request *request, xo_context *ctx) {
    for (size_t i = 0; i < XO_COUNT(EXCLUDES); i++) {
        const option_rule *rule = &EXCLUDES[i];
        if (xo_request_value(request, rule->option) && xo_request_value(request, rule->other)) {
            return xo_fail(ctx, XO_INVALID, "--%s does not go with --%s", rule->option,
                           rule->other) ||
                   xo_cure(ctx, "%s", rule->cure);
        }
    }
    for (size_t i = 0; i < XO_COUNT(NEEDS); i++) {
        const option_rule *rule = &NEEDS[i];
        if (xo_request_value(request, rule->option) && !xo_request_value(request, rule->other)) {
            return xo_fail(ctx, XO_INVALID, "--%s needs --%s", rule->option, rule->other) ||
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

static const char *given(const reader *r, const char *option) {
    return xo_request_value(r->request, option);
}

static xo_number *new_number(reader *r) {
    xo_number *x = xo_numbers_new(1);
    *XO_PUSH(r->kept) = x;
    return x;
}

/* These three leave `out` alone when the option is not given. */
static bool read_chance(const xo_number **out, reader *r, const char *option) {
    if (!given(r, option)) {
        return true;
    }
    xo_number *x = new_number(r);
    *out = x;
    return xo_option_read_chance(x->fraction, option, given(r, option), r->ctx) &&
           (strcmp(option, "tie") != 0 || strcmp(given(r, option), "1") != 0 ||
            xo_fail(r->ctx, XO_INVALID, "--tie 1 would split every pot") ||
            xo_cure(r->ctx, "write 1%% or 100%%"));
}

/* `cash` says whether the amount has a currency. */
static bool read_amount(const xo_number **out, bool *cash, reader *r, const char *option) {
    if (!given(r, option)) {
        return true;
    }
    xo_number *x = new_number(r);
    xo_quantity quantity = {0};
    const bool ok = read_sum(&quantity, x->fraction, option, given(r, option), r->ctx);
    *out = x;
    *cash = *cash || quantity.money;
    return ok;
}

/* A percentage is of the big blind, which is NULL when there is none. */
static bool read_ante(const xo_number **out, const xo_number *big, reader *r, const char *option) {
    const char *text = given(r, option);
    if (!text || !xo_quantity_is_percent(text)) {
        return read_amount(out, &(bool){false}, r, option);
    }
    if (!big || xo_number_is_zero(big)) {
        return xo_fail(r->ctx, XO_INVALID, "--%s %.60s needs a big blind to be a share of", option,
                       text) ||
               xo_cure(r->ctx, "give --blinds, or the ante in chips");
    }
    xo_number *x = new_number(r);
    *out = x;
    const bool ok = xo_option_read_amount(x->fraction, option, text, r->ctx);
    fmpq_mul(x->fraction, x->fraction, big->fraction);
    return ok;
}

static bool run_quick(xo_report *report, reader *r) {
    for (const xo_option *option = xo_allin_options; strcmp(option->name, "pot") != 0; option++) {
        const char *name = option->name;
        const bool shared = (strcmp(name, "call") == 0 && given(r, "pot")) ||
                            (strcmp(name, "progressive") == 0 && given(r, "bounty"));
        if (!shared && given(r, name)) {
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
        !read_chance(&q.progressive, r, "progressive")) {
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
                         const char *option) {
    const xo_option_values values = xo_request_values(r->request, option);
    bool ok = true;
    for (size_t i = 0; ok && i < values.count; i++) {
        ok = xo_players_read(players, values.items[i], ",", hand, r->ctx);
    }
    xo_free((void *)values.items);
    return ok;
}

static bool add_blind(xo_hand *hand, const xo_number *amount, const reader *r, const char *option) {
    xo_players poster = {0};
    const bool ok = read_players(&poster, hand, r, option) &&
                    (poster.count == 1 || (poster.count == 0 && xo_number_is_zero(amount)) ||
                     xo_fail(r->ctx, XO_INVALID, "--blinds needs one player for --%s", option) ||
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
    if (!read_sum(&low, small, "blinds", first, ctx) ||
        !read_sum(&high, big, "blinds", second, ctx)) {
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
    const char *text = given(r, "blinds");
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
    const bool ok = read_blind_sizes(small->fraction, big->fraction, first, slash + 1, r->ctx) &&
                    add_blind(hand, small, r, "sb") && add_blind(hand, big, r, "bb") &&
                    read_ante(&hand->blinds.items[hand->blinds.count - 1].ante, big, r, "bb-ante");
    xo_free(first);
    return ok;
}

static bool read_hand(xo_hand *hand, reader *r) {
    return read_players(&hand->shovers, hand, r, "shove") &&
           read_players(&hand->callers, hand, r, "call") &&
           read_players(&hand->table, hand, r, "table") && read_blinds(hand, r) &&
           read_ante(&hand->ante,
                     hand->blinds.count ? hand->blinds.items[hand->blinds.count - 1].amount : NULL,
                     r, "ante") &&
           (!hand->ante || hand->table.count > 0 || hand->players <= FULL_TABLE ||
            xo_fail(r->ctx, XO_INVALID, "it is not clear which of the %zu players pay the ante",
                    hand->players) ||
            xo_cure(r->ctx, "name those at the table, as in --table 1-9"));
}

/* Each player left when the phase begins stands for one envelope, the winner included. */
static bool read_mystery(xo_bounties *bounties, xo_poker_field *field, reader *r) {
    xo_context *ctx = r->ctx;
    const xo_poker_input input = input_of(r->request, "envelopes");
    const char *start = given(r, "phase");
    const slong players = (slong)field->players;
    xo_poker_envelopes left = {0};
    xo_number *mean = new_number(r);
    slong count = 0;
    slong phase = players;
    const bool read =
        (!field->bounties || xo_fail(ctx, XO_INVALID,
                                     "--envelopes does not go with the bounties "
                                     "that stand beside the stacks")) &&
        (!start || xo_option_read_whole(&phase, "phase", start, 2, XO_MOST_ITEMS, ctx)) &&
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
    if (given(r, "envelopes")) {
        if (!read_mystery(bounties, field, r)) {
            return false;
        }
    } else if (!field->bounties) {
        return (!given(r, "progressive") && field->bounty_type == XO_STRUCTURE_NO_BOUNTY) ||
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
    return read_chance(&bounties->progressive, r, "progressive") &&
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
    if (ok && contenders > 2 && !given(r, "orders")) {
        return xo_fail(r->ctx, XO_INVALID, "a showdown of %zu players needs --orders",
                       contenders) ||
               xo_cure(r->ctx, "give the chance of each, as in --orders '1>2>3:40%%,2>1=3:60%%'");
    }
    ok = ok && read_chance(&win, r, "win") && read_chance(&q->tie, r, "tie") &&
         (!win || xo_showdowns_heads_up(&q->showdowns, hand, win, q->tie, r->ctx));
    const xo_option_values orders = xo_request_values(r->request, "orders");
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
    bool ok = read_field(&field, r->request, r->ctx);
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
        ok = xo_report_allin(report, &q, r->ctx) && note_missing_chips(report, &field, r->ctx);
        xo_free(shown);
    }
    xo_showdowns_clear(&q.showdowns);
    xo_hand_clear(&q.allin.hand);
    xo_poker_field_clear(&field);
    return ok;
}

bool xo_allin_command(xo_report *report, const xo_request *request, xo_context *ctx) {
    reader r = {.request = request, .ctx = ctx};
    const bool quick = given(&r, "pot") || given(&r, "chips");
    const bool ok = check_options(request, ctx) &&
                    (quick || given(&r, "stacks") ||
                     xo_fail(ctx, XO_INVALID, "allin needs --stacks, or --call and --pot") ||
                     xo_cure(ctx, "for example: exactodds allin %s", request->command->example)) &&
                    (quick ? run_quick : run_hand)(report, &r);
    for (size_t i = 0; i < r.kept.count; i++) {
        xo_numbers_free(r.kept.items[i], 1);
    }
    xo_free((void *)r.kept.items);
    return ok;
}
