/* The table of equities, settled player by player. */
#include "lang/poker/icm_report.h"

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

static void start_table(xo_table *table, const xo_icm_question *question, const xo_number *chips,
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
        xo_table_add_given(table, total ? chips : &tournament->stacks[i], ctx);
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
    start_table(&job.table, question, &job.chips, ctx);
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
