/* The command for the Independent Chip Model. */
#include "api/poker.h"
#include "api/tournament.h"
#include "lang/as_sheet.h"
#include "lang/poker/icm_report.h"
#include "lang/poker/seats.h"
#include "models/icm/deal.h"

const xo_option xo_icm_options[] = {
    XO_FIELD_OPTIONS,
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
    XO_AS_SHEET_OPTION,
    {0},
};

typedef struct {
    bool finishes;
    bool bubble;
    bool deal;
    const xo_number *held;
    xo_bounties bounties;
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

static bool read_extras(extras *asked, xo_poker_reader *r) {
    const xo_poker_field *field = &r->field;
    xo_context *ctx = r->ctx;
    const char *table = xo_given(r, "table");
    const char *held = xo_given(r, "hold-back");
    asked->finishes = xo_given(r, "finishes");
    asked->bubble = xo_given(r, "bubble") || (table && !asked->finishes);
    asked->deal = xo_given(r, "deal") || held;
    asked->seated = XO_NEW(bool, field->players);
    for (size_t i = 0; i < field->players; i++) {
        asked->seated[i] =
            !table && (field->table.seats.count == 0 || xo_players_hold(&field->table.seats, i));
        if (field->bounties) {
            xo_number_add(&asked->bounty_pool, &asked->bounty_pool, &field->bounties[i], ctx);
        }
    }
    const xo_option_values tables = xo_request_values(r->request, "table");
    bool ok = true;
    for (size_t i = 0; ok && i < tables.count; i++) {
        ok = xo_seats_read(asked->seated, tables.items[i], field->names, field->players, ctx);
    }
    xo_free((void *)tables.items);
    bool cash = false;
    return ok && xo_read_sum(&asked->held, &cash, r, "hold-back", held) &&
           (!cash || !field->in_percent ||
            xo_fail(ctx, XO_INVALID, "cash cannot be held back from prizes in percent") ||
            xo_cure(ctx, "give the prize pool with --pool")) &&
           (!(asked->bubble && field->bounties) || xo_read_bounties(&asked->bounties, r)) &&
           check_seats(asked, field, ctx);
}

static bool answer(xo_report *report, const extras *asked, const xo_poker_reader *r) {
    const xo_poker_field *field = &r->field;
    xo_context *ctx = r->ctx;
    if (xo_given(r, "as-sheet")) {
        report->document =
            xo_icm_as_sheet(field, asked->finishes, asked->deal ? asked->held : NULL);
        return true;
    }
    const xo_icm_question question = {
        .tournament = xo_poker_field_tournament(field),
        .names = field->names,
        .in_percent = field->in_percent,
        .bounty_pool = field->bounties ? &asked->bounty_pool : NULL,
        .bounties = asked->bounties,
        .seated = asked->seated,
        .goal = r->request->goal,
    };
    if (!xo_report_equities(report, &question, ctx)) {
        return false;
    }
    if (report->results.items[0].kind == XO_RESULT_UNKNOWN) {
        return true; /* the rest would only meet the same limit */
    }
    return xo_note_field(report, r) &&
           (!asked->finishes || xo_report_finishes(report, &question, ctx)) &&
           (!asked->bubble || xo_report_bubble(report, &question, ctx)) &&
           (!asked->deal || xo_report_deal(report, &question, asked->held, ctx));
}

bool xo_icm_command(xo_report *report, const xo_request *request, xo_context *ctx) {
    xo_poker_reader r = xo_poker_reader_of(request, ctx);
    extras asked = {.held = xo_keep_number(&r), .bounty_pool = XO_NUMBER_ZERO};
    const bool ok = xo_read_field(&r) && check_field(&r.field, ctx) && read_extras(&asked, &r) &&
                    answer(report, &asked, &r);
    if (!ok && ctx->failure.status == XO_INVALID) {
        xo_report_clear(report); /* or the equities could be taken for the deal that was refused */
    }
    xo_free(asked.seated);
    xo_number_clear(&asked.bounty_pool);
    xo_poker_reader_clear(&r);
    return ok;
}
