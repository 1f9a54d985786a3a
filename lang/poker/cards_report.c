#include "lang/poker/cards_report.h"

#include "lang/poker/chart.h"
#include "numeric/trace.h"

enum { PERCENT_PLACES = 2, SHARE_PLACES = 1, BOUND_DIGITS = 2 };

/* ---- Equities ---- */

static bool add_showdown_row(xo_table *table, xo_result *equity, const xo_order_counts *counts,
                             size_t player, const xo_goal *goal, xo_context *ctx) {
    xo_goal finer = *goal;
    finer.grid.count += goal->grid.unit == XO_PLACES ? PERCENT_PLACES : 0;
    xo_number x = XO_NUMBER_ZERO;
    bool ok = true;
    for (xo_pot_result result = XO_POT_SHARE; ok && result <= XO_POT_TIED; result++) {
        xo_pot_chance(&x, counts, 0, player, result, ctx);
        ok = xo_table_add_number(table, &x, goal->grid, ctx) &&
             (result != XO_POT_SHARE || xo_result_set_number(equity, &x, &finer, ctx));
    }
    if (ok && goal->exact) {
        xo_text fraction = {0};
        xo_text_add_fmpq(&fraction, equity->fraction);
        xo_table_add_text(table, fraction.bytes);
        xo_text_clear(&fraction);
    }
    xo_number_clear(&x);
    return ok;
}

bool xo_report_showdown(xo_report *report, const xo_deals *deals, const char *const *names,
                        const xo_goal *goal, xo_context *ctx) {
    xo_order_counts counts;
    xo_table table = {0};
    xo_result equities = {.kind = XO_RESULT_LIST, .tabled = true};
    xo_table_add_column(&table, "hand");
    xo_table_add_percent_column(&table, "equity");
    xo_table_add_percent_column(&table, "wins");
    xo_table_add_percent_column(&table, "ties");
    if (goal->exact) {
        xo_table_add_column(&table, "exact equity");
    }
    bool ok = xo_count_orders(&counts, deals, ctx);
    for (size_t p = 0; ok && p < deals->players; p++) {
        xo_table_add_text(&table, names[p]);
        ok = add_showdown_row(&table, XO_PUSH(equities.items), &counts, p, goal, ctx);
    }
    if (ok) {
        xo_result_set_methods(&equities, ctx);
        xo_report_add_table(report, &table);
        ok = xo_report_add(report, "equity", &equities, true, ctx);
    }
    xo_result_clear(&equities);
    xo_table_clear(&table);
    xo_order_counts_clear(&counts);
    return ok;
}

/* ---- Push or fold ---- */

typedef struct {
    xo_report *report;
    const xo_pushfold_question *question;
    const xo_players *seats;
    xo_equilibrium found;
} pushfold_job;

static const char *name_at(const pushfold_job *job, size_t seat) {
    return job->question->allin.hand.names[job->seats->items[seat]];
}

static const xo_number *chances_of(const pushfold_job *job, size_t shover, size_t caller) {
    return job->found.chances + xo_choices_at(job->seats->count, shover, caller);
}

static void add_ranges(const pushfold_job *job, xo_context *ctx) {
    for (size_t shover = 0; shover + 1 < job->seats->count; shover++) {
        for (size_t caller = shover; caller < job->seats->count; caller++) {
            xo_text name = {0};
            xo_text_format(&name, "%s %s%s", name_at(job, caller),
                           caller == shover ? "shoves" : "calls ",
                           caller == shover ? "" : name_at(job, shover));
            xo_report_range(job->report, name.bytes, chances_of(job, shover, caller), ctx);
            if (job->question->charted[job->seats->items[caller]]) {
                xo_report_chart(job->report, name.bytes, chances_of(job, shover, caller), ctx);
            }
            xo_text_clear(&name);
        }
    }
}

static void add_shares(const pushfold_job *job, xo_context *ctx) {
    xo_table table = {0};
    xo_number share = XO_NUMBER_ZERO;
    xo_table_start(&table,
                   "The share of hands that each row shoves, and that each column calls it with");
    xo_table_add_column(&table, "first in");
    xo_table_add_percent_column(&table, "shoves");
    for (size_t caller = 1; caller < job->seats->count; caller++) {
        xo_table_add_percent_column(&table, name_at(job, caller));
    }
    for (size_t shover = 0; shover + 1 < job->seats->count; shover++) {
        xo_table_add_text(&table, name_at(job, shover));
        for (size_t column = 0; column < job->seats->count; column++) {
            if (column > 0 && column <= shover) {
                xo_table_add_blank(&table);
                continue;
            }
            xo_chart_share(&share, chances_of(job, shover, column > 0 ? column : shover));
            xo_table_add_number(&table, &share, (xo_grid){XO_PLACES, SHARE_PLACES}, ctx);
        }
    }
    xo_report_add_table(job->report, &table);
    xo_number_clear(&share);
}

/* The verifier has no rule for this step, so it cannot take the number for an input. */
static void mark(xo_number *x, const char *what, size_t seat, const xo_context *ctx) {
    if (xo_tracing(ctx)) {
        xo_text line = {0};
        xo_text_format(&line, "pushfold %s %zu", what, seat);
        xo_trace_number(x, &line, ctx);
    }
}

/* Replaces x by a short decimal that is no less. */
static bool round_up(xo_number *x, xo_context *ctx) {
    xo_rounded rounded = {0};
    const bool ok = xo_number_round(&rounded, x, (xo_grid){XO_DIGITS, BOUND_DIGITS}, ctx);
    xo_number_set_si(x, 0);
    if (ok) {
        fmpq_set_fmpz(x->fraction, rounded.upper.mantissa);
        xo_scale_by_ten(x->fraction, x->fraction, fmpz_get_si(rounded.upper.exponent));
    }
    xo_rounded_clear(&rounded);
    return ok;
}

static bool add_values(pushfold_job *job, xo_context *ctx) {
    static const char *const VALUES[XO_MEASURES] = {"chips", "ICM equity", "ICM with bounties"};
    const xo_grid brief = {XO_DIGITS, BOUND_DIGITS};
    const xo_measure measure = xo_allin_measure(&job->question->allin);
    xo_table table = {0};
    xo_table_start(&table, "After the hand, on average");
    xo_table_add_column(&table, "player");
    xo_table_add_column(&table, VALUES[measure]);
    xo_table_add_column(&table, "gain by deviating, at most");
    const xo_number *most = job->found.gains;
    bool ok = true;
    for (size_t seat = 0; ok && seat < job->seats->count; seat++) {
        xo_number *gain = &job->found.gains[seat];
        xo_table_add_text(&table, name_at(job, seat));
        ok = round_up(gain, ctx);
        mark(&job->found.values[seat], "value", seat, ctx);
        mark(gain, "gain", seat, ctx);
        ok = ok &&
             xo_table_add_number(&table, &job->found.values[seat], job->question->goal.grid, ctx) &&
             xo_table_add_number(&table, gain, brief, ctx);
        most = fmpq_cmp(gain->fraction, most->fraction) > 0 ? gain : most;
    }
    xo_result bound = {0};
    ok = ok && xo_result_set_number(&bound, most, &(xo_goal){.grid = brief}, ctx);
    if (ok) {
        fmpq_clear(bound.fraction); /* the decimal says it all */
        xo_free(bound.fraction);
        bound.fraction = NULL;
        xo_result_set_methods(&bound, ctx);
        xo_report_add(job->report, "nobody gains more than", &bound, true, ctx);
        xo_report_add_table(job->report, &table);
    }
    xo_result_clear(&bound);
    xo_table_clear(&table);
    return ok;
}

static bool attempt_pushfold(void *data, xo_context *ctx) {
    pushfold_job *job = data;
    const xo_allin *allin = &job->question->allin;
    const size_t seats = job->seats->count;
    xo_number *payoffs = xo_numbers_new(xo_payoff_count(seats));
    xo_report_clear(job->report);
    ctx->unrecorded++;
    bool ok = xo_pushfold_payoffs(payoffs, allin, xo_allin_measure(allin), ctx) &&
              xo_solve_pushfold(&job->found, seats, payoffs, ctx);
    ctx->unrecorded--;
    if (ok) {
        add_ranges(job, ctx);
    }
    if (ok && seats > 2) {
        add_shares(job, ctx);
    }
    ok = ok && add_values(job, ctx);
    xo_equilibrium_clear(&job->found);
    xo_numbers_free(payoffs, xo_payoff_count(seats));
    return ok;
}

bool xo_report_pushfold(xo_report *report, const xo_pushfold_question *question, xo_context *ctx) {
    pushfold_job job = {report, question, .seats = &question->allin.hand.table};
    if (!xo_settle(attempt_pushfold, &job, &(xo_goal){.grid = question->goal.grid}, ctx)) {
        xo_report_clear(report);
        return false;
    }
    return xo_report_remark(
        report, "the model",
        job.seats->count == 2 ? "has no limps or smaller raises, and no later hands"
                              : "has at most one caller, no limps or smaller raises, and no later "
                                "hands; the cards of those who fold are not taken out",
        ctx);
}
