/* The reports of `exactodds equity` and `exactodds pushfold`. */
#ifndef XO_LANG_POKER_CARDS_REPORT_H
#define XO_LANG_POKER_CARDS_REPORT_H

#include "models/bounty/decisions.h"
#include "report/report.h"

/* `names` has one for each range. */
bool xo_report_showdown(xo_report *report, const xo_deals *deals, const char *const *names,
                        const xo_goal *goal, xo_context *ctx);

typedef struct {
    xo_allin allin;      /* as xo_pushfold_payoffs takes it, with names */
    const bool *charted; /* the players whose ranges are also given as grids */
    xo_goal goal;
} xo_pushfold_question;

/* Fills an empty report. */
bool xo_report_pushfold(xo_report *report, const xo_pushfold_question *question, xo_context *ctx);

#endif
