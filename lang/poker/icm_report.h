/* The parts of the report of `exactodds icm`. Each says whether the command can go on. */
#ifndef XO_LANG_POKER_ICM_REPORT_H
#define XO_LANG_POKER_ICM_REPORT_H

#include "models/bounty/allin.h"
#include "models/icm/icm.h"
#include "report/report.h"

typedef struct {
    xo_tournament tournament;
    char *const *names;
    bool in_percent;              /* the prizes are percentages of the pool */
    const xo_number *bounty_pool; /* NULL when there are no bounties */
    xo_bounties bounties;         /* for bubble factors; with no heads they leave bounties out */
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

#endif
