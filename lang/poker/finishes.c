/* The table of the chance of each finishing place: a row for a place, and a column for a player. */
#include "lang/poker/icm_report.h"

/* A larger field has a row for each paid place, and one for all the rest. */
enum { FINAL_TABLE = 10, FIRST_PLAYER_COLUMN = 2, LABEL_BYTES = 48 };

typedef struct {
    const xo_icm_question *question;
    xo_seats seats;
    size_t places;
    xo_number chips;
    bool *open; /* the players whose digits are not settled yet */
    xo_table table;
} finish_job;

static void start_table(finish_job *job, xo_context *ctx) {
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
        .seats = xo_icm_seats(question),
        .places =
            players <= FINAL_TABLE ? players : FLINT_MIN(players, question->tournament.places),
        .open = XO_NEW(bool, players),
    };
    xo_number_init(&job.chips);
    xo_tournament_chips(&job.chips, &question->tournament, ctx);
    memcpy(job.open, question->seated, players);
    start_table(&job, ctx);
    const bool ok = xo_settle_tables(report, "finishes", &job.table, 1, attempt_finishes, &job,
                                     question->goal.grid, ctx);
    xo_number_clear(&job.chips);
    xo_free(job.open);
    xo_free(job.seats.items);
    return ok;
}
