/* The parts of the report of `exactodds icm`. Each says whether the command can go on. */
#ifndef XO_LANG_POKER_ICM_REPORT_H
#define XO_LANG_POKER_ICM_REPORT_H

#include "models/icm/icm.h"
#include "report/report.h"

typedef struct {
    xo_tournament tournament;
    char *const *names;
    bool in_percent;              /* the prizes are percentages of the pool */
    const xo_number *bounty_pool; /* NULL when there are no bounties */
    const bool *seated;           /* the players whose finishes and bubble factors are wanted */
    xo_goal goal;
} xo_icm_question;

/* The list of equities as a result, and their table. */
bool xo_report_equities(xo_report *report, const xo_icm_question *question, xo_context *ctx);

bool xo_report_finishes(xo_report *report, const xo_icm_question *question, xo_context *ctx);
bool xo_report_bubble(xo_report *report, const xo_icm_question *question, xo_context *ctx);

/* `held` is kept back for the winner, and may be 0. */
bool xo_report_deal(xo_report *report, const xo_icm_question *question, const xo_number *held,
                    xo_context *ctx);

/* The positions of the seated players. Release with xo_free(seats.items). */
typedef XO_ARRAY(size_t) xo_seats;
xo_seats xo_icm_seats(const xo_icm_question *question);

/* A cell for an exact amount that was given, with no more decimals than it has. */
void xo_table_add_given(xo_table *table, const xo_number *amount, xo_context *ctx);

/* Settles the attempt, which fills the cells of the tables that are still blank, and moves them
 * into the report. What stays open is a problem of a result with that name. */
bool xo_settle_tables(xo_report *report, const char *name, xo_table *tables, size_t count,
                      xo_attempt attempt, void *job, xo_grid grid, xo_context *ctx);

#endif
