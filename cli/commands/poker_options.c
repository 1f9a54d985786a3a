#include "cli/commands/poker_options.h"

#include "cli/request/values.h"

const xo_option xo_stacks_option = {
    .name = "stacks",
    .argument = "LIST|FILE",
    .help = "the chips, as in 5000,3000 or Ann=50k,Bob=30k",
};

const xo_option xo_payouts_option = {
    .name = "payouts",
    .argument = "LIST|FILE",
    .help = "the prizes from first place, as in 500,300 or 65%,35%",
};

const xo_option xo_pool_option = {
    .name = "pool",
    .argument = "AMOUNT",
    .help = "the prize pool, for payouts in percent",
};

const xo_option xo_structure_option = {
    .name = "structure",
    .argument = "NAME|N",
    .help = "which one, in a HoldemResources file of several",
};

const xo_option xo_bounties_option = {
    .name = "bounties",
    .argument = "LIST|FILE",
    .help = "the whole bounty on each player, not its cash half; or one for all",
};

const xo_option xo_names_option = {
    .name = "names",
    .argument = "LIST|FILE",
    .help = "the players' names, in the order of the stacks",
};

xo_poker_input xo_poker_input_of(const xo_request *request, const xo_option *option) {
    return (xo_poker_input){option->name, xo_request_last(request, option), request->encoding};
}

static bool check_standard_input(const xo_request *request, xo_context *ctx) {
    size_t readers = 0;
    for (size_t i = 0; i < request->given.count; i++) {
        readers += strcmp(request->given.items[i].value, "-") == 0;
    }
    return readers <= 1 || xo_fail(ctx, XO_INVALID, "only one option can read standard input") ||
           xo_cure(ctx, "give the others as lists or files");
}

bool xo_poker_option_amount(xo_quantity *quantity, fmpq_t out, const xo_option *option,
                            const char *text, xo_context *ctx) {
    if (!xo_option_read_amount(out, option->name, text, ctx) ||
        !xo_quantity_read_typed(quantity, out, text, ctx)) {
        return false;
    }
    const bool share = quantity->percent || (quantity->fraction && fmpq_cmp_ui(out, 1) <= 0);
    return !share ||
           xo_fail(ctx, XO_INVALID, "--%s takes an amount, not a percentage or share such as %.60s",
                   option->name, text) ||
           xo_cure(ctx, "write the amount itself, as in 500 or 0.5");
}

static bool read_pool(xo_poker_field *field, const char *text, xo_context *ctx) {
    fmpq_t pool;
    fmpq_init(pool);
    xo_quantity quantity;
    const bool ok = xo_poker_option_amount(&quantity, pool, &xo_pool_option, text, ctx) &&
                    xo_poker_share_pool(field, pool, ctx);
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

bool xo_poker_field_from_request(xo_poker_field *field, const xo_request *request,
                                 xo_context *ctx) {
    const xo_poker_input stacks = xo_poker_input_of(request, &xo_stacks_option);
    const xo_poker_input names = xo_poker_input_of(request, &xo_names_option);
    const xo_poker_input bounties = xo_poker_input_of(request, &xo_bounties_option);
    const xo_poker_input payouts = xo_poker_input_of(request, &xo_payouts_option);
    const char *structure = xo_request_last(request, &xo_structure_option);
    const char *pool = xo_request_last(request, &xo_pool_option);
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

bool xo_poker_note_missing_chips(xo_report *report, const xo_poker_field *field, xo_context *ctx) {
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
