/* The report of `exactodds allin` on a hand. */
#ifndef XO_LANG_POKER_ALLIN_REPORT_H
#define XO_LANG_POKER_ALLIN_REPORT_H

#include "models/bounty/allin.h"
#include "report/report.h"

typedef struct {
    xo_allin allin;         /* its players have names */
    xo_showdowns showdowns; /* empty when only the equity needed is asked for */
    const xo_number *tie;   /* its chance between two players; may be NULL */
    const bool *shown;      /* the players who get a row of their own */
    xo_goal goal;
} xo_allin_question;

/* Fills an empty report. */
bool xo_report_allin(xo_report *report, const xo_allin_question *question, xo_context *ctx);

#endif
