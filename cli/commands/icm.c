/* The command for the Independent Chip Model. */
#include "cli/commands/commands.h"
#include "cli/commands/poker_options.h"
#include "lang/poker/icm_report.h"
#include "lang/poker/seats.h"
#include "models/icm/deal.h"

static const xo_option finishes_option = {
    .name = "finishes",
    .help = "also give the chance of each finishing place",
};

static const xo_option bubble_option = {
    .name = "bubble",
    .help = "also give the bubble factor and risk premium of each pair",
};

static const xo_option table_option = {
    .name = "table",
    .argument = "PLAYERS",
    .help = "give those two for these names or positions only, as in Ann,Bo or 1-9",
    .repeats = true,
};

static const xo_option deal_option = {
    .name = "deal",
    .help = "also give a deal, by ICM and by chip chop, in whole cents",
};

static const xo_option hold_back_option = {
    .name = "hold-back",
    .argument = "AMOUNT",
    .help = "give a deal that leaves this much for the winner",
};

static const xo_option *const options[] = {
    &xo_stacks_option,   &xo_payouts_option, &xo_pool_option,   &xo_structure_option,
    &xo_bounties_option, &xo_names_option,   &finishes_option,  &bubble_option,
    &table_option,       &deal_option,       &hold_back_option, NULL,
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
    return xo_poker_option_amount(&quantity, held->fraction, &hold_back_option, value, ctx) &&
           (!quantity.money || !field->in_percent ||
            xo_fail(ctx, XO_INVALID, "cash cannot be held back from prizes in percent") ||
            xo_cure(ctx, "give the prize pool with --pool"));
}

static bool read_extras(extras *asked, const xo_poker_field *field, const xo_request *request,
                        xo_context *ctx) {
    const char *table = xo_request_last(request, &table_option);
    const char *held = xo_request_last(request, &hold_back_option);
    asked->finishes = xo_request_last(request, &finishes_option);
    asked->bubble = xo_request_last(request, &bubble_option) || (table && !asked->finishes);
    asked->deal = xo_request_last(request, &deal_option) || held;
    asked->seated = XO_NEW(bool, field->players);
    memset(asked->seated, !table, field->players);
    for (size_t i = 0; field->bounties && i < field->players; i++) {
        xo_number_add(&asked->bounty_pool, &asked->bounty_pool, &field->bounties[i], ctx);
    }
    const xo_option_values tables = xo_request_values(request, &table_option);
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
    return xo_poker_note_missing_chips(report, field, ctx) &&
           (!asked->finishes || xo_report_finishes(report, &question, ctx)) &&
           (!asked->bubble || xo_report_bubble(report, &question, ctx)) &&
           (!asked->deal || xo_report_deal(report, &question, &asked->held, ctx));
}

static bool run_icm(xo_report *report, const xo_request *request, xo_context *ctx) {
    xo_poker_field field;
    extras asked = {0};
    xo_number_init(&asked.held);
    xo_number_init(&asked.bounty_pool);
    const bool ok = xo_poker_field_from_request(&field, request, ctx) && check_field(&field, ctx) &&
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

const xo_command xo_icm_command = {
    .name = "icm",
    .help = "find what each stack of a poker tournament is worth, to the cent by default",
    .example = "--stacks 5000,3000,2000 --payouts 500,300,200 --deal",
    .options = options,
    .grid = {XO_PLACES, XO_CENT_PLACES},
    .run = run_icm,
};
