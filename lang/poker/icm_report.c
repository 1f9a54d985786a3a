#include "lang/poker/icm_report.h"

#include "models/icm/bubble.h"
#include "models/icm/deal.h"

/* Positions of players, for xo_free(seats.items). */
typedef XO_ARRAY(size_t) seat_list;

enum { GIVEN_DIGITS = 20 };

static seat_list seated_players(const xo_icm_question *question) {
    seat_list seats = {0};
    for (size_t i = 0; i < question->tournament.players; i++) {
        if (question->seated[i]) {
            *XO_PUSH(seats) = i;
        }
    }
    return seats;
}

/* A cell for an exact amount that was given, with no more decimals than it has. */
static void add_given(xo_table *table, const xo_number *amount, xo_context *ctx) {
    const xo_grid whole = {XO_PLACES, 0};
    const xo_grid digits = {XO_DIGITS, GIVEN_DIGITS};
    xo_table_add_number(table, amount, xo_number_is_whole(amount) ? whole : digits, ctx);
}

/* Settles the attempt, which fills the cells of the tables that are still blank, and moves them
 * into the report. What stays open is a problem of a result with that name. */
static bool settle_tables(xo_report *report, const char *name, xo_table *tables, size_t count,
                          xo_attempt attempt, void *job, xo_grid grid, xo_context *ctx) {
    const bool settled = xo_settle(attempt, job, &(xo_goal){.grid = grid}, ctx);
    for (size_t i = 0; i < count; i++) {
        if (settled || (ctx->failure.status == XO_UNDECIDED && tables[i].cells.count > 0)) {
            xo_report_add_table(report, &tables[i]);
        }
        xo_table_clear(&tables[i]);
    }
    return settled || xo_report_add(report, name, &(xo_result){.tabled = true}, false, ctx);
}

/* The table of equities is settled player by player. */
enum { NAME, CHIPS, CHIP_SHARE, EQUITY, EQUITY_SHARE, BOUNTY_SHARE, WITH_BOUNTIES };

typedef struct {
    const xo_icm_question *question;
    xo_number chips;
    xo_number pool;
    bool *open; /* the players whose digits are not settled yet */
    xo_result equities;
    xo_table table;
    xo_method_set methods; /* of all attempts, since each settles some players */
} equity_job;

static void start_equities(xo_table *table, const xo_icm_question *question, const xo_number *chips,
                           xo_context *ctx) {
    const xo_tournament *tournament = &question->tournament;
    xo_table_start(table, question->in_percent ? "Equities, in percent of the prize pool" : NULL);
    xo_table_add_column(table, "player");
    xo_table_add_given_column(table, "chips");
    xo_table_add_percent_column(table, "chip share");
    xo_table_add_column(table, "equity");
    xo_table_add_percent_column(table, "equity share");
    if (question->bounty_pool) {
        xo_table_add_column(table, "bounty share");
        xo_table_add_column(table, "with bounties");
    }
    if (question->goal.exact) {
        xo_table_add_column(table, "exact equity");
    }
    for (size_t i = 0; i <= tournament->players; i++) {
        const bool total = i == tournament->players;
        xo_table_add_text(table, total ? "total" : question->names[i]);
        add_given(table, total ? chips : &tournament->stacks[i], ctx);
        xo_table_end_row(table);
    }
}

/* Goes on past a cell that is not settled, so that the others are still given. A share of nothing
 * stays blank. */
static bool fill_row(equity_job *job, size_t row, const xo_number *stack, const xo_number *equity,
                     xo_context *ctx) {
    const xo_icm_question *question = job->question;
    const xo_grid grid = question->goal.grid;
    xo_table *table = &job->table;
    xo_number x;
    xo_number_init(&x);
    bool ok = xo_table_set_number(table, row, EQUITY, equity, grid, ctx);
    if (!xo_number_is_zero(&job->pool)) {
        ok &= xo_number_div(&x, equity, &job->pool, ctx) &&
              xo_table_set_number(table, row, EQUITY_SHARE, &x, grid, ctx);
    }
    if (!xo_number_is_zero(&job->chips)) {
        ok &= xo_number_div(&x, stack, &job->chips, ctx) &&
              xo_table_set_number(table, row, CHIP_SHARE, &x, grid, ctx);
        if (question->bounty_pool) {
            xo_number_mul(&x, &x, question->bounty_pool, ctx);
            ok &= xo_table_set_number(table, row, BOUNTY_SHARE, &x, grid, ctx);
            xo_number_add(&x, &x, equity, ctx);
            ok &= xo_table_set_number(table, row, WITH_BOUNTIES, &x, grid, ctx);
        }
    }
    if (question->goal.exact && xo_number_is_exact(equity)) {
        xo_text fraction = {0};
        xo_text_add_fmpq(&fraction, equity->fraction);
        xo_table_set_text(table, row, table->columns.count - 1, xo_text_string(&fraction));
        xo_text_clear(&fraction);
    }
    xo_number_clear(&x);
    return ok;
}

static bool attempt_equities(void *data, xo_context *ctx) {
    equity_job *job = data;
    const xo_tournament *tournament = &job->question->tournament;
    const size_t players = tournament->players;
    xo_number *equities = xo_numbers_new(players);
    bool ok = xo_icm_some(equities, tournament, job->open, ctx);
    xo_method_set_add(&job->methods, ctx->methods.used);
    ctx->methods.used = job->methods;
    while (ok && job->equities.items.count < players) {
        job->equities.kind = XO_RESULT_LIST;
        (void)XO_PUSH(job->equities.items);
    }
    bool settled = ok && fill_row(job, players, &job->chips, &job->pool, ctx);
    for (size_t i = 0; ok && i < players; i++) {
        if (job->open[i]) {
            const bool shown = fill_row(job, i, &tournament->stacks[i], &equities[i], ctx);
            job->open[i] = !xo_result_set_number(&job->equities.items.items[i], &equities[i],
                                                 &job->question->goal, ctx) ||
                           !shown;
            settled &= !job->open[i];
            ok = xo_work(ctx, 1);
        }
    }
    xo_numbers_free(equities, players);
    return ok && settled;
}

bool xo_report_equities(xo_report *report, const xo_icm_question *question, xo_context *ctx) {
    const xo_tournament *tournament = &question->tournament;
    equity_job job = {.question = question,
                      .open = XO_NEW(bool, tournament->players),
                      .equities = {.tabled = true}};
    xo_number_init(&job.chips);
    xo_number_init(&job.pool);
    xo_tournament_chips(&job.chips, tournament, ctx);
    xo_tournament_pool(&job.pool, tournament, ctx);
    memset(job.open, true, tournament->players);
    start_equities(&job.table, question, &job.chips, ctx);
    const bool settled = xo_settle(attempt_equities, &job, &question->goal, ctx);
    if (job.equities.kind == XO_RESULT_LIST) {
        xo_report_add_table(report, &job.table);
    }
    const bool ok = xo_report_add(report, "equity", &job.equities, settled, ctx);
    xo_table_clear(&job.table);
    xo_free(job.open);
    xo_number_clear(&job.chips);
    xo_number_clear(&job.pool);
    return ok;
}

/* The table of finishes has a row for a place, and a column for a player. A larger field than a
 * final table has a row for each paid place, and one for all the rest. */
enum { FINAL_TABLE = 10, FIRST_PLAYER_COLUMN = 2, LABEL_BYTES = 48 };

typedef struct {
    const xo_icm_question *question;
    seat_list seats;
    size_t places;
    xo_number chips;
    bool *open; /* the players whose digits are not settled yet */
    xo_table table;
} finish_job;

static void start_finishes(finish_job *job, xo_context *ctx) {
    const xo_tournament *tournament = &job->question->tournament;
    xo_table *table = &job->table;
    xo_table_start(table, "The chance of each finishing place");
    xo_table_add_given_column(table, "place");
    xo_table_add_column(table, "prize");
    for (size_t s = 0; s < job->seats.count; s++) {
        xo_table_add_percent_column(table, job->question->names[job->seats.items[s]]);
    }
    for (size_t k = 0; k <= job->places && k < tournament->players; k++) {
        char label[LABEL_BYTES];
        if (k == job->places && k + 1 < tournament->players) {
            snprintf(label, sizeof label, "%zu-%zu", k + 1, tournament->players);
        } else {
            snprintf(label, sizeof label, "%zu", k + 1);
        }
        xo_table_add_text(table, label);
        if (k < tournament->places) {
            xo_table_add_number(table, &tournament->prizes[k], job->question->goal.grid, ctx);
        }
        xo_table_end_row(table);
    }
}

static bool fill_column(finish_job *job, size_t column, const xo_number *chances, xo_context *ctx) {
    const xo_grid grid = job->question->goal.grid;
    xo_number rest;
    xo_number_init(&rest);
    xo_number_set_si(&rest, 1);
    bool ok = true;
    for (size_t k = 0; k < job->places; k++) {
        ok &= xo_table_set_number(&job->table, k, column, &chances[k], grid, ctx);
        xo_number_sub(&rest, &rest, &chances[k], ctx);
    }
    if (job->places < job->question->tournament.players) {
        ok &= xo_table_set_number(&job->table, job->places, column, &rest, grid, ctx);
    }
    xo_number_clear(&rest);
    return ok;
}

/* The chance of winning is the chip share. With round stacks that is often a tie in rounding, which
 * bounds could not settle. */
static bool make_first_exact(xo_number *chances, const finish_job *job, size_t player,
                             xo_context *ctx) {
    return xo_number_is_exact(&chances[0]) ||
           xo_number_div(&chances[0], &job->question->tournament.stacks[player], &job->chips, ctx);
}

static bool attempt_finishes(void *data, xo_context *ctx) {
    finish_job *job = data;
    const xo_tournament *tournament = &job->question->tournament;
    const size_t count = job->seats.count * job->places;
    xo_number *chances = xo_numbers_new(count);
    xo_number **rows = XO_NEW(xo_number *, tournament->players);
    for (size_t s = 0; s < job->seats.count; s++) {
        const size_t player = job->seats.items[s];
        rows[player] = job->open[player] ? &chances[s * job->places] : NULL;
    }
    bool ok = xo_icm_places(rows, tournament, job->places, ctx);
    bool settled = true;
    for (size_t s = 0; ok && s < job->seats.count; s++) {
        const size_t player = job->seats.items[s];
        if (job->open[player]) {
            xo_number *row = rows[player];
            ok = make_first_exact(row, job, player, ctx) && xo_work(ctx, job->places);
            job->open[player] = !ok || !fill_column(job, FIRST_PLAYER_COLUMN + s, row, ctx);
            settled &= !job->open[player];
        }
    }
    xo_free((void *)rows);
    xo_numbers_free(chances, count);
    return ok && settled;
}

bool xo_report_finishes(xo_report *report, const xo_icm_question *question, xo_context *ctx) {
    const size_t players = question->tournament.players;
    finish_job job = {
        .question = question,
        .seats = seated_players(question),
        .places =
            players <= FINAL_TABLE ? players : FLINT_MIN(players, question->tournament.places),
        .open = XO_NEW(bool, players),
    };
    xo_number_init(&job.chips);
    xo_tournament_chips(&job.chips, &question->tournament, ctx);
    memcpy(job.open, question->seated, players);
    start_finishes(&job, ctx);
    const bool ok = settle_tables(report, "finishes", &job.table, 1, attempt_finishes, &job,
                                  question->goal.grid, ctx);
    xo_number_clear(&job.chips);
    xo_free(job.open);
    xo_free(job.seats.items);
    return ok;
}

/* Bubble factors and risk premiums have a row for a player and a column for an opponent. Each pair
 * is settled on its own. */
enum { FACTORS, PREMIUMS, TABLES };
enum { FIRST_OPPONENT_COLUMN = 2 };

typedef struct {
    const xo_icm_question *question;
    seat_list seats;
    bool *settled; /* for seats a < b, at a * seats.count + b */
    bool together; /* this attempt took all pairs at once */
    bool hunting;  /* bounties count */
    xo_table tables[TABLES];
} bubble_job;

static void start_pairs(xo_table *table, const char *title,
                        void (*add_column)(xo_table *, const char *), const bubble_job *job,
                        xo_context *ctx) {
    const xo_icm_question *question = job->question;
    xo_table_start(table, title);
    xo_table_add_column(table, "player");
    xo_table_add_column(table, "chips");
    for (size_t s = 0; s < job->seats.count; s++) {
        add_column(table, question->names[job->seats.items[s]]);
    }
    for (size_t s = 0; s < job->seats.count; s++) {
        xo_table_add_text(table, question->names[job->seats.items[s]]);
        add_given(table, &question->tournament.stacks[job->seats.items[s]], ctx);
        xo_table_end_row(table);
    }
}

static bool fill_cells(bubble_job *job, size_t row, size_t opponent, const xo_risk *risk,
                       xo_context *ctx) {
    const xo_grid grid = job->question->goal.grid;
    const size_t column = FIRST_OPPONENT_COLUMN + opponent;
    xo_number x;
    xo_number_init(&x);
    bool ok = true;
    if (xo_number_is_zero(&risk->gain)) {
        xo_table_set_text(&job->tables[FACTORS], row, column,
                          xo_number_is_zero(&risk->loss) ? "no stake" : "infinite");
    } else {
        ok = xo_bubble_factor(&x, risk, ctx) &&
             xo_table_set_number(&job->tables[FACTORS], row, column, &x, grid, ctx);
    }
    xo_number_add(&x, &risk->gain, &risk->loss, ctx);
    if (xo_number_is_zero(&x)) {
        xo_table_set_text(&job->tables[PREMIUMS], row, column, "no stake");
    } else {
        ok &= xo_risk_premium(&x, risk, ctx) &&
              xo_table_set_number(&job->tables[PREMIUMS], row, column, &x, grid, ctx);
    }
    xo_number_clear(&x);
    return ok;
}

static bool fill_risk(bubble_job *job, size_t row, size_t opponent, xo_risk *risk,
                      xo_context *ctx) {
    const xo_icm_question *question = job->question;
    return (!job->hunting ||
            xo_add_bounty_risk(risk, &question->tournament, &question->bounties,
                               job->seats.items[row], job->seats.items[opponent], ctx)) &&
           fill_cells(job, row, opponent, risk, ctx);
}

static void fill_pair(bubble_job *job, size_t a, size_t b, xo_risk *of_a, xo_risk *of_b,
                      xo_context *ctx) {
    const bool first = fill_risk(job, a, b, of_a, ctx);
    job->settled[a * job->seats.count + b] = fill_risk(job, b, a, of_b, ctx) && first;
}

/* Fails only when the other pairs should not be tried. */
static bool attempt_pair(bubble_job *job, size_t a, size_t b, const xo_number *now,
                         xo_context *ctx) {
    const size_t pair[2] = {job->seats.items[a], job->seats.items[b]};
    xo_risk risks[2];
    xo_risk_init(&risks[0]);
    xo_risk_init(&risks[1]);
    const bool ok = xo_pair_risks(risks, &job->question->tournament, pair, now, ctx);
    if (ok) {
        fill_pair(job, a, b, &risks[0], &risks[1], ctx);
    }
    xo_risk_clear(&risks[0]);
    xo_risk_clear(&risks[1]);
    return ok;
}

/* Settles what it can of all pairs at once. */
static bool attempt_table(bubble_job *job, const xo_number *now, xo_context *ctx) {
    const size_t seats = job->seats.count;
    xo_risk *risks = XO_NEW(xo_risk, seats * seats);
    for (size_t i = 0; i < seats * seats; i++) {
        xo_risk_init(&risks[i]);
    }
    bool found = false;
    const bool ok = xo_table_risks(&found, risks, &job->question->tournament, job->seats.items,
                                   seats, now, ctx);
    for (size_t a = 0; ok && found && a < seats; a++) {
        for (size_t b = a + 1; b < seats; b++) {
            if (!job->settled[a * seats + b]) {
                fill_pair(job, a, b, &risks[a * seats + b], &risks[b * seats + a], ctx);
            }
        }
    }
    for (size_t i = 0; i < seats * seats; i++) {
        xo_risk_clear(&risks[i]);
    }
    xo_free(risks);
    job->together = found;
    return ok;
}

static bool attempt_bubble(void *data, xo_context *ctx) {
    bubble_job *job = data;
    const xo_tournament *tournament = &job->question->tournament;
    const size_t seats = job->seats.count;
    xo_number *now = xo_numbers_new(tournament->players);
    bool ok =
        xo_icm_some(now, tournament, job->question->seated, ctx) && attempt_table(job, now, ctx);
    bool settled = true;
    for (size_t a = 0; ok && a < seats; a++) {
        for (size_t b = a + 1; ok && b < seats; b++) {
            ok = job->settled[a * seats + b] || job->together || attempt_pair(job, a, b, now, ctx);
            settled &= job->settled[a * seats + b];
        }
    }
    xo_numbers_free(now, tournament->players);
    return ok && settled;
}

static void unseat_empty_stacks(seat_list *seats, const xo_number *stacks) {
    size_t kept = 0;
    for (size_t s = 0; s < seats->count; s++) {
        if (!xo_number_is_zero(&stacks[seats->items[s]])) {
            seats->items[kept++] = seats->items[s];
        }
    }
    seats->count = kept;
}

static bool settle_bubble(xo_report *report, bubble_job *job, xo_context *ctx) {
    start_pairs(&job->tables[FACTORS],
                job->hunting ? "Bubble factors with bounties"
                             : "Bubble factors, of each row against each column",
                xo_table_add_column, job, ctx);
    start_pairs(&job->tables[PREMIUMS],
                job->hunting ? "Risk premiums with bounties"
                             : "Risk premiums, of each row against each column",
                xo_table_add_percent_column, job, ctx);
    return settle_tables(report, "bubble factors", job->tables, TABLES, attempt_bubble, job,
                         job->question->goal.grid, ctx);
}

bool xo_report_bubble(xo_report *report, const xo_icm_question *question, xo_context *ctx) {
    bubble_job job = {.question = question, .seats = seated_players(question)};
    unseat_empty_stacks(&job.seats, question->tournament.stacks);
    job.settled = XO_NEW(bool, job.seats.count *job.seats.count);
    bool ok = job.seats.count >= 2
                  ? settle_bubble(report, &job, ctx)
                  : xo_fail(ctx, XO_INVALID, "bubble factors take two players with chips");
    if (ok && question->bounties.heads) {
        memset(job.settled, 0, job.seats.count * job.seats.count);
        job.hunting = true;
        ok = settle_bubble(report, &job, ctx);
    }
    xo_free(job.settled);
    xo_free(job.seats.items);
    return ok;
}

/* A deal by ICM beside a chip chop. */
typedef struct {
    const xo_icm_question *question;
    xo_deal_terms terms;
    xo_number *by_icm;
    xo_number *by_chips;
    xo_table table;
} deal_job;

/* `chips` is NULL in a row that is not a player's. */
static bool add_deal_row(deal_job *job, const char *name, const xo_number *chips,
                         const xo_number *by_icm, const xo_number *by_chips, xo_context *ctx) {
    const xo_grid grid = {XO_PLACES, job->terms.places};
    xo_table *table = &job->table;
    xo_number difference;
    xo_number_init(&difference);
    xo_number_sub(&difference, by_chips, by_icm, ctx);
    xo_table_add_text(table, name);
    if (chips) {
        add_given(table, chips, ctx);
    } else {
        xo_table_add_blank(table);
    }
    const bool ok = xo_table_add_number(table, by_icm, grid, ctx) &&
                    xo_table_add_number(table, by_chips, grid, ctx) &&
                    (!chips || xo_table_add_number(table, &difference, grid, ctx));
    xo_number_clear(&difference);
    return ok;
}

/* What to say of a chip chop that could pay more than winning would; NULL for nothing. */
static bool find_note(const char **note, const deal_job *job, size_t player, xo_context *ctx) {
    const xo_number *first_prize = &job->question->tournament.prizes[0];
    xo_number with_win;
    xo_number_init(&with_win);
    xo_number_add(&with_win, &job->by_chips[player], job->terms.held, ctx);
    bool above = false;
    bool above_with_win = false;
    const bool ok =
        xo_number_relate(&above, &job->by_chips[player], XO_GREATER, first_prize, ctx) &&
        xo_number_relate(&above_with_win, &with_win, XO_GREATER, first_prize, ctx);
    *note = above            ? "the chip chop exceeds first prize"
            : above_with_win ? "with a win, the chip chop exceeds first prize"
                             : NULL;
    xo_number_clear(&with_win);
    return ok;
}

static bool start_deal(deal_job *job, const char **notes, xo_context *ctx) {
    bool ok = true;
    bool any_note = false;
    for (size_t i = 0; ok && i < job->question->tournament.players; i++) {
        ok = find_note(&notes[i], job, i, ctx);
        any_note = any_note || notes[i];
    }
    xo_table_start(&job->table, "A deal");
    xo_table_add_column(&job->table, "player");
    xo_table_add_column(&job->table, "chips");
    xo_table_add_column(&job->table, "ICM");
    xo_table_add_column(&job->table, "chip chop");
    xo_table_add_column(&job->table, "chop - ICM");
    if (any_note) {
        xo_table_add_column(&job->table, "note");
    }
    return ok;
}

static bool add_totals(deal_job *job, xo_context *ctx) {
    bool ok = true;
    if (!xo_number_is_zero(job->terms.held)) {
        ok = add_deal_row(job, "for the winner", NULL, job->terms.held, job->terms.held, ctx);
        xo_table_end_row(&job->table);
    }
    xo_number pool;
    xo_number_init(&pool);
    xo_tournament_pool(&pool, &job->question->tournament, ctx);
    ok = ok && add_deal_row(job, "total", NULL, &pool, &pool, ctx);
    xo_table_end_row(&job->table);
    xo_number_clear(&pool);
    return ok;
}

static bool attempt_deal(void *data, xo_context *ctx) {
    deal_job *job = data;
    const xo_tournament *tournament = &job->question->tournament;
    const char **notes = XO_NEW(const char *, tournament->players);
    bool ok = xo_chip_chop(job->by_chips, tournament, job->terms, ctx) &&
              xo_icm_deal(job->by_icm, tournament, job->terms, ctx) && start_deal(job, notes, ctx);
    for (size_t i = 0; ok && i < tournament->players; i++) {
        ok = add_deal_row(job, job->question->names[i], &tournament->stacks[i], &job->by_icm[i],
                          &job->by_chips[i], ctx);
        if (notes[i]) {
            xo_table_add_text(&job->table, notes[i]);
        }
        xo_table_end_row(&job->table);
    }
    xo_free((void *)notes);
    return ok && add_totals(job, ctx);
}

bool xo_report_deal(xo_report *report, const xo_icm_question *question, const xo_number *held,
                    xo_context *ctx) {
    const size_t players = question->tournament.players;
    const xo_grid asked = question->goal.grid;
    const xo_grid grid = {XO_PLACES, asked.unit == XO_PLACES ? asked.count : XO_CENT_PLACES};
    deal_job job = {.question = question,
                    .terms = {held, grid.count},
                    .by_icm = xo_numbers_new(players),
                    .by_chips = xo_numbers_new(players)};
    const bool ok = settle_tables(report, "deal", &job.table, 1, attempt_deal, &job, grid, ctx);
    xo_numbers_free(job.by_icm, players);
    xo_numbers_free(job.by_chips, players);
    return ok;
}
