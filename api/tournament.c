#include "api/tournament.h"

#include "lang/poker/seats.h"
#include "lang/table/quantity.h"

/* ---- Options ---- */

xo_poker_reader xo_poker_reader_of(const xo_request *request, xo_context *ctx) {
    xo_poker_reader r = {.request = request, .ctx = ctx};
    xo_poker_field_init(&r.field);
    return r;
}

void xo_poker_reader_clear(xo_poker_reader *r) {
    for (size_t i = 0; i < r->kept.count; i++) {
        xo_numbers_free(r->kept.items[i], 1);
    }
    xo_free((void *)r->kept.items);
    xo_poker_field_clear(&r->field);
}

xo_number *xo_keep_number(xo_poker_reader *r) {
    return *XO_PUSH(r->kept) = xo_numbers_new(1);
}

bool xo_check_options(const xo_poker_reader *r, const xo_option_rule *rules) {
    for (const xo_option_rule *rule = rules; rule->option; rule++) {
        if (xo_given(r, rule->option) && (xo_given(r, rule->other) != NULL) == rule->excludes) {
            return xo_fail(r->ctx, XO_INVALID, "--%s %s --%s", rule->option,
                           rule->excludes ? "does not go with" : "needs", rule->other) ||
                   xo_cure(r->ctx, "%s", rule->cure);
        }
    }
    return true;
}

/* Also says how the amount was written. */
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

bool xo_read_sum(const xo_number **out, bool *cash, xo_poker_reader *r, const char *option,
                 const char *text) {
    if (!text) {
        return true;
    }
    xo_number *x = xo_keep_number(r);
    xo_quantity quantity = {0};
    const bool ok = read_sum(&quantity, x->fraction, option, text, r->ctx);
    *out = x;
    *cash = *cash || quantity.money;
    return ok;
}

bool xo_read_chance(const xo_number **out, xo_poker_reader *r, const char *option) {
    if (!xo_given(r, option)) {
        return true;
    }
    xo_number *x = xo_keep_number(r);
    *out = x;
    return xo_option_read_chance(x->fraction, option, xo_given(r, option), r->ctx) &&
           (strcmp(option, "tie") != 0 || strcmp(xo_given(r, option), "1") != 0 ||
            xo_fail(r->ctx, XO_INVALID, "--tie 1 would split every pot") ||
            xo_cure(r->ctx, "write 1%% or 100%%"));
}

bool xo_read_players(xo_players *players, const xo_hand *hand, const xo_poker_reader *r,
                     const char *option) {
    const xo_option_values values = xo_request_values(r->request, option);
    bool ok = true;
    for (size_t i = 0; ok && i < values.count; i++) {
        ok = xo_players_read(players, values.items[i], ",", hand, r->ctx);
    }
    xo_free((void *)values.items);
    return ok;
}

/* ---- The field ---- */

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

bool xo_read_field(xo_poker_reader *r) {
    const xo_request *request = r->request;
    xo_poker_field *field = &r->field;
    xo_context *ctx = r->ctx;
    const xo_poker_input stacks = input_of(request, "stacks");
    const xo_poker_input others = input_of(request, "others");
    const xo_poker_input names = input_of(request, "names");
    const xo_poker_input bounties = input_of(request, "bounties");
    const xo_poker_input payouts = input_of(request, "payouts");
    const xo_number *pool = NULL;
    if (!stacks.text) {
        const xo_command *command = request->command;
        return xo_fail(ctx, XO_INVALID, "%s needs --stacks", command->name) ||
               xo_cure(ctx, "for example: exactodds %s %s", command->name, command->example);
    }
    return check_standard_input(request, ctx) &&
           xo_poker_read_stacks(field, &stacks, xo_given(r, "hand"), ctx) &&
           (!names.text || xo_poker_read_names(field, &names, ctx)) &&
           (!others.text || xo_poker_read_others(field, &others, bounties.text != NULL, ctx)) &&
           (!bounties.text || xo_poker_read_bounties(field, &bounties, ctx)) &&
           (!payouts.text ||
            xo_poker_read_payouts(field, &payouts, xo_given(r, "structure"), ctx)) &&
           xo_read_sum(&pool, &(bool){false}, r, "pool", xo_given(r, "pool")) &&
           (!pool || xo_poker_share_pool(field, pool->fraction, ctx)) && name_the_unnamed(field);
}

bool xo_require_holdem(const xo_poker_reader *r) {
    return !r->field.table.other_game ||
           xo_fail(r->ctx, XO_INVALID, "this hand is not of hold'em with a full deck") ||
           xo_cure(r->ctx,
                   "to count its cards as hold'em or Omaha high, give the stacks as a list");
}

/* The stacks are taken for the whole field, so one table alone would be paid the top prizes. */
bool xo_note_field(xo_report *report, const xo_poker_reader *r) {
    const xo_poker_field *field = &r->field;
    const xo_tournament tournament = xo_poker_field_tournament(field);
    xo_number chips = XO_NUMBER_ZERO;
    xo_text text = {0};
    xo_tournament_chips(&chips, &tournament, r->ctx);
    if (field->places == 0) {
        xo_text_add(&text,
                    field->bounties ? "without --payouts only chips count, and no bounties" : "");
    } else if (fmpq_cmp(chips.fraction, field->total_chips.fraction) < 0) {
        xo_text_format(&text,
                       "the stacks hold %s of the structure's %s chips, but count as everyone",
                       xo_brief(&chips).text, xo_brief(&field->total_chips).text);
    } else if (field->table.alone) {
        xo_text_format(&text,
                       "these %zu players count as all who are left; --others adds other tables",
                       field->players);
    }
    const bool ok = text.length == 0 || xo_report_remark(report, "note", text.bytes, r->ctx);
    xo_text_clear(&text);
    xo_number_clear(&chips);
    return ok;
}

/* ---- Bounties ---- */

/* Each player left when the phase begins stands for one envelope, the winner included. */
static bool read_mystery(xo_bounties *bounties, xo_poker_reader *r) {
    xo_context *ctx = r->ctx;
    xo_poker_field *field = &r->field;
    const xo_poker_input input = input_of(r->request, "envelopes");
    const char *start = xo_given(r, "phase");
    const slong players = (slong)field->players;
    xo_poker_envelopes left = {0};
    xo_number *mean = xo_keep_number(r);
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
    xo_number *pool = xo_keep_number(r);
    xo_number_mul(pool, mean, &(xo_number){.fraction = {{FLINT_MIN(count, hunted), 1}}}, ctx);
    bounties->pool = pool;
    field->bounties = players <= phase ? xo_numbers_new(field->players) : NULL;
    for (size_t i = 0; field->bounties && i < field->players; i++) {
        xo_number_set(&field->bounties[i], mean);
    }
    return true;
}

bool xo_read_bounties(xo_bounties *bounties, xo_poker_reader *r) {
    const xo_poker_field *field = &r->field;
    for (size_t i = 0; field->bounties && i < field->players; i++) {
        if (!xo_number_is_zero(&field->bounties[i])) {
            bounties->heads = field->bounties;
        }
    }
    if (field->bounty_type == XO_STRUCTURE_PROGRESSIVE && !bounties->pool) {
        bounties->progressive = &field->progressive_fraction;
    }
    if (!field->bounties && !bounties->pool &&
        (xo_given(r, "progressive") || field->bounty_type != XO_STRUCTURE_NO_BOUNTY)) {
        return xo_fail(r->ctx, XO_INVALID, "the tournament has bounties, but none are given") ||
               xo_cure(r->ctx, "give them with --bounties, or leave them out with --bounties 0");
    }
    if (bounties->heads && field->bounty_type == XO_STRUCTURE_UNSTATED &&
        !xo_given(r, "progressive")) {
        return xo_fail(r->ctx, XO_INVALID,
                       "a history does not say how much of a bounty is paid at once") ||
               xo_cure(r->ctx,
                       "add --progressive 50%% if half goes on the winner's head, as is usual, "
                       "or --progressive 0 if none does");
    }
    return xo_read_chance(&bounties->progressive, r, "progressive") &&
           (!field->in_percent || !(bounties->heads || bounties->pool) ||
            xo_fail(r->ctx, XO_INVALID,
                    "cash bounties cannot be weighed against prizes in percent") ||
            xo_cure(r->ctx, "give the prize pool with --pool"));
}

/* ---- Blinds and antes ---- */

/* A percentage is of the big blind, which is NULL when there is none. */
static bool read_ante(const xo_number **out, const xo_number *big, xo_poker_reader *r,
                      const char *option) {
    const char *text = xo_given(r, option);
    if (!text || !xo_quantity_is_percent(text)) {
        return xo_read_sum(out, &(bool){false}, r, option, text);
    }
    if (!big || xo_number_is_zero(big)) {
        return xo_fail(r->ctx, XO_INVALID, "--%s %.60s needs a big blind to be a share of", option,
                       text) ||
               xo_cure(r->ctx, "give --blinds, or the ante in chips");
    }
    xo_number *x = xo_keep_number(r);
    *out = x;
    const bool ok = xo_option_read_amount(x->fraction, option, text, r->ctx);
    fmpq_mul(x->fraction, x->fraction, big->fraction);
    return ok;
}

/* `usual` posts it if the option names nobody. */
static bool add_blind(xo_hand *hand, const xo_number *amount, size_t usual,
                      const xo_poker_reader *r, const char *option) {
    const bool big = strcmp(option, "bb") == 0;
    xo_players poster = {0};
    bool ok = xo_read_players(&poster, hand, r, option);
    if (poster.count == 0 && usual != XO_NOBODY) {
        *XO_PUSH(poster) = usual;
    }
    ok = ok && (poster.count == 1 || (poster.count == 0 && !big && xo_number_is_zero(amount)) ||
                xo_fail(r->ctx, XO_INVALID, "--blinds needs %s--%s",
                        big && poster.count == 0 ? "" : "one player for ", option) ||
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

static bool read_blind_option(const xo_number *sizes[2], xo_poker_reader *r) {
    const char *text = xo_given(r, "blinds");
    const char *slash = strchr(text, '/');
    if (!slash || strchr(slash + 1, '/')) {
        return xo_fail(r->ctx, XO_INVALID, "--blinds takes SMALL/BIG, not '%.60s'", text) ||
               xo_cure(r->ctx, "write --blinds 50/100, and an ante with --ante or --bb-ante");
    }
    xo_number *small = xo_keep_number(r);
    xo_number *big = xo_keep_number(r);
    char *first = xo_string_slice(text, (size_t)(slash - text));
    const bool ok = read_blind_sizes(small->fraction, big->fraction, first, slash + 1, r->ctx);
    sizes[0] = small;
    sizes[1] = big;
    xo_free(first);
    return ok;
}

static bool read_blinds(xo_hand *hand, xo_poker_reader *r, bool in_order) {
    static const xo_option_rule RULES[] = {
        {"sb", "blinds", false, "give their sizes, as in --blinds 50/100"},
        {"bb", "blinds", false, "give their sizes, as in --blinds 50/100"},
        {"bb-ante", "blinds", false, "give their sizes, as in --blinds 50/100"},
        {0}};
    const xo_poker_table *table = &r->field.table;
    const bool filed = table->big != XO_NOBODY && !table->posts_unknown;
    const xo_number *sizes[] = {&table->small_blind, &table->big_blind};
    size_t usual[] = {filed ? table->small : XO_NOBODY, filed ? table->big : XO_NOBODY};
    for (size_t i = 0; in_order && !filed && !table->alone && i < 2; i++) {
        usual[i] = hand->table.items[hand->table.count - 2 + i];
    }
    if (!xo_given(r, "blinds") && !filed) {
        return table->posts_unknown || in_order
                   ? xo_fail(r->ctx, XO_INVALID, "%s",
                             table->posts_unknown
                                 ? "the blinds and antes of this hand are not clear"
                                 : "there are no blinds") ||
                         xo_cure(r->ctx,
                                 "give them as in --blinds 50/100 --ante 10, with --sb and --bb")
                   : xo_check_options(r, RULES);
    }
    return (!xo_given(r, "blinds") || read_blind_option(sizes, r)) &&
           add_blind(hand, sizes[0], usual[0], r, "sb") &&
           add_blind(hand, sizes[1], usual[1], r, "bb");
}

static bool read_antes(xo_hand *hand, xo_poker_reader *r) {
    const xo_poker_table *table = &r->field.table;
    xo_blind *big = hand->blinds.count > 0 ? &hand->blinds.items[hand->blinds.count - 1] : NULL;
    if (big && !xo_given(r, "ante") && !xo_given(r, "bb-ante") && !table->posts_unknown &&
        !xo_number_is_zero(&table->ante)) {
        *(table->big_blind_ante ? &big->ante : &hand->ante) = &table->ante;
    }
    return (!big || read_ante(&big->ante, big->amount, r, "bb-ante")) &&
           read_ante(&hand->ante, big ? big->amount : NULL, r, "ante") &&
           (!hand->ante || hand->table.count > 0 || hand->players <= XO_FULL_TABLE ||
            xo_fail(r->ctx, XO_INVALID, "it is not clear which of the %zu players pay the ante",
                    hand->players) ||
            xo_cure(r->ctx, "name those at the table, as in --table 1-9"));
}

static bool read_table(xo_hand *hand, const xo_poker_reader *r, bool in_order) {
    const xo_players *seats = &r->field.table.seats;
    const size_t usual = seats->count > 0 ? seats->count : in_order ? hand->players : 0;
    for (size_t i = 0; !xo_given(r, "table") && i < usual; i++) {
        *XO_PUSH(hand->table) = seats->count > 0 ? seats->items[i] : i;
    }
    return xo_read_players(&hand->table, hand, r, "table") &&
           (!in_order || (hand->table.count >= 2 && hand->table.count <= XO_FULL_TABLE) ||
            xo_fail(r->ctx, XO_INVALID, "a table has 2 to %d players, not %zu", XO_FULL_TABLE,
                    hand->table.count) ||
            xo_cure(r->ctx, "name those at the table in the order of play, as in --table 1-9"));
}

bool xo_read_spot(xo_allin *allin, xo_poker_reader *r, bool in_order) {
    static const xo_option_rule RULES[] = {
        {"ante", "bb-ante", true, "either each player pays an ante, or the big blind pays one"},
        {"envelopes", "bounties", true, "bounties are either known or drawn"},
        {"envelopes", "progressive", true, "an envelope is paid in full"},
        {"phase", "envelopes", false, "only mystery bounties have a phase"},
        {"bounties", "payouts", false,
         "a bounty is weighed against the prizes, as in --payouts 50,30,20"},
        {"envelopes", "payouts", false,
         "a bounty is weighed against the prizes, as in --payouts 50,30,20"},
        {0}};
    const xo_poker_field *field = &r->field;
    *allin = (xo_allin){0};
    if (!xo_check_options(r, RULES) || !xo_read_field(r)) {
        return false;
    }
    *allin = (xo_allin){.hand = {field->stacks, field->players, .names = field->names},
                        .prizes = field->prizes,
                        .places = field->places};
    return read_table(&allin->hand, r, in_order) && read_blinds(&allin->hand, r, in_order) &&
           read_antes(&allin->hand, r) &&
           (!xo_given(r, "envelopes") || read_mystery(&allin->bounties, r)) &&
           (field->places == 0 || xo_read_bounties(&allin->bounties, r));
}
